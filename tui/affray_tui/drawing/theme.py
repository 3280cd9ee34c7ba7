"""Colors and glyphs, to suit the terminal. Nothing is told by color alone, so each of these reads as well."""

import locale
import os

from rich.style import Style

from affray.frontend.config import Theme as ThemeName

_BACKGROUNDS = {"dark": "#121212", "light": "#ffffff"}

# The terminal's own cursor stands on the cell in the style `cursor`, and would cancel out reverse video there.
_DARK = {
    "": f"#dadada on {_BACKGROUNDS['dark']}",
    "bar": "on #262626",
    "chosen": "on #3a3a3a",
    "cursor": "underline",
    "frame": "#4e4e4e",
    "faint": "#949494",
    "strong": "bold",
    "key": "#ffd787",
    "now": "bold #121212 on #ffd787",
    "friend": "#87d7ff",
    "foe": "#ffaf5f",
    "good": "#87d787",
    "warning": "#ffd787",
    "error": "bold #ff5f87",
    "note": "#d7afff",
    "wall": "#767676 on #4e4e4e",
    "near": "#87d787 on #1f3a2a",
    "far": "#ffd787 on #332d1e",
}
_LIGHT = {
    "": f"#262626 on {_BACKGROUNDS['light']}",
    "bar": "on #e4e4e4",
    "chosen": "on #d7ffff",
    "cursor": "underline",
    "frame": "#a8a8a8",
    "faint": "#626262",
    "strong": "bold",
    "key": "bold #875f00",
    "now": "bold #ffffff on #875f00",
    "friend": "#005faf",
    "foe": "#af005f",
    "good": "#005f00",
    "warning": "#875f00",
    "error": "bold #d70000",
    "note": "#5f00af",
    "wall": "#8b909a on #b9bdc4",
    "near": "#005f00 on #d8efd9",
    "far": "#875f00 on #f7ebc8",
}
# Textual would round the warning and the error above to one red. These also suit a light background.
_SIXTEEN_COLORS = {
    "": "default on default",
    "bar": "none",
    "chosen": "reverse",
    "cursor": "underline",
    "frame": "dim",
    "faint": "dim",
    "strong": "bold",
    "key": "bold yellow",
    "now": "bold reverse",
    "friend": "cyan",
    "foe": "magenta",
    "good": "green",
    "warning": "yellow",
    "error": "bold red",
    "note": "italic",
    "wall": "dim reverse",
    "near": "not dim green",
    "far": "not dim yellow",
}
WITH_A_BACKGROUND = {"bar", "chosen", "cursor", "now", "wall", "near", "far"}
"""The styles that show on a blank, in any palette."""
# One cell for one cell, so that the layout holds.
_ASCII = str.maketrans("─│┬►▸●○✓−→·…↑↓←█±┼×", "-|+>>*o+->.~^v<#~+x")
# Terminals disagree on the width of an emoji that is joined, tinted or given a presentation.
_UNSURE_WIDTH = dict.fromkeys((0x200D, 0xFE0E, 0xFE0F, 0x20E3, *range(0x1F3FB, 0x1F400)))
_CONTROLS = dict.fromkeys((*range(0x20), *range(0x7F, 0xA0)))


class Theme:
    def __init__(self, color_system: str | None, theme: ThemeName = "dark", ascii_only: bool = False) -> None:
        self.terminal_colors = (
            color_system not in ("truecolor", "256") or bool(os.environ.get("NO_COLOR")) or theme == "terminal"
        )
        self.is_light = theme == "light"
        self.background = _BACKGROUNDS["light" if self.is_light else "dark"]
        self._palette = _SIXTEEN_COLORS if self.terminal_colors else _LIGHT if self.is_light else _DARK
        self._ascii = ascii_only or bool(os.environ.get("AFFRAY_ASCII")) or "utf" not in locale.getencoding().lower()
        self._styles: dict[str, Style] = {}

    def style(self, names: str) -> Style:
        """The palette's entries, separated by spaces, laid one over another."""
        if names not in self._styles:
            layers = names.split()
            if self.terminal_colors and "chosen" in layers:
                # In reverse video, each color would be a block of its own.
                layers = ["chosen"]
            self._styles[names] = Style.chain(*(Style.parse(self._palette[name]) for name in ("", *layers)))
        return self._styles[names]

    def glyphs(self, text: str) -> str:
        return text.translate(_ASCII) if self._ascii else text


def printable(text: str) -> str:
    return text if text.isascii() and text.isprintable() else text.translate(_UNSURE_WIDTH | _CONTROLS)
