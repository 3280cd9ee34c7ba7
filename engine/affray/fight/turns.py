"""Turns and steps, which are the same under every rule set (T1, T2, T4)."""

from itertools import pairwise
from typing import Any

from affray.base.errors import Refused
from affray.fight.conditions import reach
from affray.fight.events import Passed, RoundBegan, Stepped, TurnBegan, Waiting
from affray.fight.play import Fighter, Play
from affray.fight.state import STEPS, Step

_OPEN = {step: STEPS[place:] for place, step in enumerate(STEPS)}
_AFTER = {step: Stepped(following) for step, following in pairwise(STEPS)}


def cut_in(fighter: Fighter[Any]) -> None:
    """They go now. Whoever had the turn has done nothing with it, and is still owed it."""
    play = fighter.play
    if play.fight.turn is not None:
        play.emit(Waiting(play.fight.turn))
    begin_turn(fighter)


def pass_turn(play: Play[Any]) -> None:
    """T2: to the first who is up and has had no place this round, wherever the order has since put them."""
    if play.fight.timed:
        end_turn(play)
    fighters = play.fighters
    for who in play.fight.order:
        if fighters[who].state == "up":
            break
    else:
        play.emit(TurnBegan(None))
        return
    while True:
        passed = play.fight.passed
        for who in play.fight.order:
            if passed >> who & 1:
                continue
            if fighters[who].combatant.holding:
                _lapse(fighters[who])
            if fighters[who].state == "up":
                begin_turn(fighters[who])
                return
            play.emit(Passed((who,)))
            if play.fight.timed:
                reach(play, who, "start")
                reach(play, who, "end")
        reach(play, None, "end")
        begin_round(play)


def begin_turn(fighter: Fighter[Any]) -> None:
    play = fighter.play
    if fighter.combatant.holding:
        fighter.update(holding=False)
    play.emit(TurnBegan(fighter.id))
    if play.narrating:
        play.tell("T2", fighter, "'s turn", tone="turn")
    if play.fight.timed:
        reach(play, fighter.id, "start")


def end_turn(play: Play[Any]) -> None:
    """T11: a turn that is held has not ended."""
    turn = play.fight.turn
    if turn is not None and not play.fighters[turn].combatant.holding:
        reach(play, turn, "end")


def _lapse(fighter: Fighter[Any]) -> None:
    """Their place has come again, which ends the turn that they held."""
    fighter.update(holding=False)
    reach(fighter.play, fighter.id, "end", of_round=fighter.play.fight.round - 1)


def was_skipped(fighter: Fighter[Any]) -> bool:
    """Whether they lost this round's turn to the fall that still keeps them down."""
    return bool(fighter.play.fight.skipped >> fighter.id & 1)


def give_back_turn(fighter: Fighter[Any], rule: str) -> None:
    fighter.play.emit(Waiting(fighter.id))
    fighter.play.tell(rule, fighter, " gets the lost turn back, and goes next", tone="good")


def use_step(play: Play[Any], step: Step) -> None:
    """T1: taking a step gives up the earlier ones. T6: none is used out of turn, or once the fight has ended."""
    if play.out_of_turn is not None or play.fight.ended:
        return
    if step in _OPEN[play.fight.step]:
        play.emit(_AFTER[step])
    else:
        play.require(False, f"{play.actor.name}'s {step} step is over")


def is_open(play: Play[Any], step: Step) -> bool:
    return play.out_of_turn is not None or play.fight.ended or step in _OPEN[play.fight.step]


def lose_turn(fighter: Fighter[Any]) -> bool:
    """Give up whatever steps are left, if this is their own action on their own turn."""
    play = fighter.play
    own = play.out_of_turn is None and play.fight.turn == fighter.id and play.fight.step != "done"
    if own:
        play.emit(Stepped("done"))
    return own


def require_someone_up(play: Play[Any]) -> None:
    if not play.fight.sides_up():
        raise Refused("Nobody is up to take a turn; `heal`, `revive` or `add` someone, or `end` the fight")


def standing(sides_up: set[str]) -> str:
    """T4: what to say when the fighting is over, or nothing while it goes on."""
    if len(sides_up) > 1:
        return ""
    return f"Only one side is up: {next(iter(sides_up))}" if sides_up else "Nobody is up"


def begin_round(play: Play[Any]) -> None:
    play.emit(RoundBegan(play.fight.round + 1))
    play.tell("T2", f"Round {play.fight.round}", tone="round")
