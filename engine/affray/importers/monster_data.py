"""Reduces the monsters of 5e-database, Open5e, Improved Initiative and Fantasy Statblocks to stat blocks."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from affray.importers.stat_block import STATS, Ability, Section, StatBlock, plain

Data = Mapping[str, Any]
_LONG_STATS = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
_DEFENSES = ("damage vulnerabilities", "damage resistances", "damage immunities", "condition immunities")
_SECTIONS: dict[str, Section] = {
    "special_abilities": "trait",
    "traits": "trait",
    "actions": "action",
    "bonus_actions": "bonus",
    "reactions": "reaction",
    "legendary_actions": "legendary",
    "mythic_actions": "legendary",
    "lair_actions": "trait",
}
_ACTION_TYPES: dict[str, Section] = {"BONUS_ACTION": "bonus", "REACTION": "reaction", "LEGENDARY_ACTION": "legendary"}


def reader_for(data: object) -> Callable[[Data], StatBlock] | None:
    """Return the reader of this one monster's format, if it is a monster."""
    keys = set(data) if isinstance(data, dict) else set()
    if "Name" in keys and keys & {"HP", "AC"}:
        return _improved_initiative
    if "ability_scores" in keys:
        return _open5e_v2
    if "name" in keys and keys & {"hit_points", "armor_class"}:
        return _database if "proficiencies" in keys or "index" in keys else _open5e_v1
    return _fantasy_statblocks if "name" in keys and keys & {"stats", "ac", "hp"} else None


def _named(value: Any) -> str:
    return plain(value.get("name") if isinstance(value, dict) else value)


def _joined(value: Any, between: str = "; ") -> str:
    return between.join(map(_named, value)) if isinstance(value, list) else plain(value)


def _bonuses(pairs: Iterable[tuple[str, Any]]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {int(bonus):+}" for name, bonus in pairs if bonus is not None)


def _distances(value: Any) -> str:
    """Turn `{ walk = 30, fly = "60 ft." }` into the printed line."""
    if not isinstance(value, dict):
        return _joined(value, ", ")
    walk_first = sorted(value.items(), key=lambda one: one[0] != "walk")
    listed = ((name, one) for name, one in walk_first if name not in ("unit", "passive_perception"))
    return ", ".join(
        f"({name})" if one is True else f"{name} {one}{' ft.' * isinstance(one, int | float)}".removeprefix("walk ")
        for name, one in listed
        if one or (name == "walk" and one == 0)
    )


def _usage(entry: Data) -> str:
    spells = _spells(entry)
    usage = entry.get("usage") or entry.get("usage_limits") or (len(spells) == 1 and spells[0].get("usage")) or {}
    kind, number = str(usage.get("type")).lower(), usage.get("min_value") or usage.get("times") or usage.get("param")
    cost = entry.get("legendary_action_cost") or 1
    if "(" in str(entry.get("name")):
        return ""
    if "rest" in kind:
        return " (Recharges after a Rest)"
    if number:
        return f" (Recharge {number})" if "recharge" in kind else f" ({number}/Day)"
    return f" (Costs {cost} Actions)" if cost > 1 else ""


def _spells(entry: Data) -> list[Data]:
    return list((entry.get("spellcasting") or {}).get("spells") or ())


def _text(entry: Data) -> str:
    """The newer 5e-database leaves the list of spells out of the sentence."""
    text, groups = plain(entry.get("desc")), dict[str, list[str]]()
    for spell in _spells(entry) if text.endswith(":") else ():
        times = (spell.get("usage") or {}).get("times")
        groups.setdefault(f"{times}/Day Each" if times else "At Will", []).append(_named(spell))
    return " ".join((text, *(f"{label}: {', '.join(names)}" for label, names in groups.items())))


def _abilities(data: Data) -> list[Ability]:
    found = []
    for key, section in _SECTIONS.items():
        for entry in sorted(data.get(key) or (), key=lambda one: one.get("order_in_statblock") or 0):
            its = _ACTION_TYPES.get(entry.get("action_type"), section)
            found.append(Ability(its, plain(entry.get("name")).rstrip(".") + _usage(entry), _text(entry)))
    return found


def _common(data: Data, defenses: Data, scores: Iterable[Any], **fields: str) -> StatBlock:
    usual = {label: _joined(defenses.get(label.replace(" ", "_"))) for label in _DEFENSES}
    usual |= {"armor class": plain(data.get("armor_class")), "hit points": plain(data.get("hit_points"))}
    usual |= {"speed": _distances(data.get("speed")), "senses": _distances(data.get("senses"))}
    usual |= {"languages": _joined(data.get("languages"), ", "), "challenge": plain(data.get("challenge_rating"))}
    subtype = f" ({plain(data['subtype'])})" if data.get("subtype") else ""
    kind = f"{_named(data.get('size'))} {_named(data.get('type')).lower()}{subtype}, {plain(data.get('alignment'))}"
    given = {label.replace("_", " "): text for label, text in fields.items()}
    numbers = {stat: int(score) for stat, score in zip(STATS, scores, strict=False) if score is not None}
    return StatBlock(plain(data["name"]), kind.strip(" ,"), usual | given, numbers, _abilities(data))


def _armor_class(listed: list[Data]) -> str:
    """A shield is listed apart, with the total. So is what a spell or a condition makes it."""
    words = {"spell": "with", "condition": "while"}
    others = (f", {one['value']} {words[kind]} {_named(one[kind])}" for one in listed for kind in words if kind in one)
    return str(max(one["value"] for one in listed if not words.keys() & one.keys())) + "".join(others)


def _database(data: Data) -> StatBlock:
    listed = [(*_named(one["proficiency"]).split(": "), one["value"]) for one in data.get("proficiencies", ())]
    armor = data.get("armor_class")
    return _common(
        data,
        data,
        map(data.get, _LONG_STATS),
        armor_class=_armor_class(armor) if isinstance(armor, list) else plain(armor),
        saving_throws=_bonuses((name, bonus) for kind, name, bonus in listed if kind != "Skill"),
        skills=_bonuses((name, bonus) for kind, name, bonus in listed if kind == "Skill"),
    )


def _open5e_v1(data: Data) -> StatBlock:
    saves = _bonuses((stat, data.get(f"{stat}_save")) for stat in _LONG_STATS)
    skills = _bonuses((data.get("skills") or {}).items())
    return _common(data, data, map(data.get, _LONG_STATS), saving_throws=saves, skills=skills)


def _open5e_v2(data: Data) -> StatBlock:
    lists = data.get("resistances_and_immunities") or {}
    defenses = {key: lists.get(f"{key}_display") or value for key, value in lists.items()}
    senses = {name: data.get(f"{name}_range") for name in ("blindsight", "darkvision", "tremorsense", "truesight")}
    return _common(
        data,
        defenses,
        map(data["ability_scores"].get, _LONG_STATS),
        saving_throws=_bonuses((data.get("saving_throws") or {}).items()),
        skills=_bonuses((data.get("skill_bonuses") or {}).items()),
        senses=_distances(senses),
        languages=plain((data.get("languages") or {}).get("as_string")),
        initiative=plain(data.get("initiative_bonus")),
    )


def _fantasy_statblocks(data: Data) -> StatBlock:
    def bonuses(key: str) -> str:
        value = data.get(key) or []
        return _bonuses(pair for one in (value if isinstance(value, list) else [value]) for pair in one.items())

    block = _common(
        data,
        data,
        data.get("stats") or (),
        armor_class=plain(data.get("ac")),
        hit_points=plain(data.get("hp")),
        challenge=plain(data.get("cr")),
        saving_throws=bonuses("saves"),
        skills=bonuses("skillsaves"),
    )
    if spells := data.get("spells"):
        lines = (
            ", ".join(f"{key}: {it}" for key, it in one.items()) if isinstance(one, dict) else one for one in spells
        )
        block.abilities.append(Ability("trait", "Spellcasting", _joined(list(lines), " ")))
    return block


def _improved_initiative(data: Data) -> StatBlock:
    def bonuses(key: str) -> str:
        return _bonuses((one["Name"], one["Modifier"]) for one in data.get(key) or ())

    scores = {stat.lower(): int(score) for stat, score in (data.get("Abilities") or {}).items()}
    fields = {label: _joined(data.get(label.title().replace(" ", ""))) for label in _DEFENSES}
    fields |= {label: _joined(data.get(label.title()), ", ") for label in ("speed", "senses", "languages", "challenge")}
    fields |= {"armor class": plain(data["AC"]["Value"]), "hit points": plain(data["HP"]["Value"])}
    fields |= {"saving throws": bonuses("Saves"), "skills": bonuses("Skills")}
    fields["initiative"] = str((scores.get("dex", 10) - 10) // 2 + int(data.get("InitiativeModifier") or 0))
    abilities = [
        Ability(section, plain(one["Name"]) + (f" ({plain(one['Usage'])})" if one.get("Usage") else ""), plain(text))
        for key, section in _SECTIONS.items()
        for one in data.get(key.title().replace("_", "")) or ()
        for text in [one.get("Content")]
    ]
    return StatBlock(plain(data["Name"]), plain(data.get("Type")), fields, scores, abilities, bool(data.get("Player")))
