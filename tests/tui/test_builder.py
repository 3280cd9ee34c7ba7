"""The builder, by keys. Each burst of keys arrives at once, as it does over SSH."""

import contextlib
import os
import random
import tomllib
from functools import partial
from pathlib import Path

import pytest

from affray import AffrayError, read_encounter
from affray.base.paths import bundled_encounters
from affray.encounter.schema import rule_set_schema
from affray.forms.shapes import forms_of
from affray.frontend.builder.builder import Builder
from affray.frontend.builder.map_editor import MapEditor
from affray.frontend.builder.pages import ABOUT, page_at
from affray.frontend.start import Building
from tests.support.app import click, drag, paste, playing
from tests.support.fights import KIRA, SKIRMISH, affray, write
from tests.support.random_input import with_mistakes
from tests.support.terminal import Terminal

GAMES = ("grit", "destiny", "bs", "d20")


def editing(text=SKIRMISH, **options):
    """A forecast keeps every core busy, so this builder makes none. One that is opened from home does."""
    builder = Builder.open(str(write(text)))
    builder.forecast = lambda: None
    return playing(Building(builder), **options)


def saved(name="fight.toml"):
    return tomllib.loads(Path(name).read_text())


async def go_to(gm, label):
    """Move down to the line with this label."""
    for _ in range(60):
        if any(line.startswith(f"▸ {label}") for line in gm.lines):
            return
        await gm.burst("down")
    pytest.fail(f"no field {label!r} in:\n{gm.text}")


async def test_a_new_fight_with_an_archer_and_a_foe_from_the_bestiary_is_made_and_played_in_one_burst():
    async with playing() as gm:
        archer = ("h", *"Wren", *["down"] * 6, "enter", *"Bow", *["down"] * 7, *"60 ft", "enter", "escape")
        await gm.burst("n", *"The Ford", "enter", *archer, "b", *"archer x2", "enter", "g", "enter")
        assert sorted(one.name for one in gm.app.seat.view().combatants) == ["Fowler 1", "Fowler 2", "Wren"]
    assert affray("check", "the-ford.toml").status == 0
    assert read_encounter("the-ford.toml").combatants[0].sheet.weapon.range == 12
    assert saved("the-ford.toml")["combatant"][1] == {"name": "Fowler", "from": "bestiary", "count": 2}


async def test_budgets_and_mistakes_are_live_and_a_field_has_a_cursor():
    async with editing(KIRA) as gm:
        await gm.burst("down", "enter", "home", *"Lady ", "end", "left", "backspace", paste("nd\x1br"), "down", "8")
        await gm.wait_for("d8 stats        2 of 1     ! 1 over")
        assert "Lady Kindra" in gm.text
        await go_to(gm, "More")
        await gm.burst("enter")
        await go_to(gm, "Speed")
        await gm.burst(*"fast")
        await gm.wait_for("speed must be a whole number")


@pytest.mark.parametrize("rules", GAMES)
def test_every_key_of_the_schema_has_a_field(rules):
    builder, reached = Builder.new(rules), set()

    def visit(path):
        page = page_at(builder, path)
        if page.adds:
            visit(builder.add(path, "Thing"))
        for field in () if page.adds else page.fields:
            reached.add(tuple(key for key in field.path if key != "Thing" and isinstance(key, str) and key[0] != "\0"))
            if field.kind == "page":
                visit(field.path)

    def keys_in(schema, path):
        for form in forms_of(schema):
            for key, inner in form.get("properties", {}).items():
                yield (*path, key)
                yield from keys_in(inner, (*path, key))
            for inner in (form.get("items"), form.get("additionalProperties")):
                yield from keys_in(inner, path) if inner else ()

    for path in (builder.add_character(hero=False), ("event",), ("condition",), ("house_rules",), ABOUT):
        visit(path)
    wanted = {path for path in keys_in(rule_set_schema(rules), ()) if path[1:]}
    assert wanted - reached == set()
    assert len(wanted) > 70


@pytest.mark.parametrize("name", bundled_encounters())
async def test_opening_its_pages_and_saving_changes_no_byte(name):
    data = bundled_encounters()[name].read_bytes()
    async with editing(data) as gm:
        await gm.burst("h", "ctrl+z", "up", "enter", "down", "down", "escape", "r", "escape", "a", "escape", "ctrl+s")
        await gm.wait_for("Saved")
    assert Path("fight.toml").read_bytes() == data


async def test_a_change_keeps_comments_line_ends_and_includes_even_if_the_field_is_emptied_first():
    write(KIRA, "party.toml")
    text = '# Top.\r\ninclude = ["party.toml"]\r\n\r\n'
    text += '# A foe.\r\n[[combatant]]\r\nname = "Orc"\r\ncount = 2  # Two.\r\ngrit = "d8"\r\n'
    async with editing(text) as gm:
        await gm.burst("down", "down", "enter", "down", "backspace", *"1d4", "ctrl+s")
    assert Path("fight.toml").read_bytes().decode() == text.replace("= 2", '= "1d4"')


async def test_a_special_an_event_a_condition_and_a_house_rule_are_made_by_keys():
    async with editing() as gm:
        await gm.burst("down", "down", "enter")
        await go_to(gm, "Specials")
        await gm.burst("enter", "a", *"Venom", "enter", *"hit", "down", *"condition target sick", "enter", *"say Hiss")
        await gm.burst(*["escape"] * 3, "c", "a", *"sick", "enter", "down", *"damage self 1", "escape", "escape")
        await gm.burst("e", "a", *"Bell", "enter", *"round 3", "down", *"say Dong", "escape", "escape")
        await gm.burst("r", "r", "enter", "ctrl+s")
    written = saved()
    assert written["combatant"][1]["special"] == [
        {"name": "Venom", "when": "hit", "do": ["condition target sick", "say Hiss"]}
    ]
    assert (written["condition"], written["house_rules"]) == (
        {"sick": {"do": ["damage self 1"]}},
        {"initiative": "rules"},
    )
    assert written["event"] == [{"name": "Bell", "when": "round 3", "do": ["say Dong"]}]
    assert affray("check", "fight.toml").err == ""


async def test_a_foe_from_a_bestiary_keeps_its_reference_when_renamed_and_is_copied_in_when_its_special_changes():
    async with editing('[[combatant]]\nname = "Trapper"\nfrom = "bestiary"\n') as gm:
        before = read_encounter("fight.toml")
        await gm.burst("down", "enter", *"Caw", "down", "down", "4", "ctrl+s")
        assert saved()["combatant"] == [{"name": "Caw", "from": "bestiary", "like": "Trapper", "grit": "d4"}]
        await go_to(gm, "Specials")
        await gm.burst("enter", "enter", *"Snare", "ctrl+s")
    after = read_encounter("fight.toml")
    assert "from" not in saved()["combatant"][0]
    assert (after.combatants[0].specials[0].name, after.definitions) == ("Snare", before.definitions)


async def test_undo_takes_back_a_field_a_removal_and_a_count_and_redo_brings_them_back():
    async with editing() as gm:
        await gm.burst("down", "enter", *"Zed", "enter", "down", "delete", "+", "shift+up", "ctrl+s")
        changed = Path("fight.toml").read_text()
        assert [(one["name"], one.get("count")) for one in saved()["combatant"]] == [("Bandit", 3), ("Zed", None)]
        await gm.burst(*["ctrl+z"] * 4, "ctrl+s")
        assert Path("fight.toml").read_text() == SKIRMISH
        await gm.burst(*["ctrl+y"] * 4, "ctrl+s")
        assert Path("fight.toml").read_text() == changed


async def test_it_asks_before_it_overwrites_a_file_or_loses_changes():
    write("precious")
    async with playing() as gm:
        await gm.burst("n", "down", "down", "down", *"fight", "enter", "H", "escape")
        await gm.wait_for("not saved.")
        await gm.burst("1")
        await gm.wait_for("fight.toml already exists")
        await gm.burst("1", *"other", "enter")
        await gm.wait_for("Start a fight")
        await gm.burst("n", "enter", "F", "escape", "2", "n")
        await gm.wait_for("About")
    assert (Path("fight.toml").read_text(), len(saved("other.toml")["combatant"])) == ("precious", 1)


async def test_a_file_that_changes_on_disk_is_read_again_or_else_asked_about():
    async with editing() as gm:
        write(SKIRMISH.replace("Brute", "Ogre"))
        await gm.wait_for("has been read again")
        await gm.burst("down", "delete")
        write(SKIRMISH.replace("Brute", "Troll"))
        await gm.wait_for("Saving will ask")
        await gm.burst("ctrl+s", "3")
        await gm.wait_for("Troll")
        await gm.burst("u", "s")
    assert [one["name"] for one in saved()["combatant"]] == ["Ogre", "Bandit"]


@pytest.mark.parametrize("arguments", [("edit", "fight.toml"), ("new",)])
def test_a_hang_up_loses_nothing_that_was_on_the_screen(arguments):
    write(SKIRMISH)
    with Terminal(*arguments) as terminal:
        terminal.wait_for("Esc back")
        terminal.send(("\r" if "new" in arguments else "") + "hZedekiah\t")
        terminal.wait_for("▸ Grit")
        terminal.hang_up()
        terminal.wait_for_exit()
    assert Path("fight.toml").read_text() == SKIRMISH
    with Terminal(*arguments) as terminal:
        terminal.wait_for("unsaved changes from last time")
        terminal.wait_for("Zedekiah")


async def test_a_file_that_is_not_toml_is_fixed_in_its_text():
    async with editing('title = "A"\n[combatant\nname = "Orc"\n') as gm:
        await gm.burst("enter")
        await gm.wait_for("Line 2")
        await gm.burst("[", "end", *"]]", "escape", "s")
    assert saved()["combatant"] == [{"name": "Orc"}]


async def test_linked_fights_share_the_party_and_each_reopens_from_home():
    async with playing() as gm:
        await gm.burst("n", *"One", "enter", "H", "H", "n", "n", *"Two", "enter", "F", "n", "n", *"Three", "enter", "F")
        await gm.burst("s", "escape", "escape", "escape")
        await gm.wait_for("Start a fight")
        await gm.burst("down", "e")
        await gm.wait_for("three.toml")
    assert [saved(f"{name}.toml").get("then") for name in ("one", "two", "three")] == [
        ["two.toml"],
        ["three.toml"],
        None,
    ]
    assert [one.get("from") for one in saved("three.toml")["combatant"]] == ["one.toml", "one.toml", None]
    assert affray("check", "one.toml", "two.toml", "three.toml").err == ""


async def test_a_party_is_loaded_from_a_bundled_fight_and_the_forecast_follows():
    async with playing() as gm:
        await gm.burst("n", "enter", "p", *"airship", "enter", "F")
        await gm.wait_for("Wins for party")
        await gm.burst("s")
    assert (saved("a-fight.toml")["rules"], saved("a-fight.toml")["combatant"][0]) == (
        "destiny",
        {"name": "Wren", "from": "skyport"},
    )


async def test_a_party_is_copied_from_a_save():
    affray("run", write(SKIRMISH, "first.toml"), "--save", "a.jsonl", "--script", "-", stdin="damage kira 1")
    async with editing('[[combatant]]\nname = "Orc"\n') as gm:
        await gm.burst("p", *"a.js", "tab", "enter", "s")
    assert read_encounter("fight.toml").combatants[1].sheet.grit == 6


async def test_a_bundled_fight_is_edited_as_a_copy():
    bundled = bundled_encounters()["old-bridge"].read_bytes()
    async with playing(Building(Builder.open("old-bridge"))) as gm:
        await gm.burst("down", "delete", "s")
    assert (len(saved("old-bridge.toml")["combatant"]), bundled_encounters()["old-bridge"].read_bytes()) == (4, bundled)


async def test_one_key_tunes_and_a_choice_is_one_undo():
    text = 'rules = "destiny"\n[[combatant]]\nname = "Ann"\nhero = true\nbody = 5\ncount = 3\n'
    text += '[[combatant]]\nname = "Rat"\ncount = 2\n'
    async with editing(text) as gm:
        await gm.burst("t", "d")
        await gm.wait_for("changes tried")
        await gm.wait_for("takes a choice")
        assert "A deadly fight" in gm.text
        await gm.burst("enter", "s")
        assert len(read_encounter("fight.toml").combatants) > 5
        await gm.burst("u", "s")
    assert Path("fight.toml").read_text() == text


async def test_a_map_is_painted_and_everyone_is_placed_by_keys_and_mouse():
    async with editing() as gm:
        await gm.burst("m", *"6x4", "enter", "right", "right", " ", "down", "#", "down", "down", "~", "left", "p")
        a1, bandit = (gm.find(" 1 ")[0] + 4, gm.find(" 1 ")[1]), gm.find("B1")
        await gm.burst(
            drag(bandit, a1), click(*gm.find("chasm")), drag((a1[0] + 21, a1[1]), (a1[0] + 28, a1[1])), "x", "s"
        )
    encounter = read_encounter("fight.toml")
    assert encounter.map == ("..#__.", "..#...", "......", "..~...")
    assert {one.name: one.at for one in encounter.combatants}.items() >= {"Kira": "b4", "Bandit 1": "a1"}.items()


async def test_the_mouse_opens_an_entry_and_picks_from_a_list():
    async with editing() as gm:
        for words in ("Brute", "hammer", "spear", "Done", "Save"):
            await gm.burst(click(*gm.find(words)))
            await gm.pilot.pause(0.1)
    assert saved()["combatant"][1]["weapon"] == "spear"


async def test_a_combatant_is_kept_and_then_found_first_in_the_picker():
    async with editing() as gm:
        await gm.burst("down", "down", "k", "b", "enter", "s")
    assert saved()["combatant"][3] == {"name": "Brute B", "from": "my-bestiary", "like": "Brute"}


def test_the_builder_draws_only_ascii_when_asked_and_never_acts_on_a_files_control_characters():
    write(SKIRMISH.replace("Kira", r"[b]Ki\u001b]0;owned\u0007ra"))
    with Terminal("edit", "fight.toml", env={"AFFRAY_ASCII": "1", "NO_COLOR": "1"}) as terminal:
        for keys, words in [
            ("", "[b]Ki"),
            ("\x1b[B\r", "Accessory"),
            ("\x1b[B ", "d10"),
            ("\r\x07b", "Mudlark"),
            ("\x07t", "How hard"),
        ]:
            terminal.send(keys)
            terminal.wait_for(words)
        assert terminal.received.isascii()
        assert b"\x1b]0;owned" not in terminal.received


async def test_a_field_says_what_gear_costs_and_what_to_do_when_no_choice_matches():
    async with editing(KIRA) as gm:
        await gm.burst("down", "enter")
        await go_to(gm, "Weapon")
        await gm.burst(*"bow")
        await gm.wait_for("No choice starts so")
        await gm.burst("down", "enter", "down")
        await gm.wait_for("a 0 costs")


async def test_a_new_special_shows_its_default_time_and_explains_how_to_give_two_commands():
    async with editing(KIRA) as gm:
        await gm.burst("down", "enter")
        await go_to(gm, "Specials")
        await gm.burst("enter", "a", *"Roar", "enter", "down", *"damage target 1; damage self 1")
        await gm.wait_for("semicolon")
        assert ("When           use" in gm.text, "Enter new line" in gm.text) == (True, True)
        await gm.burst(*["backspace"] * 15, "ctrl+j", *"damage self 1", "ctrl+s")
    assert saved()["combatant"][0]["special"][0]["do"] == ["damage target 1", "damage self 1"]


async def test_changing_a_hero_who_comes_from_another_fight_says_where_the_evening_takes_them_from():
    write(KIRA, "first.toml")
    async with editing('[[combatant]]\nname = "Kira"\nfrom = "first.toml"\n') as gm:
        await gm.burst("down", "enter", "down", "6")
        await gm.wait_for("For the whole evening, change first.toml")


async def test_the_home_screen_lists_linked_fights_in_the_order_of_play():
    for name, then in (("Weir", "mill"), ("Mill", "abbey"), ("Abbey", "")):
        write(f'title = "The {name}"\nthen = "{then}"\n{SKIRMISH}', f"{name.lower()}.toml")
    async with playing() as gm:
        assert [gm.find(f"The {name}")[1] for name in ("Weir", "Mill", "Abbey")] == sorted(
            gm.find(f"The {name}")[1] for name in ("Abbey", "Mill", "Weir")
        )


async def test_save_and_play_asks_who_rolls_before_any_initiative_is_rolled():
    async with editing('rules = "d20"\n[[combatant]]\nname = "Ann"\nhero = true\n[[combatant]]\nname = "Orc"\n') as gm:
        await gm.burst("g")
        await gm.wait_for("Who rolls the dice?")
        await gm.burst("x", "g", "2")
        assert "Ann" in gm.app.seat.view().question.title


async def test_asking_for_another_difficulty_starts_the_search_again():
    async with editing() as gm:
        await gm.burst("t", *"hfhfhfd")
        await gm.wait_for("A deadly fight")


def test_a_value_of_the_wrong_kind_is_shown_or_refused_whatever_is_done_to_it():
    def refusing(action, *arguments):
        with contextlib.suppress(AffrayError):
            action(*arguments)

    def visit(builder, path, rng):
        page = page_at(builder, path)
        for field in rng.sample(page.fields, min(len(page.fields), 4)) if page else ():
            if field.kind == "page":
                visit(builder, field.path, rng)
                refusing(builder.move, field.path, 1)
                refusing(builder.remove, field.path)
            else:
                refusing(builder.enter, field.path, field.kind == "flag" or rng.choice(["", "2", "x, y"]))
            refusing(builder.undo)
        if page and page.adds:
            refusing(builder.add, path, "Thing")

    for seed in range(int(os.environ.get("AFFRAY_FUZZ", "1")) * 6):
        rng = random.Random(seed)
        text = rng.choice(list(bundled_encounters().values())).read_text(encoding="utf-8")
        builder = Builder.open(str(write(with_mistakes(text, rng))))
        wrong = [one.keys[:2] for one in builder.remarks() if one.keys[:1] == ("combatant",) and one.keys[1:]]
        for path in (*wrong[:2], ABOUT, ("event",), ("condition",), ("house_rules",)):
            visit(builder, path, rng)
        for _, index in wrong[:2]:
            for action in (builder.duplicate, builder.randomize, partial(builder.change_count, step=1)):
                if builder.group(index):
                    refusing(action, index)
        refusing(builder.add_character, False)
        refusing(MapEditor(builder).resize, "9x9")
        refusing(MapEditor(builder).start_party_at, (1, 1))
        assert tomllib.loads(builder.save().read_text())


def test_an_item_is_added_to_items_that_have_headers():
    builder = Builder.open(str(write('[[combatant]]\nname = "Orc"\n[[combatant.items]]\nname = "rope"\n')))
    builder.add(("combatant", 0, "items"), "lamp")
    assert saved(builder.save())["combatant"][0]["items"] == [{"name": "rope"}, {"name": "lamp"}]


async def test_the_footer_follows_the_focus():
    async with editing() as gm:
        await gm.wait_for("Enter open")
        await gm.burst("down", "enter", "down")
        await gm.wait_for("Space list")
        await gm.burst("escape", "escape")
        await gm.wait_for("Enter open")


async def test_typing_finds_a_choice_in_an_open_list_and_a_box_is_empty_until_it_is_ticked():
    async with editing(KIRA) as gm:
        await gm.burst("down", "enter", "down", "space", "8", "enter")
        assert "GRIT d8" in gm.text
        await go_to(gm, "More")
        await gm.burst("enter")
        await go_to(gm, "Hidden")
        assert "▸ Hidden         [ ] no" in gm.text
        await gm.burst("space")
        assert "▸ Hidden         [x] yes" in gm.text
