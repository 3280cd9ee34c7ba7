"""Carries an edit over from a tidied text to the original, so that all that was not edited stays as it was written."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

_UNITS = (
    re.compile(r".+\n?(?:[^\[\n].*\n?)*|\n"),
    re.compile(r".+\n?|\n"),
    re.compile(r"\"[^\"\n]*\"|'[^'\n]*'|(?s:.)"),
    re.compile(r"(?s:.)"),
)
"""Tables are matched first, since many have a line in common. Then come lines, quoted texts and characters."""
_MOST_PAIRS = 4_000_000
"""Past this many pairs of units, a quicker and rougher comparison is used."""


class _Match(NamedTuple):
    old: int
    new: int
    length: int
    has_moved: bool = False


def carried_over(original: Sequence[str], shown: str, edited: str, fresh: Mapping[int, str] | None = None) -> str:
    """Return `edited`, with each character that it kept from `shown` written as `original` has it.

    `original` has one item for each character of `shown`. `fresh` translates the characters that are new.
    """
    parts, done = [], 0
    for old, new, length, _ in _matches(shown, edited):
        parts += [edited[done:new].translate(fresh or {}), *original[old : old + length]]
        done = new + length
    return "".join((*parts, edited[done:].translate(fresh or {})))


def with_asides(asides: Mapping[int, str], shown: str, edited: str) -> str:
    """Put lines that were taken out of `shown` into `edited`. Each is keyed by the position that it had in `shown`."""
    matches = [one for one in _matches(shown, edited) if not one.has_moved]
    parts, done = [], 0
    for position, lines in sorted(asides.items()):
        after = next((one for one in matches if position < one.old + one.length), None)
        if after is None:
            place = len(edited) if position else 0
        else:
            place = edited.rfind("\n", 0, after.new + max(position - after.old, 0)) + 1 if position else 0
        parts += [edited[done:place], lines]
        done = place
    return "".join((*parts, edited[done:]))


def _matches(old: str, new: str, level: int = 0) -> Iterator[_Match]:
    """Yield the stretches that the two texts share, in the new text's order."""
    if not (old and new) or level == len(_UNITS):
        return
    olds, news = _UNITS[level].findall(old), _UNITS[level].findall(new)
    old_at, new_at, blocks = _starts(olds), _starts(news), _blocks(olds, news)
    gaps, done = [], (0, 0)
    for first, second, size in blocks:
        gaps.append((range(done[0], first), range(done[1], second)))
        done = first + size, second + size
    left_over = defaultdict[str, deque[int]](deque)
    for index in (index for gone, _ in gaps for index in gone if olds[index][1:] or olds[index] == "\n"):
        left_over[olds[index]].append(index)
    for (gone, added), (first, second, size) in zip(gaps, blocks, strict=True):
        old_start, start = old_at[gone.start], added.start
        moved = [(index, left_over[news[index]].popleft()) for index in added if left_over[news[index]]]
        for index, source in (*moved, (added.stop, None)):
            for one in _matches(old[old_start : old_at[gone.stop]], new[new_at[start] : new_at[index]], level + 1):
                yield _Match(old_start + one.old, new_at[start] + one.new, one.length, one.has_moved or bool(moved))
            if source is not None:
                yield _Match(old_at[source], new_at[index], len(news[index]), has_moved=True)
            start = index + 1
        if size:
            yield _Match(old_at[first], new_at[second], old_at[first + size] - old_at[first])


def _starts(units: list[str]) -> list[int]:
    return list(accumulate(map(len, units), initial=0))


def _blocks(olds: list[str], news: list[str]) -> list[tuple[int, int, int]]:
    """Return each run of equal units, as its two starts and its size. The last run ends both lists."""
    head = _shared_start(olds, news)
    tail = _shared_start(olds[head:][::-1], news[head:][::-1])
    old_middle, new_middle = olds[head : len(olds) - tail], news[head : len(news) - tail]
    matcher = SequenceMatcher(None, old_middle, new_middle, autojunk=len(old_middle) * len(new_middle) > _MOST_PAIRS)
    middle = [(head + first, head + second, size) for first, second, size in matcher.get_matching_blocks()[:-1]]
    return [(0, 0, head), *middle, (len(olds) - tail, len(news) - tail, tail)]


def _shared_start(one: list[str], other: list[str]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((index for index, (first, second) in pairs if first != second), min(len(one), len(other)))
