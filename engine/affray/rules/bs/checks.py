"""Checks, contests, feats, luck and blind movement (B3, B11, B14, B15, B21)."""

import re
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Refused
from affray.base.text import closest, shown
from affray.fight import grid
from affray.fight.grid import Point
from affray.fight.odds import odds_of
from affray.fight.places import ANY_DISTANCE, standing_on
from affray.fight.play import Play
from affray.fight.questions import Odds, Option
from affray.fight.state import STEPS
from affray.fight.turns import use_step
from affray.rules.bs import health, rolls
from affray.rules.bs.rolls import Roll, ability_roll, luck_roll, roll_amount, skill_bonus, with_feats
from affray.rules.bs.sheet import ABILITIES, RANKS, Ability, Character, Sheet
from affray.ruleset.leftovers import point_out, rest_as_text
from affray.ruleset.movement import pick_square
from affray.ruleset.targets import opponents, target_options
from affray.ruleset.words import Words

_LUCK_DC = 4
_USUAL_DCS = range(11)
_HIGH_DCS = range(11, 21)
_WORDS_OF_A_CHECK = ("dc", "vs", "against", "key", *STEPS[:-1], *ABILITIES)


class Effort(Struct, frozen=True):
    ability: Ability
    skill: str = ""

    def roll(self, who: Character, key: bool = False) -> Roll:
        roll = ability_roll(who, self.ability, "check", bonus=skill_bonus(who, self.skill), key=key)
        return with_feats(who, roll, self.ability, self.skill)

    def __str__(self) -> str:
        return f"{self.ability.title()} ({self.skill})" if self.skill else self.ability.title()


class Check(Struct):
    effort: Effort
    dc: int | None = None
    rival: Character | None = None
    their_effort: Effort | None = None
    key: bool = False


def check(play: Play[Sheet], words: Words) -> None:
    who = play.actor
    _check(who, _named_check(who, words) if words else _ask_check(who))


def _check(who: Character, asked: Check) -> None:
    effort = asked.effort
    if asked.rival is not None:
        _contest(who, asked, asked.rival)
    else:
        rolls.check(who, "B15" if asked.key else "B3", [f" checks {effort}"], effort.roll(who, asked.key), asked.dc)


def _contest(who: Character, asked: Check, rival: Character) -> None:
    if rival.id == who.id:
        raise Refused(f"Name someone else for {who.name} to contest")
    doing = (f" pits {asked.effort} against ", rival, f"'s {asked.their_effort}" if asked.their_effort else "")
    if rival.state in ("down", "dead"):
        who.play.tell("B11", who, *doing, ", who cannot oppose it", result="succeeds", tone="good")
        who.play.score(True)
        return
    theirs = (asked.their_effort or asked.effort).roll(rival, asked.key)
    won = rolls.contest(who, "B3", doing, asked.effort.roll(who, asked.key), rival, theirs)
    who.play.tell("B3", who if won else rival, " wins the contest", tone="good")


def feat(play: Play[Sheet], words: Words) -> None:
    """B21: an action that only a feat permits."""
    who = play.actor
    own = {word: one for one in who.sheet.feats if one.permits for word in (one.name, one.permits)}
    if word := words.take(own) if words else _ask_feat(who):
        play.require(not who.sheet.unmet(own[word]), f"{own[word].name} needs {who.sheet.unmet(own[word])}")
        action = own[word].permits
    else:
        action = words.word("which action")
        play.require(False, f"{who.name} has no feat that permits {action}")
    if step := words.take(STEPS[:-1]):
        use_step(play, step)
    note = rest_as_text(play, words, "the note", keywords=STEPS[:-1], names=False)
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


def luck(play: Play[Sheet], words: Words) -> None:
    dc = words.number("the DC", -100, 1000) if words.take(["dc"]) else _LUCK_DC
    words.finish(["dc"])
    rolls.check(play.actor, "B15", [" tries their luck"], luck_roll(play.actor), dc)


def destination(who: Character, way: str, words: Words, within: int = 1) -> Point | None:
    """Unless its power has a range, a teleport goes anywhere, and any other way as far as a run."""
    if within <= 1:
        within = ANY_DISTANCE if way == "teleport" else who.combatant.speed
    return pick_square(who, words, "B14", within, sighted=way == "sighted")


def move_blind(who: Character, way: str, to: Point | None, note: str) -> None:
    """B14: `way` is teleport or tunnel."""
    outcome = rolls.check(who, "B14", [f" {way}s blind" + (f" ({note})" if note else "")], luck_roll(who), _LUCK_DC)
    if to is not None:
        _come_out(who, to, astray=not outcome.beats(_LUCK_DC))
    elif not outcome.beats(_LUCK_DC):
        who.play.tell("B14", who, " comes out somewhere nearby; the GM says where", tone="bad")
    if outcome.fumble and way == "teleport":
        amount, working = roll_amount(who, "B14", "for splinching", "2d(6-1)")
        who.play.tell("B14", who, " is splinched", working=f"{working} = {amount}", tone="grave")
        health.damage(who, amount)


def _come_out(who: Character, to: Point, astray: bool) -> None:
    nearby = grid.nearest_free(who.play.fight.map, to, {to, *standing_on(who.play, but=who)})[:8] if astray else []
    if len(nearby) > 1:
        # The pips run round the nearest free squares, so that a d8 serves however many there are.
        (face,) = who.roll("B14", f"{who.name} rolls for where they come out", 8)
        to = nearby[(face - 1) % len(nearby)]
    elif nearby:
        to = nearby[0]
    who.update(at=grid.square(to))
    who.play.tell(
        "B14", who, f" comes out {'astray, ' * bool(nearby)}at {grid.square(to)}", tone="bad" if nearby else ""
    )


def skills_in_play(play: Play[Sheet]) -> list[str]:
    """Anyone may try a skill that someone in the fight has, untrained."""
    sheets = [fighter.sheet for fighter in play.with_visible_sheets()]
    passed = (one.passes for sheet in sheets for one in sheet.feats if one.passes and one.passes not in ABILITIES)
    return list(dict.fromkeys((*(skill for sheet in sheets for skill in sheet.skills), *passed)))


def _named_check(who: Character, words: Words) -> Check:
    play, step = who.play, None
    asked = Check(Effort(words.choice("an ability", ABILITIES), _skill(play, words)))
    while words:
        if asked.dc is None and words.take(["dc"]):
            asked.dc = words.number("the DC", -100, 1000)
        elif asked.rival is None and words.take(["vs", "against"]):
            asked.rival = words.fighter(play)
            if ability := words.take(ABILITIES):
                asked.their_effort = Effort(ability, _skill(play, words))
        elif words.take(["key"]):
            if play.by_a_player:
                raise Refused("Only the GM marks a key moment")
            asked.key = True
        elif step is None and (step := words.take(STEPS[:-1])):
            use_step(play, step)
        else:
            words.finish([*_WORDS_OF_A_CHECK, *skills_in_play(play)])
    if asked.rival and asked.dc is not None:
        raise Refused("In a contest the challenger's roll is the DC; leave out `dc`")
    return asked


def _skill(play: Play[Sheet], words: Words) -> str:
    """B18: any name is a skill, at rank 0 for someone who has not learned it."""
    known = skills_in_play(play)
    if skill := words.take(known):
        return skill
    parts = []
    while re.fullmatch(r"[^\W\d_][^\W\d]*(-[^\W\d]+)*", words.peek()) and words.peek().lower() not in _WORDS_OF_A_CHECK:
        parts.append(words.word("the skill").lower())
    skill = " ".join(parts)
    if skill and (near := closest(skill, [*known, *_WORDS_OF_A_CHECK], cutoff=0.8)):
        raise Refused(f"{shown(skill)} has no meaning here; did you mean `{near}`?")
    point_out(play, skill, "the skill's name", keywords=("adv", "advantage", "dis", "disadvantage", "need", "fate"))
    return skill


def _ask_check(who: Character) -> Check:
    sheet = who.sheet
    abilities = (Option(one, one, one.title(), one[0], str(Effort(one).roll(who))) for one in ABILITIES)
    ability = who.choose("B3", f"Which ability does {who.name} check?", abilities)
    known = {skill: f"{RANKS[rank]}, +{rank}" for skill, rank in sheet.skills.items() if rank}
    known |= {one.passes: f"{one.name} passes it" for one in sheet.feats if one.passes not in ("", *ABILITIES)}
    skills = [Option("none", "", "None", "o")] + [
        Option(f"skill {skill}", skill, skill.capitalize(), str(place) if place < 10 else "", detail, aliases=(skill,))
        for place, (skill, detail) in enumerate(known.items(), 1)
    ]
    effort = Effort(ability, who.choose("B18", "With which skill?", skills))

    def odds(asked: Check) -> Odds:
        return odds_of(who.play, partial(_check, who, asked))

    against = [Option("open", Check(effort), "No DC", "o", "the GM reads the total")]
    groups = [("", "", _USUAL_DCS), ("", "higher DCs", _HIGH_DCS)]
    # B15: a player who could choose the DC and the faces could work their Karma out.
    if not who.play.by_a_player:
        groups.insert(1, ("key", "key moment", _USUAL_DCS))
    for word, group, dcs in groups:
        for dc in dcs:
            asked, key = Check(effort, dc, key=bool(word)), "t" if dc == 10 else str(dc % 10)
            option = Option(f"dc {dc} {word}".strip(), asked, f"DC {dc}", key, group=group)
            against.append(replace(option, odds=partial(odds, asked), odds_are="succeeds"))
    contests = ((one, Check(effort, rival=one)) for one in opponents(who))
    against += target_options(who, contests, group="contest someone", odds=odds, odds_are="wins")
    return who.choose("B3", f"What must {effort.roll(who)} beat?", against)
