"""`affray show`, which prints the state of a save."""

from argparse import Namespace

from msgspec import to_builtins

from affray.cli.printing import print_json, print_lines, warn
from affray.frontend.opening import read_history
from affray.views.branches import branch_lines, branches
from affray.views.output import entry_text, state_json, state_text
from affray.views.viewer import Viewer

_LATEST_ACTIONS = 5


def show(arguments: Namespace) -> int:
    history = read_history(arguments.file, warn)
    if arguments.branches:
        if arguments.player is not None:
            arguments.usage_error("only the GM may see the branches; leave out --as")
        if arguments.json:
            print_json({"branches": to_builtins(branches(history))})
        else:
            print_lines(branch_lines(history))
        return 0
    viewer = Viewer.named(history, arguments.player, arguments.at, arguments.branch)
    view = viewer.view()
    if arguments.json:
        print_json(state_json(view))
        return 0
    print_lines(state_text(view, viewer.advice))
    print()
    print_lines(line for entry in viewer.log.entries(-_LATEST_ACTIONS) for line in entry_text(entry))
    return 0
