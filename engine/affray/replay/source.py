"""The interface between the replay screen and a fight. Like a seat, it returns only plain data."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import AffrayError, Refused
from affray.base.paths import new_save_path, path_as_text
from affray.base.text import clean, fold
from affray.fight.events import Told
from affray.history import codec
from affray.history.branches import actions_up_to
from affray.history.links import fights_up_to
from affray.history.save_file import read_save
from affray.history.tree import History, action_at
from affray.replay.export import build_export
from affray.replay.recap import recap_sections
from affray.replay.retelling import story_of
from affray.replay.timeline import timeline
from affray.table.sitting import decode
from affray.table.table import Table, continue_from, history_of
from affray.views.branches import branches
from affray.views.chances import Section
from affray.views.help import handbook
from affray.views.model import Entry, Handbook, View
from affray.views.narration import shown_lines
from affray.views.past import Timeline, Viewpoint
from affray.views.viewer import Viewer
from affray.views.visibility import GM, Visibility

_TAIL_BYTES = 200
"""This many of the last bytes are read again, to check that the file has only grown."""


class ReplaySource(Protocol):
    def refresh(self) -> int:
        """Catch up with a fight that is still being played. Return a number that changes when the fight does."""

    def handbook(self) -> Handbook: ...

    def timeline(self, viewpoint: Viewpoint) -> Timeline: ...

    def moment(self, viewpoint: Viewpoint, entry: int) -> View: ...

    def entries(self, viewpoint: Viewpoint, numbers: Sequence[int]) -> list[Entry]: ...

    def involving(self, viewpoint: Viewpoint, name: str) -> list[int]:
        """Return the numbers of the entries that name that combatant."""

    def find(self, viewpoint: Viewpoint, text: str) -> list[int]: ...

    def same_moment(self, viewpoint: Viewpoint, entry: int, other: Viewpoint) -> int:
        """Return the number that the entry's moment has from the `other` viewpoint."""

    def recap(self, viewpoint: Viewpoint) -> tuple[Section, ...]: ...

    def continue_from(self, viewpoint: Viewpoint, entry: int) -> str:
        """Start a new save from that moment, and return its path."""


class HistorySource:
    """Replays a fight in this process. The fight may change between calls."""

    def __init__(self, history: History, visibility: Visibility = GM) -> None:
        self._history = history
        self._visibility = visibility
        self._viewers: dict[Viewpoint, Viewer] = {}
        self._texts: dict[object, str] = {}

    def refresh(self) -> int:
        return self._history.length

    def handbook(self) -> Handbook:
        return handbook(self._viewer(Viewpoint()).rules, self._history.head.fight)

    def timeline(self, viewpoint: Viewpoint) -> Timeline:
        marked = timeline(self._viewer(viewpoint))
        return replace(
            marked, is_gms=self._visibility.gm, branches=tuple(branches(self._history)) if marked.is_gms else ()
        )

    def moment(self, viewpoint: Viewpoint, entry: int) -> View:
        return self._viewer(viewpoint).view(self._clamped(viewpoint, entry))

    def entries(self, viewpoint: Viewpoint, numbers: Sequence[int]) -> list[Entry]:
        log = self._viewer(viewpoint).log
        length = len(log)
        return [log.entry(number) if 0 <= number < length else Entry(number, ()) for number in numbers]

    def involving(self, viewpoint: Viewpoint, name: str) -> list[int]:
        viewer = self._viewer(viewpoint)
        visibility, actions = viewer.visibility, [action for action, _ in viewer.log.actions()]
        end = actions[-1].fight
        everyone = (end if visibility.gm else end.as_players_name_it()).combatants
        return [
            entry
            for who in [who for who, one in enumerate(everyone) if one.name == name]
            for entry, action in enumerate(actions)
            if any(isinstance(one, Told) and who in one.words for one in action.events)
            and visibility.sees(action.fight, who)
            and any(
                who in one.words and one.tone != "turn" for one in shown_lines(action.events, action.fight, visibility)
            )
        ]

    def find(self, viewpoint: Viewpoint, text: str) -> list[int]:
        log, wanted = self._viewer(viewpoint).log, fold(clean(text))
        found = []
        for entry, (action, _) in enumerate(log.actions()):
            known = viewpoint.player, action
            if known not in self._texts:
                self._texts[known] = fold.__wrapped__("|".join(line.text for line in log.entry(entry).lines))
            if wanted in self._texts[known]:
                found.append(entry)
        return found

    def same_moment(self, viewpoint: Viewpoint, entry: int, other: Viewpoint) -> int:
        number = self._viewer(viewpoint).log.moment(self._clamped(viewpoint, entry)).number
        log = self._viewer(other).log
        return log.number_of(min(number, log.moment(len(log) - 1).number))

    def recap(self, viewpoint: Viewpoint) -> tuple[Section, ...]:
        fight = build_export(self._viewer(viewpoint))
        story = story_of(fight)
        return Section("The story", (story.outcome, *story.moments)), *recap_sections(fight.recap)

    def continue_from(self, viewpoint: Viewpoint, entry: int) -> str:
        if not self._visibility.gm:
            raise Refused("Only the GM can start a new save")
        header, last = self._history.header, self._viewer(viewpoint).log.moment(self._clamped(viewpoint, entry))
        with continue_from(header, actions_up_to(last), new_save_path(header.encounter.title)) as table:
            return path_as_text(table.path or Path())

    def entry_after(self, viewpoint: Viewpoint, actions: int) -> int:
        """Return the entry for the moment that `affray show --at` shows."""
        log = self._viewer(viewpoint).log
        return log.number_of(action_at(actions_up_to(log.moment(len(log) - 1)), actions).number)

    def _clamped(self, viewpoint: Viewpoint, entry: int) -> int:
        """Return the nearest entry that exists, since an undo may have removed the one that was asked for."""
        return max(min(entry, len(self._viewer(viewpoint).log) - 1), 0)

    def _viewer(self, viewpoint: Viewpoint) -> Viewer:
        if viewpoint != Viewpoint() and not self._visibility.gm:
            raise Refused("Only the GM can watch as someone else, or look at a branch")
        if viewpoint not in self._viewers:
            own = Viewer(self._history, self._visibility)
            self._viewers[viewpoint] = (
                own
                if viewpoint == Viewpoint()
                else Viewer.named(self._history, viewpoint.player, None, viewpoint.branch)
            )
        return self._viewers[viewpoint]


class FileSource(HistorySource):
    """Replays a save, and follows it as it grows. The save is never written."""

    def __init__(self, path: Path, warn: Callable[[str], object]) -> None:
        self._path = path
        self._changes = self._size = 0
        self._tail = b""
        self._read_whole(warn)

    def earlier_fights(self, warn: Callable[[str], object]) -> tuple[ReplaySource, ...]:
        """Return the fights of the campaign that led to this one."""
        return tuple(map(HistorySource, fights_up_to(self._history, self._path, warn)[:-1]))

    def refresh(self) -> int:
        try:
            with self._path.open("rb") as stream:
                stream.seek(self._size - len(self._tail))
                more = limits.read_at_most(stream, limits.SAVE_BYTES)
            if not more.startswith(self._tail):
                # A failed write has been rolled back, or the file has been replaced.
                self._read_whole(lambda _: None)
            elif whole := more[len(self._tail) : more.rfind(b"\n") + 1]:
                self._changes += 1
                self._size, self._tail = self._size + len(whole), whole[-_TAIL_BYTES:]
                codec.read_lines(self._history, whole.split(b"\n"), clean(str(self._path)), self._history.length + 2)
        except (OSError, AffrayError):
            # What has been read is still worth watching.
            pass
        return self._changes

    def _read_whole(self, warn: Callable[[str], object]) -> None:
        data = read_save(self._path)
        decoded = decode(data, self._path, warn)
        super().__init__(history_of(Table(decoded.history, None)))
        # A save that an editor reformatted is rewritten at its next action, and is then read whole again.
        read = decoded.content if data.startswith(decoded.content) else data
        self._size, self._tail = len(read), read[-_TAIL_BYTES:]
        self._changes += 1
