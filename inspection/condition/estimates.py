"""From what the photos show to the whole section: how far off its index may be, and its quantities for a contract."""

import math
import statistics
from collections.abc import Callable, Iterator, Sequence

from inspection.condition import indices, quantities, sample_units
from inspection.condition.quantities import LONE_STRIP_M, Booking
from inspection.condition.sample_units import Unit
from inspection.condition.standards import Scheme

LENGTH_ERROR = 0.2  # found against labelled length, on the test photos
SPREAD = {False: 10, True: 15}  # of the index between units, asphalt and slabs, until a survey shows its own
LEAST_UNITS_FOR_SPREAD = 5
COVERAGE = 2  # standard errors


def band(
    bookings: Sequence[Booking], units: Sequence[Unit], scheme: Scheme, *, seen_m2: float, section_m2: float
) -> tuple[float, float]:
    """The index's lowest and highest: the error of measuring and that of sampling, added in quadrature."""

    def index_with(change: Callable[[Sequence[Booking]], list[Booking]]) -> float:
        if not units:
            return indices.rate(change(bookings), seen_m2, scheme).index or 0
        changed = [unit | {"bookings": change(unit["bookings"])} for unit in units]
        return sample_units.average(changed, scheme, section_m2=section_m2).pci or 0

    index = index_with(list)
    ends = index_with(lambda rows: _pushed(rows, scheme, 1)), index_with(lambda rows: _pushed(rows, scheme, -1))
    sampling = _sampling_error(units, scheme, seen_m2, section_m2)
    below, above = (math.hypot(gap, sampling) for gap in (index - min(*ends, index), max(*ends, index) - index))
    return max(0, index - below), min(100, index + above)


def _pushed(bookings: Sequence[Booking], scheme: Scheme, way: int) -> list[Booking]:
    """Longer and with doubtful widths a level worse, or the other way. A count of slabs stays as it is."""

    def parts(booking: Booking) -> Iterator[Booking]:
        ranks = [level.rank for level in scheme.rules[booking["distress"]].levels]
        next_rank = ranks[min(max(ranks.index(booking["rank"]) + way, 0), len(ranks) - 1)]
        doubtful_m = booking.get("may_rise_m", 0) if way > 0 else booking.get("may_fall_m", 0)
        moved = doubtful_m / (booking["length_m"] or 1)
        for rank, share in (booking["rank"], 1 - moved), (next_rank, moved):
            if (zoom := share * (1 + way * LENGTH_ERROR)) > 1e-9:
                sizes = zoom * booking["length_m"], zoom * booking["area_m2"]
                yield Booking(distress=booking["distress"], rank=rank, length_m=sizes[0], area_m2=sizes[1])

    return list(bookings) if scheme.by_slab else quantities.total(part for each in bookings for part in parts(each))


def _sampling_error(units: Sequence[Unit], scheme: Scheme, seen_m2: float, section_m2: float) -> float:
    """Of a mean of random units, shrinking to nothing as the whole section is seen."""
    ratings = sample_units.average(units, scheme, section_m2=section_m2).ratings
    drawn = [rating.index or 0 for unit, rating in ratings if not unit["additional"]]
    count, spread = max(1, len(drawn)), float(SPREAD[scheme.by_slab])
    if count > 1:
        own = statistics.stdev(drawn)
        spread = own if count >= LEAST_UNITS_FOR_SPREAD else max(own, spread)
    inspected_m2 = sum(unit["seen_m2"] for unit in units) or seen_m2
    return COVERAGE * spread / math.sqrt(count) * math.sqrt(max(0, 1 - inspected_m2 / section_m2))


def seen_quantities(bookings: Sequence[Booking], *, slab_m2: float = 0) -> dict[str, float]:
    """Open cracks in metres, and the cracked area: of nets, of slabs, or else a foot-wide strip along each crack."""
    return {
        "cracks": max(0, sum(each["length_m"] - each.get("sealed_m", 0) for each in bookings)),
        "cracked": sum(
            each["slabs"] * slab_m2 if "slabs" in each else each["area_m2"] or each["length_m"] * LONE_STRIP_M
            for each in bookings
        ),
    }


def whole_quantities(
    bookings: Sequence[Booking], units: Sequence[Unit], *, seen_m2: float, section_m2: float, is_sample: bool
) -> dict[str, float]:
    """What was seen stands for the rest of a pavement, except in hand-picked units. A bridge's photos are no sample."""
    parts = [
        (unit["additional"], unit["seen_m2"], seen_quantities(unit["bookings"], slab_m2=_slab_m2(unit)))
        for unit in units
    ] or [(False, seen_m2, seen_quantities(bookings))]
    picked_m2 = sum(area_m2 for is_picked, area_m2, _ in parts if is_picked)
    random_m2 = sum(area_m2 for is_picked, area_m2, _ in parts if not is_picked)
    zoom = max(1, (section_m2 - picked_m2) / random_m2) if is_sample and random_m2 else 1
    cracks_m, cracked_m2 = (
        sum(found[basis] * (1 if is_picked else zoom) for is_picked, _, found in parts)
        for basis in ("cracks", "cracked")
    )
    whole = {"cracks": cracks_m, "cracked": min(cracked_m2, section_m2), "section": section_m2}
    return {basis: float(max(round(amount), amount > 0)) for basis, amount in whole.items()} | {"each": 1}


def _slab_m2(unit: Unit) -> float:
    return unit["seen_m2"] / unit["slabs"] if unit["slabs"] else 0
