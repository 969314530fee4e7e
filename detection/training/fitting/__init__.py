"""The commands that fit the coefficients in `detection/weights/`. They need the `train` extra; measuring does not."""
