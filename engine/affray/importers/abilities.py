"""Turns a monster's abilities into weapons, specials and a routine. It knows kinds of wording, and no monster."""

import re

from affray.base import limits
from affray.importers.sentences import DAMAGE, FEET, IT, Table, damage_dice, read_area, read_attack, read_save
from affray.importers.stat_block import Ability

_COUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7}
_COUNT = f"({'|'.join(_COUNTS)})"
_LIMIT = re.compile(
    r" ?\((?:recharges? ([1-6])(?:-6)?|([0-9]+)/day[^)]*|(recharges after[^)]*)|costs ([0-9]) actions)\)"
)
_NO_BEARING = re.compile(
    "|".join(
        (
            rf"{IT} can breathe [a-z ]+|{IT} can hold its breath for [\w ]+|{IT} can breathe air and water, but .*",
            rf"{IT} (?:has advantage on|makes a) (?:wisdom|dexterity) \((?:perception|stealth)\) checks?[^.]*",
            r"(?:while|when) [^.]*motion ?less[^.]*, it is indistinguishable from [^.]*",
            rf"{IT} can (?:climb difficult surfaces|move across and climb icy|burrow through|mimic)\b.*",
            rf"{IT} can (?:magically )?(?:communicate|speak|command any|perfectly recall|pinpoint|sense) [^.]*",
            rf"{IT} can move through a space as narrow as [^.]*|{IT}'s long jump is .*|with a [^.]*running start, .*",
            rf"{IT} deals double damage to objects and structures|{IT} can't use its blindsight while deafened[^.]*",
            rf"{IT} ignores movement restrictions caused by webbing|while in contact with a web, [^.]*",
            rf"magical darkness doesn't impede {IT}'s darkvision|{IT} knows if it hears a lie",
            rf"{IT} is immune to any (?:spell or )?effect that would (?:alter its form|sense its emotions).*",
            r"(?:if|when) (?:it dies|destroyed), .* in [0-9]+d[0-9]+ days.*",
            rf"{IT} is considered to be a \w+ [a-z]+ for the purpose of determining its carrying capacity",
            r"(?!.*magical)[^.]*\(included in the attack\)",
        )
    )
)
_IMMUNE_AFTERWARDS = re.compile(r"\. if a creature's saving throw is successful or the effect ends for it, [^.]*$")


class Abilities:
    """Each ability ends up played, in `notes` if it has no bearing on a fight, or whole in `by_hand`."""

    def __init__(self, abilities: list[Ability]) -> None:
        self.weapons: list[Table] = []
        self.specials: list[Table] = []
        self.keys: Table = {}
        self.notes: list[Ability] = []
        self.by_hand: list[Ability] = []
        self._is_magical, self._legend, self._unfinished = False, 3, set[str]()
        # The rest refer to the attacks by name.
        rest = [one for one in abilities if not self._attack(one)]
        for one in sorted(rest, key=lambda one: one.name.lower().startswith("multiattack")):
            text = one.text.lower().strip(" .")
            if _NO_BEARING.fullmatch(text):
                self.notes.append(one)
            elif len(self.specials) >= limits.SPECIALS - 2 or not self._convert(one, text):
                self.by_hand.append(one)
        self.by_hand.sort(key=abilities.index)
        for weapon in self.weapons if self._is_magical else ():
            weapon["magical"] = True
        if any("cost" in one for one in self.specials):
            self.keys["pools"] = {"legend": {"most": self._legend, "renews": "turn"}}

    def _attack(self, ability: Ability) -> bool:
        name, limit = _split(ability.name)
        if ability.section != "action" or not (found := read_attack(name, ability.text.lower())):
            return False
        weapons, riders = found
        if limit:
            self.specials += [{"name": one["name"], "weapon": one, **limit} for one in weapons]
        else:
            self.weapons += weapons
        self.specials += riders or ()
        if riders is None:
            self.by_hand.append(ability)
        if riders != []:
            self._unfinished.add(name)
        return True

    def _convert(self, ability: Ability, text: str) -> bool:
        name, limit = _split(ability.name)
        if "(" in name:
            # Such as `Charge (Boar Form Only)`.
            return False
        if name.lower() == "multiattack":
            # What comes after the list of attacks is usually a choice, and the attacks are played without it.
            if not (is_whole := self._multiattack(text)):
                self._multiattack(text.partition(". ")[0])
            return is_whole
        if uses := re.match(rf"{IT} can take ([0-9]) legendary actions|legendary action uses: ([0-9])", text):
            self._legend = int(uses[1] or uses[2])
            return True
        if ability.section == "trait":
            found = self._trait(text)
        elif choices := re.fullmatch(r".*following breath weapons\. ([\w ]+)\. (.*?)\. [\w ]+ breath\. .*", text):
            # The first is played. The other shares its recharge, which is the GM's to keep.
            if first := read_area(choices[2]):
                self.specials.append({"name": choices[1].title(), **first, **limit})
            return False
        else:
            found = self._action(ability, text, limit)
        self.specials += [
            {"name": f"{name} {place + 1}" if place else name, **one, **limit} for place, one in enumerate(found or ())
        ]
        return found is not None

    def _action(self, ability: Ability, text: str, limit: Table) -> list[Table] | None:
        once = _IMMUNE_AFTERWARDS.search(text)
        special = read_area(text[: once.start()] if once else text)
        if special and once:
            # Whether they pass or recover, nobody can be affected twice.
            special["uses"] = 1
        if found := re.fullmatch(
            rf"{IT} (?:(?:makes one attack|attacks) with its (.+)|makes (?:a|an|one) (.+?)(?: attack)?)", text
        ):
            weapon = self._weapon(found[1] or found[2])
            special = {"weapon": weapon} if weapon and weapon["name"] not in self._unfinished else None
        if not special or ability.section == "reaction":
            return None
        if ability.section == "legendary":
            special.pop("range", None)
            return [{"when": "after a turn", "step": "free", "cost": limit.pop("cost", "1 legend"), **special}]
        return [{"step": "bonus", **special} if ability.section == "bonus" else special]

    def _trait(self, text: str) -> list[Table] | None:
        if re.fullmatch(rf"{IT}'s weapon attacks are magical(?:\. [^.]*\(included in the attacks?\))?", text):
            self._is_magical = True
            return []
        if found := re.fullmatch(
            rf"{IT} sheds bright light in a [0-9]+.foot radius and dim light [a-z ]+ {FEET}", text
        ):
            self.keys["light"] = f"{int(re.findall('[0-9]+', text)[0]) + int(found[1])} ft"
            return []
        if re.fullmatch(rf"if {IT} fails a saving throw, it can choose to succeed instead", text):
            return [{"when": "would fail", "step": "free", "do": ["negate"]}]
        if re.fullmatch(rf"{IT} has advantage on (?:an )?attack rolls? against a creature if at least one of .*", text):
            is_a_pack = re.search(
                r"allies is within 5 (?:ft\.|feet) of the creature and [^.]*incapacitated[^.]*$", text
            )
            return is_a_pack and [{"when": "always", "if": "ally beside target", "modifiers": "adv attack"}]
        if re.fullmatch(
            rf"{IT} has advantage on melee attack rolls against any creature that doesn't have all .*", text
        ):
            return [{"when": "always", "if": "target is hurt", "modifiers": "adv melee"}]
        heals = rf"{IT} regains ([0-9]+) hit points at the start of (?:its turn|each of its turns)"
        if found := re.fullmatch(f"{heals} if it has at least 1 hit point", text):
            return [{"when": "turn start", "do": [f"heal self {found[1]}"]}]
        if (found := re.fullmatch(rf"when {IT} dies, it explodes[^.]*\. (.*)", text)) and (
            burst := read_area(found[1])
        ):
            return [{"when": "falls", **{key: value for key, value in burst.items() if key != "range"}}]
        if found := re.fullmatch(
            rf"once per turn, {IT} can deal an extra [0-9]+ \(([0-9d]+)\) damage to a creature it hits with a weapon "
            rf"attack if that creature is within 5 (?:ft\.|feet) of an ally of {IT} that isn't incapacitated",
            text,
        ):
            return [{"when": "hit", "if": ["ally beside target", "first in turn"], "do": [f"damage target {found[1]}"]}]
        return self._charge(text)

    def _charge(self, text: str) -> list[Table] | None:
        found = re.fullmatch(
            rf"if {IT} moves at least {FEET} straight toward a (?:target|creature) and then hits it with (?:a|its) "
            rf"(.+?)(?: attack)? on the same turn, (?:the target takes an extra ({DAMAGE})\.? ?)?"
            r"(?:(?:if the target is a creature, it|that target) (.*))?",
            text,
        )
        if not (found and (weapon := self._weapon(found[2]))):
            return None
        parts = [{"do": [f"damage target {one}" for one in damage_dice(found[3])]}] if found[3] else []
        save = read_save(found[4]) if found[4] else {}
        when = {"when": "hit", "with": weapon["name"], "if": f"moved {found[1]} ft"}
        return None if save is None else [when | one for one in (*parts, save) if one]

    def _weapon(self, said: str) -> Table | None:
        def stem(name: str) -> str:
            return name.lower().removesuffix("s").removesuffix("e")

        fits = (one for one in self.weapons if stem(said) in (stem(one["name"]), stem(one["name"].split()[-1])))
        return next(fits, None)

    def _multiattack(self, text: str) -> bool:
        first = re.match(rf"{IT} can use its ([\w ]+)\. it then (?=makes)", text)
        before = [one for one in self.specials if first and one["name"].lower() == first[1]]
        found = re.fullmatch(rf"(?:{IT} )?makes (.*)", text[first.end() if first else 0 :])
        if not found or (first and not before):
            return False
        names = self._routine(found[1])
        if not names or len(names) > limits.ATTACKS:
            return False
        for special in before:
            special["step"] = "free"
        self.keys |= {"attacks": len(names)} if "" in names else {"routine": names}
        return True

    def _routine(self, text: str) -> list[str]:
        """Return the weapon of each attack. A name is empty if any weapon will do."""
        melee = [one["name"] for one in self.weapons if "range" not in one or "reach" in one]
        if found := re.fullmatch(rf"{_COUNT} (?:melee )?attacks or \1 ranged attacks|{_COUNT} attacks", text):
            return [""] * _COUNTS[found[1] or found[2]] if self.weapons else []
        if (found := re.fullmatch(rf"{_COUNT} melee attacks", text)) and melee:
            is_any = len(melee) == len(self.weapons)
            return ["" if is_any else melee[0]] * _COUNTS[found[1]] if is_any or len(melee) == 1 else []
        if found := re.fullmatch(rf"{_COUNT} attacks, using (.+) in any combination", text):
            allowed = [self._weapon(one) for one in re.split(", or |, | or ", found[2])]
            return [""] * _COUNTS[found[1]] if all(one in allowed for one in self.weapons) else []
        names = []
        for part in re.split(",? and |, ", re.sub(rf"^{_COUNT} (?:melee )?attacks(?::| -) ", "", text)):
            found = re.fullmatch(rf"{_COUNT} (?:(?:attacks? )?(?:with (?:its|his|her)|to) (.+)|(.+) attacks?)", part)
            if not (found and (weapon := self._weapon(found[2] or found[3]))):
                return []
            names += [weapon["name"]] * _COUNTS[found[1]]
        return names


def _split(printed: str) -> tuple[str, Table]:
    """Return an ability's name, and the keys for the limit in its brackets."""
    if not (found := _LIMIT.search(printed.lower())):
        return printed, {}
    recharge, uses, rest, cost = found.groups()
    limit: Table = {"recharge": int(recharge)} if recharge else {"cost": f"{cost} legend"} if cost else {}
    return (printed[: found.start()] + printed[found.end() :]).strip(), limit or {"uses": 1 if rest else int(uses)}
