"""Position and reactions on a phone."""

from tests.effects.test_reactions import WARD
from tests.support.effects import scene, special
from tests.support.hosts import ConnectedSeat, serve, until
from tests.support.web import invite


def test_a_player_reacts_and_shoves_by_tapping_and_sees_what_is_large_aloft_and_burning(visit):
    aura = special("Dread", when="always", area="burst 1", modifiers="-1 check")
    serve(scene(asha=f"str = 20\n{WARD}", ogre=f"size = 2\n{aura}", wolf="flies = true\naloft = true"), web=0)
    phone = visit(invite("sam", "Asha"))
    with ConnectedSeat() as gm:
        gm.do("place asha d3; zone a4-b5 Flames for 2 rounds: damage target 1; ogre: attack asha; roll 12")
        phone.sees("Does Asha react?")
        phone.shoot("reaction")
        phone.tap("Ward")
        phone.sees("missed after all", "#latest")
        counts = [phone.page.locator(f"#ground {one}").count() for one in (".lingering", ".aura", ".wings")]
        assert counts == [1, 1, 2]
        ogre, asha = (phone.page.locator(f'[data-name="{one}"] .body').bounding_box() for one in ("Ogre", "Asha"))
        assert round(ogre["width"] / asha["width"]) == 2
        gm.do("dice auto")
        phone.tap("Maneuver", "Shove")
        phone.sees("lands at f3")
        phone.shoot("shove")
        phone.tap_square("f4")
        until(lambda: gm.view.combatants[-1].at == "f3")
