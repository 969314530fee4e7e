"""Rendered surfaces and cracks whose true size is known: for training, for tests and for the demo.

Everything is procedural, and the same seed gives the same picture.
"""

from detection.synthetic.cracks import Look, draw_cracks
from detection.synthetic.distress import Distress
from detection.synthetic.jpeg import to_jpeg
from detection.synthetic.light import photograph
from detection.synthetic.lines import Line, meander, rounded, straight, uneven
from detection.synthetic.nets import alligator_net, block_net
from detection.synthetic.samples import random_sample
from detection.synthetic.scenes import Kind
from detection.synthetic.sites import Rendered, Site, render_site
from detection.synthetic.surfaces import surface

__all__ = [
    "Distress",
    "Kind",
    "Line",
    "Look",
    "Rendered",
    "Site",
    "alligator_net",
    "block_net",
    "draw_cracks",
    "meander",
    "photograph",
    "random_sample",
    "render_site",
    "rounded",
    "straight",
    "surface",
    "to_jpeg",
    "uneven",
]
