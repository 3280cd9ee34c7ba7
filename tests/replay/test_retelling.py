"""The short recap, and the export of a whole campaign."""

import csv
import io
import re

from tests.support.evening import evening
from tests.support.fights import LISTED, Fight, affray

PLAYED = "add Spy hidden body=1; whisper bram Psst; damage asha 1; kill wolf; rename bram Grey; then; damage asha 9"


def played():
    evening(PLAYED, save="kept/a.jsonl").table.close()


def test_the_recap_tells_each_fight_with_no_bookkeeping_and_no_secret():
    played()
    assert affray("export", "last", "--campaign", "--recap", "--as", "spectator").out == (
        "**Gate**\nThe party won in 1 round.\n"
        "- Round 1: Wolf dies. That was the fight's biggest swing.\n\n"
        "Asha took 1 damage. Grey was not hurt. Foes: 1 dead.\n\n"
        "**Hall**\n1 round so far.\n"
        "- Round 1: Asha falls unconscious. That was the fight's biggest swing.\n\n"
        "Asha took 9 damage and ended unconscious. Grey was not hurt. Foes: 1 still up.\n"
    )


def test_a_campaign_is_one_page_in_every_format_and_follows_a_renamed_hero():
    played()

    def exported(form, *flags):
        return affray("export", "last", "--campaign", "--format", form, *flags)

    assert ("Psst" in exported("md", "--as", "grey").out, "Psst" in exported("md", "--as", "asha").out) == (True, False)
    assert [one["title"] for one in exported("json").json["fights"]] == ["Gate", "Hall"]
    assert {row["fight"] for row in csv.DictReader(io.StringIO(exported("csv").out[1:]))} == {"1", "2"}
    page = exported("html").out
    ids = re.findall(r' id="(\w+)"', page)
    assert (page.count("<h1>"), page.count("<html"), len(ids)) == (2, 1, len(set(ids)))
    assert set(re.findall(r'href="#(\w+)"', page)) <= set(ids)
    assert "Psst" not in exported("html", "--recap").out


def test_the_recap_of_a_huge_fight_fits_a_chat_message_and_its_names_stay_text():
    crowd = (
        f'[[combatant]]\nname = "@all *{"x" * 150}"\ncount = 60\nhero = true\n[[combatant]]\nname = "Rat"\ncount = 60\n'
    )
    Fight("damage party 1; kill foes", LISTED + crowd, save="a.jsonl").table.close()
    recap = affray("export", "a.jsonl", "--recap").out
    assert (len(recap) <= 2000, "@all" in recap, "\\*x" in recap, "more." in recap) == (True, False, True, True)


def test_a_shifted_wound_is_told_as_harm():
    blow = "force brute: attack kira; roll 1; none; shift {}; roll 1"
    Fight(f"{blow.format('wits')}; {blow.format('deft')}", save="a.jsonl")
    assert "Kira took 2 damage" in affray("export", "a.jsonl", "--recap").out
    assert affray("export", "a.jsonl", "--format", "json").json["recap"]["combatants"][1]["dealt"] == 2


def test_only_someone_who_is_whole_is_said_not_to_be_hurt():
    evening("set asha health 3", save="a.jsonl")
    assert "Asha ended hurt. Bram was not hurt." in affray("export", "a.jsonl", "--recap").out


def test_a_round_is_headed_once_when_the_hidden_are_revealed_at_its_end():
    ana, rats = '[[combatant]]\nname = "Ana"\nhero = true\n', '[[combatant]]\nname = "Rat"\ncount = 2\nhidden = true\n'
    Fight("next; say Squeak; reveal rat*; next; next; say Again", LISTED + ana + rats, save="a.jsonl")
    assert affray("export", "a.jsonl").out.count("## Round 2") == 1


def test_the_story_has_the_stunt_the_talk_the_rare_roll_the_fall_the_rescue_and_the_loot():
    script = (
        "asha: say Mind the step; asha: try swing on the rope : dex dc 10; roll 20; damage bram 9; heal bram 3;"
        " kill wolf; end; camp; asha: loot collar"
    )
    evening(script, "d20", save="a.jsonl")
    story = affray("export", "a.jsonl", "--recap").out
    wanted = ("“Mind the step.”", "swing on the rope", "1 time in 20", "Bram falls", "Bram comes", "collar")
    assert [words for words in wanted if words not in story] == []


def test_the_turning_point_is_the_forecasts_biggest_swing_and_not_the_first_fall():
    def fighter(name, keys):
        return f'[[combatant]]\nname = "{name}"\n{keys}\n'

    sides = fighter("Ana", 'hero = true\nhp = 20\nweapon = {name = "Axe", bonus = 9, damage = "6"}')
    sides += fighter("Rat", "hp = 1") + fighter("Ogre", 'hp = 90\nweapon = {name = "Log", bonus = 9, damage = "15"}')
    Fight("kill rat; damage ogre 89; damage ogre 1", f'rules = "d20"\n{LISTED}{sides}', save="a.jsonl")
    recap = affray("export", "a.jsonl", "--format", "json").json["recap"]
    assert (recap["turning_point"]["action"], recap["swing"][0] < 0.1, recap["swing"][1] > 0.9) == (2, True, True)
    assert "from almost none to all but certain" in affray("export", "a.jsonl", "--recap").out


def test_a_replay_file_is_the_same_whatever_the_secrets_and_a_name_cannot_break_out_of_it():
    pages = []
    for name, secrets in (("a", ""), ("b", "add Spy hidden body=1; whisper bram Psst; ")):
        evening(
            f"{secrets}say </script><b>$data$; kill wolf; then; damage asha 1", save=f"{name}/a.jsonl"
        ).table.close()
        pages.append(affray("export", "last", "--campaign", "--format", "replay").out)
    assert (pages[0] == pages[1], pages[0].count("</script>")) == (True, 2)
    assert "no more" in affray("export", "last", "--format", "replay", "--as", "gm").err


def test_a_rout_is_told_and_many_falls_are_counted():
    evening("damage asha 9; heal asha 1; " * 4 + "damage asha 1; flee wolf", "d20", save="a.jsonl")
    story = affray("export", "a.jsonl", "--recap").out
    assert ("fell 5 times" in story, "comes round" in story) == (True, False)


def test_treasure_for_five_heroes_names_them_all():
    heroes = '[[combatant]]\nname = "Scout"\nhero = true\nveteran = true\ncount = 5\n'
    Fight("camp; gain party 2d6 gold", heroes, dice="auto", save="a.jsonl").table.close()
    assert "Scout 5 gains" in affray("export", "a.jsonl", "--recap").out
