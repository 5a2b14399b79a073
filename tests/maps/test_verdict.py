"""The three sentences that open a report. These tests are of their wording."""

import html
import re
from dataclasses import replace

import networkx as nx
import pytest
from support import map_of

from ludometry.core.estimate import estimate_chance
from ludometry.maps import Border, Map, Region, analyze, check, edited, read_map
from ludometry.maps.measures.report import report_page
from ludometry.maps.measures.verdict import Verdict, verdict_on
from ludometry.maps.model import Ticket
from ludometry.maps.play import Balance, Playtest
from ludometry.maps.play.chances import Chances
from ludometry.maps.play.panels import play_sections, verdict_of
from ludometry.maps.play.search_results import Edit

RING = map_of(nx.cycle_graph("ABCDEF"))
STARTS, HOMES = ("A", "C", "E"), (("A",), ("C",), ("E",))


def verdict(board, known=None, **options):
    analysis = analyze(board, **options)
    return verdict_on(analysis, check(board), analysis.digest, known or Verdict())


def played(*wins, out=0):
    levels = {"casual": Chances(wins, estimate_chance(out, sum(wins)))}
    return verdict_of(Playtest(RING, STARTS, STARTS, HOMES, "conquest", levels, {}, {}, ""))


@pytest.mark.parametrize(
    ("wins", "answer", "fault"),
    [
        ((3400, 3300, 3300), "Yes:", ""),
        ((36, 34, 30), "Probably:", ""),
        ((5, 3, 2), "Too few games to tell:", ""),
        ((165, 140, 95), "Probably not:", "E wins too seldom"),
        ((600, 200, 200), "No:", "A wins too often"),
    ],
)
def test_an_answer_is_only_as_sure_as_its_interval(wins, answer, fault):
    found = played(*wins)
    assert found.fair.startswith(answer)
    assert f"{sum(wins):,} simulated games of conquest by casual players" in found.fair
    assert found.wrong.partition(":")[0] == fault


def test_even_chances_do_not_hide_early_knock_outs():
    found = played(3400, 3300, 3300, out=9000)
    assert found.fair.startswith("Yes, but only in its win chances")
    assert "out by round 3 in 90%" in found.wrong


def test_a_sound_and_fair_map_gets_no_edit_whatever_the_rule_of_thumb_says():
    board = edited(read_map("risk"), bonuses={"Australia": 9})
    assert "bonus of 3 for Australia" in verdict(board).edit
    found = verdict(board, played(3400, 3300, 3300))
    assert found.wrong.startswith("Nothing")
    assert found.edit == "None is called for."


@pytest.mark.parametrize(("after", "is_sure"), [((340, 330, 330), True), ((580, 210, 210), False)])
def test_an_edit_is_given_with_its_effect_and_its_doubt(after, is_sure):
    stages = {"casual": Chances((600, 200, 200))}, {"casual": Chances(after)}
    edits = (Edit("add_border", ("A", "D")),)
    found = verdict_of(Balance(RING, STARTS, STARTS, HOMES, edits, (), (), stages, None, (), 1, ""))
    assert found.added == (("A", "D"),)
    assert found.edit.startswith("Add a border between A and D")
    assert ("may be luck" not in found.edit) == is_sure


def test_the_worst_error_comes_before_unfairness_and_its_mend_mends_it():
    regions = tuple(Region(name, (at, 0)) for at, name in enumerate("ABCDEFG"))
    board = Map("Row", regions, tuple(Border(*pair) for pair in ("AB", "BC", "CD", "EF")))
    found = verdict(board, played(600, 200, 200))
    assert found.fair.startswith("No:")
    assert (found.faulty, found.added) == (("E", "F"), (("E", "D"),))
    assert check(edited(board, add_borders=found.added)).errors == check(board).errors - 1


def test_a_ticket_that_pays_wrongly_is_the_fault_of_a_ticket_map():
    found = verdict(RING, tickets=[Ticket("A", "B", 1), Ticket("C", "E", 9)])
    assert "1 of 2 tickets" in found.fair
    assert found.edit.startswith("Try 2 points for C – E")


def opening(page):
    head = page.partition('id="board"')[0]
    return list(map(html.unescape, re.findall("<dd>(.*?)</dd>", head)))


def test_a_report_with_no_play_claims_nothing_and_the_board_comes_next():
    page = report_page(analyze(RING))
    fair, wrong, edit = opening(page)
    assert (fair[:9], wrong[:7], edit[:4]) == ("Not known", "Nothing", "None")
    assert page.index('id="board"') < page.index("<svg") < page.index("Findings")


def with_starts(board, *names):
    regions = (replace(it, start=it.name if it.name in names else None) for it in board.regions)
    return replace(board, regions=tuple(regions))


def test_a_maps_own_starts_are_played_and_an_edit_is_sought():
    board = with_starts(read_map("risk"), "Iceland", "Indonesia", "Venezuela")
    sections = list(play_sections(board, 3, budget=1, skill="casual"))
    fair, wrong, edit = opening(report_page(analyze(board), sections=sections))
    assert fair.startswith("No:")
    assert wrong.startswith("Iceland wins too seldom")
    assert "in fresh games by casual players it took the gap" in edit


def test_a_map_too_large_for_its_budget_says_why_it_was_not_played():
    first, *_ = play_sections(with_starts(RING, "A", "D"), budget=1e-6)
    assert first.verdict.fair.startswith("Not known: games on this map take too long")
