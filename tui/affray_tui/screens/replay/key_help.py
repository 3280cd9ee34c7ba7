"""Lists the replay screen's keys, for its two key bars and for the help screen."""

from affray_tui.drawing.key_bar import KeyHint

_HELP_LINES = [
    ("Space", "Play or pause"),
    ("+ -", "Play faster or slower"),
    ("← →", "Step by action"),
    (", .", "Step by turn"),
    ("[ ]", "Step by round"),
    ("{ }", "In a campaign, step by fight"),
    ("k K", "Go to the next or previous key moment: a critical, a knockout or a death"),
    ("Home End", "Go to the start or the end. At the end, the replay keeps up with a fight that is being played"),
    ("g :", "Go to a round, or to an action"),
    ("/ n N", "Search the log, and go to the next or previous match"),
    ("f", "Show only the actions of one combatant"),
    ("c", "Read the recap"),
    ("e", "Write a web page that plays this back, as spectators saw it"),
    ("↑ ↓ v", "Show another sheet, or the map"),
    ("< >", "Make the map's squares smaller or larger"),
    ("PgUp PgDn", "Scroll the log"),
]
_GM_HELP_LINES = [
    ("w", "Watch as the GM, a player or a spectator"),
    ("b", "Look at a branch left by undo or amend. Enter then returns the fight to it"),
    ("p", "Play on from here, in a new save"),
]


def help_lines(for_gm: bool) -> list[tuple[str, str]]:
    lines = list(_HELP_LINES)
    if for_gm:
        lines += _GM_HELP_LINES
    return [*lines, ("q", "Leave the replay")]


def upper_bar_hints(for_gm: bool) -> list[KeyHint]:
    labels = {"c": "recap", "/": "search", "g": "go to", "f": "filter"}
    if for_gm:
        labels |= {"w": "watch as", "p": "play on", "b": "branches", "e": "export"}
    return [KeyHint(key, key, label) for key, label in labels.items()]


def lower_bar_hints(is_playing: bool, can_return_to_branch: bool) -> list[KeyHint]:
    hints = [
        KeyHint("Space", " ", "pause" if is_playing else "play"),
        KeyHint("←→", "right", "action"),
        KeyHint(",.", ".", "turn"),
        KeyHint("[]", "]", "round"),
        KeyHint("k", "k", "key moment"),
        KeyHint("?", "?", "help"),
        KeyHint("q", "q", "leave"),
    ]
    if can_return_to_branch:
        hints.insert(0, KeyHint("Enter", "enter", "return to it"))
    return hints
