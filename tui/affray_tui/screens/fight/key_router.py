"""Decides what each key does on the fight screen."""

import re
from collections.abc import Callable
from functools import partial

from affray.base.text import quoted
from affray.dice.seeded import DICE_MODES
from affray.views.model import Shortcut
from affray_tui.panes.board import ARROW_STEPS, MAP_SCROLL_STEPS
from affray_tui.screens.fight.controller import FightController
from affray_tui.screens.fight.forecast_panel import WHAT_IF
from affray_tui.screens.fight.keymap import GM_ONLY_JOBS
from affray_tui.screens.fight.name_picker import MARK_KEY, NamePicker
from affray_tui.screens.fight.navigation import Navigation
from affray_tui.screens.fight.square_picker import SquarePicker
from affray_tui.widgets.menu_screen import MenuItem, single_choice_menu

_AMEND_COMMAND = re.compile("amend(?: (?P<action>[0-9]{1,9})(?: (?P<change>.+))?)?", re.IGNORECASE)
_ABBREVIATIONS = {"?": "help", "q": "quit"}


class KeyRouter:
    def __init__(self, fight: FightController, navigation: Navigation) -> None:
        self._fight = fight
        self._navigation = navigation

    def press(self, key: str) -> None:
        """The command line gets a key first, then the open question, then the fight's commands, then the keymap."""
        fight, show_message = self._fight, self._fight.screen.show_message
        refused_line, fight.refused_line = fight.refused_line, None
        fight.screen.clear_message()
        question, job = fight.question, fight.keymap.job(key)
        shortcut = next((shortcut for shortcut in fight.view.shortcuts if shortcut.key == key), None)
        if (foes := fight.foe_picker) and key in ("up", "down"):
            foes.move(-1 if key == "up" else 1)
        elif fight.command_line.is_open:
            self._press_on_command_line(key)
        elif fight.picker:
            self._press_in_picker(fight.picker, key, job)
        elif fight.square_picker:
            self._press_on_the_map(fight.square_picker, key, job)
        elif job == "accept" and fight.can_restart_host():
            fight.restart_host()
        elif fight.someone_just_answered and (job in ("accept", "back", "cancel") or not job):
            show_message("Someone else has just answered; look again", "warning")
        elif fight.forecast.is_open and not question and key in ("1", "2", "3", "4"):
            self._press_in_the_forecast(key)
        elif question and (option := question.option_for_key(key)):
            fight.send(option.answer)
        elif question and question.view.dice and key.isdigit():
            fight.command_line.open(f"roll {key}")
        elif question and question.cursor and key in ARROW_STEPS:
            fight.move_map_cursor(ARROW_STEPS[key])
        elif question and job == "variations":
            question.show_next_group()
        elif shortcut and shortcut.verb in ("say", "whisper", "camp") and not shortcut.selected_as:
            # Talk waits for no question, and camp may skip the questions of a set-up.
            self._use_shortcut(shortcut)
        elif shortcut and shortcut.in_a_question:
            fight.send(shortcut.line)
        elif question and (shortcut or job in ("out_of_turn", "repeat")):
            show_message(f"The question for {question.view.who} comes first", "warning")
        elif key in MAP_SCROLL_STEPS:
            fight.board.scroll_map(MAP_SCROLL_STEPS[key])
        elif shortcut:
            self._use_shortcut(shortcut)
        elif job == "force" and refused_line:
            fight.send(f"force {refused_line}")
        elif job in GM_ONLY_JOBS and not fight.is_gm:
            show_message("Only the GM can use that key", "faint")
        elif handler := self._handlers().get(job):
            handler()
        else:
            self._explain_unused_key(key)

    def _press_in_the_forecast(self, key: str) -> None:
        if key == "3":
            self._fight.command_line.open(WHAT_IF)
        elif key == "4":
            self._navigation.open_whole_forecast()
        else:
            self._navigation.watch_a_typical_fight(wins=key == "2")

    def click_key(self, key: str) -> None:
        """Press a key that was clicked on the screen. The key is never typed into the command line."""
        self._fight.command_line.close()
        self.press(key)

    def _use_shortcut(self, shortcut: Shortcut) -> None:
        fight = self._fight
        doer = fight.doer(shortcut.doers) if shortcut.selected_as else None
        prefix = f"{quoted(doer)}: " if doer and shortcut.selected_as == "doer" else ""
        sharing_the_key = [one for one in fight.view.shortcuts if one.key == shortcut.key and one.verb == shortcut.verb]
        if sharing_the_key[1:]:
            items = [MenuItem(one.label, partial(fight.send, one.line)) for one in sharing_the_key]
            fight.screen.app.push_screen(single_choice_menu(fight.screen.theme, fight.view.title, "For whom?", items))
        elif shortcut.prompts == "names":
            fight.pick_names(shortcut)
        elif shortcut.prompts == "square" and doer:
            fight.square_picker = SquarePicker(shortcut, fight.view, doer, prefix)
        elif shortcut.verb == "add" and fight.is_gm and shortcut.prompts == "text":
            fight.pick_a_foe(partial(self._submit_command_line, force=False))
        elif shortcut.prompts and shortcut.open:
            target = fight.board.likely_target if shortcut.prompts == "target" else None
            fight.command_line.open(prefix + (f"{shortcut.verb} {quoted(target)} " if target else f"{shortcut.verb} "))
        elif doer and shortcut.selected_as == "name":
            fight.send(f"{shortcut.verb} {quoted(doer)}")
        else:
            fight.send(prefix + (shortcut.line or shortcut.verb))

    def _press_in_picker(self, picker: NamePicker, key: str, job: str) -> None:
        fight = self._fight
        if key == MARK_KEY:
            picker.toggle(picker.current or "")
        elif name := picker.name_for_key(key):
            picker.choose(name)
        elif job == "accept":
            picker.finish()
        elif job in ("up", "down"):
            fight.move_mark(-1 if job == "up" else 1)
        else:
            # Any other key leaves the list, and then does what it usually does.
            fight.picker = None
            if job not in ("cancel", "back"):
                self.press(key)

    def _press_on_the_map(self, picker: SquarePicker, key: str, job: str) -> None:
        fight = self._fight
        if key in ARROW_STEPS:
            picker.move(ARROW_STEPS[key])
        elif key in ("tab", "shift+tab"):
            picker.next_way(1 if key == "tab" else -1)
        elif job == "accept":
            fight.send(picker.line)
        elif job in ("zoom_in", "zoom_out"):
            self._handlers()[job]()
        else:
            # Any letter may start a square's name, even one that is another job's key.
            fight.square_picker = None
            if len(key) == 1 and key.isalpha():
                fight.command_line.open(picker.start_of_line + key)

    def _explain_unused_key(self, key: str) -> None:
        fight, view = self._fight, self._fight.view
        if key == "ctrl+c":
            # Ctrl-C closes the command line, so pressing it once too often must not quit.
            message = f"{fight.keymap.label('quit')} quits"
        elif len(key) > 1:
            return
        elif view.role == "player" and not view.is_up_to_them:
            message = "You cannot act right now"
        else:
            message = f"{key} does nothing here; {fight.keymap.label('help')} lists the keys"
        fight.screen.show_message(message, "faint")

    def _handlers(self) -> dict[str, Callable[[], object]]:
        """Return a function for each of the keymap's jobs that can be done now."""
        fight, navigation = self._fight, self._navigation
        view, log = fight.view, fight.board.log
        next_dice_mode = DICE_MODES[(DICE_MODES.index(view.dice) + 1) % len(DICE_MODES)]
        handlers: dict[str, Callable[[], object]] = {
            "up": partial(fight.move_mark, -1),
            "down": partial(fight.move_mark, 1),
            "previous_sheet": partial(fight.move_selection, -1),
            "next_sheet": partial(fight.move_selection, 1),
            "undo": partial(fight.send, "undo"),
            "redo": partial(fight.send, "redo"),
            "repeat": fight.repeat,
            "amend": navigation.open_amend,
            "command": fight.command_line.open,
            "out_of_turn": lambda: fight.command_line.open(fight.selected_name(": ")),
            "dice": partial(fight.send, f"dice {next_dice_mode}"),
            "log": lambda: log.mark(log.latest()),
            "page_up": partial(fight.board.page_log, -1),
            "page_down": partial(fight.board.page_log, 1),
            "help": navigation.open_help,
            "palette": navigation.open_palette,
            "map": fight.toggle_map,
            "zoom_in": partial(fight.board.zoom_map, 1),
            "zoom_out": partial(fight.board.zoom_map, -1),
            "as_players": fight.toggle_as_players,
            "paint": navigation.open_map,
            "keep": lambda: fight.command_line.open(f"keep {fight.selected_name('')}"),
            "forecast": fight.forecast.toggle,
            "next_fight": navigation.open_next_fight,
            "hero": navigation.open_new_hero,
            "recap": navigation.open_recap,
            "export": navigation.write_replay,
            "replay": navigation.open_replay,
            "branches": navigation.open_branches,
            "table": navigation.open_seats,
            "quit": navigation.quit,
        }
        if fight.question:
            handlers["accept"] = fight.accept_answer
            handlers["back"] = partial(fight.send, "back")
        # A player may also cancel their own action while it waits for someone else's answer.
        if fight.question or (view.waiting and view.turn in view.own):
            handlers["cancel"] = partial(fight.send, "cancel")
        if log.marked:
            handlers |= {"log": log.unmark, "cancel": log.unmark, "accept": navigation.open_help}
        return handlers

    def _press_on_command_line(self, key: str) -> None:
        if key in ("enter", "ctrl+f"):
            self._submit_command_line(force=key == "ctrl+f")
        else:
            self._fight.command_line.press(key)

    def _submit_command_line(self, force: bool) -> None:
        fight, command_line = self._fight, self._fight.command_line
        text = (fight.foe_picker.line(command_line.text) if fight.foe_picker else command_line.text).strip()
        word = _ABBREVIATIONS.get(text.lower(), text.lower())
        if not text:
            command_line.close()
        elif job := self._navigation.screen_commands().get(word):
            command_line.close()
            self._handlers()[job]()
        elif fight.is_gm and word.startswith(WHAT_IF):
            command_line.add_to_history()
            command_line.close()
            fight.forecast.compare_with(text[len(WHAT_IF) :])
        elif fight.is_gm and not force and (amend := _AMEND_COMMAND.fullmatch(text)):
            # The amend screen shows what would change before anything does.
            command_line.add_to_history()
            action = int(amend["action"]) if amend["action"] else None
            self._navigation.open_amend(action, text if amend["change"] else "")
        elif fight.send(f"force {text}" if force else text):
            command_line.add_to_history()
