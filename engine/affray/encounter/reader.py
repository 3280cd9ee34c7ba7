"""Reads an encounter with its includes, and reports all of its mistakes at once, each by file and line."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from affray.base import limits, values
from affray.base.errors import AffrayError
from affray.base.paths import bundled_parties, common_conditions
from affray.base.text import clean, closest, fold, quote_value
from affray.base.values import BadValue, KeyPath, Mistakes, Reader, canonical_key, read_table
from affray.commands.dispatch import play_effect_line
from affray.commands.rehearsal import TOO_MANY_LINES, Rehearsal, lines_in
from affray.declarations.combatants import KEYS_OF_THE_FILE, combatant_keys, is_a_combatant, read_combatants
from affray.declarations.effects import each_table, read_definitions, read_effect
from affray.encounter import toml_text
from affray.encounter.line_numbers import KeyLines
from affray.encounter.links import read_links
from affray.encounter.maps import checked_party_squares, misplacements, read_map
from affray.encounter.party import Party, with_heroes_placed, with_party
from affray.fight.effect import Effect
from affray.fight.grid import Map
from affray.fight.state import Combatant, Encounter, Fight, HouseRules
from affray.ruleset.common import house_rules_of
from affray.ruleset.registry import DEFAULT_RULES, load_rules, rule_set_names, working_rule_sets
from affray.ruleset.rule_set import RuleSet

COMMON_CONDITIONS = "conditions"
"""In `include`, this names the bundled conditions for the encounter's rule set, unless a file has that name."""
_MOST_MISTAKES = 50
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
    """Read an encounter, with the party in it. The party joins before effects are checked, since they may name it."""
    reading = _Reading()
    encounter = reading.read(path, party)
    # Warnings are given even when there are mistakes, since a wrong encoding can cause a mistake.
    for warning in reading.warnings:
        warn(warning)
    if encounter is None or reading.mistakes:
        lines = [line for *_, line in sorted(reading.mistakes)]
        more = ["and more"] if len(lines) > _MOST_MISTAKES else []
        raise AffrayError("\n".join(lines[:_MOST_MISTAKES] + more))
    return encounter


def top_level_keys() -> dict[str, Reader[Any]]:
    return {
        "title": values.name,
        "rules": values.one_of(*rule_set_names()),
        "notes": values.text,
        "include": values.list_of(values.text),
        "map": read_map,
        "then": values.list_of(values.text),
        "party_at": values.list_of(values.square),
        "house_rules": _a_table,
        "combatant": _tables,
        "condition": lambda raw: raw,
        "event": _event_tables,
    }


class _File:
    def __init__(self, path: Path, text: str, tables: dict[str, Any]) -> None:
        self.path = path
        self.text = text
        self.tables = tables

    @cached_property
    def lines(self) -> KeyLines:
        return KeyLines(self.text)

    def written(self, key: str) -> str:
        """Return a top-level key as this file spells it."""
        return next((written for written in self.tables if _top_level_key(written) == key), key)


class _Declared(NamedTuple):
    """An effect, with the place in a file where it is written."""

    effect: Effect
    file: _File
    where: KeyPath
    bearer: int | None = None
    is_a_veterans: bool = False
    """A veteran's special may name someone from an earlier fight, which must not stop this one from opening."""


class _Reading:
    def __init__(self) -> None:
        self.mistakes: list[tuple[str, int, str]] = []
        self.warnings: list[str] = []
        self._bytes_left = limits.ENCOUNTER_BYTES
        self._combatants: dict[str, Combatant] = {}
        self._included: set[Path] = set()
        self._house_rules: HouseRules = {}
        self._map: Map = ()
        self._definitions: dict[str, _Declared] = {}
        self._events: list[_Declared] = []
        self._specials: list[_Declared] = []

    def read(self, path: Path, party: Party | None) -> Encounter | None:
        try:
            file = self._open(path)
        except OSError as error:
            raise AffrayError(f"{clean(str(path))}: cannot be read: {error.strerror}") from None
        if file is None:
            return None
        top = self._top_level(file)
        rules_name = top.get("rules", DEFAULT_RULES)
        if file.written("rules") in file.tables and "rules" not in top:
            return None
        known = house_rules_of(load_rules(rules_name))
        house_rules = self._house_rules = {key: rule.default for key, rule in known.items()}
        with self._collecting_mistakes(file, file.written("house_rules")):
            readers = {key: rule.read for key, rule in known.items()}
            house_rules |= read_table(top.get("house_rules", {}), readers, _explain_unknown_house_rule)
        self._map = top.get("map", ())
        self._gather(file, top, rules_name, (path.resolve(),))
        if not (self._combatants or self.mistakes or party or top.get("then")):
            self._add_mistake(path, None, "nobody is in this encounter; add a [[combatant]] with a `name`")
        title = top.get("title") or clean(path.stem)
        everyone, notes = tuple(self._combatants.values()), top.get("notes", "")
        definitions, events = (tuple(one.effect for one in kind) for kind in (self._definitions.values(), self._events))
        encounter = Encounter(title, rules_name, notes, house_rules, everyone, self._map, definitions, events)
        with self._collecting_mistakes(file, file.written("then")):
            links = read_links(top.get("then", ()), path, partial(self._warn, file, (file.written("then"),)))
            encounter = replace(encounter, then=links)
        with self._collecting_mistakes(file, file.written("party_at")):
            encounter = replace(encounter, party_at=checked_party_squares(top.get("party_at", ()), self._map))
        if not self.mistakes:
            encounter = self._joined_by(party, encounter, path) if party else with_heroes_placed(encounter)
            self._rehearse(path, Fight.opening(encounter))
        return encounter

    def _joined_by(self, party: Party, encounter: Encounter, path: Path) -> Encounter:
        """The party changes the ids of the specials' bearers, and a bearer whom it replaces needs no checking."""
        joined = with_party(encounter, party)
        ids = {id(one): who for who, one in enumerate(joined.combatants)}
        for foe in (one for one in encounter.combatants if not one.hero):
            if any(fold(hero.name) == fold(foe.name) for hero in party.heroes):
                taken = (
                    f"warning: the hero {foe.name} takes the place of this fight's {foe.name}; rename one to keep both"
                )
                self.warnings.append(_located(path, None, taken))
        bearers = ((one, ids.get(id(encounter.combatants[one.bearer or 0]))) for one in self._specials)
        self._specials = [one._replace(bearer=bearer) for one, bearer in bearers if bearer is not None]
        return joined

    def _rehearse(self, path: Path, fight: Fight) -> None:
        """Check every effect's lines. This needs the whole encounter, since a line may name anyone in it."""
        if lines_in(fight) > limits.LINES_IN_A_FIGHT:
            self._add_mistake(path, None, f"{TOO_MANY_LINES}; lower a `count`, or leave some out")
            return
        if max(len(fight.events), len(fight.definitions)) > limits.EFFECTS:
            self._add_mistake(path, None, f"an encounter is limited to {limits.EFFECTS} events, and as many conditions")
            return
        bundled = common_conditions(fight.rules)
        written = [
            one for one in (*self._definitions.values(), *self._specials, *self._events) if one.file.path != bundled
        ]
        rehearsal = Rehearsal(fight, play_effect_line) if written else None
        for one in written:
            for found in rehearsal.findings(one.effect, one.bearer, one in self._events) if rehearsal else ():
                if found.is_mistake and not one.is_a_veterans:
                    self._add_mistake(one.file.path, one.file.lines.of(one.where + found.where), found.message)
                else:
                    self._warn(one.file, one.where + found.where, found.message)

    def _open(self, path: Path) -> _File | None:
        with path.open("rb") as stream:
            data = stream.read(self._bytes_left + 1)
        self._bytes_left = max(self._bytes_left - len(data), -1)
        if self._bytes_left < 0:
            self._add_mistake(path, None, "an encounter with its includes is limited to 1 MiB; split it")
            return None
        decoded = toml_text.decode(
            data, lambda notice: self.warnings.append(_located(path, None, f"warning: {notice}"))
        )
        text: str | None = toml_text.fix_pasted_text(decoded)
        while text is not None and len(self.mistakes) < _MOST_MISTAKES:
            try:
                return _File(path, text, toml_text.parse(text))
            except toml_text.BadSyntax as error:
                self._add_mistake(path, error.line, str(error))
                text = error.fixed_text
        return None

    def _top_level(self, file: _File) -> dict[str, Any]:
        """Read the top-level keys one at a time, so that one wrong key does not hide the mistakes under the others."""
        keys, top = top_level_keys(), dict[str, Any]()
        for written, value in file.tables.items():
            key = _top_level_key(written)
            if key in top:
                self._add_mistake(
                    file.path, file.lines.of((written,)), f"`{key}` is spelled two ways; use `{key}` throughout"
                )
                continue
            with self._collecting_mistakes(file):
                explain = partial(_explain_unknown_key, value, file)
                top |= {key: value} if key == "condition" else read_table({written: value}, keys, explain)
        return top

    def _gather(self, file: _File, top: dict[str, Any], rules_name: str, chain: tuple[Path, ...]) -> None:
        for name in top.get("include", ()):
            with self._collecting_mistakes(file, file.written("include")):
                path = file.path.parent / name
                if os.path.isfile(path):  # noqa: PTH113 (this never raises)
                    self._include(path, rules_name, chain)
                elif name.lower() != COMMON_CONDITIONS:
                    self._include(bundled_parties().get(name, path), rules_name, chain)
                elif (bundled := common_conditions(rules_name)).resolve() not in self._included:
                    self._include(bundled, rules_name, chain)
        self._gather_effects(file, top, load_rules(rules_name))
        for index, table in enumerate(top.get("combatant", ())):
            if len(self.mistakes) > _MOST_MISTAKES:
                return
            where = (file.written("combatant"), index)
            with self._collecting_mistakes(file, *where):
                group = read_combatants(table, rules_name, partial(self._warn, file, where))
                self._check_side(file, (*where, "side"), group[0].side)
                is_veteran = any(
                    canonical_key(key) == "veteran" and values.yes_or_no(said) for key, said in table.items()
                )
                specials = _specials_of(group[0], len(self._combatants), file, where, table)
                self._specials += (one._replace(is_a_veterans=is_veteran) for one in specials)
                self._admit(group)
                alone = Fight.opening(Encounter("", rules_name, "", self._house_rules, tuple(group), self._map))
                for problem in misplacements(alone, self._combatants.values()):
                    self._add_mistake(file.path, file.lines.of((*where, "at")), problem)
                if is_veteran:
                    continue
                for warning in load_rules(rules_name).warnings(group[0].sheet, group[0].hero, self._house_rules):
                    self._warn(file, where, f"{group[0].kind}: {warning}")

    def _gather_effects(self, file: _File, top: dict[str, Any], rules: RuleSet[Any]) -> None:
        """A file's definition of a condition replaces one that it includes."""
        key = file.written("condition")
        with self._collecting_mistakes(file, key):
            try:
                definitions = read_definitions(rules, top.get("condition", {}))
            except BadValue as wrong:
                raise BadValue(f"here, `{key}` {wrong}") from None
            for name, effect in zip(top.get("condition", {}), definitions, strict=True):
                self._definitions[fold(effect.name)] = _Declared(effect, file, (key, name))
        key = file.written("event")
        with self._collecting_mistakes(file, key):
            events = each_table(partial(read_effect, "event", rules), limits.EFFECTS, "an event")(top.get("event", []))
            self._events += (_Declared(effect, file, (key, place)) for place, effect in enumerate(events))

    def _include(self, path: Path, rules_name: str, chain: tuple[Path, ...]) -> None:
        name, real = quote_value(path.name), Path(os.path.realpath(path))
        if real in chain:
            raise BadValue(f"{name} includes itself through this file; remove one `include`")
        if real in self._included:
            raise BadValue(f"{name} is included twice; remove one")
        if len(chain) > limits.INCLUDE_DEPTH:
            raise BadValue(f"includes are limited to {limits.INCLUDE_DEPTH} deep; include {name} from higher up")
        self._included.add(real)
        try:
            if not path.is_file():
                raise BadValue(f"there is no file {name} to include; its path starts from this file's folder")
            file = self._open(path)
        except OSError as error:
            raise BadValue(f"{name} cannot be read: {error.strerror}") from None
        if file is None:
            return
        top = self._top_level(file)
        if top.get("rules", rules_name) != rules_name:
            raise BadValue(f"{name} uses `{top['rules']}`, and this encounter uses `{rules_name}`; make them agree")
        for key in top.keys() & {"house_rules", "map", "party_at"}:
            self._warn(
                file, (file.written(key),), f"`{key}` is not used: only combatants, conditions and events are included"
            )
        self._gather(file, top, rules_name, (*chain, real))

    def _check_side(self, file: _File, where: KeyPath, side: str) -> None:
        """Warn of a side such as `foe` or `enemies` beside `foes`, which is more likely a slip than a third side."""
        sides = {combatant.side for combatant in self._combatants.values()}
        alike = (other for words in _SIDE_SYNONYMS if side in words for other in sorted(sides & words))
        near = None if side in sides else closest(side, sides, cutoff=0.85) or next(alike, None)
        if near and not side[-1].isdigit():
            self._warn(
                file, where, f"{quote_value(side)} and {quote_value(near)} are two sides, which will fight each other"
            )

    def _admit(self, group: list[Combatant]) -> None:
        if len(self._combatants) + len(group) > limits.COMBATANTS:
            raise BadValue(f"an encounter is limited to {limits.COMBATANTS} combatants; lower a `count`")
        for combatant in group:
            if fold(combatant.name) in self._combatants:
                raise BadValue(f"two combatants are called {quote_value(combatant.name)}; rename one, or use `count`")
            self._combatants[fold(combatant.name)] = combatant

    @contextmanager
    def _collecting_mistakes(self, file: _File, *where: str | int) -> Iterator[None]:
        """Record any mistakes that the block raises for the table at `where`, and keep reading."""
        try:
            yield
        except BadValue as wrong:
            self._add_mistake(file.path, file.lines.of(where), str(wrong))
        except Mistakes as mistakes:
            for path, message in mistakes.found:
                self._add_mistake(file.path, file.lines.of((*where, *path)), message)

    def _add_mistake(self, path: Path, line: int | None, message: str) -> None:
        self.mistakes.append((str(path), line or 0, _located(path, line, message)))

    def _warn(self, file: _File, where: KeyPath, message: str) -> None:
        self.warnings.append(_located(file.path, file.lines.of(where), f"warning: {message}"))


def _top_level_key(written: str) -> str:
    key = canonical_key(written)
    return "condition" if key == "conditions" else key


def _specials_of(one: Combatant, who: int, file: _File, where: KeyPath, table: dict[str, Any]) -> list[_Declared]:
    key_for = {canonical_key(key): key for key in table}
    found = [_Declared(effect, file, (*where, key_for["special"], n), who) for n, effect in enumerate(one.specials)]
    for n, item in enumerate(one.items):
        if item.special:
            found.append(_Declared(item.special, file, (*where, key_for["items"], n, "special"), who))
    return found


def _located(path: Path, line: int | None, message: str) -> str:
    return clean(f"{path}:{line}: {message}" if line else f"{path}: {message}")


def _a_table(raw: object) -> object:
    if not isinstance(raw, dict):
        raise BadValue("must be a table; write `[house_rules]` on a line of its own, with its keys below")
    return raw


def _tables(raw: object) -> object:
    if isinstance(raw, dict) and raw and all(isinstance(item, dict) for item in raw.values()):
        name = clean(next(iter(raw)))[:40]
        raise BadValue(f'takes no name in its brackets; write `[[combatant]]`, with `name = "{name}"` below it')
    if not isinstance(raw, list) or not all(isinstance(item, dict) for item in raw):
        raise BadValue("needs double brackets; write `[[combatant]]`")
    return raw


def _event_tables(raw: object) -> object:
    if not isinstance(raw, list) or not all(isinstance(item, dict) for item in raw):
        raise BadValue('needs double brackets; write `[[event]]`, with `name = "..."` below it')
    if len(raw) > limits.EFFECTS:
        raise BadValue(f"is over the limit of {limits.EFFECTS} events; leave some out")
    return raw


def _holds_combatants(value: object, rules: RuleSet[Any]) -> bool:
    """Return whether the value looks like combatants under a wrong header, such as `[goblin]` or `[[monster]]`."""
    tables = value if isinstance(value, list) else [value]
    return any(isinstance(table, dict) and is_a_combatant(table, rules) for table in tables)


def _explain_unknown_house_rule(key: str) -> str | None:
    if key in (*KEYS_OF_THE_FILE, "notes"):
        return f"`{key}` belongs to the whole file; move it above `[house_rules]`"
    return None


def _explain_unknown_key(value: object, file: _File, key: str) -> str | None:
    if key == "name" and file.written("combatant") in file.tables:
        return "the encounter's own name is its `title`; a combatant's `name` goes below a `[[combatant]]` line"
    if key.removesuffix("s") in ("trap", "hazard", "timer", "countdown", "trigger"):
        return f"`{key}` is not a key; write it below `[[event]]`, with a `name`, a `when` and a `do`"
    if key == "special":
        return "a special belongs to a combatant; write `[[combatant.special]]` below that combatant's keys"
    if key == "initiative" and values.word(value) not in ("rules", "listed"):
        return 'for a fixed order, list the combatants in it and put `initiative = "listed"` below `[house_rules]`'
    for rules in working_rule_sets().values():
        if closest(key, top_level_keys()) is None and key not in rules.keys and _holds_combatants(value, rules):
            return (
                f"{quote_value(key)} is not a key; "
                "each combatant starts with `[[combatant]]`, and has a `name` below it"
            )
        if key in house_rules_of(rules):
            return f"`{key}` is a house rule; move it below a `[house_rules]` line"
        if key in combatant_keys(rules):
            return f"`{key}` belongs to a combatant; move it below a `[[combatant]]` line"
    return None
