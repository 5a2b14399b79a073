"""A plain static host for the hacking site, and what its browser tests share."""

import io
import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from browsing import press
from PIL import Image

W = "AGENT FENCE FORTH START SHAPE GRASS PARTS FISTS SOUND SEWER VIRAL PILED"
PHONE = {"width": 360, "height": 640}


class Handler(SimpleHTTPRequestHandler):
    def send_head(self):
        """Its dates are in whole seconds, and a test may publish twice within one."""
        del self.headers["If-Modified-Since"]
        return super().send_head()

    def log_request(self, code="-", size="-"):
        self.server.requests.append(f"{self.command} {self.path}")

    def log_error(self, *_):
        pass


@contextmanager
def hosting(folder):
    """Give a server with its `url`, and the `requests` that it got."""
    handler = partial(Handler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        host.socket.listen(64)
        host.url, host.requests = f"http://127.0.0.1:{host.server_port}", []
        threading.Thread(target=host.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield host
        finally:
            host.shutdown()


@contextmanager
def visiting(browser, url, **options):
    """Open a page on a phone. No script may fail."""
    options = {"viewport": PHONE, "has_touch": True, "service_workers": "block"} | options
    with browser.new_context(base_url=url, **options) as context:
        context.set_default_timeout(30_000)
        faults = []
        context.on("weberror", lambda error: faults.append(error.error.stack))
        page = context.new_page()
        page.goto(url)
        yield page
    assert faults == []


def afresh(page, url):
    """Clear what a page kept, which costs far less than a new browser context."""
    origin = page.evaluate("location.origin")
    clearing = {"origin": origin, "storageTypes": "indexeddb,local_storage"}
    page.goto("about:blank")  # A page writes as it closes.
    page.context.new_cdp_session(page).send("Storage.clearDataForOrigin", clearing)
    page.goto(url)
    return page


def solve(page, words, **settings):
    for name, value in {"words": words, **settings}.items():
        page.locator(f"[name={name}]").fill(str(value))
    press(page, "Solve")


def moves(page):
    """Give each listed move as the values of its controls."""
    return page.locator("#moves li").evaluate_all(
        "rows => rows.map((row) => [...row.querySelectorAll('select, span')]"
        ".map((part) => part.value ?? part.textContent).join(' '))"
    )


SCRIPTED_READER = """
export function readScreen({ data, width, height }) {
  const codes = data.filter((code, at) => at % 4 === 0 && code);
  const reading = JSON.parse(String.fromCharCode(...codes));
  if (!reading) throw Object.assign(new Error("no terminal was found."), { name: "Unreadable" });
  return reading;
}
"""


def box(row):
    return [[20, 12 * row], [80, 12 * row], [80, 12 * row + 10], [20, 12 * row + 10]]


def reading_of(words, **parts):
    """Give what the reader would, with a word on each row of the picture."""
    words = words.split()
    plain = {"uncertain": [], "doubts": [], "log": [], "password": None, "attempts_left": 4}
    plain |= {"refilled_after": None, "duds": [], "duds_removed": 0, "brackets": [], "rows": []}
    plain |= {"doubtful": "doubts" in parts, "pairs_left": len(parts.get("brackets", ()))}
    outlines = {word: [box(row)] for row, word in enumerate(words)}
    return {"words": words, "outlines": outlines, **plain, **parts}


def picture_of(reading):
    """Give a file whose pixels spell a reading, for the scripted reader."""
    saved = io.BytesIO()
    codes = json.dumps(reading).encode().ljust(200 * 200, b"\0")
    Image.frombytes("L", (200, 200), codes).save(saved, "PNG")
    return {"name": "terminal.png", "mimeType": "image/png", "buffer": saved.getvalue()}
