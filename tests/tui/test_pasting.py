"""Pasting a stat block into the app."""

from tests.importers.test_monsters import PAGE
from tests.support.app import paste, playing
from tests.support.effects import play, scene
from tests.support.fights import affray
from tests.tui.test_builder import editing, saved


async def test_a_fight_shows_what_was_understood_and_enter_adds_it():
    fight = play(rules="5e", dice="auto")
    async with playing(fight) as gm:
        await gm.burst(paste(PAGE.replace("\n", "\r")))
        assert all(words in gm.text for words in ("HP 45/45", "As pasted", "Armor Class13", "Add Rime Heron"))
        await gm.burst("enter")
        assert "Rime Heron" in gm.text
    assert fight["Rime Heron"]["hp"] == 45


async def test_another_game_or_a_broken_block_is_refused_with_the_cause():
    async with playing(play()) as gm:
        await gm.burst(paste(PAGE))
        assert "A stat block is for `5e`" in gm.text.replace("for 5e", "for `5e`")
        await gm.burst(paste(PAGE.replace("Hit Points45", "Hit Points")))
        assert "no number for its hit points" in " ".join(gm.text.split())


async def test_the_builder_adds_it_from_its_first_page_and_at_the_maps_cursor():
    async with editing(scene(rules="5e")) as gm:
        await gm.burst(paste(PAGE), "enter")
        await gm.burst("m", "g", *"i4", "enter", paste(PAGE), "enter", "x")
        await gm.burst(paste(PAGE), "enter", "s")
    assert affray("check", "fight.toml").status == 0
    first, second, _ = saved()["combatant"][-3:]
    assert (first["name"], first["routine"][0], second["name"], second["at"]) == (
        "Rime Heron",
        "Beak",
        "Rime Heron B",
        "i4",
    )
