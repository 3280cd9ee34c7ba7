"""`affray odds`."""

from argparse import Namespace

from msgspec.structs import replace

from affray.cli.printing import print_json, print_lines, warn
from affray.commands.actor_names import with_actor_quoted
from affray.commands.dispatch import parse
from affray.commands.reckoning import reckon
from affray.fight.state import Encounter, Fight
from affray.lobby import read_file
from affray.log.history import History
from affray.rules import glance, load_rules
from affray.table import Table, checked_line, history_of
from affray.views.odds import reckoning_json, reckoning_text

_WORK = 5_000_000
_SET_UPS = 8


def odds(arguments: Namespace) -> int:
    line = checked_line(" ".join(arguments.command))
    read = read_file(arguments.file, warn)
    if isinstance(read, History) and read.settled.round:
        fight, sheets_known = read.settled, True
    else:
        fight, sheets_known = _opening(read.header.encounter if isinstance(read, History) else read)
    line = with_actor_quoted(line, glance(fight))
    reckoning, rules = reckon(fight, line, _WORK), load_rules(fight.rules)
    if not sheets_known:
        reckoning = replace(
            reckoning, rows={key: replace(row, fells=row.fells * 0) for key, row in reckoning.rows.items()}
        )
    parsed = parse(line, rules)
    if arguments.json:
        print_json(reckoning_json(reckoning, parsed.verb, bool(rules.defenses)))
    else:
        print_lines(
            [f"{reckoning.actor}: {parsed.verb} {parsed.rest}".rstrip(), *reckoning_text(reckoning, parsed.verb)]
        )
    return 0


def _opening(encounter: Encounter) -> tuple[Fight, bool]:
    """The fight as it starts, and whether its sheets are the same every time.

    Where dice decide who goes first, the file's first who is up stands in.
    """
    starts = [history_of(Table.start(encounter, seed=seed)).head.fight for seed in range(_SET_UPS)]
    fight = starts[0]
    if any(other.turn != fight.turn for other in starts):
        fight = replace(fight, turn=next(who for who, one in enumerate(fight.combatants) if one.state == "up"))
    sheets = [[one.sheet for one in start.combatants] for start in starts]
    return fight, all(others == sheets[0] for others in sheets)
