"""The builder's screen for a whole encounter: its pages, its live forecast, and saving it."""

import contextlib
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, ClassVar

from msgspec import structs
from textual import events
from textual.binding import Binding, BindingType

from affray.base.errors import AffrayError, Overrulable
from affray.base.text import clean, count_of
from affray.base.values import KeyPath
from affray.dice.seeded import DiceMode
from affray.frontend.builder.builder import Builder, ChangedOnDisk, ReadOnly
from affray.frontend.builder.pages import ABOUT, Field, Page
from affray.views.chances import ForecastView
from affray_tui.drawing.blocks import paragraph, title_bar
from affray_tui.drawing.row import Row
from affray_tui.drawing.theme import Theme
from affray_tui.panes.forecast import forecast_line, forecast_rows
from affray_tui.screens import paste
from affray_tui.screens.builder.editor_screen import EditorScreen
from affray_tui.screens.builder.entry_list import Entry
from affray_tui.screens.builder.overview import Overview
from affray_tui.widgets.who_rolls import who_rolls_menu
from affray_tui.widgets.widget_screen import AskChoice, AskText

if TYPE_CHECKING:
    from affray.frontend.pasting import Pasted

_FILE_NAME: KeyPath = (*ABOUT, "file")
_POLL_SECONDS = 0.125
_POLLS_BEFORE_A_FORECAST = 2
"""A forecast reads the whole file, so it waits until the changes have paused."""
_POLLS_BETWEEN_LOOKS_AT_THE_DISK = 8
_HOW_TO_BEGIN = "Add heroes or load a party, and add foes. A forecast shows here once there are two sides."


class BuilderScreen(EditorScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "save", "save", priority=True)]

    def __init__(
        self,
        theme: Theme,
        builder: Builder,
        open_fight: Callable[[str, DiceMode], object],
        usual_dice: DiceMode,
        leave: Callable[[], object],
    ) -> None:
        is_blank = not (builder.is_on_disk or builder.reading.groups or builder.is_unsaved)
        super().__init__(theme, "Builder", builder, [(), ABOUT] if is_blank else [()])
        self.builder = builder
        self._open_fight, self._usual_dice, self._leave = open_fight, usual_dice, leave
        self._overview = Overview(self)
        self._forecast: ForecastView | None = None
        self._quiet_polls = 0
        self._polled_text = ""
        self._has_warned_of_disk = self._was_suspended = False

    def on_mount(self) -> None:
        self.set_interval(_POLL_SECONDS, self._poll)

    def on_screen_suspend(self) -> None:
        self._was_suspended = True
        self.builder.forecaster.stop()

    def on_screen_resume(self) -> None:
        if self._was_suspended:
            self.builder.read_again()
            self.call_later(self.review)

    def on_unmount(self) -> None:
        self.builder.forecaster.stop()
        with contextlib.suppress(AffrayError):
            self.builder.keep_draft()

    # Pages

    def page(self, path: KeyPath) -> Page | None:
        if path in ((), ("then",), ("include",)):
            return Page(path, {"then": "Next fights", "include": "Includes"}.get(str(path[0]), "") if path else "", [])
        page = super().page(path)
        if page and path == ABOUT:
            about = "Where Save writes. A new name saves a copy."
            page.fields.insert(
                3, Field(_FILE_NAME, "File", "line", self.builder.file_name, (), str(self.builder.target), about)
            )
        return page

    def entries(self, page: Page) -> list[Entry] | None:
        if page.path in (("then",), ("include",)) and self.builder.document.is_toml:
            return self._overview.file_entries(str(page.path[0]))
        return super().entries(page) if page.fields or page.adds else self._overview.entries()

    def enter(self, field: Field, value: str | bool) -> None:
        if field.path == _FILE_NAME:
            self.builder.file_name = clean(str(value))
        else:
            super().enter(field, value)

    def on_paste(self, event: events.Paste) -> None:
        def add(pasted: "Pasted") -> None:
            for table in pasted.tables:
                self.show_again(self.builder.add_combatant(table))

        if self.focused is self._list:
            paste.offer(self, event.text, self.builder.rules_name, add)

    def after_change(self) -> None:
        self.builder.keep_draft()

    def on_key(self, event: events.Key) -> None:
        entry, builder = self.marked_entry, self.builder
        if self.path or entry is None or not builder.document.is_toml:
            return
        if event.character in ("H", "F"):
            self.do(lambda: self.show_again(builder.add_character(event.character == "H", at_random=True)))
        elif entry.path and event.character in ("+", "=", "-"):
            self.change(partial(builder.change_count, int(entry.path[1]), -1 if event.character == "-" else 1))
        elif entry.path and event.character == "d":
            self.do(lambda: self.open(builder.duplicate(int(entry.path[1]))))
        elif entry.path and event.character in ("k", "*"):
            self.do(partial(self._keep, int(entry.path[1])))

    def _keep(self, index: int, replace: bool = False) -> None:
        try:
            self.show_message(self.builder.keep_in_bestiary(index, replace), "good")
        except Overrulable as refusal:
            self._ask(refusal.reason.partition(";")[0] + ".", ("Replace it", partial(self._keep, index, True)))

    def _ask(self, question: str, *choices: tuple[str, Callable[[], object]]) -> None:
        self.app.push_screen(AskChoice(self, "Builder", question, [*choices, ("Go back", lambda: None)]))

    # Other files

    def open_file(self, path: str) -> None:
        builders = (screen.builder for screen in self.app.screen_stack if isinstance(screen, BuilderScreen))
        if any(one.is_file(path) for one in builders):
            raise AffrayError("That file is already open; go back to reach it")
        self.open_builder(Builder.open(path))

    def open_builder(self, builder: Builder) -> None:
        while self.path:
            self._open.pop()
        self.call_later(self._show_page)
        self.app.push_screen(
            BuilderScreen(self.theme, builder, self._open_fight, self._usual_dice, self.app.pop_screen)
        )

    # Saving

    def action_save(self) -> None:
        self.do(lambda: self.saving(self._save))

    def _save(self) -> None:
        path = self.builder.save()
        self._has_warned_of_disk = False
        mistakes = sum(one.is_mistake for one in self.builder.remarks())
        cannot_be_played = f", but it has {count_of(mistakes, 'mistake')} to fix before it can be played"
        said = f"Saved {clean(str(path))}{cannot_be_played if mistakes else ''}"
        escapes = self.builder.document.notice_of_escapes
        self.show_message(f"{said}. {escapes}" if escapes else said, "warning" if mistakes or escapes else "good")
        self.review()

    def saving(self, save_and_go_on: Callable[[], object], **agreed: bool) -> None:
        """Do something that saves. If that would lose another program's work, or the file is read-only, ask first.

        `agreed` has the arguments of `Builder.save` that the GM has said yes to.
        """

        def rename(name: str) -> None:
            self.builder.file_name = name
            self.saving(save_and_go_on)

        ask_for_name = (
            "Save under another name",
            lambda: self.app.push_screen(AskText(self, "Save", "The file's name:", rename)),
        )
        try:
            if agreed:
                self.builder.save(**agreed)
            save_and_go_on()
        except ChangedOnDisk as change:
            self._ask(
                f"{change}.",
                ask_for_name,
                ("Replace it with what is here", lambda: self.saving(save_and_go_on, **agreed | {"replace": True})),
                (
                    "Open it as it is on disk; undo brings back what is here",
                    lambda: self.change(self.builder.load_from_disk),
                ),
            )
        except ReadOnly:
            self._ask(
                f"{clean(self.builder.target.name)} is read-only.",
                ask_for_name,
                ("Change it all the same", lambda: self.saving(save_and_go_on, **agreed | {"even_if_read_only": True})),
            )

    def save_and_play(self) -> None:
        def play(path: str, dice: DiceMode) -> None:
            self.do(lambda: self._open_fight(path, dice))

        def save_and_ask() -> None:
            path = str(self.builder.save())
            self.builder.reading.playable()
            self.app.push_screen(who_rolls_menu(self.theme, self._usual_dice, partial(play, path)))

        self.saving(save_and_ask)

    def leave(self) -> None:
        def save() -> None:
            self.builder.save()
            self._leave()

        def discard() -> None:
            self.builder.discard()
            self._leave()

        if self.builder.is_unsaved:
            choices = (
                (f"Save {clean(str(self.builder.target))}", partial(self.saving, save)),
                ("Throw them away", discard),
            )
            self._ask("There are changes that are not saved.", *choices)
        else:
            self.builder.discard()
            self._leave()

    # The forecast, and the file on disk

    def _poll(self) -> None:
        if not self.is_active:
            return
        text = self.builder.document.text
        self._quiet_polls, self._polled_text = self._quiet_polls + 1 if text == self._polled_text else 0, text
        if self._quiet_polls % _POLLS_BETWEEN_LOOKS_AT_THE_DISK == 1:
            with self.showing_errors():
                self._notice_disk()
        forecast = self.builder.forecast() if self._quiet_polls >= _POLLS_BEFORE_A_FORECAST else None
        if forecast != self._forecast:
            self._forecast = forecast
            self._preview.redraw()
            self.redraw_bars()

    def _notice_disk(self) -> None:
        builder = self.builder
        if self._has_warned_of_disk or not builder.has_changed_on_disk():
            return
        if builder.is_unsaved or builder.file_name:
            self._has_warned_of_disk = True
            self.show_message(
                f"{clean(builder.path.name)} has changed on disk. Saving will ask which to keep", "warning"
            )
        else:
            self.change(builder.load_from_disk)
            self.show_message(f"{clean(builder.path.name)} changed on disk, and has been read again", "warning")

    def title_row(self) -> Row:
        builder = self.builder
        state = " (not saved)" if builder.is_unsaved or not builder.is_on_disk else ""
        return title_bar(clean(builder.target.name)).add(state, "faint").add(f"  {self._page.title}", "strong")

    def message_rows(self, width: int) -> list[Row]:
        return [forecast_line(self._forecast, width) if self._forecast else Row(" "), *super().message_rows(width)]

    def rows_about(self, path: KeyPath, width: int) -> list[Row]:
        rows = self._facts_about(path, width)
        if self.path:
            return rows
        # On the first page the map comes first, but after a combatant's sheet, and after any mistakes.
        group = self.builder.group(path[1]) if path[:1] == ("combatant",) else None
        selected = group.combatants[0].name if group and group.combatants else None
        ground = self._overview.map_rows(width, max((self.size.height - 5) * 2 // 3, 6), selected)
        comes_first = ground and not (group or self.builder.remarks())
        return [*ground, Row(), *rows] if comes_first else [*rows, Row(), *ground] if ground else rows

    def _facts_about(self, path: KeyPath, width: int) -> list[Row]:
        if path[:1] == ("combatant",):
            return super().rows_about(path, width)
        rows = super().rows_about(() if path == ABOUT else path, width)
        if self._forecast:
            return [*rows, *forecast_rows(structs.replace(self._forecast, tactics=""), width)]
        has_one_side = len({one.side for one in self.builder.encounter.combatants}) < 2
        return rows or paragraph(_HOW_TO_BEGIN if has_one_side else "", width, "faint")
