"""The builder's first page, which lists everyone in the fight and all that can be done with it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from affray.base.text import clean
from affray.base.values import KeyPath
from affray.forms.labels import help_for
from affray.frontend.builder.builder import Group
from affray.frontend.builder.dungeon_editor import DungeonEditor
from affray.frontend.builder.pages import ABOUT
from affray.frontend.picks import Pickable
from affray_tui.drawing.row import Row
from affray_tui.panes.map import MapPane, fits, height_for
from affray_tui.panes.map_squares import OVERVIEW, SMALLEST
from affray_tui.screens import paste
from affray_tui.screens.builder.dungeon_tools import dungeon_tools
from affray_tui.screens.builder.entry_list import Entry
from affray_tui.screens.builder.picker_screen import PickerScreen
from affray_tui.screens.builder.preview import character_rows
from affray_tui.screens.builder.text_screen import TextScreen
from affray_tui.screens.builder.tune_screen import TuneScreen
from affray_tui.screens.map.screen import MapScreen
from affray_tui.widgets.widget_screen import AskText

if TYPE_CHECKING:
    from affray_tui.screens.builder.screen import BuilderScreen

_ON_A_COMBATANT = (
    "Enter edits. + and - change how many, d makes a copy, k keeps them in your bestiary, and Shift ↑↓ moves them."
)


class Overview:
    def __init__(self, screen: "BuilderScreen") -> None:
        self._screen = screen
        self._builder = screen.builder
        self._map_editor = DungeonEditor(screen.builder)

    def entries(self) -> list[Entry]:
        screen, builder = self._screen, self._builder
        text = Entry("The file's text", self.open_text, key="v", help="Edit the TOML itself, with its comments.")
        if not builder.document.is_toml:
            return [text._replace(detail="has a mistake", style="error")]
        title = clean(str(builder.document.get(("title",)) or builder.target.stem))
        return [
            Entry(
                title,
                partial(screen.open, ABOUT),
                builder.rules_name,
                "a",
                help="The title, rules, notes and file name.",
                style="strong",
            ),
            *map(self._combatant, builder.reading.groups),
            Entry(
                "Add a hero",
                partial(self._add, hero=True),
                key="h",
                help="A new hero starts out legal. H adds a random one.",
            ),
            Entry("Add a foe", partial(self._add, hero=False), key="f", help="A foe of your own. F adds a random one."),
            Entry(
                "Add from a bestiary",
                self._pick_a_foe,
                key="b",
                help="Search your own foes, the bundled ones, and those of your other fights.",
            ),
            Entry(
                "Load a party",
                self._pick_a_party,
                key="p",
                help="Take the heroes of another fight, a party file or a save.",
            ),
            Entry(
                "Tune the difficulty",
                self._tune,
                key="t",
                help="Find the smallest change to the foes that makes it easy, fair, hard or deadly.",
            ),
            self._map(),
            self._part("Next fights", "then", "n"),
            self._part("Events", "event", "e"),
            self._part("Conditions", "condition", "c"),
            self._part("House rules", "house_rules", "r"),
            self._part("Includes", "include", "i"),
            text,
            Entry("Save", screen.action_save, key="s", help=f"Write {clean(str(builder.target))}."),
            Entry("Save and play", screen.save_and_play, key="g"),
        ]

    def _combatant(self, group: Group) -> Entry:
        builder, entry, first = self._builder, group.entry, next(iter(group.combatants), None)
        count, file = entry.get("count") or 1, entry.place.file.path
        label = clean(str(entry.get("name") or "(no name)") + ("" if count == 1 else f" ×{count}"))
        if file != builder.path:
            preview = partial(character_rows, builder.sheet(group))
            about = f"They are written in {clean(file.name)}, which Enter opens."
            return Entry(
                label, partial(self._screen.open_file, str(file)), f"in {clean(file.stem)}", help=about, preview=preview
            )
        path: KeyPath = ("combatant", entry.place.keys[1])
        if first is None or any(one.is_mistake for one in builder.remarks(path)):
            detail, style = "has a mistake", "error"
        else:
            detail, style = ("hero", "friend") if first.hero else ("" if first.side == "foes" else first.side, "foe")
            source = builder.document.get((*path, "from"))
            detail = ", ".join(filter(None, (detail, clean(str(source or "")).removesuffix(".toml"))))
        return Entry(label, partial(self._screen.open, path), detail, path=path, help=_ON_A_COMBATANT, style=style)

    def _part(self, label: str, key: str, shortcut: str) -> Entry:
        builder = self._builder
        whole = builder.in_full((key,))
        names = [clean(str(one.get("name", "") if isinstance(one, dict) else one)) for one in whole]
        is_wrong = any(one.is_mistake for one in builder.remarks((key,)))
        detail, style = ("has a mistake", "error") if is_wrong else (", ".join(names), "")
        return Entry(label, partial(self._screen.open, (key,)), detail, shortcut, help=help_for((key,)), style=style)

    def _map(self) -> Entry:
        terrain = self._builder.encounter.map
        size = f"{len(terrain[0])}x{len(terrain)}" if terrain else ""
        return Entry("Map", self._open_map, size, "m", help="Draw rooms and doors, paint terrain, and place tokens.")

    def map_rows(self, width: int, height: int, selected: str | None) -> list[Row]:
        """Draw the whole map if it can be, in an overview if need be."""
        scene, pane = self._map_editor.scene(), MapPane()
        if not scene.terrain:
            return []
        if not fits(scene.terrain, SMALLEST, width, height):
            pane.chosen_scale = OVERVIEW
        return pane.rows(scene, selected, {}, None, width, height_for(scene.terrain, width, height, pane.chosen_scale))

    def _open_map(self) -> None:
        screen, editor = self._screen, self._map_editor
        painter = MapScreen(screen.theme, editor, dungeon_tools(screen, editor), self._builder.keep_draft)
        painter.paste_at = lambda text, at: paste.offer(
            painter, text, self._builder.rules_name, lambda pasted: editor.add_tables(pasted.tables, at)
        )
        screen.app.push_screen(painter)

    def open_text(self) -> None:
        self._screen.app.push_screen(TextScreen(self._screen.theme, self._builder))

    def _add(self, hero: bool) -> None:
        self._screen.open(self._builder.add_character(hero))

    def _pick_a_foe(self) -> None:
        def take(foe: Pickable, count: str) -> None:
            self._screen.show_again(self._builder.take(foe.name, foe.source, count))

        self._screen.app.push_screen(PickerScreen(self._screen, "Add from a bestiary", self._builder.foes(), take))

    def _pick_a_party(self) -> None:
        self._pick_a_file("Load a party", self._builder.load_party, with_heroes=True)

    def _pick_a_file(
        self, title: str, use: Callable[[str], object], with_heroes: bool = False, first: tuple[Pickable, ...] = ()
    ) -> None:
        screen, files = self._screen, [*first, *self._builder.files(with_heroes)]
        screen.app.push_screen(
            PickerScreen(screen, title, files, lambda file, _: screen.change(lambda: use(file.source)), are_files=True)
        )

    def _tune(self) -> None:
        def take(text: str, said: str) -> None:
            self._builder.stop_typing()
            self._builder.set_text(text)
            self._screen.change(lambda: said)

        self._screen.app.push_screen(TuneScreen(self._screen, self._builder, take))

    def file_entries(self, key: str) -> list[Entry]:
        """Return the entries of the page for `then` or `include`."""
        builder = self._builder
        names = [clean(str(one)) for one in builder.in_full((key,))]
        listed = [
            Entry(name, partial(self._open_named, key, name), path=(key, n), help="Enter opens it.")
            for n, name in enumerate(names)
        ]
        add = partial(builder.add_file, key)
        if key == "include":
            conditions = (Pickable("Common conditions", "conditions"),)
            return [
                *listed,
                Entry("Include a file", partial(self._pick_a_file, "Include a file", add, first=conditions), key="a"),
            ]
        about = "Saves this fight, and opens a new one that follows it, with the same party."
        return [
            *listed,
            Entry("Make a new fight", self._ask_for_next_fight, key="n", help=about),
            Entry(
                "Link to a fight", partial(self._pick_a_file, "Link to a fight", add), key="a", help=help_for((key,))
            ),
        ]

    def _open_named(self, key: str, name: str) -> None:
        self._screen.open_file(self._builder.file_named(key, name))

    def _ask_for_next_fight(self) -> None:
        self._screen.app.push_screen(
            AskText(self._screen, "A new fight", "What is the next fight called?", self._make_next_fight)
        )

    def _make_next_fight(self, title: str) -> None:
        self._screen.saving(lambda: self._screen.open_builder(self._builder.new_next_fight(title)))
