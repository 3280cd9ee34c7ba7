"""The fields from which a new character is made under any rule set, from its keys' declarations."""

from collections.abc import Iterator, Mapping
from typing import Any, cast

from affray.base.errors import AffrayError
from affray.base.values import schema_of
from affray.fight.state import Setting
from affray.forms.labels import label_of
from affray.forms.shapes import Shape, forms_of
from affray.ruleset.fields import declared
from affray.ruleset.form import Field
from affray.ruleset.rule_set import RuleSet

_MOST_CHOICES = 41
"""A longer range of numbers is quicker to type than to step through."""


def declared_fields(rules: RuleSet[Any], hero: bool) -> list[Field]:
    try:
        usual = rules.write_sheet(rules.read_sheet({}, hero))
    except (AffrayError, TypeError):
        # The sheet has fields with no default, which the user must fill in.
        usual = {}
    declarations, fields = declared(cast(Any, rules.sheet_type)), []
    for key, reader in rules.keys.items():
        declaration = declarations[key][1] if key in declarations else None
        if declaration and declaration.choices is not None:
            fields.append(_field(key, tuple(declaration.choices), usual.get(key)))
        elif not declaration or declaration.in_builder:
            fields += _fields(key, schema_of(reader), usual.get(key))
    return fields


def takes_a_number(rules: RuleSet[Any], key: str) -> bool:
    """Return whether a field's key, such as `weapon.bonus`, can be written as a whole number."""
    outer, _, inner = key.partition(".")
    shape = Shape([schema_of(rules.keys[outer])] if outer in rules.keys else [])
    return (shape.inside(inner) if inner else shape).takes_a_number


def _fields(key: str, schema: Mapping[str, Any], usual: Any) -> Iterator[Field]:
    """A key that can be written in several ways is offered in the first."""
    schema = next(forms_of(schema))
    if "properties" in schema and "." not in key:
        for inner, inner_schema in schema["properties"].items():
            yield from _fields(f"{key}.{inner}", inner_schema, usual.get(inner) if isinstance(usual, dict) else None)
    elif schema.get("type") != "object":
        yield _field(key, _choices(schema), usual)


def _choices(schema: Mapping[str, Any]) -> tuple[Setting, ...]:
    if schema.get("type") == "boolean":
        return False, True
    if schema.get("type") == "integer" and schema["maximum"] - schema["minimum"] < _MOST_CHOICES:
        return tuple(range(schema["minimum"], schema["maximum"] + 1))
    return tuple(schema.get("enum", ()))


def _field(key: str, choices: tuple[Setting, ...], usual: object) -> Field:
    label = label_of(key)
    if not isinstance(usual, str | int):
        # An empty field leaves its key out of the file.
        return Field(key, label, choices and ("", *choices), "", random=False)
    if not choices:
        return Field(key, label, (), str(usual))
    return Field(key, label, choices if usual in choices else (usual, *choices), usual)
