"""Every command, by its verb. A rule set's own verb replaces a shared one, and its key takes that key."""

from functools import cache
from typing import Any

from msgspec.structs import replace

from affray.commands import (
    arrivals,
    autopilot,
    camp,
    conditions,
    doors,
    dungeon,
    effect_lines,
    ending,
    events,
    free_roll,
    gm,
    group_checks,
    harm,
    maneuver_menu,
    maneuvers,
    map,
    march,
    pushes,
    reactions,
    roster,
    set_in_fight,
    set_values,
    specials,
    table_commands,
    talk,
    treasure,
    turn,
    zones,
)
from affray.fight.state import STEPS
from affray.ruleset import movement
from affray.ruleset.command import Command
from affray.ruleset.rule_set import RuleSet

_AFTER_THE_ACTIONS = (
    *specials.COMMANDS,
    *conditions.COMMANDS,
    *harm.COMMANDS,
    arrivals.ADD,
    turn.NEXT,
    maneuver_menu.MANEUVER,
    *maneuvers.COMMANDS,
    *reactions.COMMANDS,
    march.MARCH,
    *doors.COMMANDS,
    autopilot.AUTOPILOT,
    free_roll.ROLL,
    *gm.COMMANDS,
    *talk.COMMANDS,
    *treasure.COMMANDS,
    *group_checks.COMMANDS,
    *events.COMMANDS,
    ending.END,
    camp.CAMP,
    *roster.COMMANDS,
    *dungeon.COMMANDS,
    *map.COMMANDS,
    *pushes.COMMANDS,
    *effect_lines.COMMANDS,
    zones.ZONE,
    *set_values.COMMANDS,
    *set_in_fight.COMMANDS,
    *table_commands.COMMANDS,
)


@cache
def all_commands(rules: RuleSet[Any]) -> dict[str, Command]:
    """A turn's own commands come first, in the order of their steps."""
    # What a player may roll at any time, a group may roll together and the GM may roll in secret.
    own = {
        one.verb: replace(one, secrecy="allowed", takes_group=True) if one.anytime else one for one in rules.commands
    }
    keys = {one.key for one in rules.commands if one.key}
    actions = sorted(
        (movement.MOVE, turn.PREP, *own.values(), turn.TRY), key=lambda one: STEPS.index(one.step or "done")
    )
    return {
        one.verb: own.get(one.verb) or (replace(one, key="") if one.key in keys else one)
        for one in (*actions, *_AFTER_THE_ACTIONS)
    }


@cache
def commands_of(rules: RuleSet[Any]) -> dict[str, Command]:
    """Return the commands that are actions in the fight."""
    return {verb: one for verb, one in all_commands(rules).items() if not one.at_table}
