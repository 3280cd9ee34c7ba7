"""What other programs do to a save, for the tests and the soak."""

import json
import shutil
from pathlib import Path


def copy_an_older_save_over(path):
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:2]))


def put_in_its_place(path, data):
    draft = path.with_name("draft")
    draft.write_bytes(data)
    draft.replace(path)


def change_one_byte(path):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2)
        file.write(b"\0")


def append_to_it(path):
    with path.open("ab") as file:
        file.write(b"someone else's line\n")


def make_it_a_folder(path):
    path.unlink()
    path.mkdir()


def delete_its_folder(path):
    # A save that loses its folder moves to another, which could be the machine's own temporary folder.
    assert Path.cwd() in path.parent.resolve().parents, f"{path.parent} is not this test's to delete"
    shutil.rmtree(path.parent)


def make_its_folder_a_file(path):
    delete_its_folder(path)
    path.parent.write_text("no folder")


WHILE_OPEN = {
    "an older copy": copy_an_older_save_over,
    "a longer file": lambda path: path.write_bytes(b"x" * (path.stat().st_size + 99)),
    "emptied": lambda path: path.write_bytes(b""),
    "one byte changed": change_one_byte,
    "appended to": append_to_it,
    "replaced by another file": lambda path: put_in_its_place(path, b"precious"),
    "replaced by an equal copy": lambda path: put_in_its_place(path, path.read_bytes()),
    "replaced by a folder": make_it_a_folder,
    "deleted": lambda path: path.unlink(),
    "moved": lambda path: path.replace(path.with_name("moved")),
    "touched": lambda path: path.touch(),
    "its folder deleted": delete_its_folder,
    "its folder replaced by a file": make_its_folder_a_file,
}


def _reformatted(data, **options):
    return "".join(json.dumps(json.loads(line), **options) + "\n" for line in data.splitlines()).encode()


HARMLESS = {
    "a byte order mark": lambda data: b"\xef\xbb\xbf" + data,
    "Windows line ends": lambda data: data.replace(b"\n", b"\r\n"),
    "old Mac line ends": lambda data: data.replace(b"\n", b"\r"),
    "UTF-16": lambda data: data.decode().replace("\n", "\r\n").encode("utf-16"),
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b"  \n\n"),
    "no last line end": lambda data: data.rstrip(),
    "Ctrl-Z at the end": lambda data: data + b"\x1a",
    "sorted keys and escapes": lambda data: _reformatted(data, sort_keys=True),
    "indented": lambda data: _reformatted(data, indent=2),
}
