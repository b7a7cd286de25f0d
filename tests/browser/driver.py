"""Uses the playground as a person does, with real pointer events. Shared with the benchmarks."""

import json
import os
import shutil

PATIENCE_MS = 20_000
DESKTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {
    "viewport": {"width": 390, "height": 844},
    "device_scale_factor": 2,
    "has_touch": True,
    "is_mobile": True,
}

# Notes the newest scene sent, and whether its final picture and its report have been shown.
WATCH = """
window.watch = {painted: false, reported: false, scene: null};
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) {
  if (text !== "ping" && this.url.endsWith("/ws")) {
    Object.assign(watch, {painted: false, reported: false, studied: new Set(), text});
  }
  if (text.startsWith?.('{"type":"do"')) watch.awaiting = true;
  send.call(this, text);
};
document.addEventListener("room-shown", ({detail}) => { watch.awaiting = !detail.settled; });
document.addEventListener("boundary-painted", ({detail}) => {
  watch.painted = detail.current && !detail.draft;
});
document.addEventListener("report-shown", ({detail}) => { watch.reported = detail.current; });
document.addEventListener("study-shown", ({detail}) => {
  if (detail.current) watch.studied.add(`topic-${detail.name}`);
});
"""


def launch(playwright, *flags):
    """Chromium from PATH if it is there, else Playwright's own."""
    names = ("chromium", "chromium-browser", "google-chrome")
    found = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    return playwright.chromium.launch(executable_path=found, args=["--disable-quic", *flags])


class Playground:
    def __init__(self, browser, url, device=DESKTOP, scene=None, path=""):
        """`scene` is the work that the browser had saved."""
        saved = [{"name": "boundary-lab.scene", "value": json.dumps(scene)}] if scene else []
        state = {"origins": [{"origin": url, "localStorage": saved}]}
        self.context = browser.new_context(**device, storage_state=state)
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.add_init_script(WATCH)
        self.page = self.context.new_page()
        self.errors, self.requests = [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.touchscreen = self.context.new_cdp_session(self.page)
        self.page.goto(url + path)
        self.settle()

    def settle(self):
        """Waits until the picture, the errors and the studies are those of the current scene."""
        self.page.evaluate(
            """async () => {
              const frame = () => new Promise(requestAnimationFrame);
              const deadline = performance.now() + 60000;
              for (let calm = 0; calm < 3; await frame()) {
                const studies = document.querySelectorAll("#overfitting-tab:not([hidden]) [open]");
                const studied = [...studies].every(({id}) => watch.studied?.has(id));
                calm = watch.painted && watch.reported && studied ? calm + 1 : 0;
                if (performance.now() > deadline) throw new Error("The page did not settle.");
              }
            }"""
        )

    @property
    def scene(self):
        self.settle()
        return json.loads(self.page.evaluate("watch.text"))["scene"]

    def pixel(self, x, y):
        """Where Plotly puts a place on the screen."""
        return self.page.evaluate(
            """([x, y]) => {
              const plot = document.getElementById("plot"), box = plot.getBoundingClientRect();
              const {xaxis, yaxis} = plot._fullLayout;
              return [box.left + xaxis._offset + xaxis.l2p(x), box.top + yaxis._offset + yaxis.l2p(y)];
            }""",
            [x, y],
        )

    def click(self, x, y):
        self.page.mouse.click(*self.pixel(x, y))
        self.settle()

    def drag(self, start, end, release=True):
        self.page.mouse.move(*self.pixel(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(*end), steps=8)
        if release:
            self.page.mouse.up()
        self.settle()

    def touch(self, *moments):
        """Each moment is the pixels of the fingers that are down."""
        for i, fingers in enumerate([*moments, []]):
            kind = "touchEnd" if not fingers else "touchMove" if i else "touchStart"
            points = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(fingers)]
            self.touchscreen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        self.settle()

    def choose(self, name):
        self.page.get_by_role("radio", name=name, exact=True).check()
        self.settle()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def edit(self, name):
        """Presses a button whose edit the server makes."""
        with self.page.expect_response("**/api/edits/**") as answer:
            self.page.get_by_role("button", name=name, exact=True).click()
        self.page.wait_for_function(
            "(points) => JSON.stringify(JSON.parse(watch.text).scene.points) === JSON.stringify(points)",
            arg=answer.value.json()["points"],
        )
        self.settle()

    def type(self, label, value):
        box = self.page.get_by_label(label, exact=True)
        box.fill(str(value))
        box.press("Enter")
        self.settle()

    def load_set(self, title):
        with self.page.expect_response("**/api/sets/**"):
            self.page.get_by_role("button", name=title, exact=True).click()
        self.page.locator("#sets [aria-pressed=true]", has_text=title).wait_for()
        self.settle()

    def text(self, selector):
        return self.page.locator(selector).inner_text()

    def rows(self):
        return [(point["x"], point["y"], point["label"]) for point in self.scene["points"]]

    def colour(self, x, y):
        """The red, green and blue under the points at a place."""
        return self.page.evaluate(
            """([x, y]) => {
              const canvas = document.getElementById("regions"), box = canvas.getBoundingClientRect();
              const at = [x - box.left, y - box.top].map((pixel) => pixel * devicePixelRatio);
              const copy = new OffscreenCanvas(1, 1).getContext("2d");
              copy.drawImage(canvas, ...at, 1, 1, 0, 0, 1, 1);
              return [...copy.getImageData(0, 0, 1, 1).data.slice(0, 3)];
            }""",
            self.pixel(x, y),
        )

    def tint(self, x, y):
        """Whether the region drawn at a place is nearer the first class's blue or the second's orange."""
        red, _, blue = self.colour(x, y)
        return "blue" if blue > red + 20 else "orange" if red > blue + 20 else "neutral"

    def fold(self, title):
        """Opens or closes a topic, and returns it."""
        self.page.locator(".topic summary", has_text=title).click()
        self.settle()
        return self.page.locator(".topic", has=self.page.locator("summary", has_text=title))
