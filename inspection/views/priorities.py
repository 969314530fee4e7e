from django.db.models import Count, Sum
from django.http import HttpRequest, HttpResponse

from inspection import grading
from inspection.access import find
from inspection.lists.filters import PriorityFilter, with_open_orders
from inspection.lists.paging import page_of, table_of
from inspection.lists.tables import PriorityTable
from inspection.models import Network
from inspection.models.conditions import ranked
from inspection.models.inventories import rated_unsafe
from inspection.views.overview import attention
from inspection.views.pages import page

RATED_PER_PAGE = 12


def ranking(request: HttpRequest, pk: int) -> HttpResponse:
    network = find(request, Network, pk)
    listed = PriorityFilter(request.GET, ranked(network.conditions.all()))
    rated = rated_unsafe(network).defer("geometry")
    return page(
        request,
        "priority_list.html",
        network,
        filter=listed,
        table=table_of(request, PriorityTable, with_open_orders(listed.qs), 25),
        totals=listed.qs.values("tier")
        .annotate(count=Count("pk"), total=Sum("cost"), unpriced=Count("pk") - Count("cost"))
        .order_by("tier"),
        rated=page_of(request, rated, RATED_PER_PAGE, by="rated"),
        to_rank=grading.to_be_ranked(network.assets.all()).count(),
        unchecked=network.work_orders.filter(done_on__isnull=False, after=None).count(),
        **attention(network),
    )
