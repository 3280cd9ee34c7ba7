"""The help behind each rule that every rule set shares."""

from affray.ruleset.sheet_view import Ruling

RULINGS = (
    Ruling(
        "T1",
        "Steps",
        "A turn goes move, combat, prep. Skip any you like, but there is no going back to an earlier step. "
        "The turn lasts until `next`.",
    ),
    Ruling(
        "T2",
        "Turns and rounds",
        "`next` hands the turn on, past anyone who is not up, and a new round starts when everyone has had their "
        "place. Changing the order in mid-round never costs or gains anyone a turn.",
    ),
    Ruling(
        "T3",
        "Up, down, dead, out",
        "Only someone who is up takes turns. The down are unconscious; the out have fled, given up or are away. "
        "All of them stay in the order, and `revive` brings any of them back for their next place.",
    ),
    Ruling(
        "T4",
        "Ending a fight",
        "The app says when a single side is left up, and play goes on, for first aid or looting, until the GM "
        "says `end`.",
    ),
    Ruling(
        "T5",
        "The order",
        "The rule set decides the order, unless the house rule `initiative` is `listed`, which keeps the file's. "
        "Latecomers are placed the same way.",
    ),
    Ruling(
        "T6",
        "What takes a step",
        "Attacking and first aid take the combat step. A check is free unless a step is named after it. With "
        "`NAME:` before it, any action is played out of turn and takes no step.",
    ),
    Ruling(
        "T7",
        "The GM outranks the rules",
        "`force` plays a command or an answer that a rule refuses, and `set` changes any value. Each goes in the "
        "log and can be undone.",
    ),
    Ruling("T8", "No needless questions", "When just one answer is legal, the app gives it without asking."),
    Ruling(
        "T9",
        "Conditions",
        "A condition has any name, and may modify rolls. It lasts until cleared, for some rounds, or to the start or "
        "end of someone's turn, even a turn that is skipped. Rounds are counted from the turn in which it was given.",
    ),
    Ruling(
        "T10",
        "Movement and reach",
        "On a map, a walk is 2 squares, a run 7 and a sprint 21. Difficult ground costs double and easy ground half. "
        "A diagonal costs the same, but cannot cut a wall's corner. A sprint keeps off difficult ground and gives up "
        "the combat step. Walls and standing enemies block the way; flyers ignore the ground. Melee and first aid "
        "reach 1 square, and a ranged weapon its range, with no wall between. With no map, everything is in reach.",
        invented="the squares, and the sprint's price",
    ),
    Ruling(
        "T11",
        "Conditions and the order",
        "Holding a turn, stepping in and changing the order never change how many of its bearer's turns a condition "
        "covers. A held turn ends when it is played, or when its place comes again. When the fight ends, so does "
        "every condition that has a duration.",
    ),
    Ruling(
        "E1",
        "Effects",
        "A special, a condition that acts and an event are all effects. Each is part of the action that set it off, so "
        "one undo takes both back. Within one action, an effect never sets itself off again.",
    ),
    Ruling(
        "E2",
        "The start of a turn",
        "First the conditions act, oldest first, each followed by any check to end it. Then come specials, then "
        "recharges, and only then do durations end. If they fall, or a condition skips turns, the turn passes.",
    ),
    Ruling(
        "E3",
        "Uses and recharge",
        "A special with uses works that many times until `rest`. One with a recharge is spent when it is used, and a "
        "d6 is rolled for it as each of its bearer's turns starts. `force use` overrules either.",
    ),
    Ruling(
        "E4",
        "Whom an effect hits",
        "An effect's attack is rolled once, and each target defends. Or else each target rolls to resist it. Those who "
        "are hit or fail get the full effect. Dice for damage or healing are rolled once for all of them.",
    ),
    Ruling(
        "E5",
        "Events",
        "An event waits for the start of a round, for someone to fall, or for someone to enter a square, where their "
        "move then stops. Players learn only what it does. `trigger` has it happen now, and `disarm` calls it off.",
    ),
    Ruling(
        "E7",
        "Groups",
        "A side, `all`, a rectangle and `within` name those who are neither dead nor out. A group's check is made by "
        "those who are up, and `failed` and `passed` then name them.",
    ),
    Ruling(
        "E8",
        "Areas",
        "A burst covers every square within its size of the center. A cone is a quarter circle from its user, and a "
        "line runs straight from them. Walls stop all three, and the user is never caught. With no map, say who is.",
    ),
    Ruling(
        "E9",
        "One blow",
        "An attack with all that its hit sets off, or one effect with all of its lines, is one blow. It cannot both "
        "fell and kill, and it harms someone who is down only once. A critical that doubles dice doubles all of them.",
    ),
    Ruling(
        "M1",
        "Doors",
        "A closed door stops sight, shots and areas. Opening or closing one beside you takes no step, and a move opens "
        "any on its way. A locked door opens for whoever has its key. Picking it takes the combat step, and a check.",
    ),
    Ruling(
        "M2",
        "Secret doors",
        "A secret door is a wall until it is found. `search` takes the combat step and makes the same check whether or "
        "not anything is there. A pass finds each one that the searcher can see within 3 squares.",
    ),
    Ruling(
        "M3",
        "Fog",
        "A side sees each square that a member has a clear line to, if it is lit, beside them or within their "
        "darkvision. They remember squares as they last saw them. Players learn of nobody who is out of sight.",
    ),
    Ruling(
        "M4",
        "Light",
        "In the dark, a light shows the squares within its distance of its bearer, as far as a clear line goes. Nobody "
        "can attack someone whom their side does not see.",
    ),
    Ruling(
        "M5",
        "The unaware",
        "With fog, a foe stays out of the order until they see the party, are seen, are harmed or get `alert`. Their "
        "whole room is alerted with them. Sight does not alert the hidden or the calm.",
    ),
    Ruling(
        "M6",
        "Exploring",
        "While no foe is aware, there are no turns, and a move goes any distance. It stops where it alerts someone or "
        "sets an event off. An alert begins a new round, with fresh initiative, and `explore` ends that fight.",
    ),
    Ruling(
        "M7",
        "Rooms",
        "When the party first sees a room, its text is logged for everyone, and its notes are put before the GM. Its "
        "name can stand wherever a rectangle can.",
    ),
    Ruling(
        "P1",
        "Size and reach",
        "A large combatant fills a square of squares, named by its top left one. Distance, reach and sight count from "
        "the nearest, an area catches any, and no narrower gap lets them through. Melee goes as far as their `reach`.",
    ),
    Ruling(
        "P2",
        "Cover",
        "A shot takes the house rule `cover` if its line crosses low cover or bars that are beside the target and not "
        "beside the shooter.",
    ),
    Ruling(
        "P3",
        "Pushes and falls",
        "A push or a pull goes in a straight line, and stops before a wall, a closed door, bars or anyone who is up. "
        "It sets off traps and zones, but no reaction. It ends at a chasm, where whoever cannot fly falls.",
    ),
    Ruling(
        "P4",
        "Shoves and grabs",
        "`shove`, `grab` and `escape` each take the combat step, and are a contest of strength. A shove pushes 1 "
        "square. The grabbed have no speed until they escape, or the grabber is not up or is out of reach.",
    ),
    Ruling(
        "P5",
        "Speed in a condition",
        "A condition may set speed to 0, halve it, or add a signed number of squares. Numbers are added before it is "
        "halved.",
    ),
    Ruling(
        "P6",
        "Zones",
        "An area that lasts is a zone. It acts on those caught, and later on whoever enters it or starts a turn in "
        "it, at most once in a turn. A move goes round a zone that harms, if it can still get there.",
    ),
    Ruling(
        "P7",
        "Aloft",
        "A flyer who has risen passes over anyone and springs no trap. Melee reaches them only from someone aloft, or "
        "from someone whom they have attacked in melee since their own turn began.",
    ),
    Ruling(
        "X1",
        "Reactions",
        "A special for a moment is offered then, if it can be paid for and could change anything. A reaction comes "
        "back as its owner's turn starts, and draws no other. The rule then looks again, with the same dice.",
    ),
    Ruling(
        "X2",
        "Opportunity attacks",
        "With this house rule, anyone may use their reaction to attack an enemy who moves out of their melee reach, "
        "on the last square in reach. `disengage` takes the combat step, and prevents that for the turn.",
    ),
    Ruling(
        "X3",
        "Readied actions",
        "`ready` takes the combat step, and holds a command until its holder's next turn. It is offered when its door "
        "opens or an enemy comes into sight and reach. For anything else, the GM says `go`. It uses the reaction.",
    ),
    Ruling(
        "X4",
        "Pools",
        "A special's cost comes out of its bearer's pool. A pool refills on `rest`, or as its bearer's turn starts if "
        "it renews each turn.",
    ),
    Ruling(
        "X5",
        "Sustained specials",
        "The conditions and zones of a sustained special end when its user is not up, sustains another, or gives "
        "`release`.",
    ),
    Ruling(
        "X6",
        "Second phases",
        "A special for `half` acts once, when harm leaves its bearer up with half of their health or less. Anyone "
        "whom their own special brings back as they fall has not fallen.",
    ),
    Ruling(
        "X7",
        "Routines",
        "A routine lists the attacks of one combat step. Each is made at most once, in any order and at any target. "
        "Any other attack takes the whole step.",
    ),
    Ruling(
        "C1",
        "The next fight",
        "`then` ends the fight and opens the next in a save of its own. The living heroes go on as they stand, each in "
        "place of anyone there of the same name. Who rolls, the seats and `auto` for foes go on too.",
    ),
    Ruling(
        "C2",
        "Camp",
        "`camp` ends the fight, or skips it before initiative is settled. Camp has no order, turns, steps or reach, so "
        "say who acts with `NAME:`. The items of the defeated go on the loot pile, and `loot` also offers their gear.",
    ),
    Ruling(
        "C3",
        "Items",
        "Anyone can carry items. One that begins with a number is counted, so `40 gold` can be split and added to. "
        "Using an item's special uses up one, unless the special has uses or a recharge of its own.",
    ),
)
