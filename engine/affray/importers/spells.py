"""Finds the spells in a monster's list, and turns those that the reader of sentences understands into specials."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct

from affray.base.text import fold
from affray.importers.stat_block import plain
from affray.importers.wording import asides
from affray.importers.wording.forms import read_form
from affray.importers.wording.outcomes import Outcome
from affray.importers.wording.saves import merged, read_ability
from affray.importers.wording.text import DAMAGE, STAT, WHO, Table, Text, damage_dice, plain_form, sentences_of

_GROUP = re.compile(
    r"(?:- )?(?:cantrips \(at will\)|at will|([1-9])[a-z]{2} level \(([0-9]) slots?\)|([0-9])/day( each)?): ?"
)
_STEPS = {"1 action": {}, "1 bonus action": {"step": "bonus"}, "1 reaction": {}}


class Spell(Struct, frozen=True):
    """As 5e-database has it."""

    name: str
    desc: list[str]
    range: str
    duration: str
    casting_time: str
    level: int
    concentration: bool = False
    higher_level: list[str] = []
    school: dict[str, Any] = {}


Spells = Mapping[str, Spell]
"""By their folded names."""


class Casting:
    """One ability that lists spells."""

    def __init__(self, printed: str, scores: Mapping[str, int], limit: Table) -> None:
        self._text, self._limit = plain_form(printed), limit
        dc, bonus, level, stat = (
            (found := re.search(pattern, self._text)) and found[1]
            for pattern in ("dc ([0-9]+)", r"\+([0-9]+) to hit", "([0-9]+)[a-z]{2}-level spellcaster", f"({STAT})")
        )
        self._dc, self._level = dc, int(level or 1)
        self._bonus = int(bonus) if bonus else int(dc) - 8 if dc else None
        self._modifier = (scores[stat[:3]] - 10) // 2 if stat else 0
        self.pools: dict[str, int] = {}
        self.specials: list[Table] = []
        self.left: list[str] = []
        """What is still the GM's to play."""

    def read(self, spells: Spells) -> bool:
        """Return whether the text is a list of spells."""
        listed = list(self._listed())
        for name, limit in listed:
            spell = spells.get(fold(name))
            if spell and (special := self._special(spell)):
                self.specials.append({"name": plain(spell.name), **special, **limit, "magical": True})
                if "cost" in limit and spell.higher_level and f"level {spell.level + 1}" in self.pools:
                    self.left.append(f"{name} from a higher slot")
            elif not (spell and _has_no_bearing(spell)):
                self.left.append(name)
        return bool(listed)

    def _listed(self) -> Iterator[tuple[str, Table]]:
        if found := re.search("can innately cast (?!the following)([a-z' ]+?)(?: \\(|,)", self._text):
            yield found[1], self._limit
        parts = _GROUP.split(self._text)
        for level, slots, uses, each, names in zip(*(parts[start::5] for start in range(1, 6)), strict=True):
            limit: Table = {"cost": f"1 level {level}"} if level else {"uses": int(uses)} if uses else {}
            if level:
                self.pools[f"level {level}"] = int(slots)
            if uses and not each and "," in names:
                limit["shares"] = f"{uses} a day"
            yield from (
                (name.strip(), limit)
                for name in re.split(r",(?![^(]*\))", re.split(r" the \w+ casts ", names)[0])
                if name.strip()
            )

    def _special(self, spell: Spell) -> Table | None:
        said = [plain_form(one) for one in sentences_of(plain(" ".join(spell.desc)))]
        said = [one for one in said if not asides.has_no_bearing(one)]
        only_if = []
        while said[1:] and asides.has_no_rule_word(said[0]):
            only_if += ["target is humanoid"] * ("a humanoid" in said.pop(0))
        printed = self._as_this_caster_casts(". ".join(said))
        feet = "5" if spell.range == "Touch" else "".join(re.findall("^([0-9]+) feet$", spell.range))
        minutes = re.fullmatch("(?:Up to )?([0-9]+) minutes?", spell.duration)
        duration = f" for {10 * int(minutes[1])} rounds" if minutes else ""
        for read in (self._attack, read_ability, _form):
            found = read(text := Text(printed), feet, duration)
            if found and not text and spell.casting_time in _STEPS:
                is_a_reaction = spell.casting_time == "1 reaction"
                more = _STEPS[spell.casting_time] | ({"sustained": True} if spell.concentration else {})
                return merged(found | more, {"if": only_if}) if is_a_reaction == ("when" in found) else None
        return None

    def _as_this_caster_casts(self, printed: str) -> str:
        printed = printed.replace(" + your spellcasting ability modifier", f"{self._modifier:+}".replace("+0", ""))
        printed = re.sub(rf"\ban? (?={STAT} saving throw)", f"a dc {self._dc} ", printed)
        printed, _, growth = re.sub(r"\. (?:the|this) spell's damage increases by", "|", printed).partition("|")
        reached = [
            dice for level, dice in re.findall(r"([0-9]+)th level \((\w+)\)", growth) if int(level) <= self._level
        ]
        return re.sub("[0-9]+d[0-9]+", reached[-1], printed, count=1) if reached else printed

    def _attack(self, text: Text, feet: str, duration: str) -> Table | None:
        found = text.take(rf"make a (?:melee|ranged) spell attack against [a-z ]+\. on a hit, {WHO} takes ({DAMAGE})")
        if not (found and feet and self._bonus is not None):
            return None
        weapon = {"name": "a spell", "bonus": self._bonus, "damage": " + ".join(damage_dice(found[1])), "magical": True}
        far = {"range": f"{feet} ft"} if feet != "5" else {}
        return {"weapon": weapon | far, "do": Outcome("", duration).read(text)}


def _form(text: Text, feet: str, duration: str) -> Table | None:
    if not (found := read_form(text)) or found[1:]:
        return None
    lines = [
        line + duration * (line.startswith("condition") and "until" not in line) for line in found[0].get("do", ())
    ]
    return found[0] | {"do": lines} | ({"range": f"{feet} ft"} if feet not in ("", "5") else {})


def _has_no_bearing(spell: Spell) -> bool:
    """Such a spell is too slow for a fight, or only finds things out, or is a cantrip that touches no rule."""
    if spell.casting_time not in _STEPS:
        return True
    is_slight = spell.level == 0 or spell.school.get("name") == "Divination"
    return is_slight and not re.search(
        r"(?i)damage\b(?! or)|attack|hit points|d4|invisible|\blight\b.*radius", " ".join(spell.desc)
    )
