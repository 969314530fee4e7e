"""From the blocks' votes to the road's straight edges.

A vote is above zero for pavement. An edge is (a, b, c), in blocks: the road is where a x + b y >= c.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

Edge = tuple[float, float, float]

_MOST_EDGES = 5
_LEAST_GAIN = 4.0  # in blocks: an edge that cuts off less than this is noise
_LOSS_WEIGHT = 2.5  # to lose pavement, and its cracks, is worse than to keep verge
_ANGLES = np.radians(np.arange(0, 360, 3))
_STEPS = 3  # places tried to a block


def regressed(votes: NDArray) -> list[Edge]:
    """The paper's: least-squares lines through the ends of the rows of the largest piece of pavement."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats((votes > 0).view(np.uint8), connectivity=4)
    road = labels == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()
    rows, width = np.flatnonzero(road.any(axis=1)), road.shape[1]
    edges = [(0.0, 1.0, float(rows[0]))]
    for side, ends in ((1, road[rows].argmax(axis=1)), (-1, width - road[rows, ::-1].argmax(axis=1))):
        in_view = (ends > 0) & (ends < width)
        if in_view.sum() >= 2:
            lean, start = np.polyfit(rows[in_view] + 0.5, ends[in_view], 1)
            edges.append((side, -side * lean, side * start))
    return edges


def best_cuts(votes: NDArray) -> list[Edge]:
    """The lines that cut off the most votes against pavement. What lies amid the road cannot be cut off."""
    centres = np.indices(votes.shape)[::-1].reshape(2, -1) + 0.5
    normals = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
    reach = sum(votes.shape)
    places = ((normals @ centres + reach) * _STEPS).astype(np.intp)
    count = 2 * reach * _STEPS
    bins = (places + count * np.arange(len(normals))[:, None]).ravel()

    cuts: dict[int, tuple[int, int]] = {}
    for slot in list(range(_MOST_EDGES)) * 3:  # each cut is chosen again once the others are known
        cuts.pop(slot, None)
        left = np.where(votes > 0, _LOSS_WEIGHT * votes, votes).ravel()
        for angle, place in cuts.values():
            left[places[angle] <= place] = 0
        gains = -np.bincount(bins, np.tile(left, len(normals)), count * len(normals)).reshape(-1, count).cumsum(axis=1)
        if gains.max() >= _LEAST_GAIN:
            cuts[slot] = divmod(int(gains.argmax()), count)
    return [(normals[angle, 0], normals[angle, 1], (place + 1.5) / _STEPS - reach) for angle, place in cuts.values()]


def outline(edges: list[Edge], shape: tuple[int, ...]) -> NDArray[np.float64]:
    """The corners of what the edges leave of a frame of this shape; none if they leave nothing."""
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float) * shape[::-1]
    for a, b, c in edges:
        depth, kept = corners @ (a, b) - c, []
        for this in range(len(corners)):
            if depth[this - 1] * depth[this] < 0:
                share = depth[this] / (depth[this] - depth[this - 1])
                kept.append(corners[this] + share * (corners[this - 1] - corners[this]))
            if depth[this] >= 0:
                kept.append(corners[this])
        corners = np.reshape(kept, (-1, 2))
    return corners


EDGES = {"regression": regressed, "cuts": best_cuts}
