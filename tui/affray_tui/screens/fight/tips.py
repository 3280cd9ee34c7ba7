"""The tips that teach the keys during a first fight."""

from affray.views.model import View
from affray_tui.screens.fight.keymap import Keymap
from affray_tui.terminal.keyboard import key_label


def tip(view: View, keymap: Keymap) -> str:
    """Return a sentence about the key that the user most likely needs next, or an empty string."""
    keys = {one.verb: key_label(one.key) for one in view.shortcuts if one.open and one.offered}
    label = keymap.label
    if view.played_by or (view.question and view.question.dice):
        return ""
    if view.question:
        return f"Tip: {label('accept')} takes the marked answer. For any other, press the key beside it."
    if view.exploring:
        is_new = view.log_length < 3 and "march" in keys and "onward" in keys
        return (
            f"Tip: {keys['onward']} goes to the nearest door or opening. A click marches to a square." if is_new else ""
        )
    if "explore" in keys:
        return f"Tip: {keys['explore']} ends this fight, and the party explores again."
    if "end" in keys:
        return f"Tip: {keys['end']} ends the fight, and {label('replay')} replays it."
    if view.round > 2 or "next" not in keys:
        return ""
    if "attack" not in keys:
        return f"Tip: {keys['next']} passes the turn. {label('undo')} undoes anything, so try things out."
    if "autopilot" in keys:
        return f"Tip: {keys['autopilot']} plays this foe's turn for you, or {keys['attack']} lets you choose."
    approach = f"{keys['move']} then c closes in, and " if view.map and "move" in keys else ""
    return f"Tip: {approach}{keys['attack']} attacks. {label('help')} explains any key or roll."
