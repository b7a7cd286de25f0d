"""A first and a repeat visit on a slow phone: `python -m benchmarks.visit`."""

from playwright.sync_api import sync_playwright

from tests.browser.driver import PHONE, Playground, launch
from tests.server import Server

from .timing import met, print_table

NETWORK = {
    "offline": False,
    "latency": 20,
    "downloadThroughput": 10e6 / 8,
    "uploadThroughput": 10e6 / 8,
}
WATCH = """
document.addEventListener("boundary-painted", () => requestAnimationFrame(() => {
  const entries = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
  window.first ??= [performance.now(), entries.reduce((sum, {transferSize}) => sum + transferSize, 0)];
}));
"""


def main():
    with sync_playwright() as playwright, Server() as server:
        browser = launch(playwright)
        Playground(browser, server.url).context.close()  # The server compresses each file once.
        page = browser.new_page(**PHONE)
        page.add_init_script(WATCH)
        devtools = page.context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", NETWORK)
        devtools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
        rows = []
        for title in ("First", "Repeat"):
            page.goto(server.url)
            whole, size = page.wait_for_function("() => window.first").json_value()
            taken = page.evaluate("performance.getEntriesByName('early boundary')[0].startTime")
            rows.append(
                [
                    title,
                    f"{taken / 1000:.1f}",
                    f"{whole / 1000:.1f}",
                    f"{size / 1000:.0f}",
                    met(size < 50_000) if rows else "",
                ]
            )
            page.goto("about:blank")
    header = [
        "Visit",
        "To the boundary and points (s)",
        "To the axes (s)",
        "Transferred (kB)",
        "Under 50 kB",
    ]
    print_table("A phone at 10 Mbit/s, with its processor slowed four times", header, rows)


if __name__ == "__main__":
    main()
