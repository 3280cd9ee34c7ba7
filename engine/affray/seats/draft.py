"""With no turns, a player need not wait for another's question. Their choices are held here until they are whole.

Once a draft has all its answers, it is played before the action whose question is open.
"""

from msgspec import Struct

from affray.base.errors import Refused
from affray.fight.questions import Question
from affray.history import amend, run_action
from affray.history.records import Player
from affray.table.table import Table, commit, history_of


class Draft(Struct, frozen=True):
    """It is in no save, since nothing has happened yet."""

    by: Player
    command: str
    replies: tuple[str, ...] = ()

    def question(self, table: Table) -> Question | None:
        return run_action.question_after(history_of(table), self.command, self.by, self.replies)

    def played(self, table: Table) -> "Draft | None":
        """Play it if that can now be done. Otherwise return it, to wait for a further reply."""
        history, question = history_of(table), self.question(table)
        if not history.head.asking:
            commit(table, run_action.begin(history, self.command, self.by))
            for reply in self.replies:
                commit(table, run_action.answer(history, reply, by_the_gm=False))
        elif question is None:
            try:
                commit(table, amend.put_first(history, self.command, self.by, self.replies))
            except Refused:
                raise Refused(
                    "That would change what someone else is in the middle of; try again in a moment"
                ) from None
        elif question.who in self.by.own and not question.asking.secret:
            return self
        else:
            raise Refused("That needs an answer from someone else, and the table is busy; try again in a moment")
        return None
