"""Imports files for the command and for the home screen."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from affray.base import limits, system
from affray.base.errors import AffrayError
from affray.base.text import clean, count_of, fold, hint, quote_value
from affray.encounter.bestiary import keep_new
from affray.encounter.file_names import COMMON_CONDITIONS, OWN_BESTIARY, is_file
from affray.encounter.writer import write_file
from affray.importers import files
from affray.importers.files import Found, Warn
from affray.importers.stat_block import MONSTER_RULES
from affray.importers.toml_output import text_of
from affray.importers.wording.text import Table
from affray.ruleset.registry import rule_set_names


class Imported:
    """Some files that are imported together: one dungeon, or monsters with any spells."""

    def __init__(self, names: Sequence[str], warn: Warn) -> None:
        self._names, self._warn = names, warn
        self._found = [_read(name, warn) for name in names]
        self.dungeon = next((one.dungeon for one in self._found if one.dungeon), None)
        if self.dungeon and names[1:]:
            raise AffrayError("A dungeon is imported by itself, with no other file")

    def possible_rules(self) -> list[str]:
        """The rules that monsters are imported for come first."""
        return sorted(rule_set_names(), key=lambda name: name != MONSTER_RULES)

    def dungeon_text(self, rules: str) -> str:
        return text_of({"rules": rules, "include": [COMMON_CONDITIONS], **(self.dungeon or {})})

    def write_dungeon(self, rules: str) -> str:
        """Write it to a new file in the current folder, and return that file's name."""
        stem = Path(self._names[0]).stem
        names = (f"{stem}{f'-{number}' * (number > 1)}.toml" for number in range(1, sys.maxsize))
        name = next(one for one in names if not os.path.lexists(one))
        write_file(Path(name), self.dungeon_text(rules), replace=False)
        return name

    def monsters(self, wanted: Sequence[str] = ()) -> list[Table]:
        spells = {name: spell for one in self._found for name, spell in one.spells.items()}
        known = [str(name) for one in self._found for name, _ in one.monsters]
        if not known:
            raise AffrayError("Spells are imported with the monsters who cast them; give that file too")
        for name in wanted:
            if fold(name) not in map(fold, known):
                raise AffrayError(f"No monster there is called {quote_value(name)}; {hint(name, known)}")
        by_name: dict[str, Table] = {}
        for table in (table for one in self._found for table in one.tables(spells, {*map(fold, wanted)})):
            if by_name.setdefault(fold(table["name"]), table) != table:
                self._warn(f"There are two monsters called {quote_value(table['name'])}, and only the first is taken")
        if not by_name:
            raise AffrayError("No monster could be imported")
        return list(by_name.values())


def keep(monsters: Sequence[Table]) -> str:
    """Add them to the GM's own bestiary, and return what to tell the GM."""
    kept = keep_new({one["name"]: text_of({"combatant": [one]}) for one in monsters}, MONSTER_RULES)
    there = f"; {len(monsters) - kept:,} that it has already are left as they are" * (kept < len(monsters))
    by_hand = sum("by_hand" in one for one in monsters)
    left = f". Of all {len(monsters):,}, {by_hand:,} left something for you to play" * bool(by_hand and monsters[1:])
    return f"{count_of(kept, 'monster')} added to `{OWN_BESTIARY}`{there}{left}"


def files_named(typed: str) -> list[str]:
    """Read one path, or several with spaces between, as a terminal types those that are dragged onto it."""
    whole = os.path.expanduser(typed.strip().strip("\"'"))  # noqa: PTH111 (Path.expanduser raises for an unknown user)
    try:
        several = [os.path.expanduser(one) for one in system.split_paths(typed)]  # noqa: PTH111
    except ValueError:
        several = []
    is_several = several and not is_file(Path(whole)) and all(is_file(Path(one)) for one in several)
    # A bare `-` would wait for standard input, which is the keyboard.
    return ["./-" if one == "-" else one for one in (several if is_several else [whole])]


def _read(name: str, warn: Warn) -> Found:
    about: Callable[[object], str] = partial("{}: {}".format, name)
    try:
        with sys.stdin.buffer if name == "-" else Path(name).open("rb") as stream:
            data = limits.read_at_most(stream, limits.IMPORT_BYTES + 1)
        return files.read(data, lambda notice: warn(clean(about(notice))))
    except OSError as error:
        raise AffrayError(clean(about(f"it cannot be read: {error.strerror}"))) from None
    except AffrayError as error:
        raise AffrayError(clean(about(error))) from None
