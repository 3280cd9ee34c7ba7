"""`amend`: one action is replaced, and those after it are played again. Nothing here changes the history."""

import re
from collections.abc import Callable
from functools import partial

from msgspec import Struct

from affray.base.errors import Overrulable, Refused
from affray.base.text import listing, shown
from affray.commands.actor_names import with_actor_quoted
from affray.commands.dispatch import commands_of, parse
from affray.fight.events import Told
from affray.fight.questions import Dice, Question
from affray.fight.state import Fight
from affray.history.records import Amended, Played, Player
from affray.history.reuse_answers import SAME, AnswerReuser, Original, leave_open, original
from affray.history.run_action import perform, play_for, roller_for
from affray.history.tree import Action, History
from affray.ruleset.registry import load_rules, read_only_play
from affray.ruleset.words import QUOTED

USAGE = "amend N LINE[; LINE...]"
DROP, FORCE = "drop", "force"
_LINE = re.compile(rf"(?:(?<![^\s,:;])(?:{QUOTED})|[^;])+")
_AT = re.compile(r"at ([0-9]{1,9}) (.+)", re.IGNORECASE)
_NOTHING = Original([], None)


class Conflict(Struct, frozen=True):
    """What the GM must decide before an amend can stand."""

    number: int
    problem: str
    otherwise: str
    """The line for that action which a forced amend takes."""
    question: Question | None = None
    can_force: bool = False


class Amendment(Struct, frozen=True):
    record: Amended
    conflicts: list[Conflict]
    fight: Fight
    retold: list[tuple[Action | None, Played, Fight]]
    """Each new action, after the one that it replaces, with the fight that it leaves."""
    warnings: list[str]
    """About the commands that the GM has newly typed."""


def amend(history: History, text: str, prepared: Callable[[str, Fight], str]) -> Amendment:
    """`text` follows the verb, and `prepared` reads any file that a line names. Snags are settled as if forced."""
    typed, _, rest = text.partition(" ")
    last = history.head.number
    if not (typed.isascii() and typed.isdigit() and len(typed) < 10 and int(typed) <= last):
        raise Refused(f"Say which action, from 0 for the set-up to {last}; the form is `{USAGE}`")
    lines: list[str] = []
    rulings: dict[int, list[str]] = {}
    play = read_only_play(history.fight_before(history.line[int(typed)]))
    for line in filter(None, map(str.strip, _LINE.findall(rest))):
        if at := _AT.fullmatch(line):
            if not int(typed) <= int(at[1]) <= last:
                raise Refused(f"{shown(line)} is about no action that is played again; those are {typed} to {last}")
            rulings.setdefault(int(at[1]), []).append(at[2])
        else:
            lines.append(with_actor_quoted(line, play))
    if not lines:
        raise Refused(f"Say what to play in its place, or `drop`; the form is `{USAGE}`")
    return _Amender(history, rulings, prepared).amend(history.line[int(typed)], lines, f"amend {text}")


def put_first(history: History, command: str) -> Amended:
    """A whole command, played just before the unfinished action."""
    amender = _Amender(history, {}, lambda line, _: line)
    amendment = amender.amend(history.head, [command, SAME], command)
    if (
        amendment.fight.turn != history.head.fight.turn
        or amendment.record.actions[-1].answers[: len(history.head.answers)] != history.head.answers
    ):
        raise Refused("its dice, its target or its turn would change")
    return amendment.record


def refusal(conflicts: list[Conflict]) -> Overrulable:
    first, others = conflicts[0], sorted({conflict.number for conflict in conflicts} - {conflicts[0].number})
    more = f" (and {listing(map(str, others), 'and', 6)} cannot stand either)" if others else ""
    return Overrulable(f"Action {first.number} {first.problem}{more}. Add `; at {first.number} {first.otherwise}`")


class _Amender:
    def __init__(self, history: History, rulings: dict[int, list[str]], prepared: Callable[[str, Fight], str]) -> None:
        self._history = history
        self._rules = load_rules(history.header.encounter.rules)
        self._rulings = rulings
        self._prepared = prepared
        self._fight = history.opening
        self._drawn = history.head.drawn
        self._conflicts: list[Conflict] = []
        self._warnings: list[str] = []
        self._retold: list[tuple[Action | None, Played, Fight]] = []

    def amend(self, action: Action, lines: list[str], command: str) -> Amendment:
        history = self._history
        self._fight = history.fight_before(action)
        self._replace(action, lines)
        for later in history.line[action.number + 1 :]:
            self._play_again(later)
        for number, unused in self._rulings.items():
            if unused:
                raise Refused(f"Action {number} asks nothing that {shown(unused[0])} answers; leave it out")
        played = tuple(one for _, one, _ in self._retold)
        record = Amended(history.length + 1, command, action.number, played, self._drawn)
        return Amendment(record, self._conflicts, self._fight, self._retold, self._warnings)

    def _replace(self, action: Action, lines: list[str]) -> None:
        steers = parse(action.command, self._rules).verb == "autopilot" and self._is_a_step(lines[0])
        # `drop` alone is amend's own word, though with a thing after it, it is also a command.
        if action.number and ([line.lower() for line in lines] == [DROP] or self._ruled(action, DROP)):
            self._drop(action)
            return
        if action.number == 0 or steers:
            lines.insert(0, SAME)
        # The old answers go to the old command if it is kept, and otherwise to the first new one that asks anything.
        was: Original | None = original(self._history, action)
        kept = any(line.lower() == SAME for line in lines) and not self._is_command(lines[0], acted=True)
        while lines:
            line = lines.pop(0)
            same = line.lower() == SAME and was is not None
            if not same and self._retold and not self._is_command(line):
                raise Refused(f"{shown(line)} answers no question of action {action.number}, and is no command")
            command = action.command if same else self._prepared(line, self._fight)
            own = was if was and (same or (not kept and self._is_command(line, acted=True))) else None
            # A command that is put in ahead of the old one must not take the `same` that stands for it.
            split = [one.lower() for one in lines].index(SAME) if kept and was and not same else len(lines)
            held, lines[split:] = lines[split:], []
            self._take(
                action, command, action.by if same else None, own or _NOTHING, lines, changed=True, last=not held
            )
            lines += held
            was = None if own else was

    def _play_again(self, action: Action) -> None:
        if self._ruled(action, DROP):
            self._drop(action)
            return
        forced, mark = self._ruled(action, FORCE), self._mark()
        try:
            if self._is_their_turn(action):
                was = original(self._history, action)
                self._take(
                    action,
                    "force " * (forced and not parse(action.command, self._rules).forced) + action.command,
                    action.by,
                    was,
                    [],
                    changed=False,
                )
                return
            problem = "" if self._ends_a_turn(action) else f"was {self._holder(action)}'s, who no longer has that turn"
            conflict = Conflict(action.number, problem, DROP)
        except Refused as refused:
            reason = refused.reason if isinstance(refused, Overrulable) else str(refused)
            conflict = Conflict(
                action.number, f"is now impossible: {reason}", DROP, can_force=isinstance(refused, Overrulable)
            )
            self._rewind(mark)
        self._conflicts += [conflict] * bool(conflict.problem)
        self._drop(action)

    def _is_their_turn(self, action: Action) -> bool:
        """Whether whoever had the turn for it has it now, once any turns that have newly come before it are passed."""
        then, parsed = self._history.fight_before(action), parse(action.command, self._rules)
        if (
            then.turn is None
            or parsed.actor is not None
            or not (self._is_command(action.command, acted=True) or self._ends_a_turn(action))
        ):
            return True
        may_pass = self._fight.turn != then.turn and self._ruled(action, "next")
        while (now := self._fight).turn != then.turn:
            is_up = then.turn in now.order and now.combatants[then.turn].state == "up"
            if not (is_up and (now.round < then.round or (now.round == then.round and not now.has_passed(then.turn)))):
                return False
            if not may_pass:
                name = "nobody" if now.turn is None else now.combatants[now.turn].name
                self._conflicts.append(
                    Conflict(action.number, f"now comes after a turn of {name}'s, which was never played", "next")
                )
            self._take(None, "next", None, _NOTHING, [], changed=False, last=False)
        return True

    def _take(
        self,
        action: Action | None,
        command: str,
        by: Player | None,
        was: Original,
        lines: list[str],
        changed: bool,
        last: bool = True,
    ) -> None:
        history, play = self._history, play_for(self._fight, by)
        # The latest action can simply be left at a question, as in play.
        may_stop = last and action is history.head and (changed or action.asking)
        stuck = partial(self._stuck, action or history.head, lines, may_stop)
        roller = roller_for(play, history.header.seed, self._drawn, history.dice)
        play.answerer = reuser = AnswerReuser(play, was, lines, roller, stuck, changed)
        question = perform(play, command)
        if changed and action and command != action.command:
            self._warnings += play.warnings
        named = {word for event in play.events if isinstance(event, Told) for word in event.words}
        for one in reuser.unused if not (changed or question) else ():
            if one.target is not None and one.target not in named:
                raise Refused(
                    f"{history.fight_before(action or history.head).combatants[one.target].name} is no longer a target"
                )
        self._drawn = roller.drawn
        self._keep(
            action, Played(history.length + 1, command, tuple(reuser.given), tuple(play.events), bool(question), by)
        )

    def _stuck(self, action: Action, lines: list[str], may_stop: bool, question: Question) -> str:
        if ruled := self._rulings.get(action.number):
            return ruled.pop(0)
        if may_stop and not lines:
            return leave_open(question)
        if isinstance(question, Dice):
            self._conflicts.append(Conflict(action.number, f"needs other dice: {question.title}", "roll", question))
        else:
            self._conflicts.append(
                Conflict(action.number, f"needs an answer: {question.title}", question.advised().answer, question)
            )
        return self._conflicts[-1].otherwise

    def _drop(self, action: Action) -> None:
        """A note keeps its number, so that the later actions keep theirs."""
        note = f"note an amend dropped {shown(action.command)}, from {self._holder(action)}'s turn"
        self._take(action, note, None, _NOTHING, [], changed=False, last=False)

    def _keep(self, action: Action | None, played: Played) -> None:
        for event in played.events:
            self._fight = event.apply(self._fight)
        self._retold.append((action, played, self._fight))

    def _mark(self) -> tuple[Fight, int, int]:
        return self._fight, len(self._retold), len(self._conflicts)

    def _rewind(self, mark: tuple[Fight, int, int]) -> None:
        self._fight, retold, conflicts = mark
        del self._retold[retold:], self._conflicts[conflicts:]

    def _ruled(self, action: Action, word: str) -> bool:
        ruled = self._rulings.get(action.number, [])
        found = next((line for line in ruled if line.lower() == word), None)
        if found and word == DROP:
            ruled.clear()
        elif found:
            ruled.remove(found)
        return found is not None

    def _is_command(self, line: str, acted: bool = False) -> bool:
        command = commands_of(self._rules).get(parse(line, self._rules).verb)
        return command is not None and (command.acted or not acted)

    def _is_a_step(self, line: str) -> bool:
        """Of a turn, so that the autopilot can take it in place of its own, and still finish the turn."""
        parsed = parse(line, self._rules)
        return self._is_command(line, acted=True) and parsed.actor is None and parsed.verb not in ("autopilot", "hold")

    def _ends_a_turn(self, action: Action) -> bool:
        return parse(action.command, self._rules).verb == "next"

    def _holder(self, action: Action) -> str:
        then = self._history.fight_before(action)
        return "nobody" if then.turn is None else then.combatants[then.turn].name
