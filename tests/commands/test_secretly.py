"""A command that is typed with `secretly` shows the players nothing, or else it is refused."""

import pytest

from affray import Refused, Table
from affray.seats.local import LocalSeat
from tests.support.commands import IN_A_DUNGEON, IN_EVERY_GAME, LINES, ONLY_IN_A_REACTION, SHEETS, read_for, split
from tests.support.effects import play, special
from tests.support.fights import Fight
from tests.support.players import all_given_to, seat_of

TEXT = "say hello | orc: say hello | whisper orc psst | note hm | remind hm | add wolf from bestiary | party: roll 1d6"
D20 = "attack orc | check wis dc 10 | party: check dex dc 10 | try leap: dex | temp bram 3"
D20 += " | give bram weapon | take bram weapon | bram: drop weapon; loot axe"
NOT_IN_THE_FIGHT = {"accept", "decline", "allow", "deny", "party", "keep", "NAME:", *ONLY_IN_A_REACTION}


def scripts(rules):
    return split("\n".join((IN_EVERY_GAME.replace("RULES", rules), IN_A_DUNGEON, LINES.get(rules, D20), TEXT)))


@pytest.mark.parametrize("rules", ["grit", "destiny", "bs", "d20"])
def test_every_command_with_secretly_is_secret_or_refused(rules, monkeypatch):
    monkeypatch.setitem(SHEETS, "d20", 'hp = 20\nweapon = { name = "Axe", damage = "1d6" }\n')
    read, played = read_for(rules), set()
    verbs = {usage.split()[0] for usage, _ in LocalSeat(Table.start(read(""))).handbook().commands}
    assert verbs - NOT_IN_THE_FIGHT <= {word for script in scripts(rules) for word in script.replace(";", " ").split()}
    for script in scripts(rules):
        *earlier, last = script.split(";")
        words = last.split()
        for place in {len(words), 2 if words[0].endswith(":") else 1}:
            fight = Fight.__new__(Fight)
            fight.table = Table.start(read(script), seed=1)
            for line in earlier:
                fight.table.do(line)
            before, line = all_given_to(seat_of(fight, 0)), " ".join((*words[:place], "secretly", *words[place:]))
            try:
                fight.table.do(line)
            except Refused:
                continue
            played.add(words[0])
            assert all_given_to(seat_of(fight, 0)) == before, line
    assert played >= {"condition", "status", "check", "roll", "try", "whisper", "note"}


@pytest.mark.parametrize(
    "words", ["poisoned secretly", "secretly poisoned", "poisoned (secretly) for 2 rounds", "poisoned, in secret"]
)
def test_secretly_is_no_part_of_a_conditions_name(words):
    fight = play(f"condition asha {words}")
    assert [one["name"] for one in fight["Asha"]["conditions"]] == ["poisoned"]
    assert fight.table.state(player="asha")["combatants"][0]["conditions"] == []


def test_the_word_stays_text_in_quotes_in_notes_and_inside_a_sentence():
    fight = play('say He secretly hopes so; set ogre notes is secretly kind; condition ogre "secretly kind"')
    assert "He secretly hopes so" in fight.log
    assert (fight["Ogre"]["notes"], fight["Ogre"]["conditions"][0]["name"]) == ("is secretly kind", "secretly kind")


def test_an_effects_line_can_be_secret_too():
    fight = play("use trick bram", asha=special(do="condition target xyzzy secretly"))
    assert (fight["Bram"]["conditions"][0]["name"], b"yzzy" in all_given_to(seat_of(fight, 0))) == ("xyzzy", False)
