"""Size, reach, cover, pushes, grabs, speed, zones and flight, beyond the worked examples."""

import pytest

from affray import Table
from tests.support.effects import CHECKS, conditions, event, health, play, scene, special
from tests.support.fights import Fight, affray, write
from tests.support.players import all_given_to, seat_of

BOW = 'weapon = { name = "Bow", bonus = 5, damage = "1", range = 12 }\n'
OIL = special("Oil", area="burst 1", range=9, lasts="for 2 rounds", do="damage target 1")


def ground(*rows):
    return 'map = """\n' + "\n".join((*rows, *[".........."] * (5 - len(rows)))) + '\n"""\n'


def ahead(fight, answer):
    advice = fight.seat.advice([answer])
    return [f"{one.label} {one.value}" for one in advice.figures[answer]], advice.paths.get(answer)


def test_a_large_combatant_cannot_enter_a_narrow_gap_and_is_caught_by_any_square():
    walled = ground("..........", *[".......#.."] * 4)
    fight = play("set turn ogre", ogre='size = "large"', ground=walled)
    fight.refuses("move i3", "No path").refuses("move g3", "fills 2 by 2").refuses("move d1", "Wolf 1 is in the way")
    assert fight.do("move c3; damage d4-d5 1; damage within 1 of e5 1")["Ogre"]["hp"] == 18


def test_a_large_combatant_opens_a_double_door_and_keeps_it_from_closing():
    doors = ground("..........", "..........", "......+...", "......+...", "......#...").replace(
        "map", "fog = false\nmap"
    )
    fight = play("set turn ogre; move f3", ogre="size = 2", ground=doors)
    assert [row[6] for row in fight.state["map"][2:4]] == ["/", "/"]
    fight.refuses("close g4", "in the doorway")


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("size = 4", "fills 4 by 4 squares, and there is no room for that at `e3`"),
        ("size = 9", "must be 4 or less"),
        ("reach = 10", "could be feet or squares"),
        ("aloft = true", "cannot fly"),
        ('temperament = "runs for z9"', "nobody can stand"),
        (special(lasts="for 2 rounds", do="say Hm"), "only an `area` leaves a zone"),
    ],
)
def test_a_mistake_of_position_is_named_with_its_line(keys, said):
    result = affray("check", write(scene(ogre=keys)))
    assert (result.status, said in result.err, result.err.startswith("fight.toml:")) == (1, True, True)


@pytest.mark.parametrize(
    ("rules", "asha", "way", "working"),
    [
        ("d20", BOW, "", "− 2 cover"),
        ("bs", 'weapon = { name = "Bow", damage = "1", range = 12 }', "", "− 2 cover"),
        ("grit", 'weapon = { name = "Bow", pierce = 1, range = 12 }', "", "+ 1 cover"),
        ("destiny", "grace = 3", "ranged", "− 1 cover"),
    ],
)
def test_cover_shows_in_the_odds_and_the_working_in_every_game(rules, asha, way, working):
    def odds(row):
        fight = play(
            "place asha a3; attack", rules=rules, asha=asha, ground=ground("." * 10, "." * 10, row), dice="auto"
        )
        return fight, ahead(fight, "target Ogre")[0]

    (fight, covered), (_, open_) = odds("...^......"), odds(".^........")
    assert (covered[0] != open_[0], covered[-1].split()[0], len(covered) - len(open_)) == (True, "cover", 1)
    assert any(working in line for line in fight.do(f"cancel; attack ogre {way}").log)


def test_a_push_stops_at_a_trap_and_a_pull_beside_the_puller():
    fight = play("place asha a3; place ogre b3; push ogre 8", top=event("enter e3", do="damage target 2"))
    assert (fight["Ogre"]["at"], fight["Ogre"]["hp"]) == ("e3", 18)
    assert fight.do("pull ogre 50 ft")["Ogre"]["at"] == "b3"
    assert fight.do("push ogre 1 from b4")["Ogre"]["at"] == "b2"


def test_those_in_front_are_pushed_first_and_nobody_reacts():
    fight = play("rule opportunity_attacks true; place bram d1; bram: push wolves 2")
    assert (fight["Wolf 1"]["at"], fight["Wolf 2"]["at"], fight.question) == ("g1", "h1", None)


def test_a_flyer_stops_over_the_chasm_and_the_house_rule_says_what_a_fall_does():
    pit = ground("......__..")
    assert play("remove wolf 1; push wolf 4", ground=pit, wolf="flies = true")["Wolf 2"]["at"] == "g1"
    fight = play('remove wolf 1; rule fall "damage target 5"; push wolf 4', ground=pit)
    assert (fight["Wolf 2"]["hp"], fight["Wolf 2"]["state"]) == (15, "up")
    text = scene().replace('"listed"', '"listed"\nfall = "smash target"')
    assert "cannot be played" in affray("check", write(text)).err


def test_someone_left_over_a_chasm_is_marked_and_one_key_lets_them_fall():
    fight = play("terrain e3 chasm")
    assert "over a chasm" in fight.seat.view().combatants[-1].remarks()
    assert [one.key for one in fight.seat.view().shortcuts if one.verb == "fall" and one.offered] == ["_"]
    assert fight.do("fall")["Ogre"]["reason"] == "fell"


@pytest.mark.parametrize("rules", CHECKS)
def test_a_shove_shows_its_odds_and_where_they_would_land(rules):
    fight = play("place asha d3; shove", rules=rules, ground=ground("." * 10, "." * 10, "....._...."))
    figures, path = ahead(fight, "target Ogre")
    assert (figures[0][:3], figures[-1], path) == ("hit", "falls at f3", ("f3",))


def test_a_grab_holds_until_an_escape_or_until_the_grabber_falls_or_leaves():
    grabbed = "place asha d3; grab ogre; roll 20; roll 1"
    play(f"{grabbed}; set turn ogre").refuses("move e4", "`escape` may end that")
    assert conditions(play(f"{grabbed}; set turn ogre; escape; roll 1; roll 9"), "Ogre") == ["grabbed"]
    for end in ("set turn ogre; escape; roll 9; roll 1", "damage asha 20", "place asha a1", "release", "push ogre 1"):
        assert conditions(play(f"{grabbed}; {end}"), "Ogre") == []


def test_destiny_turns_a_lost_shove_into_a_won_one():
    fight = play("place asha d3; shove ogre; no hits; no hits; destiny asha", rules="destiny", asha="destiny = 1")
    assert fight["Ogre"]["at"] == "f3"


@pytest.mark.parametrize(
    ("words", "furthest"),
    [("speed -2", "f5"), ("-10 ft speed", "f5"), ("half speed", "d5"), ("-1 attack speed +1 for 2 rounds", "i5")],
)
def test_a_conditions_speed_as_people_write_it(words, furthest):
    fight = play(f"place asha a5; condition asha odd {words}")
    fight.refuses(f"move {chr(ord(furthest[0]) + 1)}5", "No path")
    assert fight.do(f"move {furthest}")["Asha"]["at"] == furthest


def test_a_move_goes_round_a_zone_that_harms_if_it_can_and_its_path_says_which():
    fight = play("use oil d4; next; place bram a5; set bram speed 7; move", asha=OIL)
    assert ahead(fight, "g5")[0] == ["crosses Oil"]
    assert ahead(fight, "f3") == ([], ("b4", "b3", "c2", "d2", "e2", "f3"))
    assert fight.do("f3")["Bram"]["hp"] == 20
    assert fight.do("undo; move g5")["Bram"]["hp"] == 19


def test_a_zone_changes_the_ground_until_it_ends():
    cloud = special("Cloud", area="burst 1", range=9, lasts="for 1 round", ground="difficult", blocks_sight=True)
    fight = play("use cloud c3; place bram a3", asha=cloud)
    assert fight.state["map"][2] == ".&&&......"
    fight.do('set bram weapon { name = "Bow", damage = "1", range = 12 }').refuses("bram: attack ogre", "out of sight")
    fight.do("terrain b3 easy; next; next; next; next; next")
    assert (fight.state["map"][2], fight.state["zones"]) == (".=........", [])


def test_the_gms_zone_acts_at_once_survives_a_resume_and_can_be_ended():
    fight = play("zone e1-f1 Flames: damage target 2 fire", save="a.jsonl")
    fight.table.close()
    assert Table.read("a.jsonl").state()["zones"][0]["squares"] == ["e1", "f1"]
    assert health(play("zone e1-f1 Flames: damage target 2; next; next; zone off fla; next")) == [20, 20, 16, 18, 20]


def test_a_secret_zone_is_in_nothing_that_a_player_gets():
    fight = play("secret zone c1-c2 Xyzzy: damage target 1")
    asha = seat_of(fight, 0)
    asha.play("move")
    assert b"Xyzzy" not in all_given_to(asha) + str(asha.advice(["d2"])).encode()


def test_zones_that_push_into_each_other_come_to_an_end():
    fight = play("zone c5 East: push target 3 from a5; zone f5 West: push target 3 from j5; place ogre c5")
    assert (fight["Ogre"]["at"], fight.state["reminders"]) == ("c5", [])


def test_someone_aloft_passes_over_enemies_and_traps_and_can_be_struck_back():
    lane = ground("..........", *["####.#####"] * 2, *["#" * 10] * 2)
    fight = play("rise; move g1", asha="fly_speed = 9", ground=lane, top=event("enter d1", do="damage target 5"))
    assert (fight["Asha"]["at"], fight["Asha"]["hp"]) == ("g1", 20)
    fight.refuses("wolf 2: attack asha", "aloft").do("attack wolf 2; roll 1; wolf 2: attack asha; roll 1")
    assert fight.do("damage asha 20")["Asha"]["aloft"] is False


def test_the_autopilot_runs_for_its_square_and_shoves_at_a_ledge():
    assert (
        play("set turn ogre; autopilot", ogre='temperament = "runs for j5"', dice="auto")["Ogre"]["reason"] == "escaped"
    )
    ledge = scene(asha="str = 5", ground=ground("." * 10, "." * 10, "....._...."))
    assert "Asha tries to shove Ogre" in Fight("place asha d3; autopilot", ledge, dice="auto").log


def test_a_push_by_or_on_someone_large_does_not_drift():
    fight = play("place asha d3; push ogre 3", ogre="size = 2")
    assert fight["Ogre"]["at"] == "h3"
    assert fight.do("place asha g3; ogre: push asha 3")["Asha"]["at"] == "d3"


def test_a_hidden_foe_does_not_stop_a_push_and_slips_aside():
    fight = play("place asha c1; place ogre d1; hide wolves; push ogre 2")
    assert fight["Ogre"]["at"] == "f1" != fight["Wolf 2"]["at"]


@pytest.mark.parametrize(
    ("typed", "name", "sign"),
    [
        ("a2-b2 Grease difficult", "Grease", "~"),
        ("a2-b2 difficult terrain for 2 rounds", "difficult terrain", "~"),
        ("Smoke that blocks sight at a2-b2", "Smoke", ":"),
        ('a2-b2 "A difficult choice"', "A difficult choice", "."),
    ],
)
def test_a_typed_zone_can_change_the_ground(typed, name, sign):
    fight = play(f"zone {typed}")
    assert (fight.state["zones"][0]["name"], fight.seat.history.head.fight.map[1][0]) == (name, sign)
    assert fight.do("remove zone").state["zones"] == []


def test_maneuvers_are_understood_in_everyday_words():
    fight = play("place asha d3; grapple ogre", asha="str = 30", wolf="flies = true", dice="auto")
    assert fight["Ogre"]["conditions"]
    assert not fight.do("asha lets go")["Ogre"]["conditions"]
    assert fight.do("wolf 1 takes off")["Wolf 1"]["aloft"]
    assert not fight.do("land wolf 1")["Wolf 1"]["aloft"]
