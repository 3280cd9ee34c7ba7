"""Reads `damage` and `heal`: whom, how much, of what kind, and why."""

import re
from collections.abc import Iterable, Iterator
from typing import Self

from msgspec.structs import replace

from affray.base.errors import NotUnderstood, Refused
from affray.base.text import begins, closest, fold, quote_value
from affray.base.values import canonical_key
from affray.battlefield import areas
from affray.language.amounts import AMOUNT, LARGEST, SCALES, Amount, Scale, read_amount
from affray.language.free_text import in_quotes, read_text
from affray.language.intent import Instead, Intent
from affray.language.name_text import read_names, starts_with_a_name, whole_name
from affray.language.roll_text import NOT_AN_ADJECTIVE
from affray.language.scope import Scope
from affray.language.selectors import Selector
from affray.language.tokens import Tokens, is_quoted, outside_quotes

_AMOUNT = re.compile(rf"(?<!\S)(?:half|full[y]?|max|{AMOUNT})(?=(?:hp|dmg)?(?:[\s,:]|$))", re.IGNORECASE)
_BEFORE_THE_AMOUNT = (":", ",", "for", "by", "takes", "take", "to", "back to")
HEALTH_WORDS = ("hp", "hps", "health", "hit points", "hit point", "wounds", "wound")
TEMPORARY = ("temp", "temporary", "thp", "tmp")
_UNITS = (*HEALTH_WORDS, "damage", "dmg", "healing", "points of", "points", "point of", "point", "pts", "each", ",")
_INSTRUCTIONS = {
    r"\b(?:each|every|per|next) (?:turn|round)\b|\b(?:ongoing|persistent|rounds?|until)\b": (
        "This happens once; for every turn, type `condition NAMES burning damage 1 each turn`"
    ),
    r"\b(?:doubled|tripled|halved|quartered|twice|times|maxed|m(?:ax|in)imi[sz]ed|plus|minus|reduced|between|among)\b"
    r"|^(?:half|double|triple|max|maximum|crit|critical)\b"
    r"|\b(?:double|triple|half|halve|quarter|m(?:ax|in)(?:imum)?|average|exploding|crit(?:ical)?|less|extra|overheal"
    rf"|fully|full|total|split){NOT_AN_ADJECTIVE}": "Give the final amount, or put `half` or `double` after it",
    r"\b(?:resist|vulnerab|immun|ignor|bypass)\w*|\b(?:through|past) (?:armou?r|temp)\w*": (
        "The app applies what the sheet says, and `set` changes that"
    ),
    r"\b(?:when|whenever|while|later|next|again|more|instead|per|percent|over time|bonus|true|unblockable"
    r"|not|no|but|except|only|hps?|health|should|will|can|cannot)\b": "This does just the amount, at once",
    r"\b(?:saves?|saved|dc|if|unless)\b": "Roll the check first, as `foes: check`, and then type `damage failed 9`",
    r"\b(?:non-?\s?lethal|subdual|knock\w*|push\w*|temp(?:orary)?|permanent\w*|kills?|dies|dead|heals?|then|also)\b"
    r"|^(?:and|&|or|to|x)\b|\b(?:and|&) (?:is|are|gets?|falls?)\b": "Give each thing a command of its own",
}


class Harm(Intent, frozen=True):
    """Damage or healing."""

    who: Selector
    amount: Amount
    kind: str = ""
    """One of the game's kinds of damage. In a game that has none, a word of the reason can meet an immunity."""
    reason: str = ""

    def inflicts(self) -> Iterable[str]:
        return (self.kind or self.reason,)

    def words(self) -> Iterable[object]:
        return self.who, self.amount, self.kind, in_quotes(self.reason)

    @classmethod
    def read_damage(cls, words: Tokens, scope: Scope) -> Self:
        who, typed, tail = _split(words, scope)
        if typed in ("full", "fully", "max"):
            raise NotUnderstood(f"{quote_value(typed)} is not an amount; give a number, or `kill` them", typed)
        return cls(who, Amount("", "half") if typed == "half" else Amount(read_amount(typed)))._with(tail, scope)

    @classmethod
    def read_healing(cls, words: Tokens, scope: Scope) -> Intent:
        who, typed, tail = _split(words, scope)
        if typed == "half":
            raise NotUnderstood("Say half of what, as in `heal NAMES 2d4 half`", typed)
        amount = Amount("", "max") if typed in ("full", "fully", "max") else Amount(read_amount(typed))
        if typed.isdigit() and (pool := scope.pool_called(tail.peek_rest())):
            scope.doubt(f"That would heal them; `set {who} pools.{pool} +{typed}` refills the pool", tail.peek())
        ahead = tail.copy()
        if ahead.keyword(*TEMPORARY) and any(one.verb == "temp" for one in scope.rules.commands):
            ahead.keyword(*HEALTH_WORDS)
            return Instead(f"temp {who} {amount} {ahead.rest(unquote=False)}")
        return cls(who, amount)._with(tail, replace(scope, kinds_of_harm=()))

    def _with(self, tail: Tokens, scope: Scope) -> Self:
        """Take what follows the amount: a scale and a kind in either order, and last the reason."""
        amount, kind = self.amount, ""
        while tail:
            if amount.text and not amount.scale and (scale := _take_scale(tail, amount, scope)):
                amount = replace(amount, scale=scale)
            elif not kind and not is_quoted(tail.peek()) and (kind := _take_kind(tail, scope)):
                continue
            elif tail.copy().keyword("each turn", "each round") or not tail.keyword(*_UNITS):
                break
        ahead = tail.copy()
        ahead.skip()
        if amount.text and not amount.scale and tail.peek().isalpha() and (scale := _take_scale(ahead, amount, scope)):
            # In a game with no kinds of damage, the `fire` of `14 fire half` is the reason.
            amount = replace(amount, scale=scale)
            tail = tail.with_text(f"{tail.peek()} {ahead.rest(unquote=False)}")
        if re.fullmatch(r"\[[^\[\]]+\]", tail.peek_rest()):
            return replace(self, amount=amount, kind=kind, reason=tail.rest()[1:-1])
        _doubt_a_stat_or_a_condition(tail, scope)
        later_kinds = _kinds_in(tail.copy().before(":").peek_rest(), scope)
        if len(kinds := list(dict.fromkeys(filter(None, (kind, *later_kinds))))) > 1:
            message = f"Both {kinds[0]} and {kinds[1]} are kinds of damage; give each a command of its own"
            raise NotUnderstood(message, kinds[1])
        reason = read_text(tail, scope, "the reason", phrases=_INSTRUCTIONS, numbers=True, follows_names=False)
        return replace(self, amount=amount, kind="".join(kinds), reason=reason)


def _split(words: Tokens, scope: Scope) -> tuple[Selector, str, Tokens]:
    """Return the names, the amount, and the words after it.

    A name can end in a number, so the amount is the last number that has only names before it.
    """
    text, refusal = words.rest(unquote=False), None
    amounts = list(_AMOUNT.finditer(outside_quotes(text)))
    if amounts and not amounts[0].start() and not _starts_with_whom(words.with_text(text), scope):
        return _amount_first(words, scope, text, amounts[0])
    for found in reversed(amounts):
        named = words.with_text(re.sub(r"[ ,]+$", "", text[: found.start()]))
        try:
            who = read_names(named, scope, needs_commas=False)
            word = named.keyword(*_BEFORE_THE_AMOUNT)
            named.finish()
        except Refused as wrong:
            # A number that ends the line is most likely the amount, so the mistake before it is the one to report.
            refusal = refusal or wrong
            continue
        if word in ("to", "back to") and found[0].lower() not in ("full", "max"):
            raise NotUnderstood("`to` would not set their health; give how much, or use `set`", "to")
        ahead = words.with_text(text[: found.end()])
        if (other := whole_name(ahead, scope)) and not ahead and not text[: found.start()].rstrip()[-1].isdigit():
            doubt = f"The {found[0]} could be the amount, or part of the name {other}; put the name in quotes"
            scope.doubt(doubt, found[0], (text[: found.start()].strip(), f'"{who.parts[0].text}"'))
        return who, found[0].lower(), words.with_text(text[found.end() :])
    raise refusal or words.refusal(f"Say who, then how much: dice, or a number from 1 to {LARGEST:,}")


def _starts_with_whom(words: Tokens, scope: Scope) -> bool:
    """The `d1` of the rectangle `d1-e3` is no die."""
    return areas.is_rectangle(words.peek().lower()) or whole_name(words, scope) is not None


def _amount_first(words: Tokens, scope: Scope, text: str, amount: re.Match[str]) -> tuple[Selector, str, Tokens]:
    """Read `5 fire to orc`, or `5 orc`."""
    between, after = "", words.with_text(text[amount.end() :])
    while after and not after.keyword("to", "on") and not (not between and starts_with_a_name(after, scope)):
        between += f" {after.peek()}"
        after.skip()
    if not after:
        example = "`self 2` or `target 2`" if scope.in_effect else "`NAMES 2`"
        raise words.refusal(f"Say who before the amount, as in {example}")
    who = read_names(after, scope, needs_commas=False)
    return who, amount[0].lower(), words.with_text(f"{between} {after.rest(unquote=False)}")


def _take_scale(tail: Tokens, amount: Amount, scope: Scope) -> Scale:
    """Take a word such as `half`, unless it could describe the next word, as in `half ration`."""
    ahead = tail.copy()
    scale = SCALES.get((ahead.keyword(*SCALES, *(f"({one})" for one in SCALES)) or "").strip("()"), "")
    is_plain = not ahead.peek()[:1].isalpha() or ahead.copy().take((*_UNITS, *scope.kinds_of_harm, "from", "by", "for"))
    if not scale or not is_plain or (scale in ("critical", "max") and amount.text.isdigit()):
        return ""
    tail.catch_up(ahead)
    return scale


def _take_kind(tail: Tokens, scope: Scope) -> str:
    kinds = scope.kinds_of_harm
    if found := tail.take((*kinds, *(f"{left}{kind}{right}" for kind in kinds for left, right in ("[]", "()")))):
        return found.strip("[]()")
    typed, ahead = tail.peek(), tail.copy()
    ahead.skip()
    ahead.keyword(*_UNITS)
    if ahead or not kinds or typed.lower() in (*_UNITS, *SCALES):
        return ""
    if len(begun := [kind for kind in kinds if len(typed) > 2 and begins(kind, typed)]) == 1:
        tail.skip()
        return begun[0]
    if near := closest(typed, kinds):
        message = f"{quote_value(typed)} is not a kind of damage; did you mean `{near}`? A reason can go in quotes"
        raise NotUnderstood(message, typed, (typed, near))
    return ""


def _kinds_in(text: str, scope: Scope) -> Iterator[str]:
    said = [fold(word) for word in re.findall(r"[^\s,\[\]()]+", outside_quotes(text))]
    return (kind for kind in scope.kinds_of_harm if fold(kind) in said)


def _doubt_a_stat_or_a_condition(tail: Tokens, scope: Scope) -> None:
    first = tail.peek()
    if (
        not is_quoted(first)
        and canonical_key(first) in scope.rules.keys
        and fold(first) != fold(scope.rules.health_rules.label)
    ):
        doubt = f"This would change their health, and not {quote_value(first)}; `set` changes that"
        scope.doubt(f"{doubt}. If it is only a reason, put it in quotes", first)
    # Words such as `bleeding` are common reasons.
    conditions = {fold(one) for one in scope.defined if not one.endswith("ing")}
    for word in re.findall(r"\w+", outside_quotes(tail.copy().before(":").peek_rest())):
        if any(fold(word) in (one, one.removesuffix("ned")) for one in conditions):
            doubt = f"{quote_value(word)} would be only part of the reason; `condition` gives it"
            scope.doubt(f"{doubt}. If it is only text, put it in quotes", word)
