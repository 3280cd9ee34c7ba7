"""The GM's commands for who is in the fight, and in what order."""

import re
from functools import partial
from typing import Any

from msgspec.structs import replace

from affray import limits
from affray.commands.command import Command, names
from affray.commands.words import Words, quoted
from affray.errors import Refused
from affray.fight.conditions import reschedule
from affray.fight.events import Joined, Ordered
from affray.fight.play import Fighter, Play
from affray.fight.state import Combatant, Fight, Until
from affray.fight.turns import pass_turn, place_newcomer
from affray.text import begins, fold, hint, listing, shown

_PLACES = ("first", "last", "before", "after")


def _add(play: Play[Any], words: Words) -> None:
    asked = re.fullmatch(r"(.+?)(?: [x×] ?([0-9]{1,9}))?", words.rest(), re.IGNORECASE)
    if asked is None:
        raise words.refusal("Say whom to add more of")
    model, count = _model(play.fight, asked[1]), int(asked[2] or 1)
    room = limits.COMBATANTS - len(play.fight.order)
    if count < 1:
        raise Refused("Add 1 or more")
    if count > room:
        raise Refused(f"A fight holds at most {limits.COMBATANTS} combatants; there is room for {room} more")
    first = _highest_number(play.fight, model.kind) + 1
    for number in range(first, first + count):
        play.emit(Joined(replace(model, name=f"{model.kind} {number}", at=None, hidden=False)))
        newcomer = Fighter(play, len(play.fight.combatants) - 1)
        play.tell("T5", newcomer, " joins the fight")
        place_newcomer(newcomer)
    if play.fight.turn is None:
        pass_turn(play)


def _model(fight: Fight, typed: str) -> Combatant:
    """Whom to copy: a kind or one of its members, as they arrived, even if all have since been removed."""
    kinds = {arrival.kind: arrival for arrival in reversed(fight.arrivals)}
    members = {now.name: arrival for now, arrival in zip(fight.combatants, fight.arrivals, strict=True)}
    for name, arrival in (*kinds.items(), *members.items()):
        if fold(name) == fold(typed):
            return arrival
    fits = [kind for kind in kinds if begins(kind, typed)]
    if len(fits) == 1:
        return kinds[fits[0]]
    if fits:
        raise Refused(f"{shown(typed)} fits several; say {listing(fits)}")
    raise Refused(f"There is no {shown(typed)} in this fight to add more of; {hint(typed, kinds)}")


def _highest_number(fight: Fight, kind: str) -> int:
    """Counts the removed and the renamed too, so that no number is used twice."""
    numbered = re.compile(rf"{re.escape(fold(kind))}([0-9]+)")
    matches = (numbered.fullmatch(fold(one.name)) for one in (*fight.combatants, *fight.arrivals))
    return max((int(match[1]) for match in matches if match), default=1)


def _remove(play: Play[Any], words: Words) -> None:
    leaving = words.fighters(play)
    words.finish()
    for fighter in leaving:
        play.tell("T2", fighter, " is removed from the fight")
    gone = {fighter.id for fighter in leaving}
    reschedule(play, partial(_handed_on, play.fight.order, gone))
    play.emit(Ordered(tuple(who for who in play.fight.order if who not in gone)))
    if play.fight.turn in gone:
        pass_turn(play)


def _handed_on(order: tuple[int, ...], gone: set[int], until: Until) -> Until:
    """T9: what was to end at a removed combatant's turn ends where that turn would have been."""
    if until.who not in gone:
        return until
    follower = next((who for who in order[order.index(until.who) :] if who not in gone), None)
    return replace(until, who=follower, edge="start")


def _order(play: Play[Any], words: Words) -> None:
    mover = words.fighter(play)
    where = words.choice("a place", _PLACES)
    order = [who for who in play.fight.order if who != mover.id]
    place = 0 if where == "first" else len(order)
    if where in ("before", "after"):
        other = words.fighter(play)
        if other.id == mover.id:
            raise Refused(f"Name someone else for {mover.name} to go {where}")
        place = order.index(other.id) + (where == "after")
        play.tell("T2", mover, f" now goes {where} ", other)
    else:
        play.tell("T2", mover, f" now goes {where}")
    words.finish()
    if order:
        # Taking a neighbor's score keeps the order sorted, which placing a late arrival relies on.
        mover.update(initiative=play.fight.combatants[order[max(place - 1, 0)]].initiative)
    play.emit(Ordered((*order[:place], mover.id, *order[place:])))


def _hide(play: Play[Any], words: Words) -> None:
    for fighter in words.fighters(play):
        fighter.update(hidden=True)
        play.tell("T7", fighter, " is hidden from the players", secret=True)
    words.finish()


def _reveal(play: Play[Any], words: Words) -> None:
    hidden = [fighter for fighter in words.fighters(play) if fighter.combatant.hidden]
    words.finish()
    if not hidden:
        raise Refused("They are not hidden")
    for fighter in hidden:
        fighter.update(hidden=False)
        play.tell("T7", fighter, " is revealed")


def _kinds(play: Play[Any]) -> list[str]:
    return list(dict.fromkeys(quoted(arrival.kind) for arrival in play.fight.arrivals))


COMMANDS = (
    Command("add NAME [xN]", "Bring in fresh ones of a kind that is in the fight", _add, (_kinds, ("x2", "x3", "x4"))),
    Command("remove NAMES", "Take them out of the order", _remove, (names,)),
    Command("order NAME first|last|before NAME|after NAME", "Move them in the order", _order, (names, _PLACES, names)),
    Command("hide NAMES", "Keep them out of the players' view", _hide, (names,)),
    Command("reveal NAMES", "Let the players see them", _reveal, (names,)),
)
