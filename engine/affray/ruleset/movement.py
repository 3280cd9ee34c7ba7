"""Moving (T10). On a map, a move takes the cheapest path. With no map, it is only a note."""

from collections.abc import Iterable, Sequence
from functools import partial
from math import inf
from typing import Any, Self

from msgspec.structs import replace

from affray.base.errors import Refused
from affray.base.text import count_of, fold, quote_value
from affray.battlefield import grid
from affray.battlefield.field import Door
from affray.battlefield.grid import Point
from affray.fight.awareness import look_around
from affray.fight.effect import SPEED
from affray.fight.events import Stepped
from affray.fight.places import in_the_way_of, known_map, on_the_map, position, require_room, standing_on, touching
from affray.fight.play import Fighter, Play
from affray.fight.protocols import Passage
from affray.fight.questions import Foresight, Option
from affray.fight.speed import speed_of, spend_movement
from affray.language.free_text import in_quotes, read_text
from affray.language.intent import Intent
from affray.language.name_text import read_name, starts_with_a_name, whole_name
from affray.language.scope import Scope, scope_of
from affray.language.selectors import NOBODY, Selector
from affray.language.tokens import Tokens, is_quoted
from affray.language.words import Words
from affray.ruleset.command import Command, names
from affray.ruleset.doors import can_open
from affray.ruleset.gaits import Gait, closest_to, way_toward
from affray.ruleset.relocate import Trip, relocate

_VERBS = {"walk": "walks", "run": "runs", "sprint": "sprints", "fly": "flies", "move": "moves", "dash": "dashes"}
_PREPOSITIONS = (
    "to",
    "toward",
    "towards",
    "up to",
    "next to",
    "close to",
    "adjacent to",
    "near",
    "beside",
    "into",
    "onto",
)
_GAIT_WORDS = {
    "walk": ("walk", "walks", "walking"),
    "run": ("run", "runs", "running"),
    "sprint": ("sprint",),
    "dash": ("sprints", "sprinting", "dash", "dashes", "dashing", "at a sprint", "full speed"),
    "fly": ("fly", "flies", "flying", "flight", "by air"),
}
_GAIT_OF = {word: gait for gait, words in _GAIT_WORDS.items() for word in words}
_THEN = {r"\b(?:and|then) attacks?\b": "Give each thing a command of its own"}
_A_WAY = {
    r"\b(?:[0-9]+|(?:north|south)(?:east|west)?|east|west|left|right|forwards?|back(?:wards?)?|closer|away)\b": (
        "On a map, type `move SQUARE` or `move to NAME`"
    )
}
_KEYWORDS = (*_GAIT_OF, "teleport", "teleports", "teleporting", "attack", "force", "via", "then", "and")


class Move(Intent, frozen=True):
    """With nothing at all, the app asks where. With only a note, nobody moves on the map."""

    square: str = ""
    goal: Selector = NOBODY
    pace: str = ""
    """`walk`, `run`, `sprint` or `dash`. A dash is a sprint only if a run would not get there."""
    flies: bool = False
    note: str = ""

    def words(self) -> Iterable[object]:
        return self.square, self.goal and f"to {self.goal}", self.pace, "fly" * self.flies, in_quotes(self.note)

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        ahead = words.copy()
        said = _take_gait_words(ahead)
        square, goal = _read_destination(ahead, scope) if scope.has_map else ("", NOBODY)
        if not (square or goal):
            return cls(note=_read_only_a_note(words, scope))
        words.catch_up(ahead)
        words.take([","])
        said += _take_gait_words(words)
        paces = list(dict.fromkeys(_GAIT_OF[word] for word in said if _GAIT_OF[word] != "fly"))
        if paces[1:]:
            scope.doubt(f"Both `{paces[0]}` and `{paces[1]}` are given; keep one", paces[0], (paces[0], ""))
        words.take([","])
        note = read_text(words, scope, "the note", keywords=_KEYWORDS, follows_names=bool(goal))
        pace = "sprint" if "sprint" in paces else "".join(paces[-1:])
        return cls(square, goal, pace, any(_GAIT_OF[word] == "fly" for word in said), note)


def _take_gait_words(words: Tokens) -> list[str]:
    taken = []
    while word := words.keyword(*_GAIT_OF):
        taken.append(word)
    return taken


def _read_destination(words: Tokens, scope: Scope) -> tuple[str, Selector]:
    preposition, typed = words.keyword(*_PREPOSITIONS), words.peek()
    named = whole_name(words.copy(), scope) if preposition else None
    if grid.is_square(typed) and (not named or fold(named) == fold(typed)):
        if named:
            scope.doubt(
                f"{quote_value(typed)} is a square and a name; leave out `to`, or put the name in quotes", typed
            )
        return words.word("where").lower(), NOBODY
    # After `to`, an unknown name is probably mistyped. After other words it may be a note: `towards the door`.
    if preposition == "to" or (preposition and (named or starts_with_a_name(words, scope))):
        return "", read_name(words, scope)
    return "", NOBODY


def _read_only_a_note(words: Tokens, scope: Scope) -> str:
    text = words.peek_rest()
    if not scope.has_map:
        return read_text(words, scope, "the note (this fight has no map)", names=False, values=False, phrases=_THEN)
    if starts_with_a_name(words.copy(), scope) and not is_quoted(text):
        doubt = f"{quote_value(text)} would be only a note, and move nobody on the map. Type `move to NAME`"
        repair = text, f"to {text}"
        scope.doubt(f"{doubt}; `place NAME SQUARE` moves anyone. If it is only text, put it in quotes", text, repair)
    return read_text(words, scope, "the note", phrases=_THEN | _A_WAY, names=False)


def fly(play: Play[Any], words: Tokens) -> None:
    """The `move` command, as a flight."""
    move(play, replace(Move.read(words, scope_of(play)), flies=True))


def move(play: Play[Any], intent: Move) -> None:
    who = play.actor
    if who.combatant.aloft:
        intent = replace(intent, flies=True)
    if intent.square or intent.goal:
        _move_on_the_map(who, intent)
    elif intent.note or not play.fight.map:
        if intent.flies:
            _require_flight(who)
        if who.combatant.speed and not speed_of(who):
            play.require(False, _why_held(who))
        if play.fight.has_effects and not position(who):
            who.mark("moved")
        stays = f"still at {who.combatant.at}" if position(who) else ""
        play.tell(
            "T1",
            who,
            f" {'flies' if intent.flies else 'moves'}" + (f": {intent.note}" if intent.note else ""),
            working=stays,
        )
    elif position(who):
        go(who, *_ask_where(who, _gaits_of(who, intent.flies)))
    else:
        go(who, _ask_square(who, "T10", _free_squares(who)), Gait())


def shift(who: Fighter[Any], half_squares: int) -> None:
    """Ask for a move that is no part of their turn's movement. Whoever can fly does so."""
    to, gait = _ask_where(who, {"": (Gait(fly=not who.play.rules.cannot_fly(who), limit=half_squares),)})
    if to != position(who):
        go(who, to, gait)


def _move_on_the_map(who: Fighter[Any], intent: Move) -> None:
    play, start = who.play, position(who)
    if intent.goal and start is None:
        raise Refused(f"{who.name} is not on the map; `move SQUARE` puts them there")

    def end_with(gait: Gait) -> tuple[Point, bool]:
        """Return where the move would end, and whether that is where it was meant to."""
        if intent.goal and play.fight.exploring and position(goal := intent.goal.one(play)):
            return way_toward(who, goal, gait), True
        if intent.goal:
            to, left = closest_to(who, [intent.goal.one(play)], gait)
            return to, not left
        to = on_the_map(play, intent.square)
        return to, start is None or play.fight.exploring or gait.cost(who, to) is not None

    gait = Gait(intent.pace == "sprint", intent.flies)
    if intent.pace == "dash" and not end_with(gait)[1]:
        gait = Gait(True, intent.flies)
    to = end_with(gait)[0] if intent.goal else on_the_map(play, intent.square)
    if intent.pace == "walk" and start and not gait.fly and gait.name(who, gait.cost(who, to)) not in ("walk", "move"):
        scope_of(play).doubt(f"{grid.square(to)} is too far for a `walk`", "walk", ("walking", ""), ("walk", ""))
    go(who, to, gait, intent.note)


def go(who: Fighter[Any], to: Point, gait: Gait, note: str = "") -> None:
    play, start, name = who.play, position(who), grid.square(to)
    if gait.fly:
        _require_flight(who)
    if to == start:
        play.tell("T10", who, f" stays at {name}" + (f", {note}" if note else ""))
        return
    field = play.fight.field
    # Most moves of a forecast can meet nothing on their way, and so need no path.
    may_meet = field.fog or field.rooms or field.board.doors or any(one.squares for one in play.fight.events)
    needs_path = start and (may_meet or (play.effects and play.effects.passage(who, True)))
    path = gait.path(who, to) if needs_path and not in_the_way_of(who, to) else None
    cost = None if needs_path else gait.cost(who, to)
    if path:
        cost = travel(who, path, gait, note=note).cost
    else:
        if cost is None:
            require_room(who, to, aloft=gait.fly, opens_doors=start is not None)
            if start:
                play.require(False, _too_far(who, to, gait))
        who.update(at=name)
        if play.narrating:
            _tell_move(who, f" {_VERBS[gait.name(who, cost)]} to {name}", note, _working(who, start, cost, gait))
    dashes = play.rules.has_free_turns and gait.dashes(who)
    spend_movement(who, 0 if gait.limit else (cost or 0) - dashes * 2 * speed_of(who, gait.fly))
    if gait.sprint and play.context.actor is None and play.fight.step == "combat" and gait.dashes(who):
        play.emit(Stepped("prep"))


def travel(
    who: Fighter[Any],
    path: Sequence[Point],
    gait: Gait,
    verb: str = "",
    note: str = "",
    company: Sequence[Fighter[Any]] = (),
) -> Trip:
    """Move along the path, log how far they got, and then look around."""
    play, start, first_event = who.play, position(who), len(who.play.events)
    trip = relocate(who, path, gait, company)
    if play.narrating:
        verb, goal, end = verb or f" {_VERBS[gait.name(who, trip.cost)]}", grid.square(path[-1]), who.combatant.at
        said = f"{verb} to {end}"
        if end != goal and who.combatant.side == play.fight.party_side:
            said = f"{verb} toward {goal}, and " + (f"gets to {end}" if trip.entered else "cannot get any nearer")
        if trip.stopped_by == "a reaction":
            said = f" gets no further than {end}, on the way to {goal}"
        if trip.stopped_by == "event":
            # A line with a secret working keeps a player from undoing the move, and then walking round the trap.
            play.tell("E5", who, said, secret_working=True)
        else:
            _tell_move(who, said, note, _working(who, start, trip.cost, gait))
        # The move is told before the doors that it opened, unless a question on the way has fixed what is saved.
        if not trip.has_paused:
            play.events.insert(first_event, play.events.pop())
    look_around(play, trip.glimpsed, trip.noticed)
    return trip


def _tell_move(who: Fighter[Any], said: str, note: str, working: str) -> None:
    who.play.tell("T10", who, said + (f", {note}" if note else ""), working=working)


def _working(who: Fighter[Any], start: Point | None, cost: int | None, gait: Gait) -> str:
    if not (start and cost):
        return ""
    used = (
        ""
        if who.play.fight.exploring
        else f", using {_in_squares(cost)} of {count_of(gait.half_squares(who) // 2, 'square')}"
    )
    return f"from {grid.square(start)}{used}"


def lock_in_the_way(who: Fighter[Any], to: Point, company: Sequence[Fighter[Any]] = ()) -> Door | None:
    """Return the first door that they cannot open on the shortest way to a square. A player must have tried it."""
    play = who.play
    field, board = play.fight.field, play.fight.field.board
    if play.by_a_player:
        door = field.door_at(grid.square(to))
        return door if door and door.is_tried and not can_open((who, *company), door) else None
    rings = board.rings(board.places[who.combatant.at], "on foot", inf, until=board.of(to))
    path = board.path(rings, "on foot", to) if rings[-1] & board.of(to) else []
    doors = (field.door_at(grid.square(at)) for at in path if grid.terrain(field.map, at) == grid.CLOSED_DOOR)
    return next((one for one in doors if one and not can_open((who, *company), one)), None)


def _require_flight(who: Fighter[Any]) -> None:
    grounded = who.play.rules.cannot_fly(who)
    who.play.require(not grounded, grounded)


def _why_held(who: Fighter[Any]) -> str:
    held = (one for one in who.in_force() if not one.secret and any(it.rolls == SPEED for it in one.modifiers))
    cause = next(held, None)
    way_out = "; `escape` may end that" if cause and cause.held_by is not None else ""
    return f"{who.name} cannot move" + (f" while {cause.name}{way_out}" if cause else "")


def _too_far(who: Fighter[Any], to: Point, gait: Gait) -> str:
    """Return the reason for refusing a move, with a command that would get there if there is one."""
    name = grid.square(to)
    if who.combatant.speed and not speed_of(who, gait.fly):
        return _why_held(who)
    if door := lock_in_the_way(who, to):
        return f"The door at {door.at} is locked"
    if who.play.fight.exploring:
        return f"No path reaches {name}"
    others = {f"move {name} {Gait(sprint=True).name(who, None)}": Gait(sprint=True), f"move {name}": Gait()}
    if not who.play.rules.cannot_fly(who):
        others[f"move {name} fly"] = Gait(fly=True)
    fix = next((f"; `{line}` gets there" for line, other in others.items() if to in other.reach(who)), "")
    limit = f"a {gait.name(who, None)} of {gait.half_squares(who) // 2} squares".replace("a fly", "a flight")
    if gait.going(who) == "sprinting":
        limit += ", which must avoid difficult ground"
    return f"No path reaches {name} in {limit}{fix}"


def _in_squares(halves: int) -> str:
    return f"{halves // 2}.5" if halves % 2 else str(halves // 2)


def _gaits_of(who: Fighter[Any], fly: bool) -> dict[str, Sequence[Gait]]:
    """Flights are listed apart."""
    groups: dict[str, Sequence[Gait]] = {"": (Gait(), Gait(sprint=True))} if not fly else {}
    if fly or not who.play.rules.cannot_fly(who):
        groups["" if fly else "fly"] = (Gait(fly=True), Gait(sprint=True, fly=True))
    return groups


def _ask_where(who: Fighter[Any], groups: dict[str, Sequence[Gait]]) -> tuple[Point, Gait]:
    """Each square is offered with the easiest gait that reaches it."""
    ground, passage = known_map(who), who.play.effects.passage(who, True) if who.play.effects else None
    options: dict[tuple[str, Point], Option[tuple[Point | None, Gait]]] = {}
    for group, gaits in groups.items():
        for gait in gaits[: 1 if who.play.fight.exploring else 2]:
            for at, cost in gait.reach(who).items():
                if gait.sprint and ground[at[1]][at[0]] == grid.UNKNOWN:
                    continue
                answer = grid.square(at)
                if gait.sprint:
                    answer += f" {Gait(sprint=True).name(who, None)}"
                if gait.fly:
                    answer += " fly"
                zone = replace(gait, fly=gait.fly and not gait.sprint).name(who, cost)
                detail = (
                    f"{gait.name(who, cost)} {_in_squares(cost)} of {_in_squares(gait.half_squares(who))} squares"
                    if cost
                    else "stay here"
                )
                warning = "" if not gait.sprint else "uses the action" if zone == "dash" else "gives up the combat step"
                option: Option[tuple[Point | None, Gait]]
                foresee = partial(_foresee, who, passage, at, gait) if cost else None
                option = Option(
                    answer, (at, gait), grid.square(at), "", detail, warning, group, zone=zone, foresee=foresee
                )
                options.setdefault((group, at), option)
    others = dict.fromkeys(standing_on(who.play).values())
    enemies = [one for one in others if not one.is_ally_of(who) and not one.combatant.hidden and who.sees(one)]
    closing: list[Option[tuple[Point | None, Gait]]] = [
        Option(f"close {group}".strip(), (None, gaits[0]), "Close in", "c", "on the nearest enemy", group=group)
        for group, gaits in groups.items()
        if enemies
    ]
    to, gait = who.choose("T10", f"Where does {who.name} move?", [*options.values(), *closing])
    return to or closest_to(who, enemies, gait)[0], gait


def _foresee(who: Fighter[Any], passage: Passage | None, to: Point, gait: Gait) -> Foresight:
    path = gait.path(who, to) or []
    return Foresight(passage.foresee(path) if passage and path else (), path)


def pick_square(who: Fighter[Any], words: Words, rule: str, within: int, sighted: bool) -> Point | None:
    """Take or ask for the end of a move with no path, such as a teleport. Return None if the mover has no square."""
    play, start = who.play, position(who)
    if start is None:
        return None
    ground = known_map(who)
    if words:
        to = on_the_map(play, words.word("where"))
        play.require(grid.terrain(ground, to) != grid.UNKNOWN, f"{grid.square(to)} has not been seen")
        require_room(who, to, aloft=False)
        play.require(grid.distance(start, to) <= within, f"{grid.square(to)} is more than {within} squares away")
        play.require(not sighted or grid.clear_line(ground, start, to), f"{grid.square(to)} is out of sight")
        return to
    near = (at for at in _free_squares(who) if grid.distance(start, at) <= within)
    return _ask_square(who, rule, [at for at in near if not sighted or grid.clear_line(ground, start, at)])


def _free_squares(who: Fighter[Any]) -> list[Point]:
    size = who.combatant.size
    return grid.free_squares(grid.for_size(known_map(who), size), touching(standing_on(who.play, but=who), size))


def _ask_square(who: Fighter[Any], rule: str, squares: list[Point]) -> Point:
    options = [Option(grid.square(at), at, grid.square(at), zone="run") for at in squares]
    here = position(who)
    return who.choose(
        rule, f"Where does {who.name} go?", options, grid.square(here) if here and here in squares else ""
    )


MOVE = Command(
    "move [SQUARE [sprint] [fly] | to NAME | TEXT]",
    "Move by the cheapest path on a map, or else log the move as a note",
    move,
    (("to",), lambda play: ("sprint", "fly", *names(play))),
    acted=True,
    step="move",
    key="m",
    label="move",
    prompts="text",
    asks=lambda play: bool(play.fight.map),
    read=Move.read,
)
