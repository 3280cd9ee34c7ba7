"""Changes to the combatants of an encounter's file, which keep each of them on a square of their own."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from affray.base.text import fold
from affray.base.values import canonical_key
from affray.battlefield import grid
from affray.encounter.document import Document
from affray.encounter.reader import Group, Reading
from affray.fight.places import free_near
from affray.fight.sides import side_to_join
from affray.fight.state import Encounter

COMBATANT = "combatant"


def own_groups(reading: Reading, path: Path) -> dict[int, Group]:
    """Return the groups that are written in the file itself, by their index there."""
    groups = (one for one in reading.groups if one.entry.place.file.path == path)
    return {int(one.entry.place.keys[1]): one for one in groups}


class GroupEditor:
    """Makes several changes to one document. Removals come last, since they change the later indexes."""

    def __init__(self, document: Document, encounter: Encounter) -> None:
        self.document = document
        self._encounter = encounter
        standing = ((at, one.size) for one in encounter.combatants for at in (one.at, *one.count_at) if at)
        self._taken = {at for square, size in standing for at in grid.footprint(grid.point(square), size)}
        self._taken.update(map(grid.point, encounter.party_at))
        self._names = {fold(name) for one in encounter.combatants for name in (one.name, one.kind)}

    def set_count(self, index: int, group: Group, count: int | str) -> None:
        """`count` is a number, or dice."""
        key = (COMBATANT, index, "count")
        is_needless = count == 1 and not self.document.has_comment(key)
        self.document = self.document.with_value(key, None if is_needless else count)
        squares = [square for one in group.combatants for square in (one.at, *one.count_at) if square]
        if squares and isinstance(count, int) and count > 0:
            squares = squares[:count] + self.free_squares(count - len(squares), squares[-1], group.combatants[0].size)
            self.set_squares(index, squares if len(squares) == count else [])

    def set_squares(self, index: int, squares: Sequence[str]) -> None:
        written = squares[0] if len(squares) == 1 else list(squares) or None
        self.document = self.document.with_value((COMBATANT, index, "at"), written)

    def add(self, table: dict[str, Any], count: int = 1, is_hero: bool = False, size: int = 1) -> int:
        """Add a combatant under an unused name, beside their own side on a map. Return their index."""
        listed = self.document.get((COMBATANT,))
        index, name = len(listed) if isinstance(listed, list) else 0, table["name"]
        if fold(name) in self._names:
            unused = (f"{name} {letter}" for letter in "BCDEFGHIJKLMNOPQRSTUVWXYZ")
            renamed = next((one for one in unused if fold(one) not in self._names), name)
            table = {**table, "name": renamed} | ({"like": table.get("like", name)} if "from" in table else {})
        self._names.add(fold(table["name"]))
        is_hero = is_hero or bool(table.get("hero"))
        if "side" not in map(canonical_key, table) and (side := side_to_join(self._encounter.combatants, is_hero)):
            table = table | {"side": side}
        self.document = self.document.with_value((COMBATANT, index), table | ({"count": count} if count > 1 else {}))
        if not (is_hero and self._encounter.party_at):
            self.place_with_side(index, count, is_hero, size)
        return index

    def remove(self, index: int) -> None:
        self.document = self.document.with_value((COMBATANT, index), None)

    def place_with_side(self, index: int, count: int, is_hero: bool, size: int) -> None:
        squares = self.free_squares(count, self.start_of_side(is_hero), size) if self._encounter.map else []
        self.set_squares(index, squares if len(squares) == count else [])

    def start_of_side(self, is_hero: bool) -> str:
        """Return an ally's square. The first heroes start on the left, and the first foes on the right."""
        ground = self._encounter.map
        allies = (one.at for one in reversed(self._encounter.combatants) if one.at and one.hero == is_hero)
        return next(allies, grid.square((0 if is_hero else len(ground[0]) - 1, len(ground) // 2)))

    def reserve(self, square: str) -> None:
        self._taken.add(grid.point(square))

    def free_squares(self, count: int, near: str, size: int = 1) -> list[str]:
        """Take this many free squares, or as many as there are, nearest first."""
        ground, center, found = self._encounter.map, grid.point(near), list[str]()
        while ground and len(found) < count and (free := free_near(ground, center, self._taken, size)):
            at = max(free, key=lambda at: grid.clear_line(ground, center, at))
            self._taken.update(grid.footprint(at, size))
            found.append(grid.square(at))
        return found


def count_after(group: Group, change: int) -> int | str:
    """Return the group's `count` with this many more. Dice get the change as a modifier."""
    dice = group.combatants[0].count_dice if group.combatants else ""
    if not dice:
        return max(len(group.combatants), 1) + change
    found = re.fullmatch("(.*?)([+-][0-9]+)?", dice)
    assert found
    modifier = int(found[2] or 0) + change
    return f"{found[1]}{modifier:+}" if modifier else found[1]
