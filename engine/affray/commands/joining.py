"""Puts combatants into a fight under unused names, and rolls a number or a health that was given as dice."""

import re
from typing import Any, cast

from msgspec.structs import replace

from affray.base import limits
from affray.base.text import fold
from affray.battlefield import grid
from affray.fight.events import Aside, Joined, Ordered
from affray.fight.numbering import renumber
from affray.fight.places import position, put_near
from affray.fight.play import Fighter, Play
from affray.fight.state import Combatant
from affray.language.durations import define_starting_conditions
from affray.ruleset.dice import roll_dice
from affray.ruleset.fields import by_field
from affray.ruleset.rule_set import rules_of


def join(play: Play[Any], model: Combatant, numbered: bool) -> Fighter[Any]:
    """Add a copy of the model, who has no place yet in the order or on a map."""
    fight = play.fight
    used = {fold(one.name) for one in (*fight.combatants, *fight.arrivals)}
    name, here = model.name, {fold(one.name) for one in play.present()}
    if model.hero and not numbered:
        play.require(fold(name) not in here, f"{name} is in the fight already")
    if numbered or fold(name) in (used if name[-1].isdigit() else here):
        numbers = (re.fullmatch(rf"{re.escape(fold(model.kind))}([0-9]+)", one) for one in used)
        # Combatants who were removed or renamed count too, so that no number is used twice.
        highest = max((int(found[1]) for found in numbers if found), default=1 if fold(model.kind) in used else 0)
        name = f"{model.kind} {highest + 1}"
    at = None if fight.map else model.at
    play.emit(Joined(replace(model, name=name, identity="", at=at, count_dice="", count_at=())))
    renumber(play)
    return play.fighters[-1]


def roll_count(first: Fighter[Any], dice: str, room: int) -> int:
    """Roll the size of the group that this combatant is the first of. There is room for `room` in all."""
    kind = first.combatant.kind
    total, working = roll_dice(first, "T5", f"How many of {kind}? Roll {dice}", dice)
    count = max(min(total, room), 1)
    if count != total:
        working += f" = {total}, but {'at least 1' if count > total else f'there is room for {count}'}"
    # Players learn the number only by meeting them.
    first.play.tell("T5", f"How many of {kind}", working=working, result=str(count), secret=True)
    return count


def get_ready(fighter: Fighter[Any]) -> None:
    """Settle what a combatant's declaration left open until they were in a fight."""
    define_starting_conditions(fighter)
    play, dice = fighter.play, fighter.combatant.health_dice
    if not dice:
        return
    total, working = roll_dice(fighter, "T5", f"{fighter.name} rolls health: {dice}", dice)
    health, rules = max(min(total, limits.ROLLED_HEALTH), 1), rules_of(play)
    fighter.change(**by_field(cast(Any, rules.sheet_type), dict.fromkeys(rules.health_dice_keys, health)))
    fighter.update(health_dice="")
    play.tell("T5", fighter, " rolls health", working=f"{working} = {health}")


def get_everyone_ready(play: Play[Any]) -> None:
    """As a fight is set up, fill out each rolled group, whose members stay together in the file's order."""
    for first in play.present():
        if first.combatant.count_dice:
            _fill_out(first)
    for fighter in play.present():
        get_ready(fighter)


def _fill_out(first: Fighter[Any]) -> None:
    play, model, fight = first.play, first.combatant, first.play.fight
    order, listed = (fight.order, Ordered) if first.id in fight.order else (fight.aside, Aside)
    count = roll_count(first, model.count_dice, limits.COMBATANTS - len(fight.present) + 1)
    first.update(count_dice="", count_at=())
    rest, after = [join(play, model, numbered=True) for _ in range(count - 1)], order.index(first.id) + 1
    play.emit(listed((*order[:after], *(one.id for one in rest), *order[after:])))
    if start := position(first):
        for place, one in enumerate(rest):
            put_near(one, grid.point(model.count_at[place]) if place < len(model.count_at) else start)
