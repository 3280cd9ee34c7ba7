"""Finds and replaces a value in nested tables and lists, by the path to its key."""

import copy
from typing import Any

from affray.base.values import KeyPath, canonical_key


def spelled(value: Any, path: KeyPath) -> KeyPath:
    """Return the path with each key as these tables spell it."""
    found: list[str | int] = []
    for key in path:
        if isinstance(value, dict) and isinstance(key, str):
            if key not in value:
                key = next((written for written in value if canonical_key(written) == canonical_key(key)), key)
            value = value.get(key)
        else:
            value = value[key] if isinstance(value, list) and isinstance(key, int) and key < len(value) else None
        found.append(key)
    return tuple(found)


def value_at(value: Any, path: KeyPath) -> Any:
    """Return None if there is no such value."""
    for key in spelled(value, path):
        is_in_list = isinstance(value, list) and isinstance(key, int) and key < len(value)
        value = value[key] if is_in_list else value.get(key) if isinstance(value, dict) else None
    return value


def replaced(whole: Any, path: KeyPath, value: Any) -> Any:
    """Return a copy of a table or a list, with one value inside it set, added, or with None removed."""
    whole, key = copy.copy(whole), spelled(whole, path)[0]
    if path[1:]:
        inner = value_at(whole, (key,))
        value = replaced(({} if isinstance(path[1], str) else []) if inner is None else inner, path[1:], value)
    if isinstance(key, int):
        whole[key : key + 1] = [] if value is None else [value]
    elif value is None:
        whole.pop(key, None)
    else:
        whole[key] = value
    return whole
