"""The open question: its legal answers, what each would do, and which one Enter gives."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from rich.cells import cell_len

from affray.fight import grid
from affray.fight.grid import Point
from affray.views.model import Advice, OptionView, QuestionView
from affray_tui.drawing.row import Row, clipped, clipped_name, flowed, heading, window
from affray_tui.fight.map import ZONE_MARKS, zone_style


class QuestionList:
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
        self._usual = answers.index(question.suggested) if question.suggested in answers else 0
        self._place: int | None = None
        self.cursor = grid.point(self.options[self._usual].label) if self.squares else None
        """Set when the answer is a square, which is picked on the map."""

    @property
    def _marked(self) -> int:
        """It starts on the best answer, which is not looked for until it is needed."""
        if self._place is None:
            best = self._advice(()).best if self.options else ""
            self._place = next((place for place, one in enumerate(self.options) if one.answer == best), self._usual)
        return self._place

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
        self._place = (self._marked + by) % max(len(self.options), 1)

    def show_next_group(self) -> None:
        label = self.marked.label if self.marked else ""
        self._group = (self._group + 1) % len(self._groups)
        self._place = next((place for place, option in enumerate(self.options) if option.label == label), 0)

    def with_key(self, key: str) -> OptionView | None:
        return next((option for option in self.options if option.key == key), None)

    def naming(self, name: str) -> OptionView | None:
        return next((option for option in self.options if option.about == option.label == name), None)

    def rows(self, width: int, most: int) -> list[Row]:
        group = self._groups[self._group]
        title = self.question.title + f" ({group})" * bool(group)
        if self.cursor:
            return [*self._heading(title, width, ""), *self._square_rows(self.cursor, width)]
        if self.question.dice:
            return [*self._heading(title, width, ""), self._dice_row()]
        options = self.options
        self._top = window(len(options), most, self._marked, self._top)
        shown = options[self._top : self._top + most]
        more = f"↑↓ {self._marked + 1} of {len(options)}" if len(shown) < len(options) else ""
        label_width = min(max((cell_len(option.label) for option in shown), default=0), max(width // 3, 8))
        odds_width = max(map(len, self._odds_of([option.answer for option in shown])), default=0)
        rows = [self._option_row(option, label_width, odds_width, width) for option in shown]
        return [*self._heading(title, width, more), *rows]

    def _odds_of(self, answers: list[str]) -> list[str]:
        if unknown := [answer for answer in answers if answer not in self._odds]:
            self._odds |= dict.fromkeys(unknown, "") | self._advice(unknown).odds
        return [self._odds[answer] for answer in answers]

    def _heading(self, title: str, width: int, aside: str) -> list[Row]:
        if cell_len(title) + 4 <= width:
            return [heading(title, width, aside, "key")]
        return [heading("Question", width, aside, "key"), *Row(f" {title}", "key").wrapped(width)[-3:]]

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
        return [row, *flowed((Row().add_key("←↑↓→", "pick"), *keyed, *legend), width)]

    def _dice_row(self) -> Row:
        dice = self.question.dice
        kinds = " + ".join(f"{count}d{sides}" for sides, count in Counter(dice).items())
        faces = "the face" if len(dice) == 1 else "the faces"
        row = Row(f" Roll {kinds}", "strong").add(f" and type {faces}, or ")
        row.add_key("Enter", "lets the app roll", partial(self._send, "roll"))
        return row.add("   ").add(" ".join(self._odds_of(["roll"])[0].split()), "note")

    def _option_row(self, option: OptionView, label_width: int, odds_width: int, width: int) -> Row:
        marked = option is self.marked
        row = Row(" ▸ " if marked else "   ", "key", fill="chosen" * marked, click=partial(self._send, option.answer))
        row.add(f"{option.key:1} ", "key").add(clipped_name(option.label, label_width), "strong")
        row.pad_to(7 + label_width).add(self._odds[option.answer], "note")
        row.pad_to(7 + label_width + (odds_width + 2) * bool(self._odds[option.answer]))
        warning = f"  ! {option.warning}" if option.warning else ""
        row.add(clipped(option.detail, max(width - row.width - cell_len(warning), 12)))
        return row.add(warning, "warning")
