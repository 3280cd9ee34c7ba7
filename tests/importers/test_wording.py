"""Kinds of wording, each in sentences about an invented monster, and what they become."""

import json
import tomllib

import pytest

from tests.importers.test_monsters import PAGE, SLEET, V1, WING, entries, imported, monster
from tests.support.fights import LISTED, Fight, affray, write

BEAK = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit: 7 (1d8 + 3) piercing damage"
BOW = "Ranged Weapon Attack: +4 to hit, range 80/320 ft., one target. Hit: 5 (1d6 + 2) piercing damage."
CONE = (
    "The heron exhales mist in a 15-foot cone. Each creature in that area must succeed on a DC 11 Wisdom saving throw"
)


def with_abilities(actions=None, traits=None, **more):
    actions = {"Beak": f"{BEAK}.", "Wing": WING, "Quill": BOW} | (actions or {})
    return V1 | {"actions": entries(actions), "special_abilities": entries(traits or {}), **more}


def specials(source):
    table = monster(source)
    assert "by_hand" not in table
    assert affray("check", write(imported(source).out)).err == ""
    return [{key: value for key, value in one.items() if key != "name"} for one in table["special"]]


@pytest.mark.parametrize(
    ("rest", "keys"),
    [
        (
            ", and the target is grappled (escape DC 12). Until this grapple ends, the target is restrained, and the "
            "heron can't peck another target.",
            {"do": ["seize target as restrained limit 1 escaped by athletics or acrobatics dc 12"]},
        ),
        (
            ". If the target is a Large or smaller creature, it has the Grappled condition (escape DC 9) from one of "
            "two beaks.",
            {
                "if": ["target is large or smaller"],
                "do": ["seize target limit 2 escaped by athletics or acrobatics dc 9"],
            },
        ),
        (
            ". If the target is a creature other than a gnome or plant, it must succeed on a DC 9 Strength saving "
            "throw or be pushed up to 10 ft. away and knocked prone.",
            {"if": ["target is not gnome", "target is not plant"], "resist": "str dc 9"}
            | {"do": ["push target 10 ft", "condition target prone"]},
        ),
        (
            ", and the target has the Blinded condition until the start of the heron's next turn.",
            {"do": ["condition target blinded until start of self next turn"]},
        ),
        (
            ", plus 2 (1d4) Cold damage if the attack roll had Advantage.",
            {"if": ["advantage"], "do": ["damage target 1d4 cold"]},
        ),
    ],
)
def test_what_follows_a_hit(rest, keys):
    assert specials(with_abilities({"Beak": BEAK + rest})) == [{"with": "Beak", "when": "hit", **keys}]


@pytest.mark.parametrize(
    ("text", "routines"),
    [
        (
            "makes two attacks: one with its beak and one with its wing or two with its quills.",
            ["Beak, Wing", "Quill, Quill"],
        ),
        ("makes two attacks: one with its beak and one with its wing or quill.", ["Beak, Wing or Quill"]),
        ("makes three melee attacks or two ranged attacks.", [", ".join(["Beak or Wing"] * 3), "Quill, Quill"]),
        ("makes two attacks, only one of which can be a beak.", ["Beak or Wing or Quill, Wing or Quill"]),
        ("makes two Wing attacks. It can replace one attack with a Beak attack.", ["Wing or Beak, Wing"]),
    ],
)
def test_a_multiattack_may_give_choices(text, routines):
    table = monster(with_abilities({"Multiattack": f"The heron {text}"}))
    assert ([", ".join(table["routine"]), *table.get("other_routines", ())], table.get("by_hand")) == (routines, None)


def test_two_breaths_share_their_recharge():
    text = f"The heron uses one of the following breath weapons. Dull Breath. {CONE} or be stunned for 1 minute. "
    text += f"Gale Breath. {CONE}. On a failed save, the creature is pushed 20 feet away from the heron."
    found = specials(with_abilities({"Breaths (Recharge 6)": text}))
    assert [(one["do"], one["recharge"], one["shares"]) for one in found] == [
        (["condition target stunned for 10 rounds"], 6, "Breaths"),
        (["push target 20 ft"], 6, "Breaths"),
    ]


def test_a_trait_says_what_its_advantage_is_against():
    text = "The heron has advantage on Wisdom saving throws against spells and being stunned."
    assert specials(with_abilities(traits={"Calm": text})) == [
        {"when": "always", "if": ["against magic or against stunned"], "modifiers": "adv wis"}
    ]


def test_a_mark_shows_where_the_gms_part_of_an_ability_starts():
    rest = "Whoever fails also forgets a name."
    table = monster(with_abilities({"Mist": f"{CONE} or be knocked prone. {rest}", "Beak": f"{BEAK}, and it hums."}))
    assert table["by_hand"] == [
        f"Beak. {BEAK}, and it hums. [Only the attack's roll, and the damage that its weapon shows, are played.]",
        f"Mist. {CONE} or be knocked prone. [The rest is yours:] {rest}",
    ]
    assert (table["weapon"]["name"], table["special"][0]["do"]) == ("Beak", ["condition target prone"])


def test_an_ability_past_a_limit_is_by_hand_and_does_not_cost_the_monster():
    table = monster(with_abilities({"Mist": f"{CONE.replace('15', '900')} or be knocked prone."}))
    assert (table["by_hand"][0][:5], table.get("special")) == ("Mist.", None)


@pytest.mark.parametrize(("was", "now"), [("DC 12", "DC 1212"), ("3d6", "3d6000"), ("3d6", "3d0"), ("3d6", "0d6")])
def test_a_number_that_no_rule_takes_leaves_its_ability_by_hand(was, now):
    result = imported(with_abilities({"Sleet": SLEET.replace(was, now)}))
    assert now in tomllib.loads(result.out)["combatant"][0]["by_hand"][0]
    assert affray("check", write(result.out)).status == 0


def test_a_swarm_weakens_at_half_and_a_charge_brings_on_a_second_attack():
    beak = f"{BEAK}, or 1 piercing damage if the swarm has half of its hit points or fewer."
    dive = (
        "If the heron moves at least 10 ft. straight toward a creature and then hits it with a wing attack on the same "
        "turn, that target must succeed on a DC 13 Strength saving throw or be knocked prone. If the target is prone, "
        "the heron can make one beak attack against it as a bonus action."
    )
    write(imported(with_abilities({"Beak": beak}, {"Dive": dive})).out, "heron.toml")
    hero = '[[combatant]]\nname = "Asha"\nhero = true\nhp = 30\n'
    encounter = f'rules = "5e"\n{LISTED}[[combatant]]\nname = "Rime Heron"\nfrom = "heron.toml"\n{hero}'
    fight = Fight(
        "damage rime 23; move; attack asha wing; roll 15; roll 3; roll 2; use follow asha; roll 15 3", encounter
    )
    assert (fight["Asha"]["hp"], fight.question) == (27, None)


def test_what_a_pdf_or_a_homebrew_does_to_a_page_is_read_right():
    page = PAGE.replace("Hit Points45 (7d10 + 7)", "Hit Points 7d10 + 7").replace(
        "cold damage. If", "co-\nld damage. If"
    )
    page = page.replace("15-foot", "15-\nfoot").replace("\nWing.", "\n+1 Wing.") + "\nHabitat: Marsh"
    table = monster(page.replace("sight.", "sight and on attack rolls against fish."))
    assert (table["hp"], table["weapon"]["damage"], table["weapons"][0]["name"]) == (
        "7d10+7",
        "1d8+3 piercing + 1d4 cold",
        "+1 Wing",
    )
    assert (table["special"][1]["area"], [one[:4] for one in table["by_hand"]]) == ("cone 15 ft", ["Keen", "Omen"])


def test_a_shield_counts_and_a_second_armor_class_is_not_lost():
    armor = [{"value": 13}, {"value": 15, "armor": []}, {"value": 17, "spell": {"name": "Bark"}}]
    table = monster(with_abilities(index="heron", armor_class=armor))
    assert (table["ac"], table["by_hand"]) == (15, ["Armor Class. 15, 17 with Bark"])


def test_a_poison_that_leaves_its_victim_stable_does_not_kill_outright():
    beak = (
        f"{BEAK}, and the target must succeed on a DC 11 Constitution saving throw or take 30 poison damage. If the "
        "poison damage reduces the target to 0 hit points, the target is stable but poisoned for 1 hour, even after "
        "regaining hit points, and is paralyzed while poisoned in this way."
    )
    hero = '[[combatant]]\nname = "Asha"\nhero = true\nhp = 6\n'
    encounter = imported(with_abilities({"Beak": beak})).out.replace("\n", f"\n{LISTED}", 1) + hero
    asha = Fight("attack asha; roll 15; roll 1; roll 1", encounter)["Asha"]
    assert (asha["state"], asha["successes"]) == ("down", 3)


def spell(name, level, desc, **more):
    usual = {"range": "60 feet", "duration": "Instantaneous", "casting_time": "1 action", "school": {}}
    return {"name": name, "level": level, "desc": [desc], **usual, **more}


SPELLS = [
    spell(
        "Cinder",
        0,
        "A spark leaps from your sleeve. Make a ranged spell attack against the target. On a hit, the target takes 1d6 "
        "fire damage. This spell's damage increases by 1d6 when you reach 5th level (2d6), 11th level (3d6).",
    ),
    spell(
        "Hail Ring",
        2,
        "Each creature in a 10-foot-radius sphere centered on a point within range must make a dexterity saving throw. "
        "A creature takes 3d8 cold damage on a failed save, or half as much damage on a successful one.",
    ),
    spell("Muddle", 2, "Two creatures trade their memories."),
    spell("Long Lunch", 1, "You set a table.", casting_time="1 hour"),
]
CASTING = (
    "The heron is a 6th-level spellcaster. Its spellcasting ability is Wisdom (spell save DC 13, +5 to hit with spell "
    "attacks). It has these prepared:\n- Cantrips (at will): cinder\n- 1st level (4 slots): long lunch\n"
    "- 2nd level (2 slots): hail ring, muddle, unheard of"
)


def test_spells_are_played_when_their_file_is_given_and_the_rest_are_named():
    source, spells = with_abilities(traits={"Spellcasting": CASTING}), write(json.dumps(SPELLS), "spells.json")
    assert "special" not in monster(source)
    (table,) = tomllib.loads(imported(source, spells).out)["combatant"]
    cinder, hail = table["special"]
    assert (cinder["weapon"]["damage"], cinder["weapon"]["bonus"], table["pools"]["level 2"]) == ("2d6 fire", 5, 2)
    assert (hail["area"], hail["resist"], hail["cost"], hail["magical"]) == (
        "burst 10 ft",
        "dex dc 13",
        "1 level 2",
        True,
    )
    assert table["by_hand"][0].endswith("[Yours to play: muddle and unheard of.]")
    assert "give that file too" in affray("import", spells).err
