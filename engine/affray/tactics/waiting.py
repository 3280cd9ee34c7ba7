"""Letting the enemy come. Only one side may choose to, or neither would ever move, so only heroes do."""

from functools import lru_cache
from itertools import islice
from math import inf

from affray.battlefield.board import Board, Squares
from affray.battlefield.grid import Point
from affray.fight.places import position
from affray.ruleset.gaits import Gait
from affray.tactics.exposure import squares_of
from affray.tactics.footwork import RUN, Footwork, Move
from affray.tactics.ratings import SHOT, rating_of
from affray.tactics.trials import Someone

_MOST_POSTS = 8
_CLEAR_GAIN = 1.25
"""A post must improve the ratio of the two sides' harm by this factor, since the figures for it are rough."""
_FOR_A_TURN_UNDER_FIRE = 0.7
"""The share of the enemy's lead in shooting that waiting is taken to cost. It was fitted to random fights."""

_narrow = lru_cache(maxsize=3)(Board.narrow)


def should_wait(footwork: Footwork) -> bool:
    """Return whether the enemy is on its way, has reached nobody yet, and is losing the exchange of shots."""
    exposure = footwork.exposure
    if not exposure.chargers or exposure.side & exposure.danger:
        return False
    return _own_shooting(footwork) > _enemy_shooting(footwork) and _can_chargers_come(footwork)


def quietest(footwork: Footwork, among: Squares) -> tuple[Squares, float]:
    """Return the squares that give the fewest blows to enemies who could otherwise reach nobody in their next turn.

    With them comes the harm that waiting would save, which is 0 unless some enemy is coming anyway.
    """
    exposure, me = footwork.exposure, footwork.me
    roused = [one for one in exposure.unready if exposure.threatened_by(one) & among] if exposure.chargers else ()
    if not (roused and _can_chargers_come(footwork)):
        return among, 0
    harm = 0.0
    for enemy in sorted(roused, key=lambda one: -rating_of(one, me).harm):
        if clear := among & ~exposure.threatened_by(enemy):
            among = clear
        else:
            harm += rating_of(enemy, me).harm
    shots_lost = harm and _enemy_shooting(footwork) - _own_shooting(footwork)
    # Waiting means one more turn under fire, unless the rest of the side needs that turn to get there.
    if shots_lost > 0 and not _is_ahead_of_the_rest(footwork, among):
        harm = max(harm - _FOR_A_TURN_UNDER_FIRE * shots_lost, 0)
    return among, harm


def _is_ahead_of_the_rest(footwork: Footwork, squares: Squares) -> bool:
    """Return whether they have allies who fight at close quarters, and none could get near the squares in a turn."""
    beside, rival = footwork.board.grown(squares), footwork.enemies[0]
    allies = [one for one in footwork.allies if one is not footwork.me and position(one)]
    rest = [one for one in allies if rating_of(one, rival).reach < SHOT]
    gaits = ((one, gait) for one in rest for gait in (RUN, Gait(sprint=True, fly=not one.play.rules.cannot_fly(one))))
    return bool(rest) and not any(gait.rings(one)[1] & beside for one, gait in gaits)


def _own_shooting(footwork: Footwork) -> float:
    return sum(rating_of(one, footwork.enemies[0]).shooting for one in footwork.allies)


def _enemy_shooting(footwork: Footwork) -> float:
    return sum(rating_of(one, footwork.me).shooting for one in footwork.enemies if not footwork.exposure.is_idle(one))


def _sure_to_come(footwork: Footwork) -> list[Someone]:
    """A charger who can also shoot is not waited for, since they may never come."""
    return [one for one in footwork.exposure.chargers if not rating_of(one, footwork.me).shooting]


def _can_chargers_come(footwork: Footwork) -> bool:
    board, exposure = footwork.board, footwork.exposure
    coming = squares_of(board, _sure_to_come(footwork))
    return bool(coming and board.rings(coming, "on foot", inf, until=exposure.side)[-1] & exposure.side)


def post(footwork: Footwork, instead_of: Point | None) -> tuple[Move, bool] | None:
    """Return a square that beats the planned one since few can attack there, and whether only they are exposed."""
    board, me, here = footwork.board, footwork.me, footwork.here
    narrow = _narrow(board)
    if not narrow or len(footwork.enemies) < 2 or footwork.stays or footwork.is_shy:
        return None
    walkers = [one for one in _sure_to_come(footwork) if one.play.rules.cannot_fly(one)]
    if len(walkers) < 2:
        return None
    starts, taken, rival = squares_of(board, walkers), footwork.exposure.friends, walkers[0]
    posts = here | (narrow & footwork.runs[0][2] if rating_of(me, rival).reach < SHOT else 0)
    if _front(board, starts, taken, posts, len(walkers)) is None:
        return None
    threats = {one.id: rating_of(one, me).harm for one in footwork.enemies}
    on_foot = sum(threats[one.id] for one in walkers)
    ratings = [(one, rating_of(one, rival)) for one in footwork.allies]
    if not on_foot:
        return None

    def odds(square: Squares) -> tuple[float, bool]:
        """Return the harm that the side would do for each point that it takes, once the enemy has come up."""
        front = _front(board, starts, taken | square, 0, len(walkers))
        if front is None:
            return sum(rating.harm for _, rating in ratings) / sum(threats.values()), False
        at_the_front = board.grown(front)
        places = ((square if one is me else board.places[one.combatant.at], rating) for one, rating in ratings)
        deals = sum(rating.harm if place & at_the_front else rating.shooting for place, rating in places)
        takes = sum(threats.values()) - on_foot * (1 - front.bit_count() / len(walkers))
        return deals / (takes + 1e-9), bool(front) and not taken & at_the_front

    planned = odds(board.of(instead_of) if instead_of else here)[0]
    nearest = islice((at for ring in footwork.runs[0][1] for at in board.each(ring & posts)), _MOST_POSTS)
    (best, is_alone), at = max(((odds(board.of(at)), at) for at in nearest), key=lambda one: one[0][0])
    is_as_good_here = instead_of is None and board.of(at) == here and is_alone
    return ((at, RUN), is_alone) if best > _CLEAR_GAIN * planned or is_as_good_here else None


@lru_cache(maxsize=4096)
def _front(board: Board, enemies: Squares, defenders: Squares, blocked: Squares, enough: int) -> Squares | None:
    """Return the squares beside the defenders that the enemies can get to, or None if there is room for `enough`."""
    beside, free, reached = board.grown(defenders), board.walkable & ~(defenders | blocked), enemies
    while (reached & beside).bit_count() < enough:
        if not (further := board.step(reached) & free & ~reached):
            return reached & beside
        reached |= further
    return None
