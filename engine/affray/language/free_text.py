"""Free text, such as a reason, a note or a new name. It comes last in a command.

Text in quotes, or after a colon, is taken as it is. Bare text is refused if a word in it looks like an instruction.

Only a new line is doubted. A line from a save was accepted once, so in an amend, a resumed action or a stored effect
its text stays text.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from affray.base.text import SECRETLY, begins, fold, is_plural_of, name_parts, quote_value
from affray.battlefield import grid
from affray.fight.play import Play
from affray.language.name_text import AND
from affray.language.scope import Scope, scope_of
from affray.language.tokens import QUOTED, Tokens

_MARKED = re.compile(rf"(?<!\w)(?:{QUOTED})|\[[^\]]*\]")
_WORD = re.compile(r"[+−–-] ?[0-9][^\s,;]*|[^\s,;()]+")
_DICE = re.compile(r"(?:^|[^a-z])[0-9]*d(?:[0-9]+(?![a-z]{3})|%|f$|$(?<=[0-9]d))")
_MODIFIER = re.compile(r"[+−–*×/-] ?[0-9]|x[0-9]+$|[0-9]+x$")
_MEASURE = re.compile(r"[0-9]+[ -]?(?:ft|feet|foot|m|meters?|metres?|yards?|st|nd|rd|th)\b", re.IGNORECASE)
_MORE_NAMES = re.compile(r"(?:and|&) \S+|(?:to|through|or|plus) #?[0-9]+\b", re.IGNORECASE)
"""Text that starts like this reads as more of the list of names before it: `goblin 1 to 3`."""
_BEFORE_A_SOURCE = ("by", "of", "from")
"""A name after one of these words is plainly part of the text: `grappled by Ogre`."""
_BEFORE_A_TARGET = ("to", "at", "on", "with", "against", "vs", "toward", "towards", "behind", "near", "past", "hit")
"""So is a name after one of these, unless the word comes straight after a list of names: `out orc with warg`."""
_MOST_WORDS_IN_A_NAME = 20


def read_text(words: Tokens, scope: Scope, what: str, **checks: Any) -> str:
    """Take the remaining words as text, which a refusal calls `what`. `checks` are as for `check_text`."""
    whole = words.peek_rest()
    bare = words.before(":")
    check_text(scope, bare.peek_rest(), what, **checks)
    if not words:
        return bare.rest()
    words.skip()
    marked = words.rest()
    return whole if bare else marked


def in_quotes(text: str, otherwise: str = ": ") -> str:
    """Write text so that it is read as nothing else."""
    return text and (f"{otherwise}{text}" if re.search('["“”]', text) else f'"{text}"')


def check_text(
    scope: Scope,
    text: str,
    what: str,
    *,
    keywords: Collection[str] = (),
    phrases: Mapping[str, str] | None = None,
    names: bool = True,
    follows_names: bool = True,
    numbers: bool = False,
    values: bool = True,
    whole: str = "",
) -> None:
    """Refuse dice, squares, modifiers, `secretly` and `keywords` in bare text.

    `phrases` maps each regular expression to refuse to advice on what to type instead. `names`, `numbers` and
    `values` say whether to refuse combatants, bare numbers, and dice and the like.
    `follows_names` says that the text comes straight after a list
    of names, where even part of a name may have been meant as one more. `whole` is what must go in quotes, if that is
    more than the text.
    """
    if not scope.is_strict or not text:
        return

    doubt = partial(_doubt, scope, whole or text, what)
    bare = without_marked_text(text)
    if found := SECRETLY.search(bare):
        doubt(found[0].strip(" ,.!()"), "Only a roll, a check and a condition can be secret")
    for pattern, advice in (phrases or {}).items():
        if found := re.search(pattern, bare, re.IGNORECASE):
            doubt(found[0].strip(), advice, is_an_instruction=True)
    if names and follows_names and (found := _MORE_NAMES.match(bare)):
        doubt(found[0])
    words = _WORD.findall(_MEASURE.sub("…", bare))
    for word in words:
        plain = _plain(word)
        if plain in keywords or (values and _looks_like_a_value(plain)) or (numbers and plain[:1].isdigit()):
            doubt(word, is_an_instruction=plain in keywords or plain.isdigit())
    for name in _misplaced_names(scope, words, follows_names) if names else ():
        doubt(name)


def _doubt(scope: Scope, text: str, what: str, word: str, advice: str = "", is_an_instruction: bool = False) -> None:
    cause = f"{quote_value(word)} would be only part of {what}, and do nothing. {advice}{'. ' if advice else ''}"
    # Words that read as an instruction were not meant as text, and no line would do what they say.
    repairs = [] if is_an_instruction else [(text, in_quotes(text))]
    scope.doubt(f"{cause}If it is only text, put it in quotes", word, *repairs)


def refuse_other_names(play: Play[Any], text: str, what: str) -> None:
    """Refuse the name of anyone but the actor in their text, since it may have been meant to make that one act."""
    scope = _without_the_actor(play)
    bare = without_marked_text(text)
    parts = {part for name in scope.names for part in name_parts(name)}
    meant_for = (word for word in re.findall(r"\bfor (?:the )?(\w+)", bare) if fold(word) in parts)
    for name in (*_misplaced_names(scope, _WORD.findall(bare), follows_names=False), *meant_for):
        _doubt(scope, name, what, name, "To have them act, put `NAME:` first")


def _without_the_actor(play: Play[Any]) -> Scope:
    """Return the scope in which to check a text of whoever is acting, where their own name is no mistake."""
    scope, actor = scope_of(play), None if play.context.cause is None else play.fighters[play.context.cause].name
    return replace(scope, kind_by_name=tuple(one for one in scope.kind_by_name if one[0] != actor))


def rest_as_text(play: Play[Any], words: Tokens, what: str, **checks: Any) -> str:
    """`read_text`, for a rule set."""
    return read_text(words, _without_the_actor(play), what, **checks)


def point_out(play: Play[Any], text: str, what: str, **checks: Any) -> None:
    """`check_text`, for a rule set."""
    check_text(_without_the_actor(play), text, what, **checks)


def without_marked_text(text: str) -> str:
    """Return the text with a placeholder for each part that is in quotes or square brackets."""
    return _MARKED.sub(" … ", text)


def _plain(word: str) -> str:
    return word.lower().rstrip(".!?:")


def _looks_like_a_value(word: str) -> bool:
    return bool(_DICE.search(word) or _MODIFIER.match(word) or "=" in word or grid.is_square(word.partition("-")[0]))


def _misplaced_names(scope: Scope, words: Sequence[str], follows_names: bool) -> Iterator[str]:
    """Yield each name in the text that may have been meant as an argument.

    A whole name counts anywhere, except as the object of a phrase. Part of a name counts only where a list of names
    could go on.
    """
    whole_names = set(map(fold, scope.names))
    before: list[str] = []
    for place, word in enumerate(words):
        previous = before[-1] if before else ""
        could_extend_the_list = follows_names and len(before) == 1
        if _plain(word) != "the":
            before.append(_plain(word))
        if previous in _BEFORE_A_SOURCE or (previous in _BEFORE_A_TARGET and not could_extend_the_list):
            continue
        runs = (" ".join(words[place : place + length]) for length in range(_MOST_WORDS_IN_A_NAME, 0, -1))
        if name := next((run for run in runs if fold(_plain(run)) in whole_names), None):
            yield name
        elif follows_names and previous in ("", *AND) and _is_part_of_a_name(scope, _plain(word)):
            yield word


def _is_part_of_a_name(scope: Scope, word: str) -> bool:
    typed = fold(word.rstrip("*"))
    if len(typed) < 3 or typed == "the":
        return False
    return any(
        begins(name, typed) or typed in name_parts(name) or is_plural_of(typed, kind)
        for name, kind in scope.kind_by_name
    )
