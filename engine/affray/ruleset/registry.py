"""Finds rule sets. The built-in ones are entry points like anyone else's."""

import contextlib
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, cast

from affray.base.errors import AffrayError
from affray.base.text import hint, join_words, quote_value
from affray.fight.answers import Roller, TableAnswerer
from affray.fight.play import Play
from affray.fight.state import Fight
from affray.ruleset.action import FirstAid
from affray.ruleset.fields import declared
from affray.ruleset.guard import RuleSetFailed, failure, guard
from affray.ruleset.rule_set import RuleSet, attack_command, overrides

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
        steps = _upgrade_steps(rules)
        # A fault in a built-in rule set is Affray's own, and gets a crash report.
        if not (steps or entry.module.startswith("affray.rules.")):
            guard(rules, name)
    except (Exception, SystemExit) as error:
        raise failure(name, "could not be loaded", error) from error
    if steps:
        raise RuleSetFailed(
            f"The rule set `{name}` must be upgraded: {join_words(steps, 'and')}. CHANGELOG.md says how"
        )
    return rules


def _require_whole(rules: object) -> None:
    if not isinstance(rules, RuleSet):
        raise TypeError("its entry point must name a subclass of RuleSet")
    for member in ("health_rules", "tactics", "builder_form"):
        if isinstance(part := getattr(rules, member, None), type):
            raise TypeError(f"its {member} is a class; write {part.__name__}()")
    missing = [member for member in ("sheet_type", "commands") if not hasattr(rules, member)]
    missing += [one for one in ("draw_sheet", "initiative") if not overrides(rules, one) and one not in vars(rules)]
    if missing:
        raise TypeError(f"it has no {join_words(missing, 'and')}")


def _upgrade_steps(rules: RuleSet[Any]) -> list[str]:
    """Return what a rule set must do that does by hand what the kit does."""
    steps = [] if getattr(rules, "health_rules", None) else ["give it a `Health` as its `health_rules`"]
    by_hand = [one for one in rules.commands if one.step == "combat" and not isinstance(one.run, FirstAid)]
    if by_hand and attack_command(rules) is None:
        steps.append(f"write `{by_hand[0].verb}` as an `Attack`")
    return steps if declared(cast(Any, rules.sheet_type)) else [*steps, "declare each field of its sheet with a `Key`"]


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
