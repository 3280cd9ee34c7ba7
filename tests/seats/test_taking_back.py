"""A player takes back what has no dice in it, and asks the GM about the rest."""

import contextlib
import random

import pytest

from affray import Refused
from affray.base.paths import bundled_encounters
from affray.fight.answers import Throw
from affray.history.records import Player
from affray.seats.player import PlayerSeat
from tests.support.app import SharedGmSeat, SharedPlayerSeat, bundled_fight, playing
from tests.support.fights import BRUTE, KIRA, LISTED, Fight
from tests.support.players import seat_of

D20 = f'rules = "d20"\n{LISTED}' + "".join(
    f'[[combatant]]\nname = "{name}"\nhero = {hero}\nhp = 9\n'
    for name, hero in (("Asha", "true"), ("Bram", "true"), ("Orc", "false"))
)
OMEN = LISTED + KIRA + '[[event]]\nname = "Omen"\nwhen = "round 2"\ndo = [{}]\n'
SECRET_ROLL = '"secret Kira: roll d6"'


def test_a_player_cannot_undo_a_roll_until_the_gm_allows_it():
    fight = Fight("", dice="auto")
    kira, before = seat_of(fight, 0), fight.state
    kira.play("check grit")
    rolled = fight.state
    assert "asked the GM" in kira.play("undo").message
    assert (fight.state, "asked the GM" in kira.view().take_back) == (rolled, True)
    assert "sam asks to take back: Kira" in fight.seat.view().take_back
    assert PlayerSeat(fight.table, Player("ann", (1,))).view().take_back == ""
    with pytest.raises(Refused, match="Only the GM"):
        kira.play("allow")
    fight.do("allow")
    assert (fight.state, fight.seat.view().take_back, kira.view().take_back) == (before, "", "")
    fight.refuses("allow", "No player is asking")
    assert fight.do("redo").state == rolled
    fight.refuses("allow", "No player is asking")


def test_a_player_is_told_when_the_gm_says_no_and_cannot_ask_again():
    fight = Fight("", dice="auto")
    kira = seat_of(fight, 0)
    kira.play("check grit"), kira.play("undo"), fight.do("deny")
    assert (fight.seat.view().take_back, "said no" in kira.view().take_back) == ("", True)
    with pytest.raises(Refused, match="said no"):
        kira.play("undo")


def test_a_request_ends_when_the_table_plays_on_and_a_secret_action_does_not_show_that():
    fight = Fight("", dice="auto")
    kira = seat_of(fight, 0)
    kira.play("check grit"), kira.play("undo")
    seen = kira.view()
    fight.do("note hm").refuses("allow", "No player is asking")
    assert kira.view() == seen
    assert (fight.do("say on we go").seat.view().take_back, kira.view().take_back) == ("", "")


def test_a_player_cannot_take_back_the_death_save_that_ending_their_turn_brought():
    fight = Fight("damage bram 9", D20, dice="auto")
    asha = seat_of(fight, 0)
    asha.play("next")
    saved = fight.state
    for line in ("undo", "back"):
        assert ("asked the GM" in asha.play(line).message, fight.state) == (True, saved)


@pytest.mark.parametrize("talks", [False, True])
@pytest.mark.parametrize("line", ["undo", "back", "cancel"])
def test_an_unfinished_action_is_the_players_to_drop_only_until_its_first_die(line, talks):
    fight = Fight("", LISTED + KIRA + BRUTE)
    kira = seat_of(fight, 0)
    kira.play("attack brute"), kira.play("cancel"), kira.play("attack brute")
    while not kira.view().question.dice:
        kira.play(kira.view().question.options[0].answer)
    kira.play("roll")
    if talks:
        kira.play("say take that")
    rolled = fight.state
    assert ("asked the GM" in kira.play(line).message, fight.state) == (True, rolled)
    assert fight.do("allow").state["waiting"] != "Brute"
    assert any("take that" in said for said in fight.log) == talks


@pytest.mark.parametrize(("does", "asks"), [(SECRET_ROLL, False), (f'{SECRET_ROLL}, "say Click"', True)])
def test_a_secret_roll_counts_only_if_the_player_saw_something_come_of_it(does, asks):
    fight = Fight("", OMEN.format(does), dice="auto")
    kira = seat_of(fight, 0)
    kira.play("next"), kira.play("undo")
    assert fight.state["round"] == (2 if asks else 1)


@pytest.mark.parametrize("name", bundled_encounters())
def test_nothing_that_a_player_sends_takes_an_open_die_out_of_the_fight(name):
    def dice():
        thrown = (one for action in seat.history.actions for one in action.answers if isinstance(one, Throw))
        return [one for one in thrown if not one.secret and not seat.history.head.fight.combatants[one.who].hidden]

    rng, fight = random.Random(name), bundled_fight(name)
    seat = seat_of(fight, *range(len(fight.state["combatants"])))
    for _ in range(80):
        before, question = dice(), seat.view().question
        onward = [one.answer for one in question.options] if question else ["attack", "attack", "next", "move"]
        with contextlib.suppress(Refused):
            seat.play(rng.choice(rng.choice([onward or ["roll"]] * 2 + [["undo", "back", "cancel", "say hm"]])))
        assert [one for one in before if one not in dice()] == []


async def test_the_player_asks_with_the_undo_key_and_the_gm_agrees_with_one_key():
    fight = Fight("", dice="auto")
    player, before = SharedPlayerSeat(fight.table), fight.state
    player.play("check grit")
    async with playing(player) as sam:
        await sam.press("u")
        assert ("asked the GM" in sam.text, "Undone" in sam.text) == (True, False)
    async with playing(SharedGmSeat(fight.table)) as gm:
        assert "sam asks to take back: Kira" in gm.text and "Y allow" in gm.text
        await gm.press("Y")
        assert (fight.state, "asks to" in gm.text) == (before, False)
