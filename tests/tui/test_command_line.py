"""The command line, and the palette that searches for a command."""

from tests.support.app import playing
from tests.support.fights import (
    Fight,
)


async def test_the_command_line_completes_and_remembers():
    fight = Fight()
    async with playing(fight) as gm:
        await gm.press(*":dam", "tab", *"ba", "tab", "tab", "tab", *" 1", "enter")
        assert fight["Bandit 2"]["state"] == "down"
        await gm.press(":", "up", "enter")
        assert fight["Bandit 2"]["state"] == "dead"


async def test_the_palette_finds_every_command_by_name_and_by_what_it_does():
    fight = Fight()
    async with playing(fight) as gm:
        for usage, _ in fight.seat.handbook().commands:
            for key in ("/", *usage.split()[0].lower(), "enter"):
                gm.app.screen.press(key)
            await gm.settle()
            assert gm.lines[-1].split()[1] == usage.split()[0].replace("NAME", "Kira")
            await gm.press("ctrl+c")
        for words, verb in (("delay", "hold"), ("renme", "rename")):
            await gm.press("/", *words)
            assert verb in gm.lines[1]
            await gm.press("ctrl+c", "ctrl+c")
        await gm.press(*"/give up", "enter", *"brute", "enter")
        assert fight["Brute"]["reason"] == "surrendered"


async def test_a_long_command_line_shows_an_ellipsis_at_each_end_that_is_out_of_view():
    async with playing(Fight()) as gm:
        await gm.burst(*":note ", *"x" * 200, *["left"] * 50)
        assert (gm.lines[-1][:5], gm.lines[-1][-2:]) == (" : …x", "x…")
