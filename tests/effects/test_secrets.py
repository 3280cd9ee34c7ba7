"""Players learn only what an effect does."""

import random

import pytest

from affray import Refused
from tests.support.effects import CHECKS, WEAPONS, event, play, special
from tests.support.fights import LISTED, Fight, affray
from tests.support.players import all_given_to, seat_of

NEVER = event("round 900", "Xyzzy", do="say Xyzzy") + event("enter j5", "Xyzzy pit", do="damage target 1")
LATE = '[[combatant]]\nname = "Late Xyzzy"\narrives = 900\n'
UNUSED = special("Xyzzy", do="say Xyzzy") + special("Xyzzy 2", when="falls", do="remind Xyzzy")
# It acts on every turn, and asks the GM for dice, but does nothing that a player could notice.
WATCHED = '[condition.xyzzy]\nsecret = true\nwhen = "{}"\ndo = ["secret self: roll 1d6", "remind Xyzzy"]\nends = "{}"\n'


def said_by(seat, line):
    try:
        return seat.play(line).text
    except Refused as refused:
        return str(refused)


@pytest.mark.parametrize("rules", CHECKS)
@pytest.mark.parametrize("when", ["turn start", "turn end"])
@pytest.mark.parametrize("seed", range(2))
def test_two_tables_that_differ_only_in_secret_effects_look_the_same_even_while_secret_dice_are_awaited(
    rules, when, seed
):
    rng, check, waits = random.Random(seed), CHECKS[rules], 0
    plain = play(rules=rules)
    loaded = play(
        rules=rules,
        ogre=UNUSED,
        asha=special("Xyzzy", secret=True, do="say Hm"),
        top=LATE + NEVER + WATCHED.format(when, check),
    )
    meddling = [
        f"secret party: check {check}",
        "secret asha: roll 1d20",
        "condition party,foes xyzzy",
        "at round 800: say Xyzzy",
        "remind Xyzzy",
        'secret condition ogre "xyzzy2"',
    ]
    players = [seat_of(fight, 0, 1) for fight in (plain, loaded)]

    def look():
        seen = [all_given_to(player) for player in players]
        assert seen[0] == seen[1]
        assert b"yzzy" not in seen[1]

    def roll(dice):
        return " ".join(["roll", *(str(rng.randint(1, int(die[1:]))) for die in dice)])

    for _ in range(30):
        look()
        while loaded.seat.history.head.secret_wait:
            waits += 1
            loaded.do(roll(loaded.question["dice"]))
            look()
        if question := plain.question:
            line = roll(question["dice"]) if "dice" in question else question["options"][0]
            plain.do(line), loaded.do(line)
        elif rng.random() < 0.5:
            loaded.do(rng.choice(meddling))
        elif plain.state["turn"] in ("Asha", "Bram"):
            line = rng.choice(
                ["next", "next", "use xyzzy", "special", "attack xyzzy", f"check {check}", "secret roll 1d6"]
            )
            assert said_by(players[0], line) == said_by(players[1], line)
        else:
            plain.do("next"), loaded.do("next")
    assert waits


def test_a_player_who_acts_during_a_secret_wait_is_not_told_of_it():
    fight = play("secret asha: check wis dc 10")
    asha = seat_of(fight, 0)
    assert (asha.view().question, asha.view().waiting, asha.view().is_up_to_them) == (None, None, True)
    assert said_by(asha, "move a2") == ""
    assert (fight["Asha"]["at"], fight.question, any("checks wisdom" in line for line in fight.log)) == (
        "a2",
        None,
        True,
    )


def test_when_heroes_roll_their_own_dice_the_app_rolls_the_secret_ones():
    assert play("secret party: check wis dc 10; damage asha 1d6", dice="heroes").question is None


def test_a_foes_recharge_is_secret_and_a_heros_is_their_players_to_roll():
    roar = special("Roar", recharge=5, do="say Roar")
    fight = play("wolf1: use roar; asha: use roar; next; next", asha=roar, wolf=roar)
    assert (fight.question["for"], fight.table.state(player="asha")["waiting"]) == ("Wolf 1", None)
    fight.do("roll 6; next; next; next")
    assert fight.table.state(player="asha")["question"] == {"for": "Asha", "dice": ["d6"]}
    assert b"Wolf 1's Roar" not in all_given_to(seat_of(fight, 0))


def test_players_see_what_secret_things_do_but_not_their_names():
    ogre = special("Xyzzy", secret=True, targets="asha", do="damage target 1")
    fight = play(
        "ogre: use xyzzy; secret condition bram xyzzy -2 damage 1d4 each turn; next; roll 3; "
        "check str dc 5; roll 9; move c1",
        ogre=ogre,
        top=event("enter c1", "Xyzzy", do="damage target 5"),
        save="a.jsonl",
    )
    exported = "".join(
        affray("export", "a.jsonl", "--as", "bram", "--format", kind).out for kind in ("json", "csv", "html")
    )
    given = all_given_to(seat_of(fight, 1)).decode() + exported
    assert ("yzzy" in given, [f"takes {n} damage" in given for n in (1, 3, 5)]) == (False, [True] * 3)


def test_a_player_sees_only_their_own_specials():
    fight = play(asha=special("Smite", do="say Hm"))
    assert [b"Smite" in all_given_to(seat_of(fight, who)) for who in (0, 1)] == [True, False]


def test_a_player_cannot_undo_their_way_round_a_trap():
    asha = seat_of(play(top=event("enter a2", do="damage target 1")), 0)
    asha.play("move a4")
    stopped = asha.history.head
    assert ("asked the GM" in asha.play("undo").message, asha.history.head) == (True, stopped)


def test_a_players_area_catches_the_hidden_without_showing_them():
    fight = play("hide ogre", asha=special(area="burst 1", range=8, do="damage target 2"))
    asha = seat_of(fight, 0)
    asha.play("use trick")
    aiming = all_given_to(asha)
    asha.play("e2")
    assert fight["Ogre"]["hp"] == 18
    assert not any(word in aiming + all_given_to(asha) for word in (b"Someone", b"Ogre"))


def test_what_an_event_says_is_heard_even_as_a_hidden_turn_begins():
    fight = play("hide wolf1; order wolf1 first; at round 2: say The bell rings" + "; next" * 5)
    assert b"The bell rings" in all_given_to(seat_of(fight, 0))


def test_a_secret_condition_stays_secret_in_the_next_fight():
    play("secret condition bram xyzzy -1 attack; party")
    later = Fight("", f'rules = "d20"\ninclude = ["party.toml"]\n{LISTED}')
    assert (later["Bram"]["conditions"][0]["name"], b"yzzy" in all_given_to(seat_of(later, 1))) == ("xyzzy", False)


def test_a_weapon_does_not_give_away_the_name_of_a_secret_special():
    ogre = special("Xyzzy", secret=True, range=9, weapon={"name": "Xyzzy", "damage": "1"})
    fight = play("ogre: use xyzzy asha; roll 15", ogre=ogre)
    assert (fight["Asha"]["hp"], b"yzzy" in all_given_to(seat_of(fight, 0))) == (19, False)


def test_players_do_not_see_the_wait_while_the_gm_says_whom_a_foes_effect_catches():
    fight = play("kill ogre", ogre=special(when="falls", area="burst 1", do="damage target 1"), ground="")
    assert (fight.question["for"], fight.table.state(player="asha")["waiting"]) == ("Ogre", None)


def hero_effects(rules):
    """Return a hero's specials, and the commands that use them, which could all catch someone at e2 or by a1."""
    damage, check, weapon = "damage target 1d2", CHECKS[rules], WEAPONS[rules]
    rider = special("Rider", when="hit", do="damage target 1d3")
    kinds = [
        {"do": damage},
        {"do": [damage, "condition target prone"], "resist": check, "else_": "half"},
        {"do": ["heal target 1d2", "say Ah"]},
        {"do": "target: roll 1d6"},
        {"do": "attack target" if rules == "destiny" else damage, "weapon": weapon},
        {"weapon": weapon, "resist": check, "do": damage, "else_": "half"},
    ]
    for keys in kinds:
        for line in ("use trick d4", "use trick f2", "use trick; d4"):
            yield special(area="burst 1", range=8, **keys) + rider, line
        yield special(targets="enemies", range=3, **keys) + rider, "use trick"
        yield special(when="turn end", area="burst 3", targets="enemies", **keys), "next"


@pytest.mark.parametrize("rules", CHECKS)
@pytest.mark.parametrize("dice", ["heroes", "typed"])
def test_what_a_player_is_asked_and_told_does_not_depend_on_whether_an_effect_catches_a_hidden_foe(rules, dice):
    """A lurker stands at d4, alone, and another at g2, beside a wolf. The other table has neither."""
    lurkers = '[[combatant]]\nname = "Xyzzy"\ncount = 2\nhidden = true\nat = ["d4", "g2"]\nconditions = ["prone"]\n'
    lurkers += "hp = 20\n" if rules == "bs" else ""
    caught = 0
    for seed, (asha, script) in enumerate(hero_effects(rules)):
        tables = [play(rules=rules, asha=asha, top=top, dice=dice) for top in ("", lurkers)]
        players, rng, before = [seat_of(one, 0, 1) for one in tables], random.Random(seed), tables[1].state
        lines = script.split("; ")
        while lines or tables[0].question:
            question = tables[0].question
            if lines:
                line = lines.pop(0)
                assert said_by(players[0], line) == said_by(players[1], line), (asha, script)
            else:
                faces = (str(rng.randint(1, int(die[1:]))) for die in question.get("dice", ()))
                line = question.get("options", [" ".join(("roll", *faces))])[0]
                assert tables[1].question == question, (asha, script)
                tables[0].do(line), tables[1].do(line)
            while tables[1].seat.history.head.secret_wait:
                # A later question has to wait for the GM, but an action that has no more looks finished.
                assert tables[0].question or all_given_to(players[0]) == all_given_to(players[1]), (asha, script)
                tables[1].do(tables[1].question.get("options", ["roll"])[0])
            assert all_given_to(players[0]) == all_given_to(players[1]), (asha, script)
        assert tables[1].question is None
        caught += tables[1].state["combatants"][5:] != before["combatants"][5:]
    assert caught >= 5


def test_a_hidden_foe_takes_the_same_roll_as_those_in_sight():
    flask = special(area="burst 2", range=8, resist="dex dc 10", do="damage target 2d6", else_="half")
    fight = play("hide ogre; kill wolf2; use trick e2; roll 15; roll 3 4; roll 2", asha=flask)
    assert (fight["Wolf 1"]["hp"], fight["Ogre"]["hp"], fight.question) == (17, 13, None)


@pytest.mark.parametrize("dice", ["auto", "heroes", "typed"])
@pytest.mark.parametrize("how", ["undo", "cancel", "back"])
def test_taking_an_area_back_does_not_tell_whether_it_caught_a_hidden_foe(dice, how):
    flask = special(area="burst 0", range=8, uses=1, resist="dex dc 10", do="damage target 3d6", else_="half")
    heard = []
    for square in ("e3", "j5"):
        asha = seat_of(play(f"hide ogre; place ogre {square}", asha=flask, dice=dice), 0)
        asha.play("use trick e3")
        heard.append((all_given_to(asha), said_by(asha, how), all_given_to(asha)))
    assert heard[0] == heard[1]
