"""C3: items. One whose name begins with a number is counted, so `40 gold` can be split and added to."""

import re
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import fold, is_plural_of
from affray.fight.effect import Item

_MEASURE = r"(?:ft|foot|feet|m|meters?|metres?|inch|lbs?|sided)[ .-]"
"""The number in `10 ft pole` counts nothing."""
_COUNTED = re.compile(rf"(?P<count>[0-9]{{1,12}}|[0-9]{{1,3}}(?:,[0-9]{{3}}){{1,3}}) (?!{_MEASURE})(?P<noun>.+)", re.I)


def count_and_noun(name: str) -> tuple[int | None, str]:
    """Return 40 and `gold` for `40 gold`, and None and `key` for `key`."""
    found = _COUNTED.fullmatch(name)
    return (int(found["count"].replace(",", "")), found["noun"]) if found else (None, name)


def count_in(item: Item) -> int:
    count = count_and_noun(item.name)[0]
    return 1 if count is None else count


def noun_of(item: Item) -> str:
    return count_and_noun(item.name)[1]


def is_called(item: Item, noun: str) -> bool:
    own = noun_of(item)
    return fold(own) == fold(noun) or is_plural_of(own, noun) or is_plural_of(noun, own)


def with_count(item: Item, count: int) -> Item:
    return replace(item, name=f"{count} {noun_of(item)}")


def with_added(items: Sequence[Item], new: Item) -> tuple[Item, ...]:
    """Add an item. It joins another of its kind if either of the two is counted."""
    for place, held in enumerate(items):
        is_either_counted = noun_of(held) != held.name or noun_of(new) != new.name
        if (
            is_either_counted
            and (held.special, held.light) == (new.special, new.light)
            and is_called(held, noun_of(new))
        ):
            total = count_in(held) + count_in(new)
            if total > limits.ITEM_COUNT:
                raise Refused(f"A count is limited to {limits.ITEM_COUNT:,}")
            plural = new if is_plural_of(noun_of(new), noun_of(held)) else held
            return (*items[:place], with_count(plural, total), *items[place + 1 :])
    return (*items, new)


def with_all_added(items: Sequence[Item], more: Iterable[Item]) -> tuple[Item, ...]:
    for new in more:
        items = with_added(items, new)
    return tuple(items)


def without(items: Sequence[Item], held: Item, count: int) -> tuple[Item, ...]:
    """Take away that many of an item that is among them."""
    place, left = items.index(held), count_in(held) - count
    return (*items[:place], *([with_count(held, left)] if left else []), *items[place + 1 :])


def part_of(held: Item, count: int) -> Item:
    return held if count == count_in(held) else with_count(held, count)
