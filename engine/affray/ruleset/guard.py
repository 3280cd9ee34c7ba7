"""Keeps a plug-in's mistakes its own: whatever its code raises becomes a refusal that names it."""

import traceback
from collections.abc import Callable, Sequence
from functools import wraps
from inspect import isroutine
from pathlib import Path
from typing import Any, TypeVar, cast

from msgspec.structs import asdict, replace

from affray.base.errors import Refused
from affray.base.text import clean, shortened
from affray.base.values import BadValue, Mistakes
from affray.fight.play import Fighter
from affray.ruleset.action import TargetedAction
from affray.ruleset.check import Check
from affray.ruleset.command import Command
from affray.ruleset.rule_set import RuleSet
from affray.ruleset.special import Special

F = TypeVar("F", bound=Callable[..., Any])

_OUR_FOLDER = Path(__file__).parents[1]
_READING = ("read_sheet", "unused", "before_set", "table", "read_effect_weapon")


class RuleSetFailed(Refused):
    """A rule set could not be loaded, or its code raised an error."""


def failure(name: str, what: str, error: BaseException) -> RuleSetFailed:
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if _OUR_FOLDER not in Path(frame.filename).parents]
    theirs = [frame for frame in theirs if "importlib" not in frame.filename]
    where = f" at {Path(theirs[-1].filename).name}:{theirs[-1].lineno}" if theirs else ""
    cause = shortened(clean(f"{type(error).__name__}: {error}"), 200)
    return RuleSetFailed(f"The rule set `{name}` {what}{where} ({cause}); fix or reinstall that plug-in")


def guard(rules: RuleSet[Any], name: str) -> None:
    """Wrap every function through which the engine calls the rule set."""
    specials_of = rules.specials_of

    def guarded(function: F, reads: bool = False) -> F:
        """A function that `reads` a user's value may say that the value is bad. Elsewhere, that is its own mistake."""

        @wraps(function)
        def call(*given: Any, **named: Any) -> Any:
            try:
                return function(*given, **named)
            except Exception as error:
                # Our own exceptions are refusals, bad values, and the ways to stop a rule at a question.
                is_ours = type(error).__module__.startswith("affray.")
                if is_ours and (reads or not isinstance(error, BadValue | Mistakes)):
                    raise
                raise failure(name, "failed", error) from error

        return cast(F, call)

    def guard_methods(part: object) -> None:
        for member in dir(part):
            is_declared_method = not member.startswith("_") and isroutine(getattr(type(part), member, None))
            if is_declared_method and isroutine(method := getattr(part, member)):
                vars(part)[member] = guarded(method, reads=member in _READING)

    def guarded_command(command: Command) -> Command:
        functions = {field: guarded(value) for field, value in asdict(command).items() if callable(value)}
        if isinstance(command.run, TargetedAction | Check):
            # The autopilot must still see what kind of action this is.
            guard_methods(functions.pop("run").__wrapped__)
        completions = tuple(guarded(_listed(one)) if callable(one) else one for one in command.completions)
        return replace(command, completions=completions, **functions)

    vars(rules).update(
        commands=[guarded_command(command) for command in rules.commands],
        keys={key: guarded(reader, reads=True) for key, reader in rules.keys.items()},
        house_rules={
            key: replace(rule, read=guarded(rule.read, reads=True)) for key, rule in rules.house_rules.items()
        },
    )

    def guarded_specials(who: Fighter[Any]) -> Sequence[Special[Any]]:
        specials = list(specials_of(who))
        for special in specials:
            if "resolve" not in vars(special):
                guard_methods(special)
        return specials

    guard_methods(rules)
    vars(rules)["specials_of"] = guarded(guarded_specials)
    for member in ("health_rules", "tactics", "builder_form"):
        if getattr(rules, member) is not getattr(RuleSet, member, None):
            guard_methods(getattr(rules, member))


def _listed(completions: Callable[..., Any]) -> Callable[..., Any]:
    """A generator would raise only later, outside its guard."""
    return lambda play: list(completions(play))
