"""The words after a command's verb, which the command takes from the left, one at a time."""

import contextlib
import re
from collections import Counter
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import product
from typing import TypeVar

from affray.base import limits, values
from affray.base.errors import NothingToDo, Refused
from affray.base.text import (
    begins,
    begins_later_word,
    closest,
    fold,
    hint,
    is_plural_of,
    join_words,
    quote_value,
    without_number_sign,
)
from affray.fight.play import Fighter, Play
from affray.language.groups import is_hidden_foe, take_group, without_hidden_foes

S = TypeVar("S")
W = TypeVar("W", bound=str)

# A quote opens only at the start of a word, so the apostrophe in O'Neil is a letter.
QUOTED = r"""["“”][^"“”]*["“”]|['‘].*?['’](?!\w)"""
_WORD = re.compile(rf"{QUOTED}|,|[^\s,]+")
AND = ("and", "&")
_EXCEPT = ("except", "but")
_Phrases = tuple[tuple[int, str], ...]


class Words:
    """The words that a command has not yet taken. The object is true while any remain."""

    def __init__(self, text: str, usage: str = "") -> None:
        self._text = text
        self._remaining = list(_split(text))
        self._usage = usage

    def __bool__(self) -> bool:
        return bool(self._remaining)

    def refusal(self, cause: str) -> Refused:
        return Refused(f"{cause}; the form is `{self._usage}`" if self._usage else cause)

    def word(self, what: str) -> str:
        """Take one word, without its quotes. If none remains, the refusal asks for `what`."""
        if not self._remaining:
            raise self.refusal(f"Say {what}")
        return _unquoted(self._remaining.pop(0)[0])

    def peek(self) -> str:
        return self._remaining[0][0] if self._remaining else ""

    def text(self) -> str:
        """Take everything, and return the whole text as it was typed, with any words that were taken before."""
        self._remaining = []
        return self._text

    def take(self, choices: Iterable[W]) -> W | None:
        """Take and return the choice that the next words spell, if there is one. A choice may have several words."""
        if not self._remaining:
            return None
        by_fold: dict[str, W] = _by_fold(*choices)
        for length, typed in self._phrases():
            if (folded := fold(typed)) in by_fold:
                del self._remaining[:length]
                return by_fold[folded]
        return None

    def choice(self, what: str, choices: Iterable[W]) -> W:
        """Take one of the choices, or the start of only one. Refuse anything else."""
        known = list(choices)
        if chosen := self.take(known):
            return chosen
        typed = self.word(f"{what}: {join_words(known)}")
        begun = [choice for choice in known if len(typed) > 2 and begins(choice, typed)]
        if len(begun) == 1:
            return begun[0]
        raise Refused(f"{quote_value(typed)} is not {what}; {hint(typed, known)}")

    def number(self, what: str, least: int, most: int) -> int:
        return self._number(self._remaining.pop(0)[0] if self._remaining else "", f"Say {what}", least, most)

    def last_number(self, what: str, least: int, most: int) -> int:
        """Take a number from the end of the line, so that the names before it may end in numbers."""
        return self._number(
            self._remaining.pop()[0] if len(self._remaining) > 1 else "", f"Say who, then {what}", least, most
        )

    def _number(self, typed: str, asking: str, least: int, most: int) -> int:
        digits = typed.replace("−", "-")
        if not re.fullmatch("[+-]?[0-9]{1,9}", digits) or not least <= int(digits) <= most:
            raise self.refusal(f"{asking}: a number from {least:,} to {most:,}")
        return int(digits)

    def rest(self, unquote: bool = True) -> str:
        """Take the remaining text as it was typed. With `unquote`, text that is all in quotes loses them."""
        text, is_one_word, self._remaining = self.peek_rest(), len(self._remaining) == 1, []
        return _unquoted(text) if is_one_word and unquote else text

    def name(self, what: str, one_word: bool = False) -> str:
        """Take the rest, or only the next word, as a new name for something."""
        try:
            return values.name(self.word(what) if one_word else self.rest() or self.word(what))
        except values.BadValue as wrong:
            raise Refused(f"The name {wrong}") from None

    def peek_rest(self) -> str:
        return self._text[self._remaining[0].start() : self._remaining[-1].end()] if self._remaining else ""

    def copy(self) -> "Words":
        """Return a copy, from which words can be taken without taking them from the original."""
        ahead = Words(self._text, self._usage)
        ahead._remaining = list(self._remaining)
        return ahead

    def with_text(self, text: str) -> "Words":
        """Return other words, whose refusals give the same form."""
        return Words(text, self._usage)

    def catch_up(self, ahead: "Words") -> None:
        """Take the words that have been taken from a copy."""
        self._remaining = ahead._remaining

    def finish(self, choices: Iterable[str] = ()) -> None:
        """Refuse any remaining words. `choices` are the words that would have been understood."""
        if not self._remaining:
            return
        typed = self._remaining[0][0]
        near = closest(typed, choices)
        if near and fold(near) == fold(typed):
            raise self.refusal(f"{quote_value(typed)} is one too many here")
        if near:
            raise Refused(f"{quote_value(typed)} has no meaning here; did you mean `{near}`?")
        raise self.refusal(f"{quote_value(typed)} has no meaning here")

    def fighter(self, play: Play[S]) -> Fighter[S]:
        """Take a combatant's whole name, with or without its spaces, or a part that only their name has."""
        if not self._remaining:
            raise self.refusal("Say who")
        typed = self.peek()
        several = self._take_bound(play) if play.running else None
        if several is None and (whole := self.whole_name(play)):
            return whole
        if several == []:
            raise NothingToDo(f"{quote_value(typed)} names nobody just now")
        if several := several or self._take_pattern(play):
            if len(several) > 1:
                raise Refused(f"{quote_value(typed)} names {len(several)} combatants, and only one can be named here")
            return several[0]
        return self._part_of_a_name(play)

    def _take_bound(self, play: Play[S]) -> list[Fighter[S]] | None:
        """In an effect, take `self` or `target`, unless the word begins a longer name, such as `Target Dummy`."""
        bound = play.running.names.get(self.peek().lower()) if play.running else None
        if bound is None:
            return None
        word = fold(self.peek())
        may_be_more = self._remaining[1:] and any(fold(one.name).startswith(word) for one in play.fighters)
        if may_be_more and (whole := self.copy().whole_name(play)) and fold(whole.name) != word:
            return None
        del self._remaining[0]
        return list(bound)

    def whole_name(self, play: Play[S]) -> Fighter[S] | None:
        """Take a combatant's whole name and return the combatant, or return None if no whole name comes next."""
        if (first := self.peek()).startswith('"'):
            # The closing quote ends the name, so the words after it are never read as more of the name.
            name, fighters = first[1:-1], play.fighters
            for who in play.fight.order:
                if fighters[who].name_in_commands == name and who not in play.unseen:
                    del self._remaining[0]
                    return fighters[who]
        by_fold = {fold(fighter.name_in_commands): fighter for fighter in play.everyone()}
        # A comma is part of a name only if what comes before it names nobody.
        for length, typed in (*self._phrases(), *self._phrases(past_commas=True)):
            if found := by_fold.get(fold(typed)) or by_fold.get(fold(without_number_sign(typed))):
                del self._remaining[:length]
                return found
        return None

    def _part_of_a_name(self, play: Play[S]) -> Fighter[S]:
        by_name = {fighter.name_in_commands: fighter for fighter in play.everyone()}
        phrases = self._phrases()
        if (
            self.peek().lower() == "the"
            and len(phrases) > 1
            and not any(begins(name, without_number_sign(phrases[-2][1])) for name in by_name)
        ):
            # In `the wolf`, `the` is an article and not the start of the name Theo.
            ahead = self.copy()
            ahead.word("who")
            with contextlib.suppress(Refused):
                found, self._remaining = ahead.fighter(play), ahead._remaining
                return found
        length, typed, fits = _fitting(tuple(by_name), phrases)
        if len(fits) > 1:
            raise Refused(f"{quote_value(typed)} fits several; say {join_words(fits, most=6)}")
        if fits:
            # `rat 9` is a mistyped number, and must not be taken to mean the only rat that is left.
            after = self._remaining[length][0] if length < len(self._remaining) else ""
            if after.lstrip("#").isdigit() and fits[0][-1].isdigit():
                raise Refused(f"Nobody here is called {quote_value(f'{typed} {after}')}; did you mean `{fits[0]}`?")
            del self._remaining[:length]
            return by_name[fits[0]]
        typed = _unquoted(self._remaining[0][0])
        if typed.lower() in ("self", "target"):
            where = "this effect has none" if play.in_effect else "only an effect has one"
            raise Refused(f"There is no `{typed.lower()}` here, since {where}; name them")
        fix = hint(typed, by_name) if by_name else "the fight is empty"
        raise Refused(f"Nobody here is called {quote_value(typed)}; {fix}")

    def only_fighter(self, play: Play[S]) -> Fighter[S]:
        """Take one combatant, and refuse any words after the name."""
        found = self.fighter(play)
        if self.peek().lower() in (",", *AND):
            raise Refused(f"Only one combatant can be named here; give {found.name} a command of their own")
        self.finish()
        return found

    def fighters(self, play: Play[S], with_fallen: bool = False, with_hidden: bool = True) -> list[Fighter[S]]:
        """Take a list of combatants, such as `a,b`, `bandit 1 and 2`, `bandit*` or `foes`. Each is returned once.

        A group such as `foes` leaves out the dead and those who are out, unless `with_fallen` is true. Without
        `with_hidden`, a side, `all` and a pattern also leave out hidden foes, who may be nowhere near the fight.
        """
        before = self.peek_rest()
        found = self._list(play, with_fallen, with_hidden)
        if self.peek().lower() in _EXCEPT and self._take_except(play):
            left_out = self._list(play, with_fallen=True)
            found = [one for one in found if one not in left_out]
        if not found and play.is_rehearsal:
            # Someone stands in for an empty group, so that the rest of the line is checked.
            found = play.everyone()
        if not found:
            raise NothingToDo(f"{quote_value(before.removesuffix(self.peek_rest()).strip())} names nobody just now")
        return found[:2] if play.is_rehearsal else found

    def _take_except(self, play: Play[S]) -> bool:
        ahead = self.copy()
        if ahead.take(_EXCEPT) and ahead._starts_with_a_name(play):
            del self._remaining[0]
            return True
        return False

    def _starts_with_a_name(self, play: Play[S]) -> bool:
        if self.copy()._take_bound(play) is not None or take_group(self.copy(), play, True) is not None:
            return True
        self.take(["the"])
        typed, names = self.peek().rstrip("*"), [one.name for one in play.everyone()]
        return any(fits(name, typed) for name in names for fits in (begins, begins_later_word))

    def _list(self, play: Play[S], with_fallen: bool, with_hidden: bool = True) -> list[Fighter[S]]:
        found: dict[int, Fighter[S]] = {}
        last: Fighter[S] | None = None
        while True:
            some = self._take_bound(play)
            if some is None:
                one = self.whole_name(play) or (last and self._numbered_like(play, last))
                some = [one] if one else self._take_pattern(play, with_hidden)
                some = some or self._name_or_group(play, with_fallen, with_hidden)
            found.update((fighter.id, fighter) for fighter in some)
            last = some[-1] if some else last
            if not self._remaining:
                return list(found.values())
            has_comma = self.take([","])
            if has_comma and self.copy().whole_name(play):
                continue
            if not self._take_and(play, last) and not has_comma:
                if last:
                    self._refuse_missing_comma(play, last)
                return list(found.values())

    def _numbered_like(self, play: Play[S], last: Fighter[S]) -> Fighter[S] | None:
        """Take a bare number as the name of someone of the same kind as `last`, as in `bandit 1 and 2`."""
        number = self.peek().lstrip("#")
        if not number.isdigit():
            return None
        found = next(
            (one for one in play.everyone() if one.name_in_commands == f"{last.combatant.kind} {number}"), None
        )
        if found:
            del self._remaining[0]
        return found

    def _name_or_group(self, play: Play[S], with_fallen: bool, with_hidden: bool) -> list[Fighter[S]]:
        """E7: a word that begins one name keeps that meaning, with a notice, even if it also names a group."""
        as_group = self.copy()
        try:
            one = self.fighter(play)
        except Refused:
            group = take_group(as_group, play, with_fallen, with_hidden)
            # `all bandits` must not be read as everyone, with `bandits` left over to become a reason or a condition.
            if group is None or (self.peek().lower() == "all" and len(self._remaining) - len(as_group._remaining) == 1):
                self._refuse_a_kind(play)
            if group is None:
                raise
            self.catch_up(as_group)
            return group
        typed = as_group.peek()
        with contextlib.suppress(Refused):
            if take_group(as_group, play, True) is not None and len(as_group._remaining) == len(self._remaining):
                play.warn(f"{quote_value(typed)} is taken as {one.name}, and not as a group; `*` names everyone")
        return [one]

    def _refuse_a_kind(self, play: Play[S]) -> None:
        """If the next words name a whole kind, refuse them and suggest a pattern."""
        ahead = self.copy()
        ahead.take(("the", "all", "all the", "all of the", "every", "both"))
        kinds = Counter(one.combatant.kind for one in play.everyone())
        for (_, typed), (kind, count) in product(ahead._phrases(), kinds.items()):
            is_the_kind = fold(typed) == fold(kind) and ahead.peek() != self.peek()
            if count > 1 and (is_the_kind or is_plural_of(typed, kind)):
                fix = f"for all {count}, say `{kind.lower()}*`"
                raise Refused(f"{quote_value(typed)} is nobody's name; {fix}") from None
            if self.peek().lower() == "all" and (is_the_kind or is_plural_of(typed, kind)):
                raise Refused(f"There is only one {kind}; leave out `all`, or say `*` for everyone") from None
        if self.peek().lower() == "all" and "*" in ahead.peek():
            raise Refused(f"Leave out `all`, since {quote_value(ahead.peek())} names all of them") from None

    def _take_and(self, play: Play[S], last: Fighter[S] | None) -> bool:
        """Take an `and` if a name follows it, and return whether one did."""
        ahead = self.copy()
        if not ahead.take(AND):
            return False
        if not (last and ahead._numbered_like(play, last)) and not ahead._starts_with_a_name(play):
            return False
        del self._remaining[0]
        return True

    def _refuse_missing_comma(self, play: Play[S], last: Fighter[S]) -> None:
        """Refuse a name that comes straight after another, since it could as well be a reason or a condition."""
        if re.fullmatch(QUOTED, self.peek()):
            return
        numbered = self.copy()._numbered_like(play, last)
        if other := numbered.name if numbered else self.copy().take(one.name for one in play.everyone()):
            raise Refused(f"Put a comma between {last.name} and {other}, or quotes around words that are not a name")

    def _take_pattern(self, play: Play[S], with_hidden: bool = True) -> list[Fighter[S]]:
        """Take a pattern such as `bandit*` or `bandit *`, if one comes next, and return everyone whom it fits."""
        for length, typed in reversed(self._phrases()):
            # The words before a `*` must begin a name, so that `kir dazed*` is not a pattern.
            if "*" in typed and (
                length == 1 or any(begins(one.name, typed.partition("*")[0]) for one in play.everyone())
            ):
                pattern = re.sub(r"([?\[])", r"[\1]", fold(typed))
                fits = [fighter for fighter in play.everyone() if fnmatchcase(fold(fighter.name_in_commands), pattern)]
                if not fits:
                    refusal = NothingToDo if play.in_effect and not play.is_rehearsal else Refused
                    raise refusal(f"Nobody's name fits {quote_value(typed)}")
                del self._remaining[:length]
                # A pattern leaves out those who are still to arrive, unless it fits nobody else.
                fits = [one for one in fits if not one.combatant.arrives] or fits
                return fits if with_hidden or all(map(is_hidden_foe, fits)) else without_hidden_foes(play, fits)
        return []

    def _phrases(self, past_commas: bool = False) -> _Phrases:
        return _phrases(past_commas, *self._remaining[: limits.NAME_LENGTH + 1])


@lru_cache(maxsize=1024)
def _phrases(past_commas: bool, *words: re.Match[str]) -> _Phrases:
    """Return the first word, the first two and so on up to a comma, longest first, each with its word count."""
    phrases, typed = [], ""
    for length, word in enumerate(words, 1):
        if (typed and word[0] == "," and not past_commas) or len(typed) > limits.NAME_LENGTH:
            break
        typed = f"{typed} {word[0]}" if typed else word[0]
        phrases.append((length, typed))
    return tuple(reversed(phrases))


@lru_cache(maxsize=256)
def _fitting(names: tuple[str, ...], phrases: _Phrases) -> tuple[int, str, list[str]]:
    """Return the best phrase that is part of any names, after its word count, and then those names."""
    for fit, (length, phrase) in product((begins, begins_later_word), phrases):
        typed = without_number_sign(phrase)
        if fits := [name for name in names if fit(without_number_sign(name), typed)]:
            return length, typed, fits
    return 0, "", []


@lru_cache(maxsize=256)
def _by_fold(*choices: W) -> dict[str, W]:
    return {fold(choice): choice for choice in choices}


@lru_cache(maxsize=1024)
def _split(text: str) -> tuple[re.Match[str], ...]:
    return tuple(_WORD.finditer(text))


def _unquoted(word: str) -> str:
    return word[1:-1] if re.fullmatch(QUOTED, word) else word
