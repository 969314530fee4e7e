from datetime import date, datetime

import pytest
from django.core.files.base import ContentFile

from inspection.intake.photos import Destination, receive
from inspection.models import Asset


def test_a_photo_goes_to_the_one_asset_and_section_that_it_lies_on(make, field):
    road = field.road()
    photo = make.upload(content=field.jpeg(700, -2, taken_at=datetime(2023, 4, 5, 9), heading_deg=150)).photo
    assert (photo.survey.asset, photo.survey.date, photo.section) == (road, date(2023, 4, 5), road.sections.last())
    assert (photo.station_m, photo.offset_m, photo.rotation_deg) == pytest.approx((700, -2, 90), abs=0.15)


@pytest.mark.parametrize(
    ("spot", "cause"),
    [
        ((300, 5), "on no asset"),
        ((1010, 0), "on no asset"),
        ((100, 1), "Side street"),
        ((500, 0), "Overpass"),
        ((800, 3), "Cycle way"),
    ],
)
def test_a_doubtful_position_waits_in_the_tray(make, field, spot, cause):
    field.road()
    field.road(name="Side street", geometry=field.line([100, -50], [100, 50]), length_m=100)
    field.road(name="Cycle way", geometry=field.line([750, 7], [850, 7]), length_m=100, width_m=2)
    make.asset("bridge", name="Overpass", geometry=field.line([515, -20], [515, 20]), length_m=40)
    receipt = make.upload(content=field.jpeg(*spot))
    assert (receipt.outcome, receipt.photo.survey, cause in receipt.message) == ("stored", None, True)


def test_a_bridge_takes_photos_from_beside_and_below_without_giving_them_a_spot(make, field):
    bridge = make.asset("bridge", geometry=field.line([0], [60]), length_m=60, spans=2)
    point = make.asset("bridge", geometry={"type": "Point", "coordinates": list(field.at(500))}, length_m=30)
    for content, asset in [
        (field.jpeg(20, 18), bridge),
        (field.jpeg(-10, 0), bridge),
        (field.jpeg(20, 0, tilt_deg=150), bridge),
        (field.jpeg(510, 10), point),
    ]:
        photo = make.upload(content=content).photo
        assert (photo.survey.asset, photo.station_m) == (asset, None)
    assert make.upload(content=field.jpeg(20, 40)).photo.survey is None


def test_the_index_follows_a_moved_asset_and_keeps_to_its_network(make, theirs, field):
    road = field.road()
    assert theirs.upload(content=field.jpeg(100, 0)).photo.survey is None
    assert make.upload(content=field.jpeg(100, 200)).photo.survey is None
    Asset.objects.update(geometry=field.line([0, 200], [1000, 200]))
    assert make.upload(content=field.jpeg(100, 200)).photo.survey.asset == road


def test_a_zeroed_position_is_not_replaced_by_any_other(make):
    make.asset(geometry={"type": "LineString", "coordinates": [[-0.001, 0], [0.001, 0]]})
    photo = make.upload(content=make.jpeg(position=(0, 0))).photo
    assert (photo.position, photo.survey, photo.station_m) == (None, None, None)


def test_a_named_asset_goes_before_the_position(make, field):
    field.road()
    bridge, file = make.asset("bridge"), ContentFile(field.jpeg(100, 0), "1.jpg")
    photo = receive(file, Destination(make.network, asset=bridge), by=None, day=date(2022, 3, 4)).photo
    assert (photo.survey.asset, photo.survey.date) == (bridge, date(2022, 3, 4))
