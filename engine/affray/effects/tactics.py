"""How the autopilot chooses a special, and where it aims one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from msgspec import Struct, msgpack

from affray.base.errors import Refused
from affray.base.text import fold, quoted
from affray.effects import aiming, triggers
from affray.effects.dispatcher import dispatcher_of
from affray.effects.lines import depends_on_the_moment, is_helpful, mentions, verb_of
from affray.fight import grid
from affray.fight.cache import cache_key, cached
from affray.fight.effect import Effect
from affray.fight.health import health_on, immunities
from affray.fight.odds import estimate
from affray.fight.places import out_of_reach, position
from affray.fight.play import Fighter
from affray.ruleset.rule_set import rules_of
from affray.ruleset.tactics import named

Someone = Fighter[Any]
T = TypeVar("T")

SUMMARY = (
    "A special is used when its odds beat an attack's, and an area never catches an ally. With no map, an area catches "
    "two enemies, or three if its size is 3 or more. Healing waits until someone is down to half."
)
_ATTACKS_FOR_A_CONDITION = 2
"""Giving an enemy a condition is taken to be worth this many attacks."""
_ATTACKS_FOR_HELP = 1.5


class _Aim(Struct, frozen=True):
    targets: Sequence[Someone]
    words: str = ""


def likeliest_targets(effect: Effect, user: Someone, sparing: bool) -> Sequence[Someone]:
    """Return those whom the user would most likely aim at. With `sparing`, an area must catch no ally."""
    aims = _aims(effect, user, sparing)
    return max(aims, key=lambda aim: len(aim.targets)).targets if aims else ()


def best_special(me: Someone, specials: Sequence[Effect], attack_worth: Callable[[], float]) -> str:
    """Return the command for the best of these specials, or nothing if none is worth using.

    `attack_worth` gives the damage to be expected from attacking instead.
    """
    best, most, attack = None, 0.0, None
    for effect in specials:
        for aim in _aims(effect, me, sparing=True):
            damage, attacks = _worth(effect, me, aim.targets)
            if not (damage or attacks):
                continue
            attack = attack_worth() if attack is None else attack
            worth = damage + attacks * (attack or 1)
            if worth > most and (effect.step != "combat" or worth > attack):
                best, most = (effect, aim), worth
    if best is None:
        return ""
    verb = "special" if any(command.verb == "use" for command in rules_of(me.play).commands) else "use"
    return f"{verb} {quoted(best[0].name)} {best[1].words}".strip()


def expected_damage(me: Someone, target: Someone, line: str, run: Callable[[], object]) -> float:
    """Return the health that an attack, with whatever follows its hits, is expected to cost the target."""
    play = me.play

    def attack() -> None:
        before, start = play.fight, len(play.events)
        with play.meanwhile(out_of_turn=me.id, before=play.before):
            run()
        done = triggers.harms(play, before, play.events[start:])
        play.score(True, sum(harm.amount for harm in done if harm.who == target.id), "damage")

    def find() -> float:
        try:
            return float(estimate(play, attack).mean)
        except Refused:
            return 0.0

    return _cached_for(line, me, target, find)


def _aims(effect: Effect, me: Someone, sparing: bool) -> list[_Aim]:
    play, helps = me.play, is_helpful(effect, me.play.rules.low_is_good)

    def is_wanted(one: Someone) -> bool:
        if helps:
            return one.is_ally_of(me) and one.state in ("up", "down")
        return not one.is_ally_of(me) and one.state == "up" and not one.combatant.hidden

    if on_map := aiming.area_on_map(effect, me):
        return _area_aims(effect, on_map, me, is_wanted, sparing and not helps)
    if effect.targets and not effect.area:
        try:
            found = aiming.named_targets(play, effect, me)
        except Refused:
            return []
        is_spoiled = sparing and not helps and any(one.is_ally_of(me) for one in found)
        return [] if is_spoiled or not any(map(is_wanted, found)) else [_Aim([*filter(is_wanted, found)])]
    wanted = [one for one in play.everyone() if is_wanted(one)]
    if effect.area:
        caught = [one for one in wanted if one is not me][: 3 if effect.area.size >= 3 else 2]
        return [_Aim(caught, ",".join(map(named, caught)))] if caught else []
    if not aiming.needs_a_target(effect):
        return [_Aim(())]
    return [_Aim([one], named(one)) for one in wanted if not out_of_reach(me, one, aiming.reach_of(effect))]


def _area_aims(
    effect: Effect, on_map: aiming.AreaOnMap, me: Someone, is_wanted: Callable[[Someone], bool], sparing: bool
) -> list[_Aim]:
    """Return one aim for each different set of those who can be caught."""
    fight = me.play.fight

    def find() -> list[tuple[tuple[int, ...], str]]:
        found: dict[tuple[int, ...], str] = {}
        near = [at for one in me.play.everyone() if is_wanted(one) and (at := position(one))]
        near = [at for at in near if grid.distance(on_map.user, at) <= on_map.furthest]
        for aim in on_map.aims() if near else ():
            if on_map.area.shape == "burst" and all(grid.distance(aim, at) > on_map.area.size for at in near):
                continue
            caught = on_map.caught(aim)
            if not (sparing and any(one.is_ally_of(me) for one in caught)):
                found.setdefault(tuple(one.id for one in caught if is_wanted(one)), grid.square(aim))
        return [(ids, square) for ids, square in found.items() if ids]

    places = tuple([(one.at, one.state, one.side, one.hidden) for one in fight.combatants])
    key = _key_of(effect), me.id, sparing, fight.map, frozenset(fight.order), places
    # Whom `targets` names can depend on more than where everyone stands.
    aims = find() if effect.targets else cached(key, find)
    return [_Aim([me.play.fighters[who] for who in ids], square) for ids, square in aims]


def _worth(effect: Effect, me: Someone, targets: Sequence[Someone]) -> tuple[float, float]:
    """Return the damage to be expected of the special, and how many attacks the rest of what it does is worth."""
    if is_helpful(effect, me.play.rules.low_is_good):
        return 0, _ATTACKS_FOR_HELP * sum(_needs(effect, one, me) for one in targets or [me])
    damage = attacks = 0.0
    for target in targets:
        mean, chance = _against(effect, me, target)
        damage += mean
        if any(_would_gain(line, target) for line in effect.do if mentions(line, "target")):
            attacks += chance * _ATTACKS_FOR_A_CONDITION
    return damage, attacks


def _needs(effect: Effect, who: Someone, me: Someone) -> bool:
    health, maximum = health_on(who.sheet, who.play.rules, who.play.fight.house_rules)
    for line in effect.do:
        if verb_of(line) == "heal" and 2 * health <= maximum:
            return True
        # A summons with no limit would fill the fight, so the autopilot leaves that to the GM.
        if verb_of(line) == "add" and (effect.uses is not None or effect.recharge is not None):
            return True
        if _would_gain(line, me if mentions(line, "self") else who):
            return True
    return False


def _would_gain(line: str, who: Someone) -> bool:
    """Return whether the line gives a condition that they neither have nor are immune to."""
    if verb_of(line) not in ("condition", "status"):
        return False
    known = (*(held.name for held in who.combatant.conditions), *immunities(who))
    return not any(fold(name) in fold(line) for name in known)


def _against(effect: Effect, me: Someone, target: Someone) -> tuple[float, float]:
    """Return the damage to be expected on one target, and the chance that they get `do`."""

    def find() -> tuple[float, float]:
        found = estimate(me.play, partial(dispatcher_of(me.play).try_out, effect, me, [target]))
        return float(found.mean) if found.unit == "damage" else 0.0, 1.0 if found.hit is None else float(found.hit)

    return _cached_for(effect.name, me, target, find)


def _cached_for(what: str, me: Someone, target: Someone, find: Callable[[], T]) -> T:
    """A forecast must not depend on what was cached before it, so the key holds all that bears on the result."""
    fight, effects = me.play.fight, me.combatant.effects
    effects += tuple(filter(None, map(fight.definition_of, me.combatant.conditions)))
    key: tuple[object, ...] = what, me.id, target.id, _key_of(effects), cache_key(me), cache_key(target)
    follows_places = (one.when == "hit" and (one.area or one.range is not None) for one in effects)
    if any(follows_places) or any(depends_on_the_moment(line) for one in effects for line in one.lines):
        key += fight.checked, fight.map, tuple([(one.at, one.state) for one in fight.combatants])
    return cached(key, find)


def _key_of(effects: object) -> bytes:
    """An effect with a table for its weapon cannot be hashed."""
    return msgpack.encode(effects)
