"""A line in everyday words does what was meant or is refused, and plain text is only text."""

import pytest

from affray import Refused
from affray.history.records import Player
from affray.seats.player import PlayerSeat
from tests.support.commands import encounter
from tests.support.fights import Fight, affray

PLACES = {
    "Kira": "a1",
    "Old Tom": "a2",
    "Goblin 1": "b1",
    "Goblin 2": "b2",
    "Goblin 3": "b3",
    "Check Mate": "a3",
    "Out Rider": "a4",
    "Side Winder": "a5",
    "Kill Joy": "b5",
    "Warg": "j5",
}


def start(script="", rules="destiny", **options):
    return Fight(script, encounter(rules, PLACES), **options)


def played_with_no_warning(script, rules="destiny"):
    fight = start(rules=rules)
    assert [said for line in script.split(";") if (said := fight.table.do(line))] == []
    return fight


@pytest.mark.parametrize(
    ("words", "is_secret"),
    [
        *((f"1d20 {words}", True) for words in ("hidden", "gm only", "secretly", "private", "in secret", "(hidden)")),
        *((f"1d20 {words}", True) for words in ("[secret]", "perception, GM-only", "hidden perception check")),
        ("secret 1d20 lore", True),
        *((f"1d20 {words}", False) for words in ("hidden door", "spot hidden", "not secret", '"hidden"')),
        ("1d20 for Private Jenkins", False),
    ],
)
def test_a_secret_roll_is_kept_from_the_players(words, is_secret):
    fight = start(save="a.jsonl")
    assert fight.do(f"roll {words}").table.do("17") == ""
    assert ("total 17 (only the GM sees this)" in fight.log[-1]) == is_secret
    seen = affray("export", "a.jsonl", "--as", "kira").out
    assert ("total 17" in seen, "17 on 1 die" in seen) == (not is_secret, not is_secret)


def test_a_player_who_asks_for_a_secret_roll_is_refused():
    fight = start(dice="auto")
    with pytest.raises(Refused, match="Only the GM"):
        PlayerSeat(fight.table, Player("sam", (0,))).play("roll 1d20 secretly")
    assert fight.state["actions"] == 0


@pytest.mark.parametrize("verb", ["damage", "heal"])
@pytest.mark.parametrize("words", ["2d6 exploding", "7 max", "7 crit", "1 half ration", "2 plus 3", "2 then 3"])
def test_arithmetic_in_a_reason_is_refused_and_not_ignored(verb, words):
    start().refuses(f"{verb} warg {words}")


def test_a_reason_may_have_such_a_word_in_quotes_or_as_an_adjective():
    fight = played_with_no_warning('damage warg 1 "doubled"; damage warg 1: half; damage warg 1 exploding barrel')
    assert fight["Warg"]["health"] == fight["Warg"]["max_health"] - 3


@pytest.mark.parametrize(
    ("script", "totals"),
    [
        ("roll 1d20+4 x3; 1 2 3", [5, 6, 7]),
        ("roll 1d20+4 attack x2; 1 2", [5, 6]),
        ("roll x2 1d20+4; 1 2", [5, 6]),
        ("roll 1d20+4 2x; 1 2", [5, 6]),
        ("roll 1d6+4 2 times; 1 2", [5, 6]),
        ("roll 1d20+4 adv x2; 1 2 4 3", [6, 8]),
        ("roll 2d6+3 /2; 2 4", [4]),
        ("roll 2d6+3 fire / 2; 2 4", [4]),
        ("roll 2d6 + 3 *2; 2 4", [18]),
        ("roll 2d6+3 x10 gold; 2 4", [90]),
        ("roll 1d8 + 2d6 / 2; 5 2 4", [8]),
        ("roll 1d20 no advantage; 3", [3]),
        ("roll 1d20 without disadvantage; 3", [3]),
        ("roll 1d20 not with adv; 3", [3]),
        ("roll 2d20 keep best; 3 9", [9]),
        ("roll 2d20+1 take the best; 3 9", [10]),
        ("roll 2d20, take higher; 3 9", [9]),
        ("roll 2d20 take the worse; 3 9", [3]),
        ("roll 4d6 keep the best 3; 1 2 3 4", [9]),
        ("roll 2d6 take the high road; 1 2", [3]),
        ("roll 1d6 for rooms 3-5; 6", [6]),
    ],
)
def test_a_roll_comes_to_what_was_meant(script, totals):
    assert [int(line.rpartition("total ")[2]) for line in played_with_no_warning(script).log[2:]] == totals


def test_where_low_is_good_the_best_die_is_the_lowest():
    assert played_with_no_warning("roll 2d20 keep best; 3 9", "grit").log[-1].endswith("total 3")


def test_an_x_after_damage_dice_multiplies_the_whole_total():
    assert start("roll 2d6+3 x2; 2 4").log[-1] == "Kira rolls (2d6+3)*2: [(2, 4) + 3] × 2, total 18"


@pytest.mark.parametrize(
    ("line", "field", "changed"),
    [
        ("out goblin1 and 2", "reason", {"Goblin 1": "", "Goblin 2": ""}),
        ("out goblin 1, 2, and #3 fled", "reason", dict.fromkeys(("Goblin 1", "Goblin 2", "Goblin 3"), "fled")),
        ("out goblin1 and the warg", "reason", {"Goblin 1": "", "Warg": ""}),
        ("side goblin1 and 2 party", "side", {"Goblin 1": "party", "Goblin 2": "party"}),
        ("side goblin1 the party", "side", {"Goblin 1": "party"}),
        ("side goblin1 is party", "side", {"Goblin 1": "party"}),
        ("side goblin1 is now on the party's side", "side", {"Goblin 1": "party"}),
        ("side kira foe", "side", {"Kira": "foes"}),
        ('side kira "foe"', "side", {"Kira": "foe"}),
        ("side warg joins the pack; side kira pack", "side", {"Warg": "the pack", "Kira": "the pack"}),
        ("move to warg sprinting", "at", {"Kira": "i4"}),
        ("move to warg dash", "at", {"Kira": "i4"}),
        ("move dashing j1", "at", {"Kira": "j1"}),
    ],
)
def test_a_command_changes_those_who_were_meant(line, field, changed):
    before, after = start("remove goblin3" if "move" in line else ""), played_with_no_warning(line)
    different = [name for name in before.state["order"] if after[name] != before[name]]
    assert {name: after[name][field] for name in different} == changed


def test_flying_flies_and_a_dash_that_is_not_needed_keeps_the_combat_step():
    assert played_with_no_warning("move c3 flying").log[-1].startswith("Kira flies to c3")
    fight = start("remove goblin*")
    assert fight.do("move c3 dash").state["step"] == "combat"
    start("remove goblin*", "grit").refuses("move c3 flying", "no wings")


@pytest.mark.parametrize(
    ("words", "left"),
    [
        *((words, ["wet"]) for words in ("remove prone", "prone off", "-prone", "no longer prone", "is not prone")),
        *((words, ["prone"]) for words in ("clear wet", "wet ends", "not wet")),
        *((words, []) for words in ("clear", "none", "remove all")),
        *((words, ["prone", "wet", words]) for words in ("no weapon", "off balance", "clear headed", "exhaustion 2")),
        ('"not prone"', ["prone", "wet", "not prone"]),
        ("is now dazed", ["prone", "wet", "dazed"]),
    ],
)
def test_condition_clears_when_its_words_say_so(words, left):
    fight = played_with_no_warning(f"condition kira prone; condition kira wet; condition kira {words}")
    assert [one["name"] for one in fight["Kira"]["conditions"]] == left


@pytest.mark.parametrize("words", ["remove prone", "stunned off", "none"])
def test_clearing_a_condition_that_nobody_has_gives_none_and_says_so(words):
    fight = start()
    assert ("no condition to clear" in fight.table.do(f"condition kira {words}"), fight["Kira"]["conditions"]) == (
        True,
        [],
    )


@pytest.mark.parametrize(
    ("words", "duration"),
    [
        ("eot", "until the end of Kira's turn"),
        ("until EoNT", "until the end of Warg's turn"),
        ("-1 attack sont", "until the start of Warg's turn"),
        ("eor", "until the end of round 1"),
        ("2r", "for 2 rounds"),
        ("(3 rds)", "for 3 rounds"),
    ],
)
def test_a_duration_may_be_abbreviated(words, duration):
    (condition,) = played_with_no_warning(f"condition warg stunned {words}")["Warg"]["conditions"]
    assert (condition["name"], condition["duration"]) == ("stunned", duration)


@pytest.mark.parametrize("words", ["two wargs", "warg (2)", "a pair of wargs"])
def test_a_count_of_a_kind_that_is_here_may_be_in_words_or_brackets(words):
    assert played_with_no_warning(f"add {words}").state["order"][-3:] == ["Warg", "Warg 2", "Warg 3"]


@pytest.mark.parametrize("line", ["condition goblins prone", "kill the goblins", "hide warg, all goblins"])
def test_a_plural_names_the_whole_kind(line):
    before, after = start(), played_with_no_warning(line)
    changed = {name for name in before.state["order"] if after[name] != before[name]}
    assert changed - {"Warg"} == {"Goblin 1", "Goblin 2", "Goblin 3"}


@pytest.mark.parametrize(
    ("line", "pointed_out"),
    [
        ("roll 1d20 keep best", "`keep best`"),
        ("roll 1d20 drop lowest", "`drop lowest`"),
        ("roll 2d20 attack take higher", "`take higher`"),
        ("roll 1d20 (advantage)", "`(advantage)`"),
        ("roll 2d6 exploding", "`2d6!`"),
        ("roll 2d6 fire doubled", "`doubled`"),
        ("roll 2d6 halved on a save", "`halved`"),
        ("roll 2d6 max", "`max`"),
        ("roll max 2d6 fire", "`max`"),
        ("roll 2d6 half fire damage", "`half`"),
        ("roll 2d6 divided by 2", "`divided by 2`"),
        ("roll 1d20 stealth dc 15", "`dc 15`"),
        ("roll 1d20 bonus 3", "`bonus 3`"),
        ("roll 1d20 old tom", "`old tom`"),
        ("out rider hold", "`Out Rider: COMMAND`"),
        ("side winder flees", "`Side Winder: COMMAND`"),
        ("force kill joy", "`Kill Joy: COMMAND`"),
        ("out goblin1 and 9", "`and 9`"),
        ("out goblin1 with warg", "`warg`"),
        ("side goblin1 prty", "new side"),
        ("side goblin1 ally", "new side"),
        ("condition kira stunned eot -1", "`eot`"),
        ("condition kira dazed attack 2", "`attack 2`"),
        ("move c3 quickly dashing", "`dashing`"),
        ("add new Wolf hp 11", "`KEY=VALUE`"),
        ("add new Wolf (11 HP)", "`KEY=VALUE`"),
        ("add new Wolf init 15", "`after NAME`"),
        ("add new Wolf, Bear", "of its own"),
        ("add new wolf and bear", "of its own"),
        ("add new Wolf (3)", "`x3`"),
        ("add new two wolves", "`x3`"),
        ("prep give old tom the rope", "without `prep`"),
        ("prep drop my rope", "without `prep`"),
    ],
)
def test_words_that_have_no_effect_are_refused(line, pointed_out):
    start().refuses(line, pointed_out)


@pytest.mark.parametrize(
    "line",
    [
        "roll 2d6 morale check",
        "roll 1d4 goblins",
        "roll 1d6 for room 3",
        "roll level 2 1d6",
        "roll 2d6 damage to old tom",
        "roll 1d20 save vs poison",
        "roll 1d20 kira stealth",
        "roll 1d8 double axe",
        "roll 2d6 exploding barrel",
        "roll 1d8 half-orc",
        "roll 1d8 max hp",
        "condition kira old",
        "condition kira grappled by the warg",
        "move c3 check the door",
        "out warg ran back to old tom",
        'kill "Kill Joy"',
        "kill kill joy",
        "add new Joy; kill joy",
        "side warg neutral",
        "prep take cover",
        "prep give orders",
        "prep drop prone",
        "add new Two Face",
        "add new Bob, the Bold",
        "add new Level 3 Mage",
        "add new guard 2",
    ],
)
def test_plain_text_is_played(line):
    assert played_with_no_warning(line).state["actions"] == line.count(";") + 1
