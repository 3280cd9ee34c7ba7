"""The base class of the screens that are made of Textual's own widgets, and the small dialogs that they open."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import ClassVar, cast

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Footer, Input, OptionList, Static

from affray.base.errors import AffrayError
from affray_tui.drawing.blocks import message_rows, title_bar
from affray_tui.drawing.row import Row
from affray_tui.drawing.theme import Theme
from affray_tui.terminal.keyboard import pasted_line
from affray_tui.widgets.pane_screen import Painted
from affray_tui.widgets.rows_view import RowsView

_LEAST_WIDTH, _LEAST_HEIGHT = 32, 10
"""Textual's widgets fail when they have no room, so they are never laid out smaller than this, and are covered."""


class _Keys(Footer):
    """Textual's footer makes its keys again at each change of focus, which is a third of the work of a form."""

    _shown: object = None

    def compose(self) -> ComposeResult:
        # The focus may have moved since `recompose` began, so what is shown is noted only here.
        self._shown = self._keys()
        yield from super().compose()

    async def recompose(self) -> None:
        if self._keys() != self._shown or not self.children:
            await super().recompose()

    def _keys(self) -> object:
        active = self.screen.active_bindings.values() if self.is_attached else ()
        return [(one.binding, one.enabled) for one in active if one.binding.show]


class WidgetScreen(Screen[None]):
    """It has a title bar, a subclass's `body`, a few rows for a message, and the keys."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "back", key_display="Esc"),
        Binding("ctrl+c,ctrl+g", "back", show=False),
    ]
    DEFAULT_CSS = """
    WidgetScreen {
        layers: page cover; overflow: hidden hidden;
        #page { layer: page; }
        #too-small { layer: cover; display: none; width: 100%; height: 100%; background: $background; }
        &.-too-small #too-small { display: block; }
        #title { height: 1; background: $panel; }
        #message { height: auto; min-height: 1; }
        #body { height: 1fr; min-height: 3; }
        #left { width: 1fr; min-width: 32; max-width: 64; height: 100%; }
        #right { width: 1fr; min-width: 8; height: 100%; border-left: solid $foreground 25%; }
        * { scrollbar-size-vertical: 1; }
        OptionList, OptionList:focus { border: none; padding: 0; background: $background; background-tint: 0%; }
        OptionList { min-height: 1; text-wrap: nowrap; text-overflow: ellipsis; }
        &:ansi OptionList:focus > .option-list--option-highlighted { text-style: reverse; }
        &.-narrow #right { display: none; }
        &.-narrow #left { max-width: 100%; }
    }
    """

    def __init__(self, theme: Theme, title: str) -> None:
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (70, "-wide")]
        self.theme = theme
        self._title_text = title
        self._message = ("", "")
        self._title_view = RowsView(theme, lambda _: [self.title_row()], "title")
        self._message_view = RowsView(theme, self.message_rows, "message")

    def compose(self) -> ComposeResult:
        footer = _Keys(show_command_palette=False, compact=True)
        page = Vertical(self._title_view, *self.body(), self._message_view, footer, id="page")
        page.styles.min_width, page.styles.min_height = _LEAST_WIDTH, _LEAST_HEIGHT
        yield page
        yield Static(f"Too small. Make the window {_LEAST_WIDTH}x{_LEAST_HEIGHT} or more.", id="too-small")

    def on_resize(self, event: events.Resize) -> None:
        self.set_class(event.size.width < _LEAST_WIDTH or event.size.height < _LEAST_HEIGHT, "-too-small")

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def on_screen_resume(self) -> None:
        # A field draws a cursor of its own, so the terminal's is hidden.
        self.app.post_message(Painted(None))
        self.call_after_refresh(self.refresh_bindings)

    def title_row(self) -> Row:
        return title_bar(self._title_text)

    def message_rows(self, width: int) -> list[Row]:
        return message_rows(*self._message, width, max_rows=3)

    def show_message(self, message: str, style: str = "note") -> None:
        self._message = message, style
        self.redraw_bars()

    def redraw_bars(self) -> None:
        self._title_view.redraw()
        self._message_view.redraw()

    @contextmanager
    def showing_errors(self) -> Iterator[None]:
        try:
            yield
        except AffrayError as error:
            self.show_message(str(error), "error")

    def action_back(self) -> None:
        self.close()

    def close(self) -> None:
        if self.is_active:
            self.app.pop_screen()


class Line(Input):
    """A one-line field."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "submit", "done", key_display="Enter")]

    def __init__(self, value: str = "", placeholder: str = "") -> None:
        super().__init__(value, placeholder, compact=True)
        self.cursor_blink = False

    def on_paste(self, event: events.Paste) -> None:
        """Textual's own handler, which runs next, would keep the first of several lines and say nothing."""
        text, event.text = event.text, ""
        with cast(WidgetScreen, self.screen).showing_errors():
            event.text = pasted_line(text)


class Dialog(WidgetScreen):
    """Asks a question. If the answer's function raises an AffrayError, the screen below shows it."""

    DEFAULT_CSS = "Dialog #question { padding: 1 1; } Dialog OptionList { height: 1fr; } Dialog Line { margin: 0 1; }"

    def __init__(self, below: WidgetScreen, title: str, question: str) -> None:
        super().__init__(below.theme, title)
        self._below = below
        self._question = Static(Content(question), id="question")

    def answer(self, then: Callable[[], object]) -> None:
        self.close()
        with self._below.showing_errors():
            then()


class AskText(Dialog):
    def __init__(
        self, below: WidgetScreen, title: str, question: str, on_answer: Callable[[str], object], text: str = ""
    ) -> None:
        super().__init__(below, title, question)
        self._on_answer = on_answer
        self._line = Line(text)

    def body(self) -> ComposeResult:
        yield self._question
        yield self._line
        yield Static(id="body")

    def on_input_submitted(self) -> None:
        self.answer(lambda: self._on_answer(self._line.value.strip()))


class AskChoice(Dialog):
    """A digit chooses, as Enter and a click do."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding(str(n + 1), f"choose({n})", show=False) for n in range(9)]

    def __init__(
        self, below: WidgetScreen, title: str, question: str, choices: Sequence[tuple[str, Callable[[], object]]]
    ) -> None:
        super().__init__(below, title, question)
        self._choices = choices

    def body(self) -> ComposeResult:
        yield self._question
        yield OptionList(*(Content(f" {number} {label}") for number, (label, _) in enumerate(self._choices, 1)))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.action_choose(event.option_index)

    def action_choose(self, index: int) -> None:
        if index < len(self._choices):
            self.answer(self._choices[index][1])
