"""When a schedule is next due."""

from datetime import UTC, datetime
from itertools import count
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

from inspection.models.schedules import Schedule

Repeat = Schedule.Repeat
PERIODS: dict[str, relativedelta] = {
    Repeat.DAILY: relativedelta(days=1),
    Repeat.WEEKLY: relativedelta(weeks=1),
    Repeat.MONTHLY: relativedelta(months=1),
}


def next_after(schedule: Schedule, moment: datetime) -> datetime | None:
    """By the zone's wall clock. A time that the clocks skip comes that much later; one they repeat, the first time."""
    if not schedule.is_on or schedule.repeat == Repeat.MODEL or schedule.first_on is None or schedule.at is None:
        return None
    first = datetime.combine(schedule.first_on, schedule.at, ZoneInfo(schedule.time_zone))
    period = PERIODS.get(schedule.repeat)
    walls = (first + period * turns for turns in count()) if period else iter([first])
    return next((due for wall in walls if (due := wall.astimezone(UTC)) > moment), None)
