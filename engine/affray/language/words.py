"""The words that a rule set's own command is given."""

from typing import TypeVar

from affray.fight.play import Fighter, Play
from affray.language.name_text import read_name, read_names, read_only_name, whole_name
from affray.language.scope import scope_of
from affray.language.selectors import by_name
from affray.language.tokens import Tokens

S = TypeVar("S")


class Words(Tokens):
    """Words from which names can be taken as the combatants that they mean now."""

    def fighter(self, play: Play[S]) -> Fighter[S]:
        return read_name(self, scope_of(play)).one(play)

    def only_fighter(self, play: Play[S]) -> Fighter[S]:
        """Take one combatant, and refuse any words after the name."""
        return read_only_name(self, scope_of(play)).one(play)

    def fighters(self, play: Play[S], with_fallen: bool = False) -> list[Fighter[S]]:
        return read_names(self, scope_of(play)).all(play, with_fallen)

    def whole_name(self, play: Play[S]) -> Fighter[S] | None:
        """Take a combatant's whole name and return the combatant, or return None if no whole name comes next."""
        return by_name(name).one(play) if (name := whole_name(self, scope_of(play))) else None
