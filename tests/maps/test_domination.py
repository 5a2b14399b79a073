"""New maps for Domination, held to the checks of the game's loader and of its map editor."""

import re
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from PIL import Image
from support import map_of, source

from ludometry.core.notices import gathering_notices
from ludometry.errors import ImpossibleError
from ludometry.maps import Border, Map, Region, edited, read_map, write_map


def saved(board, folder):
    with gathering_notices() as notices:
        write_map(board, folder / "new.map", format="domination")
    return " ".join(map(str, notices))


def sections(file):
    """The game reads Latin-1, unless the file starts with the mark of UTF-8."""
    data = file.read_bytes()
    text = data.decode("utf-8-sig" if data.startswith(b"\xef\xbb\xbf") else "latin-1")
    found = {"": (lines := [])}
    for line in text.splitlines():
        if line.startswith("["):
            found[line[1:-1]] = lines = []
        elif line and not line.startswith(";"):
            lines.append(line.split())
    return found


def cells(count):
    """Give a grid with a speck of an island inside its first cell."""

    def square(name, x, y, side):
        corners = (x, y), (x + side, y), (x + side, y + side), (x, y + side)
        return Region(name, continent=f"Süd {int(y) // 4}", shape=(corners,))

    regions = [square(f"Cell {at}", at % 20, at // 20, 1) for at in range(count - 1)]
    regions.append(square("Speck", 0.5, 0.5, 0.001))
    pairs = [(at - 1 if at % 20 else at - 20, at) for at in range(1, count - 1)] + [(0, -1)]
    return Map(
        "Cells", tuple(regions), tuple(Border(regions[a].name, regions[b].name) for a, b in pairs)
    )


@pytest.mark.parametrize("board", [read_map("risk"), read_map("petersen"), cells(254)], ids=repr)
def test_a_new_map_has_all_that_the_game_loads(board, tmp_path):
    saved(board, tmp_path)
    parts, count = sections(tmp_path / "new.map"), len(board.regions)
    assert list(parts) == ["", "files", "continents", "countries", "borders"]
    files = {kind: tmp_path / name for kind, name in parts["files"]}
    with Image.open(files["pic"]) as picture, Image.open(files["map"]) as key:
        assert picture.size == key.size
        greys, colours = np.array(key.convert("RGB"))[:, :, 2], np.array(picture.convert("RGB"))
    assert set(np.unique(greys)) == {*range(1, count + 1), 255}
    for at, (number, _, continent, x, y) in enumerate(parts["countries"], 1):
        assert int(number) == at == greys[int(y), int(x)]
        _, _, colour = parts["continents"][int(continent) - 1]
        if board.name == "Risk":
            assert colour == "#" + bytes(np.median(colours[greys == at], axis=0).astype("u1")).hex()
    cards = sections(files["crd"])
    numbered = [card for card in cards["cards"] if card != ["wildcard"]]
    assert [int(number) for _, number in numbered] == list(range(1, count + 1))
    assert {suit for suit, _ in numbered} == {"Infantry", "Cavalry", "Cannon"}
    missions = [(*map(int, line[:6]), " ".join(line[6:])) for line in cards["missions"]]
    for players in range(2, 7):
        assert sum(mission[0] <= players for mission in missions) >= players
    for player, countries, armies, *continents, words in missions:
        assert countries <= count
        assert bool(countries) == bool(armies) != any(continents)
        assert not player or f"PLAYER{player}" in words
        for continent in filter(None, continents):
            assert parts["continents"][continent - 1][0].replace("_", " ") in words
    assert set(read_map(tmp_path / "new.map").pairs) == set(board.pairs)


def test_too_many_countries_are_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(ImpossibleError, match="at most 254"):
        saved(cells(255), tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_file_of_the_game_that_has_too_many_is_still_saved(tmp_path):
    lines = "".join(f"{at} C{at} 1 1 1\n" for at in range(1, 256))
    text = f"[continents]\nAll 1 red\n[countries]\n{lines}[borders]\n1 2\n"
    assert "at most 254" in saved(read_map(source(text)), tmp_path)
    assert (tmp_path / "new.map").read_text() == text


def test_a_map_that_cannot_be_played_out_gets_a_warning(tmp_path):
    said = saved(edited(map_of(nx.path_graph(3)), add_regions=["Lost"]), tmp_path)
    assert "needs 6 countries" in said
    assert re.search("Lost.*never end", said)


def test_our_own_pictures_are_replaced_and_a_users_are_kept(tmp_path):
    board, picture = map_of(nx.path_graph(6)), tmp_path / "new_pic.png"
    saved(board, tmp_path)
    first = picture.read_bytes()
    saved(replace(board, name="Other"), tmp_path)
    assert picture.read_bytes() != first
    assert len(list(tmp_path.iterdir())) == 4
    for number in (1, 2):
        picture.write_bytes(painted := f"painted {number}".encode())
        assert f"new_pic-old-{number}.png" in saved(board, tmp_path)
        assert (tmp_path / f"new_pic-old-{number}.png").read_bytes() == painted
    assert picture.read_bytes() == first
