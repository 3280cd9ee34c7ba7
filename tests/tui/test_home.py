"""The home screen."""

import json
import os
from pathlib import Path

import pytest

from affray.base.paths import own_bestiary
from tests.importers.test_monsters import PAGE
from tests.importers.test_watabou import DUNGEON
from tests.support.app import playing
from tests.support.fights import (
    KIRA,
    SKIRMISH,
    Fight,
    affray,
    write,
)


async def test_home_lists_saves_newest_first_and_resumes_at_the_open_question():
    for age, title in enumerate(["Newer", "Older"]):
        Fight("attack brute; roll 4", f'title = "{title}"\n{SKIRMISH}', save=f"kept/{title}.jsonl").table.close()
        os.utime(f"kept/{title}.jsonl", (1e9 - age, 1e9 - age))
    async with playing() as gm:
        assert "Newer" in gm.lines[2]
        assert "Older" in gm.lines[3]
        await gm.press("down", "enter")
        assert "Older" in gm.lines[0]
        assert "Brute defends against slash 2" in gm.text


async def test_home_opens_a_file_by_its_path_and_explains_a_bad_one():
    write(KIRA.replace("d4", "d5"), "mine/bad.toml")
    write(f'title = "Mine"\n{KIRA}', "mine/good.toml")
    async with playing() as gm:
        await gm.press("o", "m", "tab", "b", "tab", "enter")
        assert f"{Path('mine/bad.toml')}:5:" in gm.text
        await gm.press("ctrl+u", *"mine/good.toml", "enter", "enter")
        assert "Mine" in gm.lines[0]
    (save,) = Path("kept").iterdir()
    assert affray("check", save).status == 0


async def test_home_imports_monsters_into_the_bestiary_and_a_dungeon_into_the_builder():
    write(PAGE, "my heron.txt")
    write(json.dumps(DUNGEON), "cave.json")
    async with playing() as gm:

        async def enter(*keys):
            await gm.press(*keys, "enter")
            await gm.app.workers.wait_for_complete()
            await gm.press("left")

        await gm.press("i", *"my heron.txt", "enter")
        await gm.app.workers.wait_for_complete()
        assert "1 monster added" in gm.text
        await enter("o", *"cave.json")
        await gm.press("enter")
        assert "cave.toml" in gm.text
    assert ("Rime Heron" in own_bestiary("5e").read_text(), 'rules = "5e"' in Path("cave.toml").read_text()) == (
        True,
        True,
    )


async def test_home_starts_an_empty_fight():
    async with playing() as gm:
        await gm.press("end", "up", "enter", "enter", *"+new Ann", "enter")
        assert "► Ann" in gm.text


@pytest.mark.parametrize("keys", [("R",), ("enter", "R")])
async def test_the_home_screen_recovers_a_damaged_save(keys):
    save = Path(os.environ["AFFRAY_SAVES"], "fight.jsonl")
    Fight("move; next; kill bandit1", save=save).table.close()
    save.write_bytes(save.read_bytes().replace(b'"command":"move"', b"?"))
    async with playing() as gm:
        assert "R recovers it now" in gm.text
        await gm.press(*keys)
        assert "line 3" in " ".join(gm.text.split())
        await gm.press("enter")
        assert "Brute's turn" in gm.text
        assert "Bandit 1 is killed" in gm.text


async def test_resuming_a_fight_that_had_players_says_how_they_come_back():
    Fight("seat guest sam kira", save=Path(os.environ["AFFRAY_SAVES"], "fight.jsonl")).table.close()
    async with playing() as gm:
        await gm.press("enter")
        assert "guest sam cannot join; T shares it" in " ".join(gm.text.split())
