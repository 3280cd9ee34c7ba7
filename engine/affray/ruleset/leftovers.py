"""Points out words that a command took as plain text, though they look as if they were meant to do something."""

import re
from collections.abc import Collection
from typing import Any

from affray.base.text import begins, fold, is_plural_of, listing, name_parts, shown
from affray.fight import grid
from affray.fight.play import Play
from affray.ruleset.words import QUOTED, Words

_WORD = re.compile(rf"(?<!\w)(?:{QUOTED})|\[[^\]]*\]|[+−–-] ?[0-9][^\s,;]*|[^\s,;()]+")
_DICE = re.compile(r"(?:^|[^a-z])[0-9]*d(?:[0-9]+(?![a-z]{3})|%|f$|$(?<=[0-9]d))")
_MODIFIER = re.compile(r"[+−–*×-] ?[0-9]|x[0-9]+$|[0-9]+x$")
_OWNING = ("by", "of", "from")
"""After one of these, a name is plainly part of the text: `grappled by Ogre`."""


def rest_as_text(
    play: Play[Any], words: Words, what: str, *, keywords: Collection[str] = (), names: bool = True
) -> str:
    """Take the words that are left as plain text, and point out any that look like more."""
    point_out(play, words.peek_rest(), what, keywords=keywords, names=names)
    return words.rest()


def point_out(
    play: Play[Any], text: str, what: str, *, keywords: Collection[str] = (), names: bool = True, numbers: bool = False
) -> None:
    """Warn of dice, squares, modifiers and `keywords` in `what`, and if asked of combatants and bare numbers.

    Text in quotes or square brackets is passed over, since that is how a user says that it is only text.
    """
    if not play.narrating or not text:
        return
    found, before = [], ""
    for typed in _WORD.findall(text):
        plain = typed.lower().rstrip(".!?:")
        if not re.fullmatch(rf"{QUOTED}|\[.*\]", typed) and (
            plain in keywords
            or _looks_like_a_value(plain)
            or (numbers and plain[:1].isdigit())
            or (names and before not in _OWNING and _names_someone(play, plain, is_first=not before))
        ):
            found.append(shown(typed))
        before = plain
    if found:
        said = listing(dict.fromkeys(found), "and", 5)
        verb = "is" if len(set(found)) == 1 else "are"
        play.warn(f"{said} {verb} only part of {what} here, with no other effect. Text in quotes gets no warning")


def _looks_like_a_value(word: str) -> bool:
    return bool(_DICE.search(word) or _MODIFIER.match(word) or "=" in word or grid.is_square(word.partition("-")[0]))


def _names_someone(play: Play[Any], word: str, is_first: bool) -> bool:
    """A beginning of a name counts only in the first word, where one more name would go."""
    typed = fold(word.rstrip("*"))
    for fighter in play.everyone() if typed else ():
        name, kind = fighter.name, fighter.combatant.kind
        if typed in (fold(name), fold(kind), *name_parts(name)) or is_plural_of(typed, kind):
            return True
        if is_first and len(typed) > 2 and begins(name, typed):
            return True
    return False
