"""The GM's `damage` and `heal`, whose amount may be dice, and may be followed by a reason."""

import re
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import NothingToDo, Refused
from affray.base.text import begins, closest, fold, quote_value
from affray.base.values import BadValue
from affray.dice.notation import read_notation
from affray.effects.lines import mentions, verb_of
from affray.fight.blows import has_done_its_worst, is_critical
from affray.fight.health import Health, can_be_healed, harm, heal
from affray.fight.play import Fighter, Play
from affray.language.words import QUOTED, Words
from affray.ruleset.command import Command, names_and_groups
from affray.ruleset.dice import roll_dice
from affray.ruleset.leftovers import point_out, without_marked_text
from affray.ruleset.rule_set import RuleSet, rules_of

_LARGEST_AMOUNT = 10_000
_TERM = r"\(*(?:[0-9]+|[0-9]*d[0-9%f(][^\s,]*)\)*"
_AMOUNT = re.compile(rf"(?<=\s)(?:half|[+−-]?{_TERM}(?: ?[+−*×/-] ?{_TERM})*)(?=[\s,]|$)", re.IGNORECASE)
_MORE_TO_DO = re.compile(
    r"(?:(?:and|&|plus|to|or|x) ?)?[+−–(-]? ?d?[0-9]|(?:and|&|each|every|per|times)\b", re.IGNORECASE
)
_ARITHMETIC = re.compile(
    r"\b(?:doubled|tripled|halved|quartered|maxed|maximi[sz]ed)\b"
    r"|\b(?:double|triple|half|halve|twice|max|maximum|exploding)(?= damage|[,)]|$)",
    re.IGNORECASE,
)


class _Request(Struct, frozen=True):
    fighters: list[Fighter[Any]]
    amount: str
    reason: str


def _read(play: Play[Any], words: Words) -> _Request:
    """A name can end in a number, so the amount is the last number that has only names before it."""
    text, refusal = words.rest(unquote=False), None
    # The wording of an effect's line was checked when it was rehearsed.
    checks_wording = play.is_rehearsal or not play.in_effect
    for found in _amounts_in(text):
        named, reason = words.with_text(text[: found.start()]), text[found.end() :].strip(", ")
        if found[0].lower() == "half" and not play.in_effect:
            continue
        try:
            fighters = named.fighters(play)
            named.finish()
        except NothingToDo:
            raise
        except Refused as wrong:
            # A number that ends the line is most likely the amount, so the mistake before it is the one to report.
            refusal = refusal or wrong
            continue
        ahead = words.with_text(text[: found.end()])
        if checks_wording and (other := ahead.whole_name(play)) and not ahead:
            play.warn(f"The {found[0]} is taken as the amount, and not as part of the name {other.name}")
        if checks_wording:
            _refuse_a_second_instruction(play, words, reason)
        return _Request(fighters, _checked_amount(words, found[0]), reason)
    if play.in_effect and _AMOUNT.match(f" {text}", 1):
        raise Refused("Say who before the amount, as in `self 2` or `target 2`")
    raise refusal or _no_amount(words)


@lru_cache(maxsize=1024)
def _amounts_in(text: str) -> list[re.Match[str]]:
    """Return each part that could be the amount, the last first."""
    outside_quotes = re.sub(rf"(?<!\w)(?:{QUOTED})", lambda found: "·" * len(found[0]), text)
    return list(_AMOUNT.finditer(outside_quotes))[::-1]


def _no_amount(words: Words) -> Refused:
    return words.refusal(f"Say who, then how much: dice, or a number from 1 to {_LARGEST_AMOUNT:,}")


def _checked_amount(words: Words, typed: str) -> str:
    if typed.lower() == "half":
        return "half"
    if re.fullmatch("[+−-]?[0-9]+", typed):
        if typed[0] in "−-" or len(typed) > 9 or not 1 <= int(typed) <= _LARGEST_AMOUNT:
            raise _no_amount(words)
        return str(int(typed))
    try:
        formula = read_notation(typed)
    except BadValue as wrong:
        raise Refused(f"The amount {wrong}") from None
    if formula.goal or "d" not in formula.text:
        raise _no_amount(words)
    return formula.text


def _refuse_a_second_instruction(play: Play[Any], words: Words, reason: str) -> None:
    if re.search(r"\b(?:each|every|per) (?:turn|round)\b", reason, re.IGNORECASE):
        raise Refused("This happens once; for every turn, type `condition NAMES burning damage 1 each turn`")
    if not play.in_effect and (found := _ARITHMETIC.search(without_marked_text(reason))):
        raise Refused(
            f"{quote_value(found[0])} would not change the amount; give the final one, as a number or like "
            "`(2d6+3)*2`, `(2d6+3)/2` or `2d6!`. A reason can go in quotes"
        )
    if _MORE_TO_DO.match(reason) or (not re.match(QUOTED, reason) and Words(reason).whole_name(play)):
        raise words.refusal(f"{quote_value(reason)} is not a reason; give all of the names first, and then one amount")


def _amount(play: Play[Any], request: _Request, what: str) -> int:
    """E4: dice are rolled once for all. The GM rolls them, unless they belong to an effect that has a bearer."""
    dice, bearer = request.amount, play.running.bearer if play.running else None
    reason = Words(request.reason).rest()
    phrases = {_ARITHMETIC.pattern: "Write the final amount"}
    point_out(play, request.reason, "the reason", phrases=phrases, numbers=False, follows_names=False)
    is_seen = not all(one.combatant.hidden for one in request.fighters)
    if dice.isdigit():
        if reason:
            play.tell("E4", f"{dice} {what}", result=reason, tone="note", secret=not is_seen)
        return int(dice)
    twice = what == "damage" and all(map(is_critical, request.fighters))
    title = f"{bearer.name if bearer else 'The GM'} rolls {what}: {dice}{', with the dice twice' if twice else ''}"
    with play.meanwhile(asking=replace(play.asking, secret=play.asking.secret or bearer is None or not is_seen)):
        total, working = roll_dice(bearer or request.fighters[0], "E4", title, dice, twice)
    total = min(max(total, 0), _LARGEST_AMOUNT)
    rolls = (bearer, f" rolls {what}") if bearer else (f"The GM rolls {what}",)
    secret = play.running.is_secret if play.running else False
    play.tell("E4", *rolls, working=f"{working} = {total}", result=reason, secret=secret or not is_seen)
    return total


def _halves(play: Play[Any], request: _Request) -> list[_Request]:
    """Return half of each `damage target` in this effect's `do`: of the same roll, if there was one, and kind."""
    assert play.running
    halves, dealt = [], list(play.running.dealt)
    for line in play.running.do:
        if verb_of(line) != "damage" or not mentions(line, "target"):
            continue
        full = _read(play, Words(re.split("damage ", line, maxsplit=1, flags=re.IGNORECASE)[-1]))
        if full.amount == "half":
            raise Refused("`half` belongs in `else`, where it is half of the damage in `do`")
        rolled = next((one for one in dealt if one[:2] == (full.amount, full.reason)), None)
        if rolled:
            dealt.remove(rolled)
        whole = str(rolled[2]) if rolled else full.amount
        amount = str(int(whole) // 2) if whole.isdigit() else f"({whole})/2"
        halves.append(_Request(request.fighters, amount, full.reason or request.reason))
    if not halves:
        raise Refused("`half` is half of the `damage target` in this effect's `do`, and it has none")
    return halves


def _kind(play: Play[Any], reason: str) -> str:
    """In a game that has kinds of damage, return the one that the reason names, if any."""
    health = rules_of(play).health_rules
    has_kinds = health and reason and not re.fullmatch(QUOTED, reason)
    return _kind_among(tuple(health.kinds(play)), reason) if health and has_kinds else ""


@lru_cache(maxsize=1024)
def _kind_among(kinds: tuple[str, ...], reason: str) -> str:
    said = re.findall(r"[^\s,]+", reason.removesuffix(" damage"))
    named = [kind for kind in kinds if fold(kind) in map(fold, (*said, reason.removesuffix(" damage")))]
    if named[1:]:
        raise Refused(f"Both {named[0]} and {named[1]} are kinds of damage; give each a command of its own")
    if named or len(said) != 1:
        return "".join(named)
    begun = [kind for kind in kinds if len(said[0]) > 2 and begins(kind, said[0])]
    if len(begun) != 1 and (near := closest(said[0], kinds)):
        raise Refused(
            f"{quote_value(said[0])} is not a kind of damage; did you mean `{near}`? A reason can go in quotes"
        )
    return begun[0] if len(begun) == 1 else ""


def _damage(play: Play[Any], words: Words) -> None:
    request = _read(play, words)
    for part in _halves(play, request) if request.amount == "half" else [request]:
        _deal(play, part)


def _deal(play: Play[Any], request: _Request) -> None:
    kind, said = _kind(play, request.reason), [*map(fold, (request.reason, *request.reason.split()))]
    is_only_a_kind = kind and " " not in request.reason.removesuffix(" damage")
    amount = _amount(play, replace(request, reason="") if is_only_a_kind else request, "damage")
    if play.running:
        play.running.dealt.append((request.amount, request.reason, amount))
    for fighter in request.fighters:
        immune = next((one for one in fighter.combatant.immune if fold(one) in said), "")
        if fighter.state == "dead":
            play.tell("T3", fighter, " is already dead")
        elif has_done_its_worst(fighter):
            continue
        elif not amount:
            play.tell("E4", fighter, " takes no damage")
        elif kind or immune:
            harm(fighter, amount, kind=kind or immune)
        else:
            play.rules.damage(fighter, amount)


def _heal(play: Play[Any], words: Words) -> None:
    request = _read(play, words)
    if request.amount == "half":
        raise _no_amount(words)
    if play.in_effect and not play.is_rehearsal and not any(map(can_be_healed, request.fighters)):
        raise NothingToDo("Nobody there is hurt")
    amount = _amount(play, request, "healing")
    for fighter in request.fighters:
        heal(fighter, amount)


def damage_command(rules: RuleSet[Any]) -> Command:
    health, summary = rules.health_rules, "Harm them by a number or by dice, with no defense"
    usual = Command("damage NAMES AMOUNT [REASON]", summary, _damage, (names_and_groups,), key="-", label="damage")
    if health is None or type(health).kinds is Health.kinds:
        return replace(usual, prompts="names")

    def names_and_kinds(play: Play[Any]) -> list[str]:
        return [*names_and_groups(play), *health.kinds(play)]

    completions = (names_and_groups, names_and_kinds)
    return replace(usual, usage="damage NAMES AMOUNT [KIND] [REASON]", completions=completions, prompts="names")


HEAL = Command(
    "heal NAMES AMOUNT [REASON]", "Heal them", _heal, (names_and_groups,), key="=", label="heal", prompts="names"
)
