"""The builder's form for one hero, who joins a running table. It has no page from which a file could be written."""

from collections.abc import Callable

from affray.frontend.builder import Builder, Chosen
from affray_tui.drawing.theme import Theme
from affray_tui.screens.builder.screen import BuilderScreen


class HeroScreen(BuilderScreen):
    title_text = "A new hero"

    def __init__(self, theme: Theme, builder: Builder, submit: Callable[[str], object]) -> None:
        """`submit` is given the hero as an inline table. If it raises an AffrayError, the form stays open."""
        super().__init__(theme, builder, "", lambda _: None, self.close)
        self._submit = submit
        self._open_character(builder.blank(hero=True), None)

    def _keep_character(self, character: Chosen) -> None:
        self._submit(self._builder.as_inline_table(character))
        self.close()

    def _go_back(self) -> None:
        self.close()
