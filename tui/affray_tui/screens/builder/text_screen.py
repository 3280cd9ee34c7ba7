"""The file's own text, for its comments and for a mistake that no form can reach."""

from textual.app import ComposeResult
from textual.widgets import TextArea

from affray.frontend.builder.builder import Builder
from affray_tui.drawing.theme import Theme
from affray_tui.widgets.widget_screen import WidgetScreen

_TYPING_PAUSE = 0.4


class TextScreen(WidgetScreen):
    def __init__(self, theme: Theme, builder: Builder) -> None:
        super().__init__(theme, "The file's text")
        self._builder = builder
        self._area = TextArea(builder.shown_text, compact=True, show_line_numbers=True, id="body")
        self._area.cursor_blink = False
        self._is_check_due = False
        builder.stop_typing()

    def body(self) -> ComposeResult:
        yield self._area

    def on_mount(self) -> None:
        if line := next((one.line for one in self._builder.remarks() if one.path == self._builder.path), None):
            self._area.move_cursor((line - 1, 0))
        self._check()

    def on_text_area_changed(self) -> None:
        with self.showing_errors():
            self._builder.set_shown_text(self._area.text)
            self._builder.keep_draft()
            if not self._is_check_due:
                self._is_check_due = True
                self.set_timer(_TYPING_PAUSE, self._check)

    def _check(self) -> None:
        self._is_check_due = False
        first = next(iter(self._builder.remarks()), None)
        where = f"Line {first.line}: " if first and first.line and first.path == self._builder.path else ""
        self.show_message(where + first.message if first else "", "error" if first and first.is_mistake else "warning")
