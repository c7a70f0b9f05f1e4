"""The built-in extensions. Guidebook loads them through entry points, like third-party extensions."""
