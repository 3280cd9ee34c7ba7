"""The ways to read and to play a line. Commands are in a layer above this one, which hands these down."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from affray.fight.play import Play
from affray.language.scope import Scope
from affray.ruleset.command import Command
from affray.ruleset.line import Line
from affray.ruleset.rule_set import RuleSet


class Runners(NamedTuple):
    commands_of: Callable[[RuleSet[Any]], Mapping[str, Command]]
    read_line: Callable[[str, Scope], Line]
    run_command: Callable[[Play[Any], Line], None]
    run_alone: Callable[[Play[Any], Line], None]
    """Plays a command without the effects that it sets off."""
    play_effect_line: Callable[[Play[Any], str], None]


def runners_of(play: Play[Any]) -> Runners:
    assert play.effects, "a line is read only by a Play that has a dispatcher"
    runners: Runners = play.effects.runners
    return runners
