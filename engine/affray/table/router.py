"""Plays one line from the GM: as an answer, as a new action, or as a command of the table's own."""

import re
from collections.abc import Callable
from functools import partial

from affray.base.errors import NotUnderstood, Refused, reason_of
from affray.base.text import fold
from affray.commands.camp import CAMP
from affray.commands.lines import Head, head_of
from affray.commands.odds import command_odds
from affray.commands.turn import NEXT
from affray.commands.wording import plain_line
from affray.dice.seeded import DICE_MODES
from affray.fight.answers import ALL, exact_option
from affray.fight.odds import WORK_FOR_A_FIGURE
from affray.fight.questions import Choice
from affray.fight.state import Fight
from affray.history import amend, run_action
from affray.history.branches import branch_end
from affray.history.records import Amended, DiceChosen, Record
from affray.history.tree import History
from affray.language.words import Words
from affray.ruleset.registry import load_rules, read_only_play
from affray.table import proposals, seat_commands, take_backs
from affray.table.campaign import Mover
from affray.table.file_commands import keep_combatant, with_file_inlined, write_party
from affray.table.sitting import Sitting
from affray.views.branches import branch_lines
from affray.views.changes import changes_between
from affray.views.odds import odds_line

_MOVES_IN_THE_HISTORY = {"undo": History.undo, "redo": History.redo, "back": History.back, "cancel": History.cancel}


def answer_for_someone(history: History, line: str) -> tuple[int | None, str] | None:
    """Read `roll all`, or `NAME: ANSWER` while several are being asked. Return whom it is for, and the answer."""
    asked = run_action.everyone_asked(history, history.head)
    if asked and " ".join(line.lower().split()) == ALL:
        return None, ALL
    name, _, reply = line.rpartition(":")
    if not (name and asked and asked[0].spot[0]):
        return None
    try:
        who = Words(name).only_fighter(read_only_play(history.head.fight))
    except Refused:
        return None
    if any(one.who == who.id and one.question for one in asked):
        return who.id, reply.strip()
    return None


class Router:
    """Unless `allow_files` is true, no command may read or write a file."""

    def __init__(self, sitting: Sitting, mover: Mover, allow_files: bool) -> None:
        self.sitting = sitting
        """Where the table is, which `then` and `previous` change."""
        self.warnings: list[str] = []
        self._history, self._mover, self._allow_files = sitting.history, mover, allow_files
        self._rules = load_rules(self._history.head.fight.rules)

    def play(self, line: str) -> str:
        """Return a message for the GM, which may be empty."""
        if self._is_an_answer(line):
            return self._save(run_action.answer(self._history, line, self.warnings))
        is_talk = (command := head_of(line, self._rules).action) and command.does == "talk"
        if not is_talk and (named := answer_for_someone(self._history, line)):
            return self._save(run_action.answer(self._history, named[1], self.warnings, who=named[0]))
        line = plain_line(line, read_only_play(self._history.head.fight))
        head = head_of(line, self._rules)
        handlers = self._forcible(head.forced) | ({} if head.forced else self._handlers())
        if head.command and head.command.at_table and head.verb in handlers and not (head.actor or head.secret):
            return handlers[head.verb](Words(head.rest, head.command.usage))
        reminder = self._alias_reminder(line)
        return self._save(self._action(line, head), reminder)

    def _forcible(self, forced: bool) -> dict[str, Callable[[Words], str]]:
        return {
            verb: partial(run, forced)
            for verb, run in (("amend", self._amend), ("keep", self._keep), ("party", self._party))
        }

    def _handlers(self) -> dict[str, Callable[[Words], str]]:
        history, sitting = self._history, self.sitting

        def alone(run: Callable[[], str]) -> Callable[[Words], str]:
            def handler(words: Words) -> str:
                words.finish()
                return run()

            return handler

        def move(verb: str) -> str:
            return self._save(_MOVES_IN_THE_HISTORY[verb](history))

        return {
            **{verb: alone(partial(move, verb)) for verb in _MOVES_IN_THE_HISTORY},
            "dice": self._dice,
            "odds": self._odds,
            "branch": self._branch,
            "branches": alone(lambda: "\n".join(branch_lines(history))),
            "seat": self._seat,
            "unseat": self._unseat,
            "seats": alone(self._seats),
            "allow": alone(lambda: self._save(*take_backs.allow(history))),
            "deny": alone(partial(take_backs.deny, history)),
            "accept": lambda words: proposals.accept(sitting, words.rest(), self.warnings),
            "decline": lambda words: proposals.decline(sitting, words.rest()),
            "then": lambda words: self._go(partial(self._mover.go_on, typed=words.rest(unquote=False))),
            "previous": alone(partial(self._go, self._mover.go_back)),
        }

    def _save(self, record: Record | None, message: str = "") -> str:
        if record:
            self.sitting.commit(record)
        return message

    def _is_an_answer(self, line: str) -> bool:
        """Return whether the line is an answer exactly, which wins even if it starts like a command: `Dice Goblin`."""
        question = run_action.open_question(self._history, self._history.head)
        is_an_option = isinstance(question, Choice) and exact_option(line, question) is not None
        return is_an_option and line.lower() not in _MOVES_IN_THE_HISTORY

    def _alias_reminder(self, line: str) -> str:
        """Remind the GM if the line has a name that means a different combatant to the players."""
        fight = self._history.head.fight
        if not fight.seen_as:
            return ""
        words = re.split("[ ,:]", line)
        typed = {fold("".join(words[start : start + length])) for start in range(len(words)) for length in (1, 2, 3)}
        meant = (one for one in fight.seen_as if fold(one[2]) in typed)
        return "; ".join(f"Reminder: the players' {alias} is your {name}" for _, name, alias in meant)

    def _action(self, line: str, head: Head) -> Record:
        """Play the line as a new command, or as the answer to the open question."""
        history, command = self._history, head.action
        if not history.head.asking:
            return run_action.begin(history, self._read_files(line, history.head.fight), warnings=self.warnings)
        try:
            return run_action.answer(history, line, self.warnings)
        except Refused:
            if command is CAMP and not history.head.number:
                return self._skip_to_camp(line)
            if command is CAMP:
                raise Refused("A question is open; answer or `cancel` it first") from None
            if command is None or command.acted or command.run is NEXT.run or not history.head.number:
                raise
        return self._insert_before_open_question(line)

    def _skip_to_camp(self, line: str) -> Record:
        """C2: making camp takes the place of a set-up that is unfinished. Undo returns to that set-up."""
        history = self._history
        played = run_action.begin(history, line, fight=history.opening, warnings=self.warnings)
        return Amended(played.n, line, 0, (played,), history.head.drawn)

    def _insert_before_open_question(self, line: str) -> Record:
        """Insert a GM's command before the unfinished action, which keeps its dice."""
        history = self._history
        command = self._read_files(line, history.fight_without_open_action)
        if run_action.begin(history, command, fight=history.fight_without_open_action, warnings=self.warnings).asking:
            raise Refused("That asks a question of its own; answer or `cancel` the open one first")
        try:
            return amend.put_first(history, command)
        except Refused as refusal:
            raise Refused(f"The unfinished action could not go on ({reason_of(refusal)}); `cancel` it first") from None

    def what_if(self, typed: str, fight: Fight) -> str:
        """Check a command that a forecast is to try in that fight, and return it as a save would hold it."""
        line = self._read_files(plain_line(typed, read_only_play(fight)), fight)
        command = head_of(line, self._rules).command
        if command and command.at_table:
            raise Refused(f"`{command.verb}` changes nothing in the fight, so there is nothing to compare")
        run_action.begin(self._history, line, None, fight)
        return line

    def _read_files(self, line: str, fight: Fight) -> str:
        return with_file_inlined(line, fight, self._allow_files)

    def _require_files(self, to_do: str) -> None:
        if not self._allow_files:
            raise Refused(f"Only the user who hosts the table can {to_do}")

    def amendment(self, text: str) -> amend.Amendment:
        return amend.amend(self._history, text, self._read_files)

    def _amend(self, forced: bool, words: Words) -> str:
        amendment = self.amendment(words.rest(unquote=False))
        if amendment.conflicts and not forced:
            raise amend.refusal(amendment.conflicts)
        self.warnings += amendment.warnings
        changes = "; ".join(changes_between(self._history.head.fight, amendment.fight)) or "the result is the same"
        conflicts = [f"Action {one.number} {one.problem}, so: {one.default_decision}" for one in amendment.conflicts]
        return self._save(
            amendment.record, "\n".join([f"Amended action {amendment.record.first}: {changes}", *conflicts])
        )

    def _keep(self, forced: bool, words: Words) -> str:
        self._require_files("write a file")
        return keep_combatant(self._history.fight_without_open_action, words, replace=forced)

    def _party(self, forced: bool, words: Words) -> str:
        self._require_files("write a file")
        if len(words) > 1 and not words.peek_rest().lower().endswith(".toml"):
            advice = "For the party to act, type `party: COMMAND`. A file's name that has a space ends in `.toml`"
            raise NotUnderstood(f"`party` alone writes the heroes to a file. {advice}", words.peek())
        return write_party(self._history.head.fight, words.rest(unquote=False), replace=forced)

    def _go(self, move: Callable[..., tuple[Sitting, str]]) -> str:
        self._require_files("open another fight")
        self.sitting.check()
        self.sitting, message = move(self.sitting, warnings=self.warnings)
        return message

    def _dice(self, words: Words) -> str:
        mode = words.choice("a way to roll", DICE_MODES)
        words.finish()
        return self._save(DiceChosen(self._history.length + 1, mode))

    def _odds(self, words: Words) -> str:
        fight = self._history.fight_without_open_action
        line = plain_line(words.rest(unquote=False), read_only_play(fight))
        return odds_line(command_odds(fight, line, 5 * WORK_FOR_A_FIGURE), head_of(line, self._rules).verb)

    def _branch(self, words: Words) -> str:
        last = branch_end(self._history, words.number("which branch", 1, 10**9 - 1))
        words.finish()
        return self._save(self._history.move("branch", last), f"Back on that branch, at action {last.number}")

    def _seats(self) -> str:
        history = self._history
        seats = (f"{user}: {seat_commands.seat_text(seat, history.head.fight)}" for user, seat in history.seats.items())
        return "\n".join(seats) or "Nobody has a seat but the GM"

    def _seat(self, words: Words) -> str:
        seat = seat_commands.seat(self._history, words)
        words.finish()
        return self._save(seat, f"{seat.user}: {seat_commands.seat_text(seat, self._history.head.fight)}")

    def _unseat(self, words: Words) -> str:
        seat = seat_commands.unseat(self._history, words)
        words.finish()
        return self._save(seat, f"{seat.user} has no seat now")
