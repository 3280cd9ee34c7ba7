"""Turns and steps, which are the same under every rule set (T1, T2, T4)."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

from affray.base.errors import Refused
from affray.fight.conditions import reach
from affray.fight.events import Passed, RoundBegan, Stepped, TurnBegan, Waiting
from affray.fight.play import THE_RULES, Fighter, Play
from affray.fight.state import STEPS, Step

_MOST_ROUNDS_WITH_NO_TURN = 3
_OPEN = {step: STEPS[place:] for place, step in enumerate(STEPS)}
_AFTER = {step: Stepped(following) for step, following in pairwise(STEPS)}


def cut_in(fighter: Fighter[Any]) -> None:
    """Give this combatant the turn now. Whoever had it has not yet acted, and gets it back afterwards."""
    play = fighter.play
    if play.fight.turn is not None:
        play.emit(Waiting(play.fight.turn))
    begin_turn(fighter)


def pass_turn(play: Play[Any]) -> None:
    """T2: give the turn to the first who is up and has had no place this round, wherever they now are in the order."""
    if play.runs_turn_rules or play.fight.timed:
        end_turn(play)
    # Rules for the start of a turn could fell and wake someone for ever.
    last_round = play.fight.round + _MOST_ROUNDS_WITH_NO_TURN
    while play.fight.round <= last_round and _is_anyone_up(play):
        passed = play.fight.passed
        for who in play.fight.order:
            if passed >> who & 1:
                continue
            fighter = play.fighters[who]
            if fighter.combatant.holding:
                _lapse(fighter)
            if fighter.state != "up":
                _skip_turn(fighter)
                continue
            begin_turn(fighter)
            if fighter.state == "up":
                return
            reach(play, who, "end")
        reach(play, None, "end")
        if _is_anyone_up(play):
            begin_round(play)
    play.emit(TurnBegan(None))


def _is_anyone_up(play: Play[Any]) -> bool:
    # A simulation asks this on every turn, and a loop is three times as quick as `any`.
    for who in play.fight.order:  # noqa: SIM110
        if play.fighters[who].state == "up":
            return True
    return False


def _skip_turn(fighter: Fighter[Any]) -> None:
    """Go past the place of someone who is not up."""
    play = fighter.play
    play.emit(Passed((fighter.id,)))
    if play.runs_turn_rules:
        _run_rule(fighter, play.rules.on_turn_skipped)
    if play.fight.timed:
        reach(play, fighter.id, "start")
        reach(play, fighter.id, "end")


def begin_turn(fighter: Fighter[Any]) -> None:
    """T11: a turn starts only once, even if it is held or interrupted."""
    play = fighter.play
    has_started = play.fight.resuming >> fighter.id & 1
    if fighter.combatant.holding:
        has_started = True
        fighter.update(holding=False)
    play.emit(TurnBegan(fighter.id))
    if play.narrating:
        play.tell("T2", fighter, "'s turn", tone="turn")
    if play.runs_turn_rules and not has_started and fighter.state == "up":
        _run_rule(fighter, play.rules.on_turn_start)
    if play.fight.timed:
        reach(play, fighter.id, "start")


def end_turn(play: Play[Any]) -> None:
    """T11: a turn that is held has not ended."""
    if play.runs_turn_rules or play.fight.timed:
        fighter = play.turn
        if fighter and not fighter.combatant.holding:
            _finish_turn(fighter, play.fight.round)


def _lapse(fighter: Fighter[Any]) -> None:
    """End a held turn that was never played, because its holder's place has come again."""
    fighter.update(holding=False)
    _finish_turn(fighter, fighter.play.fight.round - 1)


def _finish_turn(fighter: Fighter[Any], of_round: int) -> None:
    play = fighter.play
    if play.runs_turn_rules and fighter.state == "up" and fighter.id in play.fight.order:
        _run_rule(fighter, play.rules.on_turn_end)
    reach(play, fighter.id, "end", of_round)


def _run_rule(fighter: Fighter[Any], rule: Callable[[Fighter[Any]], None]) -> None:
    """The actor did not choose to run this rule, so `force` does not cover it, and its questions are imposed."""
    play = fighter.play
    acting, forced = play.acting, play.forced
    play.acting, play.forced = THE_RULES, False
    rule(fighter)
    play.acting, play.forced = acting, forced


def was_skipped(fighter: Fighter[Any]) -> bool:
    """Return whether they lost this round's turn to the fall that still keeps them down."""
    return bool(fighter.play.fight.skipped >> fighter.id & 1)


def give_back_turn(fighter: Fighter[Any], rule: str) -> None:
    fighter.play.emit(Waiting(fighter.id, whole_turn=True))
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


def outcome_text(sides_up: set[str]) -> str:
    """T4: what to say when the fighting is over, or nothing while it goes on."""
    if len(sides_up) > 1:
        return ""
    return f"Only one side is up: {next(iter(sides_up))}" if sides_up else "Nobody is up"


def begin_round(play: Play[Any]) -> None:
    play.emit(RoundBegan(play.fight.round + 1))
    if play.narrating:
        play.tell("T2", f"Round {play.fight.round}", tone="round")
