"""The autopilot. It plays a turn by giving the commands that a person would, and so can break no rule."""

from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec import Struct

from affray.base import limits
from affray.base.errors import Refused
from affray.effects import tactics as special_tactics
from affray.effects.reinforcements import are_enemies_coming, is_contested
from affray.fight import grid
from affray.fight.cache import cached
from affray.fight.conditions import stopping_condition
from affray.fight.effect import Effect
from affray.fight.places import out_of_reach, position
from affray.fight.play import Effects, Fighter, Play
from affray.fight.turns import pass_turn
from affray.ruleset.command import Command
from affray.ruleset.movement import Gait, closest_to
from affray.ruleset.rule_set import rules_of
from affray.ruleset.tactics import Tactics, named
from affray.ruleset.words import Words

Someone = Fighter[Any]

SUMMARY = (
    "Everyone closes in and attacks the enemy in reach who would fall soonest, or tends a fallen ally if that has an "
    "even chance (for a hero, one in four). Nobody flees."
)
_CROWD = 20
"""With no more combatants than this, a simulation meets the same positions often enough to remember its moves."""
_MOST_COMMANDS = range(limits.ATTACKS + 8)
"""A turn ends after this many, whatever a rule set's tactics say."""


class _Outlook(Struct, frozen=True):
    """The fight as one side sees it."""

    opposed: bool
    enemies: list[Someone]
    """Those who are up, and not hidden."""
    helpless: list[Someone]
    patient: Someone | None


class Autopilot:
    """In a simulation it speaks `for_everyone`, even heroes out of their turn, and plays attacks through `act_on`."""

    def __init__(
        self,
        play: Play[Any],
        run: Callable[[Play[Any], str], None],
        act_on: Callable[[Someone, Someone, str], None] | None = None,
        *,
        for_everyone: bool = False,
        ruthless: bool = False,
    ) -> None:
        self._play = play
        self._run = run
        self._act_on = act_on
        self._target: Someone | None = None
        self._tactics = rules_of(play).tactics
        self._for_everyone = for_everyone
        self._ruthless = ruthless
        # A table's log records that the autopilot had nothing more to do, so only a simulation may skip asking.
        self._stops_at_prep = for_everyone and type(self._tactics).prep is Tactics.prep
        self._outlooks: dict[str, _Outlook] = {}
        self._roster_changes = -1
        self._specials_used: list[str] = []
        self.attacks = 0

    def take_turn(self) -> bool:
        """Play the turn, and pass it on unless the fight is settled. Return whether the fight goes on."""
        play = self._play
        me = self._me = play.actor
        shared, roster_changes, self._may_react = play.fight.shared, play.roster_changes, False
        attacks = self.attacks
        for _ in _MOST_COMMANDS:
            # A simulation keeps no log, so it need not hand its commands to the answerer.
            if not (line := self._next_command() if self._for_everyone else play.answerer.decide(self._next_command)):
                break
            if self._act_on and self._target:
                self._act_on(me, self._target, line)
                self._target = None
            else:
                self._run(play, line)
                if play.fight.has_effects and self._has_lost_the_turn(me, line):
                    return self._outlook(me).opposed
            # Only what this turn did is answered: an earlier roll was the table's to answer.
            self._may_react = play.roster_changes != roster_changes and play.fight.shared is not shared
            if play.fight.step == "prep" and self._stops_at_prep and not (self._may_react or play.fight.has_effects):
                break
        # Someone who has just attacked is still opposed, unless that attack has changed who is up.
        is_still_opposed = attacks != self.attacks and roster_changes == play.roster_changes and not self._ruthless
        if goes_on := is_still_opposed or self._outlook(me).opposed:
            if play.narrating and not play.events and me.state == "up" and play.fight.step in ("move", "combat"):
                play.tell("", me, " has no enemy in sight that they can get at", tone="note", secret=True)
            if play.fight.has_effects and play.effects:
                return self._pass_turn_with_effects(play.effects)
            pass_turn(play)
        return goes_on

    def _has_lost_the_turn(self, me: Someone, line: str) -> bool:
        """Note a special that was used, so that a free one is used only once. An effect may have removed its user."""
        if line.startswith(("use ", "special ")):
            self._specials_used.append(Words(line.partition(" ")[2]).word("the special"))
        return self._play.fight.turn != me.id

    def _pass_turn_with_effects(self, effects: Effects) -> bool:
        """The start of the next turn can fell someone, who may then answer that as they would an attack."""
        play = self._play
        shared, roster_changes, self._specials_used = play.fight.shared, play.roster_changes, []
        effects.watch(partial(pass_turn, play))
        if play.roster_changes == roster_changes:
            return True
        if play.fight.shared is not shared and self._for_everyone:
            for _ in _MOST_COMMANDS:
                if not (line := self._tactics.react(play, True)):
                    break
                self._run(play, line)
        return is_contested(play.fight)

    def _next_command(self) -> str:
        me, step, tactics = self._me, self._play.fight.step, self._tactics
        if self._may_react and (reaction := tactics.react(self._play, self._for_everyone)):
            return reaction
        if me.state != "up" or step == "done":
            return ""
        if self._play.fight.has_effects:
            return self._next_with_effects(me)
        return (step != "prep" and self._move_or_fight(me)) or tactics.prep(me)

    def _next_with_effects(self, me: Someone) -> str:
        fight = self._play.fight
        if me.combatant.conditions and stopping_condition(me):
            return ""
        ready = [one for one in me.combatant.effects if one.when == "use" and one.is_ready]
        if not ready or me.combatant.hidden:
            return (fight.step != "prep" and self._move_or_fight(me)) or self._tactics.prep(me)
        line = self._best_special(ready, "free") or (fight.step == "move" and self._best_special(ready, "move"))
        if not line and fight.step != "prep":
            is_free = not fight.attacks_made and not self._first_aid(me)
            line = (is_free and self._best_special(ready, "combat")) or self._move_or_fight(me)
        return line or self._tactics.prep(me) or self._best_special(ready, "prep")

    def _best_special(self, ready: list[Effect], step: str) -> str:
        usable = [one for one in ready if one.step == step and one.name not in self._specials_used]
        return special_tactics.best_special(self._me, usable, partial(self._attack_worth, self._me)) if usable else ""

    def _attack_worth(self, me: Someone) -> float:
        """Return the damage to be expected from their attacks, on an enemy who is in reach now."""
        near = self._outlook(me).enemies
        if near and self._play.fight.map:
            near = _within(me, near, self._tactics.reach(me, near[0]))
        target = near and self._tactics.pick(me, near)
        if not (target and (line := self._tactics.attack(me, target))):
            return 0
        attack = partial(self._run, self._play, line)
        return me.combatant.attacks * special_tactics.expected_damage(me, target, line, attack)

    def _first_aid(self, me: Someone) -> str:
        """Return the command that tends a fallen ally, or goes to them, if that is likely enough to work."""
        patient = self._outlook(me).patient
        if patient and self._tactics.wakes(me, patient) >= (0.25 if patient.combatant.hero else 0.5):
            return _rescue(me, patient)
        return ""

    def _move_or_fight(self, me: Someone) -> str:
        tactics, outlook = self._tactics, self._outlook(me)
        only_attacks = self._play.fight.attacks_made
        if outlook.patient and not only_attacks and (line := self._first_aid(me)):
            # On a map, whoever wakes may have to step aside, which depends on more than these two.
            if not self._play.fight.map:
                self._target = outlook.patient
            return line
        near = outlook.helpless or outlook.enemies
        if near and self._play.fight.map:
            reach = tactics.reach(me, near[0])
            near = _within(me, outlook.helpless, reach) or _within(me, outlook.enemies, reach)
            if not near and outlook.enemies:
                return "" if only_attacks else _close_in(me, outlook.enemies, reach) or tactics.wait(me)
        if not near:
            return ""
        if me.combatant.hidden:
            return f"reveal {named(me)}"
        target = tactics.pick(me, near) if len(near) > 1 else near[0]
        line = tactics.attack(me, target)
        if only_attacks and line.startswith("use "):
            # A game's own special, such as a power, cannot follow an attack in the same step.
            return ""
        if line:
            self.attacks, self._target = self.attacks + 1, target
        return line

    def _outlook(self, me: Someone) -> _Outlook:
        play, side = self._play, me.combatant.side
        if self._roster_changes != play.roster_changes:
            self._roster_changes, self._outlooks = play.roster_changes, {}
        elif side in self._outlooks:
            return self._outlooks[side]
        opposed, enemies, helpless, patient = False, [], [], None
        for who in play.fight.order:
            other = play.fighters[who]
            known = other.combatant
            if known.side == side:
                if other.state == "down" and (patient is None or known.hero > patient.combatant.hero):
                    patient = other
            elif other.state == "up":
                opposed = True
                if not known.hidden:
                    enemies.append(other)
            elif self._ruthless and known.hero and other.state == "down":
                helpless.append(other)
        opposed = opposed or are_enemies_coming(play.fight, side)
        outlook = self._outlooks[side] = _Outlook(opposed, enemies, helpless, patient)
        return outlook


def _within(me: Someone, others: list[Someone], reach: int) -> list[Someone]:
    return [one for one in others if not out_of_reach(me, one, reach)]


def _rescue(me: Someone, fallen: Someone) -> str:
    if out_of_reach(me, fallen, 1):
        return _close_in(me, [fallen], 1, only_all_the_way=True)
    return rules_of(me.play).tactics.rescue(me, fallen)


def _close_in(me: Someone, goals: list[Someone], reach: int, only_all_the_way: bool = False) -> str:
    fight = me.play.fight
    if fight.step != "move":
        return ""
    fly = not me.play.rules.cannot_fly(me)
    choose = partial(_choose_move, me, goals, fly, reach, only_all_the_way)
    if len(fight.combatants) > _CROWD:
        return choose()
    places = tuple([(one.at, one.state, one.side) for one in fight.combatants])
    mover = me.id, me.combatant.speed, fly, reach, only_all_the_way, *[goal.id for goal in goals]
    return cached((fight.map, frozenset(fight.order), places, mover), choose)


def _choose_move(me: Someone, goals: list[Someone], fly: bool, reach: int, only_all_the_way: bool) -> str:
    """A sprint gives up the combat step, so it is only for when a run would leave nobody in reach."""
    ways: list[tuple[float, int, grid.Point, Gait]] = []
    runs = (Gait(), Gait(fly=True)) if fly else (Gait(),)
    for gait in (*runs, Gait(sprint=True, fly=fly)):
        if gait.sprint and only_all_the_way:
            return ""
        at, still_to_go = closest_to(me, goals, gait, reach)
        ways.append((still_to_go, len(ways), at, gait))
        if not still_to_go:
            break
    *_, at, gait = min(ways)
    return "" if at == position(me) else _move_line(at, gait)


def _move_line(to: grid.Point, gait: Gait) -> str:
    line = f"move {grid.square(to)}"
    if gait.sprint:
        line += " sprint"
    return f"{line} fly" if gait.fly else line


def command(run: Callable[[Play[Any], str], None]) -> Command:
    def autopilot(play: Play[Any], words: Words) -> None:
        words.finish()
        if play.out_of_turn is not None:
            raise Refused("The autopilot plays whoever has the turn; `set turn NAME` gives it to someone else")
        if play.fight.ended:
            raise Refused("The fight has ended; `force next` takes it up again")
        Autopilot(play, run).take_turn()
        if not play.events:
            raise Refused(f"{play.actor.name} has nobody left to fight; `end` ends the fight")

    def is_a_foes_turn(play: Play[Any]) -> bool:
        return not play.actor.combatant.hero and not play.fight.ended and is_contested(play.fight)

    summary = "Play the rest of this turn with sensible tactics, and pass it on"
    return Command(
        "autopilot",
        summary,
        autopilot,
        acted=True,
        key="z",
        label="autopilot",
        offered=is_a_foes_turn,
        needs_up=False,
        gm_only=True,
    )
