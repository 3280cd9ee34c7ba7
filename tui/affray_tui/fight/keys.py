"""The keys that every fight has. Each command of a rule set brings its own, and so does each answer."""

from typing import NamedTuple


class Key(NamedTuple):
    id: str
    keys: tuple[str, ...]
    shown: str
    help: str


KEYS = (
    Key("accept", ("enter",), "Enter", "Give the marked answer, or let the app roll"),
    Key("up", ("up",), "↑ ↓", "Mark an answer, a combatant, or a line of the log"),
    Key("down", ("down",), "", ""),
    Key("previous_sheet", ("left",), "← →", "Show another combatant's sheet"),
    Key("next_sheet", ("right",), "", ""),
    Key("variations", ("+", "="), "+", "Show a question's other answers, such as an accessory's"),
    Key("back", ("backspace",), "Backspace", "In a question, take back the answer before it"),
    Key("cancel", ("x", "escape"), "x Escape", "Drop the unfinished action"),
    Key("undo", ("u",), "u U", "Undo and redo a whole action"),
    Key("redo", ("U",), "", ""),
    Key("command", (":",), ":", "Type a command: Tab completes, ↑ recalls, Ctrl-C leaves"),
    Key("palette", ("/", "ctrl+p"), "/", "Search all commands"),
    Key("map", ("v",), "v", "On a narrow screen, show the map or the sheet; Shift and an arrow scrolls the map"),
    Key("force", ("!", "ctrl+f"), "! Ctrl-F", "Force what a rule has just refused"),
    Key("out_of_turn", ("o",), "o", "Have the shown combatant act out of turn"),
    Key("dice", ("r",), "r", "Change who rolls: the app, the table, or the table for heroes"),
    Key("forecast", ("F",), "F", "Forecast how the fight ends, in the background; again to close"),
    Key("log", ("tab", "shift+tab"), "Tab", "Go into the log and back; there, ? explains the marked line"),
    Key("page_up", ("pageup",), "PgUp PgDn", "Scroll the log"),
    Key("page_down", ("pagedown",), "", ""),
    Key("help", ("?", "f1"), "?", "This page"),
    Key("quit", ("q",), "q", "Quit; the fight is always saved"),
)

ID_OF_KEY = {key: binding.id for binding in KEYS for key in binding.keys}
