"""A plug-in's mistakes are named as its own, and break nothing else."""

import shutil
from pathlib import Path

import pytest

from affray import Table
from tests.support.app import playing
from tests.support.fights import LISTED, SKIRMISH, Fight, affray, write
from tests.support.plugins import BRAWL, VOLLEY, install

PAIR = LISTED + '[[combatant]]\nname = "Ann"\nhero = true\n[[combatant]]\nname = "Og"\n'


@pytest.mark.parametrize(
    ("source", "saying"),
    [
        ("import no_such_module", "ModuleNotFoundError"),
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit(3)", "SystemExit"),
        ("class Brawl: pass", "must name a subclass of RuleSet"),
        (BRAWL.replace("def initiative", "def order"), "it has no initiative"),
    ],
)
def test_one_that_cannot_be_loaded_is_named_and_the_others_work(source, saying, monkeypatch):
    name = install(monkeypatch, source, "Brawl")
    result = affray("check", write(f'rules = "{name}"\n{PAIR}'))
    assert result.status != 0
    assert f"`{name}` could not be loaded" in result.err
    assert saying in result.err
    assert affray("check", write(SKIRMISH)).status == 0
    assert affray("schema").status == 0


@pytest.mark.parametrize(
    ("by_hand", "step"),
    [
        ("del Brawl.health_rules", "give it a `Health`"),
        (
            "Brawl.commands = [Command('punch', 'Punch', print, acted=True, step='combat')]",
            "write `punch` as an `Attack`",
        ),
        ("class Plain(Struct, frozen=True):\n    teeth: int = 3\nBrawl.sheet_type = Plain", "with a `Key`"),
    ],
)
def test_one_that_does_by_hand_what_the_kit_does_is_told_how_to_upgrade(by_hand, step, monkeypatch):
    name = install(monkeypatch, f"{BRAWL}\nfrom affray.ruleset import Command\n{by_hand}", "Brawl")
    result = affray("check", write(f'rules = "{name}"\n{PAIR}'))
    assert result.status != 0
    assert f"`{name}` must be upgraded" in result.err
    assert step in result.err


def test_a_released_save_opens_in_mid_punch_once_its_rule_set_is_upgraded(monkeypatch):
    install(monkeypatch, BRAWL, "Brawl", name="brawl")
    save = shutil.copy(Path(__file__).with_name("brawl-968e36e.jsonl"), "a.jsonl")
    assert "Al counts their teeth" in affray("export", save, "--as", "gm").out
    with Table.resume(save) as table:
        assert [one["teeth"] for one in table.state()["combatants"]] == [2, 1]
        assert table.state()["question"] == {"for": "Al", "options": ["duck", "stand"]}
        table.do("stand")
        assert [one["state"] for one in table.state()["combatants"]] == ["up", "down"]


def test_a_command_that_raises_is_refused_with_its_file_and_line_and_the_fight_goes_on(monkeypatch):
    name = install(monkeypatch, BRAWL.replace("return None if total < 4 else 1", "1 / 0"), "Brawl")
    line = BRAWL.splitlines().index("        return None if total < 4 else 1") + 1
    fight = Fight("", f'rules = "{name}"\n{PAIR}', dice="auto")
    fight.refuses("punch og", f"The rule set `{name}` failed at {name}.py:{line} (ZeroDivisionError")
    assert fight.do("damage og 1; next")["Og"]["teeth"] == 2
    assert f"`{name}` failed" in affray("simulate", "fight.toml", "--fights", 2, "--jobs", 1).err


async def test_the_screen_outlives_a_sheet_that_cannot_be_drawn(monkeypatch):
    source = BRAWL.replace("        lines = (Cell", "        1 / (sheet.teeth - 1)\n        lines = (Cell")
    name = install(monkeypatch, source, "Brawl")
    async with playing(Fight("damage ann 2", f'rules = "{name}"\n{PAIR}'), size=(120, 40)) as gm:
        assert name in gm.text
        assert "ZeroDivisionError" in gm.text


@pytest.mark.parametrize(("verb", "key"), [("note", "W"), ("special", "V"), ("camp", "."), ("hold", "d")])
def test_its_commands_and_keys_win_over_the_engines(verb, key, monkeypatch):
    source = BRAWL.replace('"punch [TARGET]"', f'"{verb} [TARGET]"')
    source += f"\nBrawl.commands = [__import__('msgspec').structs.replace(Brawl.commands[0], key='{key}')]"
    fight = Fight(f"{verb} og; roll 5; stand", f'rules = "{install(monkeypatch, source, "Brawl")}"\n{PAIR}')
    assert fight["Og"]["teeth"] == 2
    assert [one.verb for one in fight.seat.view().shortcuts if one.key == key] == [verb]


@pytest.mark.parametrize(
    ("right", "wrong", "saying"),
    [('"1d6!"', '"1dd6"', "is not dice notation"), ("harm(target, hit,", "harm(target, hit / 4,", "cannot hold")],
)
def test_a_bad_value_in_its_code_is_not_blamed_on_affray(right, wrong, saying, monkeypatch):
    name = install(monkeypatch, VOLLEY.replace(right, wrong), "Volley")
    result = affray("run", write(f'rules = "{name}"\n{PAIR}'), "--dice", "typed", "--script", "-", stdin="attack og\n4")
    assert f"`{name}`" in result.err
    assert saying in result.err
