"""A `d20` character and their weapons (R1). Saves hold these Structs field by field, so the names are fixed."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Annotated, cast

from msgspec import Struct

from affray.ruleset import Fighter, Key, readers, whole_number
from affray.ruleset.wording import closest

STATS = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
USUAL_TYPES: tuple[str, ...] = ("slashing", "piercing", "bludgeoning", "fire", "cold", "lightning", "thunder")
USUAL_TYPES += ("acid", "poison", "necrotic", "radiant", "psychic", "force")
TRAITS = ("resistant", "vulnerable", "immune")
_POINTS, _BONUS = whole_number(0, 100_000), whole_number(-20, 50)
_LIKE_A_SCORE, _MOST_PARTS = 8, 5
_MIGHTY = 100
"""With this many hit points, a modifier of up to +10 is no surprise."""
_A_TYPE = re.compile(r" ([^\W\d]{3,})(?: damage)?(?: ?(?:,? plus |,? and |\+|,) ?|$)")

_Types = Annotated[tuple[str, ...], Key(readers.lower_names, in_builder=False)]
_modifier = partial(Key, _BONUS, choices=range(-2, 6))
_Tally = Annotated[int, Key(whole_number(0, 3), in_builder=False)]


def _parts(text: str) -> list[tuple[str, str]]:
    """Split damage such as `1d8+3 slashing + 2d6 fire` into dice and types. The last dice may have no type."""
    pieces = _A_TYPE.split(text)
    return [(dice, kind) for dice, kind in zip(pieces[::2], (*pieces[1::2], ""), strict=True) if dice or kind]


@readers.written_as(readers.dice)
def _read_damage(raw: object) -> str:
    parts = _parts(readers.word(raw))
    if len(parts) > _MOST_PARTS:
        raise readers.BadValue(f"is limited to {_MOST_PARTS} types of damage")
    return " + ".join(f"{readers.dice(dice)} {kind}".strip() for dice, kind in parts or [("", "")])


@lru_cache(maxsize=1024)
def _typed_parts(damage: str, kind: str) -> tuple[tuple[str, str], ...]:
    return tuple((dice, its or kind) for dice, its in _parts(damage))


class Weapon(Struct, frozen=True):
    name: Annotated[str, Key(readers.name)]
    damage: Annotated[str, Key(_read_damage)]
    bonus: Annotated[int, Key(_BONUS)] = 0
    type: Annotated[str, Key(readers.lower_name)] = ""
    range: Annotated[int, Key(readers.distance(1, 1000))] = 1

    @property
    def furthest(self) -> int:
        return self.range

    @property
    def parts(self) -> tuple[tuple[str, str], ...]:
        """The dice of each type of damage."""
        return _typed_parts(self.damage, self.type)

    @property
    def damage_text(self) -> str:
        return " + ".join(f"{dice} {kind}".strip() for dice, kind in self.parts)

    def __str__(self) -> str:
        text = f"{self.bonus:+}, {self.damage_text}"
        return f"{text}, range {self.range}" if self.range > 1 else text


_read_weapon = readers.struct_of(Weapon, name="Weapon")


@readers.written_as(_POINTS, readers.dice)
def _read_hp(raw: object) -> int | str:
    return readers.dice(raw) if "d" in readers.word(raw) else _POINTS(raw)


class Sheet(Struct, frozen=True, cache_hash=True):
    hp: Annotated[int | str, Key(_read_hp, choices=())]
    """Dice, until they are rolled."""
    max_hp: Annotated[int, Key(_POINTS, in_builder=False)] = 0
    temp_hp: Annotated[int, Key(_POINTS, in_builder=False)] = 0
    ac: Annotated[int, Key(whole_number(0, 100), choices=range(8, 21))] = 10
    initiative: Annotated[int | None, Key(_BONUS, in_builder=False)] = None
    strength: Annotated[int, _modifier(name="str")] = 0
    dexterity: Annotated[int, _modifier(name="dex")] = 0
    constitution: Annotated[int, _modifier(name="con")] = 0
    intelligence: Annotated[int, _modifier(name="int")] = 0
    wisdom: Annotated[int, _modifier(name="wis")] = 0
    charisma: Annotated[int, _modifier(name="cha")] = 0
    weapon: Annotated[Weapon | None, Key(readers.or_none(_read_weapon))] = None
    weapons: Annotated[tuple[Weapon, ...], Key(readers.list_or_none(_read_weapon), in_builder=False)] = ()
    resistant: _Types = ()
    vulnerable: _Types = ()
    immune: _Types = ()
    successes: _Tally = 0
    """R5: three successes mean that they are stable."""
    failures: _Tally = 0

    def modifier(self, stat: str) -> int:
        return cast("int", getattr(self, stat))

    def armory(self) -> list[Weapon]:
        """Return their weapons, or bare hands if they have none (invented)."""
        return [one for one in (self.weapon, *self.weapons) if one] or [self.bare_hands()]

    def bare_hands(self) -> Weapon:
        return Weapon("bare hands", str(max(1 + self.strength, 1)), self.strength, "bludgeoning")

    def damage_types(self) -> list[str]:
        dealt = (kind for one in self.armory() for _, kind in one.parts if kind)
        immune = (one for one in self.immune if one not in ("healing", "opportunity attacks"))
        return [*self.resistant, *self.vulnerable, *immune, *dealt]


Character = Fighter[Sheet]


def doubts(sheet: Sheet) -> Iterator[str]:
    """Yield a warning for each value that is allowed, but probably not what was meant."""
    for stat in STATS:
        if (score := sheet.modifier(stat)) >= _LIKE_A_SCORE and not (score <= 10 and sheet.max_hp >= _MIGHTY):
            yield f"`{stat[:3]}` is a modifier, so this is +{score}; for a score of {score}, write {(score - 10) // 2}"
    for weapon in sheet.armory():
        if weapon.type and all(kind != weapon.type for _, kind in weapon.parts):
            yield f"the `damage` of {weapon.name} names its own types, so its `type` does nothing"
    for kind in dict.fromkeys(sheet.damage_types()):
        if " " in kind or kind == "all":
            yield f"`{kind}` is taken as one damage type of its own; list each type, with commas between them"
        elif kind not in USUAL_TYPES and not kind.endswith("ed") and (near := closest(kind, USUAL_TYPES)):
            yield f"`{kind}` is a damage type of its own; did you mean `{near}`?"
