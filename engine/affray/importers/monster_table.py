"""Turns a stat block into a `[[combatant]]` table for `5e`."""

import re
from fractions import Fraction

from affray.importers.abilities import Abilities
from affray.importers.spells import Spells
from affray.importers.stat_block import STATS, Ability, BrokenMonster, StatBlock
from affray.importers.wording.text import Table, plain_form

_NONMAGICAL = re.compile(r"(.*) (?:damage )?from non-?magical (?:attacks|weapons)( that aren't \w+| not made with .*)?")
_TRAITS = {"vulnerable": "damage vulnerabilities", "resistant": "damage resistances", "immune": "damage immunities"}


def table_of(block: StatBlock, spells: Spells) -> Table:
    fields = {label: text.strip() for label, text in block.fields.items()}
    if not block.name:
        raise BrokenMonster("it has no name")
    if missing := [stat.upper() for stat in STATS if stat not in block.scores]:
        raise BrokenMonster(f"it has no {missing[0]} score")
    abilities, notes = Abilities(block, spells), list[str]()
    table: Table = {"name": block.name, "hero": block.is_hero}
    kind, _, alignment = re.sub(r"\((.*?), ?(.*?)\)", r"(\1 \2)", block.kind).partition(",")
    rating = re.match(r"[0-9]{1,2}(?:/[1-9]|\.[0-9]{1,3})?", fields.get("challenge", ""))
    table |= {"type": kind.lower()[:100], "challenge": rating and str(Fraction(rating[0]))}
    fields["alignment"] = alignment.strip()
    table |= {"hp": _hit_points(fields), "ac": _number(fields, "armor class")}
    table |= {stat: (block.scores[stat] - 10) // 2 for stat in STATS}
    if size := re.match("large|huge|gargantuan", block.kind.lower()):
        table["size"] = size[0]
    table |= _movement(fields)
    initiative = _number(fields, "initiative") if fields.get("initiative") else table["dex"]
    table["saves"] = {name[:3]: bonus for name, bonus in _bonuses(fields.get("saving throws", ""))}
    table["skills"] = {name.replace(" ", "_"): bonus for name, bonus in _bonuses(fields.get("skills", ""))}
    for key, label in _TRAITS.items():
        table[key] = _kinds(label, fields.get(label, ""), abilities, notes)
    table["immune"] += _words(fields.get("condition immunities", "").lower())
    added = abilities.added
    table["immune"] = [
        one for one in (*table["immune"], *added.get("immune", ())) if one not in added.get("absorbs", ())
    ]
    table |= {"light": "".join(added.get("light", ())[:1]), "conditions": added.get("conditions"), **abilities.keys}
    notes += added.get("notes", ())
    table |= {"weapon": next(iter(abilities.weapons), None), "weapons": abilities.weapons[1:]}
    notes += [
        f"{label.title()}: {fields[label]}"
        for label in ("alignment", "speed", "senses", "languages", "gear", "habitat", "treasure", "environment")
        if fields.get(label)
    ]
    table["notes"] = "\n".join(filter(None, (*notes, *map(_printed, abilities.notes))))
    table |= {"by_hand": [*map(_printed, abilities.by_hand)], "special": abilities.specials}
    table = {key: value for key, value in table.items() if value or key == "ac"}
    return table if initiative == table.get("dex", 0) else {**table, "initiative": initiative}


def _printed(ability: Ability) -> str:
    section = {"bonus": "Bonus action: ", "reaction": "Reaction: ", "legendary": "Legendary action: "}
    return f"{ability.name}. {section.get(ability.section, '')}{ability.text}"


def _hit_points(fields: dict[str, str]) -> int | str:
    dice = re.match(r"[0-9]+ ?d ?[0-9]+(?: ?[+-] ?[0-9]+)?", fields.get("hit points", ""))
    return dice[0].replace(" ", "") if dice else _number(fields, "hit points")


def _number(fields: dict[str, str], label: str) -> int:
    if not (found := re.match(r"[+-]?[0-9]{1,6}", fields.get(label, "").replace(",", ""))):
        raise BrokenMonster(f"it has no number for its {label}")
    return int(found[0])


def _movement(fields: dict[str, str]) -> Table:
    speed, senses = (plain_form(fields.get(label, "")) for label in ("speed", "senses"))
    walk, fly, swim = (_most_feet(speed, start) for start in ("^|walk(?:ing)?", "fly(?:ing)?", "swim(?:ming)?"))
    # A map has no deep water, so a fish swims where it is put.
    feet = walk or swim or (0 if re.search("[0-9]", speed) else 30)
    sight = _most_feet(senses, "darkvision|blindsight|truesight")
    keys = {"speed": feet != 30 and f"{feet} ft", "fly_speed": fly and f"{fly} ft"}
    return keys | {"darkvision": sight and f"{min(sight, 500)} ft"}


def _bonuses(printed: str) -> list[tuple[str, int]]:
    return [(name.strip(), int(bonus)) for name, bonus in re.findall(r"([a-z ]+?) ?([+-][0-9]+)", printed.lower())]


def _words(printed: str) -> list[str]:
    return [word for word in re.split(r"[,;]? and |[,;] ?", printed) if word]


def _kinds(label: str, printed: str, abilities: Abilities, notes: list[str]) -> list[str]:
    kinds = []
    # Some formats list each piece between commas apart.
    printed = re.sub(r"(?i)(bludgeoning|piercing)[;,] (?=(?:piercing[;,] )?(?:and )?slashing from)", r"\1, ", printed)
    for clause in (one.strip() for one in printed.lower().split(";")):
        found = _NONMAGICAL.fullmatch(clause)
        words = _words(found[1] if found else clause)
        if any(" " in word for word in words):
            abilities.by_hand.append(Ability("trait", label.title(), clause))
            continue
        physical = ("bludgeoning", "piercing", "slashing") if found else ()
        kinds += [f"nonmagical {word}" if word in physical else word for word in words]
        if found and found[2]:
            notes.append(f"{label.title()}: {clause}")
    return kinds


def _most_feet(line: str, label: str) -> int:
    """Return the greatest distance that follows the label, or 0. A number is in feet, unless it says meters."""
    found = re.findall(rf"(?:{label}):? ?([0-9]+(?:\.[0-9]+)?) ?(m\b|met)?", line)
    return max((round(float(number) * (10 / 3 if in_meters else 1)) for number, in_meters in found), default=0)
