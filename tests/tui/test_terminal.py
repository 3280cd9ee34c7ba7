"""Faults and traps that show only on a real terminal."""

import re
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest

from tests.support.fights import AFFRAY, SKIRMISH, affray, write
from tests.support.terminal import Terminal

READY = "? help"


def skirmish(encounter=SKIRMISH, **options):
    terminal = Terminal("run", write(encounter), "--save", "a.jsonl", "--seed", 1, **options)
    terminal.wait_for(READY)
    return terminal


@pytest.mark.parametrize("loss", ["kill -9", "hang-up", "hang-up with SIGHUP ignored", "kill"])
def test_a_terminal_lost_in_mid_attack_comes_back_to_the_same_question(loss):
    with skirmish(ignore_hang_up="ignored" in loss) as terminal:
        terminal.send("a\r\r")
        terminal.wait_for("the blow lands")
        terminal.read(0.2)
        shown = terminal.text
        {"kill -9": terminal.process.kill, "kill": terminal.process.terminate}.get(loss, terminal.hang_up)()
        terminal.wait_for_exit()
    with Terminal() as terminal:
        terminal.wait_for("Resume or replay")
        terminal.send("oa.jsonl\r")
        terminal.wait_for("the blow lands")
        terminal.read(0.2)
        assert terminal.text == shown


def test_with_no_terminal_it_refuses_to_start():
    result = subprocess.run([*AFFRAY, "run", "old-bridge"], stdin=subprocess.DEVNULL, capture_output=True, timeout=30)
    assert (result.returncode, b"needs a terminal" in result.stderr) == (1, True)


def test_quitting_restores_the_terminal_and_says_how_to_carry_on():
    with Terminal("run", "old-bridge") as terminal:
        terminal.wait_for(READY)
        terminal.send("q")
        assert terminal.wait_for_exit() == 0
    (save,) = Path("kept").iterdir()
    assert f"affray run {save.resolve()}".encode() in terminal.received.rpartition(b"\x1b[?1049l")[2]


def test_a_burst_of_keys_keeps_its_order():
    with skirmish() as terminal:
        terminal.send(":note onx\x7fe\rn?qnmleft\ru:note last\r")
        terminal.wait_for("GM's note: last")
    state = affray("show", "a.jsonl", "--json").json
    assert (state["turn"], state["actions"]) == ("Bandit 1", 4)
    assert "GM's note: one\n" in affray("show", "a.jsonl").out


def test_pasted_text_is_never_taken_for_keys():
    with skirmish() as terminal:
        terminal.send("\x1b[200~note nnnq\x1b[201~")
        terminal.wait_for(": note nnnq")
    assert affray("show", "a.jsonl", "--json").json["actions"] == 0


def test_an_undo_and_a_page_down_in_one_write_scroll_the_log_that_is_left():
    with skirmish() as terminal:
        terminal.send("nn")
        terminal.wait_for("─ Bandit 1's turn")
        terminal.send("u\x1b[6~")
        terminal.wait_for("─ Brute's turn")


def test_a_click_keeps_its_place_among_the_keys_of_one_write():
    with skirmish() as terminal:
        # The click lands on the last target of the question that `a` opens, and `s` answers the question after it.
        terminal.send("a\x1b[<0;9;22M\x1b[<0;9;22ms")
        terminal.wait_for("Kira slashes at Bandit 2")


def test_a_paste_of_three_lines_is_refused_whole():
    with skirmish() as terminal:
        terminal.send("\x1b[200~note one\rnext\rnote two\x1b[201~")
        terminal.wait_for("Nothing was pasted: that is 3 lines")
        assert "note one" not in terminal.text


def test_word_keys_move_and_delete_on_the_command_line():
    left = ["\x1b[1;5D", "\x1b[1;3D", "\x1bb", "\x1b[98;3u"]
    right = ["\x1b[1;5C", "\x1b[1;3C", "\x1bf", "\x1b[102;3u"]
    cut_before = ["\x17", "\x1b\x7f", "\x1b[127;5u", "\x1b[127;3u"]
    cut_after = ["\x1b[3;5~", "\x1b[3;3~", "\x1bd", "\x1b[100;3u"]
    cases = [(f"{keys}#", "aa bb #cc") for keys in left] + [(f"\x01{keys}{keys}#", "aa bb# cc") for keys in right]
    cases += [(f"{keys}#", "aa bb #") for keys in cut_before] + [(f"\x01{keys}", " bb cc") for keys in cut_after]
    with skirmish() as terminal:
        for number, (keys, expected) in enumerate(cases):
            terminal.send(f":aa bb cc{keys}")
            terminal.wait_for(f" : {expected} ")
            terminal.send(f"\x03:note case {number}.\r")
            terminal.wait_for(f"note: case {number}.")


@pytest.mark.parametrize("modifiers", ["", ";129"], ids=["plain", "with Num Lock"])
def test_every_key_of_the_kitty_protocols_keypad_works(modifiers):
    names = [*"0123456789./*-+", "enter", "=", ",", "left", "right", "up", "down", "pageup", "pagedown", "home", "end"]
    codes = {name: 57399 + place for place, name in enumerate([*names, "insert", "delete"])}

    def keypad(*keys):
        return "".join(f"\x1b[{codes[key]}{modifiers}u" for key in keys)

    with skirmish() as terminal:
        terminal.send(":Xnote a" + keypad(*"0123456789./*-+=,", "left", "left", "right", "1", "home", "delete", "end"))
        terminal.send("z" + keypad("enter"))
        terminal.wait_for("note: a0123456789./*-+=1,z")
        terminal.send(keypad("down", "down", "up"))
        terminal.wait_for("─ Brute ─")
        terminal.send(keypad("+"))
        terminal.wait_for(" : add")


def test_the_shift_that_the_kitty_protocol_reports_does_not_come_between_a_refusal_and_its_overruling():
    with skirmish() as terminal:
        terminal.send(":prep\ra\x1b[57441;2u\x1b[49;2;33u")
        terminal.wait_for("Whom does Kira attack?")


def test_the_terminals_cursor_is_where_one_types_in_a_fight_and_is_otherwise_hidden():
    with skirmish() as terminal:
        for keys, before_cursor in [
            (":note abc", ": note abc"),
            ("\x1b[D\x1b[D", ": note a"),
            ("\x05" + "x" * 90 + "yz", "xyz"),
            ("\x03", None),
            ("/hol", "Find: hol"),
            ("\x03R/rat", "Search: rat"),
            ("\x03qT3ana", "name: ana"),
            ("\x03x", None),
        ]:
            terminal.send(keys)
            terminal.wait_for_cursor(before_cursor)


def test_the_terminals_cursor_is_where_one_types_at_home_and_in_the_builder():
    with Terminal() as terminal:
        terminal.wait_for("Start a fight")
        for keys, before_cursor in [("oab", "File: ab"), ("\x03n", None), ("\rZed Ra\x17Q", "Zed Q"), ("\t", None)]:
            terminal.send(keys)
            terminal.wait_for_cursor(before_cursor)


def test_invalid_utf8_on_the_keyboard_is_ignored():
    with skirmish() as terminal:
        terminal.send(b"\xff\xe9n")
        terminal.wait_for("Brute's turn")


def test_control_characters_in_a_file_never_reach_the_terminal():
    with skirmish(SKIRMISH.replace("Brute", r"Bru\u001b]0;owned\u0007\u009b2Jte")) as terminal:
        terminal.send("n")
        terminal.wait_for("2Jte's turn")
        assert b"\x1b]0;owned" not in terminal.received
        assert "\x9b".encode() not in terminal.received


def test_a_crash_prints_no_secrets_and_leaves_the_details_in_a_private_file():
    program = """
import sys, affray.cli, affray.seats.local
def send(self, line, seen):
    notes = self.view().notes
    raise KeyError(notes)
affray.seats.local.LocalSeat.send = send
sys.exit(affray.cli.main())
"""
    with skirmish(f'notes = "The duke did it"\n{SKIRMISH}', command=[sys.executable, "-c", program]) as terminal:
        terminal.send("n")
        assert terminal.wait_for_exit() == 1
    (report,) = Path().glob("affray-crash-*")
    assert b"duke" not in terminal.received
    assert b"Traceback" not in terminal.received
    assert report.name.encode() in terminal.received
    assert b"Your fight is saved. To continue: affray run " in terminal.received
    assert ("KeyError" in report.read_text(), report.stat().st_mode & 0o777) == (True, 0o600)


def test_an_idle_screen_sends_nothing_and_a_typed_key_sends_one_line():
    with skirmish() as terminal:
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

    whole = [sys.executable, "-c", "import affray_tui.driver as d, affray.cli as c; d.thrifty = str; c.main()"]
    with Terminal("run", "sunken-bell", "--seed", 1, "--save", "a.jsonl", env=env) as stepwise:
        stepwise.wait_for("? help")
        for key in "mcz\r\rnz\r\r\rmca":
            stepwise.send(key)
            stepwise.read(0.05)
        stepwise.send("\x1b[B\x1b[A")
        expected = picture(stepwise)
    with Terminal("run", "a.jsonl", command=whole, env=env) as at_once:
        at_once.wait_for("? help")
        assert picture(at_once) == expected


def test_a_real_resize_redraws_for_the_new_size():
    with skirmish() as terminal:
        terminal.resize(160, 50)
        terminal.wait_for("Rule: Turns and rounds")


def test_in_16_colors_a_warning_and_an_error_differ():
    with skirmish(env={"TERM": "xterm", "COLORTERM": ""}) as terminal:
        terminal.send(":attack nobody\r")
        terminal.wait_for("Nobody here")
        error = terminal.style_at("Nobody here")
        terminal.send("\x03a\r\rn")
        terminal.wait_for("comes first")
        assert (error.fg, terminal.style_at("comes first").fg) == ("red", "brown")


def test_with_no_color_there_is_none_and_the_marks_still_show():
    with skirmish(env={"NO_COLOR": "1"}) as terminal:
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
    with skirmish(env=env) as terminal:
        assert terminal.style_at("? help").fg == "ffd787"


@pytest.mark.parametrize("env", [{"AFFRAY_ASCII": "1"}, {"LC_ALL": "C"}])
def test_the_frame_falls_back_to_ascii(env):
    with skirmish(env=env) as terminal:
        terminal.send("a\r\row\t?")
        terminal.wait_for("log line")
        terminal.send("q\ta")
        terminal.wait_for("overrules")
        assert terminal.received.isascii()


def test_the_frame_has_no_emoji_and_a_names_emoji_has_one_sure_width():
    with skirmish(SKIRMISH.replace("Bandit", "Bandit \u2620\ufe0f")) as terminal:
        terminal.send("a\r\row\t")
        terminal.wait_for("Tab leaves")
    sent = set(re.sub("[\x00-\x7f\u2620]", "", terminal.received.decode(errors="ignore")))
    assert sent <= set("─│┬►▸●○✓−→·…↑↓←")
    assert all(unicodedata.east_asian_width(glyph) != "W" for glyph in sent)
