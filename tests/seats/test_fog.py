"""Players learn only what their side has seen of a dungeon."""

import copy
import os
import random

import pytest

from affray import Refused
from affray.battlefield import grid
from affray.battlefield.board import board_of
from affray.replay.export import build_export, markdown
from affray.views.viewer import Viewer
from tests.support.dungeons import crawl, exploring_line, random_dungeon, table, text_of
from tests.support.effects import CHECKS, FIREBALL, event
from tests.support.fights import Fight
from tests.support.players import all_given_to, seat_of

DEN = table("room", name="Xyzzy", at="e1-i3", read="Bones crunch.", notes="Plugh.")


def said_by(seat, line):
    try:
        return seat.play(line).text
    except Refused as refused:
        return str(refused)


def next_step(fight, player, rng):
    """Return who gives the next line, and the line. It depends only on what the players and the GM's rules allow."""
    view, question = player.view(), fight.question
    if question and "dice" in question:
        return "gm", " ".join(["roll", *(str(rng.randint(1, int(die[1:]))) for die in question["dice"])])
    if question:
        return ("player", rng.choice(view.question.options).answer) if view.question else ("gm", question["options"][0])
    if view.exploring:
        return "player", exploring_line(view, rng)
    if rng.random() < 0.3:
        return "gm", "force explore" if view.standing else "kill foes"
    if view.turn not in view.own:
        return "gm", "next"
    return "player", rng.choice(
        ["next", "attack", "move", "use fireball", exploring_line(view, rng).partition(": ")[2]]
    )


def with_other_secrets(tables, fights, rng):
    """Return the dungeon with all changed that lies behind a door that was never opened, and its untouched doors."""
    tables, first = copy.deepcopy(tables), fights[0]
    opened = {grid.square(at) for one in fights for at in one.field.board.each(one.field.board.having(grid.OPEN_DOOR))}
    found = {one.at for one in first.field.doors if one.secret} - {
        one.at for one in fights[-1].field.doors if one.secret
    }
    board = board_of(grid.with_signs(first.map, dict.fromkeys(opened | found, grid.OPEN_DOOR)))
    reached = board.places[first.combatants[0].at]
    while (wider := board.grown(reached) & ~board.blocks_sight | reached) != reached:
        reached = wider
    kept, rows = board.grown(reached), [list(row) for row in tables["map"].split("\n")]
    for x, y in board.each(board.whole & ~kept):
        rows[y][x] = rng.choice("..#+~")
    stood = sum({board.places[one.at] for fight in fights for one in fight.combatants if one.hero})
    touched = kept & board.grown(board.grown(stood)) | reached
    for door in tables["door"]:
        if door.get("secret") and door["at"] not in found:
            rows[grid.point(door["at"])[1]][grid.point(door["at"])[0]] = "#"
    doors = [one for one in tables["door"] if board.places[one["at"]] & touched]
    doors = [one for one in doors if not one.get("secret") or one["at"] in found]
    far = board.having(grid.CLOSED_DOOR) & kept & ~touched
    tables["door"] = doors + [{"at": grid.square(at), "locked": rng.random() < 0.5} for at in board.each(far)]
    tables["map"] = "\n".join(map("".join, rows))
    tables["combatant"] = [one for one in tables["combatant"] if board.places[one["at"]] & kept]
    for kind in ("Rat", "Ghoul"):
        for number, foe in enumerate([one for one in tables["combatant"] if one["name"].startswith(kind)], 1):
            foe["name"] = f"{kind} {number}"
    floor = [grid.square(at) for at in board.each(board.whole & ~board.grown(kept)) if rows[at[1]][at[0]] == "."]
    for place, at in enumerate(rng.sample(floor, min(len(floor), 3))):
        tables["combatant"].append({"name": f"Xyzzy {place + 1}", "at": at})
    for room in tables["room"]:
        room["notes"] = "Xyzzy"
    return tables


@pytest.mark.parametrize("rules", CHECKS)
@pytest.mark.parametrize("seed", range(int(os.environ.get("AFFRAY_FUZZ", 1)) * 2))
def test_two_random_dungeons_that_differ_only_in_what_was_never_seen_look_the_same(rules, seed):
    rng, tables = random.Random(seed), random_dungeon(rules, seed, 4, 3, foes=14)
    tables["combatant"][0]["special"] = [{"name": "Fireball", "area": "burst 1", "range": 6, "do": "damage target 1"}]

    def play(fight, who, line):
        return said_by(fight.player if who == "player" else fight.seat, line)

    def start(tables):
        fight = Fight("", text_of(tables))
        fight.player = seat_of(fight, 0, 1, 2)
        return fight

    plain, steps = start(tables), []
    for _ in range(70):
        who, line = next_step(plain, plain.player, rng)
        steps.append((who, line, play(plain, who, line), all_given_to(plain.player)))
    other = start(with_other_secrets(tables, [one.fight for one in plain.seat.history.actions], rng))
    for who, line, reply, given in steps:
        assert play(other, who, line) == reply or who == "gm", line
        assert all_given_to(other.player).split(b",") == given.split(b","), line
    exports = [markdown(build_export(Viewer.named(one.seat.history, "spectator"))) for one in (plain, other)]
    assert exports[0] == exports[1]
    assert plain.state["map"] != other.state["map"]
    assert "leads the party" in exports[0]


def test_a_rooms_text_is_for_everyone_and_its_name_and_notes_are_not():
    fight = crawl("asha: move c2", more=DEN)
    player = seat_of(fight, 0)
    assert b"Bones" not in all_given_to(player)
    player.play("open")
    assert player.view().read_aloud == ("Bones crunch.",)
    assert not any(word in all_given_to(player) for word in (b"Xyzzy", b"Plugh", b"Ogre"))
    assert "no square" in said_by(player, "march xyzzy").lower() or "explores" in said_by(player, "march xyzzy")


def test_a_foe_who_goes_out_of_sight_leaves_the_players_view_and_does_what_it_does_unseen():
    fight = crawl("asha: move c2; asha: open; close; next; next")
    player = seat_of(fight, 0)
    before = all_given_to(player)
    fight.do("move i2; open j2; terrain f1 wall; damage wolf 3")
    assert all_given_to(player) == before
    assert "Wolf" not in fight.table.state(player="asha")["order"]


def test_the_party_remembers_a_square_as_it_last_saw_it():
    fight = crawl("kill wolf, ogre; march i2; march a2; asha: move c2; asha: close; force open j2; terrain f1 chasm")
    assert fight.table.state(player="asha")["map"] == ["...#.....#???", "...+.....+???", "...#.....#???"]


def test_a_player_walks_into_the_unknown_until_something_stops_them():
    fight = crawl(ground="...#..#..#...\n...+..#..+...\n...#..#..#...\n")
    seat_of(fight, 0).play("move i2")
    assert fight["Asha"]["at"] == "f2"
    assert "Asha walks toward i2, and gets to f2: from a2" in fight.log


def test_a_player_learns_of_a_lock_only_by_trying_it():
    locked, plain = crawl(more=table("door", at="d2", pick="dex dc 5")), crawl()
    assert all_given_to(seat_of(locked, 0)) == all_given_to(seat_of(plain, 0))
    player = seat_of(locked, 0)
    player.play("move e2")
    assert (locked["Asha"]["at"], locked.log[-1]) == ("c2", "Asha finds the door at d2 locked")
    assert "pick d2" in [one.label for one in player.view().shortcuts if one.offered]


def test_a_player_cannot_peek_through_a_door_and_take_it_back():
    fight = crawl("kill wolf")
    player = seat_of(fight, 0)
    player.play("move b2")
    assert player.play("undo").text == ""
    player.play("move d2")
    assert "asked the GM" in player.play("undo").text


def test_an_area_in_the_dark_is_aimed_only_at_what_was_seen_and_hits_the_unseen_in_secret():
    ground = "........#....\n" * 3
    fight = crawl(top="dark = true", ground=ground, asha="light = 5\n" + FIREBALL)
    fight.do("set asha light 6; set asha light 0; alert ogre")
    player = seat_of(fight, 0)
    assert "has not been seen" in said_by(player, "use fireball h2")
    player.play("use fireball g2")
    while fight.question:
        fight.do("roll")
    assert fight["Wolf"]["hp"] < 20
    assert b"Wolf" not in all_given_to(player)


def test_an_event_that_opens_a_far_door_tells_the_players_nothing():
    fight = crawl("asha: move b2", more=event("party enters b2", do=["open j2"]))
    assert fight.state["map"][1] == "...+...../..."
    assert b"j2" not in all_given_to(seat_of(fight, 0))


def test_a_player_cannot_name_a_room_or_learn_of_one_from_a_refusal():
    player = seat_of(crawl(more=DEN), 0)
    assert said_by(player, "march xyzzy").replace("xyzzy", "hall") == said_by(player, "march hall")
    assert "Xyzzy" not in said_by(player, "march hall")


def test_a_foe_out_of_sight_puts_nothing_on_the_loot_pile():
    crawl("gain ogre crown").refuses("ogre: drop crown", "`lose` takes it away")


def test_a_dark_rooms_far_wall_and_door_are_not_seen():
    fight = crawl("kill wolf; march d2", more=table("room", name="Den", at="e1-i3", dark=True))
    assert [row[4:] for row in seat_of(fight, 0).view().map] == [".????????"] * 3


def test_an_ambush_in_the_dark_does_not_read_as_a_victory():
    fight = crawl("march d2", wolf="darkvision = 12", more=table("room", name="Den", at="e1-i3", dark=True))
    assert (fight.state["round"], seat_of(fight, 0).view().standing) == (1, "No enemy is in sight")
