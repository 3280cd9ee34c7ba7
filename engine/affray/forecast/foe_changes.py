"""The changes that tuning may make to an encounter's foes, and the encounter that each of them gives."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from affray.base.errors import AffrayError
from affray.base.text import clean, fold, join_words
from affray.encounter.bestiary import Pick
from affray.encounter.document import Document
from affray.encounter.group_edits import COMBATANT, GroupEditor, count_after, own_groups
from affray.encounter.party import Party
from affray.encounter.reader import Group, read_with_remarks
from affray.fight.health import health_of
from affray.fight.play import Fighter, Play
from affray.fight.state import Encounter
from affray.forecast.random_answerer import RandomAnswerer
from affray.forecast.simulation import Scenario
from affray.ruleset.registry import load_rules

Change = tuple[int, ...]
"""How many more there are of each group of foes, then of each pick, and then the steps of health for each group."""

_MOST_MORE = 24
_MOST_GROWTH = 2
"""A group gains at most this many times its own size, or it would be another fight."""
_HEALTH_STEP, _MOST_HEALTH_STEPS = 1.15, 12
_A_STEP_OF_HEALTH = 0.75
_NEW_KIND = 1.5
"""A new kind of foe, or the loss of a whole kind, changes a fight by this much more than one foe more or fewer does."""
_A_TWIN = 2.5
"""The same, for a copy of someone who was the only one of their name."""


class Foes(Struct, frozen=True):
    """A group that tuning may make larger or smaller."""

    index: int
    name: str
    group: Group

    @property
    def size(self) -> int:
        return len(self.group.combatants)

    @property
    def is_rolled(self) -> bool:
        return bool(self.group.combatants[0].count_dice)

    @property
    def is_unique(self) -> bool:
        return self.size == 1 and not self.is_rolled and self.group.entry.get("count") is None


class FoeChanges:
    def __init__(self, path: Path, document: Document, party: Party | None) -> None:
        self._path, self._document, self._party = path, document, party
        reading = read_with_remarks(path, party, {path: document.text})
        self.encounter = reading.playable()
        scenario = Scenario.of_encounter(self.encounter)
        side, self._start = scenario.heroes_side, scenario.sample
        if side is None:
            raise AffrayError("There is no party to tune this fight for")
        own = own_groups(reading, path).items()
        self.foes = [
            Foes(index, clean(str(group.entry.get("name"))), group)
            for index, group in own
            if not group.combatants[0].hero and group.combatants[0].side != side
        ]
        self._rules = load_rules(self.encounter.rules)
        self._health = self._rules.health_rules
        self._free: list[Foes] = []
        self._picks: list[Pick] = []

    def allow(self, pinned: Collection[str], picks: Sequence[Pick]) -> None:
        """Let all but the pinned groups change, and let these picks be added."""
        here = {fold(name) for one in self.encounter.combatants for name in (one.name, one.kind)}
        self._free = [one for one in self.foes if one.name not in pinned]
        self._picks = [one for one in picks if fold(one.name) not in here]

    @property
    def nothing(self) -> Change:
        return (0,) * (2 * len(self._free) + len(self._picks))

    @property
    def _picks_at(self) -> slice:
        return slice(len(self._free), len(self._free) + len(self._picks))

    def size(self, change: Change) -> float:
        """Return how large a change is, in foes."""
        counts, steps = change[: self._picks_at.stop], change[self._picks_at.stop :]
        size = sum(map(abs, counts)) + _NEW_KIND * sum(map(bool, change[self._picks_at]))
        size += _A_STEP_OF_HEALTH * sum(map(abs, steps))
        for foes, more in zip(self._free, change, strict=False):
            if more > 0 and foes.is_unique:
                size += _A_TWIN
            elif more == -foes.size and not foes.is_rolled:
                size += _NEW_KIND
        return size

    def adds_a_kind(self, change: Change) -> bool:
        return any(change[self._picks_at])

    def harder(self, start: Change) -> Iterator[list[Change]]:
        """Yield ways to make the fight harder. Each is a list of changes, from the mildest to the harshest."""
        groups, picks = self._largest_first(), range(len(start))[self._picks_at]
        crowds = [place for place in groups if not self._free[place].is_unique]
        room = {
            place: min(_MOST_GROWTH * max(self._free[place].size, 2), _MOST_MORE) - start[place] for place in groups
        }
        yield from (_steps(start, [place] * room[place], 1) for place in crowds)
        yield from self._health_ladders(start, 1)
        if picks:
            yield [_steps(start, [place], 1)[0] for place in picks]
        if crowds[1:]:
            yield _steps(
                start, [place for turn in range(_MOST_MORE) for place in crowds if turn < room[place]][:_MOST_MORE], 1
            )
        middling = [picks[len(picks) * share // 8] for share in (3, 6)] if picks else []
        others = [place for place in groups if place not in crowds]
        yield from (
            _steps(start, [place] * room.get(place, _MOST_MORE), 1)
            for place in dict.fromkeys((*middling, *others, *picks[-1:]))
        )

    def easier(self) -> Iterator[list[Change]]:
        """Yield ways to make the fight easier, as `harder` does."""
        groups = self._largest_first()
        most = {place: self._most_fewer(self._free[place]) for place in groups}
        yield from (_steps(self.nothing, [place] * most[place], -1) for place in groups if most[place])
        yield from self._health_ladders(self.nothing, -1)
        if groups[1:]:
            in_turn = [place for turn in range(max(most.values())) for place in groups if turn < most[place]]
            yield _steps(self.nothing, in_turn, -1)
            for order in (groups, groups[::-1]):
                yield _steps(self.nothing, [place for place in order for _ in range(most[place])], -1)

    def _health_ladders(self, start: Change, step: int) -> Iterator[list[Change]]:
        """Only the two hardiest groups are tried."""
        points = (health_of(self._one_of(one)) for one in self._free)
        hardiest = sorted((-now, place) for place, now in enumerate(points))
        for _, place in hardiest[:2]:
            steps = sum(bool(self._keys_after(self._free[place], step * n)) for n in range(1, _MOST_HEALTH_STEPS))
            yield _steps(start, [self._picks_at.stop + place] * steps, step)

    def _one_of(self, foes: Foes) -> Fighter[Any]:
        """Return one of them as a fight would start, with any dice for their health rolled."""
        first, play = foes.group.combatants[0], Play(self._rules, self._start, RandomAnswerer(), "trial")
        alike = (one for one in play.fighters if one.combatant.kind == first.kind != "" or one.name == first.name)
        return next(alike)

    def _keys_after(self, foes: Foes, steps: int) -> dict[str, tuple[object, Any]]:
        """Return each key that the game would change to give them that health, with its old value and its new one."""
        one, rules = self._one_of(foes), self._rules
        now, before = health_of(one), rules.write_sheet(one.sheet)
        # Each step changes it by at least a point.
        points = (max if steps > 0 else min)(round(now * _HEALTH_STEP**steps), now + steps)
        if points <= 0:
            return {}
        self._health.store(one, points)
        after = rules.write_sheet(one.sheet)
        changed = (key for key in after if key in rules.keys and after[key] != before.get(key))
        return {key: (foes.group.entry.get(key) or before.get(key), after[key]) for key in changed}

    def _healths(self, change: Change) -> list[tuple[Foes, str, object, Any]]:
        steps = zip(self._free, change[self._picks_at.stop :], strict=True)
        each = ((foes, self._keys_after(foes, count)) for foes, count in steps if count)
        return [(foes, key, old, new) for foes, keys in each for key, (old, new) in keys.items()]

    def _largest_first(self) -> list[int]:
        return sorted(range(len(self._free)), key=lambda place: -self._free[place].size)

    @staticmethod
    def _most_fewer(foes: Foes) -> int:
        """Dice may lose up to 6. A count that could then never roll 1 is a mistake, so that change is passed over."""
        return 6 if foes.is_rolled else foes.size

    def made(self, change: Change) -> tuple[Document, Encounter] | None:
        """Return the changed file, or None if it would have a mistake, as when an event names someone who is gone."""
        if not any(change):
            return self._document, self.encounter
        editor, counts = GroupEditor(self._document, self.encounter), self._counts(change)
        for foes, key, _, value in self._healths(change):
            editor.document = editor.document.with_value((COMBATANT, foes.index, key), value)
        for foes, count in counts:
            if count:
                editor.set_count(foes.index, foes.group, count)
        for pick, count in self._added(change):
            editor.add({"name": pick.name, "from": pick.source}, count, size=pick.combatant.size)
        for foes in reversed([foes for foes, count in counts if not count]):
            editor.remove(foes.index)
        reading = read_with_remarks(self._path, self._party, {self._path: editor.document.text})
        if reading.encounter is None or reading.mistakes or len({one.side for one in reading.encounter.combatants}) < 2:
            return None
        return editor.document, reading.encounter

    def describe(self, change: Change) -> str:
        parts = [
            f"{foes.name} ×{count} (was ×{count_after(foes.group, 0)})" if count else f"no {foes.name}"
            for foes, count in self._counts(change)
        ]
        parts += [f"add {pick.name}" + (f" ×{count}" if count > 1 else "") for pick, count in self._added(change)]
        parts += [
            f"{foes.name} with {self._health.label} {new} (was {old})" for foes, _, old, new in self._healths(change)
        ]
        return join_words(parts, "and") or "no change"

    def _counts(self, change: Change) -> list[tuple[Foes, int | str]]:
        return [(foes, count_after(foes.group, more)) for foes, more in zip(self._free, change, strict=False) if more]

    def _added(self, change: Change) -> list[tuple[Pick, int]]:
        return [(pick, count) for pick, count in zip(self._picks, change[self._picks_at], strict=True) if count]


def _steps(start: Change, places: Sequence[int], step: int) -> list[Change]:
    """Return the change after each step, where a step changes the number at one place."""
    change, found = list(start), []
    for place in places:
        change[place] += step
        found.append(tuple(change))
    return found
