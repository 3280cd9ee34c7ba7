"""A `bs` sheet as an encounter file writes it, in both directions."""

from collections.abc import Mapping
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import asdict, replace

from affray.base import values
from affray.base.text import hint, shown
from affray.base.values import (
    BadValue,
    Reader,
    is_nothing,
    list_of,
    list_or_none,
    named,
    one_of,
    read_table,
    table_of,
    whole_number,
    word,
    written_as,
)
from affray.fight.condition_text import read_condition
from affray.fight.notation import read_notation
from affray.rules.bs.creation import RAINBOW_POINTS, points_spent
from affray.rules.bs.sheet import (
    ABILITIES,
    ROLL_KINDS,
    UNARMED,
    Alignment,
    Armor,
    Feat,
    LowMana,
    Power,
    PowerMove,
    PowerStep,
    Sheet,
    Weapon,
)

_HP_PRESETS = {"baby": 5, "child": 10, "adult": 20, "athlete": 25, "bear": 85}
_SCORE = whole_number(0, 100)
_RANK = whole_number(0, 4)
_COUNT = whole_number(0, 100_000)
_SIGNED = whole_number(-1000, 1000)


@written_as(_COUNT, one_of(*_HP_PRESETS))
def _hp(raw: object) -> int:
    if word(raw) in _HP_PRESETS:
        return _HP_PRESETS[word(raw)]
    if word(raw).isalpha():
        raise BadValue(f"is {shown(raw)}, which is no number and no preset; {hint(str(raw), _HP_PRESETS)}")
    return _COUNT(raw)


@written_as(values.name)
def _lower_name(raw: object) -> str:
    return values.name(raw).lower()


@written_as(values.text)
def _dice(raw: object) -> str:
    return read_notation(raw).text


@written_as(values.text)
def _status(raw: object) -> str:
    whose = read_condition(raw, (*ROLL_KINDS, *ABILITIES)).whose_turn
    if whose and whose.lower() not in ("user", "target"):
        raise BadValue("can last until the start or end of `user` or `target`, but of nobody by name")
    return values.text(raw)


def _table(raw: object, keys: Mapping[str, Reader[Any]], *required: str) -> dict[str, Any]:
    given = read_table(raw, keys)
    if missing := [key for key in required if key not in given]:
        raise BadValue(f"needs a `{missing[0]}`")
    return given


_WEAPON_KEYS: dict[str, Reader[Any]] = {
    "name": values.name,
    "damage": _dice,
    "skill": _lower_name,
    "ability": one_of(*ABILITIES),
    "requires": table_of(dict.fromkeys(ABILITIES, _SCORE)),
    "range": values.distance(1, 1000),
    "shots": whole_number(0, 1000),
    "loaded": whole_number(0, 1000),
    "sheathed": values.yes_or_no,
}


@written_as(_WEAPON_KEYS, one_of("none"))
def _weapon(raw: object) -> Weapon | None:
    if is_nothing(raw):
        return None
    if not isinstance(raw, dict):
        raise BadValue(f'is {shown(raw)}; `bs` has no stock weapons, so write {{ name = "Sword", damage = "2d(6-1)" }}')
    given = read_table(raw, _WEAPON_KEYS)
    shots = given.get("shots", 0)
    return Weapon(**{"name": "Weapon", "damage": UNARMED.damage, "loaded": shots, **given})


_ARMOR_KEYS: dict[str, Reader[Any]] = {"name": values.name, "soak": _COUNT}
_LOW_KEYS: dict[str, Reader[Any]] = {"under": _COUNT, "status": _status}
_MOVE = one_of(*get_args(PowerMove))


@written_as(_ARMOR_KEYS, one_of("none"))
def _armor(raw: object) -> Armor | None:
    return None if is_nothing(raw) else Armor(**{"name": "Armor", **read_table(raw, _ARMOR_KEYS)})


_POWER_KEYS: dict[str, Reader[Any]] = {
    "rank": _RANK,
    "step": one_of(*get_args(PowerStep)),
    "ability": one_of(*ABILITIES),
    "dc": _SIGNED,
    "damage": _dice,
    "heal": _dice,
    "status": _status,
    "move": written_as(_MOVE)(lambda raw: "sighted" if raw is True else _MOVE(raw)),
    "range": values.distance(1, 1000),
    "low": written_as(_LOW_KEYS)(lambda raw: LowMana(**_table(raw, _LOW_KEYS, "under", "status"))),
}


@written_as(_RANK, _POWER_KEYS)
def _power(raw: object) -> Power:
    if not isinstance(raw, dict):
        return Power(_RANK(raw))
    given = read_table(raw, _POWER_KEYS)
    only_moves = "move" in given and given.keys().isdisjoint(("damage", "heal", "status"))
    return Power(**{"step": "move" if only_moves else "combat", **given})


_FEAT_KEYS: dict[str, Reader[Any]] = {
    "name": values.name,
    "needs": named(_RANK),
    "permits": _lower_name,
    "passes": _lower_name,
}


@written_as(values.name, _FEAT_KEYS)
def _feat(raw: object) -> Feat:
    """A bare name permits the action of that name."""
    feat = Feat(**_table(raw if isinstance(raw, dict) else {"name": raw}, _FEAT_KEYS, "name"))
    return feat if feat.permits or feat.passes else replace(feat, permits=feat.name.lower())


_ALIGNMENT_KEYS: dict[str, Reader[Any]] = {
    "level": _SIGNED,
    "boons": list_of(values.name),
    "restrictions": list_of(values.name),
}


@written_as(_SIGNED, _ALIGNMENT_KEYS)
def _alignment(raw: object) -> Alignment:
    return Alignment(**read_table(raw if isinstance(raw, dict) else {"level": raw}, _ALIGNMENT_KEYS))


KEYS: dict[str, Reader[Any]] = {
    **dict.fromkeys(ABILITIES, _SCORE),
    "hp": _hp,
    "max_hp": _hp,
    "aggressor": values.yes_or_no,
    "human": values.yes_or_no,
    "mortal_soul": values.yes_or_no,
    "weapon": _weapon,
    "armor": _armor,
    "items": list_or_none(values.name),
    "skills": named(_RANK),
    "transcended": list_of(_lower_name),
    "feats": list_or_none(_feat),
    "mana": _COUNT,
    "powers": named(_power),
    "gauges": named(_COUNT),
    "karma": _SIGNED,
    "paragon": _SIGNED,
    "fate": _COUNT,
    "overcharge": whole_number(0, 100),
    "alignment": named(_alignment),
    "wealth": whole_number(0, 7),
    "level": whole_number(1, 1000),
    "rainbow": _COUNT,
    "ability_points": _COUNT,
    "skill_points": _COUNT,
    "progress": table_of(dict.fromkeys(ABILITIES, _COUNT)),
    "gained": _COUNT,
    "deeds": _COUNT,
}


def read_sheet(given: Mapping[str, Any], hero: bool) -> Sheet:
    sheet = Sheet(**given)
    hp = sheet.max_hp if sheet.hp is None else sheet.hp
    gauges = {power: min(sheet.gauges.get(power, sheet.mana), sheet.mana) for power in sheet.powers}
    # B17: what a new hero has not spent is theirs to keep.
    unspent = max(RAINBOW_POINTS - points_spent(sheet), 0) if hero and sheet.level == 1 else 0
    return replace(
        sheet,
        hp=hp,
        max_hp=None if hp is None else max(sheet.max_hp or 1, hp),
        gauges=gauges,
        weapon=sheet.weapon and replace(sheet.weapon, loaded=min(sheet.weapon.loaded, sheet.weapon.shots)),
        rainbow=given.get("rainbow", unspent),
    )


def unused(given: Mapping[str, Any]) -> list[str]:
    sheet = Sheet(**given)
    said = [
        f"`gauges.{name}` is for no power of theirs, and is not used"
        for name in sheet.gauges
        if name not in sheet.powers
    ]
    said += [
        f"`gauges.{name}` is over `mana`, and is lowered to it"
        for name, left in sheet.gauges.items()
        if left > sheet.mana
    ]
    said += ["`loaded` is over `shots`, and is lowered to it"] * bool(
        sheet.weapon and sheet.weapon.loaded > sheet.weapon.shots
    )
    return said + ["`hp` is over `max_hp`, which is raised to it"] * bool(
        sheet.max_hp and (sheet.hp or 0) > sheet.max_hp
    )


def write_sheet(sheet: Sheet) -> dict[str, Any]:
    return {key: _written(value) for key, value in asdict(sheet).items()}


def _written(value: object) -> Any:
    if isinstance(value, Struct):
        return {key: _written(item) for key, item in asdict(value).items() if item not in (None, "")}
    if isinstance(value, dict):
        return {key: _written(item) for key, item in value.items()}
    return [_written(item) for item in value] if isinstance(value, tuple) else value
