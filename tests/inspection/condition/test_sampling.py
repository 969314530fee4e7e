"""Sample units, slabs and element states."""

import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from inspection.condition import curves, element_states, sample_units, slabs, standards
from inspection.condition.element_states import FOOT_M
from inspection.condition.quantities import Booking
from inspection.condition.slabs import Graded

ROAD = standards.scheme("astm-d6433", "asphalt")
APRON = standards.scheme("astm-d5340", "concrete")
GRID = slabs.Grid(100, 50, 10, 5, 5)
ALL = shapely.box(100, -5, 150, 5)


def unit(metres, *, seen_m2=230, additional=False):
    bookings = [Booking(distress="linear", rank=2, length_m=metres, area_m2=0)] if metres else []
    return {"seen_m2": seen_m2, "slabs": 0, "bookings": bookings, "additional": additional}


def line(*points, rank=1, distress="linear"):
    return Graded(distress, rank, shapely.LineString(points))


def booked(*cracks, seen=ALL):
    found = slabs.book(GRID, slabs.sightings(GRID, seen, cracks), APRON)
    return {place: {(row["distress"], row["rank"]) for row in rows} for place, rows in found.items()}


def test_random_units_are_weighted_by_area_and_additional_ones_stand_only_for_themselves():
    cracked = 100 - curves.deduct("road_ac", 10, 2, 30.48 * 30 / 230)
    assert sample_units.average([unit(30), unit(0, seen_m2=690)], ROAD, section_m2=2300).pci == pytest.approx(
        (cracked + 300) / 4
    )
    picked = sample_units.average([unit(30, additional=True), unit(0)], ROAD, section_m2=2300)
    assert picked.pci == pytest.approx(0.9 * 100 + 0.1 * cracked)


@settings(derandomize=True)
@given(st.floats(1, 5000), st.floats(1, 200), st.floats(0, 1))
def test_sample_units_tile_their_section(length_m, unit_m, share):
    layout = sample_units.Layout(7, length_m, unit_m)
    start_m, end_m = layout.ends_m(layout.number_at(station_m := 7 + share * length_m))
    assert start_m - 1e-6 <= station_m <= end_m + 1e-6
    assert (layout.ends_m(1)[0], layout.ends_m(layout.count)[1]) == (7, 7 + length_m)


def test_a_slab_is_booked_once_for_each_distress_at_its_worst():
    found = booked(
        line((101, -4), (102, -3)), line((103, -4), (104, -1), rank=2), line((101, -2), (102, -1), distress="corner")
    )
    assert len(found) == 20
    assert {place: rows for place, rows in found.items() if rows} == {(0, 0): {("linear", 2), ("corner", 1)}}


def test_a_crack_counts_in_each_slab_that_it_really_enters():
    assert {place for place, rows in booked(line((101, 2), (110.1, 2))).items() if rows} == {(0, 1), (1, 1)}


def test_three_pieces_are_medium_and_four_are_a_shattered_slab_with_nothing_else():
    across, along = line((102, -4.9), (102, -0.1)), line((100.1, -2), (104.9, -2))
    assert booked(across)[0, 0] == {("linear", 1)}
    assert booked(across, line((103.5, -5), (103.5, 0)))[0, 0] == {("linear", 2)}
    assert booked(across, along, line((101, -4), (101.5, -3), distress="corner"))[0, 0] == {("shattered", 1)}


def test_a_sound_slab_counts_only_if_half_is_seen_and_close_ups_give_no_pci():
    assert set(booked(seen=shapely.box(100, -5, 107, 0))) == {(0, 0)}
    assert booked(line((101, -4), (102, -3)), seen=shapely.box(100.5, -4.5, 102.5, -2.5)) == {}


def test_each_square_foot_counts_once_at_its_worst():
    seen = shapely.box(0, 0, 4 * FOOT_M, 2 * FOOT_M)
    cracks = [line((0.01, 0.1), (0.9, 0.1), rank=2), line((0.1, 0.01), (0.1, 0.6), rank=3)]
    states = element_states.total(element_states.by_area(seen, cracks), extent=10 * FOOT_M**2, by_length=False)
    assert [each / FOOT_M**2 for each in (*states["amounts"], states["not_seen"])] == pytest.approx([4, 2, 2, 0, 2])


def test_two_faces_of_a_girder_share_their_feet():
    seen = shapely.box(0, 0, 3 * FOOT_M, 1)
    faces = [element_states.by_length(seen, [line((0.1, 0), (0.1, 1), rank=rank)], is_placed=True) for rank in (2, 3)]
    states = element_states.total([*faces[0], *faces[1]], extent=10 * FOOT_M, by_length=True)
    assert [each / FOOT_M for each in (*states["amounts"], states["not_seen"])] == pytest.approx([2, 0, 1, 0, 7])


@settings(derandomize=True)
@given(st.lists(st.tuples(st.integers(1, 4), st.floats(0, 50))), st.floats(0.1, 100))
def test_the_states_and_the_unseen_add_up_to_the_element(cells, extent):
    cells = [{"foot": None, "rank": rank, "amount": amount} for rank, amount in cells]
    states = element_states.total(cells, extent=extent, by_length=False)
    assert sum(states["amounts"]) + states["not_seen"] == pytest.approx(extent)
    assert min(*states["amounts"], states["not_seen"]) >= 0


def test_a_crack_just_past_the_sections_end_is_its_last_slabs():
    assert booked(line((150.3, 1), (150.3, 3), rank=3), seen=shapely.box(145, 0, 151, 5))[9, 1] == {("linear", 3)}
