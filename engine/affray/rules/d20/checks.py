"""Initiative, checks and first aid (R1, R2, R5)."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from affray.rules.d20.health import is_dying, stabilize
from affray.rules.d20.rolls import Edges, roll_d20, take_edge
from affray.rules.d20.sheet import STATS, Character, Sheet
from affray.ruleset import Check, FirstAid, Option, Tone, Trial, Word, Words

SHORT_STATS = {stat[:3]: stat for stat in STATS}
_FIRST_AID_DC = 10


class Effort(Struct, frozen=True):
    stat: str
    edges: Edges = ()
    kind: str = "check"
    """The kind of roll, for modifiers."""
    skill: str = ""
    is_against_magic: bool = False

    @property
    def name(self) -> str:
        return self.skill or self.stat


def initiative(who: Character) -> tuple[int, ...]:
    bonus = (who.sheet.dexterity, "DEX") if who.sheet.initiative is None else (who.sheet.initiative, "")
    _, total, working = roll_d20(who, "R1", "rolls initiative", [bonus], (), "initiative")
    who.play.tell("R1", who, " rolls initiative", working=working)
    return (-total,)


def make_check(
    who: Character, rule: str, effort: Effort, bonus: tuple[int, str], dc: int | None, *doing: Word[Sheet]
) -> int:
    """R2: a check succeeds if it reaches its DC. With no DC, the GM reads the total, which is returned."""
    verb = "saves with" if effort.kind == "save" else "checks"
    purpose = f"{verb} {effort.name}" + ("" if dc is None else f", needing {dc}")
    _, total, working = roll_d20(who, rule, purpose, [bonus], effort.edges, effort.kind, effort.stat[:3], effort.skill)
    if dc is None:
        who.play.tell(rule, who, *doing, working=working)
    else:
        tone: Tone = "good" if total >= dc else "bad"
        result = "succeeds" if total >= dc else "fails"
        who.play.tell(rule, who, *doing, working=f"{working} against DC {dc}", result=result, tone=tone)
    who.play.score(None if dc is None else total >= dc, total, "total")
    return total


def _modifier(who: Character, effort: Effort) -> tuple[int, str]:
    return who.sheet.modifier(effort.stat), effort.stat[:3].upper()


class D20Check(Check[Sheet, Effort]):
    rule, usual_answer, morale, search = "R2", "dc 10", "wis dc 10", "wis dc 12"
    wrestle = "str"

    def against_number(self, who: Character, trial: Trial[Sheet, Effort]) -> None:
        make_check(who, "R2", trial.way, self.bonus(who, trial.way), trial.difficulty, f" checks {trial.way.stat}")

    def bonus(self, who: Character, effort: Effort) -> tuple[int, str]:
        """Return what they add, and its name."""
        return _modifier(who, effort)

    def answer_to(self, rival: Character, challenge: Effort) -> Effort:
        """Return what they resist with, if nobody says."""
        return replace(challenge, edges=())

    def against_rival(self, who: Character, rival: Character, trial: Trial[Sheet, Effort]) -> None:
        """The higher total wins, and a tie goes to the rival (invented)."""
        mine, theirs = trial.way, trial.rival_way or Effort("")
        total, wins = (
            make_check(who, "R2", mine, self.bonus(who, mine), None, f" pits {mine.name} against ", rival),
            True,
        )
        if rival.state == "up":
            theirs = theirs if theirs.stat else replace(self.answer_to(rival, mine), edges=theirs.edges)
            bonus = self.bonus(rival, theirs)
            wins = total > make_check(rival, "R2", theirs, bonus, None, f" resists with {theirs.name}")
        who.play.score(wins)
        who.play.tell("R2", who if wins else rival, " wins the contest", tone="good")

    def read(self, who: Character, words: Words) -> Effort:
        return Effort(words.choice("a stat", STATS))

    def read_more(self, who: Character, words: Words, way: Effort) -> Effort | None:
        edge = take_edge(words)
        return replace(way, edges=way.edges + edge) if edge or words.take(["save", "saving throw"]) else None

    def read_rival(self, rival: Character, words: Words, way: Effort | None) -> Effort | None:
        if way is None and (stat := words.take([*STATS, *SHORT_STATS])):
            return Effort(SHORT_STATS[stat[:3]])
        return self.read_more(rival, words, way or Effort(""))

    def known_words(self, who: Character) -> Sequence[str]:
        return ("adv", "dis", *SHORT_STATS)

    def ask(self, who: Character) -> Effort:
        return who.choose("R2", f"Which stat does {who.name} check?", self.stat_options(who))

    def stat_options(self, who: Character) -> list[Option[Effort]]:
        options = []
        for edge in ("", "advantage", "disadvantage"):
            for stat, key in zip(STATS, "sdciwh", strict=True):
                effort, answer = Effort(stat, (edge,) if edge else ()), f"{stat[:3]} {edge[:3]}".strip()
                detail = f"{who.sheet.modifier(stat):+}"
                options.append(Option(answer, effort, stat.title(), key, detail, group=edge and f"with {edge}"))
        return options

    def difficulties(self, who: Character, way: Effort) -> list[Option[Trial[Sheet, Effort]]]:
        options: list[Option[Trial[Sheet, Effort]]] = [Option("open", Trial(way), "No DC", "o")]
        for dc in (*range(10, 30), *range(5, 10)):
            group = "lower DCs" if dc < 10 else "" if dc < 20 else "higher DCs"
            options.append(Option(f"dc {dc}", Trial(way, dc), f"DC {dc}", str(dc % 10), group=group))
        return options


class D20Aid(FirstAid[Sheet, Edges]):
    """R5: a wisdom check against 10 ends a dying hero's rolling."""

    rule = "R5"

    def read(self, actor: Character, target: Character, words: Words) -> Edges:
        return take_edge(words) + take_edge(words)

    def require(self, actor: Character, target: Character, way: Edges) -> None:
        actor.play.require(is_dying(target), f"{target.name} is not dying; `heal` restores hit points")

    def targets(self, actor: Character) -> list[Character]:
        return [one for one in super().targets(actor) if is_dying(one)]

    def resolve(self, actor: Character, target: Character, way: Edges) -> None:
        effort = Effort("wisdom", way, "aid")
        total = make_check(actor, "R5", effort, _modifier(actor, effort), _FIRST_AID_DC, " tends ", target)
        actor.play.score(total >= _FIRST_AID_DC)
        if total >= _FIRST_AID_DC and is_dying(target):
            stabilize(target)
