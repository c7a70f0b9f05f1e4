"""Work out and report what `guidebook update` changes on the site."""
