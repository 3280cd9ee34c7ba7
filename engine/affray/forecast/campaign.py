"""The forecast of linked fights: which ones follow, and in which the party is likely to break."""

from collections.abc import Callable, Sequence
from typing import Any

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.text import columns, percent
from affray.encounter.links import linked_path
from affray.encounter.party import party_after
from affray.encounter.reader import read_for_party
from affray.fight.state import Encounter
from affray.forecast.certainty import margin
from affray.forecast.simulation import Scenario
from affray.forecast.tally import Tally

_PLANS = ("With no rest", "With a rest after each fight")


def later_fights(first: Encounter, scenario: Scenario, warn: Callable[[str], object]) -> tuple[Encounter, ...]:
    """Read the encounters that follow, by the first link of each. A loop of links is followed once."""
    party = party_after(scenario.sample, "")
    if not party.heroes:
        raise AffrayError("A campaign needs a party; give someone `hero = true`, or add --party FILE")
    if not first.then:
        raise AffrayError(f'{first.title} names no next fight; give it `then = "FILE"`, or leave out --campaign')
    later: dict[str, Encounter] = {}
    links = first.then
    while links and links[0] not in later and len(later) < limits.CAMPAIGN:
        encounter = read_for_party(linked_path(links[0]), party, warn)
        if (encounter.title, encounter.then) == (first.title, first.then):
            break
        later[links[0]], links = encounter, encounter.then
    return tuple(later.values())


def _breaks(tally: Tally, place: int) -> int:
    return (tally.cleared[place - 1] if place else tally.fights) - tally.cleared[place]


def _verdict(titles: Sequence[str], tally: Tally) -> str:
    through, worst = tally.cleared[len(titles) - 1], max(range(len(titles)), key=lambda place: _breaks(tally, place))
    spread = 100 * margin(through, tally.fights)
    said = f"the party gets through in {percent(through / tally.fights)} ±{spread:.1f} of evenings"
    if not _breaks(tally, worst):
        return f"{said}."
    return f"{said}, and is likeliest to break in {titles[worst]} ({percent(_breaks(tally, worst) / tally.fights)})."


def campaign_verdicts(titles: Sequence[str], tallies: Sequence[Tally]) -> list[str]:
    return [f"{plan}, {_verdict(titles, tally)}" for plan, tally in zip(_PLANS, tallies, strict=False)]


def campaign_tables(titles: Sequence[str], tallies: Sequence[Tally]) -> list[str]:
    lines = []
    for plan, tally in zip(_PLANS, tallies, strict=False):
        rows = [("", "breaks here", "still going", "heroes alive")]
        for place, title in enumerate(titles):
            won = tally.cleared[place]
            shares = (f"{percent(count / tally.fights):>4}" for count in (_breaks(tally, place), won))
            rows.append(
                (
                    f"{place + 1} {title}",
                    next(shares),
                    next(shares),
                    f"{tally.survivors[place] / won:.1f}" if won else "",
                )
            )
        lines += ["", plan, *(f"  {line}" for line in columns(rows))]
    return lines


def campaign_json(titles: Sequence[str], tallies: Sequence[Tally], seed: int) -> dict[str, Any]:
    def plan(tally: Tally) -> dict[str, Any]:
        fights = [
            {"title": title, "breaks": _breaks(tally, place), "wins": tally.cleared[place]}
            for place, title in enumerate(titles)
        ]
        return {"evenings": tally.fights, "fights": fights, "verdict": _verdict(titles, tally)}

    return {"seed": seed, **dict(zip(("without_rests", "with_rests"), map(plan, tallies), strict=False))}
