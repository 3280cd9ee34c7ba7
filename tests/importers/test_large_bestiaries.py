"""A bestiary of more than an encounter may hold, of which only the part that is needed is read."""

import json

import pytest

from affray import AffrayError, read_encounter
from affray.base.paths import own_bestiary
from affray.frontend.picks import foes_to_pick, search
from tests.importers.test_monsters import V1, entries, imported
from tests.support.fights import Fight, write

FIGHT = 'rules = "5e"\n[[combatant]]\nname = "Asha"\nhero = true\n'
TRICK = {"[[combatant]]": "The heron can breathe air and fog."}


@pytest.fixture
def bestiary():
    padding = "# " + "x" * 1500
    tables = (
        f'[[combatant]]\nname = "Imp no{n}"\nhp = {n}\ntype = "tiny fiend"\nchallenge = {n % 5}\n{padding}\n'
        for n in range(1, 800)
    )
    more = '[[combatant]]\nname = "Elder"\nlike = "Imp no7"\nconditions = ["sooty"]\n'
    more += '[[combatant]]\nname = "Odd"\nhp = -4\n'
    own_bestiary("5e").parent.mkdir(parents=True, exist_ok=True)
    own_bestiary("5e").write_text(f'rules = "5e"\n{"".join(tables)}{more}[condition.sooty]\nmodifiers = "-1"\n')
    return own_bestiary("5e")


def taken(name):
    return read_encounter(write(f'{FIGHT}[[combatant]]\nname = "{name}"\nfrom = "my-bestiary"\n')).combatants[1]


def test_a_combatant_is_taken_with_all_that_they_need_and_a_mistake_keeps_its_line(bestiary):
    assert taken("Elder").sheet.hp == 7
    assert "sooty" in [one.name for one in read_encounter("fight.toml").definitions]
    with pytest.raises(AffrayError, match=f":{bestiary.read_text().splitlines().index('hp = -4') + 1}: "):
        taken("Odd")
    with pytest.raises(AffrayError, match="did you mean `Elder`"):
        taken("Eldre")


def test_more_can_be_kept_in_it_and_added_to_a_fight(bestiary):
    before = bestiary.read_bytes()
    assert "1 monster added" in imported(json.dumps(V1 | {"special_abilities": entries(TRICK)}), "--keep").err
    fight = Fight("add 2 rime herons from my-bestiary; keep asha", FIGHT, dice="auto")
    assert (fight["Rime Heron 2"]["hp"], taken("Rime Heron").sheet.ac) == (45, 13)
    assert bestiary.read_bytes().startswith(before)


def test_it_is_searched_by_name_type_and_challenge(bestiary, tmp_path):
    foes = foes_to_pick("5e", tmp_path)

    def found(typed):
        return [one.name for one in search(foes, typed) if one.source == "my-bestiary"]

    assert (found("elder"), found("no79 cr 4"), len(found("fiends cr 1-2"))) == (
        ["Elder"],
        ["Imp no79", "Imp no794", "Imp no799"],
        320,
    )
    assert search(foes, "elder")[0].combatants[0].sheet.health == 7
