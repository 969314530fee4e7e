"""Images in, measured cracks out. Imports neither Django nor Celery."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from detection.measure.width import width_from_profile

__all__ = ["width_from_profile"]


def __getattr__(name: str) -> object:
    """Import on first use, so that importing the package costs nothing."""
    if name == "width_from_profile":
        from detection.measure.width import width_from_profile

        return width_from_profile
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
