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
_TO_SINGULAR = (
    ("(kni)ves", r"\1fe"),
    ("(loa|lea|hal)ves", r"\1f"),
    (r"(\bp|\bt|cook)ies", r"\1ie"),
    ("ies", "y"),
    ("(ch|sh|ss|[^a]x|to)es", r"\1"),
    ("(?<![su])s", ""),
)
_TO_PLURAL = (
    (r"(gold|silver|copper|platinum|electrum|mana|food|water|ammo|\b[a-z]{1,2}|[^s]s|[^a-z])", r"\1"),
    ("(kni)fe", r"\1ves"),
    ("(loa|lea|hal)f", r"\1ves"),
    ("([^aeiou])y", r"\1ies"),
    ("(ch|sh|ss|x|to)", r"\1es"),
    ("", "s"),
)
"""The first pattern is for what takes no plural."""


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
    noun = noun_of(item)
    return replace(item, name=f"{count} {_reworded(noun, _TO_SINGULAR) if count == 1 < count_in(item) else noun}")


def _reworded(noun: str, endings: Sequence[tuple[str, str]]) -> str:
    """Apply the first ending that fits. In `potion of healing` or `arrow (silver)`, it goes on the first word."""
    head, *rest = re.split(r"( of | \(|,)", noun, maxsplit=1)
    pattern, ending = next((one for one in endings if re.search(f"(?i){one[0]}$", head)), ("", ""))
    changed = re.sub(f"(?i){pattern}$", ending, head, count=1) + "".join(rest)
    # The item must still be found by the name that it had.
    return changed if is_plural_of(noun, changed) or is_plural_of(changed, noun) else noun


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
            if count_in(held) == count_in(new) == 1:
                plural = replace(plural, name=_reworded(noun_of(plural), _TO_PLURAL))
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
