"""One line of the builder's form: how it is drawn, and how a key changes its value."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from affray.base.errors import AffrayError
from affray.fight.state import Setting
from affray_tui.drawing.blocks import list_row
from affray_tui.drawing.key_bar import PressKey
from affray_tui.drawing.row import Row
from affray_tui.drawing.text import clip, clip_start
from affray_tui.widgets.line_editor import DELETE_WORD_KEYS, word_start


class FormLine(NamedTuple):
    """A line with `on_change` holds a value, which is typed or is one of `choices`. Any other line is a button."""

    label: str
    value: Setting = ""
    choices: tuple[Setting, ...] = ()
    on_change: Callable[[Setting], object] | None = None
    on_enter: Callable[[], object] | None = None
    placeholder: str = ""
    character_index: int | None = None
    """The index of the character that this line stands for, if any."""

    @property
    def takes_text(self) -> bool:
        return self.on_change is not None and not self.choices

    @property
    def takes_a_number(self) -> bool:
        return any(type(one) is int for one in self.choices)


def form_row(line: FormLine, is_marked: bool, width: int, click: PressKey) -> Row:
    """`click` marks this line and then presses the given key, which may be empty."""
    is_button = line.on_change is None
    row = list_row(is_marked, partial(click, "enter" if is_button else ""))
    row.add(clip(line.label, 14), "strong" if is_button else "").pad_to(18)
    value = _value_text(line.value)
    if len(line.choices) > 1:
        row.add("← ", "faint", partial(click, "left"))
        return row.add(value, "strong").add(" →", "faint", partial(click, "right"))
    if is_marked and line.takes_text:
        row.add(clip_start(value, width - row.width - 1), "strong").add(" ", "cursor")
    else:
        row.add(value, "strong")
    return row if value else row.add(line.placeholder, "faint")


def _value_text(value: Setting) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)


def choice_after_key(line: FormLine, key: str) -> Setting:
    """Return the line's value after this key.

    The arrows and Space step through the choices. Any other character finds the next choice that starts with that
    character, and a digit also finds a die: `4` finds d4.
    """
    index = line.choices.index(line.value)
    following = (*line.choices[index + 1 :], *line.choices[: index + 1])
    if key == "left":
        return line.choices[index - 1]
    if key in ("right", " "):
        return following[0]
    if len(key) != 1:
        return line.value
    return next((one for one in following if str(one).startswith(key) or str(one) == f"d{key}"), line.value)


def number_after_typing(line: FormLine, typed: str) -> Setting:
    """Return the number that was typed, or the line's present value while more digits could still make a choice."""
    numbers = [one for one in line.choices if type(one) is int]
    if len(typed.lstrip("+-")) > 1 and all(abs(one) < 10 for one in numbers):
        # Where no choice has two digits, a second digit is a change of mind.
        typed = typed[-1]
    if typed.lstrip("+-") and int(typed) in numbers:
        return int(typed)
    if any(str(one).startswith(typed.lstrip("+")) for one in numbers):
        return line.value
    raise AffrayError(f"{typed} is not a choice for {line.label}, which goes from {min(numbers)} to {max(numbers)}")


def text_after_deletion(text: str, key: str) -> str | None:
    """Return what is left of the text, or None if this key does not delete."""
    if key == "backspace":
        return text[:-1]
    if key == "ctrl+u":
        return ""
    if key in DELETE_WORD_KEYS:
        return text[: word_start(text, len(text))]
    return None
