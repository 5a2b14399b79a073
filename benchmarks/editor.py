"""The map editor in Chromium, on a board of 330 outlined regions over its picture."""

import tempfile
import time
from pathlib import Path
from statistics import median

from designing import Editor
from serving import serving

from benchmarks.harness import Line, chromium, corpus

# Each gives the milliseconds from one frame to the next, while the page does some work in each.
FRAMES = """async ([kind, x, y]) => {
  const board = document.querySelector("#canvas");
  const times = [];
  for (let step = 0; step <= 120; step += 1) {
    times.push(await new Promise(requestAnimationFrame));
    const at = { clientX: x + step, clientY: y + step / 2, pointerId: 1 };
    if (kind !== "idle") board.dispatchEvent(new PointerEvent("pointermove", at));
  }
  return times.slice(1).map((time, at) => time - times[at]);
}"""
EDIT = """async () => {
  const start = performance.now();
  const press = new KeyboardEvent("keydown", { key: "Delete", bubbles: true });
  document.querySelector("#canvas").dispatchEvent(press);
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def dragging(editor, what, start, idle):
    editor.page.mouse.move(*start)
    editor.page.mouse.down()
    frames = sorted(editor.page.evaluate(FRAMES, ["drag", *start]))
    editor.page.mouse.up()
    editor.measured()
    usual, slow = median(frames), frames[len(frames) * 9 // 10]
    ours = f"{usual:.0f} ms a frame ({usual / idle:.1f}x); nine in ten under {slow:.0f} ms"
    return Line(what, ours, f"at rest: {idle:.0f} ms", "at most 2x", usual <= 2.05 * idle)


def editing(editor):
    shown, measured = [], []
    for name in ("Berlin", "Paris", "Rome"):
        editor.find(name)
        start = time.perf_counter()
        shown.append(editor.page.evaluate(EDIT) / 1000)
        editor.measured()
        measured.append(time.perf_counter() - start)
    ours, figures = median(shown), median(measured)
    peer = f"until its figures come: {figures:.2g} s"
    return Line(
        "The editor: a removed region is gone",
        f"{1000 * ours:.0f} ms ({figures / ours:.0f}x)",
        peer,
    )


def great_war():
    if not corpus():
        return
    with (
        tempfile.TemporaryDirectory() as games,
        serving(Path(games)) as server,
        chromium() as browser,
    ):
        if not browser:
            return
        editor = Editor(browser.new_page(), f"{server.base_url}/maps")
        editor.open(*(corpus() / "maps/files/triplea/great_war").iterdir()).measured()
        idle = median(editor.page.evaluate(FRAMES, ["idle", 0, 0]))
        yield dragging(
            editor, "The editor: dragging one of 330 regions", editor.where("Moscow"), idle
        )
        yield dragging(editor, "The editor: panning over them", (5, 300), idle)
        yield editing(editor)


ALL = {great_war: None}
