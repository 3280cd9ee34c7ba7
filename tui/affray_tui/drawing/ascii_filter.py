"""Replaces the symbols of Textual's own widgets, on a terminal that has only ASCII."""

from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

from affray_tui.drawing.theme import Theme


class AsciiFilter(LineFilter):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(self._theme.glyphs(text), style, control) for text, style, control in segments]
