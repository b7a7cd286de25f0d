"""Random use of the playground. `FUZZ=40` does forty times as much."""

import json
import random

import pytest
from websockets.sync.client import connect

from app.models import MODELS

from ..scenes import unpack
from ..test_fuzz import MUCH

KEEP = """
window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(address) {
    super(address);
    sockets = [...sockets.filter(({readyState}) => readyState < 2), this];
    this.addEventListener("message", ({data}) => {
      if (typeof data !== "string" && this.url.endsWith("/ws")) window.frame = data;
    });
  }
};
"""
ANYTHING = (
    "#centre :is(button, input):visible:enabled, "
    ":is(#sets, #models, #tabs) :is(button, input), .topic summary:visible"
)


def act(app, luck):
    page = app.page
    box = page.locator("#stage").bounding_box()

    def somewhere():
        return box["x"] + 50 + luck.random() * (box["width"] - 70), box[
            "y"
        ] + 10 + luck.random() * (box["height"] - 100)

    match luck.choice(
        [
            "click",
            "click",
            "drag",
            "drag",
            "undo",
            "redo",
            "press",
            "press",
            "press",
            "wheel",
            "drop",
        ]
    ):
        case "click":
            page.mouse.click(*somewhere())
            page.keyboard.press("Escape")
        case "drag":
            page.mouse.move(*somewhere())
            page.mouse.down()
            page.mouse.move(*somewhere(), steps=3)
            page.mouse.up()
        case "undo" | "redo" as way:
            page.keyboard.press("Control+z" if way == "undo" else "Control+y")
        case "wheel":
            page.mouse.move(*somewhere())
            page.mouse.wheel(0, luck.choice([-120, 120]))
        case "drop":
            page.evaluate("sockets.forEach((socket) => socket.readyState === 1 && socket.close())")
        case "press":
            page.locator(ANYTHING).evaluate_all(
                "(all, at) => all[Math.floor(at * all.length)].click()", luck.random()
            )
            page.keyboard.press("Escape")


def footprint(app):
    """The megabytes that the page's scripts hold."""
    app.touchscreen.send("HeapProfiler.collectGarbage")
    return app.touchscreen.send("Runtime.getHeapUsage")["usedSize"] / 1e6


@pytest.mark.parametrize("seed", [1])
def test_after_any_use_the_picture_is_that_of_the_scene(visit, server, seed):
    app, luck, sizes = visit(), random.Random(seed), []
    app.context.add_init_script(KEEP)
    app.page.reload()
    app.settle()
    assert app.page.locator("#models input").count() == len(MODELS)
    for _ in range(3 * MUCH):
        for _ in range(40):
            act(app, luck)
        app.page.evaluate("document.querySelector('#play.playing')?.click()")
        app.page.wait_for_timeout(400)
        scene = app.scene
        shown = unpack(bytes(app.page.evaluate("[...new Uint8Array(frame)]")))
        with connect(server.socket_url, max_size=None, proxy=None) as socket:
            socket.send(json.dumps({"scene": scene}))
            while isinstance(reply := socket.recv(60), str) or unpack(reply)["draft"]:
                pass
        assert (unpack(reply)["label"] == shown["label"]).all()
        assert app.page.locator("#plot .point").count() == len(scene["points"])
        sizes.append(footprint(app))
    assert sizes[-1] < sizes[len(sizes) // 3] + 10, sizes
