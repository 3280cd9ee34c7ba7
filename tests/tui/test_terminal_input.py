"""Keys, clicks and pastes, as the bytes that a real terminal sends."""

import pytest

from tests.support.fights import (
    affray,
)
from tests.support.terminal import start_skirmish


def test_a_burst_of_keys_keeps_its_order():
    with start_skirmish() as terminal:
        terminal.send(":note onx\x7fe\rn?qnmleft\ru:note last\r")
        terminal.wait_for("GM's note: last")
    state = affray("show", "a.jsonl", "--json").json
    assert (state["turn"], state["actions"]) == ("Bandit 1", 4)
    assert "GM's note: one\n" in affray("show", "a.jsonl").out


def test_pasted_text_is_never_taken_for_keys():
    with start_skirmish() as terminal:
        terminal.send("\x1b[200~note nnnq\x1b[201~")
        terminal.wait_for(": note nnnq")
    assert affray("show", "a.jsonl", "--json").json["actions"] == 0


def test_an_undo_and_a_page_down_in_one_write_scroll_the_log_that_is_left():
    with start_skirmish() as terminal:
        terminal.send("nn")
        terminal.wait_for("─ Bandit 1's turn")
        terminal.send("u\x1b[6~")
        terminal.wait_for("─ Brute's turn")


def test_a_click_keeps_its_place_among_the_keys_of_one_write():
    with start_skirmish() as terminal:
        # The click lands on the last target of the question that `a` opens, and `s` answers the question after it.
        terminal.send("a\x1b[<0;9;22M\x1b[<0;9;22ms")
        terminal.wait_for("Kira slashes at Brute")


def test_a_paste_of_three_lines_is_refused_whole():
    with start_skirmish() as terminal:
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
    with start_skirmish() as terminal:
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

    with start_skirmish() as terminal:
        terminal.send(":Xnote a" + keypad(*"0123456789./*-+=,", "left", "left", "right", "1", "home", "delete", "end"))
        terminal.send("z" + keypad("enter"))
        terminal.wait_for("note: a0123456789./*-+=1,z")
        terminal.send(keypad("down", "down", "up"))
        terminal.wait_for("─ Brute ─")
        terminal.send(keypad("+"))
        terminal.wait_for(" : add")


def test_the_shift_that_the_kitty_protocol_reports_does_not_come_between_a_refusal_and_its_overruling():
    with start_skirmish() as terminal:
        terminal.send(":prep\ra\x1b[57441;2u\x1b[49;2;33u")
        terminal.wait_for("Whom does Kira attack?")


def test_invalid_utf8_on_the_keyboard_is_ignored():
    with start_skirmish() as terminal:
        terminal.send(b"\xff\xe9n")
        terminal.wait_for("Brute's turn")
