"""An amend lists every change that it makes."""

import random

import pytest
from msgspec.structs import replace

from affray import Refused, Table
from affray.seats.local import LocalSeat
from affray.views.changes import changes_between
from tests.support.evening import evening
from tests.support.random_fights import ENCOUNTERS, random_line


@pytest.mark.parametrize(
    ("first", "amended", "said"),
    [
        ("gain asha 7 gold", "gain asha 700 gold", "Asha: items 47 gold, key, 2 potions → 740 gold, key, 2 potions"),
        ("at round 3: damage asha 1", "at round 4: damage asha 1", "round 3: damage asha 1 → round 4: damage asha 1"),
        ("asha: drop 5 gold", "asha: drop 6 gold", "The loot pile: 5 gold → 6 gold"),
        ("rename bram Grey", "rename bram Gray", "Gray: name Grey → Gray"),
        ("order wolf first", "order wolf last", "The order: Wolf, Asha, Bram → Asha, Bram, Wolf"),
        ("condition bram dazed -1", "condition bram dazed -2", "Bram: dazed "),
        ("map 3x3", "map 4x3", "The map's size: 3 by 3 → 4 by 3"),
        ("remind the fuse", "remind the tide", "Reminders: the fuse → the tide"),
        ("set wolf speed 3", "set wolf speed 4", "Wolf: speed 3 → 4"),
        ("say Hello", "say Goodbye", "the result is the same"),
    ],
)
def test_an_amend_says_what_it_changed(first, amended, said):
    assert said in evening(f"force {first}").table.do(f"amend 1 force {amended}")


BOOKKEEPING = ("timed", "has_effects", "never_seen", "skipped", "resuming", "fell_as_turn_began")
BOOKKEEPING += ("features", "turn_began_at")


@pytest.mark.parametrize("name", ENCOUNTERS)
def test_no_change_in_a_random_fight_goes_unlisted(name):
    rng, table = random.Random(name), Table.start(ENCOUNTERS[name], seed=1)
    seat, listed = LocalSeat(table), 0
    for _ in range(150):
        was = seat.history.head.fight
        try:
            table.do(line := random_line(seat, rng))
        except Refused:
            continue
        now = seat.history.head.fight
        changes = changes_between(was, now)
        if replace(now, **{field: getattr(was, field) for field in BOOKKEEPING}) != was:
            assert changes, line
            listed += 1
        elif now == was:
            assert not changes, line
    assert listed > 20
