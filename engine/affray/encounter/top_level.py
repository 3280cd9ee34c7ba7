"""The keys at the top of an encounter file, and advice on those that do not belong there."""

from functools import partial
from typing import Any

from affray.base import limits, values
from affray.base.text import clean, closest, quote_value
from affray.base.values import BadValue, Reader, read_table
from affray.declarations.combatants import KEYS_OF_THE_FILE, combatant_keys, is_a_combatant
from affray.encounter.dungeons import DOOR_KEYS, ROOM_KEYS, tables_of
from affray.encounter.maps import read_map
from affray.encounter.source_files import Place, SourceFile, SourceFiles, top_level_key
from affray.ruleset.common import house_rules_of
from affray.ruleset.registry import rule_set_names, working_rule_sets
from affray.ruleset.rule_set import RuleSet


def top_level_keys() -> dict[str, Reader[Any]]:
    return {
        "title": values.name,
        "rules": values.one_of(*rule_set_names()),
        "notes": values.text,
        "include": values.list_of(values.text),
        "map": read_map,
        "then": values.list_of(values.text),
        "party_at": values.list_of(values.square),
        "fog": values.yes_or_no,
        "dark": values.yes_or_no,
        "door": tables_of("door", DOOR_KEYS, ["at"]),
        "room": tables_of("room", ROOM_KEYS, ["name", "at"]),
        "house_rules": _a_table,
        "combatant": _tables,
        "condition": lambda raw: raw,
        "event": _event_tables,
    }


def read_top_level(file: SourceFile, files: SourceFiles) -> dict[str, Any]:
    """Read the keys one at a time, so that one wrong key does not hide the mistakes under the others."""
    keys, top = top_level_keys(), dict[str, Any]()
    for written, value in file.tables.items():
        key = top_level_key(written)
        if key in top:
            files.add_mistake(Place(file, (written,)), f"`{key}` is spelled two ways; use `{key}` throughout")
            continue
        with files.collecting_mistakes(Place(file).inside):
            explain = partial(_explain_unknown_key, value, file)
            top |= {key: value} if key == "condition" else read_table({written: value}, keys, explain)
    return top


def _a_table(raw: object) -> object:
    if not isinstance(raw, dict):
        raise BadValue("must be a table; write `[house_rules]` on a line of its own, with its keys below")
    return raw


def _tables(raw: object) -> object:
    if isinstance(raw, dict) and raw and all(isinstance(item, dict) for item in raw.values()):
        name = clean(next(iter(raw)))[:40]
        raise BadValue(f'takes no name in its brackets; write `[[combatant]]`, with `name = "{name}"` below it')
    if not isinstance(raw, list) or not all(isinstance(item, dict) for item in raw):
        raise BadValue("needs double brackets; write `[[combatant]]`")
    return raw


def _event_tables(raw: object) -> object:
    if not isinstance(raw, list) or not all(isinstance(item, dict) for item in raw):
        raise BadValue('needs double brackets; write `[[event]]`, with `name = "..."` below it')
    if len(raw) > limits.EFFECTS:
        raise BadValue(f"is over the limit of {limits.EFFECTS} events; leave some out")
    return raw


def _holds_combatants(value: object, rules: RuleSet[Any]) -> bool:
    """Return whether the value looks like combatants under a wrong header, such as `[goblin]` or `[[monster]]`."""
    tables = value if isinstance(value, list) else [value]
    return any(isinstance(table, dict) and is_a_combatant(table, rules) for table in tables)


def explain_unknown_house_rule(key: str) -> str | None:
    if key in (*KEYS_OF_THE_FILE, "notes"):
        return f"`{key}` belongs to the whole file; move it above `[house_rules]`"
    return None


def _explain_unknown_key(value: object, file: SourceFile, key: str) -> str | None:
    if key == "name" and file.written("combatant") in file.tables:
        return "the encounter's own name is its `title`; a combatant's `name` goes below a `[[combatant]]` line"
    if key.removesuffix("s") in ("trap", "hazard", "timer", "countdown", "trigger"):
        return f"`{key}` is not a key; write it below `[[event]]`, with a `name`, a `when` and a `do`"
    if key == "special":
        return "a special belongs to a combatant; write `[[combatant.special]]` below that combatant's keys"
    if key == "initiative" and values.word(value) not in ("rules", "listed"):
        return 'for a fixed order, list the combatants in it and put `initiative = "listed"` below `[house_rules]`'
    for rules in working_rule_sets().values():
        if closest(key, top_level_keys()) is None and key not in rules.keys and _holds_combatants(value, rules):
            return (
                f"{quote_value(key)} is not a key; "
                "each combatant starts with `[[combatant]]`, and has a `name` below it"
            )
        if key in house_rules_of(rules):
            return f"`{key}` is a house rule; move it below a `[house_rules]` line"
        if key in combatant_keys(rules):
            return f"`{key}` belongs to a combatant; move it below a `[[combatant]]` line"
    return None
