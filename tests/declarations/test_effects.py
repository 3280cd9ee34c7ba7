"""Mistakes in effects are found as the file is read, and no file can make the engine loop or flood the save."""

import json
from pathlib import Path

import jsonschema
import pytest
import tomli

from affray.base import limits
from tests.support.effects import event, play, scene, special
from tests.support.fights import ROOT, affray, warnings, write


def mistakes(text):
    result = affray("check", write(text))
    assert result.status == 1, result.out
    return result.err.splitlines()


@pytest.mark.parametrize(
    ("more", "key", "saying"),
    [
        (special(do="damge target 1"), "damge", "did you mean `damage`"),
        (special(do="damage nobody 1"), "nobody", "Nobody here is called `nobody`"),
        (special(do="damage target lots"), "lots", "how much"),
        (special(do="party"), '"party"', "may not reach a file"),
        (special(do="seat guest sam gm"), "guest", "may not reach a file, a seat"),
        (special(do="add imp from foes.toml"), "imp", "cannot read a file"),
        (special(do="set turn self"), "set turn", "cannot set the turn"),
        (special(do="terrain z9 wall"), "z9", "no square"),
        (special(do="damage target half"), "half", "belongs in `else`"),
        (special(do="say Hm", resist="luck"), "luck", "is not a stat"),
        (special(do="say Hm", resist="dex"), "resist", "nothing to beat"),
        (special(do="say Hm", else_="say No"), "else", "needs a `resist`"),
        (special(do="say Hm", area="circle 2"), "circle", "burst N"),
        (special(do="say Hm", area="cone 2", when="turn start"), "cone", "must be a burst"),
        (special(do="say Hm", when="bitten"), "bitten", "not one of"),
        (special(do="say Hm", targets="elves"), "elves", "Nobody here is called"),
        (special(do="say Hm", save="dex dc 9"), "save", "did you mean `resist`"),
        (special(do="say Hm", weapon={"name": "Fire"}), "Fire", "needs a `damage`"),
        (special(do="say Hm") + "ac = 12\n", "ac = 12", "belongs to a combatant"),
        (special(), "[[combatant.special]]", "does nothing"),
        (event("dawn", do="say Hm"), "dawn", "`round N`"),
        (event("elf falls", do="say Hm"), "elf falls", "Nobody here is called"),
        (event("enter z9", do="say Hm"), "z9", "no square"),
        (event("round 2", do="damage target 1"), "[[event]]", "has no target"),
        (event("round 2", do="roll 1d6"), "1d6", "Say who"),
        ('[condition.hexed]\nends = "luck"\n', "luck", "is not a stat"),
        ('[condition.hexed]\nduration = "ages"\n', "ages", "for 3 rounds"),
        (
            '[[combatant.special]]\nname = "A"\ndo = [\n  "say Hm",\n  "heel self 1",\n]\n',
            "heel",
            "did you mean `heal`",
        ),
    ],
)
def test_a_mistake_is_reported_at_its_own_line(more, key, saying):
    text = scene(top=more)
    line = max(number for number, one in enumerate(text.splitlines(), 1) if key in one)
    (found,) = mistakes(text)
    assert found.startswith(f"fight.toml:{line}: ") and saying in found


def test_a_mistake_in_an_included_definition_names_that_file():
    write('rules = "d20"\n\n[condition.hexed]\ndo = "damge self 1"\n', "more.toml")
    assert mistakes(scene().replace('"conditions"', '"more.toml"'))[0].startswith("more.toml:4: ")


def test_lines_that_depend_on_the_moment_are_no_mistakes():
    lines = ["clear target poisoned", "revive self", "reveal self", "damage failed 1", "damage h1-j5 1", "heal imp* 1"]
    assert warnings(scene(top=special(do=lines) + event("round 2", do="add new Imp x2"))) == []


def test_effects_may_be_written_as_people_write_them():
    loose = (
        '[[Combatant.Specials]]\nName = "Breath"\nArea = "Cone 15 ft"\nRecharge = "5-6"\nResist = "check DEX DC 12"\n'
    )
    loose += 'do = """\nDamage Target 2\n:say Hot\n"""\n[Conditions.Hexed]\n"skips turn" = "yes"\n'
    clean = special("Breath", area="cone 3", recharge=5, resist="DEX DC 12", do=["Damage Target 2", "say Hot"])
    clean += "[condition.Hexed]\nskips_turn = true\n"
    loose = loose.replace("Combatant.", "combatant.")
    assert len({affray("check", write(scene(top=text)), "--json").out for text in (loose, clean)} - {""}) == 1
    assert affray("check", write(scene(top=loose))).err == ""


def test_the_manuals_example_loads_with_no_warning_and_fits_the_schema():
    page = (ROOT / "docs/effects.md").read_text(encoding="utf-8")
    text = page.partition("```toml\n")[2].partition("```")[0]
    schema = json.loads(affray("schema").out)
    assert warnings(text) == []
    jsonschema.validate(tomli.loads(text), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(tomli.loads(text.replace("recharge = 5", "recharge = 9")), schema)
    fight = play(top='[[combatant]]\nname = "Troll"\n', rules="destiny")
    for line in page.partition("```text\n")[2].partition("```")[0].splitlines():
        assert fight.table.do(line) == ""


@pytest.mark.parametrize(
    ("more", "saying"),
    [
        (special(do=["say Hm"] * 21), "limit of 20 lines"),
        (special(do="say " + "m" * 400), "limit of 400 characters"),
        ("".join(special(f"S{n}", do="say Hm") for n in range(21)), "limit of 20"),
        ("".join(event("round 2", f"E{n}", do="say Hm") for n in range(201)), "limit of 200"),
        ("".join(f"[condition.c{n}]\n" for n in range(201)), "limit of 200"),
        ('[[combatant]]\nname = "Rat"\ncount = 300\n' + special(do=["say Hm"] * 20), "5,000 lines"),
        (special(do="say Hm", area="burst 31"), "30 or less"),
    ],
    ids=range(7),
)
def test_a_file_past_a_limit_is_refused(more, saying):
    assert saying in mistakes(scene(top=more))[0]


@pytest.mark.parametrize(
    "rat",
    [
        special(when="hurt", do=["heal all 5", "damage all 1"]),
        special(when="hurt", do=["add rat x20", "damage rat* 1"]),
        special(when="hurt", do=["say " + "m" * 390] * 19 + ["damage rat* 1"]),
    ],
    ids=["each sets off all", "each adds more", "each talks"],
)
def test_effects_that_feed_on_each_other_stop_and_the_gm_is_told(rat):
    top = f'[[combatant]]\nname = "Rat"\ncount = 30\nhp = 9999\n{rat}'
    fight = play(top=top, ground="", save="a.jsonl", dice="auto")
    before = Path("a.jsonl").stat().st_size
    fight.do("damage rat 1 1")
    assert Path("a.jsonl").stat().st_size - before < 2 * limits.BYTES_IN_AN_ACTION
    assert any("as much as one action may" in text for text in fight.state["reminders"])
    assert fight.do("next").state["turn"] == "Bram"


@pytest.mark.parametrize("key", ["speed = 4", "size = 2", 'temperament = "holds post"'])
def test_a_combatants_key_below_a_special_is_to_be_moved_up(key):
    text = f'[[combatant]]\nname = "Imp"\n[[combatant.special]]\nname = "Nip"\ndo = "damage target 1"\n{key}'
    assert "belongs to a combatant; move it above" in affray("check", write(text)).err


def test_a_duration_in_a_file_takes_the_words_that_a_command_does():
    text = '[condition.dazed]\nmodifiers = "-1"\nduration = "until end of its turn"\n[[combatant]]\nname = "Imp"'
    assert affray("check", write(text)).status == 0
