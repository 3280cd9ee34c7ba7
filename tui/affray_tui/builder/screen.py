"""The builder: a page for the encounter, and a page for each character with its budgets kept live."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from textual.geometry import Region, Size

from affray.base.errors import AffrayError, Overrulable
from affray.base.text import clean
from affray.fight.state import Setting
from affray.frontend.builder import Builder, Chosen, Field, buildable_rule_sets
from affray_tui.board.sheets import sheet_rows
from affray_tui.drawing.row import Row, clipped, clipped_start, divider, heading, plain_paragraph, window
from affray_tui.drawing.theme import Theme
from affray_tui.forecast.report import POLL_SECONDS, forecast_rows
from affray_tui.widgets.line_editor import CUT_WORD, word_start
from affray_tui.widgets.pane_screen import PaneScreen

_LONGEST_TEXT = 200


class Line(NamedTuple):
    """A value that is typed or stepped through, or with no `change` something that Enter does."""

    label: str
    value: Setting = ""
    choices: tuple[Setting, ...] = ()
    change: Callable[[Setting], object] | None = None
    enter: Callable[[], object] | None = None
    hint: str = ""


class BuilderScreen(PaneScreen):
    def __init__(
        self, theme: Theme, builder: Builder, file: str, play: Callable[[str], object], leave: Callable[[], object]
    ) -> None:
        super().__init__(theme, "header", "form", "divider", "preview", "bottom")
        self._builder = builder
        self._play = play
        self._leave = leave
        self._texts = {"title": "", "file": file}
        self._character: Chosen | None = None
        self._place: int | None = None
        self._marked = self._top = 0
        self._written: str | None = None
        self._overrule: Callable[[], object] | None = None
        self._unsaved = False

    def on_screen_suspend(self) -> None:
        self._builder.forecaster.stop()

    def on_unmount(self) -> None:
        self._builder.forecaster.stop()

    # The two pages

    def _lines(self) -> list[Line]:
        builder = self._builder
        if self._character is not None:
            fields = builder.review(self._character).fields
            return [
                Line(one.label, value, one.choices, partial(self._choose, one), self._keep) for one, value in fields
            ]
        title, file = self._texts["title"], self._texts["file"]
        rule_sets = (builder.rules_name,) if builder.characters else tuple(buildable_rule_sets())
        return [
            Line("Add a hero", enter=partial(self._edit, builder.blank(hero=True), None)),
            Line("Add a foe", enter=partial(self._edit, builder.blank(hero=False), None)),
            Line("Rules", builder.rules_name, rule_sets, self._change_rules),
            Line("Title", title, change=partial(self._type, "title")),
            *(
                Line(
                    str(one["name"]),
                    enter=partial(self._edit, one, place),
                    hint="hero" if one["hero"] else f"foe x{one['count']}",
                )
                for place, one in enumerate(builder.characters)
            ),
            Line("File", file, change=partial(self._type, "file"), hint=builder.default_file(title)),
            Line("Save", enter=self._save),
            Line("Save and play", enter=partial(self._save, then_play=True)),
        ]

    def _type(self, key: str, value: Setting) -> None:
        self._texts[key] = str(value)

    def _change_rules(self, name: Setting) -> None:
        if self._builder.characters:
            raise AffrayError("The rules are fixed once someone is added; remove them first with Delete")
        self._builder = Builder(str(name))

    def _edit(self, character: Chosen, place: int | None) -> None:
        self._character, self._place, self._marked = character, place, 0

    def _choose(self, field: Field, value: Setting) -> None:
        character, usual = self._character or {}, str(field.usual)
        if not field.choices and character[field.key] == usual:
            # Typing replaces a name that is only the usual one.
            value = str(value).removeprefix(usual)
        self._character = self._builder.changed(character, field.key, value)

    def _keep(self) -> None:
        character = self._character or {}
        self._builder.keep(character, self._place)
        self._character, self._marked, self._unsaved = None, 0 if character["hero"] else 1, True

    def _save(self, then_play: bool = False, replace: bool = False) -> None:
        title, file = self._texts["title"], self._texts["file"]
        name = file or self._builder.default_file(title)
        try:
            path = self._builder.write(title, file, replace or name == self._written)
        except Overrulable as refusal:
            self._overrule = partial(self._save, then_play, replace=True)
            raise AffrayError(f"{refusal.reason}, or Ctrl-F replaces it") from None
        self._written, self._unsaved, self._message = name, False, (f"Written to {clean(str(path))}", "good")
        if then_play:
            self._play(str(path))

    def _marked_character(self) -> int | None:
        place = self._marked - 4
        return place if self._character is None and 0 <= place < len(self._builder.characters) else None

    # Keys

    def press(self, key: str) -> None:
        overrule, self._overrule, self._message = self._overrule, None, ("", "")
        try:
            if key == "ctrl+f" and overrule:
                overrule()
            else:
                self._press(key)
        except AffrayError as error:
            self._message = (str(error), "error")

    def _press(self, key: str) -> None:
        lines = self._lines()
        line, step = lines[self._marked], {"up": -1, "shift+tab": -1, "down": 1, "tab": 1}.get(key)
        if step or (key == "enter" and not line.enter):
            self._marked = (self._marked + (step or 1)) % len(lines)
        elif key == "enter" and line.enter:
            line.enter()
        elif key in ("escape", "ctrl+c"):
            self._back()
        elif key == "ctrl+r":
            self._randomize()
        elif key == "delete" and (place := self._marked_character()) is not None:
            del self._builder.characters[place]
        elif line.change and line.choices:
            line.change(_stepped(line, key))
        elif line.change:
            typed = str(line.value)
            edits = {"backspace": typed[:-1], "ctrl+u": ""}
            edits |= dict.fromkeys(CUT_WORD, typed[: word_start(typed, len(typed))])
            if key in edits:
                line.change(edits[key])
            elif len(key) == 1:
                self._append(line, key)

    def _append(self, line: Line, text: str) -> None:
        if len(str(line.value) + text) > _LONGEST_TEXT:
            self.say(f"That does not fit: {line.label} is limited to {_LONGEST_TEXT} characters", "error")
        elif line.change:
            line.change(str(line.value) + text)

    def _randomize(self) -> None:
        builder = self._builder
        if self._character is not None:
            self._character, self._marked = builder.at_random(self._character), 0
        else:
            builder.keep(builder.at_random(builder.blank(hero=self._marked != 1)))
            self._unsaved = True

    def _back(self) -> None:
        if self._character is not None:
            self._character, self._marked = None, 0
        elif self._unsaved:
            self._overrule = self._leave
            raise AffrayError("These characters are not saved. Choose Save, or Ctrl-F leaves without them")
        else:
            self._leave()

    def paste_line(self, line: str) -> None:
        marked = self._lines()[self._marked]
        if marked.change and not marked.choices:
            self._append(marked, line)
        else:
            super().paste_line(line)

    def wheel(self, pane: str, by: int) -> None:
        self._marked = max(min(self._marked + by, len(self._lines()) - 1), 0)

    def _click(self, place: int, key: str) -> None:
        self._marked = place
        self.press(key)

    # Drawing

    def draw(self, size: Size) -> None:
        width, panes, lines = size.width, self.panes, self._lines()
        message, style = self._message
        bottom = [*(plain_paragraph(message, width, style) if message else ()), self._keys()][
            -max(size.height - 1, 1) :
        ]
        height, left = max(size.height - 1 - len(bottom), 0), min(width // 2 - 2, 56) if width >= 70 else width
        self._top = window(len(lines), max(height - 1, 1), self._marked, self._top)
        page = "Encounter" if self._character is None else "Hero" if self._character["hero"] else "Foe"
        shown = list(enumerate(lines))[self._top : self._top + max(height - 1, 1)]
        more = f"↑↓ {self._marked + 1} of {len(lines)}" if len(shown) < len(lines) else ""
        form = [heading(page, left, more), *(self._row(place, line, left) for place, line in shown)]
        right = max(width - left - 1, 0)
        panes["header"].place(Region(0, 0, width, 1), [Row(" Build an encounter", "key", fill="bar")])
        panes["form"].place(Region(0, 1, left, height), form)
        panes["divider"].place(Region(left, 1, min(width - left, 1), height), divider(height))
        panes["preview"].place(Region(left + 1, 1, right, height), self._preview(right) if right else [])
        panes["bottom"].place(Region(0, size.height - len(bottom), width, len(bottom)), bottom)

    def _row(self, place: int, line: Line, width: int) -> Row:
        marked, click = place == self._marked, partial(self._click, place)
        row = Row(
            " ▸ " if marked else "   ",
            "key",
            fill="chosen" * marked,
            click=partial(click, "" if line.change else "enter"),
        )
        row.add(clipped(line.label, 14), "" if line.change else "strong").pad_to(18)
        value = {True: "yes", False: "no"}[line.value] if isinstance(line.value, bool) else str(line.value)
        if len(line.choices) > 1:
            return (
                row.add("← ", "faint", partial(click, "left"))
                .add(value, "strong")
                .add(" →", "faint", partial(click, "right"))
            )
        if marked and line.change and not line.choices:
            row.add(clipped_start(value, width - row.width - 1), "strong").add(" ", "cursor")
        else:
            row.add(value, "strong")
        return row.add("" if value else line.hint, "faint")

    def _preview(self, width: int) -> list[Row]:
        place, builder = self._marked_character(), self._builder
        character = self._character or (None if place is None else builder.characters[place])
        if character is None and (forecast := builder.forecast()):
            if forecast.running:
                self.redraw_in(POLL_SECONDS)
            return forecast_rows(forecast, width)
        if character is None:
            advice = "Choose the rules, add heroes and foes, then save. Ctrl-R adds one at random."
            return [heading(f"{len(builder.characters)} so far", width), *plain_paragraph(advice, width, "faint")]
        review = builder.review(character)
        rows = (
            sheet_rows(review.combatant, width) if review.combatant else plain_paragraph(review.error, width, "error")
        )
        rows += [Row(), heading("Budgets", width)] if review.budgets else []
        for budget in review.budgets:
            gap = budget.total - budget.spent
            verdict = f"! {-gap:g} over" if gap < 0 else f"{'' if budget.kept else '! '}{gap:g} left" if gap else "✓"
            row = Row(f" {budget.label}").pad_to(17).add(f"{budget.spent:g} of {budget.total:g}", "strong").pad_to(28)
            rows.append(row.add(verdict, "good" if budget.kept else "error"))
        return rows

    def _keys(self) -> Row:
        row = Row(" ", fill="bar").add_key("↑↓", "line").add("  ").add_key("←→", "change")
        keys = [("Enter", "enter", "done" if self._character else "do"), ("Ctrl-R", "ctrl+r", "random")]
        keys += [("Del", "delete", "remove")] * (self._marked_character() is not None) + [("Ctrl-C", "ctrl+c", "back")]
        for shown, key, label in keys:
            row.add("  ").add_key(shown, label, partial(self.press, key))
        return row


def _stepped(line: Line, key: str) -> Setting:
    """The next choice, or the next one with the typed character in it, so that `4` finds d4."""
    place = line.choices.index(line.value)
    onward = (*line.choices[place + 1 :], *line.choices[: place + 1])
    if key in ("left", "right", " "):
        return line.choices[place - 1] if key == "left" else onward[0]
    typed = (one for one in onward if str(one).startswith(key) or str(one) == f"d{key}")
    return next(typed, line.value) if len(key) == 1 else line.value
