"""What a site holds besides its guides: menus, redirects, host files, the manifest, the report."""
