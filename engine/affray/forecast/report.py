"""Turns a forecast's tally into words, charts and JSON."""

from collections import Counter
from collections.abc import Sequence
from math import ceil, hypot
from typing import Any

from affray.base.text import bar, columns, join_words, percent, shortened
from affray.battlefield.board import board_of
from affray.battlefield.grid import is_square
from affray.effects.meaning import is_like_a_weapon
from affray.effects.reinforcements import is_contested
from affray.fight.play import Fighter
from affray.fight.state import name_of_ability
from affray.fight.turns import outcome_text
from affray.forecast.certainty import difference, margin
from affray.forecast.grades import grade_of
from affray.forecast.offers import unused
from affray.forecast.play_out import ROUND_CAP
from affray.forecast.simulation import Scenario
from affray.forecast.tally import FIGHTS_TO_COMPARE, Tally
from affray.forecast.workers import Forecast
from affray.history.run_action import play_for
from affray.ruleset.registry import load_rules
from affray.ruleset.tactics import Tactics
from affray.tactics.ratings import SHOT
from affray.views.chances import ForecastView, Section

_FIGHTS_FOR_A_GRADE = 30
"""A forecast of fewer fights than this gets no grade."""
_MOST_UNUSED = 8
_CHART_ROWS = 7
_BAR_WIDTH = 8


def forecast_view(forecast: Forecast, tally: Tally | None = None) -> ForecastView:
    """A `tally` stands in for the forecast's own."""
    scenario, tally = forecast.scenario, tally or forecast.tally
    if _outcome_if_over(forecast):
        return ForecastView(0, 0, forecast.running, _outcome_if_over(forecast))
    if not tally.fights:
        return ForecastView(
            0, forecast.fights, forecast.running, "Playing it out" if forecast.running else "No fight was finished"
        )
    wins = [
        (
            side,
            f"{percent(tally.wins[side] / tally.fights):>4}",
            _margin_text(tally.wins[side], tally),
            _survivors_text(side, tally),
        )
        for side in scenario.sides
    ]
    if forecast.careless.fights and scenario.heroes_side:
        wins.insert(scenario.sides.index(scenario.heroes_side) + 1, _careless_row(forecast))
    if tally.draws:
        wins.append(("draw", f"{percent(tally.draws / tally.fights):>4}", "", ""))
    heroes = [
        (name, f"drops {percent(drops):>4}", f"dies {percent(dies):>4}")
        for name, drops, dies in _fates(scenario, tally)
    ]
    falls = [
        (_place_text(place), f"{percent(count / tally.fights):>4}") for place, count in _falls(tally)[:_CHART_ROWS]
    ]
    tables: dict[str, Sequence[Sequence[str]]] = {"Wins": wins, "Heroes": heroes, "Where the party falls": falls}
    tables["Wins without"] = [
        (shortened(name, 28), _points(by, give)) for name, by, give in _matters(forecast)[:_CHART_ROWS]
    ]
    tables["Ends in round"] = _chart(tally)
    sections = tuple(Section(title, tuple(columns(rows))) for title, rows in tables.items() if rows)
    headline = _headline(scenario, tally)
    return ForecastView(
        tally.fights,
        forecast.fights,
        forecast.running,
        headline,
        _verdict(forecast, tally),
        sections,
        tactics(forecast, tally),
    )


def forecast_json(forecast: Forecast, seed: int) -> dict[str, Any]:
    scenario, tally = forecast.scenario, forecast.tally
    return {
        "fights": tally.fights,
        "wins": {side: tally.wins[side] for side in scenario.sides},
        "draws": tally.draws,
        "attacks": tally.attacks,
        "margin": {side: round(margin(tally.wins[side], tally.fights), 4) for side in scenario.sides},
        "rounds": {str(number): count for number, count in sorted(tally.rounds.items())},
        "heroes": {name: {"drops": drops, "dies": dies} for name, drops, dies in _fates(scenario, tally)},
        "round_cap": ROUND_CAP,
        "seed": seed,
        "verdict": _verdict(forecast, tally) if tally.fights else "",
        "tactics": tactics(forecast, tally),
        "careless": {"fights": forecast.careless.fights, "wins": forecast.careless.wins[scenario.heroes_side or ""]},
        "unused": _unused(forecast, tally),
        "unreached": _unreached(scenario, tally),
        "falls": dict(_falls(tally)),
        "matters": [
            {"without": name, "difference": by, "margin": round(give, 4)} for name, by, give in _matters(forecast)
        ],
        **_versus_json(forecast),
    }


def _versus_json(forecast: Forecast) -> dict[str, Any]:
    if (other := forecast.compared) is None:
        return {}
    sides, (by, give) = forecast.scenario.sides, _difference(forecast, other)
    wins = {side: other.wins[side] for side in sides}
    margins = {side: round(margin(count, other.fights), 4) for side, count in wins.items()}
    found = {"wins": wins, "margin": margins, "difference": by, "difference_margin": round(give, 4)}
    return {"versus": {"command": forecast.versus, "fights": other.fights, **found}}


def _difference(forecast: Forecast, other: Tally) -> tuple[float, float]:
    return difference(forecast.tally.won, other.won, min(other.fights, FIGHTS_TO_COMPARE))


def _points(by: float, give: float) -> str:
    return f"{100 * by:+.0f} ±{ceil(100 * give)}"


def _matters(forecast: Forecast) -> list[tuple[str, float, float]]:
    """Return each foe or special whose absence clearly moves the heroes' figure, the furthest first."""
    found = ((name, *_difference(forecast, forecast.tally_of(name))) for name in forecast.suspects)
    return sorted((one for one in found if abs(one[1]) > one[2]), key=lambda one: -abs(one[1]))


def _reasons(forecast: Forecast) -> list[str]:
    scenario, sentences = forecast.scenario, []
    if other := forecast.compared:
        side, (by, give) = scenario.heroes_side or scenario.sides[0], _difference(forecast, other)
        share, doubt = percent(other.wins[side] / other.fights), "" if abs(by) > give else ", which may be only luck"
        sentences.append(
            f"After `{shortened(forecast.versus, 60)}`, wins for {side} are {share}: {_points(by, give)} points{doubt}"
        )
    elif forecast.versus and forecast.running:
        sentences.append(f"Next it tries `{shortened(forecast.versus, 60)}`")
    if matters := _matters(forecast):
        sentences.append(f"What matters most is {matters[0][0]}")
    elif forecast.suspects:
        sentences.append("No one foe or special clearly decides it")
    return sentences


def tactics(forecast: Forecast, tally: Tally) -> str:
    """Describe how the forecast plays this fight, and leave out whatever does not bear on it."""
    scenario, play = forecast.scenario, play_for(forecast.start, None)
    everyone, own = play.present(), load_rules(scenario.fight.rules).tactics
    ground = scenario.fight.map
    has_specials = [effect for one in everyone for effect in one.combatant.effects if effect.when == "use"]
    events = [one for one in play.fight.events if one.is_ready]
    fallen = "Fallen heroes are finished off" if scenario.ruthless else "Nobody aims at the fallen"
    is_a_crawl = scenario.fight.field.fog
    sentences = {
        "The party goes to the nearest room or foe each time. It never rests, but tends its fallen.": is_a_crawl,
        "It takes the keys that it finds, and each hero tries each lock once.": is_a_crawl
        and any(one.locked for one in scenario.fight.field.doors),
        "It finds no secret door.": any(one.secret for one in scenario.fight.field.doors),
        "It leaves the calm alone.": any(one.combatant.calm for one in everyone),
        "Whoever sees no enemy goes to where their side last knew of one.": is_a_crawl,
        "Everyone does what most weakens the other side, or strengthens their own.": True,
        "Those who shoot keep out of reach, unless they hit harder from close by.": ground
        and any(_can_shoot(own, one) for one in everyone),
        "Heroes hold a narrow place if that pays.": ground and scenario.heroes and board_of(ground).narrow(),
        "Nobody attacks the hidden, who are found once nothing else can happen.": any(
            one.combatant.hidden and one.state == "up" for one in everyone
        ),
        "Targets are chosen as if everyone knew whose fall would end more.": any(one.when == "falls" for one in events),
        "Nobody foresees a trap, or an event that comes once.": ground
        and any(one.when in ("enter", "round") for one in events),
        "An area never harms an ally.": ground and any(one.area for one in has_specials),
        "An area catches two enemies, or three if its size is 3 or more.": not ground
        and any(one.area for one in has_specials),
        **{remark: True for one in everyone for remark in own.remarks(one)},
        "Careless heroes only go for the nearest foe, and attack.": forecast.careless.fights,
        f"{fallen}, and a hero who is down when their side loses counts as dead.": tally.deaths.total(),
        f"A fight is a draw if nothing more can happen, or after {ROUND_CAP} rounds.": tally.draws,
    }
    return " ".join(sentence for sentence, bears in sentences.items() if bears)


def _can_shoot(own: Tactics[Any], who: Fighter[Any]) -> bool:
    reaches = [deed.reach for deed in own.deeds(who) if deed.aim == "enemy"]
    reaches += [one.range for one in who.combatant.specials if is_like_a_weapon(one, who)]
    return any((reach or 1) >= SHOT for reach in reaches)


def _unreached(scenario: Scenario, tally: Tally) -> list[str]:
    """Name the foes who were left up every time that the party was still standing at the end."""
    everyone = scenario.fight.combatants
    left = (who for who, count in sorted(tally.left_over.items()) if count == tally.standing_ends)
    return [everyone[who].name for who in left if who < len(everyone)]


def _falls(tally: Tally) -> list[tuple[str, int]]:
    return sorted(tally.falls.items(), key=lambda pair: (-pair[1], pair[0]))


def _place_text(place: str) -> str:
    return f"near {place}" if is_square(place) else place


def _unused(forecast: Forecast, tally: Tally) -> list[str]:
    unreached = {who for who, count in tally.left_over.items() if count == tally.standing_ends}
    play = play_for(forecast.start, None)
    play.set_context(unseen=frozenset(unreached if forecast.start.field.fog else ()))
    return unused(play, tally.used) if tally.fights >= _FIGHTS_FOR_A_GRADE else []


def _careless_row(forecast: Forecast) -> tuple[str, str, str, str]:
    """The main figure plus the difference on the same dice can be surer than the careless fights alone."""
    side, careless, main = forecast.scenario.heroes_side or "", forecast.careless, forecast.tally
    by, give = _difference(forecast, careless)
    within, share = min(
        (margin(careless.wins[side], careless.fights), careless.wins[side] / careless.fights),
        (hypot(give, margin(main.wins[side], main.fights)), min(max(main.wins[side] / main.fights + by, 0), 1)),
    )
    return "  if careless", f"{percent(share):>4}", f"±{100 * within:.1f}", ""


def _is_careless_play_better(forecast: Forecast) -> bool:
    by, give = _difference(forecast, forecast.careless)
    return by > give


def _fates(scenario: Scenario, tally: Tally) -> list[tuple[str, float, float]]:
    """Return each hero's name, with the share of fights in which they drop and in which they die."""
    fights = max(tally.fights, 1)
    return [
        (scenario.fight.combatants[who].name, tally.drops[who] / fights, tally.deaths[who] / fights)
        for who in scenario.heroes
    ]


def _margin_text(count: int, tally: Tally) -> str:
    return f"±{100 * margin(count, tally.fights):.1f}"


def _survivors_text(side: str, tally: Tally) -> str:
    """Say how many of the side are still up, on average, when it wins."""
    return f"{tally.standing[side] / tally.wins[side]:.1f} up" if tally.wins[side] else ""


def _outcome_if_over(forecast: Forecast) -> str:
    """Return the outcome if the fight is already over, or else an empty string."""
    start = forecast.start
    is_a_crawl = start.field.fog and start.party_side in start.sides_up()
    has_more = is_a_crawl and any(start.combatants[who].state == "up" for who in start.aside)
    return "" if has_more or is_contested(play_for(start, None)) else outcome_text(start.sides_up())


def _is_stalemate(tally: Tally) -> bool:
    return 2 * (tally.draws - tally.wipeouts) > tally.fights


def _headline(scenario: Scenario, tally: Tally) -> str:
    if _is_stalemate(tally):
        return f"A stalemate: {percent(tally.draws / tally.fights)} of fights have no winner"
    side = scenario.heroes_side or tally.wins.most_common(1)[0][0]
    share = tally.wins[side] / tally.fights
    grade = grade_of(share) if scenario.heroes else "No heroes fight"
    grade = grade if tally.fights >= _FIGHTS_FOR_A_GRADE else "Too few fights to judge"
    return f"{grade}. Wins for {side}: {percent(share)} {_margin_text(tally.wins[side], tally)}"


def _verdict(forecast: Forecast, tally: Tally) -> str:
    if _outcome_if_over(forecast):
        return f"{_outcome_if_over(forecast)}."
    scenario = forecast.scenario
    sentences = [_headline(scenario, tally)]
    if forecast.careless.fights and not _is_stalemate(tally):
        sentences[0] += f" if they play well, and {_careless_row(forecast)[1].strip()} if they are careless"
        if _is_careless_play_better(forecast):
            sentences.append("The autopilot misjudges this fight, so the party should beat the careless figure")
    sentences += _reasons(forecast)
    if tally.wipeouts >= 0.05 * tally.fights:
        sentences.append(f"Nobody is left standing in {percent(tally.wipeouts / tally.fights)} of fights")
    if not _is_stalemate(tally) and (undecided := tally.draws - tally.wipeouts) >= 0.05 * tally.fights:
        sentences.append(f"Neither side can finish the other in {percent(undecided / tally.fights)} of fights")
    if 0 < tally.fights <= 2 * tally.rounds.total():
        sentences.append(f"Half are over by round {_round_when_won(tally, tally.fights / 2)}")
    for place, count in _falls(tally)[:1]:
        where = _place_text(place) if is_square(place) else f"in {place}"
        sentences.append(f"The party falls most often {where}, in {percent(count / tally.fights)} of crawls")
    if unreached := _unreached(scenario, tally):
        sentences.append(f"The party could not get at {join_words(unreached, 'or', _MOST_UNUSED)}")
    fates = _fates(scenario, tally)
    now_up = {one.name for one in forecast.start.combatants if one.state == "up"}
    if likely := [name for name, drops, _ in fates if drops >= 0.5 and name in now_up]:
        sentences.append(f"Expect {join_words(likely, 'and', 5)} to fall")
    if fates and (worst := max(fates, key=lambda fate: fate[2]))[2] >= 0.05:
        all_alike = len(fates) > 1 and all(dies == worst[2] for _, _, dies in fates)
        sentences.append(f"{'They all die' if all_alike else f'{worst[0]} dies'} in {percent(worst[2])} of fights")
    if left_out := _unused(forecast, tally):
        sentences.append(f"The forecast never used {join_words(left_out, 'or', _MOST_UNUSED)}")
    # Square brackets mark where the app's part of an ability stops.
    texts = ((one.kind, text) for one in forecast.start.combatants for text in one.by_hand)
    by_hand = (f"{'part of ' * (' [' in text)}{kind}'s {name_of_ability(text)}" for kind, text in texts)
    if not_counted := list(dict.fromkeys(by_hand)):
        sentences.append(f"It does not count what the GM plays by hand: {join_words(not_counted, 'and', _MOST_UNUSED)}")
    return ". ".join(sentences) + "."


def _round_when_won(tally: Tally, fights: float) -> int:
    """Return the round by which this many fights have been won."""
    so_far = 0
    for number, count in sorted(tally.rounds.items()):
        so_far += count
        if so_far >= fights:
            return number
    return 0


def _chart(tally: Tally) -> list[tuple[str, ...]]:
    """Return the rows of a bar chart of the rounds in which fights end. The rare long fights share the last row."""
    if not tally.rounds:
        return []
    first, usual = min(tally.rounds), _round_when_won(tally, 0.97 * tally.rounds.total())
    width = ceil((usual - first + 1) / _CHART_ROWS)
    last = (usual - first) // width
    counts = Counter[int]()
    for number, count in tally.rounds.items():
        counts[min((number - first) // width, last)] += count
    rows: list[tuple[str, ...]] = []
    for row in range(last + 1):
        low, high = first + row * width, first + (row + 1) * width - 1
        if row == last and max(tally.rounds) > high:
            label = f"{low}+"
        elif width > 1:
            label = f"{low}-{high}"
        else:
            label = str(low)
        rows.append(
            (label, f"{percent(counts[row] / tally.fights):>4}", bar(counts[row] / max(counts.values()), _BAR_WIDTH))
        )
    return rows
