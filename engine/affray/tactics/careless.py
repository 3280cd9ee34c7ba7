"""How a beginner plays a hero: they go for the nearest foe with their best weapon, and think of nothing else."""

from affray.fight.places import out_of_reach, squares_apart
from affray.ruleset.gaits import Gait, closest_to
from affray.tactics.blows import may_strike, with_its_line
from affray.tactics.moves import Moves
from affray.tactics.position import Position
from affray.tactics.ratings import Rating, Way
from affray.tactics.trials import Someone
from affray.tactics.worth import NO_DEED, Plan


def blow_and_move(position: Position, may_move: bool) -> tuple[Plan, Plan | None]:
    """Return the blow, and the move that must come first. Of foes who are as near, they pick the one most hurt."""
    me, moves = position.me, position.moves if may_move else None
    blows = [
        (enemy.who, way)
        for enemy in sorted(position.enemies, key=lambda one: (squares_apart(me, one.who), one.left))
        for way in enemy.takes.ways
        if (me.combatant.routine or _is_obvious(way, enemy.takes)) and may_strike(me, enemy.who, way)
    ]
    for target, way in blows:
        blow = Plan(way.harm, None, target, way.reach, way=way)
        if not out_of_reach(me, target, way.reach):
            return with_its_line(blow), None
        if moves and (spots := moves.spots(target, way.reach) & ~moves.here):
            return NO_DEED, moves.to(*moves.nearest(spots))
    if not (moves and blows and position.side) or moves.stays or moves.is_shy:
        return NO_DEED, None
    return NO_DEED, _advance(moves, position.sides.enemies, max(way.reach for _, way in blows))


def _advance(moves: Moves, enemies: list[Someone], reach: int) -> Plan | None:
    placed = [one for one in enemies if moves.board.places[one.combatant.at]]
    gaits = (*moves.gaits, Gait(sprint=True, fly=moves.gaits[-1].fly)) if placed else ()
    ways = [(*closest_to(moves.me, placed, gait, reach), gait) for gait in gaits]
    if not ways:
        return None
    at, _, gait = min(ways, key=lambda way: way[1])
    return moves.to(at, gait)


def _is_obvious(way: Way, rating: Rating) -> bool:
    return way.deed.is_plain or (way.is_attack and not (way.deed.uses and rating.ways[1:]))
