"""The open question: its legal answers, what each would do, and which one Enter gives."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby

from rich.cells import cell_len

from affray.battlefield import grid
from affray.battlefield.grid import Point
from affray.views.chances import Advice, Figure, figures_text
from affray.views.model import OptionView, QuestionView
from affray_tui.drawing.blocks import flow, heading, list_row, message_rows, room_for_aside, title_fits
from affray_tui.drawing.row import Row
from affray_tui.drawing.scrolling import scroll_to_show
from affray_tui.drawing.text import clip_name, count_fitting_parts, join_whole_parts
from affray_tui.panes.map_squares import ZONE_SYMBOLS, zone_style

_MIN_ODDS_WIDTH = 12
"""A warning goes on a row of its own if it would leave less room than this for the odds and the detail."""
_FIGURE_GAP = "  "

Figures = tuple[Figure, ...]


class OpenQuestion:
    """A question's options come in groups, such as the defenses that use an accessory. One group is shown at a time."""

    def __init__(
        self, view: QuestionView, send: Callable[[str], object], advice: Callable[[Sequence[str]], Advice]
    ) -> None:
        self.view = view
        self._send = send
        self._advice = advice
        self._odds: dict[str, Figures] = {}
        self._paths: dict[str, tuple[str, ...]] = {}
        self._options_by_group: dict[str, list[OptionView]] = {}
        self._squares_by_group: dict[str, dict[Point, OptionView]] = {}
        for option in _in_order_of_keys(view.options):
            self._options_by_group.setdefault(option.group, []).append(option)
            if option.zone:
                self._squares_by_group.setdefault(option.group, {})[grid.point(option.label)] = option
        self._groups = list(self._options_by_group) or [""]
        self._group_index = 0
        self._top = 0
        self._marked_by_user: list[OptionView] = []
        """The options that the user has moved the mark to, latest first. Each group has at most one."""
        self.cursor: Point | None = None
        """The cursor on the map, if the answer is a square."""
        if self.squares:
            suggested = next((option for option in self.options if option.answer == view.suggested), self.options[0])
            self.cursor = grid.point(suggested.label)

    @property
    def options(self) -> list[OptionView]:
        """The options of the group that is shown."""
        return self._options_by_group.get(self._groups[self._group_index], [])

    @property
    def path(self) -> list[Point]:
        """The squares that the marked answer would take someone through, once its odds have been asked for."""
        return list(map(grid.point, self._paths.get(self.marked.answer, ()))) if self._paths and self.marked else []

    @property
    def squares(self) -> dict[Point, OptionView]:
        return self._squares_by_group.get(self._groups[self._group_index], {})

    @property
    def marked(self) -> OptionView | None:
        if self.cursor:
            return self.squares.get(self.cursor)
        return self.options[self._marked_index] if self.options else None

    @property
    def answer(self) -> str | None:
        """The answer that Enter gives. There is none while the cursor is on a square that is out of reach."""
        if self.marked:
            return self.marked.answer
        return None if self.cursor else self.view.suggested

    @property
    def next_group_name(self) -> str | None:
        """The name of the group that `+` would show, or None if there is only one group."""
        if len(self._groups) == 1:
            return None
        return self._groups[(self._group_index + 1) % len(self._groups)] or "plain"

    def move_mark(self, step: int) -> None:
        if self.options:
            marked = self.options[(self._marked_index + step) % len(self.options)]
            in_other_groups = [option for option in self._marked_by_user if option.group != marked.group]
            self._marked_by_user = [marked, *in_other_groups]

    def show_next_group(self) -> None:
        self._group_index = (self._group_index + 1) % len(self._groups)

    def option_for_key(self, key: str) -> OptionView | None:
        return next((option for option in self.options if option.key == key), None)

    def option_for_combatant(self, name: str) -> OptionView | None:
        """Return the option that chooses this combatant, if the question asks for one."""
        return next((option for option in self.options if option.about == option.label == name), None)

    @cached_property
    def _recommended(self) -> list[OptionView]:
        """The best option, and then the suggested one. Finding the best is slow, so that is done only on first use."""
        answers = (self._advice(()).best, self.view.suggested)
        return [option for answer in answers for option in self.view.options if option.answer == answer]

    @property
    def _marked_index(self) -> int:
        """The index of the user's choice, or else of the best option.

        If that option is in another group, the option with the same label in this group is marked.
        """
        options = self.options
        if not options:
            return 0
        labels = [option.label for option in options]
        for wanted in (*self._marked_by_user, *self._recommended):
            if wanted in options:
                return options.index(wanted)
            if wanted.label in labels:
                return labels.index(wanted.label)
        return 0

    # Drawing

    def rows(self, width: int, max_options: int, with_odds: bool = True) -> list[Row]:
        """Draw the question. Odds never move a row or anything clickable, so a screen can be measured without them."""
        group = self._groups[self._group_index]
        title = f"{self.view.title} ({group})" if group else self.view.title
        if self.cursor:
            return [*_heading_rows(title, width), *self._square_rows(self.cursor, width, with_odds)]
        if self.view.dice:
            return self._dice_rows(title, self._odds_of(["roll"])[0] if with_odds else (), width)
        options, marked = self.options, self._marked_index
        self._top = scroll_to_show(marked, len(options), max_options, self._top)
        shown = options[self._top : self._top + max_options]
        position = f"↑↓ {marked + 1} of {len(options)}" if len(shown) < len(options) else ""
        label_width = min(max((cell_len(option.label) for option in shown), default=0), max(width // 3, 8))
        all_odds = self._odds_of([option.answer for option in shown]) if with_odds else [()] * len(shown)
        odds_width = max((len(figures_text(odds)) for odds in all_odds), default=0)
        rows = _heading_rows(title, width, position)
        for option, odds in zip(shown, all_odds, strict=True):
            row = list_row(option is options[marked], partial(self._send, option.answer))
            row.add(f"{option.key:1} ", "key").add(clip_name(option.label, label_width), "strong")
            rows += _add_odds_and_detail(row.pad_to(7 + label_width), option, odds, odds_width, width)
        return rows

    def _odds_of(self, answers: list[str]) -> list[Figures]:
        if unknown := [answer for answer in answers if answer not in self._odds]:
            advice = self._advice(unknown)
            self._odds |= dict.fromkeys(unknown, ()) | advice.figures
            self._paths |= advice.paths
        return [self._odds[answer] for answer in answers]

    def _square_rows(self, cursor: Point, width: int, with_odds: bool) -> list[Row]:
        """Describe the square under the cursor, and list the keys and the map's symbols."""
        option, row = self.marked, Row(" ▸ ", "key").add(f"{grid.square(cursor)}  ", "strong")
        if option is None:
            row.add("out of range, or behind a wall" if self.view.area else "out of reach", "warning")
        else:
            row.add(option.detail)
            if option.warning:
                row.add(f"  ! {option.warning}", "warning")
            for cost in self._odds_of([option.answer])[0] if with_odds and option.has_foresight else ():
                row.add(f"  ! {cost.label} {cost.value}", "warning")
        keys = [
            Row().add_key(option.key, option.label.lower(), partial(self._send, option.answer))
            for option in self.options
            if option.key
        ]
        zones = {option.zone for option in self.squares.values()}
        legend = [
            Row(f" {symbol} ", zone_style(zone)).add(f" {zone}", "faint")
            for zone, symbol in ZONE_SYMBOLS.items()
            if zone in zones
        ]
        if not self.view.area:
            return [*row.wrapped(width, 3), *flow((Row().add_key("←↑↓→", "pick"), *keys, *legend), width)]
        keys = [Row().add_key("←↑↓→", "aim"), Row(" % ", "far").add(" caught", "faint")]
        keys.append(Row(" ! ", "far").add(" ally", "faint"))
        *rows, last = flow(keys, width)
        odds = self._odds_of([option.answer])[0] if option and with_odds else ()
        figures = [f"{one.label} {one.value}" for one in odds]
        last.add("   ").add(join_whole_parts(figures, _FIGURE_GAP, width - last.width), "note")
        return [*row.wrapped(width, 3), *rows, last]

    def _dice_rows(self, title: str, odds: Figures, width: int) -> list[Row]:
        """Ask for a roll. The odds go beside the request, or in the heading if more figures fit there."""
        dice = self.view.dice
        notation = " + ".join(f"{count}d{sides}" for sides, count in Counter(dice).items())
        faces = "the face" if len(dice) == 1 else "the faces"
        request = Row(f" Roll {notation}", "strong").add(f" and type {faces}, or ")
        rows = request.add_key("Enter", "lets the app roll", partial(self._send, "roll")).wrapped(width)
        if self.view.group:
            rows += message_rows(
                f"One line can give them all, in order: {', '.join(self.view.group)}", "note", width, 2
            )
        figures = [f"{one.label} {one.value}" for one in odds]
        room_in_row = width - rows[-1].width - 3
        room_in_heading = room_for_aside(_heading_title(title, width), width)
        fit_in_row = count_fitting_parts(figures, _FIGURE_GAP, room_in_row)
        if count_fitting_parts(figures, _FIGURE_GAP, room_in_heading) > fit_in_row:
            return [*_heading_rows(title, width, join_whole_parts(figures, _FIGURE_GAP, room_in_heading)), *rows]
        rows[-1].add("   ").add(join_whole_parts(figures, _FIGURE_GAP, room_in_row), "note")
        return [*_heading_rows(title, width), *rows]


def _in_order_of_keys(options: Sequence[OptionView]) -> Iterator[OptionView]:
    """Combatants are listed by their numbers, but those who come with a warning stay after the rest."""

    def number(option: OptionView) -> str:
        return option.key if option.about and option.key.isdigit() else ""

    for _, run in groupby(options, lambda one: (bool(number(one)), one.group, bool(one.warning))):
        yield from sorted(run, key=number)


def _heading_title(title: str, width: int) -> str:
    return title if title_fits(title, width) else "Question"


def _heading_rows(title: str, width: int, aside: str = "") -> list[Row]:
    """A title that is too long for the heading is wrapped under it."""
    rows = [heading(_heading_title(title, width), width, aside, "key")]
    if not title_fits(title, width):
        rows += message_rows(title, "key", width + 1, 3)
    return rows


def _add_odds_and_detail(row: Row, option: OptionView, odds: Figures, odds_width: int, width: int) -> list[Row]:
    """Finish an option's row. If room is short, the detail is cut first and then the odds, but never the warning."""
    warning = f"  ! {option.warning}" if option.warning else ""
    warning_rows = []
    if warning and row.width + _MIN_ODDS_WIDTH + cell_len(warning) > width:
        warning_rows = Row(f"   {warning}", "warning", fill=row.fill, on_click=row.on_click).wrapped(width, 7)
        warning = ""
    start, end = row.width, width - cell_len(warning)
    figures, room = [figures_text((one,)) for one in odds], end - start - (2 if option.detail else 0)
    row.add(join_whole_parts(figures, _FIGURE_GAP, room), "note")
    if option.detail and count_fitting_parts(figures, _FIGURE_GAP, room) == len(figures):
        if odds:
            row.pad_to(min(start + odds_width + 2, end - 1))
        row.add(_clip_detail(option.detail, end - row.width))
    return [row.add(warning, "warning"), *warning_rows]


def _clip_detail(detail: str, width: int) -> str:
    """Cut at a comma if the first clause fits, and otherwise between words."""
    separator = ", " if count_fitting_parts(detail.split(", "), ", ", width) else " "
    return join_whole_parts(detail.split(separator), separator, width)
