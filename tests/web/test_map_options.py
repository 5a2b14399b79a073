"""The API takes the library's own `Movement` and `Conquest`."""

import pytest
from serving import serving
from support import ROOT


@pytest.mark.parametrize(
    ("options", "code", "field"),
    [
        ({"rules": {"styles": ["bilder"]}}, "unknown_name", "styles"),
        ({"game": str(ROOT / "examples" / "land_grab.py")}, "unknown_name", "game"),
        ({"game": "routes"}, "needs_tickets", "tickets"),
        ({"movement": {"unit": "tank"}}, "unknown_name", "unit"),
        ({"movement": {"entering": {"land": 0}}}, "invalid", "entering"),
        ({"movement": {"terrains": 7}}, "bad_request", "movement"),
    ],
)
def test_a_bad_option_is_refused_with_its_code_and_field(server, options, code, field):
    board = server.get("/api/maps/boards/petersen").json()
    reply = server.post("/api/maps/playtest", json=board | options)
    assert (reply.status_code, reply.json()["code"], reply.json()["field"]) == (422, code, field)


@pytest.mark.long
def test_a_game_that_was_named_to_the_server_is_offered_and_read_afresh(tmp_path, write):
    file = write("def play(board, starts, rng):\n    return 1\n", "mine.py")
    with serving(tmp_path, "--game", str(file)) as server:
        assert list(server.get("/api/maps/games").json()["games"])[-1] == "mine.py"
        asked = server.get("/api/maps/boards/risk").json()
        asked |= {"game": "mine.py", "starts": ["Peru", "Japan"], "games": 20}
        found = server.post("/api/maps/playtest", json=asked).json()
        assert [each["win_chance"] for each in found["starts"]] == [0, 1]
        file.write_text("def play(board, starts, rng):\n    return 2\n")
        refusal = server.post("/api/maps/playtest", json=asked)
        assert refusal.json()["code"] == "game_failed"
        assert str(tmp_path) not in refusal.text
