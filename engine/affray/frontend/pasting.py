"""Reads a stat block that the GM has pasted into the app."""

from typing import Any

from msgspec import Struct

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.text import clean_lines
from affray.declarations.combatants import read_combatants
from affray.encounter.writer import inline
from affray.frontend.picks import views_of
from affray.importers import files
from affray.importers.stat_block import MONSTER_RULES
from affray.views.model import CombatantView


class Pasted(Struct, frozen=True):
    text: str
    tables: list[dict[str, Any]]
    sheets: tuple[CombatantView, ...]
    warnings: list[str]

    def add_commands(self) -> list[str]:
        lines = [f"add [{inline(table)}]" for table in self.tables]
        if any(len(line) > limits.STAT_BLOCK_LENGTH for line in lines):
            raise AffrayError("That is too long to add in a fight; paste it into the builder, or use `affray import`")
        return lines


def read_paste(text: str, rules: str) -> Pasted | None:
    """Return None if the text is no stat block."""
    warnings: list[str] = []
    try:
        found = files.read(text.encode(errors="replace"), warnings.append)
    except AffrayError:
        return None
    if found.dungeon:
        raise AffrayError("That is a dungeon; `affray import` turns its file into an encounter")
    if not (tables := found.tables({})):
        raise AffrayError(f"Nothing was pasted. {warnings[-1] if warnings else 'It has no monster'}")
    if rules != MONSTER_RULES:
        raise AffrayError(f"A stat block is for `{MONSTER_RULES}`, and this encounter uses `{rules}`")
    if len(tables) > limits.PASTED_MONSTERS:
        raise AffrayError(f"Paste at most {limits.PASTED_MONSTERS} monsters; `affray import --keep` takes more")
    sheets = views_of([read_combatants(table, rules)[0] for table in tables], rules)
    return Pasted(clean_lines(text.replace("\r\n", "\n").replace("\r", "\n")), tables, sheets, warnings)
