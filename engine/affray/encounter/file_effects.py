"""Gathers an encounter's definitions, events and specials with their places in its files, and checks their lines."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from affray.base import limits
from affray.base.paths import common_conditions
from affray.base.text import fold
from affray.base.values import BadValue
from affray.commands.dispatch import RUNNERS
from affray.commands.rehearsal import TOO_MANY_LINES, Rehearsal, lines_in
from affray.declarations.effects import each_table, read_definitions, read_effect
from affray.encounter.references import Entry
from affray.encounter.source_files import Place, SourceFile, SourceFiles
from affray.encounter.writer import definitions_for
from affray.fight.effect import Effect
from affray.fight.state import Combatant, Fight
from affray.ruleset.common import USUAL_FALL
from affray.ruleset.rule_set import RuleSet


class _Declared(NamedTuple):
    effect: Effect
    place: Place
    bearer: int | None = None
    is_a_veterans: bool = False
    """A veteran's special may name someone from an earlier fight, which must not stop this one from opening."""


class FileEffects:
    def __init__(self, files: SourceFiles, rules: RuleSet[Any]) -> None:
        self._files = files
        self._rules = rules
        self._definitions: dict[str, _Declared] = {}
        self._definitions_by_file: dict[SourceFile, list[_Declared]] = {}
        self._events: list[_Declared] = []
        self._specials: list[_Declared] = []

    @property
    def definitions(self) -> tuple[Effect, ...]:
        return tuple(one.effect for one in self._definitions.values())

    @property
    def events(self) -> tuple[Effect, ...]:
        return tuple(one.effect for one in self._events)

    def gather(self, file: SourceFile, top: dict[str, Any]) -> None:
        """A file's definition of a condition replaces one that it includes."""
        self._definitions |= {fold(one.effect.name): one for one in self._defined_in(file)}
        with self._files.collecting_mistakes(file.place("event").inside):
            read = each_table(partial(read_effect, "event", self._rules), limits.EFFECTS, "an event")
            events = enumerate(read(top.get("event", [])))
            self._events += (_Declared(effect, file.place("event").inside((index,))) for index, effect in events)

    def borrow_definitions(self, one: Combatant, sources: Sequence[SourceFile]) -> None:
        """Define what a combatant from these files needs, unless the encounter has its own definition."""
        theirs = {fold(found.effect.name): found for file in reversed(sources) for found in self._defined_in(file)}
        for name in definitions_for([one], [found.effect for found in theirs.values()]):
            self._definitions.setdefault(fold(name), theirs[fold(name)])

    def _defined_in(self, file: SourceFile) -> list[_Declared]:
        if file not in self._definitions_by_file:
            self._definitions_by_file[file] = []
            with self._files.collecting_mistakes(file.place("condition").inside):
                self._definitions_by_file[file] = list(self._read_definitions(file))
        return self._definitions_by_file[file]

    def _read_definitions(self, file: SourceFile) -> Iterator[_Declared]:
        key = file.written("condition")
        tables = file.tables.get(key, {})
        try:
            definitions = read_definitions(self._rules, tables)
        except BadValue as wrong:
            raise BadValue(f"here, `{key}` {wrong}") from None
        for name, effect in zip(tables, definitions, strict=True):
            yield _Declared(effect, Place(file, (key, name)))

    def gather_specials(self, entry: Entry, one: Combatant, who: int, is_veteran: bool) -> None:
        for index, effect in enumerate(one.specials):
            self._specials.append(
                _Declared(effect, entry.place_of((entry.spelling("special"), index)), who, is_veteran)
            )
        for index, item in enumerate(one.items):
            if item.special:
                place = entry.place_of((entry.spelling("items"), index, "special"))
                self._specials.append(_Declared(item.special, place, who, is_veteran))

    def renumber(self, new_ids: Sequence[int | None]) -> None:
        """Follow the specials' bearers to their ids once a party has joined. One whom it replaced has None."""
        moved = (one._replace(bearer=new_ids[one.bearer or 0]) for one in self._specials)
        self._specials = [one for one in moved if one.bearer is not None]

    def rehearse(self, file: SourceFile, fight: Fight) -> None:
        """Check every effect's lines. This needs the whole encounter, since a line may name anyone in it."""
        files = self._files
        if lines_in(fight) > limits.LINES_IN_A_FIGHT:
            files.add_mistake(Place(file), f"{TOO_MANY_LINES}; lower a `count`, or leave some out")
            return
        if max(len(fight.events), len(fight.definitions)) > limits.EFFECTS:
            files.add_mistake(
                Place(file), f"an encounter is limited to {limits.EFFECTS} events, and as many conditions"
            )
            return
        bundled, every = common_conditions(fight.rules), (*self._definitions.values(), *self._specials, *self._events)
        written = [one for one in every if one.place.file.path != bundled]
        fall = None if "fall" in self._rules.house_rules else fight.house_rules.get("fall")
        if fall and fall != USUAL_FALL:
            effect = Effect("Fall", "trigger", (str(fall),))
            for found in Rehearsal(fight, RUNNERS).findings(effect, None, is_event=True):
                report = files.add_mistake if found.is_mistake else files.warn
                report(file.place("house_rules").inside(("fall",)), found.message)
        if not written:
            return
        rehearsal = Rehearsal(fight, RUNNERS)
        for one in written:
            for found in rehearsal.findings(one.effect, one.bearer, one in self._events):
                report = files.add_mistake if found.is_mistake and not one.is_a_veterans else files.warn
                report(one.place.inside(found.where), found.message)
