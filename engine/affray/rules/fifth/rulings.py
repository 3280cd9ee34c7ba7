"""The help behind each rule that `5e` adds to `d20`. docs/5e.md says the same at more length."""

from affray.ruleset import Ruling

RULINGS = (
    Ruling(
        "F1",
        "A turn",
        "A turn has an action, a bonus action and movement, in any order, and the movement can be split. `dash` uses "
        "the action to add the speed once more. Speed is 30 ft unless the sheet says otherwise.",
    ),
    Ruling(
        "F2",
        "Other actions",
        "Leaving an enemy's reach draws an attack, unless the mover took `disengage`. After `dodge`, attacks on them "
        "have disadvantage and their DEX saves have advantage. `help` gives advantage to one attack or one check.",
    ),
    Ruling(
        "F3",
        "Saves and skills",
        "A save adds the sheet's entry in `saves`, and a skill check its entry in `skills`. With no entry, either adds "
        "the stat's modifier. An effect's `resist` and `ends` are saves, unless they name a skill.",
    ),
    Ruling(
        "F4",
        "The dying",
        "An attack on someone who is down has advantage, and a hit from within 5 ft is a critical, which is two failed "
        "death saves. Damage that is left over at 0 HP kills if it reaches their maximum. A 20 on a death save wakes "
        "them in time to play that turn.",
    ),
    Ruling(
        "F5",
        "Conditions",
        "The standard conditions need no definition. Attacks on the prone have advantage from within 5 ft, and "
        "disadvantage from further. `stand` costs half of their speed. The stunned and the paralyzed fail STR and DEX "
        "saves.",
    ),
    Ruling(
        "F6",
        "Concentration",
        "A blow to someone who sustains a special asks for a CON save, against half of the damage or 10, whichever is "
        "more. A failure ends what they sustain.",
    ),
    Ruling(
        "F7",
        "Range, magic and areas",
        "A shot has disadvantage past its normal range, or with an enemy beside the shooter. A resistance to "
        "`nonmagical` damage does not stop a `magical` weapon. A cone is as wide as it is long, and a burst that is "
        "aimed can catch its user.",
    ),
)
