"""What the builder calls each key, and what it says of those that every rule set shares."""

from affray.base.values import KeyPath

_LABELS = {
    "count": "How many",
    "at": "Squares",
    "special": "Specials",
    "event": "Events",
    "condition": "Conditions",
    "then": "Next fights",
    "door": "Doors",
    "room": "Rooms",
    "read": "Read aloud",
    "key": "Key",
    "fog": "Fog",
    "include": "Includes",
    "party_at": "Party starts at",
    "auto": "App plays dice",
    "do": "Do",
    "if": "If",
    "for": "For",
    "low": "Low",
    "max_hp": "Max HP",
    "temp_hp": "Temp HP",
}
_NOUNS = {
    "event": "an event",
    "condition": "a condition",
    "special": "a special",
    "items": "an item",
    "pools": "a pool",
}
_NOUNS |= {"room": "a room", "door": "a door"}

_OF_THE_FILE = {
    "title": "The name of the fight.",
    "rules": "The game. It can change only while nobody is in the fight.",
    "notes": "Only the GM sees notes.",
    "party_at": "Where heroes with no square of their own start, such as a1, a2. The map's page can set this.",
    "event": "An event plays commands when a round starts, someone falls, or someone enters a square.",
    "condition": "What a condition's name does. Poisoned, stunned and other common ones are included already.",
    "include": "Files whose combatants, conditions and events are in this fight too.",
    "then": "The fights that may follow. The party goes on to one with its wounds and its loot.",
}
_OF_THE_FILE |= {
    "fog": "Players get only what the party has seen, and foes start unaware. A map with a door has it by default.",
    "dark": "The whole map is dark, but for lights and for rooms that are not.",
    "room": "The rooms that have a name. The map's page draws them.",
    "door": "The doors that are locked or secret. The map's page sets them.",
}
_OF_A_PART = {
    "door": {
        "at": "Its square, which has a + or a / on the map.",
        "locked": "It opens only for its key, or once it is picked.",
        "key": "The name of the item that opens it.",
        "pick": "The check that picks its lock, as `check` takes it. Without one, it cannot be picked.",
        "secret": "It is a wall to the players until they find it.",
    },
    "room": {
        "name": "Only the GM sees it. It can stand for the room's squares in a command or an event.",
        "at": "Two opposite corners, such as e1-i3. Several rectangles have commas between them.",
        "read": "This is logged for everyone when the party first sees the room.",
        "notes": "These are put before the GM when the party first sees the room.",
        "dark": "Nothing in it is seen without a light or darkvision.",
    },
}
_OF_A_COMBATANT = {
    "name": "No two combatants may have the same name.",
    "count": "A number, or dice such as 1d4+1.",
    "hero": "A player's character.",
    "side": "Any word. By default heroes are `party`, and the rest are `foes`.",
    "hidden": "Players do not see them until they are revealed.",
    "notes": "Only the GM sees notes.",
    "at": "One square for each of them, such as c3, c4. The map's page can set this.",
    "speed": "How far they can run, in squares or like 30 ft.",
    "temperament": "For the autopilot: holds post, keeps distance, goes for NAME, runs for SQUARE, or flees when hurt.",
    "flies": "They can fly over any ground but a wall.",
    "together": "They roll once for their place in the order.",
    "auto": "The app rolls for them, and answers what is done to them.",
    "veteran": "They have advanced in play, so the creation rules are not checked.",
    "attacks": "How many attacks they make in one combat step.",
    "immune": "Conditions and kinds of damage, such as poisoned, fire.",
    "arrives": "They are unseen and out until this round.",
    "aware": "With fog, they start in the fight. Other foes wait until they are alerted.",
    "calm": "With fog, seeing the party does not alert them. Harm or `alert` does.",
    "light": "How far their light reaches in the dark, in squares or like 20 ft.",
    "darkvision": "How far they see in the dark, in squares or like 60 ft.",
    "size": "How many squares across they are, from 1 to 4, or a word such as large.",
    "reach": "How far their melee attacks go, in squares or like 10 ft.",
    "aloft": "They start in the air, out of reach of melee from the ground.",
    "fly_speed": "How far they fly, in squares or like 60 ft. With this, the autopilot takes them aloft.",
    "by_hand": "Abilities that you play yourself, one on each line, as in: Gaze. Whoever meets it turns to stone.",
    "pools": "Points that their specials spend, such as spell slots.",
    "routine": "The attacks of one combat step, by the names of weapons or specials, such as: Bite, Claw, Claw",
    "other_routines": "Attacks that they may make in place of the routine, one list on each line, such as: Bow, Bow",
    "opportunity_attack": "With that house rule, whether they are asked about such an attack.",
    "conditions": "The conditions that they start with, one on each line, such as: dazed -1 for 2 rounds",
    "special": "A breath, a venom, regeneration: what they can do besides attack.",
    "items": "What they carry, such as 40 gold. An item may have a special.",
    "from": "The file that they are taken from, or `bestiary`, or `my-bestiary`.",
    "like": "Whom they are taken from, if that is not their own name.",
}
_OF_AN_EFFECT = {
    "name": "What it is called at the table.",
    "do": "Commands, one on each line, such as: damage target 2. `self` is its bearer; `target` is whom it affects.",
    "else": "Commands for those who resist or are missed, such as: damage target half",
    "when": "What sets it off. For `hit`, the target is whom the bearer hit. For `hurt`, it is who hurt them.",
    "targets": "Whom it affects, such as enemies, allies or party. Without this or an area, the app asks for one.",
    "area": "Such as burst 1, cone 3 or line 6.",
    "range": "How far off its target or its center may be, in squares or like 30 ft. The default is 1.",
    "resist": "The check that each target makes to escape it, as `check` takes it: a stat, and a number if any.",
    "weapon": "With a weapon, it is an attack that each target defends against.",
    "step": "The step of the turn that using it takes. For a moment it is reaction, or free.",
    "cost": "What it takes from one of their pools, such as: 1 slot",
    "offer": "Whether its owner is asked about it when its moment comes.",
    "if": "Any of: ally beside target, target is CONDITION, self is hurt, moved N, advantage, first in turn.",
    "with": "For `hit`: only a hit with this weapon sets it off.",
    "kinds": "For `hurt` and `would be hurt`: only these kinds of damage count, such as fire, cold.",
    "stopped_by": "It does not act if damage of these kinds has come since its last time, such as fire.",
    "sustained": "Its conditions and its zone end when its user falls, sustains another or lets go.",
    "lasts": "With an area, it leaves a zone for this long, such as: for 2 rounds",
    "ground": "What its zone makes of the ground.",
    "blocks_sight": "Nobody can see or shoot through its zone.",
    "speed": "What it does to its bearer's speed: 0, half, or a change such as -2.",
    "uses": "How many times it works.",
    "used": "How many of its uses are already gone.",
    "recharge": "Once used, it is ready again when a d6 shows this or more.",
    "secret": "Players are not told its name.",
    "ends": "The check that ends the condition, as `check` takes it.",
    "skips_turn": "Its bearer loses their turns.",
    "modifiers": "Such as: -2 attack, or +1d4 check. A special gives them `always`, and with an area is an aura.",
    "duration": "Such as: for 2 rounds",
}
_OF_A_POOL = {
    "most": "How many points it holds.",
    "left": "How many are left, if it is not full.",
    "renews": "When it refills: on a rest, or as their turn starts.",
}
_WHEN_OF_AN_EVENT = (
    "round 4, every round, ogre falls, half of foes fall, enter d1-e3, party enters Den, d2 opens, or trigger."
)
_ANYWHERE = {
    "range": "Above 1, it can be used from afar.",
    "light": "How far it lights the dark, in squares or like 20 ft.",
}
EFFECT_ORDER = ("name", "when", "do", "else", "resist", "area", "range", "targets", "recharge", "uses", "cost")
"""An effect's form starts with these keys."""


def label_of(key: str) -> str:
    words = key.replace("_", " ").replace(".", " ")
    return _LABELS.get(key) or (words.upper() if len(words) <= 3 else words.capitalize())


def noun_of(key: str) -> str:
    """Return what one entry of this list is called."""
    return _NOUNS.get(key, "one")


def is_an_effect(path: KeyPath) -> bool:
    keys = [key for key in path if isinstance(key, str)]
    return keys[-1:] == ["special"] or (len(path) == 2 and path[0] in ("event", "condition"))


def help_for(path: KeyPath) -> str:
    table, key = path[:-1], str(path[-1])
    if table[:1] == ("event",) and path[2:] == ("when",):
        return _WHEN_OF_AN_EVENT
    if len(table) == 2 and table[0] in _OF_A_PART:
        return _OF_A_PART[str(table[0])].get(key, "")
    if table[2:3] == ("pools",):
        return _OF_A_POOL.get(key, "")
    if is_an_effect(table):
        return _OF_AN_EFFECT.get(key, "")
    if table[:1] == ("combatant",) and len(table) == 2:
        return _OF_A_COMBATANT.get(key, "")
    return (_ANYWHERE if table else _OF_THE_FILE).get(key, "")
