"""A player's seat, and ways to look for the GM's secrets from it."""

from msgspec import json

from affray.history.records import Player
from affray.seats.player import PlayerSeat
from affray.views.past import Viewpoint


def seat_of(fight, *own):
    return PlayerSeat(fight.table, Player("sam", own))


SECRETS = {
    "grit": ('wits = "d4"\n', "note hm"),
    "destiny": ("mind = 5\n", "note hm"),
    "d20": ('wis = 4\nimmune = ["moonlight"]\nweapon = { name = "Garrote", damage = "1d4" }\n', "note hm"),
    "5e": ('saves = { wis = 4 }\nby_hand = ["Hex. It is unseen."]\nimmune = ["moonlight"]\n', "note hm"),
    "bs": (
        "charisma = 17\nkarma = 4\nskills = { poisons = 3 }\npowers = { hex = 1 }\nitems = ['map']\n",
        "paragon * 1",
    ),
}
PROBES = [
    "attack lurker",
    "attack lurk",
    "aid l",
    "lurker: check",
    "check strength poison",
    "use hex",
    "move to lurker",
    "stepin lurker",
]


def all_given_to(seat):
    view, source = seat.view(), seat.source()
    typed = [seat.complete(text) for text in ("", "use ", "special ", "attack ", "give bram ", "secret ")]
    answers = [option.answer for option in view.question.options] if view.question else []
    given = (view, seat.log(0, view.log_length), seat.handbook(), typed, seat.advice(answers[:4]))
    return json.encode((given, source.timeline(Viewpoint()), source.recap(Viewpoint())))
