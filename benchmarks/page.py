"""Every model in the page, from a pointer's move to its boundary: `python -m benchmarks.page`."""

import sys

from playwright.sync_api import sync_playwright

from tests.browser.driver import DESKTOP, Playground, launch
from tests.scenes import document
from tests.server import Server

from .cases import CLASSES, HEADER, OWN, SIZES, WRAPPED, in_turn
from .timing import best_time, print_table, times

# From the pointer event to the animation frame after its boundary was drawn.
RECORD = """() => {
  window.lags = [];
  let moved = null;
  addEventListener("pointermove", ({timeStamp}) => { moved = timeStamp; }, {capture: true});
  document.addEventListener("boundary-painted", ({detail}) => {
    if (moved === null || detail.current === false) return;
    const since = moved;
    moved = null;
    requestAnimationFrame(() => lags.push([performance.now() - since, detail.columns, detail.rows]));
  });
}"""


def least_lag(page, start, rest=lambda: None):
    """Of a few single moves of what is at `start`: milliseconds, columns and rows."""
    page.mouse.move(*start)
    page.mouse.down()
    page.evaluate(RECORD)

    def move():
        done = page.evaluate("lags.length")
        page.mouse.move(start[0] + 12 + 5 * done, start[1])
        page.wait_for_function("(done) => lags.length > done", arg=done, timeout=60_000)
        rest()

    best_time(move, 4)
    return min(page.evaluate("lags"))


def compare(browser, server, baseline, scene):
    app = Playground(browser, server.url, scene=scene)
    before, first = app.scene, scene["points"][0]
    ours, width, height = least_lag(app.page, app.pixel(first["x"], first["y"]), app.settle)
    assert app.scene["points"] != before["points"] and not app.errors
    app.context.close()

    page = browser.new_page(**DESKTOP)
    page.goto(f"{baseline.url}#heatmap")  # A contour of ten mixed classes can take over a minute.
    page.wait_for_function("() => socket.readyState === 1")
    page.evaluate("load", {**scene, "view": {**before["view"], "width": width, "height": height}})
    theirs = least_lag(page, (370, 295))[0]
    page.close()
    return f"{ours:.0f} ms, {times(theirs / ours)}"


def rows(*ends):
    for title, (kind, parameters) in (OWN | WRAPPED).items():
        for classes in CLASSES:
            extra = {"axes": {"equal": False}}
            scenes = (document(in_turn(n, classes), kind, extra, **parameters) for n in SIZES)
            yield title, classes, *(compare(*ends, scene) for scene in scenes)


def main():
    command = (sys.executable, "-m", "benchmarks.baseline")
    with sync_playwright() as playwright, Server() as server, Server(command=command) as baseline:
        title = "In the page: pointer to paint, and times as fast as the baseline"
        print_table(
            title, ["Model", "Classes", *HEADER], rows(launch(playwright), server, baseline)
        )


if __name__ == "__main__":
    main()
