from datetime import UTC, date, datetime, time, timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from inspection import model_files
from inspection.models import Analysis
from inspection.models.schedules import Reanalysis, Schedule
from inspection.schedules import steering, ticks, timing


def dues(repeat, first_on, at, count):
    schedule = Schedule(repeat=repeat, first_on=first_on, at=at, time_zone="America/New_York")
    moment, found = datetime(2020, 1, 1, tzinfo=UTC), []
    while len(found) < count and (moment := timing.next_after(schedule, moment)):
        found.append(f"{moment:%m-%d %H:%M}")
    return found


def test_a_time_that_the_clocks_skip_or_repeat_comes_once_that_day():
    assert dues("daily", date(2026, 3, 7), time(2, 30), 3) == ["03-07 07:30", "03-08 07:30", "03-09 06:30"]
    assert dues("daily", date(2026, 10, 31), time(1, 30), 3) == ["10-31 05:30", "11-01 05:30", "11-02 06:30"]


def test_a_short_month_does_not_move_the_later_ones_and_once_is_once():
    assert dues("monthly", date(2026, 1, 31), time(12), 3) == ["01-31 17:00", "02-28 17:00", "03-31 16:00"]
    assert dues("once", date(2026, 1, 31), time(12), 3) == ["01-31 17:00"]


@pytest.fixture
def nightly(make):
    schedule = Schedule(network=make.network, name="Nightly", repeat="daily", first_on=date(2024, 1, 1), at=time(2))
    steering.save(schedule)
    return schedule


def test_it_catches_up_once_after_downtime(again, nightly):
    assert again.tick() is None
    Schedule.objects.filter(pk=nightly.pk).update(next_at=timezone.now() - timedelta(days=9))
    for _ in range(3):
        again.tick()
    assert [run.state for run in nightly.runs.all()] == ["done"]
    assert Schedule.objects.get(pk=nightly.pk).next_at == nightly.next_at


def test_it_does_not_overlap_itself_and_starts_when_the_last_run_has_ended(again, nightly):
    steering.pause(first := steering.start(nightly, by=None))
    Schedule.objects.filter(pk=nightly.pk).update(next_at=timezone.now())
    assert again.tick() == first
    with pytest.raises(ValidationError):
        steering.start(nightly, by=None)
    steering.cancel(first)
    assert again.tick().state == "cancelled"
    assert again.tick() != first


def test_two_ticks_that_read_the_same_due_time_start_one_run(again, nightly):
    Schedule.objects.filter(pk=nightly.pk).update(next_at=timezone.now())
    read_by_the_slower = Schedule.objects.get(pk=nightly.pk)
    assert again.tick().state == "done"
    ticks._start(read_by_the_slower, next_at=nightly.next_at)
    assert nightly.runs.count() == 1


def test_the_default_schedule_answers_an_upgrade_once(make, again, monkeypatch):
    photo = make.photo(make.survey(), version=model_files.version_of("segmenter", None))
    assert again.tick() is None
    monkeypatch.setattr(model_files, "version_of", lambda method, trained: "shipped-later")
    steering.cancel(run := again.tick())
    assert (run.total, run.schedule.is_default, run.reruns.get().photo) == (1, True, photo)
    again.tick()
    assert (again.tick().state, Reanalysis.objects.count()) == ("cancelled", 1)


def test_a_photo_that_was_queued_for_the_old_model_is_not_missed(make, again):
    photo = make.upload(make.survey()).photo
    assert again.begin() is None
    again.finds(photo, [], version="v1")
    assert again.tick().total == 1
    assert Analysis.objects.get(state="queued").trained.version == "v2"
