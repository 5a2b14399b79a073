"""A game of 2,000 players on a real server, while a crowd watches and floods it."""

import asyncio
import contextlib
import json
import multiprocessing
import random
import socket
import statistics
import tempfile
import threading
import time
import types
from collections import Counter
from pathlib import Path

import httpx
import psutil
from phoning import LOOPBACK, Phone, Service
from serving import SECRET, UMPIRE, serving

from benchmarks.harness import Line, timed
from ludometry.assassins import new_game
from ludometry.assassins.game.storage.file import transaction
from ludometry.maps import read_map
from ludometry.web.app import create_app
from ludometry.web.server import connections

PLAYERS = 2000


def request(path, body=None, kind="application/json", declared=None):
    if body is None:
        return f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {kind}\r\n"
    return f"{head}Content-Length: {declared or len(body)}\r\n\r\n".encode() + body


def upload(path, field, data):
    head = f'--B\r\nContent-Disposition: form-data; name="{field}"; filename="f"\r\n\r\n'
    return request(path, head.encode() + data + b"\r\n--B--\r\n", "multipart/form-data; boundary=B")


def crowd():
    """Each kind of client: how many there are, and what each sends again as soon as it can."""
    wide_map = {"ludometry-map": 1, "regions": ["A", "B"], "borders": [["A", "B"]] * 1_600_000}
    risk = read_map("risk").to_dict()
    return {
        "watchers": (100, request("/games/big")),
        "trees": (5, request("/games/big/tree.svg")),
        "wrong keys": (10, request("/api/games/big/players/x/kills", {"code": "X"})),
        "searches": (16, request("/api/maps/starts", {"map": risk, "players": 4})),
        "analyses": (52, request("/api/maps/analyze", {"map": risk})),
        "20 MB maps": (5, request("/api/maps/analyze", {"map": wide_map})),
        "99 MB uploads": (30, upload("/api/maps/read", "files", b"a,b\n" * 24_750_000)),
        "stalled uploads": (300, request("/api/maps/read", b"--B", declared=99_000_000)),
    }


async def _client(port, message, tally):
    """Bare sockets, so that the crowd takes little of the two cores that it shares with us."""
    while True:
        with contextlib.suppress(OSError, EOFError):
            reader, writer = await asyncio.open_connection("127.0.0.1", port)
            with contextlib.closing(writer):
                while True:
                    for at in range(0, len(message), 2**18):
                        writer.write(memoryview(message)[at : at + 2**18])
                        await writer.drain()
                    head = await reader.readuntil(b"\r\n\r\n")
                    await reader.readexactly(int(head.split(b"content-length: ")[1].split()[0]))
                    tally[int(head.split()[1])] += 1
        await asyncio.sleep(0.01)


def flood(port, pipe):
    async def run():
        kinds = crowd()
        tallies = {name: Counter() for name in kinds}
        tasks = [
            asyncio.create_task(_client(port, message, tallies[name]))
            for name, (count, message) in kinds.items()
            for _ in range(count)
        ]
        pipe.send("begun")
        await asyncio.to_thread(pipe.recv)
        assert not any(task.done() for task in tasks)
        pipe.send(tallies)

    asyncio.run(run())


def kill_times(server, game, kills):
    """Time kills as a phone reports them, each on a new connection."""
    times = []
    for _ in range(kills):
        with transaction(game.path) as store:
            [killer] = store.living(1, random.getrandbits(31))
            key = store.note("link", str(killer))
            code = store.player(min(store.targets_of(killer))).code
        address, asked = f"/api/games/big/players/{key}/kills", {"code": code}
        seconds, reply = timed(
            lambda: server.post(address, json=asked, headers={"Connection": "close"})  # noqa: B023
        )
        reply.raise_for_status()
        times.append(seconds)
        time.sleep(0.2)
    return times


@contextlib.contextmanager
def watching_memory(process):
    """Lend a list of the megabytes that a process and its children held, fifty times a second."""
    samples, done = [], threading.Event()

    def watch():
        server = psutil.Process(process.pid)
        while not done.wait(0.02):
            with contextlib.suppress(psutil.Error):
                family = [server, *server.children(recursive=True)]
                samples.append(sum(each.memory_info().rss for each in family) / 1e6)

    threading.Thread(target=watch, daemon=True).start()
    yield samples
    done.set()


def players_come_first():
    with tempfile.TemporaryDirectory() as folder:
        names = (f"Player {number}" for number in range(PLAYERS))
        game = new_game(Path(folder, "big.game"), names, seed=1)
        with serving(Path(folder)) as server, contextlib.ExitStack() as stack:
            quiet = kill_times(server, game, 50)  # Watching the memory would slow these down.
            megabytes = stack.enter_context(watching_memory(server.process))
            context = multiprocessing.get_context("spawn")
            pipe, theirs = context.Pipe()
            flooder = context.Process(target=flood, args=(server.base_url.port, theirs))
            flooder.start()
            pipe.recv()
            time.sleep(3)
            busy = kill_times(server, game, 120)
            seconds, cards = timed(lambda: _print_cards(server))
            pipe.send("stop")
            tallies = pipe.recv()
            flooder.kill()
            errors = server.log.read_text().count("Traceback")
    usual, median = statistics.median(quiet), statistics.median(busy)
    slowest_tenth = statistics.quantiles(busy, n=10)[-1]
    yield Line(
        "A kill among 2,000 players, under the crowd",
        f"{1000 * median:.1f} ms ({median / usual:.1f}x); "
        f"nine in ten under {1000 * slowest_tenth:.0f} ms",
        f"quiet: {1000 * usual:.1f} ms",
        "at most 10x",
        median <= 10 * usual,
    )
    yield Line("All their cards, meanwhile", f"{seconds:.0f} s", "", "printed", cards.is_success)
    peak = max(megabytes)
    yield Line("The server with its workers", f"{peak:,.0f} MB", "", "under 1,500 MB", peak < 1500)
    watched = tallies["watchers"]
    yield Line(
        "Public pages served, meanwhile",
        f"{watched[200]:,} of {watched.total():,}",
        "",
        "all, with no traceback",
        watched[200] == watched.total() > 0 and not errors,
    )


def _print_cards(server):
    with httpx.Client(base_url=server.base_url, timeout=200, trust_env=False) as umpire:
        return umpire.post("/api/games/big/cards", json={}, headers=UMPIRE)


def _serve_pushing_to_loopback(folder, listener):
    app = create_app(folder, SECRET, has_tools=False)
    app.state.site.push_services = LOOPBACK
    connections.run(app, listener)


def _stand_in(pipe):
    with Service() as service:
        pipe.send(service.address)
        pipe.recv()
        pipe.send(len(service.posts))


def notifications_delay_no_kill():
    """Kills alternate between two games of one size, on a server each. In one, every player is
    subscribed, and announcements keep them all buzzing."""
    context, times = multiprocessing.get_context("spawn"), {"none": [], "all": []}
    pipe, theirs = context.Pipe()
    context.Process(target=_stand_in, args=(theirs,)).start()
    service, running = types.SimpleNamespace(address=pipe.recv()), {}
    with contextlib.ExitStack() as stack:
        for name in times:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            game = new_game(folder / "big.game", (f"Player {n}" for n in range(PLAYERS)), seed=1)
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            process = context.Process(target=_serve_pushing_to_loopback, args=(folder, listener))
            process.start()
            stack.callback(process.join)
            stack.callback(process.terminate)
            address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            server = stack.enter_context(
                httpx.Client(base_url=address, timeout=60, trust_env=False)
            )
            running[name] = server, game
        for key in _keys_of(game):
            route, asked = f"/api/games/big/players/{key}/push", Phone(service).subscription
            server.post(route, json={"subscription": asked}).raise_for_status()
        for turn in range(100):
            if turn % 25 == 0:
                game.announce(f"Announcement {turn}.")
            for name, pair in running.items():
                times[name] += kill_times(*pair, 1)
    pipe.send("stop")
    pushed, (usual, median) = pipe.recv(), map(statistics.median, times.values())
    yield Line(
        "A kill with 2,000 players subscribed",
        f"{1000 * median:.1f} ms ({median / usual:.2f}x); {pushed:,} pushed meanwhile",
        f"with none: {1000 * usual:.1f} ms",
        "at most 1.2x",
        median <= 1.2 * usual and pushed >= PLAYERS,
    )


def _keys_of(game):
    with transaction(game.path) as store:
        return list(store.notes("link").values())


ALL = {players_come_first: None, notifications_delay_no_kill: None}
