"""M3, M5, M7: records what each side has come to see, alerts the unaware, and reads out a room.

These are stated after each command as ordinary events, so undo takes them back, and loading a save works out no line of
sight. The unaware are kept out of the order, so turns, initiative and the autopilot need no case for them.
"""

from collections.abc import Iterable, Sequence
from typing import Any

from msgspec.structs import replace

from affray.battlefield import grid
from affray.battlefield.board import Squares
from affray.fight.events import DoorSet, Met, Reminded, RoomSeen, Seen, Told
from affray.fight.numbering import renumber
from affray.fight.perception import Perception, seen_by
from affray.fight.play import Fighter, Play
from affray.fight.state import Fight

Someone = Fighter[Any]


def look_around(play: Play[Any], glimpsed: Squares = 0, noticed: Iterable[int] = ()) -> None:
    """Bring what everyone knows up to date. The party has `glimpsed` squares, and `noticed` the unaware, on the way."""
    fight = play.fight
    if not (fight.map and (fight.field.fog or fight.field.rooms)):
        return
    party = Perception(fight, fight.party_side)
    show_to_the_party(play, party.squares | glimpsed)
    if not fight.field.fog:
        return
    _note_who_is_seen(play, fight.party_side, party)
    alert(play, [play.fighters[who] for who in dict.fromkeys((*noticed, *in_contact(fight, party.squares)))])
    fight = play.fight
    for side in dict.fromkeys([*fight.sights, *[fight.combatants[who].side for who in fight.order]]):
        if side != fight.party_side:
            look_as(play, side)


def look_as(play: Play[Any], side: str) -> None:
    theirs = Perception(play.fight, side)
    _remember(play, side, theirs.squares)
    _note_who_is_seen(play, side, theirs)


def in_contact(fight: Fight, seen_by_the_party: Squares) -> list[int]:
    """M5: return the unaware whom the party sees, or who see one of the party."""
    board, everyone, party, lines = fight.field.board, fight.combatants, 0, 0
    for who in fight.order:
        one = everyone[who]
        if one.side == fight.party_side and one.state in ("up", "down") and not one.hidden and board.places[one.at]:
            party |= board.footprint(one.at, one.size)
            lines |= board.sight_from(grid.point(one.at or ""), one.size)
    found, near = [], lines | seen_by_the_party
    for who in fight.aside:
        one = everyone[who]
        here = board.places[one.at] if one.size == 1 else board.footprint(one.at, one.size)
        if not here & near or one.aware is not False or one.hidden or one.calm:
            continue
        if here & seen_by_the_party or (one.state == "up" and seen_by(fight, [one]) & party):
            found.append(who)
    return found


def alert(play: Play[Any], fighters: Sequence[Someone]) -> list[Someone]:
    """Alert those of them who are unaware, and the others in their rooms. Return all who were alerted."""
    fight, woken = play.fight, [one for one in fighters if one.combatant.aware is False]
    for first in [one.combatant for one in woken if one.state == "up"]:
        room = fight.field.room_at(first.at)
        squares = fight.field.squares_of(room.name) if room else 0
        for other in (play.fighters[who] for who in fight.aside if squares):
            one = other.combatant
            is_left_alone = one.hidden or (one.calm and one.side != first.side) or one.aware is not False
            if fight.field.board.places[one.at] & squares and not is_left_alone and other not in woken:
                woken.append(other)
    for fighter in woken:
        fighter.update(aware=True, **({"calm": False} if fighter.combatant.calm else {}))
    if standing := [one for one in woken if one.state == "up"]:
        play.tell("M5", standing, " are alerted" if standing[1:] else " is alerted", tone="note", secret=True)
    return woken


def show_to_the_party(play: Play[Any], squares: Squares) -> None:
    """Put these squares on the party's map, and read out each room that they are the first sight of."""
    field = play.fight.field
    board = field.board
    for door in field.doors:
        if door.secret and board.places[door.at] & squares & board.doors:
            play.emit(DoorSet(replace(door, secret=False), is_open=True))
    if field.fog:
        _remember(play, play.fight.party_side, squares)
    floor, seen = squares & ~(board.blocks_sight | board.doors), play.fight.rooms_seen
    new = [place for place, (_, inside) in enumerate(field.squares_by_room) if inside & floor and place not in seen]
    if new and play.narrating:
        _dismiss_notes_of_rooms(play)
    for place in new:
        play.emit(RoomSeen(place))
        room = field.rooms[place]
        play.tell("M7", f"The party sees {room.name}", result=room.notes, tone="note", secret=True)
        if room.read and play.narrating:
            play.emit(Told((room.read,), "M7", tone="read", for_all=True))
        if room.notes and play.narrating:
            play.emit(Reminded(f"{room.name}: {room.notes}"))


def _dismiss_notes_of_rooms(play: Play[Any]) -> None:
    """The notes of the last room make way for those of the next, so that the GM has nothing to clear away."""
    before = play.context.before.reminders
    stale = tuple(f"{room.name}: " for room in play.fight.field.rooms)
    kept = [one for one in play.fight.reminders if not (one in before and one.startswith(stale))]
    if len(kept) < len(play.fight.reminders):
        for text in ("", *kept):
            play.emit(Reminded(text))


def _remember(play: Play[Any], side: str, squares: Squares) -> None:
    """Only views and players' actions read a side's map, so a forecast does not keep one."""
    if not play.narrating:
        return
    ground, known = play.fight.map, Perception(play.fight, side).map
    runs = play.fight.field.board.runs(squares)
    if new := {grid.square((x, y)): signs for y, x, stop in runs if (signs := ground[y][x:stop]) != known[y][x:stop]}:
        play.emit(Seen(side, new))


def _note_who_is_seen(play: Play[Any], side: str, perception: Perception) -> None:
    fight, was, now = play.fight, perception.recorded.who, perception.look_for_others()
    if now != was:
        before = play.context.before.combatants
        lost = (before[who] for who in sorted(was - now) if who < len(before) and who in fight.order)
        lead = next((one.at for one in lost if one.state == "up" and one.side != side and not one.hidden), None)
        play.emit(Seen(side, who=tuple(sorted(now)), lead=lead))
    if side != fight.party_side or not (fight.never_seen and play.narrating):
        return
    visible = (who for who in fight.present if who in now or (who in fight.order and perception.sees(who)))
    if met := [who for who in visible if who in fight.never_seen and not fight.combatants[who].hidden]:
        play.emit(Met(tuple(met)))
        renumber(play, met)
        play.tell("M3", "The party sees ", [play.fighters[who] for who in met], tone="note")
