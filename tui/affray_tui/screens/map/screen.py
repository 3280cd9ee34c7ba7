"""Paints terrain, and places tokens and the party's start, by keys or with the mouse."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from textual.geometry import Offset, Region, Size

from affray.base.errors import AffrayError
from affray.battlefield import grid
from affray.battlefield.grid import Point
from affray.views.model import MapScene
from affray_tui.drawing.blocks import flow, paragraph, title_bar
from affray_tui.drawing.key_bar import KeyHint, fitted_key_bar
from affray_tui.drawing.row import Row
from affray_tui.drawing.scrolling import clamp
from affray_tui.drawing.theme import Theme
from affray_tui.panes.board import ARROW_STEPS
from affray_tui.panes.map import MARKED, MapPane
from affray_tui.widgets.line_editor import LineEditor
from affray_tui.widgets.pane_screen import PaneScreen

_TERRAIN_KEYS = {sign: name for name, sign in grid.TERRAIN.items()}
_CLOSE_KEYS = ("x", "q", "escape", "ctrl+c")
_USUAL_SIZE = "12x8"


class MapEditing(Protocol):
    """Each change may raise an AffrayError."""

    def scene(self) -> MapScene: ...

    def problem(self) -> str:
        """Return what is wrong with the map as it stands, if anything."""

    def paint(self, corner: Point, other: Point, kind: str) -> None: ...

    def place(self, name: str, at: Point) -> None: ...

    def start_party_at(self, at: Point) -> None: ...

    def resize(self, typed: str) -> None: ...

    def undo(self) -> None: ...

    def redo(self) -> None: ...


class MapScreen(PaneScreen):
    def __init__(self, theme: Theme, editing: MapEditing, on_change: Callable[[], object] = lambda: None) -> None:
        super().__init__(theme, "header", "map", "bottom")
        self._editing = editing
        self._on_change = on_change
        self._map = MapPane()
        self._size_editor = LineEditor()
        self._cursor: Point = (0, 0)
        self._corner: Point | None = None
        """The other corner of the rectangle that is being marked."""
        self._brush = ""
        """The terrain that the mouse paints."""
        scene = editing.scene()
        self._held = next((one.name for one in scene.tokens if scene.terrain and not one.at), None)
        """Whose token Enter or a click puts down."""
        if not scene.terrain:
            self._size_editor.open()

    # Input

    def press(self, key: str) -> None:
        self._try(partial(self._route_key, key))

    def _try(self, act: Callable[[], object]) -> None:
        self.clear_message()
        try:
            act()
            self._on_change()
        except AffrayError as error:
            self.show_message(str(error), "error")

    def _route_key(self, key: str) -> None:
        if self._size_editor.is_open:
            self._press_in_size(key)
            return
        editing, has_map = self._editing, bool(self._editing.scene().terrain)
        jobs: dict[str, Callable[[], object]] = {"s": self._size_editor.open, "u": editing.undo, "U": editing.redo}
        jobs |= {"ctrl+z": editing.undo, "ctrl+y": editing.redo} | dict.fromkeys(_CLOSE_KEYS, self._let_go_or_close)
        if has_map:
            jobs |= {arrow: partial(self._move_cursor, step) for arrow, step in ARROW_STEPS.items()}
            jobs |= {sign: partial(self._paint, name) for sign, name in _TERRAIN_KEYS.items()}
            jobs |= {" ": self._toggle_corner, "enter": self._pick_up_or_put_down, "p": self._start_party}
            jobs |= {"tab": partial(self._hold_next, 1), "shift+tab": partial(self._hold_next, -1)}
        if key in jobs:
            jobs[key]()

    def _press_in_size(self, key: str) -> None:
        terrain = self._editing.scene().terrain
        if key == "enter":
            if self._size_editor.text.strip() or not terrain:
                self._editing.resize(self._size_editor.text.strip() or _USUAL_SIZE)
            self._size_editor.close()
        else:
            self._size_editor.press(key)
        if not self._size_editor.is_open and not self._editing.scene().terrain:
            self.close()

    def paste_line(self, line: str) -> None:
        if self._size_editor.is_open:
            self._size_editor.insert(line)
        else:
            super().paste_line(line)

    def _let_go_or_close(self) -> None:
        if self._corner or self._held:
            self._corner = self._held = None
        else:
            self.close()

    def _on_the_map(self, at: Point) -> Point:
        """An undo or a new size may have made the map smaller."""
        terrain = self._editing.scene().terrain
        return clamp(at[0], len(terrain[0]) - 1), clamp(at[1], len(terrain) - 1)

    def _move_cursor(self, step: Point) -> None:
        x, y = self._on_the_map(self._cursor)
        self._cursor = self._on_the_map((x + step[0], y + step[1]))

    def _toggle_corner(self) -> None:
        self._corner, self._held = None if self._corner else self._cursor, None

    def _paint(self, kind: str) -> None:
        corner, self._corner, self._brush, self._held = self._corner or self._cursor, None, kind, None
        self._editing.paint(self._on_the_map(corner), self._on_the_map(self._cursor), kind)

    def _start_party(self) -> None:
        self._editing.start_party_at(self._on_the_map(self._cursor))
        self._held = None

    def _token_at(self, at: Point) -> str | None:
        here = [one for one in self._editing.scene().tokens if one.at == grid.square(at)]
        return max(here, key=lambda one: one.state == "up").name if here else None

    def _pick_up_or_put_down(self) -> None:
        at = self._on_the_map(self._cursor)
        if self._held not in [one.name for one in self._editing.scene().tokens]:
            self._held = self._token_at(at)
            if self._held is None:
                self.show_message("Nobody is on this square. Tab picks someone up", "faint")
            return
        if self._token_at(at) != self._held:
            self._editing.place(self._held or "", at)
        self._held = next((one.name for one in self._editing.scene().tokens if not one.at), None)

    def _hold_next(self, step: int) -> None:
        tokens = self._editing.scene().tokens
        names = [one.name for one in tokens]
        if names:
            last = self._held if self._held in names else self._token_at(self._cursor)
            one = tokens[(names.index(last) + step) % len(names) if last else min(step, 0)]
            self._held, self._corner, self._cursor = one.name, None, grid.point(one.at) if one.at else self._cursor

    def drag(self, start: Offset, end: Offset) -> None:
        self.lay_out()
        area = self.panes["map"].area
        first, last = (
            self._map.square_at(*(at - area.offset)) if area.contains_point(at) else None for at in (start, end)
        )
        if first and last and self._editing.scene().terrain:
            self._size_editor.close()
            self._try(partial(self._drag_over, first, last))
        else:
            super().drag(start, end)

    def _drag_over(self, first: Point, last: Point) -> None:
        """A drag from a token moves it, and any other drag paints. A click picks up, puts down, or paints."""
        self._cursor, token = last, self._token_at(first)
        if token and first != last:
            self._held = token
        if token or self._held:
            self._pick_up_or_put_down()
        elif self._brush:
            self._corner = first
            self._paint(self._brush)
        elif first != last:
            self._corner = first

    def _choose_brush(self, kind: str) -> None:
        if self._corner:
            self._try(partial(self._paint, kind))
        else:
            self._brush, self._held = "" if kind == self._brush else kind, None

    def wheel(self, pane: str, step: int) -> None:
        self._map.scroll(0, 2 * step)

    # Drawing

    def draw(self, size: Size) -> None:
        width, scene = size.width, self._editing.scene()
        bottom = self._bottom_rows(width, bool(scene.terrain))[-max(size.height - 1, 1) :]
        height = max(size.height - 1 - len(bottom), 0)
        header = title_bar("Paint the map")
        if scene.terrain:
            cursor = self._on_the_map(self._cursor)
            header.add(f"  {len(scene.terrain[0])}x{len(scene.terrain)}, at {grid.square(cursor)}", "faint")
            rows = self._map.rows(scene, self._held, self._marked(cursor), cursor, width, height)
        else:
            rows = paragraph("There is no map.", width)
        self.panes["header"].place(Region(0, 0, width, 1), [header])
        self.panes["map"].place(Region(0, 1, width, height), rows)
        self.place_bottom(bottom, size)

    def _marked(self, cursor: Point) -> dict[Point, str]:
        if self._corner is None:
            return {}
        xs, ys = (range(min(ends), max(ends) + 1) for ends in zip(self._corner, cursor, strict=True))
        return {(x, y): MARKED for x in xs for y in ys}

    def _bottom_rows(self, width: int, has_map: bool) -> list[Row]:
        message = self.message_rows(width, 1 if has_map else 4) or [self._status_row()]
        if self._size_editor.is_open:
            usual = "`off` puts the map away" if has_map else f"Enter makes it {_USUAL_SIZE}"
            return [
                *(self.message_rows(width) or [Row(f" {usual}", "faint")]),
                Row(),
                self._size_editor.row("Width x height:", width),
            ]
        brushes = [
            Row(sign, "key").add(
                f" {name}", "highlight" if name == self._brush else "", partial(self._choose_brush, name)
            )
            for sign, name in _TERRAIN_KEYS.items()
        ]
        hints = [KeyHint("Space", " ", "rectangle"), KeyHint("Tab", "tab", "token")]
        hints += [KeyHint("Enter", "enter", "put" if self._held else "pick up"), KeyHint("p", "p", "party")]
        hints += [
            KeyHint("s", "s", "size"),
            KeyHint("u", "u", "undo"),
            KeyHint("x", "x", "let go" if self._held or self._corner else "done"),
        ]
        return [
            *message,
            *flow([Row("Paint:", "faint"), *brushes], width),
            fitted_key_bar(hints, self.press, width, keep_last=1),
        ]

    def _status_row(self) -> Row:
        if self._held:
            return Row(f" Holding {self._held}. Enter or a click puts them on a square", "note")
        if self._corner:
            return Row(" Move to the far corner, and press a terrain's sign", "note")
        if problem := self._editing.problem():
            return Row(f" {problem}", "warning")
        return Row(
            f" A click or a drag paints {self._brush}"
            if self._brush
            else " Arrows move. A sign paints, and a token can be dragged",
            "faint",
        )
