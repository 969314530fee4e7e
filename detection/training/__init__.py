"""Trains the segmenter: `python -m detection.training --help`. Needs the `train` extra."""
