"""`affray recover`, which rescues what it can from a damaged save."""

from argparse import Namespace

from affray.base.paths import for_a_shell
from affray.base.text import clean
from affray.cli.printing import print_lines
from affray.cli.run import command_name, save_path
from affray.frontend.opening import recover_save


def recover(arguments: Namespace) -> int:
    path, report = recover_save(arguments.file, save_path(arguments.save))
    print_lines([*report, clean(f"To continue: {for_a_shell(command_name(), 'run', str(path))}")])
    return 0
