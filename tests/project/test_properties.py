"""What must hold of any fight under any rule set. Commands are made from each rule set's own completions."""

import random
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from affray import AffrayError, Refused, Table, read_encounter
from affray.base.paths import bundled_encounters
from affray.forecast.simulation import Scenario, simulate
from affray.history.branches import actions_up_to, branch_ends
from affray.replay.source import FileSource
from affray.ruleset.registry import rule_set_names
from affray.seats.local import LocalSeat
from affray.views.model import Viewpoint
from affray.views.viewer import Viewer
from tests.support.effects import with_random_effects
from tests.support.fights import write

ENCOUNTERS = {name: read_encounter(path) for name, path in bundled_encounters().items()}
LOOSE_WORDS = ["1", "2", "3", "d8", "yes", "*", "none", "by the [door]", "-2", "for 1 round", "2d6", "dc 3", "need 2"]
WHOLE_LINES = [
    "map 9x6",
    "terrain b2 wall",
    "place {} c3",
    "seat guest sam {}",
    "unseat guest sam",
    "add new Imp",
    "roll 2d6",
    "try leap",
    "odds attack {}",
    "order {} after {}",
    "align {} sun 1",
    "give {} weapon",
    "force take {} weapon",
    "set {} hp 3",
    "force buy {} strength",
    "force train {} charisma",
    "transcend {} clubs",
    "force levelup {}",
    "force feat leap",
    "condition {} dazed -1 for 2 rounds",
    "force give {} ledger",
    "force take {} ledger",
    "force drop winged",
    "damage {} 2",
    "heal {} 1",
    "revive *",
    "reveal *",
    "hold",
    "rule ties attacker",
    "karma {} 2",
    "paragon {} 1",
    "renegade {} 1",
    "force drop weapon",
    "force sunder {}",
    "roll 2d6! fire + 4dF",
    "force initiative * each",
    "add new Imp after {}",
    "damage {} 1d4 rocks",
    "condition {} itchy damage 1 each turn for 2 rounds",
    "secret condition {} cursed skips turn for 1 round",
    "at round +1: damage all 1",
    "secret roll 1d6",
    "party: check",
    "remind hm",
    "gain {} 7 gold",
    "lose {} 2 gold",
    "force give {} 3 gold",
    "force drop gold",
    "split",
    "whisper {} psst",
    "{}: say hello",
    "warlock: special",
    "warlock: use",
]
"""Those that words taken at random would seldom make."""
each_encounter = pytest.mark.parametrize("name", ENCOUNTERS)
seeds = st.integers(0, 2**32)


def random_line(seat, rng, rewriting=True):
    """Return a line for this one fight. tests/table/test_campaign.py goes from fight to fight."""
    line = _any_line(seat, rng, rewriting)
    return "next" if line.startswith(("then", "previous")) else line


def _any_line(seat, rng, rewriting):
    view = seat.view()
    if rng.random() < 0.12:
        return rng.choice(["undo", "undo", "redo", "back", "cancel", "dice typed", "dice auto", "dice heroes"])
    if rewriting and rng.random() < 0.05:
        parts = seat.parts(rng.randrange(view.log_length))
        lines = [line for part in parts for _, line in part.choices] + [part.prefix + "1" for part in parts]
        return rng.choice(["branch 1", *(f"{rng.choice(['', 'force '])}{line}" for line in lines)])
    if view.question and view.question.dice:
        return rng.choice(["roll", " ".join(["roll", *(str(rng.randint(1, sides)) for sides in view.question.dice)])])
    if view.question:
        forced = [f"force {word}" for word in seat.complete("force ").words]
        return rng.choice([option.answer for option in view.question.options] * 4 + forced)
    if view.combatants and rng.random() < 0.2 and all(one.state != "up" for one in view.combatants):
        return "revive *"
    if rng.random() < 0.08:
        one, other = (f'"{rng.choice(view.combatants).name}"' if view.combatants else "*" for _ in range(2))
        return rng.choice(WHOLE_LINES).format(one, other)
    if rng.random() < 0.5:
        return rng.choice(
            [one.verb for one in view.shortcuts if one.open and one.offered and not one.prompts] or ["force next"]
        )
    line = rng.choice(["", "", "force "])
    for _ in range(rng.randint(1, 4)):
        words = seat.complete(line).words
        line += f"{rng.choice(words if words and (not line or rng.random() < 0.8) else LOOSE_WORDS)} "
    return line


def encounter_for(name, seed):
    """Half of the fights have random effects added to the bundled ones."""
    if seed % 2:
        return ENCOUNTERS[name]
    with tempfile.TemporaryDirectory() as folder:
        return read_encounter(write(with_random_effects(name, seed), Path(folder, "fight.toml")))


def random_fight(name, seed, length, save=None, rewriting=True):
    """Yields the table, its seat and the line, after each line that was played."""
    rng = random.Random(seed)
    with Table.start(encounter_for(name, seed), save=save, seed=seed) as table:
        seat = LocalSeat(table)
        yield table, seat, ""
        played = 0
        for _ in range(length):
            line, before = random_line(seat, rng, rewriting), seat.view()
            if not rewriting and (line.startswith(("amend", "force amend", "branch"))):
                continue
            try:
                table.do(line)
            except Refused:
                assert seat.view() == before, f"refusing {line!r} changed the fight"
            else:
                played += not line.startswith(("dice", "undo", "redo", "back", "cancel"))
                yield table, seat, line
        assert played >= length / 10, "too few lines were played for this fight to show anything"


def everything(table):
    seat = LocalSeat(table)
    view = seat.view()
    return table.state(), seat.log(0, view.log_length), view.question, view.undo, view.redo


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
