"""The log as one seat knows it."""

from msgspec import Struct

from affray.history.tree import Action
from affray.views.model import Entry, Line
from affray.views.narration import narrate
from affray.views.visibility import Visibility


class _Read(Struct, frozen=True):
    action: Action
    entries: int
    """How many there are, with this action's."""
    foretold: tuple[Line, ...]
    """The lines that were told early, because the turn is a hidden combatant's."""


class SeatLog:
    """Follows a list of actions as it changes. A player's entries skip what they cannot see, since a gap would tell."""

    def __init__(self, line: list[Action], visibility: Visibility) -> None:
        self._line = line
        self._visibility = visibility
        self._read: list[_Read] = []
        self._told: list[tuple[int, tuple[Line, ...]]] = []
        self.revision = 0
        """For a player, rises whenever any entry changes."""

    def __len__(self) -> int:
        if self._visibility.gm:
            return len(self._line)
        self._catch_up()
        return len(self._told)

    def entry(self, number: int) -> Entry:
        if self._visibility.gm:
            action = self._line[number]
            return Entry(number, narrate(action.events, action.fight, self._visibility))
        return Entry(number, self._told[number][1])

    def entries(self, start: int = 0, stop: int | None = None) -> list[Entry]:
        return [self.entry(number) for number in range(len(self))[start:stop]]

    def action(self, number: int) -> Action:
        """The one that the entry tells of."""
        return self._line[number if self._visibility.gm else self._told[number][0]]

    def moment(self, number: int) -> Action:
        """The last action before the next entry."""
        return self._line[self.action(number + 1).number - 1] if number + 1 < len(self) else self._line[-1]

    def actions(self) -> list[tuple[Action, Action]]:
        """Every entry's `action` and `moment`."""
        told = [self.action(number) for number in range(len(self))]
        return list(zip(told, [*(self._line[one.number - 1] for one in told[1:]), self._line[-1]], strict=True))

    def number_of(self, action_number: int) -> int:
        """The latest entry at that action."""
        return action_number if self._visibility.gm else len(self) and self._read[action_number].entries - 1

    def _catch_up(self) -> None:
        line, read = self._line, self._read
        while read and not (len(read) <= len(line) and line[len(read) - 1] is read[-1].action):
            read.pop()
        kept = read[-1].entries if read else 0
        if len(read) == len(line) and kept == len(self._told):
            return
        dropped, self._told[kept:] = self._told[kept:], []
        for action in line[len(read) :]:
            self._take_in(action, read[-1].foretold if read else ())
        self.revision += [lines for _, lines in dropped] != [lines for _, lines in self._told[kept:]]

    def _take_in(self, action: Action, foretold: tuple[Line, ...]) -> None:
        visibility = self._visibility
        ahead, events = visibility.ahead(action.fight)
        coming = narrate(events, ahead, visibility)
        lines = [line for line in (*narrate(action.events, action.fight, visibility), *coming) if line not in foretold]
        if lines or not action.number:
            self._told.append((action.number, tuple(lines)))
        self._read.append(_Read(action, len(self._told), coming))
