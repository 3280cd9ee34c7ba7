"""A `grit` character and their gear. Saves hold these Structs field by field, so the names are fixed."""

from functools import lru_cache
from typing import Annotated, Literal, cast, get_args

from msgspec import Meta, Struct

Die = Literal[4, 6, 8, 10]
Stat = Literal["grit", "wits", "deft", "lure"]
DamageType = Literal["blunt", "pierce", "slash", "energy"]
Slot = Literal["weapon", "armor", "accessory", "anything"]
Defense = Literal["dodge", "parry", "tank"]
AccessoryKind = Literal["stat", "noncombat", "combat", "attack", "defend", DamageType, Defense]
Small = Annotated[int, Meta(ge=0, le=1000)]

DICE: tuple[Die, ...] = get_args(Die)
STATS: tuple[Stat, ...] = get_args(Stat)
TYPES: tuple[DamageType, ...] = get_args(DamageType)
SLOTS: tuple[Slot, ...] = get_args(Slot)
ACCESSORY_KINDS: tuple[AccessoryKind, ...] = get_args(AccessoryKind)


def worse(die: Die) -> Die:
    return cast(Die, min(die + 2, 10))


def better(die: Die) -> Die:
    return cast(Die, max(die - 2, 4))


class _Item(Struct, frozen=True, tag_field="item"):
    name: str


class Weapon(_Item, frozen=True, tag="weapon"):
    """A type's value is None where the rules write x."""

    blunt: Small | None = None
    pierce: Small | None = None
    slash: Small | None = None
    energy: Small | None = None
    durability: Small = 2
    dodge_penalty: Small = 0
    range: Small = 1
    multi: bool = False

    def value(self, kind: DamageType) -> int | None:
        value: int | None = getattr(self, kind)
        return value

    def types(self) -> list[DamageType]:
        return [kind for kind in TYPES if self.value(kind) is not None]

    def best_type(self) -> DamageType:
        """G4: the highest value, and the first of them on a tie."""
        return _best_type(self)

    def best_value(self) -> int:
        return self.value(self.best_type()) or 0


@lru_cache(maxsize=1024)
def _best_type(weapon: Weapon) -> DamageType:
    return max(weapon.types(), key=lambda kind: weapon.value(kind) or 0, default=TYPES[0])


class Resistance(Struct, frozen=True):
    die: Die
    upgrades: Small = 0

    def __str__(self) -> str:
        return f"d{self.die}-{self.upgrades}" if self.upgrades else f"d{self.die}"


class Armor(_Item, frozen=True, tag="armor"):
    """A type's resistance is None where the rules write x."""

    blunt: Resistance | None = None
    pierce: Resistance | None = None
    slash: Resistance | None = None
    energy: Resistance | None = None
    durability: Small = 2
    dodge_penalty: Small = 0

    def against(self, kind: DamageType) -> Resistance | None:
        return cast(Resistance | None, getattr(self, kind))


class Accessory(_Item, frozen=True, tag="accessory"):
    kind: AccessoryKind
    used: bool = False


Item = Weapon | Armor | Accessory


class Stats(Struct, frozen=True):
    grit: Die
    wits: Die
    deft: Die
    lure: Die

    def die(self, stat: Stat) -> Die:
        return cast(Die, getattr(self, stat))


class Sheet(Stats, frozen=True):
    rested: Stats
    """The dice that they start from, which no healing passes."""
    minion: bool
    weapon: Weapon
    armor: Armor | None
    accessory: Accessory | None
    anything: Item | None

    def item(self, slot: Slot) -> Item | None:
        return cast(Item | None, getattr(self, slot))

    def armors(self) -> list[tuple[Slot, Armor]]:
        return [(slot, item) for slot in SLOTS if isinstance(item := getattr(self, slot), Armor)]

    def accessories(self) -> list[tuple[Slot, Accessory]]:
        return [(slot, item) for slot in SLOTS if isinstance(item := getattr(self, slot), Accessory)]


class Loot(Struct, frozen=True):
    things: tuple[Item, ...] = ()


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
