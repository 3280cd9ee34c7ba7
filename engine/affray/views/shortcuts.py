"""The keys that a seat is offered."""

from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace

from affray.base.errors import Refused
from affray.base.text import shortened
from affray.commands.dispatch import run_line
from affray.commands.march import MARCH
from affray.commands.registry import commands_of
from affray.fight.answers import ALL, Ahead, Unanswered
from affray.fight.events import Told
from affray.fight.play import Fighter, Play
from affray.fight.questions import Dice, Question
from affray.fight.state import Fight
from affray.fight.turns import is_open
from affray.history.records import Player
from affray.history.run_action import play_for
from affray.history.tree import Action
from affray.ruleset.command import Command
from affray.ruleset.guard import RuleSetFailed
from affray.ruleset.registry import read_only_play
from affray.ruleset.rule_set import first_aid_command, rules_of
from affray.ruleset.tactics import named
from affray.views.model import Shortcut

_ONLY_IN_A_FIGHT = ("next", "autopilot", "hold", "stepin", "end", "prep", "maneuver", "go")
_SELDOM_IN_CAMP = ("auto", "damage", "condition")
_SELDOM_WHILE_EXPLORING = (*_SELDOM_IN_CAMP, "try", "say", "give", "split")
_GO_ON = Shortcut("n", "go on", "onward", "", open=True, offered=True, line="march", selected_as="doer")
_GO_ALONE = Shortcut("j", "go alone", "move", "square", open=True, offered=True, selected_as="doer")
_FOR_ONE_OF_SEVERAL = [f"f{place}" for place in range(2, 10)]
_TALK = ("say", "whisper")
_ANSWERS_TO_A_REQUEST = tuple(
    Shortcut(key, verb, verb, "", open=True, offered=False, line=verb, in_a_question=True)
    for key, verb in (("Y", "allow"), ("O", "deny"))
)


def gm_shortcuts(latest: Action, question: Question | None, is_asked: bool) -> tuple[Shortcut, ...]:
    """Return the GM's keys. `is_asked` means that a player is asking to take something back."""
    play = play_for(latest.fight, None)
    keyed = _keyed(play)
    if not play.fight.has_turns:
        shortcuts = _with_no_turns(keyed, play, play.everyone(), question)
    else:
        shortcuts = [_before_the_dice(command, play, question) or _shortcut(command, play) for command in keyed]
    party = Shortcut("W", "write the party out", "party", "text", open=True, offered=False)
    # If a rule set uses one of these keys, its command keeps the key.
    taken = {command.key for command in rules_of(play).commands}
    found = (party, _reveal(latest, play), *(_ANSWERS_TO_A_REQUEST if is_asked else ()))
    others = {one.key: one for one in found if one and one.key not in taken}
    return (*(one for one in shortcuts if one.key not in others), *others.values())


def for_those_awaited(asked: Sequence[Ahead], fight: Fight) -> tuple[Shortcut, ...]:
    """Return the GM's keys that answer for everyone who is being asked, and for each but the first."""
    keys = []
    # They are counted from the last, so that nobody's key changes as the others answer.
    for key, one in zip(reversed(_FOR_ONE_OF_SEVERAL), reversed(asked[1:]), strict=False):
        if one.question:
            who = read_only_play(fight).fighters[one.who]
            line = f"{named(who)}: {'roll' if isinstance(one.question, Dice) else one.question.suggested}"
            keys.append(Shortcut(key, shortened(who.name, 12), "roll", "", True, True, line, in_a_question=True))
    if any(one.question for one in asked[1:]):
        keys.append(Shortcut("&", "answer for all", "roll", "", True, True, ALL, in_a_question=True))
    return tuple(reversed(keys))


def _keyed(play: Play[Any]) -> list[Command]:
    """Return the commands whose keys work in this fight."""
    keyed = [one for one in commands_of(rules_of(play)).values() if one.key]
    special = {one.key: one for one in keyed if one.applies and one.applies(play.fight)}
    return [one for one in keyed if special.get(one.key, None if one.applies else one) is one]


def player_shortcuts(fight: Fight, by: Player, question: Question | None) -> tuple[Shortcut, ...]:
    """Return a player's keys. `question` is the open question, if it is this player's to answer."""
    play, shortcuts = play_for(fight, by), []
    for command in filter(is_for_players, _keyed(play)):
        if command.own:
            early = _before_the_dice(command, play, question)
            shortcuts += [early] if early else _for_each_of_their_own(command, fight, by)
        elif not fight.has_turns:
            own = [one for one in play.everyone() if one.id in by.own]
            found = _with_no_turns([command], play, own, question)
            shortcuts += [replace(one, offered=one.offered or one.verb in _TALK) for one in found]
        elif command.does == "talk":
            shortcuts.append(replace(_shortcut(command, play), offered=fight.turn not in by.own))
        elif fight.turn in by.own:
            shortcuts.append(_shortcut(command, play))
    return tuple(shortcuts)


def _for_each_of_their_own(command: Command, fight: Fight, by: Player) -> list[Shortcut]:
    """Return a shortcut for each of the player's combatants who could use the command. They share its key."""
    unoffered, shortcuts = Shortcut(command.key, command.label, command.verb, "", open=True, offered=False), []
    for who, line in own_lines(command, fight, by).items():
        name, label = shortened(fight.combatants[who].name, 16), command.label
        if by.own[1:]:
            # A label with a capital is the name of a thing, such as Fate. Any other is something to do.
            label = f"{name}'s {label}" if label[:1].isupper() else f"{name}: {label}"
        shortcuts.append(replace(unoffered, label=label, offered=True, line=line))
    return shortcuts or [unoffered]


def _with_no_turns(
    commands: Sequence[Command], play: Play[Any], doers: Sequence[Fighter[Any]], question: Question | None
) -> list[Shortcut]:
    """In camp and while exploring, a key acts for the selected hero. It is offered if any of `doers` could use it."""
    shortcuts, rules, exploring = [], rules_of(play), play.fight.exploring
    taken = {one.key for one in rules.commands}
    for command in commands:
        is_for_a_fight = command.step == "move" or (
            command.step == "combat" and command is not first_aid_command(rules)
        )
        if (is_for_a_fight and not command.applies) or (
            command.verb in _ONLY_IN_A_FIGHT and command not in rules.commands
        ):
            continue
        found = [_shortcut(command, play)]
        if command.acted:
            found = []
            for doer in (one for one in doers if one.state == "up"):
                with play.within(actor=doer.id):
                    found.append(replace(_shortcut(command, play), selected_as="doer"))
        elif command.own and not command.key_line:
            found = [replace(found[0], selected_as="name")]
        if found:
            best = max(found, key=lambda one: one.offered)
            is_seldom = command.verb in (_SELDOM_WHILE_EXPLORING if exploring else _SELDOM_IN_CAMP)
            best = replace(best, offered=best.offered and not is_seldom)
            if exploring and command.applies and command.prompts != "square" and command.offered and best.offered:
                best = _for_whoever_can(best, found, [one for one in doers if one.state == "up"])
            shortcuts.append(_before_the_dice(command, play, question) or best)
            if command is MARCH:
                shortcuts += [one for one in (_GO_ON, _GO_ALONE) if one.key not in taken]
    return shortcuts


def _for_whoever_can(best: Shortcut, each: Sequence[Shortcut], doers: Sequence[Fighter[Any]]) -> Shortcut:
    """A key for a door acts for whoever is beside the door, if not everyone is."""
    able = [doer for doer, one in zip(doers, each, strict=False) if one.offered]
    if best.selected_as != "doer" or len(able) == len(doers):
        return best
    return replace(best, doers=tuple(one.name for one in able))


def is_for_players(command: Command) -> bool:
    return command.own or command.verb == "next" or command.does == "talk" or (command.acted and not command.gm_only)


def own_lines(command: Command, fight: Fight, by: Player) -> dict[int, str]:
    """Return the command line for each of a player's combatants who could use it now."""
    lines = {}
    for who in by.own:
        play = play_for(fight, by)
        line = f"{command.verb} {named(play.fighters[who])}"
        try:
            run_line(play, line)
        except Refused:
            continue
        except Unanswered:
            pass
        lines[who] = line
    return lines


def _shortcut(command: Command, play: Play[Any]) -> Shortcut:
    turn = play.fight.turn if play.context.actor is None else play.context.actor
    possible = not command.acted or (turn is not None and play.fighters[turn].state == "up")
    try:
        offered = command.offered is None or (possible and command.offered(play))
    except RuleSetFailed:
        offered = True
    return Shortcut(
        command.key,
        offered if isinstance(offered, str) and offered else command.label,
        command.verb,
        "" if command.asks and command.asks(play) else command.prompts,
        open=possible and (command.step is None or is_open(play, command.step)),
        offered=bool(offered),
        line=command.key_line,
    )


def _before_the_dice(command: Command, play: Play[Any], question: Question | None) -> Shortcut | None:
    if not (isinstance(question, Dice) and command.before_a_roll and play.fight.is_set_up):
        return None
    roller = play.fighters[question.who]
    if not command.before_a_roll(roller):
        return None
    label = f"{shortened(roller.name, 16)}'s {command.label}"
    return replace(_shortcut(command, play), label=label, line=f"{command.verb} {named(roller)}", in_a_question=True)


def _reveal(latest: Action, play: Play[Any]) -> Shortcut | None:
    """Return the key that reveals a hidden combatant who has just acted on another, or else who has the turn."""
    named_in = ([word for word in one.words if isinstance(word, int)] for one in latest.events if isinstance(one, Told))
    actors = [ids[0] for ids in named_in if len(ids) > 1 and latest.number]
    for who in (*actors[:1], play.fight.turn):
        if who is not None and (fighter := play.fighters[who]).combatant.hidden:
            label, line = f"reveal {shortened(fighter.name, 16)}", f"reveal {named(fighter)}"
            return Shortcut("V", label, "reveal", "", open=True, offered=True, line=line, in_a_question=True)
    return None
