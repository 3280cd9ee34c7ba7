"""The log. Only the entries on screen are fetched and wrapped, so a long fight costs no more than a short one."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from affray.views.model import Entry, Line
from affray_tui.drawing.row import Row, heading

Position = tuple[int, int]
"""An entry, and a line of it."""

_FETCHED = 4
_LEAST_LINES = 2
_RESULT_STYLES = {"good": "good", "bad": "warning", "grave": "error"}


class LogPane:
    def __init__(self, fetch: Callable[[int, int], list[Entry]], marked_hint: str = "") -> None:
        """`fetch` gives the entries from one place up to another."""
        self._fetch = fetch
        self.title = "Log"
        self.marked_hint = marked_hint
        self._length = 0
        self._entries: dict[int, Entry] = {}
        self._bottom: Position | None = None
        """The last line shown, or None to follow the fight."""
        self._shown: list[Position] = []
        """The lines in view at the latest layout. Whoever calls `scroll` lays the screen out first."""
        self._steady_top: Position = (0, 0)
        self._is_mark_new = False
        self.marked: Position | None = None

    def follow(self, length: int, keep_place: bool = False) -> None:
        self._length, self._entries, self._shown = length, {}, []
        kept = (position for position in (self._bottom, self.marked) if position)
        if not keep_place or not all(entry < length and line < len(self._entry(entry).lines) for entry, line in kept):
            self._bottom = self.marked = None

    def number(self, position: Position) -> int:
        return self._entry(position[0]).number

    def unmark(self) -> None:
        self._bottom = self.marked = None

    def line(self, position: Position) -> Line:
        return self._entry(position[0]).lines[position[1]]

    def latest(self) -> Position | None:
        return next(self._walk(None, -1), None)

    def latest_ruled(self) -> Position | None:
        """The line that a GM most likely wonders about: whose turn it is needs no explaining."""
        recent = islice(self._walk(None, -1), 50)
        ruled = (at for at in recent if self.line(at).rule and self.line(at).tone not in ("turn", "round", "note"))
        return next(ruled, self.latest())

    def step(self, start: Position | None, by: int) -> Position | None:
        """The position `by` lines on, or as far as the log goes."""
        return [start, *islice(self._walk(start, 1 if by > 0 else -1), abs(by))][-1]

    def mark(self, position: Position | None) -> None:
        """The next layout scrolls to the marked line."""
        self.marked, self._is_mark_new = position, True

    def hide(self) -> None:
        """The layout has no room for the log."""
        self._shown = []

    def scroll(self, by: int) -> None:
        if self._shown and (by > 0 or self.step(self._shown[0], -1) != self._shown[0]):
            bottom = self.step(self._shown[-1], by)
            self._bottom = None if bottom == self.latest() else bottom

    def rows(self, width: int, height: int, steady: bool = False) -> list[Row]:
        """When `steady`, more room does not bring older lines back, so the log holds still between questions."""
        oldest = self._steady_top if steady and not (self._bottom or self.marked) else (0, 0)
        rows = self._fill(width, height - 1, oldest)
        if self._is_mark_new and self.marked and self._shown:
            self._is_mark_new = False
            if self.marked < self._shown[0]:
                self._bottom = self.step(self.marked, len(self._shown) // 2)
                rows = self._fill(width, height - 1, oldest)
            if self.marked not in self._shown:
                self._bottom = self.marked
                rows = self._fill(width, height - 1, oldest)
        self._steady_top = self._shown[0] if self._shown else (0, 0)
        more = "↓ more" if self._shown and self._shown[-1] != self.latest() else ""
        return [heading(self.title, width, self.marked_hint if self.marked else more), *rows]

    def _fill(self, width: int, room: int, oldest: Position) -> list[Row]:
        """Fills the room upward from the bottom line, and then downward if the log's start is in view."""
        bottom = self._bottom or self.latest()
        blocks: list[tuple[Position, list[Row]]] = []
        used = 0
        for position in (bottom, *islice(self._walk(bottom, -1), max(room, 0))) if bottom else ():
            if used >= room or (position < oldest and len(blocks) >= _LEAST_LINES):
                break
            blocks.insert(0, (position, self._wrapped(position, width)))
            used += len(blocks[0][1])
        for position in self._walk(bottom, 1) if bottom else ():
            if used + len(wrapped := self._wrapped(position, width)) > room:
                break
            blocks.append((position, wrapped))
            used += len(wrapped)
        self._shown = [position for position, _ in blocks]
        rows = [row for _, wrapped in blocks for row in wrapped][max(used - room, 0) :]
        if rows and used > room:
            # The top line has lost its beginning, so an ellipsis goes in the indent of what is left.
            indent, *words = rows[0].pieces
            rows[0].pieces = [indent._replace(text=indent.text[:-2] + "… ", style="faint"), *words]
        return rows

    def _wrapped(self, position: Position, width: int) -> list[Row]:
        number = str(self.number(position)) if self.number(position) and not position[1] else ""
        fill = "chosen" if position == self.marked else ""
        row = Row(f"{number:>{max(len(str(self._entry(self._length - 1).number + 1)), 2) + 1}} ", "faint", fill=fill)
        row.click, indent = partial(self.mark, position), row.width + 2
        return row.extend(log_line_row(self.line(position))).wrapped(width, indent)

    def _entry(self, number: int) -> Entry:
        if number not in self._entries:
            start = number - number % _FETCHED
            fetched = self._fetch(start, min(start + _FETCHED, self._length))
            for place, entry in enumerate(fetched, start):
                self._entries.setdefault(place, entry)
        # Someone else's undo can shorten the log before the screen has heard of it.
        return self._entries.setdefault(number, Entry(number, ()))

    def _walk(self, start: Position | None, direction: int) -> Iterator[Position]:
        """The positions after `start`, or before it. None stands past the end."""
        entry, line = start or (self._length, 0)
        while True:
            line += direction
            while not (entry < self._length and 0 <= line < len(self._entry(entry).lines)):
                entry += direction
                if not 0 <= entry < self._length:
                    return
                line = 0 if direction > 0 else len(self._entry(entry).lines) - 1
            yield entry, line


def log_line_row(line: Line) -> Row:
    if line.tone == "round":
        return Row("── ", "frame").add(line.text, "key").add(" ──", "frame")
    row = Row("► " if line.tone == "turn" else "", "faint")
    has_result = any(span.style == "result" for span in line.spans)
    toned = _RESULT_STYLES.get(line.tone, "")
    words = {"turn": "faint", "note": "note"}.get(line.tone, "" if has_result else toned)
    styles = {"": words, "friend": "friend", "foe": "foe", "working": "", "result": toned or "strong"}
    for span in line.spans:
        row.add(span.text, styles[span.style])
    return row
