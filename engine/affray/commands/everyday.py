"""Finds the command in everyday words, such as `orc takes 5` or `give 10 gold to bram`. Nothing is guessed."""

import re
from typing import Any

from affray.base.errors import Refused
from affray.base.text import begins, fold, quoted
from affray.commands.lines import Head
from affray.commands.registry import all_commands
from affray.fight.play import Play
from affray.language.amounts import AMOUNT
from affray.language.name_text import read_names, read_only_name, starts_with_a_name, whole_name
from affray.language.scope import Scope
from affray.language.selectors import Selector
from affray.language.tokens import Tokens
from affray.ruleset.rule_set import check_command, rules_of


def _by_word(**meanings: str) -> dict[str, str]:
    return {word.strip(): verb for verb, words in meanings.items() for word in words.split(",")}


WHOLE_LINES = _by_word(
    next="end turn, next turn, end of turn, pass, done",
    end="end fight, end the fight, end combat",
    camp="make camp",
    rest="long rest",
)
_OTHER_VERBS = _by_word(
    damage="dmg, dam, hurt, harm, deal",
    condition="cond, conditions",
    attack="atk, attacks, shoot, shoots, stabs, strikes, slashes, bites, punches, swings at, smashes, whacks",
    add="spawn, summon",
    reveal="unhide",
    whisper="tell",
    loot="picks up",
    alert="wake, wake up",
    grab="grapple, grapples",
    escape="break free, breaks free",
    release="let go, lets go",
    rise="take off, takes off",
)
_DONE_TO_THEM = _by_word(
    damage="takes, take, suffers, suffer",
    heal="heals, heal, regains, regain, recovers, back to",
    gain="gains, gain, gets, get, finds, find",
    lose="loses, lose, spends, pays",
    kill="dies, die, is dead, are dead, is killed",
    flee="flees, flee, runs away, run away",
    surrender="surrenders, surrender",
)
_NAMES_MAY_COME_LAST = {verb: verb for verb in ("give", "gain", "condition", "status", "clear")} | {"remove": "clear"}
_DOER_MAY_FOLLOW = ("check", "roll", "move")
MAY_BE_REWORDED = (*_NAMES_MAY_COME_LAST, *_DOER_MAY_FOLLOW, "party", "end", "rise", "land")
"""`party` is also the name of a side."""
_TOGETHER = re.compile(r"(?i)(?:move )?(?:the )?(?:party|everyone|all) (?:(?:move|go|walk|march)e?s? )?(?:in)?to (.+)")
_ENDS_A_ZONE = re.compile(r"(?i)(?:remove|clear|end) (?:the )?zones?\b(.*)")
_AN_AMOUNT = re.compile(rf"(?:{AMOUNT}|half|full)(?!\S)", re.IGNORECASE)


def as_a_command(head: Head, play: Play[Any], scope: Scope) -> str:
    """Return the line from its verb on, in the form that its command takes. If there is none, raise Refused."""
    text = f"{head.verb} {head.rest}".strip()
    words, commands = Tokens(text), all_commands(scope.rules)
    if play.fight.exploring and (together := _TOGETHER.fullmatch(text)):
        return f"march {together[1]}"
    if (zone := _ENDS_A_ZONE.fullmatch(text)) and not starts_with_a_name(Tokens(head.rest), scope):
        return f"zone off{zone[1]}"
    if head.verb in ("rise", "land") and head.rest and head.actor is None:
        who = read_only_name(Tokens(head.rest), scope)
        return _done_by(who, head.verb, play)
    if head.verb in ("end", "rise", "land"):
        raise Refused("That is a command as it stands")
    if head.verb in _NAMES_MAY_COME_LAST:
        return _with_the_names_first(head, scope)
    if head.verb in _DOER_MAY_FOLLOW:
        return _with_the_doer_first(head, play, scope)
    if whole_name(words.copy(), scope) is None:
        if (verb := _OTHER_VERBS.get(words.keyword(*_OTHER_VERBS) or "")) in commands:
            return f"{verb} {words.peek_rest()}".strip()
        if _AN_AMOUNT.fullmatch(head.verb) and re.search(r"\b(?:dmg|damage) (?:to|on) ", head.rest, re.IGNORECASE):
            return f"damage {text}"
        if re.fullmatch(r"[0-9]*d[0-9]+(?:[+-][0-9]+)?", text) and not play.fight.map:
            return f"roll {text}"
    if head.actor is not None:
        return _deed(Tokens(text), scope)
    words = Tokens(text)
    who = read_names(words, scope, needs_commas=False)
    if line := _done_to(who, words.copy(), scope):
        return line
    return _done_by(who, _deed(words, scope), play)


def _done_by(who: Selector, deed: str, play: Play[Any]) -> str:
    is_in_turn = who.all(play) == [play.turn] and all_commands(rules_of(play))[deed.partition(" ")[0]].does != "talk"
    return deed if is_in_turn else f"{who}: {deed}"


def _with_the_doer_first(head: Head, play: Play[Any], scope: Scope) -> str:
    """Read `check bram con`, `roll con for bram` and `move bram to f3`."""
    words = Tokens(head.rest)
    if head.verb == "roll" and re.search("[0-9%]d|d[0-9%f(]", head.rest, re.IGNORECASE):
        raise Refused("That is a roll of dice, with a label")
    if head.verb != "move" and _is_a_stat(words.peek(), scope):
        how, is_for, named = head.rest.rpartition(" for ")
        if not is_for and head.verb == "roll":
            return f"check {head.rest}"
        if not is_for:
            raise Refused("That names no doer")
        words = Tokens(named)
        who = read_names(words, scope)
        words.finish()
    else:
        who, how = read_names(words, scope), words.peek_rest()
    is_a_move = head.verb == "move" and scope.has_map and re.match(r"(?:to )?[a-z]{1,2}[0-9]+\b", how, re.IGNORECASE)
    if head.actor is not None or not (is_a_move or (head.verb != "move" and _is_a_stat(how.partition(" ")[0], scope))):
        raise Refused("That names no doer")
    return _done_by(who, f"{'move' if is_a_move else 'check'} {how}", play)


def _is_a_stat(typed: str, scope: Scope) -> bool:
    check = check_command(scope.rules)
    stats = check.completions[0] if check and check.completions else ()
    return not callable(stats) and len(typed) > 2 and any(begins(one, typed) or begins(typed, one) for one in stats)


def _with_the_names_first(head: Head, scope: Scope) -> str:
    """Turn `give 10 gold to bram` into `give bram 10 gold`, and `clear prone orc` into `clear orc prone`."""
    words, verb = Tokens(head.rest), _NAMES_MAY_COME_LAST[head.verb]
    found = re.fullmatch("([^*]+) (?:to|on|from) (.+)", head.rest, re.IGNORECASE)
    if found is None and fold(words.peek()) in map(fold, (*scope.defined, *scope.held)):
        found = re.fullmatch(r"(\S+) (.+)", head.rest)
    if found is None or whole_name(words.copy(), scope) or starts_with_a_name(words, scope):
        raise Refused("The names come first already")
    words = Tokens(found[2])
    who = read_names(words, scope)
    words.finish()
    return f"{verb} {who} {found[1]}"


def _done_to(who: Selector, words: Tokens, scope: Scope) -> str:
    """Return the GM's command for what is said to happen to them, or nothing."""
    text = words.peek_rest()
    if found := re.fullmatch(r"([+−-]) ?([0-9]+)(?: ?hp)?", text):
        return f"{'heal' if found[1] == '+' else 'damage'} {who} {found[2]}"
    if found := re.fullmatch(rf"(hits?|heals?) (.+) for ({AMOUNT}.*)", text, re.IGNORECASE):
        return f"{'damage' if found[1].lower().startswith('hit') else 'heal'} {found[2]} {found[3]}"
    if text.lower() in ("rest", "rests", "take a long rest"):
        return f"rest {who}"
    if text.lower() in ("stands", "stands up", "stand up", "gets up"):
        return f"clear {who} prone"
    found = re.fullmatch("(?i)(?:(spends?|uses?|loses?)|regains?|recovers?|gains?) ([0-9]+|an?) (.+)", text)
    if found and (pool := scope.pool_called(found[3])):
        return f"set {who} {quoted(f'pools.{pool}')} {'-' if found[1] else '+'}{found[2] if found[2].isdigit() else 1}"
    ahead = words.copy()
    # `kira takes cover` and `kira gets the door` are no commands of the GM's.
    verb = _DONE_TO_THEM.get(ahead.keyword(*_DONE_TO_THEM) or "")
    if verb and (verb in ("kill", "flee", "surrender") or _AN_AMOUNT.match(ahead.peek_rest())):
        return f"{verb} {who} {ahead.peek_rest()}".strip()
    is_said = words.keyword("is", "are", "falls", "fall", "goes", "is knocked", "are knocked")
    condition = words.copy()
    condition.keyword("no longer", "not", "now")
    is_known = fold(condition.peek()) in map(fold, (*scope.defined, *scope.held))
    return f"condition {who} {words.peek_rest() if is_said else text}" if is_known else ""


def _deed(words: Tokens, scope: Scope) -> str:
    """Return the command for what someone is said to do: `shoots orc`, `to d3` or `dex save dc 13`."""
    commands, text, first = all_commands(scope.rules), words.peek_rest(), words.peek()
    if re.fullmatch("to [a-z]{1,2}[0-9]+", text, re.IGNORECASE):
        return f"move {text}"
    typed = _OTHER_VERBS.get(words.keyword(*_OTHER_VERBS) or "") or words.word("what they do").lower()
    for verb in (typed, typed.removesuffix("s"), typed.removesuffix("es"), re.sub("ies$", "y", typed)):
        # `takes` is nearly always about damage or cover.
        if verb in commands and (commands[verb].acted or commands[verb].does == "talk") and verb != "take":
            return f"{verb} {words.peek_rest()}".strip()
    if _is_a_stat(first, scope):
        return f"check {text}"
    raise Refused("That is nothing that they can do")
