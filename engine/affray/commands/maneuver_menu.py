"""The `maneuver` command, which gives the rarer actions of a turn one key between them."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from affray.battlefield import grid
from affray.commands.maneuvers import DISENGAGE, ESCAPE, GRAB, LAND, RISE, SHOVE
from affray.commands.reactions import REACT, READY, RELEASE, reactions_of
from affray.effects.runners import runners_of
from affray.fight.odds import odds_to_show
from affray.fight.places import out_of_reach
from affray.fight.play import Fighter, Play
from affray.fight.questions import Odds, Option
from affray.fight.ties import grab_on, held_by
from affray.fight.turns import is_between_attacks, is_open, why_closed
from affray.language.intent import Intent
from affray.language.scope import scope_of
from affray.ruleset.action import TargetedAction
from affray.ruleset.command import Command
from affray.ruleset.line import Line
from affray.ruleset.rule_set import rules_of
from affray.ruleset.targets import opponents

_TELLING_GROUND = (grid.CHASM, grid.CLOSED_DOOR, grid.OPEN_DOOR)
"""A chasm is a reason to shove, and a door to ready an action."""


def _maneuver(play: Play[Any], _: Intent) -> None:
    who, commands = play.actor, runners_of(play).commands_of(rules_of(play))
    has_the_step = is_open(play, "combat") and not is_between_attacks(play)
    is_near = any(not (one.is_ally_of(who) or out_of_reach(who, one, 1)) for one in opponents(who, 1)[:1])
    options: list[Option[Command | None]] = []
    for command, key, detail in _fitting(who):
        # A rule set's own command of the same name has its own key.
        if commands[command.verb].run is not command.run:
            continue
        warning = "nobody is in reach" if isinstance(command.run, TargetedAction) and not is_near else ""
        warning = why_closed(play, "combat") if command.step and not has_the_step else warning
        odds = partial(_odds_of_escape, play) if command is ESCAPE else None
        options.append(
            Option(
                command.verb,
                command,
                command.verb.title(),
                key,
                detail,
                warning,
                odds=odds,
                odds_are="wins",
                odds_are_secret=True,
            )
        )
    suggested = next((one.answer for one in options if not one.warning), "cancel")
    options.append(Option("cancel", None, "Nothing"))
    chosen = who.choose("P4", f"What does {who.name} do?", options, suggested)
    if chosen:
        line = runners_of(play).read_line(chosen.verb, scope_of(play))
        runners_of(play).run_alone(play, Line(chosen, line.intent, forced=play.context.forced))


def _odds_of_escape(play: Play[Any]) -> Odds:
    return odds_to_show(play, partial(ESCAPE.run, play, Intent()))


def _fitting(who: Fighter[Any]) -> Iterator[tuple[Command, str, str]]:
    play, one = who.play, who.combatant
    if grab_on(who):
        yield ESCAPE, "e", "break free"
    yield SHOVE, "s", "push someone 1 square"
    yield GRAB, "g", "hold someone where they are"
    own = {one.verb: one for one in rules_of(play).commands if one.step == "combat" and not one.key}
    for place, command in enumerate(own.values(), 1):
        yield command, str(place) if place < 10 else "", command.summary[0].lower() + command.summary[1:]
    yield READY, "w", "wait to act in someone else's turn"
    if play.shared_rule("opportunity_attacks"):
        yield DISENGAGE, "d", "then move, and draw no attack"
    if one.aloft:
        yield LAND, "f", "come down"
    elif not play.rules.cannot_fly(who):
        yield RISE, "f", "fly out of reach of melee"
    if one.sustains or held_by(who):
        yield RELEASE, "l", "let go"
    if reactions_of(who):
        yield REACT, "a", "say which reactions to ask about"


def _is_worth_a_hint(play: Play[Any]) -> bool:
    """Anyone can shove, grab or ready, but a plain fight gives no reason to, so its hints leave the key out."""
    fight, verbs = play.fight, {command.verb for command, _, _ in _fitting(play.actor)}
    if verbs & {RELEASE.verb, REACT.verb}:
        return True
    # Under fog the hint is always there, or it would tell players of ground that they have not seen.
    has_a_use = (
        fight.field.fog
        or any(sign in row for row in fight.map for sign in _TELLING_GROUND)
        or any(not one.effect.secret for one in fight.zones)
    )
    return is_open(play, "combat") and bool(has_a_use or verbs - {SHOVE.verb, GRAB.verb, READY.verb})


MANEUVER = Command(
    "maneuver",
    "Pick one of shove, grab, escape, ready, disengage, rise, land, release and react",
    _maneuver,
    acted=True,
    key="j",
    label="maneuver",
    offered=_is_worth_a_hint,
    read=Intent.read,
    not_in_effects="name the maneuver itself",
)
