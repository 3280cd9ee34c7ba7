"""Harm and healing."""

from typing import Any

from affray.fight.play import Fighter


def heal_if_alive(fighter: Fighter[Any], amount: int) -> None:
    if fighter.state == "dead":
        fighter.play.tell("T3", fighter, " is dead, and past healing")
    else:
        fighter.play.rules.heal(fighter, amount)
