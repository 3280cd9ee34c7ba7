"""The GM's commands for harm, healing, leaving and notes."""

import re
from functools import partial
from typing import Any

from affray.base.errors import Refused
from affray.fight.health import Health, harm, heal
from affray.fight.play import Fighter, Play
from affray.ruleset.command import Command, names
from affray.ruleset.leftovers import rest_as_text
from affray.ruleset.rule_set import RuleSet, rules_of
from affray.ruleset.words import Words

_LARGEST_AMOUNT = 10_000
_KIND_AFTER_AMOUNT = re.compile("(.+ [0-9]+) ([^0-9]+)")
_DURATION_WORDS = ("until", "round", "rounds", "turn", "turns")


def _named(play: Play[Any], words: Words) -> list[Fighter[Any]]:
    fighters = words.fighters(play)
    words.finish()
    return fighters


def _targets_and_amount(play: Play[Any], words: Words) -> tuple[list[Fighter[Any]], int]:
    ahead = words.copy()
    other = ahead.whole_name(play)
    amount = words.last_number("how much", 1, _LARGEST_AMOUNT)
    fighters = _named(play, words)
    if other and not ahead:
        play.warn(f"The {amount} is taken as the amount, and not as part of the name {other.name}")
    return fighters, amount


def _without_kind(play: Play[Any], words: Words) -> tuple[Words, str]:
    """In a game that has kinds of harm, take the kind from the end of `orc 7 fire`."""
    health = rules_of(play).health_rules
    found = _KIND_AFTER_AMOUNT.fullmatch(words.peek_rest())
    if not (found and health and (kinds := health.kinds(play))):
        return words, ""
    said = Words(found[2])
    kind = said.choice("a kind of damage", kinds)
    said.take(["damage"])
    said.finish()
    return Words(found[1], "damage NAMES N [KIND]"), kind


def _damage(play: Play[Any], words: Words) -> None:
    words, kind = _without_kind(play, words)
    fighters, amount = _targets_and_amount(play, words)
    for fighter in fighters:
        if fighter.state == "dead":
            play.tell("T3", fighter, " is already dead")
        elif kind:
            harm(fighter, amount, kind=kind)
        else:
            play.rules.damage(fighter, amount)


def _heal(play: Play[Any], words: Words) -> None:
    fighters, amount = _targets_and_amount(play, words)
    for fighter in fighters:
        heal(fighter, amount)


def _kill(play: Play[Any], words: Words) -> None:
    for fighter in _named(play, words):
        rules_of(play).kill(fighter)


def _revive(play: Play[Any], words: Words) -> None:
    fighters = _named(play, words)
    if all(fighter.state == "up" for fighter in fighters):
        raise Refused(f"{fighters[0].name} is up already; `heal` restores health")
    for fighter in fighters:
        if fighter.state != "up":
            fighter.become("up")
            rules_of(play).revive(fighter)
            play.tell("T3", fighter, " is back in the fight", tone="good")


def _leave(reason: str, play: Play[Any], words: Words) -> None:
    _put_out(play, _named(play, words) if words else [play.actor], reason)


def _out(play: Play[Any], words: Words) -> None:
    _put_out(play, words.fighters(play), rest_as_text(play, words, "the reason", keywords=_DURATION_WORDS))


def _put_out(play: Play[Any], fighters: list[Fighter[Any]], reason: str) -> None:
    # When a group flees, anyone who is down or dead stays behind.
    for fighter in [one for one in fighters if one.state in ("up", "out")] or fighters:
        fighter.become("out", reason)
        play.tell("T3", fighter, f" is out: {reason}" if reason else " is out")


def _rest(play: Play[Any], words: Words) -> None:
    resting = _named(play, words) if words else play.everyone()
    play.tell("T7", "There is time to rest", tone="note")
    for fighter in resting:
        if fighter.state != "dead":
            rules_of(play).rest(fighter)


def _scene(play: Play[Any], words: Words) -> None:
    words.finish()
    play.tell("T7", "A new scene begins", tone="note")
    for fighter in play.everyone():
        rules_of(play).new_scene(fighter)


def _note(play: Play[Any], words: Words) -> None:
    if not words:
        raise words.refusal("Say what to note")
    play.tell("", f"GM's note: {words.rest()}", tone="note", secret=True)


def _say(play: Play[Any], words: Words) -> None:
    if not words:
        raise words.refusal("Say what to tell the table")
    play.tell("", words.rest(), tone="note")


def damage_command(rules: RuleSet[Any]) -> Command:
    health, summary = rules.health_rules, "Harm them, with no roll and no question"
    if health is None or type(health).kinds is Health.kinds:
        return Command("damage NAMES N", summary, _damage, (names,))

    def names_and_kinds(play: Play[Any]) -> list[str]:
        return [*names(play), *health.kinds(play)]

    return Command("damage NAMES N [KIND]", summary, _damage, (names, names_and_kinds))


COMMANDS = (
    Command("heal NAMES N", "Heal them", _heal, (names,)),
    Command("kill NAMES", "Kill them outright", _kill, (names,)),
    Command(
        "out NAMES [REASON]", "Mark them as fled, surrendered or away", _out, (names, ("fled", "surrendered", "absent"))
    ),
    Command("flee [NAMES]", "Have them flee; with no names, whoever has the turn", partial(_leave, "fled"), (names,)),
    Command(
        "surrender [NAMES]",
        "Have them give up; with no names, whoever has the turn",
        partial(_leave, "surrendered"),
        (names,),
    ),
    Command("revive NAMES", "Bring back anyone who is down, dead or out", _revive, (names,)),
    Command("rest [NAMES]", "Let the living rest and recover", _rest, (names,)),
    Command("scene", "Start a new scene, which renews what works once a scene", _scene),
    Command("note TEXT", "Log a note that only the GM sees", _note),
    Command("say TEXT", "Log a note that everyone sees", _say),
)
