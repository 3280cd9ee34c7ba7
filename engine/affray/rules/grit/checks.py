"""Rolls that nobody opposes: initiative, checks and first aid (G2, G3, G14)."""

from affray.commands.gm import heal_if_alive
from affray.commands.targets import patients, target_options
from affray.commands.words import Words
from affray.fight.play import Play
from affray.fight.questions import Option
from affray.fight.state import STEPS
from affray.fight.turns import standing, use_step
from affray.rules.grit.accessories import accessory_words, improved_by, improvements, variation
from affray.rules.grit.rolls import SUCCESS, Character, Roll, make, stat_roll
from affray.rules.grit.sheet import STATS, Sheet

_CHART = ("perfect", "success", "partial success (high)", "partial success (low)", "failure", "critical failure")


def initiative(who: Character) -> tuple[int, ...]:
    """G3: the lowest DEFT roll goes first, and on a tie the smaller die."""
    total, working = make(who, "G3", "rolls initiative", stat_roll(who, "deft", "initiative"))
    who.play.tell("G3", who, " rolls initiative", working=working)
    return total, who.sheet.deft


def check(play: Play[Sheet], words: Words) -> None:
    """G2: one stat, read from the chart."""
    who = play.actor
    roll = _named_check(who, words) if words else _ask_check(who)
    total, working = make(who, "G2", "makes a check", roll)
    result = _CHART[min(max(total, 1), len(_CHART)) - 1]
    play.tell("G2", who, " makes a check", working=working, result=result, tone="good" if total <= SUCCESS else "bad")


def _named_check(who: Character, words: Words) -> Roll:
    roll = stat_roll(who, words.choice("a stat", STATS), "check")
    steps, accessories = STEPS[:-1], accessory_words(who.sheet)
    accessory = words.take(accessories)
    if step := words.take(steps):
        use_step(who.play, step)
    accessory = accessory or words.take(accessories)
    words.finish([*steps, *accessories])
    return improved_by(who, accessory, roll)


def _ask_check(who: Character) -> Roll:
    options: list[Option[Roll]] = []
    for stat in STATS:
        roll = stat_roll(who, stat, "check")
        option = Option(stat, roll, stat.upper(), stat[0], _chance(roll))
        options.append(option)
        for slot, accessory, improved in improvements(who.sheet, roll):
            options.append(variation(option, slot, accessory, improved, _chance(improved)))
    return who.choose("G2", f"Which stat does {who.name} check?", options)


def _chance(roll: Roll) -> str:
    return f"{roll} succeeds on {SUCCESS} or less ({roll.chance(SUCCESS):.0%})"


def aid(play: Play[Sheet], words: Words) -> None:
    """G14: a WITS success makes the patient's GRIT one class better."""
    medic = play.actor
    fighting = not standing(play.fight.sides_up())
    roll = stat_roll(medic, "wits", "aid") if fighting else stat_roll(medic, "wits", "aid", "noncombat")
    if words:
        patient = words.fighter(play)
        roll = improved_by(medic, words.take(accessory_words(medic.sheet)), roll)
        words.finish(accessory_words(medic.sheet))
    else:
        patient, roll = _ask_patient(medic, roll)
    total, working = make(medic, "G14", f"gives first aid, needing {SUCCESS} or less", roll)
    helped = total <= SUCCESS
    working, result = f"{working} against {SUCCESS}", "succeeds" if helped else "fails"
    play.tell("G14", medic, " tends ", patient, working=working, result=result, tone="good" if helped else "bad")
    if helped:
        heal_if_alive(patient, 1)


def _ask_patient(medic: Character, roll: Roll) -> tuple[Character, Roll]:
    plain = target_options(medic, ((one, (one, roll)) for one in patients(medic)), helping=True)
    helped = [
        variation(option, slot, accessory, (option.value[0], improved), option.detail)
        for slot, accessory, improved in improvements(medic.sheet, roll)
        for option in plain
    ]
    return medic.choose("G14", f"Whom does {medic.name} tend? {_chance(roll)}", plain + helped)
