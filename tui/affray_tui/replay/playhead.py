"""Where a replay stands, through whose eyes, and how it gets anywhere else."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from msgspec.structs import replace

from affray.base.errors import AffrayError
from affray.frontend.start import Replaying
from affray.views.model import Entry, Viewpoint


class Playhead:
    def __init__(self, start: Replaying) -> None:
        self.source = start.source
        self.only: str | None = None
        """The combatant whose actions it keeps to."""
        self._edition = self.source.refresh()
        self._sought = ""
        self.look_through(start.viewpoint, start.entry)

    @property
    def last(self) -> int:
        return self.timeline.length - 1

    @property
    def log_length(self) -> int:
        return bisect_right(self.kept, self.at)

    def log(self, start: int, stop: int) -> list[Entry]:
        return self.source.entries(self.viewpoint, list(self.kept[start:stop]))

    def look_through(self, viewpoint: Viewpoint, entry: int | None) -> None:
        """With no `entry`, at the end."""
        self.timeline, self.viewpoint = self.source.timeline(viewpoint), viewpoint
        self.kept: Sequence[int] = (
            self.source.involving(viewpoint, self.only) if self.only else range(self.timeline.length)
        )
        self.go(self.last if entry is None else entry)

    def watch_as(self, player: str | None) -> None:
        viewpoint = replace(self.viewpoint, player=player)
        self.look_through(viewpoint, self.source.same_moment(self.viewpoint, self.at, viewpoint))

    def keep_to(self, name: str | None) -> None:
        self.only = name
        self.look_through(self.viewpoint, self.at)

    def follow(self) -> bool:
        """Returns whether the fight had changed. At the end, it stays at the end."""
        edition, self._edition = self._edition, self.source.refresh()
        if edition != self._edition:
            self.look_through(self.viewpoint, None if self.at == self.last else self.at)
        return edition != self._edition

    def go(self, entry: int) -> None:
        at = max(min(entry, self.last), 0)
        self.view, self.at = self.source.moment(self.viewpoint, at), at

    def step(self, stops: Sequence[int], by: int) -> None:
        """Past the last of the stops, it goes to that end of the fight."""
        if not self._step(stops, by):
            self.go(self.last if by > 0 else 0)

    def step_to_key_moment(self, by: int) -> None:
        if not self._step([mark.entry for mark in self.timeline.marks], by):
            raise AffrayError(f"No key moment comes {'later' if by > 0 else 'earlier'}")

    def go_to_round(self, typed: str) -> None:
        entry = next((entry for entry, number in self.timeline.rounds if str(number) == typed), None)
        if entry is None:
            raise AffrayError(f"Give a round, up to {self.timeline.rounds[-1][1]}")
        self.go(entry)

    def go_to_action(self, typed: str) -> None:
        if not (typed.isascii() and typed.isdigit() and len(typed) < 10 and int(typed) <= self.last):
            raise AffrayError(f"Give an action's number, from 0 to {self.last}")
        self.go(int(typed))

    def search(self, by: int, typed: str = "") -> str:
        """It wraps round, and returns what to say."""
        self._sought = typed or self._sought
        if not self._sought:
            raise AffrayError("Nothing has been searched for; / searches")
        found = sorted(set(self.source.find(self.viewpoint, self._sought)) & set(self.kept))
        if not found:
            raise AffrayError(f"The log has no “{self._sought}”")
        if not self._step(found, by):
            self.go(found[0 if by > 0 else -1])
        return f"Match {bisect_right(found, self.at)} of {len(found)}; n and N find the others"

    def names(self, viewpoint: Viewpoint) -> list[str]:
        """Everyone at this moment or at the end, heroes first."""
        views = (self.source.moment(viewpoint, entry) for entry in (self.at, 10**9))
        everyone = {one.name: one.hero for view in views for one in view.combatants}
        return sorted(everyone, key=lambda name: not everyone[name])

    def _step(self, stops: Sequence[int], by: int) -> bool:
        place = bisect_right(stops, self.at) if by > 0 else bisect_left(stops, self.at) - 1
        if is_one := 0 <= place < len(stops):
            self.go(stops[place])
        return is_one
