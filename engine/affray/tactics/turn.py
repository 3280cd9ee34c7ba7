"""Chooses a combatant's next command: a move if one is needed, and then the best deed for each step."""

from collections.abc import Collection

from affray.battlefield import grid
from affray.fight.places import position
from affray.language.intent import Whom
from affray.ruleset.line import Line
from affray.ruleset.movement import Move
from affray.tactics import maneuvers
from affray.tactics.choices import Choices
from affray.tactics.footwork import FLIGHT, Footwork
from affray.tactics.orders import order, whom
from affray.tactics.outlook import Outlook
from affray.tactics.positioning import Positioning
from affray.tactics.trials import Someone
from affray.tactics.worth import Plan


def next_plan(me: Someone, outlook: Outlook, done: Collection[Line], is_careless: bool) -> Plan | None:
    """`done` has the commands that the turn has already given."""
    fight = me.play.fight
    footwork = Footwork(me, outlook.allies, outlook.enemies) if fight.map and position(me) else None
    choices = Choices(me, outlook, done, is_careless, footwork)
    if fight.step == "prep":
        return choices.best_for("free") or choices.best_for("prep")
    plan, is_sole_target = None, False
    if me.combatant.fly_speed and fight.step == "move" and (rising := maneuvers.rise(me, done)):
        return rising
    if footwork and fight.step == "move":
        placing = Positioning(choices, footwork).best()
        plan, move, is_sole_target = placing.plan, placing.move, placing.is_sole_target
        if move:
            is_ready = plan and plan.attack and choices.has_only_blows and not move[1].sprint
            line = order(me.play, "move", Move(grid.square(move[0]), pace="sprint" * move[1].sprint, flies=move[1].fly))
            return Plan(0, line, uses=FLIGHT if move[1].fly else "", then=plan if is_ready else None)
    if not (plan and plan.line and choices.is_in_reach(plan.target, plan.reach)):
        plan = choices.best_for_combat()
    if fight.step == "move" and (instead := choices.best_for("move")):
        return instead
    if plan and me.combatant.hidden and not (plan.target and plan.target.is_ally_of(me)):
        return Plan(0, order(me.play, "reveal", Whom(whom(me))))
    if first := choices.best_for("free", is_attacking=plan is not None):
        return first
    plan = choices.stance_or(plan, is_sole_target)
    return plan or maneuvers.with_nothing_in_reach(me, outlook.enemies) or choices.best_for("prep")
