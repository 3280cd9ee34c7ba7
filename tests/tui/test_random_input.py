"""No screen crashes, at any size or in any burst of input. `scripts/soak.py` sends many more bursts."""

import importlib
import pkgutil
import random

import pytest
from textual.screen import Screen

import affray_tui
from affray_tui.terminal.input_parser import InputParser
from tests.support.app import playing, resize
from tests.support.fights import SKIRMISH, Fight, write
from tests.support.random_input import COMMANDS, WAYS, at_screen, odd_sequence, send_bursts, send_bytes
from tests.support.terminal import start_skirmish

ONE_WAY_TO_EACH_SCREEN = [
    *{way.screen: way for way in WAYS}.values(),
    *(way for way in WAYS if way.keys in ("e", "eh")),
]


def test_there_is_a_way_to_every_screen():
    modules = [importlib.import_module(one.name) for one in pkgutil.walk_packages(affray_tui.__path__, "affray_tui.")]
    classes = {one for module in modules for one in vars(module).values() if isinstance(one, type)}
    screens = {one.__name__ for one in classes if issubclass(one, Screen) and one is not Screen}
    assert screens - {way.screen for way in WAYS} == {"PaneScreen", "WidgetScreen", "EditorScreen", "Dialog"}


@pytest.mark.parametrize("way", WAYS, ids=str)
async def test_no_burst_of_input_breaks_a_screen(way):
    assert (await send_bursts(way, seed=0, bursts=3))[0] == way.screen


@pytest.mark.parametrize("way", ONE_WAY_TO_EACH_SCREEN, ids=str)
async def test_a_screen_draws_and_scrolls_at_any_size(way):
    async with at_screen(way, random.Random(1)) as (user, _):
        for size in ((41, 24), (20, 6), (5, 3), (1, 1), (2, 40), (120, 2), (40, 10), (70, 10), (80, 24)):
            await user.burst(resize(*size))
            await user.pilot.pause(0.02)
            await user.burst("pagedown", "pageup")
            assert (user.app.crash, len(user.lines)) == (None, size[1])
        assert type(user.app.screen).__name__ == way.screen


async def test_a_form_says_when_the_window_is_too_small_and_loses_no_key_meanwhile():
    async with playing(Fight()) as gm:
        await gm.burst("M", resize(20, 6), *"Zed")
        await gm.wait_for("Too small")
        await gm.burst(resize(41, 24))
        await gm.wait_for("Zed")
        assert "Too small" not in gm.text


def test_no_escape_sequence_breaks_the_parser_or_swallows_the_next_key():
    rng, parser = random.Random(1), InputParser()
    for _ in range(5000):
        assert list(parser.feed(f"{odd_sequence(rng)}x"))[-1].key == "x"


def test_a_real_terminal_may_send_keys_with_colons_and_sequences_that_mean_nothing():
    shifted_one, repeated_a, released_a = "\x1b[49:33;2u", "\x1b[97;1:2u", "\x1b[97;1:3u"
    nothing = "\x1b[1114112u\x1b[?62;4c\x1b[48;0;0;0;0t\x1b[<0;5;5M\x1b[99;99z"
    with start_skirmish() as terminal:
        terminal.send(f":note {shifted_one}{repeated_a}{released_a}{nothing}.\r")
        terminal.wait_for("GM's note: !a.")


@pytest.mark.parametrize(
    "keys", [("n", "escape"), ("e", "b"), ("e", "t"), ("e", "F", "x"), ("e", "h", "down", " ")], ids=str
)
async def test_a_list_takes_a_page_key_before_it_has_been_painted(keys):
    write(SKIRMISH)
    async with playing() as gm:
        await gm.burst(*keys, "pageup", "pagedown")
        assert gm.app.crash is None


@pytest.mark.parametrize("arguments", COMMANDS, ids=str)
def test_no_bytes_from_a_real_terminal_break_the_app(arguments):
    assert send_bytes(arguments, seed=0, bursts=5) == 0
