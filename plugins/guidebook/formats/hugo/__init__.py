"""Hugo sites: their configuration, content and menus."""
