"""Heroes whom players have made, and the GM's `accept` and `decline`."""

from typing import Any

from affray.base.errors import Refused
from affray.base.text import fold, hint, join_words, quote_value
from affray.base.values import BadValue, Mistakes, canonical_key
from affray.declarations.combatants import read_combatants
from affray.encounter import toml_text
from affray.encounter.writer import inline
from affray.fight.state import Combatant, Fight
from affray.history import run_action
from affray.history.records import Proposed, Seated
from affray.history.tree import History
from affray.ruleset.registry import load_rules
from affray.table.seat_commands import combatants_of
from affray.table.sitting import Sitting

_FORM = 'the form is `propose {name = "NAME", KEY = VALUE...}`, which the key for a new hero fills in'


def proposal(history: History, user: str, typed: str, as_seen: Fight) -> Proposed:
    """Check a player's hero. Only a name and the game's own keys are allowed, so no line of an effect can come in."""
    table = _table(typed)
    allowed = {"name", "hero", *load_rules(as_seen.rules).keys}
    if others := [key for key in table if canonical_key(key) not in allowed]:
        raise Refused(f"Only the GM can give a hero {quote_value(others[0])}")
    table = {key: value for key, value in table.items() if canonical_key(key) != "hero"} | {"hero": True}
    hero = read_hero(inline(table), as_seen)
    if hero.effects:
        raise Refused("Only the GM can give a hero an item with a special")
    if any(fold(as_seen.combatants[who].name) == fold(hero.name) for who in as_seen.order):
        raise Refused(f"Someone is already called {quote_value(hero.name)}; choose another name")
    return Proposed(history.length + 1, user, hero.name, inline(table))


def _table(typed: str) -> dict[str, Any]:
    try:
        table = toml_text.parse(f"hero = {typed}")["hero"]
    except toml_text.BadSyntax:
        table = None
    if not isinstance(table, dict):
        raise Refused(f"That is not a hero; {_FORM}")
    return table


def read_hero(text: str, fight: Fight) -> Combatant:
    try:
        return read_combatants(_table(text), fight.rules)[0]
    except (Mistakes, BadValue) as mistakes:
        raise Refused(str(mistakes)) from None


def _chosen(history: History, typed: str) -> Proposed:
    offers = list(history.proposals.values())
    if not offers:
        raise Refused("No player has offered a hero")
    named = [one for one in offers if not typed or fold(typed) in (fold(one.name), fold(one.user))]
    names = [one.name for one in offers]
    if not named:
        raise Refused(f"No hero called {quote_value(typed)} is offered; {hint(typed, names)}")
    if named[1:]:
        raise Refused(f"Say which: {join_words(one.user if typed else one.name for one in named)}")
    return named[0]


def accept(sitting: Sitting, typed: str, warnings: list[str]) -> str:
    history = sitting.history
    offer, newcomer = _chosen(history, typed), len(history.head.fight.combatants)
    if history.head.asking:
        raise Refused("The offer will wait; accept it once the open question has been answered")
    sitting.commit(run_action.begin(history, f"add [{offer.hero}]", warnings=warnings))
    fight, seat = history.head.fight, history.seats.get(offer.user)
    if seat and seat.role != "gm":
        kept = [who for who in combatants_of(seat, fight) if fight.combatants[who].state != "dead"]
        own = tuple((who, fight.arrivals[who].name) for who in (*kept, newcomer))
        sitting.commit(Seated(history.length + 1, offer.user, "player", own))
    sitting.commit(Proposed(history.length + 1, offer.user))
    return f"{offer.user} plays {offer.name}"


def decline(sitting: Sitting, typed: str) -> str:
    offer = _chosen(sitting.history, typed)
    sitting.commit(Proposed(sitting.history.length + 1, offer.user))
    return f"{offer.name} is declined"
