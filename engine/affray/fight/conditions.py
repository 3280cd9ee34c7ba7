"""T9: giving, finding and ending conditions."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import replace

from affray.fight.play import Fighter, Play
from affray.fight.state import Condition, Edge, Fight, Until
from affray.text import count_of, fold, listing, signed


def find(who: Fighter[Any], name: str) -> Condition | None:
    for condition in who.combatant.conditions:
        if fold(condition.name) == fold(name):
            return condition
    return None


def give(who: Fighter[Any], condition: Condition, rule: str = "T9") -> None:
    """It replaces one of the same name."""
    others = (one for one in who.combatant.conditions if fold(one.name) != fold(condition.name))
    who.update(conditions=(*others, condition))
    if not condition.quiet:
        play = who.play
        lasting = duration(condition, play.fight, lambda anchor: not play.fight.combatants[anchor].hidden)
        working = effect(condition, play.rules.low_is_good)
        play.tell(rule, who, f" gains the condition {condition.name}", working=working, result=lasting, tone="note")


def end(who: Fighter[Any], condition: Condition, rule: str = "T9") -> None:
    who.update(conditions=tuple(one for one in who.combatant.conditions if one is not condition))
    who.play.tell(rule, who, f"'s {condition.name} ends", tone="note", secret=condition.quiet)


def for_rounds(fight: Fight, rounds: int) -> Until:
    """To this same point in the order, that many rounds on."""
    if fight.turn is None:
        return Until(max(fight.round, 1) + rounds - 1, counted=True)
    return Until(fight.round + rounds, fight.turn, "start", counted=True)


def to_turn(fight: Fight, who: int, edge: Edge, *, not_this_one: bool = False) -> Until:
    this_one = edge == "end" and fight.turn == who and not not_this_one
    return Until(max(fight.round, 1) + (fight.has_passed(who) and not this_one), who, edge)


def reach(play: Play[Any], who: int | None, edge: Edge) -> None:
    """End what lasted to that edge of their place in the order. With no `who`, the round is over."""
    fight = play.fight
    for holder in fight.order if fight.timed else ():
        for condition in fight.combatants[holder].conditions:
            until = condition.until
            if until and until.round <= fight.round and (who is None or (until.who, until.edge) == (who, edge)):
                end(play.fighters[holder], condition)


def reschedule(play: Play[Any], moved: Callable[[Until], Until]) -> None:
    for fighter in play.everyone():
        before = fighter.combatant.conditions
        after = tuple(replace(one, until=moved(one.until)) if one.until else one for one in before)
        if after != before:
            fighter.update(conditions=after)


def effect(condition: Condition, low_is_good: bool) -> str:
    """`+2 to attack`. Where low rolls are good, a sign could be read either way, so it says which."""
    return ", ".join(
        f"{signed(one.amount).replace(' ', '')} to {listing(one.rolls, 'and') or 'rolls'}"
        + (f" ({'worse' if one.amount > 0 else 'better'})" if low_is_good else "")
        for one in condition.modifiers
    )


def rounds_left(until: Until, fight: Fight) -> int:
    return until.round - max(fight.round, 1) + (until.who is None or not fight.has_passed(until.who))


def duration(condition: Condition, fight: Fight, may_name: Callable[[int], bool]) -> str:
    until = condition.until
    if until is None:
        return ""
    if until.counted or until.who is None:
        return f"for {count_of(rounds_left(until, fight), 'round')}"
    name = fight.combatants[until.who].name if may_name(until.who) else "someone"
    later = "next " if until.who == fight.turn and until.round > fight.round else ""
    return f"until the {until.edge} of {name}'s {later}turn"
