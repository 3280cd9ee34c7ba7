"""Affray's engine. The names in `__all__` and those of `affray.ruleset` are public; every other module is private."""

from affray.base.platform_check import require_posix

# This comes first, because the imports below fail obscurely on Windows.
require_posix()

from affray.base.errors import AffrayError, Refused  # noqa: E402
from affray.encounter.reader import read_encounter  # noqa: E402
from affray.table.table import Table  # noqa: E402

__all__ = ["AffrayError", "Refused", "Table", "read_encounter"]
