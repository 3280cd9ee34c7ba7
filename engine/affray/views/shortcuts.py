"""The keys that a seat is offered."""

from typing import Any

from affray.commands.command import Command
from affray.commands.dispatch import commands_of, run_line
from affray.errors import Refused
from affray.fight.answers import Unanswered
from affray.fight.play import Play
from affray.fight.state import Fight
from affray.fight.turns import is_open
from affray.log.acting import stage
from affray.log.records import Player
from affray.rules import glance
from affray.rules.tactics import named
from affray.views.model import Shortcut


def gm_shortcuts(fight: Fight) -> tuple[Shortcut, ...]:
    play = glance(fight)
    keyed = (_shortcut(command, play) for command in commands_of(play.rules).values() if command.key)
    return (*keyed, Shortcut("W", "write the party out", "party", "text", open=True, offered=fight.ended))


def player_shortcuts(fight: Fight, by: Player) -> tuple[Shortcut, ...]:
    play, shortcuts = stage(fight, by), []
    for command in commands_of(play.rules).values():
        if command.key and command.own:
            line = own_line(command, fight, by)
            shortcuts.append(Shortcut(command.key, command.label, line or command.verb, "", True, bool(line)))
        elif command.key and fight.turn in by.own and is_for_players(command):
            shortcuts.append(_shortcut(command, play))
    return tuple(shortcuts)


def is_for_players(command: Command) -> bool:
    return command.own or command.verb == "next" or (command.acted and not command.gm_only)


def own_line(command: Command, fight: Fight, by: Player) -> str:
    """The command for the first of a player's combatants who could give it."""
    for who in sorted(by.own, key=lambda who: who != fight.turn):
        play = stage(fight, by)
        line = f"{command.verb} {named(play.fighters[who])}"
        try:
            run_line(play, line)
        except Refused:
            continue
        except Unanswered:
            pass
        return line
    return ""


def _shortcut(command: Command, play: Play[Any]) -> Shortcut:
    turn = play.fight.turn
    possible = not command.acted or (turn is not None and play.fighters[turn].state == "up")
    offered = command.offered is None or (possible and command.offered(play))
    return Shortcut(
        command.key,
        offered if isinstance(offered, str) and offered else command.label,
        command.verb,
        "" if command.asks and command.asks(play) else command.prompts,
        open=possible and (command.step is None or is_open(play, command.step)),
        offered=bool(offered),
    )
