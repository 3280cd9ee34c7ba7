"""Plays a typical won or lost fight at a real table, so that it has a log and can be watched."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from affray.base.errors import AffrayError, Refused
from affray.effects.reinforcements import is_contested
from affray.fight.questions import Dice
from affray.fight.state import Encounter
from affray.forecast.play_out import ROUND_CAP
from affray.history.run_action import open_question, play_for
from affray.history.tree import Action, History
from affray.table.table import Table, continue_from, history_of

_MOST_TRIES, _SAMPLES = 300, 3
_QUIET_ROUNDS = 12
"""A fight in which no sheet has changed for this long is taken for a draw."""
_MOST_LINES = 40 * ROUND_CAP


def typical_fight(start: Encounter | tuple[History, Action], wins: bool, seed: int, save: Path | None = None) -> Table:
    """Play until a few fights have come out that way for the heroes, and return the one of middling length."""
    found: list[History] = []
    draws = 0
    for number in range(_MOST_TRIES):
        table = _starter(start)(seed + number)
        if history_of(table).head.fight.exploring:
            raise AffrayError("The party is exploring; in a dungeon, only a fight that has begun can be played out")
        outcome = _heroes_win(table)
        found += [history_of(table)] if outcome is wins else []
        draws += outcome is None
        if draws > number >= _SAMPLES:
            raise AffrayError("Neither side can finish the other, so there is no win or loss to watch")
        # A rare outcome is taken as soon as it is seen.
        if len(found) == _SAMPLES or (found and number >= 10 * _SAMPLES):
            break
    if not found:
        raise AffrayError(
            f"The heroes {'won' if wins else 'lost'} none of {_MOST_TRIES} fights, so there is none to watch"
        )
    middle = sorted(found, key=lambda one: one.head.number)[len(found) // 2]
    # It is no part of any campaign, which would otherwise take it for the real fight.
    return continue_from(replace(middle.header, campaign=None), middle.actions, save)


def _starter(start: Encounter | tuple[History, Action]) -> Callable[[int], Table]:
    if isinstance(start, Encounter):
        return lambda seed: Table.start(start, seed=seed)
    history, action = start
    line = history.actions[: action.number + 1]
    return lambda seed: continue_from(replace(history.header, dice="auto"), line, None, seed)


def _heroes_win(table: Table) -> bool | None:
    """Play the fight out. Return None for a draw."""
    history = history_of(table)
    last_round = history.head.fight.round + ROUND_CAP
    round_, changed_in, last_sheets = -1, 0, list[object]()
    for _ in range(_MOST_LINES):
        fight, question = history.head.fight, open_question(history, history.head)
        heroes = {one.side for one in fight.combatants if one.hero}
        if not (question or is_contested(play_for(fight, None))) or fight.exploring:
            return bool(heroes & fight.sides_up())
        if fight.round != round_:
            round_, sheets = fight.round, [one.sheet for one in fight.combatants]
            if sheets != last_sheets:
                last_sheets, changed_in = sheets, round_
        if fight.round > min(last_round, changed_in + _QUIET_ROUNDS):
            return None
        if question:
            line = "roll" if isinstance(question, Dice) else question.advised().answer
        else:
            line = "next" if fight.turn is None else "autopilot"
        try:
            table.do(line)
        except Refused:
            return None
    return None
