import json
import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = [README, *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("detection/weights/*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)


def links(page):
    """The file and the anchor of each relative link."""
    targets = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose(page))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in targets]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
def test_every_link_leads_to_a_file_and_a_heading(page):
    assert [
        (path, anchor) for path, anchor in links(page) if not path.exists() or (anchor and anchor not in anchors(path))
    ] == []


@each_page
def test_every_row_of_a_table_has_its_headings_columns(page):
    for table in re.findall(r"(?:^\|.*\n)+", prose(page), re.MULTILINE):
        assert len({len(re.findall(r"(?<!\\)\|", row)) for row in table.splitlines()}) == 1, table


@each_page
def test_every_source_file_and_module_that_is_named_exists(page):
    text = page.read_text()
    paths = re.findall(r"[` ]((?:benchmarks|detection|inspection|scripts|tests)/[a-z_/.-]*[a-z/])(?=[` \n])", text)
    modules = [name.replace(".", "/") for name in re.findall(r"python -m ([\w.]+)", text)]
    assert [path for path in paths + modules if not ((ROOT / path).exists() or (ROOT / f"{path}.py").exists())] == []


def test_the_readme_leads_to_every_page():
    assert set(ROOT.glob("docs/*.md")) - {path for path, _anchor in links(README)} == set()


def test_every_dependency_has_its_licence_stated():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    names = {Requirement(line).name for line in project["dependencies"] + extras["team"] + extras["train"]}
    names |= set(json.loads((ROOT / "package.json").read_text())["dependencies"])
    assert names - set(re.findall(r"[\w@/.-]*\w", (ROOT / "docs" / "licences.md").read_text())) == set()
