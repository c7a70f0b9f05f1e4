"""Work out which sections of each translation are outdated compared with the original."""
