"""The help screen: the rule behind a line of the log, and then the keys, commands, sheets, notes and all the rules."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.geometry import Region, Size

from affray.views.model import Handbook, View
from affray_tui.drawing.blocks import flow, heading, help_paragraph
from affray_tui.drawing.key_bar import KeyHint, key_bar
from affray_tui.drawing.row import Row
from affray_tui.drawing.scrolling import ALL_THE_WAY, clamp
from affray_tui.drawing.theme import Theme
from affray_tui.panes.board import Board
from affray_tui.panes.log import log_line_row
from affray_tui.panes.rule import coming_rows, current_ruling, notes_rows, ruling_heading, ruling_rows
from affray_tui.panes.sheets import sheet_rows
from affray_tui.terminal.keyboard import key_label
from affray_tui.widgets.pane_screen import PaneScreen

_CLOSE_KEYS = ("?", "q", "x", "escape", "enter", "f1", "ctrl+c")
_SECTION_KEYS = {"k": "keys", "c": "commands", "s": "sheet", "r": "rules"}
_HOW_TO_NAME = (
    "Type the start of a name, leave out its spaces, or quote it: `kir`, `bandit2`. NAMES can be `a,b` or `bandit*`."
)


class _CachedSections(NamedTuple):
    view: View
    width: int
    sections: dict[str, list[Row]]


class HelpScreen(PaneScreen):
    def __init__(self, theme: Theme, board: Board, handbook: Handbook, keys: Sequence[tuple[str, str]]) -> None:
        """`board` belongs to the screen underneath. Its view changes if someone plays while help is open."""
        super().__init__(theme, "page", "bottom")
        self._board = board
        self._handbook = handbook
        self._sheet_names = board.sheets_for_help()
        self._keys = keys
        self._top = 0
        self._section_starts: dict[str, int] = {}
        self._cached: _CachedSections | None = None

    def press(self, key: str) -> None:
        self.clear_message()
        page = max(self.app.size.height - 2, 1)
        steps = {"up": -1, "down": 1, "pageup": -page, "pagedown": page, " ": page}
        steps |= {"home": -ALL_THE_WAY, "end": ALL_THE_WAY}
        if key in _CLOSE_KEYS:
            self.app.pop_screen()
        elif key in steps:
            self.lay_out()
            self._top += steps[key]
        elif key in _SECTION_KEYS:
            self.lay_out()
            self._top = self._section_starts.get(_SECTION_KEYS[key], 0)
        elif key in ("left", "right"):
            log = self._board.log
            start = log.marked or (None if self._board.view.question else log.latest_with_rule())
            log.mark(log.position_after(start, -1 if key == "left" else 1))
            self._top = 0

    def wheel(self, pane: str, step: int) -> None:
        self._top += 3 * step

    def draw(self, size: Size) -> None:
        hints = [KeyHint("?", "?", "close"), KeyHint("↑↓", None, "scroll"), KeyHint("←→", None, "log line")]
        hints += [KeyHint(key, key, section) for key, section in _SECTION_KEYS.items()]
        bottom = [*self.message_rows(size.width), key_bar(hints, self.press)][-max(size.height, 1) :]
        rows, height = self._page_rows(size.width), max(size.height - len(bottom), 0)
        self._top = clamp(self._top, len(rows) - height)
        self.panes["page"].place(Region(0, 0, size.width, height), rows[self._top : self._top + height])
        self.place_bottom(bottom, size)

    def _page_rows(self, width: int) -> list[Row]:
        view = self._board.view
        # The sections are cached, because wrapping every rule is slow and each scroll lays the page out again.
        if not (self._cached and self._cached.view is view and self._cached.width == width):
            self._cached = _CachedSections(view, width, self._sections(view, width))
        rows = self._explanation_rows(width)
        for name, section in self._cached.sections.items():
            self._section_starts[name] = len(rows)
            if section:
                rows += [*section, Row()]
        return rows

    def _explanation_rows(self, width: int) -> list[Row]:
        """Explain the marked line, or else the open question, or else the latest line that has a rule."""
        view, log = self._board.view, self._board.log
        if view.question and not log.marked:
            subject = Row(view.question.title)
        elif position := log.marked or log.latest_with_rule():
            subject = log_line_row(log.line(position))
        else:
            return []
        subject_rows = Row(" ", fill="bar").extend(subject).wrapped(width)
        if ruling := current_ruling(view, log, self._handbook):
            return [ruling_heading(ruling, width), *subject_rows, *ruling_rows(ruling, width), Row()]
        return [heading("No rule", width), *subject_rows, Row(" No rule applies to this line."), Row()]

    def _sections(self, view: View, width: int) -> dict[str, list[Row]]:
        command_keys = flow((Row().add_key(key_label(one.key), one.label) for one in view.shortcuts), width)
        by_name = {combatant.name: combatant for combatant in view.present}
        combatants = [by_name[name] for name in self._sheet_names if name in by_name]
        return {
            "keys": [heading("Keys", width), *command_keys, *_definition_rows(self._keys, width)],
            "commands": self._command_rows(width) if view.shortcuts else [],
            "sheet": [row for combatant in combatants for row in sheet_rows(combatant, width)],
            "notes": coming_rows(view, width) + notes_rows(view, width),
            "rules": self._rule_rows(view, width),
        }

    def _command_rows(self, width: int) -> list[Row]:
        commands = _definition_rows(self._handbook.commands, width)
        return [heading("Commands", width), *commands, *help_paragraph(_HOW_TO_NAME, width)]

    def _rule_rows(self, view: View, width: int) -> list[Row]:
        hint = ":rule KEY VALUE changes a house rule" if view.save else ""
        rows = [heading("Rules", width, hint), *_definition_rows(self._handbook.house_rules, width)]
        for ruling in self._handbook.rulings:
            rows += [Row(), Row(f" {ruling.id} ", "faint").add(ruling.title, "strong"), *ruling_rows(ruling, width)]
        return rows


def _definition_rows(definitions: Sequence[tuple[str, str]], width: int) -> list[Row]:
    """Draw terms and their meanings in two columns. A term that is too long gets a row of its own."""
    column = min(max((len(term) for term, _ in definitions), default=0) + 3, max(width // 3, 12))
    rows = []
    for term, meaning in definitions:
        row = Row(f" {term}", "key")
        if row.width >= column:
            rows += row.wrapped(width)
            row = Row()
        rows += row.pad_to(column).add(meaning.replace("`", "")).wrapped(width - 1, column)
    return rows
