"""Counts each crack of a survey once, though its photos overlap, and sums the changes up by section."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
import shapely

from detection.surface import plane
from inspection.growth.merging import linked
from inspection.models import Condition, Overlap, Survey
from inspection.models.growth import GROWING, Change, Comparison, CrackChange

SAME_CRACK_PX = 8
LEAST_POINTS = 2  # along one another: a crack that only crosses is another crack


def total(counts: Iterable[dict[str, int]]) -> dict[str, int]:
    """Empty if there are none to add."""
    rows = list(counts)
    return {change: sum(row.get(change, 0) for row in rows) for change in Change.values} if rows else {}


def growing(counts: dict[str, int]) -> int:
    return sum(counts.get(change, 0) for change in GROWING)


def count_once(survey: Survey, photos_key: str) -> None:
    if not survey.comparisons.exclude(tallied_among=photos_key).exists():
        return
    changes = CrackChange.objects.filter(comparison__survey=survey)
    rows = list(changes.values("pk", "comparison", "comparison__photo", "change", "sources", "beyond", "is_counted"))
    names: list[list[Hashable]] = [[row["pk"], *map(tuple, row["sources"])] for row in rows]
    _join_across_photos(survey, rows, names)
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for group in linked(names):
        parts = [rows[index] for index in group]
        teller = min(parts, key=lambda row: Change.values.index(row["change"]))
        counts[teller["comparison"]][teller["change"]] += 1
        for row in parts:
            if row["is_counted"] != (row is teller):
                CrackChange.objects.filter(pk=row["pk"]).update(is_counted=row is teller)
    for pk, stored, among in survey.comparisons.values_list("pk", "counts", "tallied_among"):
        if (own := dict(counts[pk])) != stored or among != photos_key:
            figures = {"counts": own, "growing": growing(own), "repaired": own.get(Change.REPAIRED, 0)}
            Comparison.objects.filter(pk=pk).update(tallied_among=photos_key, **figures)


def sum_up(survey: Survey) -> bool:
    """Returns whether any condition has changed."""
    by_section = defaultdict(list)
    compared = survey.comparisons.filter(outcome=Comparison.Outcome.COMPARED).order_by()
    for section, counts in compared.values_list("photo__section", "counts"):
        by_section[section].append(counts)
    has_changed = False
    for pk, section, stored in survey.conditions.values_list("pk", "section", "changes"):
        if (changes := total(by_section[section])) != stored:
            Condition.objects.filter(pk=pk).update(changes=changes, growing=growing(changes))
            has_changed = True
    return has_changed


def _join_across_photos(survey: Survey, rows: Sequence[Any], names: Sequence[list[Hashable]]) -> None:
    """A crack that runs on into another photo's part takes the name of the crack that it meets there."""
    cut = defaultdict(list)
    for index, row in enumerate(rows):
        if len(row["beyond"]) >= LEAST_POINTS:
            cut[row["comparison__photo"]].append(index)
    overlaps = Overlap.objects.filter(first__survey=survey).values_list("first", "second", "matrix") if cut else []
    for first, second, forward in overlaps:
        for here, there, matrix in (first, second, np.array(forward)), (second, first, np.linalg.inv(forward)):
            if here not in cut:
                continue
            theirs = list(CrackChange.objects.filter(comparison__photo=there).values_list("pk", "lines"))
            tree = shapely.STRtree([shapely.MultiLineString(lines) for _, lines in theirs])
            for index in cut[here]:
                points = plane.apply(matrix, rows[index]["beyond"])
                near = tree.query(shapely.points(points[np.isfinite(points[:, 0])]), "dwithin", SAME_CRACK_PX)[1]
                met = Counter(near.tolist()).most_common(1)
                names[index].extend(theirs[i][0] for i, count in met if count >= LEAST_POINTS)
