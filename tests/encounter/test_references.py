"""`from` and `like`, the bundled bestiaries, and counts and health that are rolled."""

import json
import tomllib

import jsonschema
import pytest

from affray import AffrayError, Table, read_encounter
from affray.base.paths import bundled_bestiary
from affray.seats.local import LocalSeat
from tests.support.app import SharedPlayerSeat
from tests.support.fights import KIRA, LISTED, ROOT, SKIRMISH, Fight, affray, write

GAMES = ("grit", "destiny", "bs", "d20")
DESTINY = 'rules = "destiny"\n'
FOES = f"""{DESTINY}
[condition.webbed]
skips_turn = true

[[combatant]]
name = "Spider"
count = 3
at = ["a1", "a2", "a3"]
arrives = 4
grace = 3
[[combatant.special]]
name = "Web"
do = ["condition target webbed for 1 round"]
[[combatant.special]]
name = "Bite"
do = ["damage target 1"]

[[combatant]]
name = "Broken"
body = "huge"
"""
HERO = '[[combatant]]\nname = "Ann"\nhero = true\nveteran = true\n'


def combatant(**keys):
    return "[[combatant]]\n" + "".join(f"{key.rstrip('_')} = {json.dumps(value)}\n" for key, value in keys.items())


def mistakes(text):
    with pytest.raises(AffrayError) as error:
        read_encounter(write(text))
    return str(error.value)


def test_a_foe_brings_its_specials_and_their_conditions_but_not_its_place_in_another_fight():
    write(FOES, "foes.toml")
    fight = Fight("use web ann; next", DESTINY + LISTED + combatant(name="Spider", from_="foes") + HERO)
    assert (fight.state["order"], fight["Spider"]["at"]) == (["Spider", "Ann"], None)
    assert any("Ann loses the turn" in line for line in fight.log)


def test_an_encounters_own_definition_wins_over_a_bestiarys():
    write(FOES, "foes.toml")
    text = f'{DESTINY}[condition.webbed]\nmodifiers = "-1"\n{combatant(name="Spider", from_="foes.toml")}'
    assert [one.skips_turn for one in read_encounter(write(text)).definitions] == [False]


@pytest.mark.parametrize(
    ("own", "specials"),
    [
        ('[[combatant.special]]\nname = "Hiss"\ndo = "say s"', {"Web": 1, "Bite": 1, "Hiss": 1}),
        ('[[combatant.specials]]\nname = "bite"\ndo = ["say a", "say b"]', {"Web": 1, "bite": 2}),
        ("special = []", {}),
    ],
)
def test_own_specials_are_added_and_replace_only_a_namesake(own, specials):
    write(FOES, "foes.toml")
    (spider,) = read_encounter(write(DESTINY + combatant(name="Spider", from_="foes.toml") + own)).combatants
    assert {one.name: len(one.do) for one in spider.specials} == specials


def test_like_alone_looks_in_this_file_and_a_path_starts_from_the_file_that_has_it():
    write(FOES, "shelf/foes.toml")
    write(DESTINY + combatant(name="Queen", like="spider", from_="foes.toml", body=4), "shelf/more.toml")
    text = (
        DESTINY
        + combatant(name="Twin", like="Mother", mind=2)
        + combatant(name="Mother", like="Queen", from_="shelf/more")
    )
    twin = read_encounter(write(text)).combatants[0].sheet
    assert (twin.mind, twin.body, twin.grace) == (2, 4, 3)


@pytest.mark.parametrize(
    ("keys", "saying"),
    [
        (
            {"name": "Spyder", "from_": "foes.toml"},
            "fight.toml:3: nobody in `foes.toml` is called `Spyder`; did you mean `Spider`?",
        ),
        (
            {"name": "X", "like": "Spyder", "from_": "foes.toml"},
            "fight.toml:4: nobody in `foes.toml` is called `Spyder`; did you",
        ),
        ({"name": "Ogre", "from_": "foes.toml"}, "add `like` with one of Spider or Broken"),
        (
            {"name": "Spider", "from_": "foe.toml"},
            "fight.toml:4: there is no file `foe.toml` to take a combatant from; did you mean `foes.toml`?",
        ),
        ({"name": "Spider", "from_": "beastiary"}, "did you mean `bestiary`?"),
        ({"name": "Spider", "from_": "my-bestiary"}, "`keep NAME` in a fight starts one"),
        ({"name": "Spider", "form": "foes.toml"}, "fight.toml:4: `form` is not a key; did you mean `from`"),
        ({"name": "X", "like": "Spider"}, 'add a line such as `from = "bestiary"`'),
        ({"name": "Voss", "from_": "old-bridge"}, "`old-bridge` uses `grit`, and this encounter uses `destiny`"),
        ({"name": "Broken", "from_": "foes.toml"}, "foes.toml:21: `body` must be a whole number"),
        ({"name": "Spider", "from_": "foes.toml", "body": 0}, "fight.toml:5: `body` must be 1 or more"),
        ({"name": "Spider", "from_": 3}, "fight.toml:4: `from` must be text"),
        ({"name": "X", "count": "1000d6"}, "can roll 6,000; it must be 500 or less"),
        ({"name": "X", "count": "1d4-9"}, "cannot roll 1 or more"),
        ({"name": "X", "health": "2d4", "max_health": 9}, "fight.toml:5: the roll for `health` also sets `max_health`"),
    ],
)
def test_a_wrong_reference_or_roll_gets_its_file_its_line_and_a_fix(keys, saying):
    write(FOES, "foes.toml")
    assert saying in mistakes(DESTINY + combatant(**keys))


def test_a_loop_is_spelled_out():
    assert "fight.toml:7: this is a loop: `A` is taken from `B` is taken from `A`" in mistakes(
        DESTINY + combatant(name="A", like="B") + combatant(name="B", like="A")
    )
    write(combatant(name="A", from_="fight.toml"), "other.toml")
    assert "other.toml:3: this is a loop: `A` in fight.toml is taken from `A` in other.toml" in mistakes(
        combatant(name="A", from_="other.toml")
    )


@pytest.mark.parametrize("rules", GAMES)
def test_each_game_has_a_bestiary_whose_every_foe_can_be_taken_renamed_and_played(rules):
    written = tomllib.loads(bundled_bestiary(rules).read_text(encoding="utf-8"))
    jsonschema.validate(written, json.loads((ROOT / "encounters/schema.json").read_text()))
    foes = written["combatant"]
    assert len(foes) >= 12
    assert sum("special" in foe for foe in foes) > len(foes) / 2
    assert [foes[place]["notes"].split(".")[0] for place in (0, -1)] == ["Rabble", "Boss"]
    for foe in foes:
        text = f'rules = "{rules}"\n{HERO}{combatant(name="Other", like=foe["name"], from_="bestiary", count=2)}'
        heard = []
        table = Table.start(read_encounter(write(text), warn=heard.append), seed=1)
        assert heard == [], foe["name"]
        table.do(f"add {foe['name']} from bestiary")
        assert len(table.state()["order"]) == 4
        assert affray("check", "fight.toml").status == 0


def test_a_rolled_group_keeps_its_place_in_the_order_and_on_the_map():
    rats = combatant(name="Rat", count="1d6", at=["d1", "a2"])
    fight = Fight("roll 3", f'{DESTINY}map = """\n....\n....\n"""\n{LISTED}{rats}{HERO}at = "a1"', save="a.jsonl")
    assert [(name, fight[name]["at"]) for name in fight.state["order"]] == [
        *(("Rat 1", "d1"), ("Rat 2", "a2"), ("Rat 3", "c1"), ("Ann", "a1"))
    ]
    fight.do("add rat").table.close()
    assert affray("show", "a.jsonl", "--json").json["order"][-1] == "Rat 4"


@pytest.mark.parametrize(("line", "count"), [("add rat x1d4", 2), ("add 1d4+1 rats", 3), ("add rat x d4 - 3", 1)])
def test_arrivals_may_be_counted_by_dice_and_one_undo_takes_them_back(line, count):
    fight = Fight(f"{line}; roll 2", DESTINY + LISTED + combatant(name="Rat", count=2))
    assert len(fight.state["order"]) == 2 + count
    assert len(fight.do("undo").state["order"]) == 2


def test_players_never_learn_how_many_hidden_foes_were_rolled():
    def seen(face):
        fight = Fight(f"roll {face}", LISTED + KIRA + combatant(name="Rat", count="1d6", hidden=True))
        seat = SharedPlayerSeat(fight.table)
        return seat.view(), seat.log(0, 99)

    assert seen(1) == seen(6)


@pytest.mark.parametrize(("rules", "key"), [("destiny", "health"), ("bs", "hp"), ("d20", "hp")])
def test_health_may_be_dice_and_each_copy_rolls_its_own(rules, key):
    write(f'rules = "{rules}"\n' + combatant(name="Ogre", **{key: "1d6+1"}), "foes.toml")
    text = f'rules = "{rules}"\n{LISTED}' + combatant(name="Ogre", from_="foes.toml")
    fight = Fight("roll 1; add ogre; roll 6; add ogre from foes.toml; roll 3", text)
    assert [(one[key], one[f"max_{key}"]) for one in fight.state["combatants"]] == [(2, 2), (7, 7), (4, 4)]


def test_a_forecast_rolls_the_count_for_each_fight():
    def wins(count):
        write(DESTINY + HERO + "body = 3\n" + combatant(name="Rat", count=count))
        return affray("simulate", "fight.toml", "--fights", 200, "--seed", 1, "--jobs", 1, "--json").json["wins"][
            "party"
        ]

    assert wins(1) > wins("1d6") + 20 > wins(6) + 40


@pytest.mark.parametrize("rules", GAMES)
def test_any_combatant_can_be_kept_as_the_gm_made_them_but_healed(rules):
    first = tomllib.loads(bundled_bestiary(rules).read_text(encoding="utf-8"))["combatant"][-1]["name"]
    fight = Fight("", f'rules = "{rules}"\n{HERO}{combatant(name="Big", like=first, from_="bestiary")}', dice="auto")
    health = LocalSeat(fight.table).view().combatants
    fight.do("set big speed 3; damage big 1; condition big dazed; kill big; keep big as Old Foe")
    fight.refuses("keep ann as old foe", "already has").do(
        "keep ann; force keep big as Old Foe; add old foe from my-bestiary"
    )
    kept, big = (
        next(one for one in views if one.name == name)
        for views, name in ((fight.seat.view().combatants, "Old Foe"), (health, "Big"))
    )
    assert (kept.sheet.health, kept.state, kept.specials) == (big.sheet.health, "up", big.specials)
    assert "dazed" not in [one.name for one in kept.conditions]
    assert (
        read_encounter(write(f'rules = "{rules}"\n' + combatant(name="Old Foe", from_="my-bestiary")))
        .combatants[0]
        .speed
        == 3
    )


def test_a_seat_with_no_files_reaches_only_the_bundled_bestiary():
    write(KIRA, "bestiary.toml")
    seat = LocalSeat(Fight("", dice="auto").table, allow_files=False)
    seat.play("add mudlark from bestiary")
    for line in ("add kira from bestiary", "add kira from my-bestiary", "keep kira"):
        with pytest.raises(AffrayError):
            seat.play(line)
    assert seat.complete("add kira from bes").words == ()


def test_tab_completes_a_file():
    write("", "shelf/orcs.toml")
    seat = Fight().seat
    completed = [seat.complete(text).words for text in ("add orc from sh", "then shelf/o", "add orc from b")]
    assert completed == [("shelf/",), ("orcs.toml",), ("bestiary",)]


def test_those_whom_a_special_summons_stand_beside_its_bearer():
    witch = combatant(name="Witch", at="d1") + '[[combatant.special]]\nname = "Call"\ndo = "add new Imp"\n'
    fight = Fight("use call", f'{DESTINY}map = "....."\n{LISTED}{witch}{HERO}at = "a1"')
    assert fight["Imp"]["at"] in ("c1", "e1")


def test_a_foe_from_the_bestiary_and_those_whom_it_summons_join_the_side_of_the_foes():
    fight = Fight(
        "add weir queen from bestiary",
        SKIRMISH.replace('weapon = "hammer"', 'side = "mob"').replace("minion = true", 'side = "mob"'),
        dice="auto",
    )
    fight.do("weir queen: use call the drowned")
    assert (fight["Weir Queen"]["side"], fight["Drowned Servant 1"]["side"]) == ("mob", "mob")
