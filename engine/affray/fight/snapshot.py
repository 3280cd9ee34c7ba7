"""A combatant apart from their name, their square and the rest of the fight."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from msgspec import msgpack

from affray.fight.effect import Modifier
from affray.fight.state import Combatant, Condition, Fight, State

S = TypeVar("S")
ModifierDice = tuple[tuple[Modifier, str], ...]

_MOST_SNAPSHOTS = 20_000
_KEPT = (
    "side",
    "sheet",
    "hero",
    "state",
    "conditions",
    "speed",
    "flies",
    "attacks",
    "immune",
    "specials",
    "routine",
    "other_routines",
)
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

    def in_force(self) -> Sequence[Condition]:
        """Return all that modifies their rolls."""
        return self.combatant.conditions

    def modifiers(self, *kinds: str, named_only: bool = False) -> list[tuple[int, str]]:
        """T9: return the amount and the condition's name of each modifier that applies to a roll of these kinds."""
        if not (held := self.in_force()):
            return []
        return [(one.amount, name) for one, name in _applying(held, kinds, named_only) if not (one.word or one.dice)]

    def modifier_words(self, *kinds: str, named_only: bool = False) -> list[tuple[str, str]]:
        """Like `modifiers`, for those that are words such as `advantage`."""
        if not (held := self.in_force()):
            return []
        return [(one.word, name) for one, name in _applying(held, kinds, named_only) if one.word]

    def modifier_dice(self, *kinds: str, named_only: bool = False) -> ModifierDice:
        """Like `modifiers`, for those that are dice. `roll_modifiers` turns them into amounts."""
        if not (held := self.in_force()):
            return ()
        return tuple([(one, name) for one, name in _applying(held, kinds, named_only) if one.dice])


def _applying(held: Sequence[Condition], kinds: Sequence[str], named_only: bool) -> list[tuple[Modifier, str]]:
    wanted = set(kinds)
    return [
        (modifier, "" if condition.secret else condition.name)
        for condition in held
        for modifier in condition.modifiers
        if (not wanted.isdisjoint(modifier.rolls) if modifier.rolls else not named_only)
    ]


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


def snapshot_of(one: Combatant, fight: Fight, in_force: Sequence[Condition]) -> Snapshot[Any]:
    conditions = [(held.name, held.modifiers, held.secret) for held in in_force] if in_force else []
    specials = one.specials and tuple([its for its in one.specials if its.is_at_will or its.when == "always"])
    kept = [one.side, one.sheet, one.hero, one.state, conditions, one.speed, one.flies, one.attacks, one.immune]
    kept += specials, one.routine, one.other_routines
    # A sheet that holds a dict cannot be hashed, but any sheet can be encoded, since saves hold them.
    key = _encode((kept, fight.rules, fight.house_rules))
    if (known := _snapshots.get(key)) is None:
        if len(_snapshots) >= _MOST_SNAPSHOTS:
            _snapshots.clear()
        values: dict[str, Any] = dict(zip(_KEPT, kept, strict=True))
        values["conditions"] = tuple([Condition(name, terms, secret=secret) for name, terms, secret in conditions])
        known = _snapshots[key] = Snapshot(Combatant("Someone", **values), fight)
    return known
