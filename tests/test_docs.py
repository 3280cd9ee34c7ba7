"""The manual's examples run, and it leaves nothing out."""

import re

import pytest

from affray import Table, read_encounter
from affray.paths import bundled_encounters
from affray.seat import LocalSeat
from support import LISTED, ROOT, affray, write

PAGES = {path: path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *(ROOT / "docs").glob("*.md"))}


def block(page, language):
    return re.search(f"```{language}\n(.*?)```", PAGES[ROOT / page], re.DOTALL)[1]


def test_the_readmes_encounter_loads_with_no_warning():
    result = affray("check", write(block("README.md", "toml")))
    assert (result.status, result.err) == (0, "")


def test_the_script_example_prints_what_it_shows():
    command, *shown = block("docs/commands.md", "console").splitlines()
    script, arguments = re.fullmatch(r"\$ printf '(.*)' \| affray (.*)", command).groups()
    write(block("README.md", "toml") + LISTED, "duel.toml")
    assert affray(*arguments.split(), stdin=script.replace("\\n", "\n")).out.splitlines() == shown


def test_the_python_example_runs(capsys):
    write(block("README.md", "toml"), "ambush.toml")
    exec(block("docs/saves.md", "python"), {})
    assert capsys.readouterr().out.startswith("Nobody here is called `nobody`")


@pytest.mark.parametrize("name", bundled_encounters())
def test_every_command_house_rule_and_ruling_is_in_the_manual(name):
    encounter = read_encounter(bundled_encounters()[name])
    handbook = LocalSeat(Table.start(encounter)).handbook()
    manual = "".join(PAGES[ROOT / f"docs/{page}.md"] for page in ("commands", "encounters", encounter.rules))
    for term, _ in (*handbook.commands, *handbook.house_rules):
        assert f"`{term.split()[0]}" in manual
    assert all(f"| {ruling.id} |" in manual for ruling in handbook.rulings if not ruling.id.startswith("T"))


def test_every_link_leads_somewhere():
    for path, text in PAGES.items():
        for link in re.findall(r"\]\(([^)#]+)", text):
            assert (path.parent / link).exists(), f"{path.name}: {link}"
