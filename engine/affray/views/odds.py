"""Turns odds into words, charts and JSON."""

from fractions import Fraction
from typing import Any

from affray.base.text import bar, columns, number, percent
from affray.commands.odds import CommandOdds
from affray.fight.questions import Odds
from affray.views.chances import Figure

_BAR_WIDTH = 24
_LONGEST_FRACTION = 24
_LEAST_SHOWN = Fraction(1, 2000)


def figures_of(odds: Odds, label: str) -> tuple[Figure, ...]:
    """Return the odds as they are shown beside an answer."""

    def figure(chance: Fraction) -> str:
        # A sample cannot show that something is certain or impossible.
        return f"~{min(max(round(100 * chance), 1), 99)}%" if odds.samples else percent(chance)

    facts = [] if odds.hit is None else [Figure(label, figure(odds.hit))]
    if odds.unit in ("damage", "healing") or (odds.hit is None and odds.amounts):
        facts.append(Figure("avg", f"{'~' if odds.samples else ''}{float(odds.mean):.1f}"))
    if odds.fells:
        facts.append(Figure("fells", figure(odds.fells)))
    return tuple(facts)


def success_label(odds: Odds, verb: str) -> str:
    return "hit" if odds.unit == "damage" or verb in ("attack", "autopilot") else "succeeds"


def odds_line(found: CommandOdds, verb: str) -> str:
    rows = []
    for defense, odds in found.rows.items():
        text = " ".join(f"{one.label} {one.value}" for one in figures_of(odds, success_label(odds, verb)))
        rows.append(f"against {defense}, {text}" if defense else text)
    return ". ".join((f"{found.actor}: {'; '.join(rows)}", *_caveats(found.overall)))


def _caveats(odds: Odds) -> list[str]:
    if odds.samples:
        return [f"The dice can fall in too many ways to count, so these are estimates from {odds.samples:,} tries"]
    return [f"A roll that can repeat forever is followed for at least {odds.depth} more rolls"] if odds.depth else []


def odds_report(found: CommandOdds, verb: str) -> list[str]:
    chances: list[tuple[str, Fraction]] = []
    for defense, odds in found.rows.items():
        label = success_label(odds, verb)
        if odds.hit is not None:
            chances.append((f"{label} against {defense}" if defense else label, odds.hit))
        if odds.fells and not defense:
            chances.append(("fells", odds.fells))
    if None not in found.rows:
        chances.append(("hit against the safest each time", found.overall.hit or Fraction()))
    is_exact = not _caveats(found.overall)
    lines = _chart(chances, Fraction(1), is_exact)
    odds = found.rows.get(None, Odds(None))
    if odds.amounts:
        amounts = [("none" if amount is None else number(amount), chance) for amount, chance in _in_order(odds)]
        lines += ["", f"{odds.unit.capitalize()}, {float(odds.mean):.2f} on average"]
        if not is_exact:
            amounts = [(amount, chance) for amount, chance in amounts if chance >= _LEAST_SHOWN]
        lines += _chart(amounts, max(odds.amounts.values()), is_exact)
    return [*lines, "", *note] if (note := _caveats(found.overall)) else lines


def _chart(chances: list[tuple[str, Fraction]], full: Fraction, is_exact: bool) -> list[str]:
    # A fraction with hundreds of digits is unreadable, so only the JSON has it.
    exact = is_exact and all(chance.denominator < 10**_LONGEST_FRACTION for _, chance in chances)
    return columns(
        ("", label, f"{float(chance):6.1%}", str(chance) if exact else "", bar(chance / full, _BAR_WIDTH))
        for label, chance in chances
    )


def _in_order(odds: Odds) -> list[tuple[int | None, Fraction]]:
    return sorted(odds.amounts.items(), key=lambda item: (item[0] is not None, item[0]))


def odds_json(found: CommandOdds, verb: str, has_defenses: bool) -> dict[str, Any]:
    rows = []
    for defense, odds in found.rows.items():
        row: dict[str, Any] = {"defense": defense, "hit": None if odds.hit is None else str(odds.hit)}
        if odds.amounts:
            row[odds.unit] = {
                "none" if amount is None else str(amount): str(chance) for amount, chance in _in_order(odds)
            }
        elif verb == "attack" and not has_defenses:
            row["damage"] = {"0": "1"}
        if odds.depth:
            row["depth"] = odds.depth
        if odds.samples:
            row["samples"] = odds.samples
        rows.append(row)
    return {"odds": rows, "actor": found.actor}
