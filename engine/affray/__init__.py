"""Affray's engine. The names in `__all__` are the public API; every submodule is private."""

from affray.platform_check import require_posix

# This comes first, because the imports below fail obscurely on Windows.
require_posix()

from affray.encounter.reader import read_encounter  # noqa: E402
from affray.errors import AffrayError, Refused  # noqa: E402
from affray.table import Table  # noqa: E402

__all__ = ["AffrayError", "Refused", "Table", "read_encounter"]
