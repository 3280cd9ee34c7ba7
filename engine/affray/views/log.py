"""The log, as one seat sees it."""

from msgspec import Struct

from affray.history.tree import Action
from affray.views.model import Entry, Line
from affray.views.narration import entry_of, narrate
from affray.views.visibility import Visibility


class _ReadAction(Struct, frozen=True):
    action: Action
    entries: int
    """How many entries the log has, up to and including this action."""
    shown_early: tuple[Line, ...]
    """The lines that were shown ahead of time, to hide that it is a hidden combatant's turn."""


class SeatLog:
    """The log of a list of actions, which follows the list as it changes.

    A player's entries are numbered without the actions that they cannot see, because a gap would give those away.
    """

    def __init__(self, line: list[Action], visibility: Visibility) -> None:
        self._line = line
        self._visibility = visibility
        self._read: list[_ReadAction] = []
        self._told: list[tuple[int, Entry]] = []
        self.revision = 0
        """In a player's log, this number rises whenever any entry changes."""

    def __len__(self) -> int:
        if self._visibility.gm:
            return len(self._line)
        self._catch_up()
        return len(self._told)

    def entry(self, number: int) -> Entry:
        if self._visibility.gm:
            action = self._line[number]
            return entry_of(number, narrate(action.events, action.fight, self._visibility), action, self._visibility)
        return self._told[number][1]

    def entries(self, start: int = 0, stop: int | None = None) -> list[Entry]:
        return [self.entry(number) for number in range(len(self))[start:stop]]

    def action(self, number: int) -> Action:
        """Return the action that the entry describes."""
        return self._line[number if self._visibility.gm else self._told[number][0]]

    def moment(self, number: int) -> Action:
        """Return the last action before the next entry. It may be one that this seat cannot see."""
        return self._line[self.action(number + 1).number - 1] if number + 1 < len(self) else self._line[-1]

    def actions(self) -> list[tuple[Action, Action]]:
        """Return the `action` and the `moment` of every entry."""
        told = [self.action(number) for number in range(len(self))]
        return list(zip(told, [*(self._line[one.number - 1] for one in told[1:]), self._line[-1]], strict=True))

    def number_of(self, action_number: int) -> int:
        """Return the number of the latest entry at or before that action."""
        if self._visibility.gm:
            return action_number
        return self._read[action_number].entries - 1 if len(self) else 0

    def _catch_up(self) -> None:
        line, read = self._line, self._read
        while read and not (len(read) <= len(line) and line[len(read) - 1] is read[-1].action):
            read.pop()
        kept = read[-1].entries if read else 0
        if len(read) == len(line) and kept == len(self._told):
            return
        dropped, self._told[kept:] = self._told[kept:], []
        for action in line[len(read) :]:
            self._read_action(action, read[-1].shown_early if read else ())
        if [entry for _, entry in dropped] != [entry for _, entry in self._told[kept:]]:
            self.revision += 1

    def _read_action(self, action: Action, shown_early: tuple[Line, ...]) -> None:
        visibility = self._visibility
        ahead, events = visibility.ahead(action)
        coming = narrate(events, ahead, visibility)
        lines = [one for one in (*narrate(action.events, action.fight, visibility), *coming) if one not in shown_early]
        if lines or not action.number:
            self._told.append((action.number, entry_of(len(self._told), tuple(lines), action, visibility)))
        self._read.append(_ReadAction(action, len(self._told), coming))
