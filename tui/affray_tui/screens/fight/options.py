"""What the app passes to the fight screen besides a seat."""

from collections.abc import Callable
from typing import NamedTuple

from affray_tui.screens.fight.keymap import Keymap


class Preferences(NamedTuple):
    keymap: Keymap
    bell: bool = True
    tips: bool = False


class AppActions(NamedTuple):
    """These actions open files or start processes, so a guest's screen is given none of them."""

    open_fight: Callable[[str], object] | None = None
    share_table: Callable[[], object] | None = None
    restart_host: Callable[[], object] | None = None
