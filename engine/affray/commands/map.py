"""The GM's commands for the map."""

import re
from collections.abc import Iterable
from typing import Any, Self

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import join_words, quoted
from affray.battlefield import areas, grid
from affray.commands.doors import rooms
from affray.fight.events import MapSet
from affray.fight.places import footprint, on_the_map, position, put_near, require_room
from affray.fight.play import Play
from affray.language.intent import Intent
from affray.language.name_text import read_names
from affray.language.place_text import read_place, squares_named
from affray.language.scope import Scope
from affray.language.selectors import Selector
from affray.language.tokens import Tokens
from affray.ruleset.command import Command, names


class Place(Intent, frozen=True):
    who: Selector
    square: str

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        who = read_names(words, scope, needs_commas=any(map(grid.is_square, scope.names)))
        words.keyword("at", "on", "in", "to", ":")
        return cls(who, words.word("which square").lower())


class Size(Intent, frozen=True):
    """With no size, the map is put away."""

    width: int = 0
    height: int = 0

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        return cls() if words.take(["off"]) else cls(*read_size(words.rest()))

    def words(self) -> Iterable[object]:
        return [f"{self.width}x{self.height}" if self.width else "off"]


class Terrain(Intent, frozen=True):
    squares: str
    kind: str

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        return cls(read_place(words, scope), words.choice("a terrain", grid.TERRAIN))

    def words(self) -> Iterable[object]:
        return quoted(self.squares), self.kind


def _place(play: Play[Any], intent: Place) -> None:
    fighters, at = intent.who.all(play), on_the_map(play, intent.square)
    for fighter in fighters:
        if len(fighters) > 1:
            put_near(fighter, at)
        else:
            require_room(fighter, at, aloft=not play.rules.cannot_fly(fighter))
            fighter.update(at=grid.square(at))
        if position(fighter) is None:
            raise Refused(f"The map has no room for {fighter.name}; `map WxH` makes it larger")
        play.tell("T7", fighter, f" is placed at {fighter.combatant.at}", tone="note")


def read_size(typed: str) -> tuple[int, int]:
    size = re.fullmatch(r"([1-9][0-9]{0,8}) ?(?:[x× ]|by) ?([1-9][0-9]{0,8})", typed.strip().lower())
    if size is None:
        raise Refused("Say its width and height, such as `12x8`, or `off`")
    if max(int(size[1]), int(size[2])) > limits.MAP_SIDE:
        raise Refused(f"A map is limited to {limits.MAP_SIDE} × {limits.MAP_SIDE} squares")
    return int(size[1]), int(size[2])


def _map(play: Play[Any], intent: Size) -> None:
    width, height = intent.width, intent.height
    if not width and play.fight.field.fog:
        raise Refused("A dungeon cannot do without its map; `camp` puts it away for a while")
    if not width:
        play.emit(MapSet(()))
        play.tell("T10", "The map is put away", tone="note")
        return
    play.emit(MapSet(grid.resized(play.fight.field.bare.drawn, width, height)))
    play.tell("T10", f"The map is {width} by {height}", tone="note")
    if off := [one.name for one in play.present() if position(one) is None]:
        play.tell(
            "T10",
            f"Not on the map until they move or are placed: {join_words(off, 'and', 6)}",
            tone="note",
            secret=True,
        )


def _terrain(play: Play[Any], intent: Terrain) -> None:
    place, kind, field = intent.squares, intent.kind, play.fight.field
    squares, ground = squares_named(play, place), field.bare.drawn
    for rectangle in field.rectangles_of(place):
        ground = grid.painted(ground, *areas.corners_of(rectangle), grid.TERRAIN[kind])
    play.emit(MapSet(ground))
    # With fog, the players' map changes when they see the place.
    play.tell("T10", f"The ground at {place} is now {kind}", tone="note", secret=field.fog)
    for fighter in play.present() if grid.TERRAIN[kind] not in grid.ON_FOOT else ():
        if footprint(fighter) & squares:
            play.tell("T10", fighter, f" is in the {kind}, for the GM to judge", tone="bad")


COMMANDS = (
    Command(
        "place NAMES SQUARE",
        "Put them on the map, on that square or the nearest free ones",
        _place,
        (names, ()),
        read=Place.read,
    ),
    Command(
        "map WxH|off",
        "Make a map of open ground, resize it, or put it away",
        _map,
        (("12x8", "off"), ()),
        read=Size.read,
    ),
    Command(
        "terrain PLACE KIND",
        "Change the ground of a square, a rectangle or a room",
        _terrain,
        (rooms, tuple(grid.TERRAIN), ()),
        read=Terrain.read,
    ),
)
