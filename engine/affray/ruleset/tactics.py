"""What the autopilot asks of a rule set. Each answer is a command, as a person would type it, or nothing."""

from collections.abc import Sequence
from functools import cache, partial
from typing import Any, Generic, TypeVar, cast

from affray.base.errors import Refused
from affray.base.text import quoted
from affray.fight.cache import remembered
from affray.fight.health import health_of
from affray.fight.odds import estimate
from affray.fight.places import out_of_reach
from affray.fight.play import Fighter, Play
from affray.ruleset.action import FirstAid
from affray.ruleset.attack import Attack
from affray.ruleset.command import Command
from affray.ruleset.words import Words

S = TypeVar("S")


class Tactics(Generic[S]):
    """These defaults serve any rule set whose first combat command takes a target."""

    summary = ""
    """A forecast states this, after what is true of every rule set."""
    attacks_repeat = False
    """Whether only the dice and the two sheets, states and conditions bear on an attack or on first aid.

    A simulation then remembers what each did, and repeats it when the same dice come up. Sheets must be hashable.
    """

    def reach(self, me: Fighter[S], target: Fighter[S]) -> int:
        """Return from how many squares away `me` would attack an enemy like `target`."""
        return max((reach for _, reach in _attacks(me, target)), default=1)

    def pick(self, me: Fighter[S], near: list[Fighter[S]]) -> Fighter[S]:
        """Choose among the enemies in reach. The default is whoever has the least health."""
        return min(near, key=health_of)

    def attack(self, me: Fighter[S], target: Fighter[S]) -> str:
        if me.play.fight.map:
            verbs = [verb for verb, reach in _attacks(me, target) if not out_of_reach(me, target, reach)]
        else:
            verbs = [command.verb for command in _combat_commands(me.play.rules)]
        return f"{verbs[0]} {named(target)}" if verbs else ""

    def wakes(self, me: Fighter[S], fallen: Fighter[S]) -> float:
        """Return the chance that `rescue` would help an ally who is down."""
        return _chance_to_help(me, fallen)

    def rescue(self, me: Fighter[S], fallen: Fighter[S]) -> str:
        command = first_aid_command(me.play.rules)
        return f"{command.verb} {named(fallen)}" if command else ""

    def wait(self, me: Fighter[S]) -> str:
        """Return the combat step of someone who has nobody in reach."""
        return ""

    def prep(self, me: Fighter[S]) -> str:
        return ""

    def react(self, play: Play[S], heroes_too: bool) -> str:
        """Return what anyone does about a command that changed the shared state, and made someone fall or wake."""
        return ""


def named(who: Fighter[Any]) -> str:
    """Return their name as a command should give it."""
    name = who.name
    return f'"{name}"' if name.isascii() and '"' not in name else quoted(name)


@cache
def _combat_commands(rules: Any) -> list[Command]:
    return [command for command in rules.commands if command.step == "combat"]


@cache
def first_aid_command(rules: Any) -> Command | None:
    return next((command for command in _combat_commands(rules) if isinstance(command.run, FirstAid)), None)


@remembered
def _chance_to_help(me: Fighter[Any], fallen: Fighter[Any]) -> float:
    command = first_aid_command(me.play.rules)
    if command is None:
        return 0
    aid = cast(FirstAid[Any, Any], command.run)

    def tend() -> None:
        before = fallen.combatant
        aid.resolve(me, fallen, aid.read(me, fallen, Words("")))
        me.play.score(fallen.combatant != before)

    return float(estimate(me.play, tend).hit or 0)


def _attacks(me: Fighter[Any], target: Fighter[Any]) -> Sequence[tuple[str, int]]:
    """Return the verb and the reach of each way to attack."""
    for command in _combat_commands(me.play.rules):
        if isinstance(command.run, Attack):
            return [(command.verb, command.run.reach(me))]
    return _attacks_by_trial(me, target)


@remembered
def _attacks_by_trial(me: Fighter[Any], target: Fighter[Any]) -> Sequence[tuple[str, int]]:
    """Find a plain command's reach by trying it. After the first combat command, only those that do harm count."""
    play, found = me.play, []
    for place, command in enumerate(_combat_commands(me.play.rules)):
        reaches: list[int] = []
        play.reaches = reaches
        try:
            odds = estimate(play, partial(_run, command, play, named(target)))
        except Refused:
            continue
        finally:
            play.reaches = None
        if not place or (odds.unit == "damage" and odds.mean):
            found.append((command.verb, min(reaches, default=1)))
    return found


def _run(command: Command, play: Play[Any], text: str) -> None:
    command.run(play, Words(text, command.usage))
