"""Doors, exploring and alerts, beyond the worked examples."""

import pytest

from affray import Table
from tests.support.dungeons import crawl, table
from tests.support.effects import CHECKS, event, special
from tests.support.fights import Fight

DEN = table("room", name="Wolf Den", at="e1-i3", read="Bones crunch.", notes="It can be bribed.")
LAIR = table("room", name="The Lair", at="k1-m3", notes="It sleeps lightly.")
LOCK = table("door", at="j2", key="iron key", pick="dex dc 12")
SECRET = table("door", at="d2", secret=True)


def places(fight):
    return [one["at"] for one in fight.state["combatants"] if one["hero"]]


def test_one_undo_takes_back_a_door_what_was_seen_through_it_and_who_woke():
    fight = crawl("march c2", more=DEN)
    before = fight.state, fight.table.state(player="asha")
    fight.do("open")
    assert (fight.state["order"], fight.state["reminders"]) == (
        ["Asha", "Bram", "Wolf"],
        ["Wolf Den: It can be bribed."],
    )
    fight.do("undo")
    assert (fight.state, fight.table.state(player="asha")) == before


def test_m6_a_march_puts_the_first_on_the_square_and_the_rest_behind():
    fight = crawl("kill wolf; march h2")
    assert places(fight) == ["h2", "g2"]
    assert places(fight.do("bram: march b2")) == ["c2", "b2"]


def test_a_march_stops_at_an_alert_and_the_rest_are_behind_the_door():
    fight = crawl("march m2")
    assert (places(fight), fight.state["round"], fight["Ogre"]["aware"]) == (["d2", "c2"], 1, False)
    fight.refuses("march m2", "only while it explores")


def test_a_bare_march_takes_the_nearest_way_on_and_passes_a_lock_by_once_it_is_tried():
    fight = crawl("kill wolf; march; march", more=LOCK)
    assert (places(fight)[0], fight.log[-1]) == ("i2", "Asha finds the door at j2 locked")
    fight.refuses("march", "knows of no way").refuses("march m2", "is locked; the iron key opens it")
    assert fight.do("gain bram iron key; march")["Ogre"]["aware"]


def test_the_key_is_looted_from_a_body_while_exploring_and_the_door_locks_again():
    fight = crawl("march; kill wolf; explore", wolf='items = ["iron key"]', more=LOCK)
    assert fight.state["loot"] == ["iron key"]
    fight.do("asha: loot; bram: move i1; asha: move i2; asha: open; close; force explore")
    fight.refuses("bram: open", "is locked")


@pytest.mark.parametrize("rules", CHECKS)
def test_search_and_pick_make_each_games_own_check(rules):
    doors = SECRET + table("door", at="j2", pick=CHECKS[rules])
    fight = crawl("kill wolf, ogre; march c2", rules=rules, more=doors, dice="auto")
    for line, door in (("asha: search", 3), ("asha: pick j2", 9)):
        for _ in range(60):
            if fight.table.state(player="asha")["map"][1][door] in ("+/" if door == 3 else "/"):
                break
            fight.do(line)
        fight.do("march i2" if door == 3 else "march k2")
    assert places(fight)[0] == "k2"


def test_destiny_turns_a_failed_search_or_pick_into_a_success():
    fight = crawl("asha: search; roll 1", rules="destiny", asha="mind = 1\ngrace = 1", more=SECRET)
    assert fight.do("destiny asha").log[-1] == "Asha finds a secret door at d2"
    fight = crawl(
        "march c2; asha: pick; roll 1", rules="destiny", asha="grace = 1", more=table("door", at="d2", pick="grace")
    )
    assert fight.do("destiny asha")["Wolf"]["aware"]


def test_the_check_for_a_search_is_a_house_rule():
    fight = crawl("rule search int dc 3; asha: search; roll 3", more=SECRET)
    assert fight.log[-1] == "Asha finds a secret door at d2"
    fight.refuses("rule search luck", "cannot be played")


def test_a_secret_door_is_a_wall_to_a_move_until_it_is_revealed():
    fight = crawl(more=SECRET).refuses("march e2", "No path")
    assert fight.state["map"][1][3] == "+"
    assert fight.do("reveal d2; march e2")["Wolf"]["aware"]


def test_revealing_a_room_shows_its_map_and_text_but_not_its_foes_or_its_secret_door():
    fight = crawl("reveal wolf den", more=DEN + table("door", at="j2", secret=True))
    seen = fight.table.state(player="asha")
    assert (seen["map"][1], seen["order"], fight.state["exploring"]) == ("...+.....#???", ["Asha", "Bram"], True)
    assert "Bones crunch." in fight.log


def test_no_door_closes_on_someone():
    crawl("march").refuses("bram: close", "Asha is in the doorway").refuses("force bram: close d2", "doorway")


def test_the_gm_locks_and_unlocks_a_rooms_doors():
    fight = crawl("lock wolf den; march c2", more=DEN).refuses("open", "is locked")
    assert [one["at"] for one in fight.state["doors"]] == ["d2", "j2"]
    assert fight.do("unlock d2; open")["Wolf"]["aware"]


def test_a_rooms_name_works_wherever_a_rectangle_does():
    fight = crawl("damage the wolf den 2; terrain lair difficult", more=DEN + LAIR)
    assert (fight["Wolf"]["hp"], fight["Wolf"]["aware"], fight.state["map"][0][10:]) == (18, True, "~~~")
    fight.refuses("alert wolf dem", "").do("alert in the lair")
    assert fight.state["order"] == ["Asha", "Bram", "Wolf", "Ogre"]


def test_m7_the_notes_of_a_room_make_way_for_the_next_and_other_reminders_stay():
    fight = crawl("kill wolf, ogre; remind Torches; march; march", more=DEN + LAIR)
    assert fight.state["reminders"] == ["Torches", "The Lair: It sleeps lightly."]


def test_events_wait_for_a_door_or_a_room_and_stop_the_move():
    events = event("d2 opens", do="damage target 1") + event("party enters wolf den", "Chill", do="damage target 2")
    fight = crawl("kill wolf; march i2", more=DEN + events)
    assert (places(fight)[0], fight["Asha"]["hp"]) == ("d2", 19)
    fight.do("march i2")
    assert (places(fight)[0], fight["Asha"]["hp"]) == ("e2", 17)


def test_a_hidden_foe_waits_for_harm_alert_or_reveal_and_may_strike_first():
    assert crawl("march f2", wolf="hidden = true").state["exploring"]
    for line in ("damage wolf 1", "alert wolf", "reveal wolf", "wolf: attack asha; roll 1"):
        assert "Wolf" in crawl(f"march g2; {line}", wolf="hidden = true").state["order"], line


def test_m3_someone_calm_is_seen_and_starts_no_fight_until_harmed():
    fight = crawl("march g2", wolf="calm = true")
    assert fight.state["exploring"]
    assert "Wolf" in [one["name"] for one in fight.table.state(player="asha")["combatants"]]
    assert fight.do("damage wolf 1").state["turn"] == "Asha"
    assert fight.do("calm wolf; explore; march e2").state["exploring"]


def test_the_gm_can_end_a_fight_that_the_party_has_fled():
    fight = crawl("march c2; open; close").refuses("explore", "Wolf is still up").do("force explore")
    assert (fight.state["exploring"], fight["Wolf"]["aware"]) == (True, False)
    assert fight.do("open").state["round"] == 2


def test_someone_alerted_in_a_fight_gets_a_place_as_a_late_arrival_does():
    fight = crawl("march; next; next; move j2; next; move g2")
    assert (fight.state["order"], fight.state["round"]) == (["Asha", "Bram", "Wolf", "Ogre"], 1)


def test_a_foe_who_is_added_is_unaware_while_exploring_and_aware_in_a_fight():
    fight = crawl("add wolf at m1")
    assert (fight.state["exploring"], fight["Wolf 2"]["aware"]) == (True, False)
    assert "Wolf 3" in fight.do("march; add wolf at m3").state["order"]


def test_camp_is_made_and_broken_in_one_save():
    fight = crawl(
        "march; kill wolf; camp; asha: loot; rest; add new Cy hero=yes", wolf='items = ["rope"]', save="a.jsonl"
    )
    assert (fight.state["camp"], fight.state["map"]) == (True, [])
    fight.do("explore").table.close()
    state = Table.read("a.jsonl").state()
    assert (state["exploring"], state["map"][1], state["order"]) == (True, ".../.....+...", ["Asha", "Bram", "Cy"])
    assert (fight["Asha"]["at"], fight["Asha"]["items"], fight["Wolf"]["at"]) == ("d2", ["rope"], "h2")
    assert fight["Cy"]["at"] and not fight["Ogre"]["aware"]


def test_nobody_is_attacked_in_the_dark_unless_the_side_sees_them():
    bow = 'weapon = { name = "Bow", damage = "1d6", range = 12 }\n'
    fight = crawl("march d2; alert wolf", top="dark = true", asha=bow).refuses("attack wolf", "out of sight")
    assert fight.do("set bram darkvision 30 ft; attack wolf").question


@pytest.mark.parametrize("rules", CHECKS)
def test_an_items_light_goes_with_it_and_into_a_party_file(rules):
    fight = crawl(
        "bram: move b2; asha: give bram lamp", rules=rules, top="dark = true", asha='items = [{name="lamp", light=2}]'
    )
    assert (fight["Asha"]["light"], fight["Bram"]["light"]) == (0, 2)
    fight.do("party party.toml")
    with open("party.toml", encoding="utf-8") as written:  # noqa: PTH123
        assert 'light = "2 squares"' in written.read()


def test_bars_stop_a_move_but_not_sight_or_a_shot():
    bow = 'weapon = { name = "Bow", damage = "1d6", range = 12 }\n'
    fight = crawl(ground="...|.....#...\n...|.....+...\n...|.....#...\n", asha=bow).refuses("move e2", "No path")
    assert fight.do("attack wolf").question


def test_a_closed_door_stops_an_area():
    blast = special("Blast", area="cone 9", do="damage target 1")
    assert crawl("asha: use blast c2", asha=blast)["Wolf"]["hp"] == 20


def test_a_monster_opens_doors_to_where_it_last_knew_the_party_to_be_and_no_further():
    ground = "...#.....#...\n...+.....+...\n#+##.....#...\n...#########.\n...#########.\n"
    fight = crawl("march c2; open d2; close d2; move b4; close b3; next; force place bram a5; next", ground=ground)
    fight.do("autopilot")
    assert (fight["Wolf"]["at"], fight.state["map"][1][3]) == ("c2", "/")
    assert fight.do("next; next; autopilot")["Wolf"]["at"] == "c2"


def test_the_unaware_roll_nothing_at_the_table():
    fight = crawl(more='[[combatant]]\nname = "Rat"\ncount = "1d3+1"\nhp = "2d6"\nat = "m1"\n')
    assert fight.question is None
    assert [one["aware"] for one in fight.state["combatants"] if one["name"].startswith("Rat")][1:2] == [False]


@pytest.mark.parametrize("line", ["move party to e2", "party moves to e2", "everyone to e2", "the party goes into den"])
def test_everyday_words_for_a_march(line):
    assert places(crawl(f"kill wolf; {line}", more=DEN)) == ["e2", "d2"]


def test_a_map_that_is_laid_in_camp_leaves_what_was_seen_of_the_dungeon_alone():
    fight = crawl("kill wolf; march h2")
    seen = fight.table.state(player="asha")["map"]
    assert fight.do("camp; map 2x2; explore").table.state(player="asha")["map"] == seen


def test_a_room_that_a_smaller_map_has_cut_is_painted_and_marched_to_without_a_fault():
    rooms = '[[room]]\nname = "Nook"\nat = "c1-f2"\n[[room]]\nname = "Far"\nat = "f3"\n'
    hero = '[[combatant]]\nname = "Asha"\nhero = true\nat = "a1"\n'
    fight = Fight("map 4x3", 'rules = "d20"\nfog = true\nmap = """\n' + "......\n" * 3 + f'"""\n{rooms}{hero}')
    fight.refuses("march far", "no longer on the map").do("terrain nook door; march nook")
    assert {len(row) for row in fight.state["map"]} == {4}
