"""The GM's commands for killing, reviving, leaving, resting and notes."""

from functools import partial
from typing import Any

from affray.base.errors import NothingToDo
from affray.effects import uses
from affray.fight.order import bring_in
from affray.fight.play import Fighter, Play
from affray.language.words import Words
from affray.ruleset.command import Command, names
from affray.ruleset.leftovers import rest_as_text
from affray.ruleset.rule_set import rules_of

_DURATION_WORDS = ("until", "round", "rounds", "turn", "turns")


def _named(play: Play[Any], words: Words, with_hidden: bool = True) -> list[Fighter[Any]]:
    fighters = words.fighters(play, with_hidden=with_hidden)
    words.finish()
    return fighters


def _kill(play: Play[Any], words: Words) -> None:
    for fighter in _named(play, words):
        if fighter.combatant.arrives:
            fighter.update(arrives=0)
        rules_of(play).kill(fighter)


def _revive(play: Play[Any], words: Words) -> None:
    fighters = words.fighters(play, with_fallen=True)
    words.finish()
    fighters = [one for one in fighters if not one.combatant.arrives] or fighters
    if all(fighter.state == "up" for fighter in fighters):
        raise NothingToDo(f"{fighters[0].name} is up already; `heal` restores health")
    for fighter in fighters:
        if fighter.combatant.arrives:
            bring_in(fighter)
        elif fighter.state != "up":
            fighter.become("up")
            rules_of(play).revive(fighter)
            play.tell("T3", fighter, " is back in the fight", tone="good")


def _leave(reason: str, play: Play[Any], words: Words) -> None:
    put_out(play, _named(play, words, with_hidden=False) if words else [play.actor], reason)


def _out(play: Play[Any], words: Words) -> None:
    leaving = words.fighters(play, with_hidden=False)
    put_out(play, leaving, rest_as_text(play, words, "the reason", keywords=_DURATION_WORDS))


def put_out(play: Play[Any], fighters: list[Fighter[Any]], reason: str) -> None:
    # When a group flees, anyone who is down or dead stays behind.
    for fighter in [one for one in fighters if one.state in ("up", "out")] or fighters:
        if fighter.combatant.arrives:
            fighter.update(arrives=0)
        fighter.become("out", reason)
        play.tell("T3", fighter, f" is out: {reason}" if reason else " is out")


def _rest(play: Play[Any], words: Words) -> None:
    resting = _named(play, words) if words else play.everyone()
    play.tell("T7", "There is time to rest", tone="note")
    for fighter in resting:
        if fighter.state != "dead":
            rest(fighter)


def rest(fighter: Fighter[Any]) -> None:
    rules_of(fighter.play).rest(fighter)
    uses.renew(fighter)


def _scene(play: Play[Any], words: Words) -> None:
    words.finish()
    play.tell("T7", "A new scene begins", tone="note")
    for fighter in play.everyone():
        rules_of(play).new_scene(fighter)


def _note(play: Play[Any], words: Words) -> None:
    if not words:
        raise words.refusal("Say what to note")
    play.tell("", f"GM's note: {words.rest()}", tone="note", secret=True)


NOTE = Command("note TEXT", "Log a note that only the GM sees", _note)
COMMANDS = (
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
    Command(
        "rest [NAMES]",
        "Let the living rest and recover",
        _rest,
        (names,),
        key="Z",
        label="rest",
        offered=lambda play: play.fight.in_camp,
    ),
    Command("scene", "Start a new scene, which renews what works once a scene", _scene),
    NOTE,
)
