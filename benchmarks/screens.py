"""Reading terminals: real screenshots, and our own renderings."""

import json
import re

from benchmarks.harness import Line, corpus, timed
from benchmarks.renderings import CONDITIONS, render
from ludometry import InputError
from ludometry.files.source import Source
from ludometry.hacking import read_screen
from ludometry.hacking.buffer import bracket_pairs


def real_screenshots():
    if not corpus():
        yield Line("Real screenshots", "skipped: LUDOMETRY_CORPUS is not set", "")
        return
    from rapidocr import RapidOCR

    folder, plain = corpus() / "hacking/screens", RapidOCR(params={"Global.log_level": "error"})
    expected = json.loads((folder / "expected.json").read_text())
    for warm_up in (plain, read_screen):
        warm_up(str(folder / next(iter(expected))))
    total = right = invented = whole = by_plain = ours = theirs = 0
    for name, truth in expected.items():
        seconds, screen = timed(lambda: read_screen(folder / name))  # noqa: B023
        peer_seconds, text = timed(lambda: plain(str(folder / name)).txts)  # noqa: B023
        words, found = set(truth["words"]), set(screen.words)
        total, right, invented = (
            total + len(words),
            right + len(words & found),
            invented + len(found - words),
        )
        whole += words == found
        by_plain += len(words & set(re.findall("[A-Z]+", " ".join(text))))
        ours, theirs = ours + seconds, theirs + peer_seconds
    yield Line(
        "Words right on real screenshots",
        f"{right} of {total}",
        f"plain OCR: {by_plain}",
        "98%",
        right >= 0.98 * total,
    )
    yield Line("Words invented", str(invented), "", "at most 1%", invented <= 0.01 * total)
    yield Line("Boards whole", f"{whole} of {len(expected)}", "", "16", whole >= 16)
    each = f"{ours / len(expected):.2f} s ({ours / theirs:.2f}x)"
    yield Line(
        "Time for a picture",
        each,
        f"plain OCR: {theirs / len(expected):.2f} s",
        "at most 2x",
        ours <= 2 * theirs,
    )


def spoiled_renderings():
    total = right = invented = pairs = pairs_right = 0
    for seed, damage in enumerate([*CONDITIONS.values()] * 3, 100):
        drawn = render(seed, **damage)
        total, pairs = total + len(drawn.words), pairs + len(bracket_pairs(drawn.buffer))
        try:
            screen = read_screen(Source("rendering", drawn.data))
        except InputError:
            continue
        right += len(set(screen.words) & set(drawn.words))
        invented += len(set(screen.words) - set(drawn.words))
        pairs_right += len(
            {p.start for p in screen.brackets} & {p.start for p in bracket_pairs(drawn.buffer)}
        )
    what = f"Words right on {3 * len(CONDITIONS)} spoiled renderings"
    yield Line(what, f"{right} of {total}, {invented} invented", "", "98%", right >= 0.98 * total)
    yield Line("Bracket pairs found on them", f"{pairs_right} of {pairs}", "")


ALL = {real_screenshots: None, spoiled_renderings: None}
