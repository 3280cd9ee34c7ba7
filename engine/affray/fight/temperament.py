"""A temperament: the habits that the autopilot gives a combatant, in place of its own judgment."""

import re

from affray.base import values
from affray.base.text import closest, fold, join_words, quote_value
from affray.base.values import BadValue, is_nothing, written_as
from affray.battlefield.grid import SQUARE_PATTERN

HOLDS, KEEPS_AWAY, FLEES, GOES_FOR = "holds post", "keeps distance", "flees when hurt", "goes for "
RUNS_FOR = "runs for "
_SPELLINGS = {
    HOLDS: "(holds?|guards?|keeps?)( (its|his|her|their|the|a))? ?(post|ground|position)?",
    KEEPS_AWAY: "keeps?( (its|his|her|their|a))? (distance|away)",
    FLEES: "flees?( (when|if) (hurt|wounded))?",
}


@written_as(values.text)
def _read_habit(raw: object) -> str:
    typed = values.name(raw)
    if quarry := re.fullmatch("(?:goes|go) (?:for|after) (.+)", typed, re.IGNORECASE):
        return GOES_FOR + quarry[1]
    if goal := re.fullmatch(f"(?:runs?|makes?|heads?) (?:for|to) ({SQUARE_PATTERN})", typed.lower()):
        return RUNS_FOR + goal[1]
    for habit, spelling in _SPELLINGS.items():
        if re.fullmatch(spelling, re.sub("[ _-]+", " ", typed), re.IGNORECASE):
            return habit
    near = closest(typed, _SPELLINGS)
    fix = (
        f"did you mean `{near}`?"
        if near
        else f"use {join_words([*_SPELLINGS, GOES_FOR + 'NAME', RUNS_FOR + 'SQUARE'])}"
    )
    raise BadValue(f"is {quote_value(raw)}, which is not a temperament; {fix}")


@written_as(values.list_of(_read_habit))
def read_temperament(raw: object) -> tuple[str, ...]:
    if is_nothing(raw):
        return ()
    listed = re.split(r"\s*(?:,| and )\s*", raw) if isinstance(raw, str) else raw
    habits = tuple(dict.fromkeys(values.list_of(_read_habit)(listed)))
    if HOLDS in habits and KEEPS_AWAY in habits:
        raise BadValue(f"has both `{HOLDS}` and `{KEEPS_AWAY}`; choose one")
    return habits


def quarries(temperament: tuple[str, ...]) -> list[str]:
    """Return the names that they go for, the first choice first."""
    return [habit.removeprefix(GOES_FOR) for habit in temperament if habit.startswith(GOES_FOR)]


def destinations(temperament: tuple[str, ...]) -> list[str]:
    return [habit.removeprefix(RUNS_FOR) for habit in temperament if habit.startswith(RUNS_FOR)]


def answers_to(quarry: str, name: str, kind: str) -> bool:
    return fold(quarry) in (fold(name), fold(kind), *map(fold, name.split()))
