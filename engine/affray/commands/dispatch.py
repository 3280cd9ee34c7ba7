"""From a line of text to the command that it names, and the checks that all commands share."""

import contextlib
import re
from functools import lru_cache, partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import NothingToDo, Refused
from affray.base.text import closest, quote_value
from affray.commands import (
    arrivals,
    autopilot,
    camp,
    conditions,
    ending,
    events,
    free_roll,
    gm,
    group_checks,
    harm,
    map,
    roster,
    set_values,
    specials,
    talk,
    treasure,
    turn,
)
from affray.commands.joining import get_everyone_ready
from affray.commands.secrecy import without_secretly
from affray.effects import checks
from affray.effects.dispatcher import Dispatcher
from affray.effects.lines import mentions
from affray.effects.reinforcements import is_contested
from affray.effects.weapons import run_plain_attack
from affray.fight.events import Checked
from affray.fight.numbering import renumber
from affray.fight.order import set_up
from affray.fight.places import make_room, step_aside
from affray.fight.play import Effects, Play
from affray.fight.state import STEPS
from affray.fight.turns import outcome_text, pass_turn, use_step
from affray.language.words import QUOTED, Words
from affray.ruleset import movement
from affray.ruleset.attack import Attack
from affray.ruleset.command import Command
from affray.ruleset.leftovers import point_out_name_as_command
from affray.ruleset.registry import load_rules
from affray.ruleset.rule_set import RuleSet, attack_command, rules_of

SET_UP = ""
"""The line of action 0, which nobody types."""

CAMPAIGN_COMMANDS = {
    "then": ("then [FILE]", "End the fight, and take the party on to the next one"),
    "previous": ("previous", "Go back to the fight before this one"),
    "accept": ("accept [NAME]", "Bring in a hero whom a player has made, and seat the player"),
    "decline": ("decline [NAME]", "Turn down a hero whom a player has made"),
}
_YIELDING_COMMANDS = {
    **CAMPAIGN_COMMANDS,
    "keep": ("keep NAME [as NAME]", "Save a combatant, healed, to your own bestiary"),
    "allow": ("allow", "Let a player take back the dice that they have asked about"),
    "deny": ("deny", "Tell that player that their dice stand"),
}
"""A rule set that has a command of one of these names keeps it."""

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
    **_YIELDING_COMMANDS,
    "force": ("force COMMAND", "Play a command or an answer that a rule refuses"),
}
"""The usage and summary of each command that is not itself an action in the fight."""

_NOT_FOR_EFFECTS = {
    **dict.fromkeys(("next", "autopilot", "hold", "stepin"), "to take a turn away, give a condition that `skips turn`"),
    **dict.fromkeys(("use", "special"), "write what the special does as lines"),
    "camp": "`end` ends the fight",
}
_WITH_TEXT_OF_THEIR_OWN = (*talk.COMMANDS, free_roll.ROLL, gm.NOTE, events.AT, events.DISARM, events.REMIND)
_TABLES: dict[RuleSet[Any], dict[str, Command]] = {}
_ACTOR = re.compile(rf'({QUOTED}|[^:"]+?) ?: ?(.*)')
_FORCE = re.compile(r"force\b ?", re.IGNORECASE)
_SECRET = re.compile("secret(?:ly)? (?=[^:])", re.IGNORECASE)


class Parsed(Struct, frozen=True):
    forced: bool
    actor: str | None
    verb: str
    rest: str
    secret: bool = False


def _say_what_is_secret(play: Play[Any], words: Words) -> None:
    raise words.refusal("Say what is secret: a roll, a check or a condition")


_SECRET_COMMAND = Command(
    "secret COMMAND", "Make a roll, a check or a condition that only the GM sees", _say_what_is_secret
)


def commands_of(rules: RuleSet[Any]) -> dict[str, Command]:
    """Return every command by its verb. A turn's own commands come first, in the order of their steps."""
    if rules not in _TABLES:
        acts = sorted(
            (movement.MOVE, turn.PREP, *rules.commands, turn.TRY), key=lambda one: STEPS.index(one.step or "done")
        )
        gms = (
            *gm.COMMANDS,
            *talk.COMMANDS,
            *treasure.COMMANDS,
            *group_checks.COMMANDS,
            *events.COMMANDS,
            _SECRET_COMMAND,
            ending.END,
            camp.CAMP,
            *roster.COMMANDS,
            *map.COMMANDS,
            *set_values.COMMANDS,
        )
        everything = (
            *acts,
            specials.USE,
            specials.SPECIAL,
            *conditions.COMMANDS,
            harm.damage_command(rules),
            harm.HEAL,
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
    """Split `[force] [secret] [NAME:] [force] [secret] verb rest [secretly]`."""
    forced, secret, line = _without_prefixes(line, rules)
    actor = None
    # The colon in `move left: behind the cart` belongs to the note.
    named = _ACTOR.fullmatch(line)
    if named and not (" " in named[1] and named[1].partition(" ")[0].lower() in commands_of(rules)):
        actor = named[1]
        forced_again, secret_again, line = _without_prefixes(named[2], rules)
        forced, secret = forced or forced_again, secret or secret_again
    verb, _, rest = line.partition(" ")
    if not _keeps_its_words(commands_of(rules).get(verb.lower()), rest):
        is_asked, rest = without_secretly(rest)
        secret = secret or is_asked
    inner = commands_of(rules).get(rest.lower())
    if verb.lower() == "prep" and inner and inner.step == "prep":
        verb, rest = rest, ""
    return Parsed(forced, actor, verb.lower(), rest, secret)


def _keeps_its_words(command: Command | None, rest: str) -> bool:
    """Return whether `secretly` is left in the command: either it reads the word itself, or no player sees its text."""
    if command is None or any(command.run is one.run for one in _WITH_TEXT_OF_THEIR_OWN):
        return True
    return command.verb == "set" and bool(re.match(r"(?:(?!secretly).)* notes? ", rest, re.IGNORECASE))


def run_line(play: Play[Any], line: str) -> None:
    if line == SET_UP:
        get_everyone_ready(play)
        with_dispatcher(play).watch(partial(set_up, play))
        return
    if (parsed := _understood(line, play.fight.rules)[0]).actor is None:
        point_out_name_as_command(play, parsed.verb, parsed.rest)
    before = outcome_text(play.fight.sides_up())
    run_command(play, line)
    after = outcome_text(play.fight.sides_up())
    if after and after != before and not play.fight.in_camp:
        if is_contested(play.fight):
            after += ", but more are to come"
        # Secret, because its absence would tell the players that a hidden foe is left.
        play.tell("T4", after, tone="note", secret=True)


def with_dispatcher(play: Play[Any]) -> Effects:
    """Let the play set effects off from now on, and return their dispatcher."""
    if play.effects is None:
        play.effects = Dispatcher(play, play_effect_line, run_alone)
    return play.effects


def run_command(play: Play[Any], line: str) -> None:
    """Run the command, and the effects that it sets off."""
    effects = play.effects or with_dispatcher(play)
    if not play.fight.has_effects:
        run_alone(play, line)
        return
    effects.watch(partial(run_alone, play, line))
    if play.fight.turn is not None and play.fight.turn not in play.fight.order:
        # An effect has removed whoever had the turn.
        effects.watch(partial(pass_turn, play))


def run_alone(play: Play[Any], line: str) -> None:
    """Run the command, and leave it to the caller to look for effects that it sets off."""
    parsed, command = _understood(line, play.fight.rules)
    play.forced, play.before, roster_changes = parsed.forced, play.fight, play.roster_changes
    if parsed.actor is None and not parsed.secret and parsed.verb != "check":
        _perform(play, command, parsed.rest)
    elif parsed.secret and command.verb in ("condition", "status"):
        with play.meanwhile(in_secret=True):
            _perform_as_named(play, command, parsed)
    else:
        if parsed.secret and not (command.anytime or command.verb in ("check", "try", "luck")):
            raise Refused(
                f"`{command.verb}` cannot be secret; a roll, a check and a condition can. Words in quotes are only text"
            )
        with checks.in_secret(play) if parsed.secret else contextlib.nullcontext():
            if parsed.secret and command.verb != "roll":
                play.tell("", "Only the GM sees this", tone="note")
            checked = _perform_as_named(play, command, parsed)
        if checked:
            play.emit(checked)
    renumber(play)
    if play.fight.map and play.roster_changes != roster_changes:
        make_room(play)
    if play.unseen and play.fight.map and play.fight.combatants is not play.before.combatants:
        step_aside(play)


def _perform_as_named(play: Play[Any], command: Command, parsed: Parsed) -> Checked | None:
    """Have whoever is named before the colon give the command. If it is a check, return who failed and who passed."""
    if parsed.actor is not None:
        if not (command.acted or is_talk(command)):
            raise Refused(f"No combatant does `{command.verb}`; leave out the name and the colon")
        words = Words(parsed.actor, f"NAME: {command.usage}")
        actors = words.fighters(play)
        words.finish()
        if actors[1:] and not _is_for_groups(command):
            many = f"{quote_value(parsed.actor)} names {len(actors)} combatants"
            raise Refused(f"{many}, and only a check or a roll can be made by several at once")
        if actors[1:]:
            checked = group_checks.roll_each(play, actors, command, parsed.rest)
            return checked if command.verb == "check" or checked.failed or checked.passed else None
        play.out_of_turn = actors[0].id
    _perform(play, command, parsed.rest)
    if command.verb != "check":
        return None
    has_passed, roller = play.scored and play.scored.hit, (play.actor.id,)
    return Checked(roller if has_passed is False else (), roller if has_passed else ())


def is_talk(command: Command) -> bool:
    return any(command.run is one.run for one in talk.COMMANDS)


def table_commands_of(rules: RuleSet[Any]) -> dict[str, tuple[str, str]]:
    taken = _YIELDING_COMMANDS.keys() & commands_of(rules).keys()
    return {verb: described for verb, described in TABLE_COMMANDS.items() if verb not in taken}


def _is_for_groups(command: Command) -> bool:
    return command.anytime or command.verb == "check"


def _perform(play: Play[Any], command: Command, rest: str) -> None:
    if command.acted:
        actor = play.actor
        play.acting = actor.id
        if not play.running:
            play.action_of = actor.id
        if command.needs_up and actor.state != "up":
            if play.running and not (play.forced or play.is_rehearsal):
                raise NothingToDo(f"{actor.name} is {actor.state}")
            play.require(False, f"{actor.name} is {actor.state} and cannot act")
    if command.step != "combat":
        if command.step:
            use_step(play, command.step)
    elif isinstance(command.run, Attack):
        use_step(play, "combat", to_attack=True)
    else:
        is_the_attack = command is attack_command(rules_of(play))
        use_step(play, "combat", to_attack=is_the_attack)
        if is_the_attack and play.fight.has_effects:
            run_plain_attack(play, command, rest)
            return
    command.run(play, Words(rest, command.usage))


def play_effect_line(play: Play[Any], line: str) -> None:
    """Play a line of the running effect. Its bearer does whatever needs a doer, and no step is used."""
    assert play.running
    running = play.running
    needs_a_doer, is_one_at_a_time = _as_an_effects_line(line, play.fight.rules)
    if needs_a_doer and running.bearer is None:
        raise Refused("Say who does that, with `NAME:` before it")
    names, doer = running.names, running.bearer.id if running.bearer else None
    targets = names.get("target", ())
    try:
        for some in [[one] for one in targets] if is_one_at_a_time and targets else [None]:
            running.names = {**names, "target": some} if some else names
            with play.meanwhile(out_of_turn=doer, acting=doer, forced=False, before=play.before):
                run_alone(play, line)
    finally:
        running.names = names


@lru_cache(maxsize=4096)
def _as_an_effects_line(line: str, rule_set: str) -> tuple[bool, bool]:
    """Return whether the line needs someone to do it, and whether it must be played for one target at a time."""
    rules = load_rules(rule_set)
    verb = parse(line, rules).verb
    if verb in TABLE_COMMANDS and verb not in commands_of(rules):
        raise Refused(f"An effect cannot use `{verb}`, since it may not reach a file, a seat or the history")
    parsed, command = _understood(line, rule_set)
    if verb in _NOT_FOR_EFFECTS and command not in rules.commands:
        raise Refused(f"An effect cannot use `{verb}`; {_NOT_FOR_EFFECTS[verb]}")
    takes_a_group = "NAMES" in command.usage or (_is_for_groups(command) and not mentions(parsed.rest, "target"))
    return command.acted and parsed.actor is None, mentions(line, "target") and not takes_a_group


@lru_cache(maxsize=4096)
def _understood(line: str, rule_set: str) -> tuple[Parsed, Command]:
    rules = load_rules(rule_set)
    parsed = parse(line, rules)
    return parsed, _find(parsed, rules)


def _without_prefixes(line: str, rules: RuleSet[Any]) -> tuple[bool, bool, str]:
    """Return whether the line starts with `force`, whether `secret` comes next, and the rest of the line."""
    if force := _FORCE.match(line):
        line = line[force.end() :]
    secret = _SECRET.match(line) if commands_of(rules)["secret"].run is _say_what_is_secret else None
    return bool(force), bool(secret), line[secret.end() :] if secret else line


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
