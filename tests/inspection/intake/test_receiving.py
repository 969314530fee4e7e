import errno
import hashlib
import io
from datetime import date, datetime

import pillow_heif
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image
from PIL.ExifTags import GPS, IFD, Base
from PIL.TiffImagePlugin import IFDRational

from inspection.editing import assets, photos
from inspection.intake.photos import Destination, receive
from inspection.lists.filters import OTHER_DAY
from inspection.models import Analysis, Photo, SkippedFile, Survey
from inspection.undo import deletion


def encoded(mode, form, **options):
    pillow_heif.register_heif_opener()
    file = io.BytesIO()
    Image.new(mode, (96, 64)).save(file, form, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("mode", "form", "options", "mime_type"),
    [
        ("RGB", "JPEG", {}, "image/jpeg"),
        ("CMYK", "JPEG", {}, "image/jpeg"),
        ("RGB", "MPO", {"save_all": True, "append_images": [Image.new("RGB", (8, 8))]}, "image/jpeg"),
        ("RGBA", "PNG", {}, "image/png"),
        ("I;16", "TIFF", {}, "image/tiff"),
        ("RGB", "WEBP", {}, "image/webp"),
        ("RGB", "HEIF", {}, "image/hei"),
    ],
)
def test_every_format_is_stored_untouched_whatever_its_name(make, mode, form, options, mime_type):
    content = encoded(mode, form, **options)
    photo = make.upload(content=content, name="notes.html").photo
    assert (photo.width_px, photo.height_px, photo.sha256) == (96, 64, hashlib.sha256(content).hexdigest())
    assert photo.mime_type.startswith(mime_type)
    with default_storage.open(photo.original_path) as stored:
        assert stored.read() == content
    assert photo.analyses.get().state == "queued"


@pytest.mark.parametrize(
    ("content", "cause"), [(b"", "empty"), (b"name,size", "not a photo"), (encoded("RGB", "PNG")[:60], "truncated")]
)
def test_a_broken_file_is_refused_with_its_cause_and_accounted_for(make, content, cause):
    survey = make.survey()
    receipt = make.upload(survey, content=content)
    assert receipt.outcome == "refused"
    assert cause in receipt.message == survey.skipped_files.get().cause
    assert not Photo.objects.exists()


def test_a_duplicate_is_known_by_its_bytes_and_only_within_its_network(make, theirs):
    survey, content = make.survey(), make.jpeg()
    first = make.upload(survey, content=content, name="a.jpg").photo
    again = make.upload(make.survey(), content=content, name="b.jpg")
    assert (again.outcome, again.photo, again.photo.survey) == ("duplicate", first, survey)
    assert SkippedFile.objects.get().duplicate_of == first
    assert make.upload(survey, name="a.jpg").outcome == theirs.upload(content=content).outcome == "stored"


def test_dropping_an_unfiled_photo_into_a_survey_files_it(make):
    survey, content = make.survey(), make.jpeg()
    make.upload(content=content)
    assert make.upload(survey, content=content).photo.survey == survey
    assert Analysis.objects.count() == 1


def test_a_survey_takes_its_date_from_the_camera_unless_one_was_typed(make):
    road = make.asset()
    for day, expected in [(None, date(2021, 3, 4)), (date(2022, 2, 2), date(2022, 2, 2))]:
        survey = Survey(asset=road)
        assets.save_survey(survey, day=day)
        for taken in (datetime(2021, 3, 4, 23, 50), datetime(2021, 3, 4), datetime(2009, 1, 1)):
            make.photo(survey, camera={"taken_at": taken})
        survey.refresh_from_db()
        assert survey.date == expected
        assert survey.photos.filter(OTHER_DAY).count() == (3 if day else 1)


def test_a_camera_clock_in_the_future_gives_no_date(make):
    assert make.upload(content=make.jpeg(taken_at=datetime(2099, 1, 1))).photo.taken_on is None


def test_filing_makes_one_survey_per_visit(make):
    for taken in (datetime(2021, 3, 4), datetime(2021, 3, 5), datetime(2023, 8, 1), None):
        make.photo(camera={"taken_at": taken})
    road = make.asset()
    photos.file_by_date(Photo.objects.filter(survey=None), road, None, day=None)
    assert [(survey.date.year, survey.photos.count()) for survey in road.surveys.all()] == [(2023, 2), (2021, 2)]


def test_a_full_disk_is_named_and_leaves_nothing(make, crew, monkeypatch):
    def full(*args):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(default_storage, "_save", full, raising=False)
    file = SimpleUploadedFile("a.jpg", make.jpeg())
    response = crew.post("/api/v1/photos/", {"file": file, "network": make.network.pk})
    assert (response.status_code, Photo.objects.count()) == (507, 0)


def test_deleting_a_network_takes_its_files_and_no_others(make, theirs):
    ours, other = make.photo(make.survey(), [4], mm_per_px=2), theirs.photo()
    deletion.delete(make.network)
    assert (default_storage.exists(ours.folder), default_storage.exists(other.original_path)) == (False, True)


def test_a_photo_of_200_megapixels_is_stored(make):
    file = io.BytesIO()
    Image.new("L", (16_384, 12_288), 120).save(file, "JPEG", quality=20)
    assert make.upload(content=file.getvalue()).photo.size_px == (16_384, 12_288)


def test_a_portrait_photo_is_stored_at_its_upright_size_whatever_else_its_camera_wrote(make):
    exif = Image.Exif()
    exif[Base.Orientation] = 6
    exif.get_ifd(IFD.Exif).update({Base.FocalLength: IFDRational(0, 0), Base.DateTimeOriginal: "    :  :  "})
    exif.get_ifd(IFD.GPSInfo).update({GPS.GPSLatitude: (IFDRational(0, 0),) * 3, GPS.GPSLatitudeRef: "\0"})
    photo = make.upload(make.survey(), content=encoded("RGB", "JPEG", exif=exif)).photo
    assert (photo.size_px, photo.position, photo.taken_on, photo.focal_px) == ((64, 96), None, None, None)


def test_a_video_over_the_size_limit_still_gets_advice(make, settings):
    settings.MAX_PHOTO_BYTES = 10
    assert "ffmpeg" in make.upload(content=b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom").message
    assert "over the limit" in make.upload().message


def test_an_unfiled_photo_that_comes_again_with_an_asset_and_a_date_is_filed_under_that_date(make):
    content, day = make.jpeg(), date(2021, 6, 15)
    assert receive(ContentFile(content, "a.jpg"), Destination(make.network), by=None).photo.survey is None
    again = receive(ContentFile(content, "a.jpg"), Destination(make.network, asset=make.asset()), by=None, day=day)
    assert (again.outcome, again.photo.survey.date) == ("duplicate", day)
