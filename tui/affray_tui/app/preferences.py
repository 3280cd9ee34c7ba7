"""Turns the user's config file into the fight screen's preferences."""

from collections.abc import Callable

from affray.frontend.catalog import Catalog
from affray.frontend.config import Config, config_path
from affray_tui.screens.fight.keymap import Keymap
from affray_tui.screens.fight.options import Preferences


def preferences_from(config: Config, catalog: Catalog | None, warn: Callable[[str], object]) -> Preferences:
    """`catalog` is None for a guest. The config file belongs to the host, so a guest gets the default keys and bell."""
    if catalog is None:
        return Preferences(Keymap({}, warn), bell=True, tips=bool(config.tips))

    def warn_about_keys(mistake: str) -> None:
        warn(f"{config_path()}, under [keys]: {mistake}")

    keymap = Keymap(config.keys, warn_about_keys)
    # Listing the verbs loads every rule set, so it is skipped when there is nothing to check.
    if config.keys:
        for mistake in keymap.unknown_job_warnings(catalog.keyed_verbs()):
            warn_about_keys(mistake)
    tips = catalog.is_first_fight() if config.tips is None else config.tips
    return Preferences(keymap, config.bell, tips, config.dice)
