"""Remakes the screenshots in docs/images by pressing keys in the real app.

Usage: .venv/bin/python scripts/screenshots.py
"""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from affray import Table, read_encounter
from affray.base.paths import bundled_encounters, example_saves
from affray.frontend.catalog import LocalCatalog
from affray.frontend.start import Replaying
from affray.replay.source import FileSource
from affray.seats.local import LocalSeat
from affray_tui.app import AffrayApp
from affray_tui.drawing.theme import Theme

IMAGES = Path(__file__).parents[1] / "docs/images"


async def shoot(image: str, encounter: str, seed: int, size: tuple[int, int], in_round: int) -> None:
    """Attacks with the suggested answers until a hero must defend in that round."""
    with tempfile.TemporaryDirectory() as folder:
        table = Table.start(read_encounter(bundled_encounters()[encounter]), save=Path(folder, "a.jsonl"), seed=seed)
        seat = LocalSeat(table)
        app = AffrayApp(LocalCatalog(), seat, theme=Theme("truecolor"))
        async with app.run_test(size=size) as pilot:
            attacked = None
            while not (view := seat.view()).standing:
                asked = next((one for one in view.combatants if view.question and one.name == view.question.who), None)
                if asked and asked.hero and asked.name != view.turn and view.round >= in_round:
                    break
                opening = ("m", "c", "a") if view.map else ("a",)
                await pilot.press(*(["enter"] if view.question else ["n"] if view.turn == attacked else opening))
                attacked = view.turn
            await pilot.pause()
            keep(app.export_screenshot(title=f"affray run {encounter}"), image)


async def shoot_replay(image: str, example: str) -> None:
    app = AffrayApp(LocalCatalog(), Replaying(FileSource(example_saves()[example], print)), theme=Theme("truecolor"))
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press("k", "k")
        await pilot.pause()
        keep(app.export_screenshot(title=f"affray replay {example}"), image)


def keep(svg: str, image: str) -> None:
    # The picture should fetch no web font, and have the same ids each time.
    svg = re.sub(r"terminal-\d+", "terminal", re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL))
    svg = svg.replace("<text ", '<text xml:space="preserve" ')
    (IMAGES / image).write_text(svg.replace("Fira Code,", "Fira Code, DejaVu Sans Mono, Menlo, Consolas,"), "utf-8")


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    os.environ["AFFRAY_CONFIG"] = str(Path(__file__).with_name("screenshots.toml"))
    IMAGES.mkdir(exist_ok=True)
    asyncio.run(shoot_replay("replay.svg", "example-grit"))
    asyncio.run(shoot("fight.svg", "old-bridge", 4, (80, 24), 2))
    asyncio.run(shoot("wide.svg", "sunken-bell", 8, (160, 50), 2))
