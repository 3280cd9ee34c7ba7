"""The GM's commands for the map."""

import re
from typing import Any

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import join_words
from affray.battlefield import grid
from affray.fight.events import MapSet
from affray.fight.places import on_the_map, position, put_near, require_room
from affray.fight.play import Play
from affray.language.words import Words
from affray.ruleset.command import Command, names


def _place(play: Play[Any], words: Words) -> None:
    fighters = words.fighters(play)
    words.take(["at", "on"])
    at = on_the_map(play, words.word("which square"))
    words.finish()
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


def _map(play: Play[Any], words: Words) -> None:
    typed = words.rest().lower()
    if typed == "off":
        play.emit(MapSet(()))
        play.tell("T10", "The map is put away", tone="note")
        return
    width, height = read_size(typed)
    play.emit(MapSet(grid.resized(play.fight.map, width, height)))
    play.tell("T10", f"The map is {width} by {height}", tone="note")
    if off := [one.name for one in play.everyone() if position(one) is None]:
        play.tell(
            "T10",
            f"Not on the map until they move or are placed: {join_words(off, 'and', 6)}",
            tone="note",
            secret=True,
        )


def _terrain(play: Play[Any], words: Words) -> None:
    area = words.word("which square, or two corners such as a1-c3")
    first, _, last = area.partition("-")
    (x1, y1), (x2, y2) = on_the_map(play, first), on_the_map(play, last or first)
    kind = words.choice("a terrain", grid.TERRAIN)
    words.finish()
    (left, right), (top, bottom) = sorted((x1, x2)), sorted((y1, y2))
    play.emit(MapSet(grid.painted(play.fight.map, (x1, y1), (x2, y2), grid.TERRAIN[kind])))
    play.tell("T10", f"The ground at {area.lower()} is now {kind}", tone="note")
    if kind not in ("wall", "chasm"):
        return
    for fighter in play.everyone():
        if (at := position(fighter)) and left <= at[0] <= right and top <= at[1] <= bottom:
            play.tell("T10", fighter, f" is in the {kind}, for the GM to judge", tone="bad")


COMMANDS = (
    Command("place NAMES SQUARE", "Put them on the map, on that square or the nearest free ones", _place, (names, ())),
    Command("map WxH|off", "Make a map of open ground, resize it, or put it away", _map, (("12x8", "off"), ())),
    Command("terrain SQUARE[-SQUARE] KIND", "Change the ground", _terrain, ((), tuple(grid.TERRAIN), ())),
)
