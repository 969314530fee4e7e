"""Ordering works and finishing them, and the tables that price them."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from inspection import grading
from inspection.condition import treatments
from inspection.grading.assumptions import tables_of
from inspection.models import Asset, Assumptions, Network, Section, Treatment, User, WorkOrder
from inspection.models.sections import grading_basis


def choices(section: Section) -> list[tuple[treatments.Treatment, float | None]]:
    """Each treatment for this kind of surface, whether or not its trigger holds, with its quantity if that is known."""
    current = section.conditions.filter(is_current=True).first()
    quantities = {"section": float(max(1, round(section.length_m * section.width_m))), "each": 1.0}
    if current and current.priority and current.measured.seen_m2:
        quantities |= current.priority.subject.quantities
    asset, table = section.asset, tables_of(section.asset.network_id).treatments
    material = grading_basis(asset, section)[1]
    return [(each, quantities.get(each.basis)) for each in table if each.is_for(asset.kind, material)]


def order(work: WorkOrder, treatment_id: int, *, by: User) -> None:
    """`work` is new, with its section and whatever a person gives."""
    offered = {each.id: (each, quantity) for each, quantity in choices(work.section)}
    if treatment_id not in offered:
        raise ValidationError(_("That treatment is not for this section."))
    chosen, quantity = offered[treatment_id]
    work.quantity = quantity or 0
    work.network_id, work.ordered_by, work.estimate = work.section.asset.network_id, by, chosen.cost_of(work.quantity)
    work.treatment, work.basis, work.gain = chosen.name, chosen.basis, chosen.gain
    work.is_for_safety, work.seals = chosen.is_for_safety, chosen.seals
    save_order(work, by=by)


def save_order(work: WorkOrder, *, by: User) -> None:
    if work.cost is not None and not work.done_on:
        raise ValidationError({"done_on": _("An actual cost needs the day that the work was finished.")})
    if not work.done_on:
        work.done_by = work.before = work.after = None
    elif not work.done_by_id:
        work.done_by = by
    with _changing(work.section):
        others = work.section.work_orders.filter(done_on=None, is_for_safety=work.is_for_safety).exclude(pk=work.pk)
        if not work.done_on and (other := others.first()):
            raise ValidationError(_("%(order)s is still open for this section.") % {"order": other})
        work.save()


def delete_order(work: WorkOrder) -> None:
    with _changing(work.section):
        work.delete()


@contextmanager
def _changing(section: Section) -> Iterator[None]:
    with transaction.atomic():
        asset = Asset.objects.select_for_update().get(pk=section.asset_id)
        yield
        grading.summarise_asset(asset)


def save_assumption(row: Treatment | Assumptions) -> None:
    with _ranking_again(row):
        row.save()


def delete_treatment(row: Treatment) -> None:
    with _ranking_again(row):
        row.delete()


@contextmanager
def _ranking_again(row: Treatment | Assumptions) -> Iterator[None]:
    tables_of(row.network_id)
    with transaction.atomic():
        yield
        Asset.objects.filter(network=row.network_id, kind=row.kind).update(ranked_on=None)
        Network.changed(row.network_id)
    grading.catch_up(row.network_id, seconds=0.5)
