"""Turns key events into strings: the character that was typed, or else Textual's name for the key."""

from textual import events
from textual.keys import key_to_character

from affray.base.errors import AffrayError
from affray.base.text import clean

_KEYPAD = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "decimal": ".", "separator": ",", "equal": "="}
"""The kitty keyboard protocol gives these keys names of their own, and may send no text with them."""
_MODIFIERS = {
    *(f"{side}_{key}" for side in ("left", "right") for key in ("shift", "control", "alt", "super", "hyper", "meta")),
    *("iso_level3_shift", "iso_level5_shift", "caps_lock", "num_lock", "scroll_lock"),
}
"""The kitty protocol reports these as key presses. They are ignored, or Shift would come between a refusal and `!`."""
_LABELS = {"up": "↑", "down": "↓", "left": "←", "right": "→", "pageup": "PgUp", "pagedown": "PgDn", " ": "Space"}


def key_from_event(event: events.Key) -> str | None:
    """Return None for an event that screens should ignore, such as Shift alone or a byte that is not UTF-8."""
    if event.key.rpartition("+")[2] in _MODIFIERS or event.character == "\ufffd":
        return None
    if event.key == "alt+d":
        # Textual also gives this editing key the character `d`, which must not be typed.
        return event.key
    character = event.character or _KEYPAD.get(event.key.removeprefix("shift+")) or key_to_character(event.key)
    if character and character.isprintable():
        return character
    return event.key if len(event.key) > 1 else None


def key_label(key: str) -> str:
    """Return the key as the screen writes it, such as `a`, `↑` or `Ctrl-F`."""
    if key in _LABELS:
        return _LABELS[key]
    return key if len(key) == 1 else key.title().replace("+", "-")


def pasted_line(text: str) -> str:
    """Return a paste as one line. Several lines are refused, since joining or dropping them would mislead."""
    lines = [line for line in text.splitlines() if clean(line)]
    if len(lines) > 1:
        raise AffrayError(f"Nothing was pasted: that is {len(lines)} lines. Paste one line at a time")
    if not lines:
        return ""
    # A space at either end is kept, since it separates the pasted words from the typed ones.
    start = " " if lines[0][0].isspace() else ""
    end = " " if lines[0][-1].isspace() else ""
    return start + clean(lines[0]) + end
