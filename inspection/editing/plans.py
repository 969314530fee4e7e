"""Making and changing plans. Each change works the plan out again, and only then writes."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from inspection.condition.budget import draw_up
from inspection.condition.budget_records import FUNDED, YEARS, Action, Decision, Line, Status
from inspection.grading import plan_inputs
from inspection.grading.assumptions import tables_of
from inspection.models import Kind, Network, User
from inspection.models.plans import Plan
from inspection.models.treatments import MOST_MONEY
from inspection.wording.plans import DECIDABLE, why_unmet

Money = Mapping[str, Sequence[float]]
RELEASE = "release"


def create_plan(network: Network, *, name: str, by: User | None, money: Money) -> Plan:
    """`money` has up to five years for each kind of asset. The last amount goes on; a kind left out gets nothing."""
    plan = _worked_out(network, name=name, by=by, money=money, decisions=[])
    with _announced(network.pk):
        plan.save()
    return plan


def change_plan(plan: Plan, *, by: User | None, name: str | None = None, money: Money | None = None) -> Plan:
    """Works it out again from the network as it stands. Only a new name leaves its figures as they are."""
    if name is not None and (money is None or _whole(money, list({**plan.money, **money})) == plan.money):
        with _announced(plan.network_id):
            Plan.objects.filter(pk=plan.pk).update(name=name)
        plan.name = name
        return plan
    money = plan.money_from(timezone.localdate().year) if money is None else money
    return _replace(
        plan, _worked_out(plan.network, name=name or plan.name, by=by, money=money, decisions=plan.decisions)
    )


def decide(plan: Plan, *, by: User | None, section: int, action: str, year: int | None = None) -> Plan:
    """Force a section's ordinary work into a year, defer it to a year or later, exclude it, or release it."""
    this_year = timezone.localdate().year
    decisions = [each for each in plan.decisions if each.section != section]
    if action != RELEASE:
        decisions.append(_decision(_ordinary_line(plan, section), Action(action), year, this_year))
    fresh = _worked_out(plan.network, name=plan.name, by=by, money=plan.money_from(this_year), decisions=decisions)
    if action != RELEASE and (line := _ordinary_line(fresh, section)).status == Status.UNMET:
        raise ValidationError(why_unmet(line, year or this_year, fresh.currency))
    return _replace(plan, fresh)


def copy_plan(plan: Plan) -> Plan:
    """With the same figures and decisions."""
    name = _("%(name)s (copy)") % {"name": plan.name[:80]}
    with _announced(plan.network_id):
        return Plan.objects.create(**_fields(plan) | {"name": name, "version": 0})


def delete_plan(plan: Plan) -> None:
    with _announced(plan.network_id):
        plan.delete()


@contextmanager
def _announced(network_id: int) -> Iterator[None]:
    """Open pages follow the revision. Plans that were up to date move on with it, which spares them a fingerprint."""
    with transaction.atomic():
        yield
        Network.changed(network_id)
        revision = Network.objects.get(pk=network_id).revision
        Plan.objects.filter(network=network_id, network_revision=revision - 1).update(network_revision=revision)


def _ordinary_line(plan: Plan, section: int) -> Line:
    for line in plan.lines:
        if line.place.section == section and line.status in DECIDABLE:
            return line
    raise ValidationError(_("This section has no work to decide on. Work the plan out again to see why."))


def _decision(line: Line, action: Action, year: int | None, this_year: int) -> Decision:
    assert line.place.section
    if action == Action.EXCLUDE:
        return Decision(line.place.section, action)
    if year is None and action == Action.DEFER and line.status in FUNDED:
        year = max(line.year, this_year) + 1
    last = this_year + YEARS - (action == Action.FORCE)
    if year is None or not this_year <= year <= last:
        raise ValidationError(_("Give a year from %(first)d to %(last)d.") % {"first": this_year, "last": last})
    return Decision(line.place.section, action, year, line.treatment_id)


def _whole(money: Money, kinds: list[str]) -> dict[str, list[int]]:
    for kind, amounts in money.items():
        if kind not in Kind.values or not 0 < len(amounts) <= YEARS or not all(0 <= x <= MOST_MONEY for x in amounts):
            raise ValidationError(_("Give one to five amounts, none negative, for bridges, runways or roads."))
    given = {kind: [int(each) for each in money.get(kind, [0])] for kind in kinds}
    return {kind: (amounts + amounts[-1:] * YEARS)[:YEARS] for kind, amounts in given.items()}


def _worked_out(network: Network, *, name: str, by: User | None, money: Money, decisions: list[Decision]) -> Plan:
    # The revision and the fingerprint are read first, so that a change made meanwhile shows the plan as outdated.
    network = Network.objects.get(pk=network.pk)
    fingerprint, tables, today = plan_inputs.fingerprint(network), tables_of(network.pk), timezone.localdate()
    sites, orders = plan_inputs.sites_of(network, tables), plan_inputs.orders_of(network, today)
    amounts = _whole(money, plan_inputs.kinds_of(network))
    summary, lines = draw_up(sites, orders, tables.treatments, money=amounts, decisions=decisions, today=today)
    return Plan(
        network=network,
        name=name,
        money=amounts,
        decided=msgspec.to_builtins(decisions),
        worked_out_by=by,
        worked_out_on=today,
        network_revision=network.revision,
        fingerprint=fingerprint,
        currency=network.currency,
        figures=msgspec.to_builtins(summary),
        packed_lines=msgspec.json.encode(lines + plan_inputs.left_out_of(network)),
    )


def _fields(plan: Plan) -> dict[str, Any]:
    return {each.attname: getattr(plan, each.attname) for each in Plan._meta.fields if not each.primary_key}


def _replace(plan: Plan, fresh: Plan) -> Plan:
    fresh.pk, fresh.version = plan.pk, plan.version + 1
    with _announced(plan.network_id):
        if not Plan.objects.filter(pk=plan.pk, version=plan.version).update(**_fields(fresh)):
            message = _("Someone else has just changed this plan. Look at it, and try again.")
            raise ValidationError(message, code="conflict")
    return fresh
