"""The config file, a first fight's tips, help, shell completion and the schema."""

import os
import shlex
import shutil
import subprocess
import tomllib
from pathlib import Path

import jsonschema
import pytest

from affray.cli.arguments import make_parser
from tests.support.app import playing
from tests.support.fights import BRUTE, KIRA, SKIRMISH, Fight, affray, changed, write
from tests.support.terminal import Terminal


@pytest.fixture
def config(monkeypatch):
    return lambda text: monkeypatch.setenv("AFFRAY_CONFIG", str(write(text, "config.toml")))


async def test_keys_can_be_changed_and_the_screen_shows_the_new_ones(config):
    config('tips = false\n[keys]\nnext = "Space"\nundo = "Ctrl-Z"\nattack = "u"')
    fight = Fight()
    async with playing(fight) as gm:
        await gm.press("n", "space")
        assert all(words in gm.text for words in ("► Brute", "Space next", "Ctrl-Z undo", "u attack"))
        await gm.press("ctrl+z", "u")
        assert (fight.state["turn"], fight.question["for"]) == ("Kira", "Kira")


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        ('them = "light"', "config.toml:1: `them` is not a key; did you mean `theme`?"),
        ('\ntheme = "ligth"', "config.toml:2: `theme` is `ligth`"),
        ("theme = light", "in quotes"),
        ('[keys]\nnxt = "j"', "did you mean `next`?"),
        ('[keys]\nnext = "spcae"', "`spcae` is not a key"),
        ('[keys]\nnext = "j"\nundo = "j"', "two jobs"),
        ('[keys]\nnext = "ctrl+m"', "is not a key"),
        ('[keys]\nnext = "q"', "`quit` has lost its key"),
    ],
)
async def test_a_mistake_in_the_config_is_named_and_the_fight_opens(config, text, saying):
    config(text)
    async with playing(Fight(), (200, 24)) as gm:
        assert (saying in gm.text, "Kira's turn" in gm.text) == (True, True)


@pytest.mark.parametrize(("theme", "background"), [("dark", "121212"), ("light", "ffffff"), ("terminal", "default")])
def test_each_theme_has_its_background(config, theme, background):
    config(f'theme = "{theme}"\nascii = "yes"')
    with Terminal("run", write(SKIRMISH)) as terminal:
        terminal.wait_for("? help")
        assert (terminal.style_at("Brute").bg, terminal.text.isascii()) == (background, True)


async def test_a_first_fight_teaches_its_keys_and_a_later_one_does_not(config):
    config("")
    async with playing(Fight(dice="auto", save="kept/a.jsonl")) as gm:
        assert "Tip: a attacks" in gm.text
        await gm.press("a")
        assert "Tip: Enter takes the marked answer" in gm.text
        await gm.press("1", "s", "o")
        assert "Tip: n passes the turn" in gm.text
        await gm.press("-")
        assert "Tip" not in gm.text
        await gm.press("x", "n")
        assert "Tip: z plays this foe's turn" in gm.text
    async with playing(Fight(save="kept/b.jsonl")) as gm:
        assert "Tip" not in gm.text


@pytest.mark.parametrize("command", make_parser()[1])
def test_each_commands_help_has_examples_that_parse(command):
    examples = affray(command, "--help").out.partition("examples:\n")[2].splitlines()
    assert examples
    for example in examples:
        make_parser()[0].parse_args(shlex.split(example.partition(" >")[0].partition(" <")[0])[1:])


each_completion = pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("sim", "simulate"),
        ("run x --di", "--dice"),
        ("export x --format h", "html"),
        ("check fig", "fight.toml"),
        ("run old", "old-bridge"),
        ("check fight.toml sky", "skyport"),
        ("replay example-g", "example-grit"),
        ("new --rules de", "destiny"),
    ],
)


@each_completion
def test_bash_completes_commands_flags_choices_and_files(typed, offered):
    write(SKIRMISH)
    # The usual prompt holds the folder's long path, and would wrap the line.
    write(affray("completion", "bash").out + "PS1='$ '\n", "rc")
    with Terminal(command=["bash", "--noprofile", "--rcfile", "rc", "-i"], env={"HISTFILE": "/dev/null"}) as shell:
        shell.send(f"affray {typed}\t")
        shell.wait_for(f"affray {typed.rpartition(' ')[0]} {offered}".replace("  ", " "))


@pytest.mark.skipif(not shutil.which("fish"), reason="needs fish")
@each_completion
def test_fish_completes_commands_flags_choices_and_files(typed, offered):
    write(SKIRMISH)
    write(affray("completion", "fish").out, "affray.fish")
    script = f"source affray.fish; complete --do-complete 'affray {typed}'"
    environment = {"PATH": os.environ["PATH"], "HOME": str(Path.cwd())}
    lines = subprocess.check_output(["fish", "--no-config", "-c", script], text=True, env=environment).splitlines()
    assert offered in [line.partition("\t")[0] for line in lines]


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_each_shells_script_offers_the_bundled_encounters(shell):
    assert "old-bridge pawnshop" in affray("completion", shell).out


@pytest.mark.parametrize(
    ("text", "place", "key"),
    [
        (KIRA + BRUTE.replace("weapon", "wepon"), ["combatant", 1], "wepon"),
        ('rules = "bs"\n[[combatant]]\nname = "Bo"\nhpp = 3', ["combatant", 0], "hpp"),
        ('rules = "destiny"\n[[combatant]]\nname = "Bo"\ngrit = "d6"', ["combatant", 0], "grit"),
        ('[house_rules]\ninitative = "listed"' + KIRA, ["house_rules"], "initative"),
        (KIRA + 'count = "many"', ["combatant", 0, "count"], "many"),
        (changed(KIRA, 'weapon = { nmae = "Stick" }'), ["combatant", 0, "weapon"], "nmae"),
        ('rules = "gritt"' + KIRA, ["rules"], "gritt"),
    ],
)
def test_the_schema_reports_a_mistake_where_it_is(text, place, key):
    (error,) = jsonschema.Draft7Validator(affray("schema").json).iter_errors(tomllib.loads(text))
    assert list(error.path) == place
    assert key in error.message
