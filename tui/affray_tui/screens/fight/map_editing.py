"""Turns what the GM does on the map's screen into commands, so that each is logged and can be undone."""

from affray.base.errors import AffrayError
from affray.base.text import quoted
from affray.battlefield import areas, grid
from affray.battlefield.grid import Point
from affray.views.model import MapScene
from affray_tui.screens.fight.controller import FightController
from affray_tui.screens.map.tools import Tool


class FightMapEditing:
    def __init__(self, fight: FightController) -> None:
        self._fight = fight
        self._changes = 0
        """Undo stops at the first of these, and does not go on into the fight."""
        self._undone = 0
        self._number = 0
        """The view's number after the latest change. If it has moved on, undo would take back someone else's action."""

    def scene(self) -> MapScene:
        return MapScene.of(self._fight.view)

    def problem(self) -> str:
        return ""

    def paint(self, corner: Point, other: Point, kind: str) -> None:
        self._send(f"terrain {areas.rectangle(corner, other)} {kind}")

    def tools(self) -> list[Tool]:
        return [Tool("l", "lock", self._toggle_lock)]

    def _toggle_lock(self, corner: Point, other: Point) -> None:
        is_locked = any(one.locked and one.at == grid.square(other) for one in self._fight.view.doors)
        self._send(f"{'unlock' if is_locked else 'lock'} {areas.rectangle(corner, other)}")

    def place(self, name: str, at: Point) -> None:
        # The GM has pointed at the square, which is as good as overruling.
        force = "" if grid.terrain(self._fight.view.map, at) in grid.ON_FOOT else "force "
        self._send(f"{force}place {quoted(name)} {grid.square(at)}")

    def start_party_at(self, at: Point) -> None:
        heroes = [quoted(one.name) for one in self._fight.view.combatants if one.hero and one.state != "out"]
        if not heroes:
            raise AffrayError("There is no hero to place")
        self._send(f"place {','.join(heroes)} {grid.square(at)}")

    def resize(self, typed: str) -> None:
        self._send(f"map {typed}")

    def undo(self) -> None:
        if not self._changes or self._number != self._fight.view.number:
            raise AffrayError("There is nothing here to undo; leave the map to undo the fight's actions")
        self._send_history("undo", -1)

    def redo(self) -> None:
        if not self._undone:
            raise AffrayError("There is nothing to redo")
        self._send_history("redo", 1)

    def _send(self, line: str) -> None:
        self._fight.send_or_raise(line)
        self._changes, self._undone, self._number = self._changes + 1, 0, self._fight.view.number

    def _send_history(self, line: str, step: int) -> None:
        self._fight.send_or_raise(line)
        self._changes, self._undone, self._number = self._changes + step, self._undone - step, self._fight.view.number
