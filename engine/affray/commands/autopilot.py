"""The `autopilot` command."""

from collections.abc import Callable
from typing import Any

from affray.base.errors import Refused
from affray.effects.reinforcements import is_contested
from affray.fight.play import Play
from affray.language.words import Words
from affray.ruleset.command import Command
from affray.tactics.pilot import Autopilot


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
