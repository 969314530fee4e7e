"""How the figures were made, and what they cannot show."""

from django.db.models import Count, Max
from django.utils.translation import gettext as _

from inspection import units
from inspection.condition.standards import Level, Scheme
from inspection.exports.report import summary
from inspection.exports.report.blocks import Block, Bullets, Cell, Heading, Paragraph, Terms, joined, own, small
from inspection.exports.report.facts import Facts
from inspection.models import Material, Photo
from inspection.wording.figures import percent


def blocks(facts: Facts) -> list[Block]:
    models = sorted({version for condition in facts.conditions for version in condition.model_versions})
    schemes = {(each.standard, each.material): each.scheme for each in facts.conditions if each.scheme}
    rows: list[tuple[str, Cell]] = [(_("Model"), ", ".join(models)), (_("Scale"), _scales(facts))]
    for (_key, material), scheme in schemes.items():
        rows.append((joined([own(scheme.standard.name), Material(material).label.lower()], ", "), _grading(scheme)))
    method = _(
        "A model traces the cracks in each photo and measures them in pixels. The photo's scale turns these into "
        "lengths and widths on the surface, and the section's standard grades them. Overlaps count once where the "
        "photos could be matched. An engineer's decisions, drawings and gauge readings overrule the model."
    )
    return [
        Heading(_("Method and limits")),
        Paragraph(method),
        Terms([row for row in rows if row[1]]),
        Heading(_("Limits"), 2),
        Bullets(_limits(facts)),
    ]


def _scales(facts: Facts) -> list[str]:
    sources = facts.survey.photos.order_by("scale_source").values_list("scale_source")
    said = _("%(photos)s: %(source)s, within %(error)s")
    return [
        said
        % {"photos": summary.photo_count(count), "source": Photo.ScaleSource(source).label, "error": percent(error)}
        if source
        else _("%(photos)s: no scale") % {"photos": summary.photo_count(count)}
        for source, count, error in sources.annotate(Count("pk"), Max("scale_uncertainty"))
    ]


def _grading(scheme: Scheme) -> Cell:
    by = _("Linear cracks, by mean width") if scheme.standard.width == "mean" else _("Linear cracks, by maximum width")
    levels = "; ".join(map(_level, scheme.rules["linear"].levels))
    if scheme.standard.element_states:
        grade = _("The state is that of the worst crack, by its maximum width or by the spacing of cracks in a net.")
    elif scheme.index:
        grades = ", ".join(f"{_(each.name)} {each.lowest_index:g}" for each in scheme.standard.grades)
        grade = _("Each grade's lowest index: %(grades)s. With no index, the worst crack's level.") % {"grades": grades}
    else:
        grade = _("The grade is that of the worst crack.")
    return [f"{by}: {levels}.", small(grade)]


def _level(level: Level) -> str:
    names = {"level": _(level.name), "limit": units.width().show(level.limit or 0)}
    if level.judged:
        return _("%(level)s by an engineer's word") % names
    if level.limit is None:
        return _("%(level)s beyond") % names
    return (_("%(level)s up to %(limit)s") if level.under is None else _("%(level)s under %(limit)s")) % names


def _limits(facts: Facts) -> list[str]:
    band = _(
        "An index is given with the lowest and highest that it may be: lengths may be a fifth off, doubtful widths "
        "a level off, and what was not seen may differ from what was. It counts cracking alone, so an index of all "
        "distresses may be lower."
    )
    return [
        _("Grades cover visible cracking only. They say nothing of load capacity, hidden damage or loose debris."),
        _("Photos chosen for their damage are no random sample, and make a section look worse than it is."),
        _("The model can miss faint hairlines and very straight cracks, and can take seams and stains for cracks."),
        _("Measurements assume a flat surface. A width under 3 pixels, or near a limit, needs a gauge."),
        *([band] if any(condition.index is not None for condition in facts.conditions) else []),
        _("Crackline is not certified under any standard, and some of its rules are second-hand or its own."),
    ]
