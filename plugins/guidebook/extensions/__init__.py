"""The built-in extensions. The core finds them through their entry points, as it does any other."""
