"""The exact solver, in Python and in the page, and Lane's tournament."""

from urllib.parse import urlsplit

from benchmarks.harness import Line, chromium, growth, speed_up, timed
from benchmarks.plain import guess_values
from ludometry.core.dice import Dice
from ludometry.hacking import solve, tournament
from ludometry.hacking.practice.generator import random_board
from ludometry.web.server.downloads import type_of_static
from ludometry.web.static_site import HACK, files_of

_ADVISE_ON_EACH = """async (boards) => {
  const { advise } = await import("/static/hack/solver/advice.js");
  const { BLANK, positionOf } = await import("/static/hack/terminal/game.js");
  return boards.map((words) => advise(positionOf({ ...BLANK, words })).best);
}"""

# Lane's win percentages for random, closest, farthest and eliminations, over 10,000 boards.
LANE = {
    5: (66.75, 84.60, 46.59, 85.26),
    6: (71.13, 87.72, 50.87, 88.52),
    7: (74.97, 90.36, 54.94, 91.32),
}


def boards(count):
    kinds = ("strings", "words", "similar")
    return [
        random_board(kind, length, count, Dice(length))
        for kind in kinds
        for length in (4, 6, 8, 12)
    ]


def solver():
    twenties = boards(20)
    ours, found = timed(lambda: [solve(words) for words in twenties], 9)
    peer, plain = timed(lambda: [guess_values(words, words, 4) for words in twenties], 9)
    assert [20 * advice.win_chance for advice in found] == [max(values)[0] for values in plain]
    yield speed_up("A 20-word board, mean of 12", ours / 12, peer / 12, "plain memoised search", 10)
    runs = [timed(lambda: solve(words)) for words in boards(60)]  # noqa: B023
    slowest, proven = max(seconds for seconds, _ in runs), all(a.proven_optimal for _, a in runs)
    yield Line(
        "A 60-word board, slowest of 12", f"{slowest:.2f} s", "", "proven in the budget", proven
    )
    words = [word for seed in range(4) for word in random_board("words", 7, 50, Dice(seed))]
    seconds, advice = timed(lambda: solve(words, budget=120))
    yield growth(
        f"About 200 words against 20 ({'proven' if advice.proven_optimal else 'unproven'})",
        ours / 12,
        seconds,
    )


def brackets():
    """Where three attempts are not sure to win, 13 pairs leave a vast search for little gain."""
    crowded = [random_board("words", 5, 16, Dice(seed)) for seed in range(6)]
    hard = [words for words in crowded if solve(words, attempts=3).win_chance < 1][:3]

    def advised(**budget):
        return [solve(words, attempts=3, brackets=13, **budget) for words in hard]

    ours, quick = timed(advised)
    peer, patient = timed(lambda: advised(budget=10))
    count = len(hard)
    yield speed_up(
        f"13 pairs, mean of {count} boards", ours / count, peer / count, "given 10 s", 10
    )
    lost = max(slow.win_chance - fast.win_chance for slow, fast in zip(patient, quick, strict=True))
    yield Line(
        "Win chance lost by stopping early", f"{float(lost):.3%}", "", "under 1%", lost < 0.01
    )


def page():
    """The site's size, and its solver against Python's on the same boards."""
    files = {name: make() for name, make in files_of(HACK).items()}
    size = sum(map(len, files.values()))
    yield Line("The whole static site", f"{size / 1e6:.2f} MB", "", "at most 3 MB", size <= 3e6)

    def serve(route):
        name = urlsplit(route.request.url).path[1:]
        route.fulfill(body=files[name], content_type=type_of_static(name))

    sixties = boards(60)
    with chromium() as browser:
        if not browser:
            return
        tab = browser.new_page(service_workers="block")
        tab.route("**/*", serve)
        tab.goto("http://localhost/index.html")
        ours, best = timed(lambda: tab.evaluate(_ADVISE_ON_EACH, sixties), 3)
    peer, found = timed(lambda: [solve(words).best for words in sixties], 3)
    assert best == found
    yield Line(
        "A 60-word board in Chromium, mean of 12",
        f"{ours / 12:.3g} s ({peer / ours:.1f}x)",
        f"Python: {peer / 12:.3g} s",
    )


def lanes_tournament():
    for heat in tournament(kind="strings", boards=10_000, budget=3600).heats:
        found = [each.win_chance for each in heat.strategies.values()][:4]
        agrees = all(
            abs(each.value - value / 100) < each.high - each.low
            for each, value in zip(found, LANE[heat.length], strict=True)
        )
        ours, lanes = (
            " / ".join(f"{100 * each.value:.2f}" for each in found),
            " / ".join(map(str, LANE[heat.length])),
        )
        yield Line(
            f"Wins on random {heat.length}-letter strings, %",
            ours,
            f"Lane: {lanes}",
            "within error",
            agrees,
        )


ALL = {solver: None, brackets: None, page: None, lanes_tournament: None}
