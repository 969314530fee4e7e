import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse

from inspection.editing import assets, photos, review, runs, scales, signing
from inspection.grading import queue
from inspection.jobs import runner
from inspection.models import Network, Photo, Survey
from inspection.undo import deletion


def review_required(make, survey):
    while queue.progress(survey).required:
        make.edit(queue.waiting(survey.photos.all())[0], review.mark_reviewed)
    runner.work("cpu")


@pytest.fixture
def signed(make):
    survey = make.survey()
    make.edit(make.place(make.photo(survey, [6], mm_per_px=2), 390), review.judge, [1], gauge_width_mm=12)
    review_required(make, survey)
    signing.sign(survey, by=make.engineer)
    return Survey.objects.get()


def test_the_queue_puts_disagreements_first_then_doubts_then_severe_cracks(make):
    survey = make.survey()
    routine, severe, doubtful, disputed = (make.photo(survey, [width], mm_per_px=2) for width in (2, 20, 5, 2))
    runs.request(Photo.objects.filter(pk=disputed.pk), "vgg16")
    opinion = disputed.analyses.latest("pk")
    marked = {"cell_px": 64, "marked": [[20, 5], [21, 5], [22, 6], [23, 6]]}
    disputed.analyses.filter(pk=opinion.pk).update(state="done", patches=marked)
    photos.change(Photo.objects.filter(pk=disputed.pk), stale=True)
    assert list(queue.waiting(survey.photos.all())) == [disputed, doubtful, severe, routine]
    assert Photo.objects.get(pk=disputed.pk).disputes == {"missed": [[1279, 319, 1537, 449]], "doubted": [1]}


def test_the_rest_is_accepted_only_after_the_flagged_photos_and_a_sample_that_nobody_picks(make):
    survey = make.survey(make.asset(width_m=50))
    for width in [20, 20] + [2] * 10:
        make.photo(survey, [width], mm_per_px=2, size=(200, 100))
    make.edit(queue.waiting(survey.photos.all()).last(), review.mark_reviewed)
    assert queue.progress(survey) == queue.Progress(photos=12, seen=1, flagged=2, sample=5, rest=4)
    with pytest.raises(ValidationError, match="7 photos are still to be reviewed"):
        signing.accept_the_rest(survey, by=make.engineer)
    review_required(make, survey)
    with pytest.raises(ValidationError, match="remaining photos"):
        signing.sign(survey, by=make.engineer)
    assert signing.accept_the_rest(survey, by=make.engineer) == 4
    assert signing.sign(survey, by=make.engineer).share_seen == 8 / 12


def test_nobody_signs_figures_that_have_changed_since_they_were_read(make):
    survey = make.survey()
    make.photo(survey, [6], mm_per_px=2)
    review_required(make, survey)
    read = signing.figures_key(survey)
    make.edit(survey.photos.get(), review.judge, [1], judged_rank=3)
    with pytest.raises(ValidationError, match="just changed"):
        signing.sign(survey, by=make.engineer, read=read)


def test_every_way_of_changing_a_signed_survey_is_refused(make, signed):
    photo, loose = signed.photos.get(), make.photo(None, [9])
    for change in (
        lambda: photos.change(signed.photos.all(), **scales.typed(9)),
        lambda: photos.move(signed.photos.all(), None, None),
        lambda: photos.move(Photo.objects.filter(pk=loose.pk), signed, None),
        lambda: make.place(photo, 5),
        lambda: make.edit(photo, review.rule, [1], is_crack=False),
        lambda: assets.save_survey(signed, day=signed.date),
        lambda: signing.mark_unit(signed, photo.section, 1, additional=True),
        *(lambda record=record: deletion.delete(record) for record in (photo, signed, photo.section, signed.asset)),
    ):
        with pytest.raises(ValidationError, match=r"(?i)signed"):
            change()
    assert make.upload(signed).outcome == "refused"
    assert signing.figures(signed) == signed.revisions.get().figures


def test_a_new_standard_size_or_run_leaves_a_signed_survey_as_it_was(make, signed, engineer):
    asset, photo = signed.asset, signed.photos.get()
    asset.standard, asset.length_m = "jtg-5210", 300
    assets.save_asset(asset)
    Network.objects.update(method="svm")
    runs.request(signed.photos.all(), "svm")
    make.finish(photo, make.findings([90]))
    assert signing.figures(signed) == signed.revisions.get().figures
    assert signed.photos.get().station_m == 390
    (crack,) = engineer.get(f"/api/v1/photos/{photo.pk}/results/").json()["cracks"]
    assert crack["severity"] == "Medium"


def test_a_correction_is_a_new_revision_with_who_and_why(make, signed, engineer):
    url, before = reverse("sign-off", args=[signed.pk]), signing.figures(signed)
    assert "Provisional" not in engineer.get(signed.get_absolute_url()).text
    engineer.post(url, {"action": "revise", "reason": " "})
    assert Survey.objects.get().is_signed
    engineer.post(url, {"action": "revise", "reason": "The gauge was misread"})
    assert "Provisional" in engineer.get(signed.get_absolute_url()).text
    with pytest.raises(ValidationError, match="nothing to undo"):
        make.edit(signed.photos.get(), review.undo)
    make.edit(signed.photos.get(), review.judge, [1], gauge_width_mm=2)
    assert engineer.post(f"/api/v1/surveys/{signed.pk}/sign/").json()["is_signed"]
    first, second = signed.revisions.all()
    assert (first.figures, second.opened_by, second.reason) == (before, engineer.user, "The gauge was misread")
    assert second.figures[0]["index"] > before[0]["index"]
    assert engineer.patch(f"/api/v1/surveys/{signed.pk}/", {"crew": "x"}, "application/json").status_code == 409


def test_a_network_with_signed_surveys_can_still_be_deleted_whole(make, signed):
    deletion.delete(make.network)
    assert not Survey.objects.exists()
