"""Files in, upright pixels out. A file that cannot serve is refused with a cause that its owner can act on.

Every function takes a path or a seekable binary stream. A stream is left open and rewound.
"""

import io
import stat
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import BinaryIO, cast

import numpy as np
from PIL import Image
from PIL.ExifTags import IFD, Base

from detection import camera, signatures
from detection.results import Pixels

MAX_MEGAPIXELS = 250
VIDEO_CAUSE = (
    "This is a video. Extract its frames as photos and hand those in; "
    "for two a second: ffmpeg -i video.mp4 -vf fps=2 -q:v 2 frame-%05d.jpg"
)

Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit is below survey cameras; ours is checked from the header
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.(Tiff|Jpeg)ImagePlugin")  # odd camera data

_RAW_CAUSE = "This is a camera RAW file. Export it as JPEG or TIFF."
_RAW_PHOTOMETRICS = (32803, 34892)  # a colour filter array, linear raw
_STRIP_PIXELS = 1 << 18
_CODEC_BYTES, _CODEC_BYTES_A_PIXEL = 1 << 26, 16  # the most that one takes
_UNKNOWN_PIXELS = 24_000_000  # WebP takes its memory before it has told its size
_TO_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class UnreadablePhotoError(Exception):
    """The file is at fault, so trying again is pointless. The message is the cause, in plain words."""


@dataclass(frozen=True)
class Header:
    format: str  # JPEG (an MPO is one), PNG, TIFF, WEBP, HEIF, AVIF, BMP or GIF
    mime_type: str
    extension: str  # the usual one, with its dot
    width_px: int  # upright
    height_px: int
    taken_at: datetime | None  # aware if the camera gave its offset, else naive local time
    latitude: float | None
    longitude: float | None
    heading_deg: float | None  # clockwise from north
    camera: str
    focal_px: float | None
    altitude_m: float | None  # a drone's, above its take-off
    tilt_deg: float | None  # a gimbal's: 0 straight down, 90 at the horizon


def read_header(file: Path | BinaryIO) -> Header:
    """The format, upright size and camera data. Passing says nothing of the pixels: see `verify`."""
    with _opened(file) as (image, kind):
        tags, gps = _tags(image), _tags(image, IFD.GPSInfo)
        details, xmp = tags | _tags(image, IFD.Exif), image.info.get("xmp")
        width, height = image.size
        if _orientation(image) >= 5:
            width, height = height, width
        latitude, longitude = camera.position(gps) or (None, None)
        return Header(
            format=kind.name,
            mime_type=kind.mime_type,
            extension=kind.extension,
            width_px=width,
            height_px=height,
            taken_at=camera.taken_at(details),
            latitude=latitude,
            longitude=longitude,
            heading_deg=camera.heading_deg(gps, xmp),
            camera=camera.name(tags),
            focal_px=camera.focal_px(details, (width, height)),
            altitude_m=camera.altitude_m(xmp),
            tilt_deg=camera.tilt_deg(details, xmp, (width, height)),
        )


def verify(file: Path | BinaryIO) -> None:
    """Raise `UnreadablePhotoError` if `decode` would. A JPEG is read through at an eighth of its size."""
    with _opened(file) as (image, kind), _decoding(kind, image.width * image.height):
        image.draft("L", (1, 1))
        _load(image)


def decode(file: Path | BinaryIO) -> Pixels:
    """The photo upright, as (height, width, 3) 8-bit RGB. Of several frames or pages, the main one."""
    with _opened(file) as (image, kind):
        with _decoding(kind, image.width * image.height):
            _load(image)
        if (orientation := _orientation(image)) != 1:
            upright = image.transpose(_TO_UPRIGHT[orientation])
            image.close()
            return _to_rgb(upright)
        return _to_rgb(image)


@contextmanager
def _opened(file: Path | BinaryIO) -> Iterator[tuple[Image.Image, signatures.PhotoFormat]]:
    with _stream(file) as stream:
        borrowed = _Borrowed(stream)
        try:
            kind = _identify(cast(BinaryIO, borrowed))
            with _decoding(kind, _UNKNOWN_PIXELS):
                image = Image.open(cast(BinaryIO, borrowed), formats=[kind.name])
            megapixels = image.width * image.height / 1e6
            if megapixels > MAX_MEGAPIXELS:
                raise UnreadablePhotoError(
                    f"This photo has {megapixels:,.0f} megapixels; the limit is {MAX_MEGAPIXELS}. Cut it into parts."
                )
            yield image, kind
        finally:
            if borrowed.failure:  # Pillow hides it, and whatever came of the bytes that it did get is wrong
                raise borrowed.failure


@contextmanager
def _decoding(kind: signatures.PhotoFormat, pixels: int) -> Iterator[None]:
    """For calls into a codec and nothing else: whatever fails here is blamed on the file.

    Each has its own errors for bad bytes, and most raise the very same ones when memory runs out. So the file is
    blamed only if there is room for what the codec needed.
    """
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        np.empty(_CODEC_BYTES + _CODEC_BYTES_A_PIXEL * pixels, np.uint8)  # never touched, so it costs nothing
        raise UnreadablePhotoError(
            f"This {kind.name} file is truncated or corrupt. Copy it from the camera again."
        ) from error


def _load(image: Image.Image) -> None:
    image.load()
    image.crop((0, 0, 1, 1)).convert("RGBA")  # a bad palette or transparency shows only then


class _Borrowed(io.BufferedIOBase):
    """A stream that Pillow may read but not close. The base class answers whatever else it asks of a file."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.failure: OSError | None = None  # of the disk or the share

    def read(self, size: int | None = -1) -> bytes:
        try:
            return self._stream.read(-1 if size is None else size)
        except OSError as error:
            self.failure = error
            raise

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        pass


@contextmanager
def _stream(file: Path | BinaryIO) -> Iterator[BinaryIO]:
    if isinstance(file, Path):
        try:
            if not stat.S_ISREG(file.stat().st_mode):  # opening a pipe would wait for ever
                raise UnreadablePhotoError("This is not a file.")
            stream = file.open("rb")
        except OSError as error:
            raise UnreadablePhotoError(f"The file cannot be opened: {error.strerror}.") from error
        with stream:
            yield stream
    else:
        file.seek(0)
        try:
            yield file
        finally:
            file.seek(0)


def _identify(stream: BinaryIO) -> signatures.PhotoFormat:
    head = stream.read(signatures.HEAD_BYTES)
    kind = signatures.photo_format(head)
    if not head:
        raise UnreadablePhotoError("The file is empty.")
    if signatures.is_camera_raw(head):
        raise UnreadablePhotoError(_RAW_CAUSE)
    if signatures.is_video(head):
        raise UnreadablePhotoError(VIDEO_CAUSE)
    if kind is None:
        raise UnreadablePhotoError("This is not a photo. Use JPEG, PNG, TIFF, WebP or HEIC.")
    if kind.name == "TIFF":
        _check_tiff(stream)
    if kind.name == "HEIF":
        import pillow_heif

        pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    stream.seek(0)
    return kind


def _check_tiff(stream: BinaryIO) -> None:
    """Refuse the TIFFs that Pillow would misread without complaint, or call corrupt when they are not."""
    exif = Image.Exif()
    stream.seek(0)
    try:
        exif.load_from_fp(stream)
        tags = dict(exif)
        is_deep_colour = tags.get(Base.SamplesPerPixel, 1) > 1 and np.max(tags.get(Base.BitsPerSample, 1)) > 8
        is_float = np.max(tags.get(Base.SampleFormat, 1)) == 3
    except Exception:  # not even a TIFF: opening it will say so
        return
    # The first page of a DNG, NEF or ARW is a thumbnail, which must not pass for the photo.
    hides_main_image = Base.SubIFDs in tags and tags.get(Base.NewSubfileType) == 1
    if Base.DNGVersion in tags or hides_main_image or tags.get(Base.PhotometricInterpretation) in _RAW_PHOTOMETRICS:
        raise UnreadablePhotoError(_RAW_CAUSE)
    is_in_raw_planes = tags.get(Base.PlanarConfiguration) == 2 and tags.get(Base.Compression, 1) == 1
    if is_deep_colour and (is_float or is_in_raw_planes):
        raise UnreadablePhotoError("This kind of TIFF cannot be read. Export it as interleaved RGB of 8 or 16 bits.")


def _tags(image: Image.Image, directory: IFD | None = None) -> dict[int, object]:
    with suppress(Exception):  # odd camera data never costs us the photo
        exif = image.getexif()
        return dict(exif if directory is None else exif.get_ifd(directory))
    return {}


def _orientation(image: Image.Image) -> int:
    """The EXIF orientation still to be applied. The TIFF and HEIF decoders have applied theirs already."""
    if image.format not in ("TIFF", "HEIF"):
        with suppress(Exception):
            if (orientation := image.getexif().get(Base.Orientation)) in _TO_UPRIGHT:
                return int(orientation)
    return 1


def _to_rgb(image: Image.Image) -> Pixels:
    if image.mode.startswith(("I", "F")):
        image = _to_8_bits(image)
    if image.has_transparency_data:
        image = _flatten(image.convert("RGBA"))
    pixels = np.empty((image.height, image.width, 3), np.uint8)
    rows = max(1, _STRIP_PIXELS // image.width)
    for top in range(0, image.height, rows):  # in strips, since Pillow copies twice on the way to NumPy
        strip = image.crop((0, top, image.width, min(top + rows, image.height)))
        pixels[top : top + rows] = np.asarray(strip if strip.mode == "RGB" else strip.convert("RGB"))
    return pixels


def _to_8_bits(image: Image.Image) -> Image.Image:
    """Scale deep grey. Pillow's own conversion clips it, which turns a 16-bit photo white."""
    values = np.nan_to_num(np.array(image, dtype=np.float32), copy=False, posinf=0, neginf=0)
    whites = (1, 255, 65535) if image.mode == "F" else (4095, 65535)  # survey cameras store 12 bits in 16
    brightest = float(values.max())
    values *= 255 / next((white for white in whites if brightest <= white), brightest)
    if _tags(image).get(Base.PhotometricInterpretation) == 0:  # white is zero, which Pillow undoes only at 8 bits
        np.subtract(255, values, out=values)
    return Image.fromarray(values.round(out=values).clip(0, 255, out=values).astype(np.uint8))


def _flatten(image: Image.Image) -> Image.Image:
    """Fill what is transparent, such as an orthophoto's margin, with the photo's mean colour: it leaves no edge."""
    alpha = image.getchannel("A")
    counts = np.reshape(image.histogram(alpha), (4, 256))[:3]
    red, green, blue = (round(row @ np.arange(256) / max(row.sum(), 1)) for row in counts)
    flat = Image.new("RGB", image.size, (red, green, blue))
    flat.paste(image, mask=alpha)
    return flat
