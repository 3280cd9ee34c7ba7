"""A `destiny` character. Saves hold these Structs field by field, so the names are fixed."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, cast, get_args

from msgspec import Meta, Struct

from affray.ruleset import Fighter, HouseRules, Key, one_of, readers, squares, whole_number, written_fields

Stat = Literal["mind", "body", "grace", "courage"]
STATS: tuple[Stat, ...] = get_args(Stat)
KINDS = ("attack", "melee", "surprise", "ranged", "telekinesis", "aid", "check", "contest")
CREATURES = ("winged", "unicorn")
Count = Annotated[int, Meta(ge=0, le=10_000)]


class Trait(Struct, frozen=True):
    """D11: a kind of creature, a piece of gear or a secret."""

    name: Annotated[str, Key(readers.name)]
    dice: Annotated[int, Key(whole_number(-20, 20))] = 0
    rolls: Annotated[tuple[str, ...], Key(readers.list_of(one_of(*STATS, *KINDS)), name="for")] = ()
    """The stats and kinds of action that get its dice. With none, it gives them when an action names it."""

    @property
    def range(self) -> int:
        """How far it reaches as a special's weapon."""
        return squares.ANY_DISTANCE if "ranged" in self.rolls else 1


@readers.written_as(one_of(*CREATURES), readers.name, readers.keys_of(Trait))
def read_trait(raw: object) -> Trait:
    if not isinstance(raw, dict):
        parts = [part.strip() for part in readers.lower_name(raw).split(",")]
        if parts[1:] and set(CREATURES) & set(parts):
            raise readers.BadValue('has several in one pair of quotes; write a list, such as ["winged", "unicorn"]')
        return Trait(readers.name(raw))
    given = readers.read_table(raw, readers.keys_of(Trait))
    if "name" not in given:
        raise readers.BadValue('has a trait with no name; write { name = "Lockpicks", dice = 1 }')
    return Trait(given["name"], given.get("dice", 1 if "for" in given else 0), given.get("for", ()))


def _write_traits(traits: tuple[Trait, ...]) -> list[object]:
    return [written_fields(trait) if trait.dice else trait.name for trait in traits]


_Score = Annotated[Count, Key(whole_number(1, 50))]


class Sheet(Struct, frozen=True, cache_hash=True):
    mind: _Score
    body: _Score
    grace: _Score
    courage: _Score
    health: Annotated[Count, Key(whole_number(0, 10_000))]
    own_max_health: Annotated[Count | None, Key(whole_number(1, 10_000), name="max_health")]
    """Replaces Body + 2, for a creature that the GM has made tougher."""
    destiny: Annotated[Count, Key(whole_number(0, 100))]
    traits: Annotated[tuple[Trait, ...], Key(readers.list_or_none(read_trait), write=_write_traits)]

    @property
    def max_health(self) -> int:
        return self.own_max_health or self.body + 2

    @property
    def can_fly(self) -> bool:
        """D10: wings carry someone who has at least half of their health."""
        return self.has("winged") and 2 * self.health >= self.max_health

    def score(self, stat: Stat) -> int:
        return cast("int", getattr(self, stat))

    def has(self, trait: str) -> bool:
        return trait in [one.name.lower() for one in self.traits]


Character = Fighter[Sheet]


def stats_in_play(house_rules: HouseRules) -> tuple[Stat, ...]:
    return STATS if house_rules["courage"] else STATS[:-1]


def read_sheet(given: Mapping[str, Any], hero: bool) -> Sheet:
    stats = {stat: given.get(stat, 1) for stat in STATS}
    usual = stats["body"] + 2
    health = given.get("health", given.get("max_health", usual))
    # `health = 12` on an ogre means an ogre of 12, not one of 5 who is somehow past it.
    own_max = given.get("max_health", health if health > usual else None)
    destiny = given.get("destiny", 2 if hero else 0)
    return Sheet(**stats, health=health, own_max_health=own_max, destiny=destiny, traits=given.get("traits", ()))


def unused(given: Mapping[str, Any]) -> list[str]:
    is_over = given.get("health", 0) > given.get("max_health", 10_000)
    return ["`health` is over `max_health`, and is lowered to it"] if is_over else []
