"""Records the README's picture: `python -m docs.record`."""

import io
import math

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.driver import Playground, launch
from tests.server import ROOT, Server


def scenes(app):
    """Uses the page, and yields how many milliseconds to show each moment for."""
    page = app.page
    yield 900
    point = min(
        app.scene["points"], key=lambda p: (p["label"] != "B", math.hypot(p["x"] + 3, p["y"]))
    )
    page.mouse.move(*app.pixel(point["x"], point["y"]))
    page.mouse.down()
    for i in range(1, 21):
        along = i / 20
        page.mouse.move(
            *app.pixel(point["x"] + 1.5 * along**2 - math.sin(3 * along), point["y"] + 2 * along)
        )
        yield 70
    page.mouse.up()
    yield 900
    for k in (3, 5, 9, 15):
        app.type("Neighbours k", k)
        yield 1500 if k == 15 else 450
    app.choose("Logistic")
    app.press("To the start")
    for button in ["Forward one step"] * 10 + ["Forward one epoch"] * 2:
        yield 300
        app.press(button)
    app.press("To the end")
    yield 1800


def main():
    frames, durations = [], []
    with sync_playwright() as playwright, Server() as server:
        app = Playground(launch(playwright), server.url)
        for duration in scenes(app):
            app.settle()
            frames.append(Image.open(io.BytesIO(app.page.screenshot())))
            durations.append(duration)
    path = ROOT / "docs" / "playground.webp"
    frames[0].save(path, save_all=True, append_images=frames[1:], duration=durations, quality=75)


if __name__ == "__main__":
    main()
