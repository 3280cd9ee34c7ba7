"""What the app passes to the fight screen besides a seat."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from affray.dice.seeded import DiceMode
from affray.frontend.picks import Pickable, foes_to_pick
from affray.frontend.start import Replaying
from affray.views.between_fights import Listing
from affray_tui.screens.fight.keymap import Keymap


class Preferences(NamedTuple):
    keymap: Keymap
    bell: bool = True
    tips: bool = False
    dice: DiceMode = "auto"


OpenHeroForm = Callable[[str, Callable[[str], object]], object]
"""Opens the form for a hero of the named rule set, and passes the finished hero on."""


class AppActions(NamedTuple):
    """These actions open files or start processes, so a guest's screen is given none of them."""

    open_fight: Callable[[str], object] | None = None
    share_table: Callable[[bool], object] | None = None
    """Its argument says whether the GM goes on to let phones join."""
    restart_host: Callable[[], object] | None = None
    list_encounters: Callable[[str], Sequence[Listing]] | None = None
    save_recap: Callable[[str, str], str] | None = None
    save_replay: Callable[[str, bool], str] | None = None
    typical_fight: Callable[[str, bool], Replaying] | None = None
    list_foes: Callable[[str], Sequence[Pickable]] = partial(foes_to_pick, folder=None)
    """A guest's screen can list only the bundled bestiary."""
