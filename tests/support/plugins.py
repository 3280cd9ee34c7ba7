"""Installs a rule set as a stranger's package would, for one test."""

import itertools
import re
from pathlib import Path

from affray.ruleset import registry
from tests.support.fights import ROOT, write

BRAWL, VOLLEY = re.findall("```python\n(.*?)```", (ROOT / "docs/rule-sets.md").read_text(encoding="utf-8"), re.DOTALL)
_numbers = itertools.count()


def install(monkeypatch, source, class_name, name=None):
    """Return the rule set's name, which is new unless it is given, because a loaded rule set is kept."""
    name = name or f"game{next(_numbers)}"
    write(source, f"site/{name}.py")
    write(f"Name: {name}\nVersion: 1\n", f"site/{name}-1.dist-info/METADATA")
    write(f"[affray.rules]\n{name} = {name}:{class_name}\n", f"site/{name}-1.dist-info/entry_points.txt")
    monkeypatch.syspath_prepend(Path("site").resolve())
    monkeypatch.setattr(registry, "_installed", registry._installed.__wrapped__)
    return name
