"""Checks, contests and feats (B3, B11, B15, B18, B21)."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.bs import rolls
from affray.rules.bs.sheet import ABILITIES, RANKS, Ability, Character, Sheet
from affray.ruleset import Check, Option, Play, Refused, Trial, Words, point_out, rest_as_text, turns
from affray.ruleset.wording import closest, quote_value

_WORDS_OF_A_CHECK = ("dc", "vs", "against", "key", *turns.STEPS, *ABILITIES)


class Effort(Struct, frozen=True):
    ability: Ability
    skill: str = ""
    key: bool = False
    """B15: whether this is a key moment, at which Karma is added."""

    def roll(self, who: Character) -> rolls.Roll:
        roll = rolls.ability_roll(who, self.ability, "check", bonus=rolls.skill_bonus(who, self.skill), key=self.key)
        return rolls.with_feats(who, roll, self.ability, self.skill)

    def __str__(self) -> str:
        return f"{self.ability.title()} ({self.skill})" if self.skill else self.ability.title()


class BSCheck(Check[Sheet, Effort]):
    rule, morale, search = "B3", "charisma dc 1", "perception dc 4"
    wrestle = "strength"

    def against_number(self, who: Character, trial: Trial[Sheet, Effort]) -> None:
        effort = trial.way
        rolls.check(who, "B15" if effort.key else "B3", [f" checks {effort}"], effort.roll(who), trial.difficulty)

    def against_rival(self, who: Character, rival: Character, trial: Trial[Sheet, Effort]) -> None:
        doing = (f" pits {trial.way} against ", rival, f"'s {trial.rival_way}" if trial.rival_way else "")
        if rival.state in ("down", "dead"):
            who.play.tell("B11", who, *doing, ", who cannot oppose it", result="succeeds", tone="good")
            who.play.score(True)
            return
        theirs = replace(trial.rival_way or trial.way, key=trial.way.key)
        won = rolls.contest(who, "B3", doing, trial.way.roll(who), rival, theirs.roll(rival))
        who.play.tell("B3", who if won else rival, " wins the contest", tone="good")

    def read(self, who: Character, words: Words) -> Effort:
        return Effort(words.choice("an ability", ABILITIES), _read_skill(who.play, words))

    def read_more(self, who: Character, words: Words, way: Effort) -> Effort | None:
        if not words.take(["key"]):
            return None
        if who.play.by_a_player:
            raise Refused("Only the GM marks a key moment")
        return replace(way, key=True)

    def read_rival(self, rival: Character, words: Words, way: Effort | None) -> Effort | None:
        ability = None if way else words.take(ABILITIES)
        return Effort(ability, _read_skill(rival.play, words)) if ability else None

    def known_words(self, who: Character) -> Sequence[str]:
        return ["key", *ABILITIES, *who.sheet.skills, *_passed_skills(who.sheet)]

    def ask(self, who: Character) -> Effort:
        abilities = (Option(one, one, one.title(), one[0], str(Effort(one).roll(who))) for one in ABILITIES)
        ability = who.choose("B3", f"Which ability does {who.name} check?", abilities)
        known = {skill: f"{RANKS[rank]}, +{rank}" for skill, rank in who.sheet.skills.items() if rank}
        known |= {skill: f"{feat} passes it" for skill, feat in _passed_skills(who.sheet).items()}
        skills = [Option("none", "", "None", "o")]
        for place, (skill, detail) in enumerate(known.items(), 1):
            key = str(place) if place < 10 else ""
            skills.append(Option(f"skill {skill}", skill, skill.capitalize(), key, detail, aliases=(skill,)))
        return Effort(ability, who.choose("B18", "With which skill?", skills))

    def difficulties(self, who: Character, way: Effort) -> list[Option[Trial[Sheet, Effort]]]:
        def option(dc: int, group: str = "", key: bool = False) -> Option[Trial[Sheet, Effort]]:
            answer, digit = f"dc {dc} key" if key else f"dc {dc}", "t" if dc == 10 else str(dc % 10)
            return Option(answer, Trial(replace(way, key=key), dc), f"DC {dc}", digit, group=group)

        options = [
            Option("open", Trial[Sheet, Effort](way), "No DC", "o", "the GM reads the total"),
            *map(option, range(11)),
        ]
        # B15: a player who could choose the DC and the faces could work their Karma out.
        if not who.play.by_a_player:
            options += [option(dc, "key moment", key=True) for dc in range(11)]
        return options + [option(dc, "higher DCs") for dc in range(11, 21)]

    def title(self, who: Character, way: Effort) -> str:
        return f"What must {way.roll(who)} beat?"


def _passed_skills(sheet: Sheet) -> dict[str, str]:
    return {feat.passes: feat.name for feat in sheet.feats if feat.passes not in ("", *ABILITIES)}


def skills_in_play(play: Play[Sheet]) -> list[str]:
    """Anyone may try a skill that someone in the fight has, untrained."""
    sheets = [fighter.sheet for fighter in play.with_visible_sheets()]
    return list(dict.fromkeys(skill for sheet in sheets for skill in (*sheet.skills, *_passed_skills(sheet))))


def _read_skill(play: Play[Sheet], words: Words) -> str:
    """B18: any name is a skill, at rank 0 for someone who has not learned it."""
    known = skills_in_play(play)
    if skill := words.take(known):
        return skill
    parts = []
    while re.fullmatch(r"[^\W\d_][^\W\d]*(-[^\W\d]+)*", words.peek()) and words.peek().lower() not in _WORDS_OF_A_CHECK:
        parts.append(words.word("the skill").lower())
    skill = " ".join(parts)
    if skill and (near := closest(skill, [*known, *_WORDS_OF_A_CHECK], cutoff=0.8)):
        raise Refused(f"{quote_value(skill)} has no meaning here; did you mean `{near}`?")
    point_out(play, skill, "the skill's name", keywords=("adv", "advantage", "dis", "disadvantage", "need", "fate"))
    return skill


def perform_feat(play: Play[Sheet], words: Words) -> None:
    """B21: an action that only a feat permits."""
    who = play.actor
    own = {word: one for one in who.sheet.feats if one.permits for word in (one.name, one.permits)}
    if word := words.take(own) if words else _ask_feat(who):
        play.require(not who.sheet.unmet(own[word]), f"{own[word].name} needs {who.sheet.unmet(own[word])}")
        action = own[word].permits
    else:
        action = words.word("which action")
        play.require(False, f"{who.name} has no feat that permits {action}")
    if step := words.take(turns.STEPS):
        turns.use_step(play, step)
    note = rest_as_text(play, words, "the note", keywords=turns.STEPS, names=False)
    play.tell("B21", who, f" performs a feat, {action}" + (f": {note}" if note else ""))


def _ask_feat(who: Character) -> str:
    feats = [one for one in who.sheet.feats if one.permits]
    if not feats:
        raise Refused(f"{who.name} has no feat that permits an action")
    options = (
        Option(one.permits, one.name, one.name, str(place) if place < 10 else "", one.permits, who.sheet.unmet(one))
        for place, one in enumerate(feats, 1)
    )
    return who.choose("B21", f"Which feat does {who.name} perform?", options)
