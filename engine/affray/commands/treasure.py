"""C3: the GM's commands for handing out, taking away and sharing items."""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import Refused
from affray.base.text import fold, hint, quote_value, quoted
from affray.commands.harm_text import HEALTH_WORDS, TEMPORARY
from affray.commands.rehearsal import TOO_MANY_LINES, lines_in
from affray.fight.effect import Item
from affray.fight.events import TreasureSet
from affray.fight.items import count_and_noun, count_in, is_called, noun_of, with_count, without
from affray.fight.play import Fighter, Play
from affray.language.amounts import AMOUNT, NUMBER_WORDS, read_amount
from affray.language.free_text import check_text, in_quotes
from affray.language.intent import Instead, Intent, Text
from affray.language.name_text import read_names
from affray.language.scope import Scope
from affray.language.selectors import Selector
from affray.language.tokens import Tokens, checked_name, outside_quotes, unquoted
from affray.ruleset.command import Command, names
from affray.ruleset.dice import roll_dice
from affray.ruleset.gear import Gear
from affray.ruleset.items import add_item, find_item, items_of, remove_item
from affray.ruleset.trading import ITEMS_ONLY

_DICE_OF = re.compile(rf"(?P<dice>{AMOUNT}) (?P<noun>.+)", re.IGNORECASE)
_NEXT_ITEM = re.compile(r"(?:,? (?:and|&|\+|plus) |, )(?=[0-9]|d[0-9]|an? |one |\")", re.IGNORECASE)
_KEYWORDS = (
    "and",
    "&",
    "or",
    "per",
    "each",
    "every",
    "except",
    "until",
    "half",
    "double",
    "all",
    "some",
    "more",
    "to",
    "back",
)
_PHRASES = {
    r"\b(?:split|shared?|divided|between|among(?:st)?|evenly|total)\b": "`split` shares out the loot pile",
    r"\b(?:advantage|disadvantage|levels?|turns?|rounds?|actions?|initiative|slots?)\b": "This command is for items",
    r"\b(?:from|for|because)\b|^[0-9]+\.[0-9]": "Give a whole number and the item's name; `take` and `give` move items",
    r"(?<=[a-z] )[0-9]+ ?[a-z]": "Put `and` between items",
    r", ": "Give a number before each item of a list",
}


class Items(Intent, frozen=True):
    who: Selector
    names: tuple[str, ...]
    """Each may start with a number."""
    dice: tuple[str, ...]
    """For each name, the dice that count it, or nothing."""

    def words(self) -> Iterable[object]:
        return self.who, ", ".join(
            f"{dice} {in_quotes(name, '')}".strip() for dice, name in zip(self.dice, self.names, strict=True)
        )

    @classmethod
    def read_gain(cls, words: Tokens, scope: Scope) -> Intent:
        return cls._read(words, scope, "+")

    @classmethod
    def read_loss(cls, words: Tokens, scope: Scope) -> Intent:
        return cls._read(words, scope, "-")

    @classmethod
    def _read(cls, words: Tokens, scope: Scope, sign: str) -> Intent:
        who = read_names(words, scope)
        words.keyword(":")
        words.keyword("each")
        typed = re.sub(
            r",? (?:each|apiece|per (?:person|hero|head))$", "", words.rest(unquote=False), flags=re.IGNORECASE
        )
        if not typed:
            raise words.refusal("Say which item")
        if instead := _change_to_a_sheet(who, typed, scope, sign):
            return instead
        cuts = [
            0,
            *(end for found in _NEXT_ITEM.finditer(outside_quotes(typed).replace("·", '"')) for end in found.span()),
        ]
        items = [
            _read_item(typed[start:end], scope, sign) for start, end in zip(cuts[::2], [*cuts[1::2], None], strict=True)
        ]
        return cls(who, tuple(name for _, name in items), tuple(dice for dice, _ in items))


def _change_to_a_sheet(who: Selector, typed: str, scope: Scope, sign: str) -> Instead | None:
    """`5 hp` and `1 fate` are no items."""
    found = _DICE_OF.fullmatch(_with_a_number(re.sub("^an? ", "1 ", typed)))
    amount, noun = (found["dice"].lstrip("+"), Tokens(found["noun"])) if found else ("", Tokens(typed))
    if amount and (
        noun.copy().keyword(*HEALTH_WORDS, *TEMPORARY, "damage") and (sign == "+") != (noun.peek() == "damage")
    ):
        return Instead(f"heal {who} {amount} {noun.peek_rest()}")
    if amount and noun.copy().keyword(*HEALTH_WORDS, "damage"):
        return Instead(f"damage {who} {amount} {noun.peek_rest()}")
    key = noun.keyword(*(key for key in (*scope.rules.keys, "speed") if key != "items"))
    is_points = noun.keyword("point", "points")
    if key and not noun and amount.isdigit():
        return Instead(f"set {who} {key} by {sign}{amount}")
    if "level" in scope.rules.keys and noun.keyword("xp", "exp", "experience"):
        scope.doubt("These rules count no experience points; an item of that name can go in quotes", typed)
    if (key and (is_points or not noun)) or fold(typed) in map(fold, scope.defined):
        doubt = f"{quote_value(typed)} would be only an item; `{'set' if key else 'condition'}` changes the combatant"
        scope.doubt(f"{doubt}. An item of that name can go in quotes", typed)
    return None


def _with_a_number(typed: str) -> str:
    """Turn `two torches`, `torch x2` and `10gp` into names that start with a number."""
    words = Tokens(typed)
    if (word := words.keyword("one", *NUMBER_WORDS)) and words and typed[0].islower():
        return f"{NUMBER_WORDS.get(word, 1)} {words.rest(unquote=False)}"
    typed = re.sub(r"^([^\d\"].*) [x×] ?([0-9]+)$", r"\2 \1", typed)
    return re.sub(r"^\+?([0-9]+)(?:x(?= )| ?(?=(?:[cgsep]p|g|gold|silver|copper|hp)$))", r"\1 ", typed).replace(
        "  ", " "
    )


def _read_item(typed: str, scope: Scope, sign: str) -> tuple[str, str]:
    """Return the dice that count the item, if any, and its name."""
    typed, dice = _with_a_number(typed), ""
    if found := re.match("an? (?=.)", typed):
        typed = ("1 " if sign == "-" else "") + typed[found.end() :]
    if (found := _DICE_OF.fullmatch(typed)) and "d" in found["dice"].lower():
        dice, typed = read_amount(found["dice"]), found["noun"]
    count, noun = count_and_noun(typed)
    if count == 0 or re.match("[-−][0-9]", typed):
        raise Refused(f"Give a number of 1 or more{'; `lose` takes items away' if sign == '+' else ''}")
    if sign == "+":
        # An item may be a `+1 sword`, a `potion of healing 2d4` or `Bram's letter`.
        prose = re.sub(r"(?<!\S)(?:\+[0-9]|[0-9]*d[0-9]\S*)(?!\S)", "…", noun)
        check_text(scope, prose, "the item's name", keywords=_KEYWORDS, phrases=_PHRASES, whole=typed)
    return dice, checked_name(unquoted(typed) if count is None else typed.replace(noun, unquoted(noun)))


def _counted(play: Play[Any], who: Fighter[Any], intent: Items) -> Iterator[str]:
    """Yield the name of each item, once the GM has rolled any dice that count it."""
    for dice, name in zip(intent.dice, intent.names, strict=True):
        if not dice:
            yield name
            continue
        with play.within(asking=replace(play.context.asking, secret=True)):
            total, working = roll_dice(who, "C3", f"The GM rolls for {name}: {dice}", dice)
        play.tell("C3", f"The GM rolls for {name}", working=f"{working} = {total}", secret=who.is_secret)
        if total > 0:
            yield f"{total} {name}"


def _gain(play: Play[Any], intent: Items) -> None:
    gainers = intent.who.all(play)
    for name in _counted(play, gainers[0], intent):
        _hand_out(play, gainers, name)


def _hand_out(play: Play[Any], gainers: list[Fighter[Any]], name: str) -> None:
    count, noun = count_and_noun(name)
    # A potion that is gained works like any of that name in the fight.
    known = (*play.fight.treasure, *(item for one in play.fight.arrivals + play.fight.combatants for item in one.items))
    special = next((item.special for item in known if item.special and is_called(item, noun)), None)
    light = next((item.light for item in known if item.light and is_called(item, noun)), 0)
    for who in gainers:
        add_item(who, Item(name, special and replace(special, used=0, is_charged=True), light))
        total = next((item.name for item in items_of(who) if count and is_called(item, noun)), name)
        play.tell("C3", who, f" gains {name}", working=f"now {total}" if total != name else "", tone="good")
    if special and lines_in(play.fight) > limits.LINES_IN_A_FIGHT:
        raise Refused(f"That is too much, since {TOO_MANY_LINES}")


def _lose(play: Play[Any], intent: Items) -> None:
    losers = intent.who.all(play)
    for name, who in product(_counted(play, losers[0], intent), losers):
        items = items_of(who)
        found = find_item(items, name, f"{who.name} carries")
        if found is None and play.mode == "rehearsal":
            continue
        if found is None:
            fix = hint(name, map(noun_of, items)) if items else "they carry no items"
            raise Refused(f"{who.name} has no {quote_value(name)}; {fix}")
        held, count = found
        remove_item(who, held, count)
        left = count_in(held) - count
        lost = with_count(held, count).name if left else held.name
        play.tell("C3", who, f" parts with {lost}", working=f"{left} left" if left else "")


def _split(play: Play[Any], intent: Text) -> None:
    heroes = [one for one in play.everyone() if one.is_hero and one.state in ("up", "down")]
    if not heroes:
        raise Refused("There is no living hero to share it among")
    if typed := intent.text:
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
        read=Items.read_gain,
    ),
    Command(
        "lose NAMES ITEM",
        "Take an item away, as when it is spent",
        _lose,
        (names, _items_in_play),
        read=Items.read_loss,
    ),
    Command(
        "split [ITEM]",
        "Share the loot pile's counted items evenly among the heroes",
        _split,
        (lambda play: [quoted(noun_of(item)) for item in play.fight.treasure], ()),
        key="D",
        label="share out",
        offered=_can_split,
        read=lambda words, _: Text(words.rest()),
    ),
)
