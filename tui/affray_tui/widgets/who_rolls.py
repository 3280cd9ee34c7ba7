"""The question that comes before every new fight, since the first thing that a fight does is roll initiative."""

from collections.abc import Callable
from functools import partial

from affray.dice.seeded import DiceMode
from affray_tui.drawing.theme import Theme
from affray_tui.widgets.menu_screen import MenuItem, MenuScreen, single_choice_menu

_WHO_ROLLS: dict[DiceMode, tuple[str, str]] = {
    "auto": ("The app", "rolls every die"),
    "heroes": ("The players", "roll for their heroes, and the app for the rest"),
    "typed": ("The table", "rolls every die, and you type the faces"),
}


def who_rolls_menu(theme: Theme, usual: DiceMode, start: Callable[[DiceMode], object]) -> MenuScreen:
    items = [MenuItem(label, partial(start, dice), detail) for dice, (label, detail) in _WHO_ROLLS.items()]
    return single_choice_menu(theme, "A new fight", "Who rolls the dice?", items, list(_WHO_ROLLS).index(usual))
