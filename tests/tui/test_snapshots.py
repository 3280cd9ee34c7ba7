"""The fight screen matches its saved pictures. After a deliberate change, run pytest with `--snapshot-update`."""

import pytest

from affray.frontend.catalog import LocalCatalog
from affray_tui.app import AffrayApp
from affray_tui.drawing.theme import Theme
from tests.support.fights import (
    Fight,
)


@pytest.mark.parametrize(
    ("size", "last_command", "keys"), [((80, 24), "cancel", "a"), ((160, 50), "", "")], ids=["narrow", "wide"]
)
def test_the_fight_screen_matches_its_snapshot(snap_compare, size, last_command, keys):
    fight = Fight(f"attack brute; roll 3; parry; roll 6; roll 9; wound; next; attack kira; roll 4; {last_command}")
    assert snap_compare(AffrayApp(LocalCatalog(), fight.seat, theme=Theme("truecolor")), terminal_size=size, press=keys)
