"""Readers for the values in an encounter file. Each takes a value as people write it, or says what is wrong."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any, TypeVar

from affray.base import limits
from affray.base.text import americanized, clean, clean_lines, closest, fold, hint, quote_value

T = TypeVar("T")
W = TypeVar("W", bound=str)
Reader = Callable[[object], T]
KeyPath = tuple[str | int, ...]

_OTHER_SPELLINGS = {
    "houserules": "house_rules",
    "house_rule": "house_rules",
    "combatants": "combatant",
    "includes": "include",
    "note": "notes",
    "specials": "special",
    "events": "event",
    "doors": "door",
    "rooms": "room",
}
_OTHER_SPELLINGS |= {"status": "conditions", "statuses": "conditions", "condition": "conditions"}
_YES_AND_NO = {"true": True, "yes": True, "y": True, "on": True, "1": True}
_YES_AND_NO |= {"false": False, "no": False, "n": False, "off": False, "0": False}


_SCHEMA_ATTRIBUTE = "json_schema"
_UNITS_PER_SQUARE: dict[str, float] = {
    **dict.fromkeys(("sq", "square", "squares"), 1),
    **dict.fromkeys(("ft", "foot", "feet", "'", "’"), 5),
    **dict.fromkeys(("m", "meter", "meters", "metre", "metres"), 1.5),
}


def written_as(*forms: Reader[Any] | Mapping[str, Reader[Any]]) -> Callable[[Reader[T]], Reader[T]]:
    """Return a decorator that gives a reader its JSON Schema. Each form is another reader, or a table of keys."""
    schemas = [schema_of(form) for form in forms]
    return partial(with_schema, schemas[0] if len(schemas) == 1 else {"anyOf": schemas})


def schema_of(form: Reader[Any] | Mapping[str, Reader[Any]]) -> dict[str, Any]:
    """Return the JSON Schema of the form's standard spelling. A reader that has no schema accepts anything."""
    if isinstance(form, Mapping):
        properties = {key: schema_of(reader) for key, reader in form.items()}
        return {"type": "object", "properties": properties, "additionalProperties": False}
    return getattr(form, _SCHEMA_ATTRIBUTE, {})


def with_schema(schema: dict[str, Any], reader: Reader[T]) -> Reader[T]:
    setattr(reader, _SCHEMA_ATTRIBUTE, schema)
    return reader


class BadValue(Exception):
    """One value is bad. The message is written to follow the key's name: `count` + "must be 1 or more"."""


class Mistakes(Exception):
    """A table has mistakes. `found` pairs the path of keys to each mistake with its message."""

    def __init__(self, found: list[tuple[KeyPath, str]]) -> None:
        super().__init__("; ".join(message for _, message in found))
        self.found = found


@lru_cache(maxsize=1024)
def canonical_key(key: str) -> str:
    plain = americanized(_plain_key(key))
    return _OTHER_SPELLINGS.get(plain, plain)


def _plain_key(key: str) -> str:
    return re.sub(r"[\s-]+", "_", key.strip().lower())


def read_table(
    raw: object, keys: Mapping[str, Reader[Any]], explain: Callable[[str], str | None] = lambda _: None
) -> dict[str, Any]:
    """Return each given key's value, read by its reader. `explain` may supply the message for an unknown key."""
    if not isinstance(raw, dict):
        raise BadValue(f"must be a table in braces, not {quote_value(raw)}")
    values: dict[str, Any] = {}
    seen: set[str] = set()
    found: list[tuple[KeyPath, str]] = []
    for written, value in raw.items():
        key = _plain_key(written) if _plain_key(written) in keys else canonical_key(written)
        if key not in keys:
            found.append(((written,), explain(key) or f"{quote_value(written)} is not a key; {hint(key, keys)}"))
        elif key in seen:
            found.append(((written,), f"`{key}` is given twice; keep one"))
        elif value is not None:
            seen.add(key)
            try:
                values[key] = keys[key](value)
            except BadValue as wrong:
                found.append(((written,), f"`{key}` {wrong}"))
            except Mistakes as inner:
                found += [((written, *path), message) for path, message in inner.found]
    if found:
        raise Mistakes(found)
    return values


@partial(with_schema, {"type": "string"})
def text(raw: object) -> str:
    if isinstance(raw, list) and all(isinstance(line, str) for line in raw):
        raw = "\n".join(raw)
    if not isinstance(raw, str):
        raise BadValue(f"must be text in quotes, not {quote_value(raw)}")
    return clean_lines(raw)


@partial(with_schema, {"type": "string", "minLength": 1, "maxLength": limits.NAME_LENGTH})
def name(raw: object) -> str:
    if isinstance(raw, bool) or not isinstance(raw, str | int):
        raise BadValue(f"must be text in quotes, not {quote_value(raw)}")
    cleaned = clean(str(raw))
    if not fold(cleaned):
        raise BadValue("must not be empty")
    if len(cleaned) > limits.NAME_LENGTH:
        raise BadValue(f"is over the limit of {limits.NAME_LENGTH} characters; shorten it")
    return cleaned


@partial(with_schema, {"type": "boolean"})
def yes_or_no(raw: object) -> bool:
    answer = _YES_AND_NO.get(word(raw))
    if answer is None:
        raise BadValue(f"must be true or false, not {quote_value(raw)}")
    return answer


def word(raw: object) -> str:
    """Return any single value as lower-case text with plain hyphens, ready to be matched."""
    if isinstance(raw, float) and raw.is_integer():
        raw = int(raw)
    # NFKC turns the full-width letters and digits that some keyboards type into plain ones.
    return re.sub("[−–—]", "-", unicodedata.normalize("NFKC", clean(str(raw))).lower())


def whole_number(least: int, most: int) -> Reader[int]:
    def read(raw: object) -> int:
        digits = re.fullmatch(r"([+-]?[0-9]{1,18})(?:\.0)?", word(raw))
        if not digits:
            raise BadValue(f"must be a whole number from {least} to {most:,}, not {quote_value(raw)}")
        number = int(digits[1])
        if number < least:
            raise BadValue(f"must be {least} or more, not {number}")
        if number > most:
            raise BadValue(f"must be {most:,} or less, not {number}")
        return number

    return with_schema({"type": "integer", "minimum": least, "maximum": most}, read)


def distance(least: int, most: int) -> Reader[int]:
    """Return a reader of distances in squares. Feet and meters (`30 ft`, `9 m`) are rounded to the nearest square."""
    in_squares = whole_number(least, most)

    def read(raw: object) -> int:
        found = re.fullmatch(r"([0-9]{1,9}(?:[.,][0-9])?) ?([a-z'’]+)\.?", word(raw))
        if re.match("[0-9]+ ?/ ?[0-9]", word(raw)):
            raise BadValue(f'is {quote_value(raw)}; give one distance, in squares or like "80 ft"')
        if found is None:
            return in_squares(raw)
        if found[2] not in _UNITS_PER_SQUARE:
            raise BadValue(f'is {quote_value(raw)}; give squares, or write it like "30 ft" or "9 m"')
        squares = int(float(found[1].replace(",", ".")) / _UNITS_PER_SQUARE[found[2]] + 0.5)
        if not least <= squares <= most:
            raise BadValue(
                f"is {quote_value(raw)}, which is {squares:,} squares; it must be from {least} to {most:,} squares"
            )
        return squares

    with_a_unit = {"type": "string", "pattern": "^[0-9]+(\\.[0-9])? (ft|m|squares)$"}
    return with_schema({"anyOf": [schema_of(in_squares), with_a_unit]}, read)


def likely_feet(raw: object) -> int:
    """Return a distance that has no unit if it is a round number, and too large for squares on most maps. Else 0."""
    number = int(word(raw)) if re.fullmatch("[0-9]{1,4}", word(raw)) else 0
    return 0 if number < 20 or number % 5 else number


def looks_like_feet(key: str, raw: object) -> list[str]:
    """Return a notice of how such a distance is read: a `speed` as feet, and any other as squares."""
    if not (number := likely_feet(raw)):
        return []
    read = (
        f"taken as {number} ft, or {number // 5} squares" if key == "speed" else f"{number} squares, or {5 * number} ft"
    )
    return [f'`{key}` {number} is {read}; write "{number} ft" or "{number} squares"']


def one_of(*choices: W) -> Reader[W]:
    def read(raw: object) -> W:
        for choice in choices:
            if fold(word(raw)) == fold(choice):
                return choice
        near = closest(str(raw), choices)
        fix = f"; did you mean `{near}`?" if near else ""
        raise BadValue(f"is {quote_value(raw)}, which is not one of {', '.join(choices)}{fix}")

    return with_schema({"enum": list(choices)}, read)


def list_of(reader: Reader[T]) -> Reader[tuple[T, ...]]:
    """Return a reader of lists. A single value is read as a list of one."""

    def read(raw: object) -> tuple[T, ...]:
        return tuple(reader(item) for item in raw) if isinstance(raw, list | tuple) else (reader(raw),)

    return with_schema({"anyOf": [{"type": "array", "items": schema_of(reader)}, schema_of(reader)]}, read)


def list_or_none(reader: Reader[T]) -> Reader[tuple[T, ...]]:
    several = list_of(reader)
    return written_as(several)(lambda raw: () if is_nothing(raw) else several(raw))


def table_of(keys: Mapping[str, Reader[Any]]) -> Reader[dict[str, Any]]:
    return written_as(keys)(lambda raw: read_table(raw, keys))


def named(reader: Reader[T]) -> Reader[dict[str, T]]:
    """Return a reader of tables whose keys are names that the user chose. The names are put in lower case."""

    def read(raw: object) -> dict[str, T]:
        if not isinstance(raw, dict):
            raise BadValue(f"must be a table in braces, such as {{ name = 1 }}, not {quote_value(raw)}")
        spelling = {_plain_key(key): name(key).lower() for key in raw}
        return {spelling[key]: value for key, value in read_table(raw, dict.fromkeys(spelling, reader)).items()}

    return with_schema({"type": "object", "additionalProperties": schema_of(reader)}, read)


def is_nothing(raw: object) -> bool:
    return not isinstance(raw, dict) and word(raw) in ("none", "", "x", "-", "false", "no")


@partial(with_schema, {"type": "string", "pattern": "^[a-z]{1,2}[1-9][0-9]{0,2}$"})
def square(raw: object) -> str:
    if not re.fullmatch("[a-z]{1,2}[1-9][0-9]{0,2}", word(raw)):
        raise BadValue(f'must be a square such as "a1", not {quote_value(raw)}')
    return word(raw)
