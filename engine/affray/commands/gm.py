"""The GM's commands for killing, reviving, leaving, resting and notes."""

from functools import partial
from typing import Any

from affray.base.errors import NothingToDo
from affray.effects import uses
from affray.fight.order import bring_in
from affray.fight.play import Fighter, Play
from affray.language.intent import Intent, Out, Text, Whom
from affray.ruleset.command import Command, names
from affray.ruleset.rule_set import rules_of


def _kill(play: Play[Any], intent: Whom) -> None:
    for fighter in intent.who.all(play):
        if fighter.combatant.arrives:
            fighter.update(arrives=0)
        rules_of(play).kill(fighter)


def _revive(play: Play[Any], intent: Whom) -> None:
    fighters = intent.who.all(play, with_fallen=True)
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


def _leave(reason: str, play: Play[Any], intent: Whom) -> None:
    put_out(play, intent.who.all(play, with_hidden=False) if intent.who else [play.actor], reason)


def _out(play: Play[Any], intent: Out) -> None:
    put_out(play, intent.who.all(play, with_hidden=False), intent.reason)


def put_out(play: Play[Any], fighters: list[Fighter[Any]], reason: str) -> None:
    # When a group flees, anyone who is down or dead stays behind.
    for fighter in [one for one in fighters if one.state in ("up", "out")] or fighters:
        if fighter.combatant.arrives:
            fighter.update(arrives=0)
        fighter.become("out", reason)
        play.tell("T3", fighter, f" is out: {reason}" if reason else " is out")


def _rest(play: Play[Any], intent: Whom) -> None:
    resting = intent.who.all(play) if intent.who else play.everyone()
    play.tell("T7", "There is time to rest", tone="note")
    for fighter in resting:
        if fighter.state != "dead":
            rest(fighter)


def rest(fighter: Fighter[Any]) -> None:
    rules_of(fighter.play).rest(fighter)
    uses.renew(fighter)


def _scene(play: Play[Any], _: Intent) -> None:
    play.tell("T7", "A new scene begins", tone="note")
    for fighter in play.everyone():
        rules_of(play).new_scene(fighter)


def _note(play: Play[Any], intent: Text) -> None:
    play.tell("", f"GM's note: {intent.text}", tone="note", secret=True)


_leaving = partial(Command, completions=(names,), read=Whom.read_if_any, does="change")
COMMANDS = (
    Command("kill NAMES", "Kill them outright", _kill, (names,), read=Whom.read, does="kill"),
    Command(
        "out NAMES [REASON]",
        "Mark them as fled, surrendered or away",
        _out,
        (names, ("fled", "surrendered", "absent")),
        read=Out.read,
        does="change",
    ),
    _leaving("flee [NAMES]", "Have them flee; with no names, whoever has the turn", partial(_leave, "fled")),
    _leaving(
        "surrender [NAMES]", "Have them give up; with no names, whoever has the turn", partial(_leave, "surrendered")
    ),
    Command(
        "revive NAMES", "Bring back anyone who is down, dead or out", _revive, (names,), read=Whom.read, does="restore"
    ),
    Command(
        "rest [NAMES]",
        "Let the living rest and recover",
        _rest,
        (names,),
        key="Z",
        label="rest",
        offered=lambda play: play.fight.in_camp,
        read=Whom.read_if_any,
        does="restore",
    ),
    Command("scene", "Start a new scene, which renews what works once a scene", _scene, read=Intent.read),
    Command("note TEXT", "Log a note that only the GM sees", _note, read=Text.read, does="nothing"),
)
