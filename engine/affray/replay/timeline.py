"""Finds where a fight's rounds, turns and key moments fall in its log."""

from collections.abc import Iterator

from affray.fight.events import CombatantChanged, Told
from affray.history.tree import Action
from affray.views.narration import shown_lines
from affray.views.past import Mark, Timeline
from affray.views.viewer import Viewer


def timeline(viewer: Viewer) -> Timeline:
    log, visibility = viewer.log, viewer.visibility
    rounds: list[tuple[int, int]] = []
    turns: list[int] = []
    marks: list[Mark] = []
    now = None
    for entry, (action, moment) in enumerate(log.actions()):
        fight = visibility.ahead(moment)[0]
        if (fight.round, fight.turn) != now:
            turns.append(entry)
            if not rounds or rounds[-1][1] != fight.round:
                rounds.append((entry, fight.round))
            now = fight.round, fight.turn
        if entry:
            marks += _marks(entry, action, viewer)
    return Timeline(len(log), tuple(rounds), tuple(turns), tuple(marks), visibility.gm)


def _marks(entry: int, action: Action, viewer: Viewer) -> Iterator[Mark]:
    for event in action.events:
        if isinstance(event, Told):
            if event.critical and event in shown_lines(action.events, action.fight, viewer.visibility):
                yield Mark(entry, "critical")
        elif isinstance(event, CombatantChanged) and "state" in event.values:
            state = action.fight.combatants[event.who].state
            has_fallen = state in ("down", "dead") and state == event.values["state"]
            if has_fallen and viewer.visibility.sees(action.fight, event.who):
                yield Mark(entry, "knockout" if state == "down" else "death")
