"""The bottom of the screen: the keys that work now, or the command line with its completions."""

from collections.abc import Callable
from functools import partial

from affray.views.model import View
from affray_tui.drawing.row import Row, clipped, flowed, heading
from affray_tui.editor import Editor
from affray_tui.fight.question import QuestionList

Press = Callable[[str], object]


def turn_rows(view: View, width: int, press: Press) -> list[Row]:
    """What stands where a question would, when there is none."""
    title = f"{view.turn}'s turn" if view.turn else "Nobody has the turn"
    aside = view.standing if view.combatants else ""
    if view.ended:
        title, aside = "The fight has ended", view.standing
    keys = (
        Row().add_key(one.key, one.label, partial(press, one.key), faded=not one.open)
        for one in view.shortcuts
        if one.offered
    )
    top = heading(title, width, aside, "key")
    crowded_out = [Row(f" {aside}", "note")] if aside and not any(aside in piece.text for piece in top.pieces) else []
    shared = [
        Row(f" {name.capitalize()}: ", "faint").add(clipped(", ".join(things), width - len(name) - 3))
        for name, things in view.shared.items()
        if things
    ]
    return [top, *crowded_out, *shared, *flowed(keys, width)]


def keys_row(view: View, asking: QuestionList | None, width: int, press: Press) -> Row:
    """In order of need: those that do not fit are left off the middle, and help always stays."""
    keys = []
    if asking:
        keys += [("Enter", "enter", "answer")] if asking.options else []
        keys += [("+", "+", clipped(asking.next_group, 24))] if asking.next_group else []
        keys += [("x", "x", "cancel")] if view.round else []
    keys += [("u", "u", "undo")] if view.undo else []
    keys += [("U", "U", "redo")] if view.redo else []
    keys += [(":", ":", "command")]
    keys += [] if asking else [("/", "/", "find"), *[("v", "v", "map/sheet")] * bool(view.map), ("+", "+", "add")]
    keys += [("r", "r", "who rolls")]
    keys += [] if asking else [("F", "F", "forecast"), ("o", "o", "out of turn"), ("Tab", "tab", "log")]
    last = [("?", "?", "help"), ("q", "q", "quit")]
    items = [Row().add_key(shown, label, partial(press, key)) for shown, key, label in (*keys, *last)]
    while len(items) > len(last) and len(flowed(items, width)) > 1:
        del items[-len(last) - 1]
    row = flowed(items, width)[0]
    row.fill = "bar"
    return row


def completion_row(editor: Editor, width: int) -> Row:
    completion, chosen = editor.completion()
    row = Row(f" {completion.usage} " if completion.usage else "", "note")
    if completion.words and row.width > width * 2 // 3:
        row = Row(f" {clipped(completion.usage, width * 2 // 3)} ", "note")
    first = max((chosen or 0) - 1, 0)
    for place, word in enumerate(completion.words[first:], first):
        if row.width + len(word) + 4 > width and place > (chosen or 0):
            return row.add(" …", "faint")
        row.add(" ").add(word, "chosen" if place == chosen else "faint", partial(editor.accept, completion, word))
        row.add(" ")
    return row
