"""What would break for a reader, as findings, and the ways to report them."""
