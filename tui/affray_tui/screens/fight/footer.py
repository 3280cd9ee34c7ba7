"""Everything under the log: the forecast, the question or the turn's keys, messages, and the key bar."""

from functools import partial

from rich.cells import cell_len
from textual.geometry import Size

from affray.views.captions import hero_note, turn_status, turn_title
from affray.views.model import Shortcut, View
from affray_tui.drawing.blocks import flow, heading, message_rows, room_for_aside
from affray_tui.drawing.key_bar import KeyHint, PressKey, fitted_key_bar
from affray_tui.drawing.row import Row
from affray_tui.drawing.text import clip, count_fitting_parts
from affray_tui.panes.layout import is_large, is_wide
from affray_tui.panes.question import OpenQuestion
from affray_tui.screens.fight.controller import FightController
from affray_tui.screens.fight.name_picker import MARK_KEY
from affray_tui.screens.fight.tips import tip
from affray_tui.terminal.keyboard import key_label


class Footer:
    def __init__(self, fight: FightController, click_key: PressKey) -> None:
        self._fight = fight
        self._click_key = click_key
        self._duel_odds = ""
        self._view_of_duel_odds: View | None = None

    def rows(self, size: Size, with_odds: bool) -> list[Row]:
        fight, width = self._fight, size.width
        # A large map has the rows that would stand empty, and an overview has all that can be spared.
        is_short, is_overview = fight.board.map_needs_room(size), fight.board.shows_overview(size)
        banners = [*_read_aloud_rows(fight.view, size), *self._reminder_rows(width, max(size.height // 8, 1))]
        rows = [
            *([] if is_overview else banners),
            *self._offer_rows(width),
            *self._request_rows(width),
            *self._take_back_rows(width),
            *_whose_move_rows(fight.view),
            *self._gather_rows(width),
        ]
        max_options = min(max(size.height // 3 - 1, 2), 10)
        if foes := fight.foe_picker:
            rows += foes.rows(width, min(max(size.height // 2 - 3, 2), 14))
        elif fight.picker:
            rows += fight.picker.rows(width, max_options)
        elif fight.square_picker:
            rows += fight.square_picker.rows(width)
        elif fight.question:
            rows += fight.question.rows(width, max_options, with_odds)
        else:
            facts = [] if is_overview else self._fact_rows(width, with_coming=not is_short)
            rows += [*self._heading_rows(width, self._odds_in_a_duel() if with_odds else ""), *facts]
            rows += self._key_rows(width)[: 2 if is_overview else None]
        messages = self._message_rows(width)
        if fight.command_line.is_open:
            rows += fight.command_line.rows(":", width, messages)
        else:
            # A tip is about the turn's keys, which a picker has taken.
            has_tip = fight.preferences.tips and not (is_overview or fight.picker or fight.square_picker or foes)
            advice = tip(fight.view, fight.keymap) if has_tip else ""
            rows += messages or ([Row(f" {advice}", "note")] if advice or not is_short else [])
            rows.append(self._key_bar(size))
        return fight.forecast.rows(width, max(size.height - 1 - len(rows), 0), not fight.question) + rows

    def _reminder_rows(self, width: int, max_rows: int) -> list[Row]:
        """Reminders stay above everything else that the GM is asked, until they are dismissed. The latest is first."""
        reminders = self._fight.view.reminders
        if not reminders:
            return []
        rows = Row(f" ! {' · '.join(reversed(reminders))}", fill="current").wrapped(width - 1, 3)
        if len(rows) > max_rows:
            rows = rows[:max_rows]
            rows[-1].add("…")
        return rows

    def _offer_rows(self, width: int) -> list[Row]:
        fight = self._fight
        key = fight.keymap.label("hero")
        if fight.is_gm and (offer := next(iter(fight.view.offers), None)):
            return [Row(clip(f" {key} shows a new hero from {offer.user}: {offer.hero.name}", width), fill="current")]
        if note := hero_note(fight.view):
            return [Row(clip(f" {note}" + ("" if fight.view.offers else f" Press {key}."), width), "note", fill="bar")]
        return []

    def _request_rows(self, width: int) -> list[Row]:
        asking, key = self._fight.view.asking, self._fight.keymap.label("table")
        if not asking:
            return []
        others = f", and {len(asking) - 1} more" if asking[1:] else ""
        return [Row(clip(f" {key} answers a request: {asking[0]}{others}", width), fill="current")]

    def _take_back_rows(self, width: int) -> list[Row]:
        view = self._fight.view
        if not view.take_back:
            return []
        if not self._fight.is_gm:
            return [Row(clip(f" {view.take_back}", width), "note", fill="bar")]
        keys, answers = {one.verb: one.key for one in view.shortcuts}, Row(" ", fill="bar")
        for verb in ("allow", "deny"):
            if key := keys.get(verb):
                answers.add_key(key_label(key), verb, partial(self._click_key, key)).add("  ")
            else:
                answers.add(f"{self._fight.keymap.label('command')}{verb}  ", "key")
        return [Row(clip(f" {view.take_back}", width), fill="current"), answers]

    def _gather_rows(self, width: int) -> list[Row]:
        """While several are asked at once, show who is still out, and what this seat's early answers came to."""
        view = self._fight.view
        if view.role != "gm":
            return [Row(clip(f" {line.text}", width), "faint") for line in view.answered[-2:]]
        keys = [
            Row().add_key(key_label(one.key), one.label, partial(self._click_key, one.key))
            for one in view.shortcuts
            if _answers_for_others(one)
        ]
        return flow([Row("Also asked:", "note"), *keys[1:], keys[0]], width)[:2] if keys else []

    def _message_rows(self, width: int) -> list[Row]:
        fight = self._fight
        rows = fight.screen.message_rows(width) or message_rows(fight.seat.notice(), "warning", width)
        if fight.can_restart_host():
            problem = f"The host has stopped, and the fight is saved. {fight.keymap.label('accept')} starts it again"
        elif fight.screen.is_showing_error:
            # The error from a line that could not be sent already says what is wrong with the connection.
            problem = ""
        else:
            problem = fight.seat.connection_problem()
        return rows + message_rows(problem, "error", width)

    # While this seat has no question to answer, it is shown whose turn it is, and the keys of the commands on offer.

    def _heading_rows(self, width: int, odds: str) -> list[Row]:
        view = self._fight.view
        title, status = turn_title(view), turn_status(view)
        if not (view.has_turns or view.waiting) and (doer := self._fight.doer()):
            title = f"{title}: keys act for {doer}"
            status = "↑↓ picks another" if self._fight.is_gm or view.own[1:] else ""
        rows = [heading(title, width, status or odds, "key")]
        if status and cell_len(status) > room_for_aside(title, width):
            rows.append(Row(f" {status}", "note"))
        return rows

    def _fact_rows(self, width: int, with_coming: bool) -> list[Row]:
        view, rows = self._fight.view, []
        for name, things in view.shared.items():
            if things:
                rows.append(Row(f" {name.capitalize()}: ", "faint").add(clip(", ".join(things), width - len(name) - 3)))
        # What waits for a round is always shown, since nothing on the map tells of it.
        parts = [str(event) for event in view.coming if with_coming or "round" in event.when]
        if parts and not view.ended:
            count = (
                max(count_fitting_parts(parts, " · ", width - 20), 1)
                if cell_len(" · ".join(parts)) > width - 10
                else len(parts)
            )
            more = f" · {len(parts) - count} more" if count < len(parts) else ""
            rows.append(
                Row(" Coming: ", "faint")
                .add(clip(" · ".join(parts[:count]), width - 10 - len(more)), "note")
                .add(more, "faint")
            )
        return rows

    def _key_rows(self, width: int) -> list[Row]:
        view = self._fight.view
        if view.role != "spectator":
            keys = (
                Row().add_key(key_label(one.key), one.label, partial(self._click_shortcut, one))
                for one in view.shortcuts
                if one.offered and one.open and not view.waiting
            )
            return flow([*keys, *self._keys_between_fights()], width)
        return flow(self._keys_between_fights(), width) if view.in_camp else []

    def _click_shortcut(self, shortcut: Shortcut) -> None:
        if sum(one.key == shortcut.key for one in self._fight.view.shortcuts) > 1:
            self._fight.send(shortcut.line)
        else:
            self._click_key(shortcut.key)

    def _keys_between_fights(self) -> list[Row]:
        fight, view = self._fight, self._fight.view
        offered = {
            ("hero", "new hero"): view.in_camp,
            ("recap", "recap"): view.ended,
            ("export", "write a replay"): view.ended and fight.is_gm and not view.in_camp,
            ("next_fight", "next fight"): fight.is_gm
            and (view.ended or any(one.verb == "end" and one.offered for one in view.shortcuts)),
        }
        hints = (fight.keymap.hint(*job) for job, is_offered in offered.items() if is_offered and not view.waiting)
        return [Row().add_key(hint[0], hint[2], partial(self._click_key, hint.key)) for hint in hints if hint.key]

    def _odds_in_a_duel(self) -> str:
        """With only one target, an attack may ask no question, so its odds are shown in the turn's heading."""
        view = self._fight.view
        if view is not self._view_of_duel_odds:
            self._view_of_duel_odds, self._duel_odds = view, ""
            is_duel = sum(combatant.state in ("up", "down") for combatant in view.combatants) == 2
            if is_duel and self._fight.is_gm and not view.waiting:
                labels = {one.verb: one.label for one in view.shortcuts if one.open and one.offered}
                odds = self._fight.seat.advice(list(labels)).odds
                if verb := next((verb for verb in labels if odds.get(verb)), None):
                    self._duel_odds = f"{labels[verb]}: {' '.join(odds[verb].split())}"
        return self._duel_odds

    def _key_bar(self, size: Size) -> Row:
        """The most useful keys come first, since those that do not fit are dropped. Help and quit always stay."""
        fight, width = self._fight, size.width
        if fight.square_picker:
            hints = [fight.keymap.hint("accept", "go"), fight.keymap.hint("back", "cancel")]
            return fitted_key_bar([hint for hint in hints if hint.key], self._click_key, width, keep_last=1)
        if fight.picker:
            hints = [KeyHint("Space", MARK_KEY, "mark several"), fight.keymap.hint("accept", "type the amount")]
            hints.append(fight.keymap.hint("cancel", "cancel"))
        else:
            hints = self._question_hints(fight.question) if fight.question else self._turn_hints(size)
        hints += [fight.keymap.hint("help", "help"), fight.keymap.hint("quit", "quit")]
        # A job has no key if the user has given its key to another job.
        return fitted_key_bar([hint for hint in hints if hint.key], self._click_key, width, keep_last=2)

    def _question_hints(self, question: OpenQuestion) -> list[KeyHint]:
        view, hint, is_gm = self._fight.view, self._fight.keymap.hint, self._fight.is_gm
        keys = (one for one in view.shortcuts if one.in_a_question and not _answers_for_others(one))
        hints = [KeyHint(key_label(one.key), one.key, one.label) for one in keys]
        if question.options:
            hints.append(hint("accept", "answer"))
        if question.next_group_name:
            hints.append(hint("variations", clip(question.next_group_name, 24)))
        if (view.round or view.log_length > 1) and (is_gm or view.turn in view.own or not view.has_turns):
            hints.append(hint("cancel", "cancel"))
        hints += self._common_hints()
        if is_gm:
            hints.append(hint("dice", "who rolls"))
        return hints

    def _turn_hints(self, size: Size) -> list[KeyHint]:
        view, hint = self._fight.view, self._fight.keymap.hint
        hints = self._common_hints()
        if is_large(view.map):
            hints.append(hint("zoom_in", "closer") if self._fight.board.is_zoomed_out else hint("zoom_out", "overview"))
        if view.fog and self._fight.is_gm:
            hints.append(hint("as_players", "as you" if self._fight.board.shows_as_players else "as players"))
        if view.role != "spectator":
            hints.append(hint("palette", "commands" if view.fog else "search"))
        if self._fight.last_command:
            hints.append(hint("repeat", "repeat"))
        if view.map and not is_wide(size):
            hints.append(hint("map", "map/sheet"))
        if view.map and self._fight.is_gm:
            hints.append(hint("paint", "paint"))
        hints += [KeyHint(key_label(one.key), one.key, "add") for one in view.shortcuts if one.verb == "add"]
        if not self._fight.is_gm:
            return [*hints, hint("replay", "replay")]
        return [
            *hints,
            hint("dice", "who rolls"),
            hint("forecast", "forecast"),
            hint("amend", "amend"),
            hint("replay", "replay"),
            hint("table", "share"),
            hint("out_of_turn", "out of turn"),
            hint("log", "log"),
        ]

    def _common_hints(self) -> list[KeyHint]:
        view, hint = self._fight.view, self._fight.keymap.hint
        hints = []
        if view.undo:
            hints.append(hint("undo", "undo"))
        if view.redo:
            hints.append(hint("redo", "redo"))
        if view.role != "spectator":
            hints.append(hint("command", "command"))
        return hints


def _answers_for_others(shortcut: Shortcut) -> bool:
    return shortcut.in_a_question and shortcut.verb == "roll"


def _read_aloud_rows(view: View, size: Size) -> list[Row]:
    """A room's text stays above the keys until the next action, since initiative would push it out of the log."""
    text = " ".join(view.read_aloud)
    return message_rows(
        f"Read aloud: {text}" if text and view.role == "gm" else text, "strong", size.width, max(size.height // 6, 2)
    )


def _whose_move_rows(view: View) -> list[Row]:
    """At a shared table, tell a player that the table is waiting for them, or tell the GM which player is next."""
    if view.played_by and (view.question or not view.ended):
        move = "answer" if view.question else "turn"
        return [Row(f" This {move} is up to {view.played_by}. You can still take it", "note", fill="bar")]
    if not view.is_up_to_them:
        return []
    text = f" YOUR ANSWER, for {view.waiting}" if view.question else f" YOUR TURN, as {view.turn}"
    return [Row(text, fill="current")]
