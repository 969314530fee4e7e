"""Many photos that are handed in at once."""
