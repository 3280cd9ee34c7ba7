"""Readers for a rule set's keys. Each takes a value as people write it, and raises `BadValue` if it is wrong."""

import re
from collections.abc import Sequence
from typing import TypeVar

from affray.base.values import (
    BadValue,
    Reader,
    distance,
    is_nothing,
    list_of,
    list_or_none,
    name,
    named,
    one_of,
    read_table,
    table_of,
    text,
    whole_number,
    word,
    written_as,
    yes_or_no,
)
from affray.dice.notation import read_notation
from affray.language.condition_text import read_condition
from affray.ruleset.fields import keys_of, struct_of

__all__ = [
    "BadValue",
    "condition",
    "dice",
    "distance",
    "is_nothing",
    "keys_of",
    "list_of",
    "list_or_none",
    "lower_name",
    "lower_names",
    "name",
    "named",
    "one_of",
    "or_none",
    "read_table",
    "struct_of",
    "table_of",
    "whole_number",
    "word",
    "written_as",
    "yes_or_no",
]

T = TypeVar("T")


@written_as(name)
def lower_name(raw: object) -> str:
    return name(raw).lower()


@written_as(list_of(name))
def lower_names(raw: object) -> tuple[str, ...]:
    """Read a list of names in lower case, which may also be one text such as `"fire, cold and acid"`."""
    parts = (part for one in list_or_none(lower_name)(raw) for part in re.split(r"[,;/&]|\b(?:and|or)\b", one))
    return tuple(dict.fromkeys(part.strip() for part in parts if part.strip()))


@written_as(text)
def dice(raw: object) -> str:
    return read_notation(raw).text


def or_none(reader: Reader[T]) -> Reader[T | None]:
    return written_as(reader, one_of("none"))(lambda raw: None if is_nothing(raw) else reader(raw))


def condition(roll_kinds: Sequence[str], modifier_words: Sequence[str] = ()) -> Reader[str]:
    """Return a reader of a condition that a rule will later give. It may last until a turn of `user` or `target`."""

    @written_as(text)
    def read(raw: object) -> str:
        whose = read_condition(raw, roll_kinds, modifier_words).whose_turn
        if whose and whose.lower() not in ("user", "target"):
            raise BadValue("can last until the start or end of `user` or `target`, but of nobody by name")
        return text(raw)

    return read
