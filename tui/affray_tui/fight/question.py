"""The open question: its legal answers, what each would do, and which one Enter gives."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from rich.cells import cell_len

from affray.views.model import OptionView, QuestionView
from affray_tui.drawing.row import Row, clipped, clipped_name, heading, window


class QuestionList:
    def __init__(self, question: QuestionView, send: Callable[[str], object]) -> None:
        self.question = question
        self._send = send
        self._groups = list(dict.fromkeys(option.group for option in question.options)) or [""]
        self._group = 0
        self._top = 0
        answers = [option.answer for option in self.options]
        self._marked = answers.index(question.suggested) if question.suggested in answers else 0

    @property
    def options(self) -> list[OptionView]:
        return [option for option in self.question.options if option.group == self._groups[self._group]]

    @property
    def marked(self) -> OptionView | None:
        return self.options[self._marked] if self.options else None

    @property
    def answer(self) -> str:
        return self.marked.answer if self.marked else self.question.suggested

    @property
    def next_group(self) -> str | None:
        """What `+` would show."""
        return self._groups[(self._group + 1) % len(self._groups)] or "plain" if len(self._groups) > 1 else None

    def move(self, by: int) -> None:
        self._marked = (self._marked + by) % max(len(self.options), 1)

    def show_next_group(self) -> None:
        label = self.marked.label if self.marked else ""
        self._group = (self._group + 1) % len(self._groups)
        self._marked = next((place for place, option in enumerate(self.options) if option.label == label), 0)

    def with_key(self, key: str) -> OptionView | None:
        return next((option for option in self.options if option.key == key), None)

    def naming(self, name: str) -> OptionView | None:
        return next((option for option in self.options if option.about == option.label == name), None)

    def rows(self, width: int, most: int) -> list[Row]:
        title = ": ".join(filter(None, (self.question.title, self._groups[self._group])))
        if self.question.dice:
            return [*self._heading(title, width, ""), self._dice_row()]
        options = self.options
        self._top = window(len(options), most, self._marked, self._top)
        shown = options[self._top : self._top + most]
        more = f"↑↓ {self._marked + 1} of {len(options)}" if len(shown) < len(options) else ""
        label_width = min(max((cell_len(option.label) for option in shown), default=0), max(width // 3, 8))
        rows = [self._option_row(option, label_width, width) for option in shown]
        return [*self._heading(title, width, more), *rows]

    def _heading(self, title: str, width: int, aside: str) -> list[Row]:
        if cell_len(title) + 4 <= width:
            return [heading(title, width, aside, "key")]
        return [heading("Question", width, aside, "key"), *Row(f" {title}", "key").wrapped(width)[-3:]]

    def _dice_row(self) -> Row:
        dice = self.question.dice
        kinds = " + ".join(f"{count}d{sides}" for sides, count in Counter(dice).items())
        faces = "the face" if len(dice) == 1 else "the faces"
        row = Row(f" Roll {kinds}", "strong").add(f" and type {faces}, or ")
        return row.add_key("Enter", "lets the app roll", partial(self._send, "roll"))

    def _option_row(self, option: OptionView, label_width: int, width: int) -> Row:
        marked = option is self.marked
        row = Row(" ▸ " if marked else "   ", "key", fill="chosen" * marked, click=partial(self._send, option.answer))
        row.add(f"{option.key:1} ", "key").add(clipped_name(option.label, label_width), "strong")
        row.pad_to(7 + label_width)
        warning = f"  ! {option.warning}" if option.warning else ""
        row.add(clipped(option.detail, max(width - row.width - cell_len(warning), 12)))
        return row.add(warning, "warning")
