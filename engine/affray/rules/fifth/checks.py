"""F3: checks with skills, and saves."""

from collections.abc import Sequence
from typing import cast

from msgspec.structs import replace

from affray.rules.d20 import sheet as d20
from affray.rules.d20.checks import SHORT_STATS, D20Check, Effort, make_check
from affray.rules.d20.sheet import STATS, Character
from affray.rules.fifth.sheet import SKILLS, Sheet
from affray.rules.fifth.standard import FAILS_SAVES, HELPED, has, is_dodging, is_secret
from affray.ruleset import Option, Trial, Words, conditions


class FifthCheck(D20Check):
    morale, search, wrestle = "wis save dc 10", "perception dc 12", "athletics"
    is_made_when_down = True

    def __init__(self, kind: str = "check") -> None:
        self._kind = kind

    def read(self, who: Character, words: Words) -> Effort:
        """With `athletics or acrobatics`, they use the better."""
        choices = [self._read_one(words)]
        while words.keyword("or"):
            choices.append(self._read_one(words))
        return max(choices, key=lambda effort: self.bonus(who, effort)[0]) if choices[1:] else choices[0]

    def is_a_save(self, way: Effort) -> bool:
        return way.kind == "save"

    def _read_one(self, words: Words) -> Effort:
        if stat := words.take(SHORT_STATS):
            return Effort(SHORT_STATS[stat], kind=self._kind)
        name = words.choice("a stat or a skill", (*STATS, *SKILLS))
        return Effort(SKILLS[name], skill=name) if name in SKILLS else Effort(name, kind=self._kind)

    def read_more(self, who: Character, words: Words, way: Effort) -> Effort | None:
        if not way.skill and words.take(["save", "saving throw"]):
            return replace(way, kind="save")
        if way.kind == "save" and words.keyword("magic"):
            return replace(way, is_against_magic=True)
        return super().read_more(who, words, way)

    def read_rival(self, rival: Character, words: Words, way: Effort | None) -> Effort | None:
        if way is None and (skill := words.take(SKILLS)):
            return Effort(SKILLS[skill], skill=skill)
        return super().read_rival(rival, words, way)

    def known_words(self, who: Character) -> Sequence[str]:
        return (*super().known_words(who), "save", "magic", *SKILLS)

    def stat_options(self, who: Character) -> list[Option[Effort]]:
        stats = [self._option(who, one, replace(one.value, kind=self._kind)) for one in super().stat_options(who)]
        skills = (Option(name, Effort(stat, skill=name), name.title(), group="skills") for name, stat in SKILLS.items())
        return stats if self._kind == "save" else [*stats, *(self._option(who, one, one.value) for one in skills)]

    def _option(self, who: Character, option: Option[Effort], effort: Effort) -> Option[Effort]:
        return replace(option, value=effort, detail=f"{self.bonus(who, effort)[0]:+}")

    def bonus(self, who: Character, effort: Effort) -> tuple[int, str]:
        sheet, stat = cast(Sheet, who.sheet), effort.stat[:3]
        name, listed = (stat, dict(sheet.saves)) if effort.kind == "save" else (effort.skill, dict(sheet.skills))
        if name not in listed:
            return super().bonus(who, effort)
        return listed[name], effort.skill or f"{stat.upper()} save"

    def answer_to(self, rival: Character, challenge: Effort) -> Effort:
        """Whoever is shoved or grabbed resists with the better of athletics and acrobatics."""
        if challenge.skill != "athletics":
            return super().answer_to(rival, challenge)
        both = (Effort(SKILLS[skill], skill=skill) for skill in ("athletics", "acrobatics"))
        return max(both, key=lambda effort: self.bonus(rival, effort)[0])

    def contest_of_strength(self, who: Character, rival: Character) -> bool:
        return conditions.cannot_act(rival) or super().contest_of_strength(who, rival)

    def against_number(self, who: Character, trial: Trial[d20.Sheet, Effort]) -> None:
        effort, is_a_save = trial.way, trial.way.kind == "save"
        if is_a_save and effort.stat in STATS[:2] and (helpless := _helpless(who)):
            cause = "" if is_secret(who, helpless) else helpless
            who.play.tell("F5", who, f" fails the {effort.stat} save", result=cause, tone="bad")
            who.play.score(False)
            return
        if is_a_save and effort.stat == "dexterity":
            edges = ("advantage",) * is_dodging(who) + ("disadvantage",) * bool(has(who, "restrained"))
            effort = replace(effort, edges=effort.edges + edges)
        doing = f" makes a {effort.stat} save" if is_a_save else f" checks {effort.name}"
        with who.play.within(against=(*who.play.context.against, *["magic"] * effort.is_against_magic)):
            make_check(who, "F3", effort, self.bonus(who, effort), trial.difficulty, doing)
        if not is_a_save and (helped := conditions.find(who, HELPED)):
            conditions.end(who, helped, "F2")


def _helpless(who: Character) -> str:
    return "unconscious" if who.state == "down" else has(who, *FAILS_SAVES)


CHECK, SAVE = FifthCheck(), FifthCheck("save")
