"""The one cache behind odds and tactics. It is bounded, so that a long simulation does not grow."""

from collections.abc import Callable, Hashable
from functools import partial, wraps
from itertools import chain
from typing import Any, ParamSpec, TypeVar, cast

from msgspec import msgpack

from affray.fight.play import Fighter

T = TypeVar("T")
P = ParamSpec("P")

_encode = msgpack.Encoder().encode
_MOST_RESULTS = 60_000
_results: dict[Hashable, Any] = {}
recall = _results.get
"""Returns what is kept under a key, or None. It is for the few places where a call of `cached` is too slow."""


def cached(key: Hashable, find: Callable[[], T]) -> T:
    """Return the result that is kept under this key. If there is none, call `find` and keep what it returns."""
    result = _results.get(key)
    if result is None:
        result = find()
        # Starting afresh is rare, and keeps each look-up quicker than tracking which results are the oldest.
        if len(_results) >= _MOST_RESULTS:
            _results.clear()
        _results[key] = result
    return cast(T, result)


def remembered(function: Callable[P, T]) -> Callable[P, T]:
    """Cache a function that takes a combatant, and whose result depends only on its arguments and the house rules.

    Two combatants count as the same argument if their sheets, states and conditions are the same.
    """

    @wraps(function)
    def look_up(*given: Any, **named: Any) -> Any:
        parts: list[Any] = [function]
        for one in (*given, *chain(*named.items())) if named else given:
            parts.append((one.cache_key or cache_key(one)) if type(one) is Fighter else one)
        result = _results.get(key := tuple(parts))
        return cached(key, partial(function, *given, **named)) if result is None else result

    return cast("Callable[P, T]", look_up)


def cache_key(who: Fighter[Any]) -> bytes:
    """Return all that can bear on this combatant's rolls. The key is kept until the combatant changes."""
    if not who.cache_key:
        play, known = who.play, who.combatant
        conditions = known.conditions and [(one.name, one.modifiers, one.definition) for one in known.conditions]
        # Sheets can always be encoded, since saves hold them, but one with a dict cannot be hashed.
        sheet = play.rules.sheet_for_odds(who.sheet)
        at_will = known.specials and [one for one in known.specials if one.is_at_will]
        shared = who.state, known.hero, conditions, known.immune, known.attacks, at_will
        who.cache_key = _encode((play.fight.rules, *play.fight.house_rules.values(), sheet, shared))
    return who.cache_key
