"""The condition that a set of works leads to. Different kinds of index are never averaged together."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date

import numpy as np

from inspection.condition.budget_offers import work_days
from inspection.condition.budget_records import YEARS, Course, Outlook, Site
from inspection.condition.decay import years_between

Gains = Mapping[int | None, tuple[int, int]]  # by section: the year of its ordinary work from 0, and the points gained


def outlooks(
    sites: Sequence[Site], today: date, *, planned: Gains, worst_first: Gains, ordered: Gains
) -> list[Outlook]:
    groups = defaultdict(list)
    for site in sites:
        if site.scale and site.place.section:
            groups[site.place.kind, site.scale].append(site)
    days = [today, *(date(today.year + year, 12, 31) for year in range(YEARS))]
    found = []
    for (kind, scale), group in sorted(groups.items()):
        untouched = [[site.priority.subject.index_on(day) for day in days] for site in group]
        courses = (_course(group, untouched, gains, days) for gains in (planned, worst_first, ordered))
        found.append(Outlook(kind, scale, len(group), *courses))
    return found


def _course(sites: Sequence[Site], untouched: list[list[float]], gains: Gains, days: Sequence[date]) -> Course:
    starts, rows = work_days(days[0]), list(untouched)
    since = [[years_between(start, day) for day in days[year + 1 :]] for year, start in enumerate(starts)]
    for row, site in enumerate(sites):
        year, gain = gains.get(site.place.section, (YEARS, 0))
        if year < YEARS:
            index = site.priority.subject.repaired(starts[year], gain, site.curve).index
            rows[row] = rows[row][: year + 1] + [site.curve.after(index, years) for years in since[year]]
    indices = np.array(rows)
    areas_m2 = [site.priority.subject.quantities["section"] for site in sites]
    critical = np.array([site.priority.critical_index for site in sites], float)
    shares = np.average(indices.round() <= critical[:, None], axis=0, weights=areas_m2)
    means = np.average(indices, axis=0, weights=areas_m2)
    return Course(means.round(1).tolist(), None if np.isnan(critical).any() else shares.round(6).tolist())
