"""What the GM is told is still to come: events, and those who have not yet arrived."""

from math import inf

from affray.base.text import join_words
from affray.battlefield.grid import is_square
from affray.fight.effect import Effect
from affray.fight.effect_text import when_text
from affray.fight.state import Fight
from affray.views.model import EventView


def trap_squares(event: Effect) -> str:
    """Return the squares to mark on the GM's map. A whole room, or a door, is not marked."""
    return event.squares if event.when == "enter" and is_square(event.squares.partition("-")[0]) else ""


def coming(fight: Fight) -> tuple[EventView, ...]:
    """Return what waits for a round, soonest first, and then what waits for something to happen."""
    arrivals: dict[int, list[str]] = {}
    for who in fight.order:
        if (one := fight.combatants[who]).arrives:
            arrivals.setdefault(one.arrives, []).append(one.name)
    found: list[tuple[float, EventView]] = []
    for round_, names in arrivals.items():
        arrive = f"{join_words(names, 'and', 4)} {'arrive' if names[1:] else 'arrives'}"
        found.append((round_, EventView(arrive, f"round {round_}")))
    for event in fight.events:
        if event.is_ready:
            due = {"round": event.round, "every round": fight.round + 1}.get(event.when, inf)
            found.append((due, EventView(event.name, when_text(event), trap_squares(event))))
    return tuple(view for _, view in sorted(found, key=lambda pair: pair[0]))
