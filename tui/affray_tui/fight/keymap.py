"""The keys that every fight has. Each command of a rule set brings its own, and so does each answer."""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace
from textual.keys import Keys

from affray.base.text import hint, shown
from affray.views.model import Shortcut


class Key(NamedTuple):
    id: str
    keys: tuple[str, ...]
    help: str = ""
    """One with none is listed beside the one before it."""
    is_gms: bool = False


KEYS = (
    Key("accept", ("enter",), "Give the marked answer, or let the app roll"),
    Key("up", ("up",), "Mark an answer, a combatant, or a line of the log"),
    Key("down", ("down",)),
    Key("previous_sheet", ("left",), "Show another combatant's sheet"),
    Key("next_sheet", ("right",)),
    Key("variations", ("+", "="), "Show a question's other answers, such as an accessory's"),
    Key("back", ("backspace",), "In a question, take back the answer before it"),
    Key("cancel", ("x", "escape"), "Drop the unfinished action"),
    Key("undo", ("u",), "Take back a whole action"),
    Key("redo", ("U",), "Bring it back", True),
    Key("amend", ("C",), "Correct the latest action, or the one that is marked in the log", True),
    Key("command", (":",), "Type a command: Tab completes, ↑ recalls, Ctrl-C leaves"),
    Key("palette", ("/", "ctrl+p"), "Search all commands"),
    Key("map", ("v",), "On a narrow screen, show the map or the sheet; Shift and an arrow scrolls the map"),
    Key("force", ("!", "ctrl+f"), "Force what a rule has just refused; on the command line, Ctrl-F", True),
    Key("out_of_turn", ("o",), "Have the shown combatant act out of turn", True),
    Key("dice", ("r",), "Change who rolls: the app, the table, or the table for heroes", True),
    Key("forecast", ("F",), "Forecast how the fight ends, in the background; again to close", True),
    Key("replay", ("R",), "Replay the fight so far, with its recap"),
    Key("branches", ("B",), "Look at the lines of play that were undone, and return to one", True),
    Key("table", ("T",), "Share the table, give seats, and see who is connected", True),
    Key("log", ("tab", "shift+tab"), "Go into the log and back; there, help explains the marked line"),
    Key("page_up", ("pageup",), "Scroll the log"),
    Key("page_down", ("pagedown",)),
    Key("help", ("?", "f1"), "Explain the marked line, and list keys, commands and rules"),
    Key("quit", ("q",), "Quit; the fight is always saved"),
)

_SHOWN = {"up": "↑", "down": "↓", "left": "←", "right": "→", "pageup": "PgUp", "pagedown": "PgDn", " ": "Space"}
_NAMED = {key.value for key in Keys} - {"ctrl+m", "ctrl+i", "ctrl+h", "ctrl+q"}
"""A terminal sends the first three as Enter, Tab and Backspace, and the last always quits."""


def key_name(key: str) -> str:
    return _SHOWN.get(key) or (key if len(key) == 1 else key.title().replace("+", "-"))


class Keymap:
    """The usual keys, with the user's own in their place. A key that is given a new job loses its old one."""

    def __init__(self, chosen: Mapping[str, str] | None = None, warn: Callable[[str], object] = lambda _: None) -> None:
        self._chosen: dict[str, str] = {}
        for job, typed in (chosen or {}).items():
            key = typed if len(typed) == 1 else {"space": " "}.get(typed.lower(), typed.lower().replace("-", "+"))
            if len(key) > 1 and key not in _NAMED:
                warn(f'{shown(typed)} is no key; use a character, or a name such as "space", "f2" or "ctrl+n"')
            elif key in self._chosen.values():
                warn(f"{shown(typed)} is given two jobs; choose another for {shown(job)}")
            else:
                self._chosen[job] = key
        taken = set(self._chosen.values())
        self._keys = {
            one.id: (self._chosen[one.id],)
            if one.id in self._chosen
            else tuple(key for key in one.keys if key not in taken)
            for one in KEYS
        }
        for job in (job for job, keys in self._keys.items() if not keys):
            warn(f"`{job}` has lost its key to another job; give it a new one")
        self._jobs = {key: job for job, keys in self._keys.items() for key in keys}

    def mistakes(self, verbs: Iterable[str]) -> list[str]:
        """`verbs` are those that have a key, under any rule set."""
        jobs = [*self._keys, *verbs]
        return [f"no key is for {shown(job)}; {hint(job, jobs)}" for job in self._chosen if job not in jobs]

    def job(self, key: str) -> str:
        return self._jobs.get(key, "")

    def key(self, job: str) -> str:
        return next(iter(self._keys[job]), "")

    def name(self, job: str) -> str:
        return key_name(self.key(job))

    def offer(self, job: str, label: str) -> list[tuple[str, str, str]]:
        """For a bar of keys."""
        return [(self.name(job), self.key(job), label)] if self.key(job) else []

    def applied(self, shortcuts: Iterable[Shortcut]) -> tuple[Shortcut, ...]:
        keyed = ((one, self._chosen.get(one.verb)) for one in shortcuts)
        return tuple(
            replace(one, key=key) if key else one for one, key in keyed if key or one.key not in self._chosen.values()
        )

    def listed(self, for_gm: bool) -> list[tuple[str, str]]:
        rows: list[tuple[str, str]] = []
        for one in KEYS:
            if not one.help:
                rows[-1] = f"{rows[-1][0]} {self.name(one.id)}", rows[-1][1]
            elif for_gm or not one.is_gms:
                rows.append((self.name(one.id), one.help))
        return rows
