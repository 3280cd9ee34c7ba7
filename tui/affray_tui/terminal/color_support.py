"""Corrects what Rich and Textual would conclude about color from the environment."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

_FULL_COLOR = re.compile(r"alacritty|contour|foot|ghostty|iterm2|kitty|konsole|mintty|rio|vte|wezterm|direct\d*")
_FEWER_COLORS = re.compile(r"\d+color|mono|m")


def _has_full_color(term: str) -> bool:
    """SSH passes TERM on but not COLORTERM, so the terminal's name is all that there is to go by."""
    words = re.split(r"[-+.]", term.lower())
    if any(_FEWER_COLORS.fullmatch(word) for word in words):
        return False
    return any(_FULL_COLOR.fullmatch(word) or word in ("truecolor", "24bit", "24bits") for word in words)


@contextmanager
def corrected_color_environment() -> Iterator[None]:
    """Both libraries read the environment only while a console or an app is made, so it is restored afterwards."""
    before = {name: os.environ.get(name) for name in ("NO_COLOR", "COLORTERM")}
    if before["NO_COLOR"] == "":
        # By convention an empty NO_COLOR means nothing, but Textual only looks at whether it is set.
        del os.environ["NO_COLOR"]
    if _has_full_color(os.environ.get("TERM", "")):
        os.environ["COLORTERM"] = "truecolor"
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value
