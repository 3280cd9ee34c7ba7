"""`affray simulate`."""

import os
import re
import signal
import subprocess
import sys
from fractions import Fraction
from functools import cache
from pathlib import Path

import icepool
import pytest
from icepool import d6

from tests.support.encounters import BS
from tests.support.exact_dice import HITS, bs_roll
from tests.support.fights import (
    AFFRAY,
    BANDITS,
    KILL,
    KIRA,
    LISTED,
    ROOT,
    SKIRMISH,
    WINDOWS,
    Fight,
    affray,
    is_running,
    write,
)
from tests.support.hosts import until
from tests.support.plugins import BRAWL, install
from tests.support.terminal import Terminal

DUEL = """rules = "destiny"
[[combatant]]
name = "Moss"
hero = true
destiny = 0
body = 2
grace = 3
mind = 3
courage = 2
[[combatant]]
name = "Thug"
body = 3
"""


def first_wins(mine, theirs, my_health, their_health):
    """The exact chance that whoever strikes first wins a duel, given each one's damage."""

    def chances(die):
        return [(amount, die.probability(amount)) for amount in die.outcomes()]

    @cache
    def wins(me, them):
        total = Fraction()
        for dealt, chance in chances(mine):
            for taken, also in chances(theirs):
                if dealt >= them:
                    total += chance * also
                elif (dealt or taken) and taken < me:
                    total += chance * also * wins(me - taken, them - dealt)
        return total / (1 - mine.probability(0) * theirs.probability(0))

    return wins(my_health, their_health)


def one_job(*arguments):
    """Workers are slow to start, so only the tests that are about them start them."""
    return affray("simulate", *arguments, "--jobs", 1)


def agrees(encounter, side, exact, fights=4000):
    result = one_job(write(encounter), "--fights", fights, "--seed", 1, "--json").json
    assert result["fights"] == fights == sum(result["wins"].values()) + result["draws"]
    assert 0.1 < exact < 0.9
    return abs(result["wins"][side] / fights - exact) < 3.5 * (exact * (1 - exact) / fights) ** 0.5


def test_a_destiny_duel_agrees_with_its_exact_solution():
    assert agrees(DUEL, "party", first_wins(2 @ HITS, 3 @ HITS, 4, 5))


def test_a_bs_duel_agrees_with_its_exact_solution():
    duel = f'rules = "bs"\n{LISTED}[[combatant]]\nname = "A"\nside = "a"\nhp = 4\n[[combatant]]\nname = "B"\nhp = 6\n'
    punch = icepool.map(lambda a, d: a > d, bs_roll(-4), bs_roll(-4)).if_else(d6 - 1, 0)
    assert agrees(duel, "a", first_wins(punch, punch, 4, 6))


def test_a_grit_duel_agrees_with_its_exact_solution():
    duel = f'{LISTED}[[combatant]]\nname = "A"\nside = "a"\n{{0}}[[combatant]]\nname = "B"\n{{0}}'
    # With bare hands and no armor, every defense is one d8 at or under the attack.
    blow = (icepool.d8 > icepool.d8).if_else(1, 0)
    assert agrees(duel.format('minion = true\ngrit = "d8"\ndeft = "d8"\n'), "a", first_wins(blow, blow, 1, 1))


def test_the_same_seed_gives_the_same_result_whatever_the_jobs():
    def result(seed, jobs):
        return affray("simulate", "sunken-bell", "--fights", 30, "--seed", seed, "--jobs", jobs, "--json").json

    assert result(1, 1) == result(1, 3)
    assert result(1, 1)["rounds"] != result(2, 1)["rounds"]


def test_a_save_is_played_on_from_its_open_question_or_from_an_earlier_action():
    Fight(
        "set thug health 1; set moss health 1; next; attack moss; roll 1 1 1; next; attack thug", DUEL, save="a.jsonl"
    )
    before = Path("a.jsonl").read_bytes()
    now, then = (one_job("a.jsonl", "--fights", 300, "--seed", 1, "--json", *at).json for at in ((), ("--at", 1)))
    assert min(map(int, now["rounds"])) == 2
    assert then["wins"]["party"] > 240 > now["wins"]["party"] > 130
    assert Path("a.jsonl").read_bytes() == before


def test_a_fight_that_cannot_end_is_a_draw():
    walled = 'map = ".#."\n' + KIRA + 'at = "a1"\n' + BANDITS.replace("count = 2", 'at = "c1"')
    result = one_job(write(walled), "--fights", 4)
    assert "A stalemate: 100% of fights have no winner." in result.out


def test_the_report_has_a_verdict_margins_heroes_a_chart_and_the_tactics():
    out = " ".join(one_job(write(DUEL), "--fights", 200, "--seed", 1).out.split())
    assert out.startswith("A deadly fight. Wins for party: ")
    assert all(
        words in out for words in ("±", "Moss drops", "dies", "Ends in round", "█", "if careless", "weakens the other")
    )


def test_a_fight_that_is_over_gets_no_statistics():
    Fight("kill thug", DUEL, save="a.jsonl")
    assert one_job("a.jsonl", "--fights", 5).out == "Only one side is up: party\n"


def test_ruthless_foes_kill_the_fallen_even_in_a_fight_that_they_lose():
    def pip_dies(*flags):
        return one_job("old-bridge", "--fights", 60, "--seed", 1, "--json", *flags).json["heroes"]["Pip"]["dies"]

    assert pip_dies("--ruthless") > pip_dies()


@pytest.mark.parametrize(
    ("arguments", "status", "saying"),
    [
        (["--fights", "0"], 2, "from 1 to"),
        (["--jobs", "many"], 2, "from 1 to"),
        (["--at", "1"], 1, "this is an encounter"),
    ],
)
def test_bad_flags_are_named(arguments, status, saying):
    result = affray("simulate", write(SKIRMISH), *arguments)
    assert (result.status, saying in result.err) == (status, True)


def test_one_side_and_a_rule_that_refuses_are_explained():
    assert "needs two sides" in affray("simulate", write(KIRA)).err
    assert "limited to 1,000 dice" in affray("simulate", write(DUEL + 'conditions = ["huge +999"]')).err


def test_one_job_starts_no_process(monkeypatch):
    monkeypatch.setattr("multiprocessing.process.BaseProcess.start", lambda _: pytest.fail("a process was started"))
    assert one_job(write(DUEL), "--fights", 5, "--json").json["fights"] == 5


def test_what_a_rule_set_prints_stays_out_of_the_report(monkeypatch):
    name = install(monkeypatch, BRAWL.replace("    play.score(False)", "    print('Ow'), play.score(False)"), "Brawl")
    path = write(f'rules = "{name}"\n[[combatant]]\nname = "Ann"\nhero = true\n[[combatant]]\nname = "Og"\n')
    assert affray("simulate", path, "--fights", 9, "--jobs", 1, "--json").json["attacks"] > 0


@pytest.mark.parametrize("jobs", [1, 2])
def test_it_shows_progress_and_ctrl_c_prints_what_it_has(jobs):
    with Terminal("simulate", write(BS.replace("200", "9")), "--fights", 10**8, "--jobs", jobs) as terminal:

        def has_played_a_fight():
            terminal.read(0.02)
            return re.search("[1-9][0-9,]* of 100,000,000 fights", terminal.text)

        until(has_played_a_fight)
        terminal.send("\x03")
        assert terminal.wait_for_exit() == 130
        assert b"Stopped after" in terminal.received
        assert b"Ends in round" in terminal.received


ENDLESS_FIGHTS = """
import os, pathlib, affray.forecast.simulation

def simulate(*_):
    pathlib.Path(f"playing-{os.getpid()}").touch()
    while True:
        pass

affray.forecast.simulation.simulate = simulate
"""
"""Loaded by each worker, this stands in for a fight so large that the worker never gets to report."""


@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="watches the workers through /proc")
@pytest.mark.parametrize("ending", [KILL] if WINDOWS else [signal.SIGTERM, signal.SIGHUP, KILL])
def test_workers_end_with_their_parent_even_in_the_middle_of_a_fight(ending):
    def running_workers():
        return list(filter(is_running, (int(path.name.removeprefix("playing-")) for path in Path().glob("playing-*"))))

    write(ENDLESS_FIGHTS, "site/sitecustomize.py")
    command = [*AFFRAY, "simulate", write(DUEL), "--jobs", "2"]
    with Path("errors").open("w") as errors:
        parent = subprocess.Popen(command, env=os.environ | {"PYTHONPATH": "site"}, stderr=errors)
    try:
        until(lambda: len(running_workers()) == 2, seconds=60)
        parent.send_signal(ending)
        until(lambda: parent.poll() is not None and not running_workers())
        assert Path("errors").read_text() == ""
    finally:
        parent.kill()
        parent.wait()
        for pid in running_workers():
            os.kill(pid, KILL)


def test_a_worker_that_is_killed_is_reported():
    write(ENDLESS_FIGHTS.replace("pass", "os._exit(9)"), "site/sitecustomize.py")
    command = [*AFFRAY, "simulate", write(DUEL), "--jobs", "2"]
    done = subprocess.run(command, env=os.environ | {"PYTHONPATH": "site"}, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (1, "The fight cannot be played out: a worker hit a bug, or was killed\n")


def test_workers_import_nothing_from_the_current_folder():
    write("open('imported', 'w')", "multiprocessing.py")
    assert affray("simulate", write(DUEL), "--fights", 4, "--json").json["fights"] == 4
    assert not Path("imported").exists()


def test_a_program_that_abandons_a_forecast_still_exits():
    program = f"""
from affray import read_encounter
from affray.forecast.simulation import Scenario
from affray.forecast.workers import Forecast
forecast = Forecast(Scenario.of_encounter(read_encounter({str(write(DUEL))!r})), 10**9)
forecast.collect()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_app_plays_a_forecast_on_a_real_terminal():
    with Terminal("run", write(DUEL)) as terminal:
        terminal.wait_for("Moss")
        terminal.send("F")
        terminal.wait_for("Wins for party")
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
        assert b"Traceback" not in terminal.received


def test_careless_heroes_get_a_figure_of_their_own():
    result = affray("simulate", ROOT / "tests/tactics/fights/doorway.toml", "--fights", 150, "--seed", 1, "--json").json
    careless = result["careless"]
    assert careless["fights"] == 50
    assert careless["wins"] / 50 < result["wins"]["party"] / 150 - 0.2
    assert f"{2 * careless['wins']}% if they are careless" in result["verdict"]


def test_it_names_what_it_never_used_and_says_only_what_bears_on_the_fight():
    specials = 'special = [{ name = "Hum", do = "say Hmm" }, { name = "Stomp", do = "damage target 3", uses = 1 }]\n'
    result = affray("simulate", write(DUEL + specials), "--fights", 40, "--seed", 1, "--json").json
    assert result["unused"] == ["Thug's Hum"]
    assert "never used Thug's Hum" in result["verdict"]
    assert not any(words in result["tactics"] for words in ("narrow place", "area", "Destiny", "draw"))
