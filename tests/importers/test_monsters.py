"""`affray import`, on one invented monster in each format."""

import json
import tomllib

import pytest

from affray import read_encounter
from affray.base.paths import own_bestiary
from tests.support.fights import LISTED, Fight, affray, write
from tests.support.players import all_given_to, seat_of

BEAK = (
    "Melee Weapon Attack: +5 to hit, reach 10 ft., one target. Hit: 7 (1d8 + 3) piercing damage plus 2 (1d4) cold "
    "damage. If the target is a creature, it must succeed on a DC 13 Strength saving throw or be knocked prone."
)
WING = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 1 (1d4 − 1) bludgeoning damage."
SLEET = (
    "The heron exhales sleet in a 15-foot cone. Each creature in that area must make a DC 12 Dexterity saving throw, "
    "taking 10 (3d6) cold damage on a failed save, or half as much damage on a successful one."
)
ACTIONS = {"Multiattack": "The heron makes three attacks: one with its beak and two with its wings."}
ACTIONS |= {"Beak": BEAK, "Wing": WING, "Sleet (Recharge 5–6)": SLEET}
TRAITS = {"Keen Sight": "The heron has advantage on Wisdom (Perception) checks that rely on sight."}
TRAITS |= {"Omen": "Whoever sees the heron fly forgets a name."}
SCORES = {"strength": 16, "dexterity": 14, "constitution": 12, "intelligence": 4, "wisdom": 13, "charisma": 7}
RESISTS = "cold; bludgeoning, piercing, and slashing from nonmagical attacks"
FIELDS = {"Armor Class": "13 (natural armor)", "Hit Points": "45 (7d10 + 7)", "Speed": "20 ft., fly 60 ft."}
MORE = {"Saving Throws": "Dex +4", "Skills": "Perception +3", "Damage Resistances": RESISTS}
MORE |= {"Condition Immunities": "poisoned", "Senses": "darkvision 60 ft.", "Challenge": "2 (450 XP)"}
ROW = [f"{score} ({(score - 10) // 2:+})" for score in SCORES.values()]
TABLE = f"|STR|DEX|CON|INT|WIS|CHA|\n|:-:|:-:|:-:|:-:|:-:|:-:|\n|{'|'.join(ROW)}|"


def text(head, field, table, entry, heading):
    def each(form, pairs):
        return [form.format(*pair) for pair in pairs.items()]

    lines = *each(field, FIELDS), table, *each(field, MORE), *each(entry, TRAITS), heading, *each(entry, ACTIONS)
    return "\n".join((head.format("Rime Heron", "Large beast, unaligned"), *lines))


def entries(pairs, name="name", desc="desc", **more):
    return [{name: key, desc: value, **more} for key, value in pairs.items()]


PAGE = text("{}\n{}", "{}{}", f"STR DEX CON INT WIS CHA\n{' '.join(ROW)}", "{}.{}", "Actions").replace(
    " Hit:", "\nHit:"
)
SHARED = {"name": "Rime Heron", "size": "Large", "type": "beast", "hit_points": 45, "actions": entries(ACTIONS)}
OPEN5E = SHARED | {"armor_class": 13, "speed": {"walk": 20, "fly": 60}}
INITIATIVE = {
    **{"Name": "Rime Heron", "Type": "Large beast", "HP": {"Value": 45}, "AC": {"Value": 13}},
    **{"Speed": ["20 ft.", "fly 60 ft."], "Senses": ["darkvision 60 ft."], "ConditionImmunities": ["poisoned"]},
    "Abilities": {stat[:3].title(): score for stat, score in SCORES.items()},
    "DamageResistances": ["cold", "bludgeoning", "piercing", "and slashing from nonmagical attacks"],
    **{"Saves": [{"Name": "Dex", "Modifier": 4}], "Skills": [{"Name": "Perception", "Modifier": 3}]},
    **{"Traits": entries(TRAITS, "Name", "Content"), "Actions": entries(ACTIONS, "Name", "Content")},
}
DEFENSES = {"damage_resistances": RESISTS, "condition_immunities": "poisoned", "senses": "darkvision 60 ft."}
V1 = OPEN5E | SCORES | DEFENSES | {"dexterity_save": 4, "skills": {"perception": 3}}
V1 |= {"special_abilities": entries(TRAITS)}
STATBLOCK = DEFENSES | {
    **{"name": "Rime Heron", "size": "Large", "ac": 13, "hp": 45, "speed": FIELDS["Speed"], "reactions": None},
    **{"stats": list(SCORES.values()), "saves": [{"dexterity": 4}], "skillsaves": [{"perception": 3}]},
    **{"traits": entries(TRAITS), "actions": entries(ACTIONS)},
}
FORMATS = {
    "markdown": text("## {}\n*{}*", "- **{}:** {}", TABLE, "***{}.*** {}\n", "### Actions"),
    "homebrewery": text("{{{{monster,frame\n## {}\n*{}*\n___", "**{}** :: {}", TABLE, "***{}.*** {}\n:", "### Actions")
    + "\n}}",
    "block quote": "> "
    + text("## {}\n*{}*", "- **{}** {}", TABLE, "***{}.*** {}", "### Actions").replace("\n", "\n> "),
    "fantasy statblocks": "```statblock\n"
    + "".join(f"{key}: {json.dumps(value, ensure_ascii=False)}\n" for key, value in STATBLOCK.items())
    + "```\n",
    "5e-database": [
        V1
        | {"armor_class": [{"value": 13}], "speed": {"walk": "20 ft.", "fly": "60 ft."}}
        | {"condition_immunities": [{"name": "Poisoned"}], "senses": {"darkvision": "60 ft."}}
        | {
            "proficiencies": [
                {"value": 4, "proficiency": {"name": "Saving Throw: DEX"}},
                {"value": 3, "proficiency": {"name": "Skill: Perception"}},
            ]
        }
    ],
    "open5e v1": {"count": 1, "results": [V1]},
    "open5e v2": OPEN5E
    | {"ability_scores": SCORES, "darkvision_range": 60, "traits": entries(TRAITS)}
    | {"saving_throws": {"dexterity": 4}, "skill_bonuses": {"perception": 3}, "resistances_and_immunities": DEFENSES},
    "improved initiative": {"Creatures.a1": json.dumps(INITIATIVE), "Settings": "{}"},
}


def imported(source, *flags):
    return affray("import", write(source if isinstance(source, str) else json.dumps(source), "in.txt"), *flags)


def monster(source):
    (table,) = tomllib.loads(imported(source).out)["combatant"]
    return {key: value for key, value in table.items() if key not in ("notes", "type", "challenge")}


def test_a_stat_block_becomes_an_ordinary_combatant():
    assert monster(PAGE) == {
        **{"name": "Rime Heron", "hp": 45, "ac": 13, "str": 3, "dex": 2, "con": 1, "int": -3, "wis": 1, "cha": -2},
        **{"size": "large", "speed": "20 ft", "fly_speed": "60 ft", "darkvision": "60 ft"},
        **{"saves": {"dex": 4}, "skills": {"perception": 3}, "immune": ["poisoned"]},
        "resistant": ["cold", "nonmagical bludgeoning", "nonmagical piercing", "nonmagical slashing"],
        "routine": ["Beak", "Wing", "Wing"],
        "weapon": {"name": "Beak", "bonus": 5, "damage": "1d8+3 piercing + 1d4 cold", "reach": "10 ft"},
        "weapons": [{"name": "Wing", "bonus": 5, "damage": "1d4-1 bludgeoning"}],
        "by_hand": [f"Omen. {TRAITS['Omen']}"],
        "special": [
            {"name": "Hit with Beak", "when": "hit", "with": "Beak", "resist": "str dc 13"}
            | {"do": ["condition target prone"]},
            {"name": "Sleet", "area": "cone 15 ft", "resist": "dex dc 12", "do": ["damage target 3d6 cold"]}
            | {"else": ["half"], "recharge": 5},
        ],
    }


@pytest.mark.parametrize("name", FORMATS)
def test_the_same_monster_from_any_format_plays_the_same(name):
    assert monster(FORMATS[name]) == monster(PAGE)


@pytest.mark.parametrize(
    "speed",
    [
        {"fly": 60, "walk": 20},
        {"walk": 20.0, "fly": 60.0},
        {"walk": "20", "fly": "60"},
        "fly 60 ft., walk 20 ft.",
        "20', fly 60'",
        "6 m, fly 18 meters",
    ],
)
def test_a_speed_is_read_in_any_order_and_unit(speed):
    assert monster(V1 | {"speed": speed}) == monster(PAGE)


def test_what_a_chat_or_a_web_page_adds_is_passed_over():
    assert monster(f"```json\n{json.dumps(V1)}\n```\n") == monster(PAGE)
    assert monster(FORMATS["fantasy statblocks"].replace(": ", ":\xa0")) == monster(PAGE)


def test_the_2024_wording_is_read():
    scores = "\n".join(f"{stat[:3].title()} 12 +1 {'+3' if stat == 'wisdom' else '+1'}" for stat in SCORES)
    table = monster(
        f"Mud Piper\nSmall Fey, Neutral\nAC 12 Initiative +4 (14)\nHP 9 (2d6 + 2)\nSpeed 30 ft.\n{scores}\n"
        "Immunities Poison; Charmed\nCR 1/4 (XP 50)\nActions\n"
        "Reed. Ranged Attack Roll: +3, range 20/60 ft. Hit: 3 (1d4 + 1) "
        "Piercing damage, plus 2 (1d4) Poison damage if it is raining.\n"
        "Wail (Recharge 6). Wisdom Saving Throw: DC 11, each "
        "creature in a 15-foot Cone. Failure: 7 (2d6) Psychic damage. Success: Half damage."
    )
    assert (table["initiative"], table["saves"], table["immune"]) == (4, {"wis": 3}, ["poison", "charmed"])
    assert (table["weapon"]["damage"], table["by_hand"][0][:5]) == ("1d4+1 piercing", "Reed.")
    assert (table["special"][0]["resist"], table["special"][0]["recharge"]) == ("wis dc 11", 6)


def test_it_is_played_and_what_is_by_hand_is_told_to_the_gm_alone():
    result = imported(PAGE)
    assert result.err == "Rime Heron: the GM plays Omen by hand\n"
    assert imported(PAGE, "--json").json == {"monsters": [{"name": "Rime Heron", "by_hand": ["Omen"]}]}
    write(result.out, "heron.toml")
    hero = '[[combatant]]\nname = "Asha"\nhero = true\nhp = 30\n'
    encounter = f'rules = "5e"\n{LISTED}[[combatant]]\nname = "Rime Heron"\nfrom = "heron.toml"\n{hero}'
    fight = Fight("attack asha beak; roll 15; roll 2 3; roll 1", encounter)
    assert (fight["Asha"]["hp"], fight["Asha"]["conditions"][0]["name"]) == (22, "prone")
    assert "By hand: Omen. Whoever" in fight.seat.view().combatants[0].notes
    assert b"Omen" not in all_given_to(seat_of(fight, 1))
    forecast = affray("simulate", write(encounter), "--fights", 5, "--jobs", 1).out
    assert "by hand: Rime Heron's Omen" in " ".join(forecast.split())


def test_a_broken_monster_is_named_and_the_rest_are_imported():
    broken = [
        V1 | {"name": "Hollow", "hit_points": None},
        V1 | {"name": "Odd", "actions": 3},
        V1 | {"name": "Vast", "hit_points": 999_999},
    ]
    result = imported([*broken, V1], "--json")
    assert [one["name"] for one in result.json["monsters"]] == ["Rime Heron"]
    assert [line.split("`")[1] for line in result.err.splitlines()] == ["Hollow", "Odd", "Vast"]
    assert "did you mean `Rime Heron`" in imported(V1, "--name", "Rime Herron").err


def test_keeping_again_makes_no_doubles_and_overwrites_no_edit():
    assert imported(PAGE, "--keep").out == ""
    path = own_bestiary("5e")
    path.write_text(path.read_text().replace("hp = 45", "hp = 50"))
    assert "1 monster added" in imported([V1, V1 | {"name": "Egret"}], "--keep").err
    assert [one["hp"] for one in tomllib.loads(path.read_text())["combatant"]] == [50, 45]


def test_improved_initiatives_players_become_heroes():
    assert monster([INITIATIVE | {"Player": "player"}])["hero"] is True


def test_a_clause_is_not_mistaken_for_part_of_the_monsters_name():
    multiattack = {"Multiattack": "The heron can use its Sleet and makes one attack with its beak."}
    table = monster(V1 | {"actions": entries(ACTIONS | multiattack)})
    assert (table["routine"], table["special"][1]["step"]) == (["Beak"], "free")


def test_a_legendary_attack_has_its_weapons_reach():
    lash = {"Lash": WING.replace("reach 5", "reach 15")}
    source = V1 | {"actions": entries(lash), "legendary_actions": entries({"Flick": "The heron makes a lash attack."})}
    (flick,) = read_encounter(write(imported(source).out)).combatants[0].specials
    assert (flick.when, flick.cost, flick.range) == ("after a turn", 1, 3)


def test_a_first_trait_with_an_odd_name_is_not_lost():
    assert (
        "stands on one leg" in monster(PAGE.replace("Keen Sight.", "it stands on one leg\nKeen Sight."))["by_hand"][0]
    )


def test_a_second_line_of_armor_class_starts_no_second_monster():
    table = monster(PAGE.replace("Hit Points", "AC 15 with a shield\nHit Points"))
    assert (table["name"], table["ac"]) == ("Rime Heron", 13)


@pytest.mark.parametrize("around", ["---\n{}\n---\n", '---\ndate: "{{{{date}}}}"\n---\n{}'])
def test_rules_or_front_matter_around_markdown_change_nothing(around):
    assert monster(around.format(FORMATS["markdown"])) == monster(PAGE)


def test_one_damaged_entry_of_an_export_is_named():
    result = imported(FORMATS["improved initiative"] | {"Creatures.a2": '{"Name": "Ash Imp", "HP'})
    assert "Rime Heron" in result.out and "Ash Imp" in result.err
