"""The API is what its description says, and refuses what it would otherwise misread."""

import json

import jsonschema
import pytest
from designing import three_fields
from serving import UMPIRE
from support import RICH_MAP, ROOT


def closed(schema):
    """Copy a description so that a key which it does not list is an error."""
    if isinstance(schema, list):
        return [closed(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    copy = {key: closed(value) for key, value in schema.items()}
    return copy | {"additionalProperties": False} if "properties" in schema else copy


class CheckedClient:
    """Calls routes by their pattern, and holds each reply to the description."""

    def __init__(self, server):
        self.server, self.called, self.names = server, set(), {"name": "risk", "ticket": "t"}
        self.described = closed(server.get("/openapi.json").json())

    def __call__(self, route, **request):
        method, pattern = route.split()
        address = pattern.format(**self.names)
        reply = self.server.request(method, address, headers=UMPIRE, **request)
        assert reply.is_success, reply.text
        promised = self.described["paths"][pattern][method]["responses"][str(reply.status_code)]
        schema = promised["content"][reply.headers["content-type"].partition(";")[0]]["schema"]
        self.called.add(route)
        if schema.get("format") == "binary":
            return reply.content
        assert "$ref" in schema
        jsonschema.validate(reply.json(), schema | {"components": self.described["components"]})
        return reply.json()


def mend_a_picture(call):
    picture = three_fields()
    traced = call("post /api/maps/read", files={"files": picture})
    merged = call("post /api/maps/merge", json=traced | {"names": ["1", "2"]})
    cut = {"name": "1", "line": [[120, 0], [120, 200]], "new_name": "2"}
    assert len(call("post /api/maps/split", json=merged | cut)["map"]["regions"]) == 3
    del merged["map"]["regions"]["3"]
    files = {"map": json.dumps(merged["map"]), "picture": picture}
    picked = call("post /api/maps/pick", files=files, data={"x": 390, "y": 99, "name": "Isle"})
    assert list(picked["map"]["regions"]) == ["1", "Isle"]


def play_a_game(call):
    sheet = {"roster": "Name,Email\nAnn,a@example.org\nBob,\nCid,"}
    call("post /api/rosters", files=sheet)
    call("post /api/designs", json={"players": 4, "targets": 1})
    settings = {"title": "T", "targets": 2, "commit": "a lottery", "deadline_days": 3}
    call.names |= call("post /api/games", data=settings, files=sheet)
    call("get /api/games")
    call("post /api/games/{game}/address", json={"address": "https://game.example.org"})
    call("post /api/games/{game}/events", json={"kind": "draw", "public": "7"})
    assert call("post /api/games/{game}/cards", json={}).startswith(b"%PDF")
    call("post /api/games/{game}/cards", json={"format": "csv"})
    call("post /api/games/{game}/mail", json={})
    for name in ("Bob", "Ann"):
        link = call("post /api/games/{game}/links", json={"name": name})["link"]
        call.names["key"] = link.rpartition("/")[2]
        if name == "Bob":
            code = call("get /api/games/{game}/players/{key}")["code"]
    call("post /api/games/{game}/players/{key}/kills", json={"code": code})
    call("post /api/games/{game}/events", json={"kind": "remove", "names": ["Cid"]})
    for page in ("", "/public", "/results.html", "/proof", "/backup"):
        call(f"get /api/games/{{game}}{page}")


def take_claims(call):
    photo = {"photo": (ROOT / "examples/terminal.jpg").read_bytes()}
    call("post /api/rules", data={"preset": "guild"})
    rules = json.dumps({"details": ["Address"], "targets": 1})
    settings = {"title": "T", "preset": "guild", "rules": rules, "opening": "sign_up"}
    call.names |= call("post /api/games", data=settings)
    keys = {}
    for name in ("Ann", "Bob", "Cid"):
        entry = {"token": name * 6, "name": name, "details": '{"Address": "Here"}'}
        keys[name] = call("post /api/games/{game}/sign-up", data=entry)["link"].rpartition("/")[2]
    call("post /api/games/{game}/events", json={"kind": "draw"})
    call.names["key"] = keys["Ann"]
    [victim] = call("get /api/games/{game}/players/{key}")["targets"]
    call("post /api/games/{game}/person/photo", data={"name": victim}, files=photo)
    [quarry] = call("get /api/games/{game}/players/{key}")["quarries"]
    call.names["number"] = quarry["id"]
    call("get /api/games/{game}/players/{key}/photos/{number}")
    call.names |= call(
        "post /api/games/{game}/players/{key}/claims", data={"victim": victim}, files=photo
    )
    call.names["key"] = keys[victim]
    call("get /api/games/{game}/players/{key}/claims/{number}/photo")
    call("post /api/games/{game}/players/{key}/claims/{number}", json={"action": "confirm"})
    call("post /api/games/{game}/players/{key}/disputes", json={"text": "On second thought."})
    call("get /api/games/{game}/players/{key}")
    for page in ("rules", "agenda", "quota", "letters", "roster", "public", "claims"):
        call(f"get /api/games/{{game}}/{page}")
    for page in ("person", "person/photo"):
        call(f"get /api/games/{{game}}/{page}", params={"name": victim})
    call("get /api/games/{game}/claims/{number}/photo")
    call("get /api/games/{game}/events/{number}/amendment")
    call("get /api/games/{game}/players/{key}/standings")
    call("post /api/games/{game}/events", json={"kind": "reject", "claim": 1})
    call("post /api/games/{game}/umpires-link", json={})
    call("post /api/games/{game}/archive", json={"archived": True})
    call("get /api/games")
    call("post /api/games/{game}/qr-code", json={"link": "https://game.example.org"})
    ended = {"subscription": {"endpoint": "", "keys": {"p256dh": "", "auth": ""}}, "on": False}
    for reader in ("", "/players/{key}"):
        call(f"get /api/games/{{game}}{reader}/push")
        call(f"post /api/games/{{game}}{reader}/push", json=ended)
    call("post /api/games/{game}/players/{key}/forget-me", json={"asks": True})
    call("post /api/games/{game}/delete", json={"yes": True})


def team_up(call):
    settings = {"title": "T", "opening": "sign_up", "asks_team": True}
    call.names |= call("post /api/games", data=settings)
    invitations = []
    for name in ("Ann", "Bob"):
        link = call("post /api/games/{game}/sign-up", data={"token": name * 6, "name": name})[
            "link"
        ]
        call.names["key"] = link.rpartition("/")[2]
        invitations.append(call("get /api/games/{game}/players/{key}")["invitation"])
    link = call("post /api/games/{game}/players/{key}/team", json={"invitation": invitations[0]})
    call.names["key"] = link["link"].rpartition("/")[2]
    assert call("get /api/games/{game}/players/{key}")["name"] == "Ann & Bob"


def test_every_reply_has_the_type_and_the_keys_that_are_described(server):
    call = CheckedClient(server)
    play_a_game(call)
    take_claims(call)
    team_up(call)
    call("get /api/maps/boards")
    risk = call("get /api/maps/boards/{name}")
    rich = call("post /api/maps/read", files={"files": json.dumps(RICH_MAP.to_dict())})
    assert rich["map"] == RICH_MAP.to_dict()
    for asked in (risk, {"map": rich["map"]}):
        call("post /api/maps/analyze", json=asked)
    for tickets in ("Peru,Siam,7", [["Peru", "Siam", 7]]):
        found = call("post /api/maps/analyze", json=risk | {"tickets": tickets})
        assert (found["tickets"][0]["length"], found["sentences"][0][0]) == (6, "Contested routes")
    call("post /api/maps/starts", json=risk | {"players": 2})
    call("get /api/maps/styles")
    call("get /api/maps/games")
    briefly = risk | {"budget": 0.2}
    call("post /api/maps/playtest", json=briefly | {"rules": {"cards": "rising"}})
    call("post /api/maps/even-starts", json=briefly | {"players": 2})
    call("post /api/maps/balance", json=briefly | {"starts": ["Iceland", ["Peru", "Brazil"]]})
    call(
        "post /api/maps/generate", json={"geography": {"regions": 12, "players": 2}, "budget": 0.2}
    )
    call("post /api/maps/compare", json=risk | {"other": rich["map"]})
    mend_a_picture(call)
    unclear = call("post /api/maps/columns", files={"file": "A,B,1,2\nB,C,3,4"})
    assert [it["role"] for it in unclear["reading"]["columns"]] == ["from", "to", *["ignore"] * 2]
    game = call("post /api/maps/read", files={"files": "[Continents]\nC=1\n[Territories]\nA,1,1,C"})
    call("post /api/maps/export", json={"map": game["map"], "format": "conquest"})
    for kind in ("yaml", "json", "csv", "graphml", "gexf", "html"):
        call("post /api/maps/export", json={"map": rich["map"], "format": kind})
    call("post /api/maps/print", json={"map": risk["map"], "sheets": "2x1", "cards": True})
    call("get /api/progress/{ticket}")
    paths = call.described["paths"]
    assert call.called == {f"{method} {path}" for path in paths for method in paths[path]}


@pytest.mark.parametrize(
    ("route", "body", "field"),
    [
        ("events", {"kind": "deadline", "when": "2031-01-01", "name": "A"}, "name"),
        ("events", {"kind": "join", "name": "Late", "names": ["Later"]}, "names"),
        ("events", {"kind": "undo", "event": 2}, "event"),
        ("events", {"kind": "rules", "rules": "examples/rules.yaml"}, "rules"),
        ("events", {"kind": "backup"}, "kind"),
        ("cards", {"name": "A"}, "name"),
        ("links", {"name": "A", "replaced": True}, "replaced"),
        ("mail", {"server": {"host": "127.0.0.1", "sender": "", "tls": True}}, "server"),
    ],
)
def test_a_field_that_would_be_passed_over_is_refused(server, route, body, field):
    made = server.post(
        "/api/games", data={"title": "T", "targets": 1}, files={"roster": "A\nB\nC"}, headers=UMPIRE
    )
    path = f"/api/games/{made.json()['game']}"
    before = server.get(path, headers=UMPIRE).json()
    reply = server.post(f"{path}/{route}", json=body, headers=UMPIRE)
    assert (reply.status_code, reply.json()["code"]) == (422, "bad_request")
    assert reply.json()["field"] == field
    assert server.get(path, headers=UMPIRE).json() == before


@pytest.mark.parametrize(
    ("settings", "code", "field"),
    [
        ({"target": 1}, "bad_request", "target"),
        ({"targets": 4}, "impossible", "targets"),
        ({"apart": "Hose"}, "unknown_name", "apart"),
        ({"targets": 1, "apart": "House"}, "impossible", "apart"),
        ({"pairs": "A, Z"}, "unknown_name", "pairs"),
        ({"deadline_time": "noon"}, "invalid", "deadline_time"),
        ({"email": "Mail"}, "unknown_name", "email"),
    ],
)
def test_a_new_games_error_has_its_code_and_field(server, settings, code, field):
    sheet = {"roster": "Name,House\nA,Red\nB,Red\nC,Red\nD,Blue"}
    reply = server.post("/api/games", data={"title": "T"} | settings, files=sheet, headers=UMPIRE)
    assert (reply.json()["code"], reply.json()["field"]) == (code, field)


def test_a_page_gets_its_own_remedy_and_no_flag(server):
    sheet = {"roster": "Colour,Animal\nRed,Fox\nBlue,Owl\nGreen,Cat\nPink,Dog"}
    refused = server.post("/api/games", data={"title": "T"}, files=sheet, headers=UMPIRE).json()
    assert refused["code"] == "name_column_unknown"
    assert "list of columns" in refused["error"]
    assert "--" not in refused["error"]
