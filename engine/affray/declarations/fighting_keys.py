"""The keys of a combatant for size, reach, flight, pools and routines, with their mistakes."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from affray.base import limits, values
from affray.base.text import clean, fold, hint, quote_value
from affray.base.values import BadValue, KeyPath, Reader, one_of, read_table, whole_number, written_as
from affray.declarations.shared_keys import squares_or_feet
from affray.declarations.special_keys import OFFERS
from affray.fight.effect import SIZES, Effect
from affray.fight.play import Fighter
from affray.fight.state import Combatant, Pool
from affray.ruleset.attack import Attack
from affray.ruleset.routine import ANY_ATTACK, choices_in
from affray.ruleset.rule_set import RuleSet, attack_command

_POINTS = whole_number(0, 1000)
_POOL_KEYS: dict[str, Reader[Any]] = {"most": _POINTS, "left": _POINTS, "renews": one_of("rest", "turn")}


@written_as(whole_number(1, limits.SIZE), one_of(*SIZES))
def _size(raw: object) -> int:
    typed = re.sub(r"^([0-9]) ?[x×] ?\1$", r"\1", values.word(raw))
    return SIZES[one_of(*SIZES)(typed)] if typed.isalpha() else whole_number(1, limits.SIZE)(typed)


@written_as(values.distance(1, 100))
def _reach(raw: object) -> int:
    if values.word(raw) in ("5", "10", "15", "20"):
        raise BadValue(f'is {raw}, which could be feet or squares; write "{raw} ft" or "{raw} squares"')
    return values.distance(1, 100)(raw)


@written_as(_POINTS, _POOL_KEYS)
def _pool(raw: object) -> dict[str, Any]:
    given = read_table(raw, _POOL_KEYS) if isinstance(raw, dict) else {"most": _POINTS(raw)}
    if "most" not in given:
        raise BadValue('needs its `most`, as in { most = 3, renews = "turn" }')
    if given.setdefault("left", given["most"]) > given["most"]:
        raise BadValue("has more `left` than its `most`; lower it")
    return given


@written_as(values.named(_pool))
def _pools(raw: object) -> tuple[Pool, ...]:
    pools = {} if values.is_nothing(raw) else values.named(_pool)(raw)
    if len(pools) > limits.POOLS:
        raise BadValue(f"is over the limit of {limits.POOLS}; leave some out")
    return tuple(Pool(name, **given) for name, given in pools.items())


@written_as(values.list_of(values.name))
def _routine(raw: object) -> tuple[str, ...]:
    names = values.list_or_none(values.name)(raw.split(",") if isinstance(raw, str) and "," in raw else raw)
    if len(names) > limits.ATTACKS:
        raise BadValue(f"is over the limit of {limits.ATTACKS} attacks; leave some out")
    return names


@written_as(values.list_of(values.text))
def _other_routines(raw: object) -> tuple[tuple[str, ...], ...]:
    routines = values.list_or_none(_routine)(raw)
    if len(routines) > limits.ATTACKS:
        raise BadValue(f"is over the limit of {limits.ATTACKS}; leave some out")
    return routines


FIGHTING_KEYS: dict[str, Reader[Any]] = {
    "size": _size,
    "reach": _reach,
    "aloft": values.yes_or_no,
    "fly_speed": squares_or_feet,
    "pools": _pools,
    "routine": _routine,
    "other_routines": _other_routines,
    "opportunity_attack": OFFERS,
    "by_hand": values.list_or_none(written_as(values.text)(lambda raw: clean(values.text(raw)))),
}


def written_keys(one: Combatant) -> dict[str, Any]:
    """Return the keys as a file would give them. Any that changes nothing is false."""
    return {
        "size": one.size > 1 and one.size,
        "reach": one.reach > 1 and f"{one.reach} squares",
        "fly_speed": one.fly_speed and f"{one.fly_speed} squares",
        "pools": written_pools(one),
        "routine": list(one.routine),
        "other_routines": [routine_value(other) for other in one.other_routines],
        "opportunity_attack": one.opportunity_attack,
        "by_hand": list(one.by_hand),
    }


def routine_value(names: Sequence[str]) -> object:
    """One line is the easiest to read and to edit, unless a name has a comma of its own."""
    return list(names) if any("," in one for one in names) else ", ".join(names)


def written_pools(one: Combatant) -> dict[str, Any]:
    def table(pool: Pool) -> object:
        more = {"renews": "turn"} if pool.renews == "turn" else {"left": pool.left} if pool.left < pool.most else {}
        return {"most": pool.most, **more} if more else pool.most

    return {pool.name: table(pool) for pool in one.pools}


def made_whole(one: Combatant) -> Combatant:
    """Return the combatant with what follows from these keys. A cost may name its pool in the plural."""
    names = {pool.name.removesuffix("s"): pool.name for pool in one.pools} | {it.name: it.name for it in one.pools}

    def paid(effect: Effect) -> Effect:
        pool = names.get(effect.pool) or names.get(effect.pool.removesuffix("s"))
        return replace(effect, pool=pool) if pool and pool != effect.pool else effect

    if names:
        items = tuple(replace(item, special=item.special and paid(item.special)) for item in one.items)
        one = replace(one, specials=tuple(map(paid, one.specials)), items=items)
    attacks = max(map(len, one.routines), default=one.attacks)
    return replace(one, flies=one.flies or one.fly_speed > 0, attacks=attacks)


def mistakes_of(who: Fighter[Any], rules: RuleSet[Any]) -> Iterator[tuple[KeyPath, str]]:
    """Yield what is wrong with a fighter's keys taken together."""
    one, command = who.combatant, attack_command(rules)
    attacks = list(command.run.names_of_attacks(who)) if command and isinstance(command.run, Attack) else []
    specials = [it.name for it in one.specials if it.when == "use" and it.step == "combat"]
    known = [*attacks, *specials, ANY_ATTACK]
    for key, entries in (("routine", one.routine), ("other_routines", sum(one.other_routines, ()))):
        for entry in dict.fromkeys(entries):
            whole, *choices = choices_in(entry)
            for name in () if fold(whole) in map(fold, known) else choices or [whole]:
                if fold(name) not in map(fold, known):
                    yield (key,), f"{one.kind} has no weapon or special called {quote_value(name)}; {hint(name, known)}"
    if one.other_routines and not one.routine:
        yield ("other_routines",), "give the first of them as `routine`"
    if one.aloft and rules.cannot_fly(who):
        yield ("aloft",), f"{one.kind} cannot fly; add `flies = true`, or leave `aloft` out"
    places: list[KeyPath] = [("special", place) for place in range(len(one.specials))]
    places += [("items", place, "special") for place, item in enumerate(one.items) if item.special]
    pools, weapons = [pool.name for pool in one.pools], [*attacks, *(it.name for it in one.effects if it.weapon)]
    for place, effect in zip(places, one.effects, strict=True):
        if effect.cost and effect.pool not in pools:
            fix = hint(effect.pool, pools) if pools else f"add `pools = {{ {effect.pool} = 3 }}` above their specials"
            yield (*place, "cost"), f"{one.kind} has no pool called {quote_value(effect.pool)}; {fix}"
        if effect.only_with and fold(effect.only_with) not in map(fold, weapons):
            missing = f"{one.kind} has no weapon called {quote_value(effect.only_with)}"
            yield (*place, "with"), f"{missing}; {hint(effect.only_with, weapons) if weapons else 'remove it'}"
