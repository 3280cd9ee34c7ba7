"""Builds a JSON Schema for encounters from the readers of their keys. It describes only the standard spellings."""

from collections.abc import Sequence
from typing import Any

from affray.base.values import schema_of
from affray.declarations.combatants import combatant_keys, reference_keys
from affray.declarations.effects import effect_keys
from affray.encounter.top_level import top_level_keys
from affray.ruleset.common import house_rules_of
from affray.ruleset.registry import DEFAULT_RULES, load_rules, working_rule_sets


def encounter_schema() -> dict[str, Any]:
    names = list(working_rule_sets())
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "An Affray encounter",
        **schema_of(top_level_keys()),
        **_choose_rule_set(names),
        # Some editors look inside `anyOf` for keys to complete, but not inside `if`. The final `true` makes this list
        # accept everything, so that it reports no error of its own.
        "anyOf": [*map(_reference, names), True],
        "definitions": {name: rule_set_schema(name) for name in names},
    }


def _choose_rule_set(names: Sequence[str]) -> dict[str, Any]:
    """Check a file against the one rule set that it names.

    With `oneOf`, a validator could say only that the whole document fits no rule set, and not where the mistake is.
    """
    name, *others = names
    condition: dict[str, Any] = {"properties": {"rules": {"const": name}}}
    if name != DEFAULT_RULES:
        condition["required"] = ["rules"]
    choice = {"if": condition, "then": _reference(name)}
    if others:
        choice["else"] = _choose_rule_set(others)
    return choice


def _reference(name: str) -> dict[str, Any]:
    return {"$ref": f"#/definitions/{name}"}


def rule_set_schema(name: str) -> dict[str, Any]:
    rules = load_rules(name)
    house_rules = {
        key: {**schema_of(rule.read), "default": rule.default, "description": rule.summary}
        for key, rule in house_rules_of(rules).items()
    }
    combatant = schema_of(combatant_keys(rules) | reference_keys(rules))
    return {
        "properties": {
            "rules": {"const": name},
            "house_rules": {"type": "object", "properties": house_rules, "additionalProperties": False},
            "combatant": {"type": "array", "items": {**combatant, "required": ["name"]}},
            "condition": {"type": "object", "additionalProperties": schema_of(effect_keys("condition", rules))},
            "event": {
                "type": "array",
                "items": {**schema_of(effect_keys("event", rules)), "required": ["name", "when"]},
            },
        },
    }
