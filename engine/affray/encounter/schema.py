"""A JSON Schema for encounters, made from the readers of their keys. It describes the clean way to write each."""

from typing import Any

from affray.encounter.combatants import combatant_keys
from affray.encounter.reader import top_level_keys
from affray.encounter.values import schema_of
from affray.rules import DEFAULT_RULES, load_rules, rule_set_names
from affray.rules.common import house_rules_of


def encounter_schema() -> dict[str, Any]:
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "An Affray encounter",
        **schema_of(top_level_keys()),
        "oneOf": [_under(name) for name in rule_set_names()],
    }


def _under(name: str) -> dict[str, Any]:
    rules = load_rules(name)
    house_rules = {
        key: {**schema_of(rule.read), "default": rule.default, "description": rule.summary}
        for key, rule in house_rules_of(rules).items()
    }
    return {
        "required": [] if name == DEFAULT_RULES else ["rules"],
        "properties": {
            "rules": {"const": name},
            "house_rules": {"type": "object", "properties": house_rules, "additionalProperties": False},
            "combatant": {"type": "array", "items": {**schema_of(combatant_keys(rules)), "required": ["name"]}},
        },
    }
