"""The one way in which the autopilot chooses on a map. Each candidate is a square and a deed, and it scores

    what the deed is worth from that square, less what it costs to end the move there.

`deeds.py` lists the deeds, and `costs.py` the costs. Squares with the same costs are scored together, as one set.

The choice looks no further than the enemy's next turn, which keeps a forecast quick. Only heroes may choose to wait,
since two sides that both waited would never meet.
"""

from collections.abc import Iterable
from math import inf
from operator import itemgetter

from affray.battlefield.board import Squares
from affray.fight.perception import Perception
from affray.fight.turns import is_open
from affray.ruleset.gaits import closest_to
from affray.tactics import maneuvers
from affray.tactics.costs import Cost, blows_at_leavers, costs_of
from affray.tactics.journey import Journey
from affray.tactics.moves import Moves
from affray.tactics.position import Position
from affray.tactics.threats import squares_of
from affray.tactics.trials import Someone
from affray.tactics.worth import NO_DEED, Plan

_COST = itemgetter(1)


class Choice:
    def __init__(self, position: Position, moves: Moves) -> None:
        self._position, self._moves = position, moves
        self._journey, chargers = Journey(position, moves), position.chargers(moves.board, position.side)
        self._costs = [one for one in costs_of(position, moves, self._journey, chargers) if one[0] and one[1]]
        self._for_leaving = list(blows_at_leavers(position, moves))
        self._groups = _by_cost(moves.stops, self._costs + self._for_leaving)
        self._may_wait = bool(chargers) or (not self._journey.goal and (position.me.is_hero or moves.is_shy))

    def best(self, plans: Iterable[Plan]) -> tuple[Plan, Squares]:
        """Return the candidate with the highest score. Its squares are all as good."""
        moves = self._moves
        best, most = (NO_DEED, moves.here), -inf
        for plan in (*plans, NO_DEED):
            squares, cost = _cheapest(self._groups, self._squares_for(plan, moves.stops))
            if plan.worth - cost > most:
                best, most = (plan, squares), plan.worth - cost
        if self._for_leaving and (careful := maneuvers.disengage(moves.me)):
            squares, cost = _cheapest(_by_cost(moves.stops, self._costs), self._squares_for(NO_DEED, moves.stops))
            if -cost > most:
                best, most = (careful, moves.here), -cost
        # A sprint leaves no deed, and no square beyond a run is a gain in itself.
        if most < 0 and (far := self._squares_for(NO_DEED, moves.sprint_stops())):
            squares, cost = _by_cost(far, self._costs + self._for_leaving)[0]
            if -cost > most or (-cost == most and best[0] is NO_DEED and not self._may_wait):
                best = NO_DEED, squares
        return best

    def cheapest(self, among: Squares) -> Cost:
        """Return the best of the squares within a run, and how much more they cost than the best of all."""
        squares, cost = _cheapest(self._groups, among)
        return squares, cost - self._groups[0][1]

    def _is_free(self, plan: Plan) -> bool:
        """Someone who may not wait gets on with the fight, whatever that costs, unless their deed is for another."""
        return self._may_wait or plan.target not in (None, self._moves.me)

    def _squares_for(self, plan: Plan, among: Squares) -> Squares:
        if self._is_free(plan):
            return plan.squares & among
        journey, moves = self._journey, self._moves
        if journey.is_within_a_run:
            return 0 if plan is NO_DEED and is_open(moves.me.play, "combat") else plan.squares & among
        if journey.goal:
            return plan.squares & (journey.onward(among) or among & moves.here)
        enemies = squares_of(moves.board, self._position.sides.enemies)
        is_a_run = among & moves.here
        return plan.squares & (moves.board.nearest(among, enemies) if enemies and is_a_run else is_a_run)

    def move(self, plan: Plan, squares: Squares, then: Plan | None) -> Plan | None:
        """Return the move to one of these equal squares, or None to stay."""
        moves = self._moves
        if not self._is_free(plan):
            squares = self._journey.nearest(squares)
        return None if squares & moves.here else moves.to(*moves.nearest(squares), then)


def _by_cost(squares: Squares, costs: Iterable[Cost]) -> list[Cost]:
    """Divide the squares into groups that each have one total cost, the cheapest first."""
    groups = [(squares, 0.0)]
    for inside, cost in costs:
        if not inside & squares:
            continue
        divided = []
        for group, total in groups:
            if part := group & inside:
                divided.append((part, total + cost))
            if part != group:
                divided.append((group ^ part, total))
        groups = divided
    groups.sort(key=_COST)
    return groups


def _cheapest(groups: list[Cost], among: Squares) -> Cost:
    found, least = 0, inf
    for group, cost in groups:
        if cost > least:
            break
        if group & among:
            found, least = found | group & among, cost
    return found, least


def follow_the_lead(me: Someone, moves: Moves) -> Plan | None:
    """With no enemy in sight, return the move toward the square where their side last knew of one."""
    lead = moves.board.places[Perception(me.play.fight, me.combatant.side).recorded.lead]
    if moves.stays or moves.is_shy or not lead or lead & moves.here:
        return None
    at, left = closest_to(me, [moves.board.first(lead)], gait := moves.gaits[0], reach=0)
    return moves.to(at, gait) if left < inf else None
