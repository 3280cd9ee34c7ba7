"""From a line of text to the command that it names, and the checks that all commands share."""

import re
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Refused
from affray.base.text import closest, quote_value
from affray.commands import arrivals, autopilot, conditions, ending, free_roll, gm, map, roster, set_values, turn
from affray.fight.order import set_up
from affray.fight.places import make_room, step_aside
from affray.fight.play import Play
from affray.fight.state import STEPS
from affray.fight.turns import outcome_text, use_step
from affray.ruleset import movement
from affray.ruleset.command import Command
from affray.ruleset.leftovers import point_out_name_as_command
from affray.ruleset.registry import load_rules
from affray.ruleset.rule_set import RuleSet
from affray.ruleset.words import QUOTED, Words

SET_UP = ""
"""The line of action 0, which nobody types."""

TABLE_COMMANDS = {
    "undo": ("undo", "Take back the latest action, whole"),
    "redo": ("redo", "Bring it back, with its dice and answers"),
    "back": ("back", "Take back only the latest answer"),
    "cancel": ("cancel", "Drop an unfinished action"),
    "dice": ("dice auto|typed|heroes", "Who rolls: the app, the table, or the table for heroes only"),
    "amend": (
        "amend N [LINE; LINE...]",
        "Replace an earlier action, and play the later ones again with their own dice",
    ),
    "branches": ("branches", "List the lines of play that an undo or an amend left"),
    "branch": ("branch N", "Return to one of them"),
    "seat": ("seat [guest] USER NAMES|spectator|gm", "Give someone a seat at the shared table"),
    "unseat": ("unseat [guest] USER", "Take their seat away"),
    "seats": ("seats", "List who has a seat"),
    "odds": ("odds COMMAND", "The exact odds of an action, without playing it"),
    "party": ("party [FILE]", "Write the heroes as they now are, for the next encounter to include"),
    "force": ("force COMMAND", "Play a command or an answer that a rule refuses"),
}
"""The usage and summary of each command that is not itself an action in the fight."""

_TABLES: dict[RuleSet[Any], dict[str, Command]] = {}
_ACTOR = re.compile(rf'({QUOTED}|[^:"]+?) ?: ?(.*)')
_FORCE = re.compile(r"force\b ?", re.IGNORECASE)


class Parsed(Struct, frozen=True):
    forced: bool
    actor: str | None
    verb: str
    rest: str


def commands_of(rules: RuleSet[Any]) -> dict[str, Command]:
    """Return every command by its verb. A turn's own commands come first, in the order of their steps."""
    if rules not in _TABLES:
        acts = sorted(
            (movement.MOVE, turn.PREP, *rules.commands, turn.TRY), key=lambda one: STEPS.index(one.step or "done")
        )
        gms = (
            gm.damage_command(rules),
            *gm.COMMANDS,
            ending.END,
            *roster.COMMANDS,
            *map.COMMANDS,
            *set_values.COMMANDS,
        )
        everything = (
            *acts,
            *conditions.COMMANDS,
            arrivals.ADD,
            turn.NEXT,
            autopilot.command(run_command),
            free_roll.ROLL,
            *gms,
        )
        # A rule set's own verbs and keys win, so that no later release of Affray can take them away.
        own = {command.verb: command for command in rules.commands}
        own_keys = {command.key for command in rules.commands}
        _TABLES[rules] = {
            command.verb: own.get(command.verb) or (replace(command, key="") if command.key in own_keys else command)
            for command in everything
        }
    return _TABLES[rules]


def parse(line: str, rules: RuleSet[Any]) -> Parsed:
    """Split `[force] [NAME:] [force] verb rest`."""
    forced, line = _without_force(line)
    actor = None
    # The colon in `move left: behind the cart` belongs to the note.
    named = _ACTOR.fullmatch(line)
    if named and not (" " in named[1] and named[1].partition(" ")[0].lower() in commands_of(rules)):
        actor = named[1]
        forced_again, line = _without_force(named[2])
        forced = forced or forced_again
    verb, _, rest = line.partition(" ")
    inner = commands_of(rules).get(rest.lower())
    if verb.lower() == "prep" and inner and inner.step == "prep":
        verb, rest = rest, ""
    return Parsed(forced, actor, verb.lower(), rest)


def run_line(play: Play[Any], line: str) -> None:
    if line == SET_UP:
        set_up(play)
        return
    if (parsed := _understood(line, play.fight.rules)[0]).actor is None:
        point_out_name_as_command(play, parsed.verb, parsed.rest)
    before = outcome_text(play.fight.sides_up())
    run_command(play, line)
    after = outcome_text(play.fight.sides_up())
    if after and after != before:
        # Secret, because its absence would tell the players that a hidden foe is left.
        play.tell("T4", after, tone="note", secret=True)


def run_command(play: Play[Any], line: str) -> None:
    parsed, command = _understood(line, play.fight.rules)
    play.forced, play.before = parsed.forced, play.fight
    if parsed.actor is not None:
        if not command.acted:
            raise Refused(f"No combatant does `{command.verb}`; leave out the name and the colon")
        words = Words(parsed.actor, f"NAME: {command.usage}")
        actors = words.fighters(play)
        words.finish()
        if actors[1:]:
            raise Refused(
                f"{quote_value(parsed.actor)} names {len(actors)} combatants, and only one can act in a command"
            )
        play.out_of_turn = actors[0].id
    if command.acted:
        actor = play.actor
        play.acting = actor.id
        if command.needs_up and actor.state != "up":
            play.require(False, f"{actor.name} is {actor.state} and cannot act")
    if command.step:
        use_step(play, command.step)
    command.run(play, Words(parsed.rest, command.usage))
    if play.fight.map:
        make_room(play)
        if play.unseen:
            step_aside(play)


@lru_cache(maxsize=4096)
def _understood(line: str, rule_set: str) -> tuple[Parsed, Command]:
    rules = load_rules(rule_set)
    parsed = parse(line, rules)
    return parsed, _find(parsed, rules)


def _without_force(line: str) -> tuple[bool, str]:
    force = _FORCE.match(line)
    return (True, line[force.end() :]) if force else (False, line)


def _find(parsed: Parsed, rules: RuleSet[Any]) -> Command:
    commands, verb = commands_of(rules), parsed.verb
    if verb in commands:
        return commands[verb]
    if not verb:
        raise Refused("A command is missing at the end; the form is `[force] [NAME:] COMMAND`")
    if verb in TABLE_COMMANDS:
        raise Refused(f"`{verb}` stands alone; leave out what comes before it")
    near = None if verb == "help" else closest(verb, [*commands, *TABLE_COMMANDS])
    fix = f"did you mean `{near}`?" if near else "`?` in the app lists the commands"
    raise Refused(f"{quote_value(verb)} is not a command, and no question is open; {fix}")
