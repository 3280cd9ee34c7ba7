"""`affray simulate`, which plays a fight many times and reports how deadly it is."""

import secrets
import shutil
import sys
import textwrap
from argparse import Namespace

from msgspec.structs import replace

from affray.base import posix
from affray.base.errors import AffrayError
from affray.base.text import clean
from affray.cli.printing import print_json, print_lines, warn
from affray.forecast.report import forecast_json, forecast_view
from affray.forecast.simulation import Scenario
from affray.forecast.workers import Forecast
from affray.frontend.catalog import read_file
from affray.history.tree import History, action_at


def simulate(arguments: Namespace) -> int:
    loaded = read_file(arguments.file, warn)
    if isinstance(loaded, History):
        scenario = Scenario.of_action(
            loaded, loaded.head if arguments.at is None else action_at(loaded.actions, arguments.at)
        )
    elif arguments.at is not None:
        raise AffrayError("--at picks a moment in a save, and this is an encounter; leave it out")
    else:
        scenario = Scenario.of_encounter(loaded)
    if len(scenario.sides) < 2:
        raise AffrayError(f"{clean(arguments.file)}: a fight needs two sides; give someone `hero = true`, or a `side`")
    if scenario.fight.ended:
        warn("The GM ended this fight; the forecast continues it anyway")
    seed = secrets.randbits(32) if arguments.seed is None else arguments.seed
    forecast = Forecast(replace(scenario, ruthless=arguments.ruthless), arguments.fights, seed, arguments.jobs)
    interrupted = _wait_for(forecast)
    if interrupted:
        warn(f"Stopped after {forecast.tally.fights:,} of {forecast.fights:,} fights")
    if arguments.json:
        print_json(forecast_json(forecast, seed))
    else:
        _print_report(forecast, seed)
    return 130 if interrupted else 0


def _wait_for(forecast: Forecast) -> bool:
    """Wait for the forecast to finish, showing its progress on a terminal. Return whether Ctrl-C stopped it."""
    show_progress = sys.stderr.isatty()
    try:
        while forecast.running:
            # Ctrl-C in the middle of this could leave one of the pool's locks held, and the pool would never stop.
            with posix.interrupts_blocked():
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
    view, width = forecast_view(forecast), min(shutil.get_terminal_size().columns, 100) - 1
    print_lines(textwrap.wrap(view.verdict or view.headline, width))
    for table in view.tables:
        print_lines(["", table.title, *(f"  {line}" for line in table.lines)])
    if view.played:
        footer = f"{view.played:,} fights, seed {seed}. ± is a 95% margin. Tactics: {view.tactics}"
        print_lines(["", *textwrap.wrap(footer, width)])
