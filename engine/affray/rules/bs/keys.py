"""A `bs` sheet as an encounter file writes it, in both directions."""

from collections.abc import Mapping
from typing import Any, get_args

from msgspec import Struct
from msgspec.structs import asdict, replace

from affray.encounter import values
from affray.encounter.condition_text import read_condition
from affray.encounter.values import Reader, Wrong, is_nothing, list_of, named, one_of, read_table, whole_number, word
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
from affray.text import hint, shown

_HP_PRESETS = {"baby": 5, "child": 10, "adult": 20, "athlete": 25, "bear": 85}
_SCORE = whole_number(0, 100)
_RANK = whole_number(0, 4)
_COUNT = whole_number(0, 100_000)
_SIGNED = whole_number(-1000, 1000)


def _hp(raw: object) -> int:
    if word(raw) in _HP_PRESETS:
        return _HP_PRESETS[word(raw)]
    if word(raw).isalpha():
        raise Wrong(f"is {shown(raw)}, which is no number and no preset; {hint(str(raw), _HP_PRESETS)}")
    return _COUNT(raw)


def _lower_name(raw: object) -> str:
    return values.name(raw).lower()


def _dice(raw: object) -> str:
    return read_notation(raw).text


def _status(raw: object) -> str:
    whose = read_condition(raw, (*ROLL_KINDS, *ABILITIES)).whose_turn
    if whose and whose.lower() not in ("user", "target"):
        raise Wrong("can last until the start or end of `user` or `target`, but of nobody by name")
    return values.text(raw)


def _table(raw: object, keys: Mapping[str, Reader[Any]], *required: str) -> dict[str, Any]:
    given = read_table(raw, keys)
    if missing := [key for key in required if key not in given]:
        raise Wrong(f"needs a `{missing[0]}`")
    return given


def _weapon(raw: object) -> Weapon | None:
    if is_nothing(raw):
        return None
    if not isinstance(raw, dict):
        raise Wrong(f'is {shown(raw)}; `bs` has no stock weapons, so write {{ name = "Sword", damage = "2d(6-1)" }}')
    keys: dict[str, Reader[Any]] = {
        "name": values.name,
        "damage": _dice,
        "skill": _lower_name,
        "ability": one_of(*ABILITIES),
        "requires": lambda raw: read_table(raw, dict.fromkeys(ABILITIES, _SCORE)),
        "range": whole_number(1, 1000),
        "shots": whole_number(0, 1000),
        "loaded": whole_number(0, 1000),
        "sheathed": values.yes_or_no,
    }
    given = read_table(raw, keys)
    shots = given.get("shots", 0)
    loaded = min(given.get("loaded", shots), shots)
    return Weapon(**{"name": "Weapon", "damage": UNARMED.damage, **given, "loaded": loaded})


def _armor(raw: object) -> Armor | None:
    return (
        None
        if is_nothing(raw)
        else Armor(**{"name": "Armor", **read_table(raw, {"name": values.name, "soak": _COUNT})})
    )


def _power(raw: object) -> Power:
    if not isinstance(raw, dict):
        return Power(_RANK(raw))
    keys: dict[str, Reader[Any]] = {
        "rank": _RANK,
        "step": one_of(*get_args(PowerStep)),
        "ability": one_of(*ABILITIES),
        "dc": _SIGNED,
        "damage": _dice,
        "heal": _dice,
        "status": _status,
        "move": lambda raw: "sighted" if raw is True else one_of(*get_args(PowerMove))(raw),
        "range": whole_number(1, 1000),
        "low": lambda raw: LowMana(**_table(raw, {"under": _COUNT, "status": _status}, "under", "status")),
    }
    given = read_table(raw, keys)
    only_moves = "move" in given and given.keys().isdisjoint(("damage", "heal", "status"))
    return Power(**{"step": "move" if only_moves else "combat", **given})


def _feat(raw: object) -> Feat:
    """A bare name permits the action of that name."""
    keys: dict[str, Reader[Any]] = {
        "name": values.name,
        "needs": named(_RANK),
        "permits": _lower_name,
        "passes": _lower_name,
    }
    feat = Feat(**_table(raw if isinstance(raw, dict) else {"name": raw}, keys, "name"))
    return feat if feat.permits or feat.passes else replace(feat, permits=feat.name.lower())


def _alignment(raw: object) -> Alignment:
    keys: dict[str, Reader[Any]] = {
        "level": _SIGNED,
        "boons": list_of(values.name),
        "restrictions": list_of(values.name),
    }
    return Alignment(**read_table(raw if isinstance(raw, dict) else {"level": raw}, keys))


KEYS: dict[str, Reader[Any]] = {
    **dict.fromkeys(ABILITIES, _SCORE),
    "hp": _hp,
    "max_hp": _hp,
    "aggressor": values.yes_or_no,
    "human": values.yes_or_no,
    "mortal_soul": values.yes_or_no,
    "weapon": _weapon,
    "armor": _armor,
    "items": lambda raw: () if is_nothing(raw) else list_of(values.name)(raw),
    "skills": named(_RANK),
    "transcended": list_of(_lower_name),
    "feats": lambda raw: () if is_nothing(raw) else list_of(_feat)(raw),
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
    "progress": lambda raw: read_table(raw, dict.fromkeys(ABILITIES, _COUNT)),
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
        rainbow=given.get("rainbow", unspent),
    )


def write_sheet(sheet: Sheet) -> dict[str, Any]:
    return {key: _written(value) for key, value in asdict(sheet).items()}


def _written(value: object) -> Any:
    if isinstance(value, Struct):
        return {key: _written(item) for key, item in asdict(value).items() if item not in (None, "")}
    if isinstance(value, dict):
        return {key: _written(item) for key, item in value.items()}
    return [_written(item) for item in value] if isinstance(value, tuple) else value
