"""What became of each crack between two surveys."""
