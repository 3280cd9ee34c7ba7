"""The bottom of the screen: the keys that work now, or the command line with its completions."""

from collections.abc import Callable, Sequence
from functools import partial

from affray.views.model import Advice, View
from affray_tui.drawing.row import Row, clipped, flowed, heading, key_bar
from affray_tui.fight.keymap import Keymap, key_name
from affray_tui.fight.question import OpenQuestion
from affray_tui.widgets.line_editor import LineEditor

Press = Callable[[str], object]


def duel_odds(view: View, advice: Callable[[Sequence[str]], Advice]) -> str:
    """With one target, an attack may ask nothing, and so has no question to show its odds in."""
    is_a_duel = sum(one.state in ("up", "down") for one in view.combatants) == 2
    keys = {one.verb: one.label for one in view.shortcuts if one.open and one.offered}
    if not is_a_duel or view.role != "gm" or view.waiting:
        return ""
    odds = advice(list(keys)).odds
    return next((f"{label}: {' '.join(odds[verb].split())}" for verb, label in keys.items() if odds.get(verb)), "")


def turn_rows(view: View, width: int, press: Press, odds: str) -> list[Row]:
    """What stands where a question would, when this seat has none."""
    title = f"{view.turn}'s turn" if view.turn else "Nobody has the turn"
    aside = view.standing if view.combatants else ""
    if view.ended:
        title, aside = "The fight has ended", view.standing
    elif view.waiting:
        title = (
            f"{title}: waiting for {view.waiting}"
            if view.turn and view.turn != view.waiting
            else f"Waiting for {view.waiting}"
        )
    if view.role != "gm" and not view.ended:
        aside = aside or _on_deck(view)
    keys = (
        Row().add_key(key_name(one.key), one.label, partial(press, one.key), faded=not one.open)
        for one in view.shortcuts
        if one.offered and not view.waiting
    )
    top = heading(title, width, aside or odds, "key")
    crowded_out = [Row(f" {aside}", "note")] if aside and not any(aside in piece.text for piece in top.pieces) else []
    shared = [
        Row(f" {name.capitalize()}: ", "faint").add(clipped(", ".join(things), width - len(name) - 3))
        for name, things in view.shared.items()
        if things
    ]
    return [top, *crowded_out, *shared, *(flowed(keys, width) if view.role != "spectator" else ())]


def _on_deck(view: View) -> str:
    names = [one.name for one in view.combatants if one.state == "up" or one.name == view.turn]
    return f"next: {names[(names.index(view.turn) + 1) % len(names)]}" if view.turn in names and names[1:] else ""


def cue_rows(view: View) -> list[Row]:
    """So that whoever looks up knows at once whether it is up to them."""
    if view.played_by and not view.ended:
        whose = "answer" if view.question else "turn"
        return [Row(f" This {whose} is up to {view.played_by}. You can still take it", "note", fill="bar")]
    if not view.is_up_to_them:
        return []
    return [Row(f" YOUR ANSWER, for {view.waiting}" if view.question else f" YOUR TURN, as {view.turn}", fill="now")]


def keys_row(view: View, asking: OpenQuestion | None, keymap: Keymap, width: int, press: Press) -> Row:
    """In order of need: those that do not fit are left off the middle, and help always stays."""
    offer, is_gm = keymap.offer, view.role == "gm"
    keys = []
    if asking:
        keys += [(key_name(one.key), one.key, one.label) for one in view.shortcuts if one.in_a_question]
        keys += offer("accept", "answer") if asking.options else []
        keys += offer("variations", clipped(asking.next_group, 24)) if asking.next_group else []
        keys += offer("cancel", "cancel") if view.round and (is_gm or view.turn in view.own) else []
    keys += offer("undo", "undo") if view.undo else []
    keys += offer("redo", "redo") if view.redo else []
    keys += offer("command", "command") if view.role != "spectator" else []
    if not asking:
        keys += offer("palette", "find") if view.role != "spectator" else []
        keys += offer("map", "map/sheet") if view.map else []
        keys += [(key_name(one.key), one.key, "add") for one in view.shortcuts if one.verb == "add"]
    keys += offer("dice", "who rolls") if is_gm else []
    if not asking and is_gm:
        for job, label in (("forecast", "forecast"), ("amend", "correct"), ("replay", "replay"), ("table", "share")):
            keys += offer(job, label)
        keys += offer("out_of_turn", "out of turn") + offer("log", "log")
    elif not asking:
        keys += offer("replay", "replay")
    return key_bar([*keys, *offer("help", "help"), *offer("quit", "quit")], width, press)


def tip(view: View, keymap: Keymap) -> str:
    """What a first fight says of the key that is wanted next."""
    keys = {one.verb: key_name(one.key) for one in view.shortcuts if one.open and one.offered}
    name = keymap.name
    if view.played_by or (view.question and view.question.dice):
        return ""
    if view.question:
        return f"Tip: {name('accept')} takes the marked answer, or press another's key."
    if "end" in keys:
        return f"Tip: {keys['end']} ends the fight, and {name('replay')} replays it."
    if view.round > 2 or "next" not in keys:
        return ""
    if "attack" not in keys:
        return f"Tip: {keys['next']} passes the turn. {name('undo')} takes anything back, so try things."
    if "autopilot" in keys:
        return f"Tip: {keys['autopilot']} plays this foe's turn for you, or {keys['attack']} lets you choose."
    closing = f"{keys['move']} then c closes in, and " if view.map and "move" in keys else ""
    return f"Tip: {closing}{keys['attack']} attacks. {name('help')} explains any key or roll."


def completion_row(editor: LineEditor, width: int) -> Row:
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
