"""The board: the order, the sheets, the map and the log, which a live fight and a replay both show."""

from collections.abc import Callable, Mapping

from textual.geometry import Region, Size

from affray.battlefield import grid
from affray.battlefield.areas import squares_of
from affray.battlefield.grid import Point
from affray.views.model import Handbook, MapScene, View
from affray_tui.drawing.blocks import divider
from affray_tui.drawing.pane import Pane
from affray_tui.drawing.row import Row
from affray_tui.panes.layout import MapMode, arrange, has_one_column, is_large, is_wide
from affray_tui.panes.log import LogPane
from affray_tui.panes.map import MapPane
from affray_tui.panes.map_legend import as_many_as_fit
from affray_tui.panes.map_squares import CAUGHT, OVERVIEW, PATH
from affray_tui.panes.order import OrderPane
from affray_tui.panes.question import OpenQuestion
from affray_tui.panes.rule import rule_and_notes_rows
from affray_tui.panes.sheets import sheets_pane_rows

PANE_NAMES = ("header", "order", "sheets", "divider", "log", "rule", "map", "bottom")
ARROW_STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
MAP_SCROLL_STEPS = {f"shift+{key}": step for key, step in ARROW_STEPS.items()}


class Board:
    def __init__(
        self,
        view: View,
        log: LogPane,
        handbook: Callable[[], Handbook],
        on_click_combatant: Callable[[str], object],
        on_click_square: Callable[[Point, str | None], object],
        lay_out: Callable[[], object],
    ) -> None:
        """`lay_out` makes the screen call `draw` at once. Scrolling needs that, to know which rows are in view."""
        self.log = log
        self.selected: str | None = None
        """The name of the combatant who is highlighted in the order."""
        self._map = MapPane(on_click_square)
        self._order = OrderPane(on_click_combatant)
        self._handbook = handbook
        self._lay_out = lay_out
        self._log_height = 0
        self._is_selected_by_user = False
        self._prefers_map: bool | None = None
        """On a narrow screen, whether the user wants the map shown. It is None until they have toggled the map."""
        self._has_just_asked_for_map = self._had_no_turns = False
        self.shows_as_players = False
        """Whether the GM has asked to see the map as the players do."""
        self.show(view)

    def show(self, view: View, keep_selection: bool = False) -> None:
        """Show a new view. `keep_selection` keeps the user's own choice of combatant, and of the map."""
        if not (view.has_turns or self._had_no_turns):
            self.selected, self._is_selected_by_user = None, False
        self.view, self._had_no_turns = view, not view.has_turns
        if not view.has_turns:
            # No turn moves the selection on, so it stays with whoever the keys act for.
            names = [one.name for one in view.combatants]
            self.selected = self.selected if self.selected in names else next(iter((*view.own, *names)), None)
        elif not (keep_selection and self._is_selected_by_user):
            self.selected = view.waiting or view.turn
            self._is_selected_by_user = False
        if not keep_selection:
            self._has_just_asked_for_map = False

    def select(self, name: str) -> None:
        self.selected, self._is_selected_by_user, self._has_just_asked_for_map = name, True, False

    def move_selection(self, step: int, wrap: bool = True) -> None:
        names = [combatant.name for combatant in self.view.combatants]
        index = names.index(self.selected) + step if self.selected in names else 0
        if names and (wrap or 0 <= index < len(names)):
            self.select(names[index % len(names)])

    def wheel(self, pane: str, step: int) -> None:
        """Scroll the named pane. The screen was just laid out to find the pane under the mouse, so it is current."""
        if pane == "log":
            self.log.scroll(2 * step)
        elif pane == "map":
            self._map.scroll(0, 2 * step)
        elif pane in ("order", "sheets"):
            self.move_selection(step, wrap=False)

    def page_log(self, pages: int) -> None:
        self._lay_out()
        self.log.scroll(pages * max(self._log_height - 2, 1))

    def scroll_map(self, step: Point) -> None:
        self._lay_out()
        self._map.scroll(*step)

    def zoom_map(self, step: int) -> None:
        self._prefers_map = self._has_just_asked_for_map = True
        self._lay_out()
        self._map.zoom(step)

    def map_needs_room(self, size: Size) -> bool:
        return not is_wide(size) and (is_large(self.view.map) or self.shows_overview(size))

    @property
    def is_zoomed_out(self) -> bool:
        return self._map.chosen_scale == OVERVIEW

    def shows_overview(self, size: Size) -> bool:
        return self.is_zoomed_out and not is_wide(size) and self._map_mode(size, None) == "shown"

    def toggle_map(self, size: Size, question: OpenQuestion | None = None) -> None:
        was_hidden = self._map_mode(size, question) == "hidden"
        self._prefers_map = self._has_just_asked_for_map = was_hidden
        self._is_selected_by_user = False

    def _map_mode(self, size: Size, question: OpenQuestion | None) -> MapMode:
        """Decide whether a narrow screen shows the map or a sheet.

        The sheet is shown while the user has selected a combatant, or while someone answers a question out of turn.
        """
        if question and question.cursor:
            return "picking"
        wants_map = not has_one_column(size) if self._prefers_map is None else self._prefers_map
        # While exploring, selecting one of the party only says who acts.
        is_a_doer = self.view.exploring and any(one.name == self.selected for one in self.view.combatants)
        needs_sheet = (self._is_selected_by_user and not is_a_doer) or (
            question and question.view.who != self.view.turn and not self.view.read_aloud and not self.view.exploring
        )
        if self.view.map and wants_map and (self._has_just_asked_for_map or not needs_sheet):
            return "shown"
        return "hidden"

    @property
    def likely_target(self) -> str | None:
        """Whom a condition or damage is most likely for: the one whom the user selected, or else who was just hit."""
        is_here = any(one.name == self.view.just_hit for one in self.view.combatants)
        return self.view.just_hit if is_here and not self._is_selected_by_user else self.selected

    def sheets_for_help(self) -> tuple[str, ...]:
        """Return the names whose sheets the help screen shows: a player's own combatants, then the selected one."""
        own = self.view.own
        if self.selected is None or self.selected in own or (own and not self._is_selected_by_user):
            return own
        return (*own, self.selected)

    def _sheet_to_show(self) -> str | None:
        """A player sees only how hurt a foe is, so show a full sheet instead, unless the player selected the foe."""
        readable = [combatant.name for combatant in self.view.combatants if combatant.sheet]
        if self._is_selected_by_user or self.selected in readable:
            return self.selected
        return next(iter((*self.view.own, *readable)), self.selected)

    def _zones(self, question: OpenQuestion) -> dict[Point, str]:
        zones = {square: option.zone for square, option in question.squares.items()}
        user = next((one for one in self.view.combatants if one.name == question.view.who), None)
        if question.view.area and question.cursor and question.marked and user and user.at:
            start = grid.nearest_in(grid.point(user.at), user.size, question.cursor)
            zones |= dict.fromkeys(squares_of(self.view.map, question.view.area, start, question.cursor), CAUGHT)
        return zones | dict.fromkeys(question.path, PATH)

    def draw(
        self,
        panes: Mapping[str, Pane],
        size: Size,
        header: Row,
        bottom: list[Row],
        question: OpenQuestion | None = None,
        picked: tuple[Point, Mapping[Point, str]] | None = None,
    ) -> None:
        """Fill the panes. The screen supplies the header and the bottom rows, and the board takes the room between.

        `picked` is the cursor and the zones, while a square is being picked with no question open.
        """
        view, width, wide = self.view, size.width, is_wide(size)
        bottom = bottom[-max(size.height - 1, 1) :]
        mode = "picking" if picked else self._map_mode(size, question)
        areas = arrange(size, len(bottom), len(view.combatants), view.map, mode, self._map.chosen_scale)
        self._log_height = areas.log.height
        if areas.log.height <= 0:
            self.log.hide()
        cursor, zones = picked or ((question.cursor, self._zones(question)) if question else (None, {}))
        scene, title = MapScene.of(view), "Map"
        if self.shows_as_players:
            scene, title = scene.as_the_party_knows_it(), "As the players see it"
        order = self._order.rows(view, self.selected, *areas.order.size) if areas.order.height > 0 else []
        spare = areas.order.height - len(order) - 1 if areas.order.y == areas.map.y and not wide else 0
        ground = (
            self._map.rows(scene, self.selected, zones, cursor, *areas.map.size, title, spare)
            if areas.map.height > 0
            else []
        )
        if ground and self._map.spare_legend:
            legend = as_many_as_fit(self._map.spare_legend, areas.order.width, spare)
            order += [*[Row()] * (spare + 1 - len(legend)), *legend]
        contents: dict[str, tuple[Region, Callable[[], list[Row]]]] = {
            "header": (Region(0, 0, width, 1), lambda: [header]),
            "order": (areas.order, lambda: order),
            "sheets": (areas.sheets, lambda: sheets_pane_rows(view, self._sheet_to_show(), *areas.sheets.size, wide)),
            "divider": (areas.divider, lambda: divider(areas.divider.height)),
            "log": (areas.log, lambda: self.log.rows(*areas.log.size, hold_still=bool(question) and not wide)),
            "rule": (areas.rule, lambda: rule_and_notes_rows(view, self.log, self._handbook(), areas.rule.width)),
            "map": (areas.map, lambda: ground),
            "bottom": (Region(0, size.height - len(bottom), width, len(bottom)), lambda: bottom),
        }
        for name, (area, make_rows) in contents.items():
            panes[name].place(area, make_rows() if area.height > 0 else [])
