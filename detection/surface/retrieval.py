"""Which photos of a survey are worth registering, without comparing each with every other."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from detection.surface.features import Features

_ALL_PAIRS_UP_TO = 12
_NEIGHBOURS = 2  # each way
_LOOKALIKES = 8
_TABLES = 24
_MOST_BITS_APART = 40  # of 256
_FEWEST_VOTES = 2


def likely_pairs(features: Sequence[Features], new: Sequence[int]) -> list[tuple[int, int]]:
    """Sorted pairs (i, j), i < j, with at least one in `new`: neighbours in the order given, and look-alikes."""
    count = len(features)
    reach = count if count <= _ALL_PAIRS_UP_TO else _NEIGHBOURS
    pairs = {(i, j) for i in new for j in range(max(0, i - reach), min(count, i + reach + 1)) if i != j}
    if pairs and count > _ALL_PAIRS_UP_TO:
        is_new = np.isin(np.arange(count), new)
        pairs |= _lookalikes(_by_votes(features, is_new, np.logical_or), is_new)
    return sorted({(min(pair), max(pair)) for pair in pairs})


def likely_pairs_between(first: Sequence[Features], second: Sequence[Features]) -> list[tuple[int, int]]:
    """Sorted pairs (index in `first`, index in `second`): those as far along in the order given, and look-alikes."""
    if len(first) <= _ALL_PAIRS_UP_TO or not second:
        return list(product(range(len(first)), range(len(second))))
    is_second = np.arange(len(first) + len(second)) >= len(first)
    alike = _lookalikes(_by_votes([*first, *second], is_second, np.logical_xor), is_second)
    pairs = {(i, j - len(first)) for i, j in alike}
    for j, step in product(range(len(second)), range(-_NEIGHBOURS, _NEIGHBOURS + 1)):
        if 0 <= (i := j * len(first) // len(second) + step) < len(first):
            pairs.add((i, j))
    return sorted(pairs)


def _lookalikes(ranked: np.ndarray, is_new: np.ndarray) -> set[tuple[int, int]]:
    """The best few for each new photo."""
    room, pairs = is_new * _LOOKALIKES, set()
    for i, j in ranked.tolist():
        if room[i] > 0 or room[j] > 0:
            pairs.add((i, j))
            room[[i, j]] -= 1
    return pairs


def _by_votes(features: Sequence[Features], is_new: np.ndarray, is_wanted: np.ufunc) -> np.ndarray:
    """Pairs of photos, those with the most corners alike first.

    Corners are sorted by 32 of their bits, many times over, and only those that then lie together are compared.
    """
    descriptors = np.vstack([photo.descriptors for photo in features])
    owners = np.repeat(np.arange(len(features), dtype=np.int32), [len(photo.points) for photo in features])
    halves, words = descriptors.view(np.uint16).T.copy(), descriptors.view(np.uint64)
    index, alike = np.arange(len(owners), dtype=np.uint64), []
    for table in range(_TABLES):
        high, low = halves[table % 16], halves[(table + 5 + 3 * (table // 16)) % 16]
        keyed = np.sort(high.astype(np.uint64) << 48 | low.astype(np.uint64) << 32 | index)
        together = np.flatnonzero((keyed[1:] ^ keyed[:-1]) >> 32 == 0)
        first, second = (keyed[together + step].astype(np.uint32) for step in (0, 1))
        wanted = (owners[first] != owners[second]) & is_wanted(is_new[owners[first]], is_new[owners[second]])
        first, second = first[wanted], second[wanted]
        close = np.bitwise_count(words[first] ^ words[second]).sum(axis=1) <= _MOST_BITS_APART
        alike.append(first[close].astype(np.int64) * len(features) + owners[second[close]])
    corners, others = np.divmod(np.unique(np.concatenate(alike)), len(features))
    pairs, votes = np.unique(owners[corners].astype(np.int64) * len(features) + others, return_counts=True)
    ranked = pairs[np.argsort(-votes, kind="stable")[: np.sum(votes >= _FEWEST_VOTES)]]
    return np.transpose(np.divmod(ranked, len(features)))
