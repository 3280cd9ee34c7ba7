"""The order, turns and steps, which are the same under every rule set (T1, T2, T4, T5)."""

from typing import Any

from affray.errors import Refused
from affray.fight.events import Ordered, Passed, RoundBegan, Stepped, TurnBegan
from affray.fight.play import Fighter, Play
from affray.fight.state import STEPS, Step


def set_up(play: Play[Any]) -> None:
    for fighter in play.everyone():
        play.rules.settle(fighter, fighter.sheet)
    for fighter in play.everyone():
        _roll_initiative(fighter)
    ranked = sorted(play.everyone(), key=lambda fighter: fighter.combatant.initiative)
    play.emit(Ordered(tuple(fighter.id for fighter in ranked)))
    _begin_round(play)
    pass_turn(play)


def place_newcomer(newcomer: Fighter[Any]) -> None:
    """T5: a late arrival is placed by the rule that placed the rest, and waits if that place has gone by."""
    play = newcomer.play
    _roll_initiative(newcomer)
    score, others = newcomer.combatant.initiative, play.everyone()
    slower = (place for place, other in enumerate(others) if score and other.combatant.initiative > score)
    place = next(slower, len(others))
    order = play.fight.order
    play.emit(Ordered((*order[:place], newcomer.id, *order[place:])))
    if play.fight.turn in order[place:]:
        play.emit(Passed((newcomer.id,)))


def pass_turn(play: Play[Any]) -> None:
    """T2: to the first who is up and has had no place this round, wherever the order has since put them."""
    if not play.fight.sides_up():
        play.emit(TurnBegan(None))
        return
    while True:
        fight = play.fight
        for who in fight.order:
            if fight.has_passed(who):
                continue
            if fight.combatants[who].state == "up":
                begin_turn(Fighter(play, who))
                return
            play.emit(Passed((who,)))
        _begin_round(play)


def begin_turn(fighter: Fighter[Any]) -> None:
    fighter.play.emit(TurnBegan(fighter.id))
    fighter.play.tell("T2", fighter, "'s turn", tone="turn")


def use_step(play: Play[Any], step: Step) -> None:
    """T1: taking a step gives up the earlier ones. T6: acting out of turn takes none."""
    if play.out_of_turn is not None:
        return
    play.require(not play.fight.ended, "The fight has ended")
    wanted, first_open = STEPS.index(step), STEPS.index(play.fight.step)
    play.require(wanted >= first_open, f"{play.actor.name}'s {step} step is over")
    if wanted >= first_open:
        play.emit(Stepped(STEPS[wanted + 1]))


def require_someone_up(play: Play[Any]) -> None:
    if not play.fight.sides_up():
        raise Refused("Nobody is up to take a turn; `heal`, `revive` or `add` someone, or `end` the fight")


def standing(sides_up: set[str]) -> str:
    """T4: what to say when the fighting is over, or nothing while it goes on."""
    if len(sides_up) > 1:
        return ""
    return f"Only one side is up: {next(iter(sides_up))}" if sides_up else "Nobody is up"


def _roll_initiative(fighter: Fighter[Any]) -> None:
    if fighter.play.fight.house_rules["initiative"] == "rules":
        fighter.update(initiative=fighter.play.rules.initiative(fighter))


def _begin_round(play: Play[Any]) -> None:
    play.emit(RoundBegan(play.fight.round + 1))
    play.tell("T2", f"Round {play.fight.round}", tone="round")
