"""benchmarks.agency and benchmarks.pages in small: no address may ask more of the database as the records multiply."""

from benchmarks import agency, pages
from inspection.models import Photo, Role
from inspection.models.growth import CrackChange


def test_no_address_makes_more_queries_with_more_assets(make, records):
    manager = make.member(Role.MANAGER).user
    agency.multiply(2)
    few = pages.query_counts(manager, around=[records["photos"]])
    before = Photo.objects.count(), CrackChange.objects.count()
    agency.multiply(6)
    assert (Photo.objects.count(), CrackChange.objects.count()) == (6 * before[0], 6 * before[1])
    many = pages.query_counts(manager, around=[records["photos"]])
    assert len(few) > 100
    assert {url: (few[url], many[url]) for url in few.keys() & many.keys() if many[url] > few[url]} == {}
