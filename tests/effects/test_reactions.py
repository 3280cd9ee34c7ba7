"""Reactions, readied actions, pools, routines and standing modifiers, beyond the worked examples."""

from collections import Counter
from fractions import Fraction

import pytest

from affray import Refused, Table, read_encounter
from affray.fight.events import Harmed, Hit
from affray.seats.local import LocalSeat
from tests.support.effects import CHECKS, conditions, event, health, play, scene, special
from tests.support.fights import LISTED, Fight, affray, write
from tests.support.players import all_given_to, seat_of
from tests.support.plugins import VOLLEY, install

GUARDS = {"grit": "self -2 defense", "destiny": "target -2 attack", "bs": "self +3 defense", "d20": "self +5 ac"}
GUARDS["5e"] = GUARDS["d20"]
WARD = "pools = { slot = 2 }\n" + special(
    "Ward", when="would be hit", cost="1 slots", do="condition self warded +5 ac until start of self"
)
AXE = 'weapon = { name = "Axe", damage = "4" }\n'
RIPOSTE = special(when="would be hurt", do="damage target 1")


def guard(rules, **keys):
    whom, _, modifier = GUARDS[rules].partition(" ")
    return special("Guard", when="would be hit", do=f"condition {whom} foiled {modifier} for 1 round", **keys)


def duel(script="", **parts):
    return play(script, ground="", **parts)


def test_a_reaction_is_offered_only_if_it_would_turn_the_roll():
    assert duel("ogre: attack asha; roll 14", asha=WARD).question["options"] == ["ward", "pass"]
    for face in (15, 20):
        assert duel(f"ogre: attack asha; roll {face}", asha=WARD).question is None


def test_the_second_look_shows_its_working_and_does_not_wear_a_weapon_twice():
    assert duel("ogre: attack asha; roll 12; ward", asha=WARD).log[-2:] == [
        "Asha is missed: 12 against AC 10 + 5 warded",
        "Asha is missed after all",
    ]
    fight = duel(
        "ogre: attack asha; roll 1; parry; roll 5; guard", rules="grit", asha='weapon = "katana"\n' + guard("grit")
    )
    assert (fight.log[-1], sum("chipped" in line for line in fight.log)) == ("Asha is missed after all", 1)


@pytest.mark.parametrize("rules", CHECKS)
@pytest.mark.parametrize("kind", ["guard", "halve", "dice"])
def test_exact_odds_with_a_reaction_agree_with_playing_it_many_times(rules, kind):
    keys = {"guard": guard(rules), "halve": special(when="would be hurt", do="halve")}.get(kind, "")
    strong = {"destiny": "body = 4", "d20": AXE, "5e": AXE, "bs": AXE, "grit": "minion = true"}[rules]
    blessed = f'\nconditions = ["blessed {"-" if rules == "grit" else "+"}1d4 attack"]' * (kind == "dice")
    text = scene(ground="", rules=rules, asha=strong + blessed, ogre=keys + special("Spite", when="hit", do="say Ha"))
    rows = affray("odds", write(text), "attack ogre", "--json").json["odds"]
    encounter, seen, tries = read_encounter("fight.toml"), Counter(), 300
    for seed in range(tries):
        fight = Fight.__new__(Fight)
        fight.table = Table.start(encounter, seed=seed, dice="auto")
        fight.seat = LocalSeat(fight.table)
        fight.do("attack ogre")
        while fight.question:
            fight.do(rows[0]["defense"] if "dodge" in fight.question["options"] else fight.question["options"][0])
        events = fight.seat.history.head.events
        seen["hit"] += any(type(one) is Hit for one in events)
        seen["damage"] += sum(one.amount for one in events if type(one) is Harmed)
    assert "samples" not in rows[0]
    assert abs(seen["hit"] / tries - Fraction(rows[0]["hit"])) < 0.08
    if "damage" in rows[0]:
        mean = sum(int(amount) * Fraction(chance) for amount, chance in rows[0]["damage"].items())
        assert abs(seen["damage"] / tries - mean) < 0.3


def test_negate_passes_a_check_and_a_bonus_is_looked_at_again():
    will = special("Will", when="would fail", step="free", uses=1, do="negate")
    fight = duel("foes: check wis dc 15; roll 1 1 1; will; damage failed 1", ogre=will)
    assert health(fight) == [20, 20, 19, 19, 20]
    luck = special("Luck", when="would fail", do="condition self lucky +1d4 check until end of turn")
    assert duel("check wis dc 15; roll 12; luck; roll 3", asha=luck).log[-1] == "Asha succeeds after all"


def test_harm_of_one_kind_is_halved_before_a_rider_acts():
    skin = special("Skin", when="would be hurt", kinds=["fire"], step="free", offer="always", do="halve")
    assert duel("damage ogre 9 cold; damage ogre 9 fire", ogre=skin)["Ogre"]["hp"] == 7
    assert duel("damage ogre 9 fire", ogre=skin, rules="bs")["Ogre"]["hp"] == 16
    venom = AXE + special("Venom", when="hit", do="damage target 2")
    fight = duel("attack ogre; roll 15; trick", asha=venom, ogre=special(when="would be hurt", do="halve"))
    assert [line for line in fight.log if " damage: HP" in line] == [
        "Ogre takes 2 damage: HP 20 → 18",
        "Ogre takes 2 damage: HP 18 → 16",
    ]


def test_a_reaction_draws_no_reaction_and_free_ones_cannot_loop():
    fight = duel("ogre: attack asha; roll 15; trick", **dict.fromkeys(("asha", "ogre"), RIPOSTE))
    assert (fight.question, fight["Ogre"]["hp"]) == (None, 19)
    echo = special(when="would be hurt", step="free", offer="always", do="damage target 1")
    assert health(duel("attack ogre; roll 15", asha=echo, ogre=echo)) == [19, 20, 20, 20, 18]


def test_a_fight_resumes_in_the_middle_of_a_reaction_to_a_move_and_one_undo_takes_it_all_back():
    fight = play("rule opportunity_attacks true; place asha d3; move a3", ogre=AXE, save="a.jsonl")
    fight.table.close()
    with Table.resume("a.jsonl") as table:
        assert table.state()["question"]["for"] == "Ogre"
        for line in ("attack", "roll 15"):
            table.do(line)
        asha = table.state()["combatants"][0]
        assert (asha["at"], asha["hp"]) == ("a3", 16)
        table.do("amend 3 same; same; roll 1")
        assert table.state()["combatants"][0]["hp"] == 20
        table.do("undo"), table.do("undo")
        assert [table.state()["combatants"][who][key] for who, key in ((0, "at"), (4, "reaction"))] == ["d3", True]


def test_a_mover_who_falls_stops_and_one_who_disengages_still_moves():
    start = "rule opportunity_attacks true; place asha d3"
    assert play(f"{start}; damage asha 19; move a3; attack; roll 15", ogre=AXE)["Asha"]["at"] == "d3"
    fight = play(f"{start}; disengage").refuses("attack ogre", "step is over").do("move a3")
    assert (fight["Asha"]["at"], fight.question, fight.state["step"]) == ("a3", None, "prep")


def test_always_and_never_stop_the_question_and_last_into_the_next_fight():
    fight = duel(
        "ogre: attack asha; roll 12; always ward; next; next; next; next; next; ogre: attack asha; roll 12", asha=WARD
    )
    assert (fight.question, fight["Asha"]["hp"], fight["Asha"]["pools"]["slot"]["left"]) == (None, 20, 0)
    fight.do("set asha pools.slot 1; asha: react never; party")
    later = Fight("", f'rules = "d20"\ninclude = ["party.toml"]\n{LISTED}').do("bram: attack asha; roll 12")
    assert (later.question, later["Asha"]["pools"]) == (None, {"slot": {"left": 1, "most": 2}})


def test_a_player_answers_their_own_reaction_in_the_gms_action():
    fight = duel("ogre: attack asha; roll 12", asha=WARD)
    assert seat_of(fight, 1).view().question is None
    seat_of(fight, 0).play("ward")
    seat_of(fight, 1).play("check str")
    assert conditions(fight, "Asha") == ["warded"]


def test_neither_the_wait_nor_the_odds_nor_a_path_tells_of_a_foes_secret_reaction():
    def given(ogre):
        fight, seen = play("place asha d3", asha=AXE, ogre=ogre), []
        asha = seat_of(fight, 0)
        for line in ("move", "cancel", "attack", "ogre"):
            asha.play(line)
            seen.append(all_given_to(asha) + str(asha.advice(["a3"])).encode())
        asha.play("roll 12")
        return seen, fight

    secrets = special("Xyzzy", when="would be hit", do="negate", secret=True)
    secrets += special("Plugh", when="enemy leaves", do="damage target 1")
    (plain, _), (guarded, fight) = given(""), given(secrets)
    assert guarded == plain
    assert (fight.question, fight["Ogre"]["hp"], b"Xyzzy" in all_given_to(seat_of(fight, 0))) == (None, 20, False)


def test_players_are_not_told_that_the_table_waits_for_a_foes_reaction():
    fight = duel("attack ogre; roll 12", ogre=WARD)
    assert (fight.state["waiting"], seat_of(fight, 0).view().waiting) == ("Ogre", None)


def test_a_readied_shot_meets_whoever_opens_the_door_and_otherwise_lapses():
    bow = 'weapon = { name = "Bow", damage = "3", range = 12 }'
    room = 'fog = false\nmap = """\n' + "...#......\n" * 2 + "...+......\n" + "...#......\n" * 2 + '"""\n'
    ready = "place asha a3; ready attack when the door at d3 opens; set turn ogre"
    fight = play(f"{ready}; move b3; go; roll 15", asha=bow, ground=room)
    assert (fight["Ogre"]["hp"], fight["Ogre"]["at"], fight["Asha"]["reaction"]) == (17, "b3", None)
    play(f"{ready}; next; next; next; next; next", asha=bow, ground=room).refuses("go asha", "has not readied")


def test_the_gm_says_go_for_anything_else_and_a_line_that_cannot_be_played_is_refused_at_once():
    fight = duel(asha=special("Bolt", range=9, do="damage target 3")).refuses("ready use bilt when he blinks", "Bolt")
    assert "gives `go`" in fight.table.do("ready use bolt ogre when he blinks")
    assert fight.do("next; go")["Ogre"]["hp"] == 17


def test_x4_a_pool_that_is_short_refuses_and_a_rest_refills_it():
    fight = duel(
        "use trick ogre", asha="pools = { ki = 3 }\n" + special(cost="2 ki", step="free", do="damage target 1")
    )
    fight.refuses("use trick ogre", "costs 2 ki, and Asha has 1")
    assert fight.do("rest")["Asha"]["pools"] == {"ki": {"left": 3, "most": 3}}


def test_an_action_after_others_turns_is_paid_from_a_pool_that_renews():
    legend = 'pools = { legend = { most = 1, renews = "turn" } }\n'
    legend += special("Tail", when="after a turn", step="free", cost="1 legend", do="damage target 2")
    fight = duel("next; tail; next; next; next; next", ogre=legend)
    assert (health(fight), fight.state["turn"], fight.question) == ([18, 20, 20, 20, 20], "Asha", None)
    assert fight.do("next").question["options"] == ["tail", "pass"]


def test_sustaining_another_or_letting_go_ends_conditions_and_zones():
    hexes = special("Hex", sustained=True, step="free", range=9, do="condition target hexed -2")
    hexes += special("Fog", sustained=True, step="free", area="burst 1", range=9, blocks_sight=True)
    fight = play("use hex ogre; use fog h4", asha=hexes)
    assert (conditions(fight, "Ogre"), len(fight.state["zones"])) == ([], 1)
    assert fight.do("release").state["zones"] == []


def test_x6_someone_who_brings_themselves_back_has_not_fallen_unless_fire_stops_it():
    keys = {
        "ogre": special(when="falls", stopped_by=["fire"], do="revive self"),
        "top": event("ogre falls", do="say Won"),
    }
    assert not {"Ogre dies", "Won"} & set(duel("damage ogre 30", **keys).log)
    assert [line for line in duel("damage ogre 30 fire", **keys).log if line in ("Ogre dies", "Won")] == [
        "Ogre dies",
        "Won",
    ]


@pytest.mark.parametrize("rules", CHECKS)
def test_a_routine_may_be_made_of_specials_in_any_game_and_the_autopilot_plays_it_all(rules):
    keys = 'routine = ["attack", "Claw", "Claw"]\n' + special("Claw", do="condition target cut -1 for 1 round")
    fight = duel("set turn ogre; use claw asha; use claw bram", rules=rules, ogre=keys)
    fight.refuses("use claw asha", "has only attack left")
    flown = duel(
        "auto all on; set turn ogre; autopilot",
        rules=rules,
        ogre=keys.replace('"condition target cut -1 for 1 round"', '"damage target 1"'),
        dice="auto",
    )
    assert sum("uses Claw" in line for line in flown.log) == 2


@pytest.mark.parametrize(
    ("clause", "without", "with_it"),
    [
        ("moved 3", "place asha c3; next; set turn asha; move d3", "move d3"),
        ("target is prone", "place asha d3", "place asha d3; condition ogre prone -0"),
        ("self is hurt", "place asha d3", "place asha d3; damage asha 1"),
        ("ally beside target", "place asha d3", "place asha d3; place bram f4"),
        ("first in turn", "place asha d3; asha: attack ogre; roll 15; heal ogre 9", "place asha d3"),
    ],
)
def test_a_rider_acts_only_if_its_clause_holds(clause, without, with_it):
    rider = AXE + special(when="hit", if_=clause, do="damage target 5")

    def harm(script):
        fight = play(f"{script}; attack ogre", asha=rider)
        return 20 - fight.do("roll" + " 15" * len(fight.question["dice"]))["Ogre"]["hp"]

    assert (harm(without), harm(with_it)) == (4, 9)


def test_an_aura_goes_with_its_bearer_and_ends_when_they_fall():
    fight = play(ogre=special("Dread", when="always", area="burst 2", targets="enemies", modifiers="-2 check"))

    def working(script):
        return fight.do(f"{script}; asha: check wis; roll 10").log[-1].partition("(10)")[2]

    assert [working(one) for one in ("next", "place ogre c3", "kill ogre")] == [" = 10", " − 2 Dread = 8", " = 10"]


@pytest.mark.parametrize(
    ("keys", "line", "said"),
    [
        (special(cost="1 mana", do="say Hm"), "cost =", "has no pool called `mana`"),
        (AXE + 'routine = ["Axe", "Bite"]', "routine =", "no weapon or special called `Bite`"),
        (AXE + special(when="hit", with_="Ax", do="say Hm"), "with =", "did you mean `Axe`"),
        (special(when="would be hit", do="halve"), "do =", "`when` is `would be hurt`"),
        (special(when="hit", if_="it rains", do="say Hm"), "if =", "not on the list"),
        (special(when="hurt", kinds=["fier"], do="say Hm"), "kinds =", "did you mean `fire`"),
        (special(step="reaction", do="say Hm"), "step =", "a reaction needs a `when`"),
        (special(when="always", do="say Hm"), "do =", "only gives `modifiers`"),
    ],
)
def test_a_mistake_in_a_reaction_is_named_with_its_line(keys, line, said):
    text = scene(ogre=keys)
    number = next(n for n, one in enumerate(text.splitlines(), 1) if one.startswith(line))
    assert any(
        one.startswith(f"fight.toml:{number}:") and said in one for one in affray("check", write(text)).err.split("\n")
    )


def test_a_plug_in_gets_reactions_with_no_code_of_its_own(monkeypatch):
    rules = install(monkeypatch, VOLLEY, "Volley")
    blink = special("Blink", when="would be hit", do="negate")
    fight = Fight(
        "", f'rules = "{rules}"\n{LISTED}[[combatant]]\nname = "Ann"\nhero = true\n[[combatant]]\nname = "Orc"\n{blink}'
    )
    fight.refuses("condition ann blessed +1d4", "take no dice").do("attack orc")
    while "dice" in fight.question:
        fight.do(
            "roll " + " ".join(die[1:] if fight.question["for"] == "Ann" else "1" for die in fight.question["dice"])
        )
    assert fight.do("blink").log[-1] == "Orc is missed after all"


def test_a_hidden_foe_neither_pauses_a_players_move_nor_strikes_at_it_and_a_seen_one_is_waited_for():
    start = "rule opportunity_attacks true; place asha d3"
    fight = play(start, ogre="hidden = true", dice="auto")
    seat_of(fight, 0).play("move a3")
    assert (fight.question, fight["Asha"]["at"], fight["Ogre"]["reaction"]) == (None, "a3", True)
    fight = play("place asha d3", ogre=special(when="enemy leaves", do="damage target 1"))
    seat_of(fight, 0).play("move a3")
    with pytest.raises(Refused, match="waiting for an answer for Ogre"):
        seat_of(fight, 0).play("next")


def test_a_players_command_that_a_settled_secret_has_spoiled_says_so():
    lunge = special(when="enemy leaves", do="damage target 1", secret=True, offer="ask")
    asha = seat_of(fight := play("place asha d3", ogre=lunge), 0)
    asha.play("move a3")
    assert "Something else came first" in asha.play("attack ogre").warnings[0]
    assert (fight["Asha"]["at"], fight["Asha"]["hp"]) == ("a3", 19)


def test_the_gm_can_have_a_reaction_used_without_its_moment():
    fight = duel("ogre: use trick asha", ogre=RIPOSTE).refuses("ogre: use trick asha", "has used their reaction")
    assert fight.refuses("ogre: use", "`use Trick`")["Asha"]["hp"] == 19


@pytest.mark.parametrize(
    ("line", "left"),
    [("asha spends a slot", 0), ("asha regains 1 slot", 2), ("asha regains 5 slots", 2), ("set asha slots 0", 0)],
)
def test_a_pool_is_changed_in_everyday_words(line, left):
    fight = duel(f"damage asha 5; set asha pools.slot 1; {line}", asha=WARD).refuses("heal asha 1 slot", "pools.slot")
    assert (fight["Asha"]["pools"], fight["Asha"]["hp"]) == ({"slot": {"left": left, "most": 2}}, 15)


def test_kinds_of_damage_may_be_joined_with_or():
    mend = special(when="turn start", stopped_by="fire or acid", do="heal self 5")
    assert duel("damage ogre 9 acid; set turn ogre", ogre=mend)["Ogre"]["hp"] == 11
