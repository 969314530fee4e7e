import pytest

from inspection.exports.catalogue import EXPORTS, FORMATS
from inspection.models import Network


def test_each_file_comes_in_a_type_that_the_schema_names_whatever_is_accepted(make, reader):
    paths = reader.client.get("/api/v1/schema/", {"format": "json"}).json()["paths"]
    for name, export in EXPORTS.items():
        for suffix in export.makers if Network in export.of else ():
            route, media_type = f"/api/v1/exports/networks/{{id}}/{name}/", FORMATS[suffix].media_type
            response = reader.client.get(route.format(id=make.network.pk), {"type": suffix}, HTTP_ACCEPT=media_type)
            assert response["Content-Type"].split(";")[0] == media_type
            assert media_type in paths[route]["get"]["responses"]["200"]["content"]


def test_the_api_filters_and_sorts_as_the_page_does(make, reader):
    for name, kind in ("A", "road"), ("B", "bridge"), ("C", "road"):
        make.asset(kind, name=name)
    response = reader.client.get(f"/api/v1/exports/networks/{make.network.pk}/assets/?kind=road&sort=-name")
    assert [line[:1] for line in response.getvalue().splitlines()[1:]] == [b"C", b"A"]


@pytest.mark.parametrize("query", [{"kind": "raod"}, {"type": "dxf"}, {"type": ""}, {"sort": "colour"}, {"q": "\0"}])
def test_a_mistyped_parameter_is_refused_and_not_ignored(make, reader, query):
    response = reader.client.get(f"/api/v1/exports/networks/{make.network.pk}/assets/", query)
    assert (response.status_code, list(response.json())) == (400, list(query))


def test_growth_in_a_section_of_another_asset_is_not_found(make, reader):
    url, other = f"/api/v1/exports/surveys/{make.survey().pk}/growth/", make.asset().sections.get()
    assert reader.client.get(url, {"section": other.pk}).status_code == 404
