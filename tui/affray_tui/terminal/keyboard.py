"""Turns Textual's key events into the keys that screens take: the character typed, or else the key's name."""

from textual import events
from textual.keys import key_to_character

_KEYPAD = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "decimal": ".", "separator": ",", "equal": "="}
"""The kitty keyboard protocol gives these keys names of their own, and may send no text with them."""
_MODIFIERS = {
    *(f"{side}_{key}" for side in ("left", "right") for key in ("shift", "control", "alt", "super", "hyper", "meta")),
    *("iso_level3_shift", "iso_level5_shift", "caps_lock", "num_lock", "scroll_lock"),
}
"""That protocol also reports these on their own. The Shift before `!` must not count as a key in between."""


def key_of(event: events.Key) -> str | None:
    """Returns None for an event that is no key to a screen, such as Shift alone or a byte that is not UTF-8."""
    if event.key.rpartition("+")[2] in _MODIFIERS or event.character == "\ufffd":
        return None
    if event.key == "alt+d":
        # Textual gives this editing key its letter too, which would be typed.
        return event.key
    character = event.character or _KEYPAD.get(event.key.removeprefix("shift+")) or key_to_character(event.key)
    if character and character.isprintable():
        return character
    return event.key if len(event.key) > 1 else None
