"""Finds rule sets. The built-in ones are entry points like anyone else's."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from affray.base.errors import AffrayError
from affray.base.text import hint, shown
from affray.fight.answers import Roller, TableAnswerer
from affray.fight.play import Play
from affray.fight.state import Fight
from affray.ruleset.protocol import RuleSet

DEFAULT_RULES = "grit"


@cache
def _installed() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="affray.rules")}


def rule_set_names() -> list[str]:
    return sorted(_installed())


@cache
def load_rules(name: str) -> RuleSet[Any]:
    if name not in _installed():
        raise AffrayError(f"no rule set {shown(name)} is installed; {hint(name, rule_set_names())}")
    rules: RuleSet[Any] = _installed()[name].load()()
    return rules


def read_only_play(fight: Fight) -> Play[Any]:
    """A Play that is only looked at, as when finding a name. It answers no question."""
    return Play(load_rules(fight.rules), fight, TableAnswerer((), None, Roller(0, 0, lambda _: False)))
