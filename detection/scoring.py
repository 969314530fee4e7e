"""How well masks match their labels. Counts are pooled over a set of photos, so there is no threshold to choose."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass

import cv2
import numpy as np
from scipy.spatial import KDTree
from skimage.morphology import skeletonize

from detection.training.labelled import Mask

TOLERANCE_PX = 4


@dataclass(frozen=True)
class Tally:
    cracked: int = 0  # photos
    touched: int = 0
    sound: int = 0
    alarms: int = 0
    labelled: int = 0  # centre-line pixels
    recalled: int = 0
    reported: int = 0  # centre-line pixels, or patches
    confirmed: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(ours + theirs for ours, theirs in zip(astuple(self), astuple(other), strict=True)))


def score(pairs: Iterable[tuple[Mask, Mask]], *, patch_px: int | None = None) -> dict[str, float]:
    """Pool (labelled, found) masks. Precision and recall are of cracked photos, and sound ones count as alarms.

    A labelled line is recalled within 4 px plus half its label's width, and a found one confirmed within 4 px of a
    label. With `patch_px`, a line is recalled inside a marked patch, and a patch confirmed if it holds a label.
    """
    total = sum((_tally(labelled, found, patch_px) for labelled, found in pairs), Tally())
    figures: dict[str, float] = {"photos": total.cracked + total.sound}
    if total.cracked:
        precision, recall = total.confirmed / max(total.reported, 1), total.recalled / total.labelled
        f1 = 2 * precision * recall / (precision + recall) if precision + recall else 0
        kind = "patch" if patch_px else "line"
        figures |= {f"{kind}_f1": f1, "precision": precision, "recall": recall}
        figures["touched"] = total.touched / total.cracked
        if not patch_px:
            figures["length_ratio"] = total.reported / total.labelled
    if total.sound:
        figures["false_alarms"] = total.alarms / total.sound
    return {name: round(value, 4) for name, value in figures.items()}


def score_pavement(pairs: Iterable[tuple[Mask, Mask]]) -> dict[str, float]:
    """The share of labelled pavement that is kept, and of everything else that is dropped."""
    counts = np.array([np.bincount((2 * labelled + found).ravel(), minlength=4) for labelled, found in pairs])
    dropped, intruding, lost, kept = counts.sum(axis=0).tolist()
    return {
        "photos": len(counts),
        "kept": round(kept / max(kept + lost, 1), 4),
        "dropped": round(dropped / max(dropped + intruding, 1), 4),
    }


def _tally(labelled: Mask, found: Mask, patch_px: int | None) -> Tally:
    if not labelled.any():
        return Tally(sound=1, alarms=int(found.any()))
    line = skeletonize(labelled)
    if patch_px:
        marked, holds_crack = (_by_patch(mask, patch_px) for mask in (found, labelled))
        recalled, confirmed = found[line], holds_crack[marked]
    else:
        reported = np.argwhere(skeletonize(found))
        reach_px = TOLERANCE_PX + cv2.distanceTransform(labelled.astype(np.uint8), cv2.DIST_L2, 5)[line]
        recalled = KDTree(reported).query(np.argwhere(line))[0] <= reach_px
        confirmed = KDTree(np.argwhere(labelled)).query(reported)[0] <= TOLERANCE_PX
    touched = int(found[labelled].any())
    return Tally(1, touched, 0, 0, int(line.sum()), int(recalled.sum()), len(confirmed), int(confirmed.sum()))


def _by_patch(mask: Mask, patch_px: int) -> Mask:
    for axis in (0, 1):
        mask = np.logical_or.reduceat(mask, np.arange(0, mask.shape[axis], patch_px), axis=axis)
    return mask
