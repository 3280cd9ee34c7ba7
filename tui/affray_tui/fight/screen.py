"""The fight screen. It turns keys into commands for its seat, and lays out the view that comes back."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from textual.geometry import Region, Size

from affray.commands.words import quoted
from affray.errors import AffrayError, Overrulable
from affray.fight import grid
from affray.fight.dice import DICE_MODES
from affray.fight.grid import Point
from affray.seat import Seat
from affray_tui.drawing.look import Look
from affray_tui.drawing.row import Row, divider, plain_paragraph
from affray_tui.drawing.screen import PaneScreen
from affray_tui.editor import Editor
from affray_tui.fight.footer import completion_row, keys_row, turn_rows
from affray_tui.fight.header import header_row
from affray_tui.fight.help import HelpScreen, aside_rows
from affray_tui.fight.keys import ID_OF_KEY
from affray_tui.fight.layout import arrange, is_wide
from affray_tui.fight.log import LogList
from affray_tui.fight.map import MapView
from affray_tui.fight.order import OrderList
from affray_tui.fight.palette import PaletteScreen
from affray_tui.fight.question import QuestionList
from affray_tui.fight.sheets import sheets_rows
from affray_tui.forecast import POLL_SECONDS, forecast_line, forecast_rows

_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_DICE_NEWS = {
    "auto": "The app rolls every die",
    "typed": "The table rolls: type the faces, or press Enter to let the app roll that once",
    "heroes": "Players roll for their heroes, and the app for everyone else",
}


class FightScreen(PaneScreen):
    def __init__(self, look: Look, seat: Seat, notices: Sequence[str]) -> None:
        super().__init__(look, "header", "order", "sheets", "divider", "log", "aside", "map", "bottom")
        self._seat = seat
        self._editor = Editor(seat.complete)
        self._order = OrderList(self._pick)
        self._lines = LogList(seat)
        self._map = MapView(self._click_square)
        self._prefers_map = True
        self._forecast: Literal["", "page", "line"] = ""
        self._look_again()
        self._message = ("\n".join(notices), "warning")

    def _look_again(self) -> None:
        self._view = view = self._seat.view()
        self._asking = QuestionList(view.question, self._send, self._seat.advice) if view.question else None
        self._selected = view.question.who if view.question else view.turn
        self._refused: str | None = None
        self._browsing = False
        self._lines.follow(view.log_length)
        self._follow_mark = True
        if self._forecast == "page":
            self._forecast = "line"

    def _send(self, line: str) -> bool:
        before = self._view
        try:
            told = self._seat.send(line, before.number)
        except Overrulable as refusal:
            self._refused = line
            self._message = (f"{refusal.reason}. {'Ctrl-F' if self._editor.active else '!'} overrules", "error")
            return False
        except AffrayError as error:
            self._message = (str(error), "error")
            return False
        self._editor.close()
        self._look_again()
        dropped = "Dropped; U brings it back" if self._view.redo == before.undo else ""
        said = {"undo": f"Undone: {before.undo}", "redo": f"Redone: {before.redo}", "cancel": dropped}
        news = told or said.get(line.strip().lower(), "")
        self._message = (_DICE_NEWS[self._view.dice] if self._view.dice != before.dice else news, "note")
        return True

    # Keys and clicks

    def press(self, key: str) -> None:
        refused, self._refused, self._message = self._refused, None, ("", "")
        if self._editor.active:
            self._edit(key)
            return
        asking, shortcut = self._asking, next((one for one in self._view.shortcuts if one.key == key), None)
        if asking and (option := asking.with_key(key)):
            self._send(option.answer)
        elif asking and asking.question.dice and key.isdigit():
            self._editor.open(f"roll {key}")
        elif asking and asking.cursor and key in _ARROWS:
            self._move_cursor(asking, _ARROWS[key])
        elif asking and ID_OF_KEY.get(key) != "variations" and (shortcut or ID_OF_KEY.get(key) == "out_of_turn"):
            self._message = (f"The question for {asking.question.who} comes first", "warning")
        elif asking and ID_OF_KEY.get(key) == "variations":
            asking.show_next_group()
        elif key.removeprefix("shift+") in _ARROWS and key.startswith("shift+"):
            self._map.pan(*_ARROWS[key.removeprefix("shift+")])
        elif shortcut and shortcut.prompts and shortcut.open:
            target = f"{quoted(self._selected)} " if self._selected and shortcut.prompts == "target" else ""
            self._editor.open(f"{shortcut.verb} {target}")
        elif shortcut:
            self._send(shortcut.verb)
        elif ID_OF_KEY.get(key) == "force" and refused:
            self._send(f"force {refused}")
        elif handle := self._handlers().get(ID_OF_KEY.get(key, "")):
            handle()
        elif key == "ctrl+c":
            # It leaves the command line, so one too many must not leave the fight.
            self._message = ("q quits", "faint")
        elif len(key) == 1:
            self._message = (f"{key} does nothing here; ? lists the keys", "faint")

    def _handlers(self) -> dict[str, Callable[[], object]]:
        page, asking = max(self.panes["log"].size.height - 2, 1), self._asking
        next_dice = DICE_MODES[(DICE_MODES.index(self._view.dice) + 1) % len(DICE_MODES)]
        handlers: dict[str, Callable[[], object]] = {
            "up": partial(self._move_mark, -1),
            "down": partial(self._move_mark, 1),
            "previous_sheet": partial(self._select_by, -1),
            "next_sheet": partial(self._select_by, 1),
            "undo": partial(self._send, "undo"),
            "redo": partial(self._send, "redo"),
            "command": self._editor.open,
            "out_of_turn": partial(self._editor.open, f"{quoted(self._selected)}: " if self._selected else ""),
            "dice": partial(self._send, f"dice {next_dice}"),
            "log": partial(self._lines.mark, self._lines.latest()),
            "page_up": partial(self._lines.scroll, -page),
            "page_down": partial(self._lines.scroll, page),
            "help": self._help,
            "palette": self._palette,
            "map": self._toggle_map,
            "forecast": self._toggle_forecast,
            "quit": self.app.exit,
        }
        if asking:
            handlers["accept"] = partial(self._accept, asking)
            handlers["back"] = partial(self._send, "back")
            handlers["cancel"] = partial(self._send, "cancel")
        if self._lines.marked:
            handlers |= {"log": self._lines.unmark, "cancel": self._lines.unmark, "accept": self._help}
        return handlers

    def _edit(self, key: str) -> None:
        editor = self._editor
        if key not in ("enter", "ctrl+f"):
            editor.press(key)
        elif not editor.text.strip():
            editor.close()
        elif editor.text.strip().lower() in ("help", "?"):
            editor.close()
            self._help()
        elif editor.text.strip().lower() in ("q", "quit"):
            self.app.exit()
        elif self._send(editor.text if key == "enter" else f"force {editor.text}"):
            editor.remember()

    def _click_key(self, key: str) -> None:
        self._editor.close()
        self.press(key)

    def paste(self, text: str) -> None:
        if not self._editor.active:
            self._editor.open()
        self._editor.insert(text)

    def wheel(self, pane: str, by: int) -> None:
        if pane == "log":
            self._lines.scroll(2 * by)
        elif pane == "map":
            self._map.pan(0, 2 * by)
        elif pane in ("order", "sheets"):
            self._select_by(by, wrap=False)
        elif pane == "bottom" and self._asking:
            self._move_mark(by)

    def _help(self) -> None:
        self.app.push_screen(HelpScreen(self.look, self._view, self._seat.handbook(), self._lines, self._selected))

    def _palette(self) -> None:
        self.app.push_screen(PaletteScreen(self.look, self._seat.handbook(), self._begin_command))

    def _begin_command(self, usage: str) -> None:
        verb = usage.split()[0]
        self._editor.open(f"{quoted(self._selected or '')}: " if verb.endswith(":") else f"{verb} ")

    def _accept(self, asking: QuestionList) -> None:
        if asking.answer:
            self._send(asking.answer)
        elif asking.cursor:
            self._message = (f"Out of reach. To overrule: x, then :force move {grid.square(asking.cursor)}", "error")

    def _move_cursor(self, asking: QuestionList, by: Point) -> None:
        x, y = asking.cursor or (0, 0)
        if grid.terrain(self._view.map, (x + by[0], y + by[1])):
            asking.cursor = (x + by[0], y + by[1])

    def _click_square(self, at: Point, name: str | None) -> None:
        if self._asking and self._asking.cursor:
            self._asking.cursor = at
            self._accept(self._asking)
        elif self._editor.active:
            self._editor.insert(grid.square(at))
        elif name:
            self._pick(name)

    def _map_is(self) -> Literal["away", "shown", "in use"]:
        """Where it shares a place with the sheet, the sheet wins while one is being read or a defense chosen."""
        asking = self._asking
        if asking and asking.cursor:
            return "in use"
        needs_sheet = self._browsing or (asking and asking.question.who != self._view.turn)
        return "shown" if self._view.map and self._prefers_map and not needs_sheet else "away"

    def _toggle_map(self) -> None:
        self._prefers_map, self._browsing = self._map_is() == "away", False
        if not self._view.map:
            self._message = ("This fight has no map; :map 12x8 lays one", "note")

    def _toggle_forecast(self) -> None:
        """Playing on folds the page into a line, which keeps up with the fight."""
        self._forecast = "" if self._forecast == "page" else "page"
        if not self._forecast:
            self._seat.drop_forecast()

    def on_unmount(self) -> None:
        if self._forecast:
            self._seat.drop_forecast()

    def _move_mark(self, by: int) -> None:
        if self._lines.marked:
            self._lines.mark(self._lines.step(self._lines.marked, by))
        elif self._asking and self._asking.options:
            self._asking.move(by)
            self._follow_mark = True
        else:
            self._select_by(by)

    def _show_marked_target(self) -> None:
        if self._follow_mark and self._asking and self._asking.marked and self._asking.marked.about:
            self._selected = self._asking.marked.about
        self._follow_mark = False

    def _select_by(self, by: int, wrap: bool = True) -> None:
        self._show_marked_target()
        names = [one.name for one in self._view.combatants]
        place = names.index(self._selected) + by if self._selected in names else 0
        if names and (wrap or 0 <= place < len(names)):
            self._selected, self._browsing = names[place % len(names)], True

    def _pick(self, name: str) -> None:
        """A click in the order shows that sheet, or answers a question about whom."""
        self._selected, self._browsing = name, True
        if self._asking and (option := self._asking.naming(name)):
            self._send(option.answer)

    # Drawing

    def draw(self, size: Size) -> None:
        view, panes, width = self._view, self.panes, size.width
        self._show_marked_target()
        forecast = self._seat.forecast() if self._forecast else None
        if forecast and forecast.running:
            self.redraw_in(POLL_SECONDS)
        bottom = self._bottom_rows(size)[-max(size.height - 1, 1) :]
        if forecast:
            told = (
                forecast_rows(forecast, width, "F closes")
                if self._forecast == "page"
                else [forecast_line(forecast, width)]
            )
            room = max(size.height - 1 - len(bottom), 0)
            bottom[:0] = (
                told
                if len(told) <= room
                else [*told[: room - 1], Row(" … a taller window shows the rest", "faint")][:room]
            )
        at = arrange(size, len(bottom), len(view.combatants), len(view.map), self._map_is())
        panes["header"].place(Region(0, 0, width, 1), [header_row(view, width, partial(self._click_key, "r"))])
        panes["order"].place(at.order, self._order.rows(view, self._selected, *at.order.size))
        panes["sheets"].place(at.sheets, sheets_rows(view, self._selected, *at.sheets.size, several=is_wide(size)))
        panes["divider"].place(at.divider, divider(at.divider.height))
        panes["log"].place(at.log, self._lines.rows(*at.log.size))
        aside = aside_rows(view, self._lines, self._seat.handbook(), at.aside.width) if at.aside.height else []
        panes["aside"].place(at.aside, aside)
        zones = {square: option.zone for square, option in self._asking.squares.items()} if self._asking else {}
        cursor = self._asking.cursor if self._asking else None
        panes["map"].place(
            at.map, self._map.rows(view, self._selected, zones, cursor, *at.map.size) if at.map.height else []
        )
        panes["bottom"].place(Region(0, size.height - len(bottom), width, len(bottom)), bottom)

    def _bottom_rows(self, size: Size) -> list[Row]:
        width, (message, style) = size.width, self._message
        if self._asking:
            rows = self._asking.rows(width, most=min(max(size.height // 3 - 1, 2), 10))
        else:
            rows = turn_rows(self._view, width, self._click_key)
        said = plain_paragraph(message, width, style) if message else []
        if len(said) > 4:
            said = [*said[:3], Row(" …", style)]
        if self._editor.active:
            return [*rows, *(said or [completion_row(self._editor, width)]), self._editor.row(":", width)]
        return [*rows, *(said or [Row()]), keys_row(self._view, self._asking, width, self._click_key)]
