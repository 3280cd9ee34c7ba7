"""Finds rule sets. The built-in ones are entry points like anyone else's."""

import contextlib
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from affray.base.errors import AffrayError
from affray.base.text import hint, join_words, quote_value
from affray.fight.answers import Roller, TableAnswerer
from affray.fight.play import Play
from affray.fight.state import Fight
from affray.ruleset.guard import RuleSetFailed, failure, guard
from affray.ruleset.rule_set import RuleSet, overrides

DEFAULT_RULES = "grit"


@cache
def _installed() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="affray.rules")}


def rule_set_names() -> list[str]:
    return sorted(_installed())


@cache
def load_rules(name: str) -> RuleSet[Any]:
    if name not in _installed():
        raise AffrayError(f"no rule set {quote_value(name)} is installed; {hint(name, rule_set_names())}")
    entry = _installed()[name]
    try:
        rules: RuleSet[Any] = entry.load()()
        _require_whole(rules)
        # A fault in a built-in rule set is Affray's own, and gets a crash report.
        if not entry.module.startswith("affray.rules."):
            guard(rules, name)
    except (Exception, SystemExit) as error:
        raise failure(name, "could not be loaded", error) from error
    return rules


def _require_whole(rules: object) -> None:
    if not isinstance(rules, RuleSet):
        raise TypeError("its entry point must name a subclass of RuleSet")
    for member in ("health_rules", "tactics", "builder_form"):
        if isinstance(part := getattr(rules, member), type):
            raise TypeError(f"its {member} is a class; write {part.__name__}()")
    methods = ["draw_sheet", "initiative"] if rules.health_rules else ["draw_sheet", "initiative", "damage", "heal"]
    missing = [member for member in ("sheet_type", "commands") if not hasattr(rules, member)]
    missing += [method for method in methods if not overrides(rules, method) and method not in vars(rules)]
    if missing:
        raise TypeError(f"it has no {join_words(missing, 'and')}")


def working_rule_sets() -> dict[str, RuleSet[Any]]:
    """Return the rule sets that load. One that does not is reported only to someone who asks for it by name."""
    working = {}
    for name in rule_set_names():
        with contextlib.suppress(RuleSetFailed):
            working[name] = load_rules(name)
    return working


def read_only_play(fight: Fight) -> Play[Any]:
    """Return a Play that is only looked at, as when finding a name. It answers no question."""
    return Play(load_rules(fight.rules), fight, TableAnswerer((), None, Roller(0, 0, lambda _: False)))
