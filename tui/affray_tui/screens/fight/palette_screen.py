"""The command palette, which `/` opens. It finds a command by its name or by a word about what it does."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from textual.geometry import Region, Size

from affray.base.text import closest
from affray.views.model import Handbook
from affray_tui.drawing.blocks import heading, help_paragraph, list_row
from affray_tui.drawing.row import Row
from affray_tui.drawing.scrolling import clamp, scroll_to_show
from affray_tui.drawing.text import clip
from affray_tui.drawing.theme import Theme
from affray_tui.widgets.line_editor import LineEditor
from affray_tui.widgets.pane_screen import PaneScreen

_STEPS = {"up": -1, "down": 1, "pageup": -10, "pagedown": 10}


class _Command(NamedTuple):
    verb: str
    usage: str
    summary: str


def verb_of(usage: str) -> str:
    """Return `damage` for the usage `damage NAMES N`."""
    return usage.split()[0]


class PaletteScreen(PaneScreen):
    def __init__(self, theme: Theme, handbook: Handbook, on_choose: Callable[[str], object]) -> None:
        """`on_choose` is given the verb of the chosen command."""
        super().__init__(theme, "list", "bottom")
        commands = (_Command(verb_of(usage), usage, summary) for usage, summary in handbook.commands)
        self._commands = {command.verb: command for command in commands}
        self._synonyms = handbook.other_words
        self._on_choose = on_choose
        self._editor = LineEditor()
        self._editor.open()
        self._marked = self._top = 0

    def _matches(self) -> list[_Command]:
        """Return the commands that contain every typed word, or else the one whose verb is closest in spelling."""
        words = self._editor.text.lower().split()
        matches = []
        for command in self._commands.values():
            text = f"{command.usage} {command.summary} {self._synonyms.get(command.verb, '')}".lower()
            if all(word in text for word in words):
                matches.append(command)
        if not matches and (verb := closest(self._editor.text, self._commands)):
            return [self._commands[verb]]
        if words:
            # An exact verb comes first, and then the verbs that begin with the first word.
            matches.sort(key=lambda command: (command.verb != words[0], not command.verb.startswith(words[0])))
        return matches

    def press(self, key: str) -> None:
        self.clear_message()
        if key in _STEPS:
            self._move_mark(_STEPS[key])
        elif key == "enter" and (matches := self._matches()):
            self._choose(matches[self._marked].verb)
        else:
            self._editor.press(key)
            self._marked = 0
            if not self._editor.is_open:
                self.app.pop_screen()

    def paste_line(self, line: str) -> None:
        self._editor.insert(line)
        self._marked = 0

    def wheel(self, pane: str, step: int) -> None:
        self._move_mark(step)

    def _move_mark(self, step: int) -> None:
        self._marked = clamp(self._marked + step, len(self._matches()) - 1)

    def _choose(self, verb: str) -> None:
        if self.is_current:
            self.app.pop_screen()
            self._on_choose(verb)

    def draw(self, size: Size) -> None:
        matches, width = self._matches(), size.width
        marked = matches[self._marked] if matches else _Command("", "", "No command matches; Ctrl-C goes back")
        bottom = [
            Row("─" * width, "frame"),
            *Row(f" {marked.usage}", "key").wrapped(width),
            *help_paragraph(marked.summary, width),
            *self.message_rows(width),
            self._editor.row("Search:", width),
        ][-max(size.height - 2, 1) :]
        room = max(size.height - len(bottom) - 1, 1)
        self._top = scroll_to_show(self._marked, len(matches), room, self._top)
        rows = [heading("Commands", width, "type to search · Enter chooses · Ctrl-C closes")]
        for index, command in enumerate(matches[self._top : self._top + room], self._top):
            row = list_row(index == self._marked, partial(self._choose, command.verb)).add(command.verb, "strong")
            rows.append(row.pad_to(14).add(clip(command.summary.replace("`", ""), width - 15)))
        self.panes["list"].place(Region(0, 0, width, size.height - len(bottom)), rows)
        self.place_bottom(bottom, size)
