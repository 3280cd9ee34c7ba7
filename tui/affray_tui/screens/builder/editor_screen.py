"""Shows an editor's pages one at a time, with a preview beside them. A page is a form or a list."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, VerticalScroll
from textual.timer import Timer
from textual.widgets import OptionList

from affray.base.values import KeyPath
from affray.frontend.builder.editor import Editor
from affray.frontend.builder.pages import Field, Page, page_at
from affray_tui.drawing.blocks import message_rows, title_bar
from affray_tui.drawing.row import Row
from affray_tui.drawing.theme import Theme
from affray_tui.screens.builder.entry_list import Entry, EntryList
from affray_tui.screens.builder.form import Form
from affray_tui.screens.builder.help_screen import BuilderHelpScreen
from affray_tui.screens.builder.preview import character_rows, remark_rows
from affray_tui.widgets.rows_view import RowsView
from affray_tui.widgets.widget_screen import AskText, WidgetScreen

_TYPING_PAUSE = 0.25
"""The file is read again once typing has stopped for this many seconds."""


class EditorScreen(WidgetScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+z", "undo", "undo", priority=True),
        Binding("ctrl+y", "redo", show=False, priority=True),
        Binding("ctrl+r", "randomize", show=False, priority=True),
        Binding("f1", "help", "help", key_display="F1"),
    ]
    AUTO_FOCUS = ""

    def __init__(self, theme: Theme, title: str, editor: Editor, paths: list[KeyPath]) -> None:
        """`paths` are the pages that are open. The last is shown, and going back from the first leaves the screen."""
        super().__init__(theme, title)
        self.editor = editor
        self._open = [(path, 0) for path in paths]
        """Each open page's path, with the index of its marked line."""
        self._page = Page((), "", [])
        self._form: Form | None = None
        self._list = EntryList(theme)
        self._left = Container(self._list, id="left")
        self._preview = RowsView(theme, self._preview_rows)
        self._review_timer: Timer | None = None
        self._help = ("", "")

    def body(self) -> ComposeResult:
        yield Horizontal(self._left, VerticalScroll(self._preview, id="right", can_focus=False), id="body")

    def on_mount(self) -> None:
        self.call_next(self._show_page)

    # What a subclass may change

    def page(self, path: KeyPath) -> Page | None:
        return page_at(self.editor, path)

    def entries(self, page: Page) -> list[Entry] | None:
        """Return the entries of a page that is a list."""
        if not page.adds:
            return None
        listed = [Entry(one.label, partial(self.open, one.path), str(one.value), path=one.path) for one in page.fields]
        return [*listed, Entry(f"Add {page.adds}", partial(self._ask_to_add, page), key="a")]

    def enter(self, field: Field, value: str | bool) -> None:
        self.editor.enter(field.path, value)

    def leave(self) -> None:
        self.close()

    def after_change(self) -> None:
        """Called after each change."""

    # Pages

    @property
    def path(self) -> KeyPath:
        return self._open[-1][0]

    @property
    def marked_entry(self) -> Entry | None:
        return None if self._form else self._list.marked

    def open(self, path: KeyPath, marked: int = 0) -> None:
        self._remember_mark()
        self._open.append((path, marked))
        self.call_later(self._show_page)

    def action_back(self) -> None:
        if len(self._open) == 1:
            with self.showing_errors():
                self.leave()
            return
        closed, _ = self._open.pop()
        self.show_message("")
        self.call_later(self._show_page, closed)

    def action_done(self) -> None:
        self.action_back()

    def on_input_submitted(self) -> None:
        self.action_done()

    def on_button_pressed(self) -> None:
        self.action_done()

    def _remember_mark(self) -> None:
        self._open[-1] = self.path, (self._form.index if self._form else self._list.highlighted) or 0

    def show_again(self, marked_path: KeyPath = ()) -> None:
        """Build the page afresh, after a change that did not come from one of its fields."""
        self._remember_mark()
        self.call_later(self._show_page, marked_path)

    async def _show_page(self, marked_path: KeyPath = ()) -> None:
        self.editor.stop_typing()
        while (page := self.page(self.path)) is None:
            self._open.pop()
        self._page, marked, old_form = page, self._open[-1][1], self._form
        entries, self._form = self.entries(page), None
        with self.app.batch_update():
            self.set_focus(None)
            if old_form:
                await old_form.remove()
            self._list.display = entries is not None
            if entries is None:
                form = Form(page.fields)
                await self._left.mount(form)
                self._form = form
                field = form.widgets[min(marked, len(form.widgets) - 1)]
                self.set_focus(field, scroll_visible=False)
                field.call_after_refresh(field.scroll_visible, animate=False)
            else:
                self._list.show(
                    entries,
                    next((n for n, one in enumerate(entries) if marked_path and one.path == marked_path), marked),
                )
                self.set_focus(self._list)
        self.review()

    def _ask_to_add(self, page: Page) -> None:
        def add(name: str) -> None:
            path = self.editor.add(page.path, name)
            self.open(path, marked=1 if isinstance(path[-1], int) else 0)

        self.app.push_screen(AskText(self, page.title, "What is it called?", add))

    # Changes

    def on_form_entered(self, event: Form.Entered) -> None:
        self._message = ("", "")
        with self.showing_errors():
            self.enter(event.field, event.value)
            self.after_change()
        if self._review_timer:
            self._review_timer.stop()
        self._review_timer = self.set_timer(_TYPING_PAUSE, self.review)

    def on_choice_not_found(self) -> None:
        self._help = (f"No choice starts so, and Space lists them. {self._marked_help()}", "warning")
        self.show_message("")

    def _marked_help(self) -> str:
        form = self._form
        return "" if form is None or form.index is None else form.fields[form.index].help

    def on_form_opened(self, event: Form.Opened) -> None:
        self.open(event.field.path)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        if event.option_list is self._list:
            self.do(self._list.entries[event.option_index].on_choose)

    def on_key(self, event: events.Key) -> None:
        if self.focused is self._list and event.character:
            index = next((n for n, one in enumerate(self._list.entries) if one.key == event.character), None)
            if index is not None:
                event.stop()
                self._list.highlighted = index
                self.do(self._list.entries[index].on_choose)

    def do(self, action: Callable[[], object]) -> None:
        self.show_message("")
        with self.showing_errors():
            action()

    def change(self, edit: Callable[[], object], marked_path: KeyPath = ()) -> None:
        """Make a change, and show the page again. If `edit` returns text, that is shown too."""
        self.show_message("")
        with self.showing_errors():
            if isinstance(said := edit(), str):
                self.show_message(said, "good")
            self.show_again(marked_path)

    def action_undo(self) -> None:
        self.change(self.editor.undo)

    def action_redo(self) -> None:
        self.change(self.editor.redo)

    def _marked_path(self) -> KeyPath:
        if self._form:
            return () if self._form.index is None else self._form.fields[self._form.index].path
        return self._list.marked.path if self._list.marked else ()

    def action_remove(self) -> None:
        if path := self._marked_path():
            self.change(lambda: self.editor.remove(path))

    def action_move(self, step: int) -> None:
        if (path := self._marked_path()) and isinstance(path[-1], int):
            with self.showing_errors():
                if self.editor.move(path, step):
                    self.show_again((*path[:-1], path[-1] + step))

    def action_randomize(self) -> None:
        if self.path[:1] == ("combatant",):
            self.change(lambda: self.editor.randomize(int(self.path[1])))

    def action_help(self) -> None:
        self.app.push_screen(BuilderHelpScreen(self.theme))

    # Showing what the changes have done

    def on_descendant_focus(self) -> None:
        self.editor.stop_typing()
        if self._form:
            self._show_marked()

    def on_option_list_option_highlighted(self, event: OptionList.OptionHighlighted) -> None:
        if event.option_list is self._list:
            self._show_marked()

    def review(self) -> None:
        if not self.is_attached:
            return
        if (page := self.page(self.path)) and page.path == self._page.path:
            self._page = page
            if not self._form and (entries := self.entries(page)):
                self._list.show(entries)
        if self.editor.notice:
            self._message, self.editor.notice = (self.editor.notice, "warning"), ""
        self._show_marked()
        with self.showing_errors():
            self.after_change()

    def _show_marked(self) -> None:
        self._help = (self._list.marked.help if self._list.marked else "", "faint")
        if form := self._form:
            remarks = [
                [one for one in self.editor.remarks(field.path) if one.is_mistake] for field in self._page.fields
            ]
            form.show(self._page.fields, list(map(bool, remarks)))
            index = form.index
            self._help = (self._marked_help(), "faint")
            if index is not None and index < len(remarks) and remarks[index]:
                self._help = (remarks[index][0].message, "error")
        self._preview.redraw()
        self.redraw_bars()

    def title_row(self) -> Row:
        return title_bar(self._title_text).add(f"  {self._page.title}", "strong")

    def message_rows(self, width: int) -> list[Row]:
        """There are always two rows or more, so that the form does not jump from one field to the next."""
        rows = super().message_rows(width) or message_rows(self._help[0].replace("`", ""), self._help[1], width, 2)
        return rows + [Row(" ")] * (2 - len(rows))

    def _preview_rows(self, width: int) -> list[Row]:
        entry = self.marked_entry
        if entry and entry.preview:
            return entry.preview(width)
        return self.rows_about((entry.path if entry and entry.path else self.path)[:2], width)

    def rows_about(self, path: KeyPath, width: int) -> list[Row]:
        """Draw what is wrong with a part of the file, and the sheet if that part is a combatant."""
        editor = self.editor
        sheet = editor.sheet(editor.group(path[1])) if path[:1] == ("combatant",) and path[1:] else None
        return [*remark_rows(editor.remarks(path), editor.path, width), *character_rows(sheet, width)]
