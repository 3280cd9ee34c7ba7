"""Amends an earlier action.

The GM picks what was wrong and sees what would change. If a later action no longer works, the GM resolves that
conflict. Each choice adds to one `amend` line, which is sent only at the end.
"""

from collections.abc import Callable, Iterable
from functools import partial

from affray.seats.protocol import Seat
from affray.views.model import Line
from affray.views.past import ConflictView, Part, Preview
from affray_tui.drawing.blocks import heading, paragraph
from affray_tui.drawing.row import Row
from affray_tui.drawing.theme import Theme
from affray_tui.panes.log import log_line_row
from affray_tui.widgets.menu_screen import MenuItem, MenuScreen


class AmendScreen(MenuScreen):
    def __init__(self, theme: Theme, seat: Seat, send: Callable[[str], object], action: int, line: str) -> None:
        """If `line` is a whole `amend` command, the screen starts with its preview."""
        super().__init__(theme, f"Amend action {action}" if action else "Amend the set-up", self._page_rows)
        self._seat = seat
        self._send = send
        self._parts = seat.parts(action)
        (self._entry,) = seat.log(action, action + 1)
        self._preview: Preview | None = None
        self._previewed_view_number = seat.view().number
        if line:
            self._show_preview(line, self.close)
        else:
            self._ask_which_part()

    def _ask_which_part(self) -> None:
        self._preview = None
        items = [MenuItem(part.label, partial(self._ask_for_new_value, part), part.value) for part in self._parts]
        self.show_menu("What was wrong?", items)
        if not items:
            self.show_message("This action had no dice and no answers")

    def _ask_for_new_value(self, part: Part) -> None:
        if not part.choices:
            self.ask_for_text(
                "It should be:",
                lambda typed: self._show_preview(part.prefix + (typed or part.value), self._ask_which_part),
                part.value,
                # New faces replace the old, while a command is more often added to.
                is_selected=part.value[:1].isdigit(),
            )
            return
        first_label, first_line = part.choices[0]
        if len(part.choices) == 1 and not first_label:
            # A part such as "Drop this action" has nothing more to ask.
            self._show_preview(first_line, self._ask_which_part)
            return
        on_back = partial(self._ask_for_new_value, part)
        items = [MenuItem(label, partial(self._show_preview, line, on_back)) for label, line in part.choices]
        self._preview = None
        self.show_menu(part.label, items, self._ask_which_part)

    def _show_preview(self, line: str, on_back: Callable[[], object]) -> None:
        self._previewed_view_number = self._seat.view().number
        self._preview = preview = self._seat.preview(line)
        if preview.conflicts:
            self._ask_about_conflict(preview.conflicts[0], line, on_back)
        else:
            confirm = MenuItem("Make this change", partial(self._confirm, line, on_back), "you can undo it")
            self.show_menu("Nothing has changed yet", [confirm], on_back)

    def _ask_about_conflict(self, conflict: ConflictView, line: str, on_back: Callable[[], object]) -> None:
        def resolve(addition: str) -> None:
            self._show_preview(line + addition, partial(self._show_preview, line, on_back))

        items = [MenuItem(label, partial(resolve, addition)) for label, addition in conflict.choices]
        if conflict.dice_prefix:
            ask_for_faces = partial(self.ask_for_text, "Faces:", lambda faces: resolve(conflict.dice_prefix + faces))
            items.insert(1, MenuItem("Type the faces", ask_for_faces))
        self.show_menu(conflict.problem, items, on_back)

    def _confirm(self, line: str, on_back: Callable[[], object]) -> None:
        if self._seat.view().number != self._previewed_view_number:
            self._show_preview(line, on_back)
            self.show_message("Someone has played since the preview. This is what would change now", "warning")
            return
        self._send(line)
        self.close()

    def _page_rows(self, width: int) -> list[Row]:
        preview = self._preview
        if preview is None:
            return _log_rows(self._entry.lines, " ", width)
        conflicts = f"{len(preview.conflicts)} to resolve first" if preview.conflicts else ""
        rows = [heading("What would change", width, conflicts)]
        for change in preview.outcome or ("The result would be the same",):
            rows += paragraph(change, width, "strong")
        for action, old_lines, new_lines in preview.replayed:
            rows.append(heading(f"Action {action}", width, style="faint"))
            rows += _log_rows((line for line in old_lines if line not in new_lines), " was ", width, faded=True)
            rows += _log_rows((line for line in new_lines if line not in old_lines), " now ", width)
        return rows


def _log_rows(lines: Iterable[Line], margin: str, width: int, faded: bool = False) -> list[Row]:
    rows = []
    for line in lines:
        row = Row(margin + line.text, "faint") if faded else Row(margin, "key").extend(log_line_row(line))
        rows += row.wrapped(width, len(margin) + 2)
    return rows
