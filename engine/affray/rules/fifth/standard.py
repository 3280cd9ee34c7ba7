"""F5: the conditions whose names the rules look for. `encounters/conditions/5e.toml` has their modifiers."""

from affray.rules.d20.sheet import Character
from affray.ruleset import conditions, turns

DODGING, DISTRACTED, HELPED = "dodging", "distracted", "helped"
ASLEEP, UNSEEN = "asleep", "unseen"
HELPLESS = ("paralyzed", "unconscious", ASLEEP)
FAILS_SAVES = (*HELPLESS, "stunned", "petrified")


def has(who: Character, *names: str) -> str:
    """Return the first of these conditions that they have."""
    return next((name for name in names if conditions.find(who, name)), "") if who.combatant.conditions else ""


def is_secret(who: Character, name: str) -> bool:
    return bool((held := conditions.find(who, name)) and held.secret)


def is_dodging(who: Character) -> bool:
    return bool(has(who, DODGING)) and who.state == "up" and not conditions.cannot_act(who) and turns.speed_of(who) > 0
