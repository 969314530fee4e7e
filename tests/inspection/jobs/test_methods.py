import json
from datetime import timedelta

import numpy as np
import pytest
from django.urls import reverse
from django.utils import timezone

from detection import methods
from detection.synthetic import Site, render_site, to_jpeg
from inspection.editing import runs
from inspection.jobs import runner
from inspection.models import Analysis, Network, Photo, Worker
from inspection.queues import workers

SITE = Site("bridge_concrete", "longitudinal", 5, width_px=1100, height_px=700, mm_per_px=0.3, worst_width_mm=1.8)


@pytest.fixture
def photo(make):
    make.upload(
        make.survey(make.asset("bridge")), content=to_jpeg(render_site(SITE, age=1, visit=0).image), mm_per_px=0.3
    )
    runner.work("cpu")
    return Photo.objects.get()


def test_every_method_runs_once_as_a_job_and_changes_no_grade(photo, crew):
    before = list(photo.survey.conditions.values())
    for method in methods.METHODS:
        asked = {"method": method, "survey": photo.survey_id}
        answers = [crew.post("/api/v1/analyses/", asked).json()["queued"] for _ in range(2)]
        assert answers == [method != "segmenter", 0]
    runner.work("cpu")
    assert (list(photo.survey.conditions.values()), Photo.objects.get().analysis_id) == (before, photo.analysis_id)
    page = crew.get(reverse("methods", args=[photo.pk])).text
    assert (page.count("s on CPU"), page.count("It measures no widths"), page.count("projections read as")) == (6, 2, 1)
    for run in photo.analyses.all():
        found = crew.get(f"/api/v1/analyses/{run.pk}/").json()
        assert found["cracks"] or found["patches"]["marked"], run.method
        assert crew.get(reverse("picture", args=[run.pk])).status_code == 200


def test_a_network_may_take_its_grades_from_another_method_that_measures(photo, engineer):
    url = reverse("models", args=[photo.network_id])
    for method in "vgg16", "ga-nn":
        engineer.post(url, {"method": method})
    engineer.post(photo.survey.get_absolute_url(), {"action": "run", "method": "ga-nn"})
    runner.work("cpu")
    assert photo.survey.conditions.get().model_versions[0].startswith("ga-nn ")


def test_each_upload_gets_a_second_opinion_after_all_fresh_work(make):
    Network.objects.update(second_opinion=True)
    make.upload(), make.upload()
    runner.work("cpu")
    assert list(Analysis.objects.order_by("finished_at").values_list("method", "queue", "device")) == [
        *[("segmenter", "cpu", "CPU")] * 2,
        *[("vgg16", "gpu", "CPU")] * 2,
    ]


def test_gpu_jobs_wait_for_a_gpu_worker_only_while_it_lives(photo):
    workers.announce("gpu", "Some GPU")
    runs.request(Photo.objects.all(), "vgg16")
    runner.work("cpu")
    assert photo.analyses.get(method="vgg16").state == "queued"
    Worker.objects.update(until=timezone.now() - timedelta(seconds=1))
    runner.work("cpu")
    assert photo.analyses.get(method="vgg16").state == "done"


def test_the_segmenter_goes_to_the_gpu_queue_if_the_operator_says_so(make, settings):
    settings.GPU_METHODS = ["vgg16", "segmenter"]
    make.upload()
    runner.work("gpu")
    assert Analysis.objects.values_list("queue", "state").get() == ("gpu", "done")


def test_a_box_on_a_crack_scores_higher_than_one_beside_it(photo, crew):
    def score(left, top, side):
        corners = json.dumps([[left, top], [left + side, top + side]])
        return crew.get(reverse("box-score", args=[photo.pk]), {"points": corners}).json()["score"]

    x, y = np.median(photo.analysis.cracks.first().points, axis=0)
    assert score(x - 100, y - 100, 200) > 0.5 > score(880 if x < 550 else 20, 200, 200)
    assert score(5, 5, 2) is score(5000, 5000, 100) is None
