"""What the layers promise, beyond the imports that import-linter checks."""

import re
import subprocess
import sys

from affray.ruleset.registry import rule_set_names
from tests.support.fights import ROOT


def test_the_screen_names_no_rule_set():
    for path in (ROOT / "tui").rglob("*.py"):
        assert not re.search(rf"\b({'|'.join(rule_set_names())})\b", path.read_text(encoding="utf-8").lower()), path


def test_the_engine_and_the_commands_with_no_screen_never_import_textual():
    program = """
import contextlib, importlib, pkgutil, sys, affray
for module in pkgutil.walk_packages(affray.__path__, "affray."):
    if not module.name.endswith(("__main__", ".posix", ".windows")):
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
