"""`affray odds`, which prints the exact odds of an action."""

from argparse import Namespace

from msgspec.structs import replace

from affray.cli.printing import print_json, print_lines, warn
from affray.commands.lines import head_of
from affray.commands.odds import command_odds
from affray.commands.wording import plain_line
from affray.fight.state import Encounter, Fight
from affray.frontend.opening import read_file
from affray.history.tree import History
from affray.ruleset.registry import load_rules, read_only_play
from affray.table.table import Table, checked_line, history_of
from affray.views.odds import odds_json, odds_report

_WORK_LIMIT = 5_000_000
"""The most work that may go into one answer, in the units of `fight/odds.py`."""
_SET_UPS = 8
"""How many seeds are tried, to see what in the set-up depends on the dice."""


def odds(arguments: Namespace) -> int:
    line = checked_line(" ".join(arguments.command))
    loaded = read_file(arguments.file, warn, arguments.party)
    if isinstance(loaded, History) and loaded.fight_without_open_action.is_set_up:
        fight, sheets_known = loaded.fight_without_open_action, True
    else:
        fight, sheets_known = _starting_fight(loaded.header.encounter if isinstance(loaded, History) else loaded)
    line = plain_line(line, read_only_play(fight))
    found, rules = command_odds(fight, line, _WORK_LIMIT), load_rules(fight.rules)
    if not sheets_known:
        # The chance to fell someone is unknown while their health is still to be rolled.
        found = replace(found, rows={key: replace(row, fells=row.fells * 0) for key, row in found.rows.items()})
    parsed = head_of(line, rules)
    if arguments.json:
        print_json(odds_json(found, parsed.verb, bool(rules.defenses)))
    else:
        print_lines([f"{found.actor}: {parsed.verb} {parsed.rest}".rstrip(), *odds_report(found, parsed.verb)])
    return 0


def _starting_fight(encounter: Encounter) -> tuple[Fight, bool]:
    """Return the fight as it starts, and whether its sheets are the same every time.

    If dice decide who goes first, the turn is given to the first combatant in the file who is up.
    """
    starts = [history_of(Table.start(encounter, seed=seed)).head.fight for seed in range(_SET_UPS)]
    fight = starts[0]
    if any(other.turn != fight.turn for other in starts):
        fight = replace(fight, turn=next(who for who, one in enumerate(fight.combatants) if one.state == "up"))
    sheets = [[one.sheet for one in start.combatants] for start in starts]
    return fight, all(others == sheets[0] for others in sheets)
