"""A sweep over sizes of game, kept in a CSV file from which it resumes."""

import multiprocessing
import os
import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from itertools import islice, product
from pathlib import Path

from ludometry.assassins.designs.circulant_search import best_circulant
from ludometry.assassins.designs.design import check_size
from ludometry.assassins.designs.search import search_by_play
from ludometry.assassins.play.simulation import simulate
from ludometry.core.budget import check_budget
from ludometry.core.cluster import cluster
from ludometry.core.compiled import cores
from ludometry.core.limits import check_limit, check_range
from ludometry.core.notices import Listener, listening, progress
from ludometry.files.overwrite_guard import guarding_inputs
from ludometry.files.source import Source, open_source
from ludometry.files.tables import parse_number, read_table
from ludometry.files.writing import as_csv, write_file

Entry = dict[str, str | float]
Size = tuple[int, int]
_ESTIMATES = (
    "circulant_clean_kills",
    "circulant_stall_chance",
    "best_clean_kills",
    "best_stall_chance",
)
_WORDS = ("offsets", "proven_optimal", "best_design")
COLUMNS = (
    *("players", "targets", "offsets", "distance_sum", "self_distance", "score", "proven_optimal"),
    "best_design",
    *(name + end for name in _ESTIMATES for end in ("", "_low", "_high")),
    *("games", "effort", "seed"),
)


def survey(players: int, targets: int, games: int, effort: float, seed: int) -> Entry:
    """Work out one row: Fisher's optimum and the best design by play, both under inherit."""
    with listening(Listener(on_notice=lambda message: None)):
        lowest = best_circulant(players, targets, budget=max(10, effort))
        best = search_by_play(players, targets, seed=seed, effort=effort)
        played = [
            simulate(each, rule="inherit", games=games, seed=seed, budget=1e9)
            for each in (lowest, best)
        ]
    entry: Entry = {
        "players": players,
        "targets": targets,
        "offsets": " ".join(map(str, lowest.offsets or ())),
        "distance_sum": lowest.distance_sum,
        "self_distance": lowest.self_distance,
        "score": round(float(lowest.score), 6),
        "proven_optimal": "yes" if lowest.proven_optimal else "no",
        "best_design": best.description,
    }
    estimates = [value for each in played for value in (each.clean_kills, each.stall_chance)]
    for name, estimate in zip(_ESTIMATES, estimates, strict=True):
        entry[name] = round(estimate.value, 6)
        entry[f"{name}_low"] = round(estimate.low, 6)
        entry[f"{name}_high"] = round(estimate.high, 6)
    return entry | {"games": games, "effort": effort, "seed": seed}


def sweep(
    path: Path,
    players: Sequence[int],
    targets: Sequence[int],
    executor: Executor,
    *,
    at_once: int,
    games: int = 2000,
    effort: float = 1.0,
    seed: int = 0,
) -> tuple[list[Entry], int]:
    """Fill in what the file lacks, saving after each size. Give all rows and the number added."""
    check_limit(len(players) * len(targets), 100_000, "sizes to sweep")
    check_range(games, 2, 10**9, "the number of games", "games")
    sizes = sorted({(n, t) for n, t in product(players, targets) if t < n})
    if not sizes:
        check_size(players[0], targets[0])  # This says why there are none.
    for size in sizes:
        check_size(*size)
    done = _read(path, {"games": games, "effort": check_budget(effort), "seed": seed})
    missing = [size for size in sizes if size not in done]
    waiting = iter(missing)
    running: dict[Future[Entry], Size] = {}
    _write(path, done)
    try:
        while True:
            for size in islice(waiting, at_once - len(running)):
                running[executor.submit(survey, *size, games, effort, seed)] = size
            if not running:
                return [done[size] for size in sorted(done)], len(missing)
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                done[running.pop(future)] = future.result()
                _write(path, done)
            progress("Sweeping", len(done.keys() & sizes) / len(sizes))
    finally:
        for future in running:
            future.cancel()


def _write(path: Path, done: dict[Size, Entry]) -> None:
    rows = [[done[size][column] for column in COLUMNS] for size in sorted(done)]
    write_file(path, as_csv([COLUMNS, *rows]))


def _read(path: Path, settings: dict[str, float]) -> dict[Size, Entry]:
    if not path.exists() or not path.stat().st_size:
        return {}
    with guarding_inputs():  # A guard of its own, since an atlas is read in order to be rewritten.
        source = open_source(path)
    header, *rows = read_table(source)
    if header.cells != COLUMNS:
        raise source.error("this is not an atlas, so it is left alone.", code="not_an_atlas")
    done: dict[Size, Entry] = {}
    for row in rows:
        if len(row.cells) != len(COLUMNS):  # A row that was cut off is worked out again.
            continue
        entry = _parse_entry(source, row.cells, row.line)
        for name, value in settings.items():
            if entry[name] != value:
                raise source.error(
                    f"it was begun with {name} {entry[name]}. Use that, or another file.",
                    code="other_atlas_settings",
                    field=name,
                )
        done[int(entry["players"]), int(entry["targets"])] = entry
    return done


def _parse_entry(source: Source, cells: Sequence[str], line: int) -> Entry:
    entry: Entry = {}
    for column, cell in zip(COLUMNS, cells, strict=True):
        number = parse_number(cell)
        if column in _WORDS:
            entry[column] = cell
        elif number is None:
            raise source.error(f"{column} is not a number. Delete this line.", line)
        else:
            entry[column] = int(cell) if cell.isdecimal() else number
    return entry


def _start_worker() -> None:
    os.environ["LUDOMETRY_THREADS"] = "1"
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # On Ctrl-C, leave at once and in silence.


@contextmanager
def workers(count: int | None, scheduler: str | None) -> Iterator[tuple[Executor, int]]:
    """Give local processes or a Dask cluster, and how many tasks keep them busy."""
    if scheduler is None:
        count = cores() if count is None else count
        check_range(count, 1, 1024, "the number of workers", "workers")
        spawning = multiprocessing.get_context("spawn")
        with ProcessPoolExecutor(count, spawning, initializer=_start_worker) as pool:
            yield pool, count
        return
    with cluster(scheduler) as (executor, threads):
        yield executor, max(4, 2 * threads)
