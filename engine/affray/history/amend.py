"""`amend` replaces one action, and then plays the later actions again. docs/replay.md has a worked example.

In `amend 4 attack thug; roll 8 10; at 6 drop`, the first two lines replace action 4. The last line is a decision: it
says what to do with action 6, which could not otherwise be played again as it was.

This module only builds the record of the amend. The history changes when the table saves that record.
"""

import re
from collections.abc import Callable, Sequence
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from affray.base.errors import Overrulable, Refused, reason_of
from affray.base.text import join_words, quote_value
from affray.commands.lines import head_of, read_line
from affray.commands.wording import plain_line
from affray.fight.events import Told
from affray.fight.questions import Dice, Question
from affray.fight.state import Fight
from affray.history.records import Amended, Played, Player
from affray.history.reuse_answers import SAME, AnswerReuser, Original, leave_open, old_answers_of
from affray.history.run_action import perform, play_for, roller_for, wait_for
from affray.history.tree import Action, History
from affray.language.intent import OwnWords
from affray.language.scope import scope_of
from affray.language.tokens import QUOTED
from affray.ruleset.registry import load_rules, read_only_play

USAGE = "amend N LINE[; LINE...]"
DROP, FORCE = "drop", "force"
_LINE = re.compile(rf"(?:(?<![^\s,:;])(?:{QUOTED})|[^;])+")
"""Matches one line of an amend: the text up to a semicolon that is not in quotes."""
_DECISION = re.compile(r"at ([0-9]{1,9}) (.+)", re.IGNORECASE)
_NO_ANSWERS = Original([], None)


class Conflict(Struct, frozen=True):
    """An action that cannot be played again as it was, so that the GM must decide what to do with it."""

    number: int
    """The action's number."""
    problem: str
    """What is wrong, as words that follow "Action N"."""
    default_decision: str
    """The default decision, which `force amend` takes."""
    question: Question | None = None
    can_force: bool = False


class Amendment(Struct, frozen=True):
    """The result of an amend, before it is saved."""

    record: Amended
    conflicts: list[Conflict]
    fight: Fight
    """The fight as the amend would leave it."""
    replayed: list[tuple[Action | None, Played, Fight]]
    """For each new action: the old action that it replaces, if any, its record, and the fight after it."""
    warnings: list[str]
    """Warnings about the commands that the GM has newly typed."""


def amend(history: History, text: str, read_files: Callable[[str, Fight], str]) -> Amendment:
    """Work out an amend. Each conflict is listed in the result, and settled by its default decision.

    `text` is what follows the word `amend`. `read_files` replaces a file's name in a command with what the file holds.
    """
    first, _, rest = text.partition(" ")
    last = history.head.number
    if not (first.isascii() and first.isdigit() and len(first) < 10 and int(first) <= last):
        raise Refused(f"Say which action, from 0 for the set-up to {last}; the form is `{USAGE}`")
    lines: list[str] = []
    decisions: dict[int, list[str]] = {}
    play = read_only_play(history.fight_before(history.actions[int(first)]))
    for line in filter(None, map(str.strip, _LINE.findall(rest))):
        if at := _DECISION.fullmatch(line):
            if not int(first) <= int(at[1]) <= last:
                raise Refused(f"{quote_value(line)} must name an action that is played again, from {first} to {last}")
            decisions.setdefault(int(at[1]), []).append(at[2])
        else:
            lines.append(plain_line(line, play))
    if not lines:
        raise Refused(f"Say what to play in its place, or `drop`; the form is `{USAGE}`")
    return _Amender(history, decisions, read_files).amend(history.actions[int(first)], lines, f"amend {text}")


def put_first(history: History, command: str, by: Player | None = None, replies: Sequence[str] = ()) -> Amended:
    """Insert a command just before the unfinished action. It is refused if that action would change."""
    amender = _Amender(history, {}, lambda line, _: line, by)
    amendment = amender.amend(history.head, [command, *replies, SAME], command)
    if (
        amendment.fight.turn != history.head.fight.turn
        or amendment.record.actions[-1].answers[: len(history.head.answers)] != history.head.answers
    ):
        raise Refused("its dice, its target or its turn would change")
    *earlier, unfinished = amendment.record.actions
    return replace(amendment.record, actions=(*earlier, replace(unfinished, early=history.head.early)))


def refusal(conflicts: list[Conflict]) -> Overrulable:
    """Return the error for an amend with conflicts, which tells the GM how to settle the first one."""
    first, others = conflicts[0], sorted({conflict.number for conflict in conflicts} - {conflicts[0].number})
    more = f" (and {join_words(map(str, others), 'and', 6)} cannot be played again either)" if others else ""
    return Overrulable(
        f"Action {first.number} {first.problem}{more}. Add `; at {first.number} {first.default_decision}`"
    )


class _Amender:
    """Builds one amend, action by action."""

    def __init__(
        self,
        history: History,
        decisions: dict[int, list[str]],
        read_files: Callable[[str, Fight], str],
        by: Player | None = None,
    ) -> None:
        """`by` is the player who gives the new commands, if the GM does not."""
        self._by = by
        self._history = history
        self._rules = load_rules(history.header.encounter.rules)
        self._decisions = decisions
        """The GM's `at N LINE` decisions, by action number. Each is removed when it is used."""
        self._read_files = read_files
        self._fight = history.opening
        """The fight after the new actions so far."""
        self._drawn = history.head.drawn
        self._conflicts: list[Conflict] = []
        self._warnings: list[str] = []
        self._replayed: list[tuple[Action | None, Played, Fight]] = []

    def amend(self, action: Action, lines: list[str], command: str) -> Amendment:
        history = self._history
        self._fight = history.fight_before(action)
        self._replace(action, lines)
        for later in history.actions[action.number + 1 :]:
            self._play_again(later)
        for number, unused in self._decisions.items():
            if unused:
                raise Refused(f"Action {number} asks nothing that {quote_value(unused[0])} answers; leave it out")
        played = tuple(one for _, one, _ in self._replayed)
        record = Amended(history.length + 1, command, action.number, played, self._drawn)
        return Amendment(record, self._conflicts, self._fight, self._replayed, self._warnings)

    def _replace(self, action: Action, lines: list[str]) -> None:
        """Play the GM's lines in place of the action. Each line is a command, or an answer to the one before."""
        guides_autopilot = head_of(action.command, self._rules).verb == "autopilot" and self._is_a_step(lines[0])
        # `drop` alone drops the action. With more words after it, it is the command that drops an item.
        if action.number and ([line.lower() for line in lines] == [DROP] or self._use_decision(action, DROP)):
            self._drop(action)
            return
        if action.number == 0 or guides_autopilot:
            lines.insert(0, SAME)
        # The old answers go to the old command if it is kept, and otherwise to the first new one that asks anything.
        old_answers: Original | None = old_answers_of(self._history, action)
        keeps_old_command = any(line.lower() == SAME for line in lines) and (
            self._by is not None or not self._is_command(lines[0], acted=True)
        )
        while lines:
            line = lines.pop(0)
            is_old_command = line.lower() == SAME and old_answers is not None
            if not is_old_command and self._replayed and not self._is_command(line):
                raise Refused(
                    f"{quote_value(line)} answers no question of action {action.number}, and is not a command"
                )
            command = action.command if is_old_command else self._read_files(line, self._fight)
            reused = None
            if old_answers and (is_old_command or (not keeps_old_command and self._is_command(line, acted=True))):
                reused = old_answers
            # A command that is inserted before the old one must not use up the `same` that stands for the old one.
            split = len(lines)
            if keeps_old_command and old_answers and not is_old_command:
                split = [one.lower() for one in lines].index(SAME)
            held_back, lines[split:] = lines[split:], []
            by = action.by if is_old_command else self._by
            self._play(action, command, by, reused or _NO_ANSWERS, lines, changed=True, last=not held_back)
            lines += held_back
            old_answers = None if reused else old_answers

    def _play_again(self, action: Action) -> None:
        """Play a later action again with its old answers, or else record a conflict and drop the action."""
        if self._use_decision(action, DROP):
            self._drop(action)
            return
        forced, checkpoint = self._use_decision(action, FORCE), self._checkpoint()
        try:
            if self._advance_to_turn_of(action):
                old_answers = old_answers_of(self._history, action)
                command = self._with_names_as_now(action)
                if forced and not head_of(command, self._rules).forced:
                    command = f"force {command}"
                self._play(action, command, action.by, old_answers, [], changed=False)
                return
            # A `next` that ended a turn which no longer happens is dropped without asking the GM.
            problem = (
                "" if self._ends_a_turn(action) else f"was {self._whose_turn(action)}'s, who no longer has that turn"
            )
            conflict = Conflict(action.number, problem, DROP)
        except Refused as refused:
            conflict = Conflict(
                action.number,
                f"is now impossible: {reason_of(refused)}",
                DROP,
                can_force=isinstance(refused, Overrulable),
            )
            self._rewind(checkpoint)
        if conflict.problem:
            self._conflicts.append(conflict)
        self._drop(action)

    def _with_names_as_now(self, action: Action) -> str:
        """Foes are numbered as they are revealed, so after an amend the same name could mean another of them."""
        before = self._history.fight_before(action)
        pairs = zip(before.combatants, self._fight.combatants, strict=False)
        names = {old.name: new.name for old, new in pairs if old.kind == new.kind and old.name != new.name}
        if not (names and (before.former_names or self._fight.former_names)):
            return action.command
        play = play_for(before, action.by)
        line = read_line(plain_line(action.command, play), scope_of(play))
        changed = [part.text for part in line.parts() if part.by == "name" and part.text in names]
        if changed and isinstance(line.intent, OwnWords) and line.intent.named:
            raise Refused(f"{changed[0]} is now called {names[changed[0]]}")
        return str(line.renamed(names)) if changed else action.command

    def _advance_to_turn_of(self, action: Action) -> bool:
        """Bring the turn to whoever had it when the action was first played, and return whether that worked.

        The amend may have given someone a turn in between, as when they no longer fall. Such turns are passed, and each
        is a conflict unless the GM has decided `next`. An action that does not depend on the turn needs none of this.
        """
        before, parsed = self._history.fight_before(action), head_of(action.command, self._rules)
        if (
            before.turn is None
            or parsed.actor is not None
            or not (self._is_command(action.command, acted=True) or self._ends_a_turn(action))
        ):
            return True
        may_pass = self._fight.turn != before.turn and self._use_decision(action, "next")
        while (now := self._fight).turn != before.turn:
            is_up = before.turn in now.order and now.combatants[before.turn].state == "up"
            is_still_to_come = is_up and (
                now.round < before.round or (now.round == before.round and not now.has_passed(before.turn))
            )
            if not is_still_to_come:
                return False
            if not may_pass:
                name = "nobody" if now.turn is None else now.combatants[now.turn].name
                self._conflicts.append(
                    Conflict(action.number, f"now comes after a turn of {name}'s, which was never played", "next")
                )
            self._play(None, "next", None, _NO_ANSWERS, [], changed=False, last=False)
        return True

    def _play(
        self,
        action: Action | None,
        command: str,
        by: Player | None,
        old_answers: Original,
        lines: list[str],
        changed: bool,
        last: bool = True,
    ) -> None:
        """Play one command, and add it to the amend.

        `action` is the old action that the command replaces, or None for a turn that is passed. Questions are answered
        from the GM's `lines`, and then from the `old_answers`. `changed` is true for the action that the GM is
        amending, and false for the later ones. `last` is false if the command may not be left at an open question.
        """
        history, play = self._history, play_for(self._fight, by)
        # In an older save whose foes kept their numbers, the later actions name them by those.
        play.set_context(renumbers=play.context.renumbers and not history.head.fight.seen_as)
        # The latest action can be left at an open question, as it can in ordinary play.
        may_stay_open = last and action is history.head and (changed or action.asking)
        fallback_answer = partial(self._fallback_answer, action or history.head, lines, may_stay_open)
        roller = roller_for(play, history.header.seed, self._drawn, history.dice)
        play.answerer = reuser = AnswerReuser(play, old_answers, lines, roller, fallback_answer, changed)
        play.set_context(is_fresh=changed and (action is None or command != action.command))
        question = perform(play, command)
        if changed and action and command != action.command:
            self._warnings += play.warnings
        named = {word for event in play.events if isinstance(event, Told) for word in event.words}
        if not changed and not question:
            # A later action must not move to another target without the GM knowing.
            for one in reuser.unused:
                if one.target is not None and one.target not in named:
                    target = history.fight_before(action or history.head).combatants[one.target]
                    raise Refused(f"{target.name} is no longer a target")
        self._drawn = roller.drawn
        given, events = tuple(reuser.given), tuple(play.events)
        self._add(action, Played(history.length + 1, command, given, events, bool(question), by, wait_for(question)))

    def _fallback_answer(self, action: Action, lines: list[str], may_stay_open: bool, question: Question) -> str:
        """Answer a question that neither the GM's lines nor the old answers fit.

        The answer is the GM's decision for this action, if there is one. Otherwise the question is left open where that
        is allowed, or else it is a conflict and gets the default answer.
        """
        if decisions := self._decisions.get(action.number):
            return decisions.pop(0)
        if may_stay_open and not lines:
            return leave_open(question)
        if isinstance(question, Dice):
            self._conflicts.append(Conflict(action.number, f"needs other dice: {question.title}", "roll", question))
        else:
            self._conflicts.append(
                Conflict(action.number, f"needs an answer: {question.title}", question.advised().answer, question)
            )
        return self._conflicts[-1].default_decision

    def _drop(self, action: Action) -> None:
        """Replace the action with a note, so that the later actions keep their numbers."""
        note = f"note an amend dropped {quote_value(action.command)}, from {self._whose_turn(action)}'s turn"
        self._play(action, note, None, _NO_ANSWERS, [], changed=False, last=False)

    def _add(self, action: Action | None, played: Played) -> None:
        for event in played.events:
            self._fight = event.apply(self._fight)
        self._replayed.append((action, played, self._fight))

    def _checkpoint(self) -> tuple[Fight, int, int]:
        return self._fight, len(self._replayed), len(self._conflicts)

    def _rewind(self, checkpoint: tuple[Fight, int, int]) -> None:
        self._fight, replayed, conflicts = checkpoint
        del self._replayed[replayed:], self._conflicts[conflicts:]

    def _use_decision(self, action: Action, word: str) -> bool:
        """Return whether the GM decided `word` for this action, and use that decision up.

        `drop` also uses up the action's other decisions.
        """
        decisions = self._decisions.get(action.number, [])
        found = next((line for line in decisions if line.lower() == word), None)
        if found and word == DROP:
            decisions.clear()
        elif found:
            decisions.remove(found)
        return found is not None

    def _is_command(self, line: str, acted: bool = False) -> bool:
        """Return whether the line is a command. With `acted`, only a command that a combatant performs counts."""
        command = head_of(line, self._rules).action
        return command is not None and (command.acted or not acted)

    def _is_a_step(self, line: str) -> bool:
        """Return whether the line is one step of a turn, which the autopilot can take in place of its own."""
        parsed = head_of(line, self._rules)
        return self._is_command(line, acted=True) and parsed.actor is None and parsed.verb not in ("autopilot", "hold")

    def _ends_a_turn(self, action: Action) -> bool:
        return head_of(action.command, self._rules).verb == "next"

    def _whose_turn(self, action: Action) -> str:
        """Return the name of the combatant whose turn it was when the action was first played."""
        before = self._history.fight_before(action)
        return "nobody" if before.turn is None else before.combatants[before.turn].name
