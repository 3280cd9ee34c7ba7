"""When the autopilot shoves, escapes, readies, rises, or runs for a square."""

from collections.abc import Collection, Iterator
from functools import partial

from msgspec.structs import replace

from affray.battlefield import grid
from affray.battlefield.board import Squares
from affray.effects import zones
from affray.effects.meaning import meaning_of
from affray.fight.effect import Effect
from affray.fight.odds import estimate
from affray.fight.places import footprint, out_of_reach
from affray.fight.places import position as square_of
from affray.fight.speed import speed_of
from affray.fight.temperament import destinations
from affray.fight.ties import grab_on
from affray.fight.turns import is_open
from affray.language.intent import Out
from affray.language.selectors import TARGET
from affray.ruleset.check import Check
from affray.ruleset.common import USUAL_FALL
from affray.ruleset.gaits import Gait, closest_to
from affray.ruleset.line import Line
from affray.ruleset.movement import Move
from affray.ruleset.pushing import path_of_a_push
from affray.ruleset.rule_set import attack_command, check_command, rules_of
from affray.ruleset.tactics import named
from affray.tactics.effect_worth import of_an_effect
from affray.tactics.orders import is_among, order, read_order, whom
from affray.tactics.position import Position
from affray.tactics.ratings import SHOT
from affray.tactics.situation import recall
from affray.tactics.threats import speed_in_a_fight
from affray.tactics.trials import Someone, impact_of_effect
from affray.tactics.valuation import FOR_LATER
from affray.tactics.worth import Plan


def _is_built_in(me: Someone, verb: str) -> bool:
    """A rule set's own command of that name may do anything."""
    return all(one.verb != verb for one in rules_of(me.play).commands)


def _can_wrestle(me: Someone, verb: str) -> bool:
    check = check_command(rules_of(me.play))
    return bool(check and isinstance(check.run, Check) and check.run.wrestle) and _is_built_in(me, verb)


def on_a_map(position: Position, among: Squares) -> list[Plan]:
    """Return the shoves and the readied attacks that are worth something, from any of the squares."""
    me, plans = position.me, []
    if me.is_hero and _has_pitfalls(me):
        for target in position.sides.enemies:
            for squares, worth in _landings(position, target, 1, 1, among):
                if _can_wrestle(me, "shove"):
                    worth *= recall(_chance_to_win, (me, target))
                    plans.append(
                        Plan(worth, read_order(me.play, f"shove {named(target)}"), target, 1, "shove", squares=squares)
                    )
    if me.play.shared_rule("opportunity_attacks") and (line := _to_ready(me)):
        for enemy, strikes in zip(position.enemies, position.strikes, strict=True):
            way = next((one for one in enemy.takes.ways if one.is_attack and one.reach < SHOT), None)
            is_coming = strikes and not enemy.deals.shooting and out_of_reach(me, enemy.who, 1)
            if way and is_coming and not strikes[0][1] & position.friends and speed_in_a_fight(enemy.who):
                assert position.moves
                squares = strikes[0][1] & among & ~position.moves.spots(enemy.who, 1, among)
                worth = position.valuation.harm(enemy.who, way.lands * way.blow)
                plans += [Plan(FOR_LATER * worth, line, squares=squares)] if squares else []
    return plans


def pushing(position: Position, effect: Effect, plan: Plan, among: Squares) -> Iterator[Plan]:
    """Yield the plan again for the squares from which its special would push the target into harm."""
    me, target = position.me, plan.target
    lines = meaning_of(effect, me.play, me).do.each if target and _has_pitfalls(me) else ()
    for line in (one for one in lines if one.command.verb == "push" and one.names(TARGET)):
        assert target
        for squares, worth in _landings(position, target, plan.reach, getattr(line.intent, "squares", 0), among):
            chance = impact_of_effect(effect, me, target).works
            yield replace(plan, worth=plan.worth + chance * worth, squares=squares)


def _has_pitfalls(me: Someone) -> bool:
    fight = me.play.fight
    return bool(fight.field.board.chasms or fight.zones)


def _landings(
    position: Position, enemy: Someone, reach: int, distance: int, among: Squares
) -> Iterator[tuple[Squares, float]]:
    """Yield the squares from which a push would end in each chasm or zone, with the worth of that."""
    me, moves, at = position.me, position.moves, square_of(enemy)
    assert moves
    if at is None:
        return
    board, near = moves.board, moves.board.within(at, distance + enemy.combatant.size - 1)
    pitfalls = [(zone.effect, inside) for zone, inside in zones.known_to(enemy, True) if not inside & footprint(enemy)]
    if near & board.chasms and me.play.rules.cannot_fly(enemy):
        pitfalls.append((Effect("", "use", (me.play.shared_rule("fall") or USUAL_FALL,)), board.chasms))
    for effect, inside in pitfalls:
        squares = 0
        for source in board.each(moves.spots(enemy, reach, among)) if inside & near else ():
            with me.play.within(unseen=me.play.context.unseen | {me.id}):
                path = path_of_a_push(enemy, source, me.combatant.size, distance)
            if path and board.footprint(grid.square(path[-1]), enemy.combatant.size) & inside:
                squares |= board.of(source)
        if squares and (worth := of_an_effect(position.valuation, effect, enemy)) > 0:
            yield squares, worth


def _chance_to_win(me: Someone, rival: Someone) -> float:
    check = check_command(rules_of(me.play))
    assert check
    assert isinstance(check.run, Check)
    return float(estimate(me.play, partial(check.run.contest_of_strength, me, rival)).hit or 0)


def with_nothing_in_reach(position: Position) -> Plan | None:
    """Return a use for a combat step that would be wasted.

    An attack is readied only at a table that plays with opportunity attacks, so that no game gains a rule by default.
    """
    me, moves = position.me, position.moves
    play, one = me.play, me.combatant
    may_ready = play.shared_rule("opportunity_attacks")
    if not ((one.conditions or may_ready) and is_open(play, "combat")) or play.fight.attacks_made or play.fight.ended:
        return None
    if grab_on(me) and _can_wrestle(me, "escape"):
        return Plan(1e-9, read_order(play, "escape"))
    may_come = moves and any(way.reach < SHOT and at & moves.here for each in position.strikes for way, at in each)
    return Plan(0, line) if may_ready and may_come and (line := _to_ready(me)) else None


def _to_ready(me: Someone) -> Line | None:
    attack = attack_command(rules_of(me.play))
    is_able = attack and not me.combatant.hidden and _is_built_in(me, "ready")
    return read_order(me.play, f"ready {attack.verb} when enemy comes") if attack and is_able else None


def disengage(me: Someone) -> Plan | None:
    is_able = is_open(me.play, "combat") and not me.play.fight.attacks_made and _is_built_in(me, "disengage")
    return Plan(0, read_order(me.play, "disengage")) if is_able else None


def rise(me: Someone, done: Collection[Line]) -> Plan | None:
    is_able = not (me.combatant.aloft or me.play.rules.cannot_fly(me) or is_among("rise", done)) and speed_of(me, True)
    return Plan(0, read_order(me.play, "rise")) if is_able and _is_built_in(me, "rise") else None


def run_for_it(me: Someone) -> Plan | None:
    """Return the next step toward the square that their temperament names. Someone who is held up fights instead."""
    play, start = me.play, square_of(me)
    goals = [grid.point(one) for one in destinations(me.combatant.temperament)] if start else []
    goals = [at for at in goals if grid.terrain(play.fight.map, at)]
    if any(footprint(me) & play.fight.field.board.of(at) for at in goals):
        return Plan(0, order(play, "out", Out(whom(me), "escaped")))
    if not goals or play.fight.step != "move":
        return None
    flies = not play.rules.cannot_fly(me)
    ways = [(*closest_to(me, goals, gait, reach=0), gait) for gait in (Gait(False, flies), Gait(True, flies))]
    to, _, gait = min(ways, key=lambda way: way[1])
    move = Move(grid.square(to), pace="sprint" * gait.sprint, flies=flies)
    return Plan(1e-9, order(play, "move", move)) if to != start else None
