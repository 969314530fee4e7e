import csv
import io

import pytest

from inspection.models import Role


class Reader:
    """A viewer who downloads files."""

    def __init__(self, make):
        self.client = make.member(Role.VIEWER)

    def prefer_us_units(self):
        self.client.user.units = "us"
        self.client.user.save()

    def get(self, record, name, **query):
        return self.client.get(f"{record.get_absolute_url()}downloads/{name}", query)

    def file(self, record, name, **query):
        response = self.get(record, name, **query)
        assert response.status_code == 200
        return io.BytesIO(response.getvalue())

    def rows(self, record, name, **query):
        return list(
            csv.DictReader(io.TextIOWrapper(self.file(record, f"{name}.csv", **query), "utf-8-sig", newline=""))
        )


@pytest.fixture
def reader(make):
    return Reader(make)
