import pytest

from inspection import model_files
from inspection.editing import review, runs, signing
from inspection.jobs import runner
from inspection.learning import versions
from inspection.models import Analysis, Job, Network, Photo
from inspection.models.schedules import Reanalysis, Schedule
from inspection.queues import leases
from inspection.schedules import feeding, reports, steering


def run_now(make, **fields):
    steering.save(schedule := Schedule(network=make.network, name="By hand", is_on=False, **fields))
    return steering.start(schedule, by=make.engineer)


def test_the_report_has_cracks_grades_and_ranks_before_and_after(make, again):
    bridges = [make.survey(make.asset("bridge", name=name, material="prestressed")) for name in "ABC"]
    worst, missed, sound = (make.photo(s, w, mm_per_px=0.05) for s, w in zip(bridges, ([9], [], []), strict=True))
    assert again.begin().total == 3
    again.finds(worst, [])
    again.finds(missed, [9, 9])
    assert (again.settle().state, again.tick().done) == ("running", 2)
    again.finds(sound, [])
    run = again.settle()
    assert (run.state, run.done, run.adopted, run.kept) == ("done", 3, 3, 0)
    assert reports.totals(run) == {"regraded": 3, "changed": 2, "new_grades": 2}
    rows = {row.condition.survey.asset.name: row for row in reports.changes(run)}
    assert [(rows["B"].before[name], rows["B"].after[name]) for name in ("cracks", "rank")] == [(0, 2), (None, 1)]
    assert [(rows["A"].before[name], rows["A"].after[name]) for name in ("cracks", "rank")] == [(1, 0), (1, None)]
    assert rows["A"].before["grade"] == rows["B"].after["grade"] == "CS3"


def test_assets_are_chosen_by_kind_and_search_and_photos_by_what_the_model_has_seen(make, theirs, again):
    shipped = model_files.version_of("segmenter", None)
    north, south = (make.survey(make.asset("bridge", name=name)) for name in ("North", "South"))
    old, new = make.photo(north), make.photo(north, version=shipped)
    for survey in south, make.survey(make.asset(name="North road")):
        make.photo(survey)
    theirs.photo(theirs.survey(theirs.asset("bridge", name="North")))
    steering.add_defaults()
    Schedule.objects.update(is_on=False)
    run = run_now(make, kind="bridge", search="nor")
    again.tick()
    assert again.queued() == [old.pk]
    steering.cancel(run)
    run_now(make, kind="bridge", search="nor", only_unseen=False, methods=["segmenter", "svm"])
    assert again.tick().total == 4
    assert again.queued() == [old.pk, old.pk, new.pk, new.pk]


def test_a_run_is_fed_in_steps_and_a_pause_loses_nothing(make, again, monkeypatch):
    monkeypatch.setattr(feeding, "WINDOW", 2)
    photos = [make.photo(make.survey()) for _ in range(5)]
    run = again.begin()
    again.finds(photos[1], [])
    steering.pause(run)
    assert (again.tick().done, again.queued()) == (1, [])
    steering.resume(run)
    later = make.photo(make.survey())
    again.tick()
    assert again.queued() == [photos[0].pk, photos[2].pk]
    while again.settle().state == "running":
        again.finds(Photo.objects.get(pk=again.queued()[0]), [])
    assert [photo.analyses.count() for photo in (*photos, later)] == [2, 2, 2, 2, 2, 1]
    assert Reanalysis.objects.values_list("done", "total").get() == (5, 5)


def test_a_second_tick_with_an_old_cursor_queues_nothing_twice(make, again, monkeypatch):
    monkeypatch.setattr(feeding, "WINDOW", 1)
    photos = [make.photo(make.survey()) for _ in range(3)]
    read_by_the_slower = again.begin()
    monkeypatch.setattr(feeding, "WINDOW", 9)
    again.tick()
    feeding.feed(read_by_the_slower)
    assert again.queued() == [photo.pk for photo in photos]


def test_a_tick_that_dies_while_queueing_leaves_the_work_to_the_next(make, again, monkeypatch):
    photo = make.photo(make.survey())
    with monkeypatch.context() as patch:
        patch.setattr("inspection.schedules.feeding.Rerun.objects.bulk_create", lambda rows: exit(9))
        with pytest.raises(SystemExit):
            again.begin()
    assert again.queued() == []
    again.tick()
    assert again.queued() == [photo.pk]


def test_a_cancelled_run_reports_what_it_did_and_leaves_what_a_person_asked_for(make, again):
    done, asked, dropped = (make.photo(make.survey(), mm_per_px=2) for _ in range(3))
    run = again.begin()
    again.finds(done, [9])
    runs.request(Photo.objects.filter(pk=asked.pk), "segmenter")
    steering.cancel(run)
    assert (again.settle().state, again.queued()) == ("cancelling", [asked.pk])
    again.finds(asked, [])
    run = again.settle()
    assert (run.state, run.done, run.total, dropped.analyses.count()) == ("cancelled", 2, 3, 1)
    assert reports.changes(run).get().after["cracks"] == 1


def test_a_failed_analysis_is_counted_and_the_photo_keeps_its_result(make, again):
    photo = make.photo(make.survey(), [9], mm_per_px=2)
    again.begin()
    runner._fail(leases.claim([Analysis], ["cpu"]), "Unreadable", retry=False)
    run = again.settle()
    assert (run.state, run.done, run.failed) == ("done", 0, 1)
    assert Photo.objects.values_list("analysis", "crack_count").get() == (photo.analysis_id, 1)


def test_an_upload_and_its_second_opinion_go_first_and_signing_does_not_wait(make, again):
    survey = make.survey()
    make.edit(make.photo(survey, mm_per_px=2), review.mark_reviewed)
    again.begin()
    signing.sign(survey, by=make.engineer)
    Network.objects.update(second_opinion=True)
    fresh = make.upload(make.survey()).photo
    assert leases.queued(Analysis, "cpu").first().photo == fresh
    again.finds(fresh, [])
    job = leases.claim([Analysis], ["cpu", "gpu"])
    assert (job.photo, job.urgency) == (fresh, Job.SPARE)


def test_a_roll_back_brings_the_earlier_model_back(make, again):
    shipped = model_files.version_of("segmenter", None)
    photo = make.photo(make.survey(), version=shipped)
    version = again.promote()
    again.tick()
    again.finds(photo, [9])
    again.settle()
    versions.roll_back(version)
    assert again.tick().total == 1
    assert again.finds(photo, [], version=shipped).crack_count == 0
