"""Where the anchors lead that pages once had."""
