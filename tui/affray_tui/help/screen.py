"""`?`: the rule behind a line of the log, then the keys, the commands and all the rules."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from textual.geometry import Region, Size

from affray.views.model import Handbook, Ruling, View
from affray_tui.board.log import LogPane, log_line_row
from affray_tui.board.sheets import sheet_rows
from affray_tui.drawing.row import Row, flowed, heading, message_rows, paragraph, plain_paragraph
from affray_tui.drawing.theme import Theme
from affray_tui.fight.keymap import key_name
from affray_tui.widgets.pane_screen import PaneScreen

_CLOSE = ("?", "q", "x", "escape", "enter", "f1", "ctrl+c")
_JUMPS = {"k": "Keys", "c": "Commands", "s": "Sheet", "r": "Rules"}


def ruling_rows(ruling: Ruling, width: int) -> list[Row]:
    invented = f"Invented, with no basis in the rules' source: {ruling.invented}."
    return [*paragraph(ruling.text, width), *(paragraph(invented, width, "faint") if ruling.invented else ())]


def ruling_behind(view: View, log: LogPane, handbook: Handbook) -> Ruling | None:
    """That of the marked line, or else of the open question, or else of the latest line that has one."""
    position = log.marked or log.latest_ruled()
    rule = view.question.rule if view.question and not log.marked else log.line(position).rule if position else ""
    return next((ruling for ruling in handbook.rulings if ruling.id == rule), None)


def aside_rows(view: View, log: LogPane, handbook: Handbook, width: int) -> list[Row]:
    """What a wide screen has room to show all the time."""
    rows = []
    if ruling := ruling_behind(view, log, handbook):
        rows += [heading(f"Rule: {ruling.title}", width, ruling.id), *ruling_rows(ruling, width), Row()]
    return rows + ([heading("GM's notes", width), *plain_paragraph(view.notes, width, "note")] if view.notes else [])


class HelpScreen(PaneScreen):
    def __init__(
        self,
        theme: Theme,
        view: Callable[[], View],
        handbook: Handbook,
        log: LogPane,
        sheets: Sequence[str],
        keys: list[tuple[str, str]],
    ) -> None:
        """`view` gives the fight as it stands, which can move on while this screen is open."""
        super().__init__(theme, "page", "footer")
        self._view = view
        self._handbook = handbook
        self._lines = log
        self._sheets = sheets
        self._keys = keys
        self._top = 0
        self._sections: dict[str, int] = {}
        self._reference: tuple[View, int, dict[str, list[Row]]] | None = None

    def press(self, key: str) -> None:
        self.say("")
        page = max(self.app.size.height - 2, 1)
        scrolls = {"up": -1, "down": 1, "pageup": -page, "pagedown": page, " ": page, "home": -(10**6), "end": 10**6}
        if key in _CLOSE:
            self.app.pop_screen()
        elif key in scrolls:
            self.lay_out()
            self._top += scrolls[key]
        elif key in _JUMPS:
            self.lay_out()
            self._top = self._sections.get(_JUMPS[key], 0)
        elif key in ("left", "right"):
            log = self._lines
            start = log.marked or (None if self._view().question else log.latest_ruled())
            log.mark(log.step(start, -1 if key == "left" else 1))
            self._top = 0

    def wheel(self, pane: str, by: int) -> None:
        self._top += 3 * by

    def draw(self, size: Size) -> None:
        said = message_rows(*self._message, size.width)
        rows, height = self._page(size.width), max(size.height - 1 - len(said), 0)
        self._top = max(min(self._top, len(rows) - height), 0)
        self.panes["page"].place(Region(0, 0, size.width, height), rows[self._top : self._top + height])
        footer = Row(" ", fill="bar").add_key("?", "close", lambda: self.press("?"))
        footer.add("  ").add_key("↑↓", "scroll").add("  ").add_key("←→", "log line")
        for key, section in _JUMPS.items():
            footer.add("  ").add_key(key, section.lower(), partial(self.press, key))
        self.panes["footer"].place(Region(0, height, size.width, len(said) + 1), [*said, footer])

    def _page(self, width: int) -> list[Row]:
        view = self._view()
        # Wrapping every rule is slow, and each key that scrolls lays the page out.
        if not (self._reference and self._reference[0] is view and self._reference[1] == width):
            self._reference = (view, width, self._reference_sections(view, width))
        rows = self._explanation(width)
        for name, section in self._reference[2].items():
            self._sections[name] = len(rows)
            rows += [*section, Row()] if section else []
        return rows

    def _reference_sections(self, view: View, width: int) -> dict[str, list[Row]]:
        handbook = self._handbook
        turn_keys = flowed((Row().add_key(key_name(one.key), one.label) for one in view.shortcuts), width)
        keys = two_columns(self._keys, width)
        naming = "A name can be a beginning, unspaced or quoted: `kir`, `bandit2`. NAMES can be `a,b` or `bandit*`."
        by_name = {one.name: one for one in view.combatants}
        sheet = [row for name in self._sheets if name in by_name for row in sheet_rows(by_name[name], width)]
        rules = two_columns(handbook.house_rules, width)
        for ruling in handbook.rulings:
            rules += [Row(), Row(f" {ruling.id} ", "faint").add(ruling.title, "strong"), *ruling_rows(ruling, width)]
        return {
            "Keys": [heading("Keys", width), *turn_keys, *keys],
            "Commands": [
                heading("Commands", width),
                *two_columns(handbook.commands, width),
                *paragraph(naming, width),
            ]
            if view.shortcuts
            else [],
            "Sheet": sheet,
            "Notes": [heading("GM's notes", width), *plain_paragraph(view.notes, width, "note")] if view.notes else [],
            "Rules": [heading("Rules", width, ":rule KEY VALUE changes a house rule" * bool(view.save)), *rules],
        }

    def _explanation(self, width: int) -> list[Row]:
        view, log = self._view(), self._lines
        position = log.marked or log.latest_ruled()
        if view.question and not log.marked:
            subject = Row(view.question.title)
        elif position:
            subject = log_line_row(log.line(position))
        else:
            return []
        ruling = ruling_behind(view, log, self._handbook)
        top = heading(f"Rule: {ruling.title}", width, ruling.id) if ruling else heading("No rule", width)
        body = ruling_rows(ruling, width) if ruling else [Row(" No rule stands behind this line.")]
        return [top, *Row(" ", fill="bar").extend(subject).wrapped(width), *body, Row()]


def two_columns(pairs: Iterable[tuple[str, str]], width: int) -> list[Row]:
    listed = list(pairs)
    column = min(max((len(term) for term, _ in listed), default=0) + 3, max(width // 3, 12))
    rows = []
    for term, meaning in listed:
        row = Row(f" {term}", "key")
        if row.width >= column:
            rows += row.wrapped(width)
            row = Row()
        rows += row.pad_to(column).add(meaning.replace("`", "")).wrapped(width - 1, column)
    return rows
