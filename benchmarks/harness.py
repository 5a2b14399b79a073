"""Timing, peak memory, a browser and the rows of the report."""

import multiprocessing
import os
import shutil
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path


@dataclass(frozen=True)
class Line:
    """`met` is None for a figure that has no target."""

    what: str
    ours: str
    peer: str
    target: str = ""
    met: bool | None = None


def corpus():
    """Give the folder of third-party files, if there is one."""
    folder = os.environ.get("LUDOMETRY_CORPUS")
    return Path(folder) if folder else None


@contextmanager
def chromium():
    """Give a browser of its own, or None if there is none to drive."""
    found = shutil.which("chromium") or shutil.which("google-chrome")
    if not (found and find_spec("playwright")):
        yield None
        return
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=found, args=quiet)


def timed(work, repeats=1):
    """Give the best time in seconds, and the result."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def speed_up(what, ours, peer, name, least):
    ratio = peer / ours
    return Line(
        what, f"{ours:.3g} s ({ratio:,.1f}x)", f"{name}: {peer:.3g} s", f"{least}x", ratio >= least
    )


def growth(what, usual, tenfold):
    return Line(what, f"{tenfold:.3g} s ({tenfold / usual:.1f}x)", f"usual size: {usual:.3g} s")


def _peak_megabytes():
    try:
        import resource
    except ImportError:
        import psutil

        return psutil.Process().memory_info().peak_wset / 1e6
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 976.6
    )


def _with_memory(benchmark):
    return list(benchmark()), _peak_megabytes()


def run_alone(benchmark):
    """Run a benchmark in a fresh process; give its lines and that process's peak memory."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_memory, benchmark).result()
