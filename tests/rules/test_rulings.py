"""Every ruling has a test, which really plays it."""

import ast
import importlib
import inspect
import re

import pytest

from affray import Table, read_encounter
from affray.base.paths import bundled_encounters
from affray.fight.play import Fighter, Play
from affray.seats.local import LocalSeat
from tests.support.cases import CASES, play_case
from tests.support.fights import ROOT

RULINGS = {
    ruling.id: None
    for path in bundled_encounters().values()
    for ruling in LocalSeat(Table.start(read_encounter(path))).handbook().rulings
}
SOURCE = "".join(
    re.sub(r'Ruling\(\s*"\w+"', "", path.read_text(encoding="utf-8")) for path in (ROOT / "engine").rglob("*.py")
)
TESTS = {
    f"tests.{path.parent.name}.{path.stem}": path.read_text(encoding="utf-8") for path in ROOT.glob("tests/*/test_*.py")
}


def checks_something(function):
    nodes = ast.walk(ast.parse(inspect.getsource(function)))
    return any(isinstance(node, ast.Assert) or getattr(node, "attr", "") in ("refuses", "raises") for node in nodes)


def runs_of(ruling):
    """Each run of a test or a case that is named for the ruling, and that checks something."""
    for case in CASES:
        if ruling in case["name"].split()[:2] and (case.get("expect") or "refused" in case):
            yield lambda case=case: play_case(case)
    for module, text in TESTS.items():
        for name in re.findall(rf"^def (test_{ruling.lower()}_\w+)", text, re.MULTILINE):
            function = getattr(importlib.import_module(module), name)
            marks = getattr(function, "pytestmark", [])
            if not checks_something(function) or any(mark.name != "parametrize" for mark in marks):
                continue
            arguments = {}
            for mark in marks:
                names, first = mark.args[0], next(iter(mark.args[1]))
                arguments |= {names: first} if isinstance(names, str) else dict(zip(names, first, strict=True))
            yield lambda function=function, arguments=arguments: function(**arguments)


@pytest.mark.parametrize("ruling", RULINGS)
def test_a_test_that_is_named_for_the_ruling_reaches_the_code_that_cites_it(ruling, monkeypatch):
    cited = set()

    def noting_its_rule(method):
        return lambda self, rule, *rest, **named: cited.add(rule) or method(self, rule, *rest, **named)

    for owner, name in ((Play, "tell"), (Fighter, "roll"), (Fighter, "choose")):
        monkeypatch.setattr(owner, name, noting_its_rule(getattr(owner, name)))
    runs = list(runs_of(ruling))
    assert runs, f"no test that checks anything is named for {ruling}"
    for run in runs:
        run()
        # Some rulings, such as what a stat is, are never the subject of a log line or a question.
        if ruling in cited or f'"{ruling}"' not in SOURCE:
            return
    pytest.fail(f"no test that is named for {ruling} makes the app cite it")
