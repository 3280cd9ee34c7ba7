"""A fight as one combatant sees it at one moment: who threatens whom, and what harm to each is worth."""

from affray.battlefield.board import Board, Squares
from affray.fight.places import out_of_reach, position
from affray.fight.temperament import KEEPS_AWAY, answers_to, quarries
from affray.tactics.extra_threats import add_extra_threats
from affray.tactics.moves import Moves
from affray.tactics.ratings import SHOT
from affray.tactics.sides import Sides
from affray.tactics.threats import Strikes, squares_of, strikes_of, will_come
from affray.tactics.trials import Someone
from affray.tactics.valuation import Matchup, Valuation, matchups_of
from affray.tactics.worth import ANYWHERE

_FOR_SHOOTING = 1.2
"""On a map, shots count for this many times their harm, since whoever shoots loses no turns in getting about."""
_WHILE_COMING, _WHILE_IDLE = 0.45, 0.2
"""The share of their threat that an enemy keeps while they can reach nobody, if they are coming and if they are not."""
_ABOVE_ALL = 1000


class Position:
    """With no map, `moves` is None, and there are no `strikes`."""

    def __init__(self, me: Someone, sides: Sides) -> None:
        self.me, self.sides = me, sides
        self.moves = Moves(me) if me.play.fight.map and position(me) else None
        self.enemies = matchups_of(sides.enemies, me)
        self.strikes: list[Strikes] = []
        """What each of the `enemies` could do to them in the next turn."""
        self.side: Squares = 0
        self.friends: Squares = 0
        """The squares of their side, and of all of it but themselves."""
        if self.moves:
            self._weigh_by_distance(self.moves)
        if sides.extras:
            add_extra_threats(self.enemies, sides.extras, sides.allies)
        self.quarry = self._quarry() if me.combatant.temperament else None
        if self.quarry:
            self.quarry.set_threat(_ABOVE_ALL * sum(one.threat for one in self.enemies))
        # With no enemy in sight, they are measured against themselves.
        self.valuation = Valuation(me, sides.allies, self.enemies or matchups_of([me], me))

    def _weigh_by_distance(self, moves: Moves) -> None:
        me, board = self.me, moves.board
        self.side = squares_of(board, self.sides.allies)
        self.friends = self.side & ~board.footprint(me.combatant.at, me.combatant.size)
        self.strikes = [strikes_of(one.who, one.deals, me, board, self.friends) for one in self.enemies]
        shares = [self._share_of_threat(moves, *both) for both in zip(self.enemies, self.strikes, strict=True)]
        most = min(max(shares, default=1), 1)
        for one, share in zip(self.enemies, shares, strict=True):
            if share != most:
                one.set_threat(one.threat * share / most)

    def _share_of_threat(self, moves: Moves, enemy: Matchup, strikes: Strikes) -> float:
        share = 0.0
        for way, squares in strikes:
            # A charge that could reach only them is no threat, if they can step away from it and shoot.
            can_evade = way.reach < SHOT <= enemy.takes.reach and not squares & self.friends and moves.stops & ~squares
            if squares & self.side and not can_evade:
                share = max(way.harm, _FOR_SHOOTING * enemy.deals.shooting) / enemy.deals.harm if way.harm else 1
                break
        if share >= _WHILE_COMING:
            return share
        if will_come(enemy.who, moves.board, self.side):
            return _WHILE_COMING
        is_timid = KEEPS_AWAY in enemy.who.combatant.temperament and not enemy.deals.shooting
        return max(share, _WHILE_IDLE**2 if is_timid else _WHILE_IDLE)

    def _quarry(self) -> Matchup | None:
        names = quarries(self.me.combatant.temperament)
        named = (
            one for name in names for one in self.enemies if answers_to(name, one.who.name, one.who.combatant.kind)
        )
        return next(named, None)

    @property
    def is_a_lull(self) -> bool:
        """Whether no enemy could strike any of their side in the next turn."""
        return bool(self.moves) and not any(squares & self.side for one in self.strikes for _, squares in one)

    def squares_for(self, target: Someone | None, reach: int, may_move: bool) -> Squares:
        """Return the squares from which the target would be in reach."""
        if target is self.me:
            return ANYWHERE
        if target and self.moves:
            return self.moves.squares_for(target, reach, may_move)
        return 0 if target and target.combatant.aloft and out_of_reach(self.me, target, reach) else ANYWHERE

    def chargers(self, board: Board, to: Squares) -> list[Someone]:
        """Return the enemies whom a hero may wait for, since they must come close to do any harm, and will.

        Only one side may choose to wait, or neither would ever move.
        """
        if not self.me.is_hero or self.quarry or self.sides.faces_heroes:
            return []
        return [one.who for one in self.enemies if not one.deals.shooting and will_come(one.who, board, to)]
