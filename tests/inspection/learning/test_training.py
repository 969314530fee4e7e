import zipfile
from io import StringIO

import cv2
import numpy as np
import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.urls import reverse

from detection import methods
from detection.synthetic import Line, Look, Site, draw_cracks, meander, render_site, surface, to_jpeg
from inspection import backups, model_files
from inspection.editing import review, runs
from inspection.grading.cracks import graded_cracks
from inspection.jobs import analysis, runner
from inspection.learning import lessons, training, versions
from inspection.models import ModelVersion, Photo
from inspection.queues import leases


def cracked(seed):
    return render_site(Site("road_asphalt", "diagonal", seed, 420, 360, worst_width_mm=9), age=1, visit=0)


@pytest.fixture
def reviewed(make):
    for asset in range(2):
        survey = make.survey(make.asset(name=f"Road {asset}"))
        for seed in range(2):
            make.upload(survey, content=to_jpeg(cracked(2 * asset + seed).image), mm_per_px=2.5)
    runner.work("cpu")
    return [make.edit(photo, review.mark_reviewed) for photo in Photo.objects.all()]


def version_used(workshop):
    photo = workshop.upload().photo
    runs.request(Photo.objects.filter(pk=photo.pk), "bp-region")
    runner.work("cpu")
    return photo.analyses.get(method="bp-region").model_version


def test_a_version_is_tried_on_another_asset_and_used_only_by_its_network_once_promoted(
    make, theirs, reviewed, engineer
):
    url, shipped = reverse("models", args=[make.network.pk]), methods.version_of(methods.shipped_weights("bp-region"))
    engineer.post(url, {"train": "bp-region"})
    runner.work("train")
    version = ModelVersion.objects.get()
    assert (version.state, len({*version.trained_on, *version.held_back})) == ("done", 2)
    assert (version.trial["photos_held_back"], version.trial["current_version"]) == (2, shipped)
    assert f"{version.trial['new']['patch_f1']:.1%}" in engineer.get(url).text
    assert version_used(make) == shipped

    engineer.post(reverse("version", args=[version.pk]), {"action": "promote"})
    assert (version_used(make), version_used(theirs)) == (version.version, shipped)
    assert engineer.post(f"/api/v1/versions/{version.pk}/roll-back/").json()["in_use"] is False
    assert version_used(make) == shipped
    with pytest.raises(ValidationError, match="Stored results came from"):
        versions.discard(version)


def test_photos_that_nobody_has_looked_at_teach_nothing(make, reviewed):
    Photo.objects.filter(survey=reviewed[0].survey).update(reviewed="batch")
    with pytest.raises(ValidationError, match="two assets"):
        versions.start(make.network, "ga-nn", by=None)


@pytest.mark.parametrize("seed", range(4))
def test_assets_that_the_version_in_use_has_learnt_are_not_the_test(make, seed):
    surveys = [make.survey() for _ in range(4)]
    for survey in surveys:
        make.edit(make.photo(survey, [4], size=(200, 100)), review.mark_reviewed)
    in_use = ModelVersion(trained_on=[survey.asset_id for survey in surveys[:3]])
    assert lessons.split(make.network, "svm", seed=seed, in_use=in_use).held_back == [surveys[3].asset_id]


def test_stopping_a_training_leaves_nothing_behind(make, reviewed):
    job = versions.start(make.network, "bp-region", by=None)
    leases.take(job)
    training.run(job, lambda share, text: ModelVersion.objects.all().delete())
    assert not model_files.workshop(job).exists()


@pytest.mark.django_db(transaction=True)
def test_the_command_trains_on_a_networks_reviews_and_a_backup_holds_the_weights(make, reviewed, tmp_path, monkeypatch):
    call_command("train", "bp-region", "--network", "ours", stdout=StringIO())
    version = ModelVersion.objects.get(state="done", in_use=False)
    monkeypatch.setattr(backups, "DATABASE", "tests.sqlite3")
    backups.write(tmp_path / "backup.zip")
    assert f"files/{version.folder}/weights.npz" in zipfile.ZipFile(tmp_path / "backup.zip").namelist()


def test_the_command_trains_on_a_folder_and_one_seed_gives_one_file(tmp_path):
    for folder in "images", "masks":
        (tmp_path / folder).mkdir()
    for seed in range(3):
        cv2.imwrite(str(tmp_path / f"images/{seed}.jpg"), cracked(seed).image)
        cv2.imwrite(str(tmp_path / f"masks/{seed}.png"), cracked(seed).mask // 255)
    for name in "ab":
        call_command("train", "bp-region", str(tmp_path), "--out", str(tmp_path / f"{name}.npz"), stdout=StringIO())
    assert (tmp_path / "a.npz").read_bytes() == (tmp_path / "b.npz").read_bytes()
    with pytest.raises(CommandError, match=r"ends in \.npz"):
        call_command("train", "svm", str(tmp_path), "--out", "model.onnx")


def jointed(make, survey, seed):
    """Eight cracks and eight sawn joints, all of which a method has traced."""
    rng, image = np.random.default_rng(seed), surface("concrete", 400, 1000, seed=seed)
    ways = [meander(rng, (x, 30), (x, 370), roughness=0.15, sway=0.02, leg_px=6) for x in range(40, 1000, 120)]
    ways += [np.linspace((x, 30), (x + rng.normal(0, 4), 370), 9) for x in range(100, 1000, 120)]
    draw_cracks(image, [Line.of(way, 4) for way in ways], Look(darkness=0.7))
    photo = make.upload(survey, content=to_jpeg(image), mm_per_px=2).photo
    return photo, make.findings([4] * 16, lines=[way.tolist() for way in ways])


def test_a_filter_that_helps_sets_lines_aside_in_sight_and_gives_them_back(make, engineer, monkeypatch):
    for asset in range(2):
        survey = make.survey()
        for seed in range(4):
            photo = make.finish(*jointed(make, survey, 4 * asset + seed))
            make.edit(make.edit(photo, review.rule, range(9, 17), is_crack=False), review.mark_reviewed)
    fitted = versions.start(make.network, "filter", by=None)
    runner.work("train")
    fitted.refresh_from_db()
    assert (fitted.trial["helps"], fitted.trial["cracks"], fitted.trial["lookalikes"]) == (True, 32, 32)
    versions.promote(fitted, by=make.engineer)

    photo, findings = jointed(make, make.survey(), 99)
    monkeypatch.setattr("detection.pipeline.analyse", lambda *image, **options: findings)
    job = photo.analyses.get()
    leases.take(job)
    analysis.run(job)
    photo = Photo.objects.get(pk=photo.pk)
    assert [each.status for each in graded_cracks(photo)] == ["counted"] * 8 + ["filtered"] * 8
    assert "has set aside 8 lines" in engineer.get(photo.get_absolute_url()).text
    assert make.edit(photo, review.rule, [9], is_crack=True).crack_count == 9
    versions.roll_back(fitted)
    assert Photo.objects.get(pk=photo.pk).crack_count == 16


def test_a_filter_that_did_not_help_cannot_be_turned_on(make):
    fitted = make.network.model_versions.create(method="filter", state="done", trial={"helps": False})
    with pytest.raises(ValidationError, match="stays off"):
        versions.promote(fitted, by=make.engineer)
