"""What can be told of a special without trying it."""

from functools import lru_cache
from typing import Any

from msgspec import Struct

from affray.base.text import quoted
from affray.effects.lines import depends_on_the_moment, mentions, verb_of
from affray.fight.effect import Effect
from affray.ruleset.rule_set import RuleSet

_CHANGING = ("condition", "status", "clear", "out", "flee", "surrender", "kill")
"""The verbs of the lines that change how someone fights, or whether they do."""


class About(Struct, frozen=True):
    """What can be told of some lines without playing them."""

    changing: tuple[str, ...]
    damages: int
    self_harm: tuple[str, ...]
    heals: bool
    summons: bool
    moment: bool
    names_target: bool
    names_self: bool
    names_others: bool
    has_a_doer: bool


@lru_cache(maxsize=1024)
def about_lines(lines: tuple[str, ...], rules: Any) -> About:
    # A game's own command that nobody acts, such as one that gives temporary health, can only change a sheet.
    changing = {*_CHANGING, *(command.verb for command in rules.commands if not (command.acted or command.own))}
    verbs = [verb_of(line) for line in lines]
    moment = any(map(depends_on_the_moment, lines))
    return About(
        tuple(line for line in lines if verb_of(line) in changing),
        verbs.count("damage"),
        tuple(line for line in lines if line.lower().startswith("damage self ")),
        "heal" in verbs,
        "add" in verbs,
        moment,
        any(mentions(line, "target") for line in lines),
        any(mentions(line, "self") for line in lines),
        moment or not all(mentions(line, "target") or mentions(line, "self") for line in lines),
        not {"damage", "heal", "say", "remind", *changing}.issuperset(verbs),
    )


def most_blows(effect: Effect, rules: Any) -> int:
    """Return how many times the effect can harm one target. No target gets both `do` and `else`."""
    lines = max(about_lines(effect.do, rules).damages, about_lines(effect.otherwise, rules).damages)
    return lines + (effect.weapon is not None)


def is_like_a_weapon(effect: Effect, rules: RuleSet[Any]) -> bool:
    """Return whether the special can be used in every turn, for one blow at one target and at no cost."""
    about = about_lines(tuple(line for line in effect.lines if verb_of(line) not in ("say", "remind")), rules)
    is_simple = not (about.names_self or about.names_others or about.has_a_doer or about.heals or about.summons)
    return effect.is_at_will and is_simple and most_blows(effect, rules) == 1


@lru_cache(maxsize=1024)
def command_for(rules: RuleSet[Any], name: str) -> str:
    return f"{'special' if any(command.verb == 'use' for command in rules.commands) else 'use'} {quoted(name)}"
