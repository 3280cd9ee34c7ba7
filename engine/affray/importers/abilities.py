"""Turns a monster's abilities into weapons, specials and routines, and keeps whole whatever it cannot.

An import plays only what it understood. Each reader in `wording/` takes every word or nothing. The longest run of an
ability's first sentences that is understood is played, and a mark shows where the rest starts.
"""

import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from affray.base import limits
from affray.base.text import join_words, quoted
from affray.base.values import BadValue, Mistakes
from affray.declarations.effects import read_effect
from affray.importers.spells import Casting, Spells
from affray.importers.stat_block import MONSTER_RULES, Ability, StatBlock
from affray.importers.wording import asides
from affray.importers.wording.attacks import read_attack, read_charge
from affray.importers.wording.forms import OF_THE_MONSTER, read_form
from affray.importers.wording.routines import Routines, called
from affray.importers.wording.saves import read_ability
from affray.importers.wording.text import IT, Table, Text, plain_form, sentences_of
from affray.ruleset.registry import load_rules

THE_REST = "[The rest is yours:]"
_ONLY_THE_ROLL = "[Only the attack's roll, and the damage that its weapon shows, are played.]"
_LIMIT = re.compile(
    r" ?\((?:recharges? ([1-6])(?:-6)?|([0-9]+)/day[^)]*|(recharges after[^)]*)|costs ([0-9]) actions|1/turn)\)"
)
_CHOICE = re.compile(r"(?i)(?<=[.:]) ((?:[A-Z]\w+ )Breath)\. ")
_MOST_SENTENCES = 20
_WITH = r"(?:makes one attack with its ([\w ]+)|attacks with its ([\w ]+)|makes? (?:a|an|one) ([\w ]+?)(?: attack)?)"


class Abilities:
    """Each ability ends up played, in `notes` if it has no bearing on a fight, or whole in `by_hand`."""

    def __init__(self, block: StatBlock, spells: Spells) -> None:
        self.weapons: list[Table] = []
        self.specials: list[Table] = []
        self.keys: Table = {}
        self.added: dict[str, list[str]] = {}
        """What the abilities add to each of the monster's own keys, such as `immune`."""
        self.notes: list[Ability] = []
        self._block, self._spells, self._legend, self._pools = block, spells, 3, dict[str, object]()
        abilities = [part for one in block.abilities for part in _choices_in(one)]
        left: dict[int, Ability | None] = {}
        for place, (one, shares) in sorted(enumerate(abilities), key=lambda pair: _turn_of(pair[1][0])):
            left[place] = self._read(one, shares)
        self._armor(block.fields.get("armor class", ""), left)
        self.by_hand = [one for _, one in sorted(left.items()) if one]
        for weapon in self.weapons if "magical" in self.added else ():
            weapon["magical"] = True
        if any(one.get("cost", "").endswith("legend") for one in self.specials):
            self._pools["legend"] = {"most": self._legend, "renews": "turn"}
        self.keys["pools"] = self._pools

    def _armor(self, printed: str, left: dict[int, Ability | None]) -> None:
        """Read a second armor class, as in `14 (natural armor), 11 while prone`."""
        if not (found := re.match(r"([0-9]+)\b.*?\b([0-9]+) (while \w+|with |in )", printed)):
            return
        special = {"when": "always", "if": ["self is prone"], "modifiers": f"{int(found[2]) - int(found[1]):+} ac"}
        if not (found[3].lower() == "while prone" and self._add("Soft belly", [special])):
            left[-1] = Ability("trait", "Armor Class", printed)

    def _read(self, ability: Ability, shares: str) -> Ability | None:
        """Play as many of its sentences as are understood. Return it if any are left, with a mark where they start."""
        name, limit = _split(ability.name)
        limit |= {"shares": shares} if shares and limit else {}
        if "spellcasting" in name.lower():
            return self._cast(ability, limit)
        if in_lair := re.search(r"(?i)[0-9]+(?:/day)? in lair", f"{ability.name} {ability.text}"):
            self.notes.append(Ability("trait", name, f"{in_lair[0]}, which `set` can give it."))
        printed = sentences_of(ability.text)
        said = [plain_form(one) for one in printed]
        places = [place for place, one in enumerate(said) if not asides.has_no_bearing(one)]
        if places[1:] and ability.section != "trait" and asides.only_describes(said[places[0]]):
            del places[0]
        if not places:
            self.notes.append(ability)
            return None
        for count in range(len(places), 0, -1) if len(places) <= _MOST_SENTENCES else ():
            text = ". ".join(said[place] for place in places[:count])
            if self._attack(ability, name, text, limit) or self._other(
                ability, name, text, limit, count == len(places)
            ):
                if count < len(places):
                    printed.insert(places[count], THE_REST)
                    return replace(ability, text=" ".join(printed))
                if aside := " ".join(one for place, one in enumerate(printed) if place not in places):
                    self.notes.append(Ability("trait", name, aside))
                return None
        if self._attack(ability, name, ". ".join(said), limit, needs_all=False):
            return replace(ability, text=f"{ability.text} {_ONLY_THE_ROLL}")
        return ability

    def _add(self, name: str, found: list[Table]) -> bool:
        """Add all of the specials, or none if any is past a limit."""
        taken, specials = {one["name"].lower() for one in self.specials}, []
        for one in found:
            if OF_THE_MONSTER not in one:
                names = (f"{one.get('name', name)} {number}".removesuffix(" 1") for number in range(1, 99))
                taken.add((its := next(it for it in names if it.lower() not in taken)).lower())
                specials.append({"name": its} | {key: it for key, it in one.items() if key != "name" and it != []})
        try:
            for one in specials:
                read_effect("special", load_rules(MONSTER_RULES), one)
        except (BadValue, Mistakes):
            return False
        if len(taken) > limits.SPECIALS:
            return False
        self.specials += specials
        for one in found:
            if OF_THE_MONSTER in one:
                self.added.setdefault(one[OF_THE_MONSTER], []).append(one.get("to", ""))
        return True

    def _attack(self, ability: Ability, name: str, text: str, limit: Table, needs_all: bool = True) -> bool:
        attack = read_attack(name, text)
        # Brackets such as `(Wolf Form Only)` are a limit that the GM must keep.
        is_whole = attack and attack.is_whole and not name.endswith("Only)")
        if attack is None or (needs_all and not is_whole) or ability.section == "reaction":
            return False
        is_plain = ability.section == "action" and not (limit or attack.only_if)
        found = (
            []
            if is_plain
            else [
                _in_its_section(ability, {"name": one["name"], "weapon": one, "if": attack.only_if}, limit)
                for one in attack.weapons
            ]
        )
        for special in attack.specials if is_whole else ():
            if "damage" not in special:
                hits = ({"with": one["name"], "name": f"Hit with {one['name']}"} for one in attack.weapons)
                found += [one | special for one in hits] if special["when"] == "hit" else [special]
            elif is_plain and not self.weapons:
                found.append(
                    {"name": "Thinned", "when": "half", "do": [f'set self weapon.damage "{special["damage"]}"']}
                )
            else:
                return False
        if is_added := self._add(name, found):
            self.weapons += attack.weapons * is_plain
        return is_added

    def _other(self, ability: Ability, name: str, printed: str, limit: Table, is_whole: bool) -> bool:
        if "(" in name:
            # Such as `Charge (Boar Form Only)`.
            return False
        if name.lower() == "multiattack":
            return self._multiattack(printed)
        if uses := re.match(rf"{IT} can take ([0-9]) legendary actions|legendary action uses: ([0-9])", printed):
            self._legend = int(uses[1] or uses[2])
            return True
        text, found = Text(printed), list[Table]()
        while text:
            text.skip(r"\. |, (?=and magic)|, and ")
            if text.take(
                rf"(?:failure or success: )?{IT} can't take this action again until the start of its next turn"
            ):
                limit = limit | {"recharge": 1}
            elif not (part := self._part(text)):
                return False
            elif found and {*part[0]} == {"do"} and not part[1:] and "when" not in found[-1]:
                # What the monster then does is done once, whatever came of a save.
                key = "finally" if {"resist", "weapon"} & {*found[-1]} else "do"
                found[-1] = found[-1] | {key: [*found[-1].get(key, ()), *part[0]["do"]]}
            else:
                found += part
        if not is_whole and found and found[-1].get("do", [""])[0].startswith("shift"):
            # The move is only the start of something else.
            return False
        if re.search(r"\bmagic(?:al(?:ly)?)?\b", ability.text):
            found = [one | {"magical": True} if "resist" in one and "when" not in one else one for one in found]
        placed = [one if OF_THE_MONSTER in one else _in_its_section(ability, one, limit) for one in found]
        return bool(found) and all(placed) and self._add(name, placed)

    def _part(self, text: Text) -> list[Table] | None:
        readers: tuple[Callable[[Text], list[Table] | None], ...] = (read_form, self._charge, self._named_attack, _save)
        for read in readers:
            start = text.place
            if found := read(text):
                return found
            text.place = start
        return None

    def _charge(self, text: Text) -> list[Table] | None:
        if not ((found := read_charge(text)) and (weapon := called(found[0], self.weapons))):
            return None
        parts = [{"with": weapon["name"]} | one for one in found[1]]
        if found[2]:
            if not (then := self._attack_with(found[2])):
                return None
            only_if = ["self is pouncing", "target is prone"]
            parts.append({"name": f"Follow with {found[2]}", "step": "bonus", "if": only_if, **then})
        return parts

    def _named_attack(self, text: Text) -> list[Table] | None:
        if found := text.take(
            rf"when {IT} reduces a creature to 0 hit points with a melee attack on its turn, {IT} can take a bonus "
            r"action to move up to half its speed and make an? (\w+) attack"
        ):
            when = {"when": "hit", "if": ["target is down", "harm over 0", "melee", "own turn", "first in turn"]}
            return (
                (weapon := called(found[1], self.weapons)) and [when | {"do": ["shift half", _strike(weapon)]}]
            ) or None
        is_first = text.place == 0
        if not (found := text.take(rf"(?:before or after \w+ing, )?{IT} (?:can )?{_WITH}(?=$|\.)")):
            return None
        said = found[1] or found[2] or found[3]
        if is_first:
            return [then] if (then := self._attack_with(said)) else None
        return [{"do": [_strike(weapon)]}] if (weapon := called(said, self.weapons)) else None

    def _attack_with(self, said: str) -> Table | None:
        """A line, unlike a copy of the weapon, brings on whatever that weapon's hit sets off."""
        if weapon := called(said, self.weapons):
            far = str(weapon.get("range", weapon.get("reach", "5 ft"))).rpartition("/")[2]
            return {"range": far, "do": [f"attack target {quoted(weapon['name'])}"]}
        special = called(said, [one for one in self.specials if "weapon" in one])
        has_riders = special and any(one.get("with") == special["name"] for one in self.specials)
        return {"weapon": special["weapon"]} if special and not has_riders else None

    def _multiattack(self, printed: str) -> bool:
        reader = Routines(self.weapons, self.specials)
        routines = reader.read(Text(printed))
        if not routines or max(len(routines), *map(len, routines)) > limits.ATTACKS:
            return False
        if reader.follow_up:
            first, then = reader.follow_up
            hit = {"when": "hit", "with": first, "if": ["own turn", "first in turn"]}
            return self._add("Multiattack", [hit | (self._attack_with(then["name"]) or {})])
        if reader.first:
            reader.first["step"] = "free"
        every = {one["name"] for one in self.weapons}
        if not routines[1:] and all({*entry} == every for entry in routines[0]):
            self.keys["attacks"] = len(routines[0])
        else:
            usual, *others = dict.fromkeys(tuple(map(" or ".join, one)) for one in routines)
            self.keys |= {"routine": list(usual), "other_routines": [", ".join(one) for one in others]}
        return True

    def _cast(self, ability: Ability, limit: Table) -> Ability | None:
        casting = Casting(ability.text, self._block.scores, limit)
        if not (self._spells and casting.read(self._spells)):
            return ability
        for special in casting.specials:
            if "weapon" in special:
                special["weapon"]["name"] = special["name"]
            if not self._add(special["name"], [special]):
                casting.left.append(special["name"].lower())
        self._pools |= casting.pools
        if not casting.left:
            self.notes.append(ability)
            return None
        return replace(ability, text=f"{ability.text} [Yours to play: {join_words(casting.left, 'and', 99)}.]")


def _turn_of(ability: Ability) -> int:
    """The attacks are read first and the multiattack last, since other abilities refer to them by name."""
    if ability.name.lower().startswith("multiattack"):
        return 2
    return 0 if re.search(r"(?i)attack(?: roll)?: ?[+-]", ability.text) else 1


def _choices_in(ability: Ability) -> Iterator[tuple[Ability, str]]:
    """Yield each of several breaths as an ability of its own, with the name of the recharge that they share."""
    opening, *parts = _CHOICE.split(ability.text)
    if not (parts and re.fullmatch(r"[\w ]+ uses one of the following breath weapons[.:]", opening)):
        yield ability, ""
        return
    name = _split(ability.name)[0]
    for its, text in zip(parts[::2], parts[1::2], strict=True):
        yield Ability(ability.section, its + ability.name.removeprefix(name), text), name


def _save(text: Text) -> list[Table] | None:
    return [found] if (found := read_ability(text)) else None


def _strike(weapon: Table) -> str:
    return f"strike {quoted(weapon['name'])}"


def _in_its_section(ability: Ability, special: Table, limit: Table) -> Table:
    """Return the special with the step and the limit that its place gives it, or nothing if it cannot have them."""
    if special.get("when") == "always":
        return special
    if "when" in special:
        return special | limit if ability.section != "legendary" else {}
    if ability.section == "legendary":
        aimed = {key: one for key, one in special.items() if key != "range" or one != 0}
        is_aimed_burst = "area" in aimed and "range" in aimed
        return {} if is_aimed_burst else {"when": "after a turn", "step": "free", "cost": "1 legend", **aimed, **limit}
    if ability.section == "reaction":
        return {}
    return {**({"step": "bonus"} if ability.section == "bonus" else {}), **special, **limit}


def _split(printed: str) -> tuple[str, Table]:
    """Return an ability's name, and the keys for the limit in its brackets."""
    if not (found := _LIMIT.search(printed.lower())):
        return printed, {}
    recharge, uses, rest, cost = found.groups()
    given = {"recharge": int(recharge or 0), "uses": 1 if rest else int(uses or 0), "cost": cost and f"{cost} legend"}
    return (printed[: found.start()] + printed[found.end() :]).strip(), {key: it for key, it in given.items() if it}
