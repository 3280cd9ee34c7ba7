"""Exact odds. A rule is run once for each way that its dice can fall, so there is no second copy of it to go wrong.

A roll says what the rule `sees` of it, so 5d10 is 11 paths and not 100,000, and `as_one` merges the paths through a
part, such as a `bs` contest. The work is counted, not timed, so the same question always gets the same answer. Past the
limit, a seeded sample stands in, and is marked as one. A screen asks for odds apart from the view, for the rows in
sight, and after any keys that are waiting.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from math import lcm
from typing import Any, Generic, TypeVar, cast

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Refused
from affray.dice.faces import Faces
from affray.fight.events import CombatantChanged, Event, SheetChanged
from affray.fight.health import health_of
from affray.fight.play import Fighter, Play
from affray.fight.questions import Choice, Dice, Odds, Option, Score, Unit
from affray.fight.state import Combatant

S = TypeVar("S")
T = TypeVar("T")
H = TypeVar("H", bound=Hashable)

WORK_FOR_A_FIGURE = 60_000
"""The work that one figure on screen may take. A unit is about a microsecond, but counted, so that it is repeatable."""
_RUN, _OPTION, _THROW = 30, 8, 4
DEPTH = 5
"""How many times odds follow a roll that can be made again without end, such as an exploding die."""
_ENDLESS = 24
"""A roll that one path asks for this many times is taken to have no end."""
_MOST_LEFT_OUT = Fraction(1, 100)
_SAMPLES_FOR_TACTICS, _MOST_SAMPLES, _WORK_FOR_A_SAMPLE = 60, 20_000, 60
_Outcome = tuple[Score | None, bool]


class TooManyWays(Refused):
    stops_effects = True

    def __init__(self) -> None:
        super().__init__(
            "Those dice can fall in too many ways to count; try fewer dice, or fewer that are rolled again"
        )


class TooDeep(Exception):
    """Abandons a path that has rolled again more often than odds follow."""


class _Spread(Struct, Generic[T], frozen=True):
    """Chances as whole numbers of ways, because adding fractions would take most of the time."""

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
    left_out: bool = False
    """Whether some paths were too deep to follow."""
    most: int = 0
    parts: list[tuple[object, "_Spread[_Ending]"]] = []
    """The parts of the rule that have been counted, each after all that bore on it."""

    def __post_init__(self) -> None:
        self.most = self.work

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
        self._rolls: dict[tuple[int, str], int] = {}
        """How often the present path has asked each combatant to roll for each rule."""
        self._fewest_rolls: dict[tuple[int, str], int] = {}
        self.most_rolls: dict[tuple[int, str], int] = {}
        """The limit for each roll that was found to have no end."""

    def throw(self, question: Dice) -> Faces:
        roll = question.who, question.rule
        self._rolls[roll] = count = self._rolls.get(roll, 0) + 1
        if count > self.most_rolls.get(roll, _ENDLESS):
            self.most_rolls.setdefault(roll, self._fewest_rolls.get(roll, 1) + DEPTH)
            raise TooDeep
        return self.fork(partial(_throws, question.dice, question.sees, self.counting.most))

    def choose(self, question: Choice) -> Option[Any]:
        self.counting.spend(_OPTION * len(question.options))
        return self.counting.choose(question)

    def decide(self, line: Callable[[], str]) -> str:
        return line()

    def fork(self, spread: Callable[[], _Spread[T]]) -> T:
        if self._depth == len(self._forks):
            self._forks.append(spread())
            self._taken.append(0)
        fork = self._forks[self._depth]
        value: T
        ways, value = fork.ways[self._taken[self._depth]]
        self.ways, self.out_of, self._depth = self.ways * ways, self.out_of * fork.out_of, self._depth + 1
        return value

    def note_ending(self) -> None:
        for roll, count in self._rolls.items():
            self._fewest_rolls[roll] = min(self._fewest_rolls.get(roll, count), count)

    def start_again(self) -> None:
        self._forks, self._taken = [], []
        self.turn_back()

    def turn_back(self) -> bool:
        """Move to the next path. Return whether there is one."""
        self.ways, self.out_of, self._depth, self._rolls = 1, 1, 0, {}
        while self._forks and self._taken[-1] + 1 == len(self._forks[-1].ways):
            del self._forks[-1], self._taken[-1]
        if self._forks:
            self._taken[-1] += 1
        return bool(self._forks)


@lru_cache(maxsize=1024)
def _throws(dice: tuple[int, ...], sees: Callable[[Faces], Hashable], work: int) -> _Spread[Faces]:
    """Return one throw to stand for each kind that the rule can tell apart. They are built up a die at a time."""
    ways: list[tuple[int, Faces]] = [(1, ())]
    counting, out_of = Counting(work), 1
    for thrown, sides in enumerate(dice):
        counting.spend(len(ways) * sides * (1 + thrown // 16))
        longer = ((count, (*faces, face)) for count, faces in ways for face in range(1, sides + 1))
        ways, out_of = _merged(longer, sees), out_of * sides
    return _Spread(ways, out_of)


def _merged(ways: Iterable[tuple[int, T]], sees: Callable[[T], Hashable]) -> list[tuple[int, T]]:
    alike: dict[Hashable, tuple[int, T]] = {}
    for count, value in ways:
        seen = sees(value)
        earlier = alike.get(seen)
        alike[seen] = (earlier[0] + count, earlier[1]) if earlier else (count, value)
    return list(alike.values())


def _endings(play: Play[Any], run: Callable[[], Any], counting: Counting | None) -> _Spread[_Ending]:
    """Run the rule along every path through its dice, and return how each ends. The play is left unchanged."""
    fight, score, paths = play.fight, play.scored, _EveryWay(counting or _counting_of(play))
    endings: list[tuple[int, int, _Ending]] = []
    with play.trial(), play.answered_by(paths):
        while True:
            paths.counting.spend(_RUN)
            play.rewind(fight)
            play.events, play.scored = [], score
            endless_rolls = len(paths.most_rolls)
            try:
                value = run()
            except TooDeep:
                paths.counting.left_out = True
                if len(paths.most_rolls) > endless_rolls:
                    # The paths so far were followed further than the limit that is now known.
                    paths.start_again()
                    endings.clear()
                    continue
            else:
                paths.note_ending()
                endings.append((paths.ways, paths.out_of, _Ending(value, play.scored, play.events)))
            if not paths.turn_back():
                break
    whole = lcm(*(out_of for _, out_of, _ in endings))
    ways_to_end = [(ways * (whole // out_of), ending) for ways, out_of, ending in endings]
    followed = sum(ways for ways, _ in ways_to_end)
    if followed < whole * (1 - _MOST_LEFT_OUT):
        raise TooManyWays
    return _Spread(ways_to_end, followed)


def chances(play: Play[Any], run: Callable[[], H], counting: Counting | None = None) -> dict[H, Fraction]:
    """Return the chance of each value that `run` can return, when everyone takes the best answer."""
    spread = _endings(play, run, counting)
    alike = _merged(spread.ways, lambda ending: ending.value)
    return {ending.value: Fraction(ways, spread.out_of) for ways, ending in alike}


def odds_of(play: Play[Any], run: Callable[[], object], counting: Counting | None = None) -> Odds:
    """Return the odds of what the rule scores, and the chance that it fells someone."""
    counting = counting or _counting_of(play)
    odds = _summed_up(chances(play, partial(_outcome, play, run), counting))
    return replace(odds, depth=DEPTH) if counting.left_out else odds


def is_counting(play: Play[Any]) -> bool:
    return isinstance(play.answerer, _EveryWay)


def is_finding_odds(play: Play[Any]) -> bool:
    return isinstance(play.answerer, _EveryWay | _Sampler)


def count_work(play: Play[Any], units: int) -> None:
    """Charge work that is not a roll to the odds that are being found, if any are."""
    if isinstance(play.answerer, _EveryWay | _Sampler) and play.answerer.counting:
        play.answerer.counting.spend(units)


def _counting_of(play: Play[Any]) -> Counting:
    """Odds that are found on the way to other odds share their work."""
    under_way = play.answerer.counting if isinstance(play.answerer, _EveryWay | _Sampler) else None
    return under_way or Counting()


def _outcome(play: Play[Any], run: Callable[[], object]) -> _Outcome:
    """Run the rule. Return what it scored, and whether it felled someone."""
    before, play.scored = play.fight.combatants, None
    run()
    now = play.fight.combatants
    changed = (event.who for event in play.events if isinstance(event, CombatantChanged) and event.who < len(before))
    felled = any(now[who].state in ("down", "dead") and now[who].state != before[who].state for who in changed)
    return play.scored or _score_from_health(play, before), felled


def _score_from_health(play: Play[Any], before: Sequence[Combatant]) -> Score | None:
    """Score a rule that gave no score, by the damage that it did to others, or else by the healing."""
    changed = {event.who for event in play.events if isinstance(event, SheetChanged) and event.who < len(before)}
    losses = {who: play.rules.health_rules.points(before[who].sheet) - health_of(play.fighters[who]) for who in changed}
    if damage := sum(lost for who, lost in losses.items() if lost > 0 and who != play.context.cause):
        return Score(True, damage, "damage")
    healing = -sum(lost for lost in losses.values() if lost < 0)
    return Score(True, healing, "healing") if healing else None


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


def averaged(several: Sequence[Odds]) -> Odds:
    """Return the odds for one of several targets, picked at random."""
    count, amounts = len(several), defaultdict[int | None, Fraction](Fraction)
    for one in several:
        for amount, chance in (one.amounts or {0: Fraction(1)}).items():
            amounts[amount] += chance / count
    unit: Unit = next((one.unit for one in several if one.unit), "")
    hits = [one.hit for one in several if one.hit is not None]
    return Odds(
        sum(hits, Fraction()) / count if hits else None,
        unit,
        dict(amounts) if unit else {},
        sum((one.fells for one in several), Fraction()) / count,
        max(one.depth for one in several),
        max(one.samples for one in several),
    )


class _Sampler:
    """An answerer that throws seeded dice, so that an estimate is the same every time."""

    forced = False

    def __init__(self, counting: Counting | None) -> None:
        self.counting = counting
        self.has_thrown = False

    @cached_property
    def _source(self) -> random.Random:
        return random.Random(0)

    def choose(self, question: Choice) -> Option[Any]:
        return self.counting.choose(question) if self.counting else question.advised()

    def decide(self, line: Callable[[], str]) -> str:
        return line()

    def throw(self, question: Dice) -> Faces:
        self.has_thrown = True
        if self.counting:
            self.counting.spend(_THROW + len(question.dice))
        return tuple([self._source.randint(1, sides) for sides in question.dice])


def estimate(play: Play[Any], run: Callable[[], object]) -> Odds:
    """Return the exact odds if they can be counted, or else a small sample's. Tactics need a figure for any dice."""
    try:
        return odds_of(play, run)
    except TooManyWays:
        return _sampled(play, run, _SAMPLES_FOR_TACTICS, None)


def sample(play: Play[Any], run: Callable[[], object]) -> bool:
    """Run the rule once, with dice that are always the same, and keep what it does. Return whether it rolled any."""
    with play.answered_by(sampler := _Sampler(None)):
        run()
    return sampler.has_thrown


def odds_to_show(play: Play[Any], run: Callable[[], object], counting: Counting | None = None) -> Odds:
    """Return the exact odds if they can be counted, or else a large sample's, if that is not too much work either."""
    if is_finding_odds(play):
        return odds_of(play, run, counting)
    counting = counting or Counting()
    work = counting.work
    try:
        return odds_of(play, run, counting)
    except TooManyWays:
        return _sampled(play, run, min(work // _WORK_FOR_A_SAMPLE, _MOST_SAMPLES), Counting(work, counting.choose))


def _sampled(play: Play[Any], run: Callable[[], object], samples: int, counting: Counting | None) -> Odds:
    fight, counts = play.fight, Counter[_Outcome]()
    with play.trial(), play.answered_by(_Sampler(counting)):
        for _ in range(samples):
            play.events = []
            counts[_outcome(play, run)] += 1
            play.rewind(fight)
    odds = _summed_up({outcome: Fraction(count, samples) for outcome, count in counts.items()})
    return replace(odds, samples=samples)


def _distinct(endings: _Spread[_Ending]) -> _Spread[_Ending]:
    """Merge equal endings, and make endings with equal events share one list of them."""
    lists: list[list[Event]] = []
    for _, ending in endings.ways:
        if ending.events not in lists:
            lists.append(ending.events)
        ending.events = lists[lists.index(ending.events)]
    return _Spread(
        _merged(endings.ways, lambda ending: (ending.value, ending.score, id(ending.events))), endings.out_of
    )


def as_one(who: Fighter[Any], run: Callable[[], H], sees: Callable[[H], Hashable] = lambda result: result) -> H:
    """Return `run()`. For odds, the rest of the rule is run only once for each result that `sees` tells apart."""
    play, paths = who.play, who.play.answerer
    # A tape needs each throw, since a reaction may make the rule tell more of them apart.
    if not isinstance(paths, _EveryWay) or play.context.tape:
        return run()

    def spread() -> "_Spread[_Ending]":
        # Many paths lead to the same call in the same fight, such as the defense after each total of an attack.
        call = (run.func, run.args, run.keywords) if isinstance(run, partial) else run
        context, parts = play.context, paths.counting.parts
        part = call, play.fight, play.scored, context.actor, context.blow, context.exchange, context.is_reacting
        endings = next((found for known, found in parts if known == part), None)
        if endings is None:
            parts.append((part, endings := _distinct(_endings(play, run, None))))
        alike = _merged(endings.ways, lambda ending: (sees(ending.value), ending.score, id(ending.events)))
        return _Spread(alike, endings.out_of)

    ending = paths.fork(spread)
    for event in ending.events:
        play.emit(event)
    play.scored = ending.score
    return cast(H, ending.value)
