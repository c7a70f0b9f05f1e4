"""Write the site: its folder, host files, feeds, indexes and the manifest."""
