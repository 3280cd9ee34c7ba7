"""Camp and treasure (C2, C3)."""

import pytest

from affray import Table
from tests.support.evening import GAMES, evening, gate, items
from tests.support.fights import KIRA, LISTED, Fight, affray, changed

every_game = pytest.mark.parametrize("rules", GAMES)


@every_game
def test_camp_holds_the_party_and_what_the_fallen_carried_and_is_undone_and_resumed(rules):
    fight = evening("kill wolf", rules, save="a.jsonl")
    before = fight.state
    state = fight.do("camp").state
    assert (state["camp"], state["turn"], state["order"]) == (True, None, ["Asha", "Bram"])
    assert state["loot"] == ["7 gold", "collar"]
    assert Table.read("a.jsonl").state() == state
    assert fight.do("undo").state == before


@every_game
def test_counted_items_are_split_added_to_shared_and_spent(rules):
    fight = evening("kill wolf; camp; split; asha: give bram 15 gold; asha: drop 8 gold; bram: loot 2 gold", rules)
    assert (items(fight, "Asha")[:2], items(fight, "Bram")) == (["20 gold", "key"], ["20 gold"])
    assert fight.state["loot"] == ["7 gold", "collar"]
    fight.refuses("asha: give bram 21 gold", "Asha carries only 20 gold").refuses("gain bram -5 gold", "`lose`")
    fight.refuses("lose bram rope", "Bram has no `rope`").refuses("split collar", "goes round 2 heroes")
    assert items(fight.do("lose bram gold; gain bram 1,200 Gold; gain bram 1 gold"), "Bram") == ["1201 Gold"]


@every_game
def test_a_potion_works_through_its_special_one_at_a_time_and_after_changing_hands(rules):
    fight = evening("camp; damage bram 1; asha: drop 1 potion; bram: loot potion; bram: use potions", rules)
    assert (fight["Bram"]["hurt"], items(fight, "Bram"), items(fight, "Asha")[-1]) == ("unhurt", [], "1 potion")
    assert fight.do("damage bram 1; gain bram potion; bram: use potions")["Bram"]["hurt"] == "unhurt"


def test_camp_has_no_turns_steps_or_reach():
    fight = evening("then; place bram d2; camp; asha: give bram key; asha: give bram gold; add Cato hero=yes")
    assert (items(fight, "Bram"), fight.state["order"][-1], fight.state["turn"]) == (["key", "40 gold"], "Cato", None)
    for line in ("next", "force next", "set turn asha"):
        fight.refuses(line, "no turns in camp")
    fight.refuses("check mind", "say who acts").refuses("camp", "in camp already")


def test_the_fallens_gear_can_be_picked_up_but_nothing_of_those_who_fled_or_hid():
    foes = "".join(
        f'[[combatant]]\nname = "{name}"\nweapon = "{weapon}"\nitems = ["{name} charm"]\n'
        for name, weapon in (("Al", "hammer"), ("Bo", "knife"), ("Cy", "katana"))
    )
    fight = Fight("kill al; flee bo; hide cy; kill cy; camp; kira: loot", LISTED + KIRA + foes)
    assert fight.question["options"] == ["take Al charm", "take Hammer"]
    assert fight.do("hammer")["Kira"]["anything"]["name"] == "Hammer"


def test_camp_skips_an_unfinished_initiative_and_undo_returns_to_it():
    fight = Fight("roll 2", KIRA + changed(KIRA, 'name = "Pip"'), save="a.jsonl")
    asked = fight.state
    assert (fight.do("camp").state["camp"], fight.question) == (True, None)
    assert Table.read("a.jsonl").state() == fight.state
    assert "The party made camp." in affray("export", "a.jsonl", "--recap").out
    assert fight.do("undo").state == asked


def test_the_recap_stops_where_camp_is_made():
    evening("damage asha 9; kill wolf; camp; rest", save="a.jsonl").table.close()
    told = affray("export", "a.jsonl", "--format", "json").json["recap"]["combatants"]
    assert [(one["name"], one["fate"]) for one in told] == [("Asha", "unconscious"), ("Bram", "up"), ("Wolf", "dead")]


def test_points_are_spent_many_at_once_with_each_price_shown_first():
    fight = Fight("camp; set asha rainbow 9; set asha strength 3; buy asha", gate("bs"))
    options = {one.answer: one for one in fight.seat.view().question.options}
    assert (options["strength"].label, options["strength"].detail) == ("Strength 3 → 4", "4 points (4 rainbow)")
    assert "kept buys less later" in options["cancel"].warning
    assert (fight.do("strength")["Asha"]["strength"], fight["Asha"]["rainbow"]) == (4, 5)
    assert fight.do("buy asha fate x3")["Asha"]["rainbow"] == 2
    fight.refuses("buy asha fate x3", "has no points")


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("tonic", "tonics"),
        ("torch", "torches"),
        ("Ruby", "Rubies"),
        ("knife", "knives"),
        ("glove", "gloves"),
        ("axe", "axes"),
        ("compass", "compasses"),
        ("vial of acid", "vials of acid"),
        ("gold", "gold"),
        ("gp", "gp"),
    ],
)
def test_an_items_name_agrees_with_its_count(one, many):
    fight = evening(f"camp; gain bram 2 {many}; lose bram 1 {many}")
    assert items(fight, "Bram") == [f"1 {one}"]
    assert items(fight.do(f"gain bram 1 {one}"), "Bram") == [f"2 {many}"]
