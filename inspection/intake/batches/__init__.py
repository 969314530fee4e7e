"""A folder or a ZIP in: it is listed, a person answers what its files leave open, and its photos are stored."""

from inspection.intake.batches.opening import receive_archive

__all__ = ["receive_archive"]
