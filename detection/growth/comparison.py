"""Names what became of each crack. Traces say where to look, and only the pixels of both photos make a claim."""

import numpy as np

from detection.growth.courses import Course, length_px
from detection.growth.evidence import Evidence, examine
from detection.growth.pairing import Counterpart, counterparts, groups
from detection.growth.records import Change, Finding, Visit
from detection.growth.views import View
from detection.growth.widening import Followed, is_overbanded, widened_px
from detection.results import Points
from detection.surface.plane import Matrix

_SHORTEST_STEPS = 6
_SHORTEST_PX = 12
_LONGEST_DOUBT_STEPS = 20
_MOSTLY = 0.6
_SEEN_SHARE = 0.3


def compare(before: Visit, after: Visit, matrix: Matrix) -> list[Finding]:
    """`matrix` takes the earlier photo's pixels to the later one's. Every trace is in exactly one finding."""
    back = np.linalg.inv(matrix)
    then, now = View(before), View(after)
    old, new = [Course.of(trace, matrix) for trace in before.traces], [Course.of(trace, back) for trace in after.traces]
    old_in_new, new_in_old = counterparts(old, new, back), counterparts(new, old, matrix)
    followed = [(course, was, examine(course, now, then, back)) for course, was in zip(new, new_in_old, strict=True)]
    is_sealed, findings = is_overbanded(followed), []
    for earlier, later in groups(old_in_new, new_in_old):
        if later:
            findings.append(_of_later(tuple(earlier), tuple(later), [followed[index] for index in later], is_sealed))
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


def _of_later(before: tuple[int, ...], after: tuple[int, ...], followed: list[Followed], is_sealed: bool) -> Finding:
    is_sealed = is_sealed or is_overbanded(followed)
    added = [] if is_sealed else [stretch for each in followed for stretch in _added(*each)]
    was_there = np.concatenate([(old.trace >= 0) | evidence.is_there for _, old, evidence in followed])
    was_seen = bool(before) or was_there.mean() >= _SEEN_SHARE
    wider_px = widened_px(followed) if before else 0
    if added or wider_px:
        change = Change.GROWN if was_seen else Change.NEW
        return Finding(change, before, after, sum(map(length_px, added)), added, wider_px)
    in_view = any(evidence.in_view.any() for _, _, evidence in followed)
    return Finding(Change.UNCHANGED if was_seen and in_view else Change.NOT_SEEN, before, after)


def _added(course: Course, earlier: Counterpart, evidence: Evidence) -> list[Points]:
    """Stretches that are proven absent, across short gaps of doubt."""
    is_open = evidence.in_view & (earlier.trace < 0) & ~evidence.is_there
    proven = np.flatnonzero(is_open & evidence.is_absent)
    breaks = (np.diff(proven) > _LONGEST_DOUBT_STEPS) | (np.diff(np.cumsum(~is_open)[proven]) > 0)
    fewest = max(_SHORTEST_STEPS, _SHORTEST_PX / course.step_px)
    runs = np.split(proven, np.flatnonzero(breaks) + 1)
    return [course.points[run[0] : run[-1] + 1] for run in runs if len(run) >= fewest]
