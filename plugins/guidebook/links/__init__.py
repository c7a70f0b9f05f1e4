"""Where every link, image and old address leads."""
