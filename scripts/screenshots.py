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


async def save_fight_screenshot(image: str, encounter: str, seed: int, size: tuple[int, int], in_round: int) -> None:
    """Attack with the suggested answers until a hero must defend, in round `in_round` or later."""
    with tempfile.TemporaryDirectory() as folder:
        table = Table.start(read_encounter(bundled_encounters()[encounter]), save=Path(folder, "a.jsonl"), seed=seed)
        seat = LocalSeat(table)
        app = AffrayApp(LocalCatalog(), seat, theme=Theme("truecolor"))
        async with app.run_test(size=size) as pilot:
            last_attacker = None
            while not (view := seat.view()).standing:
                asked = next((one for one in view.combatants if view.question and one.name == view.question.who), None)
                if asked and asked.hero and asked.name != view.turn and view.round >= in_round:
                    break
                if view.question:
                    await pilot.press("enter")
                elif view.turn == last_attacker:
                    await pilot.press("n")
                elif view.map:
                    await pilot.press("m", "c", "a")
                else:
                    await pilot.press("a")
                last_attacker = view.turn
            await pilot.pause()
            write_svg(app.export_screenshot(title=f"affray run {encounter}"), image)


async def save_dungeon_screenshot(image: str) -> None:
    """Clear the first hall, and open the door of the dark room."""
    with tempfile.TemporaryDirectory() as folder:
        table = Table.start(read_encounter(bundled_encounters()["wax-cellars"]), save=Path(folder, "a.jsonl"), seed=5)
        seat = LocalSeat(table)
        table.do("march i10")
        while not seat.view().standing:
            table.do(question.suggested if (question := seat.view().question) else "autopilot")
        table.do("explore")
        app = AffrayApp(LocalCatalog(), seat, theme=Theme("truecolor"))
        async with app.run_test(size=(100, 32)) as pilot:
            await pilot.press("m", *"m5", "enter")
            await pilot.pause()
            write_svg(app.export_screenshot(title="affray run wax-cellars"), image)


async def save_replay_screenshot(image: str, example: str) -> None:
    app = AffrayApp(LocalCatalog(), Replaying(FileSource(example_saves()[example], print)), theme=Theme("truecolor"))
    async with app.run_test(size=(80, 24)) as pilot:
        await pilot.press("k", "k")
        await pilot.pause()
        write_svg(app.export_screenshot(title=f"affray replay {example}"), image)


def write_svg(svg: str, image: str) -> None:
    # The picture should fetch no web font, and have the same ids each time.
    svg = re.sub(r"terminal-\d+", "terminal", re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL))
    svg = svg.replace("<text ", '<text xml:space="preserve" ')
    (IMAGES / image).write_text(svg.replace("Fira Code,", "Fira Code, DejaVu Sans Mono, Menlo, Consolas,"), "utf-8")


if __name__ == "__main__":
    os.environ.pop("NO_COLOR", None)
    os.environ["AFFRAY_CONFIG"] = str(Path(__file__).with_name("screenshots.toml"))
    IMAGES.mkdir(exist_ok=True)
    asyncio.run(save_dungeon_screenshot("dungeon.svg"))
    asyncio.run(save_replay_screenshot("replay.svg", "example-grit"))
    asyncio.run(save_fight_screenshot("fight.svg", "old-bridge", 4, (80, 24), 2))
    asyncio.run(save_fight_screenshot("wide.svg", "sunken-bell", 8, (160, 50), 2))
