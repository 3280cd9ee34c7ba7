"""A line is read once: it writes itself back, shows how it is read, and is refused with the nearest right line."""

import contextlib
import random
import shutil

import pytest

from affray import Refused, Table
from affray.commands.lines import read_line
from affray.commands.registry import commands_of
from affray.commands.wording import plain_line
from affray.history.records import Player
from affray.language.scope import scope_of
from affray.ruleset.registry import read_only_play
from affray.seats.local import LocalSeat
from affray.seats.player import PlayerSeat
from tests.support.app import bundled_fight, playing
from tests.support.fights import LISTED, ROOT, Fight, affray, write
from tests.support.random_fights import ENCOUNTERS, random_line

CAVE = f"""rules = "d20"
include = ["conditions"]
map = '''
........
........
........
'''
combatant = [
    {{ name = "Asha", hero = true, hp = 20, at = "a1", items = ["40 gold", "3 arrows"], str = 2 }},
    {{ name = "Orc", count = 3, hp = 30, ac = 13, at = ["b1", "b2", "h3"] }},
    {{ name = "Brother Aldo", hero = true, hp = 20, at = "a2" }},
]
{LISTED}"""
READINGS = {
    "damage orc1 14 fire half": 'damage "Orc 1" 14 half fire',
    "dmg orc 1 7 x2": 'damage "Orc 1" 7 double',
    "deal 2d6+3 points of slashing damage to orc2": 'damage "Orc 2" 2d6+3 slashing',
    "orc 1 takes 5 fire damage": 'damage "Orc 1" 5 fire',
    "damage orc1 orc2 5 each": 'damage "Orc 1", "Orc 2" 5',
    "damage orcs 1-3 for 4": 'damage "Orc 1", "Orc 2", "Orc 3" 4',
    "damage the orcs except orc 2 1d6 crit": 'damage every Orc except "Orc 2" 1d6 critical (Orc 1 and Orc 3)',
    "damage aldo 7+3 fell 20 feet": 'damage "Brother Aldo" 10 "fell 20 feet"',
    "damage asha 3: half of 6, by d3": 'damage Asha 3 "half of 6, by d3"',
    "damage within 5 ft of asha 2 [cold]": "damage within 1 of Asha 2 cold (Asha, Orc 1, Orc 2 and Brother Aldo)",
    "heal asha to full": "heal Asha max",
    "heal the party 5hp": "heal party 5 (Asha and Brother Aldo)",
    "heal asha 5 temp hp": "temp Asha 5",
    "asha gains 5 temporary hit points": "temp Asha 5",
    "lose asha 5 hp": "damage Asha 5",
    "gain asha two torches and a rope": 'gain Asha "2 torches", "rope"',
    "gain party 1d4 potions, 10gp each": 'gain party 1d4 "potions", "10 gp" (Asha and Brother Aldo)',
    "gain asha +1 sword": 'gain Asha "+1 sword"',
    "orc 1 is prone and stunned for 1 minute": 'condition "Orc 1" prone and stunned for 10 rounds',
    "cond orc1 stunned con dc 13 ends": 'condition "Orc 1" "stunned" ended by con dc 13',
    "condition orc1 acid 2 damage at the end of each turn": 'condition "Orc 1" "acid" damage 2 at the end of each turn',
    "condition orc1 on fire damage 1d6 each turn": 'condition "Orc 1" "on fire" damage 1d6 fire each turn',
    "condition orc1 no longer prone": 'condition "Orc 1" remove "prone"',
    "condition asha poisoned secretly": 'secret condition Asha "poisoned"',
    "asha attacks orc 1 with adv": 'attack "Orc 1" adv',
    "orc1 attacks asha": '"Orc 1": attack Asha',
    "orc 3 flees": 'flee "Orc 3"',
    "move dashing towards orc 3": 'move to "Orc 3" dash',
    "add 2 more orcs at c3": 'add "orcs" at c3 x2',
    "set orc1 max hp to 40": 'set "Orc 1" max_hp 40',
    "note: the d3 trap is set": 'note "the d3 trap is set"',
    "whisper to aldo: asha lies": 'whisper "Brother Aldo" "asha lies"',
    "give 10 gold to aldo": 'give "Brother Aldo" 10 gold',
    "remove prone from orc 1": 'clear "Orc 1" "prone"',
    "condition stunned on the orcs": 'condition every Orc "stunned" (Orc 1, Orc 2 and Orc 3)',
    "gain asha +1 str": "set Asha str by +1",
    "Asha hits or2 for 8 slashing": 'damage "Orc 2" 8 slashing',
    "6 dmg to or 2": 'damage "Orc 2" 6',
    "aldo +7 hp": 'heal "Brother Aldo" 7',
    "orc 2 stunned 2r": 'condition "Orc 2" "stunned" for 2 rounds',
    "orc1 stands up": 'clear "Orc 1" "prone"',
    "aldo dex save dc 13": '"Brother Aldo": check dex save dc 13',
    "party rests": "rest party (Asha and Brother Aldo)",
    "asha swings at orc 2": 'attack "Orc 2"',
    "damage b1-d2 3": "damage b1-d2 3 (Orc 1 and Orc 2)",
    "check aldo con dc 12": '"Brother Aldo": check con dc 12',
    "roll dex dc 9 for orcs": "every Orc: check dex dc 9 (Orc 1, Orc 2 and Orc 3)",
    "move orc 3 to g3": '"Orc 3": move g3',
    "condition aldo dazed for two rounds": 'condition "Brother Aldo" "dazed" for 2 rounds',
    "end turn": "next",
}


def reading(text, seat=None):
    return (seat or Fight("", CAVE).seat).complete(text)


@pytest.mark.parametrize(("typed", "read"), READINGS.items())
def test_a_line_as_gms_say_it_is_shown_as_it_is_read_and_plays_as_that_line_does(typed, read):
    assert reading(typed).reading == read
    first, second = (Fight("condition orc1 prone", CAVE, dice="auto") for _ in range(2))
    first.table.do(typed)
    second.table.do(read.partition(" (")[0])
    assert (first.state, first.log) == (second.state, second.log)


@pytest.mark.parametrize(
    ("typed", "word", "offer"),
    [
        ("damge orc1 5", "damge", "damage orc1 5"),
        ("damage ashs 5", "ashs", "damage Asha 5"),
        ("damage alod 5", "alod", 'damage "Brother Aldo" 5'),
        ("damge ashs 5 frie", "damge", "damage Asha 5 fire"),
        ("damage orc1 5 nonlethal", "nonlethal", ""),
        ("damage orc1 5 fire and prone", "prone", ""),
        ("damage asha 2 str", "str", ""),
        ("condition orc1 posioned", "posioned", "condition orc1 poisoned"),
        ("condition orc1 badly poisoned", "badly poisoned", "condition orc1 poisoned"),
        ("gain party 100 gold between them", "between", ""),
        ("move orc1", "orc1", "move to orc1"),
        ("gain asha 5 gold for the quest", "for", ""),
        ("kill orc1 now", "now", "kill orc1"),
        ("damage orc1 5 rocks at b2", "b2", 'damage orc1 5 "rocks at b2"'),
        ("aldo dex save 13", "13", '"Brother Aldo": check dex save dc 13'),
        ("aldo hides", "hides", ""),
        ("try aldo attack orc1", "aldo", ""),
        ("check dex dx 13", "dx", ""),
    ],
)
def test_a_refusal_marks_the_word_and_offers_the_nearest_line(typed, word, offer):
    found = reading(f"{typed} ")
    assert (typed[slice(*found.marked)], found.reading) == (word, "")
    if offer:
        assert found.words == (offer,)
        Fight("", CAVE).refuses(typed, f"Try `{offer}`").table.do(offer)


async def test_the_prompt_shows_the_reading_keeps_a_refused_line_and_tab_takes_the_offer():
    async with playing(Fight("", CAVE)) as gm:
        await gm.press(":", *"orc1 takes 14 half")
        assert gm.lines[-1].rstrip().endswith('damage "Orc 1" 14 half')
        await gm.press("ctrl+u", *"damage ashs 5", "enter")
        assert ("Try `damage Asha 5`" in gm.text, gm.lines[-1].strip()) == (True, ": damage ashs 5")
        await gm.press("tab", "enter")
        assert "Asha takes 5 damage" in gm.text


def test_a_players_reading_tells_nothing_of_the_hidden():
    seats = [PlayerSeat(Fight(script, CAVE).table, Player("sam", (0,))) for script in ("", "add new Imp hidden at c1")]
    for text in ("attack imp ", "move c1", "move to im ", "whisper foes hi", "attack orc1 ", "damage imp 1"):
        assert reading(text, seats[0]) == reading(text, seats[1]), text
    assert reading("attack orc1 ", seats[0]).reading == 'attack "Orc 1"'


@pytest.mark.parametrize("name", ENCOUNTERS)
def test_each_intent_writes_itself_back_to_a_line_that_reads_the_same(name):
    rng, seat = random.Random(name), LocalSeat(Table.start(ENCOUNTERS[name], seed=1))
    verbs = set()
    for count in range(700):
        text = random_line(seat, rng, rewriting=False)
        play = read_only_play(seat.history.head.fight)
        play.set_context(is_fresh=True)
        try:
            line = read_line(plain_line(" ".join(text.split()), play), scope_of(play))
        except Refused:
            continue
        assert read_line(plain_line(str(line), play), scope_of(play)) == line, text
        verbs.add(line.command.verb)
        if count % 20 == 0 and line.command.verb in ("add", "rename", "side", "condition", "map"):
            try:
                seat.table.do(text)
            except Refused:
                continue
    assert len(verbs & commands_of(play.rules).keys()) >= 20


@pytest.mark.parametrize("line", ["party perception dc 12", "party dex save, 2d6 fire", "party rest", "party takes 3"])
def test_a_line_about_the_party_writes_no_file(line, tmp_path):
    fight = Fight("", CAVE)
    with contextlib.suppress(Refused):
        fight.table.do(line)
    assert [path.name for path in tmp_path.glob("*.toml")] == ["fight.toml"]


def test_a_common_condition_still_acts_when_a_check_is_to_end_it():
    fight = Fight(
        "condition orc1 stunned ended by con dc 13; next; roll 2", CAVE.replace('include = ["conditions"]', "")
    )
    assert fight.state["turn"] == "Orc 2"


def test_a_point_on_the_sheet_is_never_an_item():
    fight = bundled_fight("skyport")
    before = fight["Quill"]["destiny"]
    fight.do("gain quill a destiny point").refuses("gain quill a destiny point for that speech", "only an item")
    assert fight["Quill"]["destiny"] == before + 1
    fight.refuses("roll d10 for corrigan's aim", "NAME:")


def test_a_sign_changes_a_number_unless_the_number_is_a_modifier():
    fight = Fight("set orc1 ac +2; set orc1 hp -5; set asha dex -1; set asha str to +3", CAVE)
    assert (fight["Orc 1"]["ac"], fight["Orc 1"]["hp"], fight["Asha"]["dex"], fight["Asha"]["str"]) == (15, 25, -1, 3)
    fight.refuses("set asha str +1", "give 1 or 4")


def test_half_is_of_the_damage_since_the_latest_check_or_turn():
    fight = Fight("damage orc1 9 fire; damage orc2 half; damage orc3 half", CAVE)
    assert [fight[f"Orc {number}"]["hp"] for number in (1, 2, 3)] == [21, 26, 26]
    fight.do("next").refuses("damage orc2 half", "half of what")


def test_an_effect_with_a_doubtful_word_is_a_mistake_in_its_file():
    event = '[[event]]\nname = "Rocks"\nwhen = "round 2"\ndo = ["damage party 2 then push"]\n'
    assert "`then` would be only part of the reason" in affray("check", write(CAVE + event)).err


def test_a_released_save_whose_lines_would_now_be_refused_still_amends_and_plays_on():
    shutil.copy(ROOT / "tests/history/saves/968e36e/doubtful/lines.jsonl", "a.jsonl")
    with Table.resume("a.jsonl") as table:
        before = table.state()
        assert table.do("amend 1 note again").endswith("the result is the same")
        assert table.state() == before
        table.do("roll 3")
        while table.state()["round"] < 2:
            table.do("next")
        assert table.state()["reminders"] == []


def test_an_amend_follows_a_foe_whose_number_it_changes():
    rats = '[[combatant]]\nname = "Rat"\ncount = 3\nhp = 9\nhidden = true\n'
    text = f'rules = "d20"\n{LISTED}[[combatant]]\nname = "Ana"\nhero = true\n{rats}'
    fight = Fight("reveal rat2; reveal rat3; damage rat2 5; amend 1 drop", text)
    assert [(one["name"], one["hp"]) for one in fight.state["combatants"][1:] if not one["hidden"]] == [("Rat 1", 4)]
