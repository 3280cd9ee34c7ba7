"""P4, P7, X2: shoving, grabbing, escaping, rising, landing and disengaging."""

from typing import Any

from msgspec.structs import replace

from affray.base.errors import NothingToDo, Refused
from affray.battlefield import grid
from affray.commands.pushes import send_along
from affray.effects import checks
from affray.effects.passage import DISENGAGED
from affray.fight import conditions
from affray.fight.effect import SPEED, Modifier
from affray.fight.events import Failed, Stepped
from affray.fight.health import immunities
from affray.fight.places import footprint, position
from affray.fight.play import Fighter, Play
from affray.fight.questions import Foresight
from affray.fight.speed import speed_of
from affray.fight.state import Attempt, Condition, Grip
from affray.fight.ties import grab_on
from affray.fight.turns import COMBAT_IS_SPENT
from affray.language.intent import Intent
from affray.language.words import Words
from affray.ruleset.action import TargetedAction
from affray.ruleset.check import Check
from affray.ruleset.command import Command
from affray.ruleset.pushing import ends_in_a_fall, path_of_a_shove
from affray.ruleset.rule_set import check_command, rules_of

Someone = Fighter[Any]


class _Wrestle(TargetedAction[Any, None]):
    rule = "P4"

    def __init__(self, verb: str) -> None:
        self.verb = verb

    def read(self, actor: Someone, target: Someone, words: Words) -> None:
        """It is done in only one way."""

    def require(self, actor: Someone, target: Someone, way: None) -> None:
        if target is actor:
            raise Refused(f"Name someone else for {actor.name} to {self.verb}")
        actor.play.require(target.state in ("up", "down"), f"{target.name} is {target.state}")

    def resolve(self, actor: Someone, target: Someone, way: None) -> None:
        actor.play.tell("P4", actor, f" tries to {self.verb} ", target)
        _attempt(actor, self.verb, target)

    def _foresee(self, actor: Someone, target: Someone, word: str) -> Foresight:
        if self.verb != "shove" or not (position(actor) and position(target)):
            return Foresight(())
        if not (path := path_of_a_shove(actor, target)):
            return Foresight([("stays at", str(target.combatant.at))])
        # Whether a foe can fly is on their sheet.
        is_known = not actor.play.by_a_player or target.is_ally_of(actor)
        ground = grid.terrain(grid.for_size(actor.play.fight.map, target.combatant.size), path[-1])
        end = (
            "falls at"
            if is_known and ends_in_a_fall(target, path)
            else "chasm at"
            if ground == grid.CHASM
            else "lands at"
        )
        return Foresight([(end, grid.square(path[-1]))], path)

    def command(self, summary: str) -> Command:
        return replace(self._command(f"{self.verb} [TARGET]", summary, (), "", self.verb), replaces_an_attack=True)


def _attempt(who: Someone, maneuver: str, rival: Someone) -> None:
    play, check = who.play, check_command(rules_of(who.play))
    if not (check and isinstance(check.run, Check)):
        raise Refused(f"These rules have no contest for `{maneuver}`; use `push` or `condition`")
    _settle(play, Attempt(who.id, None, maneuver, rival.id), check.run.contest_of_strength(who, rival))


def _settle(play: Play[Any], attempt: Attempt, has_won: bool) -> None:
    if has_won:
        succeed(play, attempt)
    else:
        play.emit(Failed(attempt))
    play.score(has_won)


def succeed(play: Play[Any], attempt: Attempt) -> None:
    who, rival = play.fighters[attempt.who], play.fighters[attempt.rival or 0]
    if attempt.maneuver == "grab":
        hold(who, rival)
    elif attempt.maneuver == "escape" and (held := grab_on(who)):
        for one in who.combatant.conditions:
            if one == held or (held.held_by is not None and one.held_by == held.held_by):
                conditions.end(who, one, "P4")
    elif attempt.maneuver == "shove" and position(who) and position(rival):
        send_along(rival, path_of_a_shove(who, rival), "shoved")
    elif attempt.maneuver == "shove":
        play.tell("P4", rival, " is shoved back")


def hold(grabber: Someone, target: Someone, grip: Grip | None = None, escape: str = "") -> Condition | None:
    """Return the condition that the target gains, unless they are immune."""
    name = "grappled" if "grappled" in immunities(target) else "grabbed"
    conditions.give(
        target, Condition(name, (Modifier(0, SPEED, "0"),), held_by=grabber.id, grip=grip, escape=escape), "P4"
    )
    return next((one for one in target.combatant.conditions if one.name == name and one.held_by == grabber.id), None)


def _escape(play: Play[Any], _: Intent) -> None:
    who = play.actor
    if (held := grab_on(who)) is None:
        raise NothingToDo(f"Nobody has grabbed {who.name}; the GM's `clear` ends any other condition")
    grabber = None if held.held_by is None else play.fighters[held.held_by]
    play.tell("P4", who, *((" tries to escape from ", grabber) if grabber else (f" tries to end {held.name}",)))
    if grabber and not held.escape:
        _attempt(who, "escape", grabber)
    else:
        has_won = held.escape == "action" or checks.passes(who, held.escape, is_a_save=False)
        _settle(play, Attempt(who.id, None, "escape", held.held_by), has_won)


def _rise(play: Play[Any], _: Intent) -> None:
    who = play.actor
    if who.combatant.aloft:
        raise NothingToDo(f"{who.name} is aloft already")
    if grounded := play.rules.cannot_fly(who):
        raise Refused(f"{grounded}; `set NAME flies yes` lets anyone fly")
    play.require(not who.combatant.speed or speed_of(who, flying=True) > 0, f"{who.name} has no speed to rise with")
    who.update(aloft=True)
    play.tell("P7", who, " rises into the air")


def _land(play: Play[Any], _: Intent) -> None:
    who = play.actor
    if not who.combatant.aloft:
        raise NothingToDo(f"{who.name} is not aloft")
    is_over_a_chasm = play.fight.map and footprint(who) & play.fight.field.board.chasms
    play.require(not is_over_a_chasm, f"{who.name} is over a chasm")
    who.update(aloft=False)
    play.tell("P7", who, " lands")


def _disengage(play: Play[Any], _: Intent) -> None:
    who, fight = play.actor, play.fight
    who.mark(DISENGAGED)
    play.tell("X2", who, " disengages")
    # It is of use only before a move, so the move stays open.
    is_before_the_move = play.context.before.step == "move" and not play.rules.has_free_turns
    if play.context.actor is None and is_before_the_move and not fight.ended:
        play.emit(Stepped("move"))
        who.mark(COMBAT_IS_SPENT)


SHOVE = _Wrestle("shove").command("Contest their strength, to push them 1 square")
GRAB = _Wrestle("grab").command("Contest their strength, to hold them where they are")
ESCAPE = Command(
    "escape",
    "Try to break free of a grab, or of a condition such as a web",
    _escape,
    (),
    True,
    "combat",
    read=Intent.read,
)
RISE = Command("rise", "Fly up, out of reach of melee from the ground", _rise, acted=True, read=Intent.read)
LAND = Command("land", "Come down from aloft", _land, acted=True, read=Intent.read)
DISENGAGE = Command(
    "disengage",
    "Spend the combat step, so that leaving anyone's reach draws no reaction in this turn",
    _disengage,
    (),
    True,
    "combat",
    read=Intent.read,
)
COMMANDS = (SHOVE, GRAB, ESCAPE, RISE, LAND, DISENGAGE)
