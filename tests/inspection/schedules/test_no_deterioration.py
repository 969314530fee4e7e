"""Two surveys of one unchanged surface, of which a new model sees much more than the old."""

from datetime import date

import pytest

from inspection import notices
from inspection.editing import review
from inspection.learning import versions
from inspection.models import Condition, Photo, User
from inspection.models.conditions import WORSE
from inspection.models.schedules import Schedule
from inspection.schedules import steering

FEW, MANY = [], [20] * 5


@pytest.fixture
def photos(make, again):
    """Two of 2023, then two of 2024."""
    road = make.asset(length_m=8, width_m=3)
    surveys = [make.survey(road, date(year, 5, 1)) for year in (2023, 2024)]
    photos = [make.photo(each, FEW, section=road.sections.first(), mm_per_px=2) for each in surveys for _ in range(2)]
    steering.add_defaults()
    return photos


def worse():
    return list(Condition.objects.filter(WORSE))


def test_the_same_findings_by_one_model_would_be_deterioration(make, photos):
    make.photo(photos[2].survey, MANY, section=photos[2].section, mm_per_px=2)
    assert worse()


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (3, 2, 1, 0)])
def test_nothing_gets_worse_at_any_point_of_a_run(make, again, photos, order, settings, mailoutbox):
    settings.SENDS_MAIL = True
    User.objects.filter(pk=make.engineer.pk).update(wants_mail=True, email="engineer@example.org")
    notices.send_all()
    told, index = len(mailoutbox), Condition.objects.get(is_current=True).index
    again.begin()
    for each in order:
        again.finds(photos[each], MANY)
        assert not worse()
        again.settle()
        notices.send_all()
        assert (worse(), len(mailoutbox)) == ([], told)
    assert Condition.objects.get(is_current=True).index < index - 20


def test_nothing_gets_worse_while_both_surveys_mix_two_versions(make, again, photos):
    make.edit(photos[1], review.mark_reviewed)
    again.begin()
    again.finds(photos[0], FEW)
    again.finds(photos[2], MANY)
    earlier, later = Condition.objects.order_by("survey__date")
    assert (earlier.model_versions, later.index < earlier.index - 20) == (later.model_versions, True)
    assert not worse()


def test_another_result_under_the_same_version_is_not_counted(make, again, photos):
    Schedule.objects.update(only_unseen=False)
    again.begin("v1")
    assert again.finds(photos[2], MANY, version="v1").analysis == photos[2].analysis
    assert (worse(), again.tick().kept) == ([], 1)


def test_a_photo_whose_growth_was_overruled_keeps_its_run(make, again, photos):
    later = photos[2]
    later.overrulings.create(analysis=later.analysis, number=1, since=photos[0].survey, by=make.engineer)
    again.begin()
    again.finds(later, MANY)
    assert Photo.objects.get(pk=later.pk).analysis == later.analysis


def test_a_filter_that_has_reached_only_the_earlier_survey_is_another_model(make, again, photos):
    again.begin()
    for photo in photos:
        again.finds(photo, MANY)
    again.settle()
    lookalikes = make.network.model_versions.create(method="filter", state="done", version="f1", trial={"helps": True})
    versions.promote(lookalikes, by=make.engineer)
    again.tick()
    for photo in photos[:2]:
        make.finish(photo, make.findings(MANY, version="v2"), lookalikes=[True] * len(MANY))
    earlier, later = Condition.objects.order_by("survey__date")
    assert (later.index < earlier.index - 20, worse()) == (True, [])
