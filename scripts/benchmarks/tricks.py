"""The autopilot in fights that punish poor play, and beside a scripted line in those that only one trick wins."""

from tests.support.good_lines import LINES, scripted_wins
from tests.support.tactics import FIGHTS, party_wins


def main() -> None:
    for name in ("archer", "doorway", "duel"):
        print(f"{name}: {party_wins(FIGHTS / f'{name}.toml', 2000):.0%}")
    for name in LINES:
        good, plain = (scripted_wins(name, 1000, is_clever) for is_clever in (True, False))
        print(f"{name}: {party_wins(FIGHTS / f'{name}.toml', 1000):.0%}; the script {good:.0%}, or {plain:.0%} without")
