"""Large maps: closeness, betweenness, traffic, fronts, and how well commands keep budgets."""

import contextlib
import io
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import networkx as nx
import numpy as np
from scipy.spatial import Delaunay

from benchmarks.harness import Line, growth, speed_up, timed
from ludometry.cli import main
from ludometry.cli.maps.options import Reading
from ludometry.maps import (
    Border,
    Map,
    Region,
    analyze,
    fairest_starts,
    narrowest_front,
    read_map,
    write_map,
)
from ludometry.maps.measures.centrality import measure
from ludometry.maps.network import network_of

BUDGET = 3
COMMANDS = (
    "analyze MAP",
    "compare MAP MAP",
    "whatif MAP --add-border 5,777",
    "starts MAP --players 4",
    "front MAP 1 39999",
    "find petersen MAP",
)


def map_of(graph):
    regions = tuple(Region(str(node)) for node in graph)
    return Map("Large", regions, tuple(Border(str(a), str(b)) for a, b in graph.edges))


def delaunay(size):
    triangles = Delaunay(np.random.default_rng(1).random((size, 2))).simplices
    edges = sorted(
        {
            (min(a, b), max(a, b))
            for t in triangles.tolist()
            for a, b in zip(t, t[1:] + t[:1], strict=True)
        }
    )
    regions = tuple(Region(str(place)) for place in range(size))
    return Map("Delaunay", regions, tuple(Border(str(a), str(b)) for a, b in edges)), edges


def whole_command(board):
    """Time `map analyze FILE --json` from outside. The first run fills the caches."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "map.csv")
        write_map(board, file)
        command = [sys.executable, "-m", "ludometry", "map", "analyze", file, "--json"]
        seconds, done = timed(
            lambda: subprocess.run(command, env=environment, capture_output=True, check=True), 3
        )
    return seconds, json.loads(done.stdout)


def covered(estimates, truths, name):
    """Give the share of a figure's intervals that hold the truth."""
    pairs = zip(estimates, truths, strict=True)
    return np.mean(
        [abs(getattr(a, name) - getattr(b, name)) <= getattr(a, f"{name}_error") for a, b in pairs]
    )


def centrality():
    import igraph

    (smaller, fewer_edges), (board, edges) = delaunay(1300), delaunay(13_000)
    traffic = [border.betweenness for border in analyze(smaller).traffic]
    assert np.allclose(traffic, igraph.Graph(fewer_edges).edge_betweenness())
    ours, found = timed(lambda: analyze(board, budget=600), 2)
    graph = igraph.Graph(edges)
    peer, (between, closeness) = timed(lambda: (graph.betweenness(), graph.closeness()))
    assert np.allclose([region.betweenness for region in found.regions], between)
    assert np.allclose([1 / region.mean_distance for region in found.regions], closeness)
    what = "Exact closeness, betweenness and traffic, 13,000 regions"
    yield speed_up(what, ours, peer, "igraph, without traffic", 4)
    usual, _ = timed(lambda: measure(network_of(smaller), 600), 3)
    yield growth("The same, against 1,300 regions", usual, ours)
    seconds, printed = whole_command(board)
    by_number = sorted(printed["regions"], key=lambda region: int(region["name"]))
    assert np.allclose([region["betweenness"] for region in by_number], between)
    what = "The whole of `map analyze FILE --json`, 13,000 regions"
    yield speed_up(what, seconds, peer, "igraph's two measures alone", 10)
    sample = analyze(board, budget=ours / 5)
    yield Line(
        f"95% intervals that hold the truth, from {sample.searched:,} sources",
        f"closeness {covered(sample.regions, found.regions, 'mean_distance'):.0%}, "
        f"betweenness {covered(sample.regions, found.regions, 'betweenness'):.0%}, "
        f"traffic {covered(sample.traffic, found.traffic, 'betweenness'):.0%}",
        "the exact figures",
    )


def starts():
    seconds, found = timed(lambda: fairest_starts(read_map("risk"), 6))
    yield Line(
        "Fairest starts, Risk, 6 players", f"{seconds:.2f} s", "", "proven", found.proven_optimal
    )


def front():
    chain = nx.path_graph(40_000)
    board = map_of(chain)
    ours, found = timed(lambda: narrowest_front(board, "0", "39999"))
    nx.set_edge_attributes(chain, 1, "capacity")
    peer, (width, _) = timed(lambda: nx.minimum_cut(chain, 39_999, 0))
    assert len(found.borders) == width
    yield speed_up("Both fronts, a chain of 40,000 regions", ours, peer, "NetworkX, one cut", 5)


def seconds_after_reading(command, graph):
    """Run a command on maps that are ready made, and have nothing worked out yet."""
    ready = [map_of(graph) for _ in range(command.count("MAP"))]
    with (
        patch.object(
            Reading, "read", lambda _, name: ready.pop() if name == "MAP" else read_map(name)
        ),
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()) as said,
    ):
        began = time.perf_counter()
        try:
            main(["map", *command.split()])
        except SystemExit as stop:
            status = stop.code
        assert not status, said.getvalue()
        return time.perf_counter() - began


def budgets():
    graphs = {
        "20 borders each": nx.gnm_random_graph(40_000, 400_000, seed=1),
        "a grid": nx.convert_node_labels_to_integers(nx.grid_2d_graph(200, 200)),
        "a chain": nx.path_graph(40_000),
        "a star": nx.star_graph(39_999),
    }
    analyze(delaunay(1300)[0])
    runs = [(command, BUDGET) for command in COMMANDS]
    runs += [("analyze MAP --report r.html", 10), ("analyze MAP --export pictures", 10)]
    for command, budget in runs:
        bounded = f"{command} --budget {budget}"
        seconds = {kind: seconds_after_reading(bounded, graph) for kind, graph in graphs.items()}
        slowest = max(seconds, key=seconds.get)
        ratio = seconds[slowest] / budget
        yield Line(
            f"`map {command}` after reading 40,000 regions; slowest on {slowest}",
            f"{seconds[slowest]:.3g} s ({ratio:.1f}x)",
            f"its budget: {budget} s",
            "at most 1.5x",
            ratio <= 1.5,
        )


ALL = {centrality: 500, starts: None, front: None, budgets: None}
