"""The help behind each `d20` rule. docs/d20.md says the same at more length."""

from affray.ruleset import Ruling

RULINGS = (
    Ruling(
        "R1",
        "Sheets and initiative",
        "A sheet has hit points, armor class, six modifiers and weapons. Hit points given as dice are rolled once. "
        "Initiative is a d20 plus `initiative`, or else plus DEX. The highest goes first, and then the file's order.",
    ),
    Ruling(
        "R2",
        "Attacks and checks",
        "An attack is a d20 plus the weapon's bonus, and hits if it reaches the target's AC. A 20 always hits and "
        "rolls the damage dice twice, and a 1 always misses. A check is a d20 plus a modifier, and succeeds if it "
        "reaches its DC. In a contest the challenger needs the higher total.",
        invented="contests, and bare hands, which add STR to hit and do 1 + STR",
    ),
    Ruling(
        "R3",
        "Advantage",
        "`adv` rolls two d20 and keeps the higher, and `dis` keeps the lower. Together they cancel. A condition can "
        "give either, as in `prone dis attack adv attacked`.",
    ),
    Ruling(
        "R4",
        "Damage types",
        "Resistance halves damage of a type, rounding down. Vulnerability doubles it, and immunity stops it. "
        "Temporary HP are lost first, do not add up, and end with a rest.",
    ),
    Ruling(
        "R5",
        "Dying",
        "At 0 HP a hero is down, and anyone else is dead. A hero who is down rolls a d20 at their place in the order. "
        "10 or more is a success, a 1 is two failures, and a 20 wakes them with 1 HP. Healing wakes them too. "
        "Harm is a failure, and three kill. Three successes, or first aid (WIS against 10), make them stable.",
        invented="that harm starts a stable hero's rolling again",
    ),
)
