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
    if not (walkers and (walkers[1:] or position.friends)):
        return
    starts, rival, friends = squares_of(board, walkers), walkers[0], position.friends
    room = max(len(walkers), 2)
    posts = here | _narrow(board) & moves.stops
    if _front(board, starts, friends, posts, room) is None:
        return
    their_harm, their_point = sum(rating_of(one, me).harm for one in walkers), position.valuation.point_of(rival)
    point = position.valuation.point_of(me)
    others = [one for one in position.sides.allies if one is not me]
    ratings = [(board.places[one.combatant.at], rating_of(one, rival)) for one in others]

    def gain(post: Squares) -> tuple[Squares, float] | None:
        """Return the squares that the enemy could not get beside, and the blows kept off less the blows lost."""
        if (found := _front(board, starts, friends | post, 0, room)) is None:
            return None
        (front, open_ground), everyone = found, (*ratings, (post, rating_of(me, rival)))
        lost = sum(rating.harm - rating.shooting for at, rating in everyone if not at & board.grown(front))
        saved = their_harm * max(1 - front.bit_count() / len(walkers), 0)
        return ~board.grown(open_ground), _TURNS_AT_A_POST * (saved * point - lost * their_point)

    # If friends hold the place already, a post in front of them is judged beside theirs.
    behind, held = (friends and gain(0)) or (0, 0)
    yield behind, max(held, 0)
    posts &= ~behind if behind or rating_of(me, rival).reach < SHOT else here
    for _ in range(_MOST_POSTS):
        if posts:
            posts ^= (post := board.of(moves.nearest(posts)[0]))
            if found := gain(post):
                yield post, found[1] - min(held, 0) if behind else max(found[1], 0)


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
