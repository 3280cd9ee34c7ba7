"""Users' text: making it safe to print, comparing it, and quoting it back in messages."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import SupportsFloat

from rich.cells import cell_len

# Controls can drive a terminal, direction overrides can reorder a line, and lone surrogates cannot be encoded.
_UNSAFE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\u200b]")
_IGNORED_IN_NAMES = re.compile("[\\s_\"'“”‘’\u0300-\u036f]")
_SMALL_WORDS = ("the", "and", "for", "von", "van", "der", "from", "with")
_PLURALS = (
    *(("", "s"), ("", "es"), ("f", "ves"), ("fe", "ves"), ("y", "ies"), ("us", "i"), ("a", "ae"), ("um", "a")),
    *(("man", "men"), ("ouse", "ice"), ("oose", "eese"), ("oot", "eet"), ("ooth", "eeth"), ("ox", "oxen")),
    *(("child", "children"), ("person", "people"), ("ops", "opes")),
)
"""Endings, in the singular and the plural."""


def clean(text: str) -> str:
    """One printable line, with single spaces and composed accents."""
    return unicodedata.normalize("NFC", " ".join(_UNSAFE.sub("", text).split()))


def clean_lines(text: str) -> str:
    return "\n".join(clean(line) for line in text.splitlines()).strip()


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """What is left of a name when case, spaces, underscores, quotes, accents and British spelling are ignored."""
    return americanized(_IGNORED_IN_NAMES.sub("", unicodedata.normalize("NFKD", name).casefold()))


def americanized(word: str) -> str:
    """For the only words of ours that are spelled two ways."""
    return word.replace("armour", "armor").replace("defence", "defense")


def begins(name: str, typed: str) -> bool:
    """Whether `typed` is a beginning of `name`. It never splits a number: `rat1` does not begin `Rat 10`."""
    whole, start = fold(name), fold(typed)
    if not start or not whole.startswith(start):
        return False
    return not (start[-1].isdigit() and whole[len(start) : len(start) + 1].isdigit())


@lru_cache(maxsize=4096)
def name_parts(name: str) -> tuple[str, ...]:
    """The folded words that could call a name to mind alone: not `the`, `of` or a number."""
    return tuple(fold(word) for word in re.findall(r"[^\W\d][\w'’]{2,}", name) if word.lower() not in _SMALL_WORDS)


def begins_later_word(name: str, typed: str) -> bool:
    """Whether `typed` begins the name from a later word on, as `aldo` does `Brother Aldo`."""
    words = name.split()
    starts = (place for place in range(1, len(words)) if name_parts(words[place]))
    return len(fold(typed)) > 2 and any(begins(" ".join(words[place:]), typed) for place in starts)


def without_number_sign(typed: str) -> str:
    """`guard #2` is `guard 2`."""
    return re.sub("#(?=[0-9])", "", typed)


def is_plural_of(typed: str, name: str) -> bool:
    """In `Knight of Ash`, it is the first word that takes the plural."""
    head, of, rest = name.lower().partition(" of ")
    for singular, plural in _PLURALS:
        if head.endswith(singular) and fold(typed) == fold(head.removesuffix(singular) + plural + of + rest):
            return True
    return fold(typed) == f"{fold(name)}s"


def listing(items: Iterable[str], last: str = "or", most: int = 12) -> str:
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def shown(value: object) -> str:
    """A user's value, short and safe enough to repeat in a message."""
    text = clean(str(value).lower() if isinstance(value, bool) else str(value))
    return f"`{text[:40]}...`" if len(text) > 43 else f"`{text}`"


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def in_brief(value: object) -> str:
    """A sheet's value in a few words. A table goes by its name."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return str(value.get("name") or in_brief([f"{key} {in_brief(item)}" for key, item in value.items()]))
    if isinstance(value, list | tuple):
        return listing(map(in_brief, value), "and") or "none"
    return "none" if value in (None, "") else str(value)


def closest(typed: str, choices: Iterable[str], cutoff: float = 0.7) -> str | None:
    by_fold = {fold(choice): choice for choice in choices}
    near = difflib.get_close_matches(fold(typed[:200]), by_fold, n=1, cutoff=cutoff)
    begun = [whole for whole in by_fold if len(typed) > 2 and whole.startswith(fold(typed))]
    return by_fold[near[0]] if near else by_fold[begun[0]] if len(begun) == 1 and cutoff <= 0.7 else None


def hint(typed: str, choices: Iterable[str]) -> str:
    """The mend for a word that is none of `choices`: the nearest one, or else all of them."""
    known = list(choices)
    near = closest(typed, known)
    if near:
        return f"did you mean `{near}`?"
    return f"use {listing(known, most=40)}" if known else "leave it out"


def count_of(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {plural or f'{noun}s'}"


def number(value: int) -> str:
    return str(value).replace("-", "−")


def terms_text(terms: Iterable[tuple[int, str]]) -> str:
    """Modifiers with their sources, to follow a roll: ` − 2 Katana + 1 prone`."""
    return "".join(f"{signed(amount)} {source}" for amount, source in terms if amount)


def signed(modifier: int) -> str:
    """A term of a sum, such as ` − 2`, or nothing for zero."""
    return f" {'+' if modifier > 0 else '−'} {abs(modifier)}" if modifier else ""


def percent(chance: SupportsFloat) -> str:
    """It never rounds to a certainty that is not there."""
    share = float(chance)
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def bar(share: SupportsFloat, width: int) -> str:
    return "█" * round(float(share) * width) or "·" * bool(share)


def columns(rows: Iterable[Sequence[str]]) -> list[str]:
    table = list(rows)
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    padded = ([cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)] for row in table)
    return ["  ".join(cells).rstrip() for cells in padded]


def quoted(name: str) -> str:
    """A name as it can be typed in any command."""
    return name if re.fullmatch(r"\w[\w'’-]*", name) else '"' + re.sub('["“”]', "", name) + '"'
