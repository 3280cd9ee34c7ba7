"""E4: what an effect does once it acts. It makes its attack or its checks, and plays its lines.

An effect is data, and its lines are commands. They go through the same `Play` as the action that set them off, so dice,
undo, amend, odds and forecasts need nothing more.
"""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from affray.base.errors import NothingToDo, Refused, reason_of
from affray.base.text import quote_value
from affray.effects import checks, ifs, triggers, unseen, weapons
from affray.effects.meaning import meaning_of, read_effect_line
from affray.effects.runners import runners_of
from affray.fight import conditions, odds
from affray.fight.effect import Effect
from affray.fight.events import Healed, Reminded
from affray.fight.gather import gather
from affray.fight.play import Fighter, Play
from affray.fight.state import Condition
from affray.language.selectors import TARGET

Someone = Fighter[Any]
_WORK_FOR_A_LINE = 20


class Resolver:
    def __init__(self, play: Play[Any], may_go_on: Callable[[], bool]) -> None:
        """`may_go_on` counts a line, and returns whether the action is still within its limits."""
        self._play, self._may_go_on, self._is_by_a_player = play, may_go_on, play.by_a_player

    def resolve(
        self, effect: Effect, bearer: Someone | None, targets: Sequence[Someone], told_from: int | None = None
    ) -> bool:
        """E4: make the attack or the checks, and play the lines. Return whether anything happened.

        The log from `told_from` on is for the GM alone, if all that happened was to the hidden.
        """
        play = self._play
        start = len(play.events)
        assert play.context.effect
        play.context.effect.do, play.context.effect.is_magical = effect.do, effect.magical
        play.context.effect.weapon = effect.only_with or effect.name
        play.context.effect.sustained_by = bearer.id if bearer and effect.sustained else None
        if bearer and (hidden := self.hidden_from(bearer, targets)):
            has_acted, has_struck = unseen.resolve_apart(self._resolve_on, effect, bearer, targets, hidden, told_from)
        else:
            has_acted, has_struck = self._resolve_on(effect, bearer, targets)
        if effect.last and (has_acted or not effect.has_test):
            has_acted |= self._play_lines(effect.last, targets)
        self._score(has_struck if effect.has_test else None, targets, start)
        return has_acted

    def _resolve_on(self, effect: Effect, bearer: Someone | None, targets: Sequence[Someone]) -> tuple[bool, bool]:
        """Return whether anything happened, and whether anyone got `do`."""
        struck, spared = self._test(effect, bearer, targets)
        has_acted = effect.has_test and bool(targets)
        if struck or not effect.has_test:
            has_acted |= self._play_lines(effect.do, struck)
        if spared:
            self._play_lines(effect.otherwise, spared)
        return has_acted, bool(struck)

    def hidden_from(self, bearer: Someone, targets: Sequence[Someone]) -> list[Someone]:
        """Return the targets whom the bearer's player must not learn of. Only a table has anyone to keep them from."""
        play = self._play
        if not play.narrating or play.context.has_earlier_rules or not (bearer.is_hero or self._is_by_a_player):
            return []
        return [one for one in targets if one.is_secret and not one.is_hero and one is not bearer]

    def _test(
        self, effect: Effect, bearer: Someone | None, targets: Sequence[Someone]
    ) -> tuple[list[Someone], list[Someone]]:
        """Return who gets `do`, and who gets `else`."""
        play, struck = self._play, list(targets)
        if effect.weapon is not None and struck:
            weapon = weapons.without_its_name(effect) if effect.secret or bearer is None else effect.weapon
            struck = weapons.strike(bearer or weapons.hazard_for(play, effect), struck, weapon)
        if effect.resist:
            # E9: with a weapon too, `else` is for those who were hit and resisted.
            targets = targets if play.context.has_earlier_rules else struck
            is_secret = play.context.effect is not None and play.context.effect.is_secret
            rollers = [one for one in struck if checks.can_resist(one) or one is bearer]
            lines = meaning_of(effect, play, bearer).do.each if "if" in play.fight.features else ()
            with (
                play.within(against=checks.against(effect, (word for one in lines for word in one.intent.inflicts()))),
                checks.in_a_group(play, rollers),
                checks.in_secret(play) if is_secret else contextlib.nullcontext(),
            ):
                passed = gather(rollers, lambda one: one if checks.passes(one, effect.resist) else None)
            struck = [one for one in struck if one not in passed]
            for one in rollers if bearer and effect.immune_after else ():
                assert bearer
                if effect.immune_after == "once" or one not in struck:
                    name = ifs.immunity_to(effect, bearer)
                    conditions.give(one, Condition(name, quiet=True, secret=effect.secret or bearer.is_secret))
        return struck, [one for one in targets if one not in struck]

    def _play_lines(self, lines: Sequence[str], targets: Sequence[Someone]) -> bool:
        """Return whether any of the lines had something to do."""
        play, has_acted = self._play, False
        assert play.context.effect
        play.context.effect.names = {**play.context.effect.names, "target": targets}
        for line in lines:
            if not self._may_go_on():
                return True
            if targets or not read_effect_line(line, play).names(TARGET):
                odds.count_work(play, _WORK_FOR_A_LINE * max(len(targets), 1))
                start = len(play.events)
                with self.reporting(line):
                    runners_of(play).play_effect_line(play, line)
                    has_acted = True
                has_acted |= len(play.events) > start
        return has_acted

    @contextlib.contextmanager
    def reporting(self, what: str) -> Iterator[None]:
        """Tell the GM if the block is refused, and go on. Otherwise one bad line could stop every `next`."""
        play = self._play
        try:
            yield
        except NothingToDo:
            pass
        except Refused as refusal:
            if refusal.stops_effects or play.mode == "rehearsal":
                raise
            name = play.context.effect.name if play.context.effect else ""
            remind(play, f"{name}: {quote_value(what)} was not played. {reason_of(refusal)}")

    def _score(self, hit: bool | None, targets: Sequence[Someone], start: int) -> None:
        play = self._play
        healed = sum(event.amount for event in play.events[start:] if type(event) is Healed)
        if damage := damage_to(play, targets, start):
            play.score(hit, damage, "damage")
        elif healed:
            play.score(hit, healed, "healing")
        else:
            play.score(hit)


def damage_to(play: Play[Any], targets: Sequence[Someone], start: int) -> int:
    ids = {one.id for one in targets}
    return sum(harm.amount for harm in triggers.harms(play.events[start:]) if harm.who in ids)


def remind(play: Play[Any], text: str) -> None:
    if play.narrating:
        play.emit(Reminded(text))
        play.tell("E5", f"Reminder: {text}", tone="note", secret=True)
