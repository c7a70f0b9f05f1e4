"""Which sections of each translation are behind their original."""
