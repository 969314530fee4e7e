"""One photo may lie over several earlier ones. This makes one record of each crack from the findings of each pair."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from detection import growth
from detection.results import Points
from detection.surface import plane
from detection.surface.plane import Matrix
from inspection.growth.sides import Line, Side
from inspection.models.growth import Change


@dataclass(frozen=True)
class Pair:
    earlier: Side
    matrix: Matrix
    findings: Sequence[growth.Finding]


@dataclass
class Followed:
    """One crack at both dates, in the later photo's pixels."""

    change: Change
    earlier: Side  # that shows it
    after: list[Line]
    before: list[tuple[Side, Line]] = field(default_factory=list)
    earlier_lines: list[Points] = field(default_factory=list)
    added: list[Points] = field(default_factory=list)
    added_px: float = 0
    widened_px: float = 0


def followed(later: Side, pairs: Sequence[Pair]) -> list[Followed]:
    found = [(pair, finding) for pair in pairs for finding in pair.findings]
    return [_merged(later, [found[i] for i in group]) for group in linked([f.after for _, f in found])]


def linked(names: Sequence[Iterable[Hashable]]) -> list[list[int]]:
    """The indices in groups. Two that share a name are in one."""
    groups, holders = DisjointSet(range(len(names))), defaultdict(list)
    for index, own in enumerate(names):
        for name in own:
            holders[name].append(index)
            groups.merge(holders[name][0], index)
    return [sorted(group) for group in groups.subsets()]


def overall(changes: Iterable[str]) -> Change:
    """Of the parts of one crack. A new part of a crack that was there already is growth."""
    parts = set(changes)
    if Change.NEW in parts and Change.UNCHANGED in parts:
        return Change.GROWN
    return next(change for change in Change if change in parts)


def _merged(later: Side, parts: list[tuple[Pair, growth.Finding]]) -> Followed:
    change = overall(finding.change.value for _, finding in parts)
    main = max(parts, key=lambda part: (len(part[1].before), part[1].change != growth.Change.NOT_SEEN))[0]
    crack = Followed(change, main.earlier, [later.lines[i] for i in sorted({i for _, f in parts for i in f.after})])
    for pair, finding in parts:
        for line in (pair.earlier.lines[index] for index in finding.before):
            points = plane.apply(pair.matrix, line.trace.points)
            if len(ahead := points[np.isfinite(points).all(axis=1)]) > 1:
                crack.before.append((pair.earlier, line))
                crack.earlier_lines.append(ahead)
        crack.widened_px = max(crack.widened_px, finding.widened_px)
    # Two surveys of one visit can show the same stretch.
    surveys = {pair.earlier.photo.survey_id for pair, _ in parts}
    by_survey = [[finding for pair, finding in parts if pair.earlier.photo.survey_id == pk] for pk in surveys]
    most = max(by_survey, key=lambda findings: sum(each.added_px for each in findings))
    crack.added, crack.added_px = [way for each in most for way in each.added], sum(each.added_px for each in most)
    return crack
