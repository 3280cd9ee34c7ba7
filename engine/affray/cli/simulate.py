"""`affray simulate`, which plays a fight many times and reports how deadly it is."""

import secrets
import shutil
import sys
import textwrap
from argparse import Namespace
from pathlib import Path

from msgspec.structs import replace

from affray.base import limits
from affray.base.errors import AffrayError
from affray.base.paths import for_a_shell, new_save_path
from affray.base.text import clean
from affray.cli.printing import print_json, print_lines, warn
from affray.fight.state import Encounter
from affray.forecast.campaign import campaign_json, campaign_tables, campaign_verdicts, later_fights
from affray.forecast.report import forecast_json, forecast_view
from affray.forecast.simulation import Scenario
from affray.forecast.workers import Forecast
from affray.frontend.opening import read_file
from affray.history.tree import Action, History, action_at
from affray.table.campaign import Mover
from affray.table.router import Router
from affray.table.sitting import Sitting
from affray.table.table import Table, checked_line, history_of
from affray.table.typical import typical_fight


def simulate(arguments: Namespace) -> int:
    if arguments.save and not arguments.keep:
        arguments.usage_error("--save is where a typical fight is written; add --keep win or --keep loss")
    if arguments.campaign and (arguments.vs or arguments.why or arguments.keep):
        arguments.usage_error("--vs, --why and --keep are for one fight; leave out --campaign")
    if arguments.keep and (arguments.vs or arguments.ruthless):
        arguments.usage_error("--keep plays the fight as it stands; leave out --vs and --ruthless")
    loaded = read_file(arguments.file, warn, arguments.party)
    start: Encounter | tuple[History, Action]
    if isinstance(loaded, History):
        start = loaded, loaded.head if arguments.at is None else action_at(loaded.actions, arguments.at)
        scenario = Scenario.of_action(*start)
    elif arguments.at is not None:
        raise AffrayError("--at picks a moment in a save, and this is an encounter; leave it out")
    else:
        start, scenario = loaded, Scenario.of_encounter(loaded)
    seed = secrets.randbits(32) if arguments.seed is None else arguments.seed
    scenario = replace(scenario, ruthless=arguments.ruthless)
    if arguments.campaign:
        first = loaded.header.encounter if isinstance(loaded, History) else loaded
        return _simulate_campaign(first, scenario, seed, arguments)
    if scenario.fight.in_camp:
        raise AffrayError("The party is in camp; forecast what follows with --campaign, or give a fight and --party")
    if len(scenario.sides) < 2:
        fix = "give someone `hero = true` or a `side`, or add --party FILE"
        raise AffrayError(f"{clean(arguments.file)}: a fight needs two sides; {fix}")
    if scenario.fight.ended:
        warn("The GM ended this fight; the forecast continues it anyway")
    versus = _checked(arguments.vs, loaded, scenario) if arguments.vs else ""
    forecast = Forecast(scenario, arguments.fights, seed, arguments.jobs, versus=versus, explains=arguments.why)
    interrupted = _wait_for(forecast)
    if interrupted:
        warn(f"Stopped after {forecast.tally.fights:,} of {forecast.fights:,} fights")
    try:
        if arguments.keep and not interrupted:
            _keep(start, seed, arguments)
    finally:
        if arguments.json:
            print_json(forecast_json(forecast, seed))
        else:
            _print_report(forecast, seed)
    return 130 if interrupted else 0


def _checked(command: str, loaded: Encounter | History, scenario: Scenario) -> str:
    history = loaded if isinstance(loaded, History) else history_of(Table.start(loaded))
    return Router(Sitting(history, None), Mover(), True).what_if(checked_line(command), scenario.sample)


def _keep(start: Encounter | tuple[History, Action], seed: int, arguments: Namespace) -> None:
    title = (start if isinstance(start, Encounter) else start[0].header.encounter).title
    path = Path(arguments.save) if arguments.save else new_save_path(title)
    with typical_fight(
        start, arguments.keep == "win", seed, new_save_path(title, path) if path.is_dir() else path
    ) as table:
        warn(f"To watch a typical {arguments.keep}: affray replay {for_a_shell(table.path or path)}")


def _simulate_campaign(first: Encounter, scenario: Scenario, seed: int, arguments: Namespace) -> int:
    later, tallies, interrupted = later_fights(first, scenario, warn), [], False
    for rests in (False, True):
        if not interrupted:
            forecast = Forecast(
                replace(scenario, later=later, rests=rests),
                arguments.fights or limits.CAMPAIGN_FIGHTS,
                seed,
                arguments.jobs,
            )
            interrupted = _wait_for(forecast)
            tallies += [forecast.tally] if forecast.tally.fights else []
    titles = [one.title for one in (first, *later)]
    if interrupted:
        warn("Stopped before every evening was played")
    if arguments.json:
        print_json(campaign_json(titles, tallies, seed))
    elif tallies:
        footer = (
            f"{tallies[0].fights:,} evenings each way, seed {seed}. ± is a 95% margin. The party breaks when it "
            "fails to win. It takes no loot, and between fights it does nothing but rest."
        )
        print_lines(line for verdict in campaign_verdicts(titles, tallies) for line in textwrap.wrap(verdict, _width()))
        print_lines([*campaign_tables(titles, tallies), "", *textwrap.wrap(footer, _width())])
    return 130 if interrupted else 0


def _width() -> int:
    return min(shutil.get_terminal_size().columns, 100) - 1


def _wait_for(forecast: Forecast) -> bool:
    """Wait for the forecast to finish, showing its progress on a terminal. Return whether Ctrl-C stopped it."""
    show_progress = sys.stderr.isatty()
    try:
        while forecast.running:
            forecast.collect(0.1)
            if show_progress:
                print(f"\r{forecast.tally.fights:,} of {forecast.fights:,} fights", end="", file=sys.stderr, flush=True)
    except KeyboardInterrupt:
        return True
    finally:
        forecast.stop()
        if show_progress:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
    return False


def _print_report(forecast: Forecast, seed: int) -> None:
    view, width = forecast_view(forecast), _width()
    print_lines(textwrap.wrap(view.verdict or view.headline, width))
    for table in view.tables:
        print_lines(["", table.title, *(f"  {line}" for line in table.lines)])
    if view.played:
        footer = f"{view.played:,} fights, seed {seed}. ± is a 95% margin. Tactics: {view.tactics}"
        print_lines(["", *textwrap.wrap(footer, width)])
