"""The words after a command's verb, which its grammar takes from the left, one at a time."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Self, TypeVar

from affray.base import limits, values
from affray.base.errors import NotUnderstood, Refused
from affray.base.text import begins, begins_later_word, closest, fold, hint, join_words, quote_value, quoted

W = TypeVar("W", bound=str)

# A quote opens only at the start of a word, so the apostrophe in O'Neil is a letter.
QUOTED = r"""["“”][^"“”]*["“”]|['‘].*?['’](?!\w)"""
_WORD = re.compile(rf"{QUOTED}|,|:(?!\S)|[^\s,]+?(?=:?(?:[\s,]|$))")
_FILLERS = ("now", "please", "too", "also", "the")
Phrases = tuple[tuple[int, str], ...]


class Tokens:
    """The words that have not yet been taken. The object is true while any remain."""

    def __init__(self, text: str, usage: str = "") -> None:
        self._text = text
        self._remaining = list(_split(text)) if text else []
        self._usage = usage

    def __len__(self) -> int:
        return len(self._remaining)

    def refusal(self, cause: str) -> Refused:
        return Refused(self._with_form(cause))

    def _with_form(self, cause: str) -> str:
        return f"{cause}; the form is `{self._usage}`" if self._usage else cause

    def word(self, what: str) -> str:
        """Take one word, without its quotes. If none remains, the refusal asks for `what`."""
        if not self._remaining:
            raise self.refusal(f"Say {what}")
        return unquoted(self._remaining.pop(0)[0])

    def peek(self, ahead: int = 0) -> str:
        return self._remaining[ahead][0] if ahead < len(self._remaining) else ""

    def skip(self, count: int = 1) -> None:
        del self._remaining[:count]

    def take(self, choices: Iterable[W]) -> W | None:
        """Take and return the choice that the next words spell, if there is one. A choice may have several words."""
        if not self._remaining:
            return None
        by_fold: dict[str, W] = _by_fold(*choices)
        for length, typed in self.phrases() if self._remaining[1:] else ((1, self._remaining[0][0]),):
            if (folded := fold(typed)) in by_fold:
                self.skip(length)
                return by_fold[folded]
        return None

    def keyword(self, *choices: str) -> str | None:
        """Like `take`, except that a word in quotes is never a keyword."""
        return None if is_quoted(self.peek()) else self.take(choices)

    def choice(self, what: str, choices: Iterable[W]) -> W:
        """Take one of the choices, or the start of a word in only one. Refuse anything else."""
        known = list(choices)
        if chosen := self.take(known):
            return chosen
        typed = self.word(f"{what}: {join_words(known)}")
        begun = [choice for choice in known if len(typed) > 2 and begins(choice, typed)]
        begun = begun or [choice for choice in known if len(typed) > 2 and begins_later_word(choice, typed)]
        if len(begun) == 1:
            return begun[0]
        raise unknown(f"{quote_value(typed)} is not {what}", typed, known)

    def number(self, what: str, least: int, most: int) -> int:
        return self._number(self._remaining.pop(0)[0] if self._remaining else "", f"Say {what}", least, most)

    def last_number(self, what: str, least: int, most: int) -> int:
        """Take a number from the end of the line, so that the names before it may end in numbers."""
        typed = self._remaining.pop()[0] if len(self._remaining) > 1 else ""
        return self._number(typed, f"Say who, then {what}", least, most)

    def _number(self, typed: str, asking: str, least: int, most: int) -> int:
        digits = typed.replace("−", "-")
        if not re.fullmatch("[+-]?[0-9]{1,9}", digits) or not least <= int(digits) <= most:
            raise NotUnderstood(self._with_form(f"{asking}: a number from {least:,} to {most:,}"), typed)
        return int(digits)

    def rest(self, unquote: bool = True) -> str:
        """Take the remaining text as it was typed. With `unquote`, text that is all in quotes loses them."""
        text, is_one_word, self._remaining = self.peek_rest(), len(self._remaining) == 1, []
        return unquoted(text) if is_one_word and unquote else text

    def peek_rest(self) -> str:
        return self._text[self._remaining[0].start() : self._remaining[-1].end()] if self._remaining else ""

    def name(self, what: str, one_word: bool = False) -> str:
        """Take the rest, or only the next word, as a new name for something."""
        return checked_name(self.word(what) if one_word else self.rest() or self.word(what))

    def copy(self) -> Self:
        """Return a copy, from which words can be taken without taking them from the original."""
        ahead = type(self)(self._text, self._usage)
        ahead._remaining = list(self._remaining)
        return ahead

    def catch_up(self, ahead: "Tokens") -> None:
        """Take the words that have been taken from a copy."""
        self._remaining = ahead._remaining

    def with_text(self, text: str) -> Self:
        """Return other words, whose refusals give the same form."""
        return type(self)(text, self._usage)

    def before(self, word: str) -> Self:
        """Take and return the words before this one, or all of them if it does not come. The word itself is left."""
        first, count = self.copy(), next((n for n, one in enumerate(self._remaining) if one[0] == word), len(self))
        first._remaining, self._remaining = self._remaining[:count], self._remaining[count:]
        return first

    def finish(self, choices: Iterable[str] = ()) -> None:
        """Refuse any remaining words. `choices` are the words that would have been understood."""
        if not self._remaining:
            return
        typed = self.peek()
        near = closest(typed, choices)
        if near and fold(near) == fold(typed):
            raise NotUnderstood(self._with_form(f"{quote_value(typed)} is one too many here"), typed, (typed, ""))
        if near:
            raise NotUnderstood(
                f"{quote_value(typed)} has no meaning here; did you mean `{near}`?", typed, (typed, near)
            )
        # A line without the word is offered only if that cannot change what was meant.
        repairs = [(typed, "")] if fold(typed) in _FILLERS else []
        raise NotUnderstood(self._with_form(f"{quote_value(typed)} has no meaning here"), typed, *repairs)

    def phrases(self, past_commas: bool = False) -> Phrases:
        """Return the first word, the first two and so on up to a comma, longest first, each with its word count."""
        return _phrases(past_commas, *self._remaining[: limits.NAME_LENGTH + 1])


def unknown(cause: str, typed: str, known: Iterable[str]) -> NotUnderstood:
    """Return the refusal of a word that is none of those known, with the nearest of them as its repair."""
    known = list(known)
    near = closest(typed, known)
    return NotUnderstood(f"{cause}; {hint(typed, known)}", typed, *([(typed, quoted(near))] if near else []))


def checked_name(text: str) -> str:
    try:
        return values.name(text)
    except values.BadValue as wrong:
        raise Refused(f"The name {wrong}") from None


def is_quoted(text: str) -> bool:
    return text[:1] in "\"“”'‘" and len(_split(text)) == 1 and bool(re.fullmatch(QUOTED, text))


def unquoted(word: str) -> str:
    return word[1:-1] if is_quoted(word) else word


def outside_quotes(text: str) -> str:
    """Return text of the same length, with a dot for each character that is in quotes."""
    return re.sub(rf"(?<!\w)(?:{QUOTED})", lambda found: "·" * len(found[0]), text)


@lru_cache(maxsize=1024)
def _phrases(past_commas: bool, *words: re.Match[str]) -> Phrases:
    phrases, typed = [], ""
    for length, word in enumerate(words, 1):
        if (typed and word[0] == "," and not past_commas) or len(typed) > limits.NAME_LENGTH:
            break
        typed = f"{typed} {word[0]}" if typed else word[0]
        phrases.append((length, typed))
    return tuple(reversed(phrases))


@lru_cache(maxsize=256)
def _by_fold(*choices: W) -> dict[str, W]:
    return {fold(choice): choice for choice in choices}


@lru_cache(maxsize=1024)
def _split(text: str) -> tuple[re.Match[str], ...]:
    return tuple(_WORD.finditer(text))
