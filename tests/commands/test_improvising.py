"""Commands for the unplanned: changing the order, arrivals, `try`, gear, and carrying the party to another fight."""

import contextlib
import random
from pathlib import Path

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from affray import AffrayError, Refused, Table, read_encounter
from affray.base.paths import bundled_encounters
from affray.ruleset.registry import rule_set_names
from affray.seats.local import LocalSeat
from tests.support.fights import BANDITS, BRUTE, KIRA, LISTED, SKIRMISH, Fight, affray, warnings, write
from tests.support.random_fights import random_fight


def turns(fight, count):
    return [fight.do("next").state["turn"] for _ in range(count)]


class Order(RuleBasedStateMachine):
    """Whatever is done to the order, everyone who is up all round has one turn in it, and no name is used twice."""

    @initialize(name=st.sampled_from(sorted(bundled_encounters())), seed=st.integers(0, 99))
    def start(self, name, seed):
        self.table = Table.start(read_encounter(bundled_encounters()[name]), seed=seed)
        self.seat = LocalSeat(self.table)
        self.view = self.seat.view()
        self.kinds = [one.name for one in self.view.combatants]
        self.named = {one.name for one in self.view.combatants if not one.hidden}
        self.begin_round()

    def begin_round(self):
        self.had = set()
        self.owed = self.those_up()

    def those_up(self):
        """Return ids, since a hidden foe may trade names with one who comes into sight."""
        fight = self.seat.history.head.fight
        return {who for who in fight.order if fight.combatants[who].state == "up"}

    def do(self, line):
        before, turn = self.view, self.seat.history.head.fight.turn
        try:
            self.table.do(line)
        except Refused:
            return
        self.view = now = self.seat.view()
        names = {one.name for one in now.combatants if not one.hidden}
        arrived = names - {one.name for one in before.combatants if not one.hidden}
        assert not arrived & self.named, "a number was used twice"
        self.named |= arrived
        self.owed &= self.those_up()
        if line == "next" and before.turn:
            assert turn not in self.had, "a turn was repeated"
            self.had.add(turn)
        if line == "hold":
            self.owed.discard(turn)
        if now.round != before.round:
            assert now.round == before.round + 1
            assert self.owed <= self.had, "a turn was skipped"
            self.begin_round()

    def someone(self, pick):
        names = [one.name for one in self.view.combatants] or ["nobody"]
        return f'"{names[pick % len(names)]}"'

    @rule(times=st.integers(1, 4))
    def next(self, times):
        for _ in range(times):
            self.do("next")

    @rule(line=st.sampled_from(["hold", "prep", "remove *"] + ["hold", "prep"] * 4))
    def act(self, line):
        self.do(line)

    @rule(pick=st.integers(0, 9), count=st.integers(1, 2), together=st.sampled_from(["", "together"]))
    def add(self, pick, count, together):
        self.do(f"add {self.kinds[pick % len(self.kinds)]} x{count} {together}")

    @rule(
        verb=st.sampled_from(
            ["remove", "kill", "revive", "flee", "surrender", "stepin", "stepin", "initiative", "hide"]
        ),
        pick=st.integers(0, 9),
    )
    def change(self, verb, pick):
        self.do(f"{verb} {self.someone(pick)}")

    @rule(pick=st.integers(0, 9), other=st.integers(0, 9), where=st.sampled_from(["before", "after"]))
    def reorder(self, pick, other, where):
        self.do(f"order {self.someone(pick)} {where} {self.someone(other)}")

    @invariant()
    def the_turn_is_someones_who_is_here(self):
        names = [one.name for one in self.view.combatants]
        assert len(set(names)) == len(names)
        assert self.view.turn in (None, *names)


TestOrder = Order.TestCase
TestOrder.settings = settings(max_examples=60, stateful_step_count=40)


def test_someone_who_holds_steps_in_at_once_or_after_a_turn_that_has_begun():
    fight = Fight("hold; next; stepin")
    assert (fight.state["turn"], turns(fight, 3)) == ("Kira", ["Bandit 1", "Bandit 2", "Brute"])
    fight = Fight("hold; move; stepin kira")
    assert (fight.state["turn"], turns(fight, 2)) == ("Brute", ["Kira", "Bandit 1"])


def test_a_held_turn_lapses_when_their_place_comes_again():
    assert not Fight("hold; next; next; next").refuses("stepin kira", "not holding")["Kira"]["holding"]


def test_a_group_rolls_once():
    fight = Fight("roll 3; roll 1", KIRA + BANDITS + "together = true")
    assert fight.state["order"] == ["Bandit 1", "Bandit 2", "Kira"]
    assert fight.do("next; initiative bandit*; roll 6").state["order"] == ["Kira", "Bandit 1", "Bandit 2"]
    assert (fight.do("add bandit x3 together; roll 1").question, len(fight.state["order"])) == (None, 6)


def test_renaming_fleeing_surrendering_and_changing_sides():
    fight = Fight("rename bandit 1 Old Tom; flee old; surrender bandit2; side brute party")
    assert (fight["Old Tom"]["reason"], fight["Bandit 2"]["reason"], fight["Brute"]["side"]) == (
        "fled",
        "surrendered",
        "party",
    )
    assert fight.do("add bandit").state["order"][-1] == "Bandit 3"


def test_going_back_to_an_earlier_turn_costs_nobody_theirs():
    assert turns(Fight("next; set turn kira"), 2) == ["Brute", "Bandit 1"]


@pytest.mark.parametrize("words", ["bandit x3", "bandit 3", "3 bandits", "bandit x 3 hidden", "bandit 3 together"])
def test_a_count_is_understood_however_it_is_said_and_auto_is_inherited(words):
    fight = Fight(f"auto bandit*; add {words}")
    assert (fight.state["order"][-1], fight["Bandit 5"]["auto"]) == ("Bandit 5", True)


@pytest.mark.parametrize("words", ["new Man from Mars", '"Man from Mars" grit=d4'])
def test_from_inside_a_new_name_is_part_of_the_name(words):
    assert Fight(f'add {words}; add "Man from Mars"').state["order"][-2:] == ["Man from Mars", "Man from Mars 2"]


def test_a_removed_hero_comes_back_under_their_own_name():
    assert Fight("remove kira; add Kira hero=yes").state["order"][-1] == "Kira"


def test_nothing_is_taken_from_someone_who_has_fled():
    fight = Fight("flee bandit1; surrender bandit2").refuses("take bandit1 knife", "not here")
    assert fight.do("take bandit2 knife")["Kira"]["anything"]["name"] == "Knife"


def test_someone_new_comes_from_a_line_of_stats():
    fight = Fight('add Cave Troll x2 grit=d4 weapon={ name = "Tree, whole", blunt = 3 } notes=Hates light, armour=mail')
    troll = fight["Cave Troll 2"]
    assert (troll["grit"], troll["weapon"]["name"], troll["notes"], troll["armor"]["name"]) == (
        "d4",
        "Tree, whole",
        "Hates light",
        "Mail",
    )
    assert fight.do("add Ann hero=yes; add new Dog hidden")["Ann"]["side"] == "party"
    fight.refuses("add Imp grit=d7", "not one of").refuses("add Imp", "put `new` before")


def test_someone_from_a_roster_needs_the_file_only_once():
    write(BANDITS.replace("Bandit", "Goblin") + BRUTE.replace("Brute", "Ogre"), "my foes.toml")
    fight = Fight("roll 1; roll 2; add gob x3 from my foes.toml; roll 3", KIRA + BRUTE, save="a.jsonl")
    fight.table.close()
    Path("my foes.toml").unlink()
    state = affray("run", "a.jsonl", "--script", "-", "--json", stdin="roll 4\nroll 5\nadd goblin\nroll 6").json
    assert state["order"][2:] == ["Goblin 1", "Goblin 2", "Goblin 3", "Goblin 4"]


def test_a_whole_roster_can_join_and_a_wrong_one_is_refused():
    write(BRUTE.replace("Brute", "Ogre") + KIRA, "roster.toml")
    fight = (
        Fight()
        .refuses("add from roster", "Kira is in the fight")
        .do("force add from roster.toml")
        .refuses("add orge from roster", "did you mean `Ogre`")
    )
    assert fight.refuses("add from skyport", "uses `destiny`").state["order"][-2:] == ["Ogre", "Kira 2"]


@pytest.mark.parametrize("rules", rule_set_names())
def test_an_empty_fight_is_filled_as_it_goes(rules):
    script = "add Ann hero=yes\nadd new Rat x2\nset turn ann\nattack rat1"
    state = affray("run", rules, "--script", "-", "--json", "--seed", 1, stdin=script).json
    assert (state["rules"], sorted(state["order"]), state["round"]) == (rules, ["Ann", "Rat 1", "Rat 2"], 1)


def test_while_nobody_has_acted_a_quicker_arrival_goes_first():
    script = "add Ox grace=1\nadd Cat grace=3\nnext"
    state = affray("run", "destiny", "--script", "-", "--json", stdin=script).json
    assert (state["order"], state["turn"], state["round"]) == (["Cat", "Ox"], "Ox", 1)


@pytest.mark.parametrize(
    ("script", "told"),
    [
        ("try swing from the lamp: deft need 2; roll 3", "DEFT d6 (3) against 2, fails"),
        ("try stare him down: lure vs brute wits; roll 3; roll 4", "Kira wins the contest"),
        ("try stare him down; lure vs; brute; roll 3; roll 3", "Brute wins the contest"),
        ("try a back flip; deft vs; 5; roll 5", "against 5, succeeds"),
    ],
)
def test_try_takes_any_stat_difficulty_or_opponent(script, told):
    fight = Fight(script)
    assert (fight.log[2].startswith("Kira tries: "), fight.log[-1].endswith(told), fight.state["actions"]) == (
        True,
        True,
        1,
    )


def test_a_public_note_reaches_players_and_a_private_one_does_not():
    Fight("say The bell rings; note It is a trap", save="a.jsonl")
    seen = affray("show", "a.jsonl", "--as", "kira").out
    assert ("The bell rings" in seen, "trap" in seen) == (True, False)


def test_auto_answers_what_is_done_to_them_and_rolls_their_dice_but_picks_no_target():
    fight = Fight("auto; attack brute; roll 1")
    assert (fight.question, fight.log[-1].startswith("Brute")) == (None, True)
    assert fight.do("next; attack").question["for"] == "Brute"
    assert fight.do("cancel; auto brute off; kira: attack brute; roll 1").question["options"][0] == "dodge"


@pytest.mark.parametrize(
    ("name", "owner", "thing"),
    [("old-bridge", "kira", "Katana"), ("skyport", "wren", "Mail darts"), ("pawnshop", "dolores", "Bat")],
)
def test_gear_is_dropped_picked_up_and_handed_over_in_every_rule_set(name, owner, thing):
    fight = Fight("", bundled_encounters()[name].read_text(encoding="utf-8"), dice="auto")
    before = fight.state["combatants"]
    assert fight.do(f"{owner}: drop {thing}").state["loot"] == [thing]
    assert fight.do(f"{owner}: loot").state["combatants"] == before
    fight.do(f"add new Porter; side porter party; {owner}: give porter {thing}")
    assert thing in str(fight["Porter"])


def test_ending_sums_the_fight_up():
    fight = Fight("damage kira 1; damage brute 2; flee bandit*; end")
    assert fight.log[-2:] == ["Kira is up: health 2 of 3; GRIT d6; Grit d4 → d6", "Foes: 1 unconscious, 2 fled"]


@pytest.mark.parametrize("name", bundled_encounters())
@pytest.mark.parametrize("seed", range(3))
def test_the_party_reads_back_to_the_same_sheets_with_no_warning(name, seed):
    *_, (table, seat, _) = random_fight(name, random.Random(seed).getrandbits(32), 150)
    for line in (
        "cancel",
        "force add new Page",
        *["roll"] * 20,
        "force revive **",
        "set ** hero yes",
        "side ** party",
        "scene",
    ):
        with contextlib.suppress(Refused):
            table.do(line)
    table.do("force party")
    heard = []
    again = Table.start(
        read_encounter(
            write(f'include = "party.toml"\nrules = "{table.state()["rules"]}"\n{LISTED}'), warn=heard.append
        )
    )

    def sheets(view):
        return {one.name: {**one.sheet.fields, **one.sheet.secret_fields, "aggressor": None} for one in view.combatants}

    assert (sheets(LocalSeat(again).view()), heard) == (sheets(seat.view()), [])


def test_the_party_keeps_lasting_conditions_and_a_cleared_soul_and_leaves_the_dead():
    fight = Fight("", bundled_encounters()["pawnshop"].read_text(encoding="utf-8"), dice="auto")
    fight.do('kill dolores; clear teo mortal soul; status teo "fit for a king" +1 check,luck')
    fight.do("status teo wet for 2 rounds; party")
    (teo,) = Table.start(read_encounter("party.toml")).state()["combatants"]
    assert teo["conditions"] == [{"name": "fit for a king", "effect": "+1 to check and luck", "duration": ""}]
    assert warnings(Path("party.toml").read_text(encoding="utf-8")) == []


def test_the_party_overwrites_nothing_unasked_and_never_a_save():
    fight = Fight("party", LISTED + KIRA, save="a.jsonl")
    before = Path("party.toml").read_text(encoding="utf-8")
    assert "[[combatant]]" in before
    with pytest.raises(AffrayError, match="exists"):
        fight.do("damage kira 1; party")
    assert Path("party.toml").read_text(encoding="utf-8") == before
    fight.do("force party; force party a.jsonl")
    assert (Path("party.toml").read_text(encoding="utf-8") != before, Table.read("a.jsonl").state()) == (
        True,
        fight.state,
    )


@pytest.mark.parametrize("rules", rule_set_names())
def test_new_writes_legal_random_characters_and_overwrites_nothing_unasked(rules):
    arguments = ("new", "mine", "--rules", rules, "--heroes", 6, "--foes", 2)
    assert affray(*arguments, "--seed", 1).out == "mine.toml\n"
    checked = affray("check", "mine.toml", "--json")
    assert (checked.err, len({str({**one, "name": ""}) for one in checked.json["combatants"]}) > 5) == ("", True)
    assert (affray(*arguments).status, affray(*arguments, "--force").status) == (1, 0)


def test_a_newcomer_with_a_value_that_cannot_be_used_joins_with_a_warning():
    fight = Fight("", 'rules = "bs"\n[[combatant]]\nname = "A"', dice="auto")
    assert "Cook: `hp` is over `max_hp`, which is raised to it" in fight.table.do("add Cook hp=9 max_hp=4")
    assert (fight["Cook"]["hp"], fight["Cook"]["max_hp"]) == (9, 9)


def test_the_include_that_party_suggests_works_from_any_folder():
    hint = Fight().table.do("party").partition("Next time: ")[2]
    assert affray("check", write(hint, "encounters/next.toml"), "--json").json["combatants"][0]["name"] == "Kira"


def test_ending_says_what_changed_and_by_how_much():
    fight = Fight(
        "set kira armor mail; set kira armor.pierce d10; set kira weapon spear; end", SKIRMISH.replace("splint", "mail")
    )
    assert fight.log[-2].endswith("Weapon Katana → Spear, Mail pierce d8 → d10")
    mage = 'rules = "bs"\n[[combatant]]\nname = "A"\nhero = true\nhuman = false\nmana = 8\npowers = { glow = 1 }'
    assert Fight("use glow; end", mage, dice="auto").log[-1].endswith("; Mana glow 8 → 5")


def test_a_newcomer_who_would_start_a_third_side_is_pointed_out():
    seat = LocalSeat(Table.start(read_encounter(bundled_encounters()["sunken-bell"]), seed=1))
    assert not seat.play("add Crab side=foes").warnings
    seat.play("undo")
    (warning,) = seat.play("add new Rat").warnings
    assert "an enemy of `drowned`; `side foes drowned` makes them allies" in warning
    seat.play("side foes drowned")
    assert {one.side for one in seat.view().combatants} == {"party", "drowned"}
    assert not seat.play("add Eel").warnings
    assert not Fight().seat.play("add new Rat").warnings
