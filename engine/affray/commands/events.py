"""The GM's commands for events and reminders."""

import re
from collections.abc import Iterable
from typing import Any, Self

from affray.base import limits
from affray.base.errors import NothingToDo, Refused
from affray.base.text import quoted
from affray.commands.rehearsal import require_playable
from affray.effects.dispatcher import dispatcher_of
from affray.effects.resolver import remind
from affray.effects.triggers import Trigger
from affray.fight.effect import Effect
from affray.fight.events import EffectUsed, EventSet, Reminded
from affray.fight.play import Play
from affray.language.intent import Intent, Text
from affray.language.scope import Scope
from affray.language.tokens import Tokens
from affray.ruleset.command import Command

_AT = re.compile(r"(?:the )?(?:start of )?round (?P<later>\+ ?)?(?P<round>[0-9]{1,6})(?: ?[:,] ?| )(?P<line>.+)", re.I)


class At(Intent, frozen=True):
    round: int
    is_from_now: bool
    line: str

    @classmethod
    def read(cls, words: Tokens, scope: Scope) -> Self:
        found = _AT.fullmatch(words.rest(unquote=False))
        if found is None:
            raise words.refusal("Say the round, and after a colon the command")
        return cls(int(found["round"]), bool(found["later"]), found["line"])

    def words(self) -> Iterable[object]:
        return f"round {'+' if self.is_from_now else ''}{self.round}:", self.line


def _at(play: Play[Any], intent: At) -> None:
    now, line = play.fight.round, intent.line
    when = intent.round + (now if intent.is_from_now else 0)
    if when <= now:
        raise Refused(f"Round {when} has already begun; give a later one, such as `at round +1:` for the next")
    if len(line) > limits.EFFECT_LINE_LENGTH:
        raise Refused(f"An event's command is limited to {limits.EFFECT_LINE_LENGTH} characters; shorten it")
    if len(play.fight.events) >= limits.EFFECTS:
        raise Refused(f"A fight is limited to {limits.EFFECTS} events")
    renumberings = play.context.effect.renumberings if play.context.effect else len(play.fight.former_names)
    event = Effect(line, "round", (line,), uses=1, round=when, renumberings=renumberings)
    require_playable(play, [event], None)
    play.emit(EventSet(event))
    play.tell("E5", f"Set for round {when}: {line}", tone="note", secret=True)


def _place_of_event(play: Play[Any], intent: Text) -> int:
    """Find an event by its name or its start. Of events with the same name, one that is still to come is meant."""
    events = sorted(enumerate(play.fight.events), key=lambda pair: (pair[1].is_ready, -pair[0]))
    by_name = {event.name: place for place, event in events}
    if not by_name:
        raise Refused("This fight has no events; `at round N: COMMAND` sets one")
    typed = intent.text.replace('"', "")
    return by_name[Tokens(f'"{typed}"').choice("an event", by_name)]


def _trigger(play: Play[Any], intent: Text) -> None:
    place = _place_of_event(play, intent)
    event = play.fight.events[place]
    play.require(event.is_ready, f"{event.name} {'has already happened' if event.is_charged else 'was called off'}")
    if not event.is_ready:
        play.emit(EffectUsed(place, None, min(event.used, (event.uses or 1) - 1)))
    # A trap that the GM springs is about whoever has the turn.
    about = [play.turn] if play.turn and event.when in ("enter", "opens", "trigger") else None
    dispatcher_of(play).fire([Trigger(event, None, about, place=place)])


def _disarm(play: Play[Any], intent: Text) -> None:
    place = _place_of_event(play, intent)
    event = play.fight.events[place]
    if not event.is_ready:
        raise NothingToDo(f"{event.name} is not to come")
    play.emit(EffectUsed(place, None, event.used, is_charged=False))
    play.tell("E5", f"Called off: {event.name}", tone="note", secret=True)


def _remind(play: Play[Any], intent: Text) -> None:
    remind(play, intent.text)


def _dismiss(play: Play[Any], _: Intent) -> None:
    if not play.fight.reminders:
        raise NothingToDo("There is no reminder to dismiss")
    play.emit(Reminded())
    play.tell("E5", "The reminders are dismissed", tone="note", secret=True)


def _events_to_come(play: Play[Any]) -> list[str]:
    return [quoted(event.name) for event in play.fight.events if event.is_ready]


COMMANDS = (
    Command(
        "at round N: COMMAND",
        "Play the command as that round starts; `+2` is in two rounds",
        _at,
        (("round",), ()),
        read=At.read,
        does="nothing",
    ),
    Command("trigger EVENT", "Have an event happen now", _trigger, (_events_to_come, ()), read=Text.read),
    Command("disarm EVENT", "Call off an event that is to come", _disarm, (_events_to_come, ()), read=Text.read),
    Command(
        "remind TEXT", "Put a banner before the GM, until it is dismissed", _remind, read=Text.read, does="nothing"
    ),
    Command(
        "dismiss",
        "Take the reminders down",
        _dismiss,
        key="X",
        label="dismiss",
        offered=lambda play: bool(play.fight.reminders),
        read=Intent.read,
    ),
)
