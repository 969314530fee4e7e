import csv
import io
import zipfile

import numpy as np
import pytest
from django.core.files.storage import default_storage
from PIL import Image

from detection.training import labelled
from inspection.editing import review
from inspection.models import Photo

LINES = [[[100, 0], [100, 999]], [[1500, 0], [1500, 999]]]


@pytest.fixture
def unpacked(reader, tmp_path):
    def unpack(record):
        zipfile.ZipFile(reader.file(record, "labels.zip")).extractall(tmp_path)
        with (tmp_path / "photos.csv").open(encoding="utf-8-sig") as file:
            return {int(row["photo_id"]): row for row in csv.DictReader(file)}

    return unpack


def test_the_trainers_read_reviewed_photos_with_the_engineers_lines_alone(make, unpacked, tmp_path):
    survey = make.survey()
    cracked, sound, batch, _unseen = (
        make.photo(survey, widths, lines=LINES[: len(widths)], mm_per_px=2) for widths in ([8, 8], [], [8], [8])
    )
    make.edit(cracked, review.rule, [2], is_crack=False)
    for photo in cracked, sound:
        make.edit(photo, review.mark_reviewed)
    Photo.objects.filter(pk=batch.pk).update(reviewed="batch")
    Photo.objects.update(name="../../same.mask.png")
    index = unpacked(make.network)
    assert list(index) == [cracked.pk, sound.pk]
    assert set(labelled.labelled_photos(tmp_path, "segmenter")) == {tmp_path / row["image"] for row in index.values()}
    path = tmp_path / index[cracked.pk]["image"]
    assert path.read_bytes() == default_storage.open(cracked.original_path).read()
    assert list(np.flatnonzero(labelled.read_labelled(path)[1][500])) == list(range(96, 105))
    assert set(np.unique(Image.open(labelled.label_path(path)))) == {0, 255}
    assert not labelled.read_labelled(tmp_path / index[sound.pk]["image"])[1].any()


def test_a_turned_photo_is_upright_for_any_tool_and_an_excluded_area_is_blank(make, unpacked, tmp_path):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, (300, 400, 3), np.uint8))
    photos = []
    for orientation in 6, 1:
        (exif := Image.Exif())[0x0112] = orientation
        noise.save(file := io.BytesIO(), "JPEG", exif=exif)
        photo = make.upload(make.survey(), content=file.getvalue(), mm_per_px=2).photo
        photos.append(make.finish(photo, make.findings([4], lines=[[[50, 0], [50, 299]]])))
    make.edit(photos[1], review.exclude, [[-1, -1], [400, -1], [400, 150], [-1, 150]])
    for photo in photos:
        make.edit(photo, review.mark_reviewed)
    turned, cut = (tmp_path / row["image"] for row in unpacked(make.network).values())
    assert Image.open(turned).size == Image.open(labelled.label_path(turned)).size == (300, 400)
    image, mask = labelled.read_labelled(cut)
    assert image[:140].std() < 5 < image[160:].std()
    assert mask[160:, 50].all() and not mask[:140].any()


def test_a_photo_whose_original_is_lost_is_named_and_the_archive_is_whole(make, unpacked):
    photo = make.edit(make.photo(make.survey(), [8], mm_per_px=2), review.mark_reviewed)
    default_storage.delete(photo.original_path)
    assert "missing" in unpacked(photo.survey)[photo.pk]["remark"]
