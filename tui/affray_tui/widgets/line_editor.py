"""A line of text that is being typed, with history and completion.

Textual's Input widget is not used, because it gets its keys through focus and a queue of its own. When keys come in a
burst, as they do over SSH, the key after Enter can still land in the Input. In this editor, each key takes effect
before the next key is read.
"""

import re
from collections.abc import Callable
from functools import partial
from os.path import commonprefix

from rich.cells import cell_len

from affray.base import limits
from affray.views.model import Completion
from affray_tui.drawing.row import Row
from affray_tui.drawing.scrolling import clamp
from affray_tui.drawing.text import clip, clip_start, printable

_CLOSE_KEYS = ("escape", "ctrl+c", "ctrl+g")
_WORD_LEFT_KEYS = ("ctrl+left", "alt+left", "alt+b")
_WORD_RIGHT_KEYS = ("ctrl+right", "alt+right", "alt+f")
_DELETE_NEXT_WORD_KEYS = ("ctrl+delete", "alt+delete", "alt+d")
DELETE_WORD_KEYS = ("ctrl+w", "ctrl+backspace", "alt+backspace")


def word_start(text: str, cursor: int) -> int:
    """Return where the word before the cursor begins."""
    return text[:cursor].rstrip(" ").rfind(" ") + 1


def _word_end(text: str, cursor: int) -> int:
    """Return where the word after the cursor ends."""
    return len(text) - len(re.sub(r"^ *[^ ]*", "", text[cursor:]))


def _no_completion(text: str) -> Completion:
    return Completion(0, ())


class LineEditor:
    def __init__(self, complete: Callable[[str], Completion] = _no_completion) -> None:
        """`complete` is given the text before the cursor."""
        self._complete = complete
        self.is_open = False
        self.text = ""
        self._cursor = 0
        self._is_selected = False
        """While the whole text is selected, typing replaces it. Any other key keeps it, to be edited."""
        self._history: list[str] = []
        self._history_index = 0
        self._draft = ""
        """The unfinished line, kept while the user looks through the history."""
        self._tab_cycle: tuple[Completion, int] | None = None
        """While Tab cycles through completions, these are the completions and the index of the current one."""

    def open(self, text: str = "", is_selected: bool = False) -> None:
        self.is_open, self._history_index, self._tab_cycle = True, len(self._history), None
        self._set_text(text)
        self._is_selected = is_selected

    def close(self) -> None:
        self.is_open = False

    def add_to_history(self) -> None:
        if self.text.strip() and self._history[-1:] != [self.text]:
            self._history.append(self.text)

    def insert(self, text: str) -> None:
        self._tab_cycle = None
        if self._is_selected:
            self.open()
        # One character past the limit is kept, so that the line is refused and not silently cut short.
        self._replace(self._cursor, self._cursor, text[: max(limits.COMMAND_LENGTH + 1 - len(self.text), 0)])

    def press(self, key: str) -> None:
        """Handle any key except Enter, which the screen handles."""
        text, cursor = self.text, self._cursor
        self._is_selected = self._is_selected and len(key) == 1
        if key in ("tab", "shift+tab"):
            self._next_completion(1 if key == "tab" else -1)
            return
        self._tab_cycle = None
        start, end = word_start(text, cursor), _word_end(text, cursor)
        moves = {
            **dict.fromkeys(("left", "ctrl+b"), cursor - 1),
            "right": cursor + 1,
            **dict.fromkeys(("home", "ctrl+a"), 0),
            **dict.fromkeys(("end", "ctrl+e"), len(text)),
            **dict.fromkeys(_WORD_LEFT_KEYS, start),
            **dict.fromkeys(_WORD_RIGHT_KEYS, end),
        }
        deletions = {
            **dict.fromkeys(("backspace", "shift+backspace", "ctrl+h"), (max(cursor - 1, 0), cursor)),
            **dict.fromkeys(("delete", "ctrl+d"), (cursor, cursor + 1)),
            **dict.fromkeys(DELETE_WORD_KEYS, (start, cursor)),
            **dict.fromkeys(_DELETE_NEXT_WORD_KEYS, (cursor, end)),
            "ctrl+u": (0, cursor),
            "ctrl+k": (cursor, len(text)),
        }
        if key in _CLOSE_KEYS or (key == "backspace" and not text):
            self.close()
        elif len(key) == 1:
            self.insert(key)
        elif key in moves:
            self._cursor = clamp(moves[key], len(text))
        elif key in deletions:
            self._replace(*deletions[key], "")
        elif key in ("up", "down"):
            self._step_through_history(-1 if key == "up" else 1)

    def rows(self, prompt: str, width: int, messages: list[Row]) -> list[Row]:
        """Draw the messages or else the completions, and below them the line, with how it is being read."""
        completion, current = self._completions()
        whole = completion if self._cursor == len(self.text) else self._complete(self.text)
        # A word that is still being typed is not yet a mistake.
        is_marked = whole.marked and (messages or whole.marked[1] < len(self.text))
        line = self.row(prompt, width, whole.marked if is_marked else None)
        reading = f"{whole.reading} " if whole.reading else ""
        if line.width + cell_len(reading) + 3 <= width:
            line.pad_to(width - cell_len(reading)).add(reading, "good")
        elif reading and not messages:
            return [Row(f" {clip(reading, width - 1)}", "good"), line]
        return [*(messages or [self._completion_row(completion, current, width)]), line]

    def row(self, prompt: str, width: int, marked: tuple[int, int] | None = None) -> Row:
        """Draw the line, scrolled sideways to keep the cursor in view."""
        row = Row(f" {prompt} ", "key", fill="bar")
        under, after = self.text[self._cursor : self._cursor + 1], self.text[self._cursor + 1 :]
        if not cell_len(printable(under)):
            # The cursor needs a cell of its own, and there is none at the end of the line or on a combining accent.
            under, after = " ", under + after
        # One cell is kept for the ellipsis that stands for the rest of the line.
        before = clip_start(self.text[: self._cursor], width - row.width - cell_len(under) - 1)
        start, end = marked or (0, 0)
        style = "highlight" if self._is_selected else "strong"

        def add(text: str, place: int) -> None:
            left, right = max(start - place, 0), max(end - place, 0)
            row.add(text[:left], style).add(text[left:right], "error inverted").add(text[right:], style)

        add(before, self._cursor - len(before))
        row.add(under, "cursor")
        add(after, self._cursor + 1)
        return row

    def _completion_row(self, completion: Completion, current: int | None, width: int) -> Row:
        """Draw the command's usage and the words that could come next."""
        row = Row(f" {completion.usage} " if completion.usage else "", "note")
        if completion.words and row.width > width * 2 // 3:
            row = Row(f" {clip(completion.usage, width * 2 // 3)} ", "note")
        must_show = current or 0
        first = max(must_show - 1, 0)
        for index, word in enumerate(completion.words[first:], first):
            if row.width + len(word) + 4 > width and index > must_show:
                return row.add(" …", "faint")
            style = "highlight" if index == current else "faint"
            row.add(" ").add(word, style, partial(self._accept_completion, completion, word)).add(" ")
        return row

    def _completions(self) -> tuple[Completion, int | None]:
        """Return the completions, and the index of the one that Tab has inserted, if any."""
        return self._tab_cycle or (self._complete(self.text[: self._cursor]), None)

    def _accept_completion(self, completion: Completion, word: str) -> None:
        self._tab_cycle = None
        is_folder = word.endswith("/")
        self._replace(completion.start, self._cursor, word if is_folder else f"{word} ")

    def _next_completion(self, step: int) -> None:
        completion, index = self._completions()
        words, typed = completion.words, self.text[completion.start : self._cursor]
        prefix = commonprefix(words)  # noqa: RUF071 (these are words, not paths)
        if len(words) == 1:
            self._accept_completion(completion, words[0])
        elif index is None and len(prefix.lstrip('"')) > len(typed.lstrip('"')):
            self._replace(completion.start, self._cursor, prefix)
        elif words:
            first = 0 if step > 0 else len(words) - 1
            index = first if index is None else (index + step) % len(words)
            self._replace(completion.start, self._cursor, words[index])
            self._tab_cycle = (completion, index)

    def _step_through_history(self, step: int) -> None:
        if self._history_index == len(self._history):
            self._draft = self.text
        self._history_index = clamp(self._history_index + step, len(self._history))
        self._set_text([*self._history, self._draft][self._history_index])

    def _set_text(self, text: str) -> None:
        self.text, self._cursor = text, len(text)

    def _replace(self, start: int, stop: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[stop:]
        self._cursor = start + len(text)
