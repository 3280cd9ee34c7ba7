"""The list that `+` opens above the command line. It searches the fight's kinds and the bestiaries as the GM types."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from affray.base.text import quoted
from affray.frontend.picks import Pickable, search
from affray_tui.drawing.blocks import heading, list_row
from affray_tui.drawing.row import Row
from affray_tui.drawing.scrolling import scroll_to_show
from affray_tui.drawing.text import clip
from affray_tui.panes.sheets import sheet_rows
from affray_tui.panes.side_by_side import side_by_side

IN_THIS_FIGHT = ""
"""The source of a kind that is already here."""
_OPTION = r"[x×] ?[0-9]*d?[0-9]|(?<!\bcr )(?<!challenge )\(?[0-9]|(?:at|together|hidden|first|last|before|after)\b"
_LINE = re.compile(
    rf"add (?P<count>[x×]?[0-9][0-9d+x×-]* )?(?P<name>.*?)(?P<options>(?:^|(?<= ))(?:{_OPTION}).*)?", re.IGNORECASE
)
_NAMES_NO_PICK = re.compile(r"=|\bfrom\b|^add (?:new\b|\[)", re.IGNORECASE)
_LIST_WIDTH = 34


class FoePicker:
    def __init__(self, foes: Sequence[Pickable], on_choose: Callable[[], object]) -> None:
        self._foes = foes
        self._on_choose = on_choose
        self._name = ""
        self._matches = list(foes)
        self._chosen: int | None = None
        """The match that the GM has marked. Until then, the first is marked if a name has been typed."""
        self._top = 0

    def follow(self, text: str) -> bool:
        """Search for the name in the line. Return whether the list has anything to do with such a line."""
        line = _LINE.fullmatch(text)
        if line is None or _NAMES_NO_PICK.search(text):
            return False
        if (name := line["name"].strip(' "')) != self._name:
            self._name, self._matches, self._chosen = name, search(self._foes, name), None
        return bool(self._matches)

    @property
    def _marked(self) -> int | None:
        return 0 if self._chosen is None and self._name else self._chosen

    def move(self, step: int) -> None:
        self._chosen = (min(step, 0) if self._marked is None else self._marked + step) % len(self._matches)

    def line(self, text: str) -> str:
        """Return the command for what was typed, with the marked foe in place of the typed name."""
        line = _LINE.fullmatch(text)
        if not self.follow(text) or line is None or self._marked is None:
            return text
        foe = self._matches[self._marked]
        if foe.source == IN_THIS_FIGHT and self._chosen is None:
            return text
        source = "" if foe.source == IN_THIS_FIGHT else f"from {foe.source}"
        return " ".join(filter(None, ("add", (line["count"] or "").strip(), quoted(foe.name), line["options"], source)))

    def rows(self, width: int, room: int) -> list[Row]:
        marked, left_width = self._marked, _LIST_WIDTH if width >= 2 * _LIST_WIDTH else width
        self._top = scroll_to_show(marked or 0, len(self._matches), room, self._top)
        left = [heading("Add", left_width, f"↑↓ {len(self._matches)} found", "key")]
        for index, foe in enumerate(self._matches[self._top : self._top + room], self._top):
            detail = clip("in this fight" if foe.source == IN_THIS_FIGHT else foe.detail or foe.source, 13)
            row = list_row(index == marked, partial(self._click, index)).add(
                clip(foe.name, left_width - 5 - len(detail)), "strong"
            )
            left.append(row.pad_to(left_width - 1 - len(detail)).add(detail, "faint"))
        if left_width == width:
            return left
        right = self._preview_rows(width - left_width - 1)[: room + 1]
        return side_by_side(left, right, left_width)

    def _preview_rows(self, width: int) -> list[Row]:
        if self._marked is not None:
            return [row for one in self._matches[self._marked].combatants for row in sheet_rows(one, width)]
        advice = (
            "Type to search by name, type, special or cr 2.",
            "After the name: x3, x1d4, at c4, hidden.",
            "For someone new: NAME KEY=VALUE.",
        )
        return [heading("A foe", width), *(Row(f" {line}", "faint") for line in advice)]

    def _click(self, index: int) -> None:
        """The first click marks a foe, and the second adds them."""
        is_marked, self._chosen = index == self._marked, index
        if is_marked:
            self._on_choose()
