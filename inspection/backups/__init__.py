"""Backups, restoring them, and checking the files against the records. See docs/backups.md."""

from inspection.backups.archive import DATABASE, FORMAT, BackupError
from inspection.backups.restoring import restore
from inspection.backups.writing import write

__all__ = ["DATABASE", "FORMAT", "BackupError", "restore", "write"]
