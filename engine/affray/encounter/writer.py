"""Writes combatants out as an encounter file that is easy to read."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli_w
from msgspec import structs

from affray.base import system
from affray.base.errors import AffrayError, Overrulable
from affray.base.locks import changing_files
from affray.base.text import clean, fold
from affray.base.values import read_table
from affray.declarations.effects import effect_table
from affray.declarations.fighting_keys import written_keys
from affray.fight.effect import Effect, Item
from affray.fight.state import Combatant, Condition
from affray.language.condition_text import modifiers_text
from affray.ruleset.rule_set import RuleSet

_DEFAULTS = Combatant("", "", None)


def combatant_table(combatant: Combatant, sheet: dict[str, Any], rules: RuleSet[Any]) -> dict[str, Any]:
    """Return a `[[combatant]]` table. `sheet` comes from `write_sheet`. Keys that change nothing are left out."""
    table: dict[str, Any] = {"name": combatant.name}
    if combatant.side != ("party" if combatant.hero else "foes"):
        table["side"] = combatant.side
    if combatant.arrives:
        combatant = structs.replace(combatant, hidden=combatant.arrives_hidden)
    for key in ("hero", "hidden", "notes", "speed", "flies", "together", "auto", "attacks"):
        if getattr(combatant, key) != (rules.usual_speed if key == "speed" else getattr(_DEFAULTS, key)):
            table[key] = getattr(combatant, key)
    if combatant.routine:
        table.pop("attacks", None)
    if "speed" in table:
        table["speed"] = f"{combatant.speed} squares"
    if lasting := [_condition_text(one) for one in combatant.conditions if _lasts(one)]:
        table["conditions"] = lasting

    def read(written: Mapping[str, Any]) -> object:
        return rules.read_sheet(read_table(dict(written), rules.keys), combatant.hero)

    sheet = {key: value for key, value in sheet.items() if value is not None}
    whole = read(sheet)
    for key in reversed(list(sheet)):
        without = {other: value for other, value in sheet.items() if other != key}
        sheet = without if read(without) == whole else sheet
    if combatant.health_dice:
        sheet = {key: value for key, value in sheet.items() if key not in rules.health_dice_keys}
        sheet[rules.health_dice_keys[0]] = combatant.health_dice
    return table | sheet | _effect_keys(combatant, sheet)


def _effect_keys(combatant: Combatant, sheet: dict[str, Any]) -> dict[str, Any]:
    items = list(map(_item_value, combatant.items))
    keys = {
        "immune": list(combatant.immune),
        "temperament": list(combatant.temperament),
        "items": [*sheet.get("items", ()), *items] if items else [],
        "light": combatant.light and f"{combatant.light} squares",
        "darkvision": combatant.darkvision and f"{combatant.darkvision} squares",
        **written_keys(combatant),
        "special": [effect_table(one) for one in combatant.specials],
    }
    return {key: value for key, value in keys.items() if value}


def _item_value(item: Item) -> object:
    more = {"special": item.special and effect_table(item.special), "light": item.light and f"{item.light} squares"}
    return (
        {"name": item.name, **{key: value for key, value in more.items() if value}} if any(more.values()) else item.name
    )


def definitions_for(combatants: Iterable[Combatant], definitions: Sequence[Effect]) -> dict[str, Any]:
    """Return, as a file's `condition` table, the definitions that these combatants' conditions and specials need."""
    everyone = list(combatants)
    held = {one.definition for who in everyone for one in who.conditions if not one.until}
    held_names = {fold(one.name) for who in everyone for one in who.conditions if one.definition is None}
    needed = {one.name: one for place, one in enumerate(definitions) if place in held or fold(one.name) in held_names}
    effects = [*(effect for who in everyone for effect in who.effects), *needed.values()]
    for effect in effects:
        for one in definitions:
            if one.name not in needed and any(fold(one.name) in fold(line) for line in effect.lines):
                needed[one.name] = one
                effects.append(one)
    return {
        name: {key: value for key, value in effect_table(one).items() if key != "name"} for name, one in needed.items()
    }


def _lasts(condition: Condition) -> bool:
    return (
        not (condition.until or condition.quiet or condition.escape)
        and condition.held_by is None
        and condition.sustained_by is None
    )


def _condition_text(condition: Condition) -> str:
    secret = "secret " if condition.secret else ""
    return f'{secret}"{condition.name}" {modifiers_text(condition.modifiers)}'.strip()


def encounter_text(top: Mapping[str, Any], combatants: Iterable[Mapping[str, Any]]) -> str:
    # The tables are written one at a time, because tomli-w would put each short table of a list on one line.
    tables = (tomli_w.dumps({"combatant": table}, multiline_strings=True) for table in combatants)
    blocks = (
        table.replace("[combatant]", "[[combatant]]", 1).replace("\n\n[combatant.", "\n[combatant.") for table in tables
    )
    return "\n".join((tomli_w.dumps(top, multiline_strings=True), *blocks))


def inline(value: object) -> str:
    """Return the value as TOML on one line."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{key_text(key)} = {inline(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(inline, value))}]"
    return tomli_w.dumps({"value": value}).removeprefix("value = ").rstrip("\n")


def key_text(key: str) -> str:
    return tomli_w.dumps({key: 0}).removesuffix(" = 0\n")


class ReadOnly(AffrayError):
    """A file is marked read-only. Affray writes by replacing a file, which the system would allow all the same."""


def write_file(path: Path, content: str | bytes, replace: bool, even_if_read_only: bool = False) -> None:
    """Write the file whole or not at all. An existing file is replaced only if `replace` is true."""
    if not replace:
        with changing_files():
            if os.path.lexists(path):
                raise Overrulable(f"{clean(str(path))} already exists; give another name")
            return write_file(path, content, replace=True)
    if not even_if_read_only:
        require_writable(path)
    name = clean(str(path))
    try:
        # A link stays a link, and the file that it leads to keeps its permissions.
        path = Path(os.path.realpath(path))
        path.parent.mkdir(parents=True, exist_ok=True)
        descriptor, draft = tempfile.mkstemp(prefix=".affray-", dir=path.parent)
        try:
            if path.is_file():
                shutil.copymode(path, draft)
            with os.fdopen(descriptor, "wb") as file:
                file.write(content.encode() if isinstance(content, str) else content)
                file.flush()
                system.sync_file(descriptor)
            system.replace_file(Path(draft), path)
        finally:
            Path(draft).unlink(missing_ok=True)
    except OSError as error:
        raise AffrayError(f"{name} cannot be written: {error.strerror}") from None


def require_writable(path: Path) -> None:
    with contextlib.suppress(OSError):
        # The mode counts too, since the system lets an administrator write to anything.
        if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise ReadOnly(f"{clean(str(path))} is read-only; make it writable, and try again")


def toml_path(typed: str) -> Path:
    """Return the typed path, ending in .toml so that a slip can never overwrite a save."""
    name = os.path.expanduser(typed.strip("\"' "))  # noqa: PTH111 (Path.expanduser raises for an unknown user)
    return Path(name if name.lower().endswith(".toml") else f"{name}.toml")
