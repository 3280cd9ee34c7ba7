"""The builder's changes to an encounter's map, and to where everyone starts on it."""

from msgspec.structs import replace

from affray.base.errors import AffrayError
from affray.battlefield import grid
from affray.battlefield.grid import Point
from affray.commands.map import read_size
from affray.encounter.document import Document
from affray.encounter.group_edits import GroupEditor, own_groups
from affray.encounter.maps import read_map, redrawn
from affray.encounter.party import with_heroes_placed
from affray.fight.state import Encounter, Fight
from affray.frontend.builder.editor import Editor
from affray.ruleset.registry import load_rules
from affray.views.combatants import CombatantViews
from affray.views.coming import trap_squares
from affray.views.dungeon import doors_of, rooms_of
from affray.views.model import MapScene
from affray.views.visibility import GM

_DOORS = (grid.CLOSED_DOOR, grid.OPEN_DOOR)


def with_map(document: Document, rows: grid.Map) -> Document:
    """Return the document with this map. A door that has been painted over loses its table."""
    was = document.get(("map",))
    document = document.with_value(("map",), redrawn(was, rows))
    doors = document.get(("door",))
    for index in reversed(range(len(doors) if was and isinstance(doors, list) else 0)):
        if grid.is_square(square := str(document.get(("door", index, "at")))):
            before, after = (grid.terrain(one, grid.point(square)) for one in (read_map(was), rows))
            if before in _DOORS and after not in _DOORS:
                document = document.with_value(("door", index), None)
    return document


class MapEditor:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._scene: tuple[Encounter, MapScene] | None = None

    def scene(self) -> MapScene:
        """Every key asks for this, and few change it."""
        if self._scene is None or self._scene[0] is not self._editor.encounter:
            self._scene = self._editor.encounter, self._new_scene()
        return self._scene[1]

    def _new_scene(self) -> MapScene:
        encounter = with_heroes_placed(self._editor.encounter)
        fight, views = Fight.opening(encounter), CombatantViews(load_rules(encounter.rules), GM)
        tokens = tuple(replace(views.of(fight, who), in_sight=True, aware=True) for who in range(len(fight.combatants)))
        traps, field = tuple(filter(None, map(trap_squares, encounter.events))), encounter.field
        doors, rooms = doors_of(field, for_gm=True), rooms_of(field)
        return MapScene(encounter.map, tokens, None, None, traps, encounter.party_at, True, None, doors, rooms)

    def problem(self) -> str:
        return next((one.message for one in self._editor.remarks() if one.is_mistake), "")

    def paint(self, corner: Point, other: Point, kind: str) -> None:
        self._set_map(grid.painted(self._editor.encounter.map, corner, other, grid.TERRAIN[kind]))

    def _set_map(self, rows: grid.Map) -> None:
        editor = self._editor
        editor.change(lambda: with_map(editor.document, rows))

    def resize(self, typed: str) -> None:
        editor = self._editor
        if typed.strip().lower() == "off":
            editor.change(lambda: editor.document.with_value(("map",), None).with_value(("party_at",), None))
            return
        if not editor.encounter.map and editor.document.get(("map",)):
            raise AffrayError(f"Fix the map in the text first: {self.problem()}")
        is_new = not editor.encounter.map
        fill = grid.WALL if editor.encounter.rooms else grid.TERRAIN["open"]
        self._set_map(grid.resized(editor.encounter.map, *read_size(typed), fill))
        if is_new:
            # The map and its first places are one step for undo.
            editor.document = self._with_everyone_placed()

    def _with_everyone_placed(self) -> Document:
        encounter = self._editor.encounter
        groups = GroupEditor(self._editor.document, encounter)
        for index, group in own_groups(self._editor.reading, self._editor.path).items():
            if group.combatants and not (group.combatants[0].hero or group.combatants[0].at):
                groups.place_with_side(index, len(group.combatants), False, group.combatants[0].size)
        unplaced = sum(one.hero and not one.at for one in encounter.combatants)
        starts = groups.free_squares(unplaced or 1, groups.start_of_side(is_hero=True))
        return groups.document.with_value(("party_at",), starts or None)

    def place(self, name: str, at: Point) -> None:
        editor, square = self._editor, grid.square(at)
        tokens = {one.name: one for one in self.scene().tokens}
        if other := next((one for one in tokens.values() if one.at == square and one.name != name), None):
            raise AffrayError(f"{other.name} is on {square}")
        group = next(one for one in editor.reading.groups if any(member.name == name for member in one.combatants))
        index = next((index for index, one in own_groups(editor.reading, editor.path).items() if one is group), None)
        first = group.combatants[0]
        if first.hero and not first.at and (editor.encounter.party_at or index is None):
            self._move_start(name, square)
        elif index is None:
            raise AffrayError(f"{name} is written in {group.entry.place.file.path.name}, so their square is set there")
        else:
            groups = GroupEditor(editor.document, editor.encounter)
            groups.reserve(square)
            squares = [
                square if one.name == name else one.at or next(iter(groups.free_squares(1, square)), square)
                for one in group.combatants
            ]
            groups.set_squares(index, [*squares, *first.count_at])
            editor.change(lambda: groups.document)

    def _move_start(self, name: str, square: str) -> None:
        """Heroes with no square of their own take those of `party_at` in order."""
        editor = self._editor
        groups, now_at = (
            GroupEditor(editor.document, editor.encounter),
            {one.name: one.at for one in self.scene().tokens},
        )
        groups.reserve(square)
        heroes = [one.name for group in editor.reading.groups for one in group.combatants if one.hero and not one.at]
        starts = [
            square if one == name else now_at.get(one) or next(iter(groups.free_squares(1, square)), square)
            for one in heroes
        ]
        spare = [one for one in editor.encounter.party_at if one not in (*starts, now_at[name])]
        editor.change(lambda: editor.document.with_value(("party_at",), [*starts, *spare]))

    def start_party_at(self, at: Point) -> None:
        """Have all of this file's heroes start on and around this square."""
        self._editor.change(lambda: self.with_party_at(at))

    def with_party_at(self, at: Point) -> Document:
        editor = self._editor
        document, encounter = editor.document, editor.encounter
        for index, group in own_groups(editor.reading, editor.path).items():
            if group.combatants and group.combatants[0].hero:
                document = document.with_value(("combatant", index, "at"), None)
        foes = tuple(one for one in encounter.combatants if not one.hero)
        groups = GroupEditor(document, replace(encounter, combatants=foes, party_at=()))
        starts = groups.free_squares(len(encounter.combatants) - len(foes) or 1, grid.square(at))
        return document.with_value(("party_at",), starts or None)

    def undo(self) -> None:
        self._editor.undo()

    def redo(self) -> None:
        self._editor.redo()
