"""Correcting an earlier action: pick what was wrong, see what would change, settle any snag, and only then play it."""

from collections.abc import Callable
from functools import partial

from affray.seats.protocol import Seat
from affray.views.model import ConflictView, Line, Part, Preview
from affray_tui.board.log import log_line_row
from affray_tui.drawing.row import Row, heading, plain_paragraph
from affray_tui.drawing.theme import Theme
from affray_tui.widgets.menu_screen import Item, MenuScreen


class AmendScreen(MenuScreen):
    def __init__(self, theme: Theme, seat: Seat, send: Callable[[str], object], number: int, line: str) -> None:
        """With a `line`, it starts at what that would change."""
        super().__init__(theme, f"Correct action {number}" if number else "Correct the set-up", self._rows)
        self._seat = seat
        self._send = send
        self._parts = seat.parts(number)
        (self._entry,) = seat.log(number, number + 1)
        self._preview: Preview | None = None
        self._seen = seat.view().number
        if line:
            self._try(line, self.close)
        else:
            self._choose_part()

    def _choose_part(self) -> None:
        self._preview = None
        items = [Item(part.label, partial(self._change, part), part.value) for part in self._parts]
        self.offer("What was wrong?", items)
        if not items:
            self.say("It had no dice and no answers")

    def _change(self, part: Part) -> None:
        if len(part.choices) == 1 and not part.choices[0][0]:
            self._try(part.choices[0][1], self._choose_part)
        elif part.choices:
            back = partial(self._change, part)
            items = [Item(label, partial(self._try, line, back)) for label, line in part.choices]
            self._preview = None
            self.offer(part.label, items, self._choose_part)
        else:
            self.ask(
                "It should be:",
                lambda typed: self._try(part.prefix + (typed or part.value), self._choose_part),
                part.value,
            )

    def _try(self, line: str, back: Callable[[], object]) -> None:
        self._seen = self._seat.view().number
        self._preview = preview = self._seat.preview(line)
        if preview.conflicts:
            self._settle(preview.conflicts[0], line, back)
        else:
            self.offer(
                "Nothing has changed yet",
                [Item("Make this change", partial(self._commit, line, back), "undo takes it back")],
                back,
            )

    def _settle(self, conflict: ConflictView, line: str, back: Callable[[], object]) -> None:
        again = partial(self._try, line, back)
        items = [Item(label, partial(self._try, line + added, again)) for label, added in conflict.choices]
        if conflict.dice_prefix:
            ask = partial(self.ask, "Faces:", lambda typed: self._try(line + conflict.dice_prefix + typed, again))
            items.insert(1, Item("Type the faces", ask))
        self.offer(conflict.problem, items, back)

    def _commit(self, line: str, back: Callable[[], object]) -> None:
        if self._seat.view().number != self._seen:
            self._try(line, back)
            self.say("Someone has played since; this is what would change now", "warning")
            return
        self._send(line)
        self.close()

    def _rows(self, width: int) -> list[Row]:
        preview = self._preview
        if preview is None:
            return _lines(self._entry.lines, " ", width)
        open_conflicts = f"{len(preview.conflicts)} to settle first" if preview.conflicts else ""
        rows = [heading("What would change", width, open_conflicts)]
        rows += [
            row
            for said in preview.outcome or ("Nobody would stand differently",)
            for row in plain_paragraph(said, width, "strong")
        ]
        for number, was, now in preview.retold:
            rows += [heading(f"Action {number}", width, style="faint")]
            rows += _lines(tuple(line for line in was if line not in now), " was ", width, "faint")
            rows += _lines(tuple(line for line in now if line not in was), " now ", width)
        return rows


def _lines(lines: tuple[Line, ...], margin: str, width: int, style: str = "") -> list[Row]:
    drawn = (Row(line.text, style) if style else log_line_row(line) for line in lines)
    return [row for one in drawn for row in Row(margin, style or "key").extend(one).wrapped(width, len(margin) + 2)]
