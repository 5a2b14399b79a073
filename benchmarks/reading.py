"""Reading maps, against a peer that loads a plain edge list with `csv` and NetworkX.

A plain edge list of 200,000 regions is meant to take no longer than the peer. Reading and checking
40,000 regions with 20 borders each is meant to stay within the multiples of the peer in `MOST`.
"""

import csv
import gc
import io
import time
from functools import partial

import networkx as nx

from benchmarks.harness import Line
from ludometry.files.source import Source
from ludometry.maps import Border, Map, Region, check, read_map
from ludometry.maps.formats import WRITERS

REGIONS = 40_000
STEPS = (1, 2, 3, 199, 200, 201, 399, 400, 401, 600)
MOST = {
    ("csv", False): 2.7,
    ("csv", True): 4.1,
    ("yaml", False): 4.1,
    ("yaml", True): 7.1,
    ("json", False): 5.4,
    ("json", True): 10.4,
}


def board(*, costs):
    names = [f"Region {place}" for place in range(REGIONS)]
    borders = [
        Border(name, names[(place + step) % REGIONS], 1 + (place + step) % 9 if costs else 1)
        for place, name in enumerate(names)
        for step in STEPS
    ]
    return Map("Lattice", tuple(map(Region, names)), tuple(borders))


def edge_list(*, costs):
    width = 3 if costs else 2
    rows = [("from", "to", "cost")]
    rows += [(each.source, each.target, str(each.cost)) for each in board(costs=costs).borders]
    return "".join(",".join(row[:width]) + "\n" for row in rows)


def peer_graph(text):
    rows = csv.reader(io.StringIO(text))
    next(rows)
    return nx.Graph(map(tuple, rows))


def peer(text):
    return nx.number_connected_components(peer_graph(text))


def ours(data):
    found = read_map(Source("lattice", data))
    assert (len(found.borders), check(found).findings) == (REGIONS * len(STEPS), ())


def processor_time(work, content):
    gc.collect()
    start = time.process_time()
    result = work(content)
    seconds = time.process_time() - start
    del result
    return seconds


def reading(ending):
    plain = edge_list(costs=False)
    for costs in (False, True):
        text = edge_list(costs=costs) if ending == "csv" else WRITERS[ending](board(costs=costs))
        data = text.encode()
        runs = [(processor_time(ours, data), processor_time(peer, plain)) for _ in range(3)]
        seconds, usual = map(min, zip(*runs, strict=True))
        which = "with" if costs else "without"
        most = MOST[ending, costs]
        yield Line(
            f"Read and check 40,000 regions, {ending.upper()} {which} costs",
            f"{seconds:.2f} s ({seconds / usual:.1f} times the peer's)",
            f"csv and NetworkX: {usual:.2f} s",
            f"{most} times",
            seconds / usual <= most,
        )


def long_edge_list():
    """Six borders a region, as on a field of hexes. Neither side is timed freeing its result."""
    size, steps = 200_000, (1, 447, 448)
    rows = "".join(
        f"Region {at},Region {(at + step) % size}\n" for at in range(size) for step in steps
    )
    for name, header in (("with", "from,to\n"), ("without", "")):
        file = partial(Source, "lattice", (header + rows).encode())
        assert len(read_map(file()).borders) == size * len(steps)
        runs = [
            (processor_time(read_map, file()), processor_time(peer_graph, rows)) for _ in range(5)
        ]
        seconds, usual = map(min, zip(*runs, strict=True))
        yield Line(
            f"Read an edge list of 200,000 regions, {name} a header",
            f"{seconds:.2f} s ({seconds / usual:.2f} times the peer's)",
            f"csv and NetworkX: {usual:.2f} s",
            "no longer than the peer",
            seconds <= usual,
        )


def edge_lists():
    yield from reading("csv")


def own_yaml():
    yield from reading("yaml")


def own_json():
    yield from reading("json")


ALL = {long_edge_list: None, edge_lists: None, own_yaml: None, own_json: None}
