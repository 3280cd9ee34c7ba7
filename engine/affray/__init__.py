"""Affray's engine. The names in `__all__` are the public API; every submodule is private."""

from affray.encounter.reader import read_encounter
from affray.errors import AffrayError, Refused
from affray.table import Table

__all__ = ["AffrayError", "Refused", "Table", "read_encounter"]
