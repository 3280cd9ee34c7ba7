"""The help behind each `bs` rule. docs/bs.md says the same at more length."""

from affray.ruleset import Ruling

RULINGS = (
    Ruling(
        "B1",
        "Abilities",
        "Strength, Charisma and Perception are 6 in an ordinary adult, which is a modifier of −4. A 10 is +0, and "
        "each point to 15 adds 1, then 2 a point. Under 5 it falls steeply, and a score of 0 fails with no roll.",
    ),
    Ruling(
        "B2",
        "Pips and values",
        "A d(6-1) is an ordinary d6 that counts one less than it shows, so 0 to 5. Always type the pips. The log "
        "shows both: `(6, 4 → 5 + 3)`.",
    ),
    Ruling(
        "B3",
        "Checks and contests",
        "Add the ability's modifier, a skill's rank and any statuses to 2d(6-1). A check must come out over its DC. "
        "In a contest the challenger rolls first, and the defender need only match them.",
    ),
    Ruling(
        "B4",
        "Fumbles",
        "Pips 1, 1 are worth nothing, and fail whatever is added. Someone who fumbles their own action on their own "
        "turn loses the rest of it. These are not the double ones of an underdog roll, which show as 2, 2.",
    ),
    Ruling(
        "B5",
        "Criticals",
        "Pips 6, 6 are a natural 10. With a modifier of +1 or more in the ability, that is a critical, and adds "
        "another d(6-1); it still has to beat the DC. The house rule `crit_needs` can ask only for a score of 1.",
    ),
    Ruling(
        "B6",
        "Underdog rolls",
        "Double ones are pips 2, 2, since each die counts one less. Roll both again, once. A new value under the "
        "threshold, 5 by default, is a fumble. Any other stands and gains a d(6-1), though it is not a critical.",
        invented="the threshold",
    ),
    Ruling(
        "B7",
        "Hit points",
        "Round Strength down to an even number, and roll that many d(6-1), once. HP is at least 1. A file may give "
        "a number instead, or baby 5, child 10, adult 20, athlete 25 or bear 85.",
    ),
    Ruling(
        "B8",
        "The order",
        "The aggressor acts first. Everyone else rolls Perception, highest first, and those who tie roll a d6.",
        invented="the Perception roll",
    ),
    Ruling(
        "B9",
        "Attacks",
        "An attack is a contest of the weapon's ability and skill against the defender's Strength. A hit rolls the "
        "weapon's damage, or 1d(6-1) unarmed, less the armor's soak. A weapon may need a score, and is drawn or "
        "reloaded as prep.",
        invented="the contest, and the damage",
    ),
    Ruling(
        "B10",
        "Defending",
        "In place of attacking, take a stance until your next turn starts or you fall. A dodge adds 2 to defense "
        "rolls; a parry adds 3 against melee, with a weapon in hand that you can use; a tank takes 3 off each hit.",
        invented="all three",
    ),
    Ruling(
        "B11",
        "Incapacitation and first aid",
        "At 0 HP a character is unconscious: checks against them succeed and an attack kills, both with no dice. Other "
        "damage does nothing more. First aid is Perception against DC 2 and heals 1d(6-1); any HP wakes them.",
        invented="the killing blow, and first aid",
    ),
    Ruling(
        "B12",
        "Loot",
        "A critical that fells its target scatters their weapon, armor and items into the loot pile. `loot` picks "
        "one up as prep.",
    ),
    Ruling(
        "B13",
        "Powers and mana",
        "Each power has a gauge of its own, as large as the mana score. A use costs 4 less the rank, even if it "
        "fails, and rest refills every gauge. A low gauge may bring a status. Humans have a Mortal Soul, which "
        "blocks mana until the GM clears it.",
        invented="how a power's damage, healing and statuses are rolled",
    ),
    Ruling(
        "B14",
        "Blind movement",
        "To teleport or tunnel where you cannot see, beat DC 4 with a luck roll. A failure comes out nearby. A "
        "fumbled teleport also splinches, for 2d(6-1) damage.",
        invented="the DC, and the damage",
    ),
    Ruling(
        "B15",
        "Karma, Paragon and Renegade",
        "Only the GM sees these. Karma is added to luck rolls, and to a check marked `key`; of those, players learn "
        "the result and never the sum.",
    ),
    Ruling(
        "B16",
        "Fate and alignment",
        "Spending a Fate adds a d(6-1) to the spender's next roll, even an initiative roll. "
        "Unspent, it prolongs life. Alignment is a level "
        "with each pantheon, with any boons and restrictions.",
        invented="the size of the overcharge",
    ),
    Ruling(
        "B17",
        "Rainbow points",
        "A new character has 9, and may keep some for later. At creation an ability point, a rank or a feat costs "
        "1. Up to 7 buy wealth, from $10,000 and tripling. One can be sold for a Fate.",
        invented="the prices",
    ),
    Ruling(
        "B18",
        "Skills",
        "A skill is anything the GM allows, and adds its rank: Novice 1, Advanced 2, Expert 3, Godlike 4. No rank "
        "passes the level + 1, and Godlike needs the GM to grant transcendence.",
        invented="the cap",
    ),
    Ruling(
        "B19",
        "The soft cap",
        "An ability under the level grows by one for each point or event. At the level it takes 2, and that doubles "
        "for every two points beyond. Progress is kept.",
    ),
    Ruling(
        "B20",
        "Levels",
        "A level needs 3 ability points gained since the last, and the GM's word. It brings 2 ability points, 2 "
        "skill points and 4 HP, and clears the tally of deeds.",
    ),
    Ruling(
        "B21",
        "Feats",
        "A feat, which may need a rank in a skill, permits an action or passes a kind of check with no roll. A "
        "contest is rolled all the same.",
    ),
)
