"""Holding a doorway, or any place so narrow that only some of the enemy can strike."""

from collections.abc import Iterator
from functools import lru_cache

from affray.battlefield.board import Board, Squares
from affray.tactics.moves import Moves
from affray.tactics.position import Position
from affray.tactics.ratings import SHOT, rating_of
from affray.tactics.threats import going_of, squares_of
from affray.tactics.trials import Someone

_TURNS_AT_A_POST = 1.5
"""A post that is given up is hard to get back, so it counts for more than the one turn."""
_MOST_POSTS = 8
_narrow = lru_cache(maxsize=8)(Board.narrow)


def worth_holding(position: Position, moves: Moves, chargers: list[Someone]) -> Iterator[tuple[Squares, float]]:
    """Yield the squares that would keep more of the enemy from striking than of their own side, with the worth."""
    me, board, here = position.me, moves.board, moves.here
    walkers = [one for one in chargers if going_of(one) == "on foot"] if _narrow(board) else []
    if len(walkers) < 2:
        return
    starts, rival, friends = squares_of(board, walkers), walkers[0], position.friends
    posts = here | (_narrow(board) & moves.stops if rating_of(me, rival).reach < SHOT else 0)
    if _front(board, starts, friends, posts, len(walkers)) is None:
        return
    their_harm, their_point = sum(rating_of(one, me).harm for one in walkers), position.valuation.point_of(rival)
    point = position.valuation.point_of(me)
    others = [one for one in position.sides.allies if one is not me]
    ratings = [(board.places[one.combatant.at], rating_of(one, rival)) for one in others]

    def gain(post: Squares) -> tuple[Squares, float]:
        """Return the squares that the enemy could not get beside, and the worth of the blows that are kept off."""
        if (found := _front(board, starts, friends | post, 0, len(walkers))) is None:
            return 0, 0
        (front, open_ground), everyone = found, (*ratings, (post, rating_of(me, rival)))
        lost = sum(rating.harm - rating.shooting for at, rating in everyone if not at & board.grown(front))
        saved = their_harm * (1 - front.bit_count() / len(walkers))
        return ~board.grown(open_ground), _TURNS_AT_A_POST * max(saved * point - lost * their_point, 0)

    behind, worth = gain(0) if friends else (0, 0)
    yield behind, worth
    posts &= ~behind
    for _ in range(_MOST_POSTS):
        if posts:
            posts ^= (post := board.of(moves.nearest(posts)[0]))
            yield post, gain(post)[1]


@lru_cache(maxsize=4096)
def _front(
    board: Board, enemies: Squares, defenders: Squares, blocked: Squares, enough: int
) -> tuple[Squares, Squares] | None:
    """Return the squares beside the defenders that the enemies can get to, and all that they can.

    Return None if there is room beside the defenders for `enough`.
    """
    beside, free, reached = board.grown(defenders), board.walkable & ~(defenders | blocked), enemies
    while (reached & beside).bit_count() < enough:
        if not (further := board.step(reached) & free & ~reached):
            return reached & beside, reached
        reached |= further
    return None
