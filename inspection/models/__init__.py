from inspection.models import batches, growth, inventories, plans, reports, schedules, trail, uploads
from inspection.models.analyses import Analysis, Crack
from inspection.models.assets import Asset, Kind, Material
from inspection.models.conditions import Condition
from inspection.models.demo import DemoSite
from inspection.models.jobs import Job, Worker
from inspection.models.learning import ModelVersion
from inspection.models.networks import Membership, Network, Notice, Role, User
from inspection.models.outcomes import Band, Gap
from inspection.models.overlaps import Matching, Overlap
from inspection.models.photos import Photo, SkippedFile
from inspection.models.reviews import Defect, Exclusion, Review
from inspection.models.scales import Rig
from inspection.models.sections import Section
from inspection.models.surveys import Revision, Survey
from inspection.models.treatments import Assumptions, Treatment
from inspection.models.works import WorkOrder

__all__ = [
    "Analysis",
    "Asset",
    "Assumptions",
    "Band",
    "Condition",
    "Crack",
    "Defect",
    "DemoSite",
    "Exclusion",
    "Gap",
    "Job",
    "Kind",
    "Matching",
    "Material",
    "Membership",
    "ModelVersion",
    "Network",
    "Notice",
    "Overlap",
    "Photo",
    "Review",
    "Revision",
    "Rig",
    "Role",
    "Section",
    "SkippedFile",
    "Survey",
    "Treatment",
    "User",
    "WorkOrder",
    "Worker",
    "batches",
    "growth",
    "inventories",
    "plans",
    "reports",
    "schedules",
    "trail",
    "uploads",
]
