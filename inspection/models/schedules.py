"""Standing orders to analyse photos again, and their runs."""
