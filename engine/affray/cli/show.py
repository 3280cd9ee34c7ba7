"""`affray show`."""

from argparse import Namespace

from affray.cli.printing import print_json, print_lines, warn
from affray.paths import find_file
from affray.table import Table, history_of
from affray.views.output import entry_text, state_json, state_text
from affray.views.viewer import Viewer

_LATEST_ACTIONS = 5


def show(arguments: Namespace) -> int:
    table = Table.read(find_file(arguments.file), warn=warn)
    viewer = Viewer(history_of(table), arguments.player, arguments.at)
    view = viewer.view()
    if arguments.json:
        print_json(state_json(view))
        return 0
    print_lines(state_text(view, viewer.advice))
    print()
    print_lines(line for entry in viewer.log(max(view.log_length - _LATEST_ACTIONS, 0)) for line in entry_text(entry))
    return 0
