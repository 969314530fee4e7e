import io
import time
from datetime import timedelta

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.utils import timezone
from PIL import Image

from inspection import grading, photo_files, pictures, tiles
from inspection.editing import runs
from inspection.jobs import results, runner
from inspection.models import Analysis, Crack, Job, Photo
from inspection.queues import leases


def lose_worker():
    Analysis.objects.update(lease_ends_at=timezone.now() - timedelta(seconds=1))
    runner.sweep()


def test_fresh_uploads_go_before_bulk_work_and_each_row_is_claimed_once(make):
    bulk, fresh = make.upload().photo, make.upload().photo
    bulk.analyses.update(urgency=Job.BULK)
    assert [job and job.photo for job in (leases.claim([Analysis], ["cpu"]) for _ in range(3))] == [fresh, bulk, None]


def test_only_the_current_attempt_may_write_results(make):
    make.upload()
    presumed_dead = leases.claim([Analysis], ["cpu"])
    lose_worker()
    successor = leases.claim([Analysis], ["cpu"])
    results.store(presumed_dead, make.findings([1, 1]), seconds=0)
    results.store(successor, make.findings([7]), seconds=0)
    results.store(successor, make.findings([9]), seconds=0)
    assert [crack.mean_width_px for crack in Crack.objects.all()] == [7]


def test_a_photo_that_kills_its_worker_fails_after_three_attempts_and_can_be_retried(make):
    photo = make.upload(make.survey()).photo
    for state in ("queued", "queued", "failed"):
        leases.claim([Analysis], ["cpu"])
        lose_worker()
        assert photo.analyses.get().state == state
    photo.refresh_from_db()
    assert photo.gap == photo.survey.asset.gap == "failed"

    runs.retry(photo)
    runs.retry(photo)
    runner.work("cpu")
    assert [job.state for job in photo.analyses.order_by("pk")] == ["failed", "done"]


def test_an_unreadable_file_is_not_retried_but_our_own_fault_is(make):
    unreadable, missing, fine = (make.upload().photo for _ in range(3))
    photo_files.replace(unreadable.original_path, b"rot")
    default_storage.delete(missing.original_path)
    runner.work("cpu")
    outcomes = [(job.state, job.attempts) for job in Analysis.objects.order_by("pk")]
    assert outcomes == [("failed", 1), ("failed", 3), ("done", 1)]
    assert "not a photo" in unreadable.analyses.get().error
    assert default_storage.exists(photo_files.thumbnail_path(fine))


def test_an_orderly_stop_costs_no_attempt(make):
    make.upload()
    leases.claim([Analysis], ["cpu"])
    leases.hand_back(Analysis, leases.worker_name())
    assert Analysis.objects.values_list("state", "attempts").get() == ("queued", 0)


@pytest.mark.django_db(transaction=True)
def test_a_slow_job_keeps_its_lease(make, settings):
    settings.LEASE_SECONDS = 1
    make.upload()
    with leases.renewing(leases.claim([Analysis], ["cpu"])):
        time.sleep(1.6)
        assert not leases.expired(Analysis).exists()


def test_the_sweeper_resends_a_lost_message_and_finishes_regrading(make, settings):
    make.photo(make.survey(), [4])
    Photo.objects.update(mm_per_px=5)
    grading.mark_stale(Photo.objects.all())
    make.upload()
    messages = settings.DATA_DIR / "broker"
    before = len(list(messages.glob("*.cpu.msg")))
    runner.sweep()
    assert len(list(messages.glob("*.cpu.msg"))) == before + 1
    assert Photo.objects.first().worst_level == "Medium"


def test_tiles_cover_the_photo_at_every_level(make):
    photo = make.upload(content=make.jpeg((2049, 1025))).photo
    pictures.store_tiles(photo, np.zeros((1025, 2049, 3), np.uint8))

    def size(*at):
        with default_storage.open(photo_files.tile_path(photo, *at)) as file:
            return Image.open(io.BytesIO(file.read())).size

    assert [size(2, 2, 1), size(1, 1, 0), size(0, 0, 0)] == [(1, 1), (1, 513), (513, 257)]


def test_a_level_is_an_exact_half_though_the_side_is_odd(make):
    photo = make.upload(content=make.jpeg((1201, 64))).photo
    image = np.zeros((64, 1201, 3), np.uint8)
    image[:, 1184:] = 200
    pictures.store_tiles(photo, image)
    assert tiles.read_grey(photo, (1180, 0, 1188, 2), longest_px=4).tolist() == [[0, 0, 200, 200]]
