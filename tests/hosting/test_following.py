"""Every screen follows a shared table from fight to fight, and back."""

import pytest

from affray import AffrayError
from tests.support.evening import gate
from tests.support.hosts import ConnectedSeat, home, serve  # noqa: F401 (home is a fixture)

pytestmark = pytest.mark.usefixtures("tables")


def heard(client):
    return " ".join(line.text for entry in client.seat.log(0, client.view.log_length) for line in entry.lines)


def test_screens_follow_their_heroes_and_a_namesake_learns_no_old_whisper():
    serve(gate())
    with ConnectedSeat() as gm:
        gm.do("seat guest sam asha; add Zed hero=yes; whisper zed Psst; kill zed")
        with ConnectedSeat("sam") as sam, ConnectedSeat(as_="bram") as second:
            gm.do("then; kill asha; damage troll 1")
            assert (sam.view.title, second.view.own) == ("Hall", ("Bram",))
            sam.do('propose {name = "Zed"}')
            gm.do("accept")
            assert sam.view.own == ("Zed",)
            gm.do("previous")
            assert (sam.view.title, sam.view.own, "Psst" in heard(sam)) == ("Gate", ("Asha",), False)
            sam.do("say Why are we back?")
            assert gm.seat.handover("").returns
            gm.do("then")
            assert (sam.view.own, "Troll takes 1" in heard(sam)) == (("Zed",), True)
            for call in (sam.seat.next_fights, lambda: sam.seat.handover("hall.toml")):
                with pytest.raises(AffrayError, match="Only the GM"):
                    call()
