"""Borders traced from third-party map pictures, against the true ones."""

import csv
import json
from functools import partial

from benchmarks.harness import Line, corpus, timed
from ludometry.maps import trace_map


def f1(found, false, borders):
    return 2 * found / (found + false + borders)


def measure(shared):
    """Give each picture's name and seconds, with our counts and the baseline's for `f1`."""
    folder = shared / "maps" / "pictures"
    for name, entry in json.loads((folder / "index.json").read_text()).items():
        with (folder / f"{name}-borders.csv").open(encoding="utf-8", newline="") as file:
            true = {frozenset((row["from"], row["to"])) for row in csv.DictReader(file)}
        work = partial(trace_map, folder / entry["image"], points=folder / f"{name}-points.csv")
        seconds, traced = timed(work)
        links = set(map(frozenset, traced.to_dict()["links"]))
        ours = len(links & true), len(links - true), len(true)
        baseline = entry["baseline_found"], entry["baseline_false"], entry["borders"]
        yield name, seconds, ours, baseline


def pooled(counts):
    return f1(*map(sum, zip(*counts, strict=True)))


def tracing():
    if not corpus():
        yield Line("Tracing map pictures", "skipped: LUDOMETRY_CORPUS is not set", "")
        return
    rows = list(measure(corpus()))
    for name, seconds, ours, baseline in rows:
        figures = f"F1 {f1(*ours):.3f} in {seconds:.1f} s"
        yield Line(f"Tracing {name}", figures, f"baseline: {f1(*baseline):.3f}")
    ours, baseline = pooled(row[2] for row in rows), pooled(row[3] for row in rows)
    what = f"Tracing, pooled over {len(rows)} pictures"
    yield Line(what, f"F1 {ours:.3f}", f"baseline: {baseline:.3f}", "0.93", ours >= 0.93)


ALL = {tracing: None}
