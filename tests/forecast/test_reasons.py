"""When a forecast stops, and how it shows its reasons."""

import tomllib
from collections import defaultdict
from math import exp, lgamma, log

import pytest

from affray.forecast.certainty import fights_to_play, margin
from tests.support.fights import LISTED, affray, write


def fighter(name, hp, damage, more=""):
    weapon = f'{{name = "Axe", bonus = 4, damage = "{damage}"}}'
    return f'[[combatant]]\nname = "{name}"\nhp = {hp}\nweapon = {weapon}\n{more}\n'


ANA = f'rules = "d20"\n{LISTED}' + fighter("Ana", 20, "1d8", "hero = true")
EVEN = ANA + fighter("Rat", 1, "1") + fighter("Orc", 14, "1d8")


def coverage(share):
    """Return the exact chance that the figure at which a forecast stops is within its margin of the true share."""

    def chances(more):
        for wins in range(more + 1):
            ways = lgamma(more + 1) - lgamma(wins + 1) - lgamma(more - wins + 1)
            if (chance := exp(ways + wins * log(share) + (more - wins) * log(1 - share))) > 1e-7:
                yield wins, chance

    waiting, covered = defaultdict(lambda: defaultdict(float), {0: {0: 1.0}}), 0
    while waiting:
        fights = min(waiting)
        for wins, chance in waiting.pop(fights).items():
            wanted = fights_to_play([wins], fights)
            if wanted == fights:
                covered += chance * (abs(wins / fights - share) <= margin(wins, fights))
            for more, then in chances(wanted - fights) if wanted > fights and chance > 1e-7 else ():
                waiting[wanted][wins + more] += chance * then
    return covered


@pytest.mark.parametrize("share", [0.5, 0.65, 0.8, 0.88, 0.92, 0.95, 0.965, 0.99])
def test_the_margin_at_which_it_stops_covers_the_truth_95_times_in_100(share):
    assert coverage(share) >= 0.95


def test_it_stops_once_it_is_sure_at_the_same_place_whatever_the_jobs():
    runs = [
        affray("simulate", write(ANA + fighter("Orc", 9, "1d8")), "--seed", 1, "--jobs", jobs, "--json").json
        for jobs in (1, 2)
    ]
    assert runs[0] == runs[1]
    assert (130 < runs[0]["fights"] < 1000, runs[0]["margin"]["party"] <= 0.03) == (True, True)


def simulated(*flags, text=EVEN):
    return affray("simulate", write(text), "--seed", 1, "--jobs", 1, "--fights", 150, *flags)


def test_a_what_if_is_played_on_the_same_dice():
    same, easier = (simulated("--vs", line, "--json").json for line in ("say Hello", "kill orc"))
    assert (same["versus"]["wins"], same["versus"]["difference"]) == (same["wins"], 0)
    assert easier["versus"]["difference"] > easier["versus"]["difference_margin"] > 0
    assert "did you mean" in simulated("--vs", "kil orc").err
    assert "nothing to compare" in simulated("--vs", "undo").err


def test_it_names_the_foe_or_the_special_that_matters_most():
    assert "What matters most is Orc." in " ".join(simulated("--why").out.split())
    gaze = '[[combatant.special]]\nname = "Gaze"\nwhen = "turn start"\ntargets = "enemies"\ndo = "damage target 30"'
    matters = simulated("--why", "--json", text=ANA + fighter("Orc", 14, "1", gaze)).json["matters"]
    assert [one["without"] for one in matters] == ["Orc's Gaze"]


@pytest.mark.parametrize(("outcome", "said"), [("win", "The party won"), ("loss", "The party lost")])
def test_a_typical_fight_is_kept_as_an_ordinary_save(outcome, said):
    assert "affray replay" in simulated("--keep", outcome, "--save", "kept.jsonl").err
    assert said in affray("export", "kept.jsonl", "--recap").out


@pytest.mark.parametrize(("hp", "goal", "is_more"), [(6, "hard", True), (45, "fair", False)])
def test_tuning_changes_the_health_of_a_lone_boss(hp, goal, is_more):
    boss = write(ANA + fighter("Orc", hp, "1d8"))
    choices = (affray("tune", boss, "--to", goal, "--counts-only", "--seed", 1, "--choice", n) for n in (1, 2))
    tuned = next(one.out for one in choices if "count" not in one.out)
    assert (tomllib.loads(tuned)["combatant"][1]["hp"] > hp) is is_more


def test_a_crawl_in_which_nobody_can_be_got_at_is_no_win_and_has_no_fight_to_keep():
    door = 'map = "..+.."\n[[door]]\nat = "c1"\nlocked = true\n'
    text = (
        ANA.replace("[house_rules]", f"{door}[house_rules]")
        + 'at = "a1"\n'
        + fighter("Orc", 9, "1", 'at = "e1"\naware = true')
    )
    result = affray("simulate", write(text), "--fights", 5, "--jobs", 1, "--json", "--keep", "win")
    assert ('"draws": 5' in result.out, "Neither side can finish" in result.err) == (True, True)
