"""No word of an accepted line is silently ignored, or silently taken as plain text when it looks like more."""

import random

import pytest

from affray import Refused, Table
from affray.seats.local import LocalSeat
from tests.support.commands import (
    IN_A_DUNGEON,
    IN_EVERY_GAME,
    LINES,
    ONLY_IN_A_REACTION,
    SHEETS,
    encounter,
    read_for,
    split,
)
from tests.support.fights import Fight, affray, write

ONLY_TEXT = ("say", "whisper", "note", "party", "keep", "remind", "accept", "decline", "allow", "deny")
"""Everything after these commands, and after any names, is a message or a name."""
STRAYS = {"dice": "3d7", "square": "f4", "modifier": "+7", "setting": "auto=yes", "combatant": "warg", "word": "zzyzx"}
PUNCTUATION = str.maketrans("", "", ",:() ")
FILLER = ("to", "new", "at", "of")
NAMES_ARE_PROSE = ("prep", "try", "feat", "deed", "rename", "buy", "train", "add")
"""In a description or a new name, another combatant's name is not a mistake."""


def scripts(rules):
    return split(IN_EVERY_GAME.replace("RULES", rules) + IN_A_DUNGEON + LINES[rules])


def outcome(read, script):
    """Return the last line's warnings, and everything else that can be seen, with how that line was read."""
    table = Table.start(read, seed=1)
    *earlier, last = script.split(";")
    for line in earlier:
        table.do(line)
    reading, said = LocalSeat(table).complete(last).reading, table.do(last)
    news, _, warnings = said.partition("Warning:")
    seat = LocalSeat(table)
    log = [line.text for entry in seat.log(0, seat.view().log_length) for line in entry.lines]
    return warnings, repr((table.state(), log, news, seat.view().dice, reading.replace("Warg", "<named>"))).lower()


@pytest.mark.parametrize("rules", SHEETS)
def test_every_command_has_a_line_here_which_plays_with_no_warning(rules):
    read = read_for(rules)
    assert [script for script in scripts(rules) if outcome(read(script), script)[0]] == []
    tried = {word for script in scripts(rules) for word in script.replace(";", " ").split()}
    verbs = {usage.split()[0] for usage, _ in LocalSeat(Table.start(read(""))).handbook().commands}
    assert verbs - tried - {"NAME:", *ONLY_TEXT, *ONLY_IN_A_REACTION} == set()


@pytest.mark.parametrize("rules", SHEETS)
@pytest.mark.parametrize("kind", STRAYS)
def test_a_stray_word_anywhere_is_refused_or_understood(rules, kind):
    read, stray, accepted = read_for(rules), STRAYS[kind], 0
    for script in scripts(rules):
        earlier, _, last = script.rpartition(";")
        words, plain = last.split(), outcome(read(script), script)[1]
        for place in range(1, len(words) + 1):
            line = " ".join((*words[:place], stray, *words[place:]))
            try:
                warnings, seen = outcome(read(script), f"{earlier};{line}")
            except Refused:
                continue
            accepted += 1
            assert "only part of" not in warnings
            assert seen != plain, f"`{stray}` is ignored in `{line}`"
            # Plain text shows up as it was typed, and changes nothing else.
            as_text = seen.replace(f" {stray}", "").replace(f"{stray} ", "")
            is_only_text = as_text.translate(PUNCTUATION) == plain.replace(f" {stray}", "").translate(PUNCTUATION)
            may_be_text = kind == "word" or (kind == "combatant" and words[0] in NAMES_ARE_PROSE)
            # These two commands keep a part of their line as text, which is read when it is played.
            may_be_text |= words[0] == "at" or "each turn" in last
            # What a readied action waits for is prose, and the app says that it cannot tell when that is.
            may_be_text |= "cannot tell when" in warnings
            assert may_be_text or not is_only_text, f"`{stray}` is silently only text in `{line}`"
    assert accepted >= 2


@pytest.mark.parametrize("rules", SHEETS)
def test_words_shuffled_from_all_the_lines_are_never_ignored(rules):
    """Taking any one word out of an accepted line changes what it does, unless the word is said twice or is filler."""
    read, rng, accepted = read_for(rules), random.Random(1), 0
    lines = [script for script in scripts(rules) if ";" not in script and not script.startswith(("odds", "force"))]
    for _ in range(400):
        script = rng.choice(lines)
        words = script.split()
        extra = rng.choice([word for line in lines if line.split()[0] == words[0] for word in line.split()])
        if extra in words or extra in FILLER:
            continue
        place = rng.randint(1, len(words))
        try:
            _, seen = outcome(read(script), " ".join((*words[:place], extra, *words[place:])))
        except Refused:
            continue
        accepted += 1
        assert seen != outcome(read(script), " ".join(words))[1], f"`{extra}` is ignored in {words}, at {place}"
    assert accepted >= 5


@pytest.mark.parametrize(
    ("line", "name", "expected"),
    [
        ("move sprint j1", "Asha", {"at": "j1"}),
        ("move towards the warg", "Asha", {"at": "h3"}),
        ("move run next to warg", "Asha", {"at": "h3"}),
        ("add Imp side=party x2 hidden", "Imp 2", {"side": "party", "hidden": True}),
        ("add 2 Imp at c3 body=4", "Imp 2", {"body": 4}),
        ("add x2 orc", "Orc 3", {"body": 3}),
        ("add Imp notes=runs after bram", "Imp", {"notes": "runs after bram"}),
        ("add new Day After Tomorrow", "Day After Tomorrow", {"side": "foes"}),
        ("add orc from fight.toml body=5 last", "Orc 2", {"body": 5, "destiny": 2}),
        ("side orc to party", "Orc", {"side": "party"}),
        ("rename orc To Wit", "To Wit", {"at": "b1"}),
        ("set orc speed 30 ft; orc: move h1", "Orc", {"at": "h1"}),
        (
            "condition orc dazed attack, check -1 body -2",
            "Orc",
            {"conditions": [{"name": "dazed", "effect": "−1 to attack and check, −2 to body", "duration": ""}]},
        ),
        (
            "condition the orc dazed until end of round",
            "Orc",
            {"conditions": [{"name": "dazed", "effect": "", "duration": "until the end of round 1"}]},
        ),
        (
            "condition asha grappled by Orc until end of next turn",
            "Asha",
            {
                "conditions": [
                    {"name": "grappled by Orc", "effect": "", "duration": "until the end of Asha's next turn"}
                ]
            },
        ),
    ],
)
def test_a_line_as_people_type_it_does_what_was_meant(line, name, expected):
    fight = Fight("", encounter("destiny"))
    assert [fight.table.do(one) for one in line.split(";")][-1] == ""
    assert {key: fight[name][key] for key in expected} == expected


@pytest.mark.parametrize(
    ("line", "order"),
    [
        ("add 2 orcs before bram", "Asha Orc2 Orc3 Bram Orc Warg"),
        ("add new Imp x2 after orc", "Asha Bram Orc Imp1 Imp2 Warg"),
        ("add new Imp first", "Imp Asha Bram Orc Warg"),
        ("add new Thief; add 2 thieves after bram", "Asha Bram Thief2 Thief3 Orc Warg Thief"),
    ],
)
def test_an_arrival_goes_where_the_gm_says(line, order):
    fight = Fight(f"next; {line}", encounter("destiny"))
    assert ([name.replace(" ", "") for name in fight.state["order"]], fight.state["turn"]) == (order.split(), "Bram")


@pytest.mark.parametrize(
    ("line", "pointed_out"),
    [
        ("move orc", "move nobody"),
        ("move c3 then sprint", "`then`"),
        ("move walk e1", "`walk`"),
        ("roll 1d20 vs 15", "`vs 15`"),
        ("roll 2d6 adv", "`adv`"),
        ("roll 2d6 fire + str", "`+`"),
        ("add new Imp hero", "`hero`"),
        ("add Imp side=party after nobody", "`after`"),
        ("add orc side=party", "someone new"),
        ("condition orc bra prone", "`bra`"),
        ("out orc for 2 rounds", "`rounds`"),
        ("set orc side party body 3", "`body`"),
        ("prep drop rope", "without `prep`"),
        ("attack orc melee ranged", "`melee` and `ranged`"),
        ("add orc; damage orc 2", "part of the name Orc 2"),
        ("next; amend 1 roll 1d6 for warg; roll 3", "`warg`"),
    ],
)
def test_what_could_mean_more_is_refused(line, pointed_out):
    earlier, _, last = line.partition("; ") if "; " in line else ("", "", line)
    Fight(earlier, encounter("destiny")).refuses(last, pointed_out)


@pytest.mark.parametrize(
    ("line", "notice"),
    [("set orc speed 30", "taken as 30 ft"), ("set orc max_health 2", "`health` is over `max_health`")],
)
def test_an_odd_value_is_set_with_a_notice(line, notice):
    assert notice in Fight("", encounter("destiny")).table.do(line)


def test_a_script_prints_warnings_by_line_on_standard_error_even_with_json():
    script = 'condition orc "hit for 1d6"\nnext\nset orc speed 30\nsay we are #1'
    result = affray("run", write(encounter("destiny")), "--script", "-", "--json", stdin=script)
    assert result.json["turn"] == "Bram"
    assert [line.partition(" is ")[0] for line in result.err.splitlines()] == [
        "line 3: warning: `speed` 30",
        "line 4: warning: `#1`",
    ]
