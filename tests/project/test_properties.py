"""What must hold of any fight under any rule set."""

import random
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from affray import AffrayError, Table
from affray.forecast.simulation import Scenario, simulate
from affray.history.branches import actions_up_to, branch_ends
from affray.replay.source import FileSource
from affray.ruleset.registry import rule_set_names
from affray.views.model import Viewpoint
from affray.views.viewer import Viewer
from tests.support.random_fights import (
    ENCOUNTERS,
    encounter_for,
    everything,
    random_fight,
)

each_encounter = pytest.mark.parametrize("name", ENCOUNTERS)
seeds = st.integers(0, 2**32)


@each_encounter
def test_most_random_lines_are_played(name):
    assert sum(1 for seed in range(3) for _ in random_fight(name, seed, 100)) > 150


@each_encounter
def test_random_effects_really_act_and_can_be_simulated(name):
    heard = ""
    for seed in (0, 2, 4):
        *_, (_, seat, _) = random_fight(name, seed, 80, rewriting=False)
        heard += "".join(line.text for entry in seat.log(0, seat.view().log_length) for line in entry.lines)
        *_, tally = simulate(Scenario.of_encounter(encounter_for(name, seed)), seed, range(2))
        assert tally.fights == 2
    assert "Event: Event" in heard


def test_every_rule_set_has_an_encounter_for_this_suite():
    assert {encounter.rules for encounter in ENCOUNTERS.values()} == set(rule_set_names())


@each_encounter
@settings(max_examples=5)
@given(seed=seeds)
def test_reloading_equals_the_live_state(name, seed):
    with tempfile.TemporaryDirectory() as folder:
        save = Path(folder, "fight.jsonl")
        for table, _, line in random_fight(name, seed, 60, save):
            assert everything(Table.read(save)) == everything(table), line


@each_encounter
@settings(max_examples=6)
@given(seed=seeds)
def test_undo_restores_each_earlier_state_exactly_and_redo_each_later_one(name, seed):
    moments = {}
    for table, _, _ in random_fight(name, seed, 120, rewriting=False):
        moments[table.state()["actions"]] = everything(table)[:3]
    last = table.state()["actions"]
    for number in reversed(range(last)):
        table.do("undo")
        assert everything(table)[:3] == moments[number]
    for number in range(1, last + 1):
        table.do("redo")
        assert everything(table)[:3] == moments[number]
    assert all(table.state(at=number) == moments[number][0] for number in range(last + 1))


def whoever_rolls(view):
    """Who rolls is a setting of the table, so a replay shows the latest one at every moment."""
    return replace(view, dice="auto", question=view.question and replace(view.question, group=()))


@each_encounter
@settings(max_examples=4)
@given(seed=seeds)
def test_every_moment_of_a_replay_equals_the_state_that_was_live_then(name, seed):
    with tempfile.TemporaryDirectory() as folder:
        save, follower, live = Path(folder, "fight.jsonl"), None, {}
        for table, seat, line in random_fight(name, seed, 70, save):
            follower = follower or FileSource(save, pytest.fail)
            follower.refresh()
            history, now = seat.history, Viewer(seat.history).view()
            assert follower.moment(Viewpoint(), now.log_length - 1) == now, line
            live[history.head] = now, table.state(), seat.log(now.log_length - 1, now.log_length)
        source = FileSource(save, pytest.fail)
        lines = {None: history.actions} | {
            number: actions_up_to(last) for number, last in enumerate(branch_ends(history), 1)
        }
        for branch, actions in lines.items():
            for action in (one for one in actions if one in live):
                view, state, entry = live[action]
                moment = source.moment(Viewpoint(None, branch), action.number)
                assert whoever_rolls(moment) == whoever_rolls(view)
                assert source.entries(Viewpoint(None, branch), [action.number]) == entry
                assert branch or table.state(at=action.number) == state


@each_encounter
@settings(max_examples=4)
@given(seed=seeds)
def test_an_amend_that_changes_nothing_leaves_the_fight_as_it_was(name, seed):
    *_, (table, _, _) = random_fight(name, seed, 60, rewriting=False)
    before = everything(table)[:3]
    table.do(f"amend {random.Random(seed).randint(1, max(before[0]['actions'], 1))} same")
    assert everything(table)[:3] == before


@each_encounter
@settings(max_examples=2)
@given(seed=seeds)
def test_a_log_cut_at_any_byte_opens_with_every_whole_line(name, seed):
    with tempfile.TemporaryDirectory() as folder:
        save, cut = Path(folder, "fight.jsonl"), Path(folder, "cut.jsonl")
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


@each_encounter
@settings(max_examples=3)
@given(seed=seeds)
def test_no_players_view_names_someone_hidden(name, seed):
    for table, seat, _ in random_fight(name, seed, 60):
        everyone = seat.view().combatants
        hidden = [one.name for one in everyone if one.hidden]
        for player in [one.name for one in everyone if not one.hidden][:1]:
            seen = table.state(player=f'"{player}"')
            assert not set(hidden) & {seen["turn"], *seen["order"]}
            assert not any(one["notes"] for one in seen["combatants"])
