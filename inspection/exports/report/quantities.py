"""Each section's quantities in its standard's terms, and the steps from them to its grade."""

from collections import defaultdict

from django.template.defaultfilters import floatformat
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from inspection.condition import indices, quantities, sample_units
from inspection.exports.report import summary
from inspection.exports.report.blocks import Block, Cell, Heading, Paragraph, Table, joined, own, small, strong, tagged
from inspection.exports.report.facts import Facts
from inspection.models import Condition, Material
from inspection.wording import conditions
from inspection.wording.figures import NONE, amount, area, distance, percent

MOST_UNITS = 20  # of a section


def blocks(facts: Facts) -> list[Block]:
    found = [block for condition in facts.conditions for block in _section(condition)]
    return [Heading(_("Quantities")), *_totals(facts), *(found or [Paragraph(_("Nothing was measured."))])]


def _totals(facts: Facts) -> list[Block]:
    """Levels of different standards or materials do not mean the same, so they are never added up."""
    alike: defaultdict[tuple[str, str], list[Condition]] = defaultdict(list)
    for condition in facts.conditions:
        if condition.bookings:
            alike[condition.standard, condition.material].append(condition)
    found: list[Block] = []
    for (_standard, material), group in alike.items():
        if len(group) > 1 and (scheme := group[0].scheme):
            bookings = quantities.total(booking for condition in group for booking in condition.bookings)
            names = {"standard": own(scheme.standard.name), "material": Material(material).label.lower()}
            found += [
                Heading(_("All sections: %(standard)s, %(material)s") % names, 2),
                _lines(indices.rate(bookings, 0, scheme)),
            ]
    return found


def _section(condition: Condition) -> list[Block]:
    heading, rating, scheme = Heading(own(condition), 2), condition.rating, condition.scheme
    if not (rating and scheme):
        return [
            heading,
            Paragraph(_("%(cause)s. There are no quantities.") % {"cause": conditions.label_of(condition)}),
        ]
    grade = joined([conditions.label_of(condition), conditions.index_name(condition) * (condition.index is not None)])
    said = [f"{own(scheme.standard.name)}: {joined([grade, summary.banded_index(condition)], ' ')}."]
    said += [f"{condition.get_gap_display()}."] * bool(condition.gap)
    if not condition.seen_m2:
        said.append(_("No photo here has a scale, so there are no quantities. The grade is the engineer's word."))
        return [heading, Paragraph(" ".join(said))]
    seen = {"seen": area(condition.seen_m2), "share": percent(condition.share_seen)}
    said.append(_("The photos show %(seen)s, which is %(share)s of the surface.") % seen)
    said += [] if rating.lines else [_("No cracking is booked.")]
    return [
        heading,
        Paragraph(" ".join(said)),
        *([_lines(rating)] if rating.lines else []),
        *_damage_ratio(condition, rating),
        *_states(condition),
        *(_units(condition, average) if (average := condition.average) else []),
    ]


def _distress(line: indices.Line) -> str:
    return joined([_(line.rule.name), f"({line.rule.code})" if line.rule.code else ""], " ")


def _lines(rating: indices.Rating) -> Table:
    columns: list[tuple[str, float]] = [(_("Distress"), 8), (_("Severity"), 3), (_("Quantity"), -3)]
    rows: list[list[Cell]] = [
        [_distress(line), tagged(_(line.level.name), line.level.rank), conditions.quantity(line)]
        for line in rating.lines
    ]
    if rating.damage_pct is not None:
        columns += [(_("Density"), -2.5), (_("Weight"), -2.2), (_("Weighted"), -2.7)]
        for row, line in zip(rows, rating.lines, strict=True):
            row += [f"{floatformat(line.density_pct, 2)}%", str(line.level.weight), floatformat(line.cost, 1)]
    return Table(columns, rows)


def _damage_ratio(condition: Condition, rating: indices.Rating) -> list[Block]:
    if rating.damage_pct is None or not condition.scheme:
        return []
    factor, power = condition.scheme.coefficients
    said = _("The damage ratio DR is the sum of the weighted densities, %(damage)s. PCI = 100 − %(a)s × DR^%(b)s.")
    return [Paragraph(said % {"damage": floatformat(rating.damage_pct, 2), "a": factor, "b": power}, is_small=True)]


def _states(condition: Condition) -> list[Block]:
    if not (states := condition.states):
        return []
    titles = [*(f"CS{number}" for number in range(1, len(states["amounts"]) + 1)), _("Not seen")]
    amounts = [amount(each, states["by_length"]) for each in (*states["amounts"], states["not_seen"])]
    return [Table([("", 2), *((title, -1) for title in titles)], [[_("Quantity in each state"), *amounts]])]


def _units(condition: Condition, average: sample_units.Average) -> list[Block]:
    worst = sorted(average.ratings, key=lambda each: each[1].index or 0)[:MOST_UNITS]
    rows = [row for unit, rating in sorted(worst, key=lambda each: each[0]["number"]) for row in _unit(unit, rating)]
    columns = [
        (_("Sample unit"), 4.5),
        (_("Inspected") if worst[0][0]["slabs"] else _("Seen"), -2.6),
        ("PCI", -1.6),
        (_("Distress"), 8.5),
    ]
    columns += [(_("Quantity"), -2.5), (_("Density"), -2.3), (_("Deduct"), -2.1)]
    if average.random is None:
        said = _("No unit was chosen at random, so their mean stands only for these units, not for the section.")
    elif average.additional is None:
        said = _("The section's PCI is the mean of its sample units, each weighted by its area.")
    else:
        said = _(
            "The additional units average %(additional)s, and stand for their own %(picked)s. "
            "The random ones average %(random)s, and stand for the rest of the section's %(all)s."
        ) % {
            "additional": floatformat(average.additional, 1),
            "picked": area(average.additional_m2),
            "random": floatformat(average.random, 1),
            "all": area(condition.extent_m2),
        }
    said += " " + _("A unit's PCI is 100 minus the largest corrected value of its deducts.")
    said += " " + _density(is_by_slab=bool(worst[0][0]["slabs"]))
    if len(worst) < len(average.ratings):
        listed = _("The worst %(listed)d of %(all)d units are listed; the PCI rests on all.")
        said += " " + listed % {"listed": len(worst), "all": len(average.ratings)}
    return [Table(columns, rows), Paragraph(said, is_small=True)]


def _density(*, is_by_slab: bool) -> str:
    if is_by_slab:
        return _("Density is the percentage of the slabs inspected.")
    return _(
        "Density is the percentage of the area seen. For linear cracks it is feet per 100 square feet, as the "
        "standard's charts are: 30.48 × metres ÷ square metres."
    )


def _unit(unit: sample_units.Unit, rating: indices.Rating) -> list[list[Cell]]:
    name = _("Unit %(number)d") % {"number": unit["number"]} if unit["number"] else _("Photos with no place")
    stations = f"{distance(unit['start_m'])} – {distance(unit['end_m'])}" if unit["number"] else ""
    slabs = ngettext("%d slab", "%d slabs", unit["slabs"]) % unit["slabs"] if unit["slabs"] else ""
    head: list[Cell] = [
        [name, small(joined([stations, _("Additional") if unit["additional"] else ""]))],
        [area(unit["seen_m2"]), small(slabs)],
        strong(floatformat(rating.index, 1)),
    ]
    lines: list[list[Cell]] = [
        [
            tagged(f"{_distress(line)}, {_(line.level.name)}", line.level.rank),
            conditions.quantity(line),
            f"{floatformat(line.density_pct, 2)}%",
            floatformat(line.cost, 1),
        ]
        for line in rating.lines
    ] or [[_("No cracking is booked."), NONE, NONE, NONE]]
    return [[*head, *lines[0]], *(["", "", "", *line] for line in lines[1:])]
