"""Standards, indices, trends and priorities: plain functions that know nothing of the database."""

from inspection.condition.pci import pci_from_deducts

__all__ = ["pci_from_deducts"]
