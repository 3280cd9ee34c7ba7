"""When the autopilot shoves, escapes, readies, rises, or runs for a square."""

from collections.abc import Callable, Collection, Sequence
from functools import partial

from affray.battlefield import grid
from affray.fight.health import health_of
from affray.fight.odds import estimate
from affray.fight.places import footprint, out_of_reach, position
from affray.fight.speed import speed_of
from affray.fight.temperament import destinations
from affray.fight.ties import grab_on
from affray.fight.turns import is_open
from affray.language.intent import Out
from affray.ruleset.check import Check
from affray.ruleset.gaits import Gait, closest_to
from affray.ruleset.line import Line
from affray.ruleset.movement import Move
from affray.ruleset.pushing import ends_in_a_fall, path_of_a_shove
from affray.ruleset.rule_set import attack_command, check_command, rules_of
from affray.ruleset.tactics import named
from affray.tactics.orders import is_among, order, read_order, whom
from affray.tactics.scales import Scales
from affray.tactics.situation import recall
from affray.tactics.trials import Someone
from affray.tactics.worth import Plan


def _is_built_in(me: Someone, verb: str) -> bool:
    """A rule set's own command of that name may do anything."""
    return all(one.verb != verb for one in rules_of(me.play).commands)


def _can_wrestle(me: Someone, verb: str) -> bool:
    check = check_command(rules_of(me.play))
    return bool(check and isinstance(check.run, Check) and check.run.wrestle) and _is_built_in(me, verb)


def shoves(me: Someone, enemies: Sequence[Someone], scales: Callable[[], Scales]) -> list[Plan]:
    """Return a plan for each enemy beside them whom a shove would put out of the fight. Only heroes shove so."""
    board, plans = me.play.fight.field.board, []
    near = board.grown(board.chasms)
    for enemy in enemies if me.is_hero and footprint(me) & board.grown(near) else ():
        is_at_the_edge = footprint(enemy) & near and not out_of_reach(me, enemy, 1)
        if (
            is_at_the_edge
            and ends_in_a_fall(enemy, path_of_a_shove(me, enemy))
            and _is_the_end(me)
            and _can_wrestle(me, "shove")
        ):
            worth = recall(_chance_to_win, (me, enemy)) * scales().harm(enemy, health_of(enemy))
            plans.append(Plan(abs(worth), read_order(me.play, f"shove {named(enemy)}"), enemy, uses="shove"))
    return plans


def _is_the_end(me: Someone) -> bool:
    return str(me.play.shared_rule("fall")).split()[:1] in (["out"], ["kill"])


def _chance_to_win(me: Someone, rival: Someone) -> float:
    check = check_command(rules_of(me.play))
    assert check
    assert isinstance(check.run, Check)
    return float(estimate(me.play, partial(check.run.contest_of_strength, me, rival)).hit or 0)


def with_nothing_in_reach(me: Someone, enemies: Sequence[Someone]) -> Plan | None:
    """Return a use for a combat step that would be wasted.

    An attack is readied only at a table that plays with opportunity attacks, so that no game gains a rule by default.
    """
    play, one = me.play, me.combatant
    may_ready = play.shared_rule("opportunity_attacks")
    if not ((one.conditions or may_ready) and is_open(play, "combat")) or play.fight.attacks_made or play.fight.ended:
        return None
    if grab_on(me) and _can_wrestle(me, "escape"):
        return Plan(1e-9, read_order(play, "escape"))
    attack = attack_command(rules_of(play))
    if may_ready and attack and enemies and position(me) and not one.hidden and _is_built_in(me, "ready"):
        return Plan(0, read_order(play, f"ready {attack.verb} when enemy comes"))
    return None


def rise(me: Someone, done: Collection[Line]) -> Plan | None:
    is_able = not (me.combatant.aloft or me.play.rules.cannot_fly(me) or is_among("rise", done)) and speed_of(me, True)
    return Plan(0, read_order(me.play, "rise")) if is_able and _is_built_in(me, "rise") else None


def run_for_it(me: Someone) -> Plan | None:
    """Return the next step toward the square that their temperament names. Someone who is held up fights instead."""
    play, start = me.play, position(me)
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
