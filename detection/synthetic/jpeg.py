"""Saves a render as a camera would."""

import io
from datetime import datetime

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from detection.results import Pixels

_SENSOR_MM = 36
_XMP = (
    '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    '<rdf:Description xmlns:drone-dji="http://www.dji.com/drone-dji/1.0/" {}/></rdf:RDF></x:xmpmeta>'
)


def to_jpeg(
    image: Pixels,
    *,
    taken_at: datetime | None = None,
    position: tuple[float, float] | None = None,
    heading_deg: float | None = None,
    focal_px: float | None = None,
    altitude_m: float | None = None,
    tilt_deg: float | None = None,
    quality: int = 90,
) -> bytes:
    """An RGB image as a JPEG, with camera data that `read_header` gives back. A position is (latitude, longitude)."""
    exif = Image.Exif()
    if taken_at is not None:
        details = exif.get_ifd(IFD.Exif)
        details[Base.DateTimeOriginal] = taken_at.strftime("%Y:%m:%d %H:%M:%S")
        if offset := taken_at.strftime("%z"):
            details[Base.OffsetTimeOriginal] = f"{offset[:3]}:{offset[3:5]}"
    if position is not None:
        latitude, longitude = position
        exif.get_ifd(IFD.GPSInfo).update(
            {
                GPS.GPSLatitudeRef: "S" if latitude < 0 else "N",
                GPS.GPSLatitude: _degrees_minutes_seconds(latitude),
                GPS.GPSLongitudeRef: "W" if longitude < 0 else "E",
                GPS.GPSLongitude: _degrees_minutes_seconds(longitude),
            }
        )
    if heading_deg is not None:
        exif.get_ifd(IFD.GPSInfo)[GPS.GPSImgDirection] = heading_deg % 360
    if focal_px is not None:
        px_per_mm = max(image.shape[:2]) / _SENSOR_MM
        exif.get_ifd(IFD.Exif).update(
            {
                Base.FocalLength: focal_px / px_per_mm,
                Base.FocalPlaneXResolution: px_per_mm * 25.4,
                Base.ExifImageWidth: image.shape[1],
                Base.ExifImageHeight: image.shape[0],
            }
        )
    file = io.BytesIO()
    Image.fromarray(image).save(file, "JPEG", quality=quality, exif=exif, xmp=_drone_xmp(altitude_m, tilt_deg))
    return file.getvalue()


def _drone_xmp(altitude_m: float | None, tilt_deg: float | None) -> bytes:
    fields = {"RelativeAltitude": altitude_m, "GimbalPitchDegree": None if tilt_deg is None else tilt_deg - 90}
    written = " ".join(f'drone-dji:{name}="{value:+.3f}"' for name, value in fields.items() if value is not None)
    return _XMP.format(written).encode() if written else b""


def _degrees_minutes_seconds(angle_deg: float) -> tuple[int, int, float]:
    minutes, seconds = divmod(abs(angle_deg) * 3600, 60)
    return int(minutes // 60), int(minutes % 60), round(seconds, 4)
