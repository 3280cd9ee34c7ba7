"""Helpers for text that users write: making it safe to print, comparing it, and quoting it in messages."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import SupportsFloat

from rich.cells import cell_len

# Control codes can drive a terminal, direction overrides can reorder a line, and lone surrogates cannot be encoded.
_UNSAFE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\u200b]")
_IGNORED_IN_NAMES = re.compile("[\\s_\"'“”‘’\u0300-\u036f]")
SECRETLY = re.compile(
    r"[ ,]*(?<!\w)(?<!not )\(?(?:secretly\b|(?:privately|in secret|in private|[gd]m[ -]?only)(?=[).!]*$))\)?[.!,]*",
    re.IGNORECASE,
)
"""The words by which a command asks to be secret, with their punctuation."""
_SMALL_WORDS = ("the", "and", "for", "von", "van", "der", "from", "with")
_PLURALS = (
    *(("", "s"), ("", "es"), ("f", "ves"), ("fe", "ves"), ("y", "ies"), ("us", "i"), ("a", "ae"), ("um", "a")),
    *(("man", "men"), ("ouse", "ice"), ("oose", "eese"), ("oot", "eet"), ("ooth", "eeth"), ("ox", "oxen")),
    *(("child", "children"), ("person", "people"), ("ops", "opes")),
)
"""Pairs of word endings: the singular and its plural."""
_DIGITS = tuple("123456789")


def clean(text: str) -> str:
    """Return the text as one printable line, with single spaces and composed accents."""
    return unicodedata.normalize("NFC", " ".join(_UNSAFE.sub("", text).split()))


def without_controls(text: str) -> str:
    """Return the text as it is laid out, with plain line ends and nothing that a terminal would act on."""
    return _UNSAFE.sub(
        "", re.sub(r"\r\n|[^\S \t\n\u00a0]", lambda found: "\n" if found[0].splitlines() == [""] else " ", text)
    )


def clean_lines(text: str) -> str:
    return "\n".join(clean(line) for line in text.splitlines()).strip()


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """Normalize a name for comparison, ignoring case, spaces, underscores, quotes, accents and British spelling."""
    return americanized(_IGNORED_IN_NAMES.sub("", unicodedata.normalize("NFKD", name).casefold()))


def americanized(word: str) -> str:
    """Respell "armour" and "defence", the only words in Affray's vocabulary that have two spellings."""
    return word.replace("armour", "armor").replace("defence", "defense")


def begins(name: str, typed: str) -> bool:
    """Return whether `name` starts with `typed`. A number is never split, so `rat1` does not match `Rat 10`."""
    whole, start = fold(name), fold(typed)
    if not start or not whole.startswith(start):
        return False
    return not (start[-1].isdigit() and whole[len(start) : len(start) + 1].isdigit())


@lru_cache(maxsize=4096)
def name_parts(name: str) -> tuple[str, ...]:
    """Return the folded words that could stand for the whole name. Numbers and words like `the` are left out."""
    return tuple(fold(word) for word in re.findall(r"[^\W\d][\w'’]{2,}", name) if word.lower() not in _SMALL_WORDS)


def begins_later_word(name: str, typed: str) -> bool:
    """Return whether `typed` matches the name from a later word on, as `aldo` matches `Brother Aldo`."""
    words = name.split()
    starts = (place for place in range(1, len(words)) if name_parts(words[place]))
    return len(fold(typed)) > 2 and any(begins(" ".join(words[place:]), typed) for place in starts)


def without_number_sign(typed: str) -> str:
    """Turn `guard #2` into `guard 2`."""
    return re.sub("#(?=[0-9])", "", typed) if "#" in typed else typed


def is_plural_of(typed: str, name: str) -> bool:
    """Return whether `typed` is the plural of `name`. The plural of `Knight of Ash` is `Knights of Ash`."""
    head, of, rest = name.lower().partition(" of ")
    for singular, plural in _PLURALS:
        if head.endswith(singular) and fold(typed) == fold(head.removesuffix(singular) + plural + of + rest):
            return True
    return fold(typed) == f"{fold(name)}s"


def singulars_of(typed: str) -> list[str]:
    """Return each name of which `typed` could be the plural."""
    head, of, rest = typed.lower().partition(" of ")
    endings = (*_PLURALS, ("", "s"))
    return [head.removesuffix(many) + one + of + rest for one, many in endings if head.endswith(many) and head != many]


def join_words(items: Iterable[str], last: str = "or", most: int = 12) -> str:
    """Join the items as in "a, b or c". `last` is the joining word. A list longer than `most` is cut short."""
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def quote_value(value: object) -> str:
    """Quote a user's value for a message, shortened and safe to print."""
    text = clean(str(value).lower() if isinstance(value, bool) else str(value))
    return f"`{text[:40]}...`" if len(text) > 43 else f"`{text}`"


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def in_brief(value: object) -> str:
    """Describe a value from a sheet in a few words. A table that has a name is described by that name."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return str(value.get("name") or in_brief([f"{key} {in_brief(item)}" for key, item in value.items()]))
    if isinstance(value, list | tuple):
        return join_words(map(in_brief, value), "and") or "none"
    return "none" if value in (None, "") else str(value)


def closest(typed: str, choices: Iterable[str], cutoff: float = 0.7) -> str | None:
    """Return the choice that `typed` is most likely a misspelling or the beginning of, or None."""
    return _closest(typed[:200], tuple(choices), cutoff)


@lru_cache(maxsize=64)
def _closest(typed: str, choices: tuple[str, ...], cutoff: float) -> str | None:
    """A group such as `foes` is first refused as a name, so a simulation asks the same thing again and again."""
    by_fold = {fold(choice): choice for choice in choices}
    near = difflib.get_close_matches(fold(typed), by_fold, n=1, cutoff=cutoff)
    begun = [whole for whole in by_fold if len(typed) > 2 and whole.startswith(fold(typed))]
    if near:
        return by_fold[near[0]]
    return by_fold[begun[0]] if len(begun) == 1 and cutoff <= 0.7 else None


def hint(typed: str, choices: Iterable[str]) -> str:
    """Return advice for a word that is not one of `choices`: suggest the nearest choice, or else list them all."""
    known = list(choices)
    near = closest(typed, known)
    if near:
        return f"did you mean `{near}`?"
    return f"use {join_words(known, most=40)}" if known else "leave it out"


def count_of(number: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun, as in "1 action" or "3 actions"."""
    return f"{number} {noun}" if number == 1 else f"{number} {plural or f'{noun}s'}"


def number(value: int) -> str:
    """Write a number with a true minus sign."""
    return str(value) if value >= 0 else f"−{-value}"


def terms_text(terms: Iterable[tuple[int, str]]) -> str:
    """Write modifiers with their sources, to follow a roll: ` − 2 Katana + 1 prone`."""
    text = ""
    for amount, source in terms:
        if amount:
            text += f"{signed(amount)} {source}".rstrip()
    return text


def signed(modifier: int) -> str:
    """Write a modifier as a term of a sum, such as ` − 2`. Zero gives an empty string."""
    return f" {'+' if modifier > 0 else '−'} {abs(modifier)}" if modifier else ""


def percent(chance: SupportsFloat) -> str:
    """Write a chance as a percentage. Only a chance of exactly 0 or 1 is written as 0% or 100%."""
    share = float(chance)
    if 0 < share < 0.01:
        return "<1%"
    if 0.99 < share < 1:
        return ">99%"
    return f"{share:.0%}"


def bar(share: SupportsFloat, width: int) -> str:
    """Draw a bar that fills this share of `width`. A share that is too small for one block is drawn as a dot."""
    blocks = round(float(share) * width)
    return "·" if share and not blocks else "█" * blocks


def columns(rows: Iterable[Sequence[str]]) -> list[str]:
    """Return the rows as lines of text, with their cells aligned in columns."""
    table = list(rows)
    widths = [max(map(cell_len, column)) for column in zip(*table, strict=True)]
    padded = ([cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)] for row in table)
    return ["  ".join(cells).rstrip() for cells in padded]


@lru_cache(maxsize=4096)
def quoted(name: str) -> str:
    """Put a name in quotes if it needs them to be typed in a command."""
    return name if re.fullmatch(r"\w[\w'’-]*", name) else '"' + re.sub('["“”]', "", name) + '"'


def digit_keys(listed: Sequence[str], roster: Mapping[str, bool]) -> dict[str, str]:
    """Return a key for each of the first nine names. `roster` says of everyone in sight whether they are a hero.

    `Bandit 3` gets the key 3, which is what a GM expects. Any other name has the same key in every list, unless a
    crowd has taken it. The heroes have the last digits, so that theirs do not change as foes come and go.
    """
    heroes = sorted(name for name in roster if roster[name])[: len(_DIGITS)]
    usual = dict(zip(reversed(heroes), reversed(_DIGITS), strict=False))
    numbers = {name: name.rpartition(" ")[2] for name in (*roster, *listed)}
    others = sorted(name for name in roster if not roster[name] and numbers[name] not in _DIGITS)
    taken = {*usual.values(), *(numbers[name] for name in roster)}
    usual |= zip(others, (digit for digit in _DIGITS if digit not in taken), strict=False)
    names, free, keys = listed[: len(_DIGITS)], list(_DIGITS), {}
    for wanted in (numbers, usual):
        for name in names:
            if name not in keys and wanted.get(name) in free:
                keys[name] = wanted[name]
                free.remove(wanted[name])
    return keys | dict(zip((name for name in names if name not in keys), free, strict=False))
