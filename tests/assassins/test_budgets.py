"""One budget and one line of progress cover a command that works in stages."""

import itertools
import time

import pytest

from ludometry.assassins import advise, best_design
from ludometry.assassins.designs import choice, ties
from ludometry.assassins.play import simulation
from ludometry.cli.output import telling_the_user
from ludometry.core.notices import Listener, listening, progress


@pytest.fixture
def spent(monkeypatch):
    """List the seconds given to each search and simulation, on a clock where they use them all."""
    spent = []
    monkeypatch.setattr(time, "monotonic", lambda: sum(spent))

    def spending(work):
        def spend(*arguments, budget, **options):
            result = work(*arguments, budget=budget, **options)
            spent.append(budget)
            return result

        return spend

    for home in ("ludometry.assassins", "ludometry.assassins.designs.choice"):
        monkeypatch.setattr(f"{home}.best_design", spending(best_design), raising=False)
    monkeypatch.setattr(choice, "opening_design", spending(choice.opening_design))
    monkeypatch.setattr(simulation, "simulate", spending(simulation.simulate))
    return spent


def test_several_designs_share_the_budget_of_simulate(cli, spent):
    cli.json(
        "assassins simulate -n 7 --design any --design circulant --design 1,2 --games 9 --budget 6"
    )
    assert len(spent) == 5
    assert sum(spent) == pytest.approx(6)


def test_a_line_of_progress_is_not_repeated_without_a_terminal(monkeypatch, capsys):
    monkeypatch.setattr(time, "monotonic", itertools.count(step=10).__next__)
    with telling_the_user():
        for share in (0, 0.67, 0.671, 0.67, 0.8, 0.8):
            progress("Finding designs", share)
    assert capsys.readouterr().err == "Finding designs: 67%\nFinding designs: 80%\n"


def test_the_trial_of_a_design_gets_what_its_search_leaves(cli, spent):
    cli.json("assassins design -n 7 --budget 6")
    assert spent == pytest.approx([6, 0.6])


def test_comparing_tied_designs_stops_when_the_budget_runs_out(monkeypatch):
    assert len(ties.tied_games(100, 3, budget=600).tied) > 1
    now = [0]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])

    def on_progress(task, _):
        now[0] += 100 * task.startswith("Comparing")

    with listening(Listener(on_progress=on_progress)):
        found = ties.tied_games(100, 3, budget=1)
    assert (len(found.tied), found.complete) == (1, False)


def test_advice_reports_one_task_that_only_goes_forward():
    reports = []
    with listening(Listener(on_progress=lambda *report: reports.append(report))):
        advise(5)
    tasks, shares = zip(*reports, strict=True)
    assert len(set(tasks)) == 1
    assert list(shares) == sorted(shares)
    assert shares[0] < 0.5 < shares[-1] == 1
