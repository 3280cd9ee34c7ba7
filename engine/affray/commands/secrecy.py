"""Finds the word `secretly` in a command, which means the same as `secret` before it."""

import re

from affray.base.text import SECRETLY
from affray.language.words import QUOTED

_TEXT = re.compile(rf"(?<!\w)(?:{QUOTED})|\{{.*\}}")


def _find(text: str) -> re.Match[str] | None:
    return SECRETLY.search(_TEXT.sub(lambda found: "·" * len(found[0]), text))


def without_secretly(text: str) -> tuple[bool, str]:
    """Return whether the text asks for secrecy outside quotes, and the text without those words."""
    found = _find(text)
    return (True, without_secretly(text[: found.start()] + text[found.end() :])[1].strip()) if found else (False, text)


def starts_or_ends_with_secretly(text: str) -> bool:
    """In the middle of a sentence, the word is only part of what is said."""
    found = _find(text)
    return found is not None and (found.start() == 0 or found.end() == len(text))
