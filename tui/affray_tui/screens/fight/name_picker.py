"""The list from which the GM picks whom to damage or heal. It only fills in the command line."""

from collections.abc import Callable

from affray.base.text import digit_keys, quoted
from affray.views.chances import Advice
from affray.views.model import CombatantView, OptionView, QuestionView, Shortcut, View
from affray_tui.drawing.row import Row
from affray_tui.panes.question import OpenQuestion

MARK_KEY = " "


class NamePicker:
    """A name's key picks that combatant alone. Once anyone is marked, it marks or unmarks them instead."""

    def __init__(
        self, shortcut: Shortcut, view: View, first: str | None, start_typing: Callable[[str], object]
    ) -> None:
        self._shortcut = shortcut
        self._start_typing = start_typing
        self._listed = [one for one in view.present if one.state in ("up", "down")]
        self._listed = [one for one in self._listed if one.aware or one.in_sight or one.name == first]
        roster = {one.name: one.hero for one in view.combatants if not one.hidden}
        self._keys = digit_keys([one.name for one in self._listed], roster)
        self._marked: list[str] = []
        self._list = self._make_list(first)

    @property
    def current(self) -> str | None:
        return self._list.answer

    @property
    def is_empty(self) -> bool:
        return not self._listed

    def move(self, step: int) -> None:
        self._list.move_mark(step)

    def name_for_key(self, key: str) -> str | None:
        option = self._list.option_for_key(key)
        return option.answer if option else None

    def choose(self, name: str) -> None:
        if self._marked:
            self.toggle(name)
        else:
            self._start_typing(f"{self._shortcut.verb} {quoted(name)} ")

    def toggle(self, name: str) -> None:
        if all(one.name != name for one in self._listed):
            return
        if name in self._marked:
            self._marked.remove(name)
        else:
            self._marked.append(name)
        self._list = self._make_list(name)

    def finish(self) -> None:
        names = ",".join(map(quoted, self._marked or [self.current or ""]))
        self._start_typing(f"{self._shortcut.verb} {names} ")

    def rows(self, width: int, max_options: int) -> list[Row]:
        return self._list.rows(width, max_options, with_odds=False)

    def _make_list(self, current: str | None) -> OpenQuestion:
        options = tuple(self._option(one, self._keys.get(one.name, "")) for one in self._listed)
        title = f"{self._shortcut.label.capitalize()} whom?" + (f" {len(self._marked)} marked" if self._marked else "")
        return OpenQuestion(QuestionView("", title, "", current or "", options), self.choose, lambda _: Advice("", {}))

    def _option(self, one: CombatantView, key: str) -> OptionView:
        health = f"{one.sheet.health}/{one.sheet.max_health}" if one.sheet else one.hurt
        label = f"{'✓' if one.name in self._marked else ' '} {one.name}"
        detail = ", ".join((one.side, health, *one.remarks()))
        return OptionView(one.name, label, key, detail, "", "", one.name)
