"""What GMs do with the files of closed saves. Each change returns the file in which play goes on."""

import shutil
from pathlib import Path

from affray.base.paths import free_path
from tests.support.fights import affray


def renamed(save):
    return save.rename(free_path(save.with_name("tuesday.jsonl")))


def copied(save):
    return Path(shutil.copy(save, free_path(save.with_name("a copy.jsonl"))))


def damaged(save):
    """Add a bad line, which loses nothing."""
    first, rest = save.read_bytes().split(b"\n", 1)
    save.write_bytes(first + b"\njunk\n" + rest)
    return save


def _written_by(save, *arguments, folder=None):
    new = free_path((folder or save.parent) / "new.jsonl")
    assert affray(*arguments, "--save", new).status == 0
    return new


def recovered(save):
    return _written_by(save, "recover", damaged(save))


def moved_elsewhere(save):
    Path("elsewhere").mkdir(exist_ok=True)
    return save.rename(free_path(Path("elsewhere", save.name)))


def copy_folder(old, new):
    """Like `cp -r`, this keeps no file's time, and here even reverses their order."""
    for path in sorted(old.rglob("*.*"), key=lambda path: -path.stat().st_mtime_ns):
        copy = new / path.relative_to(old)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)


CHANGES = {
    "renamed": renamed,
    "copied": copied,
    "recovered": recovered,
    "moved elsewhere": moved_elsewhere,
    "copied with --at": lambda save: _written_by(save, "run", save, "--at", 1, "--script", "-"),
    "copied elsewhere with --save": lambda save: _written_by(save, "run", save, "--script", "-", folder=Path("far")),
}
