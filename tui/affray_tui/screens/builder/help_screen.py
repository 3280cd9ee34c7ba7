"""The builder's help."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Markdown

from affray_tui.drawing.theme import Theme
from affray_tui.widgets.widget_screen import WidgetScreen

_HELP = """\
Every change counts as you make it, and the two lines at the bottom explain the line that is marked.

### Anywhere

- **Ctrl-S** saves. Until you do, your changes are kept as a draft, and come back when you open the fight again.
- **Ctrl-Z** undoes, and **Ctrl-Y** redoes.
- **Esc** or **Ctrl-G** goes back. **Ctrl-C** does too, unless there is selected text to copy.

### In a form

- **↑ ↓** or **Tab** moves between fields, and **Enter** goes back. Typing replaces what a field has.
- In *Do* and *Notes*, which hold several lines, typing adds to the text and **Enter** starts a new line.
- In a choice, **← →** steps, a letter or a digit finds one, and **Space** lists them all.
- A field with **→** opens a page of its own. **Del** removes all that is in it.
- An empty field leaves its key out of the file. The faint value is then the one that is used.
- **Ctrl-R** gives the combatant random stats.

### In a list

- The letter beside a line chooses it. **Del** removes the marked line, and **Shift ↑ ↓** moves it.
- On a combatant, **+** and **-** change how many there are, **d** makes a copy, and **k** keeps them in your
  own bestiary.
- **H** adds a random hero, and **F** a random foe.

### An archer

Give the weapon a `range`: open **Weapon**, or its **details**.
In a game with traits for gear, add a trait that is for `ranged`.

### A special

Open **Specials**, and add one. What it does is written in the commands that you type in a fight, one on each line.

- A breath: *Do* `damage target 2`, *Area* `cone 3`, *Resist* a stat, *Recharge* `5`
- Venom: *When* `hit`, *Do* `condition target poisoned for 3 rounds`
- Regeneration: *When* `turn start`, *Do* `heal self 1`
"""


class BuilderHelpScreen(WidgetScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("f1,question_mark,q,x,enter", "back", show=False)]

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "The builder")

    def body(self) -> ComposeResult:
        yield VerticalScroll(Markdown(_HELP, open_links=False), id="body")
