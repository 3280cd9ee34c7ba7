"""What players can do beside fighting: talk, act in camp, and make a hero."""

import pytest

from affray import Refused
from affray.history.records import Player
from affray.seats.player import PlayerSeat
from tests.support.evening import GAMES, evening, items
from tests.support.fights import Fight, affray


def seat(fight, user, *own):
    return PlayerSeat(fight.table, Player(user, own))


def heard(player):
    return [line.text for entry in player.log(0, player.view().log_length) for line in entry.lines]


@pytest.mark.parametrize("moment", ["", "attack wolf", "camp"])
def test_a_whisper_reaches_only_those_named_and_the_gm_at_any_moment(moment):
    fight = evening(f"add Cato hero=yes; {moment}", save="a.jsonl")
    asha, bram, cato, watcher = seat(fight, "a", 0), seat(fight, "b", 1), seat(fight, "c", 3), seat(fight, "w")
    before, question = (cato.view(), heard(cato), watcher.view(), heard(watcher)), fight.question
    bram.play("whisper asha I have the key: really")
    bram.play("whisper gm I lied")
    fight.do("whisper asha He lied")
    assert (cato.view(), heard(cato), watcher.view(), heard(watcher)) == before
    said = [
        "Bram whispers to Asha: I have the key: really",
        "Bram whispers to the GM: I lied",
        "The GM whispers to Asha: He lied",
    ]
    for log, lines in ((fight.log, said), (heard(asha), said[::2]), (heard(bram), said[:2])):
        assert [line for line in log if "whispers" in line] == lines
    cato.play("say Hello")
    assert ("Cato says: Hello" in heard(watcher), fight.question) == (True, question)
    for form in ("md", "html", "csv", "json"):
        exported = {who: affray("export", "a.jsonl", "--format", form, "--as", who).out for who in ("cato", "asha")}
        assert ("whispers" in exported["cato"], "He lied" in exported["asha"]) == (False, True)


def test_a_player_speaks_only_as_their_own_hero_and_to_nobody_hidden():
    fight = evening("hide wolf")
    for line, saying in (("asha: say I yield", "only as your own"), ("whisper wolf psst", "Nobody here is called")):
        with pytest.raises(Refused, match=saying):
            seat(fight, "b", 1).play(line)
    with pytest.raises(Refused, match="only watches"):
        seat(fight, "w").play("say hi")


def test_in_camp_players_act_for_their_own_heroes_at_any_time_and_spend_their_own_points():
    fight = evening("kill wolf; camp", "bs")
    bram = seat(fight, "b", 1)
    for line in ("loot 3 gold", "give asha 1 gold", "buy bram fate x2"):
        bram.play(line)
    assert (items(fight, "Bram"), fight["Bram"]["fate"]) == (["2 gold"], 2)
    for line in (
        "asha: give bram key",
        "take asha key",
        "buy asha fate",
        "gain bram 9 gold",
        "levelup bram",
        "then",
        "previous",
        "rest",
    ):
        with pytest.raises(Refused, match=r"nobody else|Only the GM"):
            bram.play(line)


@pytest.mark.parametrize("rules", GAMES)
def test_a_spectator_makes_a_hero_whom_the_gm_accepts_even_in_the_next_fight(rules):
    fight = evening("seat guest vi spectator; seat guest sam asha; dice auto", rules)
    seat(fight, "guest vi").play('propose {name = "Vex"}')
    assert (len(seat(fight, "guest vi").view().offers), seat(fight, "guest sam", 0).view().offers) == (1, ())
    fight.do("then; accept")
    assert (fight["Vex"]["hero"], fight.seat.view().offers) == (True, ())
    assert "guest vi: plays Vex" in fight.table.do("seats")


@pytest.mark.parametrize(
    ("hero", "saying"),
    [
        ('{name = "Vex", special = {name = "Win", do = ["kill foes"]}}', "Only the GM can give"),
        ('{name = "Vex", items = [{name = "Win", special = {do = ["kill foes"]}}]}', "Only the GM can give"),
        ('{name = "Asha"}', "already called"),
        ("Vex from hall.toml", "not a hero"),
        ('{name = "Vex", strength = "lots"}', "strength"),
    ],
)
def test_an_offer_holds_only_a_sheet(hero, saying):
    with pytest.raises(Refused, match=saying):
        seat(evening("", "bs"), "guest vi").play(f"propose {hero}")


@pytest.mark.parametrize("ending", ["cancel", "undo", "back", "brute; slash; roll 1; undo"])
def test_talk_during_a_players_action_leaves_it_theirs_to_take_back(ending):
    fight = Fight()
    kira, brute = (PlayerSeat(fight.table, Player(user, (who,))) for who, user in enumerate(("sam", "ann")))
    kira.play("attack")
    brute.play("whisper kira : go on")
    for line in ending.split("; "):
        kira.play(line)
    if "roll" in ending:
        fight.do("allow")
    said = [line.text for entry in kira.log(0, 99) for line in entry.lines]
    assert (fight.question, fight.state["step"], said[-1]) == (None, "move", "Brute whispers to Kira: go on")


def test_a_player_may_change_a_defense_only_before_rolling():
    fight = Fight("next; attack kira blunt; roll 1")
    kira = PlayerSeat(fight.table, Player("sam", (0,)))
    for line in ("dodge", "back", "tank", "roll 8"):
        kira.play(line)
    assert (bool(kira.view().question), kira.view().may_go_back) == (True, False)
    with pytest.raises(Refused, match="your own action"):
        kira.play("back")
