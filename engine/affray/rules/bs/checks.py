"""Checks, contests, feats, luck and blind movement (B3, B11, B14, B15, B21)."""

from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from affray.commands.movement import pick_square
from affray.commands.targets import opponents, target_options
from affray.commands.words import Words
from affray.errors import Refused
from affray.fight import grid
from affray.fight.grid import Point
from affray.fight.odds import odds_of
from affray.fight.places import ANY_DISTANCE, standing_on
from affray.fight.play import Play
from affray.fight.questions import Odds, Option
from affray.fight.state import STEPS
from affray.fight.turns import use_step
from affray.rules.bs import health, rolls
from affray.rules.bs.rolls import Roll, ability_roll, luck_roll, roll_amount, skill_bonus
from affray.rules.bs.sheet import ABILITIES, RANKS, Ability, Character, Sheet

_LUCK_DC = 4
_USUAL_DCS = (0, 2, 4, 6, 8, 10)


class Effort(Struct, frozen=True):
    ability: Ability
    skill: str = ""

    def roll(self, who: Character, key: bool = False) -> Roll:
        return ability_roll(who, self.ability, "check", bonus=skill_bonus(who, self.skill), key=key)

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
    play, effort, rival = who.play, asked.effort, asked.rival
    if rival is not None:
        _contest(who, asked, rival)
    elif feat := next(
        (one for one in who.sheet.feats if _passes(one.passes, effort) and not who.sheet.unmet(one)), None
    ):
        play.tell("B21", who, f" checks {effort}", working=f"{feat.name} needs no roll", result="succeeds", tone="good")
        play.score(True)
    else:
        rolls.check(who, "B15" if asked.key else "B3", [f" checks {effort}"], effort.roll(who, asked.key), asked.dc)


def _passes(passes: str, effort: Effort) -> bool:
    return bool(passes) and passes in (effort.skill, effort.ability)


def _contest(who: Character, asked: Check, rival: Character) -> None:
    if rival.id == who.id:
        raise Refused(f"Name someone else for {who.name} to contest")
    doing = (f" pits {asked.effort} against ", rival)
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
    if word := words.take(own):
        play.require(not who.sheet.unmet(own[word]), f"{own[word].name} needs {who.sheet.unmet(own[word])}")
        action = own[word].permits
    else:
        action = words.word("which action")
        play.require(False, f"{who.name} has no feat that permits {action}")
    if step := words.take(STEPS[:-1]):
        use_step(play, step)
    note = words.rest()
    play.tell("B21", who, f" performs a feat, {action}" + (f": {note}" if note else ""))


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
    sheets = [fighter.sheet for fighter in play.open_books()]
    passed = (one.passes for sheet in sheets for one in sheet.feats if one.passes and one.passes not in ABILITIES)
    return list(dict.fromkeys((*(skill for sheet in sheets for skill in sheet.skills), *passed)))


def _named_check(who: Character, words: Words) -> Check:
    play, skills = who.play, skills_in_play(who.play)
    asked = Check(Effort(words.choice("an ability", ABILITIES), words.take(skills) or ""))
    while words:
        if words.take(["dc"]):
            asked.dc = words.number("the DC", -100, 1000)
        elif words.take(["vs", "against"]):
            asked.rival = words.fighter(play)
            if ability := words.take(ABILITIES):
                asked.their_effort = Effort(ability, words.take(skills) or "")
        elif words.take(["key"]):
            if play.by_a_player:
                raise Refused("Only the GM marks a key moment")
            asked.key = True
        elif step := words.take(STEPS[:-1]):
            use_step(play, step)
        else:
            words.finish(["dc", "vs", "key", *skills])
    if asked.rival and asked.dc is not None:
        raise Refused("In a contest the challenger's roll is the DC; leave out `dc`")
    return asked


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
    # B15: a player who could choose the DC and the faces could work their Karma out.
    for word, group in (("", ""), ("key", "key moment"))[: 1 if who.play.by_a_player else 2]:
        for dc in _USUAL_DCS:
            asked = Check(effort, dc, key=bool(word))
            option = Option(f"dc {dc} {word}".strip(), asked, f"DC {dc}", str(dc) if dc < 10 else "t", group=group)
            against.append(replace(option, odds=partial(odds, asked), odds_are="succeeds"))
    contests = ((one, Check(effort, rival=one)) for one in opponents(who))
    against += target_options(who, contests, group="contest someone", odds=odds, odds_are="wins")
    return who.choose("B3", f"What must {effort.roll(who)} beat?", against)
