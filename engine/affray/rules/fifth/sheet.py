"""A `5e` character: a `d20` one with saves and skills, whose weapons have reach and a long range (F3, F7)."""

import re
from fractions import Fraction
from typing import Annotated

from affray.rules.d20 import sheet as d20
from affray.ruleset import Key, readers, whole_number, yes_or_no

SKILLS = {
    skill: stat
    for stat, skills in {
        "strength": ("athletics",),
        "dexterity": ("acrobatics", "sleight of hand", "stealth"),
        "intelligence": ("arcana", "history", "investigation", "nature", "religion"),
        "wisdom": ("animal handling", "insight", "medicine", "perception", "survival"),
        "charisma": ("deception", "intimidation", "performance", "persuasion"),
    }.items()
    for skill in skills
}
NONMAGICAL = "nonmagical"
PHYSICAL = ("slashing", "piercing", "bludgeoning")
_NATURAL = re.compile(
    r"(?i)(?:beak|bite|claw|constrict|fist|gore|hooves|horn|pincer|pseudopod|rend|slam|sting|stinger|stomp"
    r"|tail|talon|tendril|tentacle|tusk|unarmed strike|wing)s?(?: \(.*\))?"
)
Bonuses = tuple[tuple[str, int], ...]


def _in_feet(squares: int) -> str | None:
    return f"{5 * squares} ft" if squares else None


class Weapon(d20.Weapon, frozen=True):
    """One with both a `reach` and a `range` is swung at anyone in reach, and thrown at the rest."""

    range: Annotated[int, Key(readers.distance(1, 1000), write=lambda squares: _in_feet(squares * (squares > 1)))] = 1
    long_range: Annotated[int, Key(readers.distance(1, 1000), write=_in_feet, in_builder=False)] = 0
    reach: Annotated[int, Key(readers.distance(1, 20), write=_in_feet, in_builder=False)] = 0
    magical: Annotated[bool, Key(yes_or_no, in_builder=False)] = False

    @property
    def furthest(self) -> int:
        return max(self.range, self.long_range, self.reach)

    @property
    def melee_reach(self) -> int:
        """It is 0 for a weapon that can only shoot."""
        return self.reach or int(self.range == 1)

    def is_natural(self) -> bool:
        """Return whether its whole name is a part of the body, or a blow with one. Nobody can loot that."""
        return bool(_NATURAL.fullmatch(self.name))

    def __str__(self) -> str:
        ranges = "/".join(str(5 * one) for one in (self.range, self.long_range) if one)
        facts = [f"reach {5 * self.reach} ft"] * (self.reach > 1) + [f"range {ranges} ft"] * (self.range > 1)
        return ", ".join((f"{self.bonus:+}", self.damage_text, *facts, *["magical"] * self.magical))


_DISTANCE = readers.distance(1, 1000)
_read_plain_weapon = readers.struct_of(Weapon, name="Weapon")


@readers.written_as({**readers.keys_of(Weapon), "range": readers.written_as(_DISTANCE, readers.name)(lambda raw: raw)})
def _read_weapon(raw: object) -> Weapon:
    if isinstance(raw, dict) and (both := re.fullmatch(r"([0-9]+)[^/0-9]*/ ?([0-9]+)(.*)", str(raw.get("range")))):
        if "long_range" in raw:
            raise readers.BadValue("has its long range twice; leave out `long_range`")
        raw = {**raw, "range": both[1] + (both[3] or " ft"), "long_range": both[2] + (both[3] or " ft")}
    weapon = _read_plain_weapon(raw)
    if weapon.long_range and not 1 < weapon.range <= weapon.long_range:
        raise readers.BadValue('needs a `range` that is short of its long range, as in "80/320 ft"')
    return weapon


def _bonuses(*names: str) -> Key:
    table = readers.table_of({name.replace(" ", "_"): whole_number(-20, 50) for name in names})

    @readers.written_as(table)
    def read(raw: object) -> Bonuses:
        given = {} if readers.is_nothing(raw) else table(raw)
        return tuple((name.replace("_", " "), bonus) for name, bonus in given.items())

    return Key(read, write=lambda pairs: {name.replace(" ", "_"): bonus for name, bonus in pairs}, in_builder=False)


@readers.written_as(readers.lower_names)
def _read_types(raw: object) -> tuple[str, ...]:
    """Stat blocks write `bludgeoning, piercing, and slashing from nonmagical attacks`."""
    listed = [raw] if isinstance(raw, str) else raw
    if not isinstance(listed, list) or readers.is_nothing(raw):
        return readers.lower_names(raw)
    kinds: list[str] = []
    for clause in (part for one in listed for part in str(one).split(";")):
        clause, excepts = re.subn(r"(?i) from non-?magical (?:attacks|weapons)\.?$", "", clause.strip())
        kinds += [f"{NONMAGICAL} {one}" if excepts and one in PHYSICAL else one for one in readers.lower_names(clause)]
    whole = ([f"{NONMAGICAL} {it}" for it in PHYSICAL] if one == NONMAGICAL else [one] for one in kinds)
    return tuple(dict.fromkeys(one for several in whole for one in several))


@readers.written_as(whole_number(0, 99), readers.name)
def _read_challenge(raw: object) -> str:
    if not re.fullmatch(r"[0-9]{1,2}(?:/[1-9]|\.[0-9]{1,3})?", typed := readers.word(raw)):
        raise readers.BadValue('must be a number or a fraction, such as "1/4"')
    return str(Fraction(typed))


_Types = Annotated[tuple[str, ...], Key(_read_types, in_builder=False)]


class Sheet(d20.Sheet, frozen=True, cache_hash=True):
    weapon: Annotated[Weapon | None, Key(readers.or_none(_read_weapon))] = None
    weapons: Annotated[tuple[Weapon, ...], Key(readers.list_or_none(_read_weapon), in_builder=False)] = ()
    resistant: _Types = ()
    immune: _Types = ()
    saves: Annotated[Bonuses, _bonuses(*(stat[:3] for stat in d20.STATS))] = ()
    skills: Annotated[Bonuses, _bonuses(*SKILLS)] = ()
    type: Annotated[str, Key(readers.lower_name, write=lambda text: text or None, in_builder=False)] = ""
    """Such as `small humanoid (goblinoid)`."""
    challenge: Annotated[str, Key(_read_challenge, write=lambda text: text or None, in_builder=False)] = ""

    def bare_hands(self) -> Weapon:
        hands = super().bare_hands()
        return Weapon(hands.name, hands.damage, hands.bonus + 2, hands.type)

    def damage_types(self) -> list[str]:
        return [one.removeprefix(f"{NONMAGICAL} ") for one in super().damage_types()]

    def as_met(self, kind: str) -> str:
        """Return the type by which they resist this one. It stays nonmagical only if their sheet tells those apart."""
        plain = kind.removeprefix(f"{NONMAGICAL} ")
        return kind if kind in (*self.resistant, *self.immune) and plain not in self.immune else plain
