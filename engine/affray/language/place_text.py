"""M7: reads a place, which is a square, a rectangle or a room's name."""

from typing import Any

from affray.base.errors import Refused
from affray.base.text import begins, begins_later_word, hint, quote_value
from affray.battlefield import areas, grid
from affray.battlefield.board import Squares
from affray.fight.places import on_the_map
from affray.fight.play import Play
from affray.language.scope import Scope
from affray.language.tokens import Tokens, unknown


def take_room(words: Tokens, scope: Scope) -> str | None:
    if not scope.rooms:
        return None
    spellings = {f"{article}{name}": name for article in ("the ", "room ", "") for name in scope.rooms}
    spellings |= {name[4:]: name for name in scope.rooms if name.lower().startswith("the ")}
    return spellings.get(words.take(spellings) or "")


def read_place(words: Tokens, scope: Scope) -> str:
    if room := take_room(words, scope):
        return room
    place = words.word("which square, two corners such as a1-c3" + ", or which room" * bool(scope.rooms))
    if words.peek().lower() in ("to", "-") and grid.is_square(words.peek(1)) and grid.is_square(place):
        words.skip()
        place += f"-{words.word('the other corner')}"
    place = place.replace("–", "-")
    if scope.rooms and not (grid.is_square(place) or areas.is_rectangle(place)):
        fits = [name for name in scope.rooms if begins(name, place) or begins_later_word(name, place)]
        if len(fits) == 1:
            return fits[0]
        raise unknown(f"{quote_value(place)} is no square, rectangle or room", place, scope.rooms)
    return place.lower()


def squares_named(play: Play[Any], place: str) -> Squares:
    """Return the squares of a place, or refuse one that is not on the map."""
    field = play.fight.field
    if play.by_a_player and not (grid.is_square(place) or areas.is_rectangle(place)):
        # The names of rooms are the GM's secret, and so is whether there are any.
        raise Refused(f"{quote_value(place)} is not a square; give one such as `c3`")
    if field.map and not field.rectangles_of(place) and field.rooms:
        names = [one.name for one in field.rooms]
        raise Refused(f"There is no room called {quote_value(place)}; {hint(place, names)}")
    for corner in () if field.room_named(place) else place.split("-", 1):
        on_the_map(play, corner)
    if field.map and not field.squares_of(place):
        raise Refused(f"{quote_value(place)} is no longer on the map")
    return field.squares_of(place)
