"""What the formats that generate reference pages have in common."""
