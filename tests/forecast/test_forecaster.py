"""The forecast that a screen polls."""

import multiprocessing

from tests.support.fights import Fight
from tests.support.hosts import until


def finished(seat):
    return until(lambda: (forecast := seat.forecast()).running is False and forecast, 120)


def test_a_change_starts_a_new_forecast_in_the_same_workers_and_leaving_ends_them():
    fight, others = Fight("kill bandit 1; kill bandit 2", dice="auto"), set(multiprocessing.active_children())
    try:
        before, workers = finished(fight.seat), set(multiprocessing.active_children()) - others
        fight.do("damage brute 5")
        after = finished(fight.seat)
        assert (before.played, after.played) == (before.fights, after.fights) and before.headline != after.headline
        assert workers and set(multiprocessing.active_children()) - others == workers
    finally:
        fight.seat.drop_forecast()
    until(lambda: not any(worker.is_alive() for worker in workers))


def test_a_what_if_that_is_refused_leaves_the_forecast_in_sight():
    seat = Fight("kill bandit 1; kill bandit 2", dice="auto").seat
    try:
        verdict = until(lambda: "Wins for" in (found := seat.forecast("add wolf").verdict) and found)
        assert verdict.startswith("That cannot be tried: There is no `wolf`")
    finally:
        seat.drop_forecast()
