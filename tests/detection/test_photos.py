import errno
import io
import os
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pillow_heif
import pytest
from PIL import Image
from PIL.ExifTags import Base

from detection import camera, photos
from detection.photos import UnreadablePhotoError, decode, read_header, verify

QUARTERS = np.array([[(200, 40, 40), (40, 200, 40)], [(40, 40, 200), (220, 220, 220)]], np.uint8)
UPRIGHT = QUARTERS.repeat(32, axis=0).repeat(48, axis=1)
# How a camera stores the upright scene under each EXIF orientation.
STORED = {
    1: UPRIGHT,
    2: UPRIGHT[:, ::-1],
    3: UPRIGHT[::-1, ::-1],
    4: UPRIGHT[::-1],
    5: UPRIGHT.transpose(1, 0, 2),
    6: np.rot90(UPRIGHT),
    7: UPRIGHT.transpose(1, 0, 2)[::-1, ::-1],
    8: np.rot90(UPRIGHT, -1),
}

pillow_heif.register_heif_opener()


def saved(image: Image.Image, kind: str, **options) -> io.BytesIO:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file


def assert_shows(file, expected) -> None:
    pixels, header = decode(file), read_header(file)
    assert (pixels.dtype, pixels.shape) == (np.uint8, expected.shape)
    assert (header.height_px, header.width_px) == expected.shape[:2]
    assert np.abs(pixels.astype(int) - expected).mean() < 5


def png_chunk(name: bytes, data: bytes) -> bytes:
    return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))


def png(width: int, height: int, rows: bytes, *, bits: int = 8) -> io.BytesIO:
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, bits, 2, 0, 0, 0))
    return io.BytesIO(b"\x89PNG\r\n\x1a\n" + header + png_chunk(b"IDAT", zlib.compress(rows)) + png_chunk(b"IEND", b""))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_is_applied_exactly_once(kind, orientation):
    exif = Image.Exif()
    exif[Base.Orientation] = orientation
    assert_shows(saved(Image.fromarray(STORED[orientation]), kind, exif=exif.tobytes()), UPRIGHT)


@pytest.mark.parametrize(
    ("kind", "mode"), [("JPEG", "CMYK"), ("TIFF", "CMYK"), ("PNG", "RGBA"), ("WEBP", "RGBA"), ("BMP", "RGB")]
)
def test_colour_modes_become_rgb(kind, mode):
    assert_shows(saved(Image.fromarray(UPRIGHT).convert(mode), kind), UPRIGHT)


def test_a_palette_becomes_its_colours():
    assert_shows(saved(Image.fromarray(UPRIGHT).quantize(4), "PNG"), UPRIGHT)


@pytest.mark.parametrize(
    ("kind", "dtype", "white"),
    [("PNG", "u2", 65535), ("TIFF", "u2", 65535), ("TIFF", ">u2", 65535), ("TIFF", "u2", 4095), ("TIFF", "f4", 1)],
)
def test_deep_grey_is_scaled_and_not_clipped(kind, dtype, white):
    grey = UPRIGHT[..., :1]
    assert_shows(saved(Image.fromarray((grey[..., 0] / 255 * white).astype(dtype)), kind), grey.repeat(3, axis=2))


def test_sixteen_bit_colour_is_scaled():
    rows = b"".join(b"\0" + row.tobytes() for row in (UPRIGHT.astype(int) * 257).astype(">u2"))
    assert_shows(png(96, 64, rows, bits=16), UPRIGHT)


def test_a_transparent_margin_leaves_no_edge():
    pixels = np.zeros((20, 20, 4), np.uint8)
    pixels[:, 10:] = (120, 130, 140, 255)
    assert (decode(saved(Image.fromarray(pixels), "PNG")) == (120, 130, 140)).all()


def test_an_mpo_is_a_jpeg_of_its_first_frame():
    file = saved(Image.fromarray(UPRIGHT), "MPO", save_all=True, append_images=[Image.new("RGB", (16, 16))])
    assert_shows(file, UPRIGHT)
    assert (read_header(file).mime_type, read_header(file).extension) == ("image/jpeg", ".jpg")


def test_the_name_does_not_decide_the_format(tmp_path):
    path = tmp_path / "photo.jpg"
    Image.fromarray(UPRIGHT).save(path, "HEIF")
    assert read_header(path).mime_type == "image/heic"
    assert_shows(path, UPRIGHT)


@pytest.mark.parametrize("read", [read_header, verify, decode])
def test_a_stream_is_left_open_and_rewound(read):
    exif = Image.Exif()
    exif[Base.Orientation] = 6
    file = saved(Image.fromarray(UPRIGHT), "JPEG", exif=exif)
    read(file)
    assert file.tell() == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"station,offset\n", "not a photo"),
        (b"%PDF-1.7", "not a photo"),
        (b"\0\0\0\x18ftypmp42\0\0\0\0mp42isom", "video"),
        (b"RIFF\0\0\0\0AVI LIST", "video"),
        (b"\0\0\0\x18ftypcrx \0\0\0\1crx isom", "RAW"),
        (b"II*\0\x10\0\0\0CR\2\0", "RAW"),
        (b"II*\0\xff\xff\xff\x7f", "corrupt"),
        (b"\xff\xd8\xff\xe0 and nothing more", "corrupt"),
    ],
)
@pytest.mark.parametrize("read", [read_header, verify, decode])
@pytest.mark.filterwarnings("ignore:Corrupt EXIF")
def test_a_bad_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(UnreadablePhotoError, match=cause):
        read(io.BytesIO(content))


def test_deep_colour_in_separate_planes_is_refused_and_not_scrambled():
    interleaved, in_planes = (struct.pack("<HHIH", Base.PlanarConfiguration, 3, 1, value) for value in (1, 2))
    whole = saved(Image.fromarray(UPRIGHT), "TIFF").getvalue().replace(interleaved, in_planes)
    with pytest.raises(UnreadablePhotoError, match="kind of TIFF"):
        decode(io.BytesIO(whole.replace(struct.pack("<3H", 8, 8, 8), struct.pack("<3H", 16, 16, 16))))


def test_a_dng_is_not_passed_off_as_its_thumbnail():
    with pytest.raises(UnreadablePhotoError, match="RAW"):
        read_header(saved(Image.fromarray(UPRIGHT), "TIFF", tiffinfo={Base.DNGVersion: b"\1\4\0\0"}))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF"])
@pytest.mark.parametrize("read", [verify, decode])
def test_a_truncated_photo_is_refused(kind, read):
    noise = np.random.default_rng(0).integers(0, 256, (96, 96, 3), np.uint8)
    whole = saved(Image.fromarray(noise), kind).getvalue()
    read(io.BytesIO(whole))
    with pytest.raises(UnreadablePhotoError, match="truncated"):
        read(io.BytesIO(whole[: len(whole) * 3 // 4]))


def test_transparency_that_fits_no_palette_is_decoded_or_refused_on_arrival():
    """Pillow refuses it up to 13.0 and reads it from 13.1. It must never pass `verify` and then break a worker."""
    whole = saved(Image.fromarray(UPRIGHT).quantize(4), "PNG").getvalue()
    pixels = whole.index(b"IDAT") - 4
    file = io.BytesIO(whole[:pixels] + png_chunk(b"tRNS", b"\x80" * 300) + whole[pixels:])
    try:
        verify(file)
    except UnreadablePhotoError as error:
        assert "corrupt" in str(error)
    else:
        assert decode(file).shape == UPRIGHT.shape


@pytest.mark.parametrize(("module", "name", "read"), [(camera, "name", read_header), (photos, "_to_rgb", decode)])
def test_a_fault_of_ours_is_not_blamed_on_the_file(monkeypatch, module, name, read):
    monkeypatch.setattr(module, name, lambda given: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        read(saved(Image.fromarray(UPRIGHT), "JPEG"))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF"])
def test_a_disk_that_fails_at_any_read_is_not_blamed_on_the_file(kind):
    class Disk(io.BytesIO):
        reads, failing = 0, None

        def read(self, size=-1):
            self.reads += 1
            if self.reads == self.failing:
                raise OSError(errno.EIO, "Input/output error")
            return super().read(size)

    whole = saved(Image.fromarray(UPRIGHT), kind).getvalue()
    decode(sound := Disk(whole))
    for failing in range(1, sound.reads + 1):
        (disk := Disk(whole)).failing = failing
        with pytest.raises(OSError, match="Input/output"):
            decode(disk)


SHORT_OF_MEMORY = """
import pathlib, resource, sys, psutil
from detection import photos
path, outcomes = pathlib.Path(sys.argv[1]), set()
photos.read_header(path)
for megabytes in (*range(2, 40, 4), 500):
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + (megabytes << 20), -1))
    try:
        outcomes.add(type(photos.decode(path)).__name__)
    except (MemoryError, photos.UnreadablePhotoError) as error:
        outcomes.add("MemoryError" if isinstance(error, MemoryError) else "blamed")
print(*sorted(outcomes))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on memory")
@pytest.mark.parametrize(("kind", "options"), [("JPEG", {"progressive": True}), ("WEBP", {"method": 0})])
def test_a_lack_of_memory_is_not_blamed_on_the_file(tmp_path, kind, options):
    Image.new("RGB", (2000, 2000)).save(tmp_path / "good", kind, **options)
    command = [sys.executable, "-c", SHORT_OF_MEMORY, tmp_path / "good"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "MemoryError ndarray\n"


def test_the_size_limit_is_applied_from_the_header():
    assert read_header(png(20_000, 12_500, b"")).width_px == 20_000
    with pytest.raises(UnreadablePhotoError, match=r"900 megapixels.*250"):
        decode(png(30_000, 30_000, b""))


def test_a_missing_file_is_refused(tmp_path: Path):
    with pytest.raises(UnreadablePhotoError, match="cannot be opened"):
        decode(tmp_path / "gone.jpg")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_refused_and_not_waited_for(tmp_path: Path):
    os.mkfifo(tmp_path / "pipe.jpg")
    with pytest.raises(UnreadablePhotoError, match="not a file"):
        decode(tmp_path / "pipe.jpg")
