"""The words after a command's verb, taken from the left one at a time."""

import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import TypeVar

from affray.errors import Refused
from affray.fight.play import Fighter, Play
from affray.text import begins, closest, fold, hint, listing, shown

S = TypeVar("S")
W = TypeVar("W", bound=str)

# A quote opens only at the start of a word, so the apostrophe in O'Neil is a letter.
QUOTED = r"""["“”][^"“”]*["“”]|['‘].*?['’](?!\w)"""
_WORD = re.compile(rf"{QUOTED}|,|[^\s,]+")
_LONGEST_NAME_IN_WORDS = 12


class Words:
    def __init__(self, text: str, usage: str = "") -> None:
        self._text = text
        self._left = list(_split(text))
        self._usage = usage

    def __bool__(self) -> bool:
        return bool(self._left)

    def refusal(self, cause: str) -> Refused:
        return Refused(f"{cause}; the form is `{self._usage}`" if self._usage else cause)

    def word(self, what: str) -> str:
        if not self._left:
            raise self.refusal(f"Say {what}")
        return _unquoted(self._left.pop(0)[0])

    def peek(self) -> str:
        return self._left[0][0] if self._left else ""

    def text(self) -> str:
        """All of the words, quotes and all."""
        self._left = []
        return self._text

    def take(self, choices: Iterable[W]) -> W | None:
        """The choice that the next words spell, if any. A choice may be of several words."""
        if not self._left:
            return None
        by_fold = {fold(choice): choice for choice in choices}
        for length, typed in self._runs():
            if fold(typed) in by_fold:
                del self._left[:length]
                return by_fold[fold(typed)]
        return None

    def choice(self, what: str, choices: Iterable[W]) -> W:
        known = list(choices)
        if chosen := self.take(known):
            return chosen
        typed = self.word(f"{what}: {listing(known)}")
        begun = [choice for choice in known if len(typed) > 2 and begins(choice, typed)]
        if len(begun) == 1:
            return begun[0]
        raise Refused(f"{shown(typed)} is not {what}; {hint(typed, known)}")

    def number(self, what: str, least: int, most: int) -> int:
        return self._number(self._left.pop(0)[0] if self._left else "", f"Say {what}", least, most)

    def last_number(self, what: str, least: int, most: int) -> int:
        """Taken from the right, so that the names before it may end in numbers."""
        return self._number(self._left.pop()[0] if len(self._left) > 1 else "", f"Say who, then {what}", least, most)

    def _number(self, typed: str, asking: str, least: int, most: int) -> int:
        digits = typed.replace("−", "-")
        if not re.fullmatch("[+-]?[0-9]{1,9}", digits) or not least <= int(digits) <= most:
            raise self.refusal(f"{asking}: a number from {least:,} to {most:,}")
        return int(digits)

    def rest(self, unquote: bool = True) -> str:
        """Everything that is left, as it was typed."""
        left, self._left = self._left, []
        if len(left) == 1 and unquote:
            return _unquoted(left[0][0])
        return self._text[left[0].start() : left[-1].end()] if left else ""

    def finish(self, choices: Iterable[str] = ()) -> None:
        """Refuse whatever is left. `choices` are the words that would have been understood."""
        if not self._left:
            return
        typed = self._left[0][0]
        if near := closest(typed, choices):
            raise Refused(f"{shown(typed)} has no meaning here; did you mean `{near}`?")
        raise self.refusal(f"{shown(typed)} has no meaning here")

    def fighter(self, play: Play[S]) -> Fighter[S]:
        """A combatant by their whole name, with or without its spaces, or by a beginning that only they have."""
        if not self._left:
            raise self.refusal("Say who")
        if (first := self._left[0][0])[0] == '"':
            # Quotes close a name, so that what follows cannot be taken for more of it.
            name, fighters = first[1:-1], play.fighters
            for who in play.fight.order:
                if fighters[who].name == name and who not in play.unseen:
                    del self._left[0]
                    return fighters[who]
        by_name = {fighter.name: fighter for fighter in play.everyone()}
        if whole := self.take(by_name):
            return by_name[whole]
        for length, typed in self._runs():
            fits = [name for name in by_name if begins(name, typed)]
            if len(fits) > 1:
                raise Refused(f"{shown(typed)} fits several; say {listing(fits, most=6)}")
            if fits:
                # `rat 9` is a slip for some other rat; it must not become the one rat that is left.
                after = self._left[length][0] if length < len(self._left) else ""
                if after.isdigit() and fits[0][-1].isdigit():
                    raise Refused(f"Nobody here is called {shown(f'{typed} {after}')}; did you mean `{fits[0]}`?")
                del self._left[:length]
                return by_name[fits[0]]
        typed = _unquoted(self._left[0][0])
        mend = hint(typed, by_name) if by_name else "the fight is empty"
        raise Refused(f"Nobody here is called {shown(typed)}; {mend}")

    def only_fighter(self, play: Play[S]) -> Fighter[S]:
        found = self.fighter(play)
        self.finish()
        return found

    def fighters(self, play: Play[S]) -> list[Fighter[S]]:
        """`a,b` or `bandit*`, each combatant once."""
        found: dict[int, Fighter[S]] = {}
        while True:
            some = self._matching(play) or [self.fighter(play)]
            found.update((fighter.id, fighter) for fighter in some)
            if not self.take([","]) and not self._is_another_name(play, some[-1]):
                return list(found.values())

    def _is_another_name(self, play: Play[S], last: Fighter[S]) -> bool:
        """After `and` it is. With nothing between, it could as well be a reason or a condition, so that is refused."""
        joined = self.peek().lower() in ("and", "&")
        after = Words(self._text)
        after._left = self._left[joined:]
        names = [one.name for one in play.everyone()]
        if joined and after and any(begins(name, after.peek()) for name in names):
            del self._left[0]
            return True
        numbered = f"{last.combatant.kind} {self.peek()}" if self.peek().isdigit() else None
        other = numbered if numbered in names else None if re.fullmatch(QUOTED, self.peek()) else after.take(names)
        if other:
            raise Refused(f"Put a comma between {last.name} and {other}, or quotes round words that are no name")
        return False

    def _matching(self, play: Play[S]) -> list[Fighter[S]]:
        """Everyone whom a pattern such as `bandit*` or `bandit *` fits, or nobody if no pattern comes next."""
        names = {fold(fighter.name) for fighter in play.everyone()}
        for length, typed in reversed(self._runs()):
            if fold(typed) in names:
                break
            if "*" in typed:
                pattern = re.sub(r"([?\[])", r"[\1]", fold(typed))
                fits = [fighter for fighter in play.everyone() if fnmatchcase(fold(fighter.name), pattern)]
                if not fits:
                    raise Refused(f"Nobody's name fits {shown(typed)}")
                del self._left[:length]
                return fits
        return []

    def _runs(self) -> list[tuple[int, str]]:
        """The next word, the next two and so on up to a comma, longest first."""
        words = [match[0] for match in self._left[:_LONGEST_NAME_IN_WORDS]]
        if "," in words[1:]:
            words = words[: words.index(",", 1)]
        return [(length, " ".join(words[:length])) for length in range(len(words), 0, -1)]


@lru_cache(maxsize=1024)
def _split(text: str) -> tuple[re.Match[str], ...]:
    return tuple(_WORD.finditer(text))


def _unquoted(word: str) -> str:
    return word[1:-1] if re.fullmatch(QUOTED, word) else word
