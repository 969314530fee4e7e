"""From a map of crack probabilities to measured centre lines.

A densely cracked photo has millions of pixels of centre line, and a clean one has none. So nothing here loops over
pixels in two dimensions or calls NumPy once per crack: the work is done on lists of crack pixels, all lines at once.
"""
