"""`affray tune`. Each test allows far more time than it needs, so that no result depends on the clock."""

import subprocess
import tomllib
from pathlib import Path
from unittest import mock

import pytest

from tests.support.fights import AFFRAY, affray, write
from tests.support.forms import FORMS

FIGHT = """# My ambush.
rules = "destiny"

[[combatant]]
name = "Ann"
count = 3
hero = true
veteran = true
body = 4   # They are strong.

[[combatant]]
name = "Chief"
body = 3

[[combatant]]
name = "Rat"
count = 2
"""
SMALL = FIGHT.replace("count = 3\n", "").replace("body = 3", "body = 1").replace("count = 2", "count = 1")
"""This one is tuned in a third of the time."""


def tune(*flags, text=SMALL, cores=1):
    # Each further worker would work out the same odds again, on a core that other tests need.
    with mock.patch("affray.base.system.cores", return_value=cores):
        return affray("tune", write(text), "--seed", 1, "--seconds", 600, *flags)


def party_wins(text):
    forecast = affray("simulate", write(text, "tuned.toml"), "--fights", 600, "--seed", 2, "--jobs", 1, "--json").json
    return forecast["wins"]["party"] / 600


def counts(text):
    return {one["name"]: one.get("count", 1) for one in tomllib.loads(text)["combatant"]}


@pytest.mark.parametrize(
    ("text", "goal", "low", "high"), [(FIGHT, "hard", 0.45, 0.7), (SMALL, "30%", 0.24, 0.36)], ids=["hard", "30%"]
)
def test_the_printed_fight_is_as_hard_as_was_asked_and_keeps_the_rest_of_the_file(text, goal, low, high):
    result = tune("--to", goal, text=text)
    assert low <= party_wins(result.out) < high
    assert result.out.startswith(text[: text.index('name = "Chief"')])
    assert "Choice 1 (printed)" in result.err
    assert Path("fight.toml").read_text() == text


def test_it_takes_foes_away_and_one_fewer_change_would_not_do():
    result = tune("--to", "deadly", "--counts-only", "--pin", "chief", text=FIGHT.replace("count = 2", "count = 14"))
    rats = counts(result.out)["Rat"]
    assert 0.1 <= party_wins(result.out) < 0.45
    assert party_wins(result.out.replace(f"count = {rats}\n", f"count = {rats + 1}\n")) < 0.14


def test_the_same_seed_gives_the_same_choices_on_any_cores_and_pinned_foes_stay():
    first, again = (tune("--to", "deadly", "--pin", "rats,chief", text=FIGHT, cores=cores) for cores in (1, 2))
    assert first == again
    assert list(counts(first.out).values())[:3] == [3, 1, 2]
    assert 'from = "bestiary"' in first.out


def test_new_foes_on_a_map_get_squares_and_may_come_from_the_gms_own_file():
    write('rules = "destiny"\n[[combatant]]\nname = "Bear"\nbody = 3\n', "shelf/beasts.toml")
    text = FIGHT.replace("\n\n", '\nmap = """\n.....\n.....\n....."""\nparty_at = "a1"\n\n', 1) + 'at = ["e1", "e2"]\n'
    result = tune("--to", "deadly", "--pin", "rat", "--pin", "chief", "--bestiary", "shelf/beasts", text=text)
    added = tomllib.loads(result.out)["combatant"][-1]
    assert (added["from"], len(added["at"])) == ("shelf/beasts.toml", added["count"])
    assert affray("check", write(result.out, "tuned.toml")).err == ""


def test_a_fight_that_is_right_already_is_printed_as_it_is():
    hard = tune("--to", "hard").out
    result = tune("--to", "hard", text=hard)
    assert (result.out, "no change" in result.err) == (hard, True)


def test_a_verdict_that_cannot_be_reached_is_said_plainly_and_prints_nothing():
    result = tune("--to", "deadly", "--counts-only", "--pin", "rat,chief", text=FIGHT)
    assert (result.status, result.out) == (1, "")
    assert "No change to the foes was found that makes this fight deadly" in result.err


def test_the_party_may_come_from_another_file_and_is_not_written_in():
    heroes, foes = SMALL.split('[[combatant]]\nname = "Chief"')
    text = f'rules = "destiny"\n[[combatant]]\nname = "Chief"{foes}'
    assert "add --party FILE" in tune("--to", "hard", text=text).err
    assert "Ann" not in counts(tune("--to", "hard", "--party", write(heroes, "party.toml"), text=text).out)


@pytest.mark.parametrize(
    ("flags", "saying"),
    [
        (("--to", "hrad"), "did you mean `hard`?"),
        (("--to", "0.6"), "a percent from 1 to 99"),
        (("--to", "hard", "--pin", "cheif"), "did you mean `Chief`?"),
        (("--to", "hard", "--bestiary", "old-bridge"), "uses `grit`"),
    ],
)
def test_bad_input_names_the_fix(flags, saying):
    result = tune(*flags)
    assert (result.status, saying in result.err) == (1, True), result.err


def test_a_new_foe_joins_the_side_that_the_others_are_on():
    text = SMALL.replace("body = 1", 'side = "sewer"').replace("count = 1", 'side = "sewer"')
    added = tomllib.loads(tune("--to", "deadly", "--pin", "rat,chief", text=text).out)["combatant"][-1]
    assert (added["from"], added["side"]) == ("bestiary", "sewer")


def test_write_changes_the_file_itself_and_like_a_redirect_keeps_every_other_byte():
    form, text = FORMS["all at once"], SMALL.replace("My", "Zoë's")
    flags = ("--to", "fair", "--counts-only", "--pin", "chief")
    wanted = form(tune(*flags, text=text).out)
    command = [*AFFRAY, "tune", write(form(text)), "--seed", "1", "--seconds", "600", *flags]
    assert subprocess.run(command, capture_output=True).stdout == wanted != form(text)
    result = tune(*flags, "--write", text=form(text))
    assert (result.status, result.out, Path("fight.toml").read_bytes()) == (0, "", wanted)
    assert "Choice 1 (written)" in result.err


def test_write_refuses_a_bundled_file_and_a_read_only_one_before_it_searches():
    write(FIGHT).chmod(0o444)
    assert "is read-only" in affray("tune", "fight.toml", "--to", "hard", "--write").err
    assert "cannot change a bundled file" in affray("tune", "old-bridge", "--to", "hard", "--write").err


def test_output_that_is_sent_to_the_file_itself_is_refused():
    with write(FIGHT).open("a") as same:
        result = subprocess.run([*AFFRAY, "tune", "fight.toml", "--to", "hard"], stdout=same, stderr=subprocess.PIPE)
    assert (b"--write" in result.stderr, Path("fight.toml").read_text()) == (True, FIGHT)


@pytest.mark.parametrize(
    ("rules", "hero", "boss", "change"),
    [
        ("grit", 'weapon = "katana"', 'grit = "d4"\nweapon = "spear"', "GRIT d8 (was d4)"),
        (
            "d20",
            'hp = 9\nweapon = { name = "Axe", damage = "1d8" }',
            'hp = "4d8"\nweapon = { name = "Axe", damage = "1d8" }',
            "(was 4d8)",
        ),
    ],
)
def test_a_lone_boss_is_eased_in_any_game_by_the_health_that_it_starts_with(rules, hero, boss, change):
    ann = f'[[combatant]]\nname = "Ann"\nhero = true\nveteran = true\n{hero}\n'
    path = write(f'rules = "{rules}"\n{ann}[[combatant]]\nname = "Boss"\n{boss}\n')
    assert change in affray("tune", path, "--to", "fair", "--counts-only", "--seed", 1, "--seconds", 60).err
