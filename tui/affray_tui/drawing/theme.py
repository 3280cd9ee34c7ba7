"""The colors and symbols that suit a terminal. The app never relies on color alone, so no theme loses information."""

import os

from rich.style import Style
from textual.theme import Theme as TextualTheme

from affray.base import system
from affray.frontend.config import Theme as ThemeName

_BACKGROUNDS = {"dark": "#121212", "light": "#ffffff"}

# The style `cursor` is an underline, because the terminal's own cursor on that cell would cancel out reverse video.
_DARK = {
    "": f"#dadada on {_BACKGROUNDS['dark']}",
    "bar": "on #262626",
    "highlight": "on #3a3a3a",
    "cursor": "underline",
    "frame": "#4e4e4e",
    "faint": "#949494",
    "strong": "bold",
    "key": "#ffd787",
    "current": "bold #121212 on #ffd787",
    "friend": "#87d7ff",
    "foe": "#ffaf5f",
    "good": "#87d787",
    "warning": "#ffd787",
    "error": "bold #ff5f87",
    "note": "#d7afff",
    "wall": "#444444",
    "door": "bold #d7af5f",
    "lit": "#949494 on #22201a",
    "rough": "#5f875f on #18221a",
    "road": "#767676 on #1f1d18",
    "chasm": "#5f5f87 on #05050c",
    "friend_token": "bold #121212 on #87d7ff",
    "foe_token": "bold #121212 on #ff875f",
    "hidden_token": "bold #d7afff on #3a2a4e",
    "turn_token": "bold #121212 on #ffffff",
    "selected": "underline",
    "near": "#87d787 on #1f3a2a",
    "far": "#ffd787 on #332d1e",
    "paper": "#ffffff on #000000",
    "inverted": "reverse",
}
_LIGHT = {
    "": f"#262626 on {_BACKGROUNDS['light']}",
    "bar": "on #e4e4e4",
    "highlight": "on #d7ffff",
    "cursor": "underline",
    "frame": "#a8a8a8",
    "faint": "#626262",
    "strong": "bold",
    "key": "bold #875f00",
    "current": "bold #ffffff on #875f00",
    "friend": "#005faf",
    "foe": "#af005f",
    "good": "#005f00",
    "warning": "#875f00",
    "error": "bold #d70000",
    "note": "#5f00af",
    "wall": "#b9bdc4",
    "door": "bold #875f00",
    "lit": "#626262 on #fff8dc",
    "rough": "#5f875f on #eaf3e4",
    "road": "#8a8a8a on #f5f1e6",
    "chasm": "#8787af on #dcdcec",
    "friend_token": "bold #ffffff on #005faf",
    "foe_token": "bold #ffffff on #af005f",
    "hidden_token": "bold #5f00af on #e7d7ff",
    "turn_token": "bold #ffffff on #262626",
    "selected": "underline",
    "near": "#005f00 on #d8efd9",
    "far": "#875f00 on #f7ebc8",
    "paper": "#ffffff on #000000",
    "inverted": "reverse",
}
# With 16 colors, Textual would round `warning` and `error` to the same red. These styles suit any background.
_SIXTEEN_COLORS = {
    "": "default on default",
    "bar": "none",
    "highlight": "reverse",
    "cursor": "underline",
    "frame": "dim",
    "faint": "dim",
    "strong": "bold",
    "key": "bold yellow",
    "current": "bold reverse",
    "friend": "cyan",
    "foe": "magenta",
    "good": "green",
    "warning": "yellow",
    "error": "bold red",
    "note": "italic",
    "wall": "dim",
    "door": "bold",
    "lit": "none",
    "rough": "dim green",
    "road": "dim",
    "chasm": "dim blue",
    "friend_token": "bold cyan",
    "foe_token": "bold magenta",
    "hidden_token": "italic",
    "turn_token": "bold reverse",
    "selected": "underline",
    "near": "not dim green",
    "far": "not dim yellow",
    "paper": "bright_white on black",
    "inverted": "reverse",
}
STYLES_VISIBLE_ON_SPACES = {
    name
    for theme in (_DARK, _SIXTEEN_COLORS)
    for name, style in theme.items()
    if name and {"on", "reverse", "underline"} & set(style.split())
}
"""In some theme, each of these styles changes how a space looks."""
# Each replacement is one cell wide, so that the layout stays the same.
_TO_ASCII = str.maketrans("─│┬►▸●○✓−→·…↑↓←█±┼×▀░▒°", "-|+>>*o+->.~^v<#~+x-:!'")
# These are the symbols of Textual's own widgets.
_TO_ASCII |= str.maketrans("▼▲▐▌━╸╺⏎•┌┐└┘├┤┴▏▎▍▋▊▉▁▂▃▅▆▇▔▕▄", "v^[]===<*+++++++" + " " * 14 + "_")


class Theme:
    def __init__(self, color_system: str | None, name: ThemeName = "dark", ascii_only: bool = False) -> None:
        """`color_system` is Rich's name for the colors that the terminal has, such as `truecolor`."""
        self.uses_terminal_colors = (
            color_system not in ("truecolor", "256") or bool(os.environ.get("NO_COLOR")) or name == "terminal"
        )
        self.is_light = name == "light"
        self.background = _BACKGROUNDS["light" if self.is_light else "dark"]
        if self.uses_terminal_colors:
            self._definitions = _SIXTEEN_COLORS
        else:
            self._definitions = _LIGHT if self.is_light else _DARK
        self._ascii = (
            ascii_only or bool(os.environ.get("AFFRAY_ASCII")) or "utf" not in system.terminal_encoding().lower()
        )
        self._styles: dict[str, Style] = {}

    def style(self, names: str) -> Style:
        """Combine the styles whose names are given, separated by spaces. A later style overrides an earlier one."""
        if names not in self._styles:
            layers = names.split()
            if self.uses_terminal_colors and "highlight" in layers:
                # The highlight is reverse video here, which would turn each text color into a block of background.
                layers = ["highlight"]
            self._styles[names] = Style.chain(*(Style.parse(self._definitions[name]) for name in ("", *layers)))
        return self._styles[names]

    def style_over(self, names: str) -> Style:
        """Like `style`, but with no color of the screen's own beneath, so that a widget's shows through."""
        return Style.chain(Style(), *(Style.parse(self._definitions[name]) for name in names.split()))

    def for_widgets(self) -> TextualTheme:
        """Return these colors as a theme for Textual's own widgets."""
        styles = {name: Style.parse(text) for name, text in (_LIGHT if self.is_light else _DARK).items()}

        def color(name: str, of_background: bool = False) -> str:
            found = styles[name].bgcolor if of_background else styles[name].color
            return found.get_truecolor().hex if found else self.background

        return TextualTheme(
            "affray",
            primary=color("key"),
            accent=color("key"),
            error=color("error"),
            success=color("good"),
            foreground=color(""),
            background=self.background,
            surface=color("bar", of_background=True),
            panel=color("bar", of_background=True),
            dark=not self.is_light,
            variables={
                "block-cursor-background": color("highlight", of_background=True),
                "block-cursor-foreground": color(""),
            },
        )

    @property
    def is_ascii(self) -> bool:
        return self._ascii

    def glyphs(self, text: str) -> str:
        """Return the text, with the app's own symbols replaced by ASCII if the terminal needs that."""
        return text.translate(_TO_ASCII) if self._ascii else text
