"""Reading terminals, in Python and in Chromium, from pictures that nothing was tuned on."""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections import Counter
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path

from benchmarks.harness import Line, corpus, timed
from benchmarks.in_chromium import chromium_reader
from benchmarks.scenes import KINDS
from ludometry import InputError
from ludometry.core.estimate import as_percent, estimate_chance
from ludometry.files.source import Source, open_source
from ludometry.hacking import read_screen

# These were first looked at when the reader was finished. The corpus's others served to tune it.
SCREENSHOTS = [
    "fo3nv_aluriak_base1.png",
    "fo3nv_aluriak_scrot.png",
    "fo3nv_bramucas_bad.png",
    "fo4_lemma_02.png",
    "fo4_lemma_06.png",
    "fo4_lemma_08.png",
    "fo4_lemma_12.png",
    "fo4_lemma_17.png",
    "fo4_patch_1.jpg",
]
PHOTO_AND_CLONE = ["photo-couch.jpg", "clone-fraser.png"]
SEEDS = range(1000, 1020)  # Those below 100 served to tune it.
RELEASE = "949ed58"
_TIME_EACH_LINE = """
import sys, time
from ludometry.hacking import read_screen
for line in sys.stdin:
    start = time.perf_counter()
    read_screen(line.strip())
    print(time.perf_counter() - start, flush=True)
"""


def _in_python(source):
    try:
        return read_screen(source).to_dict()
    except InputError as error:
        return {"refusal": str(error)}


def _scored(what, pictures, least):
    """`pictures` are pairs of a file and its true words. A refusal gets no word right."""
    with chromium_reader() as in_chromium:
        readers = {"Python": _in_python} | ({"Chromium": in_chromium} if in_chromium else {})
        counts = {name: Counter() for name in readers}
        for source, words in pictures:
            for name, read in readers.items():
                answer = read(source)
                found = set(answer.get("words", ()))
                invented = found - set(words)
                unmarked = () if answer.get("doubtful", True) else invented - {*answer["uncertain"]}
                counts[name].update(
                    words=len(words),
                    right=len(found & set(words)),
                    invented=len(invented),
                    unmarked=len(unmarked),
                )
    for name, count in counts.items():
        share = as_percent(estimate_chance(count["right"], count["words"]))
        yield Line(
            f"Words of {what}, {name}",
            f"{count['right']} of {count['words']}, {share}",
            f"{count['invented']} invented, {count['unmarked']} of them unmarked",
            f"{least:.0%}, and 1% invented",
            count["right"] >= least * count["words"] and count["invented"] <= 0.01 * count["words"],
        )


def _shared(folder, names):
    expected = json.loads((corpus() / folder / "expected.json").read_text())
    return [(open_source(corpus() / folder / name), expected[name]["words"]) for name in names]


def real_pictures():
    if not corpus():
        yield Line("Real pictures of terminals", "skipped: LUDOMETRY_CORPUS is not set", "")
        return
    yield from _scored("9 real screenshots", _shared("hacking/screens", SCREENSHOTS), 0.98)
    yield from _scored("a photo and a clone", _shared("faults/terminals", PHOTO_AND_CLONE), 0.9)


def renderings():
    for kind, make in KINDS.items():
        pictures = ((Source(kind, each.data), each.words) for each in map(make, SEEDS))
        least = 0.98 if kind == "screens" else 0.9
        yield from _scored(f"{len(SEEDS)} drawn {kind}", pictures, least)


@contextmanager
def _ocr_reader():
    """Give a function that times a reader that is built on RapidOCR, in a process of its own."""
    root = Path(__file__).parent.parent
    archive = subprocess.check_output(["git", "archive", RELEASE, "src"], cwd=root)
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        with subprocess.Popen(
            [sys.executable, "-c", _TIME_EACH_LINE],
            env=os.environ | {"PYTHONPATH": str(Path(folder) / "src")},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as process:

            def seconds(path):
                print(path, file=process.stdin, flush=True)
                return float(process.stdout.readline())

            yield seconds


def speed():
    if not (corpus() and find_spec("rapidocr") and find_spec("onnxruntime")):
        needs = "skipped: it needs LUDOMETRY_CORPUS, and its peer rapidocr and onnxruntime"
        yield Line("Time for a screenshot", needs, "")
        return
    paths = [corpus() / "hacking/screens" / name for name in SCREENSHOTS]
    with _ocr_reader() as by_ocr, chromium_reader() as in_chromium:
        timers = {"peer": by_ocr, "Python": lambda path: timed(partial(read_screen, path))[0]}
        if in_chromium:
            timers["Chromium"] = lambda path: in_chromium(open_source(path))["seconds"]
        _, *rounds = [
            {name: timer(path) for name, timer in timers.items()} for path in paths[:1] + paths
        ]
    means = {name: sum(each[name] for each in rounds) / len(rounds) for name in timers}
    peer = means.pop("peer")
    for name, seconds in means.items():
        ours, theirs = (
            f"{seconds:.2f} s ({peer / seconds:.1f}x)",
            f"RapidOCR, as used at {RELEASE}: {peer:.2f} s",
        )
        yield Line(f"Time for a screenshot, {name}", ours, theirs, "faster", seconds < peer)


ALL = {real_pictures: None, renderings: None, speed: None}
