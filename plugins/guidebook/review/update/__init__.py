"""What `guidebook update` changes on the site, and the report that says so."""
