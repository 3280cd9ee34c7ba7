"""The keys that the map's screen has only in the builder: rooms, corridors, and what is set where it is drawn."""

from typing import TYPE_CHECKING

from affray.base.errors import AffrayError
from affray.battlefield.grid import Point
from affray.frontend.builder.dungeon_editor import DungeonEditor
from affray.frontend.picks import Pickable
from affray_tui.screens.builder.editor_screen import EditorScreen
from affray_tui.screens.builder.picker_screen import PickerScreen
from affray_tui.screens.map.tools import Tool

if TYPE_CHECKING:
    from affray_tui.screens.builder.screen import BuilderScreen


def dungeon_tools(screen: "BuilderScreen", editor: DungeonEditor) -> list[Tool]:
    builder = screen.builder

    def draw_room(corner: Point, other: Point) -> str:
        return f"{editor.draw_room(corner, other)} is drawn. + puts a door here, and r then starts a room beyond it"

    def edit(_: Point, at: Point) -> None:
        screen.app.push_screen(EditorScreen(screen.theme, builder.target.name, builder, [editor.table_at(at)]))

    def add_foes(_: Point, at: Point) -> None:
        def take(foe: Pickable, count: str) -> None:
            if count and not count.isdigit():
                raise AffrayError("Give a number here. Their form takes dice for how many")
            editor.add_foes(foe.name, foe.source, max(int(count or 1), 1), at)
            builder.keep_draft()

        screen.app.push_screen(PickerScreen(screen, "Add from a bestiary", builder.foes(), take))

    return [
        Tool("r", "room", draw_room, shape="room"),
        Tool("c", "corridor", editor.draw_corridor, shape="line"),
        Tool("l", "lock/light", lambda _, at: editor.toggle_lock_or_light(at)),
        Tool("S", "secret", lambda _, at: editor.toggle_secret(at)),
        Tool("b", "foes", add_foes),
        Tool("e", "edit", edit),
    ]
