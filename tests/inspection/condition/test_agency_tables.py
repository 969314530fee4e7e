import pytest
from django.core.management import CommandError, call_command

from inspection.condition import standards

TABLE = """
name = "County roads 2027"
kinds = ["road"]
width = "max"

[materials.asphalt.rules.linear]
name = "Cracking"
levels = [{ name = "Watch", rank = 1, under = 5 }, { name = "Seal", rank = 3 }]
"""


@pytest.fixture
def add(tmp_path, settings, monkeypatch):
    settings.STANDARDS_DIR = tmp_path / "standards"
    monkeypatch.setattr(standards, "FOLDERS", [standards.FOLDERS[0], settings.STANDARDS_DIR])

    def add(text, encoding="utf-8"):
        (tmp_path / "table.toml").write_text(text, encoding=encoding)
        call_command("add_standard", str(tmp_path / "table.toml"))

    return add


def test_an_agencys_table_grades_its_photos_and_cannot_be_swapped_under_them(make, add):
    add(TABLE, "utf-8-sig")
    add(TABLE.replace("\n", "\r\n"))
    survey = make.survey(make.asset(standard="county-roads-2027"))
    assert make.photo(survey, [8], mm_per_px=1).worst_level == survey.conditions.get().grade == "Seal"
    with pytest.raises(CommandError, match="Name this edition anew"):
        add(TABLE.replace("under = 5", "under = 9"))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("under = 5", "undr = 5", "unknown field `undr`"),
        ("under = 5", 'under = "5 mm"', r"Expected `float \| null`.*levels\[0\].under"),
        (", under = 5", "", "needs an upper limit"),
        ("rank = 3", "rank = 4", "engineer's decision"),
        ("rank = 3", "rank = 1", "must rise"),
        ("rules.linear", "rules.block", "must be a rule `linear`"),
        ("[materials.asphalt.r", '[materials.asphalt]\nindex = "pci"\n[materials.asphalt.r', "no deduct curve"),
        ('["road"]', '["road"', "line"),
    ],
)
def test_a_faulty_table_is_refused_with_its_cause(add, old, new, cause):
    with pytest.raises(CommandError, match=cause):
        add(TABLE.replace(old, new))
    assert len(standards.choices()) == 4
