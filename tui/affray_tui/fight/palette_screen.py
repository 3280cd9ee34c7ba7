"""`/`: find any command by a word of its name or of what it does."""

from collections.abc import Callable
from functools import partial

from textual.geometry import Region, Size

from affray.base.text import closest
from affray.views.model import Completion, Handbook
from affray_tui.drawing.row import Row, clipped, heading, message_rows, paragraph, window
from affray_tui.drawing.theme import Theme
from affray_tui.widgets.line_editor import LineEditor
from affray_tui.widgets.pane_screen import PaneScreen


class PaletteScreen(PaneScreen):
    def __init__(self, theme: Theme, handbook: Handbook, choose: Callable[[str], object]) -> None:
        super().__init__(theme, "list", "bottom")
        self._handbook = handbook
        self._choose = choose
        self._editor = LineEditor(lambda _: Completion(0, ()))
        self._editor.open()
        self._marked = self._top = 0

    def _found(self) -> list[tuple[str, str]]:
        words = self._editor.text.lower().split()
        by_verb = {one[0].split()[0]: one for one in self._handbook.commands}
        texts = {
            verb: " ".join((*one, self._handbook.other_words.get(verb, ""))).lower() for verb, one in by_verb.items()
        }
        fits = [by_verb[verb] for verb, text in texts.items() if all(word in text for word in words)]
        if not fits and (near := closest(self._editor.text, by_verb)):
            return [by_verb[near]]
        return sorted(
            fits, key=lambda one: (one[0].split()[0] != words[0], not one[0].startswith(words[0])) if words else ()
        )

    def press(self, key: str) -> None:
        self.say("")
        if key in ("up", "down", "pageup", "pagedown"):
            self.wheel("", (1 if key.endswith("down") else -1) * (10 if key.startswith("page") else 1))
        elif key == "enter" and self._found():
            self._pick(self._found()[self._marked][0])
        else:
            self._editor.press(key)
            self._marked = 0
            if not self._editor.active:
                self.app.pop_screen()

    def paste_line(self, line: str) -> None:
        self._editor.insert(line)
        self._marked = 0

    def wheel(self, pane: str, by: int) -> None:
        self._marked = max(min(self._marked + by, len(self._found()) - 1), 0)

    def _pick(self, usage: str) -> None:
        if self.is_current:
            self.app.pop_screen()
            self._choose(usage)

    def draw(self, size: Size) -> None:
        found, width = self._found(), size.width
        usage, summary = found[self._marked] if found else ("", "Nothing fits; Ctrl-C goes back")
        bottom = [Row("─" * width, "frame"), *Row(f" {usage}", "key").wrapped(width), *paragraph(summary, width)]
        bottom += message_rows(*self._message, width)
        bottom = [*bottom, self._editor.row("Find:", width)][-max(size.height - 2, 1) :]
        room = max(size.height - len(bottom) - 1, 1)
        self._top = window(len(found), room, self._marked, self._top)
        rows = [heading("Commands", width, "type to search · Enter picks · Ctrl-C leaves")]
        for place, (usage, summary) in enumerate(found[self._top : self._top + room], self._top):
            marked = place == self._marked
            row = Row(" ▸ " if marked else "   ", "key", fill="chosen" * marked, click=partial(self._pick, usage))
            rows.append(
                row.add(usage.split()[0], "strong").pad_to(14).add(clipped(summary.replace("`", ""), width - 15))
            )
        self.panes["list"].place(Region(0, 0, width, size.height - len(bottom)), rows)
        self.panes["bottom"].place(Region(0, size.height - len(bottom), width, len(bottom)), bottom)
