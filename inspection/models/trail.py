"""Who changed what, and what can still be brought back."""
