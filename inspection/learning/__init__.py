"""Models that learn from a network's reviews."""
