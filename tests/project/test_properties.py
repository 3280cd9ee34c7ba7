"""What must hold of any fight under any rule set. Each random fight is checked in several ways."""

import random
from pathlib import Path

import pytest
from msgspec.structs import replace

from affray import AffrayError, Table
from affray.forecast.simulation import Scenario, simulate
from affray.history.branches import actions_up_to, branch_ends
from affray.replay.source import FileSource
from affray.ruleset.registry import rule_set_names
from affray.views.past import Viewpoint
from affray.views.viewer import Viewer
from tests.support.random_fights import (
    DUNGEONS,
    ENCOUNTERS,
    encounter_for,
    everything,
    random_fight,
)

FIGHTS = [(name, 4 * place + number) for place, name in enumerate(ENCOUNTERS) for number in range(4)]
"""Four seeds for each encounter. The even ones add random effects."""
FIGHTS += [(name, seed) for seed, name in enumerate([*DUNGEONS] * 2)]


def test_every_rule_set_has_an_encounter_for_this_suite():
    assert {encounter.rules for encounter in ENCOUNTERS.values()} == set(rule_set_names())


@pytest.mark.parametrize("name", ENCOUNTERS)
def test_most_random_lines_are_played_and_random_effects_really_act_and_can_be_simulated(name):
    heard, played = "", 0
    for seed in (0, 2, 4):
        *earlier, (_, seat, _) = random_fight(name, seed, 80, rewriting=False)
        played += len(earlier)
        heard += "".join(line.text for entry in seat.log(0, seat.view().log_length) for line in entry.lines)
        *_, tally = simulate(Scenario.of_encounter(encounter_for(name, seed)), seed, range(2))
        assert tally.fights == 2
    assert played > 3 * 80 / 2
    assert "Event: Event" in heard


@pytest.mark.parametrize(("name", "seed"), FIGHTS)
def test_a_reload_and_a_replay_equal_the_live_fight_and_no_player_sees_the_hidden(name, seed):
    save, follower, live = Path("fight.jsonl"), None, {}
    for table, seat, line in random_fight(name, seed, 70, save):
        present = everything(table)
        assert everything(Table.read(save)) == present, line
        check_that_no_player_sees_the_hidden(table, seat.view().combatants)
        follower = follower or FileSource(save, pytest.fail)
        follower.refresh()
        now = Viewer(seat.history).view()
        assert follower.moment(Viewpoint(), now.log_length - 1) == now, line
        live[seat.history.head] = now, present[0], seat.log(now.log_length - 1, now.log_length)
    check_each_moment_of_the_replay(FileSource(save, pytest.fail), table, seat.history, live)


def check_that_no_player_sees_the_hidden(table, everyone):
    hidden = [one.name for one in everyone if one.hidden]
    for player in [one.name for one in everyone if not one.hidden][:1]:
        seen = table.state(player=f'"{player}"')
        assert not set(hidden) & {seen["turn"], *seen["order"]}
        assert not any(one["notes"] for one in seen["combatants"])


def check_each_moment_of_the_replay(source, table, history, live):
    branches = {number: actions_up_to(last) for number, last in enumerate(branch_ends(history), 1)}
    for branch, actions in ({None: history.actions} | branches).items():
        for action in (one for one in actions if one in live):
            view, state, entry = live[action]
            moment = source.moment(Viewpoint(None, branch), action.number)
            assert whoever_rolls(moment) == whoever_rolls(view)
            assert source.entries(Viewpoint(None, branch), [action.number]) == entry
            assert branch or table.state(at=action.number) == state


def whoever_rolls(view):
    """Who rolls is a setting of the table, so a replay shows the latest one at every moment."""
    return replace(view, dice="auto", awaited=(), question=view.question and replace(view.question, group=()))


@pytest.mark.parametrize(("name", "seed"), FIGHTS)
def test_undo_and_redo_restore_each_state_exactly_and_an_amend_that_changes_nothing_keeps_it(name, seed):
    moments = {}
    for table, _, _ in random_fight(name, seed, 120, rewriting=False):
        moment = everything(table)[:3]
        moments[moment[0]["actions"]] = moment
    last = table.state()["actions"]
    for number in reversed(range(last)):
        table.do("undo")
        assert everything(table)[:3] == moments[number]
    for number in range(1, last + 1):
        table.do("redo")
        assert everything(table)[:3] == moments[number]
    assert all(table.state(at=number) == moments[number][0] for number in range(last + 1))
    # Or else the app would roll the dice of a question that was left open under another setting.
    table.do("dice typed")
    table.do(f"amend {random.Random(seed).randint(1, max(last, 1))} same")
    assert everything(table)[:3] == moments[last]


@pytest.mark.parametrize(("seed", "name"), list(enumerate(ENCOUNTERS)))
def test_a_log_cut_at_any_byte_opens_with_every_whole_line(seed, name):
    save, cut = Path("fight.jsonl"), Path("cut.jsonl")
    states = {save.stat().st_size - 1: table.state() for table, _, _ in random_fight(name, seed, 25, save)}
    data = save.read_bytes()
    header = data.index(b"\n")
    line_ends = {end + by for end in (header, *states) for by in (-1, 0, 1, 2)}
    for length in sorted(line_ends | set(random.Random(seed).sample(range(len(data)), 40))):
        cut.write_bytes(data[:length])
        if length < header:
            # A save is published with its header whole, so only copying can cut it here, and no fight is in it.
            with pytest.raises(AffrayError, match=r"cut short|not an Affray save"):
                Table.read(cut)
            continue
        with Table.resume(cut) as table:
            assert table.state() == states[max((end for end in states if end <= length), default=min(states))]
            table.do("dice typed")
        assert Table.read(cut, warn=pytest.fail).state() == table.state()
