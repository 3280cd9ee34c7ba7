"""Says what has changed between two values, so that a page is sent no more than that. `patch.js` applies it.

In a patch, an object holds a patch for each part that has changed, `[value]` replaces a part, and `[]` removes it.
"""

from typing import Any

from msgspec import Struct


def patch_between(old: Any, new: Any) -> object:
    if type(old) is not type(new):
        return [new]
    if isinstance(new, Struct):
        parts = ((name, getattr(old, name), getattr(new, name)) for name in new.__struct_fields__)
        return {name: patch_between(was, now) for name, was, now in parts if was is not now and was != now}
    if isinstance(new, dict):
        changed = {
            key: patch_between(old.get(key), now) for key, now in new.items() if key not in old or old[key] != now
        }
        return changed | {key: [] for key in old if key not in new}
    if isinstance(new, tuple | list) and len(old) == len(new) and new and not isinstance(new[0], int):
        pairs = enumerate(zip(old, new, strict=True))
        return {place: patch_between(was, now) for place, (was, now) in pairs if was is not now and was != now}
    return [new]
