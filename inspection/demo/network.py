"""Loading the demo network: its assets and empty surveys, and one rendering job for each photographed spot."""

import math
import tomllib
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from detection.surface.sources import from_camera
from inspection import geography
from inspection.editing.assets import save_asset
from inspection.models import Asset, DemoSite, Job, Network, Photo, Rig
from inspection.queues.waking import enqueue

NAME = "Demo network (made up)"
SCRIPT = "demo script"  # signs the earlier surveys. No person can have a name with a space
VAN_SIZE_PX, VAN_SPACING_M = (1920, 1200), 2
VAN = from_camera(1500, VAN_SIZE_PX, 2200, 50, 0.01, focal_uncertainty=0.01, tilt_uncertainty_deg=0.5)
METRES_PER_DEGREE = math.radians(geography.EARTH_RADIUS_M)
ASSET_FIELDS = {field.name for field in Asset._meta.fields}


def whole_plan() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("network.toml").read_text(encoding="utf-8"))


@transaction.atomic
def load(plan: dict[str, Any]) -> Network:
    """Loading it again changes nothing."""
    network, is_new = Network.objects.get_or_create(is_demo=True, defaults={"name": NAME})
    if is_new:
        works = []
        for number, entry in enumerate(plan["assets"]):
            asset = Asset(network=network, **{name: entry[name] for name in entry.keys() & ASSET_FIELDS})
            asset.geometry = geography.from_positions([_position(plan["origin"], *point) for point in entry["place"]])
            asset.full_clean()
            save_asset(asset)
            if slab_m := entry.get("slab_m"):
                asset.sections.update(slab_length_m=slab_m, slab_width_m=slab_m)
            if entry["spots"]:
                _plan_surveys(asset, entry, number, years=entry.get("years", plan["years"]))
                works += _works(asset, entry)
        earlier = [survey.pk for asset in network.assets.all() for survey in asset.surveys.all()[1:]]
        recipe = {"sign": earlier, "works": works}
        enqueue(DemoSite(section=asset.sections.earliest("pk"), recipe=recipe, urgency=Job.SPARE + 1))
    return network


def real_photos(network: Network) -> QuerySet[Photo]:
    """Those that people uploaded into the demo."""
    return network.photos.exclude(uploaded_by=None)


def _position(origin: list[float], east_m: float, north_m: float) -> list[float]:
    longitude = origin[0] + east_m / METRES_PER_DEGREE / math.cos(math.radians(origin[1]))
    return [round(longitude, 7), round(origin[1] + north_m / METRES_PER_DEGREE, 7)]


def _plan_surveys(asset: Asset, entry: dict[str, Any], number: int, *, years: int) -> None:
    latest = timezone.localdate() - timedelta(days=entry.get("days_ago", 20 + 9 * number))
    days = [latest - timedelta(days=364 * ago) for ago in reversed(range(years))]
    rig = _van(asset.network) if entry.get("view") == "van" else None
    surveys = [asset.surveys.create(date=day, crew="Demo crew", rig=rig, notes="Rendered photos.").pk for day in days]
    sections = list(asset.sections.all())
    for spot, (index, along, offset_m, distress, width_mm) in enumerate(entry["spots"]):
        section = sections[index]
        recipe = {
            "site": {
                "kind": entry["surface"],
                "distress": distress,
                "seed": 100 * number + spot,
                "mm_per_px": entry["mm_per_px"],
                "worst_width_mm": width_mm,
                **entry.get("size", {}),
            },
            "surveys": surveys,
            "station_m": round(section.start_m + along * section.length_m, 1),
            "offset_m": offset_m,
            "view": entry.get("view", ""),
            "is_sealed": any(at == index and is_done and days < 0 for at, _, days, is_done in entry.get("works", [])),
        }
        enqueue(DemoSite(section=section, recipe=recipe, urgency=Job.BULK))


def _works(asset: Asset, entry: dict[str, Any]) -> list[dict[str, Any]]:
    sections, latest = list(asset.sections.all()), asset.surveys.latest("date").date
    return [
        {"section": sections[index].pk, "name": name, "day": str(latest + timedelta(days)), "is_done": is_done}
        for index, name, days, is_done in entry.get("works", [])
    ]


def _van(network: Network) -> Rig:
    return network.rigs.create(
        name="Demo van",
        width_px=VAN_SIZE_PX[0],
        height_px=VAN_SIZE_PX[1],
        homography=VAN.matrix.tolist(),
        scale_source=Rig.ScaleSource.CAMERA,
        scale_uncertainty=VAN.uncertainty,
        spacing_m=VAN_SPACING_M,
        lane_m=3,
    )
