"""The ways in which a key's value can be written, read from the JSON Schema that the key's reader declares."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from affray.base.errors import Refused
from affray.base.text import clean, without_controls
from affray.base.values import KeyPath, canonical_key, schema_of
from affray.commands.arrival_text import literal
from affray.encounter.schema import rule_set_schema
from affray.encounter.top_level import top_level_keys
from affray.encounter.writer import inline

Schema = Mapping[str, Any]
_WHOLE_NUMBER = re.compile("[+-]?[0-9]{1,18}")
_MOST_CHOICES_IN_A_HINT = 8


def forms_of(schema: Schema) -> Iterator[Schema]:
    if "anyOf" in schema:
        for one in schema["anyOf"]:
            yield from forms_of(one)
    else:
        yield schema


class Shape:
    def __init__(self, schemas: Iterable[Schema]) -> None:
        self._schemas = list(schemas)
        self._forms = forms = [form for schema in self._schemas for form in forms_of(schema)]
        self._plain = [form for form in forms if form.get("type") not in ("object", "array")]
        self.keys = list(dict.fromkeys(key for form in forms for key in form.get("properties", ())))
        """The keys that it has when it is a table."""
        self.is_list = any(form.get("type") == "array" for form in forms)
        self.is_named = any(isinstance(form.get("additionalProperties"), dict) for form in forms)
        """Whether it is a table whose keys are names that the GM chooses."""
        self.choices = list(dict.fromkeys(str(one) for form in self._plain for one in form.get("enum", ())))

    def inside(self, key: str | int) -> "Shape":
        if isinstance(key, int):
            return Shape(form["items"] for form in self._forms if "items" in form)
        if self.is_named:
            return Shape(one for form in self._forms if isinstance(one := form.get("additionalProperties"), dict))
        key = key if key in self.keys else canonical_key(key)
        return Shape(form["properties"][key] for form in self._forms if key in form.get("properties", ()))

    @property
    def is_flag(self) -> bool:
        return [form.get("type") for form in self._forms] == ["boolean"]

    @property
    def is_choice(self) -> bool:
        return bool(self._plain) and all("enum" in form for form in self._plain)

    @property
    def is_prose(self) -> bool:
        """Whether it is free text, which may have commas in it."""
        return any(form == {"type": "string"} for form in self._plain)

    @property
    def takes_a_number(self) -> bool:
        return any(form.get("type") == "integer" or not form for form in self._plain)

    @property
    def takes_a_name(self) -> bool:
        return any("maxLength" in form for form in self._plain)

    @property
    def default(self) -> Any:
        return next((form["default"] for form in self._forms if "default" in form), None)

    @property
    def description(self) -> str:
        """Say what it takes, as far as the schema tells."""
        if declared := next((form["description"] for form in self._schemas if "description" in form), None):
            return str(declared)
        ranges = [f"{form['minimum']} to {form['maximum']:,}" for form in self._plain if form.get("type") == "integer"]
        patterns = [form.get("pattern", "") for form in self._plain]
        others = [
            "a distance such as 30 ft" if "ft" in one else "dice" for one in patterns if "ft" in one or one[:1] == "d"
        ]
        ways = [*dict.fromkeys(ranges), *others, *self.choices[:_MOST_CHOICES_IN_A_HINT]]
        return "" if self.is_choice or not ways else f"It takes {', or '.join(ways)}."

    def text_of(self, value: Any) -> str:
        """Return a value as its field shows it."""
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, list) and self.is_list:
            element = self.inside(0)
            return ("\n" if element.is_prose else ", ").join(map(element.text_of, value))
        if isinstance(value, dict) and self.is_named:
            return ", ".join(f"{clean(name)} {self.inside(name).text_of(item)}" for name, item in value.items())
        return (
            "" if value is None else without_controls(inline(value) if isinstance(value, dict | list) else str(value))
        )

    def value_of(self, text: str) -> Any:
        """Return what was typed as a file should hold it, or None for nothing. The readers find any mistake."""
        text = text.strip()
        if not text:
            return None
        if self.is_list:
            element = self.inside(0)
            parts = text.split("\n") if element.is_prose else re.split("[,\n]", text)
            return [element.value_of(part) for part in parts if part.strip()] or None
        if self.is_named:
            return dict(_name_and_number(part) for part in text.split(",") if clean(part)) or None
        if self.takes_a_number and _WHOLE_NUMBER.fullmatch(text):
            return int(text)
        if {} in self._plain:
            # A plug-in's reader that declares no schema may take anything that TOML can write.
            try:
                return literal(text)
            except Refused:
                return text
        return f"{text}\n" if "\n" in text else text


def _name_and_number(text: str) -> tuple[str, int]:
    """Read `first aid 2`. A name alone has 1."""
    found = re.fullmatch(rf"(.+?)[ :=]+({_WHOLE_NUMBER.pattern})", clean(text))
    return (found[1], int(found[2])) if found else (clean(text), 1)


@cache
def _file_shape(rules_name: str) -> Shape:
    top, own = schema_of(top_level_keys())["properties"], rule_set_schema(rules_name)["properties"]
    return Shape([{"type": "object", "properties": top | own | {"rules": top["rules"]}}])


def shape_at(rules_name: str, path: KeyPath) -> Shape:
    shape = _file_shape(rules_name)
    for key in path:
        shape = shape.inside(key)
    return shape
