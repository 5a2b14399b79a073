"""`assassins deal`, and the table of designs that it shares with the party page."""

import re
from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np
import pypdfium2
import pytest
from support import ROOT
from zxingcpp import read_barcodes

from ludometry.assassins import best_design, deal, read_roster, simulate
from ludometry.assassins.designs import choice, search, table_search
from ludometry.assassins.designs.choice import opening_design
from ludometry.assassins.designs.design import circulant
from ludometry.assassins.designs.table import (
    expanded,
    first_seats_of,
    packaged_table,
    read_table,
    tabled_design,
    write_table,
)
from ludometry.assassins.party.rules import ON_PAPER, ON_PHONES, advised_targets
from ludometry.assassins.play.recommendation import Recommendation
from ludometry.errors import InputError

SIGN_UP = ROOT / "examples/signup.csv"
SITE = "https://someone.github.io/ludometry"


def graph(targets):
    return nx.DiGraph([(seat, each) for seat, row in enumerate(targets) for each in row])


def test_the_table_has_a_playable_design_for_every_size():
    table = packaged_table()
    assert set(table) == {(n, t) for n in range(3, 301) for t in range(2, 7) if t < n}
    for (players, each), entry in table.items():
        design = entry.design()
        hunts = {(seat, one) for seat, row in enumerate(design.targets) for one in row}
        assert Counter(one for _, one in hunts) == dict.fromkeys(range(players), each)
        assert all(design.distances)
        assert design.self_distance > (2 if players > 2 * each else 1)


@pytest.mark.parametrize("each", range(2, 9))
def test_a_game_under_rematch_begins_with_no_triangle_where_there_is_room(each):
    for players in [*range(3 * each + 1, 130), 301, 5000]:
        design = opening_design(players, each, "rematch", seed=0)
        assert (design.targets_each, design.self_distance > 3) == (each, True)


def test_draws_take_the_tables_design_and_a_longer_search_must_beat_it(monkeypatch):
    tabled = packaged_table()[60, 3].design()
    assert best_design(60, 3, seed=5) == opening_design(60, 3, "inherit", seed=6) == tabled
    poor = circulant(60, [1, 2, 3])
    monkeypatch.setattr(search, "search_by_play", lambda *_, **__: poor)
    assert best_design(60, 3, budget=11) == tabled
    monkeypatch.setattr(search, "search_by_play", lambda *_, **__: tabled)
    monkeypatch.setattr(choice, "tabled_design", lambda *_: poor)
    assert best_design(60, 3, budget=11) == tabled


def test_the_tables_clean_kills_hold_in_games_of_another_simulator():
    for size in [(12, 2), (53, 4), (60, 3), (100, 3), (288, 5)]:
        entry = packaged_table()[size]
        played = simulate(entry.design(), rule="inherit", games=2000, seed=1)
        assert played.clean_kills.value == pytest.approx(entry.clean_kills, rel=0.06)


@pytest.mark.parametrize(("players", "published"), [(30, 9.6), (60, 27.7), (100, 44.5)])
def test_the_table_does_as_well_as_a_search_of_metacyclic_groups(players, published):
    assert packaged_table()[players, 3].clean_kills > 0.98 * published


@pytest.mark.parametrize("family", ["any", "regular", "circulant"])
def test_a_design_comes_back_from_its_first_seats(family):
    design = best_design(24, 3, family=family, budget=0.2)
    stored = expanded(first_seats_of(design), 24)
    assert nx.is_isomorphic(graph(stored), graph(design.targets))


def test_the_search_resumes_and_keeps_the_better_design(cli, tmp_path):
    def counts(more):
        done = cli.json(f"assassins tabulate t.csv --targets 3 {more}")
        return done["improved"], done["kept"], done["skipped"]

    file = tmp_path / "t.csv"
    assert counts("--players 3,20 --effort 0.01") == (1, 0, 0)
    assert counts("--players 20,21 --effort 0.01") == (1, 0, 1)
    table = read_table(file)
    table[20, 3] = unbeatable = replace(table[20, 3], clean_kills=19.0)
    table[21, 3] = replace(table[21, 3], clean_kills=0.0)
    write_table(file, table)
    assert counts("--players 20,21 --effort 0.02") == (1, 1, 0)
    assert read_table(file)[20, 3] == replace(unbeatable, effort=0.02)
    better = read_table(file)[21, 3]
    assert better.clean_kills == table_search.mean_clean_kills(better.design()) > 0


@pytest.mark.parametrize("players", [12, 300])
def test_the_advice_is_the_simulations(players):
    designs = [tabled_design(players, each) for each in (1, 2, 3, 4)]
    played = [simulate(each, rule="inherit", hiders=0.2, games=300) for each in designs]
    assert advised_targets(players) == Recommendation(tuple(played), 0.2, 0.5).targets


def test_the_manual_has_the_rules_that_are_on_the_cards():
    manual = (ROOT / "docs/assassins/party-rules.md").read_text(encoding="utf-8")
    assert tuple(re.findall(r"(?m)^\d\. (.+)", manual)) == ON_PHONES


def test_another_file_is_not_taken_for_the_table(cli, write):
    mine = write("Name\nAda\n", "mine.csv")
    cli.refusal("assassins tabulate mine.csv --players 8")
    assert mine.read_text() == "Name\nAda\n"


def test_the_command_gives_short_links_and_no_target(cli):
    dealt = cli.json("assassins deal", SIGN_UP, "--targets", 3, "--site", f"{SITE}/")
    assert [set(player) for player in dealt["players"]] == [{"name", "link"}] * 12
    for player in dealt["players"]:
        assert re.fullmatch(rf"{SITE}/party/#v1c[\w-]+[\da-f]", player["link"])
        assert len(player["link"]) <= 300


def test_players_sit_in_the_tables_design_with_groups_apart():
    roster = read_roster(SIGN_UP)
    hunts = nx.DiGraph({card.name: card.targets for card in deal(roster, targets=3).players})
    assert nx.is_isomorphic(hunts, graph(tabled_design(12, 3).targets))
    house = {each.name: each.group for each in roster.entrants}
    for card in deal(roster, apart="House").players:
        assert len(card.targets) == 2
        assert house[card.name] not in map(house.get, card.targets)


def test_a_seed_repeats_the_seating_but_no_secret():
    one, other = (deal("ABCDEFGH", site=SITE, seed=1).players for _ in range(2))
    assert [card.targets for card in one] == [card.targets for card in other]
    assert not {card.link[-30:] for card in one} & {card.link[-30:] for card in other}


def test_a_size_outside_the_table_is_searched_for():
    assert {len(card.targets) for card in deal("ABCDEFGH", targets=6).players} == {6}


@pytest.mark.parametrize(
    "site", ["", "example.org", "http://example.org", "https://[", "https://a b"]
)
def test_an_address_at_which_no_card_would_open_is_refused(site):
    with pytest.raises(InputError) as refused:
        deal("ABC", site=site)
    assert refused.value.field == "site"


def test_paper_cards_have_the_rules_and_the_targets(cli, tmp_path):
    names = ["<b>Ada</b>", "{Zoë}", "=1+1", "Bo", "Cy"]
    cli.refusal("assassins deal", *names)
    cli.json("assassins deal -o cards.pdf --seed 1", *names)
    pages = pypdfium2.PdfDocument(tmp_path / "cards.pdf")
    text = " ".join(" ".join(page.get_textpage().get_text_range().split()) for page in pages)
    assert text.count(" ".join(ON_PAPER)) == len(names)
    for card in deal(names, seed=1).players:
        shown = re.search(rf"{re.escape(card.name)} Kill .*?YOUR TARGETS (\S+) (\S+)", text)
        assert shown.groups() == card.targets


def test_a_printed_code_holds_its_link():
    dealt = deal("ABC", site=SITE)
    page = np.array(pypdfium2.PdfDocument(dealt.to_pdf())[0].render(3).to_pil())
    assert {code.text for code in read_barcodes(page)} == {card.link for card in dealt.players}


def test_a_deal_to_this_computer_warns_with_no_remedy_of_a_hosted_game(cli):
    warning = cli("assassins deal Ann Bob Cy --site http://127.0.0.1:8000").err
    assert "only this computer" in warning
    assert "game link" not in warning
