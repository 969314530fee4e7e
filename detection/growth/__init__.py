"""What became of each crack between two photos of one spot. See docs/growth-measuring.md."""

from detection.growth.comparison import compare
from detection.growth.records import Change, Finding, Trace, Visit
from detection.growth.registration import register_visits

__all__ = ["Change", "Finding", "Trace", "Visit", "compare", "register_visits"]
