"""Where every link, anchor and image leads, and which lead nowhere."""
