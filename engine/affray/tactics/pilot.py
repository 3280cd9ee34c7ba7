"""The autopilot. It plays a turn by giving the commands that a person would, and so can break no rule."""

from collections import defaultdict
from functools import partial
from typing import Any

from affray.base import limits
from affray.effects.dispatcher import dispatcher_of
from affray.effects.reinforcements import is_contested
from affray.effects.runners import runners_of
from affray.fight.conditions import stopping_condition
from affray.fight.context import Moment
from affray.fight.effect import Effect
from affray.fight.health import is_badly_hurt
from affray.fight.places import out_of_reach
from affray.fight.play import Play
from affray.fight.protocols import Effects
from affray.fight.temperament import FLEES
from affray.fight.turns import pass_turn
from affray.language.intent import Out
from affray.ruleset.line import Line
from affray.ruleset.rule_set import rules_of
from affray.ruleset.tactics import Judge, Tactics
from affray.tactics import doors, maneuvers, saving
from affray.tactics.extra_threats import ExtraThreats
from affray.tactics.orders import order, read_order, whom
from affray.tactics.position import Position
from affray.tactics.ratings import profile_of
from affray.tactics.sides import Sides, is_opposed, sides_of
from affray.tactics.trials import Someone
from affray.tactics.turn import next_plan
from affray.tactics.valuation import Valuation, matchups_of
from affray.tactics.worth import Plan

_MOST_COMMANDS = range(limits.ATTACKS + 8)
"""A turn ends after this many, whatever a rule set's tactics say."""


class Autopilot:
    def __init__(
        self,
        play: Play[Any],
        *,
        for_everyone: bool = False,
        ruthless: bool = False,
        careless: bool = False,
    ) -> None:
        """A simulation has it speak `for_everyone`, even out of turn. `careless` heroes only close in and attack."""
        self._play, self._run = play, runners_of(play).run_command
        self._tactics = rules_of(play).tactics
        self._may_react = type(self._tactics).react is not Tactics.react
        self._for_everyone, self._ruthless, self._careless = for_everyone, ruthless, careless
        self._sides_known: dict[str, Sides] = {}
        self._extra_threats = defaultdict[str, ExtraThreats](ExtraThreats)
        self._roster_changes = -1
        self._done: list[Line] = []
        dispatcher_of(play).reactions.is_worth_taking = self._is_worth_a_reaction
        self.attacks = 0
        self.hopeful_deeds = 0
        """How many deeds were tried that had any chance of changing the fight."""
        self.used: set[tuple[int, str]] = set()
        """The id of each who has used something from their sheet, with its name."""

    def take_turn(self) -> bool:
        """Play the turn, and pass it on unless the fight is settled. Return whether the fight goes on."""
        play = self._play
        me = play.actor
        self.play_turn()
        if play.fight.turn != me.id:
            # An effect has removed them.
            return is_contested(play)
        if not is_opposed(me):
            return False
        if play.narrating and not play.events and me.state == "up" and play.fight.step in ("move", "combat"):
            play.tell("", me, self._why_idle(me), tone="note", secret=True)
        if play.fight.has_effects and play.effects:
            return self._pass_turn_with_effects(play.effects)
        pass_turn(play)
        return True

    def play_turn(self) -> None:
        play = self._play
        me, self._done = play.actor, []
        shared = play.fight.shared
        for _ in _MOST_COMMANDS:
            if play.fight.turn != me.id:
                return
            # Only what this turn did is answered: an earlier roll was the table's to answer.
            may_react = play.fight.shared is not shared
            plan = self._noted(self._next_plan(me, may_react)) if self._for_everyone else self._logged(me, may_react)
            if plan is None or plan.line is None:
                return
            roster_changes = play.roster_changes
            self._run(play, plan.line)
            # A simulation need not choose again after a move, unless that was cut short or set something off.
            then = plan.then if play.roster_changes == roster_changes and not me.combatant.hidden else None
            if then and play.fight.step == "combat" and _has_arrived(me, plan, then):
                self._noted(then)
                assert then.line
                self._run(play, then.line)
            if self._for_everyone and self._may_react and play.fight.shared is not shared:
                self._let_anyone_react()
                shared = play.fight.shared
            if self._for_everyone and _has_finished(me):
                return

    def _logged(self, me: Someone, may_react: bool) -> Plan | None:
        """A table logs each command, so that playing the action again gives the same one. A simulation keeps no log."""

        def line() -> str:
            plan = self._next_plan(me, may_react)
            return str(plan.line) if plan else ""

        if not (given := self._play.answerer.decide(line)):
            return None
        self._done.append(read_order(self._play, given))
        return Plan(0, self._done[-1])

    def _noted(self, plan: Plan | None) -> Plan | None:
        if plan and plan.line:
            self._done.append(plan.line)
            self.attacks += plan.way is not None
            self.hopeful_deeds += plan.worth > 0 and (plan.target is not None or bool(plan.uses))
            if plan.uses:
                self.used.add((self._play.actor.id, plan.uses))
        return plan

    def _next_plan(self, me: Someone, may_react: bool) -> Plan | None:
        play, known = self._play, me.combatant
        if may_react and self._may_react and (line := self._tactics.react(play, self._for_everyone, self._judge)):
            return Plan(0, read_order(play, line))
        if _has_finished(me) or (known.conditions and stopping_condition(me)):
            return None
        if known.conditions and (line := self._tactics.first(me)):
            return Plan(0, read_order(play, line))
        sides = self._sides_of(me)
        if FLEES in known.temperament and is_opposed(me) and play.fight.step == "move" and is_badly_hurt(me):
            return Plan(0, order(play, "out", Out(whom(me), "fled")))
        if known.temperament and (running := maneuvers.run_for_it(me)):
            return running
        return next_plan(me, sides, self._done, self._careless and known.hero)

    def _judge(self, who: Someone) -> Judge | None:
        sides = self._sides_of(who)
        if (self._careless and who.is_hero) or who.state != "up" or not sides.enemies:
            return None
        return Valuation(who, sides.allies, matchups_of(sides.enemies, who))

    def _is_worth_a_reaction(self, who: Someone, moment: Moment, effect: Effect | None, other: Someone | None) -> bool:
        """Whoever is asked at a table makes up their own mind."""
        is_judged = (
            who.state == "up" and (self._for_everyone or who.combatant.auto) and not (self._careless and who.is_hero)
        )
        if not (is_judged and ((effect and effect.cost) or saving.has_a_guard(who))):
            return True
        return saving.is_worth_a_reaction(Position(who, self._sides_of(who)), moment, effect, other)

    def _let_anyone_react(self) -> None:
        for _ in _MOST_COMMANDS:
            if not (line := self._tactics.react(self._play, True, self._judge)):
                return
            self._run(self._play, read_order(self._play, line))

    def _pass_turn_with_effects(self, effects: Effects) -> bool:
        """The start of the next turn can fell someone, who may then answer that as they would an attack."""
        play = self._play
        shared, roster_changes = play.fight.shared, play.roster_changes
        effects.watch(partial(pass_turn, play))
        if play.roster_changes == roster_changes:
            return True
        if play.fight.shared is not shared and self._for_everyone:
            self._let_anyone_react()
        return is_contested(play)

    def _why_idle(self, me: Someone) -> str:
        is_waiting = self._sides_of(me).enemies and (me.is_hero or me.combatant.temperament)
        return " stays put, with nobody in reach" if is_waiting else " has no enemy in sight that they can get at"

    def _sides_of(self, me: Someone) -> Sides:
        play, side = self._play, me.combatant.side
        if self._roster_changes != play.roster_changes:
            self._roster_changes, self._sides_known = play.roster_changes, {}
        elif side in self._sides_known:
            return self._sides_known[side]
        sides = self._sides_known[side] = sides_of(me, self._ruthless, self._extra_threats[side])
        return sides


def _has_arrived(me: Someone, move: Plan, then: Plan) -> bool:
    is_there = me.play.fight.field.board.places[me.combatant.at] == move.squares
    return is_there and not (then.target and out_of_reach(me, then.target, then.reach))


def _has_finished(me: Someone) -> bool:
    step = me.play.fight.step
    if me.state != "up":
        return True
    if me.combatant.hero and doors.is_beside_an_open_door(me):
        return False
    if step == "done":
        return True
    if step != "prep" or (me.combatant.temperament and maneuvers.run_for_it(me)):
        return False
    for one in me.combatant.effects:
        if one.when == "use" and one.takes in ("prep", "free") and me.combatant.can_use(one):
            return False
    others = profile_of(me).others
    return not (others and ("prep" in others or "free" in others))
