"""Follow the anchors that pages used to have."""
