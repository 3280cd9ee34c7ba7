"""The Textual application, which the `affray` command starts."""

from affray_tui.app.application import AffrayApp

__all__ = ["AffrayApp"]
