"""P3: where a push or a pull would take someone."""

from contextlib import AbstractContextManager
from typing import Any

from affray.battlefield import areas, grid
from affray.battlefield.board import board_of
from affray.battlefield.grid import Point
from affray.fight.places import others_squares, position
from affray.fight.play import Fighter

Someone = Fighter[Any]


def path_of_a_push(who: Someone, source: Point, source_size: int, squares: int) -> list[Point]:
    """Return the squares that they would enter, away from the source. With fewer than 0 squares, it is a pull."""
    start, size = position(who), who.combatant.size
    if start is None:
        return []
    near, far = grid.nearest_pair(source, source_size, start, size)
    across, down = far[0] - near[0], far[1] - near[1]
    if not (across or down):
        return []
    sign, ground = 1 if squares > 0 else -1, grid.for_size(who.play.fight.map, size)
    board, path, here = board_of(ground), list[Point](), start
    with past_the_unseen(who):
        allies, enemies = others_squares(who, board)
    taken = board.touching(allies | enemies, size)
    for at in areas.straight_line(start, sign * across, sign * down, abs(squares)):
        terrain = grid.terrain(ground, at) or grid.WALL
        if terrain in grid.BLOCKS_MOVE or not board.of(at) & board.step(board.of(here)) & ~taken:
            break
        path.append(here := at)
        if terrain == grid.CHASM or (sign < 0 and near in grid.footprint(at, size)):
            break
    return path


def past_the_unseen(pushed: Someone) -> AbstractContextManager[None]:
    """Within this, nobody unknown to the players is in the way, since a push that stopped would tell of them."""
    play = pushed.play
    unseen = {one.id for one in play.present() if one is not pushed and one.is_secret}
    return play.within(unseen=play.context.unseen | unseen)


def path_of_a_shove(shover: Someone, target: Someone) -> list[Point]:
    source = position(shover)
    return path_of_a_push(target, source, shover.combatant.size, 1) if source else []


def ends_in_a_fall(who: Someone, path: list[Point]) -> bool:
    ground = grid.for_size(who.play.fight.map, who.combatant.size) if path else ()
    is_held_up = who.state == "up" and not who.play.rules.cannot_fly(who)
    return bool(path) and grid.terrain(ground, path[-1]) == grid.CHASM and not is_held_up
