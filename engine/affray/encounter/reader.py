"""Reads an encounter with its includes, and reports all of its mistakes at once, each by file and line."""

import contextlib
import os
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from affray.base import limits, values
from affray.base.errors import AffrayError
from affray.base.paths import common_conditions
from affray.base.text import clean, closest, fold, hint, quote_value
from affray.base.values import BadValue, read_table
from affray.declarations.combatants import read_combatants
from affray.declarations.effects import read_definitions
from affray.encounter import toml_text
from affray.encounter.dungeons import DungeonReader
from affray.encounter.file_effects import FileEffects
from affray.encounter.file_names import included_path
from affray.encounter.links import read_links
from affray.encounter.maps import checked_party_squares, misplacements
from affray.encounter.party import Party, with_heroes_placed, with_party
from affray.encounter.references import Entry, References, entries_in
from affray.encounter.source_files import MOST_MISTAKES, Place, Remark, SourceFile, SourceFiles, is_usable, real_path
from affray.encounter.top_level import explain_unknown_house_rule, read_top_level
from affray.fight.conditions import definition_named
from affray.fight.state import Combatant, Encounter, Fight
from affray.fight.temperament import answers_to, quarries
from affray.ruleset.common import house_rules_of
from affray.ruleset.registry import DEFAULT_RULES, load_rules

NOBODY = "nobody is in this encounter; add a [[combatant]] with a `name`"
_SIDE_SYNONYMS = (
    {"party", "heroes", "hero", "players", "pcs", "allies", "friends"},
    {"foes", "enemies", "enemy", "villains"},
)


@cache
def empty_encounter(rules_name: str) -> Encounter:
    """Return an encounter with nobody in it. Like every new encounter, it has the common conditions."""
    rules = load_rules(rules_name)
    house_rules = {key: rule.default for key, rule in house_rules_of(rules).items()}
    tables = toml_text.parse(common_conditions(rules_name).read_text(encoding="utf-8"))
    return Encounter(
        "A fight", rules_name, "", house_rules, (), definitions=read_definitions(rules, tables["condition"])
    )


def read_encounter(path: str | os.PathLike[str], *, warn: Callable[[str], object] = lambda _: None) -> Encounter:
    """Read an encounter file. `warn` is called with each warning, such as for a broken creation rule."""
    return read_for_party(Path(path), None, warn)


def read_for_party(path: Path, party: Party | None, warn: Callable[[str], object] = lambda _: None) -> Encounter:
    reading = read_with_remarks(path, party)
    # Warnings are given even when there are mistakes, since a wrong encoding can cause a mistake.
    for warning in reading.warnings:
        warn(str(warning))
    return reading.playable()


class Group(Struct, frozen=True):
    """One `[[combatant]]` table, and those whom it makes. It makes nobody if it has a mistake."""

    entry: Entry
    combatants: tuple[Combatant, ...] = ()


class Reading(Struct, frozen=True):
    encounter: Encounter | None
    """As much of it as could be read."""
    groups: list[Group]
    mistakes: list[Remark]
    warnings: list[Remark]

    def playable(self) -> Encounter:
        """Return the encounter, or raise an AffrayError that lists its mistakes."""
        if self.encounter is None or self.mistakes:
            lines = [str(one) for one in self.mistakes]
            raise AffrayError("\n".join(lines[:MOST_MISTAKES] + (["and more"] if lines[MOST_MISTAKES:] else [])))
        return self.encounter


def read_with_remarks(
    path: Path, party: Party | None = None, unsaved: Mapping[Path, str] = {}, rehearse: bool = True
) -> Reading:
    """Read an encounter, with the party in it.

    `unsaved` has texts to use in place of files. Without `rehearse` it is quicker, but no effect's lines are checked.
    """
    files = SourceFiles(unsaved)
    try:
        file = files.open(path)
    except OSError as error:
        raise AffrayError(f"{clean(str(path))}: cannot be read: {error.strerror}") from None
    top = read_top_level(file, files) if file else {}
    encounter, groups = None, []
    if file and ("rules" in top or file.written("rules") not in file.tables):
        reader = _Reader(files, top.get("rules", DEFAULT_RULES))
        encounter, groups = reader.read(file, top, party, rehearse), reader.groups
    mistakes = sorted(files.mistakes, key=lambda one: (str(one.path), one.line or 0, one.message))
    return Reading(encounter, groups, mistakes, files.warnings)


def rules_named_in(path: Path) -> str | None:
    """Return a file's rule set, or None if it cannot be parsed. A list can then pass over other games' files."""
    files = SourceFiles({})
    with contextlib.suppress(OSError):
        if file := files.open(path):
            return str(read_top_level(file, files).get("rules", DEFAULT_RULES))
    return None


class _Reader:
    def __init__(self, files: SourceFiles, rules_name: str) -> None:
        self.groups: list[Group] = []
        self._files = files
        self._rules_name = rules_name
        self._rules = load_rules(rules_name)
        self._references = References(files, rules_name)
        self._effects = FileEffects(files, self._rules)
        self._combatants: dict[str, Combatant] = {}
        self._included: set[Path] = set()
        self._setting = replace(empty_encounter(rules_name), definitions=())
        """The encounter's house rules and map, with nobody in it."""

    def read(self, file: SourceFile, top: dict[str, Any], party: Party | None, rehearse: bool) -> Encounter:
        files, house_rules = self._files, dict(self._setting.house_rules)
        with files.collecting_mistakes(file.place("house_rules").inside):
            readers = {key: rule.read for key, rule in house_rules_of(self._rules).items()}
            house_rules |= read_table(top.get("house_rules", {}), readers, explain_unknown_house_rule)
        self._setting = replace(self._setting, house_rules=house_rules, map=top.get("map", ()))
        self._gather(file, top, (real_path(file.path),))
        if not (self._combatants or files.mistakes or party or top.get("then")):
            files.add_mistake(Place(file), NOBODY)
        defined, common = self._effects.definitions, empty_encounter(self._rules_name).definitions
        if self._rules.has_standard_conditions:
            defined += tuple(one for one in common if definition_named(one.name, defined) is None)
        encounter = replace(
            self._setting,
            title=top.get("title") or clean(file.path.stem),
            notes=top.get("notes", ""),
            combatants=tuple(self._combatants.values()),
            definitions=defined,
            events=self._effects.events,
            common_conditions=tuple(one for one in common if definition_named(one.name, defined) is None),
        )
        with files.collecting_mistakes(file.place("then").inside):
            links = read_links(top.get("then", ()), file.path, partial(files.warn, file.place("then")))
            encounter = replace(encounter, then=links)
        with files.collecting_mistakes(file.place("party_at").inside):
            # A map with a mistake has had its own message.
            if encounter.map or file.written("map") not in file.tables:
                encounter = replace(encounter, party_at=checked_party_squares(top.get("party_at", ()), encounter.map))
        dungeon = DungeonReader(files, file, top)
        encounter = dungeon.added_to(encounter)
        if not files.mistakes:
            # The party joins before effects are checked, since they may name it.
            encounter = self._joined_by(party, encounter, file) if party else with_heroes_placed(encounter)
            self._check_quarries(encounter)
            self._check_awareness(encounter)
            dungeon.check_with_everyone(encounter, rehearse)
            if rehearse:
                self._effects.rehearse(file, Fight.opening(encounter))
        return encounter

    def _joined_by(self, party: Party, encounter: Encounter, file: SourceFile) -> Encounter:
        joined = with_party(encounter, party)
        for foe in (one for one in encounter.combatants if not one.hero):
            if any(fold(hero.name) == fold(foe.name) for hero in party.heroes):
                taken = f"the hero {foe.name} takes the place of this fight's {foe.name}; rename one to keep both"
                self._files.warn(Place(file), taken)
        ids = {id(one): who for who, one in enumerate(joined.combatants)}
        self._effects.renumber([ids.get(id(one)) for one in encounter.combatants])
        return joined

    def _gather(self, file: SourceFile, top: dict[str, Any], chain: tuple[Path, ...]) -> None:
        for name in top.get("include", ()):
            with self._files.collecting_mistakes(file.place("include").inside):
                self._include(included_path(name, file.path, self._rules_name), chain)
        self._effects.gather(file, top)
        for written in entries_in(file) if "combatant" in top else ():
            if len(self._files.mistakes) > MOST_MISTAKES:
                return
            entry = self._references.resolve(written)
            self.groups.append(Group(entry or written))
            if entry:
                with self._files.collecting_mistakes(entry.place_of):
                    self._gather_group(entry)

    def _gather_group(self, entry: Entry) -> None:
        files = self._files
        group = read_combatants(entry.table, self._rules_name, partial(files.warn, entry.place))
        self.groups[-1], first = Group(entry, tuple(group)), group[0]
        self._check_side(entry.place_of(("side",)), first.side)
        is_veteran = values.yes_or_no(entry.get("veteran") or False)
        self._effects.gather_specials(entry, first, len(self._combatants), is_veteran)
        for source in entry.sources:
            self._effects.borrow_definitions(first, self._references.with_includes(source))
        self._admit(group)
        standing = [*group, *(replace(first, at=square) for square in first.count_at)]
        alone = Fight.opening(replace(self._setting, combatants=tuple(standing)))
        for problem in misplacements(alone, [*self._combatants.values(), *standing[len(group) :]]):
            files.add_mistake(entry.place_of((entry.spelling("at"),)), problem)
        for warning in () if is_veteran else self._rules.warnings(first.sheet, first.hero, self._setting.house_rules):
            files.warn(entry.place, f"{first.kind}: {warning}")

    def _include(self, path: Path, chain: tuple[Path, ...]) -> None:
        name, real = quote_value(path.name), real_path(path)
        if real in self._included and path == common_conditions(self._rules_name):
            return
        if real in chain:
            raise BadValue(f"{name} includes itself through this file; remove one `include`")
        if real in self._included:
            raise BadValue(f"{name} is included twice; remove one")
        if len(chain) > limits.INCLUDE_DEPTH:
            raise BadValue(f"includes are limited to {limits.INCLUDE_DEPTH} deep; include {name} from higher up")
        self._included.add(real)
        file = self._files.open_named(path)
        if file is None:
            return
        is_for_these_rules, top = is_usable(file, self._rules_name), read_top_level(file, self._files)
        if "rules" in top and not is_for_these_rules:
            uses = f"{name} uses `{top['rules']}`, and this encounter uses `{self._rules_name}`"
            raise BadValue(f"{uses}; make them agree")
        for key in sorted(top.keys() & {"house_rules", "map", "party_at", "fog", "dark", "door", "room"}):
            self._files.warn(
                file.place(key), f"`{key}` is not used: only combatants, conditions and events are included"
            )
        self._gather(file, top, (*chain, real))

    def _check_quarries(self, encounter: Encounter) -> None:
        """A file with no heroes is waiting for its party, so it may name anyone. So may a hero, who moves on."""
        everyone = (*encounter.combatants, *self._combatants.values())
        for group in self.groups if any(one.hero for one in everyone) else ():
            for one in (first for first in group.combatants[:1] if not first.hero):
                enemies = [other for other in everyone if other.side != one.side]
                for name in quarries(one.temperament):
                    if not any(answers_to(name, other.name, other.kind) for other in enemies):
                        missing = f"{one.kind} goes for {quote_value(name)}, who is not among their enemies"
                        place = group.entry.place_of((group.entry.spelling("temperament"),))
                        self._files.warn(
                            place, f"{missing}; {hint(name, dict.fromkeys(other.name for other in enemies))}"
                        )

    def _check_awareness(self, encounter: Encounter) -> None:
        for group in self.groups:
            for one in (first for first in group.combatants[:1] if first.aware is False or first.calm):
                place = group.entry.place_of((group.entry.spelling("calm" if one.calm else "aware"),))
                if one.hero or one.arrives:
                    who = "a hero" if one.hero else "someone who arrives later"
                    self._files.add_mistake(place, f"{who} cannot be unaware or calm; remove that key")
                elif not encounter.fog:
                    self._files.add_mistake(place, "only a map with fog has anyone unaware or calm; add `fog = true`")

    def _check_side(self, place: Place, side: str) -> None:
        """Warn of a side such as `foe` or `enemies` beside `foes`, which is more likely a slip than a third side."""
        sides = {combatant.side for combatant in self._combatants.values()}
        alike = (other for words in _SIDE_SYNONYMS if side in words for other in sorted(sides & words))
        near = None if side in sides else closest(side, sides, cutoff=0.85) or next(alike, None)
        if near and not side[-1].isdigit():
            both = f"{quote_value(side)} and {quote_value(near)}"
            self._files.warn(place, f"{both} are two sides, which will fight each other")

    def _admit(self, group: list[Combatant]) -> None:
        if len(self._combatants) + len(group) > limits.COMBATANTS:
            raise BadValue(f"an encounter is limited to {limits.COMBATANTS} combatants; lower a `count`")
        for combatant in group:
            if fold(combatant.name) in self._combatants:
                raise BadValue(f"two combatants are called {quote_value(combatant.name)}; rename one, or use `count`")
            self._combatants[fold(combatant.name)] = combatant
