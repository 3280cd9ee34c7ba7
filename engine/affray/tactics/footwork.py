"""Where on the map a combatant should stand, once they know what they want to do."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from math import inf

from affray.fight import grid
from affray.fight.board import Board, Rings, Squares, board_of
from affray.fight.grid import Point
from affray.fight.places import others_squares, position
from affray.fight.temperament import HOLDS, KEEPS_AWAY
from affray.ruleset.movement import Gait, closest_to
from affray.tactics.exposure import Exposure, ground_of, hazards_of, within_a_charge
from affray.tactics.ratings import SHOT, Rating, Someone, rating_of
from affray.tactics.worth import Plan

_RUN, _FLY = Gait(), Gait(fly=True)
_MOST_POSTS, _MOST_GOALS = 8, 4
_CLEAR_GAIN = 1.25
"""A post must improve the ratio of the two sides' harm by this factor, since the figures for it are rough."""
_WHILE_RUNNING = 2
"""How many times safer it is to shoot on the run, for someone who cannot get clear in this turn but soon will."""
_OUT_OF_REACH = 0.02
"""The share of its harm that an attack is worth, while it cannot be brought to bear."""

Move = tuple[Point, Gait]
_narrow = lru_cache(maxsize=3)(Board.narrow)


class Footwork:
    def __init__(self, me: Someone, allies: Sequence[Someone], enemies: Sequence[Someone]) -> None:
        self._me, self._allies, self._enemies = me, allies, enemies
        self._board = board_of(me.play.fight.map)
        self._here = self._board.places[me.combatant.at]
        habits = me.combatant.temperament
        self._stays, self._is_shy = HOLDS in habits, KEEPS_AWAY in habits
        self._exposure = Exposure(self._board, me, enemies)
        # These are found when they are first needed.
        self._known_runs: list[tuple[Gait, Rings, Squares]] = []
        self._known_chargers: list[Someone] | None = None
        self._known_danger: Squares | None = None

    @property
    def _runs(self) -> list[tuple[Gait, Rings, Squares]]:
        if not self._known_runs:
            me = self._me
            for gait in (_RUN,) if me.play.rules.cannot_fly(me) else (_RUN, _FLY):
                self._known_runs.append((gait, *(([self._here], self._here) if self._stays else gait.rings(me))))
        return self._known_runs

    @property
    def _stops(self) -> Squares:
        runs = self._runs
        return runs[0][2] | runs[-1][2]

    def spots(self, target: Someone, reach: int) -> Squares:
        """Return the squares within a run from which the target would be in reach."""
        if (at := position(target)) is None:
            return self._here
        among = self._here if self._is_shy and reach < SHOT else self._stops
        return self._board.in_reach_of(at, reach, among) & ~self._board.of(at)

    def _move_among(self, squares: Squares) -> Move:
        gait, rings, _ = next(run for run in self._runs if run[2] & squares)
        return self._board.cheapest(rings, squares), gait

    def ways_to_reach(self, enemies: Sequence[Someone], reach: int) -> dict[Point, Someone]:
        """Return the nearest square that has each enemy in reach, with that enemy, if it takes a move to get there."""
        goals: dict[Point, Someone] = {}
        for enemy in enemies:
            if len(goals) < _MOST_GOALS and (spots := self.spots(enemy, reach)) and not spots & self._here:
                goals.setdefault(self._move_among(spots)[0], enemy)
        return goals

    def move_for(self, target: Someone, reach: int, is_in_reach: bool, is_careful: bool) -> Move | None:
        """Return the move that brings the target into reach. Someone who shoots steps out of reach of a charge."""
        wants_room = reach >= SHOT and (is_careful or self._is_shy) and not self._stays
        kept_off = self._exposure.kept_off if reach > 1 and (is_careful or self._is_shy) else ()
        if is_in_reach and not (kept_off or (wants_room and self._here & self._danger)):
            return None
        spots = self.spots(target, reach)
        for enemy in self._enemies if kept_off and spots else ():
            if enemy.id in kept_off:
                spots = self._exposure.safest(enemy, spots, 0)[0]
        if wants_room and spots & ~self._danger:
            spots &= ~self._danger
        elif wants_room and spots and self._danger and self._keeps_running:
            spots = self._furthest(spots)
        return self._move_among(spots) if spots and not spots & self._here else None

    @property
    def has_enemies_kept_off(self) -> bool:
        return bool(self._exposure.kept_off)

    def is_idle(self, enemy: Someone) -> bool:
        """Return whether the enemy can do nothing until someone comes to them."""
        exposure = self._exposure
        return enemy.id in exposure.kept_off and not exposure.threatened_by(enemy) & self._squares_of(self._allies)

    def safety(self, target: Someone | None, reach: int) -> float:
        """Return how many times safer they could be with the target in reach, than where every enemy does their worst.

        With no target, they stay where they are.
        """
        me = self._me
        if self._is_shy and reach >= SHOT:
            return 1 / _OUT_OF_REACH
        spots = self.spots(target, reach) if target and target is not me else self._here
        others = self._squares_of(self._allies) & ~self._here
        safety = self._exposure.safety(spots, self._enemies, others) if spots else 1
        return _WHILE_RUNNING if safety < _WHILE_RUNNING and reach >= SHOT and self._can_get_clear(others) else safety

    def _can_get_clear(self, allies: Squares) -> bool:
        """Return whether running would leave every enemy behind in a later turn, with no ally for them to turn on."""
        if len(self._chargers) < len(self._enemies) or not self._keeps_running or allies & self._danger:
            return False
        return bool(ground_of(self._board, self._me) & ~self._danger)

    def clear_of_hazards(self, move: Move | None, plan: Plan | None, may_wait: bool) -> Move | None:
        """If the move ends where an event does harm, return the nearest that does not, with the target in reach.

        Someone who `may_wait` lets a charger come out to them.
        """
        board, hazards = self._board, hazards_of(self._me.play.fight, self._board)
        end = board.of(move[0]) if move else self._here
        if self._stays or not end & hazards:
            return move
        if move and move[1].sprint:
            clear = move[1].rings(self._me)[1] & ~hazards
            return (board.first(board.nearest(clear, end)), move[1]) if clear else move
        spots = self.spots(plan.target, plan.reach) if plan and plan.target else 0
        clear = (spots if end & spots else self._stops) & ~hazards
        if not clear and may_wait and plan and plan.target in self._chargers and not self._exposure.kept_off:
            clear = self._stops & ~hazards
        return self._move_among(board.nearest(clear, end)) if clear else move

    def must_go_to(self, enemy: Someone, reach: int) -> bool:
        """Return whether the enemy will not come, and only more than a run would bring them into reach."""
        at = position(enemy)
        if at is None or self._stays or self._is_shy or enemy in self._chargers or self.spots(enemy, reach):
            return False
        return bool(self._board.in_reach_of(at, reach, ground_of(self._board, self._me)) & ~self._board.of(at))

    def _furthest(self, squares: Squares) -> Squares:
        near = others_squares(self._me, self._board)[1]
        while near and squares & ~(wider := self._board.grown(near)):
            near = wider
        return squares & ~near

    def approach(self, goals: Sequence[Someone], reach: int, may_sprint: bool = True) -> Move | None:
        """Return the move toward enemies who are beyond a run. A sprint is used only if it gains on a run."""
        me = self._me
        if self._stays:
            return None
        if self._is_shy and reach < SHOT:
            return self._move_among(self._furthest(self._stops)) if self._here & self._danger else None
        gaits = [run[0] for run in self._runs]
        moves: list[tuple[float, int, Point, Gait]] = []
        for gait in (*gaits, Gait(sprint=True, fly=gaits[-1].fly)) if may_sprint else gaits:
            at, still_to_go = closest_to(me, goals, gait, reach)
            moves.append((still_to_go, len(moves), at, gait))
        *_, at, gait = min(moves)
        return at, gait

    @property
    def _chargers(self) -> list[Someone]:
        """The enemies who must come close to do their worst, and who will."""
        if self._known_chargers is None:
            places, me = self._board.places, self._me
            self._known_chargers = [
                one
                for one in self._enemies
                if (known := one.combatant).speed
                and places[known.at]
                and not (HOLDS in known.temperament or KEEPS_AWAY in known.temperament)
                and rating_of(one, me).reach < SHOT
            ]
        return self._known_chargers

    @property
    def _keeps_running(self) -> bool:
        """Whether they mean to keep away, or are quick enough to stay ahead of every charger."""
        speed, kept_off = self._me.combatant.speed, self._exposure.kept_off
        return self._is_shy or all(one.combatant.speed < speed or one.id in kept_off for one in self._chargers)

    @property
    def _danger(self) -> Squares:
        """The squares that a charger could attack in their next turn."""
        if self._known_danger is None:
            board, chargers = self._board, self._chargers
            allies = self._squares_of(self._allies) & ~self._here
            run = 2 * max([one.combatant.speed for one in chargers], default=0)
            self._known_danger = within_a_charge(board, self._squares_of(chargers), run, allies)
        return self._known_danger

    def _squares_of(self, fighters: Sequence[Someone]) -> Squares:
        squares, places = 0, self._board.places
        for one in fighters:
            squares |= places[one.combatant.at]
        return squares

    def usable(self, rating: Rating) -> float:
        """Return the most harm that these ways could do in the next turn, if the enemy stayed or charged.

        Harm that can be done in safety counts for more, if they can stay ahead of every charger.
        """
        for way in rating.ways:
            near = next((one for one in self._enemies if self.spots(one, way.reach)), None)
            if near or self._here & self._danger:
                safety = self.safety(near, way.reach) if near and self._keeps_running else 1
                return max(way.harm * safety, _OUT_OF_REACH * rating.harm)
        return _OUT_OF_REACH * rating.harm

    # Waiting for the enemy. Only one side may choose to, or neither would ever move, so only heroes do.

    def should_wait(self) -> bool:
        """Return whether the enemy is on its way, has reached nobody yet, and is losing the exchange of shots."""
        rival = self._enemies[0]
        ours = sum(rating_of(one, rival).shooting for one in self._allies)
        if not self._chargers or ours <= sum(rating_of(one, self._me).shooting for one in self._enemies):
            return False
        return self._is_enemy_on_its_way()

    def short_of_a_charge(self, move: Move) -> Move:
        """Return a shorter move, if this one would give the first blow to an enemy who is coming anyway."""
        board, me = self._board, self._me
        if not board.of(move[0]) & self._danger or any(rating_of(one, me).shooting for one in self._enemies):
            return move
        if not self._is_enemy_on_its_way():
            return move
        return self._move_among(board.nearest(self._stops & ~self._danger, board.of(move[0])))

    def _is_enemy_on_its_way(self) -> bool:
        allies = self._squares_of(self._allies)
        if allies & self._danger:
            return False
        return bool(self._board.rings(self._squares_of(self._chargers), "on foot", inf, until=allies)[-1] & allies)

    def post(self, instead_of: Point | None) -> tuple[Move, bool] | None:
        """Return a square that beats the planned one since few can attack there, and whether only they are exposed."""
        board, me = self._board, self._me
        narrow = _narrow(board)
        if not narrow or len(self._enemies) < 2 or self._stays or self._is_shy:
            return None
        walkers = [one for one in self._chargers if one.play.rules.cannot_fly(one)]
        if len(walkers) < 2:
            return None
        starts, taken, rival = self._squares_of(walkers), self._squares_of(self._allies) & ~self._here, walkers[0]
        posts = self._here | (narrow & self._runs[0][2] if rating_of(me, rival).reach < SHOT else 0)
        if _front(board, starts, taken, posts, len(walkers)) is None:
            return None
        threats = {one.id: rating_of(one, me).harm for one in self._enemies}
        on_foot = sum(threats[one.id] for one in walkers)
        ratings = [(one, rating_of(one, rival)) for one in self._allies]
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

        planned = odds(board.of(instead_of) if instead_of else self._here)[0]
        nearest = islice((at for ring in self._runs[0][1] for at in board.each(ring & posts)), _MOST_POSTS)
        (best, is_alone), at = max(((odds(board.of(at)), at) for at in nearest), key=lambda one: one[0][0])
        is_as_good_here = instead_of is None and board.of(at) == self._here and is_alone
        return ((at, _RUN), is_alone) if best > _CLEAR_GAIN * planned or is_as_good_here else None


@lru_cache(maxsize=4096)
def _front(board: Board, enemies: Squares, defenders: Squares, blocked: Squares, enough: int) -> Squares | None:
    """Return the squares beside the defenders that the enemies can get to, or None if there is room for `enough`."""
    beside, free, reached = board.grown(defenders), board.walkable & ~(defenders | blocked), enemies
    while (reached & beside).bit_count() < enough:
        if not (further := board.step(reached) & free & ~reached):
            return reached & beside
        reached |= further
    return None


def move_line(move: Move) -> str:
    to, gait = move
    return f"move {grid.square(to)}" + (" sprint" if gait.sprint else "") + (" fly" if gait.fly else "")
