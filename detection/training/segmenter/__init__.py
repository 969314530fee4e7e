"""Trains the segmenter."""
