"""The home screen's list tells a save from its copies, and from damaged saves."""

import os
import shutil
from pathlib import Path

import pytest

from affray.frontend.catalog import LocalCatalog
from tests.support.app import playing
from tests.support.fights import affray, write
from tests.support.meddling import HARMLESS


@pytest.fixture
def save():
    Path("kept").mkdir()
    affray("run", "old-bridge", "--save", "kept", "--script", "-", stdin="say a\nsay b\nsay c")
    return next(Path("kept").iterdir())


def rows():
    return {Path(one.path).stem: (one.title, one.detail) for one in LocalCatalog().saves() if not one.is_example}


def with_line_3(save, replacement):
    lines = save.read_bytes().splitlines(keepends=True)
    return b"".join([*lines[:2], replacement, *lines[3:]])


async def test_a_save_its_copies_and_a_damaged_one_look_different_on_a_small_screen(save):
    shutil.copy2(save, save.with_stem(f"{save.stem} (copy)"))
    affray("recover", write(with_line_3(save, b"junk\n"), "kept/tuesday-evening-game.jsonl"))
    title = rows()[save.stem][0]
    async with playing() as gm:
        listed = [line[3:40] for line in gm.text.splitlines()[2:6]]
    for start, detail in [(title, "today"), ("(copy): ", "today"), ("tuesday", "damaged"), ("tuesday", "recovered")]:
        assert sum(row.startswith(start) and detail in row for row in listed) == 1, listed


def test_saves_with_automatic_names_and_the_same_time_still_differ(save):
    for stem in (f"{save.stem[:-13]}20200101-1200", f"{save.stem[:-13]}20200102-1200", f"{save.stem}-2"):
        os.link(save, save.with_stem(stem))
    assert len(set(rows().values())) == 4


def test_only_a_save_that_will_not_open_is_marked(save):
    broken = {"junk": with_line_3(save, b"junk\n"), "gap": with_line_3(save, b""), "header": b"{junk}\n"}
    sound = {name: change(save.read_bytes()) for name, change in HARMLESS.items()} | {"torn": save.read_bytes()[:-9]}
    for name, data in (broken | sound).items():
        write(data, f"kept/{name}.jsonl")
    marked = {name: detail for name, (_, detail) in rows().items() if ":" not in detail}
    assert marked == {"junk": "damaged", "gap": "damaged", "header": "cannot be opened"}
