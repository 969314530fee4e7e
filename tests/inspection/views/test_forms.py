import pytest
from django.core.exceptions import ValidationError
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from inspection import geography, units
from inspection.forms.fields import MeasureField, NumberField, PlaceField
from inspection.models import Asset, Photo

FORM = {"name": "A", "width_m": 10, "material": "concrete", "importance": 2, "interval_months": 12}


def add(client, network, kind, **fields):
    return client.post(reverse("asset-add", args=[network.pk, kind]), FORM | fields)


@pytest.mark.parametrize(
    ("kind", "fields", "names"),
    [
        ("bridge", {"standard": "aashto", "spans": 2}, ["Span 1 deck", "Span 2 deck"]),
        ("runway", {"standard": "astm-d5340", "designator": "09/27"}, ["09 end", "Middle third", "27 end"]),
        ("road", {"standard": "jtg-5210", "start_m": 0}, ["Section 1", "Section 2"]),
    ],
)
def test_a_new_asset_takes_its_length_from_the_map_and_gets_sections(make, engineer, kind, fields, names):
    add(engineer, make.network, kind, geometry="50, 8\n50.01, 8", **fields)
    asset = Asset.objects.get()
    assert asset.length_m == pytest.approx(1112, abs=1)
    assert [section.name for section in asset.sections.all()] == names


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({}, "length_m"),
        ({"length_m": "nan"}, "length_m"),
        ({"length_m": "1,200"}, "length_m"),
        ({"length_m": 9, "geometry": "95, 8"}, "geometry"),
        ({"length_m": 9, "geometry": "by the mill"}, "geometry"),
        ({"length_m": 9, "standard": "astm-d6433"}, "standard"),
        ({"length_m": 9, "code": "B1"}, "code"),
    ],
)
def test_bad_input_is_named_at_its_field(make, engineer, fields, field):
    make.asset(code="B1")
    response = add(engineer, make.network, "bridge", **{"standard": "aashto"} | fields)
    assert list(response.context["form"].errors) == [field]


def test_us_units_are_typed_and_shown_but_metres_are_stored(make, engineer):
    engineer.post(reverse("account"), {"action": "preferences", "units": "us"})
    page = engineer.get(add(engineer, make.network, "bridge", standard="aashto", length_m=100).url)
    assert Asset.objects.get().length_m == pytest.approx(30.48)
    assert "100\xa0ft" in page.text


@pytest.mark.parametrize(
    ("text", "value"), [("0,25", 0.25), ("0,125", 0.125), (" 1 200.5 ", 1200.5), ("12,5", 12.5), ("1 1/16", 1.0625)]
)
def test_numbers_are_read_as_people_write_them(text, value):
    assert NumberField().clean(text) == value


@pytest.mark.parametrize(
    "text", ["33.5, -70.25", "33.5 -70.25", "(33.5;-70.25)", "33.5° N, 70.25° W", "\n33.5\t−70.25\r\n"]
)
def test_positions_are_read_as_people_paste_them(text):
    assert geography.parse_positions(text) == [[-70.25, 33.5]]


def test_a_position_with_decimal_commas_is_refused_not_misread():
    with pytest.raises(ValidationError, match="not a position"):
        geography.parse_positions("33,5, 70,25")


@given(st.lists(st.tuples(st.floats(-180, 180), st.floats(-90, 90)), min_size=1, max_size=5))
def test_a_place_survives_its_form(points):
    field, geometry = PlaceField(), geography.from_positions([[round(x, 7), round(y, 7)] for x, y in points])
    assert field.clean(field.prepare_value(geometry)) == geometry


@pytest.mark.parametrize(
    ("x2", "distance", "mm_per_px"), [(400, 250, 0.5), (105, 250, None), (9000, 250, None), (400, -5, None)]
)
def test_two_points_give_a_scale_unless_they_make_no_sense(make, crew, x2, distance, mm_per_px):
    form = {"points": str([[100, 100], [x2, 500 if x2 == 400 else 100]]), "distance_mm": distance, "step": 0}
    response = crew.post(make.photo().get_absolute_url(), {"action": "points", **form}, follow=True)
    assert Photo.objects.get().mm_per_px == mm_per_px
    assert ('<p class="error">' in response.text) == (mm_per_px is None)


def test_scaling_the_rest_leaves_existing_scales_alone(make, crew):
    survey = make.survey()
    make.photo(survey, mm_per_px=1), make.photo(survey)
    crew.post(survey.get_absolute_url(), {"action": "scale-rest", "mm_per_px": "3"})
    assert [photo.mm_per_px for photo in Photo.objects.all()] == [1, 3]


def test_a_selection_cannot_reach_beyond_its_list(make, theirs, engineer):
    engineer.post(
        make.survey().get_absolute_url(), {"action": "delete", "photos": [theirs.photo().pk, make.photo().pk]}
    )
    assert Photo.objects.count() == 2


def test_select_all_does_not_reach_a_photo_that_arrived_since(make, engineer):
    seen, unseen = make.photo(), make.photo()
    engineer.post(reverse("tray", args=[make.network.pk]), {"action": "delete", "everything": seen.pk})
    assert Photo.objects.get() == unseen


@given(st.integers(1, 999_999))
def test_a_width_saved_unchanged_in_us_units_is_unchanged(count):
    field = MeasureField(unit=units.width)
    with units.using(us=True):
        assert field.clean(field.prepare_value(count / 10_000)) == count / 10_000
