"""Moving (T10). On a map, a move takes the cheapest path. With no map, it is only a note."""

from collections.abc import Iterable
from functools import lru_cache
from math import inf
from typing import Any, Literal, Self

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Refused
from affray.base.text import fold, quote_value
from affray.battlefield import grid
from affray.battlefield.board import Board, Going, Rings, Squares, board_of, cost_in
from affray.battlefield.grid import Point
from affray.fight.events import Stepped
from affray.fight.places import on_the_map, others_squares, position, put_near, require_room, standing_on
from affray.fight.play import Fighter, Play
from affray.fight.questions import Option
from affray.language.free_text import in_quotes, read_text
from affray.language.intent import Intent
from affray.language.name_text import read_name, starts_with_a_name, whole_name
from affray.language.scope import Scope, scope_of
from affray.language.selectors import NOBODY, Selector
from affray.language.tokens import Tokens, is_quoted
from affray.language.words import Words
from affray.ruleset.command import Command, names

_VERBS = {"walk": "walks", "run": "runs", "sprint": "sprints", "fly": "flies"}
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


@lru_cache(maxsize=256)
def _rings(board: Board, start: Squares, going: Going, most: int, blocked: Squares) -> tuple[Rings, Squares]:
    """Return the rings, and all of their squares. They are needed twice: to choose a move, and then to make it."""
    rings = board.rings(start, going, most, blocked)
    return rings, sum(rings)


class Gait(Struct, frozen=True):
    """A way of moving. With neither flag set, it is a walk or a run."""

    sprint: bool = False
    fly: bool = False

    def rings(self, who: Fighter[Any]) -> tuple[Rings, Squares]:
        """Return the squares that the combatant could pass through, by cost, and those where they could stop."""
        board = board_of(who.play.fight.map)
        start, (allies, enemies) = board.places[who.combatant.at], others_squares(who, board)
        rings, passable = _rings(board, start, self._going, 2 * self.squares(who), enemies)
        return rings, passable & ~allies | start

    def reach(self, who: Fighter[Any]) -> dict[Point, int]:
        """Return each square where the combatant could stop, with its cost in half squares, cheapest first."""
        (rings, stops), board = self.rings(who), board_of(who.play.fight.map)
        return {at: cost for cost, ring in enumerate(rings) for at in board.each(ring & stops)}

    def cost(self, who: Fighter[Any], to: Point) -> int | None:
        """Return the cost in half squares of moving to a free square, or None if it is out of reach."""
        rings, stops = self.rings(who)
        return cost_in(rings, board_of(who.play.fight.map).of(to) & stops)

    def path(self, who: Fighter[Any], to: Point) -> list[Point]:
        """Return the squares that they enter on the way to a square in their reach."""
        return board_of(who.play.fight.map).path(self.rings(who)[0], self._going, to)

    @property
    def _going(self) -> Going:
        return "flying" if self.fly else "sprinting" if self.sprint else "on foot"

    def squares(self, who: Fighter[Any]) -> int:
        return who.combatant.speed * (3 if self.sprint else 1)

    def name(self, who: Fighter[Any], cost: int | None) -> Literal["walk", "run", "sprint", "fly"]:
        if self.fly or self.sprint:
            return "fly" if self.fly else "sprint"
        # A walk covers up to 2/7 of a run, and the cost is in half squares.
        return "walk" if cost is not None and cost * 7 <= 4 * who.combatant.speed else "run"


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
    if intent.square or intent.goal:
        _move_on_the_map(who, intent)
    elif intent.note or not play.fight.map:
        if intent.flies:
            _require_flight(who)
        stays = f"still at {who.combatant.at}" if position(who) else ""
        play.tell(
            "T1",
            who,
            f" {'flies' if intent.flies else 'moves'}" + (f": {intent.note}" if intent.note else ""),
            working=stays,
        )
    elif position(who):
        go(who, *_ask_where(who, intent.flies))
    else:
        go(who, _ask_square(who, "T10", _free_squares(who)), Gait())


def _move_on_the_map(who: Fighter[Any], intent: Move) -> None:
    play, start = who.play, position(who)
    if intent.goal and start is None:
        raise Refused(f"{who.name} is not on the map; `move SQUARE` puts them there")

    def end_with(gait: Gait) -> tuple[Point, bool]:
        """Return where the move would end, and whether that is where it was meant to."""
        if intent.goal:
            to, left = closest_to(who, [intent.goal.one(play)], gait)
            return to, not left
        to = on_the_map(play, intent.square)
        return to, start is None or gait.cost(who, to) is not None

    gait = Gait(intent.pace == "sprint", intent.flies)
    if intent.pace == "dash" and not end_with(gait)[1]:
        gait = Gait(True, intent.flies)
    to = end_with(gait)[0] if intent.goal else on_the_map(play, intent.square)
    if intent.pace == "walk" and start and not gait.fly and gait.name(who, gait.cost(who, to)) != "walk":
        scope_of(play).doubt(f"{grid.square(to)} is too far for a `walk`", "walk", ("walking", ""), ("walk", ""))
    go(who, to, gait, intent.note)


def go(who: Fighter[Any], to: Point, gait: Gait, note: str = "") -> None:
    play, start, name = who.play, position(who), grid.square(to)
    if gait.fly:
        _require_flight(who)
    if to == start:
        play.tell("T10", who, f" stays at {name}" + (f", {note}" if note else ""))
        return
    if (cost := gait.cost(who, to)) is None:
        require_room(who, to, aloft=gait.fly)
        if start:
            play.require(False, _too_far(who, to, gait))
    moves = f" {_VERBS[gait.name(who, cost)]}"
    has_traps = any(event.squares and event.is_ready for event in play.fight.events)
    if cost and has_traps and play.effects and (stop := play.effects.stop_on(who, gait.path(who, to))):
        _stop_short(who, stop, moves if stop == to else f"{moves} toward {name}, and gets")
    else:
        who.update(at=name)
        if play.narrating:
            working = f"{_in_squares(cost)} of {gait.squares(who)} from {grid.square(start)}" if start and cost else ""
            play.tell("T10", who, f"{moves} to {name}" + (f", {note}" if note else ""), working=working)
    if gait.sprint and play.context.actor is None and play.fight.step == "combat":
        play.emit(Stepped("prep"))


def _stop_short(who: Fighter[Any], at: Point, moves: str) -> None:
    """E5: a move stops on the first square that sets an event off, or beside it if an ally stands there."""
    who.update(at=grid.square(at))
    # A line with a secret working keeps a player from undoing the move, and then walking round the trap.
    who.play.tell("E5", who, f"{moves} to {grid.square(at)}", secret_working=True)
    if at in standing_on(who.play, but=who):
        put_near(who, at)


def _require_flight(who: Fighter[Any]) -> None:
    grounded = who.play.rules.cannot_fly(who)
    who.play.require(not grounded, grounded)


def _too_far(who: Fighter[Any], to: Point, gait: Gait) -> str:
    """Return the reason for refusing a move, with a command that would get there if there is one."""
    name = grid.square(to)
    others = {f"move {name} sprint": Gait(sprint=True), f"move {name}": Gait()}
    if not who.play.rules.cannot_fly(who):
        others[f"move {name} fly"] = Gait(fly=True)
    fix = next((f"; `{line}` gets there" for line, other in others.items() if to in other.reach(who)), "")
    limit = f"a {gait.name(who, None)} of {gait.squares(who)} squares".replace("a fly", "a flight")
    if gait.sprint and not gait.fly:
        limit += ", which must avoid difficult ground"
    return f"No path reaches {name} in {limit}{fix}"


def _in_squares(halves: int) -> str:
    return f"{halves // 2}.5" if halves % 2 else str(halves // 2)


def closest_to(who: Fighter[Any], goals: Iterable[Fighter[Any]], gait: Gait, reach: int = 1) -> tuple[Point, float]:
    """Return the best square to move to, and the cost of the path that would remain from there.

    The best square is the cheapest that has a goal in reach, and then the cost is 0. If the move reaches no such
    square, it is the one with the cheapest path left to a goal.
    """
    board, wanted, spots = board_of(who.play.fight.map), 0, 0
    rings, stops = gait.rings(who)
    for at in filter(None, map(position, goals)):
        wanted |= board.of(at)
        spots |= board.in_reach_of(at, reach, stops)
    if not wanted:
        raise Refused("They are not on the map; `place NAME SQUARE` puts them there")
    # A fallen goal does not block its square, but the mover should stop beside it.
    if spots & ~wanted:
        return board.cheapest(rings, spots & ~wanted), 0
    remaining = board.rings(wanted, "flying" if gait.fly else "on foot", inf, until=stops)
    best = remaining[-1] & stops
    return board.cheapest(rings, board.nearest(best or stops, wanted)), len(remaining) - 1 if best else inf


def _ask_where(who: Fighter[Any], fly: bool) -> tuple[Point, Gait]:
    """Ask where to move. Each square is offered with the easiest gait that reaches it, and flights are listed apart."""
    groups = {"": (Gait(), Gait(sprint=True))} if not fly else {}
    if fly or not who.play.rules.cannot_fly(who):
        groups["" if fly else "fly"] = (Gait(fly=True), Gait(sprint=True, fly=True))
    options: dict[tuple[str, Point], Option[tuple[Point | None, Gait]]] = {}
    for group, gaits in groups.items():
        for gait in gaits:
            for at, cost in gait.reach(who).items():
                answer = grid.square(at)
                if gait.sprint:
                    answer += " sprint"
                if gait.fly:
                    answer += " fly"
                zone = "sprint" if gait.sprint else gait.name(who, cost)
                detail = f"{gait.name(who, cost)} {_in_squares(cost)} of {gait.squares(who)}" if cost else "stay here"
                warning = "gives up the combat step" if gait.sprint else ""
                option: Option[tuple[Point | None, Gait]]
                option = Option(answer, (at, gait), grid.square(at), "", detail, warning, group, zone=zone)
                options.setdefault((group, at), option)
    enemies = [one for one in standing_on(who.play).values() if not one.is_ally_of(who) and not one.combatant.hidden]
    closing: list[Option[tuple[Point | None, Gait]]] = [
        Option(f"close {group}".strip(), (None, gaits[0]), "Close in", "c", "on the nearest enemy", group=group)
        for group, gaits in groups.items()
        if enemies
    ]
    to, gait = who.choose("T10", f"Where does {who.name} move?", [*options.values(), *closing])
    return to or closest_to(who, enemies, gait)[0], gait


def pick_square(who: Fighter[Any], words: Words, rule: str, within: int, sighted: bool) -> Point | None:
    """Take or ask for the end of a move with no path, such as a teleport. Return None if the mover has no square."""
    play, start = who.play, position(who)
    if start is None:
        return None
    ground = play.fight.map
    if words:
        to = on_the_map(play, words.word("where"))
        require_room(who, to, aloft=False)
        play.require(grid.distance(start, to) <= within, f"{grid.square(to)} is more than {within} squares away")
        play.require(not sighted or grid.clear_line(ground, start, to), f"{grid.square(to)} is out of sight")
        return to
    near = (at for at in _free_squares(who) if grid.distance(start, at) <= within)
    return _ask_square(who, rule, [at for at in near if not sighted or grid.clear_line(ground, start, at)])


def _free_squares(who: Fighter[Any]) -> list[Point]:
    return grid.free_squares(who.play.fight.map, standing_on(who.play, but=who))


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
