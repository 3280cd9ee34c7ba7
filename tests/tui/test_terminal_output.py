"""What the app sends to a real terminal: the cursor, colors, glyphs, and only what has changed."""

import re
import unicodedata

import pytest

from tests.support.fights import (
    SKIRMISH,
)
from tests.support.terminal import Terminal, start_skirmish


def test_the_terminals_cursor_is_where_one_types_in_a_fight_and_is_otherwise_hidden():
    with start_skirmish() as terminal:
        for keys, before_cursor in [
            (":note abc", ": note abc"),
            ("\x1b[D\x1b[D", ": note a"),
            ("\x05" + "x" * 90 + "yz", "xyz"),
            ("\x03", None),
            ("/hol", "Search: hol"),
            ("\x03R/rat", "Search: rat"),
            ("\x03qT3ana", "name: ana"),
            ("\x03x", None),
        ]:
            terminal.send(keys)
            terminal.wait_for_cursor(before_cursor)


def test_the_terminals_cursor_is_where_one_types_at_home_and_a_builders_field_draws_its_own():
    with Terminal() as terminal:
        terminal.wait_for("Start a fight")
        for keys, before_cursor in [("oab", "File: ab"), ("\x03n", None)]:
            terminal.send(keys)
            terminal.wait_for_cursor(before_cursor)
        terminal.send("Zed Ra\x17Qx\x1b[D")
        terminal.wait_for("zed-qx.toml")
        assert terminal.style_at("x  ").bg != terminal.style_at("Qx").bg


def test_control_characters_in_a_file_never_reach_the_terminal():
    with start_skirmish(SKIRMISH.replace("Brute", r"Bru\u001b]0;owned\u0007\u009b2Jte")) as terminal:
        terminal.send("n")
        terminal.wait_for("2Jte's turn")
        assert b"\x1b]0;owned" not in terminal.received
        assert "\x9b".encode() not in terminal.received


def test_an_idle_screen_sends_nothing_and_a_typed_key_sends_one_line():
    with start_skirmish() as terminal:
        terminal.send(":note so")
        terminal.wait_for(": note so")
        terminal.read(0.5)
        assert terminal.read(1.2) == b""
        start = len(terminal.received)
        terminal.send("x")
        terminal.wait_for(": note sox")
        assert len(terminal.received) - start < 500


@pytest.mark.parametrize("env", [{}, {"COLORTERM": "", "TERM": "xterm"}], ids=["full color", "16 colors"])
def test_sending_only_what_changed_leaves_the_same_picture_as_sending_it_all(env):
    def picture(terminal):
        terminal.read(0.5)
        cells = (terminal.screen.buffer[y][x] for y in range(24) for x in range(80))
        return [(cell.bg, cell.reverse) if cell.data == " " and not cell.reverse else cell for cell in cells]

    with Terminal("run", "sunken-bell", "--seed", 1, "--save", "a.jsonl", env=env) as stepwise:
        stepwise.wait_for("? help")
        for key in "mcz\r\rnz\r\r\rmca":
            stepwise.send(key)
            stepwise.read(0.05)
        stepwise.send("\x1b[B\x1b[A")
        expected = picture(stepwise)
    with Terminal("run", "a.jsonl", env=env) as at_once:
        at_once.wait_for("? help")
        assert picture(at_once) == expected


def test_a_real_resize_redraws_for_the_new_size():
    with start_skirmish() as terminal:
        terminal.resize(160, 50)
        terminal.wait_for("Rule: Turns and rounds")


def test_in_16_colors_a_warning_and_an_error_differ():
    with start_skirmish(env={"TERM": "xterm", "COLORTERM": ""}) as terminal:
        terminal.send(":attack nobody\r")
        terminal.wait_for("Nobody here")
        error = terminal.style_at("Nobody here")
        terminal.send("\x03a\r\rn")
        terminal.wait_for("comes first")
        assert (error.fg, terminal.style_at("comes first").fg) == ("red", "brown")


def test_with_no_color_there_is_none_and_the_marks_still_show():
    with start_skirmish(env={"NO_COLOR": "1"}) as terminal:
        cells = [cell for row in terminal.screen.buffer.values() for cell in row.values()]
        assert {cell.fg for cell in cells} | {cell.bg for cell in cells} == {"default"}
        assert terminal.style_at("► Kira").reverse


@pytest.mark.parametrize(
    "env",
    [
        {"NO_COLOR": ""},
        *({"TERM": term, "COLORTERM": ""} for term in ("alacritty", "foot-extra", "xterm-ghostty", "tmux-direct")),
        *({"TERM": term, "COLORTERM": ""} for term in ("xterm-kitty", "wezterm")),
    ],
    ids=str,
)
def test_full_color_stays_on_with_an_empty_no_color_and_in_terminals_known_by_name(env):
    with start_skirmish(env=env) as terminal:
        assert terminal.style_at("? help").fg == "ffd787"


@pytest.mark.parametrize("env", [{"AFFRAY_ASCII": "1"}, {"LC_ALL": "C"}])
def test_the_frame_falls_back_to_ascii(env):
    with start_skirmish(env=env) as terminal:
        terminal.send("a\r\row\t?")
        terminal.wait_for("log line")
        terminal.send("q\ta")
        terminal.wait_for("overrules")
        assert terminal.received.isascii()


def test_the_frame_has_no_emoji_and_a_names_emoji_has_the_same_width_in_every_terminal():
    with start_skirmish(SKIRMISH.replace("Bandit", "Bandit \u2620\ufe0f")) as terminal:
        terminal.send("a\r\row\t")
        terminal.wait_for("Tab leaves")
    sent = set(re.sub("[\x00-\x7f\u2620]", "", terminal.received.decode(errors="ignore")))
    assert sent <= set("─│┬►▸●○✓−→·…↑↓←")
    assert all(unicodedata.east_asian_width(glyph) != "W" for glyph in sent)
