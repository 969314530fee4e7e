"""Finds the earlier photo of a spot."""

from detection.surface.matching import Features, Proof, register
from detection.surface.plane import Matrix

# Stains and shadows come and go, and part of the spot may be hidden or patched.
_ANOTHER_DAY = Proof(patch_share=0.35, mottle=0.44)


def register_visits(before: Features, after: Features) -> Matrix | None:
    """The homography from the earlier photo's pixels to the later one's, if they show the same spot."""
    return register(before, after, _ANOTHER_DAY)
