"""The log. Only the entries on screen are fetched and wrapped, so a long fight costs no more than a short one."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from msgspec.structs import replace

from affray.views.model import Entry, Line
from affray_tui.drawing.blocks import heading
from affray_tui.drawing.row import Row

Position = tuple[int, int]
"""The index of an entry, and the index of a line in that entry."""

_START: Position = (0, 0)
_ENTRIES_PER_FETCH = 4
_MIN_LINES_SHOWN = 2
_LINES_SEARCHED_FOR_A_RULE = 50
_RESULT_STYLES = {"good": "good", "bad": "warning", "grave": "error"}


class LogPane:
    def __init__(self, fetch: Callable[[int, int], list[Entry]], marked_hint: str = "") -> None:
        """`fetch(start, stop)` returns a slice of the log. The heading shows `marked_hint` while a line is marked."""
        self._fetch = fetch
        self._marked_hint = marked_hint
        self.title = "Log"
        self.marked: Position | None = None
        self._must_scroll_to_mark = False
        self._length = 0
        self._entries: dict[int, Entry] = {}
        self._bottom: Position | None = None
        """The last line to show, or None to show the latest line."""
        self._shown: list[Position] = []
        """The lines that were in view at the latest layout."""
        self._previous_top = _START

    def reload(self, length: int, keep_position: bool = False) -> None:
        """The log has changed. Go to its end, unless `keep_position` is set and the position still exists."""
        self._length, self._entries, self._shown = length, {}, []
        if not (keep_position and self._still_exists(self._bottom) and self._still_exists(self.marked)):
            self.unmark()

    def action_number(self, position: Position) -> int:
        return self._entry(position[0]).number

    def line(self, position: Position) -> Line:
        return self._entry(position[0]).lines[position[1]]

    def latest(self) -> Position | None:
        return next(self._walk(None, -1), None)

    def latest_with_rule(self) -> Position | None:
        """Return the line that a GM most likely wants explained. Turns, rounds and notes need no explaining."""
        for position in islice(self._walk(None, -1), _LINES_SEARCHED_FOR_A_RULE):
            line = self.line(position)
            if line.rule and line.tone not in ("turn", "round", "note"):
                return position
        return self.latest()

    def position_after(self, start: Position | None, lines: int) -> Position | None:
        """Return the position that is so many lines after `start`, or before it if negative. It stops at either end."""
        return [start, *islice(self._walk(start, 1 if lines > 0 else -1), abs(lines))][-1]

    def mark(self, position: Position | None) -> None:
        """Mark a line. The next layout scrolls to it."""
        self.marked, self._must_scroll_to_mark = position, True

    def unmark(self) -> None:
        """Remove the mark, and go back to the end of the log."""
        self._bottom = self.marked = None

    def hide(self) -> None:
        """Record that the layout has no room for the log."""
        self._shown = []

    def scroll(self, lines: int) -> None:
        """Scroll from the lines that are in view, so the caller must lay the screen out first."""
        if not self._shown:
            return
        if lines <= 0 and self.position_after(self._shown[0], -1) == self._shown[0]:
            return  # The start of the log is already in view.
        bottom = self.position_after(self._shown[-1], lines)
        self._bottom = None if bottom == self.latest() else bottom

    def rows(self, width: int, height: int, hold_still: bool = False) -> list[Row]:
        """Draw the log.

        With `hold_still`, older lines do not come back when the pane grows, so the log does not jump between questions.
        """
        oldest = self._previous_top if hold_still and not (self._bottom or self.marked) else _START
        rows = self._fill(width, height - 1, oldest)
        if self._must_scroll_to_mark and self.marked and self._shown:
            self._must_scroll_to_mark = False
            if self.marked < self._shown[0]:
                self._bottom = self.position_after(self.marked, len(self._shown) // 2)
                rows = self._fill(width, height - 1, oldest)
            if self.marked not in self._shown:
                self._bottom = self.marked
                rows = self._fill(width, height - 1, oldest)
        self._previous_top = self._shown[0] if self._shown else _START
        more = "↓ more" if self._shown and self._shown[-1] != self.latest() else ""
        return [heading(self.title, width, self._marked_hint if self.marked else more), *rows]

    def _fill(self, width: int, height: int, oldest: Position) -> list[Row]:
        """Fill the pane upward from the bottom line as far as `oldest`, and then downward if there is still room."""
        bottom = self._bottom or self.latest()
        self._shown = []
        if bottom is None:
            return []
        rows: list[Row] = []
        for position in (bottom, *islice(self._walk(bottom, -1), max(height, 0))):
            if len(rows) >= height or (position < oldest and len(self._shown) >= _MIN_LINES_SHOWN):
                break
            self._shown.insert(0, position)
            rows = self._line_rows(position, width) + rows
        for position in self._walk(bottom, 1):
            line_rows = self._line_rows(position, width)
            if len(rows) + len(line_rows) > height:
                break
            self._shown.append(position)
            rows += line_rows
        if rows and len(rows) > height:
            # The first rows of the top line do not fit. An ellipsis in the margin shows that they were cut.
            rows = rows[-height:]
            indent, *words = rows[0].pieces
            rows[0].pieces = [replace(indent, text=indent.text[:-2] + "… ", style="faint"), *words]
        return rows

    def _line_rows(self, position: Position, width: int) -> list[Row]:
        """Draw one line. The first line of an action has the action's number in the margin."""
        number, is_first_line = self.action_number(position), position[1] == 0
        label = str(number) if number and is_first_line else ""
        digits = max(len(str(self._entry(self._length - 1).number + 1)), 2)
        fill = "highlight" if position == self.marked else ""
        row = Row(f" {label:>{digits}} ", "faint", fill=fill, on_click=partial(self.mark, position))
        indent = row.width + 2
        return row.extend(log_line_row(self.line(position))).wrapped(width, indent)

    def _still_exists(self, position: Position | None) -> bool:
        return position is None or self._has_line(*position)

    def _has_line(self, entry: int, line: int) -> bool:
        return entry < self._length and 0 <= line < len(self._entry(entry).lines)

    def _entry(self, index: int) -> Entry:
        if index not in self._entries:
            start = index - index % _ENTRIES_PER_FETCH
            fetched = self._fetch(start, min(start + _ENTRIES_PER_FETCH, self._length))
            for fetched_index, entry in enumerate(fetched, start):
                self._entries.setdefault(fetched_index, entry)
        # The entry may be gone, since someone else's undo can shorten the log before this screen is told.
        return self._entries.setdefault(index, Entry(index, ()))

    def _walk(self, start: Position | None, direction: int) -> Iterator[Position]:
        """Yield the positions after `start`, or before it if `direction` is -1. None means just past the end."""
        entry, line = start or (self._length, 0)
        while True:
            line += direction
            while not self._has_line(entry, line):
                entry += direction
                if not 0 <= entry < self._length:
                    return
                line = 0 if direction > 0 else len(self._entry(entry).lines) - 1
            yield entry, line


def log_line_row(line: Line) -> Row:
    """Draw a line of the log. The line's tone sets the color of its result, or of the whole line if it has none."""
    if line.tone == "round":
        return Row("── ", "frame").add(line.text, "key").add(" ──", "frame")
    row = Row("► " if line.tone == "turn" else "", "faint")
    has_result = any(span.style == "result" for span in line.spans)
    tone_style = _RESULT_STYLES.get(line.tone, "")
    text_style = {"turn": "faint", "note": "note", "read": "strong"}.get(line.tone, "" if has_result else tone_style)
    styles = {"": text_style, "friend": "friend", "foe": "foe", "working": "", "result": tone_style or "strong"}
    for span in line.spans:
        row.add(span.text, styles[span.style])
    return row
