"""What a line given to a table comes to: a record to write, or news, or both. Nothing here changes the fight."""

import re

from affray.base.errors import Refused
from affray.base.text import fold
from affray.commands.actor_names import with_actor_quoted
from affray.commands.dispatch import TABLE_COMMANDS, commands_of, parse
from affray.commands.odds import command_odds
from affray.fight.answers import exact_option
from affray.fight.dice import DICE_MODES
from affray.fight.odds import WORK_FOR_A_FIGURE
from affray.fight.questions import Choice
from affray.fight.state import Fight
from affray.history import amend, run_action
from affray.history.branches import tip
from affray.history.records import DiceChosen, Record
from affray.history.tree import History
from affray.ruleset.registry import load_rules, read_only_play
from affray.ruleset.words import Words
from affray.table import seat_commands
from affray.table.file_commands import with_roster_read, write_party
from affray.views.amend import outcome
from affray.views.branches import branch_lines
from affray.views.odds import odds_line

Result = tuple[Record | None, str]

# `Odds: attack` is a combatant called Odds.
_DIRECTION = re.compile("(?P<force>force )?(?P<verb>[a-z]+)(?: (?P<rest>[^:].*))?", re.IGNORECASE)


class Router:
    """For the GM. Without `files`, no command may read or write one."""

    def __init__(self, history: History, files: bool) -> None:
        self._history = history
        self._files = files
        self.warnings: list[str] = []

    def result_of(self, line: str) -> Result:
        if self._names_an_answer(line):
            return run_action.answer(self._history, line, self.warnings), ""
        line = with_actor_quoted(line, read_only_play(self._history.head.fight)) if ":" in line else line
        said = _DIRECTION.fullmatch(line)
        verb, rest, forced = (
            (said["verb"].lower(), said["rest"] or "", bool(said["force"])) if said else ("", "", False)
        )
        if verb == "party" and ":" not in rest:
            if not self._files:
                raise Refused("Only the user who hosts the table can write a file")
            return None, write_party(self._history.head.fight, rest, replace=forced)
        if verb == "amend":
            return self._amend(rest, forced)
        if verb == "odds" and not forced:
            fight = self._history.settled
            rest = with_actor_quoted(rest, read_only_play(fight))
            return None, odds_line(
                command_odds(fight, rest, 5 * WORK_FOR_A_FIGURE), parse(rest, load_rules(fight.rules)).verb
            )
        if verb in TABLE_COMMANDS and verb not in ("force", "party") and not forced:
            words = Words(rest, TABLE_COMMANDS[verb][0])
            result = self._of_the_table(verb, words)
            words.finish()
            return result
        return self._play(line), self._other_meaning(line)

    def _names_an_answer(self, line: str) -> bool:
        """`Dice Goblin` and `Back Stabber` are targets, though each begins with a command of the table's."""
        verb, _, rest = line.lower().partition(" ")
        if not (self._history.head.asking and rest and verb in TABLE_COMMANDS):
            return False
        question = run_action.open_question(self._history, self._history.head)
        return isinstance(question, Choice) and exact_option(line, question) is not None

    def _other_meaning(self, line: str) -> str:
        """The GM may have typed a name as a player called it out."""
        fight = self._history.head.fight
        if not fight.seen_as:
            return ""
        words = re.split("[ ,:]", line)
        typed = {fold("".join(words[start : start + length])) for start in range(len(words)) for length in (1, 2, 3)}
        meant = (one for one in fight.seen_as if fold(one[2]) in typed)
        return "; ".join(f"Mind: the players' {alias} is your {name}" for _, name, alias in meant)

    def amendment(self, text: str) -> amend.Amendment:
        return amend.amend(self._history, text, self._prepared)

    def _play(self, line: str) -> Record:
        history = self._history
        if not history.head.asking:
            return run_action.begin(history, self._prepared(line, history.head.fight), warnings=self.warnings)
        try:
            return run_action.answer(history, line, self.warnings)
        except Refused:
            rules = load_rules(history.head.fight.rules)
            parsed = parse(line, rules)
            command = commands_of(rules).get(parsed.verb)
            if command is None or command.acted or command.verb == "next" or not history.head.number:
                raise
        return self._ahead_of_the_question(line)

    def _ahead_of_the_question(self, line: str) -> Record:
        """A GM's command need not wait: it goes in before the unfinished action, which keeps its dice."""
        history = self._history
        prepared = self._prepared(line, history.settled)
        if run_action.begin(history, prepared, fight=history.settled, warnings=self.warnings).asking:
            raise Refused("That asks a question of its own; answer or `cancel` the open one first")
        try:
            return amend.put_first(history, prepared)
        except Refused as refusal:
            raise Refused(
                f"The unfinished action could not go on ({getattr(refusal, 'reason', refusal)}); `cancel` it first"
            ) from None

    def _amend(self, text: str, forced: bool) -> Result:
        amendment = self.amendment(text)
        if amendment.conflicts and not forced:
            raise amend.refusal(amendment.conflicts)
        self.warnings += amendment.warnings
        changes = "; ".join(outcome(self._history.head.fight, amendment.fight)) or "the fight stands as it did"
        settled = [f"Action {one.number} {one.problem}, so: {one.otherwise}" for one in amendment.conflicts]
        return amendment.record, "\n".join([f"Amended action {amendment.record.first}: {changes}", *settled])

    def _of_the_table(self, verb: str, words: Words) -> Result:
        history = self._history
        fight = history.head.fight
        if verb == "dice":
            return DiceChosen(history.length + 1, words.choice("a way to roll", DICE_MODES)), ""
        if verb == "branches":
            return None, "\n".join(branch_lines(history))
        if verb == "branch":
            last = tip(history, words.number("which branch", 1, 10**9 - 1))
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

    def _prepared(self, line: str, fight: Fight) -> str:
        return with_roster_read(line, fight, self._files)
