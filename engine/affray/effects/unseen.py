"""Plays the part of a hero's effect that falls on hidden foes, so that the hero's player is asked and told nothing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from msgspec.structs import replace

from affray.dice.faces import Faces
from affray.effects.meaning import read_effect_line
from affray.fight.effect import Effect
from affray.fight.events import Told
from affray.fight.play import Fighter, Play
from affray.fight.questions import Answerer, Choice, Dice, Option
from affray.language.selectors import TARGET

Someone = Fighter[Any]
Kept = list[tuple[Dice, Faces]]


class _SameDice:
    """An answerer that keeps one combatant's throws. It gives each of `earlier` again, in place of a like throw."""

    def __init__(self, answerer: Answerer, who: int, earlier: Kept) -> None:
        self.inner, self._who, self._earlier = answerer, who, earlier
        self.forced = answerer.forced
        self.kept: Kept = []

    def throw(self, question: Dice) -> Faces:
        if question.who != self._who:
            return self.inner.throw(question)
        for place, (asked, faces) in enumerate(self._earlier):
            if (asked.rule, asked.dice) == (question.rule, question.dice):
                del self._earlier[place]
                return faces
        self.kept.append((question, self.inner.throw(question)))
        return self.kept[-1][1]

    def choose(self, question: Choice) -> Option[Any]:
        option = self.inner.choose(question)
        self.forced = self.inner.forced
        return option

    def decide(self, line: Callable[[], str]) -> str:
        return self.inner.decide(line)


def resolve_apart(
    resolve: Callable[[Effect, Someone, Sequence[Someone]], tuple[bool, bool]],
    effect: Effect,
    bearer: Someone,
    targets: Sequence[Someone],
    hidden: Sequence[Someone],
    told_from: int | None,
) -> tuple[bool, bool]:
    """Play the effect as if the hidden were not there, and then on them alone, in secret and with the same dice.

    Like `resolve`, return whether anything happened, and whether anyone got `do`.
    """
    play, in_sight = bearer.play, _SameDice(bearer.play.answerer, bearer.id, [])
    assert play.context.effect
    with play.answered_by(in_sight):
        has_acted, has_struck = resolve(effect, bearer, [one for one in targets if one not in hidden])
    play.context.effect.dealt = []
    on_them = replace(effect, do=_on_a_target(effect.do, play), otherwise=_on_a_target(effect.otherwise, play))
    start = len(play.events) if has_acted or told_from is None else told_from
    with play.within(asking=replace(play.context.asking, secret=True)):
        with play.answered_by(_SameDice(play.answerer, bearer.id, in_sight.kept)), _told_to_the_gm(play, start):
            has_acted_on_them, has_struck_them = resolve(on_them, bearer, hidden)
        if effect.has_test and has_struck_them and not has_struck:
            # The lines that have no target are played once, if anyone at all was struck.
            resolve(replace(effect, weapon=None, resist=""), bearer, ())
    return has_acted or has_acted_on_them, has_struck or has_struck_them


def _on_a_target(lines: Sequence[str], play: Play[Any]) -> tuple[str, ...]:
    return tuple(line for line in lines if read_effect_line(line, play).names(TARGET))


@contextmanager
def _told_to_the_gm(play: Play[Any], start: int) -> Iterator[None]:
    """Keep the log from `start` on from the players. A secret `Context` would also make each condition a secret one."""
    try:
        yield
    finally:
        play.events[start:] = [
            replace(one, secret=True) if isinstance(one, Told) else one for one in play.events[start:]
        ]
