"""Every study, import and export, at each size: `python -m benchmarks.tasks`."""

import io
import json
import time
from functools import partial

import httpx
import pandas as pd
from playwright.sync_api import sync_playwright
from websockets.sync.client import connect

from app.web.api import STUDIES
from tests.browser.driver import Playground, launch
from tests.scenes import document
from tests.server import Server

from .cases import CLASSES, HEADER, SIZES, in_turn
from .timing import best_time, print_table

FOLDS = {"curve": "curve", "amount": "amount", "variance": "variance", "truth": "truth"}
FOLDS |= {"confusion": "confusion", "card": "rivals"}
EXPORTS = {
    "CSV": ("Points", "export/csv"),
    "script": ("Python", "export/script"),
    "PNG": ("Picture, PNG", None),
    "SVG": ("Picture, SVG", None),
    "scene file": ("Scene file", None),
    "animation": ("Training run", None),
}


def once(work):
    """For work that the page remembers, and so does only once."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def files_of(rows):
    frame, book = pd.DataFrame(rows, columns=["x", "y", "class"]), io.BytesIO()
    frame.to_excel(book, index=False)
    classes = ",".join(frame["class"].unique())
    head = f"@relation r\n@attribute x real\n@attribute y real\n@attribute class {{{classes}}}\n@data\n"
    return {
        "csv": frame.to_csv(index=False).encode(),
        "xlsx": book.getvalue(),
        "arff": (head + frame.to_csv(index=False, header=False)).encode(),
    }


def study_over_the_socket(server, scene, fold):
    text = json.dumps({"scene": {**scene, "tab": "overfitting", "topics": [fold]}})
    with connect(server.socket_url, max_size=None, proxy=None) as socket:
        socket.send(text)
        for reply in socket:
            if reply[:15] == '{"type":"study"' and json.loads(reply)["progress"] is None:
                return


def study_in_the_page(page, fold):
    page.click(f"#topic-{fold} summary")
    page.wait_for_function("(id) => watch.studied.has(id)", arg=f"topic-{fold}", timeout=120_000)


def import_in_the_page(page, name, data):
    with page.expect_response("**/api/tables**"):
        page.set_input_files("#import-file", {"name": name, "mimeType": "", "buffer": data})
    page.wait_for_function("() => !document.querySelector('dialog[aria-busy]')")


def export_in_the_page(page, button):
    page.click("#export")
    with page.expect_download(timeout=600_000):
        page.locator("#export-menu button", has_text=button).click()


def share_in_the_page(page):
    page.click("#share")
    page.wait_for_selector("#share-dialog[open]")


def measure(browser, server, client, rows):
    """Each task's name, with its seconds in the page, over HTTP and over the socket."""

    def http(path, **body):
        return best_time(lambda: client.post(f"/api/{path}", **body).raise_for_status(), 2)

    plain = {"axes": {"equal": False}, "tab": "overfitting", "topics": []}
    scene = document(rows, "knn", plain, k=5)
    # The truth is known only for a generated set.
    drawn = client.get("/api/sets/moons", params={"size": len(rows)}).json() | plain
    for name in STUDIES:
        given, fold = drawn if name == "truth" else scene, FOLDS[name]
        over_http = http(f"studies/{name}", json=given)
        socket = best_time(partial(study_over_the_socket, server, given, fold), 2)
        app = Playground(browser, server.url, scene=given)
        yield f"Study: {name}", once(partial(study_in_the_page, app.page, fold)), over_http, socket
        app.context.close()

    scene = document(rows, "logistic", plain)
    app = Playground(browser, server.url, scene=scene)
    for kind, data in files_of(rows).items():
        over_http = http("tables", files={"file": data})
        app.page.get_by_role("button", name="Your own…").click()
        yield (
            f"Import: {kind}",
            once(partial(import_in_the_page, app.page, f"a.{kind}", data)),
            over_http,
        )
        app.page.keyboard.press("Escape")
    over_http = http("links", json={"scene": scene, "page": server.url})
    yield "Export: link", once(partial(share_in_the_page, app.page)), over_http
    app.page.keyboard.press("Escape")
    for name, (button, path) in EXPORTS.items():
        over_http = [http(path, json=scene)] if path else []
        yield f"Export: {name}", once(partial(export_in_the_page, app.page, button)), *over_http
    assert not app.errors
    app.context.close()


def main():
    table = {}
    with (
        sync_playwright() as playwright,
        Server() as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=300) as client,
    ):
        browser = launch(playwright)
        for n in SIZES:
            both = (list(measure(browser, server, client, in_turn(n, c))) for c in CLASSES)
            for (name, *few), (_, *many) in zip(*both, strict=True):
                slower = (f"{1000 * max(pair):,.0f}" for pair in zip(few, many, strict=True))
                table.setdefault(name, []).append(" / ".join(slower))
    title = "Milliseconds in the page / over HTTP / over the socket: the slower of 2 and 10 classes"
    print_table(title, ["Task", *HEADER], ([name, *row] for name, row in table.items()))


if __name__ == "__main__":
    main()
