"""What a crowd can take from the server is bounded. benchmarks/serving.py has the times."""

import json
import mimetypes
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import anyio
import httpx
import psutil
import pytest
from serving import SECRET, UMPIRE, serving, start
from starlette.datastructures import Headers

from ludometry import LudometryError
from ludometry.web.app import create_app
from ludometry.web.server import bodies
from ludometry.web.server.rate_limits import Priority, RateLimit, RateLimits
from ludometry.web.server.workers import Workers


def begin_upload(server, path, length):
    """Announce a body, and send none of it."""
    link = socket.create_connection(("127.0.0.1", server.base_url.port), timeout=60)
    link.sendall(
        f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n".encode()
    )
    return link


def status_on(link):
    return int(link.recv(4096).split()[1])


def test_large_bodies_are_refused_before_they_are_sent(server):
    for path, length, status in (
        ("/api/games", 99_000_000, 401),
        ("/api/maps/read", 101_000_000, 413),
        ("/api/maps/analyze", 21_000_000, 413),
        ("/api/games/any/players/key/kills", 200_000, 413),
    ):
        with begin_upload(server, path, length) as link:
            assert status_on(link) == status


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on open files to set")
@pytest.mark.long
def test_stalled_uploads_and_silent_connections_lock_no_player_out(tmp_path):
    import resource

    def allow_few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (400, 400))

    with serving(tmp_path, preexec_fn=allow_few_files) as server, ExitStack() as held:
        _, rows = start(server, 4)
        for _ in range(4):
            late = held.enter_context(begin_upload(server, "/api/maps/read", 99_000_000))
        assert status_on(late) == 503
        for _ in range(250):
            held.enter_context(begin_upload(server, "/api/maps/read", 99_000_000))
            held.enter_context(socket.create_connection(("127.0.0.1", server.base_url.port)))
        own = rows["Person 000"]
        code = {"code": rows[own["Target 1"]]["Kill code"]}
        with httpx.Client(base_url=server.base_url, timeout=60, trust_env=False) as phone:
            reply = phone.post(f"{own['api']}/kills", json=code)
        assert reply.json()["victim"] == own["Target 1"]
        assert server.log.read_text().count("\n") == 3


@pytest.mark.parametrize("pause", [60, 0.02], ids=["stalled", "trickling"])
def test_a_body_that_hardly_comes_is_given_up(monkeypatch, pause):
    monkeypatch.setattr(bodies, "_GRACE_SECONDS", 0.1)

    async def receive():
        await anyio.sleep(pause)
        return {"type": "http.request", "body": b"x", "more_body": True}

    async def read():
        incoming = bodies.IncomingBody(Headers({"content-length": "999"}), receive, RateLimits())
        async with incoming.whole(1000, bodies.UploadQuota(0, 0)):
            pass

    with pytest.raises(LudometryError) as refused:
        anyio.run(read)
    assert (refused.value.code, refused.value.status) == ("took_too_long", 408)


def test_a_rate_limit_lets_a_burst_through_and_spaces_out_the_rest(monkeypatch):
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    async def crowd():
        rate_limit = RateLimit(Priority(), rate=0.01, burst=2)
        for _ in range(5):
            await rate_limit.wait()

    monkeypatch.setattr("ludometry.web.server.rate_limits.anyio.sleep", sleep)
    anyio.run(crowd)
    assert [round(wait, -1) for wait in waits if wait > 10] == [100, 200, 300]


def test_other_requests_wait_for_a_kill():
    limits, order = RateLimits(), []

    async def watch():
        await limits.watchers.wait()
        order.append("page")

    async def both():
        async with anyio.create_task_group() as tasks:
            with limits.kills.taken():
                tasks.start_soon(watch)
                await anyio.wait_all_tasks_blocked()
                order.append("kill")

    anyio.run(both)
    assert order == ["kill", "page"]


@pytest.mark.parametrize("depth", [150, 900, 10_000])
@pytest.mark.parametrize("route", ["maps/analyze", "maps/export", "designs"])
def test_deep_json_is_refused(server, route, depth):
    nest = "[" * depth + "]" * depth
    body = f'{{"players": {nest}, "words": {nest}, "map": {{"ludometry-map": 1, "name": {nest}}}}}'
    headers = UMPIRE | {"Content-Type": "application/json"}
    assert server.post(f"/api/{route}", content=body, headers=headers).status_code in (400, 422)


@pytest.mark.long
def test_a_crowd_at_the_open_tools_keeps_no_umpire_waiting(server):
    path, _ = start(server, 4)
    ring = {str(at): [str((at + 1) % 200), str(at * 7 % 199 + 1)] for at in range(200)}
    asked = {"map": {"ludometry-map": 1, "regions": ring}, "players": 7}
    with ThreadPoolExecutor(4) as pool:
        crowd = [pool.submit(server.post, "/api/maps/starts", json=asked) for _ in range(4)]
        assert server.post(f"{path}/cards", json={"format": "csv"}, headers=UMPIRE).is_success
        assert not any(each.done() for each in crowd)


@pytest.mark.long
def test_the_open_tools_get_only_the_memory_that_is_left():
    hog = "import time; held = b'x' * 400_000_000; time.sleep({})"

    async def work():
        workers = Workers(psutil.Process().memory_info().rss / 1e6 + 300)
        try:
            with pytest.raises(LudometryError, match="more memory"):
                await workers.questions.run("t", exec, hog.format(60))
            assert await workers.umpire.run("t", exec, hog.format(0.3)) == (None, [])
            assert await workers.questions.run("t", json.loads, "7") == (7, [])
        finally:
            workers.close()

    anyio.run(work)


def test_the_public_page_is_never_older_than_the_last_event(server):
    path, _ = start(server, 6)
    for left in (5, 4, 3):
        event = {"kind": "remove", "names": [f"Person {left:03}"]}
        server.post(f"{path}/events", json=event, headers=UMPIRE)
        with ThreadPoolExecutor(5) as pool:
            pages = list(pool.map(server.get, [path.removeprefix("/api")] * 5))
        assert all(f"{left} of 6 are still alive" in page.text for page in pages)


def test_a_server_for_games_alone_has_no_open_tools(tmp_path):
    with serving(tmp_path, "--games-only") as server:
        for path in ("/hack", "/hack/practice", "/maps", "/api/maps/boards"):
            assert server.get(path).status_code == 404
        assert server.post("/api/maps/analyze", json={}).status_code == 404
        assert server.post("/api/maps/read", content=b"x" * 200_000).status_code == 413
        home = server.get("/").text
    assert ("/assassins" in home, "/hack" in home, "/maps" in home) == (True, False, False)


def test_scripts_keep_their_type_whatever_the_system_says(tmp_path, monkeypatch):
    mimetypes.init()
    for ending in (".js", ".css", ".svg"):
        monkeypatch.setitem(mimetypes.types_map, ending, "text/plain")
    app = httpx.ASGITransport(create_app(tmp_path, SECRET, has_tools=False))
    client = httpx.AsyncClient(transport=app, base_url="http://localhost")
    types = {"shared/api.js": "text/javascript", "app.css": "text/css", "logo.svg": "image/svg+xml"}
    for file, wanted in types.items():
        assert anyio.run(client.get, f"/static/{file}").headers["content-type"].startswith(wanted)
