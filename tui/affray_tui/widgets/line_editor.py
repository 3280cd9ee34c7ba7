"""A line of text being typed, with history and completion.

Textual's Input gets its keys through focus and a queue of its own, so in a burst, as over SSH, the key after
Enter can still land in it. Here each key takes effect before the next is looked at.
"""

import re
from collections.abc import Callable
from os.path import commonprefix

from rich.cells import cell_len

from affray.base import limits
from affray.views.model import Completion
from affray_tui.drawing.row import Row, clipped_start
from affray_tui.drawing.theme import printable

_LEAVE = ("escape", "ctrl+c", "ctrl+g")
_WORD_LEFT = ("ctrl+left", "alt+left", "alt+b")
_WORD_RIGHT = ("ctrl+right", "alt+right", "alt+f")
_CUT_NEXT_WORD = ("ctrl+delete", "alt+delete", "alt+d")
CUT_WORD = ("ctrl+w", "ctrl+backspace", "alt+backspace")


def word_start(text: str, cursor: int) -> int:
    """Where the word before the cursor begins."""
    return text[:cursor].rstrip(" ").rfind(" ") + 1


def _word_end(text: str, cursor: int) -> int:
    """Where the word after the cursor ends."""
    return len(text) - len(re.sub(r"^ *[^ ]*", "", text[cursor:]))


class LineEditor:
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
        self._cycle = None
        # One character past the limit stays, so that the line is refused instead of being quietly cut.
        self._splice(self._cursor, self._cursor, text[: max(limits.COMMAND_LENGTH + 1 - len(self.text), 0)])

    def press(self, key: str) -> None:
        """Any key but Enter, which is its owner's."""
        text, cursor = self.text, self._cursor
        if key in ("tab", "shift+tab"):
            self._next_completion(1 if key == "tab" else -1)
            return
        self._cycle = None
        start, end = word_start(text, cursor), _word_end(text, cursor)
        moves = {
            **dict.fromkeys(("left", "ctrl+b"), cursor - 1),
            "right": cursor + 1,
            **dict.fromkeys(("home", "ctrl+a"), 0),
            **dict.fromkeys(("end", "ctrl+e"), len(text)),
            **dict.fromkeys(_WORD_LEFT, start),
            **dict.fromkeys(_WORD_RIGHT, end),
        }
        cuts = {
            **dict.fromkeys(("backspace", "shift+backspace", "ctrl+h"), (max(cursor - 1, 0), cursor)),
            **dict.fromkeys(("delete", "ctrl+d"), (cursor, cursor + 1)),
            **dict.fromkeys(CUT_WORD, (start, cursor)),
            **dict.fromkeys(_CUT_NEXT_WORD, (cursor, end)),
            "ctrl+u": (0, cursor),
            "ctrl+k": (cursor, len(text)),
        }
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
        """The line, scrolled sideways to keep the cursor in view."""
        row = Row(f" {prompt} ", "key", fill="bar")
        under, after = self.text[self._cursor : self._cursor + 1], self.text[self._cursor + 1 :]
        if not cell_len(printable(under)):
            # The cursor needs a cell to stand on, which the end of the line or an accent does not give it.
            under, after = " ", under + after
        # One cell is kept for the ellipsis that stands for the rest of the line.
        before = clipped_start(self.text[: self._cursor], width - row.width - cell_len(under) - 1)
        return row.add(before, "strong").add(under, "cursor").add(after, "strong")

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
