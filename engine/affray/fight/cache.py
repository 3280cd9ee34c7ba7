"""The one cache behind odds and tactics. It is bounded, so that a long simulation does not grow."""

from collections.abc import Callable, Hashable
from functools import lru_cache, wraps
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from msgspec import msgpack

from affray.fight.play import Fighter

S = TypeVar("S")
T = TypeVar("T")
P = ParamSpec("P")

_MOST_RESULTS = 20_000


@lru_cache(maxsize=_MOST_RESULTS)
def slot_for(key: Hashable) -> list[Any]:
    """Return the list that holds this key's result. It is empty until the caller puts the result in."""
    return []


def remembered(function: Callable[Concatenate[Fighter[S], P], T]) -> Callable[Concatenate[Fighter[S], P], T]:
    """Cache a function whose result depends only on its arguments and on the rules.

    Two combatants count as the same argument if their sheets, states and conditions are the same.
    """

    @wraps(function)
    def look_up(who: Fighter[S], /, *given: P.args, **named: P.kwargs) -> T:
        fight = who.play.fight
        others = [_essentials(one) if isinstance(one, Fighter) else one for one in given]
        slot = slot_for((function, fight.rules, _essentials(who), *fight.house_rules.values(), *others, *named.items()))
        if not slot:
            slot.append(function(who, *given, **named))
        return cast(T, slot[0])

    return look_up


def _essentials(who: Fighter[Any]) -> bytes:
    # Sheets can always be encoded, since saves hold them, but one with a dict cannot be hashed.
    conditions = who.combatant.conditions and [(one.name, one.modifiers) for one in who.combatant.conditions]
    return msgpack.encode((who.play.rules.sheet_for_odds(who.sheet), who.state, conditions))
