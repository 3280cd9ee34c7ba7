"""Maneuvers, reactions, large tokens and zones, by keys at 80 by 24."""

from affray import read_encounter
from tests.effects.test_reactions import WARD
from tests.support.app import playing
from tests.support.effects import play, scene, special
from tests.tui.test_builder import editing, go_to, saved

LEDGE = 'map = """\n' + "..........\n" * 2 + "....._....\n" + "..........\n" * 2 + '"""\n'


async def test_a_shove_takes_three_keys_and_shows_its_odds_and_where_they_would_land():
    fight = play("place asha d3", asha="str = 20", ground=LEDGE, dice="auto")
    async with playing(fight) as gm:
        await gm.press("j", "s")
        assert "falls at f3" in next(line for line in gm.lines if "Ogre" in line and "hit 100%" in line)
        await gm.press("enter")
    assert fight["Ogre"]["reason"] == "fell"


async def test_readying_takes_four_keys_and_the_shot_is_offered_when_an_enemy_comes():
    fight = play(dice="auto")
    async with playing(fight) as gm:
        await gm.press("j", "w", "enter", "enter")
        assert "readied" in gm.text
        await gm.burst(*":wolf 1: move b2", "enter")
        assert "Wolf 1 comes into Asha's reach. Does Asha react?" in gm.text
        await gm.press("enter")
    assert any(line.startswith("Asha attacks Wolf 1") for line in fight.log)


async def test_a_moves_path_shows_the_blow_that_it_draws_and_the_zone_that_it_crosses():
    fight = play("rule opportunity_attacks true; place asha d3; zone c1-c5 Flames: damage target 1")
    async with playing(fight) as gm:
        await gm.press("m", "left", "left")
        assert "draws Ogre's attack  ! crosses Flames" in gm.text
        assert "•" in gm.text


async def test_a_large_token_a_zone_an_aura_and_a_flyer_read_without_color():
    aura = special("Dread", when="always", area="burst 1", modifiers="-1")
    fight = play("zone a4-b5 Flames; wolf 1: rise", ogre=f"size = 2\n{aura}", wolf="flies = true")
    async with playing(fight, size=(130, 40)) as gm:
        assert all(words in gm.text for words in ("▒ Flames", "° Dread", "^ aloft"))
        top = next(y for y, line in enumerate(gm.lines) if " Og " in line and "[" in line)
        column = gm.lines[top].rindex("[", 0, gm.lines[top].index(" Og "))
        assert "[" in (gm.lines[top + 1][column], gm.lines[top - 1][column])


async def test_pools_and_the_reaction_are_on_the_sheet():
    fight = play(asha=WARD, ground="")
    async with playing(fight) as gm:
        assert "Slot 2/2; reaction ready" in gm.text
        await gm.burst(*":ogre: attack asha", "enter", *"12", "enter", "enter", *":set turn asha", "enter")
        assert "Slot 1/2; reaction used" in gm.text


async def test_the_builder_has_forms_for_size_a_pool_and_a_reaction():
    async with editing(scene()) as gm:
        await gm.burst(*["down"] * 4, "enter")
        await go_to(gm, "More")
        await gm.burst("enter")
        await go_to(gm, "Size")
        await gm.burst(*"large")
        await go_to(gm, "Pools")
        await gm.burst("enter", "a", *"legend", "enter", "3", "escape", "escape", "escape", "escape", "s")
    assert saved()["combatant"][-1]["pools"] == {"legend": {"most": 3}}
    assert read_encounter("fight.toml").combatants[-1].size == 2
