"""Imports a file from the home screen. It is read in a thread, since a large one takes seconds."""

from collections.abc import Callable
from functools import partial

from affray.base.errors import AffrayError
from affray.base.text import count_of
from affray.frontend.importing import Imported, files_named, keep
from affray_tui.widgets.menu_screen import MenuItem, single_choice_menu
from affray_tui.widgets.pane_screen import PaneScreen

_MOST_WARNINGS = 4


def start_import(screen: PaneScreen, typed: str, on_kept: Callable[[], object], edit: Callable[[str], object]) -> None:
    """Monsters go into the GM's own bestiary. A dungeon becomes a file, which is opened in the builder."""
    warnings: list[str] = []

    def read() -> Callable[[], object]:
        try:
            imported = Imported(files_named(typed), warnings.append)
            if imported.dungeon:
                return partial(ask_rules, imported)
            return partial(report, f"{keep(imported.monsters())}. + finds them in a fight, and b in the builder.")
        except AffrayError as error:
            return partial(screen.show_message, "\n".join((*warnings[:_MOST_WARNINGS], str(error))), "error")

    def report(said: str) -> None:
        on_kept()
        more = len(warnings) - _MOST_WARNINGS
        rest = [f"`affray import` lists {count_of(more, 'further warning')}."] if more > 0 else []
        screen.show_message("\n".join((said, *warnings[:_MOST_WARNINGS], *rest)), "warning" if warnings else "faint")

    def ask_rules(imported: Imported) -> None:
        screen.clear_message()
        items = [MenuItem(name, partial(write, imported, name)) for name in imported.possible_rules()]
        question = ". ".join((*warnings, "Which rules is it for?"))
        screen.app.push_screen(single_choice_menu(screen.theme, "A dungeon", question, items, 0))

    def write(imported: Imported, rules: str) -> None:
        try:
            edit(imported.write_dungeon(rules))
        except AffrayError as error:
            screen.show_message(str(error), "error")

    def finish(then: Callable[[], object]) -> None:
        then()
        screen.redraw()

    screen.show_message("Importing...", "faint")
    screen.run_worker(lambda: screen.app.call_from_thread(finish, read()), thread=True)
