"""Moving (T10). On a map, a move takes the cheapest path. With no map, it is only a note."""

from collections.abc import Iterable
from functools import lru_cache
from math import inf
from typing import Any, Literal

from msgspec import Struct

from affray.base.errors import Refused
from affray.base.text import fold, quote_value
from affray.battlefield import grid
from affray.battlefield.board import Board, Going, Rings, Squares, board_of, cost_in
from affray.battlefield.grid import Point
from affray.fight.events import Stepped
from affray.fight.places import on_the_map, others_squares, position, put_near, require_room, standing_on
from affray.fight.play import Fighter, Play
from affray.fight.questions import Option
from affray.language.words import Words
from affray.ruleset.command import Command, names
from affray.ruleset.leftovers import rest_as_text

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
    "sprint": ("sprint", "sprints", "sprinting", "dash", "dashes", "dashing", "at a sprint", "full speed"),
    "fly": ("fly", "flies", "flying", "flight", "by air"),
}
_GAIT_OF = {word: gait for gait, words in _GAIT_WORDS.items() for word in words}
_KEYWORDS = (*_GAIT_OF, "teleport", "teleports", "teleporting", "attack", "force", "via")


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


def move(play: Play[Any], words: Words, fly: bool = False) -> None:
    who = play.actor
    if not words and position(who):
        go(who, *_ask_where(who, fly))
    elif not words and play.fight.map:
        go(who, _ask_square(who, "T10", _free_squares(who)), Gait())
    elif not (play.fight.map and _move_on_the_map(who, words.copy(), fly)):
        _move_as_a_note(who, words, fly)


def _move_on_the_map(who: Fighter[Any], words: Words, fly: bool) -> bool:
    """Move to the destination that the words give, or return False if there is none. The gait may be on either side."""
    play = who.play
    if grid.is_square(only_word := words.peek_rest()):
        # The autopilot gives most moves, and gives them in this form.
        go(who, on_the_map(play, only_word), Gait(fly=fly))
        return True
    gait_words = _take_gait_words(words)
    preposition = words.take(_PREPOSITIONS)
    goal = _goal(who, words, preposition)
    if goal is None:
        return False
    gait_words += _take_gait_words(words)
    gait, gaits = _gait_for(who, goal, gait_words, fly), [_GAIT_OF[word] for word in gait_words]
    to = closest_to(who, [goal], gait)[0] if isinstance(goal, Fighter) else goal
    if "walk" in gaits and not gait.fly and gait.name(who, gait.reach(who).get(to)) != "walk":
        play.warn(f"{grid.square(to)} is too far for a `walk`, so {who.name} goes faster")
    elif "run" in gaits and gait.sprint:
        play.warn("Both `run` and `sprint` are given, and this is a sprint")
    words.take([","])
    go(
        who,
        to,
        gait,
        rest_as_text(play, words, "the note", keywords=_KEYWORDS, follows_names=isinstance(goal, Fighter)),
    )
    return True


def _take_gait_words(words: Words) -> list[str]:
    taken = []
    while word := words.take(_GAIT_OF):
        taken.append(word)
    return taken


def _gait_for(who: Fighter[Any], goal: Fighter[Any] | Point, gait_words: list[str], fly: bool) -> Gait:
    """Return the gait that the words ask for.

    `sprint` and `fly` are always obeyed. Another word, such as `dashing`, may be only description. So it never gets a
    move refused because the mover cannot fly, and never costs the combat step when a run would do.
    """
    word_for = {_GAIT_OF[word]: word for word in gait_words}
    fly = fly or "fly" in gait_words
    if "fly" in word_for and not fly:
        if grounded := who.play.rules.cannot_fly(who):
            who.play.warn(f"{grounded}, so `{word_for['fly']}` is not used")
        fly = not grounded
    if "sprint" in word_for and "sprint" not in gait_words and _can_reach(who, goal, Gait(fly=fly)):
        who.play.warn(
            f"`{word_for['sprint']}` is not used: {who.name} gets there without a sprint, and keeps the combat step. "
            "The word `sprint` always sprints"
        )
        return Gait(fly=fly)
    return Gait("sprint" in word_for, fly)


def _can_reach(who: Fighter[Any], goal: Fighter[Any] | Point, gait: Gait) -> bool:
    if isinstance(goal, Fighter):
        return closest_to(who, [goal], gait)[1] == 0
    return position(who) is None or goal in gait.reach(who)


def _goal(who: Fighter[Any], words: Words, preposition: str | None) -> Fighter[Any] | Point | None:
    """Take the square or the combatant to move to, if one comes next."""
    play = who.play
    named = words.copy().whole_name(play) if preposition and position(who) else None
    if grid.is_square(typed := words.peek()) and not named:
        return on_the_map(play, words.word("where"))
    if not (preposition and position(who)):
        return None
    could_be_a_square = grid.is_square(typed) and grid.terrain(play.fight.map, grid.point(typed))
    if named and could_be_a_square and fold(named.name) == fold(typed):
        play.warn(f"{quote_value(typed)} is taken as the square; for the combatant, put the name in quotes")
        return on_the_map(play, words.word("where"))
    try:
        return words.fighter(play)
    except Refused:
        # After `to`, an unknown name is probably mistyped. After other words it is a note: `towards the door`.
        if preposition == "to":
            raise
        return None


def _move_as_a_note(who: Fighter[Any], words: Words, fly: bool) -> None:
    play = who.play
    if play.fight.map:
        play.warn(
            f"{quote_value(words.peek_rest())} is only a note, and {who.name} has not moved on the map. "
            "To move on the map, type `move SQUARE` or `move to NAME`; `place NAME SQUARE` moves anyone"
        )
        note = words.rest()
    else:
        note = rest_as_text(play, words, "the note (this fight has no map)", names=False)
    if fly:
        _require_flight(who)
    play.tell("T1", who, f" {'flies' if fly else 'moves'}" + (f": {note}" if note else ""))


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
    if gait.sprint and play.out_of_turn is None and play.fight.step == "combat":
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
)
