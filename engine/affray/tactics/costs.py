"""What it costs a combatant to end their move on each square. A gain is a cost below zero."""

from collections.abc import Iterator

from affray.battlefield.board import Board, Squares
from affray.effects.interruptions import may_strike_at_leavers
from affray.effects.passage import DISENGAGED
from affray.fight.places import covered_squares, is_above
from affray.fight.places import position as square_of
from affray.ruleset.gaits import spots_for
from affray.tactics import doors, posts
from affray.tactics.effect_worth import of_an_effect
from affray.tactics.journey import Journey
from affray.tactics.moves import Moves
from affray.tactics.position import Position
from affray.tactics.ratings import SHOT, harm_past_cover, rating_of
from affray.tactics.threats import Strikes, around, going_of, hazards_of, speed_in_a_fight, squares_of
from affray.tactics.trials import Someone
from affray.tactics.valuation import FOR_LATER, Matchup

Cost = tuple[Squares, float]

_CAUTION = 0.8
"""A blow that they would take counts for this share of one that they would strike, so an even exchange is made."""
_EVEN_WITH_FRIENDS = 0.2
"""The share of a blow that counts even if the enemy could as well strike a friend, who may fall or move first."""
_FOR_THE_SHY = 50
"""Someone who keeps their distance minds a blade this many times as much."""


def costs_of(position: Position, moves: Moves, journey: Journey, chargers: list[Someone]) -> Iterator[Cost]:
    """`chargers` are the enemies whom they may wait for."""
    point = position.valuation.point_of(position.me)
    yield from _blows_to_come(position, moves, journey.goal and journey.goal[0], chargers)
    yield from _harmful_ground(position, moves)
    if journey.goal:
        turn = _worth_of_a_turn(position, journey, chargers, point)
        yield from ((squares, turns * turn) for squares, turns in journey.turns_lost())
    if chargers:
        yield from ((squares, -worth) for squares, worth in posts.worth_holding(position, moves, chargers))
        yield from ((square, -_CAUTION * worth) for square, _, worth in doors.worth_shutting(position, moves.stops))


def _blows_to_come(position: Position, moves: Moves, goal: Matchup | None, chargers: list[Someone]) -> Iterator[Cost]:
    """Each enemy will strike whomever suits them best. So a square costs only what it adds to that."""
    me, board, size = position.me, moves.board, position.me.combatant.size
    friends, usual = position.valuation.friends_by_appeal(), _CAUTION * position.valuation.point_of(me)
    for enemy, strikes in zip(position.enemies, position.strikes, strict=True):
        # An idle enemy whom they must go to will strike back whenever that is, so it counts as little as their threat.
        is_idle = enemy is goal and enemy.threat < enemy.deals.harm and enemy.who not in chargers
        point = usual * enemy.threat / enemy.deals.harm if is_idle else usual
        elsewhere = _harm_to_friends(board, strikes, friends, board.places[enemy.who.combatant.at] * (enemy is goal))
        for way, squares in strikes:
            is_a_shot, squares = way.reach >= SHOT, board.touching(squares, size)
            if not is_a_shot and not moves.stops & ~squares and _would_get_clear(moves, enemy):
                yield ~moves.furthest_from(squares_of(board, [enemy.who])), FOR_LATER * way.harm * point
            if moves.is_shy and not is_a_shot:
                yield squares, _FOR_THE_SHY * way.harm * point
                continue
            harms = [(squares, way.harm)]
            if is_a_shot and board.gives_cover and (at := square_of(enemy.who)) and not me.combatant.aloft:
                covered = squares & covered_squares(board, at)
                harms = [(squares & ~covered, way.harm), (covered, harm_past_cover(enemy.who, me, way))]
            for part, harm in harms:
                yield part, max(harm - elsewhere, _EVEN_WITH_FRIENDS * harm) * point


def _would_get_clear(moves: Moves, enemy: Matchup) -> bool:
    """Someone who shoots, and cannot get clear of a charge yet, may next turn if they have the speed and room."""
    board, own, theirs = moves.board, speed_in_a_fight(moves.me), speed_in_a_fight(enemy.who)
    if moves.is_shy or not enemy.takes.shooting or own <= theirs:
        return moves.is_shy
    in_two_runs = sum(board.rings(moves.here, going_of(moves.me), 4 * own))
    in_two_charges = sum(board.rings(board.places[enemy.who.combatant.at], going_of(enemy.who), 4 * theirs))
    return bool(in_two_runs & ~board.grown(in_two_charges))


def _harm_to_friends(board: Board, strikes: Strikes, friends: list[tuple[Matchup, float]], goal: Squares) -> float:
    """`goal` is the enemy's square, if they are the one to go for. A friend within a run will then come to them."""
    most, places = 0.0, board.places
    for way, squares in strikes:
        for friend, appeal in friends:
            known = friend.who.combatant
            will_close_in = goal and friend.deals.reach < SHOT and not known.temperament
            run = around(board, places[known.at], known.speed + 1) if will_close_in else 0
            if squares & places[known.at] or run & goal:
                most = max(most, way.harm * appeal)
                break
    return most


def blows_at_leavers(position: Position, moves: Moves) -> Iterator[Cost]:
    """These are apart from the rest, since `disengage` spares them."""
    me = position.me
    for enemy in position.enemies if me.play.shared_rule("opportunity_attacks") and not me.has_mark(DISENGAGED) else ():
        in_reach = spots_for(me, enemy.who, enemy.who.combatant.reach)
        if in_reach & moves.stops and may_strike_at_leavers(enemy.who) and not is_above(me, enemy.who):
            blow = next((way.lands * way.blow for way in enemy.deals.ways if way.reach < SHOT), 0)
            past = ~in_reach if in_reach & moves.here else _beyond(moves, in_reach) & ~in_reach
            yield past, blow * position.valuation.point_of(me) * (_FOR_THE_SHY if moves.is_shy else 1)


def _beyond(moves: Moves, squares: Squares) -> Squares:
    """Return the stops to which every way leads across these squares."""
    run = moves.gaits[-1].half_squares(moves.me)
    return moves.stops & ~sum(moves.board.rings(moves.here, going_of(moves.me), run, squares))


def _harmful_ground(position: Position, moves: Moves) -> Iterator[Cost]:
    """A square also costs the harm if the only way to it is across that ground."""
    me, board = position.me, moves.board
    for effect, squares in hazards_of(me):
        inside, cost = board.touching(squares, me.combatant.size), -of_an_effect(position.valuation, effect, me)
        if cost > 0 and me.play.fight.zones and not inside & moves.here:
            inside |= _beyond(moves, inside)
        yield inside, cost


def _worth_of_a_turn(position: Position, journey: Journey, chargers: list[Someone], point: float) -> float:
    """A turn is worth their best blow. While the enemy is still coming, it is worth only the enemy's lead in shots."""
    assert journey.goal
    valuation, (enemy, way) = position.valuation, journey.goal
    blow = valuation.attack(enemy.who, way)
    if enemy.who not in chargers:
        return blow
    taken = 0.0
    for strikes in position.strikes:
        # A charge that could reach only them is theirs to step away from.
        landing = (one for one, at in strikes if at & (position.friends if one.reach < SHOT else position.side))
        taken += next((one.harm for one in landing), 0)
    shots = sum(rating_of(one, enemy.who).shooting for one in position.sides.allies if one is not position.me)
    lead = taken * point - shots * enemy.price
    # With no lead either way, they still walk up.
    return 0 if lead < 0 else min(lead + blow / 1000, blow)
