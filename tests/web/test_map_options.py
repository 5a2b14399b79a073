"""The API takes the library's own `Movement` and `Conquest`."""

import pytest


@pytest.mark.parametrize(
    ("options", "code", "field"),
    [
        ({"rules": {"styles": ["bilder"]}}, "unknown_name", "styles"),
        ({"movement": {"unit": "tank"}}, "unknown_name", "unit"),
        ({"movement": {"entering": {"land": 0}}}, "invalid", "entering"),
        ({"movement": {"terrains": 7}}, "bad_request", "movement"),
    ],
)
def test_a_bad_option_is_refused_with_its_code_and_field(server, options, code, field):
    board = server.get("/api/maps/boards/petersen").json()
    reply = server.post("/api/maps/playtest", json=board | options)
    assert (reply.status_code, reply.json()["code"], reply.json()["field"]) == (422, code, field)
