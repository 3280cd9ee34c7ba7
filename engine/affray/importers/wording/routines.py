"""Reads a multiattack into the lists of attacks that it allows."""

from collections.abc import Sequence

from affray.importers.wording.attacks import THROWN, TWO_HANDED
from affray.importers.wording.text import COUNT, COUNTS, IT, Table, Text, compiled, listed

Routine = list[list[str]]
"""For each attack, the weapons and the specials that it may be."""
_TIMES = {"once": "one", "twice": "two"}


def called(said: str, tables: Sequence[Table]) -> Table | None:
    """Return the weapon or the special that the words mean, as `claws` may mean `Claw`."""

    def stem(name: str) -> str:
        return name.lower().removesuffix("s").removesuffix("e")

    for part in (slice(None), slice(-1, None), slice(1)):
        if found := next((one for one in tables if stem(said) == stem(" ".join(one["name"].split()[part]))), None):
            return found
    return None


class Routines:
    def __init__(self, weapons: Sequence[Table], specials: Sequence[Table]) -> None:
        self._weapons, self._all = weapons, [*weapons, *(one for one in specials if not {"when", "step"} & {*one})]
        self._kinds = {
            None: [one["name"] for one in weapons],
            "melee": [one["name"] for one in weapons if "range" not in one or "reach" in one],
            "ranged": [one["name"] for one in weapons if "range" in one],
        }
        self.first: Table | None = None
        """A special that is used before the attacks."""
        self.follow_up: tuple[str, Table] | None = None
        """A weapon, and the one that its hit brings on."""

    def read(self, text: Text) -> list[Routine] | None:
        if found := text.take(rf"{IT} (?:can use|uses)(?: its)? ([\w ]+?)(?: if it can)?(?:\. it then| and)(?= makes)"):
            self.first = called(found[1], self._all)
        attacks = text.take(rf"(?:{IT})? ?(?:makes|can make) (?:either )?([^.]+)")
        routines = self._choices(attacks[1]) if attacks and (self.first or not found) else []
        while routines and text.skip(r"\. "):
            routines = self._changed(text, routines)
        return [self._with_other_grips(one) for one in routines] if routines and not text else None

    def _choices(self, printed: str) -> list[Routine]:
        each = [
            self._routines(one)
            for one in compiled(rf"(?:--| )or (?=(?:{COUNT.replace('(', '(?:', 1)}|uses) )").split(printed)
        ]
        return [routine for one in each for routine in one] if all(each) else []

    def _routines(self, printed: str) -> list[Routine]:
        if found := compiled(rf"{COUNT} (?:(melee|ranged) )?(?:weapon )?attacks(, .*)?").fullmatch(printed):
            return self._of_any(COUNTS[found[1]], self._kinds[found[2]], found[3] or "")
        routine: Routine = []
        for part in compiled(",? and |, ").split(
            compiled(rf"^{COUNT} (?:melee )?attacks(?:: | - |--)").sub("", printed)
        ):
            if used := compiled(r"uses? (?:its |either )?(.+?)(?: (once|twice)| if available)?").fullmatch(part):
                part = f"{_TIMES[used[2] or 'once']} with its {used[1]}"
            found = compiled(
                rf"(?:makes )?{COUNT} (?:(?:(?:melee |ranged )?attacks? )?(?:with its|to) (.+)|(.+) attacks?)"
            ).fullmatch(part)
            if not (found and (names := self._names(found[2] or found[3]))):
                return []
            routine += [names] * COUNTS[found[1]]
        return [routine]

    def _of_any(self, count: int, names: list[str], limit: str) -> list[Routine]:
        if found := compiled(", using (.+) in any combination").fullmatch(limit):
            names, limit = self._names(found[1]), ""
        if not limit:
            return [[names] * count] if names else []
        if found := compiled(", only one of which can be (?:a|with its) (.+)").fullmatch(limit):
            others = [one for one in names if one not in self._names(found[1])]
            return [[names, *[others] * (count - 1)]] if others else []
        if limit == ", each one with a different weapon" and count == 2:
            return [[[one], names[place:]] for place, one in enumerate(names[:-1], 1)]
        return []

    def _names(self, said: str) -> list[str]:
        found = [called(one.removeprefix("its "), self._all) for one in listed(said)]
        return [one["name"] for one in found if one] if all(found) else []

    def _changed(self, text: Text, routines: list[Routine]) -> list[Routine]:
        """Read a later sentence. Return no routines if it is not understood."""
        if found := text.take(rf"(?:or|alternatively,) {IT} (?:makes|can(?: make)?) ([^.]+)"):
            return routines + others if (others := self._choices(found[1])) else []
        if found := text.take(r"if it has an? (\w+) drawn, it can also make an? \1 attack"):
            return [[*one, more] for one in routines] + routines if (more := self._names(found[1])) else []
        if found := text.take(rf"if {IT} is grappling a creature, {IT} can also use its (\w+) once"):
            return [[*one, more] for one in routines] if (more := self._names(found[1])) else []
        if found := text.take(rf"if that attack hits, {IT} can make one (\w+) attack against the same target"):
            weapon = called(found[1], self._weapons)
            self.follow_up = (routines[0][0][0], weapon) if weapon else None
            return routines if weapon and len(routines) == len(routines[0]) == 1 else []
        found = text.take(
            r"(?:when its [\w ]+ is available, |while flying, )?it can (?:use|make one) (?:its |the )?(?P<new>[\w ]+?)"
            r"(?: attack)? in place of (?P<how>one|its two|its|any) (?P<old>[\w ]+?)(?: attacks?)?(?=$|\.)"
        ) or text.take(
            r"it can replace (?P<how>one|any) (?P<old>)attack with an? (?:use of )?(?P<new>[\w ]+?)(?: attack)?(?=$|\.)"
        )
        if not (found and (new := self._names(found["new"]))):
            return []
        old = (
            self._names(found["old"])
            if found["old"] not in ("", "other", "melee")
            else [one["name"] for one in self._all]
        )
        return [other for one in routines for other in _replaced(one, old, new, found["how"])] if old else []

    def _with_other_grips(self, routine: Routine) -> Routine:
        """Two hands are free only if every attack is with the one weapon."""
        grips = (THROWN, TWO_HANDED) if all(one == routine[0] for one in routine) else (THROWN,)
        others = {
            name: [f"{grip} {name}" for grip in grips if f"{grip} {name}" in self._kinds[None]]
            for entry in routine
            for name in entry
        }
        return [[*dict.fromkeys(one for name in entry for one in (name, *others[name]))] for entry in routine]


def _replaced(routine: Routine, old: list[str], new: list[str], how: str) -> list[Routine]:
    places = [place for place, entry in enumerate(routine) if {*entry} & {*old}]
    if how == "any":
        return [[entry + new * (place in places) for place, entry in enumerate(routine)]]
    if how == "its two":
        return [routine, [*(entry for place, entry in enumerate(routine) if place not in places[:2]), new]]
    firsts = {tuple(routine[place]): place for place in reversed(places)}.values()
    changed = ([entry + new * (place == first) for place, entry in enumerate(routine)] for first in sorted(firsts))
    return [*changed] or [routine]
