"""A replay's position and viewpoint, and the ways to move them. A position is the index of an entry of the log."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from msgspec.structs import replace

from affray.base.errors import AffrayError
from affray.frontend.start import Replaying
from affray.views.model import Entry
from affray.views.past import Viewpoint
from affray_tui.drawing.scrolling import clamp

_PAST_THE_END = 10**9


class Playback:
    def __init__(self, start: Replaying) -> None:
        self.fights = (*start.earlier, start.source)
        self.source = start.source
        self.filter_name: str | None = None
        """If this names a combatant, the log shows only that combatant's actions, and stepping skips the rest."""
        self._source_version = self.source.refresh()
        self._search_text = ""
        self._player = start.viewpoint.player
        self.set_viewpoint(start.viewpoint, start.entry)
        if start.plays_at_once and start.earlier:
            self.go_to_fight(0)

    @property
    def fight(self) -> int:
        """The place of the fight that is shown, among those of the campaign."""
        return self.fights.index(self.source)

    @property
    def is_at_the_very_end(self) -> bool:
        return self.is_at_end and self.source is self.fights[-1]

    def go_to_fight(self, place: int, position: int | None = 0) -> None:
        self.source = self.fights[place]
        self._source_version = self.source.refresh()
        try:
            self.set_viewpoint(Viewpoint(self._player), position)
        except AffrayError:
            # Their hero was not in that fight.
            self.set_viewpoint(Viewpoint("spectator"), position)

    def step_by_fight(self, direction: int) -> None:
        if not 0 <= self.fight + direction < len(self.fights):
            raise AffrayError(f"This replay has no {'later' if direction > 0 else 'earlier'} fight")
        self.go_to_fight(self.fight + direction)

    @property
    def last(self) -> int:
        return self.timeline.length - 1

    @property
    def is_at_end(self) -> bool:
        return self.position == self.last

    @property
    def log_length(self) -> int:
        return bisect_right(self._filtered_positions, self.position)

    def log(self, start: int, stop: int) -> list[Entry]:
        return self.source.entries(self.viewpoint, list(self._filtered_positions[start:stop]))

    def set_viewpoint(self, viewpoint: Viewpoint, position: int | None) -> None:
        """Watch from this viewpoint and go to `position`, or to the end if that is None."""
        self.timeline, self.viewpoint = self.source.timeline(viewpoint), viewpoint
        self._filtered_positions: Sequence[int] = range(self.timeline.length)
        if self.filter_name:
            self._filtered_positions = self.source.involving(viewpoint, self.filter_name)
        self.go_to(self.last if position is None else position)

    def watch_as(self, player: str | None) -> None:
        viewpoint, self._player = replace(self.viewpoint, player=player), player
        self.set_viewpoint(viewpoint, self.source.same_moment(self.viewpoint, self.position, viewpoint))

    def set_filter(self, name: str | None) -> None:
        self.filter_name = name
        self.set_viewpoint(self.viewpoint, self.position)

    def catch_up(self) -> None:
        """Load any actions that have been played since. A replay that was at the end moves to the new end."""
        old_version, self._source_version = self._source_version, self.source.refresh()
        if self._source_version != old_version:
            self.set_viewpoint(self.viewpoint, None if self.is_at_end else self.position)

    def go_to(self, position: int) -> None:
        position = clamp(position, self.last)
        self.view, self.position = self.source.moment(self.viewpoint, position), position

    def step_by_action(self, direction: int) -> None:
        self._step(self._filtered_positions, direction)

    def step_by_turn(self, direction: int) -> None:
        self._step(self.timeline.turns, direction)

    def step_by_round(self, direction: int) -> None:
        self._step([position for position, _ in self.timeline.rounds], direction)

    def step_by_key_moment(self, direction: int) -> None:
        if not self._go_to_next([mark.entry for mark in self.timeline.marks], direction):
            raise AffrayError(f"There is no {'later' if direction > 0 else 'earlier'} key moment")

    def go_to_round(self, typed: str) -> None:
        position = next((position for position, number in self.timeline.rounds if str(number) == typed), None)
        if position is None:
            raise AffrayError(f"Give a round's number, up to {self.timeline.rounds[-1][1]}")
        self.go_to(position)

    def go_to_action(self, typed: str) -> None:
        if not (typed.isascii() and typed.isdigit() and len(typed) < 10 and int(typed) <= self.last):
            raise AffrayError(f"Give an action's number, from 0 to {self.last}")
        self.go_to(int(typed))

    def search(self, direction: int, text: str = "") -> str:
        """Go to the next match, wrapping around, and return a message. With no text, repeat the previous search."""
        self._search_text = text or self._search_text
        if not self._search_text:
            raise AffrayError("There is no search to repeat; / starts one")
        matches = sorted(set(self.source.find(self.viewpoint, self._search_text)) & set(self._filtered_positions))
        if not matches:
            raise AffrayError(f"The log has no “{self._search_text}”")
        if not self._go_to_next(matches, direction):
            self.go_to(matches[0 if direction > 0 else -1])
        return f"Match {bisect_right(matches, self.position)} of {len(matches)}; n and N find the others"

    def combatant_names(self, viewpoint: Viewpoint) -> list[str]:
        """Return everyone who is in the fight now or at its end, heroes first."""
        views = (self.source.moment(viewpoint, position) for position in (self.position, _PAST_THE_END))
        is_hero = {combatant.name: combatant.hero for view in views for combatant in view.combatants}
        return sorted(is_hero, key=lambda name: not is_hero[name])

    def _step(self, stops: Sequence[int], direction: int) -> None:
        """Go to the next stop in this direction. If there is none, go to the fight's start or end, and then beyond."""
        edge = self.last if direction > 0 else 0
        if self.position == edge and 0 <= self.fight + direction < len(self.fights):
            self.go_to_fight(self.fight + direction, 0 if direction > 0 else None)
        elif not self._go_to_next(stops, direction):
            self.go_to(edge)

    def _go_to_next(self, stops: Sequence[int], direction: int) -> bool:
        """Go to the next stop in this direction, and return whether there was one."""
        index = bisect_right(stops, self.position) if direction > 0 else bisect_left(stops, self.position) - 1
        if not 0 <= index < len(stops):
            return False
        self.go_to(stops[index])
        return True
