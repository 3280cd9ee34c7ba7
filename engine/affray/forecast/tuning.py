"""Finds the smallest changes to the foes that give a fight the difficulty asked for, by playing each of them.

Each way of making the fight harder, or easier, is a ladder of changes. The search looks along each ladder for the rung
that meets the goal, and plays only as many fights as it takes to tell. The best rungs then get the remaining time.
"""

import contextlib
import time
from collections.abc import Callable, Iterable
from concurrent.futures import wait
from math import inf, log, sqrt
from statistics import NormalDist

from msgspec import Struct

from affray.base import limits, system
from affray.base.text import percent
from affray.encounter.document import Document
from affray.forecast.certainty import margin
from affray.forecast.foe_changes import Change, FoeChanges
from affray.forecast.grades import Goal, grade_of
from affray.forecast.pool import WorkerPool, failure_of
from affray.forecast.simulation import Scenario, Simulator

_SHARE_FOR_SEARCHING = 0.55
_CHOICES = 3
_FIRST_LOOK, _SECOND_LOOK, _LONGEST_LOOK = 12, 48, 120
"""While searching, a change gets at least the first of these many fights, and at most the last."""
_ENOUGH, _MOST_FIGHTS = 300, 1200
"""A change that is offered gets at least the first of these many fights, if there is time, and at most the second."""
_LIKELY, _SURE = 0.6, 0.97
"""These are chances that a change meets the goal."""
_WORTH_A_SECOND_LOOK, _WORTH_MORE = 0.3, 0.6
_LARGER_BY = 2
"""Once there is a choice, no change is tried that is larger than it by more than this."""


class Choice(Struct, frozen=True):
    what: str
    text: str
    """The whole encounter, with the change made."""
    wins: int
    fights: int

    @property
    def forecast(self) -> str:
        share, within = self.wins / self.fights, 100 * margin(self.wins, self.fights)
        if self.fights < _SECOND_LOOK:
            return f"The party won {self.wins} of {self.fights} fights"
        return f"{grade_of(share)}: the party wins {percent(share)} ±{within:.0f}"


class Progress(Struct, frozen=True):
    share: float
    changes: int
    fights: int


class Tuned(Struct, frozen=True):
    before: Choice | None
    choices: list[Choice]
    """The changes that meet the goal, best first."""
    problem: str
    """Why there is none, with the nearest that was found."""
    ran_out_of_time: bool


class Stopped(Exception):
    """`on_progress` may raise this to end the tuning."""


class _OutOfTime(Exception):
    pass


class _Trial(Struct):
    change: Change
    size: float
    document: Document
    scenario: Scenario
    wins: int = 0
    fights: int = 0

    @property
    def share(self) -> float:
        return self.wins / self.fights


def _chance_between(goal: Goal, wins: float, fights: int) -> float:
    """Return the chance that the true share of wins meets the goal."""
    won, lost = wins + 0.5, fights - wins + 0.5
    belief = NormalDist(log(won / lost), sqrt(1 / won + 1 / lost))
    return belief.cdf(_log_odds(goal.high)) - belief.cdf(_log_odds(goal.low))


def _log_odds(share: float) -> float:
    return -inf if share <= 0 else inf if share >= 1 else log(share / (1 - share))


def tune(
    changes: FoeChanges,
    goal: Goal,
    seed: int,
    on_progress: Callable[[Progress], object],
    seconds: float = limits.TUNING_SECONDS,
) -> Tuned:
    """The result depends on the seed alone, unless time runs out."""
    pool = WorkerPool(system.cores())
    try:
        return _Search(changes, goal, seed, on_progress, seconds, pool).run()
    finally:
        pool.stop()


class _Search:
    def __init__(
        self,
        changes: FoeChanges,
        goal: Goal,
        seed: int,
        on_progress: Callable[[Progress], object],
        seconds: float,
        pool: WorkerPool,
    ) -> None:
        self._changes, self._goal, self._seed, self._on_progress, self._pool = changes, goal, seed, on_progress, pool
        self._start, self._seconds = time.monotonic(), seconds
        self._trials: dict[Change, _Trial | None] = {}
        self._ran_out_of_time = False

    def run(self) -> Tuned:
        with contextlib.suppress(_OutOfTime):
            before = self._trial(self._changes.nothing)
            assert before
            self._look_at(before)
            if self._is_likely(before):
                self._confirm()
            # A choice that fails once it has had more fights sends the search back to the ladders.
            for _ in range(_CHOICES):
                if not self._is_likely(before):
                    self._search(before)
                    self._confirm()
                if self._best():
                    break
                self._look_again()
        return self._result()

    def _search(self, before: _Trial) -> None:
        is_too_easy = before.share >= (self._goal.low + self._goal.high) / 2
        ladders = self._changes.harder(before.change) if is_too_easy else self._changes.easier()
        too_easy = self._climb_each(ladders, is_too_easy)
        # Where one step jumps over the goal, a smaller step of another kind may land on it.
        for trial in sorted(too_easy, key=lambda one: one.size):
            if trial is not before and len(self._best()) < _CHOICES:
                self._climb_each(self._changes.harder(trial.change), is_harder=True)

    def _climb_each(self, ladders: Iterable[list[Change]], is_harder: bool) -> list[_Trial]:
        """Return the nearest change that is too easy, for each ladder that has none that fits."""
        found = []
        for ladder in ladders:
            if self._is_time_to_confirm():
                break
            best = list(filter(self._is_likely, self._best()))
            smallest = min((one.size for one in best), default=inf)
            limit = best[-1].size - 0.5 if len(best) == _CHOICES else smallest + _LARGER_BY
            too_easy = self._climb([one for one in ladder if self._changes.size(one) <= limit], is_harder)
            found += [too_easy] if too_easy else []
        return found

    def _is_time_to_confirm(self) -> bool:
        is_time = self._share_of_time_used > _SHARE_FOR_SEARCHING and any(map(self._is_likely, self._best()))
        self._ran_out_of_time |= is_time
        return is_time

    def _climb(self, ladder: list[Change], is_harder: bool) -> _Trial | None:
        """Take ever longer steps until one goes too far, and then halve what is left."""
        short, over, too_easy = -1, len(ladder), None
        # Rungs of one size are picks from a bestiary, which are best halved from the start.
        has_gone_too_far = len({self._changes.size(one) for one in ladder}) == 1
        while short + 1 < over and not self._is_time_to_confirm():
            rung = (short + over) // 2 if has_gone_too_far else min(short + max(short, 1), over - 1)
            trial = self._trial(ladder[rung])
            if trial is None:
                ladder, over = ladder[:rung] + ladder[rung + 1 :], over - 1
                continue
            self._look_at(trial)
            is_too_easy = trial.share >= (self._goal.low + self._goal.high) / 2
            if self._is_likely(trial):
                smaller = [one for one in ladder[short + 1 : rung] if self._changes.size(one) < trial.size]
                self._climb(smaller[-1:], is_harder)
                return None
            too_easy = trial if is_too_easy else too_easy
            if is_too_easy == is_harder:
                short = rung
            else:
                over, has_gone_too_far = rung, True
        return too_easy

    def _trial(self, change: Change) -> _Trial | None:
        if change not in self._trials:
            made = self._changes.made(change)
            size = self._changes.size(change)
            self._trials[change] = made and _Trial(change, size, made[0], Scenario.of_encounter(made[1]))
        return self._trials[change]

    def _look_at(self, trial: _Trial) -> None:
        """Play for as long as the change looks like meeting the goal, and it is not yet likely that it does."""
        goal = self._goal
        while trial.fights < _LONGEST_LOOK:
            if trial.fights:
                chance = self._chance(trial)
                # A few fights cannot make a narrow goal likely, so the bar is set by a change that is right on it.
                ideal = _chance_between(goal, trial.fights * (goal.low + goal.high) / 2, trial.fights)
                if chance < ideal * (_WORTH_A_SECOND_LOOK if trial.fights == _FIRST_LOOK else _WORTH_MORE):
                    return
                if chance > _LIKELY and trial.fights >= _SECOND_LOOK:
                    return
            self._play(trial, max(_FIRST_LOOK, trial.fights // 2))

    def _look_again(self) -> None:
        """A short look can miss a change that fits, so the nearest get a longer one."""
        for trial in sorted(self._played(), key=self._chance, reverse=True)[:_CHOICES]:
            self._play(trial, _SECOND_LOOK)
        self._confirm()

    def _confirm(self) -> None:
        """Give more fights to the best choices. The first gets most, since it is the one that is usually taken."""
        while unsettled := [
            (one.fights * (place + 1) ** 2, place) for place, one in enumerate(self._best()) if self._is_unsettled(one)
        ]:
            trial = self._best()[min(unsettled)[1]]
            self._play(trial, max(trial.fights // 4, 2 * _FIRST_LOOK))

    def _is_unsettled(self, trial: _Trial) -> bool:
        return trial.fights < _ENOUGH or (trial.fights < _MOST_FIGHTS and self._chance(trial) < _SURE)

    def _chance(self, trial: _Trial) -> float:
        return _chance_between(self._goal, trial.wins, trial.fights)

    def _fits(self, trial: _Trial) -> bool:
        return trial.fights > _FIRST_LOOK and self._goal.low <= trial.share < self._goal.high

    def _is_likely(self, trial: _Trial) -> bool:
        return self._fits(trial) and (self._chance(trial) > _LIKELY or trial.fights >= _LONGEST_LOOK)

    def _played(self) -> list[_Trial]:
        return [one for one in self._trials.values() if one and one.fights]

    def _best(self) -> list[_Trial]:
        """A change on the edge of the goal is ranked as if it were larger. One that adds no kind always has a place."""
        ranked = sorted(filter(self._fits, self._played()), key=lambda one: one.size + 5 * (1 - self._chance(one)))
        same_kinds = next((place for place, one in enumerate(ranked) if not self._changes.adds_a_kind(one.change)), 0)
        return ranked[:_CHOICES] if same_kinds < _CHOICES else [*ranked[: _CHOICES - 1], ranked[same_kinds]]

    @property
    def _share_of_time_used(self) -> float:
        return (time.monotonic() - self._start) / self._seconds

    def _play(self, trial: _Trial, fights: int) -> None:
        end, jobs = trial.fights + fights, system.cores()
        parts = [range(trial.fights + first, end, jobs) for first in range(min(jobs, fights))]
        tasks = [self._pool.submit(_count_wins, trial.change, trial.scenario, self._seed, part) for part in parts]
        while True:
            played = self._played()
            self._on_progress(
                Progress(min(self._share_of_time_used, 1), len(played), sum(one.fights for one in played))
            )
            # Ctrl-C in the middle of this could leave one of the pool's locks held, and the pool would never stop.
            with system.interrupts_blocked():
                if not wait(tasks, 0.1).not_done:
                    break
            if self._share_of_time_used >= 1:
                break
        try:
            for part, task in zip(parts, tasks, strict=True):
                if task.done():
                    trial.wins, trial.fights = trial.wins + task.result(), trial.fights + len(part)
        except Exception as error:
            raise failure_of(error) from None
        if self._share_of_time_used >= 1:
            self._ran_out_of_time = True
            raise _OutOfTime

    def _result(self) -> Tuned:
        def choice(trial: _Trial) -> Choice:
            return Choice(self._changes.describe(trial.change), trial.document.text, trial.wins, trial.fights)

        goal, played, best = self._goal, self._played(), self._best()
        problem = ""
        if not best:
            within = f" in {self._seconds:g} seconds" if self._ran_out_of_time else ""
            problem = f"No change to the foes was found{within} that makes this fight {goal.name} ({goal.span} wins)."
            problem += " A longer search may find one: `--seconds`, or `m` in the builder." * self._ran_out_of_time
            if played:
                nearest = min(played, key=lambda one: (max(goal.low - one.share, one.share - goal.high), one.size))
                problem += f" The nearest is {choice(nearest).what}. {choice(nearest).forecast}."
        return Tuned(choice(played[0]) if played else None, list(map(choice, best)), problem, self._ran_out_of_time)


# The rest of this file runs in the workers.

_simulators: dict[Change, Simulator] = {}


def _count_wins(change: Change, scenario: Scenario, seed: int, fight_numbers: range) -> int:
    """Return how many of these fights the heroes win."""
    simulator = _simulators.pop(change) if change in _simulators else Simulator(scenario, seed)
    _simulators[change] = simulator
    if len(_simulators) > 2 * _CHOICES:
        del _simulators[next(iter(_simulators))]
    side = scenario.heroes_side or ""
    before = simulator.tally.wins[side]
    for number in fight_numbers:
        simulator.play(number)
    return simulator.tally.wins[side] - before
