"""A line of text being typed, with history and completion.

Textual's Input gets its keys through focus and a queue of its own, so in a burst, as over SSH, the key after
Enter can still land in it. Here each key takes effect before the next is looked at.
"""

import re
from collections.abc import Callable
from os.path import commonprefix

from rich.cells import cell_len

from affray import limits
from affray.text import clean
from affray.views.model import Completion
from affray_tui.drawing.row import Row

_LEAVE = ("escape", "ctrl+c", "ctrl+g")


class Editor:
    def __init__(self, complete: Callable[[str], Completion]) -> None:
        self._complete = complete
        self.active = False
        self.text = ""
        self._cursor = 0
        self._history: list[str] = []
        self._recalled = 0
        self._draft = ""
        self._cycle: tuple[Completion, int] | None = None

    def open(self, text: str = "") -> None:
        self.active, self._recalled, self._cycle = True, len(self._history), None
        self._set(text)

    def close(self) -> None:
        self.active = False

    def remember(self) -> None:
        if self.text.strip() and self._history[-1:] != [self.text]:
            self._history.append(self.text)

    def insert(self, text: str) -> None:
        typed = text if len(text) == 1 else clean(text[: 2 * limits.COMMAND_LENGTH])
        # One character past the limit stays, so that the line is refused instead of being quietly cut.
        self._splice(self._cursor, self._cursor, typed[: limits.COMMAND_LENGTH + 1 - len(self.text)])

    def press(self, key: str) -> None:
        """Any key but Enter, which is its owner's."""
        text, cursor = self.text, self._cursor
        if key in ("tab", "shift+tab"):
            self._next_completion(1 if key == "tab" else -1)
            return
        self._cycle = None
        word_start = len(re.sub(r"\S*\s*$", "", text[:cursor], count=1)) if key in ("ctrl+w", "ctrl+left") else cursor
        moves = {"left": cursor - 1, "right": cursor + 1, "home": 0, "ctrl+a": 0, "ctrl+left": word_start}
        moves |= {"end": len(text), "ctrl+e": len(text)}
        cuts = {"backspace": (max(cursor - 1, 0), cursor), "delete": (cursor, cursor + 1)}
        cuts |= {"ctrl+w": (word_start, cursor), "ctrl+u": (0, cursor), "ctrl+k": (cursor, len(text))}
        if key in _LEAVE or (key == "backspace" and not text):
            self.close()
        elif len(key) == 1:
            self.insert(key)
        elif key in moves:
            self._cursor = min(max(moves[key], 0), len(text))
        elif key in cuts:
            self._splice(*cuts[key], "")
        elif key in ("up", "down"):
            self._recall(-1 if key == "up" else 1)

    def completion(self) -> tuple[Completion, int | None]:
        """The words on offer, and which of them Tab has put in."""
        return self._cycle or (self._complete(self.text[: self._cursor]), None)

    def accept(self, completion: Completion, word: str) -> None:
        self._cycle = None
        self._splice(completion.start, self._cursor, word if word.endswith("/") else f"{word} ")

    def row(self, prompt: str, width: int) -> Row:
        """Scrolled sideways to keep the cursor in view. The cursor does not blink: that would never let SSH idle."""
        row = Row(f" {prompt} ", "key", fill="bar")
        before = self.text[max(self._cursor - width, 0) : self._cursor]
        while before and row.width + cell_len(before) + 2 > width:
            before = before[1:]
        under, after = self.text[self._cursor : self._cursor + 1], self.text[self._cursor + 1 :]
        return row.add(before, "strong").add(under or " ", "cursor").add(after[:width], "strong")

    def _next_completion(self, by: int) -> None:
        completion, place = self.completion()
        words = completion.words
        shared = commonprefix(words)  # noqa: RUF071 (these are words, not paths)
        if len(words) == 1:
            self.accept(completion, words[0])
        elif place is None and len(shared.lstrip('"')) > len(self.text[completion.start : self._cursor].lstrip('"')):
            self._splice(completion.start, self._cursor, shared)
        elif words:
            place = (min(by, 0) if place is None else place + by) % len(words)
            self._splice(completion.start, self._cursor, words[place])
            self._cycle = (completion, place)

    def _recall(self, by: int) -> None:
        if self._recalled == len(self._history):
            self._draft = self.text
        self._recalled = min(max(self._recalled + by, 0), len(self._history))
        self._set([*self._history, self._draft][self._recalled])

    def _set(self, text: str) -> None:
        self.text, self._cursor = text, len(text)

    def _splice(self, start: int, stop: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[stop:]
        self._cursor = start + len(text)
