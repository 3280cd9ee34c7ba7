"""Installs this checkout's latest commit elsewhere, every way that the manual offers, and plays with each.

Usage: .venv/bin/python scripts/installs.py PYTHON...    (with pipx and uv on the PATH)
       .venv/bin/python scripts/installs.py --lowest

The second form installs the lowest version of each dependency that pyproject.toml allows, and runs all the tests.
"""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from http.client import HTTPConnection
from itertools import product
from pathlib import Path
from urllib.parse import urlsplit

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tests.support.terminal import Terminal  # noqa: E402


def run(*command: object, **env: object) -> str:
    settings = os.environ | {name: str(value) for name, value in env.items()}
    done = subprocess.run(list(map(str, command)), env=settings, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(tool: str, python: str, source: str, home: Path) -> Path:
    if tool == "pip":
        run(python, "-m", "venv", home)
        run(home / "bin/pip", "install", source)
    elif tool == "pipx":
        run(
            "pipx",
            "install",
            "--backend",
            "pip",
            "--python",
            python,
            source,
            PIPX_HOME=home,
            PIPX_BIN_DIR=home / "bin",
            PIPX_MAN_DIR=home,
        )
    else:
        run(
            "uv",
            "tool",
            "install",
            "--python",
            python,
            source,
            UV_TOOL_DIR=home / "tools",
            UV_TOOL_BIN_DIR=home / "bin",
        )
    return home / "bin/affray"


def play(affray: Path) -> None:
    with Terminal("run", "old-bridge", "--seed", 7, command=[affray]) as terminal:
        terminal.wait_for("? help")
        terminal.send("a\r\rp")
        terminal.wait_for("parries")
        terminal.send("F")
        terminal.wait_for("Wins for party")
    with Terminal("replay", "example-bs", command=[affray]) as terminal:
        terminal.wait_for("REPLAY")
        terminal.send("\x1b[F")
        terminal.wait_for("The fight ends")
    link = re.search(r"http://\S+", run(affray, "serve", "old-bridge", "--web", 0))[0]
    try:
        with contextlib.closing(HTTPConnection(urlsplit(link).netloc)) as connection:
            connection.request("GET", "/main.js")
            assert b"Connection" in connection.getresponse().read()
    finally:
        run(affray, "serve", "--stop")


def try_lowest_versions(folder: Path) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    lowest = [one.split(",")[0].replace(">=", "==") for one in project["dependencies"]]
    source, python = folder / "source", folder / "venv/bin/python"
    run("git", "clone", ROOT, source)
    run(sys.executable, "-m", "venv", folder / "venv")
    run(python, "-m", "pip", "install", "--editable", f"{source}[dev]", *lowest)
    play(folder / "venv/bin/affray")
    subprocess.run([python, "-m", "pytest", "--quiet", "-n", "auto", "--dist", "worksteal"], cwd=source, check=True)
    print(f"The tests pass with {', '.join(lowest)}")


def try_each_way(folder: Path, pythons: list[str]) -> None:
    url = f"git+{ROOT.as_uri()}"
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", url)
    sources = {"a wheel": str(next(folder.glob("*.whl"))), "a git URL": url}
    for number, (python, tool, source) in enumerate(product(pythons, ("pip", "pipx", "uv"), sources)):
        play(install(tool, python, sources[source], folder / str(number)))
        print(f"{run(python, '--version').strip()}, {tool}, {source}: plays, replays and serves the page", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ |= dict.fromkeys(("AFFRAY_SAVES", "AFFRAY_TABLES", "AFFRAY_DATA"), folder)
        if sys.argv[1:] == ["--lowest"]:
            try_lowest_versions(Path(folder))
        else:
            try_each_way(Path(folder), sys.argv[1:])
