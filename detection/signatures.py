"""What a file is, told from its first bytes and never from its name."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class PhotoFormat:
    name: str  # as Pillow knows it
    mime_type: str
    extension: str
    signature: bytes  # a regular expression


FORMATS = (
    PhotoFormat("JPEG", "image/jpeg", ".jpg", rb"\xff\xd8\xff"),
    PhotoFormat("PNG", "image/png", ".png", rb"\x89PNG"),
    PhotoFormat("TIFF", "image/tiff", ".tif", rb"II[*+]\0|MM\0[*+]"),
    PhotoFormat("WEBP", "image/webp", ".webp", rb"RIFF....WEBP"),
    PhotoFormat("AVIF", "image/avif", ".avif", rb"....ftyp(?:....){0,6}avi[fs]"),
    PhotoFormat("HEIF", "image/heic", ".heic", rb"....ftyp(?:he[iv][cxms]|m[is]f1)"),
    PhotoFormat("BMP", "image/bmp", ".bmp", rb"BM....\0\0\0\0"),
    PhotoFormat("GIF", "image/gif", ".gif", rb"GIF8[79]a"),
)
HEAD_BYTES = 64

_CAMERA_RAW = rb"II\*\0....CR|IIU\0|IIR[OS]|MMOR|FUJIFILMCCD-RAW|FOVb|\0MRM|II....HEAPCCDR|....ftypcrx "
_VIDEO = rb"....(?:ftyp|moov|mdat)|RIFF....AVI |\x1a\x45\xdf\xa3|\0\0\x01[\xb3\xba]|FLV\x01|\x30\x26\xb2\x75"


def photo_format(head: bytes) -> PhotoFormat | None:
    return next((known for known in FORMATS if re.match(known.signature, head, re.DOTALL)), None)


def is_camera_raw(head: bytes) -> bool:
    """True for the RAW formats with a signature of their own. The others pose as TIFF."""
    return bool(re.match(_CAMERA_RAW, head, re.DOTALL))


def is_video(head: bytes) -> bool:
    return photo_format(head) is None and bool(re.match(_VIDEO, head, re.DOTALL))
