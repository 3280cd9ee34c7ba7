"""M1 to M7: a map with its doors, its rooms and its darkness. Saves hold these Structs, so the names are fixed.

One `Battlefield` answers for moves and sight. It stores an unfound secret door as a wall, so no path, shot or refusal
can give one away.
"""

from collections.abc import Collection
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from affray.base.text import fold
from affray.battlefield import areas, grid
from affray.battlefield.board import Board, Squares, board_of
from affray.battlefield.grid import CLOSED_DOOR, OPEN_DOOR, WALL, Map, Point

Square = Annotated[str, Meta(pattern=f"^{grid.SQUARE_PATTERN}$")]
Rectangle = Annotated[str, Meta(pattern=f"^{grid.SQUARE_PATTERN}(-{grid.SQUARE_PATTERN})?$")]


class Door(Struct, frozen=True, omit_defaults=True):
    at: Square
    locked: bool = False
    key: str = ""
    pick: str = ""
    """The words of the check that picks its lock."""
    secret: bool = False
    is_tried: bool = False
    """Whether the party has found it locked."""


class Room(Struct, frozen=True, omit_defaults=True):
    name: str
    at: tuple[Rectangle, ...]
    read: str = ""
    notes: str = ""
    dark: bool | None = None
    """With None, it is as dark as the rest of the map."""


class Battlefield(Struct, frozen=True, cache_hash=True):
    map: Map = ()
    doors: tuple[Door, ...] = ()
    """Only those that are more than a door."""
    rooms: tuple[Room, ...] = ()
    fog: bool = False
    dark: bool = False
    beneath: tuple[tuple[Square, str], ...] = ()
    """P6: each square whose ground a zone has changed, with what it is without the zone."""

    @property
    def bare(self) -> "Battlefield":
        """The battlefield without its zones."""
        return replace(self, map=self._with_signs(dict(self.beneath)), beneath=()) if self.beneath else self

    def with_zones(self, difficult: Collection[str], hazy: Collection[str]) -> "Battlefield":
        """Return it with the ground that zones make. They change only plain ground."""
        bare, signs = self.bare, {}
        for square in sorted({*difficult, *hazy}):
            if (sign := bare.sign(square)) and sign in ".=~:&":
                is_slow, is_hazy = square in difficult or sign in "~&", square in hazy or sign in grid.HAZE
                signs[square] = ("&" if is_slow else ":") if is_hazy else "~"
        return replace(bare, map=bare._with_signs(signs), beneath=tuple((at, bare.sign(at) or "") for at in signs))

    @property
    def board(self) -> Board:
        return board_of(self.map)

    @property
    def drawn(self) -> Map:
        """The map as the GM sees it, and as a file has it."""
        return self._with_signs({one.at: CLOSED_DOOR for one in self.doors if self.sign(one.at) == WALL})

    def sign(self, square: str) -> str | None:
        return grid.terrain(self.map, grid.point(square))

    def door_at(self, square: str) -> Door | None:
        special = next((one for one in self.doors if one.at == square), None)
        return special or (Door(square) if self.sign(square) in (CLOSED_DOOR, OPEN_DOOR) else None)

    def with_door(self, door: Door, is_open: bool) -> "Battlefield":
        others = tuple(one for one in self.doors if one.at != door.at)
        ground = self._with_signs({door.at: OPEN_DOOR if is_open else WALL if door.secret else CLOSED_DOOR})
        return replace(self, map=ground, doors=others if door == Door(door.at) else (*others, door))

    def with_map(self, drawn: Map) -> "Battlefield":
        """Return the battlefield with a map as the GM draws it. A door that is no longer on the map is dropped."""
        field = replace(self, map=drawn, beneath=())
        doors = tuple(one for one in self.doors if field.sign(one.at) in (CLOSED_DOOR, OPEN_DOOR))
        walls = {one.at: WALL for one in doors if one.secret and field.sign(one.at) == CLOSED_DOOR}
        return replace(field, map=field._with_signs(walls), doors=doors)

    def _with_signs(self, signs: dict[str, str]) -> Map:
        return grid.with_signs(self.map, signs)

    def room_named(self, name: str) -> Room | None:
        return _room_named(self.rooms, name)

    def room_at(self, square: str | None) -> Room | None:
        """Of rooms that overlap, the later one has the square."""
        here = self.board.places[square]
        return next((room for room, squares in reversed(self.squares_by_room) if squares & here), None)

    def rectangles_of(self, place: str) -> tuple[str, ...]:
        """`place` is a square, a rectangle or a room's name."""
        if grid.is_square(place) or areas.is_rectangle(place):
            return (place,)
        return room.at if (room := self.room_named(place)) else ()

    def squares_of(self, place: str) -> Squares:
        return _squares_in(self.rectangles_of(place), *self._size) if self.map else 0

    @property
    def squares_by_room(self) -> tuple[tuple[Room, Squares], ...]:
        return _layout(self)[0]

    @property
    def darkness(self) -> Squares:
        return _layout(self)[1]

    @property
    def _size(self) -> Point:
        return len(self.map[0]), len(self.map)


def _room_named(rooms: tuple[Room, ...], name: str) -> Room | None:
    """An exact name is tried first, since that is quick."""
    found = next((one for one in rooms if one.name == name), None)
    return found or next((one for one in rooms if _bare(one.name) == _bare(name)), None)


def _bare(name: str) -> str:
    return fold(name.lower().removeprefix("the "))


@lru_cache(maxsize=128)
def _layout(field: Battlefield) -> tuple[tuple[tuple[Room, Squares], ...], Squares]:
    rooms = tuple((room, _squares_in(room.at, *field._size)) for room in field.rooms)
    darkness = field.board.whole if field.dark else 0
    for room, squares in rooms:
        if room.dark is not None:
            darkness = darkness | squares if room.dark else darkness & ~squares
    return rooms, darkness


@lru_cache(maxsize=1024)
def _squares_in(rectangles: tuple[str, ...], width: int, height: int) -> Squares:
    """The bit of a square depends only on the map's size, so this outlasts every change to its doors."""
    board, squares = board_of((grid.TERRAIN["open"] * width,) * height), 0
    for rectangle in rectangles:
        squares |= board.rectangle(*areas.corners_of(rectangle))
    return squares
