"""Which of a network's photos a method can learn from, and which of them are held back to judge it."""

import random
from collections import Counter
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.db.models import Count, Q, QuerySet
from django.utils.translation import gettext as _

from detection import methods
from inspection.models import ModelVersion, Network, Photo, Review
from inspection.models.learning import FILTER

HELD_BACK_SHARE = 0.25


@dataclass(frozen=True)
class Split:
    trained_on: list[int]  # asset ids
    held_back: list[int]


def photos_for(network: Network, method: str) -> QuerySet[Photo]:
    """Only what an engineer has looked at: a photo accepted unseen would teach the model its own mistakes."""
    filed, seen = network.photos.exclude(survey=None).exclude(analysis=None), Q(reviewed=Photo.Reviewed.SEEN)
    if method == methods.ROAD_FINDER:
        return filed.filter(seen | ~Q(outline_by=None), outline__isnull=False)
    if method == FILTER:
        return filed.filter(seen | Q(pk__in=Review.objects.filter(photo__network=network, ended=None).values("photo")))
    return filed.filter(seen)


def split(network: Network, method: str, *, seed: int, in_use: ModelVersion | None) -> Split:
    """By asset, since photos of one surface are alike. Assets that the version in use has learnt go last."""
    rows = photos_for(network, method).values_list("survey__asset").order_by("survey__asset")
    counts = list(rows.annotate(Count("pk"), cracked=Count("pk", filter=Q(crack_count__gt=0))))
    sizes = Counter({asset: count for asset, count, _cracked in counts})
    telling = {asset for asset, _count, cracked in counts if cracked or method == methods.ROAD_FINDER}
    if len(telling) < 2:
        raise ValidationError(
            _("Correct or review the road's outline on photos of two assets first: one to learn from, one to test on.")
            if method == methods.ROAD_FINDER
            else _("Review cracked photos of two assets first: one to learn from, one to test on.")
        )
    assets, known = list(sizes), set(in_use.trained_on if in_use else ())
    random.Random(seed).shuffle(assets)
    largest = max(sorted(telling), key=lambda asset: (asset in known, sizes[asset]))
    assets.sort(key=lambda asset: asset in known)
    held_back = [next(asset for asset in assets if asset in telling and asset != largest)]
    room = HELD_BACK_SHARE * sizes.total() - sizes[held_back[0]]
    for asset in assets:
        if sizes[asset] <= room and asset not in known and asset not in (held_back[0], largest):
            held_back.append(asset)
            room -= sizes[asset]
    return Split(sorted(sizes.keys() - held_back), sorted(held_back))
