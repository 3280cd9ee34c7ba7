"""The help behind each `grit` rule. docs/grit.md says the same at more length."""

from affray.ruleset import Ruling

RULINGS = (
    Ruling(
        "G1",
        "Stats",
        "GRIT, WITS, DEFT and LURE are dice, and low rolls are good: d4 is the best class, then d6, d8, d10. "
        "A hero is built from one d4, two d6 and one d8.",
    ),
    Ruling(
        "G2",
        "Checks",
        "Roll one stat. 1 is perfect, 2 a success, 3 and 4 a high and a low partial success, 5 a failure, and 6 "
        "or more a critical failure. Attacks and defenses never use this chart. The GM may instead name the "
        "highest roll that succeeds, or an opponent, and then the lower roll wins.",
        invented="difficulties and opponents",
    ),
    Ruling(
        "G3",
        "Initiative",
        "Everyone rolls DEFT, and the lowest acts first. The smaller die breaks a tie, and then the file's order.",
        invented="all of it",
    ),
    Ruling(
        "G4",
        "Attacks",
        "The attack's total is a GRIT roll less the weapon's value for one type: blunt, pierce, slash or energy. "
        "The lower the total, the harder it is to stop. A type marked x cannot be used; unless told, the app "
        "takes the highest value. A ranged weapon rolls DEFT.",
        invented="DEFT for ranged weapons",
    ),
    Ruling(
        "G5",
        "Defending",
        "Knowing the attack's total, the defender dodges, parries, tanks or does nothing. A defense roll holds if "
        "it is no higher than that total. With the house rule `ties` set to `attacker`, it must be lower.",
    ),
    Ruling("G6", "Dodge", "Roll DEFT, and add the dodge penalties of the weapon in hand and all armor worn."),
    Ruling(
        "G7",
        "Parry",
        "Roll GRIT or DEFT, less the weapon's highest value. A failure chips 1 off that value, whatever the armor "
        "does next. A weapon with nothing left to chip loses durability, and breaks at 0. Bare hands never wear.",
        invented="losing durability, and breaking",
    ),
    Ruling(
        "G8",
        "Armor after a dodge or parry",
        "When a dodge or a parry fails, the armor's die is rolled one class worse, less its upgrades. If that "
        "fails as well, the blow lands.",
    ),
    Ruling(
        "G9",
        "Tank",
        "Roll the armor's die, less its upgrades. If it fails, roll GRIT less the armor's class value: 4 for a d4, "
        "3 for a d6, 2 for a d8, 1 for a d10. If both fail, the blow lands.",
    ),
    Ruling(
        "G10",
        "No armor",
        "Armor that is x for the type counts as none: it rolls nothing, takes nothing off a tank's GRIT roll, and "
        "cannot take the blow.",
    ),
    Ruling(
        "G11",
        "A blow that lands",
        "The defender takes a wound, tries to shift it, or lets the armor's die for that type get a class worse "
        "for good (unless it is d10). After a tank, the armor's durability can take it instead; at 0 the armor is "
        "ruined. Armor saves nobody who made no defense. A minion is always wounded.",
        invented="minions",
    ),
    Ruling(
        "G12",
        "Wounds and shifting",
        "A wound makes GRIT a class worse. To shift it, pick another stat that is d4 or d6 and roll GRIT: 4 or "
        "less puts the wound on that stat, and anything higher leaves it on GRIT.",
    ),
    Ruling(
        "G13",
        "Falling and dying",
        "At GRIT d10 a character is unconscious, or dead if the house rule `perish` says so. Any attack or wound "
        "kills someone who is unconscious, with no roll.",
        invented="the kill with no roll",
    ),
    Ruling(
        "G14",
        "First aid and rest",
        "On a WITS roll of 4 or less, the patient's GRIT gets a class better, up to its starting die, and they "
        "wake if they were down. Rest restores every stat, but no gear.",
        invented="first aid",
    ),
    Ruling(
        "G15",
        "Gear",
        "Stock weapons are the katana, knife, spear, hammer and hands; stock armor is mail, padded and splint. "
        "Durability runs from 1 to 4 and starts at 2. Wear stays with the item, whoever holds it.",
        invented="starting at durability 2",
    ),
    Ruling(
        "G16",
        "Custom gear",
        "A custom weapon or armor is bought with 3 points over its four types. A weapon's value costs itself, but "
        "0 costs a half. Armor costs 3 for d4, 2 for d6, 1 for d8 and a half for d10. An x is free.",
    ),
    Ruling(
        "G17",
        "Slots",
        "A character has a weapon, armor, an accessory, and one more of any of those. `swap` brings a second "
        "weapon to hand as prep. Of two armors, the one with the better die rolls and takes the wear.",
    ),
    Ruling(
        "G18",
        "Accessories",
        "Once a scene, an accessory makes one die of its kind a class better. The broad kinds stop at d6, but have "
        "a second use: `stat` cancels a wound, and `defend` or `combat` braces, so that the armor is not a class "
        "worse after a dodge or parry. `noncombat` helps no check that takes the combat step or opposes an enemy. "
        "Press + in a question to see what an accessory offers.",
    ),
    Ruling(
        "G19",
        "Weapons as targets, and several types",
        "An attack on a weapon must be parried, and a failure only wears the weapon. A weapon marked `multi` can "
        "attack with several types, one exchange each, until the target falls.",
    ),
)
