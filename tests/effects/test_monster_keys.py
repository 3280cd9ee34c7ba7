"""The keys and the lines that a monster's abilities need: `if`, grabs on a hit, shared recharges and the like."""

import pytest

from affray import Refused
from tests.support.effects import conditions, health, play, scene, special
from tests.support.fights import affray, write
from tests.support.players import seat_of

CLAW = 'weapon = { name = "Claw", damage = "3 slashing" }\n'
ARMS = CLAW + 'weapons = [{ name = "Bite", damage = "5 piercing" }, { name = "Spit", damage = "1", range = 30 }]\n'
A_ROUND = "; next" * 5


def fifth(script="", **parts):
    return play(script, rules="5e", **parts)


def dice(script, **parts):
    return len(fifth(script, **parts).question["dice"])


@pytest.mark.parametrize(
    ("against", "keys", "count"),
    [
        ("magic", {"magical": True}, 2),
        ("magic", {}, 1),
        ("frightened", {}, 2),
        ("cold or against fire", {}, 2),
        ("prone", {"magical": True}, 1),
    ],
)
def test_advantage_on_a_save_depends_on_what_it_is_against(against, keys, count):
    do = ["damage target 2 fire", "condition target frightened"]
    asha = special(range=8, resist="wis dc 12", do=do, **keys)
    ogre = special("Ward", when="always", if_=f"against {against}", modifiers="adv save")
    assert dice("use trick ogre", asha=asha, ogre=ogre) == count
    assert dice("ogre: save wis dc 12", ogre=ogre) == 1
    assert dice("ogre: save wis dc 12 magic", ogre=ogre) == 1 + (against == "magic")


def test_a_save_that_ends_a_spells_condition_is_against_magic_too():
    asha = special(range=8, magical=True, do="condition target stunned ended by wis dc 12")
    ogre = special("Ward", when="always", if_="against magic", modifiers="adv save")
    assert dice("use trick ogre; next; next; next; next", asha=asha, ogre=ogre) == 2


def test_an_if_on_a_used_special_picks_its_targets():
    stomp = special(range=8, if_=["target is prone", "target is not undead"], do="damage target 4")
    fight = fifth("condition foes prone", asha=stomp, ogre='type = "Large Undead"')
    fight.refuses("use trick bram", "only if target is prone").refuses("use trick ogre", "no target for Trick")
    assert fight.do("use trick").question["options"] == ["target Wolf 1", "target Wolf 2"]
    burst = special(area="burst 6", range=0, if_="target is medium or smaller", do="damage target 1")
    assert health(fifth("use trick a1", asha=burst, ogre='size = "large"')) == [20, 19, 19, 19, 20]
    fifth(asha=special(if_="self is hurt", do="say Ow")).refuses("use trick", "works only if self is hurt")


def test_a_rider_sees_what_an_earlier_one_did_and_extra_damage_has_the_hits_type():
    asha = ARMS + special(when="hit", with_="Claw", resist="str dc 12", do="condition target prone")
    asha += special("Maul", when="hit", with_="Claw", if_="target is prone", do="damage target 4 {kind}")
    script, ogre = "place ogre a2; attack ogre; roll 15", 'resistant = ["slashing"]'
    assert fifth(f"{script}; roll 1", asha=asha, ogre=ogre)["Ogre"]["hp"] == 17
    assert fifth(f"{script}; roll 19", asha=asha, ogre=ogre)["Ogre"]["hp"] == 19


def test_a_fall_can_be_resisted_against_the_harm_unless_its_kind_or_a_critical_forbids():
    keys = {"if_": ["not by radiant", "not critical"], "resist": "con dc {harm+5}", "else_": "revive self"}
    parts = {"ogre": special(when="falls", **keys), "asha": CLAW}
    assert fifth("set ogre hp 3; damage ogre 6; roll 11", **parts)["Ogre"]["hp"] == 1
    for script in ("damage ogre 6; roll 10", "damage ogre 6 radiant", "place ogre a2; attack ogre; roll 20"):
        fight = fifth(f"set ogre hp 3; {script}", **parts)
        assert (fight["Ogre"]["state"], fight.question) == ("dead", None)


def test_a_parry_is_for_one_melee_attack():
    parts = {"asha": "attacks = 2\n" + ARMS, "ogre": special(when="would be hit", if_="melee", modifiers="+3 ac")}
    fight = fifth("place ogre a2; attack ogre; roll 11; trick", **parts)
    assert (fight["Ogre"]["hp"], conditions(fight, "Ogre")) == (20, [])
    assert fight.do("attack ogre; roll 11")["Ogre"]["hp"] == 17
    assert fifth("place ogre a2; attack ogre; roll 13", **parts).question is None
    assert fifth("attack ogre spit; roll 11", **parts).question is None


def test_a_hit_seizes_and_the_weapon_is_busy_until_they_escape():
    line = "seize target as restrained limit 1 escaped by athletics or acrobatics dc 14"
    parts = {"asha": "attacks = 3\n" + ARMS + special(when="hit", with_="Claw", do=line), "ogre": "dex = 4"}
    fight = fifth("place ogre a2; place wolf1 b2; attack ogre; roll 15", **parts)
    assert conditions(fight, "Ogre") == ["grabbed", "restrained"]
    fight.refuses("attack wolf1 claw", "Claw holds someone else").do("attack wolf1 bite; roll 1")
    assert conditions(fight.do("ogre: escape; roll 9"), "Ogre") == ["grabbed", "restrained"]
    assert conditions(fight.do("ogre: escape; roll 10"), "Ogre") == []
    assert conditions(fight.do("undo; kill asha"), "Ogre") == []
    immune = fifth("place ogre a2; attack ogre; roll 15", **parts | {"ogre": 'immune = ["grappled"]'})
    assert conditions(immune, "Ogre") == []


@pytest.mark.parametrize("rules", ["grit", "destiny", "bs", "d20"])
def test_any_game_can_seize_and_shift_but_no_player_can(rules):
    fight = play("place ogre a2; seize ogre", rules=rules)
    assert conditions(fight, "Ogre")[-1:] == ["grabbed"]
    assert fight.do("shift 3; a4")["Asha"]["at"] == "a4"
    assert "grabbed" not in conditions(fight, "Ogre")
    for line in ("seize ogre", "shift 3", "strike"):
        with pytest.raises(Refused, match="GM"):
            seat_of(fight, 0).play(line)


def test_a_condition_can_be_escaped_or_can_worsen():
    fight = fifth("condition asha restrained escaped by str dc 11; condition bram ablaze escaped by action")
    assert conditions(fight.do("escape; roll 11"), "Asha") == []
    assert conditions(fight.do("undo; help bram"), "Bram") == []
    stone = "condition asha restrained ended by con dc 11 or else petrified; next; roll "
    assert [conditions(fifth(f"{stone}{face}"), "Asha") for face in (10, 11)] == [["petrified"], []]


def test_each_source_of_a_standard_condition_keeps_its_own_end():
    asha = special(range=8, step="free", do="seize target as restrained")
    fight = fifth("place ogre a2; condition ogre restrained escaped by str dc 11; use trick ogre; release", asha=asha)
    assert conditions(fight, "Ogre") == ["restrained"]
    asha = special(range=8, do="condition target poisoned for 1 round")
    assert conditions(fifth("condition ogre poisoned for 9 rounds; use trick ogre" + A_ROUND, asha=asha), "Ogre") == [
        "poisoned"
    ]


def test_the_incapacitated_are_no_help_to_a_pack_and_have_no_aura():
    asha = CLAW + special(when="always", if_="ally beside target", modifiers="adv attack")
    assert [dice(f"place ogre a2; {first} attack ogre", asha=asha) for first in ("", "condition bram stunned;")] == [
        2,
        1,
    ]
    aura = special(when="always", area="burst 9", modifiers="dis check")
    assert [dice(f"{first} check str dc 9", ogre=aura) for first in ("", "condition ogre stunned;")] == [2, 1]


def test_the_slowed_have_one_attack_and_no_reaction_and_the_asleep_wake_when_hurt():
    asha = "attacks = 2\n" + CLAW + special(step="bonus", do="say Ha")
    fight = fifth("place ogre a2; condition asha slowed; attack ogre; roll 1", asha=asha)
    fight.refuses("attack ogre", "action is used").refuses("use trick", "bonus action is used")
    fight.do("undo; use trick").refuses("attack ogre", "action is used")
    assert fifth("place ogre a2; condition ogre slowed; move c1").question is None
    assert conditions(fifth("condition ogre asleep; damage ogre 1"), "Ogre") == []


def test_specials_that_share_are_spent_and_recharged_together():
    asha = "".join(special(name, recharge=5, shares="Breath", do="say Puff") for name in ("Fire", "Frost"))
    fight = fifth("use fire" + A_ROUND + "; roll 4", asha=asha).refuses("use frost", "has not recharged")
    assert fight.do("undo; next; roll 5; use frost").question is None


def test_an_aura_acts_as_a_turn_starts_nearby_until_it_has_been_passed():
    keys = {"when": "turn starts nearby", "resist": "con dc 10", "immune_after": "passing", "do": "damage target 2"}
    fight = fifth("place ogre c2; next; roll 9", ogre=special(**keys))
    assert health(fight) == [20, 18, 20, 20, 20]
    assert (fight.do(A_ROUND + "; roll 10" + A_ROUND).question, fight["Bram"]["hp"]) == (None, 18)


def test_a_choice_of_routines_is_settled_by_the_attacks_that_are_made():
    asha = 'routine = ["Claw", "Claw", "Claw or Bite"]\nother_routines = ["Spit, Spit"]\n' + ARMS
    fight = fifth("place ogre a2; attack ogre bite; roll 1", asha=asha)
    fight.refuses("attack ogre bite", "only Claw left").refuses("attack ogre spit", "only Claw left")
    assert fight.do("attack ogre; roll 15; attack ogre; roll 15")["Ogre"]["hp"] == 14
    fifth("attack ogre spit; roll 1; attack ogre spit; roll 1", asha=asha).refuses("attack ogre spit", "action is used")


def test_a_shift_uses_no_movement_and_a_strike_finds_whoever_is_then_in_reach():
    asha = CLAW + special(step="bonus", do=["shift half", "strike Claw"])
    fight = fifth("use trick; d3; roll 15", asha=asha)
    assert (fight["Ogre"]["hp"], fight.do("disengage; move a5")["Asha"]["at"]) == (17, "a5")
    assert fifth("use trick; a3", asha=asha).question is None
    assert fifth("use trick; h5", asha=special(do="shift 40 ft teleport"))["Asha"]["at"] == "h5"


def test_finally_is_played_once_whoever_passed():
    asha = special(area="burst 1", range=0, resist="dex dc 10", do="damage target 1", finally_="damage self 2")
    assert [health(fifth(f"use trick a1; roll {face}", asha=asha))[:2] for face in (1, 19)] == [[18, 19], [18, 20]]


def test_a_line_can_be_wide():
    assert (
        health(fifth("place ogre e2; use trick j1", asha=special(area="line 30 ft by 10 ft", do="damage target 1")))[1:]
        == [19] * 4
    )


def test_someone_can_be_immune_to_healing_and_to_opportunity_attacks():
    fight = fifth(
        "place ogre a2; damage asha 5; heal asha 3; temp asha 4; move a5",
        asha='immune = ["healing", "opportunity attacks"]',
    )
    assert (fight["Asha"]["hp"], fight["Asha"]["temp_hp"], fight["Asha"]["at"]) == (15, 0, "a5")


def test_hiding_needs_cover_and_lasts_until_an_attack_and_a_trip_knocks_prone():
    fifth().refuses("sneak", "plain sight")
    fight = fifth("sneak; roll 10; asha: attack ogre", ground="", asha=CLAW)
    assert len(fight.question["dice"]) == 2
    assert conditions(fight.do("roll 1 1"), "Asha") == []
    assert conditions(fifth("place ogre a2; trip ogre; roll 15; roll 3"), "Ogre") == ["prone"]


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"if_": "critical"}, "`critical` asks about a roll or a blow"),
        ({"when": "hit", "if_": "target is elf or undead"}, "`undead`, which is not on the list"),
        ({"shares": "Breath"}, "give the `uses` or `recharge` too"),
        ({"immune_after": "once"}, "needs a `resist`"),
        ({"do": "seize target escaped by luck dc 3"}, "luck"),
        ({"do": "strike Tail"}, "Tail"),
    ],
)
def test_a_mistake_in_these_is_named(keys, said):
    assert said in affray("check", write(scene(rules="5e", asha=special(**{"do": "say Ha"} | keys)))).err
