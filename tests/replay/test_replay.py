"""Replays, recaps and exports."""

import codecs
import csv
import hashlib
import io
import re
import subprocess
from html.parser import HTMLParser
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from affray import Table
from affray.base.paths import example_saves
from affray.frontend.start import Replaying
from affray.replay.source import FileSource
from affray.views.past import Viewpoint
from tests.support.app import playing
from tests.support.encounters import BS, DESTINY, EXCHANGE
from tests.support.fights import AFFRAY, BRUTE, KIRA, LISTED, Fight, affray, changed
from tests.support.terminal import Terminal

FIGHT = f"{EXCHANGE}; next; attack thug; roll 10 10; next; attack moss; roll 1; kill thug"
FORMATS = ("md", "html", "csv", "json")


def replay(script=FIGHT, encounter=DESTINY, **options):
    fight = Fight(script, encounter, save="a.jsonl")
    return fight, playing(Replaying(FileSource(Path("a.jsonl"), pytest.fail)), **options)


def at(screen):
    return int((re.search(r"action (\d+) of", screen.text) or (0, 0))[1])


async def test_it_steps_by_action_turn_round_and_key_moment_in_both_directions():
    _, app = replay()
    async with app as screen:
        for keys, action in [
            (["right"], 1), (["."], 2), (["."], 4), (["left"], 3), (["]"], 6), (["k"], 7), (["k"], 10), (["K"], 7),
            (["["], 6), ([","], 4), (["end"], 10), (["home"], 0), (["g", "2", "enter"], 6), ([":", "3", "enter"], 3),
        ]:  # fmt: skip
            await screen.press(*keys)
            assert at(screen) == action, keys
        assert "Moss takes 2 damage" in screen.text
        assert "Rat attacks" not in screen.text
        assert re.search("●.*┼.*x.*X", screen.text)


async def test_it_plays_at_a_chosen_speed_and_stops_at_the_end():
    _, app = replay()
    async with app as screen:
        await screen.press("+", "+", "+", "space")
        await screen.wait_for("Paused 8×: action 10 of 10")


async def test_it_searches_and_keeps_to_one_combatant():
    _, app = replay()
    async with app as screen:
        await screen.press("/", *"RAT attacks", "enter")
        assert (at(screen), "Match 1 of 2" in screen.text) == (5, True)
        await screen.press("n")
        assert at(screen) == 9
        await screen.press("home", "f", "4", "right")
        assert (at(screen), "Log of Rat" in screen.text, "Thug attacks" in screen.text) == (5, True, False)


async def test_it_can_be_watched_as_a_player():
    _, app = replay(f"note a secret; hide rat; {EXCHANGE}")
    async with app as screen:
        await screen.press("end")
        assert all(words in screen.text for words in ("Rat attacks", "Body 2 (9, 9)"))
        await screen.press("w", "3")
        assert all(words not in screen.text for words in ("Rat", "(9, 9)", "secret"))
        assert "Someone attacks Moss" in screen.text


async def test_it_follows_a_fight_in_play_and_its_undo():
    fight, app = replay("next")
    async with app as screen:
        await screen.press("end")
        fight.do("attack moss; roll 8 1")
        await screen.wait_for("Moss takes 1 damage")
        fight.do("undo; undo")
        await screen.wait_for("the set-up, of 0 actions")


async def test_playing_on_starts_a_new_save_and_leaves_the_old_one():
    fight, app = replay()
    before = Path("a.jsonl").read_bytes()
    async with app as screen:
        await screen.press(":", "3", "enter", "p", "n")
        (save,) = Path("kept").iterdir()
        assert Table.read(save).state(at=3) == fight.table.state(at=3)
        assert (Table.read(save).state()["actions"], Path("a.jsonl").read_bytes()) == (4, before)
    assert affray("run", "a.jsonl", "--at", 3, "--script", "-", "--json").json == fight.table.state(at=3)


async def test_a_live_fight_opens_its_replay_its_recap_and_its_branches():
    fight = Fight(f"{EXCHANGE}; undo; undo; undo; prep", DESTINY)
    async with playing(fight) as gm:
        await gm.press("R", "right", "c")
        assert "Turning point" in gm.text
        await gm.press("x", "q", "B", "enter")
        assert all(words in gm.text for words in ("branch 1", "Thug attacks Moss", "return to it"))
        await gm.press("enter")
        assert (fight.state["actions"], "Back on that branch" in gm.text) == (5, True)


async def test_the_home_screen_replays_an_example_and_a_save():
    Fight(EXCHANGE, DESTINY, save="kept/a.jsonl").table.close()
    async with playing() as gm:
        await gm.press("r")
        assert "of 5 actions" in gm.text
        await gm.press("q", "down", "enter", "end")
        assert "The fight ends in round" in gm.text


def test_the_command_needs_no_leave_to_write():
    Fight(FIGHT, DESTINY, save="a.jsonl")
    Path("a.jsonl").chmod(0o400)
    before = Path("a.jsonl").stat().st_mtime_ns
    with Terminal("replay", "a.jsonl", "--at", 3) as terminal:
        terminal.wait_for("action 3 of 10")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
    assert Path("a.jsonl").stat().st_mtime_ns == before
    assert "needs a terminal" in affray("replay", "a.jsonl").err


def test_a_follower_waits_for_a_line_to_be_whole_and_survives_the_file_being_cut():
    Fight(EXCHANGE, DESTINY, save="whole.jsonl")
    data, growing = Path("whole.jsonl").read_bytes(), Path("a.jsonl")
    ends = [match.end() for match in re.finditer(b"\n", data)]
    growing.write_bytes(data[: ends[1]])
    source = FileSource(growing, pytest.fail)
    for size, length in ((ends[2] - 9, 1), (ends[4], 3), (len(data), 6), (ends[3], 2)):
        growing.write_bytes(data[:size])
        source.refresh()
        assert source.timeline(Viewpoint()).length == length


def test_a_branch_is_never_shown_as_a_player():
    fight = Fight("note the butler; undo; next", DESTINY, save="a.jsonl")
    assert fight.seat.source().timeline(Viewpoint("moss")).branches == ()
    assert all(
        "Only the GM" in affray(command, "a.jsonl", "--as", "moss", "--branch", 1).err
        for command in ("show", "export", "replay")
    )


def test_criticals_and_fumbles_are_key_moments():
    fight = Fight("attack bo; roll 6 6; roll 1; roll 3 3; roll 1 1; next; attack ada; roll 1 1", BS)
    assert [(mark.entry, mark.kind) for mark in fight.seat.source().timeline(Viewpoint()).marks] == [
        (1, "critical"),
        (3, "critical"),
    ]


def recap(script, encounter=DESTINY, *flags):
    Fight(script, encounter, save="r.jsonl")
    told = affray("export", "r.jsonl", "--format", "json", *flags).json["recap"]
    return told, {one["name"]: one for one in told["combatants"]}


def test_the_recap_has_harm_knockouts_the_turning_point_and_luck():
    told, records = recap(FIGHT)
    assert [(one["dealt"], one["took"], one["felled"]) for one in records.values()] == [
        (5, 3, ["Thug"]),
        (2, 5, []),
        (1, 0, []),
    ]
    assert [one["text"] for one in told["knockouts"]] == ["Thug is knocked out by Moss", "Thug is killed"]
    assert records["Moss"]["luck"] == {"dice": 4, "rolled": 29, "expected": 22, "verdict": "lucky"}


def test_the_turning_point_is_the_biggest_swing_to_the_side_that_ends_ahead():
    told, _ = recap("thug: attack moss; roll 8 1; attack thug; roll 10 10; moss: attack rat; roll 8 1")
    assert told["turning_point"] == {"action": 2, "round": 1, "text": "Moss attacks Thug. Thug falls unconscious."}


def test_harm_that_destiny_undid_was_never_dealt():
    told, records = recap("thug: attack moss; roll 10 10; next; destiny moss")
    assert (records["Thug"]["dealt"], records["Moss"]["took"], told["knockouts"]) == (0, 0, [])


def test_where_low_is_good_low_dice_are_lucky():
    _, records = recap("; ".join(["check lure; roll 1"] * 3), LISTED + KIRA + BRUTE)
    assert records["Kira"]["luck"]["verdict"] == "very lucky"


@pytest.mark.parametrize("form", FORMATS)
def test_a_players_export_is_the_same_whatever_the_secrets(form):
    secret = (
        'notes = "Rotten"\n'
        + DESTINY.replace("body = 2\n[[", "body = 2\ndestiny = 2\n[[")
        + '[[combatant]]\nname = "Eel"\nhidden = true'
    )
    Fight("attack thug; roll 10 10; next; attack moss; roll 1", DESTINY, save="a.jsonl", seed=1)
    Fight(
        "note hm; eel: check mind; roll 9; attack thug; roll 10 10; undo; redo; next; attack moss; roll 7",
        secret,
        save="b.jsonl",
        seed=2,
    )
    a, b = (affray("export", name, "--format", form, "--as", "moss").out for name in ("a.jsonl", "b.jsonl"))
    assert a == b
    assert " takes 4 damage" in a
    assert "Eel" in affray("export", "b.jsonl", "--format", form, "--as", "gm").out
    for flags in [(), ("--campaign",), ("--at", 0), *([("--recap",)] if form != "csv" else [])]:
        a, b = (affray("export", name, "--format", form, *flags) for name in ("a.jsonl", "b.jsonl"))
        assert a.out == b.out == affray("export", "b.jsonl", "--format", form, *flags, "--as", "spectator").out
        assert "`--as gm`" in b.err


def test_only_the_gm_exports_a_branch_and_a_hero_called_spectator_is_not_the_default():
    Fight("rename moss Spectator; whisper spectator Psst; note hm; undo", DESTINY, save="a.jsonl")
    assert "Psst" not in affray("export", "a.jsonl").out
    assert "add --as gm" in affray("export", "a.jsonl", "--branch", 1).err
    assert "note: hm" in affray("export", "a.jsonl", "--branch", 1, "--as", "gm").out


NAME = '=cmd|<img src=x onerror=alert(1)> **b** [a](http://x.io) @all `c` &amp; "q", www.x.io'


def hostile(form):
    name = f"name = '{NAME}'"
    Fight(
        "prep; say 1. # <script>",
        f"title = '{NAME}'\nnotes = '{NAME}'\n" + LISTED + changed(KIRA, name) + BRUTE,
        save="a.jsonl",
    )
    return affray("export", "a.jsonl", "--format", form, "--as", "gm").out


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


def test_names_and_notes_stay_text_in_html_and_it_fetches_nothing():
    page = Page(hostile("html"))
    assert page.text.count(NAME) >= 5
    assert not page.tags & {"img", "script", "link"}
    assert not page.attributes & {"src", "onerror"}


def test_names_and_notes_stay_text_in_markdown():
    page = Page(MarkdownIt("gfm-like").render(hostile("md")))
    assert page.text.replace("\u200b", "").count(NAME) >= 4
    assert "@all" not in page.text
    assert page.tags <= {"h1", "h2", "p", "ul", "li", "strong", "code", "blockquote"}


def test_no_cell_of_a_csv_is_a_formula():
    rows = list(csv.DictReader(io.StringIO(hostile("csv"))))
    assert rows[-2]["subject"] == f"'{NAME}"
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row.values())


@pytest.mark.parametrize(
    "name",
    ["1. Orc", "100. Orc", "123456789) Orc", "2024.", "- Orc", "+ Orc", "# Orc", "> Orc", "---", "===", "[ ] Orc"],
)
def test_a_name_that_begins_like_a_markdown_block_stays_text(name):
    encounter = f'notes = "First\\n{name}\\n\\n{name}"\n' + changed(KIRA, f'name = "{name}"') + BRUTE
    Fight("", encounter, save="a.jsonl", dice="auto")
    rendered = MarkdownIt("gfm-like").render(affray("export", "a.jsonl", "--as", "gm").out)
    page = Page(rendered)
    assert page.tags <= {"h1", "h2", "p", "ul", "li", "strong", "blockquote", "br"}
    assert f"{name} rolls initiative" in page.text
    assert f"First\n{name}\n{name}\n" in page.text


def test_a_csv_tells_excel_that_it_is_utf_8():
    data = subprocess.check_output([*AFFRAY, "export", "example-grit", "--format", "csv"])
    assert data.startswith(codecs.BOM_UTF8 + b"action,round,")
    assert "(6) − 1 Lamp pole" in data.decode("utf-8-sig")


EXAMPLES = {
    "example-bs": ("d20f3ce0565b", 18, 6),
    "example-destiny": ("8ccb8b299bdd", 24, 5),
    "example-grit": ("560dbef9c12b", 43, 7),
}
"""The start of each one's hash, its actions and its rounds."""


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_opens_as_it_was_recorded_and_is_never_played_into(name):
    path = example_saves()[name]
    before, state = path.read_bytes(), Table.read(path).state()
    assert (hashlib.sha256(before).hexdigest()[:12], state["actions"], state["round"], state["ended"]) == (
        *EXAMPLES[name],
        True,
    )
    assert all(affray("export", name, "--format", form).status == 0 for form in FORMATS)
    assert affray("run", name, "--script", "-", "--json", stdin="undo").json["ended"] is False
    assert path.read_bytes() == before


@pytest.mark.parametrize("command", ["replay", "export", "simulate", "show"])
def test_a_save_from_a_newer_version_is_refused_by_name(command):
    Path("new.jsonl").write_text('{"affray": 99, "hologram": true}\n')
    result = affray(command, "new.jsonl")
    assert (result.status, "new.jsonl: this save is format 99" in result.err) == (1, True)
