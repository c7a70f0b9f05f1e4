"""Plan `guidebook init`, which writes a new site or adds the plugin to an existing one."""
