"""The page's reader, run in Chromium on pixels that Python has decoded."""

from contextlib import contextmanager
from importlib.resources import files

import numpy as np

from benchmarks.harness import chromium
from ludometry.files.images import read_image

LONGEST_SIDE = 2400  # The page shrinks a picture to this.
_PACKAGE = files("ludometry")
_READ = """async ([width, height]) => {
  const bytes = async (name) => (await fetch(name)).arrayBuffer();
  const { readScreen } = await import("/reader/read.js");
  globalThis.weights ??= await bytes("/glyphs.bin");
  const data = new Uint8ClampedArray(await bytes("/pixels"));
  const start = performance.now();
  let answer;
  try {
    answer = readScreen({ data, width, height }, globalThis.weights);
  } catch (error) {
    if (error.name !== "Unreadable") throw error;
    answer = { refusal: error.message };
  }
  return { ...answer, seconds: (performance.now() - start) / 1000 };
}"""


class ChromiumReader:
    """Answers every request of a blank page itself, so nothing is served or fetched."""

    def __init__(self, browser):
        self.page, self.pixels = browser.new_page(), b""
        self.page.route("**/*", self._answer)
        self.page.goto("http://localhost/")

    def _answer(self, route):
        path = route.request.url.removeprefix("http://localhost/")
        if path.endswith(".js"):
            route.fulfill(path=_PACKAGE / "web/static/hack" / path, content_type="text/javascript")
        elif path == "glyphs.bin":
            route.fulfill(path=_PACKAGE / "hacking/screen/glyphs.bin")
        else:
            route.fulfill(body=self.pixels if path == "pixels" else "", content_type="text/html")

    def read(self, source):
        """Give what `readScreen` returns, or its `refusal`, and the `seconds` that it took."""
        pixels, _ = read_image(source, longest=LONGEST_SIDE)
        self.pixels = np.pad(pixels, ((0, 0), (0, 0), (0, 1)), constant_values=255).tobytes()
        return self.page.evaluate(_READ, [pixels.shape[1], pixels.shape[0]])


@contextmanager
def chromium_reader():
    """Give the `read` of a browser of its own, or None if there is none to drive."""
    with chromium() as browser:
        yield ChromiumReader(browser).read if browser else None
