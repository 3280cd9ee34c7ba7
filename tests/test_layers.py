"""The layers of docs/architecture.md: a module imports only from its own layer and those below."""

import ast
import re
import subprocess
import sys

from affray.rules import rule_set_names
from support import ROOT

LAYERS = (
    "errors limits text posix platform_check paths crash",
    "fight",
    "views.model blueprint",
    "encounter commands rules ruleset config",
    "log",
    "views",
    "forecast files directions table",
    "replay workshop",
    "seat local_seat start",
    "shared",
    "lobby",
    "cli __main__",
)
FOR_THE_SCREEN = (
    "errors limits text posix config blueprint views.model seat replay.reel lobby start workshop "
    "fight.grid fight.dice fight.state"
)


def imports(root):
    """Each module, and each of ours that it imports when it runs."""
    for path in root.rglob("*.py"):
        module = ".".join(path.relative_to(root).with_suffix("").parts)
        tree = ast.parse(path.read_text(encoding="utf-8"))
        for_types = {
            inner
            for node in tree.body
            if isinstance(node, ast.If) and "TYPE_CHECKING" in ast.dump(node.test)
            for inner in ast.walk(node)
        }
        for node in set(ast.walk(tree)) - for_types:
            if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "affray":
                yield from ((module, f"{node.module}.{alias.name}".removeprefix("affray.")) for alias in node.names)


def is_in(module, names):
    return any(f"{module}.".startswith(f"{name}.") for name in names.split())


def layer(module):
    return next(height for height, names in enumerate(LAYERS) if is_in(module, names))


def test_no_module_of_the_engine_imports_from_a_layer_above_it():
    pairs = [(module, imported) for module, imported in imports(ROOT / "engine/affray") if module != "__init__"]
    assert len(pairs) > 500
    assert [pair for pair in pairs if layer(pair[1]) > layer(pair[0])] == []


def test_a_rule_set_is_imported_by_itself_alone():
    for name in rule_set_names():
        importers = {module for module, imported in imports(ROOT / "engine/affray") if is_in(imported, f"rules.{name}")}
        assert {module.rpartition(".")[0] for module in importers} == {f"rules.{name}"}


def test_the_screen_imports_only_the_seams_and_plain_data():
    assert [pair for pair in imports(ROOT / "tui/affray_tui") if not is_in(pair[1], FOR_THE_SCREEN)] == []


def test_the_screen_names_no_rule_set():
    for path in (ROOT / "tui").rglob("*.py"):
        assert not re.search(rf"\b({'|'.join(rule_set_names())})\b", path.read_text(encoding="utf-8").lower()), path


def test_the_engine_and_the_commands_with_no_screen_never_import_textual():
    program = """
import contextlib, importlib, pkgutil, sys, affray
for module in pkgutil.walk_packages(affray.__path__, "affray."):
    if not module.name.endswith("__main__"):
        importlib.import_module(module.name)
for line in ("check old-bridge", "run old-bridge --script - --save a", "show a", "export a", "odds a check grit"):
    assert affray.cli.main(line.split()) == 0
with contextlib.suppress(SystemExit):
    affray.cli.main(["--help"])
sys.exit("textual" in sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", program], input=b"", stdout=subprocess.DEVNULL).returncode == 0


POSIX_ONLY = (
    r"import (fcntl|pty|pwd|termios)|os\.(fork|geteuid|killpg|nice|openpty)\b"
    r"|AF_UNIX|start_unix_server|start_new_session|\.st_uid"
)


def test_calls_that_only_posix_has_are_in_one_module():
    for path in (*(ROOT / "engine").rglob("*.py"), *(ROOT / "tui").rglob("*.py")):
        found = re.search(POSIX_ONLY, path.read_text(encoding="utf-8"))
        assert not found or path.name == "posix.py", path
