"""A `bs` character and their gear. Saves hold these Structs field by field, so the names are fixed."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import replace

from affray.ruleset import Fighter, Key, one_of, readers, whole_number, yes_or_no
from affray.ruleset.readers import (
    BadValue,
    is_nothing,
    keys_of,
    list_of,
    list_or_none,
    named,
    struct_of,
    table_of,
    written_as,
)
from affray.ruleset.wording import hint, quote_value

Ability = Literal["strength", "charisma", "perception"]
PowerStep = Literal["move", "combat", "prep", "free"]
PowerMove = Literal["sighted", "teleport", "tunnel"]
ABILITIES: tuple[Ability, ...] = get_args(Ability)
ROLL_KINDS = (
    *["attack", "defense", "melee", "ranged", "check", "aid", "power", "luck", "initiative", "damage", "soak"],
    *ABILITIES,
)
RANKS = ("Untrained", "Novice", "Advanced", "Expert", "Godlike")
MORTAL_SOUL = "Mortal Soul"
_HP_PRESETS = {"baby": 5, "child": 10, "adult": 20, "athlete": 25, "bear": 85}

_SCORE, _RANK = whole_number(0, 100), whole_number(0, 4)
_COUNT, _SIGNED = whole_number(0, 100_000), whole_number(-1000, 1000)
_MOVE = one_of(*get_args(PowerMove))

Natural = Annotated[int, Meta(ge=0, le=1_000_000)]
Rank = Annotated[int, Meta(ge=0, le=4)]
_Count = Annotated[Natural, Key(_COUNT)]
_Score = Annotated[Natural, Key(_SCORE)]
_Signed = Annotated[int, Key(_SIGNED)]
_Flag = Annotated[bool, Key(yes_or_no)]
_Name = Annotated[str, Key(readers.name)]
_Names = Annotated[tuple[str, ...], Key(list_of(readers.name))]
_Word = Annotated[str, Key(readers.lower_name)]
_Dice = Annotated[str, Key(readers.dice)]
_Status = Annotated[str, Key(readers.condition(ROLL_KINDS))]
_Range = Annotated[Natural, Key(readers.distance(1, 1000))]
_Shots = Annotated[Natural, Key(whole_number(0, 1000))]
_Ability = Annotated[Ability, Key(one_of(*ABILITIES))]


def modifier(score: int) -> int:
    """B1: return a score's modifier. A score of 0 fails with no roll, so its modifier is never used."""
    if score < 5:
        return (-15, -15, -12, -9, -7)[score]
    return score - 10 if score <= 15 else 5 + 2 * (score - 15)


class Weapon(Struct, frozen=True, omit_defaults=True, tag_field="item", tag="weapon"):
    name: _Name
    damage: _Dice
    skill: _Word = ""
    ability: _Ability = "strength"
    requires: Annotated[dict[Ability, int], Key(table_of(dict.fromkeys(ABILITIES, _SCORE)))] = {}
    range: _Range = 1
    shots: _Shots = 0
    """How many it holds. With none, it never needs reloading."""
    loaded: _Shots = 0
    sheathed: _Flag = False


class Armor(Struct, frozen=True, omit_defaults=True, tag_field="item", tag="armor"):
    name: _Name
    soak: _Count = 0


UNARMED = Weapon("bare hands", "1d(6-1)", "unarmed")
Thing = Weapon | Armor | str


class LowMana(Struct, frozen=True):
    under: _Count
    status: _Status


class Power(Struct, frozen=True, omit_defaults=True):
    rank: Annotated[Rank, Key(_RANK)] = 0
    step: Annotated[PowerStep, Key(one_of(*get_args(PowerStep)))] = "combat"
    ability: _Ability = "perception"
    dc: Annotated[int | None, Key(_SIGNED)] = None
    damage: _Dice = ""
    heal: _Dice = ""
    status: _Status = ""
    move: Annotated[PowerMove | None, Key(written_as(_MOVE)(lambda raw: "sighted" if raw is True else _MOVE(raw)))] = (
        None
    )
    range: _Range = 1
    low: Annotated[LowMana | None, Key(struct_of(LowMana))] = None

    @property
    def cost(self) -> int:
        return 4 - self.rank


class Feat(Struct, frozen=True, omit_defaults=True):
    name: _Name
    needs: Annotated[dict[str, int], Key(named(_RANK))] = {}
    """The rank that it needs in each skill."""
    permits: _Word = ""
    passes: _Word = ""


class Alignment(Struct, frozen=True, omit_defaults=True):
    level: _Signed = 0
    boons: _Names = ()
    restrictions: _Names = ()


@written_as(_COUNT, one_of(*_HP_PRESETS))
def _read_hp(raw: object) -> int:
    word = readers.word(raw)
    if word.isalpha() and word not in _HP_PRESETS:
        raise BadValue(f"is {quote_value(raw)}, which is not a number and no preset; {hint(str(raw), _HP_PRESETS)}")
    return _HP_PRESETS.get(word) or _COUNT(raw)


@written_as(keys_of(Weapon), one_of("none"))
def _read_weapon(raw: object) -> Weapon | None:
    if is_nothing(raw):
        return None
    if not isinstance(raw, dict):
        raise BadValue(
            f'is {quote_value(raw)}; `bs` has no stock weapons, so write {{ name = "Sword", damage = "2d(6-1)" }}'
        )
    given = readers.read_table(raw, keys_of(Weapon))
    return Weapon(**{"name": "Weapon", "damage": UNARMED.damage, "loaded": given.get("shots", 0), **given})


@written_as(_RANK, keys_of(Power))
def _read_power(raw: object) -> Power:
    given = readers.read_table(raw, keys_of(Power)) if isinstance(raw, dict) else {"rank": _RANK(raw)}
    only_moves = "move" in given and given.keys().isdisjoint(("damage", "heal", "status"))
    return Power(**{"step": "move" if only_moves else "combat", **given})


@written_as(readers.name, keys_of(Feat))
def _read_feat(raw: object) -> Feat:
    """A bare name permits the action of that name."""
    feat = struct_of(Feat)(raw if isinstance(raw, dict) else {"name": raw})
    return feat if feat.permits or feat.passes else replace(feat, permits=feat.name.lower())


@written_as(_SIGNED, keys_of(Alignment))
def _read_alignment(raw: object) -> Alignment:
    return struct_of(Alignment)(raw if isinstance(raw, dict) else {"level": raw})


class Sheet(Struct, frozen=True, omit_defaults=True):
    strength: _Score = 6
    charisma: _Score = 6
    perception: _Score = 6
    hp: Annotated[Natural | None, Key(_read_hp)] = None
    """None until it is rolled, as they join a fight."""
    max_hp: Annotated[Natural | None, Key(_read_hp)] = None
    aggressor: _Flag = False
    human: _Flag = True
    mortal_soul: _Flag = True
    """Whether being human still brings that status, when they next join a fight."""
    weapon: Annotated[Weapon | None, Key(_read_weapon)] = None
    armor: Annotated[Armor | None, Key(readers.or_none(struct_of(Armor, name="Armor")))] = None
    items: Annotated[tuple[str, ...], Key(list_or_none(readers.name))] = ()
    skills: Annotated[dict[str, Rank], Key(named(_RANK))] = {}
    transcended: Annotated[tuple[str, ...], Key(list_of(readers.lower_name))] = ()
    feats: Annotated[tuple[Feat, ...], Key(list_or_none(_read_feat))] = ()
    mana: _Count = 0
    powers: Annotated[dict[str, Power], Key(named(_read_power))] = {}
    gauges: Annotated[dict[str, Natural], Key(named(_COUNT))] = {}
    karma: _Signed = 0
    paragon: _Signed = 0
    """Above 0 is Paragon, and below it Renegade."""
    fate: _Count = 0
    overcharge: _Score = 0
    alignment: Annotated[dict[str, Alignment], Key(named(_read_alignment))] = {}
    wealth: Annotated[int, Meta(ge=0, le=7), Key(whole_number(0, 7))] = 0
    level: Annotated[Natural, Key(whole_number(1, 1000))] = 1
    rainbow: _Count = 0
    ability_points: _Count = 0
    skill_points: _Count = 0
    progress: Annotated[dict[Ability, Natural], Key(table_of(dict.fromkeys(ABILITIES, _COUNT)))] = {}
    """What is banked toward each ability's next point."""
    gained: _Count = 0
    """The ability points gained since the last level."""
    deeds: _Count = 0

    def score(self, ability: Ability) -> int:
        score: int = getattr(self, ability)
        return score

    def rank(self, skill: str) -> int:
        return self.skills.get(skill, 0)

    @property
    def net_worth(self) -> int:
        """B17: their wealth in dollars."""
        return int(10_000 * 3 ** (self.wealth - 1)) if self.wealth else 0

    def cost_of_next(self, ability: Ability) -> int:
        """B19: a score that is past their level costs more and more to raise."""
        over = self.score(ability) - self.level
        return 1 if over < 0 else int(2 ** (over // 2 + 1))

    def unmet(self, feat: Feat) -> str:
        """B21: return what the feat needs that this sheet lacks."""
        return ", ".join(f"{skill} {rank}" for skill, rank in feat.needs.items() if self.rank(skill) < rank)


Character = Fighter[Sheet]
