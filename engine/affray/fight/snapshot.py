"""A combatant apart from their name, their square and the rest of the fight."""

from collections.abc import Iterator, Sequence
from typing import Any, Generic, TypeVar

from msgspec import msgpack

from affray.fight.effect import Modifier
from affray.fight.state import Combatant, Condition, Fight, State

S = TypeVar("S")

_MOST_SNAPSHOTS = 20_000
_KEPT = ("side", "sheet", "hero", "state", "conditions", "speed", "flies", "attacks", "immune", "specials")
_encode = msgpack.Encoder(enc_hook=repr).encode


class Figure(Generic[S]):
    """What bears on a combatant's own rolls. A `Fighter` has it as it now is, and a `Snapshot` as it once was."""

    __slots__ = ("combatant", "name", "sheet", "state")

    combatant: Combatant
    name: str
    state: State
    sheet: S

    @property
    def is_hero(self) -> bool:
        return self.combatant.hero

    def modifiers(self, *kinds: str, named_only: bool = False) -> list[tuple[int, str]]:
        """T9: return the amount and the condition's name of each modifier that applies to a roll of these kinds."""
        for condition in self.combatant.conditions:
            if condition.modifiers:
                break
        else:
            return []
        return [(one.amount, name) for one, name in self._modifiers(kinds, named_only) if not one.word]

    def modifier_words(self, *kinds: str, named_only: bool = False) -> list[tuple[str, str]]:
        """Like `modifiers`, for those that are words such as `advantage`."""
        if not self.combatant.conditions:
            return []
        return [(one.word, name) for one, name in self._modifiers(kinds, named_only) if one.word]

    def _modifiers(self, kinds: Sequence[str], named_only: bool) -> Iterator[tuple[Modifier, str]]:
        for condition in self.combatant.conditions:
            for modifier in condition.modifiers:
                if any(kind in modifier.rolls for kind in kinds) or not (modifier.rolls or named_only):
                    yield modifier, "" if condition.secret else condition.name


class Snapshot(Figure[S]):
    """It never changes and leads to no fight, so a function of it is pure. All who are alike share one."""

    __slots__ = ("house_rules", "rules", "unhurt")

    def __init__(self, combatant: Combatant, fight: Fight) -> None:
        self.combatant, self.name, self.state, self.sheet = combatant, combatant.name, combatant.state, combatant.sheet
        self.rules, self.house_rules = fight.rules, fight.house_rules
        self.unhurt: Snapshot[S] | None = None
        """The same with full health, once tactics have asked for it."""

    def house_rule(self, key: str) -> Any:
        return self.house_rules[key]


_snapshots: dict[bytes, Snapshot[Any]] = {}


def snapshot_of(one: Combatant, fight: Fight) -> Snapshot[Any]:
    conditions = [(held.name, held.modifiers, held.secret) for held in one.conditions] if one.conditions else []
    specials = one.specials and tuple([special for special in one.specials if special.is_at_will])
    kept = one.side, one.sheet, one.hero, one.state, conditions, one.speed, one.flies, one.attacks, one.immune, specials
    # A sheet that holds a dict cannot be hashed, but any sheet can be encoded, since saves hold them.
    key = _encode((kept, fight.rules, fight.house_rules))
    if (known := _snapshots.get(key)) is None:
        if len(_snapshots) >= _MOST_SNAPSHOTS:
            _snapshots.clear()
        values: dict[str, Any] = dict(zip(_KEPT, kept, strict=True))
        values["conditions"] = tuple([Condition(name, terms, secret=secret) for name, terms, secret in conditions])
        known = _snapshots[key] = Snapshot(Combatant("Someone", **values), fight)
    return known
