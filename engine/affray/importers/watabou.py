"""Reads the JSON that Watabou's One Page Dungeon exports."""

import math
from collections.abc import Iterator
from itertools import count, product
from typing import Annotated, Any

from msgspec import Meta, Struct

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.text import clean, count_of, join_words
from affray.battlefield import grid
from affray.battlefield.grid import Point

_OPEN, _DOOR, _ARCHWAY, _ENTRANCE, _PORTCULLIS, _GREAT_DOOR, _SECRET, _STEEL, _STAIRS, _STEPS = range(10)
_REMARKS = {
    _ARCHWAY: "There is an archway at {}.",
    _ENTRANCE: "There is a way out at {}.",
    _PORTCULLIS: "The door at {} is a portcullis.",
    _STEEL: "The door at {} is of steel.",
    _STAIRS: "There are stairs at {}.",
    _STEPS: "There are stairs at {}.",
}
_FLOOR, _WATER = grid.TERRAIN["open"], grid.TERRAIN["difficult"]
_Place = Annotated[float, Meta(ge=-1e6, le=1e6)]


class _Spot(Struct):
    x: _Place
    y: _Place

    @property
    def at(self) -> Point:
        return math.floor(self.x), math.floor(self.y)


class _Rect(Struct, frozen=True):
    x: int
    y: int
    w: Annotated[int, Meta(ge=1)]
    h: Annotated[int, Meta(ge=1)]
    rotunda: bool = False

    def has(self, at: Point) -> bool:
        return self.x <= at[0] < self.x + self.w and self.y <= at[1] < self.y + self.h

    def floor(self) -> Iterator[Point]:
        for x, y in product(range(self.w), range(self.h)):
            if not self.rotunda or math.hypot((2 * x + 1) / self.w - 1, (2 * y + 1) / self.h - 1) <= 1:
                yield self.x + x, self.y + y


class _Door(_Spot):
    type: int = _OPEN
    dir: _Spot | None = None
    """It points away from the entrance."""

    def beside(self, steps: int) -> Point:
        across, down = self.dir.at if self.dir else (0, 0)
        return self.at[0] + steps * across, self.at[1] + steps * down


class _Note(Struct):
    text: str
    pos: _Spot
    ref: str | int = ""
    """The number that the printed map shows."""


class Dungeon(Struct):
    rects: Annotated[list[_Rect], Meta(min_length=1, max_length=5000)]
    doors: Annotated[list[_Door], Meta(max_length=limits.DOORS_OR_ROOMS)] = []
    notes: Annotated[list[_Note], Meta(max_length=limits.DOORS_OR_ROOMS)] = []
    water: list[_Spot] = []
    columns: Annotated[list[_Spot], Meta(max_length=5000)] = []
    title: str | None = None
    story: str | None = None


def tables_of(dungeon: Dungeon) -> tuple[dict[str, Any], list[str]]:
    """Return the encounter's tables, and a sentence for each thing that is left for the GM."""
    reader = _Reader(dungeon)
    tables = {
        "title": clean(dungeon.title or "")[: limits.NAME_LENGTH],
        "door": reader.doors(),
        "room": reader.rooms(),
        "notes": " ".join(filter(None, map(clean, (dungeon.story or "", *reader.notes_of_no_room)))),
        "party_at": reader.entrance(),
        "map": reader.map(),
    }
    return {key: value for key, value in tables.items() if value}, reader.left


class _Reader:
    def __init__(self, dungeon: Dungeon) -> None:
        self._dungeon, rects = dungeon, dungeon.rects
        # The file has no outer wall, so one is added on every side.
        self._columns = range(min(one.x for one in rects) - 1, max(one.x + one.w for one in rects) + 1)
        self._rows = range(min(one.y for one in rects) - 1, max(one.y + one.h for one in rects) + 1)
        width, height = (one.stop - one.start for one in (self._columns, self._rows))
        if max(width, height) > limits.MAP_SIDE:
            raise AffrayError(
                f"its map is {width} by {height}, and the limit is {limits.MAP_SIDE} each way; make a smaller one"
            )
        self._floor = {at for one in set(rects) for at in one.floor()}
        self._doors = {one.at: one for one in dungeon.doors}
        if stray := next((at for at in self._doors if at not in self._floor), None):
            raise AffrayError(f"its door at x {stray[0]}, y {stray[1]} is in solid rock; export it again")
        self._notes: dict[_Rect | None, list[_Note]] = {}
        for note in dungeon.notes:
            self._notes.setdefault(self._rect_at(note.pos.at), []).append(note)
        self.notes_of_no_room = [one.text for one in self._notes.pop(None, ())]
        self.left: list[str] = []

    def _rect_at(self, at: Point) -> _Rect | None:
        return next((one for one in self._dungeon.rects if one.has(at)), None)

    def _square(self, at: Point) -> str:
        return grid.square((at[0] - self._columns.start, at[1] - self._rows.start))

    def entrance(self) -> list[str]:
        """The front entrance is listed before any at the rear."""
        door = next((one for one in self._doors.values() if one.type == _ENTRANCE), None)
        if door is None:
            self.left.append("it has no entrance; add `party_at` to say where the party starts")
            return []
        return [self._square(door.beside(1) if door.beside(1) in self._floor else door.at)]

    def map(self) -> str:
        signs = dict.fromkeys(self._floor, _FLOOR)
        signs |= {one.at: _WATER for one in self._dungeon.water if one.at in self._floor}
        is_open = (_OPEN, _ARCHWAY, _ENTRANCE, _STAIRS, _STEPS)
        signs |= {at: grid.CLOSED_DOOR for at, one in self._doors.items() if one.type not in is_open}
        return "".join("".join(signs.get((x, y), grid.WALL) for x in self._columns) + "\n" for y in self._rows)

    def doors(self) -> list[dict[str, Any]]:
        doors = self._doors.values()
        locked = [self._square(one.at) for one in doors if self._is_locked(one)]
        if locked:
            self.left.append(f"locked, with no `key` or `pick`: {join_words(locked, 'and')}; add one, or use `unlock`")
        if unknown := [self._square(one.at) for one in doors if not _OPEN <= one.type <= _STEPS]:
            self.left.append(f"of an unknown kind, and made an ordinary door: {join_words(unknown, 'and')}")
        secret = [{"at": self._square(one.at), "secret": True} for one in doors if one.type == _SECRET]
        return [*({"at": at, "locked": True} for at in locked), *secret]

    def _is_locked(self, door: _Door) -> bool:
        """Only the note in the room before a great door says whether it has a lock."""
        if door.type != _GREAT_DOOR:
            return door.type == _PORTCULLIS
        return any("keyhole" in one.text.lower() for one in self._notes.get(self._room_behind(door), ()))

    def _room_behind(self, door: _Door) -> _Rect | None:
        """Return the first room on the way back toward the entrance, if a straight corridor leads to it."""
        for steps in range(1, limits.MAP_SIDE):
            rect = self._rect_at(door.beside(-steps))
            if rect is None or self._is_a_room(rect):
                return rect
        return None

    def _is_a_room(self, rect: _Rect) -> bool:
        return min(rect.w, rect.h) > 1 or rect in self._notes

    def rooms(self) -> list[dict[str, Any]]:
        rooms = [*filter(self._is_a_room, dict.fromkeys(self._dungeon.rects))]
        said: dict[_Rect | None, list[str]] = {
            one: [clean(note.text) for note in self._notes.get(one, ())] for one in rooms
        }
        said[None] = self.notes_of_no_room
        for door in self._doors.values():
            if remark := _REMARKS.get(door.type):
                ahead = self._rect_at(door.beside(1))
                said[self._room_behind(door) or (ahead if ahead in said else None)].append(
                    remark.format(self._square(door.at))
                )
        for room in rooms:
            if columns := sum(room.has(one.at) for one in self._dungeon.columns):
                said[room].append(f"It has {count_of(columns, 'column')}.")
        if self._dungeon.columns:
            self.left.append("its columns stand between squares, so they are only in their rooms' notes")
        tables = [
            {"name": f"Room {number}", "at": self._corners(room), "notes": " ".join(said[room])}
            for number, room in sorted(self._numbered(rooms).items())
        ]
        return [{key: value for key, value in one.items() if value} for one in tables]

    def _numbered(self, rooms: list[_Rect]) -> dict[int, _Rect]:
        """A room keeps the number that it has on the printed map, and the others take those that are left."""
        refs = ((str(note.ref), room) for room in rooms for note in self._notes.get(room, ())[:1])
        numbered = {int(ref): room for ref, room in refs if ref.isdecimal() and len(ref) < 5}
        printed = set(numbered.values())
        free = (number for number in count(1) if number not in numbered)
        return numbered | {next(free): room for room in rooms if room not in printed}

    def _corners(self, rect: _Rect) -> str:
        first, last = self._square((rect.x, rect.y)), self._square((rect.x + rect.w - 1, rect.y + rect.h - 1))
        return first if first == last else f"{first}-{last}"
