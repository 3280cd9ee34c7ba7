"""The top line: the fight's title, the round, the step, who rolls, and whether the fight is saved."""

from affray.fight.state import STEPS
from affray.views.model import View
from affray_tui.drawing.row import OnClick, Row
from affray_tui.drawing.text import clip

_WHO_ROLLS = {"auto": "app rolls", "typed": "table rolls", "heroes": "heroes roll"}


def header_row(view: View, width: int, status: Row | None = None, on_click_dice: OnClick | None = None) -> Row:
    """Draw the top line. `status` replaces the word `saved`. The dice mode is shown only with `on_click_dice`."""
    middle, right = _round_and_step(view), Row()
    if on_click_dice:
        right.add(_WHO_ROLLS[view.dice], "faint", on_click_dice).add("  ")
    if status is None:
        status = Row("saved", "good") if view.saved else Row("not saved", "warning")
    right.extend(status).add(" ")
    if middle.width + right.width + 12 > width:
        right = Row()
    title_width = width - middle.width - right.width - 5
    row = Row(fill="bar")
    if title_width > 3:
        row.add(f" {clip(view.title, title_width)}", "key").add("  ")
    else:
        row.add(" ")
    row.pad_to(min((width - middle.width) // 2, width - middle.width - right.width - 2)).extend(middle)
    return row.pad_to(width - right.width).extend(right)


def _round_and_step(view: View) -> Row:
    if not view.has_turns:
        return Row().add(" CAMP " if view.in_camp else " EXPLORING ", "current")
    row = Row(f"Round {view.round}" if view.round else "Initiative", "strong").add("  ")
    if view.ended:
        row.add(" ENDED ", "current")
    elif view.turn and view.turn_left:
        for part, is_left in view.turn_left:
            row.add(f" {part} " if is_left else f" {part.split()[0]} ✓ ", "strong" if is_left else "faint")
    elif view.turn:
        current = STEPS.index(view.doing or view.step)
        for index, step in enumerate(STEPS[:-1]):
            if index < current:
                row.add(f" {step} ✓ ", "faint")
            elif index == current:
                row.add(f" {step.upper()} ", "current")
            else:
                row.add(f" {step} ")
    return row
