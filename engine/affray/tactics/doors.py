"""When a hero shuts a door: if that keeps some of the enemy out of the fight, while the rest are dealt with."""

from collections.abc import Iterator
from functools import reduce
from operator import or_

from affray.battlefield import grid
from affray.battlefield.board import Squares
from affray.fight.events import DoorSet
from affray.ruleset.doors import board_for
from affray.ruleset.marching import AtDoor
from affray.tactics.orders import order
from affray.tactics.position import Position
from affray.tactics.ratings import rating_of
from affray.tactics.threats import Strikes, squares_of, strikes_of
from affray.tactics.trials import Someone
from affray.tactics.worth import Plan


def is_beside_an_open_door(me: Someone) -> bool:
    field = me.play.fight.field
    return bool(field.map and field.board.open_doors & field.board.grown(field.board.places[me.combatant.at]))


def shut(position: Position) -> Plan | None:
    moves, play = position.moves, position.me.play
    found = worth_shutting(position, moves.here) if moves and position.chargers(moves.board, position.side) else ()
    return next((Plan(0, order(play, "close", AtDoor(door))) for _, door, _ in found), None)


def worth_shutting(position: Position, among: Squares) -> Iterator[tuple[Squares, str, float]]:
    """Yield each of the squares from which it pays to shut a door, with the door and the worth."""
    me, play, valuation = position.me, position.me.play, position.valuation
    field, board = play.fight.field, play.fight.field.board
    doors = board.open_doors and board.open_doors & board.grown(among)
    in_reach = doors and reduce(or_, (squares for one in position.strikes for _, squares in one), 0)
    # With every enemy beside the side already, no door keeps any of them out.
    is_all_melee = doors and not squares_of(board, position.sides.enemies) & ~board.grown(position.side)
    if not (doors := doors & in_reach) or is_all_melee:
        return
    bodies = [one for one in play.present() if one.state in ("up", "down") and one is not me]
    for at in board.each(doors & ~squares_of(board, bodies)):
        door = field.door_at(grid.square(at))
        assert door
        dealt, beside_it = _harm_by_friends(position), board.grown(board.of(at)) & ~board.of(at) & among
        with play.trial():
            play.emit(DoorSet(door, False))
            shut_board = board_for(me, for_anyone=True)
            # With nobody left to fight on their own side of it, they would only have to open it again.
            squares = [one for one in map(board.of, board.each(beside_it)) if position.chargers(shut_board, one)]
            after = [strikes_of(one.who, one.deals, me, shut_board, position.friends) for one in position.enemies]
            lost = (dealt - _harm_by_friends(position)) * valuation.point_of(valuation.rival)
        for beside in squares:
            side = position.friends | beside
            saved = sum(_harm_to(side, one) for one in position.strikes) - sum(_harm_to(side, one) for one in after)
            if (worth := saved * valuation.point_of(me) - lost) > 1e-9:
                yield beside, door.at, worth


def _harm_to(squares: Squares, strikes: Strikes) -> float:
    return next((way.harm for way, reached in strikes if reached & squares), 0)


def _harm_by_friends(position: Position) -> float:
    rival, board = position.valuation.rival, board_for(position.me, for_anyone=True)
    enemies, friends = squares_of(board, position.sides.enemies), position.sides.allies
    each = (strikes_of(one, rating_of(one, rival), rival, board, enemies) for one in friends if one is not position.me)
    return sum(_harm_to(enemies, one) for one in each)
