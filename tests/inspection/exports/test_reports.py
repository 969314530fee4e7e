"""What a report says. Each is read back from its PDF."""

import html
import io
import json
import re
from datetime import date

import numpy as np
import pytest
import typst
from django.conf import settings
from django.core.files.storage import default_storage
from django.utils.html import strip_tags
from pypdf import PdfReader

from inspection import units
from inspection.editing import photos, review, scales, signing
from inspection.exports.report import asking, blocks, facts, pictures, strips, typesetting, writing
from inspection.models import Condition, Photo, Survey
from inspection.queues import leases

SCRIPTS = ["Γέφυρα", "Мост", "南京长江大桥", "明石海峡大橋はし", "한강대교", "جسر", "גשר", "สะพาน", "पुल"]


def flat(text):
    return " ".join(text.split())


class Written:
    def __init__(self, survey, in_units="metric"):
        self.report = asking.ask(survey, in_units)
        assert leases.take(self.report)
        writing.run(self.report)
        self.report.refresh_from_db()
        with default_storage.open(self.report.path) as file:
            self.pdf = PdfReader(io.BytesIO(file.read()))
        self.pages = [flat(page.extract_text()) for page in self.pdf.pages]
        self.text = " ".join(self.pages)


@pytest.fixture
def survey(make):
    return make.survey(make.asset(length_m=400))


def cracked(make, survey, widths_px=(12,), **more):
    more = {"section": survey.asset.sections.first(), "mm_per_px": 1} | more
    photo = make.photo(survey, widths_px, **more)
    make.tiles(photo, np.full((photo.height_px, photo.width_px, 3), 120, np.uint8))
    return photo


@pytest.fixture
def shipped_fonts_only(monkeypatch):
    fonts = typst.Fonts
    monkeypatch.setattr(typst, "Fonts", lambda **options: fonts(**options | {"include_system_fonts": False}))


@pytest.mark.parametrize(("in_units", "page_width_pt", "length"), [("metric", 595, "2 m"), ("us", 612, "6.56 ft")])
def test_its_figures_are_those_of_the_worksheet(make, survey, engineer, in_units, page_width_pt, length):
    cracked(make, survey, (12, 14))
    engineer.user.units = in_units
    engineer.user.save()
    page = engineer.get(Condition.objects.get().get_absolute_url()).text
    table = re.search(r'id="quantities".*?<tbody>(.*?)</tbody>', page, re.DOTALL)[1]
    *_, quantity, density, deduct = (flat(strip_tags(cell)) for cell in re.findall(r"<td.*?</td>", table))
    index = re.search(r"PCI \(cracking only\): (\d+)", page)[1]
    low, high = re.search(r"may lie from (\d+) to (\d+)", page).groups()

    written = Written(survey, in_units)
    assert quantity == length
    assert f"{quantity} {density} {deduct}" in written.text
    assert "30.48 × metres ÷ square metres" in written.text
    assert f"Its PCI (cracking only) is {index} ({low}–{high})" in written.text
    assert re.search(r"The photos show .*? of the surface", flat(html.unescape(page)))[0] in written.text
    assert round(written.pdf.pages[0].mediabox.width) == page_width_pt


def test_every_page_is_provisional_until_it_is_signed(make, survey):
    photo = cracked(make, survey)
    assert all("Provisional" in page for page in Written(survey).pages)

    make.edit(photo, review.mark_reviewed)
    signing.sign(survey, by=make.engineer)
    signed = Written(survey).text
    assert "provisional" not in signed.lower()
    assert re.search(rf"Revision 1, signed by {make.engineer}, .*? with 1 of 1 photos reviewed \(100%\)", signed)

    signing.open_revision(survey, by=make.engineer, reason="A wrong scale")
    reopened = Written(survey)
    assert all("Provisional" in page for page in reopened.pages)
    assert "A wrong scale" in reopened.text


def test_history_stops_at_the_survey_and_only_the_standing_one_has_works(make, survey):
    later = make.survey(survey.asset, date(2025, 6, 2))
    for each in survey, later:
        cracked(make, each, (80, 80, 80))
    first, second = Written(survey).text, Written(later).text
    work = later.conditions.get().priority.work
    assert "2 Jun 2025" not in first and "1 May 2024" in second
    assert f"{work.cost:,.0f} USD" in second and "estimates from assumptions" in second
    assert "a cost may be for the whole section" in second
    assert "USD" not in first and "comes from another survey" in first


def test_growth_and_other_defects_are_listed(make, survey):
    cracked(make, make.survey(survey.asset, date(2023, 5, 1)))
    make.edit(cracked(make, survey), review.log_defect, kind="pothole", quantity="2 each", note="Deep", urgent=True)
    survey.conditions.update(changes={"grown": 3, "new": 4, "unchanged": 9}, growing=7)
    text = Written(survey).text
    assert "7 cracks are new or have grown" in text and "Section 1 3 4 0 9 0" in text
    assert "Pothole Urgent 2 each Deep" in text and "A matter of safety in Section 1" in text


@pytest.mark.parametrize(
    ("photo", "said"),
    [
        (None, "says nothing of the asset's condition"),
        ({"mm_per_px": None}, "Cracks found, needs a scale: 1 photo"),
        ({"widths_px": (), "quality": "blurred"}, "Too poor to judge, needs a retake: 1 photo"),
    ],
)
def test_what_could_not_be_told_is_never_called_sound(make, survey, photo, said):
    if photo:
        cracked(make, survey, **photo)
    text = Written(survey).text
    assert said in text
    assert not re.search("No cracks found|No cracking is booked|No treatment is due|Good(?! 86)", text)


def test_a_good_section_does_not_speak_for_one_that_was_not_seen(make):
    survey = make.survey(make.asset(length_m=1200))
    cracked(make, survey, ())
    text = Written(survey).text
    assert "The worst grade is “Good”" in text and "1 section has no grade, and may be worse" in text
    assert "Section 2: Not seen, so nothing can be recommended" in text


def test_a_large_survey_pictures_its_worst_photos_and_counts_the_rest(make, survey, monkeypatch):
    monkeypatch.setattr(facts, "MOST_PHOTOS", 2)
    for name, widths_px in {"sound": (), "high": (90,), "low": (4,), "medium": (20,)}.items():
        Photo.objects.filter(pk=cracked(make, survey, widths_px).pk).update(name=f"{name}.jpg")
    text = Written(survey).text
    assert re.findall(r"(\w+)\.jpg", text) == ["high", "medium"]
    assert "The worst 2 of 4 are pictured" in text and "High 1 1 Medium 1 1 Low 1 0 No cracks found 1 0" in text


def test_a_photo_that_awaits_its_analysis_is_named_and_the_cover_says_so(make, survey):
    make.upload(survey, name="late.jpg")
    written = Written(survey)
    assert "Photos are still being analysed" in written.pages[0]
    assert "No picture yet" in written.text and "late.jpg" in written.text


@pytest.mark.parametrize(("us", "text", "length_mm"), [(False, "500 mm", 500), (True, "2 ft", 609.6)])
def test_a_scale_bar_is_as_long_as_it_says(make, survey, us, text, length_mm):
    with units.using(us=us):
        bar = pictures.scale_bar(cracked(make, survey))
    assert flat(bar.text) == text
    assert bar.length * 2000 == pytest.approx(length_mm)


def test_an_unscaled_or_tilted_photo_has_no_scale_bar(make, survey):
    photo = cracked(make, survey, mm_per_px=None)
    assert pictures.scale_bar(photo) is None
    corners = [[600, 200], [1400, 200], [1800, 900], [200, 900]]
    photos.change(Photo.objects.filter(pk=photo.pk), **scales.from_corners(photo, corners, 1000, 1000))
    assert pictures.scale_bar(Photo.objects.get()) is None
    assert "Tilted, so no scale bar" in Written(survey).text


def test_a_picture_is_put_together_from_its_tiles(make, survey):
    photo, image = make.photo(survey, size=(3300, 2500)), np.zeros((2500, 3300, 3), np.uint8)
    image[2200:, 3000:] = 255, 0, 0
    make.tiles(photo, image)
    picture = pictures.reduced(photo)
    assert picture.size == (900, 682)
    assert picture.getpixel((825, 607))[0] > 240 and picture.getpixel((811, 593))[0] < 15


def test_the_map_draws_a_crack_where_it_lies_and_invents_no_place(make, survey):
    cracked(make, survey)
    photo = make.place(cracked(make, survey, lines=[[[1500, 0], [1500, 1000]]]), 100, offset_m=1)
    strip = strips.Strip(photo.section, 90, 110, -3.5, 3.5)
    drawn = "".join(strips.draw(strip, facts.Facts.of(survey.pk), [photo]).shapes)
    path = re.search(rf'd="M([^"]+)" fill="none" stroke="{blocks.colour(2)}"', drawn)[1]
    ends_mm = sorted(json.loads(f"[{point}]") for point in path.split())
    assert np.allclose(ends_mm, strip.on_page([(99.5, 1.5), (100.5, 1.5)]), atol=0.1)
    assert "Not on the map, for lack of a place: 1 photo" in Written(survey).text


def test_its_colours_are_the_pages():
    css = (settings.PAGES_DIR / "static/css/tones.css").read_text()
    assert dict(re.findall(r"--tone-(\w+): (#\w+)", css)).items() <= blocks.COLOURS.items()


def test_peoples_text_is_never_markup(make, survey):
    notes = '#read("report.typ") *bold* $x^2$ <b> ] \\ // left'
    Survey.objects.filter(pk=survey.pk).update(notes=notes)
    assert notes in Written(survey).text


def test_every_script_prints_with_the_shipped_fonts(make, shipped_fonts_only):
    written = Written(make.survey(make.asset(name=" ".join(SCRIPTS))))
    assert written.report.unprinted == [] and "U+" not in written.text
    assert set("".join(SCRIPTS)) <= set(written.pages[0])
    fonts = " ".join(font.get_object()["/BaseFont"] for font in written.pdf.pages[0]["/Resources"]["/Font"].values())
    assert all(script in fonts for script in ("CJK", "Arabic", "Hebrew", "Thai", "Devanagari"))


def test_a_character_with_no_font_is_named_and_never_a_box(make, shipped_fonts_only):
    written = Written(make.survey(make.asset(name="桥\N{EGYPTIAN HIEROGLYPH A001} bell\a")))
    assert written.report.unprinted == ["U+0007", "U+13000"]
    assert "桥[U+13000]bell[U+0007]" in written.pages[0].replace(" ", "")
    assert "No font was found for some characters" in written.pages[0]


def test_a_box_that_slipped_through_would_stop_the_report(make, monkeypatch, shipped_fonts_only):
    monkeypatch.setattr(typesetting.Press, "_probe", lambda *words: True)
    with pytest.raises(typst.TypstError, match="could not be displayed"):
        Written(make.survey(make.asset(name="\N{EGYPTIAN HIEROGLYPH A001}")))
