"""The same spot across surveys."""

from inspection.models import Asset


def keep_current(asset: Asset) -> None:
    """Called in the transaction that sums the asset up, whenever its surveys or its repairs may have changed."""
