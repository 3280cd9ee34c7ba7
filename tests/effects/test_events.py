"""Events, late arrivals and reminders (E5)."""

import pytest

from tests.support.effects import WEAPONS, conditions, event, health, play, scene
from tests.support.fights import affray, write

A_ROUND = "; next" * 5


def test_e5_round_one_fires_before_the_first_turn():
    fight = play(top=event("round 1", do="surprise party"))
    assert (fight.state["turn"], fight.state["round"]) == ("Wolf 1", 1)


def test_every_round_goes_on_until_its_uses_are_gone():
    assert play(A_ROUND * 4, top=event("every round", do="damage ogre 1"))["Ogre"]["hp"] == 15
    assert play(A_ROUND * 4, top=event("every round", uses=2, do="damage ogre 1"))["Ogre"]["hp"] == 18


def test_a_round_that_the_gm_jumps_over_still_brings_its_event():
    assert play("set round 9" + A_ROUND, top=event("round 3", do="damage ogre 1"))["Ogre"]["hp"] == 19


@pytest.mark.parametrize(
    ("when", "script", "fires"),
    [
        ("wolf* fall", "kill wolf1", False),
        ("wolf* fall", "flee wolf1; kill wolf2", True),
        ("wolf* fall", "kill wolf1; flee wolf2", False),
        ("half of foes fall", "kill wolf1", False),
        ("half of foes fall", "kill wolf1; damage ogre 20", True),
        ("ogre falls", "rename ogre Grak; kill grak", True),
    ],
)
def test_falls_set_an_event_off(when, script, fires):
    assert ("Boom" in play(script, top=event(when, do="say Boom")).log) == fires


def test_a_trap_catches_only_whom_it_watches_and_only_from_outside():
    trap = event("foes enter c1-d5", uses=9, do="damage target 1")
    fight = play("move d2; next; next; move b2", top=trap)
    assert (fight["Asha"]["at"], fight["Wolf 1"]["at"][0], health(fight)) == ("d2", "d", [20, 20, 19, 20, 20])
    assert fight.do("wolf1: move c4")["Wolf 1"]["hp"] == 19


def test_a_trap_under_an_ally_springs_and_leaves_the_mover_beside_them():
    fight = play("move d1", top=event("enter b1", do="damage target 2"))
    assert (health(fight)[:2], fight["Asha"]["at"] in ("a1", "a2", "b2", "c1", "c2")) == ([18, 20], True)


def test_someone_who_is_shoved_into_a_trap_springs_it():
    assert play("place ogre d4", top=event("enter d4", do="damage target 2"))["Ogre"]["hp"] == 18


def test_a_hazard_attacks_with_no_stand_in_in_the_order():
    fight = play("move a3; roll 19; roll 4", top=event("enter a2", "Darts", weapon=WEAPONS["d20"]))
    assert (fight["Asha"]["hp"], len(fight.state["order"])) == (16, 5)


def test_whoever_an_event_adds_as_a_round_starts_acts_in_that_round():
    assert play(A_ROUND * 2, top=event("round 2", do="add wolf")).state["turn"] == "Wolf 3"


def test_the_gm_sees_what_is_coming_soonest_first_and_can_fire_or_call_off_each():
    top = event("ogre falls", "Rout", do="flee wolf*") + event("round 4", "The bridge falls", do="damage party 1")
    fight = play("at round +1: say Creak", top=top, ogre="arrives = 3")
    assert [f"{one['when']}: {one['name']}" for one in fight.state["events"]] == [
        "round 2: say Creak",
        "round 3: Ogre arrives",
        "round 4: The bridge falls",
        "ogre falls: Rout",
    ]
    fight.do("trigger the bridge; disarm rout; disarm say; reveal ogre; kill ogre")
    assert (health(fight)[:2], fight["Wolf 1"]["state"], fight.state["events"]) == ([19, 19], "up", [])


@pytest.mark.parametrize(
    ("line", "saying"),
    [
        ("at round 1: say Late", "already begun"),
        ("at round 2: damage nobody 1", "Nobody here is called"),
        ("at round 2: undo", "may not reach"),
        ("at round 2: add imp from foes.toml", "cannot read a file"),
        ("at round 2: next", "skips turn"),
        ("at round 2: damage self 1", "has none"),
        ("at dawn", "the form is"),
    ],
)
def test_a_timer_with_a_mistake_is_refused_at_once(line, saying):
    play().refuses(line, saying)


def test_a_line_that_can_no_longer_be_played_is_reported_and_the_rest_goes_on():
    fight = play("remove ogre" + "; next" * 4, top=event("round 2", "Quake", do=["damage ogre 1", "damage asha 1"]))
    assert (fight["Asha"]["hp"], fight.state["turn"]) == (19, "Asha")
    assert "Quake: `damage ogre 1` was not played" in fight.state["reminders"][0]


def test_a_mistyped_face_inside_an_effect_is_refused_and_not_passed_over():
    play("condition bram poisoned; next").refuses("roll 9", "A d4 has no face")


def test_a_reminder_stays_until_it_is_dismissed():
    fight = play("remind The torch" + A_ROUND)
    assert (fight.state["reminders"], fight.do("dismiss").state["reminders"]) == (["The torch"], [])


def test_a_late_arrival_is_out_and_unseen_until_its_round():
    fight = play("damage * 1; reveal ogre; undo; place asha e3" + "; next" * 3, ogre="arrives = 2")
    assert (fight["Ogre"]["state"], fight["Ogre"]["hidden"]) == ("out", True)
    ogre = fight.do("next")["Ogre"]
    assert (ogre["state"], ogre["hidden"], ogre["hp"], ogre["at"] != "e3") == ("up", False, 20, True)
    fight = play("add ogre; condition all marked", ogre="arrives = 2")
    assert (conditions(fight, "Ogre"), conditions(fight, "Ogre 2"), fight["Ogre 2"]["hidden"]) == (["marked"], [], True)


def test_a_forecast_waits_for_enemies_who_are_still_to_come():
    giant = 'arrives = 4\nac = 40\nattacks = 9\nweapon = { name = "Club", bonus = 30, damage = "90" }'
    text = scene(ogre=giant, wolf="side = 'party'", ground="")
    assert affray("simulate", write(text), "--fights", 20, "--jobs", 1, "--json").json["wins"]["foes"] == 20


def test_an_event_can_wait_for_the_gm_alone():
    fight = play(A_ROUND, top=event("trigger", "Net", do="condition target netted"), ground="")
    assert (conditions(fight, "Asha"), conditions(fight.do("trigger net"), "Asha")) == ([], ["netted"])


def test_the_recap_puts_an_events_harm_in_its_own_round_and_blames_nobody():
    top = event("round 2", "Roof", do="damage foes 20")
    play("next; next; next; next; autopilot", top=top, ground="", dice="auto", save="a.jsonl").table.close()
    recap = affray("export", "a.jsonl", "--format", "json", "--as", "gm").json["recap"]
    assert {(one["round"], " by " in one["text"]) for one in recap["knockouts"]} == {(2, False)}
    assert recap["turning_point"]["text"].startswith("Event: Roof.")
