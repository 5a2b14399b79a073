"""Who may see and do what, the bounds, and a crowd."""

import random
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np
import pypdfium2
import pytest
from serving import UMPIRE, serving, start
from zxingcpp import read_barcodes

PAIR = {"map": {"ludometry-map": 1, "regions": {"A": ["B"], "B": ["A"]}}}


@pytest.fixture
def game(server):
    return start(server, 10)


def test_every_route_of_the_umpire_needs_the_secret(server, game):
    """The key of one game opens no other, and nothing of the server's own."""
    link = server.post(f"{start(server, 4)[0]}/umpires-link", json={}, headers=UMPIRE).json()[
        "link"
    ]
    paths = server.get("/openapi.json").json()["paths"]
    for_anyone = re.compile(r"/api/(hack|maps|progress)/|.*/(\{key\}|public$|sign-up$)")
    guarded = [(how, path) for path in paths if not for_anyone.match(path) for how in paths[path]]
    assert len(guarded) > 20
    for method, path in guarded:
        address = path.replace("/api/games/{game}", game[0]).format(number=1)
        for secret in ("no", link.partition("#secret=")[2]):
            reply = server.request(method, address, headers={"Authorization": f"Bearer {secret}"})
            assert reply.status_code == 401, (method, path)


def test_no_player_or_public_reply_holds_anothers_secrets(server, game):
    path, rows = game
    own, public = rows["Person 000"], path.removeprefix("/api")
    private = [
        server.get(own["Link"]),
        server.get(own["api"]),
        server.post(f"{own['api']}/kills", json={"code": "X"}),
    ]
    shared = [
        server.get(each)
        for each in (public, f"{path}/public", f"{public}/umpire", f"{public}/p/wrong", path)
    ]
    assert [reply.status_code for reply in private + shared] == [
        200,
        200,
        422,
        200,
        200,
        200,
        404,
        401,
    ]
    mine, everyones = ("".join(reply.text for reply in replies) for replies in (private, shared))
    everyones += server.log.read_text()
    assert {name for name in rows if name in mine} == {own["Name"], *own["Targets"].split("; ")}
    for row in rows.values():
        for secret in (row["Kill code"], row["Link"].split("/")[-1]):
            assert secret not in everyones
            assert row is own or secret not in mine
        assert row["Name"] not in everyones


def test_the_code_on_a_card_opens_the_players_page_until_it_is_replaced(server, game):
    path, rows = game
    with pypdfium2.PdfDocument(
        server.post(f"{path}/cards", json={"names": ["Person 003"]}, headers=UMPIRE).content
    ) as pdf:
        printed = np.array(pdf[0].render(4).to_pil())[:800, -700:]
    link = read_barcodes(printed)[0].text
    assert link == rows["Person 003"]["Link"]
    new = server.post(
        f"{path}/links", json={"name": "Person 003", "replace": True}, headers=UMPIRE
    ).json()["link"]
    assert (server.get(link).status_code, server.get(new).status_code) == (404, 200)


def test_guessing_codes_is_limited_even_in_parallel(server, game):
    own = game[1]["Person 000"]
    with ThreadPoolExecutor(12) as pool:
        replies = list(
            pool.map(lambda n: server.post(f"{own['api']}/kills", json={"code": str(n)}), range(12))
        )
    assert sorted(reply.status_code for reply in replies) == [422] * 5 + [429] * 7
    assert (
        server.post(
            f"{own['api']}/kills", json={"code": game[1][own["Target 1"]]["Kill code"]}
        ).status_code
        == 429
    )


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "elsewhere.example"}, 400),
        ({"Host": "elsewhere.example@127.0.0.1"}, 400),
        ({"Origin": "https://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}, 403),
    ],
)
def test_other_hosts_and_sites_are_refused(server, headers, status):
    assert server.post("/api/maps/analyze", json=PAIR, headers=headers).status_code == status


def test_a_link_from_mail_may_be_followed_and_a_proxys_name_may_be_allowed(tmp_path):
    with serving(tmp_path, "--public-url", "https://game.example.org") as server:
        headers = {
            "Host": "game.example.org",
            "Sec-Fetch-Site": "cross-site",
            "Sec-Fetch-Mode": "navigate",
        }
        assert server.get("/", headers=headers).status_code == 200
        assert start(server, 4)[1]["Person 000"]["Link"].startswith(
            "https://game.example.org/games/"
        )


def test_requests_are_bounded_and_name_no_files(server):
    kills = "/api/games/any/players/key/kills"
    assert server.post(kills, content=b" " * 200_000).status_code == 413
    assert server.post(kills, content=iter([b" " * 60_000] * 4)).status_code == 413
    assert server.get("/api/maps/boards/pyproject.toml").status_code == 404
    assert server.get("/games/..%2Fserver.log").status_code == 404
    huge = {"ludometry-map": 1, "regions": [str(number) for number in range(3001)]}
    assert "limit is 3,000" in server.post("/api/maps/analyze", json={"map": huge}).json()["error"]


def test_long_work_shows_progress_while_other_work_is_served(server):
    ring = {
        "ludometry-map": 1,
        "regions": {str(at): [str((at + 1) % 200), str(at * 7 % 199 + 1)] for at in range(200)},
    }
    asked, shares = {"map": ring, "players": 7}, []
    with ThreadPoolExecutor(2) as pool:
        slow = pool.submit(server.post, "/api/maps/starts", json=asked, headers={"Ticket": "t"})
        quick = pool.submit(server.post, "/api/maps/analyze", json=PAIR)
        while not slow.done():
            shares.append(server.get("/api/progress/t").json()["share"])
            time.sleep(0.1)
    assert quick.result().json()["diameter"] == 1
    assert slow.result().json()["proven_optimal"] is False
    assert len(set(shares)) > 3


@pytest.mark.long
def test_fifty_clients_lose_and_double_no_kill_and_a_crash_loses_nothing(tmp_path):
    with serving(tmp_path) as server:
        path, rows = start(server, 500)
        confirmed, statuses, ready = [], set(), threading.Barrier(50)

        def client(number):
            """Pairs of clients play the same people, so they race to report the same kills."""
            with httpx.Client(
                base_url=server.base_url, timeout=120, trust_env=False, verify=False
            ) as own:
                ready.wait()
                for name in random.Random(number // 2).sample(sorted(rows), 8):
                    me = own.get(rows[name]["api"]).json()
                    if me["targets"]:
                        reply = own.post(
                            f"{rows[name]['api']}/kills",
                            json={"code": rows[me["targets"][0]]["Kill code"]},
                        )
                        statuses.add(reply.status_code)
                        if reply.is_success and not reply.json()["repeated"]:
                            confirmed.append(f"{name} killed {me['targets'][0]}")
                statuses.add(own.get(f"{path}/public").status_code)

        with ThreadPoolExecutor(50) as pool:
            list(pool.map(client, range(50)))
        server.process.kill()
    assert statuses <= {200, 422}
    with serving(tmp_path) as server:
        state = server.get(path, headers=UMPIRE).json()
    logged = [event["text"][:28] for event in state["events"] if event["kind"] == "kill"]
    assert sorted(logged) == sorted(confirmed)
    assert 500 - sum(player["alive"] for player in state["players"]) == len(confirmed) > 100
    assert {len(player["targets"]) for player in state["players"] if player["alive"]} == {3}
