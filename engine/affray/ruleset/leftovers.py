"""Warns about words that a command took as plain text, although they look as if they were meant to do something."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from affray.base.text import begins, fold, is_plural_of, join_words, name_parts, quote_value, quoted
from affray.battlefield import grid
from affray.fight.play import Play
from affray.language.words import AND, QUOTED, Words
from affray.ruleset.command import Command

_MARKED_AS_TEXT = re.compile(rf"(?<!\w)(?:{QUOTED})|\[[^\]]*\]")
_WORD = re.compile(r"[+−–-] ?[0-9][^\s,;]*|[^\s,;()]+")
_DICE = re.compile(r"(?:^|[^a-z])[0-9]*d(?:[0-9]+(?![a-z]{3})|%|f$|$(?<=[0-9]d))")
_MODIFIER = re.compile(r"[+−–*×-] ?[0-9]|x[0-9]+$|[0-9]+x$")
_MORE_NAMES = re.compile(r"(?:and|&) \S+|(?:to|through|or|plus) #?[0-9]+\b", re.IGNORECASE)
"""Text that starts like this reads as more of the list of names before it: `goblin 1 to 3`."""
_BEFORE_A_SOURCE = ("by", "of", "from")
"""A name after one of these words is plainly part of the text: `grappled by Ogre`."""
_BEFORE_A_TARGET = ("to", "at", "on", "with", "against", "vs", "toward", "towards", "behind", "near", "past", "hit")
"""So is a name after one of these, unless the word comes straight after a list of names: `out orc with warg`."""
_ARTICLES = ("the", "a", "an", "my", "his", "her", "their", "its")
_MOST_WORDS_IN_A_NAME = 20
_HOW_TO_SILENCE = "Text in quotes gets no warning"


def rest_as_text(
    play: Play[Any],
    words: Words,
    what: str,
    *,
    keywords: Collection[str] = (),
    names: bool = True,
    follows_names: bool = True,
) -> str:
    """Take the remaining words as plain text, and warn about them as `point_out` does."""
    point_out(play, words.peek_rest(), what, keywords=keywords, names=names, follows_names=follows_names)
    return words.rest()


def point_out(
    play: Play[Any],
    text: str,
    what: str,
    *,
    keywords: Collection[str] = (),
    phrases: Mapping[str, str] | None = None,
    names: bool = True,
    follows_names: bool = True,
    numbers: bool = False,
) -> None:
    """Warn about dice, squares, modifiers and `keywords` in `text`. The warning calls the text `what`.

    `phrases` maps each regular expression to warn about to advice on what to type instead. `names` and `numbers` say
    whether to warn about combatants and bare numbers too. `follows_names` says that the text comes straight after a
    list of names, where even part of a name may have been meant as one more.

    Anything in quotes or square brackets is skipped, since that is how a user marks it as only text.
    """
    if not play.narrating or not text:
        return
    text = without_marked_text(text)
    for pattern, advice in (phrases or {}).items():
        if matches := [found[0] for found in re.finditer(pattern, text, re.IGNORECASE)]:
            play.warn(f"{_only_text(matches, what)}. {advice}. {_HOW_TO_SILENCE}")
            text = re.sub(pattern, "…", text, flags=re.IGNORECASE)
    suspects = []
    if names and follows_names and (more := _MORE_NAMES.match(text)):
        suspects.append(more[0])
        text = f"…{text[more.end() :]}"
    words = _WORD.findall(text)
    for word in words:
        plain = _plain(word)
        if plain in keywords or _looks_like_a_value(plain) or (numbers and plain[:1].isdigit()):
            suspects.append(word)
    if names:
        suspects += _misplaced_names(play, words, follows_names)
    if suspects:
        play.warn(f"{_only_text(suspects, what)}. {_HOW_TO_SILENCE}")


def without_marked_text(text: str) -> str:
    """Return the text with a placeholder for each part that is in quotes or square brackets."""
    return _MARKED_AS_TEXT.sub(" … ", text)


def point_out_name_as_command(play: Play[Any], verb: str, rest: str) -> None:
    """Warn if a command's line also starts with a combatant's whole name, as `out rider hold` does with Out Rider."""
    if not play.narrating:
        return
    named = Words(f"{verb} {rest}").whole_name(play)
    if named is None or fold(named.name) == fold(verb) or re.match(QUOTED, rest):
        return
    # A name alone does nothing, so `kill joy` is plainly a command when someone else is called Joy.
    arguments = Words(rest)
    if arguments.whole_name(play) and not arguments:
        return
    play.warn(
        f"This line was played as the command {quote_value(verb)}, although it starts with the name {named.name}; "
        f"`undo` takes it back. To have {named.name} act, type `{named.name}: COMMAND`. "
        f"To name them with no warning, type `{verb} {quoted(named.name)}`"
    )


def reads_as_prep_command(play: Play[Any], words: Words, commands: Sequence[Command]) -> bool:
    """Return whether a note is the verb of a prep command, followed by something that such a command can take.

    `drop rope` is, if there is a rope to drop. `take cover` is not.
    """
    preps, ahead = [one for one in commands if one.step == "prep"], words.copy()
    if not ahead.take(one.verb for one in preps):
        return False
    ahead.take(_ARTICLES)
    sources = (source for one in preps for source in one.completions)
    arguments = [argument for source in sources for argument in (source(play) if callable(source) else source)]
    typed = ahead.peek()
    return not typed or any(begins(one, typed) or fold(typed) in name_parts(one) for one in arguments)


def _only_text(suspects: Sequence[str], what: str) -> str:
    distinct = dict.fromkeys(map(quote_value, suspects))
    verb = "is" if len(distinct) == 1 else "are"
    return f"{join_words(distinct, 'and', 5)} {verb} only part of {what} here, with no other effect"


def _plain(word: str) -> str:
    return word.lower().rstrip(".!?:")


def _looks_like_a_value(word: str) -> bool:
    return bool(_DICE.search(word) or _MODIFIER.match(word) or "=" in word or grid.is_square(word.partition("-")[0]))


def _misplaced_names(play: Play[Any], words: Sequence[str], follows_names: bool) -> Iterator[str]:
    """Yield each name in the text that may have been meant as an argument.

    A whole name counts anywhere, except as the object of a phrase. Part of a name counts only where a list of names
    could go on.
    """
    whole_names = {fold(one.name) for one in play.everyone() if follows_names or one.id != play.acting}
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
        elif follows_names and previous in ("", *AND) and _is_part_of_a_name(play, _plain(word)):
            yield word


def _is_part_of_a_name(play: Play[Any], word: str) -> bool:
    typed = fold(word.rstrip("*"))
    if len(typed) < 3 or typed == "the":
        return False
    return any(
        begins(one.name, typed) or typed in name_parts(one.name) or is_plural_of(typed, one.combatant.kind)
        for one in play.everyone()
    )
