"""Chooses a combatant's next command: the best square and deed together, and then the best deed for each other step."""

from collections.abc import Collection

from affray.language.intent import Whom
from affray.ruleset.line import Line
from affray.tactics import careless, doors, maneuvers
from affray.tactics.blows import with_its_line
from affray.tactics.choice import follow_the_lead
from affray.tactics.deeds import Deeds
from affray.tactics.orders import order, whom
from affray.tactics.position import Position
from affray.tactics.sides import Sides, is_opposed
from affray.tactics.trials import Someone
from affray.tactics.worth import NO_DEED, WORTH, Plan


def next_plan(me: Someone, sides: Sides, done: Collection[Line], is_careless: bool) -> Plan | None:
    """`done` has the commands that the turn has already given."""
    step = me.play.fight.step
    if me.combatant.fly_speed and step == "move" and (rising := maneuvers.rise(me, done)):
        return rising
    position = Position(me, sides)
    deeds = Deeds(position, done, is_careless)
    if step in ("move", "combat") and (plan := _move_or_fight(position, deeds, is_careless)):
        return plan
    if not is_careless and doors.is_beside_an_open_door(me) and (shutting := doors.shut(position)):
        return shutting
    return None if step == "done" else (step == "prep" and deeds.best_for("free")) or deeds.best_for("prep")


def _move_or_fight(position: Position, deeds: Deeds, is_careless: bool) -> Plan | None:
    me, moves = position.me, position.moves
    may_move = me.play.fight.step == "move"
    if is_careless:
        plan, move = careless.blow_and_move(position, may_move)
    elif moves and may_move and not moves.stays:
        choice = deeds.choice()
        plan, squares = choice.best(deeds.for_combat(choice))
        plan = with_its_line(plan)
        is_ready = plan.line and not {"free", "move"}.intersection(deeds.steps)
        move = choice.move(plan, squares, plan if is_ready else None)
    else:
        plan, move = with_its_line(max(deeds.for_combat(None), key=WORTH, default=NO_DEED)), None
    if moves and may_move and plan is NO_DEED and not position.enemies and is_opposed(position.me):
        move = follow_the_lead(me, moves) or move
    if move or (may_move and (move := deeds.best_for("move"))):
        return move
    if plan.line and me.combatant.hidden and not (plan.target and plan.target.is_ally_of(me)):
        return Plan(0, order(me.play, "reveal", Whom(whom(me))))
    if first := deeds.best_for("free", is_attacking=plan.line is not None):
        return first
    if plan.line and (not plan.way or plan.way.harm):
        return plan
    return deeds.best_stance() or (plan if plan.line else maneuvers.with_nothing_in_reach(position))
