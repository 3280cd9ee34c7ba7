"""Decides what a GM's line means: a record to save, a message to show, or both. Nothing here changes the fight."""

import re

from affray.base.errors import Refused, reason_of
from affray.base.text import fold
from affray.commands.actor_names import with_actor_quoted
from affray.commands.camp import CAMP
from affray.commands.dispatch import CAMPAIGN_COMMANDS, TABLE_COMMANDS, commands_of, parse, table_commands_of
from affray.commands.odds import command_odds
from affray.dice.seeded import DICE_MODES
from affray.fight.answers import exact_option
from affray.fight.odds import WORK_FOR_A_FIGURE
from affray.fight.questions import Choice
from affray.fight.state import Fight
from affray.history import amend, run_action
from affray.history.branches import branch_end
from affray.history.records import Amended, DiceChosen, Record
from affray.history.tree import History
from affray.language.words import Words
from affray.ruleset.registry import load_rules, read_only_play
from affray.table import seat_commands, take_backs
from affray.table.file_commands import keep_combatant, with_file_inlined, write_party
from affray.views.branches import branch_lines
from affray.views.changes import changes_between
from affray.views.odds import odds_line

Result = tuple[Record | None, str]
"""The record to save, if any, and a message for the GM, which may be empty."""

# A word before a colon is not a verb: `Odds: attack` is an attack by a combatant called Odds.
_VERB_AND_REST = re.compile("(?P<force>force )?(?P<verb>[a-z]+)(?: (?P<rest>[^:].*))?", re.IGNORECASE)


class Router:
    """Routes one line from the GM. Unless `allow_files` is true, no command may read or write a file."""

    def __init__(self, history: History, allow_files: bool) -> None:
        self._history = history
        self._allow_files = allow_files
        self.warnings: list[str] = []

    def campaign_command(self, line: str) -> tuple[str, str] | None:
        """Return the verb and the rest of a line that may take several records, or another save."""
        match, head = _VERB_AND_REST.fullmatch(line), self._history.head
        verb = match["verb"].lower() if match and not match["force"] else ""
        if not match or verb not in CAMPAIGN_COMMANDS or verb in commands_of(load_rules(head.fight.rules)):
            return None
        question = run_action.open_question(self._history, head)
        if isinstance(question, Choice) and exact_option(line, question) is not None:
            return None
        if ":" in line and with_actor_quoted(line, read_only_play(head.fight)) != line:
            return None
        return verb, match["rest"] or ""

    def result_of(self, line: str) -> Result:
        if self._names_an_answer(line):
            return run_action.answer(self._history, line, self.warnings), ""
        line = with_actor_quoted(line, read_only_play(self._history.head.fight)) if ":" in line else line
        match = _VERB_AND_REST.fullmatch(line)
        verb, rest, forced = "", "", False
        if match:
            verb, rest, forced = match["verb"].lower(), match["rest"] or "", bool(match["force"])
        if verb == "party" and ":" not in rest:
            if not self._allow_files:
                raise Refused("Only the user who hosts the table can write a file")
            return None, write_party(self._history.head.fight, rest, replace=forced)
        if verb not in table_commands_of(load_rules(self._history.head.fight.rules)):
            return self._play(line), self._alias_reminder(line)
        if verb == "keep":
            if not self._allow_files:
                raise Refused("Only the user who hosts the table can write a file")
            return None, keep_combatant(self._history.fight_without_open_action, rest, replace=forced)
        if verb == "amend":
            return self._amend(rest, forced)
        if verb == "odds" and not forced:
            fight = self._history.fight_without_open_action
            rest = with_actor_quoted(rest, read_only_play(fight))
            return None, odds_line(
                command_odds(fight, rest, 5 * WORK_FOR_A_FIGURE), parse(rest, load_rules(fight.rules)).verb
            )
        if verb not in ("force", "party", *CAMPAIGN_COMMANDS) and not forced:
            words = Words(rest, TABLE_COMMANDS[verb][0])
            result = self._table_command(verb, words)
            words.finish()
            return result
        return self._play(line), self._alias_reminder(line)

    def _names_an_answer(self, line: str) -> bool:
        """Return whether the line is an answer that starts like a table command, as `Dice Goblin` does."""
        verb, _, rest = line.lower().partition(" ")
        if not (self._history.head.asking and rest and verb in TABLE_COMMANDS):
            return False
        question = run_action.open_question(self._history, self._history.head)
        return isinstance(question, Choice) and exact_option(line, question) is not None

    def _alias_reminder(self, line: str) -> str:
        """Remind the GM if the line has a name that means a different combatant to the players."""
        fight = self._history.head.fight
        if not fight.seen_as:
            return ""
        words = re.split("[ ,:]", line)
        typed = {fold("".join(words[start : start + length])) for start in range(len(words)) for length in (1, 2, 3)}
        meant = (one for one in fight.seen_as if fold(one[2]) in typed)
        return "; ".join(f"Reminder: the players' {alias} is your {name}" for _, name, alias in meant)

    def amendment(self, text: str) -> amend.Amendment:
        return amend.amend(self._history, text, self._read_files)

    def _play(self, line: str) -> Record:
        """Play the line as a new command, or as the answer to the open question."""
        history = self._history
        if not history.head.asking:
            return run_action.begin(history, self._read_files(line, history.head.fight), warnings=self.warnings)
        try:
            return run_action.answer(history, line, self.warnings)
        except Refused:
            rules = load_rules(history.head.fight.rules)
            parsed = parse(line, rules)
            command = commands_of(rules).get(parsed.verb)
            if command is CAMP and not history.head.fight.round:
                return self._skip_to_camp(line)
            if command is CAMP:
                raise Refused("A question is open; answer or `cancel` it first") from None
            if command is None or command.acted or command.verb == "next" or not history.head.number:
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

    def _amend(self, text: str, forced: bool) -> Result:
        amendment = self.amendment(text)
        if amendment.conflicts and not forced:
            raise amend.refusal(amendment.conflicts)
        self.warnings += amendment.warnings
        changes = "; ".join(changes_between(self._history.head.fight, amendment.fight)) or "the result is the same"
        conflicts = [f"Action {one.number} {one.problem}, so: {one.default_decision}" for one in amendment.conflicts]
        return amendment.record, "\n".join([f"Amended action {amendment.record.first}: {changes}", *conflicts])

    def _table_command(self, verb: str, words: Words) -> Result:
        history = self._history
        fight = history.head.fight
        if verb == "dice":
            return DiceChosen(history.length + 1, words.choice("a way to roll", DICE_MODES)), ""
        if verb in ("allow", "deny"):
            words.finish()
            return take_backs.allow(history) if verb == "allow" else (None, take_backs.deny(history))
        if verb == "branches":
            return None, "\n".join(branch_lines(history))
        if verb == "branch":
            last = branch_end(history, words.number("which branch", 1, 10**9 - 1))
            return history.move("branch", last), f"Back on that branch, at action {last.number}"
        if verb == "seats":
            seats = (f"{user}: {seat_commands.seat_text(seat, fight)}" for user, seat in history.seats.items())
            return None, "\n".join(seats) or "Nobody has a seat but the GM"
        if verb == "seat":
            seat = seat_commands.seat(history, words)
            return seat, f"{seat.user}: {seat_commands.seat_text(seat, fight)}"
        if verb == "unseat":
            seat = seat_commands.unseat(history, words)
            return seat, f"{seat.user} has no seat now"
        return {"undo": history.undo, "redo": history.redo, "back": history.back, "cancel": history.cancel}[verb](), ""

    def _read_files(self, line: str, fight: Fight) -> str:
        return with_file_inlined(line, fight, self._allow_files)
