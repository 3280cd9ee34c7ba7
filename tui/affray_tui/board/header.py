"""The top line: the fight, the round, the step, who rolls, and that it is saved."""

from affray.fight.state import STEPS
from affray.views.model import View
from affray_tui.drawing.row import Click, Row, clipped

_WHO_ROLLS = {"auto": "app rolls", "typed": "table rolls", "heroes": "heroes roll"}


def header_row(view: View, width: int, change_dice: Click | None, status: tuple[str, str] | None = None) -> Row:
    middle = Row(f"Round {view.round}" if view.round else "Initiative", "strong").add("  ")
    if view.ended:
        middle.add(" ENDED ", "now")
    elif view.turn:
        now = STEPS.index(view.doing or view.step)
        for place, step in enumerate(STEPS[:-1]):
            if place == now:
                middle.add(f" {step.upper()} ", "now")
            else:
                middle.add(f" {step}" + (" ✓ " if place < now else " "), "faint" if place < now else "")
    right = Row().add(_WHO_ROLLS[view.dice], "faint", change_dice).add("  ") if change_dice else Row()
    words, style = status or (("saved", "good") if view.saved else ("not saved", "warning"))
    right.add(f"{words} ", style)
    if middle.width + right.width + 12 > width:
        right = Row()
    room = width - middle.width - right.width - 5
    row = Row(f" {clipped(view.title, room)}" if room > 3 else "", "key", fill="bar").add("  " if room > 3 else " ")
    row.pad_to(min((width - middle.width) // 2, width - middle.width - right.width - 2)).extend(middle)
    return row.pad_to(width - right.width).extend(right)
