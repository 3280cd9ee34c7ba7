"""Crawling a dungeon, and drawing one, by keys and mouse at 80 by 24."""

from affray import read_encounter
from tests.support.app import SharedPlayerSeat, bundled_fight, click, drag, playing
from tests.support.dungeons import crawl, random_dungeon, table, text_of
from tests.support.fights import KIRA, Fight, affray
from tests.tui.test_builder import editing, saved


async def test_a_door_opens_in_one_key_and_a_march_takes_a_squares_name_or_a_click():
    fight = bundled_fight("wax-cellars")
    async with playing(fight) as gm:
        assert "Read aloud: The stair ends" in gm.text
        await gm.burst("m", *"f10", "enter", "O")
        assert (fight["Brannock"]["at"], fight.state["map"][9][6]) == ("f10", "/")
        y = next(y for y, line in enumerate(gm.lines) if "│ 10 " in line)
        await gm.burst(click(gm.lines[y].index("Br") - 4, y - 2))
        assert fight["Brannock"]["at"] == "d8"
        await gm.burst("down", "j", "left", "enter")
        assert (fight["Wren"]["at"], fight["Brannock"]["at"]) == ("h10", "d8")


async def test_a_crawl_goes_into_a_fight_and_back_by_keys():
    fight = bundled_fight("wax-cellars")
    async with playing(fight) as gm:
        await gm.burst("n", "m", "enter")
        assert all(words in gm.text for words in ("Round 1", "Four vats", "! Dipping Hall: The spilled wax"))
        await gm.burst(":", *"kill foes", "enter", "E")
        assert "EXPLORING" in gm.text
        await gm.burst("K", "Z", "E", "m", *"m6", "enter")
        assert (fight.state["camp"], "".join(fight.state["map"]).count("/")) == (False, 3)


async def test_the_map_tells_seen_from_remembered_from_never_seen_and_one_key_shows_it_as_the_players_do():
    fight = crawl("kill wolf; march c2; open; march f2; close", more=table("door", at="j2", locked=True))
    async with playing(fight) as gm:
        row = next(line for line in gm.lines if "│ 2 " in line)
        assert row.partition("│ 2 ")[2].split() == [",", ",", ",", "+", "Br", "As", "·", "wo", "·", "L+", "Oz"]
        assert "░" not in row
        await gm.press("@")
        assert "As the players see it" in gm.text
        assert "Oz" not in gm.text and "L+" not in gm.text


async def test_an_overview_fits_35_by_36_at_80_by_24():
    tables = random_dungeon("grit", 1, 5, 5, foes=20)
    tables["map"] += "\n" + "#" * 35
    async with playing(Fight("", text_of(tables), dice="auto")) as gm:
        await gm.press("<")
        numbers = [line.split()[0] for line in gm.lines if "│" in line and line.split()[0].isdigit()]
        assert numbers == [str(number) for number in range(1, 36, 2)]
        assert not set("←↑↓→") & set(gm.lines[1].partition("┬")[0])
        await gm.press(">", ">")
        assert "▀▀▀" in gm.text


async def test_a_legend_counts_what_it_has_no_room_for():
    async with playing(bundled_fight("wax-cellars"), (72, 16)) as gm:
        assert " more" in gm.text


async def test_a_guest_explores_with_the_same_keys_and_sees_only_what_was_seen():
    fight = crawl()
    async with playing(SharedPlayerSeat(fight.table)) as player:
        assert "Wo" not in player.text
        await player.burst("j", "enter")
        assert (fight["Asha"]["at"], fight["Bram"]["at"]) == ("d2", "a1")
        assert "Wo" in player.text and "Og" not in player.text


async def test_three_rooms_with_two_doors_take_under_40_keys_and_are_filled_where_they_are_drawn():
    keys = ["m", "enter", "r", "enter", "+", "l", "r", "down", "enter", "+", "S", "r", "enter"]
    async with editing(KIRA) as gm:
        await gm.burst(*keys, "left", "l", "b", *"fowler x2", "enter")
        await gm.burst("left", "b", *"fowler", "enter", "e")
        assert "fowler" in gm.text.lower().split("\n")[0]
        await gm.burst("escape", "g", *"o3", "enter", "e", "down", "down", *"Drip.", "escape")
        await gm.burst("g", *"g3", "enter", "e", *"pin", "escape", "x")
        assert "─ Map" in gm.text
        await gm.burst("s")
    file, encounter = saved(), read_encounter("fight.toml")
    assert encounter.map[2:4] == ("#.....+.....#.....#", "#.....#.....+.....#")
    assert [sorted(one) for one in file["door"]] == [["at", "key", "locked"], ["at", "secret"]]
    assert file["room"][2] | {"at": ""} == {"name": "Room 3", "at": "", "dark": True, "read": "Drip."}
    assert [encounter.field.room_at(one.at).name for one in encounter.combatants] == ["Room 1", *["Room 3"] * 3]
    assert "nobody has the key `pin`" in affray("check", "fight.toml").err


async def test_rooms_and_corridors_are_drawn_with_the_mouse_and_by_their_corners():
    async with editing(KIRA) as gm:
        await gm.burst("m", *"30x12", "enter")
        await gm.click("room")
        await gm.burst(drag((6, 4), (12, 6)), "g", *"f3-k3", "enter", "c", "g", *"m2-p5", "enter", "r")
        await gm.burst("g", *"l3", "enter", "+", "l", "#", "+", "x", "s")
    assert read_encounter("fight.toml").map[2].startswith("#..........+....#")
    assert ([one["at"] for one in saved()["room"]], saved().get("door", [])) == (["b2-e4", "m2-p5"], [])


async def test_the_builders_map_of_a_dungeon_opens_at_the_party():
    dungeon = random_dungeon("d20", 1)
    async with editing(text_of(dungeon)) as gm:
        await gm.burst("m")
        assert f"at {dungeon['combatant'][0]['at']}" in gm.lines[0]
