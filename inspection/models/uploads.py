"""Files that are on their way in."""
