"""What a player's seat may do, and that nothing it is given depends on a secret."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from affray import Refused, Table, read_encounter
from affray.base.paths import bundled_encounters
from affray.history.records import Player
from affray.seats.local import LocalSeat
from affray.seats.player import PlayerSeat
from affray.views.past import Viewpoint
from tests.support.encounters import BS, DESTINY
from tests.support.fights import BRUTE, KIRA, LISTED, ROOT, Fight, write
from tests.support.players import PROBES, SECRETS, seat_of

LURKER = '[[combatant]]\nname = "Lurker"\nhidden = true\n'


def refusal(seat, line):
    before = seat.history.length
    with pytest.raises(Refused) as refused:
        seat.play(line)
    assert seat.history.length == before
    return str(refused.value)


@pytest.mark.parametrize(
    "line",
    ["kill brute", "set kira grit d4", "amend 0 same", "redo", "dice auto", "party", "add from x", "seat guest a gm",
     "branches", "odds attack brute", "autopilot", "force attack brute energy", "note hm", "reveal *", "end"],
)  # fmt: skip
def test_the_gms_commands_are_not_a_players(line):
    assert "GM" in refusal(seat_of(Fight(), 0), line)


def test_a_player_acts_only_for_their_own_and_in_turn():
    fight = Fight()
    kira = seat_of(fight, 0)
    assert "nobody else" in refusal(kira, "brute: check grit")
    assert "out of turn" in refusal(kira, "kira: attack brute")
    kira.play("next")
    assert "not your turn" in refusal(kira, "attack brute") + refusal(kira, "next")
    kira.play("check grit")
    assert fight.question == {"for": "Kira", "dice": ["d4"]}
    assert "only watches" in refusal(seat_of(fight), "roll 1")


def test_a_player_answers_only_their_own_questions_and_cannot_overrule():
    fight = Fight("next; attack kira")
    kira = seat_of(fight, 0)
    assert (kira.view().waiting, kira.view().is_up_to_them) == ("Brute", False)
    assert "waiting for an answer for Brute" in refusal(kira, "roll 1")
    fight.do("roll 1")
    assert kira.view().is_up_to_them
    kira.play("none")
    assert "Only the GM can overrule" in refusal(kira, "armor") and "Only the GM" in refusal(kira, "force armor")
    assert "your own action" in refusal(kira, "cancel")


def test_a_player_undoes_only_their_own_latest_action():
    fight = Fight("say hello")
    kira = seat_of(fight, 0)
    kira.play("prep")
    assert kira.view().undo == "Kira prepares"
    kira.play("undo")
    assert "your own action" in refusal(kira, "undo")
    kira.play("prep")
    fight.do("say hush")
    kira.play("undo")
    assert [line.text for line in kira.log(0, 99)[-1].lines] == ["hush"]
    kira.play("prep")
    fight.do("damage kira 1")
    assert "your own action" in refusal(kira, "undo")


def test_a_player_spends_only_their_own_destiny_and_learns_of_nobody_elses():
    fight = Fight("set thug destiny 1; thug: attack moss; roll 8 1", DESTINY)
    moss = seat_of(fight, 0)
    assert "nobody else" in refusal(moss, "destiny thug")
    moss.play("destiny")
    assert (
        fight["Moss"]["health"],
        [one.label for one in moss.view().shortcuts if one.key == "d" and one.offered],
    ) == (4, [])


def test_a_player_cannot_work_out_their_karma_by_trying_rolls():
    ada = seat_of(Fight("", BS), 0)
    assert "GM" in refusal(ada, "luck dc 5") and "GM" in refusal(ada, "check strength dc 5 key")
    ada.play("teleport"), ada.play("roll 2 3")
    rolled = ada.history.head
    assert ("asked the GM" in ada.play("undo").message, ada.history.head) == (True, rolled)


def test_in_an_older_save_the_gm_is_reminded_when_a_name_means_someone_else_to_the_players():
    table = Table.read(ROOT / "tests/history/corrected/numbered-apart.jsonl")
    table.do("cancel")
    assert table.do("damage wolf 1 1") == "Reminder: the players' Wolf 1 is your Wolf 2"


def test_a_player_walks_through_someone_hidden_who_slips_aside():
    ground = 'map = """\n....\n###.\n"""\n' + LISTED + KIRA + 'at = "a1"\n' + LURKER + 'at = "c1"\n'
    fight = Fight("", ground)
    seat_of(fight, 0).play("move c1")
    assert (fight["Kira"]["at"], fight["Lurker"]["at"]) == ("c1", "b1")


def test_a_player_who_acts_during_a_hidden_turn_leaves_it_held():
    fight = Fight("", LISTED + LURKER + KIRA + BRUTE)
    kira = seat_of(fight, 1)
    assert "Nobody here is called" in refusal(kira, "attack lurker")
    kira.play("prep")
    assert (fight.state["turn"], fight.state["step"], fight["Lurker"]["holding"]) == ("Kira", "done", True)


# Dungeons have this test in test_fog.py.
@pytest.mark.parametrize("name", [name for name in bundled_encounters() if name != "wax-cellars"])
@settings(max_examples=4)
@given(seed=st.integers(0, 2**32))
def test_two_tables_that_differ_only_in_secrets_give_a_player_the_same_of_everything(name, seed):
    rng, text = random.Random(seed), bundled_encounters()[name].read_text(encoding="utf-8")
    encounter = read_encounter(bundled_encounters()[name])
    values, meddling = SECRETS[encounter.rules]
    spy = '\n[[combatant]]\nname = "Spy"\n' + "hp = 9\n" * (encounter.rules == "bs")
    lurker = LURKER + "hp = 9\n" * (encounter.rules == "bs") + values + 'at = "d4"\n' * bool(encounter.map)
    texts = (text + spy, text + spy + values + 'notes = "Lies"\n' + lurker)
    tables = [Table.start(read_encounter(write(one)), seed=number, dice="typed") for number, one in enumerate(texts)]
    gms = [LocalSeat(table) for table in tables]
    heroes = tuple(who for who, one in enumerate(encounter.combatants) if one.hero)
    for gm in gms:
        # The same faces for the same combatants, and then one order for both.
        while question := gm.view().question:
            gm.play(
                "roll "
                + " ".join(["3" if "tie" not in question.title else str(rng.randint(1, 6))] * len(question.dice))
            )
        for called in (*(one.name for one in encounter.combatants), "Spy"):
            gm.play(f'order "{called}" last')
        gm.play(f'set turn "{encounter.combatants[0].name}"')
    players = [PlayerSeat(table, Player("sam", heroes)) for table in tables]
    start = [len(player.viewer.log) for player in players]

    def given_to(player, first):
        view, source = player.view(), player.source()
        answers = [option.answer for option in view.question.options] if view.question else []
        typed = [
            player.complete(text)
            for text in (
                "",
                "attack ",
                "check strength ",
                "use ",
                "take spy ",
                "move to ",
                "set a:attack ",
                "odds use ",
            )
        ]
        log = [entry.lines for entry in player.log(first, view.log_length)]
        return (
            replace(view, log_length=view.log_length - first, undo=None),
            log,
            player.advice(answers[:6]),
            typed,
            source.find(Viewpoint(), "lurker"),
        )

    def said_by(seat, line):
        try:
            return seat.play(line).text
        except Refused as refused:
            return str(refused)

    gms[1].play("order lurker last")
    for _ in range(40):
        assert given_to(players[0], start[0]) == given_to(players[1], start[1])
        view, asked = players[0].view(), gms[0].view().question
        if asked and not view.question and asked.dice:
            line, seats = " ".join(["roll", *(str(rng.randint(1, sides)) for sides in asked.dice)]), gms
        elif asked and not view.question:
            line, seats = rng.choice([one.answer for one in asked.options if "shift" not in one.answer]), gms
        elif view.question and view.question.dice:
            line, seats = " ".join(["roll", *(str(rng.randint(1, sides)) for sides in view.question.dice)]), players
        elif view.question:
            line, seats = rng.choice([*(one.answer for one in view.question.options), "lurker"]), players
        elif view.turn in view.own:
            line, seats = (
                rng.choice(["attack", "attack", "move", "aid", "next", "next", *rng.sample(PROBES, 2)]),
                players,
            )
        else:
            while gms[1].view().turn == "Lurker":
                gms[1].play("next")
            line, seats = rng.choice(["next", f'force attack "{rng.choice(view.own)}"']), gms
            # A weapon is no secret once it has been used.
            if view.turn == "Spy" and "weapon" in values:
                line = "next"
        said = [said_by(seat, line) for seat in seats]
        assert seats is gms or said[0] == said[1], line
        if not gms[1].view().question and rng.random() < 0.3:
            gms[1].play(meddling)


def test_a_copy_of_a_lone_hidden_foe_has_no_number_that_gives_the_first_away():
    def names():
        return sorted(one.name for one in seat_of(fight, 0).view().combatants)

    fight = Fight("add lurker", LISTED + KIRA + LURKER)
    assert names() == ["Kira", "Lurker"]
    fight.do("add lurker")
    assert names() == ["Kira", "Lurker", "Lurker 2"]
    fight.do('reveal "Lurker 3"')
    assert names() == ["Kira", "Lurker", "Lurker 2", "Lurker 3"]
