"""Rolls that nobody opposes: initiative, checks and first aid (G2, G3, G14)."""

from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Refused
from affray.fight.events import Told
from affray.fight.odds import odds_of
from affray.fight.places import require_reach
from affray.fight.play import Play
from affray.fight.questions import Odds, Option
from affray.fight.state import STEPS
from affray.fight.turns import standing, use_step
from affray.rules.grit.accessories import accessory_words, improved_by, improvements, variation
from affray.rules.grit.rolls import SUCCESS, Character, Roll, make, pass_or_fail, stat_roll
from affray.rules.grit.sheet import STATS, Sheet, Stat
from affray.ruleset.health import heal_if_alive
from affray.ruleset.targets import opponents, patients, target_options
from affray.ruleset.words import Words

_CHART = ("perfect", "success", "partial success (high)", "partial success (low)", "failure", "critical failure")


def initiative(who: Character) -> tuple[int, ...]:
    """G3: the lowest DEFT roll goes first, and on a tie the smaller die."""
    total, working = make(who, "G3", "rolls initiative", stat_roll(who, "deft", "initiative"))
    who.play.tell("G3", who, " rolls initiative", working=working)
    return total, who.sheet.deft


def is_critical(told: Told) -> bool:
    return told.result in (_CHART[0], _CHART[-1])


class Check(Struct):
    stat: Stat
    roll: Roll
    need: int | None = None
    rival: Character | None = None
    their_stat: Stat | None = None


def check(play: Play[Sheet], words: Words) -> None:
    who = play.actor
    _check(who, _named_check(who, words) if words else _ask_check(who))


def _check(who: Character, asked: Check) -> None:
    """G2: one stat, read from the chart, unless the GM sets a number or an opponent (invented)."""
    play = who.play
    total, working = make(who, "G2", "makes a check", asked.roll)
    if asked.rival is not None:
        play.tell("G2", who, " challenges ", asked.rival, working=working)
        _resist(who, total, asked.rival, asked.their_stat or asked.stat)
        return
    passed, result = total <= (asked.need or SUCCESS), _CHART[min(max(total, 1), len(_CHART)) - 1]
    if asked.need:
        working, result = f"{working} against {asked.need}", "succeeds" if passed else "fails"
    play.score(passed, total, "total")
    play.tell("G2", who, " makes a check", working=working, result=result, tone="good" if passed else "bad")


def _resist(who: Character, total: int, rival: Character, stat: Stat) -> None:
    """The lower roll wins, and a tie goes as it does for a defense."""
    held = False
    if rival.state == "up":
        theirs, working = make(rival, "G2", "resists", stat_roll(rival, stat, "check"))
        held = theirs < total or (theirs == total and who.play.house_rule("ties") == "defender")
        who.play.tell("G2", rival, " resists", working=f"{working} against {total}")
    who.play.score(not held)
    who.play.tell("G2", rival if held else who, " wins the contest", tone="good")


def _named_check(who: Character, words: Words) -> Check:
    stat = words.choice("a stat", STATS)
    asked, accessories = Check(stat, stat_roll(who, stat, "check")), accessory_words(who.sheet)
    step = accessory = None
    while words:
        if asked.need is None and words.take(["need"]):
            asked.need = words.number("the highest roll that succeeds", 1, 10)
        elif asked.rival is None and words.take(["vs", "against"]):
            asked.rival, asked.their_stat = words.fighter(who.play), words.take(STATS)
        elif step is None and (step := words.take(STEPS[:-1])):
            use_step(who.play, step)
        elif accessory is not None or not (accessory := words.take(accessories)):
            words.finish(["need", "vs", *STEPS[:-1], *accessories])
    if asked.rival and (asked.need or asked.rival.id == who.id):
        raise Refused("A contest is against someone else, and takes no `need`")
    if step == "combat" or (asked.rival and not asked.rival.is_ally_of(who)):
        # G18: this is no roll outside combat.
        asked.roll = replace(asked.roll, helped_by=tuple(set(asked.roll.helped_by) - {"noncombat"}))
    asked.roll = improved_by(who, accessory, asked.roll)
    return asked


def _ask_check(who: Character) -> Check:
    def odds(asked: Check) -> Odds:
        return odds_of(who.play, partial(_check, who, asked))

    options: list[Option[tuple[Check, bool]]] = []
    for stat in STATS:
        roll = stat_roll(who, stat, "check")
        plain = Check(stat, roll)
        option = Option(stat, (plain, False), stat.upper(), stat[0], _need(roll), odds_are="succeeds")
        options += [
            replace(option, odds=partial(odds, plain)),
            replace(option, answer=f"{stat} vs", value=(plain, True), detail=str(roll), group="difficulty or opponent"),
        ]
        for slot, accessory, improved in improvements(who, roll):
            helped = variation(option, slot, accessory, (Check(stat, improved), False), _need(improved))
            options.append(replace(helped, odds=partial(odds, helped.value[0])))
    asked, is_opposed = who.choose("G2", f"Which stat does {who.name} check?", options)
    if not is_opposed:
        return asked
    needs = {str(n): replace(asked, need=n) for n in range(1, 7)}
    against = [
        Option(f"need {n}", need, f"{n} or less", n, aliases=(n,), odds=partial(odds, need), odds_are="succeeds")
        for n, need in needs.items()
    ]
    contests = ((one, replace(asked, rival=one)) for one in opponents(who))
    against += target_options(who, contests, group="contest someone", odds=odds, odds_are="wins")
    return who.choose("G2", f"What must {asked.roll} roll?", against, f"need {SUCCESS}")


def _need(roll: Roll) -> str:
    return f"{roll}, needing {SUCCESS} or less"


def aid(play: Play[Sheet], words: Words) -> None:
    medic = play.actor
    roll = aid_roll(medic)
    if words:
        patient = words.fighter(play)
        roll = improved_by(medic, words.take(accessory_words(medic.sheet)), roll)
        words.finish(accessory_words(medic.sheet))
    else:
        patient, roll = _ask_patient(medic, roll)
    require_reach(medic, patient)
    tend(medic, patient, roll)


def aid_roll(medic: Character) -> Roll:
    fighting = not standing(medic.play.fight.sides_up())
    return stat_roll(medic, "wits", "aid") if fighting else stat_roll(medic, "wits", "aid", "noncombat")


def tend(medic: Character, patient: Character, roll: Roll) -> None:
    """G14: a WITS success makes the patient's GRIT one class better."""
    play = medic.play
    total, working = pass_or_fail(medic, "G14", "gives first aid", roll, SUCCESS)
    helped = total <= SUCCESS
    working, result = f"{working} against {SUCCESS}", "succeeds" if helped else "fails"
    play.tell("G14", medic, " tends ", patient, working=working, result=result, tone="good" if helped else "bad")
    play.score(helped)
    if helped:
        heal_if_alive(patient, 1)


def _ask_patient(medic: Character, roll: Roll) -> tuple[Character, Roll]:
    def odds(treatment: tuple[Character, Roll]) -> Odds:
        return odds_of(medic.play, partial(tend, medic, *treatment))

    treatments = ((one, (one, roll)) for one in patients(medic))
    plain = target_options(medic, treatments, helping=True, reach=1, odds=odds, odds_are="succeeds")
    helped = [
        variation(option, slot, accessory, (option.value[0], improved), option.detail)
        for slot, accessory, improved in improvements(medic, roll)
        for option in plain
    ]
    helped = [replace(option, odds=partial(odds, option.value)) for option in helped]
    return medic.choose("G14", f"Whom does {medic.name} tend? {_need(roll)}", plain + helped)
