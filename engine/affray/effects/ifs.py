"""Decides whether a special's `if` holds. `affray.declarations.special_keys` has the list."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from affray.battlefield import grid
from affray.fight import conditions
from affray.fight.context import Moment
from affray.fight.effect import SIZES, Effect
from affray.fight.events import Doubled, Event, Harmed, Hit
from affray.fight.health import health_of, is_badly_hurt, maximum_of
from affray.fight.places import is_within, position
from affray.fight.play import Fighter, Play
from affray.fight.ties import held_by, is_able
from affray.ruleset.rule_set import rules_of

Someone = Fighter[Any]
MOVED, ATTACKED = "moved", "attacked"


class Occasion(Struct, frozen=True):
    """What has set an effect off, or is being rolled."""

    facts: tuple[str, ...] = ()
    """Each is worded as the `if` that it makes true, such as `melee` or `by fire`."""
    harm: int = 0
    kind: str = ""
    """That of the first harm."""


NOTHING = Occasion()


def what_befell(who: Someone, events: Sequence[Event]) -> Occasion:
    facts, harms = list[str](), list[Harmed]()
    for event in events:
        if type(event) is Hit and event.who == who.id:
            facts += event.facts
        elif type(event) is Doubled and event.who == who.id:
            facts.append("critical")
        elif type(event) is Harmed and event.who == who.id:
            harms.append(event)
    facts += (f"by {one.kind}" for one in harms if one.amount)
    return Occasion(tuple(facts), sum(one.amount for one in harms), harms[0].kind if harms else "")


def facts_of_the_roll(play: Play[Any]) -> tuple[str, ...]:
    context = play.context
    return *(context.exchange.facts if context.exchange else ()), *[f"against {one}" for one in context.against]


def at_the_moment(play: Play[Any], moment: Moment, effect: Effect) -> Occasion:
    parts = zip(moment.kinds, moment.amounts, strict=False)
    harm = sum(amount for kind, amount in parts if not effect.kinds or kind in effect.kinds)
    return Occasion((*facts_of_the_roll(play), *moment.facts, *[f"by {kind}" for kind in moment.kinds]), harm)


def all_hold(effect: Effect, bearer: Someone, other: Someone | None, occasion: Occasion = NOTHING) -> bool:
    """Any `if` that picks among the effect's targets is left to `may_affect`."""
    clauses = (one for one in effect.only_if if not (effect.picks_its_targets and "target" in one))
    return all(_holds(clause, effect, bearer, other, occasion) for clause in clauses)


def may_affect(effect: Effect, bearer: Someone, target: Someone) -> bool:
    if effect.immune_after and conditions.find(target, immunity_to(effect, bearer)):
        return False
    clauses = (one for one in effect.only_if if effect.picks_its_targets and "target" in one)
    return all(_holds(clause, effect, bearer, target, NOTHING) for clause in clauses)


def immunity_to(effect: Effect, bearer: Someone) -> str:
    return f"immune to {bearer.name}'s {effect.name}"


def note_use(effect: Effect, bearer: Someone) -> None:
    if "first in turn" in effect.only_if:
        bearer.mark(f"used {effect.name}")


def _holds(clause: str, effect: Effect, bearer: Someone, other: Someone | None, occasion: Occasion) -> bool:
    if " or " in clause:
        return any(_holds(one, effect, bearer, other, occasion) for one in clause.split(" or "))
    match clause.split(" ", 2):
        case ["not", *_]:
            return not _holds(clause.removeprefix("not "), effect, bearer, other, occasion)
        case ["first", "in", "turn"]:
            return not bearer.has_mark(ATTACKED if effect.when == "always" else f"used {effect.name}")
        case ["own", "turn"]:
            return bearer.play.fight.turn == bearer.id
        case ["moved", squares]:
            return _has_moved(bearer, int(squares))
        case ["harm", "over", amount]:
            return occasion.harm > int(amount)
        case ["self" | "target" as whom, "is", what]:
            who = bearer if whom == "self" else other
            return who is not None and _is(who, what.removeprefix("not "), bearer) != what.startswith("not ")
        case ["ally", "beside", "target"]:
            return other is not None and _has_an_ally_beside(bearer, other)
        case _:
            return clause in occasion.facts


def _is(who: Someone, what: str, bearer: Someone) -> bool:
    match what.split():
        case ["hurt"]:
            return health_of(who) < maximum_of(who)
        case ["bloodied"]:
            return is_badly_hurt(who)
        case ["down"]:
            return who.state in ("down", "dead")
        case ["enemy"]:
            return not who.is_ally_of(bearer)
        case ["held"]:
            return any(one is who for one, _ in held_by(bearer))
        case ["holding"]:
            return bool(held_by(who))
        case ["at", "most", size]:
            return list(SIZES).index(_size_of(who)) <= list(SIZES).index(size)
    return conditions.find(who, what) is not None or what in rules_of(who.play).creature_words(who)


def _size_of(who: Someone) -> str:
    """Three sizes fill one square, and only the game can tell those apart."""
    fitting = [name for name, squares in SIZES.items() if squares == who.combatant.size]
    return next((name for name in fitting if name in rules_of(who.play).creature_words(who)), fitting[-1])


def _has_moved(who: Someone, squares: int) -> bool:
    """With no map, any move counts."""
    fight, at = who.play.fight, position(who)
    if fight.turn != who.id or not (at and fight.turn_began_at):
        return who.has_mark(MOVED)
    return grid.distance(grid.point(fight.turn_began_at), at) >= squares


def _has_an_ally_beside(bearer: Someone, target: Someone) -> bool:
    """With no map, any ally who is up counts. One who is hidden would be given away, and does not."""
    allies = (one for one in bearer.play.everyone() if one.is_ally_of(bearer) and one not in (bearer, target))
    return any(is_able(one) and not one.combatant.hidden and is_within(one, target, 1) for one in allies)
