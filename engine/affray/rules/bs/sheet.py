"""A `bs` character and their gear. Saves hold these Structs field by field, so the names are fixed."""

from typing import Annotated, Literal, cast, get_args

from msgspec import Meta, Struct

from affray.fight.play import Fighter

Ability = Literal["strength", "charisma", "perception"]
ABILITIES: tuple[Ability, ...] = get_args(Ability)
PowerStep = Literal["move", "combat", "prep", "free"]
PowerMove = Literal["sighted", "teleport", "tunnel"]
Count = Annotated[int, Meta(ge=0, le=1_000_000)]
Rank = Annotated[int, Meta(ge=0, le=4)]

ROLL_KINDS = ("attack", "defense", "melee", "ranged", "check", "aid", "power", "luck", "initiative", "damage", "soak")
RANKS = ("Untrained", "Novice", "Advanced", "Expert", "Godlike")
MORTAL_SOUL = "Mortal Soul"


def modifier(score: int) -> int:
    """B1. A score of 0 has none: it fails with no roll."""
    if score < 5:
        return (-15, -15, -12, -9, -7)[score]
    return score - 10 if score <= 15 else 5 + 2 * (score - 15)


class Weapon(Struct, frozen=True, omit_defaults=True, tag_field="item", tag="weapon"):
    name: str
    damage: str
    skill: str = ""
    ability: Ability = "strength"
    requires: dict[Ability, int] = {}
    range: Count = 1
    shots: Count = 0
    """How many it holds. With none, it never needs reloading."""
    loaded: Count = 0
    sheathed: bool = False


class Armor(Struct, frozen=True, omit_defaults=True, tag_field="item", tag="armor"):
    name: str
    soak: Count = 0


UNARMED = Weapon("bare hands", "1d(6-1)", "unarmed")
Thing = Weapon | Armor | str


class LowMana(Struct, frozen=True):
    under: Count
    status: str


class Power(Struct, frozen=True, omit_defaults=True):
    rank: Rank = 0
    step: PowerStep = "combat"
    ability: Ability = "perception"
    dc: int | None = None
    damage: str = ""
    heal: str = ""
    status: str = ""
    move: PowerMove | None = None
    range: Count = 1
    low: LowMana | None = None

    @property
    def cost(self) -> int:
        return 4 - self.rank


class Feat(Struct, frozen=True, omit_defaults=True):
    name: str
    needs: dict[str, int] = {}
    """Ranks, by skill."""
    permits: str = ""
    passes: str = ""


class Alignment(Struct, frozen=True, omit_defaults=True):
    level: int = 0
    boons: tuple[str, ...] = ()
    restrictions: tuple[str, ...] = ()


class Sheet(Struct, frozen=True, omit_defaults=True):
    strength: Count = 6
    charisma: Count = 6
    perception: Count = 6
    hp: Count | None = None
    """None until it is rolled, as they join a fight."""
    max_hp: Count | None = None
    aggressor: bool = False
    human: bool = True
    mortal_soul: bool = True
    """Whether being human still brings that status, when they next join a fight."""
    weapon: Weapon | None = None
    armor: Armor | None = None
    items: tuple[str, ...] = ()
    skills: dict[str, Rank] = {}
    transcended: tuple[str, ...] = ()
    feats: tuple[Feat, ...] = ()
    mana: Count = 0
    powers: dict[str, Power] = {}
    gauges: dict[str, Count] = {}
    karma: int = 0
    paragon: int = 0
    """Above 0 is Paragon, and below it Renegade."""
    fate: Count = 0
    overcharge: Count = 0
    alignment: dict[str, Alignment] = {}
    wealth: Annotated[int, Meta(ge=0, le=7)] = 0
    level: Count = 1
    rainbow: Count = 0
    ability_points: Count = 0
    skill_points: Count = 0
    progress: dict[Ability, Count] = {}
    """Banked toward each ability's next point."""
    gained: Count = 0
    """Ability points gained since the last level."""
    deeds: Count = 0

    def score(self, ability: Ability) -> int:
        return cast(int, getattr(self, ability))

    def rank(self, skill: str) -> int:
        return self.skills.get(skill, 0)

    @property
    def net_worth(self) -> int:
        """B17, in dollars."""
        return int(10_000 * 3 ** (self.wealth - 1)) if self.wealth else 0

    def cost_of_next(self, ability: Ability) -> int:
        """B19: the soft cap."""
        over = self.score(ability) - self.level
        return 1 if over < 0 else int(2 ** (over // 2 + 1))

    def unmet(self, feat: Feat) -> str:
        """B21: what the feat needs that this sheet lacks."""
        return ", ".join(f"{skill} {rank}" for skill, rank in feat.needs.items() if self.rank(skill) < rank)


Character = Fighter[Sheet]


class Loot(Struct, frozen=True):
    things: tuple[Thing, ...] = ()
