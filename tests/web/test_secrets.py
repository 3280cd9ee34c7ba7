"""Two tables that differ only in secrets send a browser the same bytes."""

import random

import pytest

from affray import Refused
from tests.support.evening import GAMES
from tests.support.fights import LISTED
from tests.support.hosts import ConnectedSeat, serve
from tests.support.players import PROBES, SECRETS
from tests.support.web import PageWire, invite


def encounter(rules, has_secrets):
    health = {"bs": "hp = 30\n", "d20": "hp = 30\n", "destiny": "health = 30\n"}.get(rules, "")

    def combatant(name, at, keys=""):
        return f'[[combatant]]\nname = "{name}"\nat = "{at}"\n{health}{keys}'

    burst = 'special = [{ name = "Flash", area = "burst 1", range = 4, do = "condition target dazzled" }]\n'
    secrets = SECRETS[rules][0] + 'notes = "Lies"\ntemperament = "holds post"\n'
    event = '[[event]]\nname = "Flood"\nwhen = "round 90"\ndo = "say Water"\n'
    return (
        f'title = "Hall"\nrules = "{rules}"\nnotes = "{"The spy lies" * has_secrets}"\n'
        f'map = """\n......\n..~...\n......\n"""\n{LISTED}'
        + combatant("Asha", "a1", f"hero = true\n{burst}")
        + combatant("Wolf", "b1")
        + combatant("Bram", "a2", "hero = true\n")
        + combatant("Spy", "f1", secrets * has_secrets)
        + (combatant("Lurker", "f3", f"hidden = true\n{SECRETS[rules][0]}") + event) * has_secrets
    )


def next_step(rng, view, asked):
    """Return a line, and whether it is the player's to send. `asked` is the GM's question."""
    if question := view["question"]:
        faces = " ".join(str(rng.randint(1, sides)) for sides in question["dice"])
        return (
            f"roll {faces}" if faces else rng.choice([*(one["answer"] for one in question["options"]), "lurker"])
        ), True
    if asked:
        return (
            f"roll {' '.join(str(rng.randint(1, sides)) for sides in asked.dice)}" if asked.dice else "cancel"
        ), False
    if view["turn"] == "Asha":
        return rng.choice(["attack", "attack", "move", "use flash", "next", "next", rng.choice(PROBES)]), True
    return (rng.choice(["next", "force attack asha"]) if view["turn"] == "Wolf" else "next"), False


@pytest.mark.parametrize("rules", GAMES)
def test_two_tables_that_differ_only_in_secrets_send_a_browser_the_same_bytes(rules):
    for name, has_secrets in (("a", False), ("b", True)):
        serve(encounter(rules, has_secrets), f"{name}.jsonl", seed=int(has_secrets), web=0)
    players, spectators = (
        [PageWire(invite(*guest, name)) for name in "ab"] for guest in (("sam", "Asha"), ("tv", "spectator"))
    )
    rng = random.Random(1)
    with ConnectedSeat(name="a") as plain, ConnectedSeat(name="b") as secretive:
        for _ in range(40):
            view, *_ = [page.view for page in (*players, *spectators)]
            answers = [one["answer"] for one in view["question"]["options"][:4]] if view["question"] else []
            line, is_the_players = next_step(rng, view, plain.view.question)
            typed = rng.choice(["attack ", "whisper ", "take spy ", "move to "])
            for page in players:
                page.call("advice", answers), page.call("complete", typed), page.call("log", 0, 99)
                if is_the_players:
                    page.send(line)
            while not is_the_players and secretive.view.turn == "Lurker":
                secretive.do("next")
            for gm in () if is_the_players else (plain, secretive):
                try:
                    gm.do(line)
                except Refused:
                    gm.do("next")
            for page in (*players, *spectators):
                page.call("log", 0, 0)
            if not secretive.view.question:
                secretive.do(rng.choice([SECRETS[rules][1], "whisper bram psst", "secret roll d20"]))
                if secretive.view.question:
                    secretive.do("roll 7")
    for one, other in (players, spectators):
        assert one.received == other.received
        assert one.update["view"]["log_length"] > 10
