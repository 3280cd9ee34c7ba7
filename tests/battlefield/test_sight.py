"""What is seen from a square."""

from hypothesis import given, settings
from hypothesis import strategies as st

from affray.battlefield import grid
from affray.battlefield.board import Board

maps = st.integers(1, 12).flatmap(
    lambda width: st.lists(st.text("....#+|", min_size=width, max_size=width), min_size=1, max_size=12)
)


@settings(max_examples=300)
@given(maps, st.integers(0, 143), st.sampled_from([1, 3, 100]))
def test_the_squares_in_sight_are_exactly_those_that_a_shot_has_a_line_to(rows, place, reach):
    board = Board(tuple(rows))
    squares = list(board.each(board.whole))
    at = squares[place % len(squares)]
    wanted = [one for one in squares if grid.distance(at, one) <= reach and grid.clear_line(board.ground, at, one)]
    assert list(board.each(board.sight(at, reach))) == wanted
