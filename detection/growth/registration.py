"""Finds the earlier photo of a spot."""

from collections.abc import Sequence

from detection.surface.matching import Features, Proof, register
from detection.surface.plane import Matrix
from detection.surface.retrieval import likely_pairs_between

# Stains and shadows come and go, and part of the spot may be hidden or patched.
_ANOTHER_DAY = Proof(patch_share=0.35, mottle=0.44)


def likely_earlier(before: Sequence[Features], after: Sequence[Features]) -> list[tuple[int, int]]:
    """Sorted pairs (index in `before`, index in `after`) that are worth registering."""
    return likely_pairs_between(before, after)


def register_visits(before: Features, after: Features) -> Matrix | None:
    """The homography from the earlier photo's pixels to the later one's, if they show the same spot."""
    return register(before, after, _ANOTHER_DAY)
