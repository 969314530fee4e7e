from inspection.models.analyses import Analysis, Crack, Review
from inspection.models.assets import Asset, Kind, Material, Section
from inspection.models.conditions import Condition
from inspection.models.demo import DemoSite
from inspection.models.jobs import Job
from inspection.models.networks import Membership, Network, Role, User
from inspection.models.outcomes import Band, Gap
from inspection.models.photos import Photo, SkippedFile
from inspection.models.surveys import Survey

__all__ = [
    "Analysis",
    "Asset",
    "Band",
    "Condition",
    "Crack",
    "DemoSite",
    "Gap",
    "Job",
    "Kind",
    "Material",
    "Membership",
    "Network",
    "Photo",
    "Review",
    "Role",
    "Section",
    "SkippedFile",
    "Survey",
    "User",
]
