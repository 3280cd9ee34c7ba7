"""Reads the sentences that always have the same form, each of which becomes one or more specials."""

from re import Match
from typing import Any

from affray.importers.wording.saves import merged, read_ability, read_save
from affray.importers.wording.text import DICE, FEET, IT, STAT, Table, Text, compiled, listed

OF_THE_MONSTER = "monster"
"""A table with this key is no special. It adds to the combatant's own keys."""
_TURN = "(?:its turn|each of its turns)"
_ALLY = rf"within 5 feet of an ally of {IT} that isn't incapacitated"
_ONCE = "first in turn"
_ACTIONS = {"dash": "shift full", "disengage": "disengage", "hide": "sneak", "dodge": "dodge"}
_MAGIC = ("spells", "other magical effects", "magic", "illusions")
_FORMS: dict[str, list[Table]] = {
    rf"{IT}'s weapon attacks are magical(?:(?:\.| and) [^.]*\(included in the attacks?\))?": [
        {OF_THE_MONSTER: "magical"}
    ],
    rf"{IT} doesn't provoke (?:an )?opportunity attacks? when it flies out of an enemy's reach": [
        {OF_THE_MONSTER: "immune", "to": "opportunity attacks"}
    ],
    rf"{IT} can't regain hit points or gain temporary hit points": [{OF_THE_MONSTER: "immune", "to": "healing"}],
    rf"and magic can't put {IT} to sleep": [{OF_THE_MONSTER: "immune", "to": "asleep"}],
    rf"{IT} is invisible(?=$)": [{OF_THE_MONSTER: "conditions", "to": "invisible"}],
    r"the swarm can occupy another creature's space and vice versa, and [^.]* any opening [^.]*": [
        {OF_THE_MONSTER: "notes", "to": "A square holds one token, so the swarm attacks from beside its target."}
    ],
    rf"if {IT} fails a saving throw, it can choose to succeed instead": [
        {"when": "would fail", "step": "free", "if": ["save"], "do": ["negate"]}
    ],
    rf"{IT} has advantage on (?:an )?attack rolls? against a creature if at least one of [^.]* allies is within 5 feet "
    r"of the creature and the ally [^.]*incapacitated(?: condition)?": [
        {"when": "always", "if": ["ally beside target"], "modifiers": "adv attack"}
    ],
    rf"{IT} has advantage on (melee |)attack rolls against any creature that doesn't have all (?:of )?its hit points": [
        {"when": "always", "if": ["target is hurt"], "modifiers": r"adv \1attack"}
    ],
    rf"(?:in the first round of (?:a )?combat, )?{IT} has advantage on attack rolls against any creature (?:it has )?"
    "surprised": [{"when": "always", "if": ["target is surprised or target is ambushed"], "modifiers": "adv attack"}],
    rf"while bloodied, {IT} has advantage on (melee |)attack rolls(?=$|\.)": [
        {"when": "always", "if": ["self is bloodied"], "modifiers": r"adv \1attack"}
    ],
    rf"while in sunlight, {IT} has disadvantage on attack rolls, as well as on wisdom \(perception\) checks that rely "
    "on sight": [{"when": "always", "if": ["self is sunlit"], "modifiers": "dis attack,perception"}],
    rf"while in sunlight, {IT} has disadvantage on attack rolls, ability checks, and saving throws": [
        {"when": "always", "if": ["self is sunlit"], "modifiers": "dis attack,check,save"}
    ],
    rf"while in sunlight, {IT} has disadvantage on ability checks and attack rolls": [
        {"when": "always", "if": ["self is sunlit"], "modifiers": "dis attack,check"}
    ],
    rf"{IT} regains ([0-9]+) hit points at the start of {_TURN}(?: if it has at least 1 hit point)?\. if {IT} takes "
    r"(\w+(?: or \w+)?) damage, this trait doesn't function (?:at the start of|on) [\w' ]+ next turn": [
        {"when": "turn start", "stopped_by": r"\2", "do": [r"heal self \1"]}
    ],
    rf"{IT} regains ([0-9]+) hit points at the start of {_TURN}(?: if it has at least 1 hit point)?": [
        {"when": "turn start", "do": [r"heal self \1"]}
    ],
    rf"whenever {IT} is subjected to (\w+) damage, it (?:takes no damage and )?(?:instead )?regains a number of hit "
    r"points equal to the \w+ damage dealt": [
        {
            "when": "would be hurt",
            "step": "free",
            "offer": "always",
            "kinds": r"\1",
            "do": ["negate", "heal self {harm}"],
        },
        {OF_THE_MONSTER: "absorbs", "to": r"\1"},
    ],
    rf"if {IT} takes ([0-9]+) damage or less that would reduce it to 0 hit points, it is reduced to 1 hit point "
    "instead": [{"when": "falls", "if": [r"not harm over \1"], "do": ["revive self"]}],
    rf"if damage reduces {IT} to 0 hit points, it (?:must make|makes) a ({STAT}) saving throw (?:with a dc of |\(dc )"
    r"([0-9]+) ?(?:\+|plus) ?the damage taken\)?,? unless the damage is (\w+) or from a critical hit\. on a success"
    rf"(?:ful save)?, {IT} drops to 1 hit point instead": [
        {"when": "falls", "if": [r"not by \3", "not critical"], "resist": r"\1 dc {harm+\2}", "else": ["revive self"]}
    ],
    rf"a creature that (?:touches {IT} or hits it|hits {IT}) with a melee attack while within 5 feet of it takes "
    rf"({DICE} \w+) damage": [{"when": "hurt", "if": ["melee"], "range": "5 ft", "do": [r"damage target \1"]}],
    rf"at the (start|end) of each of [\w' ]+ turns, each creature (?:within|in a) {FEET} (?:of it|emanation [a-z ]+?) "
    rf"takes ({DICE} \w+) damage"
    r"(?:, and flammable objects [^.]*)?": [{"when": r"turn \1", "area": r"burst \2 ft", "do": [r"damage target \3"]}],
    rf"once per turn, {IT} can deal an extra ({DICE}) damage to a creature it hits with a weapon attack if that "
    rf"creature is {_ALLY}": [{"when": "hit", "if": ["ally beside target", _ONCE], "do": [r"damage target \1 {kind}"]}],
    rf"{IT} deals an extra ({DICE}) damage when it hits a target with a weapon attack and has advantage on the attack "
    rf"roll, or when the target is {_ALLY} and {IT} doesn't have disadvantage on the attack roll": [
        {
            "when": "hit",
            "if": ["advantage or ally beside target", "not disadvantage", _ONCE],
            "do": [r"damage target \1 {kind}"],
        }
    ],
    rf"if {IT} surprises a creature and hits it with an attack during the first round of combat, the target takes an "
    rf"extra ({DICE}) damage from the attack": [
        {"when": "hit", "if": ["target is surprised or target is ambushed"], "do": [r"damage target \1 {kind}"]}
    ],
    rf"at the start of its turn, {IT} can gain advantage on all melee weapon attack rolls (?:it makes )?during that "
    "turn, but attack rolls against it have advantage until the start of its next turn": [
        {"step": "free", "if": [_ONCE], "do": ["condition self reckless adv melee adv attacked until start of self"]}
    ],
    rf"(?:trigger: {IT} is hit by a melee attack roll while holding a weapon\. response: {IT} adds ([0-9]+) to its ac "
    rf"against that attack, possibly causing it to miss|{IT} adds ([0-9]+) to its ac against one melee attack that "
    rf"would hit it\. to do so, {IT} must see the attacker and be wielding a melee weapon)": [
        {"when": "would be hit", "if": ["melee", "self is not blinded"], "modifiers": r"+\1\2 ac"}
    ],
    rf"as a bonus action, {IT} can move up to its speed toward a hostile creature that it can see": [
        {"step": "bonus", "do": ["shift full"]}
    ],
    rf"{IT} (?:can then fly|can fly|flies|moves) up to half its (?:flying |fly )?speed(?: straight toward an enemy it "
    "can see)?": [{"do": ["shift half"]}],
    rf"{IT} moves up to its speed(?=$|,)": [{"do": ["shift full"]}],
    rf"(?:[a-z ]+, )?{IT} (?:magically )?teleports?(?:, along with any equipment it is wearing or carrying,)? "
    rf"up to {FEET} to an unoccupied space (?:it|that you) can see": [{"do": [r"shift \1 ft teleport"]}],
    rf"{IT} magically turns invisible until it attacks(?: or casts a spell)?,? or until its concentration ends"
    r" \(as if concentrating on a spell\)": [{"sustained": True, "do": ["condition self unseen"]}],
    rf"for 1 minute, {IT} can utter a special command or warning whenever a nonhostile creature that it can see within "
    rf"{FEET} of it makes an attack roll or a saving throw\. the creature can add a (d[0-9]+) to its roll [^.]*\. a "
    r"creature can benefit from only one \w+ die at a time\. this effect ends if [^.]* is incapacitated": [
        {"do": ["condition self commanding for 10 rounds"]},
        {"name": "Command", "when": "always", "if": ["self is commanding"], "area": r"burst \1 ft", "targets": "allies"}
        | {"modifiers": r"+1\2 attack,save"},
    ],
    rf"(?:a creature you touch|a creature of your choice that you can see within range) regains (?:a number of )?hit "
    rf"points equal to ({DICE})\. this spell has no effect on undead or constructs": [
        {"if": ["target is not undead", "target is not construct"], "do": [r"heal target \1"]}
    ],
    rf"{IT} (?:magically )?regains ({DICE}) hit points(?=$)": [{"do": [r"heal self \1"]}],
    r"until the start of your next turn, you have a (\+[0-9]+) bonus to ac, including against the triggering attack"
    r"(?:, and you take no damage from magic missile)?": [
        {"when": "would be hit", "do": [r"condition self shielded \1 ac until start of self"]}
    ],
    r"[a-z ]+ a creature of your choice within range, granting it a (\+[0-9]+) bonus to ac for the duration": [
        {"do": [r"condition target warded \1 ac"]}
    ],
    r"for the duration, any creature has disadvantage on attack rolls against you": [
        {"do": ["condition self blurred dis attacked"]}
    ],
    rf"you create a {FEET} radius sphere of \w+ centered on a point within range\. [a-z ,]+ heavily obscured\. "
    r"it lasts for the duration[^.]*": [{"area": r"burst \1 ft", "lasts": "for the fight", "blocks_sight": True}],
}


def read_form(text: Text) -> list[Table] | None:
    for pattern, tables in _FORMS.items():
        if found := text.take(pattern):
            return [{key: _filled(value, found) for key, value in table.items()} for table in tables]
    for read in (_advantage_on_saves, _bonus_actions, _light, _aura, _last_act):
        start = text.place
        if read_now := read(text):
            return read_now
        text.place = start
    return None


def _filled(value: Any, found: Match[str]) -> Any:
    if isinstance(value, list):
        return [_filled(one, found) for one in value]
    return found.expand(value).replace("melee attack", "melee") if isinstance(value, str) else value


def _advantage_on_saves(text: Text) -> list[Table] | None:
    found = text.take(
        rf"{IT} has advantage on (?:([a-z ,]+) )?saving throws (?:made )?against ([a-z ,]+?)(?=$|\.|, and magic can't)"
    )
    if not found:
        return None
    causes = listed(compiled(r"being |effects that would knock it |as well as to resist ").sub("", found[2]))
    stats = listed(found[1]) if found[1] else []
    if any(" " in one and one not in _MAGIC for one in causes) or not all(map(compiled(STAT).fullmatch, stats)):
        return None
    against = " or ".join(dict.fromkeys(f"against {'magic' if one in _MAGIC else one}" for one in causes))
    return [{"when": "always", "if": [against], "modifiers": f"adv {','.join(one[:3] for one in stats) or 'save'}"}]


def _bonus_actions(text: Text) -> list[Table] | None:
    found = text.take(
        rf"(?:on each of its turns, )?{IT} (?:can use a bonus action to take|can take|takes) the ([a-z ,]+?) action"
        r"(?: as a bonus action)?(?: on each of its turns)?"
    )
    if not (found and all(one in _ACTIONS for one in listed(found[1]))):
        return None
    step = {"step": "bonus"} if "bonus" in found[0] else {}
    return [{"name": one.title(), **step, "do": [_ACTIONS[one]]} for one in listed(found[1])]


def _light(text: Text) -> list[Table] | None:
    found = text.take(rf"{IT} sheds bright light in a {FEET} radius and dim light [a-z ]+ {FEET}")
    return found and [{OF_THE_MONSTER: "light", "to": f"{int(found[1]) + int(found[2])} ft"}]


def _aura(text: Text) -> list[Table] | None:
    found = text.take(rf"any creature( hostile to {IT})? that starts its turn within {FEET} of {IT}(?= must)")
    if not (found and text.skip(" ") and (save := read_save(text))):
        return None
    when = {"when": "turn starts nearby", "range": f"{found[2]} ft", "if": ["target is enemy"] * bool(found[1])}
    return [merged(when, save)]


def _last_act(text: Text) -> list[Table] | None:
    if not (text.skip(rf"(?:when {IT} dies, it explodes[^.]*?|{IT} explodes when it dies)(?:\.|, and) ")):
        return None
    burst = read_ability(text)
    return [{"when": "falls", **burst}] if burst and burst.pop("range", None) == 0 else None
