"""The manual's examples run, and it leaves nothing out."""

import json
import os
import re
import shlex
import subprocess
import tomllib

import pytest

from affray import Table, read_encounter
from affray.base.paths import bundled_encounters
from affray.cli.arguments import make_parser
from affray.seats.local import LocalSeat
from affray_tui.screens.fight.keymap import DEFAULT_BINDINGS
from tests.support.app import playing
from tests.support.encounters import DESTINY
from tests.support.fights import AFFRAY, LISTED, ROOT, Fight, affray, write
from tests.support.terminal import Terminal

PAGES = {path: path.read_text(encoding="utf-8") for path in (*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md"))}


def block(page, language):
    return re.search(f"```{language}\n(.*?)```", PAGES[ROOT / page], re.DOTALL)[1]


@pytest.mark.parametrize(
    "page", ["README.md", "docs/5e.md", "docs/dungeon.md", "docs/position.md", "docs/reactions.md"]
)
def test_a_pages_encounter_loads_with_no_warning(page):
    result = affray("check", write(block(page, "toml")))
    assert (result.status, result.err) == (0, "")


def test_the_script_example_prints_what_it_shows():
    command, *shown = block("docs/commands.md", "console").splitlines()
    script, arguments = re.fullmatch(r"\$ printf '(.*)' \| affray (.*)", command).groups()
    write(block("README.md", "toml") + LISTED, "duel.toml")
    assert affray(*arguments.split(), stdin=script.replace("\\n", "\n")).out.splitlines() == shown


def test_the_odds_example_prints_what_it_shows():
    command, *shown = block("docs/odds.md", "console").splitlines()
    assert affray(*shlex.split(command)[2:]).out.splitlines() == shown


def test_the_python_example_runs(capsys):
    write(block("README.md", "toml"), "ambush.toml")
    exec(block("docs/saves.md", "python"), {})
    assert capsys.readouterr().out.startswith("Nobody here is called `nobody`")


@pytest.mark.parametrize("name", bundled_encounters())
def test_every_command_house_rule_and_ruling_is_in_the_manual(name):
    encounter = read_encounter(bundled_encounters()[name])
    handbook = LocalSeat(Table.start(encounter)).handbook()
    built_on = ["d20"] * (encounter.rules == "5e")
    manual = "".join(
        PAGES[ROOT / f"docs/{page}.md"]
        for page in (
            "commands",
            "map",
            "dungeon",
            "position",
            "effects",
            "reactions",
            "encounters",
            encounter.rules,
            *built_on,
        )
    )
    for term, _ in (*handbook.commands, *handbook.house_rules):
        assert f"`{term.split()[0]}" in manual
    assert all(f"| {ruling.id} |" in manual for ruling in handbook.rulings if ruling.id[0] not in "TEC")


def test_every_link_leads_somewhere():
    for path, text in PAGES.items():
        for link in re.findall(r"\]\(([^)#]+)", text):
            assert (path.parent / link).exists(), f"{path.name}: {link}"
        for link, anchor in re.findall(r"\]\(([^)#]*)#([^)]+)\)", text):
            headings = re.findall("^#+ (.*)", PAGES[(path.parent / link).resolve() if link else path], re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings], (
                f"{path.name}: {anchor}"
            )


@pytest.mark.parametrize(("page", "count"), [("docs/first-fight.md", 10), ("docs/dungeon.md", 4)])
async def test_a_tutorial_goes_as_its_page_says(page, count):
    name, seed = re.search(r"run (\S+) --seed (\d+)", block(page, "sh")).groups()
    steps = re.findall(r"^\| (`.*?`) \| `(.*?)` \|", PAGES[ROOT / page].split("\n## Exploring")[0], re.MULTILINE)
    assert len(steps) == count
    async with playing(LocalSeat(Table.start(read_encounter(bundled_encounters()[name]), seed=int(seed)))) as gm:
        for keys, words in steps:
            await gm.press(*keys.replace("Enter", "enter").replace("`", "").split())
            assert words in gm.text, keys


async def test_the_config_example_loads_and_its_page_lists_every_job(monkeypatch):
    monkeypatch.setenv("AFFRAY_CONFIG", str(write(block("docs/settings.md", "toml"), "config.toml")))
    async with playing(Fight()) as gm:
        assert ("Space next" in gm.text, "onfig" in gm.text) == (True, False)
    assert all(f"`{binding.job}`" in PAGES[ROOT / "docs/settings.md"] for binding in DEFAULT_BINDINGS)


@pytest.mark.parametrize("line", re.findall(r"^\| `(amend 4 .*?)`", PAGES[ROOT / "docs/replay.md"], re.MULTILINE))
def test_each_amend_example_plays(line):
    under_destiny = ("say a; say b; say c; attack thug; roll 1 2", DESTINY)
    fight = (
        Fight("say a; say b; say c; attack brute; roll 4; tank; roll 1") if "parry" in line else Fight(*under_destiny)
    )
    assert fight.table.do(line).startswith("Amended action 4")


def test_the_worked_example_of_amend_prints_what_it_shows():
    write(block("docs/replay.md", "toml"), "alley.toml")
    steps = re.findall(r"```console\n\$ (.*?)\n(.*?)```", PAGES[ROOT / "docs/replay.md"], re.DOTALL)
    assert len(steps) == 3
    for command, shown in steps:
        script, arguments = re.fullmatch(r"(?:printf|echo) '(.*)' \| affray (.*)", command).groups()
        result = affray(*arguments.split(), stdin=script.replace("\\n", "\n"))
        assert result.out + result.err == shown


def test_every_affray_command_in_the_manual_parses():
    texts = "\n".join(PAGES.values())
    lines = re.findall(r"`(?:scripts/)?affray ([^`\[|]+)`", texts) + re.findall(
        r"^(?:scripts/)?affray (.*)", texts, re.MULTILINE
    )
    assert len(lines) > 40
    parser, commands = make_parser()
    for line in lines:
        words = shlex.split(re.sub(r"\bN\b", "1", line.partition(" >")[0]).replace("SHELL", "bash"))
        assert words[0] in commands, line
        if words[1:]:
            parser.parse_args(words)


def test_the_architecture_names_files_that_exist():
    for name in re.findall(r"`([\w/]+\.py)`", PAGES[ROOT / "docs/architecture.md"]):
        assert (
            any(next(ROOT.glob(f"{top}/**/{name}"), None) for top in ("engine", "tui", "tests"))
            or (ROOT / name).exists()
        ), name


def test_the_example_rule_set_loads_by_its_entry_point_and_plays_saves_and_undoes():
    write(block("docs/rule-sets.md", "python"), "site/brawl.py")
    project = tomllib.loads(block("docs/rule-sets.md", "toml"))["project"]
    ((group, entries),) = project["entry-points"].items()
    write(f"Name: {project['name']}\nVersion: 1\n", "site/affray_brawl-1.dist-info/METADATA")
    points = "".join(f"{name} = {target}\n" for name, target in entries.items())
    write(f"[{group}]\n{points}", "site/affray_brawl-1.dist-info/entry_points.txt")
    write('rules = "brawl"\n[[combatant]]\nname = "Al"\nteeth = 1\n[[combatant]]\nname = "Bo"\nhero = true\nmight = 1')
    installed = {"PYTHONPATH": "site"}

    def play(file, script, *flags):
        command = [*AFFRAY, "run", file, "--dice", "typed", "--script", "-", "--json", *flags]
        done = subprocess.run(command, input=script, capture_output=True, text=True, env=os.environ | installed)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    asked = play("fight.toml", "condition bo angry +1\npunch\nroll 2", "--save", "a.jsonl")
    assert asked["question"] == {"for": "Al", "options": ["duck", "stand"]}
    with Terminal("run", "a.jsonl", env=installed) as terminal:
        terminal.wait_for("safe on a 6")
        terminal.send("d3\r")
        terminal.wait_for("unconscious")
    assert play("a.jsonl", "undo\nset al teeth 5")["combatants"][1]["teeth"] == 5
    for command, saying in (
        (["odds", "a.jsonl", "bo: punch al"], "hit"),
        (["simulate", "fight.toml"], "Wins for party"),
    ):
        assert saying in subprocess.check_output([*AFFRAY, *command], text=True, env=os.environ | installed)
    assert "no rule set `brawl` is installed" in affray("show", "a.jsonl").err


async def test_the_evening_goes_as_its_page_says():
    *_, name, _, seed = block("docs/evening.md", "sh").split()
    steps = re.findall(r"^\| `([^`]*)` \| `(.*?)` \|", PAGES[ROOT / "docs/evening.md"].split("\n## The next")[0], re.M)
    assert len(steps) == 8
    table = Table.start(read_encounter(bundled_encounters()[name]), seed=int(seed), save="a.jsonl")
    async with playing(LocalSeat(table)) as gm:
        for keys, words in steps:
            for _ in range(200 if keys in ("K", "N Enter 2") else 0):
                if "K camp" in gm.text:
                    break
                await gm.burst("enter" if gm.app.seat.view().question else "z")
            await gm.burst(*keys.replace("Enter", "enter").split())
            assert words in gm.text, keys
    assert affray("check", write(block("docs/evening.md", "toml"))).status == 0
