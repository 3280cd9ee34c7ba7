"""Exact odds, against icepool and against the dice that a table really rolls."""

from collections import Counter
from fractions import Fraction

import icepool
import pytest
from icepool import d4, d6, d8, d10

from affray import Table, read_encounter
from affray.base.paths import bundled_encounters
from affray.history.records import Player
from affray.seats.player import PlayerSeat
from affray.table.table import history_of
from affray.views.viewer import Viewer
from tests.support.encounters import BS, DESTINY_THUGS
from tests.support.exact_dice import FUMBLE, HITS, bs_roll
from tests.support.fights import BANDITS, BRUTE, KIRA, LISTED, SKIRMISH, Fight, affray, changed, write


def odds(encounter, command, script=""):
    Fight(script, encounter, save="odds.jsonl").table.close()
    return affray("odds", "odds.jsonl", command, "--json").json["odds"]


def exactly(die):
    return {str(outcome): str(die.probability(outcome)) for outcome in die.outcomes()}


def grit_lands(attack, *rolls, tie_holds=True):
    def lands(total, *rolled):
        return all(roll > total if tie_holds else roll >= total for roll in rolled)

    return str(icepool.map(lands, attack, *rolls).probability(True))


def test_grit_has_a_row_for_each_defense():
    assert odds(SKIRMISH, "attack brute slash") == [
        {"defense": "dodge", "hit": grit_lands(d4 - 2, d8, d10)},
        {"defense": "parry", "hit": grit_lands(d4 - 2, d6 - 2, d10)},
        {"defense": "tank", "hit": grit_lands(d4 - 2, d8, d6 - 2)},
    ]


def test_odds_follow_wear_conditions_and_house_rules():
    script = "set kira weapon.slash 1; condition brute dazed +1 dodge; rule ties attacker; damage kira 1"
    dodge = odds(SKIRMISH, "attack brute slash", script)[0]
    assert dodge["hit"] == grit_lands(d6 - 1, d8 + 1, d10, tie_holds=False)


@pytest.mark.parametrize(("how", "dice"), [("", 3), ("ranged", 4), ("surprise", 7)])
def test_a_destiny_attack_is_its_pool_of_hits(how, dice):
    (row,) = odds(DESTINY_THUGS, f"attack thug1 {how}")
    assert row == {"defense": None, "hit": str((dice @ HITS > 0).probability(True)), "damage": exactly(dice @ HITS)}


def test_a_destiny_contest_is_won_by_more_hits():
    assert odds(DESTINY_THUGS, "check body vs thug1")[0]["hit"] == str((3 @ HITS > 2 @ HITS).probability(True))


@pytest.mark.parametrize(
    ("script", "bonus", "soak"), [("", 0, 2), ("bo: defend dodge", 2, 2), ("bo: defend tank", 0, 5)]
)
def test_a_bs_attack_counts_fumbles_underdogs_criticals_and_soak(script, bonus, soak):
    hit = icepool.map(lambda a, d: a != FUMBLE and a > d, bs_roll(2, can_crit=True), bs_roll(-4 + bonus))
    damage = hit.if_else((2 @ (d6 - 1) + 1 - soak).clip(0, None), 0)
    assert odds(BS, "attack bo", script) == [
        {"defense": None, "hit": str(hit.probability(True)), "damage": exactly(damage)}
    ]


def test_an_average_adult_beats_dc_5_three_times_in_a_hundred_or_so():
    chance = Fraction(odds(BS, "bo: check charisma dc 5")[0]["hit"])
    assert chance == (bs_roll(-4) > 5).probability(True)
    assert 0.03 < chance < 0.04


@pytest.mark.parametrize(
    ("dice", "die"),
    [("4d6kh3", d6.highest(4, 3)), ("5d10>=8", 5 @ (d10 >= 8)), ("2d8kl1-d4+1", d8.lowest(2, 1) - d4 + 1)],
)
def test_a_free_roll_has_its_whole_spread(dice, die):
    assert odds(SKIRMISH, f"roll {dice}")[0]["total"] == exactly(die + 0)


@pytest.mark.parametrize("name", bundled_encounters())
def test_the_odds_of_every_attack_in_a_bundled_fight_sum_to_one(name):
    names = [one.name for one in read_encounter(bundled_encounters()[name]).combatants]
    for target in names[1:]:
        for row in affray("odds", name, f'force "{names[0]}": attack "{target}"', "--json").json["odds"]:
            assert 0 <= Fraction(row["hit"]) <= 1
            assert sum(map(Fraction, row.get("damage", {"0": "1"}).values())) == 1


@pytest.mark.parametrize(
    ("encounter", "lines", "row"),
    [
        (LISTED + KIRA + BANDITS, ["attack bandit1 slash", "parry"], 1),
        (DESTINY_THUGS + "health = 200", ["attack thug1"], 0),
        (BS, ["attack bo"], 0),
    ],
    ids=["grit", "destiny", "bs"],
)
def test_the_odds_agree_with_the_dice_of_real_fights(encounter, lines, row):
    expected, read, fights = odds(encounter, lines[0])[row], read_encounter("fight.toml"), 600
    lost = Counter()
    for seed in range(fights):
        table = Table.start(read, seed=seed)
        viewer = Viewer(history_of(table))
        before = viewer.view().combatants[1].sheet.health
        for line in lines:
            table.do(line)
        lost[str(before - viewer.view().combatants[1].sheet.health)] += 1
    for amount, chance in expected.get("damage", {"1": expected["hit"]}).items():
        chance = Fraction(chance)
        assert abs(lost[amount] / fights - chance) <= 4 * (chance * (1 - chance) / fights) ** 0.5 + 1 / fights


def advice(fight):
    return fight.seat.advice([option.answer for option in fight.seat.view().question.options])


def test_the_best_target_and_type_are_the_likeliest_and_match_the_commands_odds():
    fight = Fight("attack")
    targets = advice(fight)
    assert (targets.best, targets.odds["target Bandit 1"]) == ("target Bandit 1", "hit  75%")
    types = advice(fight.do("brute"))
    safest = min(Fraction(row["hit"]) for row in odds(SKIRMISH, f"attack brute {types.best}"))
    assert types.best == "slash"
    # A defender who sees the total first does at least as well as with any one defense.
    assert 0 < int(types.odds["slash"][3:-1]) <= round(100 * safest)


def test_energy_0_is_marked_as_a_loophole_and_never_suggested():
    fight = Fight(
        "attack",
        LISTED + KIRA + changed(BRUTE, 'armor = { name = "Plate", blunt = "d4", pierce = "d4", slash = "d4" }'),
    )
    told = advice(fight)
    assert max(told.odds, key=told.odds.get) == "energy" != told.best
    assert fight.seat.view().question.options[-1].warning == "a loophole"


def test_of_equal_targets_the_one_likeliest_to_fall_is_suggested():
    told = advice(Fight("damage thug2 2; attack", DESTINY_THUGS))
    assert (told.best, told.odds["target Thug 2"]) == ("target Thug 2", "hit  66%  avg 1.2  fells  36%")


def test_a_check_shows_its_odds_before_it_is_rolled():
    assert advice(Fight("check")).odds["lure"] == "succeeds  50%"
    assert advice(Fight("check; body", DESTINY_THUGS)).odds["need 2"] == "succeeds  36%"
    assert advice(Fight("bo: check; charisma", BS)).odds["dc 4"] == "succeeds   9%"
    assert Fight("check lure").seat.advice(["roll"]).odds == {"roll": "succeeds  50%"}


def test_the_odds_command_plays_nothing_even_while_a_question_is_open():
    fight = Fight("attack brute")
    before = fight.state
    assert fight.table.do("odds kira: check lure") == "Kira: succeeds 50%"
    assert fight.state == before
    fight.refuses("odds next", "one combatant's action").refuses("odds prep", "nothing to chance")


def test_a_player_gets_no_odds_that_rest_on_a_foes_sheet_or_on_karma():
    def as_first_player(fight, script=""):
        seat = PlayerSeat(fight.table, Player("sam", (0,)))
        for line in script.split(";"):
            seat.play(line)
        return seat.advice([option.answer for option in seat.view().question.options])

    told = as_first_player(Fight(), "attack")
    assert (told.best, set(told.odds.values())) == ("", {""})
    checks = as_first_player(Fight("", BS), "check; strength").odds
    assert (bool(checks["dc 4"]), "dc 4 key" in checks) == (True, False)
    assert as_first_player(Fight("brute: attack kira; roll 3")).odds["none"] == "hit 100%"


def test_dice_that_are_too_many_to_count_get_no_odds_and_still_play():
    fight = Fight("condition moss giant +900; attack", DESTINY_THUGS)
    assert set(advice(fight).odds.values()) == {""}
    fight.refuses("odds attack thug1", "too many ways")
    assert fight.do("thug1; melee; roll")["Thug 1"]["state"] == "down"


def test_a_rule_that_can_roll_for_ever_gets_no_odds():
    fight = Fight("roll 1 1; roll 1 1; roll 1; roll 2; initiative ada", BS.replace(LISTED, ""))
    assert (fight.question["for"], fight.seat.advice(["roll"]).odds) == ("Ada", {"roll": ""})


def test_the_text_has_a_histogram_and_an_encounter_with_rolled_initiative_starts_with_its_first():
    out = affray("odds", write(DESTINY_THUGS), "attack", "thug1").out
    assert "0   34.3%  343/1000  ████████████████████████\n" in out
    assert affray("odds", write(KIRA + BRUTE), "attack brute").out.startswith("Kira: attack brute")
