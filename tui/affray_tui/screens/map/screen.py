"""Paints terrain, draws rooms, and places tokens and the party's start, by keys or with the mouse."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

from textual.geometry import Offset, Region, Size

from affray.base import limits
from affray.base.errors import AffrayError
from affray.battlefield import areas, grid
from affray.battlefield.grid import Point
from affray.views.model import MapScene
from affray_tui.drawing.blocks import flow, paragraph, title_bar
from affray_tui.drawing.key_bar import KeyHint, fitted_key_bar
from affray_tui.drawing.row import Row
from affray_tui.drawing.scrolling import clamp
from affray_tui.drawing.theme import Theme
from affray_tui.panes.board import ARROW_STEPS
from affray_tui.panes.map import MapPane
from affray_tui.panes.map_squares import MARKED
from affray_tui.screens.map.tools import Tool, first_rectangle
from affray_tui.widgets.line_editor import LineEditor
from affray_tui.widgets.pane_screen import PaneScreen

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
    def __init__(
        self, theme: Theme, editing: MapEditing, tools: Sequence[Tool], on_change: Callable[[], object] = lambda: None
    ) -> None:
        super().__init__(theme, "header", "map", "bottom")
        self._editing = editing
        self._on_change = on_change
        self.paste_at: Callable[[str, Point], bool] | None = None
        """Takes a stat block that is pasted at the cursor, and returns whether it was one."""
        self._map = MapPane()
        self._paints = [Tool(sign, name, partial(editing.paint, kind=name)) for name, sign in grid.TERRAIN.items()]
        self._tools = tools
        self._size_editor, self._square_editor = LineEditor(), LineEditor()
        self._corner: Point | None = None
        """The other corner of the rectangle that is being marked."""
        self._brush: Tool | None = None
        """What the mouse does."""
        self._pending: Tool | None = None
        """What Enter does with the marked rectangle."""
        scene = editing.scene()
        # An imported dungeon's first square is solid rock, far from its entrance.
        party = (*scene.starts, *(one.at for one in scene.tokens if one.hero and one.at))
        is_in_rock = party and grid.terrain(scene.terrain, (0, 0)) == grid.WALL
        self._cursor: Point = grid.point(party[0]) if is_in_rock else (0, 0)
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
        if self._square_editor.is_open:
            self._press_in_square(key)
            return
        editing, has_map = self._editing, bool(self._editing.scene().terrain)
        jobs: dict[str, Callable[[], object]] = {"s": self._size_editor.open, "u": editing.undo, "U": editing.redo}
        jobs |= {"ctrl+z": editing.undo, "ctrl+y": editing.redo} | dict.fromkeys(_CLOSE_KEYS, self._let_go_or_close)
        if has_map:
            jobs |= {arrow: partial(self._move_cursor, step) for arrow, step in ARROW_STEPS.items()}
            jobs |= {tool.key: partial(self._press_tool, tool) for tool in (*self._paints, *self._tools)}
            jobs |= {"g": self._square_editor.open, "<": partial(self._zoom, -1), ">": partial(self._zoom, 1)}
            jobs |= {" ": self._toggle_corner, "enter": self._pick_up_or_put_down, "p": self._start_party}
            jobs |= {"tab": partial(self._hold_next, 1), "shift+tab": partial(self._hold_next, -1)}
            if self._pending and self._corner:
                jobs["enter"] = partial(self._use, self._pending)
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

    def _press_in_square(self, key: str) -> None:
        """A square moves the cursor there. Two corners, or a room's name, also mark the rectangle."""
        if key != "enter":
            self._square_editor.press(key)
            return
        scene, typed = self._editing.scene(), self._square_editor.text.strip().lower()
        place = next((room.at[0] for room in scene.rooms if room.name.lower() == typed), typed)
        is_a_place = grid.is_square(place) or areas.is_rectangle(place)
        if typed and not (is_a_place and grid.terrain(scene.terrain, areas.corners_of(place)[1])):
            raise AffrayError(f"Type a square from a1 to {grid.last_square(scene.terrain)}, or two such as b2-e5")
        self._square_editor.close()
        if typed:
            corner, self._cursor = areas.corners_of(place)
            self._corner = corner if "-" in place else self._corner

    def _zoom(self, step: int) -> None:
        self.lay_out()
        self._map.zoom(step)

    def paste(self, text: str) -> None:
        if not (self.paste_at and self.paste_at(text, self._cursor)):
            super().paste(text)

    def paste_line(self, line: str) -> None:
        if self._size_editor.is_open:
            self._size_editor.insert(line)
        elif self._square_editor.is_open:
            self._square_editor.insert(line)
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
        self._cursor = x + step[0], y + step[1]
        if self._pending and self._corner:
            self._make_room()
        self._cursor = self._on_the_map(self._cursor)

    def _make_room(self) -> None:
        """The map grows to the right and downward, to hold what is being drawn."""
        terrain, corners = self._editing.scene().terrain, (self._cursor, self._corner or self._cursor)
        size = len(terrain[0]), len(terrain)
        wanted = [min(max(size[axis], *(at[axis] + 1 for at in corners)), limits.MAP_SIDE) for axis in (0, 1)]
        if tuple(wanted) != size:
            self._editing.resize(f"{wanted[0]}x{wanted[1]}")

    def _toggle_corner(self) -> None:
        self._corner, self._held, self._pending = None if self._corner else self._cursor, None, None

    def _press_tool(self, tool: Tool) -> None:
        if not tool.shape or self._corner:
            self._use(tool)
            return
        terrain, self._pending, self._held = self._editing.scene().terrain, tool, None
        self._corner, self._cursor = first_rectangle(terrain, self._on_the_map(self._cursor), tool.shape)
        self._make_room()

    def _use(self, tool: Tool) -> None:
        corner, cursor = self._on_the_map(self._corner or self._cursor), self._on_the_map(self._cursor)
        self._corner = self._held = self._pending = None
        if tool.shape or tool in self._paints:
            self._brush = tool
        if isinstance(said := tool.use(corner, cursor), str):
            self.show_message(said)
        if tool.shape == "room":
            # The middle of the far wall is the likeliest place for a door.
            self._cursor = max(corner[0], cursor[0]) + 1, (corner[1] + cursor[1]) // 2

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
            self._square_editor.close()
            self._try(partial(self._drag_over, first, last))
        else:
            super().drag(start, end)

    def _drag_over(self, first: Point, last: Point) -> None:
        """A drag from a token moves it, and any other drag paints. A click picks up, puts down, or paints."""
        self._cursor, token = last, self._token_at(first)
        if token and first != last:
            self._held = token
        if (token and not (self._brush in self._tools and first == last)) or self._held:
            self._pick_up_or_put_down()
        elif self._brush:
            self._corner = first
            self._use(self._brush)
        elif first != last:
            self._corner = first

    def _choose_brush(self, tool: Tool) -> None:
        if self._corner:
            self._try(partial(self._use, tool))
        else:
            self._brush, self._held = None if tool == self._brush else tool, None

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
        if self._square_editor.is_open:
            return [*self.message_rows(width), self._square_editor.row("Go to square:", width)]
        brushes = [
            Row(one.key, "key").add(
                f" {one.label}", "highlight" if one == self._brush else "", partial(self._choose_brush, one)
            )
            for one in (*self._paints, *self._tools)
        ]
        enter = "draw" if self._pending and self._corner else "put" if self._held else "pick up"
        hints = [KeyHint("Space", " ", "rectangle"), KeyHint("Tab", "tab", "token"), KeyHint("Enter", "enter", enter)]
        hints += [KeyHint("g", "g", "go to"), KeyHint("p", "p", "party"), KeyHint("s", "s", "size")]
        hints += [KeyHint("u", "u", "undo"), KeyHint("<", "<", "smaller"), KeyHint(">", ">", "larger")]
        hints.append(KeyHint("x", "x", "let go" if self._held or self._corner else "done"))
        return [*message, *flow(brushes, width), fitted_key_bar(hints, self.press, width, keep_last=1)]

    def _status_row(self) -> Row:
        if self._held:
            return Row(f" Holding {self._held}. Enter or a click puts them on a square", "note")
        if self._corner and self._pending:
            return Row(f" Arrows move the far corner, and Enter draws the {self._pending.label}", "note")
        if self._corner:
            return Row(" Move to the far corner, and press a terrain's sign", "note")
        if problem := self._editing.problem():
            return Row(f" {problem}", "warning")
        return Row(
            f" A click or a drag is now for: {self._brush.label}"
            if self._brush
            else " Arrows move. A sign paints, and a token can be dragged",
            "faint",
        )
