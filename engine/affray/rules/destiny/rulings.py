"""The help behind each `destiny` rule. docs/destiny.md says the same at more length."""

from affray.ruleset import Ruling

RULINGS = (
    Ruling(
        "D1",
        "Stats",
        "Mind, Body, Grace and Courage run from 1, which is ordinary, to 5. A hero's add up to 10, or to 8 at a "
        "table that drops Courage. Health is at most Body + 2. Heroes begin with 2 Destiny, and others with none.",
        invented="the total of 8",
    ),
    Ruling("D2", "The order", "The highest Grace acts first. Heroes win ties, and after that the file's order."),
    Ruling(
        "D3",
        "Rolling",
        "Roll a d10 for each point of the stat or stats, and any bonus dice. An 8 or a 9 is a hit, and a 10 is two. "
        "A check needs one hit unless the GM asks for more. A contest goes to more hits, and a tie changes nothing.",
        invented="contests, and a pool never being under one die",
    ),
    Ruling(
        "D4",
        "Attacks",
        "Melee rolls Body, a surprise Body and Grace, and a ranged attack Grace, unless the table names another "
        "stat. The target rolls nothing, and loses 1 health a hit. A shot reaches whatever no wall hides.",
        invented="Grace for a ranged attack, and its reach",
    ),
    Ruling(
        "D5",
        "Falling and dying",
        "At 0 health a character is unconscious, however hard the blow was. Any later harm kills them, but an "
        "attack on them must still hit.",
    ),
    Ruling(
        "D6",
        "First aid",
        "Roll Mind; each hit restores 1 health, up to the maximum, and any at all wakes the patient. The dead are "
        "past it. A rest restores all health.",
        invented="resting",
    ),
    Ruling(
        "D7",
        "Spending Destiny",
        "A point can be spent on the latest roll or hazard, by whoever failed it or was harmed by it, even after "
        "the turn has passed and even if it killed them. The app puts the results right. It never stops to ask.",
    ),
    Ruling(
        "D8",
        "What Destiny does",
        "Your failed roll becomes a hit on every die, or as many hits as it needed, if those dice could ever have "
        "made them. A roll against you becomes a miss, for you alone. The other side may answer with their own "
        "point. Destiny never comes back.",
    ),
    Ruling(
        "D9", "Hazards", "`kill` is a hazard that kills outright, and `damage` one that hurts. Destiny cancels either."
    ),
    Ruling(
        "D10",
        "Wings and horns",
        "The winged can fly while they have at least half their health. A unicorn can act within 6 squares by "
        "telekinesis, and each stat then gives one die.",
        invented="the distance of 6 squares",
    ),
    Ruling(
        "D11",
        "Gear and secrets",
        "Nobody gains levels. Gear and secrets are traits that add dice to a stat or a kind of action, or to any "
        "roll that names them.",
    ),
    Ruling(
        "D12",
        "A turn given back",
        "If the blow that Destiny undoes has cost its victim a turn in this round, they take that turn next.",
    ),
)
