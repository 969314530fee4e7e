"""Deleting an asset or a survey so that it can be brought back."""
