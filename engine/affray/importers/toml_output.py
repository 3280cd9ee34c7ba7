"""Writes imported tables as a file that is easy to edit."""

from collections.abc import Mapping
from typing import Any

import tomli_w

from affray.encounter.writer import inline

_LISTS_OF_TABLES = ("door", "room", "combatant", "special")


def text_of(table: Mapping[str, Any], path: str = "") -> str:
    lines = [_line(key, value) for key, value in table.items() if key not in _LISTS_OF_TABLES]
    blocks = [f"\n[[{path}{key}]]\n{text_of(one, f'{key}.')}" for key in _LISTS_OF_TABLES for one in table.get(key, ())]
    return "".join((*lines, *blocks))


def _line(key: str, value: object) -> str:
    if isinstance(value, str) and "\n" in value:
        return tomli_w.dumps({key: value}, multiline_strings=True)
    if isinstance(value, list) and key in ("weapons", "by_hand"):
        return "".join((f"{key} = [\n", *(f"    {inline(one)},\n" for one in value), "]\n"))
    return f"{key} = {inline(value)}\n"
