"""One encounter that is open in the builder: its file, its party, its links, its forecast and its tuning.

The builder's state is the file's TOML, so undo and drafts are copies of a string, and what the builder checks is what a
fight will read.
"""

import secrets
from collections.abc import Callable, Collection
from pathlib import Path

from msgspec import structs

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.paths import free_path, slug
from affray.base.text import clean, count_of, fold, quote_value
from affray.base.values import BadValue, canonical_key
from affray.declarations.combatants import converted, takes
from affray.encounter import toml_text
from affray.encounter.bestiary import bundled_picks, keep
from affray.encounter.disk_file import ChangedOnDisk as ChangedOnDisk
from affray.encounter.disk_file import DiskFile
from affray.encounter.document import Document
from affray.encounter.file_names import COMMON_CONDITIONS, included_path, is_bundled, is_file
from affray.encounter.group_edits import COMBATANT, GroupEditor, count_after
from affray.encounter.links import linked_path, read_links
from affray.encounter.party import Party
from affray.encounter.reader import Group as Group
from affray.encounter.reader import Reading, read_with_remarks
from affray.encounter.references import NOT_TAKEN
from affray.encounter.source_files import Remark, real_path
from affray.encounter.writer import ReadOnly as ReadOnly
from affray.encounter.writer import combatant_table, definitions_for, toml_path
from affray.forecast.foe_changes import FoeChanges
from affray.forecast.forecaster import Forecaster
from affray.forecast.grades import VERDICTS as VERDICTS
from affray.forecast.grades import read_goal as read_goal
from affray.forecast.simulation import Scenario
from affray.forecast.tuning import Progress as Progress
from affray.forecast.tuning import Stopped as Stopped
from affray.forecast.tuning import Tuned as Tuned
from affray.forecast.tuning import tune
from affray.frontend.builder import drafts
from affray.frontend.builder.drafts import Draft, name_from
from affray.frontend.builder.editor import Editor
from affray.frontend.opening import party_named
from affray.frontend.picks import Pickable, files_to_pick, foes_to_pick
from affray.history.find_file import find_file
from affray.history.save_file import is_save
from affray.ruleset.registry import load_rules
from affray.views.chances import ForecastView

_UNNAMED = "new fight"
"""A fight that has never been saved keeps its draft under this name, which no saved fight can have."""


def empty_document(rules_name: str) -> Document:
    rules = Document("").with_value(("title",), "A fight").with_value(("rules",), rules_name)
    return rules.with_value(("include",), [COMMON_CONDITIONS])


class Builder(Editor):
    def __init__(self, document: Document, disk: DiskFile | None, draft_key: Path, party: Party | None = None) -> None:
        """`party` is used for the forecast and for tuning, and is not written to the file."""
        super().__init__(document, disk.path if disk else draft_key)
        self.forecaster = Forecaster()
        self.file_name = ""
        """The name that the GM has typed for the next save, if any."""
        self._disk, self._draft_key, self._party = disk, draft_key, party
        self._saved, self._drafted_text = document, document.text
        self._began_from = drafts.digest(disk.data if disk else None)
        self._saved_bytes = document.origin
        self.notice = next(
            (f"{clean(self.path.name)}: {one}" for one in toml_text.encoding_notices(document.origin)), ""
        )

    @classmethod
    def new(cls, rules_name: str, file: str = "") -> "Builder":
        load_rules(rules_name)
        builder = cls(empty_document(rules_name), None, toml_path(file) if file else Path(_UNNAMED))
        builder.file_name = file
        return builder._with_draft()

    @classmethod
    def open(cls, name: str, party: Party | None = None) -> "Builder":
        """A bundled encounter that is not named by its path from here is opened as a copy."""
        path = find_file(name)
        if is_save(path):
            raise AffrayError(f"{clean(name)} is a save, and the builder edits encounters; `affray run` continues it")
        disk = DiskFile(path)
        document = disk.document
        if is_bundled(path) and not (is_file(Path(name)) and not Path(name).is_absolute()):
            builder = cls(document, None, Path(f"{_UNNAMED} from {path.name}"), party)
            builder.file_name = str(free_path(Path(path.name)))
            builder.notice = f"This is a copy of a bundled file. Saving writes {builder.file_name}"
            return builder._with_draft()
        return cls(document, disk, path, party)._with_draft()

    def _with_draft(self) -> "Builder":
        draft = drafts.read_draft(self._draft_key)
        if draft and draft.text != self.document.text:
            self.change(lambda: Document(draft.text, self.document.origin if draft.origin is None else draft.origin))
            self.file_name, self._drafted_text, self._began_from = draft.file, draft.text, draft.began_from
            self.notice = "Your unsaved changes from last time are back. Undo takes them away"
        return self

    def _read_text(self, text: str, path: Path) -> Reading:
        is_for_these_rules = self._party and takes(self.rules_name, self._party.rules)
        return read_with_remarks(path, self._party if is_for_these_rules else None, {path: text})

    @property
    def reading(self) -> Reading:
        """The text is decoded already, so the notice about its bytes has to be added here."""
        reading = super().reading
        notices = [Remark(self.path, None, one, (), False) for one in toml_text.encoding_notices(self._saved_bytes)]
        return structs.replace(reading, warnings=[*notices, *reading.warnings]) if notices else reading

    def read_again(self) -> None:
        """Forget what was read, since a file that this one takes from may have changed."""
        self._read.cache_clear()

    # The file

    @property
    def is_unsaved(self) -> bool:
        return self.document.text != self._saved.text

    @property
    def is_on_disk(self) -> bool:
        return self._disk is not None

    def is_file(self, path: str) -> bool:
        return real_path(Path(path)) == real_path(self.path)

    @property
    def target(self) -> Path:
        """Where saving would write."""
        if self.file_name.strip():
            return toml_path(self.file_name)
        if self._disk:
            return self._disk.path
        return free_path(Path(f"{slug(str(self.document.get(('title',)) or ''))}.toml"))

    def keep_draft(self) -> None:
        if self.document.text == self._drafted_text:
            return
        self._drafted_text = self.document.text
        if self.is_unsaved:
            draft = Draft(self.document.text, self.file_name, self._began_from, self.document.origin)
            drafts.write_draft(self._draft_key, draft)
        else:
            drafts.remove_draft(self._draft_key)

    def discard(self) -> None:
        self.document, self._drafted_text = self._saved, self._saved.text
        drafts.remove_draft(self._draft_key)

    def save(self, replace: bool = False, even_if_read_only: bool = False) -> Path:
        """Raise ChangedOnDisk if that would lose something, or ReadOnly, unless the GM has said to go on."""
        path, disk = self.target, self._disk
        if disk is None or real_path(path) != real_path(disk.path):
            disk = DiskFile(path)
            disk.data = None
        elif not replace and self.is_unsaved and self._began_from != drafts.digest(disk.data):
            raise ChangedOnDisk(f"{clean(path.name)} has changed on disk")
        disk.write(self.document, replace, even_if_read_only)
        drafts.remove_draft(self._draft_key)
        self._now_at(disk)
        return path

    def _now_at(self, disk: DiskFile) -> None:
        self._disk, self.path, self._draft_key, self.file_name = disk, disk.path, disk.path, ""
        self._saved, self._saved_bytes, self._drafted_text = self.document, disk.data or b"", self.document.text
        self._began_from = drafts.digest(disk.data)
        self.read_again()

    def has_changed_on_disk(self) -> bool:
        return self._disk is not None and self._disk.has_changed()

    def load_from_disk(self) -> None:
        """Take the file as it now is. Undo brings back what the builder had."""
        disk = DiskFile(self.target)
        self.change(lambda: disk.document)
        # The bytes may have changed although the text has not.
        self.document = disk.document
        drafts.remove_draft(self._draft_key)
        self._now_at(disk)

    # Combatants

    def change_count(self, index: int, step: int) -> None:
        if group := self.group(index):
            count = count_after(group, step)
            if count == 0:
                raise AffrayError("That is the last one; Delete removes them")
            self.change(lambda: self._with((COMBATANT, index, "count"), count))

    def take(self, name: str, source: str, count: str) -> tuple[str | int, ...]:
        """Add a foe from a bestiary. `count` is a number, dice, or empty."""
        path = self.add_combatant({"name": name, "from": source}, int(count) if count.isdigit() and int(count) else 1)
        if count and not count.isdigit():
            # The foe and their dice are one step for undo.
            self.document = self.document.with_value((*path, "count"), count)
        return path

    def duplicate(self, index: int) -> tuple[str | int, ...]:
        table = self.document.get((COMBATANT, index))
        own = {key: value for key, value in table.items() if canonical_key(key) not in NOT_TAKEN}
        return self.add_combatant({"name": str(self.get((COMBATANT, index, "name"))), **own})

    def keep_in_bestiary(self, index: int, replace: bool) -> str:
        group = self.group(index)
        if not (group and group.combatants):
            raise AffrayError("Fix their mistakes first")
        table = {key: value for key, value in group.entry.table.items() if canonical_key(key) not in NOT_TAKEN}
        definitions = definitions_for(group.combatants[:1], self.encounter.definitions)
        return keep({"name": str(group.entry.get("name")), **table}, definitions, self.rules_name, replace)

    def load_party(self, name: str) -> str:
        """Bring in a file's heroes, and return what to tell the GM.

        An encounter's heroes are taken by `from`, so that they follow its changes. A save's are copied.
        """
        path, party = find_file(name), party_named(name)
        if takes(self.rules_name, party.rules):
            heroes = tuple(converted(one, party.rules, self.rules_name) for one in party.heroes)
            party = Party(self.rules_name, heroes, party.definitions, party.dead)
        elif self.reading.groups:
            raise AffrayError(f"{quote_value(name)} uses `{party.rules}`, and this fight uses `{self.rules_name}`")
        document, rules = self.document.with_value(("rules",), party.rules), load_rules(party.rules)
        if is_save(path):
            tables = [
                combatant_table(one, rules.write_sheet(one.sheet), rules) | {"veteran": True} for one in party.heroes
            ]
            defined = {one.name for one in self.encounter.definitions}
            for condition, definition in definitions_for(party.heroes, party.definitions).items():
                document = (
                    document if condition in defined else document.with_value(("condition", condition), definition)
                )
        else:
            tables = self._references_to_heroes(read_with_remarks(path, rehearse=False), path, self.path, party.rules)
        here = set(map(fold, self.names))
        tables = [table for table in tables if fold(table["name"]) not in here]
        if not tables:
            raise AffrayError(f"The heroes of {quote_value(name)} are in this fight already")
        editor = GroupEditor(document, self.encounter)
        for table in tables:
            editor.add(table, is_hero=True)
        self.change(lambda: editor.document)
        return f"Added {count_of(len(tables), 'hero', 'heroes')} from {clean(path.name)}"

    @staticmethod
    def _references_to_heroes(reading: Reading, path: Path, user: Path, rules: str) -> list[dict[str, object]]:
        """Return a table for each hero, as the file `user` should write it. Each names the file with their stats."""
        tables: list[dict[str, object]] = []
        for group in reading.groups:
            if group.combatants and group.combatants[0].hero:
                entry = group.entry
                written = entry.place.file.tables[entry.place.keys[0]][entry.place.keys[1]]  # type: ignore[index]
                is_only_a_reference = {*map(canonical_key, written)} <= {"name", "from", "at"} and entry.sources
                source = entry.sources[0] if is_only_a_reference else entry.place.file
                table = {"name": str(entry.get("name")), "from": name_from(user, source.path, rules)}
                tables.append(table | ({"count": entry.get("count")} if entry.get("count") else {}))
        return tables

    # Other files

    def foes(self) -> list[Pickable]:
        return foes_to_pick(self.rules_name, self.path.parent, self.path)

    def files(self, with_heroes: bool = False) -> list[Pickable]:
        """A fight with nobody in it may take any game's party."""
        is_open_to_any = with_heroes and not self.reading.groups
        return files_to_pick(None if is_open_to_any else self.rules_name, self.path.parent, self.path, with_heroes)

    def add_file(self, key: str, name: str) -> None:
        """Add a file to `include` or `then`."""
        written = name if name == COMMON_CONDITIONS else name_from(self.path, find_file(name), self.rules_name)
        if written in (listed := self.in_full((key,))):
            raise AffrayError(f"{quote_value(written)} is there already")
        self.change(lambda: self._with((key, len(listed)), written))

    def file_named(self, key: str, name: str) -> str:
        """Return the path of a file in `include` or `then`."""
        if key == "then":
            return str(linked_path(read_links([name], self.path, lambda _: None)[0]))
        try:
            return str(included_path(name, self.path, self.rules_name))
        except BadValue as wrong:
            raise AffrayError(str(wrong)) from None

    def new_next_fight(self, title: str) -> "Builder":
        """Save this fight with a link to a new one, which has the same party. Return the new fight's builder."""
        if not fold(title):
            raise AffrayError("Give it a title")
        self.save()
        path = free_path(self.path.parent / f"{slug(title)}.toml")
        document = empty_document(self.rules_name).with_value(("title",), clean(title))
        if house_rules := self.document.get(("house_rules",)):
            document = document.with_value(("house_rules",), house_rules)
        for index, table in enumerate(self._references_to_heroes(self.reading, self.path, path, self.rules_name)):
            document = document.with_value((COMBATANT, index), table)
        DiskFile(path).write(document)
        self.change(lambda: self._with(("then", len(self.in_full(("then",)))), path.name))
        self.save()
        return Builder.open(str(path), self._party)

    # The forecast, and tuning

    def forecast(self) -> ForecastView | None:
        """Return the forecast so far, if the fight has two sides and no mistake. It runs in the background."""
        reading = self.reading
        encounter = reading.encounter
        if encounter is None or reading.mistakes or len({one.side for one in encounter.combatants}) < 2:
            self.forecaster.stop()
            return None
        scenario = Scenario.of_encounter(encounter)
        return self.forecaster.of(scenario, lambda: scenario)

    def tunable_foes(self) -> list[str]:
        if any(one.is_mistake for one in self.remarks()):
            raise AffrayError("Fix the fight's mistakes first, so that it can be played")
        if not any(one.hero for one in self.encounter.combatants):
            raise AffrayError("Add a hero or load a party first, so that there is someone to tune the fight for")
        return [one.name for one in FoeChanges(self.path, self.document, self._party).foes]

    def tune(
        self,
        goal: str,
        pinned: Collection[str],
        may_add: bool,
        on_progress: Callable[[Progress], object],
        patience: int = 1,
    ) -> Tuned:
        """This takes seconds, and changes nothing, so a screen may call it in a thread."""
        changes = FoeChanges(self.path, self.document, self._party)
        changes.allow(pinned, bundled_picks(self.rules_name) if may_add else [])
        return tune(changes, read_goal(goal), secrets.randbits(32), on_progress, patience * limits.TUNING_SECONDS)
