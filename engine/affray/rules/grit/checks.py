"""Initiative, checks and first aid (G2, G3, G14)."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.grit.accessories import accessory_words, heading, improved_by, improvements, names_for, variation
from affray.rules.grit.rolls import SUCCESS, Roll, make, stat_roll, succeeds
from affray.rules.grit.sheet import STATS, Character, Sheet, Stat
from affray.ruleset import Check, FirstAid, Option, Trial, Variation, Words, heal

_CHART = ("perfect", "success", "partial success (high)", "partial success (low)", "failure", "critical failure")


def initiative(who: Character) -> tuple[int, ...]:
    """G3: the lowest DEFT roll goes first, and on a tie the smaller die."""
    total, working = make(who, "G3", "rolls initiative", stat_roll(who, "deft", "initiative"))
    who.play.tell("G3", who, " rolls initiative", working=working)
    return total, who.sheet.deft


class Effort(Struct, frozen=True):
    stat: Stat
    accessory: str | None = None
    asks_difficulty: bool = False


class GritCheck(Check[Sheet, Effort]):
    """G2: one stat is read from the chart, unless the GM sets a number or an opponent (invented)."""

    rule, usual_answer, morale, search = "G2", f"need {SUCCESS}", "wits", "wits"
    wrestle = "grit"
    difficulty_word, difficulty_means, difficulty_range = "need", "the highest roll that succeeds", (1, 10)

    def against_number(self, who: Character, trial: Trial[Sheet, Effort]) -> None:
        total, working = make(who, "G2", "makes a check", _check_roll(who, trial))
        passed, result = total <= (trial.difficulty or SUCCESS), _CHART[min(max(total, 1), len(_CHART)) - 1]
        if trial.difficulty:
            working, result = f"{working} against {trial.difficulty}", "succeeds" if passed else "fails"
        who.play.score(passed, total, "total")
        tell = partial(who.play.tell, critical=result in (_CHART[0], _CHART[-1]))
        tell("G2", who, " makes a check", working=working, result=result, tone="good" if passed else "bad")

    def against_rival(self, who: Character, rival: Character, trial: Trial[Sheet, Effort]) -> None:
        """The lower roll wins, and a tie goes as it does for a defense."""
        play, held = who.play, False
        total, working = make(who, "G2", "makes a check", _check_roll(who, trial))
        play.tell("G2", who, " challenges ", rival, working=working)
        if rival.state == "up":
            stat = (trial.rival_way or trial.way).stat
            theirs, working = make(rival, "G2", "resists", stat_roll(rival, stat, "check"))
            held = theirs < total or (theirs == total and play.house_rule("ties") == "defender")
            play.tell("G2", rival, " resists", working=f"{working} against {total}")
        play.score(not held)
        play.tell("G2", rival if held else who, " wins the contest", tone="good")

    def read(self, who: Character, words: Words) -> Effort:
        return Effort(words.choice("a stat", STATS))

    def read_more(self, who: Character, words: Words, way: Effort) -> Effort | None:
        word = None if way.accessory else words.take(accessory_words(who))
        return replace(way, accessory=word) if word else None

    def read_rival(self, rival: Character, words: Words, way: Effort | None) -> Effort | None:
        stat = None if way else words.take(STATS)
        return Effort(stat) if stat else None

    def known_words(self, who: Character) -> Sequence[str]:
        return [*accessory_words(who), *STATS]

    def ask(self, who: Character) -> Effort:
        options = []
        for stat in STATS:
            roll = _check_roll(who, Trial(Effort(stat)))
            plain = Option(stat, Effort(stat), stat.upper(), stat[0], _needing(roll))
            opposed = replace(plain, answer=f"{stat} vs", value=Effort(stat, None, True), detail=str(roll))
            helped = [
                variation(who, slot, plain, Effort(stat, slot), _needing(one)) for slot, one in improvements(who, roll)
            ]
            options += [self.with_odds(who, plain), replace(opposed, group="difficulty or opponent")]
            options += [self.with_odds(who, one) for one in helped]
        return who.choose("G2", f"Which stat does {who.name} check?", options)

    def difficulties(self, who: Character, way: Effort) -> list[Option[Trial[Sheet, Effort]]]:
        needs = range(1, 7) if way.asks_difficulty else ()
        return [Option(f"need {n}", Trial(way, n), f"{n} or less", str(n), aliases=(str(n),)) for n in needs]

    def title(self, who: Character, way: Effort) -> str:
        return f"What must {stat_roll(who, way.stat, 'check')} roll?"


def _check_roll(who: Character, trial: Trial[Sheet, Effort]) -> Roll:
    """G18: a `noncombat` accessory does not help in the combat step, or against an enemy."""
    in_combat = trial.step == "combat" or (trial.rival and not trial.rival.is_ally_of(who))
    kinds = ("check",) if in_combat else ("check", "noncombat")
    return improved_by(who, trial.way.accessory, stat_roll(who, trial.way.stat, *kinds))


def _needing(roll: Roll) -> str:
    return f"{roll}, needing {SUCCESS} or less"


class GritAid(FirstAid[Sheet, Roll]):
    rule = "G14"

    def resolve(self, actor: Character, target: Character, way: Roll) -> None:
        """G14: a WITS success makes the patient's GRIT one class better."""
        if succeeds(actor, "G14", "gives first aid", way, " tends ", target):
            heal(target, 1, actor)

    def read(self, actor: Character, target: Character, words: Words) -> Roll:
        roll = improved_by(actor, words.take(accessory_words(actor)), _aid_roll(actor))
        words.finish(accessory_words(actor))
        return roll

    def title(self, actor: Character) -> str:
        return f"{super().title(actor)} {_needing(_aid_roll(actor))}"

    def variations(self, actor: Character, targets: Sequence[Character]) -> list[Variation[Sheet]]:
        slots = (slot for slot, _ in improvements(actor, _aid_roll(actor)))
        return [Variation(names_for(actor, slot), heading(actor, slot)) for slot in slots]


def _aid_roll(medic: Character) -> Roll:
    return stat_roll(medic, "wits", "aid") if medic.play.is_fighting else stat_roll(medic, "wits", "aid", "noncombat")
