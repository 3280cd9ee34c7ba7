"""An encounter's text as the builder reads and changes it, by the path to a key, with undo."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.text import clean, fold, without_controls
from affray.base.values import KeyPath, is_nothing, likely_feet
from affray.encounter.carry_over import carried_over
from affray.encounter.document import Document
from affray.encounter.group_edits import COMBATANT, GroupEditor, own_groups
from affray.encounter.key_paths import replaced, spelled, value_at
from affray.encounter.reader import NOBODY, Group, Reading, empty_encounter, read_with_remarks
from affray.encounter.source_files import Remark as Remark
from affray.encounter.writer import definitions_for, inline
from affray.fight.state import Encounter, Fight
from affray.forms.characters import CharacterMaker
from affray.forms.shapes import Shape, shape_at
from affray.ruleset.form import Budget as Budget
from affray.ruleset.registry import DEFAULT_RULES, load_rules, working_rule_sets
from affray.views.combatants import CombatantViews
from affray.views.model import CombatantView
from affray.views.visibility import GM

CUSTOM = "(custom)"
"""Among a key's stock values, this choice stands for the table that the key had before."""
_MOST_UNDOS = 500


class Sheet(Struct, frozen=True):
    combatant: CombatantView
    budgets: list[Budget]


class Editor:
    """A combatant's values include those that they take by `from` and `like`. Changing one makes it their own."""

    def __init__(self, document: Document, path: Path) -> None:
        self.document = document
        self.path = path
        self.notice = ""
        """Something that the latest change did besides what was asked, for the screen to say."""
        self._undone: list[Document] = []
        self._earlier: list[Document] = []
        self._typing_in: Hashable = None
        self._read = lru_cache(maxsize=4)(self._read_text)

    # Reading

    def _read_text(self, text: str, path: Path) -> Reading:
        return read_with_remarks(path, unsaved={path: text})

    @property
    def reading(self) -> Reading:
        return self._read(self.document.text, self.path)

    @property
    def rules_name(self) -> str:
        written = fold(str(self.document.get(("rules",))))
        return next((name for name in working_rule_sets() if fold(name) == written), DEFAULT_RULES)

    @property
    def encounter(self) -> Encounter:
        return self.reading.encounter or empty_encounter(self.rules_name)

    @property
    def names(self) -> list[str]:
        return [str(group.entry.get("name")) for group in self.reading.groups]

    def group(self, index: str | int) -> Group | None:
        return own_groups(self.reading, self.path).get(index) if isinstance(index, int) else None

    def shape(self, path: KeyPath) -> Shape:
        return shape_at(self.rules_name, path)

    def remarks(self, path: KeyPath = ()) -> list[Remark]:
        """Return the mistakes and then the warnings at or inside this path. With no path, those of all the files."""
        every = [one for one in (*self.reading.mistakes, *self.reading.warnings) if one.message != NOBODY]
        if not path:
            return every
        if group := self._group_of(path):
            place = group.entry.place_of(spelled(group.entry.table, path[2:]))
            file, keys = place.file.path, place.keys
        else:
            file, keys = self.path, spelled(self.document.get(()), path)
        return [one for one in every if one.path == file and one.keys[: len(keys)] == keys]

    def sheet(self, group: Group | None) -> Sheet | None:
        if not (group and group.combatants):
            return None
        one, rules = group.combatants[0], load_rules(self.rules_name)
        view = CombatantViews(rules, GM).alone(one, Fight.opening(self.encounter))
        is_new_hero = one.hero and not group.entry.get("veteran")
        return Sheet(view, rules.builder_form.budgets(one.sheet) if is_new_hero else [])

    def _group_of(self, path: KeyPath) -> Group | None:
        return self.group(path[1]) if path[:1] == (COMBATANT,) and path[1:] else None

    def get(self, path: KeyPath) -> Any:
        """Return the value. One that is written in short, such as a stock weapon's name, has the keys of its table."""
        if group := self._group_of(path[:2]):
            if len(path) == 2:
                return group.entry.table
            if len(path) == 3 and (own := self.document.get(path)) is not None and path[2] != "special":
                return own
        elif len(path) <= 1:
            return self.document.get(path)
        return value_at(self.in_full(path[:-1]), path[-1:])

    def in_full(self, path: KeyPath) -> Any:
        """Return the value as a whole list or table, if it can be written as one."""
        value, shape = self.get(path), self.shape(path)
        if shape.is_list:
            return value if isinstance(value, list) else [] if value is None or is_nothing(value) else [value]
        if isinstance(value, dict) or not (shape.keys or shape.is_named):
            return value
        if value is None or shape.is_named or (is_nothing(value) and not shape.takes_a_name):
            return {}
        if shape.is_choice and isinstance(written := self.usual(path), dict):
            return written
        return {"name" if shape.takes_a_name and "name" in shape.keys else shape.keys[0]: value}

    def usual(self, path: KeyPath) -> Any:
        """Return the value that the fight would use, which is the default if the file gives none."""
        group = self._group_of(path)
        if path == ("fog",):
            return self.encounter.fog
        if path[:1] == ("door",) and path[2:] == ("locked",):
            return any(self.get((*path[:2], key)) for key in ("key", "pick"))
        if path[:1] == ("room",) and path[2:] == ("dark",):
            return self.encounter.dark
        if not (group and group.combatants and path[2:]):
            return self.shape(path).default
        one = group.combatants[0]
        shared = {"side": one.side, "speed": one.speed, "attacks": one.attacks, "count": 1}
        shared["aware"] = one.hero or not self.encounter.fog
        used = value_at(shared | load_rules(self.rules_name).write_sheet(one.sheet), path[2:])
        return self.shape(path).default if used is None else used

    # Changing

    def change(self, edit: Callable[[], Document], typing_in: Hashable = None) -> None:
        """Make a change that can be undone.

        Changes in a row with one `typing_in` are one change. Each starts from the text before the first, so a key
        that is emptied and typed again keeps its place and its comment.
        """
        shown, is_more = self.document, typing_in is not None and typing_in == self._typing_in
        before = self.document = self._earlier[-1] if is_more else shown
        try:
            after = edit()
            if len(after.text.encode(errors="replace")) > limits.ENCOUNTER_BYTES:
                raise AffrayError("That does not fit: an encounter is limited to 1 MiB")
        finally:
            self.document = shown
        if after.text == shown.text:
            return
        if not is_more:
            self._earlier = [*self._earlier[-_MOST_UNDOS:], before]
        self.document, self._undone, self._typing_in = after, [], typing_in

    def stop_typing(self) -> None:
        self._typing_in = None

    def undo(self) -> None:
        self._step(self._earlier, self._undone, "undo")

    def redo(self) -> None:
        self._step(self._undone, self._earlier, "redo")

    def _step(self, source: list[Document], other: list[Document], verb: str) -> None:
        if not source:
            raise AffrayError(f"There is nothing to {verb}")
        other.append(self.document)
        self.document, self._typing_in = source.pop(), None

    def set_text(self, text: str) -> None:
        self.change(lambda: self.document.with_text(text), typing_in="text")

    @property
    def shown_text(self) -> str:
        """The text, with a harmless sign in the place of each character that a terminal would act on."""
        text = self.document.text
        unsafe = (one for one in set(text) if without_controls(one) != one)
        return text.translate({ord(one): " " if without_controls(one) == " " else "\ufffd" for one in unsafe})

    def set_shown_text(self, edited: str) -> None:
        self.change(
            lambda: self.document.with_text(carried_over(self.document.text, self.shown_text, edited)), typing_in="text"
        )

    def enter(self, path: KeyPath, typed: str | bool) -> None:
        """Set a key to what its field now shows."""
        if typed == CUSTOM:
            self.change(lambda: self.document, typing_in=path)
            return
        value = typed if isinstance(typed, bool) else self.shape(path).value_of(typed)
        if value is None and path[-1] == "name" and len(path) == 3:
            value = ""
        if path[2:] == ("speed",) and isinstance(value, int):
            value = f"{value} {'ft' if likely_feet(value) else 'squares'}"
        self.change(lambda: self._with(path, value), typing_in=path)

    def add(self, path: KeyPath, name: str) -> KeyPath:
        """Add an entry to a list, or to a table of names. Return the entry's path."""
        shape, name = self.shape(path), clean(name)
        if not fold(name):
            raise AffrayError("Give it a name")
        if shape.is_named:
            if any(fold(name) == fold(other) for other in self.in_full(path)):
                raise AffrayError(f"There is already one called {name}")
            self.change(lambda: self._with((*path, name), {}))
            return *path, name
        listed = self.in_full(path)
        # Only a table can follow tables that have headers.
        place, has_only_tables = (*path, len(listed)), listed and all(isinstance(one, dict) for one in listed)
        entry = name if shape.inside(0).takes_a_name and not has_only_tables else {"name": name}
        entry = {"at": name} if path == ("door",) else entry
        self.change(lambda: self._with(place, entry))
        return place

    def remove(self, path: KeyPath) -> None:
        self.change(
            lambda: self._with(path, "none" if self._is_taken(path) and "none" in self.shape(path).choices else None)
        )

    def move(self, path: KeyPath, step: int) -> bool:
        """Move an entry up or down its list. Return whether it could be moved."""
        if not (isinstance(path[-1], int) and path[-1] + step >= 0):
            return False
        other = (*path[:-1], path[-1] + step)
        if any(self.document.get(one) is None or self._is_taken(one) for one in (path, other)):
            return False
        self.change(lambda: self.document.swapped(path, other))
        return True

    def add_character(self, hero: bool, at_random: bool = False) -> KeyPath:
        maker = CharacterMaker(self.rules_name)
        return self.add_combatant((maker.at_random if at_random else maker.usual)(hero, self.names))

    def add_combatant(self, table: dict[str, Any], count: int = 1) -> KeyPath:
        if len(self.encounter.combatants) + count > limits.COMBATANTS:
            raise AffrayError(f"An encounter is limited to {limits.COMBATANTS} combatants")
        editor = GroupEditor(self.document, self.encounter)
        index = editor.add(table, count, size=self.size_of(table))
        self.change(lambda: editor.document)
        return COMBATANT, index

    def size_of(self, table: dict[str, Any]) -> int:
        """Return the size of someone who is to go on the map, which may come from another file."""
        if not (self.encounter.map and table.keys() & {"size", "from", "like"}):
            return 1
        trial = GroupEditor(self.document, self.encounter)
        index = trial.add(table)
        group = own_groups(self._read_text(trial.document.text, self.path), self.path).get(index)
        return group.combatants[0].size if group and group.combatants else 1

    def randomize(self, index: int) -> None:
        """Give the combatant random values for the keys that the rule set's form asks for."""
        maker, hero = CharacterMaker(self.rules_name), self.is_hero(index)
        table, document = maker.at_random(hero, ()), self.document
        for key in maker.main_keys(hero):
            document = document.with_value((COMBATANT, index, key), table.get(key))
        self.change(lambda: document)

    def is_hero(self, index: str | int) -> bool:
        return fold(str(self.get((COMBATANT, index, "hero")))) in ("true", "yes", "y", "on", "1")

    def _is_taken(self, path: KeyPath) -> bool:
        """Return whether the value comes from another combatant."""
        group = self._group_of(path)
        if group is None or not path[2:]:
            return False
        if path[2] == "special":
            return bool(group.entry.sources) and self.document.get(path[:3]) != self.get(path[:3])
        return self.document.get(path[:3]) is None and self.get(path[:3]) is not None

    def _with(self, path: KeyPath, value: Any) -> Document:
        if path == ("rules",) and self.reading.groups and value != self.rules_name:
            raise AffrayError("The rules cannot change while anyone is in the fight; remove them first")
        group, document = self._group_of(path), self.document
        if group and path[2:] == ("count",) and group.combatants:
            editor = GroupEditor(document, self.encounter)
            is_possible = not isinstance(value, int) or 0 < value <= limits.COMBATANTS
            if is_possible:
                editor.set_count(int(path[1]), group, value or 1)
                return editor.document
        source = group.entry.sources[-1].path if group and group.entry.sources else self.path
        if source != self.path and path[2:3] not in ((), ("at",)) and self.is_hero(path[1]):
            self.notice = f"This counts only if play starts here. For the whole evening, change {clean(source.name)}"
        if group and group.entry.sources and path[2:] == ("name",) and document.get((*path[:2], "like")) is None:
            document = document.with_value((*path[:2], "like"), document.get(path))
        if group and self._is_taken(path):
            return self._with_own(document, group, path, value)
        for length in range(3 if group else 1, len(path)):
            if (whole := self.in_full(path[:length])) != self.document.get(path[:length]):
                return document.with_value(path[:length], self._changed(path[:length], whole, path[length:], value))
        return document.with_value(path, None if value is False and self._can_leave_out(path) else value)

    def _can_leave_out(self, path: KeyPath) -> bool:
        """Return whether the key is false when it is not given. Only the keys that all games share are known to be."""
        group = self._group_of(path)
        if path[2:] == ("aware",) and self.encounter.fog and not self.is_hero(path[1]):
            return bool(group and not group.entry.sources and group.combatants and group.combatants[0].side != "party")
        return bool(
            group and not group.entry.sources and len(path) == 3 and path[2] not in load_rules(self.rules_name).keys
        )

    def _changed(self, path: KeyPath, whole: Any, inner: KeyPath, value: Any) -> Any:
        """Return the whole value with one part changed. Each part on the way to it is first written in full."""
        for length in range(1, len(inner)):
            whole = replaced(whole, inner[:length], self.in_full((*path, *inner[:length])))
        return replaced(whole, inner, value)

    def _with_own(self, document: Document, group: Group, path: KeyPath, value: Any) -> Document:
        if path[2] != "special":
            whole = self._changed(path[:3], self.in_full(path[:3]), path[3:], value) if path[3:] else value
            return document.with_value(path[:3], whole)
        specials, own = self.in_full(path[:3]), document.get(path[:3]) or []
        if path[3:] and isinstance(own, list) and (place := int(path[3]) - (len(specials) - len(own))) >= 0:
            one = self._changed(path[:4], self.in_full(path[:4]), path[4:], value) if path[4:] else value
            return document.with_value((*path[:3], place), one)
        self.notice = f"{group.entry.get('name')} is now copied into this file, so that their specials can change"
        table = replaced(group.entry.table, ("special",), self._changed(path[:3], specials, path[3:], value))
        for name, definition in definitions_for(group.combatants, self.encounter.definitions).items():
            if name not in self._definitions_without(group):
                document = document.with_value(("condition", name), definition)
        return document.with_value(path[:2], table)

    def _definitions_without(self, group: Group) -> set[str]:
        """Return the conditions that the encounter would still define if this group were gone."""
        rest = self.document.with_value(group.entry.place.keys, None)
        encounter = self._read(rest.text, self.path).encounter
        return {one.name for one in encounter.definitions} if encounter else set()


class HeroEditor(Editor):
    """Edits one hero for a running table. A guest may use it, so it must reach no file."""

    def __init__(self, rules_name: str) -> None:
        document = Document("").with_value(("rules",), rules_name).with_value(("include",), ["conditions"])
        hero = CharacterMaker(rules_name).usual(True, ())
        # Nothing can be in this folder, so the bundled conditions are the only file that is read.
        super().__init__(document.with_value((COMBATANT, 0), hero), Path("/dev/null/hero.toml"))

    def as_inline_table(self) -> str:
        """Return the hero as TOML on one line, for a command."""
        if mistakes := [one.message for one in self.remarks() if one.is_mistake]:
            raise AffrayError(mistakes[0])
        return inline(self.document.get((COMBATANT, 0)))
