"""Finds the action on which a fight turned.

A rough count of each side's strength picks a few actions. Once the fight is decided, a small forecast from before and
after each of them says which moved the chance of winning most. Until then, a forecast would tell players too much.
"""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import AffrayError
from affray.fight.state import Combatant, Fight
from affray.history.tree import Action
from affray.views.combatants import CombatantViews
from affray.views.model import Line
from affray.views.viewer import Viewer
from affray.views.visibility import Visibility

_STRENGTH = {"unhurt": 1.0, "hurt": 0.75, "badly hurt": 0.4}
"""How much a combatant counts toward their side's strength. It depends only on what players can see."""
_NEWS = {"down": "falls unconscious", "dead": "dies", "up": "comes round", "fled": "flees", "surrendered": "surrenders"}
_MOST_CHANGES = 4
_CANDIDATES = 3
_FIGHTS, _MOST_ATTACKS, _FIGHTS_TO_QUOTE = 60, 600, 25
"""A forecast stops at either limit. They are counts and not times, so that a recap is the same on every machine."""
_ONE_AT_A_TIME = threading.Lock()


class Turn(NamedTuple):
    place: int
    """Its place among the actions that were considered."""
    chances: tuple[float, float] | None
    """The winners' chance before and after, if a forecast is sure enough to say."""
    is_provisional: bool = False


def turning_point(viewer: Viewer, actions: Sequence[Action], end: Fight, waits: bool) -> Turn | None:
    """Return the biggest swing toward the side that ends ahead. Each of `actions` hurt or healed someone.

    Unless it `waits`, the answer is provisional until the forecasts have finished in the background.
    """
    views, visibility = CombatantViews(viewer.rules, viewer.visibility), viewer.visibility

    def shares(fight: Fight) -> dict[str, float]:
        sides: dict[str, list[float]] = {}
        for who in fight.order:
            if visibility.sees(fight, who):
                one = fight.combatants[who]
                sides.setdefault(one.side, []).append(_STRENGTH[views.hurt(fight, who)] if one.state == "up" else 0)
        return {side: sum(strengths) / len(strengths) for side, strengths in sides.items()}

    def lead(fight: Fight) -> float:
        sides = shares(fight)
        return sides.get(leader, 0) - max((share for side, share in sides.items() if side != leader), default=0)

    final = shares(end)
    leader = max(final, key=final.__getitem__, default="")
    gains = {
        place: round(lead(one.fight) - lead(one.parent.fight), 9)
        for place, one in enumerate(actions)
        if one.parent and len(shares(one.parent.fight)) > 1
    }
    best = sorted((place for place in gains if gains[place] > 0), key=lambda place: -gains[place])[:_CANDIDATES]
    if not best or lead(end) <= 0:
        return None
    if sum(map(bool, final.values())) > 1:
        return Turn(best[0], None)
    coming = {place: _swing(actions[place], visibility, leader) for place in best}
    if not (waits or all(one.done() for one in coming.values())):
        return Turn(best[0], None, is_provisional=True)
    swings = {place: one.result() for place, one in coming.items()}
    place = max(best, key=lambda place: swings[place][1] - swings[place][0])
    before, after, fights = swings[place]
    return Turn(place, (before, after) if fights >= _FIGHTS_TO_QUOTE else None)


@lru_cache(maxsize=_CANDIDATES * limits.CAMPAIGN)
def _swing(action: Action, visibility: Visibility, side: str) -> Future[tuple[float, float, int]]:
    """Return the side's chance before and after the action, and the fewest fights that either rests on."""
    swing = Future[tuple[float, float, int]]()

    def work() -> None:
        with _ONE_AT_A_TIME:
            try:
                before, after = (_chance(visibility, one, side) for one in (action.parent or action, action))
                swing.set_result((before[0], after[0], min(before[1], after[1])))
            except Exception as error:
                swing.set_exception(error)

    # An executor would make the program wait for these before it could exit.
    threading.Thread(target=work, daemon=True).start()
    return swing


def _chance(visibility: Visibility, action: Action, side: str) -> tuple[float, int]:
    """Only those in sight fight on, with no event to come, so the figure tells nothing of what is hidden."""
    # A replay that tells no story does not wait for the autopilot to load.
    from affray.forecast.simulation import Scenario, simulate

    fight = visibility.ahead(action)[0]
    seen = tuple(who for who in fight.order if visibility.sees(fight, who))
    fight = replace(fight, order=seen, aside=(), events=(), field=replace(fight.field, fog=False), exploring=False)
    if len(sides := fight.sides_up()) < 2:
        return float(side in sides), _FIGHTS
    try:
        for tally in simulate(
            Scenario(replace(fight, turn=fight.turn if fight.turn in seen else None), None), 0, range(_FIGHTS)
        ):
            if tally.attacks >= _MOST_ATTACKS:
                break
    except AffrayError:
        # Some rule sets and some fights cannot be forecast.
        return 0, 0
    return tally.wins[side] / tally.fights, tally.fights


def what_happened(viewer: Viewer, entry: int) -> str:
    """Say who did it to whom, and what came of it. Lines such as a move or a reload are left out."""
    lines, action = _deciding_turn(viewer.log.entry(entry).lines), viewer.log.action(entry)
    changes = [
        f"{one.name} {_NEWS.get(one.state) or _NEWS.get(one.reason, 'is out of the fight')}"
        for one in changed(viewer, action)
    ]
    if changes[_MOST_CHANGES:]:
        changes[_MOST_CHANGES - 1 :] = [f"{len(changes) - _MOST_CHANGES + 1} more are caught up in it"]
    result = changes or [line.brief for line in lines if line.tone in ("good", "bad")][-1:] or [lines[0].brief]
    return ". ".join(dict.fromkeys(cause_in(lines) + result)) + "."


def cause_in(lines: Sequence[Line]) -> list[str]:
    cause = [line.brief for line in lines if sum(span.style in ("friend", "foe") for span in line.spans) > 1][:1]
    return cause or [line.brief for line in lines if line.rule in ("E1", "E2", "E5") and line.tone == "note"][:1]


def changed(viewer: Viewer, action: Action) -> list[Combatant]:
    """Return those in sight whose state the action changed, the fallen first. An arrival is no such change."""
    before, fight = (action.parent or action).fight, action.fight
    if fight.combatants is before.combatants:
        return []
    named = fight if viewer.visibility.gm else fight.as_players_name_it()
    pairs = enumerate(zip(before.combatants, named.combatants, strict=False))
    found = (
        now for who, (was, now) in pairs if was.state not in (now.state, "out") and viewer.visibility.sees(fight, who)
    )
    return sorted(found, key=lambda one: one.state not in ("down", "dead"))


def _deciding_turn(lines: Sequence[Line]) -> Sequence[Line]:
    """An action can run on into the next turn or round. Return its last part in which someone falls, or is hurt."""
    starts = [0, *(place for place, line in enumerate(lines) if line.tone in ("turn", "round")), len(lines)]
    parts = [lines[start:end] for start, end in pairwise(starts)]
    for tones in (("grave",), ("bad", "good")):
        if found := [part for part in parts if any(line.tone in tones for line in part)]:
            return found[-1] if tones == ("grave",) else found[0]
    return lines
