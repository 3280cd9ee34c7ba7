"""The open question: its legal answers, what each would do, and which one Enter gives."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, partial

from rich.cells import cell_len

from affray.fight import grid
from affray.fight.grid import Point
from affray.views.model import Advice, OptionView, QuestionView
from affray_tui.board.map import ZONE_MARKS, zone_style
from affray_tui.drawing.row import Row, clipped_between, clipped_name, flowed, heading, message_rows, window

_LEAST_ODDS_WIDTH = 12
"""A warning goes on a row of its own if it would leave less room than this for the odds and the detail."""


class OpenQuestion:
    def __init__(
        self, question: QuestionView, send: Callable[[str], object], advice: Callable[[Sequence[str]], Advice]
    ) -> None:
        self.question = question
        self._send = send
        self._advice = advice
        self._odds: dict[str, str] = {}
        self._by_group: dict[str, list[OptionView]] = {}
        self._squares: dict[str, dict[Point, OptionView]] = {}
        for option in question.options:
            self._by_group.setdefault(option.group, []).append(option)
            if option.zone:
                self._squares.setdefault(option.group, {})[grid.point(option.label)] = option
        self._groups = list(self._by_group) or [""]
        self._group = 0
        self._top = 0
        answers = [option.answer for option in self.options]
        usual = answers.index(question.suggested) if question.suggested in answers else 0
        self._picked: list[OptionView] = []
        """The answers that the user has moved the mark to, at most one in a group, with the latest first."""
        self.cursor = grid.point(self.options[usual].label) if self.squares else None
        """Set when the answer is a square, which is picked on the map."""

    @cached_property
    def _advised(self) -> list[OptionView]:
        """The best answer and then the suggested one. The best is not looked for until it is needed."""
        answers = (self._advice(()).best, self.question.suggested)
        return [option for answer in answers for option in self.question.options if option.answer == answer]

    @property
    def _marked(self) -> int:
        """The place of the user's pick, or else of the best answer. In another group, that of its counterpart."""
        options = self.options
        labels = [option.label for option in options]
        for wanted in (*self._picked, *self._advised) if options else ():
            if wanted in options:
                return options.index(wanted)
            if wanted.label in labels:
                return labels.index(wanted.label)
        return 0

    @property
    def options(self) -> list[OptionView]:
        return self._by_group.get(self._groups[self._group], [])

    @property
    def squares(self) -> dict[Point, OptionView]:
        return self._squares.get(self._groups[self._group], {})

    @property
    def marked(self) -> OptionView | None:
        if self.cursor:
            return self.squares.get(self.cursor)
        return self.options[self._marked] if self.options else None

    @property
    def answer(self) -> str | None:
        """None while the cursor is on a square that is out of reach."""
        return self.marked.answer if self.marked else None if self.cursor else self.question.suggested

    @property
    def next_group(self) -> str | None:
        """What `+` would show."""
        return self._groups[(self._group + 1) % len(self._groups)] or "plain" if len(self._groups) > 1 else None

    def move(self, by: int) -> None:
        if self.options:
            picked = self.options[(self._marked + by) % len(self.options)]
            self._picked = [picked, *(option for option in self._picked if option.group != picked.group)]

    def show_next_group(self) -> None:
        self._group = (self._group + 1) % len(self._groups)

    def with_key(self, key: str) -> OptionView | None:
        return next((option for option in self.options if option.key == key), None)

    def naming(self, name: str) -> OptionView | None:
        return next((option for option in self.options if option.about == option.label == name), None)

    def rows(self, width: int, most: int, with_odds: bool = True) -> list[Row]:
        """The odds never move a row or anything that can be clicked, so a layout can be made without them."""
        group = self._groups[self._group]
        title = f"{self.question.title} ({group})" if group else self.question.title
        if self.cursor:
            return [*self._heading(title, width, ""), *self._square_rows(self.cursor, width)]
        if self.question.dice:
            return self._dice_rows(title, self._odds_of(["roll"])[0] if with_odds else "", width)
        options, marked = self.options, self._marked
        self._top = window(len(options), most, marked, self._top)
        shown = options[self._top : self._top + most]
        more = f"↑↓ {marked + 1} of {len(options)}" if len(shown) < len(options) else ""
        label_width = min(max((cell_len(option.label) for option in shown), default=0), max(width // 3, 8))
        odds = self._odds_of([option.answer for option in shown]) if with_odds else [""] * len(shown)
        odds_width = max(map(len, odds), default=0)
        rows = self._heading(title, width, more)
        for option, its_odds in zip(shown, odds, strict=True):
            row = self._label_row(option, option is options[marked], label_width)
            rows += _with_facts(row, option, its_odds, odds_width, width)
        return rows

    def _odds_of(self, answers: list[str]) -> list[str]:
        if unknown := [answer for answer in answers if answer not in self._odds]:
            self._odds |= dict.fromkeys(unknown, "") | self._advice(unknown).odds
        return [self._odds[answer] for answer in answers]

    def _heading(self, title: str, width: int, aside: str) -> list[Row]:
        if cell_len(title) + 4 <= width:
            return [heading(title, width, aside, "key")]
        return [heading("Question", width, aside, "key"), *message_rows(title, "key", width + 1, 3)]

    def _square_rows(self, cursor: Point, width: int) -> list[Row]:
        here, row = self.marked, Row(" ▸ ", "key").add(f"{grid.square(cursor)}  ", "strong")
        row.add(here.detail if here else "out of reach", "" if here else "warning")
        row.add(f"  ! {here.warning}" if here and here.warning else "", "warning")
        zones = {option.zone for option in self.squares.values()}
        legend = [
            Row(f" {mark} ", zone_style(zone)).add(f" {zone}", "faint")
            for zone, mark in ZONE_MARKS.items()
            if zone in zones
        ]
        keyed = (
            Row().add_key(one.key, one.label.lower(), partial(self._send, one.answer))
            for one in self.options
            if one.key
        )
        return [*row.wrapped(width, 3), *flowed((Row().add_key("←↑↓→", "pick"), *keyed, *legend), width)]

    def _dice_rows(self, title: str, odds: str, width: int) -> list[Row]:
        dice = self.question.dice
        kinds = " + ".join(f"{count}d{sides}" for sides, count in Counter(dice).items())
        faces = "the face" if len(dice) == 1 else "the faces"
        row = Row(f" Roll {kinds}", "strong").add(f" and type {faces}, or ")
        row.add_key("Enter", "lets the app roll", partial(self._send, "roll"))
        top, rows = self._heading(title, width, ""), row.wrapped(width)
        figures = [" ".join(figure.split()) for figure in _figures(odds)]
        beside_roll = clipped_between(figures, "  ", width - rows[-1].width - 3)
        if beside_roll != "  ".join(figures):
            # The heading may have more room to spare than the row does.
            beside_title = clipped_between(figures, "  ", width - cell_len(top[0].text.rstrip("─")) - 4)
            if len(beside_title) > len(beside_roll):
                return [*self._heading(title, width, beside_title), *rows]
        rows[-1].add("   ").add(beside_roll, "note")
        return [*top, *rows]

    def _label_row(self, option: OptionView, is_marked: bool, label_width: int) -> Row:
        fill = "chosen" if is_marked else ""
        row = Row(" ▸ " if is_marked else "   ", "key", fill=fill, click=partial(self._send, option.answer))
        row.add(f"{option.key:1} ", "key").add(clipped_name(option.label, label_width), "strong")
        return row.pad_to(7 + label_width)


def _figures(odds: str) -> list[str]:
    """Splits `hit  45%  avg 1.2` into `hit  45%` and `avg 1.2`."""
    return re.split(r"(?<=[\d%]) {2,}", odds)


def _with_facts(row: Row, option: OptionView, odds: str, odds_width: int, width: int) -> list[Row]:
    """Completes an answer's row. The warning is always whole; the detail gives way first, and then the odds."""
    warning = f"  ! {option.warning}" if option.warning else ""
    below = []
    if warning and row.width + _LEAST_ODDS_WIDTH + cell_len(warning) > width:
        below = Row(f"   {warning}", "warning", fill=row.fill, click=row.click).wrapped(width, 7)
        warning = ""
    start, end = row.width, width - cell_len(warning)
    shown_odds = clipped_between(_figures(odds), "  ", end - start - (2 if option.detail else 0))
    row.add(shown_odds, "note")
    if option.detail and shown_odds == odds:
        if odds:
            row.pad_to(min(start + odds_width + 2, end - 1))
        row.add(_clipped_detail(option.detail, end - row.width))
    return [row.add(warning, "warning"), *below]


def _clipped_detail(detail: str, width: int) -> str:
    """Cuts after a comma if anything can be kept that way, and otherwise after a word."""
    by_clause = clipped_between(detail.split(", "), ", ", width)
    return clipped_between(detail.split(" "), " ", width) if by_clause == "…" else by_clause
