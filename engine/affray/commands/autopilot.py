"""The `autopilot` command."""

from typing import Any

from affray.base.errors import Refused
from affray.commands.turn import NO_TURN_FROM_AN_EFFECT
from affray.effects.reinforcements import is_contested
from affray.fight.play import Play
from affray.language.intent import Intent
from affray.ruleset.command import Command
from affray.tactics.pilot import Autopilot


def _autopilot(play: Play[Any], _: Intent) -> None:
    if play.context.actor is not None:
        raise Refused("The autopilot plays whoever has the turn; `set turn NAME` gives it to someone else")
    if play.fight.ended:
        raise Refused("The fight has ended; `force next` takes it up again")
    Autopilot(play).take_turn()
    if not play.events:
        raise Refused(f"{play.actor.name} has nobody left to fight; `end` ends the fight")


def _is_a_foes_turn(play: Play[Any]) -> bool:
    return not play.actor.combatant.hero and not play.fight.ended and is_contested(play)


AUTOPILOT = Command(
    "autopilot",
    "Play the rest of this turn with sensible tactics, and pass it on",
    _autopilot,
    acted=True,
    key="z",
    label="autopilot",
    offered=_is_a_foes_turn,
    needs_up=False,
    gm_only=True,
    read=Intent.read,
    not_in_effects=NO_TURN_FROM_AN_EFFECT,
)
