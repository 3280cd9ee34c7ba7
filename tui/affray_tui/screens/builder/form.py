"""A page of the builder as a form, with one of Textual's widgets for each field."""

from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget
from textual.widgets import Button, Checkbox, Input, Label, Select, TextArea

from affray.frontend.builder.pages import Field
from affray_tui.widgets.widget_screen import Line


class Lines(TextArea):
    """Text of several lines. The arrows leave it at its top and at its bottom."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,ctrl+j", "new_line", "new line", key_display="Enter")]

    def __init__(self, text: str, placeholder: str = "") -> None:
        super().__init__(text, compact=True, highlight_cursor_line=False, placeholder=Content(placeholder))
        self.cursor_blink = False

    def on_mount(self) -> None:
        self.move_cursor(self.document.end)

    def render_lines(self, crop: Region) -> list[Strip]:
        # Textual may paint a field once more after its form is removed, and a TextArea then fails to find its styles.
        return super().render_lines(crop) if self.is_attached else [Strip.blank(crop.width)] * crop.height

    def action_new_line(self) -> None:
        self.replace("\n", *self.selection, maintain_selection_offset=False)

    def action_cursor_up(self, select: bool = False) -> None:
        if not select and self.navigator.is_first_wrapped_line(self.cursor_location):
            self.screen.focus_previous()
        else:
            super().action_cursor_up(select)

    def action_cursor_down(self, select: bool = False) -> None:
        if not select and self.navigator.is_last_wrapped_line(self.cursor_location):
            self.screen.focus_next()
        else:
            super().action_cursor_down(select)


class Choice(Select[str], inherit_bindings=False):
    """Space opens the list. Without it, the arrows step through the choices. Either way, a character finds one."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "show_overlay", "list", key_display="Space"),
        Binding("right", "step(1)", "change", key_display="←→"),
        Binding("left", "step(-1)", show=False),
    ]

    class NotFound(Message):
        """What was typed starts no choice."""

    def __init__(self, choices: tuple[str, ...], value: str) -> None:
        super().__init__(
            [(Content(one or "(not set)"), one) for one in choices],
            value=value,
            allow_blank=False,
            type_to_search=False,
            compact=True,
        )
        self._choices = choices
        self._typed = ""

    def action_step(self, step: int) -> None:
        self.value, self._typed = self._choices[(self._choices.index(str(self.value)) + step) % len(self._choices)], ""

    def on_blur(self) -> None:
        self._typed = ""

    def on_key(self, event: events.Key) -> None:
        """Typing `ham` finds hammer, and `4` finds d4. A character that continues no choice starts a new search."""
        if not event.is_printable or event.character in (None, " "):
            return
        event.stop()
        for typed in (self._typed + event.character.lower(), event.character.lower()):
            if found := [one for one in self._choices if one.lower().startswith(typed) or one == f"d{typed}"]:
                self.value, self._typed = found[0], typed
                return
        self.post_message(self.NotFound())


class Flag(Checkbox, inherit_bindings=False):
    """Textual's box always holds an X, and differs only in color. This one is empty for no."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "toggle_button", "change", key_display="Space"),
        Binding("left,right", "toggle_button", show=False),
        Binding("y", "set(True)", show=False),
        Binding("n", "set(False)", show=False),
    ]

    def __init__(self, value: bool) -> None:
        super().__init__("yes" if value else "no", value, compact=True)

    def render(self) -> Content:
        return Content.assemble("[x] " if self.value else "[ ] ", self.label).stylize(
            self.get_visual_style("toggle--label")
        )

    def action_set(self, value: bool) -> None:
        self.value = value

    def on_checkbox_changed(self) -> None:
        self.label = "yes" if self.value else "no"


class Link(Button):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "press", "open", key_display="Enter"),
        Binding("right,space", "press", show=False),
        Binding("delete", "screen.remove", "remove", key_display="Del"),
    ]

    def __init__(self, summary: str) -> None:
        super().__init__(link_text(summary), compact=True)
        self.active_effect_duration = 0


def link_text(summary: str) -> Content:
    return Content(f"→ {summary}")


class Form(VerticalScroll, can_focus=False, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "app.focus_next", "field", key_display="↑↓"),
        Binding("up", "app.focus_previous", show=False),
        Binding("enter", "screen.done", "done", key_display="Enter"),
    ]
    DEFAULT_CSS = """
    Form {
        layout: grid; grid-size: 2; grid-columns: 17 1fr; grid-rows: auto;
        & > Label { width: 100%; text-wrap: nowrap; text-overflow: ellipsis; }
        & > Label.-wrong { color: $error; }
        & > Label.-focused { text-style: bold; }
        & > Lines { height: auto; max-height: 8; }
        & > Flag { background: $surface; width: 100%; }
        & > Link.-textual-compact { width: 100%; text-align: left; content-align: left middle;
            text-wrap: nowrap; text-overflow: ellipsis; text-style: none; }
        & > Link.-textual-compact:focus { text-style: reverse; }
    }
    """

    class Entered(Message):
        def __init__(self, field: Field, value: str | bool) -> None:
            super().__init__()
            self.field, self.value = field, value

    class Opened(Message):
        def __init__(self, field: Field) -> None:
            super().__init__()
            self.field = field

    def __init__(self, fields: list[Field]) -> None:
        super().__init__()
        self.fields = fields
        self.widgets = [_widget(field) for field in fields]
        self._labels = [Label(Content(f"  {field.label}")) for field in fields]
        self._values = [field.value for field in fields]
        """What each widget last held. A widget also reports its first value as a change."""

    def compose(self) -> ComposeResult:
        for pair in zip(self._labels, self.widgets, strict=True):
            yield from pair
        yield Label()
        yield Button("Done", compact=True, id="done")

    @property
    def index(self) -> int | None:
        """The index of the field that has the focus."""
        around = self.screen.focused.ancestors_with_self if self.screen.focused else []
        return next((index for index, widget in enumerate(self.widgets) if widget in around), None)

    def show(self, fields: list[Field], are_wrong: list[bool]) -> None:
        """Bring up to date all that one field's change can change in the others."""
        if len(fields) != len(self.fields):
            return
        self.fields, focused = fields, self.index
        for index, (field, widget, label) in enumerate(zip(fields, self.widgets, self._labels, strict=True)):
            text = f"{'▸' if index == focused else '!' if are_wrong[index] else ' '} {field.label}"
            if str(label.content) != text:
                label.update(Content(text), layout=False)
            label.set_class(are_wrong[index], "-wrong").set_class(index == focused, "-focused")
            if isinstance(widget, Link) and field.value != self._values[index]:
                self._values[index], widget.label = field.value, link_text(str(field.value))
            elif isinstance(widget, Line):
                widget.placeholder = field.placeholder

    def _changed(self, widget: Widget, value: str | bool) -> None:
        index = self.widgets.index(widget)
        if value != self._values[index]:
            self._values[index] = value
            self.post_message(self.Entered(self.fields[index], value))

    def on_input_changed(self, event: Input.Changed) -> None:
        self._changed(event.input, event.value)

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        self._changed(event.text_area, event.text_area.text)

    def on_select_changed(self, event: Select.Changed) -> None:
        self._changed(event.select, str(event.value))

    def on_checkbox_changed(self, event: Checkbox.Changed) -> None:
        self._changed(event.checkbox, event.value)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if isinstance(event.button, Link):
            event.stop()
            self.post_message(self.Opened(self.fields[self.widgets.index(event.button)]))


def _widget(field: Field) -> Widget:
    text = str(field.value)
    if field.kind == "flag":
        return Flag(bool(field.value))
    if field.kind == "choice":
        return Choice(field.choices, text)
    if field.kind == "page":
        return Link(text)
    return Lines(text, field.placeholder) if field.kind == "lines" else Line(text, field.placeholder)
