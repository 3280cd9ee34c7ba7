"""C3: the GM's commands for handing out, taking away and sharing items."""

from typing import Any

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import hint, quote_value, quoted
from affray.commands.rehearsal import TOO_MANY_LINES, lines_in
from affray.fight.effect import Item
from affray.fight.events import TreasureSet
from affray.fight.items import count_and_noun, count_in, is_called, noun_of, with_count, without
from affray.fight.play import Play
from affray.language.words import Words
from affray.ruleset.command import Command, names
from affray.ruleset.gear import Gear
from affray.ruleset.items import add_item, find_item, items_of, remove_item
from affray.ruleset.trading import ITEMS_ONLY


def _gain(play: Play[Any], words: Words) -> None:
    gainers, name = words.fighters(play), words.name("which item")
    count, noun = count_and_noun(name)
    if count == 0 or (name[0] in "-−" and name[1:2].isdigit()):
        raise Refused("Give a number of 1 or more; `lose` takes items away")
    # A potion that is gained works like any of that name in the fight.
    known = (*play.fight.treasure, *(item for one in play.fight.arrivals + play.fight.combatants for item in one.items))
    special = next((item.special for item in known if item.special and is_called(item, noun)), None)
    for who in gainers:
        add_item(who, Item(name, special and replace(special, used=0, is_charged=True)))
        total = next((item.name for item in items_of(who) if count and is_called(item, noun)), name)
        play.tell("C3", who, f" gains {name}", working=f"now {total}" if total != name else "", tone="good")
    if special and lines_in(play.fight) > limits.LINES_IN_A_FIGHT:
        raise Refused(f"That is too much, since {TOO_MANY_LINES}")


def _lose(play: Play[Any], words: Words) -> None:
    losers, name = words.fighters(play), words.name("which item")
    for who in losers:
        items = items_of(who)
        found = find_item(items, name, f"{who.name} carries")
        if found is None and play.is_rehearsal:
            continue
        if found is None:
            fix = hint(name, map(noun_of, items)) if items else "they carry no items"
            raise Refused(f"{who.name} has no {quote_value(name)}; {fix}")
        held, count = found
        remove_item(who, held, count)
        left = count_in(held) - count
        lost = with_count(held, count).name if left else held.name
        play.tell("C3", who, f" parts with {lost}", working=f"{left} left" if left else "")


def _split(play: Play[Any], words: Words) -> None:
    heroes = [one for one in play.everyone() if one.is_hero and one.state in ("up", "down")]
    if not heroes:
        raise Refused("There is no living hero to share it among")
    if words:
        typed = words.rest()
        found = find_item(play.fight.treasure, typed, "The loot pile has")
        if found is None:
            raise Refused(f"The loot pile has no {quote_value(typed)}; `NAME: drop` puts it there")
        shared = [found]
    else:
        shared = [(item, count_in(item)) for item in play.fight.treasure]
    shared = [(item, count) for item, count in shared if count >= len(heroes)]
    if not shared:
        raise Refused(f"Nothing in the loot pile goes round {len(heroes)} heroes; `NAME: loot` picks one thing up")
    for item, count in shared:
        each, over = divmod(count, len(heroes))
        play.emit(TreasureSet(without(play.fight.treasure, item, count - over)))
        for hero in heroes:
            add_item(hero, with_count(item, each) if count > 1 else item)
        working = f"{each} each" + (f", and {over} left on the pile" if over else "")
        play.tell("C3", heroes, f" share {with_count(item, count).name}", result=working, tone="good")


def _can_split(play: Play[Any]) -> bool:
    heroes = sum(one.is_hero and one.state in ("up", "down") for one in play.everyone())
    return any(count_in(item) >= max(heroes, 2) for item in play.fight.treasure)


def _items_in_play(play: Play[Any]) -> list[str]:
    return [quoted(noun_of(item)) for one in play.everyone() for item in items_of(one)]


COMMANDS = (
    *Gear[Any, Any](ITEMS_ONLY).commands(),
    Command(
        "gain NAMES ITEM",
        "Hand out an item, such as `40 gold`, to each of them",
        _gain,
        (names, _items_in_play),
        key="$",
        label="gain",
        prompts="target",
        offered=lambda play: play.fight.in_camp,
    ),
    Command("lose NAMES ITEM", "Take an item away, as when it is spent", _lose, (names, _items_in_play)),
    Command(
        "split [ITEM]",
        "Share the loot pile's counted items evenly among the heroes",
        _split,
        (lambda play: [quoted(noun_of(item)) for item in play.fight.treasure], ()),
        key="D",
        label="share out",
        offered=_can_split,
    ),
)
