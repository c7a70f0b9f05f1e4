"""From a guide's text to an article: clean HTML, and the facts that later stages need."""
