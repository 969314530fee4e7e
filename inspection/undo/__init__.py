"""Deleting records, and bringing a deleted asset or survey back."""
