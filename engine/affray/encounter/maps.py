"""An encounter's map, and whether its combatants can stand where it puts them."""

from collections.abc import Iterable, Iterator, Sequence

from affray.base import limits, values
from affray.base.text import clean, quote_value
from affray.base.values import BadValue
from affray.battlefield import grid
from affray.fight.places import IN_THE_WAY, no_room_for
from affray.fight.state import Combatant, Fight
from affray.fight.temperament import destinations
from affray.ruleset.registry import read_only_play


@values.written_as(values.list_of(values.text))
def read_map(raw: object) -> grid.Map:
    """Read a map's rows. Spaces between squares are allowed, since many people type them to keep a map square."""
    rows = tuple(row for line in values.text(raw).split("\n") if (row := _squares_in(line)))
    if len(rows) > limits.MAP_SIDE or any(len(row) > limits.MAP_SIDE for row in rows):
        raise BadValue(f"is over the limit of {limits.MAP_SIDE} × {limits.MAP_SIDE} squares; make it smaller")
    for number, row in enumerate(rows, 1):
        if unknown := next((kind for kind in row if kind not in grid.TERRAIN.values()), None):
            known = ", ".join(f"{sign} {name}" for name, sign in grid.TERRAIN.items())
            raise BadValue(f"has {quote_value(unknown)} in row {number}; use {known}, and place combatants with `at`")
        if len(row) != len(rows[0]):
            raise BadValue(f"has {len(row)} squares in row {number} and {len(rows[0])} in row 1; make the rows even")
    return rows


def _squares_in(line: str) -> str:
    return clean(line).replace(" ", "").replace("…", "...")


def redrawn(written: object, rows: grid.Map) -> str | list[str]:
    """Return a map's value with these rows, in the form and with the spacing that it has now."""
    lines = written.split("\n") if isinstance(written, str) else list(written) if isinstance(written, list) else []
    places = [place for place, line in enumerate(lines) if _squares_in(str(line))]
    if not places:
        return "".join(f"{row}\n" for row in rows)
    more = [_redrawn_row(lines[places[-1]], row) for row in rows[len(places) :]]
    lines[places[-1] + 1 : places[-1] + 1] = more
    for number, place in reversed(list(enumerate(places))):
        lines[place : place + 1] = [_redrawn_row(lines[place], row) for row in rows[number : number + 1]]
    return lines if isinstance(written, list) else "\n".join(lines)


def _redrawn_row(line: str, row: str) -> str:
    if _squares_in(line) == row:
        return line
    line = line.replace("…", "...")
    if len(_squares_in(line)) == len(row):
        squares = iter(row)
        return "".join(next(squares) if _squares_in(one) else one for one in line)
    return line.replace(line.strip(), (" " if " " in line.strip() else "").join(row))


def misplacements(fight: Fight, everyone: Iterable[Combatant]) -> Iterator[str]:
    """Yield a message for each combatant in `fight` who cannot stand on their square.

    `fight` holds only the combatants of one `[[combatant]]` table. `everyone` is the whole encounter's combatants.
    """
    rows = fight.map
    placed = [(one, grid.point(one.at)) for one in reversed(list(everyone)) if one.at]
    first_on_square = {square: one for one, at in placed for square in grid.footprint(at, one.size)}
    for fighter in read_only_play(fight).everyone():
        one = fighter.combatant
        if not rows or one.at is None:
            continue
        at = grid.point(one.at)
        terrain = grid.terrain(grid.for_size(rows, one.size), at)
        other = next((it for it in grid.footprint(at, one.size) if first_on_square[it] is not one), None)
        if terrain is None:
            yield f"`{one.at}` is off the map, which runs from a1 to {grid.last_square(rows)}"
        elif terrain in grid.BLOCKS_MOVE or (terrain == grid.CHASM and fighter.play.rules.cannot_fly(fighter)):
            problem = no_room_for(one, f"`{one.at}`") if one.size > 1 else f"`{one.at}` is {IN_THE_WAY[terrain]}"
            yield f"{problem}; put {one.name} on another square"
        elif other:
            holder = first_on_square[other].name
            yield f"{holder} is already on `{grid.square(other)}`; put {one.name} on another square"
        for square in destinations(one.temperament):
            if (grid.terrain(rows, grid.point(square)) or grid.WALL) in (grid.WALL, grid.BARS):
                yield f"{one.name} runs for `{square}`, where nobody can stand; give another square"


def checked_party_squares(squares: Sequence[str], rows: grid.Map) -> tuple[str, ...]:
    if squares and not rows:
        raise BadValue("`party_at` gives squares, and there is no `map`; add one, or leave `party_at` out")
    for square in squares:
        terrain = grid.terrain(rows, grid.point(square))
        if terrain is None:
            raise BadValue(f"`{square}` is off the map, which runs from a1 to {grid.last_square(rows)}")
        if terrain not in grid.ON_FOOT:
            raise BadValue(f"`{square}` is {IN_THE_WAY[terrain]}; start the party elsewhere")
    return tuple(squares)
