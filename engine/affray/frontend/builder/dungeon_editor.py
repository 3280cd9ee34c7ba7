"""The builder's changes to a dungeon: drawing rooms and corridors, and setting doors, light and foes where they are."""

from collections.abc import Sequence
from functools import partial
from itertools import count, product
from typing import Any

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.text import fold
from affray.base.values import KeyPath
from affray.battlefield import areas, grid
from affray.battlefield.grid import CLOSED_DOOR, OPEN_DOOR, WALL, Map, Point
from affray.encounter.document import Document
from affray.encounter.group_edits import COMBATANT, GroupEditor, own_groups
from affray.frontend.builder.map_editor import MapEditor, with_map

_OPEN = grid.TERRAIN["open"]


class DungeonEditor(MapEditor):
    def draw_room(self, corner: Point, other: Point) -> str:
        """Draw a room's floor, with walls around it. Return its name."""
        editor, rectangle = self._editor, areas.rectangle(corner, other)
        rooms = editor.in_full(("room",))
        used = {fold(str(editor.get(("room", index, "name")))) for index in range(len(rooms))}
        name = next(name for number in count(len(rooms) + 1) if fold(name := f"Room {number}") not in used)
        ground = self._with_walls_around(self._dug(corner, other), rectangle)
        document = with_map(editor.document, ground).with_value(("room", len(rooms)), {"name": name, "at": rectangle})
        editor.change(lambda: document)
        # All of this is one step for undo.
        editor.document = self._with_nobody_in_a_wall(rectangle, is_first=not rooms)
        return name

    def draw_corridor(self, corner: Point, other: Point) -> None:
        self._set_map(self._dug(corner, other))

    def _dug(self, corner: Point, other: Point) -> Map:
        """Return the map with the rectangle's walls dug out. A map that is all open is first filled with rock."""
        ground, (_, (right, bottom)) = self._editor.encounter.map, areas.corners_of(areas.rectangle(corner, other))
        if set("".join(ground)) == {_OPEN}:
            ground = tuple(WALL * len(row) for row in ground)
        width, height = max(len(ground[0]), right + 2), max(len(ground), bottom + 2)
        ground = grid.resized(ground, min(width, limits.MAP_SIDE), min(height, limits.MAP_SIDE), WALL)
        inside = (at for at in _squares(areas.rectangle(corner, other)) if grid.terrain(ground, at) == WALL)
        return grid.with_signs(ground, dict.fromkeys(map(grid.square, inside), _OPEN))

    def _with_walls_around(self, ground: Map, rectangle: str) -> Map:
        """Doors, corridors and other rooms are left as they are."""
        field = self._editor.encounter.field

        def stays(x: int, y: int) -> bool:
            sides = [grid.terrain(ground, at) for at in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))]
            is_a_corridor = [WALL, WALL] in (sides[:2], sides[2:])
            is_in_a_room = any(areas.in_rectangle(one, (x, y)) for room in field.rooms for one in room.at)
            return grid.terrain(ground, (x, y)) in (None, CLOSED_DOOR, OPEN_DOOR) or is_a_corridor or is_in_a_room

        ring = (at for at in _squares(rectangle, 1) if not (areas.in_rectangle(rectangle, at) or stays(*at)))
        return grid.with_signs(ground, dict.fromkeys(map(grid.square, ring), WALL))

    def _with_nobody_in_a_wall(self, rectangle: str, is_first: bool) -> Document:
        """The party moves into the first room. A foe who has been left in the rock moves into the next one."""
        editor = self._editor
        encounter, ((left, top), (right, bottom)) = editor.encounter, areas.corners_of(rectangle)
        middle = (left + right) // 2, (top + bottom) // 2

        def is_in_a_wall(square: str | None) -> bool:
            return bool(square) and grid.terrain(encounter.map, grid.point(square or "")) == WALL

        starts = [*map(str, editor.in_full(("party_at",))), *(one.at for one in encounter.combatants if one.hero)]
        if is_first and any(is_in_a_wall(one) for one in starts if one and grid.is_square(one)):
            return self.with_party_at(middle)
        groups = GroupEditor(editor.document, encounter)
        for index, group in own_groups(editor.reading, editor.path).items() if not is_first else ():
            if any(is_in_a_wall(one.at) for one in group.combatants):
                free = groups.free_squares(len(group.combatants), grid.square(middle), group.combatants[0].size)
                groups.set_squares(index, free if len(free) == len(group.combatants) else [])
        return groups.document

    def table_at(self, at: Point) -> KeyPath:
        """Return the path of the combatant, the door or the room on this square. A plain door is given a table."""
        editor = self._editor
        for index, group in own_groups(editor.reading, editor.path).items():
            if any(one.at == grid.square(at) for one in group.combatants):
                return COMBATANT, index
        path, document = self._table_at(at)
        editor.change(lambda: document)
        return path

    def _table_at(self, at: Point) -> tuple[KeyPath, Document]:
        editor, square = self._editor, grid.square(at)
        if grid.terrain(editor.encounter.map, at) in (CLOSED_DOOR, OPEN_DOOR):
            squares = [fold(str(editor.get(("door", n, "at")))) for n in range(len(editor.in_full(("door",))))]
            if square in squares:
                return ("door", squares.index(square)), editor.document
            return ("door", len(squares)), editor.document.with_value(("door", len(squares)), {"at": square})
        room = editor.encounter.field.room_at(square)
        names = [fold(str(editor.get(("room", n, "name")))) for n in range(len(editor.in_full(("room",))))]
        if room is None:
            raise AffrayError("There is no room or door on this square. r draws a room, and + a door")
        return ("room", names.index(fold(room.name))), editor.document

    def toggle_lock_or_light(self, at: Point) -> str:
        """Lock or unlock a door, or else darken or light a room. Return what to tell the GM."""
        field = self._editor.encounter.field
        if door := field.door_at(grid.square(at)):
            self._set_flag(at, "locked", not door.locked, usual=bool(door.key or door.pick))
            return f"The door is {'unlocked' if door.locked else 'locked. e gives it a key, or a check to pick it'}"
        room = field.room_at(grid.square(at))
        is_dark = field.dark if room is None or room.dark is None else room.dark
        self._set_flag(at, "dark", not is_dark, usual=field.dark)
        return f"The room is {'lit' if is_dark else 'dark'}"

    def toggle_secret(self, at: Point) -> str:
        door = self._editor.encounter.field.door_at(grid.square(at))
        if door is None:
            raise AffrayError("Only a door can be secret; + paints one")
        self._set_flag(at, "secret", not door.secret, usual=False)
        return f"The door is {'in plain sight' if door.secret else 'secret'}"

    def _set_flag(self, at: Point, key: str, value: bool, usual: bool) -> None:
        path, document = self._table_at(at)
        document = document.with_value((*path, key), None if value == usual else value)
        is_plain = path[0] == "door" and len(document.get(path)) == 1
        self._editor.change(lambda: document.with_value(path, None) if is_plain else document)

    def add_tables(self, tables: Sequence[dict[str, Any]], at: Point) -> None:
        """Put each combatant on the nearest free square."""
        editor = self._editor
        for table in tables:
            groups = GroupEditor(editor.document, editor.encounter)
            if not (squares := groups.free_squares(1, grid.square(at), editor.size_of(table))):
                raise AffrayError(f"The map has no room for {table['name']}")
            groups.set_squares(groups.add(table), squares)
            editor.change(partial(getattr, groups, "document"))

    def add_foes(self, name: str, source: str, number: int, at: Point) -> None:
        """Put foes from a bestiary on and around the square. More of a kind that is in the file join its table."""
        editor = self._editor
        if len(editor.encounter.combatants) + number > limits.COMBATANTS:
            raise AffrayError(f"An encounter is limited to {limits.COMBATANTS} combatants")
        groups = GroupEditor(editor.document, editor.encounter)
        squares = groups.free_squares(number, grid.square(at), editor.size_of({"name": name, "from": source}))
        if len(squares) < number:
            raise AffrayError("The map has no room for them")
        for index, group in own_groups(editor.reading, editor.path).items():
            placed = [one.at for one in group.combatants if one.at and not one.count_dice]
            is_alike = fold(str(group.entry.get("name"))) == fold(name) and editor.document.get(
                (COMBATANT, index, "from")
            )
            if is_alike and placed:
                groups.set_count(index, group, len(placed) + number)
                groups.set_squares(index, [*placed, *squares])
                break
        else:
            groups.set_squares(groups.add({"name": name, "from": source}, number), squares)
        editor.change(lambda: groups.document)


def _squares(rectangle: str, margin: int = 0) -> list[Point]:
    (left, top), (right, bottom) = areas.corners_of(rectangle)
    return list(product(range(left - margin, right + margin + 1), range(top - margin, bottom + margin + 1)))
