"""Weapons, armor and accessories. Saves hold these Structs field by field, so the names are fixed."""

from typing import Annotated, Literal, cast, get_args

from msgspec import Meta, Struct

from affray.ruleset import Key, one_of, readers, whole_number, wording, yes_or_no

Die = Literal[4, 6, 8, 10]
DamageType = Literal["blunt", "pierce", "slash", "energy"]
AccessoryKind = Literal["stat", "noncombat", "combat", "attack", "defend", DamageType, "dodge", "parry", "tank"]
Small = Annotated[int, Meta(ge=0, le=1000)]

DICE: tuple[Die, ...] = get_args(Die)
TYPES: tuple[DamageType, ...] = get_args(DamageType)
ACCESSORY_KINDS: tuple[AccessoryKind, ...] = get_args(AccessoryKind)
X_SPELLINGS = ("x", "×", "-", "none")


def worse(die: Die) -> Die:
    return cast(Die, min(die + 2, 10))


def better(die: Die) -> Die:
    return cast(Die, max(die - 2, 4))


class Resistance(Struct, frozen=True):
    die: Die
    upgrades: Small = 0

    def __str__(self) -> str:
        return f"d{self.die}-{self.upgrades}" if self.upgrades else f"d{self.die}"


@readers.written_as(one_of(*(f"d{die}" for die in DICE)))
def read_die(raw: object) -> Die:
    for die in DICE:
        if readers.word(raw).replace(" ", "") in (f"{die}", f"d{die}", f"1d{die}"):
            return die
    raise readers.BadValue(f"is {wording.quote_value(raw)}, which is not one of d4, d6, d8, d10")


@readers.written_as(whole_number(0, 4), one_of("x"))
def _read_value(raw: object) -> int | None:
    try:
        return None if readers.word(raw) in X_SPELLINGS else whole_number(0, 4)(raw)
    except readers.BadValue:
        raise readers.BadValue(f'is {wording.quote_value(raw)}; a weapon\'s value is 0 to 4, or "x"') from None


@readers.written_as(one_of("x", *(str(Resistance(die, upgrades)) for upgrades in range(10) for die in DICE)))
def _read_resistance(raw: object) -> Resistance | None:
    if readers.word(raw) in X_SPELLINGS:
        return None
    die, dash, upgrades = readers.word(raw).partition("-")
    try:
        return Resistance(read_die(die), whole_number(0, 9)(upgrades) if dash else 0)
    except readers.BadValue:
        allowed = 'armor is d4, d6, d8, d10, an upgraded die such as "d6-1", or "x"'
        raise readers.BadValue(f"is {wording.quote_value(raw)}; {allowed}") from None


_OF_A_VALUE = "Higher is better, and x is none. Of a new hero's 3 points, a value costs itself, but a 0 costs a half."
_OF_A_DIE = "Smaller is better, and x is none. Of a new hero's 3 points, d4 costs 3, d6 2, d8 1 and d10 a half."
# Both are None where the rules write x.
_Value = Annotated[
    Small | None, Key(_read_value, write=lambda value: "x" if value is None else value, about=_OF_A_VALUE)
]
_Resists = Annotated[Resistance | None, Key(_read_resistance, write=lambda die: str(die or "x"), about=_OF_A_DIE)]


class _Item(Struct, frozen=True, tag_field="item"):
    name: Annotated[str, Key(readers.name)]


class Weapon(_Item, frozen=True, tag="weapon"):
    blunt: _Value = None
    pierce: _Value = None
    slash: _Value = None
    energy: _Value = None
    durability: Annotated[Small, Key(whole_number(1, 4))] = 2
    dodge_penalty: Annotated[Small, Key(whole_number(0, 9))] = 0
    range: Annotated[Small, Key(readers.distance(1, 1000))] = 1
    multi: Annotated[bool, Key(yes_or_no)] = False

    def value(self, kind: DamageType) -> int | None:
        return cast("int | None", getattr(self, kind))

    def types(self) -> list[DamageType]:
        return [kind for kind in TYPES if getattr(self, kind) is not None]

    def best_type(self) -> DamageType:
        """G4: return the type with the highest value, and the first of them on a tie."""
        return max(self.types(), key=self.__getattribute__, default=TYPES[0])

    def best_value(self) -> int:
        return self.value(self.best_type()) or 0


class Armor(_Item, frozen=True, tag="armor"):
    blunt: _Resists = None
    pierce: _Resists = None
    slash: _Resists = None
    energy: _Resists = None
    durability: Annotated[Small, Key(whole_number(0, 4))] = 2
    dodge_penalty: Annotated[Small, Key(whole_number(0, 9))] = 0

    def against(self, kind: DamageType) -> Resistance | None:
        return cast("Resistance | None", getattr(self, kind))


class Accessory(_Item, frozen=True, tag="accessory"):
    kind: Annotated[AccessoryKind, Key(one_of(*ACCESSORY_KINDS))]
    used: Annotated[bool, Key(yes_or_no)] = False


Item = Weapon | Armor | Accessory

HANDS = Weapon("Hands", 0, 0, 0, 0)
STOCK_WEAPONS = {
    "katana": Weapon("Katana", 0, 1, 2, 0),
    "knife": Weapon("Knife", 0, 1, 0, 0),
    "spear": Weapon("Spear", 1, 2, 0, 0),
    "hammer": Weapon("Hammer", 2, None, None, 0),
    "hands": HANDS,
}
STOCK_ARMOR = {
    "mail": Armor("Mail", Resistance(10), Resistance(8), Resistance(6)),
    "padded": Armor("Padded", Resistance(6), Resistance(10), Resistance(8)),
    "splint": Armor("Splint", Resistance(8), Resistance(8), Resistance(8)),
}
