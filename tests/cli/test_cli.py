"""The command: what it prints, where, and how it exits."""

import subprocess
from pathlib import Path

import pytest

from tests.support.fights import AFFRAY, KIRA, LISTED, SKIRMISH, affray, posix_only, write


def script(text, *flags, encounter=SKIRMISH):
    return affray("run", write(encounter), "--dice", "typed", "--script", "-", *flags, stdin=text)


def test_a_script_prints_the_narration_once_and_may_stop_at_a_question():
    lines = script("# a comment\n\nattack brute  # slash\nroll 4\ndodge\nroll 3\n").out.splitlines()
    assert lines[2:] == [
        "   1 Kira slashes at Brute: GRIT d4 (4) − 2 Katana = 2",
        "     Brute dodges: DEFT d8 (3) against 2, fails",
        "Brute relies on armor, needing 2 or less: Padded d10",
        "  roll <d10>  hit  80%",
    ]


def test_a_hash_in_quotes_is_no_comment():
    assert script('note "room #3" # not this').out.endswith("GM's note: room #3\n")


def test_a_script_from_notepad_or_powershell_plays():
    assert script("next\r\nnext\r\n".encode("utf-16"), "--json").json["turn"] == "Bandit 1"


def test_a_refused_line_stops_the_script_and_keeps_what_came_before():
    result = script("next\nattack nobody\nnext", "--save", "a.jsonl")
    assert (result.status, result.err.startswith("line 2: Nobody here")) == (1, True)
    assert affray("show", "a.jsonl", "--json").json["turn"] == "Brute"


def test_a_script_writes_a_save_only_when_asked():
    script("next")
    assert [path.name for path in Path().iterdir()] == ["fight.toml"]
    script("next", "--save", "new/")
    script("next", "--save", "new")
    assert len(list(Path("new").glob("fight-*.jsonl"))) == 2


def test_the_same_seed_plays_the_same_fight():
    played = [affray("run", "old-bridge", "--seed", seed, "--script", "-").out for seed in (7, 7, 8)]
    assert played[0] == played[1] != played[2]


def test_a_warning_goes_to_standard_error_and_the_fight_loads():
    result = script("", "--json", encounter=LISTED + KIRA.replace("d8", "d4"))
    assert (result.json["turn"], "warning" in result.err) == ("Kira", True)


def test_show_gives_any_earlier_moment():
    script("next\nnext", "--save", "a.jsonl")
    assert [affray("show", "a.jsonl", "--at", at, "--json").json["turn"] for at in (0, 1)] == ["Kira", "Brute"]
    assert "from 0 to 2" in affray("show", "a.jsonl", "--at", 3).err
    assert ">  Bandit 1  foes" in affray("show", "a.jsonl").out


def test_check_goes_on_past_a_bad_file():
    result = affray("check", "missing.toml", "old-bridge")
    assert (result.status, "no such file" in result.err, "old-bridge: ok" in result.out) == (1, True, True)


@pytest.mark.parametrize(
    ("arguments", "status", "saying"),
    [
        (["run", "old-brige", "--script", "-"], 1, "did you mean `old-bridge`?"),
        (["run", "old-bridge", "--script", "gone.txt"], 1, "gone.txt"),
        (["run", "old-bridge", "--script", "-", "--save", f"{__file__}/a.jsonl"], 1, "cannot be made"),
        (["run", "old-bridge"], 1, "needs a terminal"),
        ([], 1, "needs a terminal"),
        (["show", "old-bridge"], 1, "not an Affray save"),
        (["show", "x" * 5000], 1, "no such file"),
        (["run", "old-bridge", "--json"], 2, "--script"),
        (["run", "old-bridge", "--dice", "loaded"], 2, "invalid choice"),
        (["old-bridge"], 2, "did you mean `affray run old-bridge`?"),
    ],
)
def test_bad_input_exits_1_and_bad_usage_2(arguments, status, saying):
    result = affray(*arguments)
    assert (result.status, saying in result.err) == (status, True), result.err
    assert not Path("kept").exists()


def test_a_closed_pipe_is_no_traceback():
    process = subprocess.Popen([*AFFRAY, "check", "old-bridge"], stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    process.stdout.close()
    assert process.stderr.read() == b""
    process.wait()


def redirected(redirection, *arguments):
    command = ["sh", "-c", f'exec "$@" {redirection}', "sh", *AFFRAY, *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize("line", ["check old-bridge", "export example-grit", "schema", "--help", "--version"])
@posix_only
def test_a_closed_standard_output_is_an_error_in_one_line(line):
    result = redirected(">&-", *line.split())
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1), result.stderr
    assert "Bad file descriptor" in result.stderr


@posix_only
def test_a_closed_standard_error_keeps_warnings_out_of_the_results():
    file = write(LISTED + KIRA.replace("d8", "d4"))
    result = redirected("2>&-", "run", file, "--script", "-", "--json")
    assert (result.returncode, result.stdout) == (0, affray("run", file, "--script", "-", "--json").out)
    assert redirected("2>&-", "simulate", "old-bridge", "--fights", "2").returncode == 0


@posix_only
def test_a_closed_standard_input_is_an_error_only_when_it_is_read():
    assert "the script cannot be read" in redirected("<&-", "run", "old-bridge", "--script", "-").stderr
    assert redirected("<&-", "check", "old-bridge").returncode == 0


@posix_only
def test_a_save_is_whole_when_every_stream_is_closed():
    write("next", "lines.txt")
    redirected("<&- >&- 2>&-", "run", write(SKIRMISH), "--script", "lines.txt", "--save", "a.jsonl")
    assert affray("show", "a.jsonl", "--json").json["turn"] == "Brute"
    assert not list(Path().glob("affray-crash-*"))
