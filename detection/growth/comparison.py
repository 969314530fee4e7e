"""Names what became of each crack. Traces say where to look, and only the pixels of both photos make a claim."""

import numpy as np

from detection.growth.courses import Course, length_px
from detection.growth.evidence import Evidence, examine
from detection.growth.pairing import Counterpart, counterparts, groups
from detection.growth.records import Change, Finding, Visit
from detection.growth.views import View
from detection.growth.widening import widened_px
from detection.measure.lines import Flags
from detection.results import Points
from detection.surface.plane import Matrix

_SHORTEST_STEPS = 6
_SHORTEST_PX = 10
_MOSTLY = 0.6
_SEEN_SHARE = 0.3

_Followed = tuple[Course, Counterpart, Evidence]


def compare(before: Visit, after: Visit, matrix: Matrix) -> list[Finding]:
    """`matrix` takes the earlier photo's pixels to the later one's. Every trace is in exactly one finding."""
    back = np.linalg.inv(matrix)
    then, now = View(before), View(after)
    old, new = [Course.of(trace, matrix) for trace in before.traces], [Course.of(trace, back) for trace in after.traces]
    old_in_new, new_in_old = counterparts(old, new, back), counterparts(new, old, matrix)
    findings = []
    for earlier, later in groups(old_in_new, new_in_old):
        if later:
            followed = [(new[i], new_in_old[i], examine(new[i], now, then, back)) for i in later]
            findings.append(_of_later(tuple(earlier), tuple(later), followed))
        else:
            (index,) = earlier
            evidence = examine(old[index], then, now, matrix)
            findings.append(Finding(_of_earlier(old_in_new[index], evidence), (index,), ()))
    return findings


def _of_earlier(later: Counterpart, evidence: Evidence) -> Change:
    is_there = evidence.is_there | (later.trace >= 0)
    if is_there.mean() >= _SEEN_SHARE:
        return Change.UNCHANGED
    return Change.REPAIRED if evidence.is_absent.mean() >= _MOSTLY else Change.NOT_SEEN


def _of_later(before: tuple[int, ...], after: tuple[int, ...], followed: list[_Followed]) -> Finding:
    added = [stretch for each in followed for stretch in _added(*each)]
    was_there = np.concatenate([(old.trace >= 0) | evidence.is_there for _, old, evidence in followed])
    was_seen = bool(before) or was_there.mean() >= _SEEN_SHARE
    wider_px = widened_px(followed) if before else 0
    if added or wider_px:
        change = Change.GROWN if was_seen else Change.NEW
        return Finding(change, before, after, sum(map(length_px, added)), added, wider_px)
    in_view = any(evidence.in_view.any() for _, _, evidence in followed)
    return Finding(Change.UNCHANGED if was_seen and in_view else Change.NOT_SEEN, before, after)


def _added(course: Course, earlier: Counterpart, evidence: Evidence) -> list[Points]:
    """Stretches that are nowhere there and in good part proven absent, from the first proof to the last."""
    is_open = evidence.in_view & (earlier.trace < 0) & ~evidence.is_there
    stretches = []
    for start, stop in _runs(is_open):
        proven = start + np.flatnonzero(evidence.is_absent[start:stop])
        if len(proven) >= max(_SHORTEST_STEPS, _SHORTEST_PX / course.step_px):
            stretches.append(course.points[proven[0] : proven[-1] + 1])
    return stretches


def _runs(flags: Flags) -> list[list[int]]:
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).tolist()
