"""From a photo's pixels to the surface that it shows: the scale, and the part that this photo alone counts.

Pixels are (x, y) in the upright photo, with (0, 0) at the centre of the top-left one. A size is (width, height).
Only `card` and `matching` and the modules behind them import OpenCV.
"""
