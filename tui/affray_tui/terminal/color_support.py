"""Helps Rich and Textual to detect how many colors the terminal has."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

_FULL_COLOR = re.compile(r"alacritty|contour|foot|ghostty|iterm2|kitty|konsole|mintty|rio|vte|wezterm|direct\d*")
_FEWER_COLORS = re.compile(r"\d+color|mono|m")


def _has_full_color(term: str) -> bool:
    """SSH passes TERM on but not COLORTERM, so the terminal's name is the only evidence."""
    words = re.split(r"[-+.]", term.lower())
    if any(_FEWER_COLORS.fullmatch(word) for word in words):
        return False
    return any(_FULL_COLOR.fullmatch(word) or word in ("truecolor", "24bit", "24bits") for word in words)


@contextmanager
def adjusted_color_environment() -> Iterator[None]:
    """Adjust NO_COLOR and COLORTERM for a moment. Rich and Textual read them only when a console or an app is made."""
    before = {name: os.environ.get(name) for name in ("NO_COLOR", "COLORTERM")}
    if before["NO_COLOR"] == "":
        # By convention an empty NO_COLOR leaves color on, but Textual checks only whether the variable is set.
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
