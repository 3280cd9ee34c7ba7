"""Tells the sentences that have no bearing on a fight."""

from affray.importers.wording.text import IT, WHO, compiled

_NO_BEARING = "|".join(
    (
        # Senses, speech and the body.
        rf"(?:while out of water, )?{IT} can (?:breathe|hold its breath)\b.*",
        rf"{IT} (?:has advantage on|makes a) (?:wisdom|dexterity) \((?:perception|stealth)\) checks?.*",
        r"(?:while|when) .*motion ?less.*, it is indistinguishable from .*",
        rf"(?:while [^,]*, )?{IT} can (?:magically )?(?:communicate|speak|command any|perfectly recall|pinpoint|sense"
        r"|transmit|convey|mimic)\b.*",
        rf"{IT} (?:senses magic|knows (?:if it hears a lie|the direction|the location)|also knows the location)\b.*",
        rf"{IT} is given a quarry\b.*|this (?:trait otherwise works like|form of telepathy)\b.*",
        r"a creature that hears the sounds can tell\b.*|.* communicates telepathically with .*",
        rf"{IT} can't use its blindsight while deafened.*|magical darkness doesn't impede {IT}'s darkvision",
        r"(?:when|while) [^,]*(?:asleep|sleeps), [^,]* is awake|while in contact with a web, .*",
        rf"{IT} is immune to any (?:spell or )?effect that would (?:alter its form|sense its emotions).*",
        rf"{IT} is considered to be a \w+ [a-z]+ for the purpose of determining its carrying capacity",
        # Ground that a map does not have.
        rf"{IT} can (?:climb difficult surfaces|move across and climb icy|burrow through)\b.*",
        rf"additionally, difficult terrain composed of ice\b.*|while doing so, {IT} doesn't disturb .*",
        rf"{IT} can move through a space as narrow as .*|{IT}'s long jump is .*|with a .*running start, .*",
        rf"{IT} ignores movement restrictions caused by webbing|being underwater doesn't grant .*",
        # Things.
        rf"{IT} deals double damage to objects and structures|(?!.*magical).*\(included in the attack\)",
        r"(?!.*(?:creature|damage))(?:.* )?(?:ignites|flammable objects? .*(?:ignited|catches fire))\b.*",
        r"a flammable object hit by .*|the \w+ spreads? around corners|any equipment .* is invisible with it",
        r"anything the target is wearing or carrying is invisible .*|the target gains no benefit from cover .*",
        r"(?:if|when) .* dies, its body disintegrates .*|a creature killed by this spell becomes .*",
        r"(?:in addition, unsecured objects|a non-magical item that is not worn) .*",
        # What comes hours or days later.
        r"(?:if|when|a) .*(?:dies|destroyed)\b.* in [0-9]+d[0-9]+ days.*|every 24 hours .*",
        r"(?:this|the) (?:poison|curse|disease) (?:lasts until|is cured)\b.*",
        r"this reduction[\w' ]* lasts until the disease is cured",
        rf"{WHO} dies if the disease reduces .*|if .* as a result of this disease, the target dies",
        r"until the disease is cured, the target can't regain hit points except by magical means, .* every 24 hours",
    )
)
_RULE_WORDS = (
    r"[0-9]|\b(?:saving|saves?|attack|damag|advantage|disadvantage|hit|speed|ac\b|can't|must|action|reaction|turn"
    r"|invisib|teleport|mov|obscur|darkness|immun|resist|charm|frighten|dispel|checks?\b|half|dies|instead|unless)"
)


def has_no_bearing(sentence: str) -> bool:
    """A sentence that starts harmlessly may end with a rule, as in `and on attack rolls against the bleeding`."""
    ends_in_a_rule = compiled(r"\band (?:\w+ ){0,4}(?:attack rolls?|saving throws?|takes [0-9])").search(sentence)
    return not ends_in_a_rule and compiled(_NO_BEARING).fullmatch(sentence) is not None


def has_no_rule_word(sentence: str) -> bool:
    return not compiled(_RULE_WORDS).search(sentence)


def only_describes(sentence: str) -> bool:
    """Return whether an ability's first sentence is only how it looks, as `the heron beats its wings` is."""
    is_about_itself = compiled(rf"{IT} (?!.*\b(?:creatures?|targets?|can|if|when|uses)\b)").match(sentence)
    return bool(is_about_itself) and has_no_rule_word(sentence)
