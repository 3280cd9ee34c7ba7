"""Finds the mistakes in an effect by playing its lines on a copy of the fight, so that no second grammar is needed.

This is done as the file is read. A refusal that depends on the moment is a `NothingToDo`.
"""

import contextlib
import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import NothingToDo, Refused, reason_of
from affray.base.text import closest, quote_value
from affray.base.values import KeyPath
from affray.declarations.effects import HAS_NO_TARGET
from affray.dice.faces import Faces
from affray.effects import checks, weapons
from affray.effects.dispatcher import Dispatcher
from affray.effects.meaning import meaning_of, read_effect_line
from affray.effects.runners import Runners, runners_of
from affray.fight.context import Moment, RunningEffect
from affray.fight.effect import Effect
from affray.fight.play import Fighter, Play
from affray.fight.questions import Choice, Dice, Option
from affray.fight.state import Fight
from affray.language.place_text import squares_named
from affray.language.tokens import outside_quotes
from affray.language.words import Words
from affray.ruleset.line import Line
from affray.ruleset.registry import load_rules

_MOST_STAND_INS = 8
"""A line can suit one target and not another, as `target: drop weapon` does, so several kinds are tried."""


class Finding(Struct, frozen=True):
    where: KeyPath
    message: str
    is_mistake: bool = True


class _AnyAnswer:
    """Rolls seeded dice, takes each suggestion, and overrules every rule that depends on the moment."""

    forced = True

    def __init__(self) -> None:
        self._source = random.Random(0)

    def throw(self, question: Dice) -> Faces:
        return tuple(self._source.randint(1, sides) for sides in question.dice)

    def choose(self, question: Choice) -> Option[Any]:
        return next(option for option in question.options if option.answer == question.suggested)

    def decide(self, line: Callable[[], str]) -> str:
        return line()


class Rehearsal:
    def __init__(self, fight: Fight, runners: Runners, with_summons: bool = True, is_fresh: bool = True) -> None:
        """With `with_summons`, everyone whom an effect could `add` is added first, so that lines may name them."""
        # A line may act long after the start, when anyone may have been alerted.
        everyone = tuple(replace(one, aware=None) for one in fight.combatants)
        fight = replace(
            fight, combatants=everyone, order=fight.present, aside=(), field=replace(fight.field, fog=False)
        )
        play = self._play = Play(load_rules(fight.rules), replace(fight, turn=None), _AnyAnswer(), "rehearsal")
        play.effects = Dispatcher(play, runners)
        play.set_context(is_fresh=is_fresh)
        self._play_line = play_line = runners.play_effect_line
        if not fight.is_set_up:
            for fighter in play.everyone():
                play.rules.arrive(fighter)
        effects = (*fight.events, *fight.definitions, *(one for who in fight.combatants for one in who.effects))
        texts = dict.fromkeys(text for effect in effects for text in effect.lines)
        summons = [text for text in texts if read_effect_line(text, play).command.does == "summon"]
        for line in summons if with_summons and fight.order else ():
            with contextlib.suppress(Refused), self._as(Effect("", "use"), play.everyone()[0], play.everyone()[0]):
                play_line(play, line)
        self._fight = play.fight

    def findings(self, effect: Effect, bearer: int | None, is_event: bool = False) -> list[Finding]:
        """Return what is wrong with the effect. With no `bearer`, it is an event or anyone's condition."""
        play, first = self._play, None
        play.rewind(self._fight)
        kinds = list({one.combatant.kind: one.id for one in play.everyone()}.values())[:_MOST_STAND_INS]
        for place, stand_in in enumerate(kinds):
            play.rewind(self._fight)
            me = None if is_event else play.fighters[kinds[place - 1] if bearer is None else bearer]
            if me is None or me.id != stand_in or len(kinds) == 1:
                found = list(self._try(effect, me, play.fighters[stand_in]))
                if not any(one.is_mistake for one in found):
                    return found
                first = first or found
        return first or []

    def _try(self, effect: Effect, bearer: Fighter[Any] | None, target: Fighter[Any]) -> Iterator[Finding]:
        play = self._play
        if not _has_a_target(effect, bearer) and meaning_of(effect, play).lines.names_target:
            yield Finding((), HAS_NO_TARGET)
            return
        known = play.rules.health_rules.kinds(play)
        for key, kinds in (("kinds", effect.kinds), ("stopped_by", effect.stopped_by)):
            for kind in kinds:
                if kind not in known and (near := closest(kind, known)):
                    yield Finding((key,), f"{quote_value(kind)} is no kind of damage here; did you mean `{near}`?")
        steps: list[tuple[KeyPath, str, Callable[[], object]]] = []
        if effect.watched:
            steps.append((("when",), effect.watched, partial(_read_names, play, effect.watched)))
        if effect.squares:
            steps.append((("when",), effect.squares, partial(_require_place, play, effect)))
        if effect.targets:
            steps.append((("targets",), effect.targets, partial(_read_names, play, effect.targets)))
        for key, how in (("resist", effect.resist), ("ends", effect.ends)):
            if how:
                steps.append(((key,), how, partial(checks.passes, target, how)))
        for key, lines in (("do", effect.do), ("else", effect.otherwise), ("finally", effect.last)):
            steps += [((key, place), line, partial(self._play_line, play, line)) for place, line in enumerate(lines)]
        if effect.weapon is not None:
            steps.append(
                (
                    ("weapon",),
                    "weapon",
                    lambda: weapons.strike(bearer or weapons.hazard_for(play, effect), [target], effect.weapon),
                )
            )
        with self._as(effect, bearer, target):
            for where, text, step in steps:
                play.warnings, play.events = [], []
                try:
                    step()
                except NothingToDo:
                    pass
                except Refused as refusal:
                    yield Finding(where, f"{quote_value(text)} cannot be played. {_why_not(text, refusal)}")
                yield from (Finding(where, f"{quote_value(text)}: {warning}", False) for warning in play.warnings)

    def _as(
        self, effect: Effect, bearer: Fighter[Any] | None, target: Fighter[Any]
    ) -> contextlib.AbstractContextManager[None]:
        names = {"self": [bearer]} if bearer else {}
        if _has_a_target(effect, bearer):
            names["target"] = [target]
        running = RunningEffect(
            effect.name, bearer, names, False, effect.renumberings, effect.do, moment=Moment(effect.when)
        )
        return self._play.within(effect=running)


def _has_a_target(effect: Effect, bearer: Fighter[Any] | None) -> bool:
    return bool(bearer or effect.targets or effect.when not in ("round", "every round"))


def _why_not(line: str, refusal: Refused) -> str:
    if ";" in outside_quotes(line):
        return "A semicolon does not join commands; give each a line of its own"
    return reason_of(refusal)


def _require_place(play: Play[Any], event: Effect) -> None:
    squares_named(play, event.squares)
    if event.when == "opens" and play.fight.field.door_at(event.squares) is None:
        raise Refused("There is no door there; put a `+` on that square of the map")


def _read_names(play: Play[Any], text: str) -> None:
    words = Words(text)
    words.fighters(play, with_fallen=True)
    words.finish()


def require_playable(play: Play[Any], effects: Sequence[Effect], bearer: Fighter[Any] | None) -> None:
    """Refuse effects that were typed in a fight if they have a mistake. With no `bearer`, they are events."""
    if not effects or (play.in_effect and play.mode != "rehearsal"):
        return
    rehearsal = Rehearsal(play.fight, runners_of(play), play.mode != "rehearsal", play.context.is_fresh)
    for effect in effects:
        for finding in rehearsal.findings(effect, bearer.id if bearer else None, is_event=bearer is None):
            if finding.is_mistake:
                raise Refused(finding.message)
            play.warn(finding.message)


def require_possible(play: Play[Any], who: Fighter[Any], line: Line) -> None:
    """X3: refuse a line that could never be played, whoever were in reach."""
    copy = Play(play.rules, play.fight, _AnyAnswer(), "rehearsal")
    copy.effects = Dispatcher(copy, runners_of(play))
    copy.context = replace(play.context, actor=who.id, cause=who.id, tape=None)
    with contextlib.suppress(NothingToDo):
        if str(line.intent):
            runners_of(play).run_alone(copy, line)


def lines_in(fight: Fight) -> int:
    effects = (*fight.events, *fight.definitions, *(one for who in fight.combatants for one in who.effects))
    return sum(max(len(effect.lines), 1) for effect in effects)


TOO_MANY_LINES = f"the effects of a fight are limited to {limits.LINES_IN_A_FIGHT:,} lines, counting each copy"
