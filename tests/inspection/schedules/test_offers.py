import pytest
from django.urls import reverse

from inspection.editing import review, signing
from inspection.grading import queue
from inspection.grading.cracks import graded_cracks
from inspection.models import Photo, Review, Survey
from inspection.models.schedules import Offer
from inspection.schedules import offers

SEVERE, FINE = 40, 2  # pixels of 2 mm, on an asphalt road


def line(x, length=900):
    return [[x, 50], [x, 50 + length]]


def shown(photo):
    cracks = graded_cracks(Photo.objects.get(pk=photo.pk))
    return {each.crack.points[0][0]: (each.status, each.rank) for each in cracks}


@pytest.fixture
def photo(make, again):
    """Signed with a rejected line, a judged crack, a fine one and a severe one."""
    lines = [line(x) for x in (100, 300, 500, 700)]
    photo = make.photo(make.survey(), [SEVERE, FINE, FINE, SEVERE], lines=lines, mm_per_px=2)
    make.edit(photo, review.rule, [1], is_crack=False)
    make.edit(photo, review.judge, [2], judged_rank=2)
    again.sign(photo.survey)
    return Photo.objects.get()


def test_what_the_engineer_rejected_graded_or_signed_as_severe_is_no_news(photo, again):
    run = again.begin()
    again.finds(photo, [SEVERE] * 3 + [FINE], lines=[line(102, 930), line(301), line(698), line(1500)])
    assert (again.settle().kept, run.offers.count()) == (1, 0)


def test_a_signed_survey_stays_as_it_is_until_the_offer_is_taken(make, photo, again, engineer):
    signed, decisions, before = signing.figures(photo.survey), list(Review.objects.values()), shown(photo)
    run = again.begin()
    again.finds(photo, [SEVERE] * 3, lines=[line(100), line(700), line(1500)])
    again.settle()
    assert (signing.figures(photo.survey), list(Review.objects.values()), shown(photo)) == (signed, decisions, before)
    assert Photo.objects.values_list("step", "analysis", "reviewed").get() == (photo.step, photo.analysis_id, "seen")
    for page in run, photo.survey:
        assert 'value="take"' in engineer.get(page.get_absolute_url()).text

    url = reverse("schedule-offer", args=[Offer.objects.get().pk])
    response = engineer.post(url, {"action": "take"}, follow=True)
    assert response.redirect_chain == [(f"{photo.get_absolute_url()}?crack=3", 302)]
    assert shown(photo) == before | {1500: ("counted", 3)}
    survey = Survey.objects.get()
    assert (survey.is_signed, survey.revisions.first().figures, queue.progress(survey).flagged) == (False, signed, 1)
    assert "no longer open" in engineer.post(url, {"action": "take"}, follow=True).text


def test_a_severe_stretch_of_a_line_that_was_let_stand_is_not_hidden_by_it(make, photo, again):
    again.begin()
    again.finds(photo, [SEVERE], lines=[line(501, 400)])
    offers.take(Offer.objects.get(), by=make.engineer)
    assert shown(photo)[501] == ("counted", 3)


def test_declined_lines_are_not_offered_again_but_others_are(make, photo, again):
    again.begin()
    again.finds(photo, [SEVERE], lines=[line(1500)])
    again.settle()
    offers.decline(Offer.objects.get(), by=make.engineer)
    again.begin("v3")
    again.finds(photo, [SEVERE] * 2, lines=[line(1502), line(1800)], version="v3")
    assert Offer.objects.get(answer="open").numbers == [2]


def test_a_judged_net_keeps_its_run_and_gains_the_crack(make, again):
    photo = make.photo(
        make.survey(), [FINE] * 2, lines=[line(20, 40), line(60, 40)], net=(200_000, 40, 30), mm_per_px=2
    )
    photo = make.edit(photo, review.judge, [1], judged_rank=2)
    booked = photo.bookings
    again.begin()
    again.finds(photo, [SEVERE], lines=[line(1500)])
    offers.take(offer := Offer.objects.get(), by=make.engineer)
    after = Photo.objects.get()
    assert (after.analysis, offer.numbers, shown(photo)[1500]) == (photo.analysis, [3], ("counted", 3))
    assert booked[0] in after.bookings
