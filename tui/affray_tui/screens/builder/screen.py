"""The builder screen. It has a page for the encounter and a page for each character, each with a live preview."""

import re
from collections.abc import Callable
from functools import partial

from textual.geometry import Region, Size

from affray.base.errors import AffrayError, Overrulable
from affray.base.text import clean, count_of
from affray.fight.state import Setting
from affray.frontend.builder import Builder, Chosen, Field, buildable_rule_sets
from affray_tui.drawing.blocks import divider, heading, paragraph, title_bar
from affray_tui.drawing.key_bar import KeyHint, key_bar
from affray_tui.drawing.row import Row
from affray_tui.drawing.scrolling import clamp, scroll_to_show
from affray_tui.drawing.theme import Theme
from affray_tui.panes.forecast import POLL_SECONDS, forecast_rows
from affray_tui.panes.layout import has_one_column
from affray_tui.screens.builder.form import (
    FormLine,
    choice_after_key,
    form_row,
    number_after_typing,
    text_after_deletion,
)
from affray_tui.screens.builder.preview import character_rows
from affray_tui.widgets.pane_screen import PaneScreen

_MAX_TEXT_LENGTH = 200
_STEPS = {"up": -1, "shift+tab": -1, "down": 1, "tab": 1}
_ADD_HERO_LINE, _ADD_FOE_LINE = 0, 1


class BuilderScreen(PaneScreen):
    title_text = "Build an encounter"

    def __init__(
        self,
        theme: Theme,
        builder: Builder,
        file: str,
        open_fight: Callable[[str], object],
        leave: Callable[[], object],
    ) -> None:
        super().__init__(theme, "header", "form", "divider", "preview", "bottom")
        self._builder = builder
        self._open_fight = open_fight
        self._leave = leave
        self._texts = {"title": "", "file": file}
        self._character: Chosen | None = None
        """The character whose page is open, or None on the encounter's page."""
        self._character_index: int | None = None
        """The open character's index in the encounter, or None if they are new."""
        self._marked = self._top = 0
        self._typed_number = ""
        """The sign and digits that have just been typed on a line of numbers."""
        self._saved_file: str | None = None
        self._has_unsaved_characters = False
        self._overrule: Callable[[], object] | None = None
        """After a refusal, this is called if the next key is Ctrl-F."""

    def on_screen_suspend(self) -> None:
        self._builder.forecaster.stop()

    def on_unmount(self) -> None:
        self._builder.forecaster.stop()

    def _form_lines(self) -> list[FormLine]:
        return self._encounter_lines() if self._character is None else self._character_lines(self._character)

    def _marked_line(self) -> FormLine:
        return self._form_lines()[self._marked]

    # The encounter's page

    def _encounter_lines(self) -> list[FormLine]:
        builder, title, file = self._builder, self._texts["title"], self._texts["file"]
        rule_sets = (builder.rules_name,) if builder.characters else tuple(buildable_rule_sets())
        characters = [
            FormLine(
                str(character["name"]),
                on_enter=partial(self._open_character, character, index),
                placeholder="hero" if character["hero"] else f"foe x{character['count']}",
                character_index=index,
            )
            for index, character in enumerate(builder.characters)
        ]
        return [
            FormLine("Add a hero", on_enter=partial(self._open_character, builder.blank(hero=True), None)),
            FormLine("Add a foe", on_enter=partial(self._open_character, builder.blank(hero=False), None)),
            FormLine("Rules", builder.rules_name, rule_sets, self._change_rules),
            FormLine("Title", title, on_change=partial(self._set_text, "title")),
            *characters,
            FormLine("File", file, on_change=partial(self._set_text, "file"), placeholder=builder.default_file(title)),
            FormLine("Save", on_enter=self._save),
            FormLine("Save and play", on_enter=partial(self._save, then_play=True)),
        ]

    def _set_text(self, name: str, value: Setting) -> None:
        self._texts[name] = str(value)

    def _change_rules(self, name: Setting) -> None:
        if self._builder.characters:
            raise AffrayError("The rules cannot change once there are characters; remove them first with Delete")
        self._builder = Builder(str(name))

    def _save(self, then_play: bool = False, overwrite: bool = False) -> None:
        title, file = self._texts["title"], self._texts["file"]
        name = file or self._builder.default_file(title)
        try:
            path = self._builder.write(title, file, overwrite or name == self._saved_file)
        except Overrulable as refusal:
            self._overrule = partial(self._save, then_play, overwrite=True)
            raise AffrayError(f"{refusal.reason}, or Ctrl-F replaces it") from None
        self._saved_file, self._has_unsaved_characters = name, False
        self.show_message(f"Written to {clean(str(path))}", "good")
        if then_play:
            self._open_fight(str(path))

    # A character's page

    def _character_lines(self, character: Chosen) -> list[FormLine]:
        keep = partial(self._keep_character, character)
        return [
            FormLine(field.label, value, field.choices, partial(self._set_field, character, field), keep)
            for field, value in self._builder.review(character).fields
        ]

    def _open_character(self, character: Chosen, index: int | None) -> None:
        self._character, self._character_index, self._marked = character, index, 0

    def _set_field(self, character: Chosen, field: Field, value: Setting) -> None:
        default = str(field.usual)
        if not field.choices and character[field.key] == default:
            # Typing replaces the default text instead of adding to it.
            value = str(value).removeprefix(default)
        self._character = self._builder.changed(character, field.key, value)

    def _keep_character(self, character: Chosen) -> None:
        self._builder.keep(character, self._character_index)
        self._character, self._has_unsaved_characters = None, True
        self._marked = _ADD_HERO_LINE if character["hero"] else _ADD_FOE_LINE

    # Input

    def press(self, key: str) -> None:
        overrule, self._overrule = self._overrule, None
        self.clear_message()
        try:
            if key == "ctrl+f" and overrule:
                overrule()
            else:
                self._route_key(key)
        except AffrayError as error:
            self._typed_number = ""
            self.show_message(str(error), "error")

    def _route_key(self, key: str) -> None:
        lines = self._form_lines()
        line = lines[self._marked]
        typed, self._typed_number = self._typed_number + key, ""
        if key in _STEPS:
            self._marked = (self._marked + _STEPS[key]) % len(lines)
        elif key == "enter" and line.on_enter:
            line.on_enter()
        elif key == "enter":
            self._marked = (self._marked + 1) % len(lines)
        elif key in ("escape", "ctrl+c"):
            self._go_back()
        elif key == "ctrl+r":
            self._randomize()
        elif key == "delete" and line.character_index is not None:
            del self._builder.characters[line.character_index]
        elif line.on_change and line.takes_a_number and re.fullmatch("[+-]?[0-9]*", typed):
            self._typed_number = typed
            line.on_change(number_after_typing(line, typed))
        elif line.on_change and line.choices:
            line.on_change(choice_after_key(line, key))
        elif line.on_change and (text := text_after_deletion(str(line.value), key)) is not None:
            line.on_change(text)
        elif line.on_change and len(key) == 1:
            self._append_text(line, key)

    def _append_text(self, line: FormLine, text: str) -> None:
        if len(str(line.value) + text) > _MAX_TEXT_LENGTH:
            self.show_message(f"That does not fit: {line.label} is limited to {_MAX_TEXT_LENGTH} characters", "error")
        elif line.on_change:
            line.on_change(str(line.value) + text)

    def _randomize(self) -> None:
        """Make random choices for the open character. On the encounter's page, add a random character."""
        builder = self._builder
        if self._character is not None:
            self._character, self._marked = builder.at_random(self._character), 0
        else:
            builder.keep(builder.at_random(builder.blank(hero=self._marked != _ADD_FOE_LINE)))
            self._has_unsaved_characters = True

    def _go_back(self) -> None:
        if self._character is not None:
            self._character, self._marked = None, 0
        elif self._has_unsaved_characters:
            self._overrule = self._leave
            raise AffrayError("These characters are not saved. Choose Save, or press Ctrl-F to leave anyway")
        else:
            self._leave()

    def paste_line(self, line: str) -> None:
        marked = self._marked_line()
        if marked.takes_text:
            self._append_text(marked, line)
        else:
            super().paste_line(line)

    def wheel(self, pane: str, step: int) -> None:
        self._marked = clamp(self._marked + step, len(self._form_lines()) - 1)

    def _click_line(self, index: int, key: str) -> None:
        self._marked = index
        self.press(key)

    # Drawing

    def draw(self, size: Size) -> None:
        width, panes, lines = size.width, self.panes, self._form_lines()
        marked = lines[self._marked]
        bottom = [*self.message_rows(width, max_rows=size.height), self._key_bar(marked)][-max(size.height - 1, 1) :]
        height = max(size.height - 1 - len(bottom), 0)
        left_width = width if has_one_column(size) else min(width // 2 - 2, 56)
        right_width = max(width - left_width - 1, 0)
        preview_rows = self._preview_rows(marked, right_width) if right_width else []
        panes["header"].place(Region(0, 0, width, 1), [title_bar(self.title_text)])
        panes["form"].place(Region(0, 1, left_width, height), self._form_rows(lines, left_width, height))
        panes["divider"].place(Region(left_width, 1, min(width - left_width, 1), height), divider(height))
        panes["preview"].place(Region(left_width + 1, 1, right_width, height), preview_rows)
        self.place_bottom(bottom, size)

    def _form_rows(self, lines: list[FormLine], width: int, height: int) -> list[Row]:
        room = max(height - 1, 1)
        self._top = scroll_to_show(self._marked, len(lines), room, self._top)
        position = f"↑↓ {self._marked + 1} of {len(lines)}" if len(lines) > room else ""
        rows = [heading(self._page_title(), width, position)]
        for index, line in enumerate(lines[self._top : self._top + room], self._top):
            rows.append(form_row(line, index == self._marked, width, partial(self._click_line, index)))
        return rows

    def _page_title(self) -> str:
        if self._character is None:
            return "Encounter"
        return "Hero" if self._character["hero"] else "Foe"

    def _preview_rows(self, marked: FormLine, width: int) -> list[Row]:
        """Show the open or marked character, or else the encounter's forecast, or else how to begin."""
        builder = self._builder
        if self._character is not None:
            return character_rows(builder.review(self._character), width)
        if marked.character_index is not None:
            return character_rows(builder.review(builder.characters[marked.character_index]), width)
        if forecast := builder.forecast():
            if forecast.running:
                self.redraw_in(POLL_SECONDS)
            return forecast_rows(forecast, width)
        advice = "Choose the rules, add heroes and foes, then save. Ctrl-R adds a random character."
        title = f"{count_of(len(builder.characters), 'character')} so far"
        return [heading(title, width), *paragraph(advice, width, "faint")]

    def _key_bar(self, marked: FormLine) -> Row:
        hints = [
            KeyHint("↑↓", None, "mark"),
            KeyHint("←→", None, "change"),
            KeyHint("Enter", "enter", "done" if self._character else "choose"),
            KeyHint("Ctrl-R", "ctrl+r", "random"),
        ]
        if marked.character_index is not None:
            hints.append(KeyHint("Del", "delete", "remove"))
        return key_bar([*hints, KeyHint("Ctrl-C", "ctrl+c", "back")], self.press)
