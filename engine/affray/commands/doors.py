"""M1, M2: the commands that open, close, pick, lock and find doors."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Self

from msgspec.structs import replace

from affray.base.errors import NothingToDo, Refused
from affray.base.text import join_words, quoted
from affray.battlefield import grid
from affray.battlefield.field import Door
from affray.effects import checks
from affray.fight.awareness import show_to_the_party
from affray.fight.events import DoorSet, Failed
from affray.fight.perception import seen_by
from affray.fight.places import footprint, known_map, on_the_map, position, squares_to
from affray.fight.play import Fighter, Play
from affray.fight.questions import Option
from affray.fight.state import Attempt, Fight
from affray.language.intent import Intent
from affray.language.place_text import read_place, squares_named
from affray.language.scope import Scope
from affray.language.tokens import Tokens
from affray.ruleset.command import Command
from affray.ruleset.doors import can_open, find_locked, open_door, set_door
from affray.ruleset.marching import AtDoor, skip_the_word_door

Someone = Fighter[Any]
_SEARCH_REACH = 3


class Doors(Intent, frozen=True):
    """Every door in a square, a rectangle, or a room and its walls."""

    place: str

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        skip_the_word_door(words)
        return cls(read_place(words, scope))

    def words(self) -> list[str]:
        return [quoted(self.place)]


def _read_search(words: Tokens, scope: Scope) -> Intent:
    words.keyword("here", "the room", "room", "the walls", "for doors", "for secret doors", "for a secret door")
    return Intent()


def _doer(play: Play[Any]) -> Someone | None:
    """Return who acts. An event has nobody, and nor does a line with no name while the party explores."""
    return None if play.context.actor is None and (play.in_effect or play.fight.turn is None) else play.actor


def _party(play: Play[Any]) -> list[Someone]:
    return [one for one in play.everyone() if one.combatant.side == play.fight.party_side and one.state == "up"]


def _doors_beside(play: Play[Any], fits: Callable[[Door, bool], bool]) -> dict[str, Someone]:
    """Return each fitting door beside whoever acts, or else beside any of the party, with who is beside it."""
    field, doer, found = play.fight.field, _doer(play), dict[str, Someone]()
    for who in [doer] if doer else _party(play):
        for at in field.board.each(field.board.grown(footprint(who)) & field.board.doors) if position(who) else ():
            door = field.door_at(grid.square(at))
            if not (door and fits(door, _is_open(play, door))):
                continue
            if door.at not in found or not can_open([found[door.at]], door):
                found[door.at] = who
    return found


def _door_meant(
    play: Play[Any], square: str, verb: str, fits: Callable[[Door, bool], bool]
) -> tuple[Door, Someone | None]:
    """Return the door, and who is at it."""
    beside, doer = _doors_beside(play, fits), _doer(play)
    whom = doer.name if doer else "any of the party"
    if not square and not beside:
        raise Refused(f"There is no door to {verb} beside {whom}")
    if not square:
        options = [Option(at, at, f"The door at {at}", str(number)) for number, at in enumerate(beside, 1)]
        square = next(iter(beside.values())).choose("M1", f"Which door is there to {verb}?", options)
    at, door = on_the_map(play, square), play.fight.field.door_at(square)
    is_known = not (doer and play.by_a_player) or known_map(doer)[at[1]][at[0]] in (grid.CLOSED_DOOR, grid.OPEN_DOOR)
    if door is None or not is_known:
        raise Refused(f"There is no door at {square}" + (" that you know of" if play.by_a_player else ""))
    if not play.in_effect:
        near = (one for one in ([doer] if doer else _party(play)) if squares_to(one, at) <= 1)
        doer = beside.get(square) or next(near, None)
        play.require(doer is not None, f"The door at {square} is not beside {whom}")
    return door, doer or _doer(play)


def _is_open(play: Play[Any], door: Door) -> bool:
    return play.fight.field.sign(door.at) == grid.OPEN_DOOR


def _open(play: Play[Any], intent: AtDoor) -> None:
    door, who = _door_meant(play, intent.square, "open", lambda _, is_open: not is_open)
    if _is_open(play, door):
        raise NothingToDo(f"The door at {door.at} is open already")
    if who is None or play.in_effect:
        set_door(play, door, True, who)
    elif can_open([who], door):
        open_door(who, door)
    elif play.by_a_player:
        find_locked(who, door)
    else:
        play.require(False, why_locked(door))
        set_door(play, replace(door, locked=False), True, who)


def why_locked(door: Door) -> str:
    ways = [f"the {door.key} opens it"] * bool(door.key) + ["it can be picked"] * bool(door.pick)
    return f"The door at {door.at} is locked" + (f"; {join_words(ways, 'and')}" if ways else "")


def _close(play: Play[Any], intent: AtDoor) -> None:
    door, who = _door_meant(play, intent.square, "close", lambda _, is_open: is_open)
    if not _is_open(play, door):
        raise NothingToDo(f"The door at {door.at} is closed already")
    _require_empty(play, door)
    set_door(play, door, False, who)


def _in_the_doorway(play: Play[Any], door: Door) -> Someone | None:
    everyone = (play.fighters[who] for who in play.fight.present)
    doorway = play.fight.field.board.places[door.at]
    return next((one for one in everyone if footprint(one) & doorway and one.state in ("up", "down")), None)


def _require_empty(play: Play[Any], door: Door) -> None:
    if other := _in_the_doorway(play, door):
        name = "Something" if other.id in play.context.unseen else other.name
        raise NothingToDo(f"{name} is in the doorway at {door.at}, so the door cannot close")


def _pick(play: Play[Any], intent: AtDoor) -> None:
    who = play.actor
    door, _ = _door_meant(play, intent.square, "pick", lambda door, is_open: door.locked and not is_open)
    if _is_open(play, door) or not door.locked:
        raise NothingToDo(f"The door at {door.at} is not locked")
    if not door.pick:
        play.require(False, f"The lock at {door.at} cannot be picked")
    play.tell("M1", who, f" works at the lock of the door at {door.at}")
    _attempt(who, door.pick, Attempt(who.id, door.at))


def _search(play: Play[Any], _: Intent) -> None:
    who = play.actor
    if position(who) is None:
        raise Refused(f"{who.name} is not on a map, so there is no door to find; `check` rolls for anything else")
    play.tell("M2", who, " searches")
    _attempt(who, str(play.house_rule("search")), Attempt(who.id))


def _attempt(who: Someone, check: str, attempt: Attempt) -> None:
    """With no check to make, it succeeds."""
    play = who.play
    has_passed = not check or checks.passes(who, check, is_a_save=False)
    play.score(has_passed)
    if has_passed:
        succeed(play, attempt)
        return
    play.emit(Failed(attempt))
    if attempt.door is None:
        play.tell("M2", who, " finds nothing")
    elif door := play.fight.field.door_at(attempt.door):
        find_locked(who, door)


def succeed(play: Play[Any], attempt: Attempt) -> None:
    """Open the door that was picked, or find the doors that were searched for."""
    who, field = play.fighters[attempt.who], play.fight.field
    if attempt.door:
        if (door := field.door_at(attempt.door)) and not _is_open(play, door):
            set_door(play, replace(door, locked=False), True, who)
        return
    here = position(who)
    searched = seen_by(play.fight, [who.combatant]) & field.board.within(here, _SEARCH_REACH) if here else 0
    found = [one for one in field.doors if one.secret and field.board.places[one.at] & searched]
    for door in found:
        disclose(play, door)
        play.tell("M2", who, f" finds a secret door at {door.at}", tone="good")
    if not found:
        play.tell("M2", who, " finds nothing")


def disclose(play: Play[Any], door: Door) -> None:
    play.emit(DoorSet(replace(door, secret=False), _is_open(play, door)))
    show_to_the_party(play, play.fight.field.board.places[door.at])


def _lock(locked: bool, play: Play[Any], intent: Doors) -> None:
    field, squares = play.fight.field, squares_named(play, intent.place)
    around = field.board.beside(squares) if field.room_named(intent.place) else 0
    secret = sum(field.board.places[one.at] for one in field.doors)
    doors = [
        field.door_at(grid.square(at)) for at in field.board.each((squares | around) & (field.board.doors | secret))
    ]
    if not doors:
        raise Refused(f"There is no door at {intent.place}")
    changed = [one for one in doors if one and (one.locked != locked or (locked and _is_open(play, one)))]
    if not changed:
        raise NothingToDo(f"Every door at {intent.place} is {'locked' if locked else 'unlocked'} already")
    for door in changed:
        new = replace(door, locked=locked, is_tried=door.is_tried and locked)
        if locked and _is_open(play, door) and not _in_the_doorway(play, door):
            set_door(play, new, False, None)
        else:
            play.emit(DoorSet(new, _is_open(play, door)))
    news = f"{'Locked' if locked else 'Unlocked'}: {join_words((one.at for one in changed), 'and')}"
    play.tell("M1", news, tone="note", secret=True)


def _has_doors(fight: Fight) -> bool:
    return bool(fight.map) and (fight.field.fog or bool(fight.field.board.doors or fight.field.doors))


def _offer(fits: Callable[[Door, bool], bool], label: str, play: Play[Any]) -> str | bool:
    doors: Sequence[str] = list(_doors_beside(play, fits))
    return bool(doors) and (label if doors[1:] else f"{label} {doors[0]}")


def _may_be_picked(play: Play[Any]) -> str | bool:
    def fits(door: Door, is_open: bool) -> bool:
        return door.locked and not is_open and (door.is_tried if play.by_a_player else bool(door.pick))

    return _offer(fits, "pick", play)


def _may_be_closed(play: Play[Any]) -> str | bool:
    occupied = {one.combatant.at for one in play.present() if one.state in ("up", "down")}
    return _offer(lambda door, is_open: is_open and door.at not in occupied, "close", play)


def _doors(play: Play[Any]) -> list[str]:
    return list(_doors_beside(play, lambda *_: True)) if play.fight.map else []


def rooms(play: Play[Any]) -> list[str]:
    return [] if play.by_a_player else [quoted(one.name) for one in play.fight.field.rooms]


_at_a_door = partial(Command, completions=(_doors, ()), acted=True, read=AtDoor.read, applies=_has_doors)
COMMANDS = (
    _at_a_door(
        "open [SQUARE]",
        "Open a door beside them, which takes no step",
        _open,
        key="O",
        label="open",
        offered=partial(_offer, lambda _, is_open: not is_open, "open"),
        needs_doer=False,
    ),
    _at_a_door(
        "close [SQUARE]",
        "Close a door beside them, which takes no step",
        _close,
        key="Q",
        label="close",
        offered=_may_be_closed,
        needs_doer=False,
    ),
    _at_a_door(
        "pick [SQUARE]",
        "Pick the lock of a door beside them",
        _pick,
        step="combat",
        key="J",
        label="pick",
        offered=_may_be_picked,
    ),
    Command(
        "search",
        "Look for secret doors within 3 squares",
        _search,
        acted=True,
        step="combat",
        key="I",
        label="search",
        offered=lambda play: play.fight.exploring,
        read=_read_search,
        applies=_has_doors,
    ),
    Command("lock PLACE", "Close and lock the doors there", partial(_lock, True), (rooms, ()), read=Doors.read),
    Command("unlock PLACE", "Unlock the doors there", partial(_lock, False), (rooms, ()), read=Doors.read),
)
