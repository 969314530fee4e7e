"""The job that takes a batch in."""

from inspection.jobs import leases
from inspection.models.batches import Batch


def run(batch: Batch) -> None:
    leases.fail(batch, "Archives cannot be opened yet. This one is kept.", retry=False)
