import re
import tomllib
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PLACES = {
    "detection": "detection",
    "inspection": "inspection",
    "static": "inspection/static",
    "templates": "inspection/templates",
}


@pytest.fixture(scope="module")
def wheel():
    return {file.distribution_path for file in WheelBuilder(str(ROOT)).recurse_included_files()}


def test_the_wheel_holds_every_file_of_the_product_and_nothing_else(wheel):
    product = {
        f"{place}/{path.relative_to(ROOT / folder)}"
        for folder, place in PLACES.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and path.name != ".DS_Store"
    }
    assert wheel == product
    assert {"detection/weights/segmenter.onnx", "inspection/static/vendor/leaflet/leaflet.js"} <= wheel


def test_the_wheel_holds_every_static_file_that_a_template_names(wheel):
    named = {
        f"inspection/static/{name}"
        for template in (ROOT / "templates").rglob("*.html")
        for name in re.findall(r"""{% static ['"]([^'"]+\.\w+)['"]""", template.read_text())
    }
    assert named
    assert named <= wheel


def test_every_dependency_is_pinned_inside_its_range_and_to_no_host():
    lines = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if not line.startswith("#")]
    pins = [Requirement(line) for line in lines]  # an option, such as an index's address, does not parse
    assert not [pin for pin in pins if pin.url]
    for wanted in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        versions = [
            each.version for pin in pins if pin.name == canonicalize_name(wanted.name) for each in pin.specifier
        ]
        assert versions, f"{wanted.name} is not pinned: run scripts/lock"
        assert all(version in wanted.specifier for version in versions), f"{wanted}: run scripts/lock"
