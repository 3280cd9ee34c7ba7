"""What can be told about an effect from the text of its lines."""

import re
from functools import lru_cache

from affray.base.text import fold, name_parts
from affray.fight.effect import Effect
from affray.language.tokens import QUOTED

_PLAIN_TEXT = ("say", "note", "remind", "at")
_HARMLESS = (*_PLAIN_TEXT, "condition", "status", "reveal", "hide")
_HELPING = ("heal", "revive", "clear", "temp", "rest")
_PREFIX = re.compile("^(?:(?:force|secret) )*", re.IGNORECASE)


@lru_cache(maxsize=4096)
def verb_of(line: str) -> str:
    return _PREFIX.sub("", line).partition(" ")[0].lower()


@lru_cache(maxsize=4096)
def mentions(line: str, word: str) -> bool:
    """Return whether the line uses `self` or `target` as a name, and not as part of a note."""
    unquoted = re.sub(rf"(?<!\w)(?:{QUOTED})", "", line)
    return verb_of(line) not in _PLAIN_TEXT and bool(re.search(rf"\b{word}\b", unquoted, re.IGNORECASE))


@lru_cache(maxsize=4096)
def depends_on_the_moment(text: str) -> bool:
    """Return whether the text names a group that changes with where everyone stands, or with the latest check."""
    return bool(re.search(r"within|failed|passed|[a-z][0-9]+[-–][a-z]", text, re.IGNORECASE))


def starts_by_naming(line: str, name: str) -> bool:
    """Return whether the first word after the verb is a word of that name, as in `out thresher`."""
    named = fold("".join(_PREFIX.sub("", line).split()[1:2])).rstrip("*")
    return (
        verb_of(line) not in _PLAIN_TEXT
        and named not in ("self", "target")
        and named in (fold(name), *name_parts(name))
    )


def has_target(effect: Effect) -> bool:
    return any(mentions(line, "target") for line in effect.lines)


def is_helpful(effect: Effect, low_is_good: bool) -> bool:
    """Return whether the effect is meant for allies. It only decides whom to offer first, and whom to avoid."""
    return not effect.has_test and (effect.targets.lower() == "allies" or _all_help(effect.do, low_is_good))


@lru_cache(maxsize=1024)
def _all_help(lines: tuple[str, ...], low_is_good: bool) -> bool:
    def helps(line: str) -> bool:
        if verb_of(line) in ("condition", "status"):
            return bool(re.search(" -[0-9]" if low_is_good else r" \+[0-9]| adv\w*(?! attacked)| heal ", line))
        return verb_of(line) in _HELPING

    return all(helps(line) for line in lines if mentions(line, "target"))


def may_do_damage(effect: Effect) -> bool:
    return effect.weapon is not None or any(verb_of(line) not in _HARMLESS for line in effect.lines)


def only_heals(effect: Effect) -> bool:
    """Return whether the effect does nothing but heal its bearer or its target."""
    return bool(effect.lines) and all(
        verb_of(line) == "heal" and (mentions(line, "self") or mentions(line, "target")) for line in effect.lines
    )
