"""The app, by keys and mouse."""

import os
from pathlib import Path

import pytest

from affray.base.paths import bundled_encounters
from affray.frontend.catalog import LocalCatalog
from affray_tui.app import AffrayApp
from affray_tui.drawing.theme import Theme
from tests.support.app import playing
from tests.support.fights import BANDITS, BRUTE, KIRA, LISTED, SKIRMISH, Fight, affray, write


async def test_next_turn_undo_and_redo_are_one_key_each():
    fight = Fight()
    async with playing(fight) as gm:
        await gm.press("n")
        assert "► Brute" in gm.text
        await gm.press("u")
        assert (fight.state["turn"], "Undone: Brute's turn" in gm.text) == ("Kira", True)
        await gm.press("U")
        assert fight.state["turn"] == "Brute"


async def test_a_whole_attack_with_its_defense_and_its_wound_is_five_keys():
    fight = Fight(dice="auto")
    async with playing(fight) as gm:
        await gm.press("a", "3", "s", "o", "w")
        assert (fight.question, fight["Brute"]["grit"]) == (None, "d8")
        assert "Kira slashes at Brute: GRIT d4" in gm.text


async def test_a_bundled_fight_can_be_played_to_its_end_by_keys():
    async with playing() as gm:
        await gm.press("enter")
        for _ in range(2000):
            view = gm.app.seat.view()
            if view.standing:
                break
            gm.app.screen.press("enter" if view.question else "a" if view.step == "move" else "n")
        await gm.press("down")
        assert "E end the fight" in gm.text
        await gm.press("E", "W", "enter")
        assert ("ENDED" in gm.lines[0], "3 heroes written" in gm.text, Path("party.toml").exists()) == (
            True,
            True,
            True,
        )


async def test_a_question_shows_each_answer_and_what_it_would_do():
    async with playing(Fight("damage brute 1; attack brute; roll 4")) as gm:
        assert "Brute defends against slash 2" in gm.text
        assert "p Parry  hit  40%  GRIT d8 − 2, then Padded d10  ! may chip" in gm.text
        await gm.press("o")
        assert "GRIT d8 → d10  ! this will knock out Brute" in gm.text


async def test_targets_show_their_odds_and_enter_takes_the_best():
    fight = Fight()
    async with playing(fight) as gm:
        await gm.press("a")
        assert "▸ 1 Bandit 1  hit  75%" in gm.text
        await gm.press("enter", "enter", "1", "enter")
        assert fight.log[-1].startswith("Kira slashes at Bandit 1")


async def test_one_key_plays_a_foes_turn_and_one_takes_it_back():
    fight = Fight("auto kira; next", dice="auto")
    async with playing(fight) as gm:
        assert "z autopilot" in gm.text
        await gm.press("z")
        assert fight.state["turn"] == "Bandit 1"
        await gm.press("u")
        assert (fight.state["turn"], fight.state["step"]) == ("Brute", "move")


async def test_the_forecast_takes_keys_while_it_runs_and_then_follows_the_fight():
    fight = Fight("", 'rules = "destiny"\n[[combatant]]\nname = "Moss"\nhero = true\n[[combatant]]\nname = "Thug"')
    async with playing(fight) as gm:
        await gm.press("F")
        await gm.wait_for("─ 1,000 fights")
        assert all(words in gm.text for words in ("Wins for party", "Moss  drops", "Ends in round", "Tactics:"))
        await gm.type(":kill moss")
        await gm.press("enter")
        await gm.wait_for("Forecast  Only one side is up: foes")
        await gm.press("F", "F")
        assert "Forecast" not in gm.text


async def test_the_builder_forecasts_once_there_is_a_hero_and_a_foe():
    async with playing() as gm:
        await gm.press("n", "ctrl+r", "down", "ctrl+r")
        await gm.wait_for("Wins for party")


async def test_faces_are_typed_straight_in_and_a_wrong_one_is_kept():
    fight = Fight("attack brute")
    async with playing(fight) as gm:
        await gm.press("7", "enter")
        assert "A d4 has no face `7`" in gm.text
        assert gm.lines[-1].startswith(" : roll 7")
        await gm.press("backspace", "3", "enter", "d", "enter")
        assert "GRIT d4 (3)" in fight.log[2]
        assert fight.log[3].startswith("Brute dodges")


async def test_an_accessory_is_offered_inside_the_question():
    fight = Fight("attack brute; roll 4", LISTED + KIRA + BRUTE + 'accessory = { name = "Boots", kind = "dodge" }')
    async with playing(fight) as gm:
        assert "+ use Boots" in gm.lines[-1]
        await gm.press("+", "d")
        assert fight.question["dice"] == ["d6"]


async def test_a_numbered_target_has_its_own_number_as_its_key():
    fight = Fight("order bandit2 first")
    async with playing(fight) as gm:
        await gm.press("a", "2", "enter", "enter")
        assert fight.question["for"] == "Bandit 2"


async def test_enter_from_habit_kills_nobody():
    fight = Fight("damage brute 2", LISTED + KIRA + BRUTE)
    async with playing(fight) as gm:
        await gm.press("a")
        assert "a blow will kill Brute" in gm.text
        await gm.press("enter")
        assert (fight["Brute"]["state"], fight.state["step"]) == ("down", "move")


async def test_an_attack_dropped_by_a_stray_escape_comes_back_with_its_dice():
    fight = Fight("attack brute; roll 4; parry")
    asked = fight.state
    async with playing(fight) as gm:
        await gm.press("4", "escape", "escape")
        assert "U brings it back" in gm.text
        await gm.press("U")
        assert fight.state == asked


async def test_a_crowded_order_leaves_out_the_dead_and_the_fled():
    async with playing(Fight("add bandit x8; out bandit* fled; add brute")) as gm:
        assert ("10 gone" in gm.text, "Brute 2" in gm.lines[4]) == (True, True)


async def test_a_turn_key_in_mid_question_answers_nothing():
    fight = Fight("attack brute; roll 4")
    async with playing(fight) as gm:
        await gm.press("n")
        assert "The question for Brute comes first" in gm.text
        assert fight.question["for"] == "Brute"


async def test_one_key_overrules_a_refusal():
    fight = Fight("prep")
    async with playing(fight) as gm:
        await gm.press("a")
        assert "combat step is over. ! overrules" in gm.text
        await gm.press("!")
        assert fight.question["for"] == "Kira"
        await gm.press("x", *":move up", "enter", "ctrl+f")
        assert fight.log[-1] == "Kira moves: up"


async def test_the_command_line_completes_and_remembers():
    fight = Fight()
    async with playing(fight) as gm:
        await gm.press(*":dam", "tab", *"ba", "tab", "tab", "tab", *" 1", "enter")
        assert fight["Bandit 2"]["state"] == "down"
        await gm.press(":", "up", "enter")
        assert fight["Bandit 2"]["state"] == "dead"


async def test_the_shown_combatant_can_act_out_of_turn():
    fight = Fight()
    async with playing(fight) as gm:
        await gm.press("down", "down", "o", *"check wits", "enter")
        assert fight.question["for"] == "Bandit 1"


async def test_help_explains_the_rule_behind_a_log_line_and_lists_keys_and_commands():
    async with playing(Fight("attack brute; roll 4; parry; roll 1; next"), (100, 90)) as gm:
        await gm.press("?")
        assert "Rule: Parry" in gm.lines[0]
        assert all(words in gm.text for words in ("Invented", "Undo a whole action", "damage NAMES N"))
        await gm.press("?", "tab", "up", "up", "?")
        assert "Rule: Attacks" in gm.lines[0]
        assert "Kira slashes at Brute" in gm.lines[1]


async def test_the_log_scrolls_to_its_start_and_follows_the_fight_again():
    async with playing(Fight("; ".join(f"note line {n}." for n in range(40)))) as gm:
        assert "line 39." in gm.text
        await gm.press(*["pageup"] * 8)
        assert "── Round 1 ──" in gm.text
        assert "line 39." not in gm.text
        await gm.press("n")
        assert "line 39." in gm.text


async def test_a_whole_attack_can_be_played_by_mouse():
    fight = Fight()
    async with playing(fight) as gm:
        await gm.click("Bandit 2")
        assert "─ Bandit 2 ─" in gm.text
        for words in ("a attack", "Brute    foes", "Slash", "Enter lets", "None", "Wound", "n next"):
            await gm.click(words)
        assert (fight["Brute"]["grit"], fight.state["turn"]) == ("d8", "Brute")
        await gm.click("is wounded")
        await gm.click("? help")
        assert "Rule: Wounds" in gm.lines[0]


@pytest.mark.parametrize(
    "keys",
    [(), ("a",), (":", "x", "enter"), ("?",), ("/",), (*":map 40x40", "enter", *":place * c3", "enter", "m"), None],
    ids=lambda keys: str(keys)[:8],
)
async def test_every_screen_survives_any_size(keys):
    wide_names = SKIRMISH.replace("Brute", "巨人" * 90).replace("count = 2", "count = 40")
    async with playing(None if keys is None else Fight("", wide_names)) as gm:
        await gm.press(*keys or ())
        before = gm.text
        for size in ((1, 1), (2, 90), (300, 2), (12, 5), (40, 12), (70, 8), (120, 30), (250, 80), (80, 24)):
            await gm.pilot.resize_terminal(*size)
            await gm.pilot.pause()
            assert len(gm.lines) == size[1]
        assert gm.lines[-3:] == before.split("\n")[-3:]
        assert gm.lines[0] in before


async def test_home_lists_saves_newest_first_and_resumes_at_the_open_question():
    for age, title in enumerate(["Newer", "Older"]):
        Fight("attack brute; roll 4", f'title = "{title}"\n{SKIRMISH}', save=f"kept/{title}.jsonl").table.close()
        os.utime(f"kept/{title}.jsonl", (1e9 - age, 1e9 - age))
    async with playing() as gm:
        assert ["Newer" in gm.lines[2], "Older" in gm.lines[3]] == [True, True]
        await gm.press("down", "enter")
        assert "Older" in gm.lines[0]
        assert "Brute defends against slash 2" in gm.text


async def test_home_opens_a_file_by_its_path_and_explains_a_bad_one():
    write(KIRA.replace("d4", "d5"), "mine/bad.toml")
    write(f'title = "Mine"\n{KIRA}', "mine/good.toml")
    async with playing() as gm:
        await gm.press("o", "m", "tab", "b", "tab", "enter")
        assert "mine/bad.toml:5:" in gm.text
        await gm.press("ctrl+u", *"mine/good.toml", "enter")
        assert "Mine" in gm.lines[0]
    (save,) = Path("kept").iterdir()
    assert affray("check", save).status == 0


async def test_destiny_is_one_key_that_shows_only_when_it_can_be_spent():
    fight = Fight("", bundled_encounters()["skyport"].read_text(encoding="utf-8"))
    async with playing(fight) as gm:
        assert "s Destiny" not in gm.text
        await gm.press(*":corr: attack quill", "enter", *"9 9 9 9", "enter", "n")
        assert ("Quill could spend Destiny" in gm.text, "d Quill's Destiny" in gm.text, fight.question) == (
            True,
            True,
            None,
        )
        await gm.press("d")
        assert (fight["Quill"]["state"], fight["Quill"]["destiny"]) == ("up", 1)


async def test_a_condition_is_given_by_its_key_and_shows_in_the_order():
    async with playing(Fight()) as gm:
        await gm.press("down", "s", *"prone +1 for 2 rounds", "enter")
        assert "prone 2" in gm.lines[3]
        await gm.press("down")
        assert "prone: +1 to rolls (worse), for 2" in gm.text


@pytest.mark.parametrize("name", bundled_encounters())
async def test_every_key_of_every_rule_set_leads_through_its_questions(name):
    fight = Fight("", bundled_encounters()[name].read_text(encoding="utf-8"), dice="auto")
    async with playing(fight) as gm:
        for _ in fight.state["order"]:
            for shortcut in fight.seat.view().shortcuts:
                if shortcut.offered and not shortcut.prompts:
                    gm.app.screen.press(shortcut.key)
                    while question := fight.seat.view().question:
                        assert not {option.key for option in question.options} & set("uUqr?:+")
                        gm.app.screen.redraw()
                        number = fight.seat.view().number
                        gm.app.screen.press("enter")
                        assert fight.seat.view().number > number, f"{question.suggested} was suggested, then refused"
            await gm.press("?", "s", "?")
        assert fight.state["round"] > 1


def wide_field(at="a1"):
    ground = "\n".join(["." * 60] * 40)
    return Fight("", f'map = """\n{ground}"""\n{LISTED}{KIRA}at = "{at}"\n{BRUTE}at = "d1"')


async def test_a_move_shows_the_squares_in_reach_by_gait_and_is_picked_by_arrows_or_mouse():
    fight = wide_field()
    async with playing(fight) as gm:
        await gm.press("m", "down", "right")
        assert gm.lines[4].startswith("  2  o  o  o  *  *  *  *  *  -  -")
        await gm.press("enter")
        assert fight["Kira"]["at"] == "b2"
        await gm.press("u", "m")
        await gm.pilot.click(offset=(4 + 3 * 9, 5))
        assert (fight["Kira"]["at"], fight.state["step"]) == ("j3", "prep")


async def test_a_large_map_scrolls_with_the_cursor_and_gives_way_to_the_sheet():
    async with playing(wide_field("ax35")) as gm:
        assert (" ax " in gm.text, "►Ki" in gm.text) == (True, True)
        await gm.press("m", *["up"] * 30, "enter")
        assert ("  5  ·" in gm.text, "Out of reach" in gm.text) == (True, True)
        await gm.press("x", "v")
        assert "Katana" in gm.text


async def test_four_more_of_a_kind_are_eight_keys_and_an_attack_on_auto_three():
    fight = Fight(dice="auto")
    async with playing(fight) as gm:
        await gm.press(*"+ban x4", "enter")
        assert len(fight.state["order"]) == 8
        await gm.press("A", "a", "enter", "enter")
        assert (fight.question, fight.state["step"]) == (None, "prep")


async def test_the_palette_finds_every_command_by_name_and_by_what_it_does():
    fight = Fight()
    async with playing(fight) as gm:
        for usage, _ in fight.seat.handbook().commands:
            for key in ("/", *usage.split()[0].lower(), "enter"):
                gm.app.screen.press(key)
            await gm.pilot.pause()
            assert gm.lines[-1].split()[1] == usage.split()[0].replace("NAME", "Kira")
            await gm.press("ctrl+c")
        for words, verb in (("delay", "hold"), ("renme", "rename")):
            await gm.press("/", *words)
            assert verb in gm.lines[1]
            await gm.press("ctrl+c", "ctrl+c")
        await gm.press(*"/give up", "enter", *"brute", "enter")
        assert fight["Brute"]["reason"] == "surrendered"


async def test_the_builder_makes_a_legal_hero_from_a_name_and_keeps_budgets_live():
    async with playing() as gm:
        await gm.press("n", "enter", *"Zed", "down", "8")
        assert "d8 stats        2 of 1     ! 1 over" in gm.text
        await gm.press("4", "enter", "down", "enter", *"Rat", "down", "3", "enter", "ctrl+r", "up", "up", "enter")
        assert gm.lines[0].startswith(" fight")
        assert len(gm.app.seat.view().combatants) == 5
    assert affray("check", "fight.toml").err == ""


async def test_the_builder_overwrites_nothing_and_loses_nothing_unasked():
    write("precious")
    async with playing() as gm:
        await gm.press("n", "ctrl+r", "ctrl+c")
        assert "not saved" in gm.text
        await gm.press("up", "up", "enter")
        assert ("exists" in gm.text, Path("fight.toml").read_text()) == (True, "precious")
        await gm.press("ctrl+f", "ctrl+c")
        assert "Start a fight" in gm.text
    assert affray("check", "fight.toml").status == 0


async def test_home_starts_an_empty_fight():
    async with playing() as gm:
        await gm.press("end", "enter", *"+new Ann", "enter")
        assert "► Ann" in gm.text


@pytest.mark.parametrize(("size", "keys"), [((80, 24), "a"), ((160, 50), "")])
def test_the_fight_screen_looks_as_it_did(snap_compare, size, keys):
    fight = Fight(
        "attack brute; roll 3; parry; roll 6; roll 9; wound; next; attack kira; roll 4" + "; cancel" * len(keys)
    )
    assert snap_compare(AffrayApp(LocalCatalog(), fight.seat, theme=Theme("truecolor")), terminal_size=size, press=keys)


# Textual's traps. Those that need a real terminal are in test_terminal.py.


@pytest.mark.parametrize("name", ["[/]", "[prone]", "[@click=app.quit]x[/]", "[b \\\\"])
async def test_markup_in_a_name_is_only_text(name):
    shown = name.replace("\\\\", "\\")
    text = (
        f'title = "{name}"\nnotes = "{name}"\n{LISTED}{KIRA}{BANDITS}[[combatant]]\nname = "{name}"\nnotes = "{name}"'
    )
    async with playing(Fight("", text), (160, 50)) as gm:
        await gm.press("a", "3", "enter", "enter")
        assert f"{shown} defends" in gm.text
        assert f"Kira slashes at {shown}:" in gm.text
        await gm.click(shown, last=True)
        await gm.press("?")
        assert shown in gm.text
        assert gm.app.is_running


async def test_textuals_own_palette_which_writes_files_is_off():
    async with playing(Fight()) as gm:
        # No key reaches Textual's bindings, so its action is the only way to learn whether the palette would open.
        fight_screen = gm.app.screen
        await gm.app.run_action("command_palette")
        assert gm.app.screen is fight_screen
        await gm.press("ctrl+p", *"screenshot")
        assert "No command matches" in gm.text


async def test_a_crowd_and_a_long_log_cost_no_more_widgets_or_log_entries():
    async def cost(fight):
        fetched, log = [], fight.seat.log
        fight.seat.log = lambda start, stop: fetched.extend(range(start, stop)) or log(start, stop)
        async with playing(fight) as gm:
            return len(gm.app.screen.query("*")), len(fetched)

    widgets, _ = await cost(Fight())
    crowd = Fight("next;" * 2000, SKIRMISH.replace("count = 2", "count = 498"))
    crowd_widgets, entries = await cost(crowd)
    assert (crowd_widgets, entries < 24) == (widgets, True)


@pytest.mark.parametrize("keys", [":ctrl+c", ":backspace", ":enter", "ax", "abackspace", "??", "?q"])
async def test_escape_is_never_the_only_way_out(keys):
    async with playing(Fight()) as gm:
        before = gm.text
        await gm.press(keys[0])
        assert gm.text != before
        await gm.press(keys[1:])
        assert gm.text == before
