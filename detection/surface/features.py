"""What is kept of a photo for matching: some corners, and the grain of the surface. About 100 kB at most."""

import io
import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from detection.results import Pixels
from detection.surface import grain, plane
from detection.surface.plane import Matrix, Region, Size

CORNERS = 1400
_WORKING_PIXELS = 300_000
_SHORTEST_PX = 64


@dataclass(frozen=True, eq=False)
class Features:
    """All but `size_px` are at a working size."""

    size_px: Size
    working_px: Size
    points: NDArray[np.float32]  # (n, 2)
    descriptors: NDArray[np.uint8]  # (n, 32), ORB
    fine_bits: NDArray[np.uint8]  # packed: whether each pixel is lighter than those around it
    coarse_bits: NDArray[np.uint8]  # packed, for blocks of 4 by 4: the same over a wider reach; and whether usable

    def grain(self) -> NDArray[np.float32]:
        """+1 for a light speck, -1 for a dark one, and 0 where that is no evidence."""
        return (2 * np.unpackbits(self.fine_bits).reshape(self.working_px[::-1]) - np.float32(1)) * self._blocks(1)

    def mottle(self) -> NDArray[np.float32]:
        """The same for stains and blotches, which are ten times as large."""
        return (2 * self._blocks(0) - 1) * self._blocks(1)

    def _blocks(self, layer: int) -> NDArray[np.float32]:
        columns, rows = (side // 4 for side in self.working_px)
        bits = np.unpackbits(self.coarse_bits[layer], count=rows * columns).reshape(rows, columns)
        return bits.astype(np.float32).repeat(4, axis=0).repeat(4, axis=1)

    def to_working(self) -> Matrix:
        return _resizing(self.size_px, self.working_px)

    def to_bytes(self) -> bytes:
        file = io.BytesIO()
        sizes = np.array([self.size_px, self.working_px])
        for array in (sizes, self.points, self.descriptors, self.fine_bits, self.coarse_bits):
            np.save(file, array, allow_pickle=False)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Raises ValueError if they are not from `to_bytes`."""
        file = io.BytesIO(data)
        sizes, *arrays = (np.lib.format.read_array(file, allow_pickle=False) for _ in range(5))
        size_px, working_px = map(tuple, sizes.tolist())
        return cls(size_px, working_px, *arrays)


def describe(image: Pixels, ignore: Region | None = None) -> Features:
    """Of an upright RGB photo. `ignore`, in pixels, is whatever is not the surface: a card, a bonnet, the sky."""
    size_px = (image.shape[1], image.shape[0])
    shrink = min(1, math.sqrt(_WORKING_PIXELS / math.prod(size_px)))
    working_px = (int(size_px[0] * shrink) // 4 * 4, int(size_px[1] * shrink) // 4 * 4)
    nothing = np.empty((0, 2), np.float32), np.empty((0, 32), np.uint8)
    if min(working_px) < _SHORTEST_PX:
        return Features(size_px, (4, 4), *nothing, np.zeros(2, np.uint8), np.zeros((2, 1), np.uint8))
    grey = cv2.resize(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), working_px, interpolation=cv2.INTER_AREA)
    wanted = _wanted(ignore, size_px, working_px)
    flat, fine, usable = grain.separate(grey.astype(np.float32), wanted[2::4, 2::4] > 0)
    smooth = cv2.GaussianBlur(flat, (0, 0), 0.9)
    # Evening out the contrast spreads the corners over the surface, in sun and shade, and not only along its joints.
    detail = smooth - cv2.blur(smooth, (15, 15))
    even = cv2.convertScaleAbs(np.maximum(detail / (cv2.blur(np.abs(detail), (21, 21)) + 0.3) * 32 + 128, 0))
    orb = cv2.ORB.create(CORNERS, nlevels=4, edgeThreshold=16, fastThreshold=35)
    corners, descriptors = orb.detectAndCompute(even, wanted)
    found = (np.array([corner.pt for corner in corners], np.float32), descriptors) if corners else nothing
    blocks = cv2.resize(flat, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
    mottle = cv2.GaussianBlur(blocks, (0, 0), 2) > cv2.GaussianBlur(blocks, (0, 0), 6)
    bits = np.packbits(fine > 0), np.packbits([mottle.ravel(), usable.ravel()], axis=1)
    return Features(size_px, working_px, found[0][:CORNERS], np.asarray(found[1][:CORNERS], np.uint8), *bits)


def _resizing(size_px: Size, working_px: Size) -> Matrix:
    x, y = np.divide(working_px, size_px)
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])


def _wanted(ignore: Region | None, size_px: Size, working_px: Size) -> Pixels:
    mask = np.full(working_px[::-1], 255, np.uint8)
    if ignore is not None:
        ignored = plane.warp(_resizing(size_px, working_px), plane.polygonal(ignore) & plane.frame(size_px))
        for part in shapely.get_parts(ignored.buffer(4)):
            rings = [shapely.get_coordinates(ring).round().astype(np.int32) for ring in shapely.get_rings(part)]
            cv2.fillPoly(mask, rings, (0,))
    return mask
