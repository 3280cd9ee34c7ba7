"""The builder's pages for one hero, who joins a running table. None of them can reach a file."""

from collections.abc import Callable

from affray.frontend.builder.editor import HeroEditor
from affray_tui.drawing.theme import Theme
from affray_tui.screens.builder.editor_screen import EditorScreen

_HERO = ("combatant", 0)


class HeroScreen(EditorScreen):
    def __init__(self, theme: Theme, rules: str, submit: Callable[[str], object]) -> None:
        """`submit` is given the hero as an inline table. If it raises an AffrayError, the form stays open."""
        self._hero = HeroEditor(rules)
        super().__init__(theme, "A new hero", self._hero, [_HERO])
        self._submit = submit

    def action_done(self) -> None:
        if self.path != _HERO:
            self.action_back()
            return
        with self.showing_errors():
            self._submit(self._hero.as_inline_table())
            self.close()
