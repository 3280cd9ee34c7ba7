"""Reads an encounter's `[[door]]` and `[[room]]` tables, and checks them against its map and its combatants."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from affray.base import limits, values
from affray.base.text import clean, fold, quote_value
from affray.base.values import BadValue, Mistakes, Reader, read_table, written_as
from affray.battlefield import areas, grid
from affray.battlefield.field import Door, Room
from affray.commands.dispatch import RUNNERS
from affray.commands.rehearsal import Rehearsal
from affray.declarations.effects import read_check
from affray.encounter.source_files import Place, SourceFile, SourceFiles
from affray.fight.effect import Effect
from affray.fight.perception import light_of
from affray.fight.state import Encounter, Fight
from affray.ruleset.doors import has_the_key
from affray.ruleset.items import items_held_by
from affray.ruleset.registry import read_only_play

T = TypeVar("T")
_A_LIGHT = re.compile(r"\b(?:torch(?:es)?|lanterns?|lamps?|candles?)\b", re.IGNORECASE)


@partial(values.with_schema, {"type": "string", "pattern": f"^{grid.SQUARE_PATTERN}(-{grid.SQUARE_PATTERN})?$"})
def _rectangle(raw: object) -> str:
    text = re.sub(" ?(?:-|:|to(?= )) ?", "-", values.word(raw))
    if not (grid.is_square(text) or areas.is_rectangle(text)):
        raise BadValue(f'must be two opposite corners such as "a1-c3", or a list of them, not {quote_value(raw)}')
    return text


@written_as(values.text)
def _prose(raw: object) -> str:
    return clean(values.text(raw))


DOOR_KEYS: dict[str, Reader[Any]] = {
    "at": values.square,
    "locked": values.yes_or_no,
    "key": values.name,
    "pick": read_check,
    "secret": values.yes_or_no,
}
ROOM_KEYS: dict[str, Reader[Any]] = {
    "name": values.name,
    "at": values.list_of(_rectangle),
    "read": _prose,
    "notes": _prose,
    "dark": values.yes_or_no,
}
_OTHER_WORDS = {"text": "read", "description": "read", "read_aloud": "read", "hidden": "secret", "lock": "locked"}


def tables_of(key: str, keys: dict[str, Reader[Any]], required: list[str]) -> Reader[object]:
    """Return the reader of a top-level key that only checks for double brackets."""

    def read(raw: object) -> object:
        if not isinstance(raw, list) or not all(isinstance(item, dict) for item in raw):
            raise BadValue(f"needs double brackets; write `[[{key}]]`, with its keys below")
        if len(raw) > limits.DOORS_OR_ROOMS:
            raise BadValue(f"is over the limit of {limits.DOORS_OR_ROOMS}; split the dungeon into levels")
        return raw

    return values.with_schema({"type": "array", "items": {**values.schema_of(keys), "required": required}}, read)


class DungeonReader:
    def __init__(self, files: SourceFiles, file: SourceFile, top: dict[str, Any]) -> None:
        self._files, self._file, self._top = files, file, top
        self._map: grid.Map = top.get("map", ())
        self._doors: dict[str, tuple[Door, Place]] = {}
        self._rooms: dict[str, tuple[Room, Place]] = {}

    def added_to(self, encounter: Encounter) -> Encounter:
        top = self._top
        for key in ("door", "room", "fog", "dark"):
            if top.get(key) and not self._map:
                # A map with a mistake has had its own message.
                if self._file.written("map") not in self._file.tables:
                    self._files.add_mistake(self._file.place(key), f"`{key}` needs a `map`; add one above it")
                return encounter
        self._read_each("door", self._read_door)
        self._read_each("room", self._read_room)
        doors, rooms = (tuple(one for one, _ in found.values()) for found in (self._doors, self._rooms))
        is_dark = top.get("dark", False) or any(room.dark for room, _ in self._rooms.values())
        has_a_door = any(sign in row for row in self._map for sign in (grid.CLOSED_DOOR, grid.OPEN_DOOR))
        fog = top.get("fog", has_a_door or is_dark)
        if is_dark and not fog:
            self._files.warn(self._file.place("fog"), "without fog everything is seen, so `dark` does nothing")
        return replace(encounter, doors=doors, rooms=rooms, fog=fog, dark=top.get("dark", False))

    def _read_each(self, key: str, read: Callable[[object, Place], None]) -> None:
        for index, table in enumerate(self._top.get(key, ())):
            place = self._file.place(key).inside((index,))
            with self._files.collecting_mistakes(place.inside):
                read(table, place)

    def _read_door(self, table: object, place: Place) -> None:
        given = read_table(table, DOOR_KEYS, partial(_explain_unknown_key, DOOR_KEYS))
        if "at" not in given:
            raise BadValue('this door has no square; add `at = "d2"`')
        given.setdefault("locked", "key" in given or "pick" in given)
        door = Door(**given)
        self._require_on_the_map(door.at)
        if (sign := grid.terrain(self._map, grid.point(door.at))) not in (grid.CLOSED_DOOR, grid.OPEN_DOOR):
            raise Mistakes([(("at",), f"`{door.at}` is `{sign}` on the map, and no door; put a `+` there")])
        if door.at in self._doors:
            raise Mistakes([(("at",), f"the door at `{door.at}` is described twice; join the two")])
        self._doors[door.at] = door, place

    def _read_room(self, table: object, place: Place) -> None:
        given = read_table(table, ROOM_KEYS, partial(_explain_unknown_key, ROOM_KEYS))
        if "name" not in given:
            raise BadValue('this room has no name; add `name = "..."`')
        if not given.get("at"):
            raise BadValue('this room has no squares; add two opposite corners, as in `at = "a1-c3"`')
        room = Room(**given)
        for corner in (corner for rectangle in room.at for corner in rectangle.split("-")):
            self._require_on_the_map(corner)
        if grid.is_square(room.name) or areas.is_rectangle(room.name):
            raise Mistakes([(("name",), f"{quote_value(room.name)} is also a square; call it `Room {room.name}`")])
        if fold(room.name) in self._rooms:
            raise Mistakes([(("name",), f"two rooms are called {quote_value(room.name)}; rename one")])
        self._rooms[fold(room.name)] = room, place

    def _require_on_the_map(self, square: str) -> None:
        if grid.terrain(self._map, grid.point(square)) is None:
            raise Mistakes(
                [(("at",), f"`{square}` is off the map, which runs from a1 to {grid.last_square(self._map)}")]
            )

    def check_with_everyone(self, encounter: Encounter, rehearse: bool) -> None:
        """Report what needs the combatants too: keys, names, and the checks for locks and for `search`."""
        fight = Fight.opening(encounter)
        self._warn_of_lost_keys(fight)
        names = {fold(one.name) for one in encounter.combatants}
        for room, place in self._rooms.values():
            if fold(room.name) in names:
                self._files.warn(
                    place, f"in a command, {quote_value(room.name)} will mean the combatant, not this room"
                )
        if fight.field.fog and (lost := next((one for one in fight.combatants if one.hero and not one.at), None)):
            self._files.warn(self._file.place("map"), f"{lost.name} has no square, and sees nothing; add `party_at`")
        self._warn_of_no_light(fight)
        checks = [(door.pick, place.inside(("pick",))) for door, place in self._doors.values() if door.pick]
        if any(values.canonical_key(key) == "search" for key in self._top.get("house_rules", ())):
            checks.append((str(fight.house_rules["search"]), self._file.place("house_rules").inside(("search",))))
        if checks and rehearse:
            rehearsal = Rehearsal(fight, RUNNERS)
            found = {
                how: rehearsal.findings(Effect("", "trigger", ends=how), None, True) for how in dict(checks) if how
            }
            for how, place in checks:
                for finding in found.get(how, ()):
                    (self._files.add_mistake if finding.is_mistake else self._files.warn)(place, finding.message)

    def _warn_of_no_light(self, fight: Fight) -> None:
        heroes = [one for one in fight.combatants if one.hero]
        unlit = (item.name for one in heroes for item in items_held_by(one) if _A_LIGHT.search(item.name))
        if fight.field.darkness and not any(map(light_of, heroes)) and (name := next(unlit, None)):
            fix = f'write {{ name = "{name}", light = 4 }}'
            self._files.warn(self._file.place("map"), f"the party's {quote_value(name)} gives no light; {fix}")

    def _warn_of_lost_keys(self, fight: Fight) -> None:
        keyed = [(door, place) for door, place in self._doors.values() if door.key]
        everyone = read_only_play(fight).present() if keyed else []
        effects = (*fight.events, *(effect for one in fight.combatants for effect in one.effects))
        lines = [fold(line) for effect in effects for line in effect.lines]
        for door, place in keyed:
            if not any(has_the_key(one, door) for one in everyone) and not any(fold(door.key) in one for one in lines):
                advice = "put it in someone's `items`, or have an event `gain` it"
                self._files.warn(place.inside(("key",)), f"nobody has the key {quote_value(door.key)}; {advice}")


def _explain_unknown_key(keys: dict[str, Reader[Any]], key: str) -> str | None:
    if _OTHER_WORDS.get(key) in keys:
        return f"`{key}` is not a key; did you mean `{_OTHER_WORDS[key]}`?"
    if key == "open":
        return "the map says whether a door is open: `/` is an open one, and `+` a closed one"
    if key in ("map", "fog", "party_at", "title", "rules", "include", "then"):
        return f"`{key}` belongs to the whole file; move it above the first heading"
    return None
