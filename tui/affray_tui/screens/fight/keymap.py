"""The keys that every fight has, and the user's changes to them. Commands and answers bring their own keys.

What a key does is called its job. Users write the names of jobs under `[keys]` in the config file, so those names must
not change.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace
from textual.keys import Keys

from affray.base.text import hint, quote_value
from affray.views.model import Shortcut
from affray_tui.drawing.key_bar import KeyHint
from affray_tui.terminal.keyboard import key_label


class Binding(NamedTuple):
    job: str
    keys: tuple[str, ...]
    help: str = ""
    """If this is empty, the help screen lists the key on the previous binding's line."""
    gm_only: bool = False


DEFAULT_BINDINGS = (
    Binding("accept", ("enter",), "Give the marked answer, or let the app roll"),
    Binding("up", ("up",), "Mark an answer or a line of the log, or select a combatant"),
    Binding("down", ("down",)),
    Binding("previous_sheet", ("left",), "Select another combatant, and show their sheet"),
    Binding("next_sheet", ("right",)),
    Binding("variations", ("+", "="), "Show a question's other answers, such as those that use an accessory"),
    Binding("back", ("backspace",), "In a question, take back the previous answer"),
    Binding("cancel", ("x", "escape"), "Cancel the unfinished action"),
    Binding("undo", ("u",), "Undo a whole action"),
    Binding("redo", ("U",), "Redo the action that was undone", gm_only=True),
    Binding("repeat", (".",), "Give the last command again"),
    Binding("amend", ("C",), "Amend the latest action, or the one that is marked in the log", gm_only=True),
    Binding("command", (":",), "Type a command. Tab completes, ↑ recalls, and Ctrl-C closes"),
    Binding("palette", ("/", "ctrl+p"), "Search all commands"),
    Binding("map", ("v",), "On a narrow screen, show the map or the sheet. Shift and an arrow scroll the map"),
    Binding("zoom_in", (">",), "Make the map's squares larger, or smaller, down to an overview"),
    Binding("zoom_out", ("<",)),
    Binding("as_players", ("@",), "Show the map as the players see it, or as you do", gm_only=True),
    Binding("paint", ("#",), "Paint the map, or make one, and place tokens on it", gm_only=True),
    Binding("keep", ("*",), "Save the selected combatant to your own bestiary", gm_only=True),
    Binding("force", ("!", "ctrl+f"), "Overrule a rule's refusal. On the command line, press Ctrl-F", gm_only=True),
    Binding("out_of_turn", ("o",), "Have the selected combatant act out of turn", gm_only=True),
    Binding("dice", ("r",), "Change who rolls: the app, the table, or the table for heroes only", gm_only=True),
    Binding("forecast", ("F",), "Forecast how the fight will end, or close the forecast", gm_only=True),
    Binding("next_fight", ("N",), "Go on to the next fight, or back to the last one", gm_only=True),
    Binding("hero", ("M",), "Make a new hero. The GM first sees any that a player has made"),
    Binding("recap", ("P",), "Copy the players' recap, and offer to save it"),
    Binding("replay", ("R",), "Replay the fight so far, or read its recap"),
    Binding("export", ("ctrl+e",), "Write a web page that plays the campaign back", gm_only=True),
    Binding("branches", ("B",), "Look at the branches left by undo and amend, and return to one", gm_only=True),
    Binding("table", ("T",), "Share the table with phones or terminals, and give seats", gm_only=True),
    Binding("log", ("tab", "shift+tab"), "Start or stop marking lines of the log"),
    Binding("page_up", ("pageup",), "Scroll the log"),
    Binding("page_down", ("pagedown",)),
    Binding("help", ("?", "f1"), "Explain the marked line, and list the keys, commands and rules"),
    Binding("quit", ("q",), "Quit. The fight is always saved"),
)
GM_ONLY_JOBS = {binding.job for binding in DEFAULT_BINDINGS if binding.gm_only}

_BINDABLE_NAMES = {key.value for key in Keys} - {"ctrl+m", "ctrl+i", "ctrl+h", "ctrl+q"}
"""A terminal sends Ctrl-M, Ctrl-I and Ctrl-H as Enter, Tab and Backspace. Ctrl-Q always quits."""


class Keymap:
    """The default keys, with the user's changes applied. A key that is given a new job loses its old one."""

    def __init__(self, configured: Mapping[str, str], warn: Callable[[str], object]) -> None:
        """`configured` is the config file's `[keys]`, which maps a job or a command's verb to a key."""
        self._custom: dict[str, str] = {}
        for job, written in configured.items():
            key = _parse_key(written)
            if len(key) > 1 and key not in _BINDABLE_NAMES:
                warn(
                    f'{quote_value(written)} is not a key; use a character, or a name such as "space", "f2" or "ctrl+n"'
                )
            elif key in self._custom.values():
                warn(f"{quote_value(written)} is given two jobs; choose another key for {quote_value(job)}")
            else:
                self._custom[job] = key
        self._keys_by_job = {binding.job: self._keys_for(binding) for binding in DEFAULT_BINDINGS}
        for job, keys in self._keys_by_job.items():
            if not keys:
                warn(f"`{job}` has lost its key to another job; give it a new one")
        self._jobs_by_key = {key: job for job, keys in self._keys_by_job.items() for key in keys}

    def _keys_for(self, binding: Binding) -> tuple[str, ...]:
        if binding.job in self._custom:
            return (self._custom[binding.job],)
        return tuple(key for key in binding.keys if key not in self._custom.values())

    def unknown_job_warnings(self, verbs: Iterable[str]) -> list[str]:
        """Warn of each configured name that is neither a job nor one of `verbs`, the commands that have a key."""
        known = [*self._keys_by_job, *verbs]
        return [
            f"{quote_value(job)} is not a job for a key; {hint(job, known)}" for job in self._custom if job not in known
        ]

    def job(self, key: str) -> str:
        """Return the key's job, or an empty string."""
        return self._jobs_by_key.get(key, "")

    def key(self, job: str) -> str:
        """Return the job's first key, or an empty string if it has lost its keys."""
        return next(iter(self._keys_by_job[job]), "")

    def label(self, job: str) -> str:
        """Return the job's first key as the screen writes it."""
        return key_label(self.key(job))

    def hint(self, job: str, label: str) -> KeyHint:
        return KeyHint(self.label(job), self.key(job), label)

    def rebind(self, shortcuts: Iterable[Shortcut]) -> tuple[Shortcut, ...]:
        """Apply the user's keys to the shortcuts. A shortcut is left out if its key was given to another job."""
        rebound = []
        for shortcut in shortcuts:
            if shortcut.verb in self._custom:
                rebound.append(replace(shortcut, key=self._custom[shortcut.verb]))
            elif shortcut.key not in self._custom.values():
                rebound.append(shortcut)
        return tuple(rebound)

    def help_lines(self, for_gm: bool) -> list[tuple[str, str]]:
        """Return the keys and their meanings, for the help screen."""
        lines: list[tuple[str, str]] = []
        for binding in DEFAULT_BINDINGS:
            if not binding.help:
                keys, meaning = lines[-1]
                lines[-1] = (f"{keys} {self.label(binding.job)}", meaning)
            elif for_gm or not binding.gm_only:
                lines.append((self.label(binding.job), binding.help))
        return lines


def _parse_key(written: str) -> str:
    """Turn a key as the config file has it, such as `Ctrl-Z` or `Space`, into the key that a screen is given."""
    if len(written) == 1:
        return written
    name = written.lower().replace("-", "+")
    return " " if name == "space" else name
