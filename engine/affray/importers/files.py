"""Finds which format a file is in, and reads its dungeon or its monsters."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any

import msgspec

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.text import fold, quote_value
from affray.base.values import BadValue, Mistakes
from affray.declarations.combatants import read_combatants
from affray.encounter.toml_text import decode
from affray.importers import monster_data, monster_text, watabou
from affray.importers.monster_table import table_of
from affray.importers.spells import Spell, Spells
from affray.importers.stat_block import MONSTER_RULES, BrokenMonster, StatBlock
from affray.importers.wording.text import Table

Warn = Callable[[str], object]
_Monster = tuple[object, Callable[[], StatBlock]]
"""Its name, and what reads it."""
_ACCEPTED = (
    "Affray imports stat blocks as text, Markdown, Homebrewery or Fantasy Statblocks; the JSON of 5e-database, Open5e "
    "or Improved Initiative; and the JSON of Watabou's One Page Dungeon"
)
_SIGNATURES = {
    "a picture": (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"<svg", b"<?xml"),
    "a PDF, whose text can be copied": (b"%PDF",),
    "a zip archive": (b"PK\x03\x04",),
}
_KEYS_OF_OTHER_FORMATS = {
    "a scene from Foundry": {"walls", "grid"},
    "an actor from Foundry": {"system", "items"},
    "a Universal VTT map": {"resolution", "line_of_sight"},
    "a list of spells that is not 5e-database's": {"school", "casting_time"},
}
_FENCED_JSON = re.compile(r"\A```(?:json)?\s*([\[{].*)```\Z", re.DOTALL)
_YAML = re.compile(r"^```statblock[ \t]*\n(.*?)^```|\A---[ \t]*\n(.*?)^---", re.DOTALL | re.MULTILINE)


class Found(msgspec.Struct):
    """What one file holds."""

    warn: Warn
    dungeon: Table | None = None
    spells: Spells = {}
    monsters: list[_Monster] = []

    def tables(self, spells: Spells, wanted: Collection[str] = ()) -> list[Table]:
        """Return a table for each monster, or for those whose folded names are `wanted`."""
        chosen = (one for one in self.monsters if not wanted or fold(str(one[0])) in wanted)
        return [table for name, block in chosen if (table := _checked(name, block, spells, self.warn))]


def read(data: bytes, warn: Warn) -> Found:
    """`warn` is told of whatever could not be converted."""
    if len(data) > limits.IMPORT_BYTES:
        raise AffrayError(f"a file to import is limited to {limits.IMPORT_BYTES // limits.MIB} MiB")
    for kind, signatures in _SIGNATURES.items():
        if data.lstrip().startswith(signatures):
            raise AffrayError(f"this is {kind}. {_ACCEPTED}")
    text = _FENCED_JSON.sub(r"\1", decode(data, warn).replace("\xa0", " ").strip())
    if not re.match(r"\[|\{(?!\{)", text):
        monsters = _in_text(text)
        kind = "text with no `Armor Class` line" if text else "empty"
    elif isinstance(found := _json(text), dict) and "rects" in found:
        return Found(warn, _dungeon(found, warn))
    elif spells := _spells(found):
        return Found(warn, spells=spells)
    else:
        monsters, kind = [*_in_json(found)], _kind_of(found)
    if not monsters:
        raise AffrayError(f"this is {kind}. {_ACCEPTED}")
    return Found(warn, monsters=monsters)


def _in_text(text: str) -> list[_Monster]:
    printed: list[_Monster] = [*monster_text.stat_blocks(text)]
    try:
        return [*_in_yaml(text)] or printed
    except AffrayError:
        # Markdown between two rules looks like front matter.
        if printed and "```statblock" not in text:
            return printed
        raise


def _json(text: str) -> object:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise AffrayError(f"this is not whole, valid JSON: {error}. {_ACCEPTED}") from None


def _spells(found: object) -> Spells:
    try:
        return {fold(one.name): one for one in msgspec.convert(found, list[Spell])}
    except msgspec.ValidationError:
        return {}


def _kind_of(found: object) -> str:
    first = found[0] if isinstance(found, list) and found else found
    keys = set(first) if isinstance(first, dict) else set()
    return next((name for name, needed in _KEYS_OF_OTHER_FORMATS.items() if needed <= keys), "JSON of another kind")


def _dungeon(found: object, warn: Warn) -> Table:
    try:
        dungeon = msgspec.convert(found, watabou.Dungeon, strict=False)
    except msgspec.ValidationError as error:
        raise AffrayError(f"this dungeon is damaged; export it again. {error}") from None
    tables, left = watabou.tables_of(dungeon)
    for sentence in left:
        warn(sentence)
    return tables


def _in_json(found: Any, depth: int = 0) -> Iterator[_Monster]:
    """A page of Open5e holds its monsters in a list. Improved Initiative's export holds each as JSON in a string."""
    if reader := monster_data.reader_for(found):
        yield found.get("name") or found.get("Name"), partial(reader, found)
    elif isinstance(found, str) and found.startswith('{"'):
        try:
            yield from _in_json(_json(found), depth)
        except AffrayError:
            yield found[:40], _cut_short
    elif isinstance(found, dict | list) and depth < 2:
        for one in found.values() if isinstance(found, dict) else found:
            yield from _in_json(one, depth + 1)


def _cut_short() -> StatBlock:
    raise BrokenMonster("its JSON is not whole")


def _in_yaml(text: str) -> Iterator[_Monster]:
    """A note's front matter gives what its fenced blocks leave out."""
    if not (blocks := _YAML.findall(text)):
        return
    import yaml

    try:
        front, fenced = ([yaml.safe_load(one[place]) for one in blocks if one[place]] for place in (1, 0))
    except (yaml.YAMLError, RecursionError, ValueError) as error:
        raise AffrayError(f"its YAML is not valid: {' '.join(str(error).split())}") from None
    shared = next((one for one in front if isinstance(one, dict)), {})
    yield from _in_json([shared | one for one in fenced if isinstance(one, dict)] or [shared])


def _checked(name: object, block: Callable[[], StatBlock], spells: Spells, warn: Warn) -> Table | None:
    """One broken monster is named, and does not stop the rest."""
    try:
        table = table_of(block(), spells)
        read_combatants(table, MONSTER_RULES)
    except (BrokenMonster, BadValue, Mistakes) as error:
        warn(f"{quote_value(name)} is left out: {error}")
    except (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError) as error:
        warn(f"{quote_value(name)} is left out, since a field is missing or of the wrong kind: {error}")
    else:
        return table
    return None
