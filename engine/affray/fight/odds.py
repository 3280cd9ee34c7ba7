"""Exact odds. A rule is run once for each way that its dice can fall, so there is no second copy of it to go wrong."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from functools import partial
from math import lcm
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast

from msgspec import Struct

from affray.base.errors import Refused
from affray.fight.events import CombatantChanged, Event
from affray.fight.play import Fighter, Play
from affray.fight.questions import Choice, Dice, Faces, Odds, Option, Score, Unit

S = TypeVar("S")
T = TypeVar("T")
P = ParamSpec("P")
H = TypeVar("H", bound=Hashable)

WORK_FOR_A_FIGURE = 60_000
"""The work that one figure on screen may take. A unit is about a microsecond, but counted, so that it is repeatable."""
_RUN, _OPTION = 30, 8
_MOST_ROLLS = 64
"""On one path. A rule that rolls again on a tie has a path with no end."""
_MOST_KEPT = 20_000
_SAMPLES = 60
_Outcome = tuple[Score | None, bool]


class TooManyWays(Refused):
    def __init__(self) -> None:
        super().__init__("Those dice can fall in too many ways to count; roll fewer")


class _Spread(Struct, Generic[T], frozen=True):
    """Whole numbers of ways, since adding fractions would take most of the time."""

    ways: list[tuple[int, T]]
    out_of: int


class _Ending(Struct):
    value: Any
    score: Score | None
    events: list[Event]


class Counting(Struct):
    """How one question of odds is to be answered, and the work that is left for it."""

    work: int = WORK_FOR_A_FIGURE
    choose: Callable[[Choice], Option[Any]] = Choice.advised

    def spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise TooManyWays


class _EveryWay:
    """An answerer that takes the next untried path through the dice each time the rule is run."""

    forced = False

    def __init__(self, counting: Counting) -> None:
        self.counting = counting
        self.ways = self.out_of = 1
        self._forks: list[_Spread[Any]] = []
        self._taken: list[int] = []
        self._depth = 0

    def throw(self, question: Dice) -> Faces:
        return self.fork(partial(_throws, question, self.counting))

    def choose(self, question: Choice) -> Option[Any]:
        self.counting.spend(_OPTION * len(question.options))
        return self.counting.choose(question)

    def decide(self, line: Callable[[], str]) -> str:
        return line()

    def fork(self, spread: Callable[[], _Spread[T]]) -> T:
        if self._depth == len(self._forks):
            if self._depth == _MOST_ROLLS:
                raise TooManyWays
            self._forks.append(spread())
            self._taken.append(0)
        fork = self._forks[self._depth]
        ways, value = fork.ways[self._taken[self._depth]]
        self.ways, self.out_of, self._depth = self.ways * ways, self.out_of * fork.out_of, self._depth + 1
        return cast(T, value)

    def turn_back(self) -> bool:
        """To the next path, if there is one."""
        self.ways, self.out_of, self._depth = 1, 1, 0
        while self._forks and self._taken[-1] + 1 == len(self._forks[-1].ways):
            del self._forks[-1], self._taken[-1]
        if self._forks:
            self._taken[-1] += 1
        return bool(self._forks)


_KNOWN_THROWS: dict[Hashable, _Spread[Faces]] = {}


def _throws(question: Dice, counting: Counting) -> _Spread[Faces]:
    """One throw to stand for all those that the rule cannot tell apart, built up a die at a time."""
    sees, known = question.sees, (question.dice, question.sees)
    if known in _KNOWN_THROWS:
        return _KNOWN_THROWS[known]
    ways: list[tuple[int, Faces]] = [(1, ())]
    out_of = 1
    for thrown, sides in enumerate(question.dice):
        counting.spend(len(ways) * sides * (1 + thrown // 16))
        longer = ((count, (*faces, face)) for count, faces in ways for face in range(1, sides + 1))
        ways, out_of = _merged(longer, sees), out_of * sides
    return kept(_KNOWN_THROWS, known, _Spread(ways, out_of))


def _merged(ways: Iterable[tuple[int, T]], sees: Callable[[T], Hashable]) -> list[tuple[int, T]]:
    alike: dict[Hashable, tuple[int, T]] = {}
    for count, value in ways:
        seen = sees(value)
        earlier = alike.get(seen)
        alike[seen] = (earlier[0] + count, earlier[1]) if earlier else (count, value)
    return list(alike.values())


def kept(memory: dict[Hashable, T], key: Hashable, value: T) -> T:
    """A cache that is emptied when full, so that a long simulation does not grow."""
    if len(memory) >= _MOST_KEPT:
        memory.clear()
    memory[key] = value
    return value


def _endings(play: Play[Any], run: Callable[[], Any], counting: Counting | None) -> _Spread[_Ending]:
    """The play is left as it was found."""
    fight = play.fight
    found = answerer, _, _, score = play.answerer, play.events, play.narrating, play.scored
    paths = _EveryWay(counting or (answerer.counting if isinstance(answerer, _EveryWay) else Counting()))
    play.answerer, play.narrating = paths, False
    endings = []
    try:
        while True:
            paths.counting.spend(_RUN)
            play.rewind(fight)
            play.events, play.scored = [], score
            value = run()
            endings.append((paths.ways, paths.out_of, _Ending(value, play.scored, play.events)))
            if not paths.turn_back():
                break
    finally:
        play.rewind(fight)
        play.answerer, play.events, play.narrating, play.scored = found
    whole = lcm(*(out_of for _, out_of, _ in endings))
    return _Spread([(ways * (whole // out_of), ending) for ways, out_of, ending in endings], whole)


def chances(play: Play[Any], run: Callable[[], H], counting: Counting | None = None) -> dict[H, Fraction]:
    """The chance of each value that `run` can return, when everyone takes the best answer."""
    spread = _endings(play, run, counting)
    alike = _merged(spread.ways, lambda ending: ending.value)
    return {ending.value: Fraction(ways, spread.out_of) for ways, ending in alike}


def odds_of(play: Play[Any], run: Callable[[], object], counting: Counting | None = None) -> Odds:
    """The odds of what the rule scores, and that it fells someone."""
    return _summed_up(chances(play, partial(_outcome, play, run), counting))


def _outcome(play: Play[Any], run: Callable[[], object]) -> _Outcome:
    """Run the rule. Returns what it scored, and whether it felled someone."""
    before = play.fight.combatants
    run()
    now = play.fight.combatants
    changed = (event.who for event in play.events if isinstance(event, CombatantChanged) and event.who < len(before))
    return play.scored, any(
        now[who].state in ("down", "dead") and now[who].state != before[who].state for who in changed
    )


def _summed_up(found: dict[_Outcome, Fraction]) -> Odds:
    scores = [score for score, _ in found if score]
    unit: Unit = next((score.unit for score in scores if score.unit), "")
    amounts: dict[int | None, Fraction] = defaultdict(Fraction)
    for (score, _), chance in found.items() if unit else ():
        amount = score.amount if score and score.unit == unit else None
        amounts[amount if unit == "total" else amount or 0] += chance
    hit = sum((chance for (score, _), chance in found.items() if score and score.hit), Fraction())
    fells = sum((chance for (_, felled), chance in found.items() if felled), Fraction())
    return Odds(hit if any(score.hit is not None for score in scores) else None, unit, dict(amounts), fells)


class _Sampler:
    """An answerer that throws seeded dice, so that an estimate is the same every time."""

    forced = False

    def __init__(self) -> None:
        self._source = random.Random(0)

    def throw(self, question: Dice) -> Faces:
        return tuple(self._source.randint(1, sides) for sides in question.dice)

    def choose(self, question: Choice) -> Option[Any]:
        return question.advised()

    def decide(self, line: Callable[[], str]) -> str:
        return line()


def estimate(play: Play[Any], run: Callable[[], object]) -> Odds:
    """For tactics, which need a figure for any dice: the exact odds if they can be counted, and else a sample's."""
    try:
        return odds_of(play, run)
    except TooManyWays:
        pass
    fight, found = play.fight, (play.answerer, play.events, play.narrating, play.scored)
    play.answerer, play.narrating = _Sampler(), False
    counts = Counter[_Outcome]()
    try:
        for _ in range(_SAMPLES):
            play.events, play.scored = [], None
            counts[_outcome(play, run)] += 1
            play.rewind(fight)
    finally:
        play.rewind(fight)
        play.answerer, play.events, play.narrating, play.scored = found
    return _summed_up({outcome: Fraction(count, _SAMPLES) for outcome, count in counts.items()})


def trying(
    rule: Callable[Concatenate[Fighter[S], P], object], who: Fighter[S], *given: P.args, **named: P.kwargs
) -> Callable[[], Odds]:
    """For an option's `odds`: those of the rule that choosing it would run."""
    return lambda: odds_of(who.play, lambda: rule(who, *given, **named))


def _distinct(endings: _Spread[_Ending]) -> _Spread[_Ending]:
    """Equal endings become one, and those with equal events share one list of them."""
    lists: list[list[Event]] = []
    for _, ending in endings.ways:
        if ending.events not in lists:
            lists.append(ending.events)
        ending.events = lists[lists.index(ending.events)]
    return _Spread(
        _merged(endings.ways, lambda ending: (ending.value, ending.score, id(ending.events))), endings.out_of
    )


def as_one(who: Fighter[Any], run: Callable[[], H], sees: Callable[[H], Hashable], same_for: Hashable = None) -> H:
    """Simply `run()`, in play. For odds, what follows is run once for each result that `sees` tells apart.

    Give `same_for` when nothing else, besides `who` and the house rules, bears on it: it is then counted only once.
    """
    play, paths = who.play, who.play.answerer
    if not isinstance(paths, _EveryWay):
        return run()

    def spread() -> _Spread[_Ending]:
        combatant, endings = play.counted.get((who.id, same_for), (None, None))
        if same_for is None or combatant != who.combatant:
            endings = _distinct(_endings(play, run, None))
            play.counted[who.id, same_for] = who.combatant, endings
        alike = _merged(endings.ways, lambda ending: (sees(ending.value), ending.score, id(ending.events)))
        return _Spread(alike, endings.out_of)

    ending = paths.fork(spread)
    for event in ending.events:
        play.emit(event)
    play.scored = ending.score
    return cast(H, ending.value)
