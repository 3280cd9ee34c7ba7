"""Reads a condition as it is written in a command or a file: `blessed +1 attack,defense for 3 rounds`."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from affray.base import values
from affray.base.text import americanized, count_of, hint, quote_value
from affray.base.values import BadValue
from affray.dice.notation import read_notation
from affray.fight.effect import SPEED, Modifier
from affray.fight.state import Condition, Edge, Until

_FOR = re.compile(r"(?:^| )(?:for )?([0-9]{1,6}) rounds?$|(?:^| )for ([0-9]{1,6})$", re.IGNORECASE)
_UNTIL = re.compile(r"(?:^| )until (?:the )?(?:(start|end) (?:of )?)?(.+?)(?:['’]s)?( next)?(?: turn)?$", re.IGNORECASE)
_AMOUNT = "[+−–-] ?(?:[0-9]{0,2}d[0-9]{1,3}|[0-9]{1,3})"
_BY = r"[+−–-] ?[0-9]{1,3}(?: ?(?:ft|feet|squares?|m)\b)?"
_SPEED = re.compile(
    rf",? (?:and |with )?(?:speed(?: is| of|:| =)? (0|zero|half|halved|{_BY})"
    rf"|(half|no|0|{_BY}) (?:to )?speed)(?![^\s,])",
    re.IGNORECASE,
)
FOR_THE_FIGHT = "for the fight"
_LIKE_A_DURATION = re.compile(r"\b(for|fro|until+|till?|rounds?|turns?)\b", re.IGNORECASE)
_FILLER = ("to", "on", "and", "rolls", "roll", "all")


class Written(Struct, frozen=True):
    """A condition with its duration as it was written. `language.durations` fixes when it ends in a given fight."""

    condition: Condition
    rounds: int | None = None
    edge: Edge = "start"
    whose_turn: str | None = None
    not_this_one: bool = False
    """The text said `next turn`, so a turn that is under way does not count."""

    def named(self, name: str) -> "Written":
        return replace(self, condition=replace(self.condition, name=name))

    @property
    def modifiers(self) -> str:
        return modifiers_text(self.condition.modifiers)

    @property
    def duration(self) -> str:
        if self.whose_turn is None:
            return f"for {count_of(self.rounds, 'round')}" if self.rounds else ""
        turn = " next turn" if self.not_this_one else " turn" if self.whose_turn in ("next", "their") else ""
        return f"until {self.edge} of {self.whose_turn}{turn}"


def modifiers_text(modifiers: Sequence[Modifier]) -> str:
    def text(one: Modifier) -> str:
        amount = format(one.amount, "+")
        if one.rolls == SPEED:
            return f"speed {one.word or f'{amount} squares'}"
        return f"{one.word or (amount[0] + one.dice if one.dice else amount)} {','.join(one.rolls)}".strip()

    return " ".join(map(text, modifiers))


def read_speed(raw: object) -> Modifier:
    """P5: read `0`, `half`, or a signed distance."""
    typed = values.word(raw)
    if word := {"0": "0", "zero": "0", "no": "0", "half": "half", "halved": "half"}.get(typed):
        return Modifier(0, SPEED, word)
    sign, size = (typed[0], typed[1:].strip()) if typed[:1] in ("+", "-") else ("+", typed)
    if not (size[:1].isdigit() and (typed[0] == sign or isinstance(raw, int))):
        raise BadValue(f'has a speed of {quote_value(raw)}; write 0, half, or a change such as "-2" or "+10 ft"')
    if size.isdigit() and int(size) >= 10 and int(size) % 5 == 0:
        raise BadValue(f"changes speed by {size}, which could be feet or squares; write `{sign}{size} ft` or `squares`")
    return Modifier(values.distance(1, 100)(size) * (1 if sign == "+" else -1), SPEED)


def read_condition(raw: object, roll_kinds: Sequence[str], modifier_words: Sequence[str] = ()) -> Written:
    text = " ".join(values.text(raw).split())
    if quoted := re.fullmatch('["“](.+?)["”](.*)', text):
        # A placeholder stands for the quoted name, so that no word of the name is read as a modifier or duration.
        written = read_condition(f"x{quoted[2]}", roll_kinds, modifier_words)
        return written.named(values.name(quoted[1] + written.condition.name.removeprefix("x")))
    if counted := _FOR.search(text):
        rounds = int(counted[1] or counted[2])
        if rounds < 1:
            raise BadValue("must last 1 round or more")
        return Written(_condition(text[: counted.start()], roll_kinds, modifier_words), rounds)
    if until := _UNTIL.search(text):
        edge: Edge = "end" if (until[1] or "").lower() == "end" else "start"
        return Written(
            _condition(text[: until.start()], roll_kinds, modifier_words), None, edge, until[2], bool(until[3])
        )
    return Written(_condition(text, roll_kinds, modifier_words))


def read_starting_condition(raw: object, roll_kinds: Sequence[str], modifier_words: Sequence[str] = ()) -> Condition:
    """`secret` before a name in quotes makes the condition secret. Without the quotes it is part of the name."""
    text, is_secret = re.subn('^secret (?=["“])', "", values.text(raw), flags=re.IGNORECASE)
    written = read_condition(text, roll_kinds, modifier_words)
    if written.whose_turn:
        raise BadValue("cannot last until a turn before the fight has begun; write `for 2 rounds`, or no duration")
    until = Until(written.rounds, counted=True) if written.rounds else None
    return Condition(written.condition.name, written.condition.modifiers, until, secret=bool(is_secret))


def _condition(text: str, roll_kinds: Sequence[str], modifier_words: Sequence[str]) -> Condition:
    # A game with a kind of roll called `speed` keeps the word.
    if "speed" not in roll_kinds and (speed := _SPEED.search(text)):
        rest = _condition(text[: speed.start()] + text[speed.end() :], roll_kinds, modifier_words)
        return replace(rest, modifiers=(*rest.modifiers, read_speed(speed[1] or speed[2])))
    # A modifier word can be cut to three letters or more, as `adv` is.
    spellings = {word[:length]: word for word in modifier_words for length in range(min(3, len(word)), len(word) + 1)}
    name, *parts = re.split(rf"(?:^| )({'|'.join((_AMOUNT, *map(re.escape, spellings)))})\b", text, flags=re.IGNORECASE)
    if parts and not name:
        name = spellings.get(parts[0].lower(), "")
    if not name.strip('"“” '):
        raise BadValue("needs a name before its modifier or duration")
    if _LIKE_A_DURATION.search(text):
        fix = "end with `for 2 rounds` or `until end of NAME`, or put the name in quotes"
        raise BadValue(f"has a duration that is not understood; {fix}")
    if re.search("[+−–-] ?[0-9]", name):
        raise BadValue("has a modifier that is not understood; write a space and a whole number, as in `blessed +1`")
    if parts and not parts[-1].strip():
        name, parts = _with_kinds_after_modifiers(name, parts, roll_kinds)
    if "," in name:
        raise BadValue("has a comma in its name; give one condition at a time, or put the name in quotes")
    modifiers = []
    for written, said in zip(parts[::2], parts[1::2], strict=True):
        words = (word for word in re.findall(r"[^\s,]+", said.lower()) if word not in _FILLER)
        rolls = tuple(_roll_kind(word, roll_kinds) for word in words)
        if written.lower() in spellings:
            modifiers.append(Modifier(0, rolls, spellings[written.lower()]))
        elif "d" in written.lower():
            dice = re.sub("^d", "1d", written[1:].strip().lower())
            read_notation(dice)
            modifiers.append(Modifier(1 if written[0] == "+" else -1, rolls, dice=dice))
        elif amount := int(written[1:]):
            modifiers.append(Modifier(amount if written[0] == "+" else -amount, rolls))
    return Condition(values.name(name.strip('"“” ')), tuple(modifiers))


def _with_kinds_after_modifiers(name: str, parts: list[str], roll_kinds: Sequence[str]) -> tuple[str, list[str]]:
    """Turn `dazed attack -1 defense -2` into `dazed -1 attack -2 defense`.

    `parts` has two items for each modifier: the modifier, and the text after it.
    """
    words, kinds = re.findall(r"[^\s,]+,?", name), ""
    for start in range(1, len(words)):
        rest = [word.lower().rstrip(",") for word in words[start:]]
        named = [word for word in rest if word not in _FILLER]
        if named and all(americanized(word).removesuffix("s") in roll_kinds or word in roll_kinds for word in named):
            name, kinds = " ".join(words[:start]).rstrip(",:"), " ".join(rest)
            break
    if not kinds:
        return name, parts
    shifted = list(parts)
    shifted[1::2] = [kinds, *parts[1:-1:2]]
    return name, shifted


def _roll_kind(word: str, roll_kinds: Sequence[str]) -> str:
    for spelling in (americanized(word), americanized(word).removesuffix("s")):
        if spelling in roll_kinds:
            return spelling
    raise BadValue(f"names {quote_value(word)}, which is not a kind of roll; {hint(word, roll_kinds)}")
