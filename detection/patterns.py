"""The names that standards give to a crack's direction and to a net's piece size."""

from detection.results import Pattern

ALONG_WITHIN_DEG = 37.5
BLOCK_FROM_MM = 300.0


def linear_pattern(direction_deg: float, *, axis_deg: float = 0.0) -> Pattern:
    """The pattern of a crack against the asset's axis. Both angles are clockwise from the photo's vertical."""
    off_axis_deg = abs((direction_deg - axis_deg + 90) % 180 - 90)
    if off_axis_deg <= ALONG_WITHIN_DEG:
        return Pattern.LONGITUDINAL
    if off_axis_deg >= 90 - ALONG_WITHIN_DEG:
        return Pattern.TRANSVERSE
    return Pattern.DIAGONAL


def net_pattern(piece_size_mm: float) -> Pattern:
    """Block cracking has pieces of 0.3 m a side or more; finer nets are alligator cracking."""
    return Pattern.BLOCK if piece_size_mm >= BLOCK_FROM_MM else Pattern.ALLIGATOR
