"""Movement and reach on a map (T10), beyond the worked examples in cases/table.toml."""

import pytest

from affray import Refused
from tests.support.fights import BRUTE, KIRA, LISTED, Fight, affray, write

FIELD = "\n".join(["." * 30] * 3)


def on_map(ground, script="", kira="", brute='at = "c3"'):
    return Fight(script, f'map = """\n{ground}\n"""\n{LISTED}{KIRA}at = "a1"\n{kira}\n{BRUTE}{brute}')


def corridor(ground, **changes):
    return on_map(ground, brute="", **changes)


def furthest(fight, words=""):
    reached = "a1"
    for column in "bcdefghijklmnopqrstuvwxyz":
        try:
            fight.do(f"move {column}1 {words}; undo")
        except Refused:
            continue
        reached = f"{column}1"
    return reached


@pytest.mark.parametrize(
    ("ground", "kira", "words", "square"),
    [
        ("." * 26, "", "", "h1"),
        ("." * 26, "", "sprint", "v1"),
        ("." * 26, "speed = 3", "", "d1"),
        ("." * 26, "speed = 3", "sprint", "j1"),
        ("~" * 26, "", "", "d1"),
        ("=" * 26, "", "", "o1"),
        ("...~......", "", "sprint", "c1"),
        ("..#.......", "flies = true", "fly", "b1"),
        (".._.......", "", "", "b1"),
        (".~_~__~~~~", "flies = true", "fly", "h1"),
    ],
)
def test_t10_how_far_each_gait_goes(ground, kira, words, square):
    assert furthest(corridor(ground, kira=kira), words) == square


def test_t10_a_diagonal_costs_the_same_but_cuts_no_walls_corner():
    assert "1 of 7" in on_map("...\n...\n...", "move b2").log[-1]
    assert "2 of 7" in on_map(".#.\n...\n...", "move b2").log[-1]
    on_map(".#.\n#..\n...").refuses("move b2", "No path")


@pytest.mark.parametrize(
    ("before", "passes", "ends"),
    [("", False, False), ("side brute party", True, False), ("damage brute 2", True, True)],
)
def test_t10_a_standing_enemy_blocks_the_way_and_anyone_standing_fills_their_square(before, passes, ends):
    fight = on_map(".....", before, brute='at = "b1"')
    assert (furthest(fight) != "a1") == passes
    assert fight.do("move b1")["Kira"]["at"] == "b1" if ends else fight.refuses("move b1", "Brute is on b1")


def test_t10_a_refusal_says_which_gait_would_do_and_can_be_forced():
    fight = on_map(FIELD).refuses("move k1", "`move k1 sprint` gets there").refuses("move z9", "a1 to ad3")
    assert fight.refuses("move b1 fly", "no wings").do("force move ad1")["Kira"]["at"] == "ad1"


def test_t10_with_no_square_named_it_asks_and_can_close_in():
    fight = on_map(FIELD, "move", brute='at = "p2"')
    zones = {option.label: option.zone for option in fight.seat.view().question.options}
    assert [zones[square] for square in ("c1", "d1", "h1", "i1")] == ["walk", "run", "run", "sprint"]
    assert fight.do("close")["Kira"]["at"][0] == "h"
    assert fight.do("undo; move to brute sprint")["Kira"]["at"][0] == "o"


def test_t10_a_note_is_still_a_note_and_with_no_map_so_is_a_square():
    assert on_map(FIELD, "move behind the cart")["Kira"]["at"] == "a1"
    assert Fight("move c3").log[-1] == "Kira moves: c3"


@pytest.mark.parametrize(
    ("ground", "line", "saying"),
    [
        ("...\n...\n...", "attack brute", "2 squares away, and the reach is 1"),
        ("...\n...\n...", "aid brute", "2 squares away"),
        ("...\n...\n...", "give brute armor", "2 squares away"),
        ("...\n.#.\n...", "set kira weapon.range 2; attack brute", "behind a wall"),
        (".#.\n#..\n...", "set kira weapon.range 2; attack brute", "behind a wall"),
        (".#.\n._.\n...", "set kira weapon.range 2; attack brute", None),
    ],
)
def test_t10_reach_range_and_walls_limit_attacks(ground, line, saying):
    before, _, line = line.rpartition("; ")
    fight = on_map(ground, before)
    assert fight.refuses(line, saying) if saying else fight.do(line).question["dice"]


def test_t10_a_target_out_of_reach_is_never_the_suggestion_and_can_be_forced():
    fight = on_map(FIELD, "attack")
    assert fight.seat.view().question.suggested == "cancel"
    assert fight.refuses("brute", "away").do("force brute; slash").question["dice"] == ["d4"]


def test_t10_someone_off_the_map_is_in_reach_and_can_be_placed():
    fight = on_map(FIELD, "attack brute; cancel", brute="")
    assert fight.do("brute: move; z3")["Brute"]["at"] == "z3"
    assert fight.do("place brute e2").refuses("attack brute", "away").refuses("place kira e2", "is on e2")


def test_t10_newcomers_take_the_nearest_free_squares():
    fight = on_map(FIELD, "add brute x2; add Ox grit=d8 at z1")
    assert [fight[name]["at"] for name in ("Brute 2", "Brute 3", "Ox")] == ["b2", "c2", "z1"]


@pytest.mark.parametrize(
    "words", ["ox x2 at z1 hidden from herd", "ox x2 from herd hidden at z1", "2 ox from herd at z1 hidden"]
)
def test_t10_arrivals_from_a_roster_can_be_given_a_square(words):
    write(BRUTE.replace("Brute", "Ox"), "herd.toml")
    ox = on_map(FIELD, f"add {words}")["Ox 1"]
    assert (ox["at"], ox["hidden"]) == ("z1", True)


def test_t10_someone_who_wakes_under_another_stands_beside_them():
    fight = on_map(".....", "damage brute 2; move to brute", brute='at = "c1"')
    assert fight["Kira"]["at"] == "b1"
    assert fight.do("kira: move c1; heal brute 1")["Brute"]["at"] == "b1"


def test_t10_the_gm_can_lay_and_change_a_map():
    fight = Fight("map 4x2; terrain b1-c2 wall; terrain c2 difficult; place kira a1; place brute d1")
    assert fight.state["map"] == [".##.", ".#~."]
    assert fight.do("terrain a1 chasm").log[-1] == "Kira is in the chasm, for the GM to judge"
    Fight("map 1x1").refuses("place * a1", "no room")
    assert fight.refuses("map 101x2", "100 × 100").do("map off; attack brute").question["dice"]


def test_d10_only_those_who_can_fly_start_over_a_chasm():
    above = 'rules = "destiny"\nmap = "._"\n[[combatant]]\nname = "Rue"\nat = "b1"\n'
    assert affray("check", write(above + 'traits = ["winged"]')).status == 0
    assert "is a chasm" in affray("check", write(above)).err


def test_d10_on_a_map_wings_cross_a_chasm_and_telekinesis_reaches_6():
    people = '[[combatant]]\nname = "Rue"\nat = "a1"\ngrace = 2\ntraits = ["winged", "unicorn"]\n'
    people += '[[combatant]]\nname = "Ox"\nat = "j1"'
    fight = Fight("", f'rules = "destiny"\nmap = ".__......."\n{people}').refuses("move d1", "`move d1 fly`")
    fight.refuses("attack ox telekinesis", "reach is 6").do(
        "attack ox ranged; cancel; fly d1; attack ox telekinesis; cancel"
    )
    fight.do("damage rue 2").refuses("rue: move a1 fly", "grounded")


@pytest.mark.parametrize(
    ("rolls", "square"), [("roll 6 5", "e1"), ("roll 1 2; roll 1", "d1"), ("roll 1 2; roll 2", "f1")]
)
def test_b14_on_a_map_a_blind_move_passes_walls_and_a_failure_lands_nearby(rolls, square):
    someone = '[[combatant]]\nname = "Io"\nat = "a1"\nhp = 9\nhuman = false\nmana = 9\n'
    someone += 'powers = { blink = { move = "teleport" } }'
    for how in ("teleport e1", "use blink e1", "use blink; e1"):
        fight = Fight(f"{how}; {rolls}", f'rules = "bs"\nmap = ".#....."\n{LISTED}{someone}')
        assert fight["Io"]["at"] == square


@pytest.mark.parametrize(
    ("ground", "at", "saying"),
    [
        ("..\n.", "a1", "1 squares in row 2"),
        (".K", "a1", "`K` in row 1"),
        ("." * 101, "a1", "100 × 100"),
        ("..", "c1", "off the map"),
        (".#", "b1", "is a wall"),
        ("..", "a1", "Kira is already on"),
    ],
)
def test_a_wrong_map_is_refused(ground, at, saying):
    result = affray("check", write(f'map = """\n{ground}\n"""\n{KIRA}at = "a1"\n{BRUTE}at = "{at}"'))
    assert (result.status, saying in result.err) == (1, True)
