"""Any name that a file accepts works in every command, whatever word it begins with."""

import pytest

from affray import Refused, Table, read_encounter
from affray.seats.local import LocalSeat
from tests.support.commands import SHEETS, encounter
from tests.support.fights import LISTED, Fight, affray, write

SCRIPTS = [
    "{}: attack asha",
    "force {}: force attack warg",
    "{}: move c3",
    "attack {}",
    "attack; {}",
    "odds {}: attack asha",
    "odds attack {}",
    "move to {}",
    "next; amend 1 {}: attack asha",
    "damage {} 1; heal {} 1",
    "kill bram, {}; revive {} and bram",
    "condition {} dazed -1 until end of {}; clear {} dazed",
    "set {} speed 3; set turn {}",
    "order {} before asha; order bram after {}",
    "add {} x2",
    "add new Imp after {}",
    "side {} party; auto {} on; hide {}; reveal {}",
    "place {} c3; out {} bribed",
    "rename {} Grom",
    "seat guest sam {}",
    "remove {}",
]
KEYWORDS = "force target new from to the at after first turn round step on guest gm spectator same and sprint until"
ODD_NAMES = [
    "Mk: II",
    "Move: Two",
    "Bob, the Bold",
    'Bob "Ace" Smith',
    "Rat #7",
    "C# Golem",
    "A* Rat",
    "Agent 47",
    "Thing From Beyond",
    "Rat X2",
    "O'Neil",
    " ".join(f"Long{letter}" for letter in "abcdefghijklmnop"),
]


def names_for(rules):
    usages = LocalSeat(Table.start(read_encounter(write(encounter(rules))))).handbook().commands
    words = dict.fromkeys((*(usage.split()[0] for usage, _ in usages if usage[0].islower()), *KEYWORDS.split()))
    return [*(f"{word.title()} Rat" for word in words), *ODD_NAMES]


def outcomes(rules, name):
    """Yield each script with its result, from which the name is removed."""
    read = read_encounter(write(encounter(rules, {"Asha": "a1", "Bram": "a2", name: "b1", "Warg": "j5"})))
    for script in SCRIPTS:
        table = Table.start(read, seed=1)
        try:
            news = [table.do(line.replace("{}", name)) for line in script.split("; ")]
        except Refused as refusal:
            yield script, f"refused: {refusal}"
            continue
        state = table.state()
        combatants = [{**one, "name": "", "conditions": len(one["conditions"])} for one in state["combatants"]]
        turn, asked = state["order"].index(state["turn"]), bool(state["question"])
        yield script, (combatants, turn, asked, state["actions"], [said.replace(name, "") for said in news])


@pytest.mark.parametrize("rules", SHEETS)
def test_every_command_treats_any_name_as_it_does_a_plain_one(rules):
    plain = dict(outcomes(rules, "Plain Rat"))
    assert not any(isinstance(outcome, str) for outcome in plain.values())
    # The words that all rule sets share are tried under only one of them.
    names = names_for(rules) if rules == "bs" else [name for name in names_for(rules) if name not in names_for("bs")]
    wrong = [(name, script, got) for name in names for script, got in outcomes(rules, name) if got != plain[script]]
    assert not wrong, "\n".join(f"{name}: {script}: {str(got)[:90]}" for name, script, got in wrong)


@pytest.mark.parametrize("name", ["Move", "Undo", "Force", "Odds", "Party", "Turn", "On", "New"])
def test_a_whole_name_may_be_a_command_word(name):
    fight = Fight("", encounter("destiny", {"Asha": "a1", name: "b1"}), dice="auto")
    fight.do(f"{name}: move c3; set {name} body 5; auto {name}; add {name} x2")
    assert (fight[name]["at"], fight[name]["body"], fight[name]["auto"]) == ("c3", 5, True)
    assert fight.state["order"][-1] == f"{name} 3"


def test_a_colon_in_a_note_is_still_part_of_the_note():
    fight = Fight("note todo: check the door; move left: attack from behind")
    assert fight.log[-2:] == ["GM's note: todo: check the door", "Kira moves: left: attack from behind"]


GUARDS = LISTED + "".join(f'[[combatant]]\nname = "{name}"\n' for name in ("Guard", "Brother Aldo", "C# Golem"))


def test_a_later_word_names_someone_if_only_they_have_it():
    fight = Fight("add new Sister Aldona; kill golem; flee aldona", GUARDS)
    assert (fight["C# Golem"]["state"], fight["Sister Aldona"]["state"]) == ("dead", "out")
    fight.refuses("kill aldo", "fits several").do("remove sister; attack aldo; cancel; attack; aldo")
    assert fight.question["options"] == ["blunt", "pierce", "slash", "energy"]


def test_a_number_sign_in_a_script_belongs_to_a_name_or_else_starts_a_comment():
    script = "add guard # one more\nkill guard #2 # the second\nflee c# golem #gone"
    result = affray("run", write(GUARDS), "--script", "-", "--json", stdin=script)
    assert ({one["name"]: one["state"] for one in result.json["combatants"]}, result.err) == (
        {"Guard": "up", "Guard 2": "dead", "Brother Aldo": "up", "C# Golem": "out"},
        "",
    )


@pytest.mark.parametrize("line", ["bandit*: attack kira", "bandit1, bandit2: prep", "attack bandit*"])
def test_a_group_where_one_is_wanted_is_refused_for_that_reason(line):
    Fight().refuses(line, "names 2 combatants, and only")
