import pytest
from django.urls import reverse

from inspection.lists.paging import first_of
from inspection.models import Asset


@pytest.mark.parametrize("order", ["kind", "-kind", "-band", "name"])
def test_the_pages_of_a_list_of_equals_hold_each_row_once(make, engineer, order):
    road = {"kind": "road", "length_m": 9, "width_m": 3, "interval_months": 12}
    kept = Asset.objects.bulk_create(Asset(network=make.network, name="Kept", **road) for _ in range(120))
    make.asset(name="Other")
    url, shown = reverse("assets", args=[make.network.pk]), []
    for number in 1, 2, 3:
        table = engineer.get(url, {"q": "kept", "sort": order, "page": number}).context["table"]
        shown += [row.record.pk for row in table.page.object_list]
    assert sorted(shown) == [asset.pk for asset in kept]


def test_a_row_that_leaves_a_list_while_its_page_is_made_is_not_shown(make):
    gone, kept = make.asset(name="A"), make.asset(name="B")
    shown = first_of(Asset.objects.filter(kind="road"), 1)
    Asset.objects.filter(pk=gone.pk).update(kind="bridge")
    assert list(shown) == [kept]
