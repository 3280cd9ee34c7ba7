"""How many of each foe in the bundled bestiary are an even match for the heroes of its game's first fight."""

from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from affray import read_encounter
from affray.base.paths import bundled_encounters
from affray.encounter.bestiary import bundled_picks
from affray.encounter.party import party_in
from affray.encounter.reader import read_for_party
from affray.forecast.simulation import Scenario, simulate

FIRST_FIGHTS = {"grit": "old-bridge", "destiny": "skyport", "bs": "pawnshop", "d20": "toll-house"}
FIGHTS = 200


def even_match(rules: str, foe: str) -> float:
    """Return how many of the foe would beat the party half of the time. It lies between two whole numbers."""
    party, path = party_in(read_encounter(bundled_encounters()[FIRST_FIGHTS[rules]])), Path(f"{rules} {foe}.toml")
    count, before, share = 0, 1.0, 1.0
    while share >= 0.5:
        count += 1
        path.write_text(f'rules = "{rules}"\n[[combatant]]\nname = "{foe}"\nfrom = "bestiary"\ncount = {count}')
        fights = simulate(Scenario.of_encounter(read_for_party(path, party)), 1, range(FIGHTS))
        # A count that the party beats every time at first is far from even.
        tally = next(one for one in fights if one.fights == FIGHTS or one.wins["party"] == one.fights == 20)
        before, share = share, tally.wins["party"] / tally.fights
    return count - (0.5 - share) / (before - share)


def main() -> None:
    with ProcessPoolExecutor() as pool:
        for rules in FIRST_FIGHTS:
            foes = [one.name for one in bundled_picks(rules)]
            matches = pool.map(even_match, [rules] * len(foes), foes)
            print(f"{rules}: {', '.join(f'{foe} {count:.1f}' for foe, count in zip(foes, matches, strict=True))}")
