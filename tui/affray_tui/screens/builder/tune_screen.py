"""Tuning: the GM asks for a difficulty, watches the search, and takes one of its choices."""

import contextlib
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Label, OptionList, ProgressBar, SelectionList
from textual.worker import get_current_worker

from affray.base.errors import AffrayError
from affray.frontend.builder.builder import VERDICTS, Builder, Progress, Stopped, Tuned, read_goal
from affray_tui.screens.builder.form import Flag
from affray_tui.widgets.widget_screen import AskText, Dialog, WidgetScreen


class TuneScreen(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(name[0], f"tune('{name}')", name) for name in VERDICTS),
        Binding("p", "ask_percent", "percent"),
        Binding("tab", "app.focus_next", "pin foes", key_display="Tab"),
        Binding("m", "keep_looking", "look longer"),
        *(Binding(str(n + 1), f"take({n})", show=False) for n in range(3)),
    ]
    DEFAULT_CSS = """
    TuneScreen {
        #asking { height: 8; }
        #asking Label, #status { padding: 0 1; text-style: bold; }
        #asking OptionList { height: 1fr; }
        #asking > Vertical { width: 1fr; }
        #pins, #may-add { height: 1; }
        ProgressBar { padding: 0 1; }
        #choices { height: 1fr; text-wrap: wrap; }
    }
    """

    def __init__(self, below: WidgetScreen, builder: Builder, on_take: Callable[[str, str], object]) -> None:
        """`on_take` is given the changed text, and what to tell the GM."""
        self._foes = builder.tunable_foes()
        super().__init__(below, "Tune the fight", "")
        self._builder, self._on_take = builder, on_take
        goals = [Content(f" {name[0]} {name:8}the party wins {read_goal(name).span}") for name in VERDICTS]
        self._goals = OptionList(*goals, Content(" p a percent"))
        self._pins = SelectionList[str](*((Content(name), name) for name in self._foes), compact=True)
        self._may_add = Flag(True)
        self._status = Label(id="status")
        self._bar = ProgressBar(1, show_eta=False)
        self._choices = OptionList(id="choices")
        self._tuned: Tuned | None = None
        self._goal, self._patience = "", 1
        self._message = (
            "It plays the fight with other foes, and finds the smallest change that is that hard.",
            "faint",
        )

    def body(self) -> ComposeResult:
        may_add = Horizontal(Label("May add from the bestiary"), self._may_add, id="may-add")
        pins = Vertical(Label("Pinned foes stay as they are"), self._pins, may_add)
        yield Horizontal(Vertical(Label("How hard?"), self._goals), pins, id="asking")
        yield self._status
        yield self._bar
        yield self._choices

    def on_mount(self) -> None:
        self._bar.display = False

    def on_selection_list_selected_changed(self) -> None:
        # The box of a pinned foe differs only in color.
        for index, name in enumerate(self._foes):
            self._pins.replace_option_prompt_at_index(
                index, Content(name + (" (pinned)" if name in self._pins.selected else ""))
            )

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_list is self._choices:
            self.action_take(event.option_index)
        elif event.option_index < len(VERDICTS):
            self.action_tune(VERDICTS[event.option_index])
        else:
            self.action_ask_percent()

    def action_ask_percent(self) -> None:
        self.app.push_screen(
            AskText(self, "Tune the fight", "In what percent of fights should the party win?", self.action_tune)
        )

    def action_keep_looking(self) -> None:
        if self._goal:
            self.action_tune(self._goal, 3 * self._patience)

    def action_tune(self, goal: str, patience: int = 1) -> None:
        name = read_goal(goal).name
        self._goal, self._patience = goal, patience
        self._tuned, self._bar.display = None, True
        self._choices.clear_options()
        self._goals.highlighted = VERDICTS.index(name) if name in VERDICTS else len(VERDICTS)
        self._show_progress(name, Progress(0, 0, 0))
        # Enter must not start the search again while the GM waits for its choices.
        self.set_focus(self._choices)
        self.run_worker(
            partial(self._search, name, self._pins.selected, self._may_add.value), thread=True, exclusive=True
        )

    def _search(self, goal: str, pinned: list[str], may_add: bool) -> None:
        worker = get_current_worker()

        def show(how: Callable[..., object], *arguments: object) -> None:
            if worker.is_cancelled or not self.call_later(lambda: worker.is_cancelled or how(*arguments)):
                raise Stopped

        with contextlib.suppress(Stopped):
            try:
                show(
                    self._show_result,
                    self._builder.tune(goal, pinned, may_add, partial(show, self._show_progress, goal), self._patience),
                )
            except (AffrayError, OSError) as error:
                show(self._show_result, Tuned(None, [], str(error), False))

    def _show_progress(self, goal: str, progress: Progress) -> None:
        self._status.update(
            Content(f"Making it {goal}: {progress.changes} changes tried, in {progress.fights:,} fights")
        )
        self._bar.update(progress=progress.share)
        self.show_message("")

    def _show_result(self, tuned: Tuned) -> None:
        self._tuned, self._bar.display = tuned, False
        self._status.update(Content(f"As it stands. {tuned.before.forecast}" if tuned.before else ""))
        self._choices.set_options(
            [Content(f" {n} {one.what}\n   {one.forecast}") for n, one in enumerate(tuned.choices, 1)]
        )
        if tuned.choices:
            self._choices.highlighted = 0
            self.show_message("Enter or its number takes a choice.", "faint")
        else:
            self.show_message(tuned.problem, "error")

    def action_take(self, index: int) -> None:
        if self._tuned and index < len(self._tuned.choices):
            choice = self._tuned.choices[index]
            self.answer(lambda: self._on_take(choice.text, f"Tuned: {choice.what}"))
