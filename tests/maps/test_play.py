"""The conquest game: its dice, the kernel against the plain game, and what a playtest reports."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
from support import map_of, source

from benchmarks.plain_conquest import Dice, PlainGame
from ludometry import ImpossibleError, InputError
from ludometry.core.cluster import cluster
from ludometry.core.notices import gathering_notices
from ludometry.maps import Border, Map, Movement, Region, edited, read_map
from ludometry.maps.play import Conquest, playtest
from ludometry.maps.play.chances import Chances
from ludometry.maps.play.conquest import odds, planner, position
from ludometry.maps.play.conquest.game import ConquestGame
from ludometry.maps.play.conquest.position import ATTACK, FORTIFY, OCCUPY, PLACE
from ludometry.maps.play.conquest.styles import NAMES, PLANNERS
from ludometry.maps.play.duels import duels
from ludometry.maps.play.game import Trial

RISK = read_map("risk")
THREE = ["Iceland", "Indonesia", "Venezuela"]
casual = partial(playtest, skill="casual")


def throw_chances(attack, defence):
    return {
        lost: Fraction(count, 6**5)
        for lost, count in Counter(position.LOSSES[attack, defence].tolist()).items()
    }


@pytest.mark.parametrize(
    ("attack", "defence", "ways", "out_of"),
    [
        (3, 2, [2890, 2611, 2275], 7776),
        (2, 2, [295, 420, 581], 1296),
        (1, 2, [55, 161], 216),
        (3, 1, [855, 441], 1296),
        (2, 1, [125, 91], 216),
        (1, 1, [15, 21], 36),
    ],
)
def test_a_throw_has_osbornes_exact_odds(attack, defence, ways, out_of):
    assert throw_chances(attack, defence) == {
        lost: Fraction(n, out_of) for lost, n in enumerate(ways)
    }


@cache
def exact_victory(attackers, defenders):
    if not (attackers and defenders):
        return Fraction(attackers > 0)
    attack, defence = min(3, attackers), min(2, defenders)
    return sum(
        chance * exact_victory(attackers - lost, defenders - min(attack, defence) + lost)
        for lost, chance in throw_chances(attack, defence).items()
    )


@pytest.mark.parametrize(
    ("attackers", "defenders", "published"), [(3, 2, 0.656), (5, 5, 0.506), (10, 10, 0.568)]
)
def test_whole_battles_have_the_exact_odds(attackers, defenders, published):
    exact = float(exact_victory(attackers, defenders))
    assert round(exact, 3) == published
    dice = np.array([2**60 + 12345], np.int64)
    won = sum(position.battle(dice, attackers, defenders, 0)[1] == 0 for _ in range(5000))
    assert won / 5000 == pytest.approx(exact, abs=0.021)


def test_the_planners_odds_are_the_exact_ones():
    for attackers, defenders in product(range(1, 13), repeat=2):
        exact = float(exact_victory(attackers, defenders))
        assert odds.outcome(attackers, defenders)[0] == pytest.approx(exact)
    dice = np.array([2**60 + 12345], np.int64)
    for attackers, defenders in (7, 6), (200, 30), (200, 150):
        left = np.mean([position.battle(dice, attackers, defenders, 0) for _ in range(300)], axis=0)
        assert odds.outcome(attackers, defenders)[1:] == pytest.approx(left, rel=0.06, abs=0.4)


def odd_map(dice):
    """One-way borders, overlapping and negative bonuses, values, and a region with no way out."""
    names = list("abcdefghijkl")
    regions = [
        Region(
            name,
            continent=dice.choice("XY"),
            also_in=("Z",) * (dice.random() < 0.3),
            value=dice.choice([0.5, 2, 7]),
        )
        for name in names
    ]
    ring = map(Border, names[:-1], [*names[1:-1], "a"])
    chords = (
        Border(*dice.sample(pair, 2), one_way=True)
        for pair in combinations(names[:-1], 2)
        if dice.random() < 0.1
    )
    return Map(
        "odd",
        tuple(regions),
        (*ring, *chords, Border("a", "l", one_way=True)),
        {"X": 3, "Y": -1, "Z": 2.0},
    )


class Replay(PlainGame):
    """Makes a planner's recorded moves with its own dice, and sees that the rules allow each."""

    def next_move(self, *kinds):
        if self.script and self.script[0][0] in kinds:
            _, source, target, armies = self.script.pop(0)
            return self.board.names[source], self.board.names[target], armies
        return None

    def reinforce(self, player, fronts, income):
        region, _, armies = self.next_move(PLACE)
        assert (self.holder[region], armies) == (player, income)
        self.place(region, armies)

    def attack(self, player, stacks):
        has_won = False
        while step := self.next_move(ATTACK):
            source, target, _ = step
            assert self.holder[source] == player and self.armies[source] > 1  # noqa: PT018
            assert target in self.targets(source)
            if self.battle(source, target, planner.RETREAT):
                has_won, loser, self.holder[target] = True, self.holder[target], player
                if loser is not None and not self.regions(loser):
                    self.cards[player] += self.cards[loser]
                *_, armies = self.next_move(OCCUPY)
                assert min(3, self.armies[source] - 1) <= armies < self.armies[source]
                self.move(OCCUPY, source, target, armies)
        return has_won

    def fortify(self, player):
        if step := self.next_move(FORTIFY):
            source, target, armies = step
            assert nx.has_path(
                nx.DiGraph(self.exits).subgraph(self.regions(player)), source, target
            )
            assert 0 < armies < self.armies[source]
            self.move(FORTIFY, *step)


@pytest.mark.parametrize("skill", ["casual", "skilled"])
@pytest.mark.parametrize("number", range(24))
def test_the_kernel_and_the_plain_game_agree_move_for_move(number, skill):
    dice = random.Random(number)
    board = RISK if number < 6 else odd_map(dice)
    rules = Conquest(
        styles=NAMES,
        cards=("none", "fixed", "rising")[number % 3],
        income="value" if number > 14 else "regions",
        neutral=dice.choice([1, 2]),
        rounds=dice.choice([6, 40]),
    )
    names = dice.sample(board.names[:-1], 4)
    homes = [] if number % 4 == 3 else [names[:2], names[2:3], names[3:]]
    ways = [tuple(tuple(map(board.place, own)) for own in homes)] if homes else []
    game, trial, seed = ConquestGame(rules), Trial(board, 3, ways, skill), dice.getrandbits(60)
    counts, _ = game.counts(trial, 2, seed, moves=100_000)
    recorded = counts.moves[: counts.moves_made[0]].tolist()
    armies = game.seating(trial, [["builder"]] * 3).armies[0].tolist()
    plain_dice, script, moves, wins, outs = Dice(seed), list(recorded), [], [0, 0, 0], 0
    for _ in range(2):
        kind = PlainGame if skill == "casual" else Replay
        plain = kind(board, rules, homes or 3, armies, plain_dice)
        plain.script = script
        wins[plain.winner()] += 1
        moves += plain.moves
        outs += plain.first_out <= 3
    assert len(moves) > 12
    assert (recorded, counts.wins.tolist(), counts.first_outs[:4].sum()) == (moves, wins, outs)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("name", PLANNERS)
def test_a_planner_beats_casual_players_and_does_not_stall_against_its_equals(name, players):
    """benchmarks/play.py has the figures to a point. These few games catch a broken planner."""
    dice, game = random.Random(players), ConquestGame(Conquest())
    ways = [tuple((at,) for at in dice.sample(range(42), players)) for _ in range(200)]
    alone = game.play(Trial(RISK, players, ways, name + "/casual" * (players - 1)), 200, 1)
    assert alone.wins[0] > 150
    assert game.play(Trial(RISK, players, ways, name), 30, 1).counts["lengths"][-1] <= 1


def test_the_headline_is_the_worse_level():
    found = playtest(RISK, THREE, games=400)
    usual, skilled = found.levels["casual"], found.levels["skilled"]
    assert found.gap == skilled.gap
    assert skilled.gap.value > usual.gap.high
    assert found.out_early == usual.out_early
    assert 0.04 < usual.out_early.value < 0.14
    assert [each["win_chance"] for each in found.to_dict()["starts"]] == skilled.values
    assert found.holders["New Guinea"].player == 1
    assert casual(RISK, THREE, games=200).holders["Argentina"].player == 2
    side_by_side = casual(RISK, ["Alaska", "Alberta", "Ontario"], games=200)
    assert side_by_side.out_early.low > 0.5


def test_a_report_begins_with_the_picture(cli, tmp_path):
    cli.json("map playtest risk --starts Peru,Japan --games 50 --report r.html")
    page = (tmp_path / "r.html").read_text()
    assert page.index("usually ends up") < page.index("a gap of") < page.index("<table")


def test_skilled_play_is_left_out_where_the_budget_cannot_pay_for_it():
    with gathering_notices() as notices:
        assert list(playtest(RISK, THREE, budget=0.02).levels) == ["casual"]
    assert [notice.code for notice in notices] == ["budget_ran_out"]


@pytest.mark.parametrize(
    ("graph", "starts"),
    [
        (nx.cycle_graph(12), [0, 4, 8]),
        (nx.hypercube_graph(4), [0, 15]),
        (nx.grid_2d_graph(5, 5), [0, 4, 20, 24]),
    ],
)
def test_starts_that_mirror_each_other_have_equal_chances(graph, starts):
    board = map_of(nx.convert_node_labels_to_integers(graph))
    found = casual(board, map(str, starts), games=6000)
    assert found.gap.low == 0
    assert found.gap.value < 0.035
    assert all(chances.gap.value < 0.09 for chances in found.alone.values())
    assert playtest(board, map(str, starts), games=200, skill="skilled").gap.low == 0


@pytest.mark.parametrize(
    ("starts", "published"),
    [(["Indonesia", "Western United States"], [62, 38]), (THREE, [8, 50, 42])],
)
def test_equal_shares_on_risk_win_about_as_in_the_published_prototype(starts, published):
    found = casual(RISK, starts, games=3000)
    assert [100 * chance for chance in found.chances.values] == pytest.approx(published, abs=6)


def test_every_style_beats_the_random_player():
    wins = duels(RISK, budget=0.5).wins
    assert all(wins[style]["random"].low > 0.5 for style in NAMES if style != "random")


def test_the_styles_really_differ():
    found = casual(RISK, ["Afghanistan", "Central America", "Egypt", "Mongolia"], games=10_000)
    differences = [
        np.abs(np.subtract(one.values, other.values)).max()
        for one, other in combinations(found.alone.values(), 2)
    ]
    assert min(differences) > 0.05
    assert found.disagreement == max(differences) > 0.3


def test_a_playtest_reports_turns_length_continents_and_fighting():
    found = casual(RISK, THREE, games=1000)
    early = {each.continent: each for each in found.continents}
    assert early["Australia"].held.value > 0.5 > 0.01 > early["Asia"].held.value
    assert early["Asia"].wins is None
    assert early["Australia"].wins.low > 1 / 3
    assert casual(RISK, THREE, games=8000).first_mover.low > 1 / 3  # The edge is 2 points.
    assert found.fighting["Siam"].low > found.fighting["Madagascar"].high
    assert "programs at a conquest game, not people" in str(found)
    brief = playtest(RISK, THREE, games=100, rules=Conquest(rounds=1, neutral=5))
    assert (brief.stalemates.value, brief.rounds.value) == (1, 1)
    assert not any(fallen.value for fallen in brief.fighting.values())


def test_the_settings_change_the_game():
    usual = casual(RISK, THREE, games=500)
    helped = casual(RISK, THREE, games=500, rules=Conquest(armies=[25, 5, 5]))
    assert helped.win_chances[0].low > 0.5 > usual.win_chances[0].high
    assert casual(RISK, THREE, games=500, rules=Conquest(neutral=8)).rounds.low > usual.rounds.high


def test_a_map_begins_from_its_own_homes_or_else_from_a_deal():
    powers = playtest(read_map("diplomacy"), games=50, rules=Conquest(income="value", per_army=1))
    assert sorted(map(len, powers.homes)) == [3] * 6 + [4]
    choosing = playtest(read_map("cthulhu-wars-5p"), factions=["Windwalker", "Cthulhu"], games=50)
    assert (choosing.starts, len(choosing.homes[0])) == (("Windwalker", "South Pacific"), 2)
    assert choosing.labels == ("Windwalker", "Cthulhu")
    dealt = casual(RISK, games=500)
    assert dealt.starts[0] == "Player 1"
    assert dealt.win_chances[0] == dealt.first_mover


def test_a_seed_repeats_on_any_number_of_cores_and_on_an_executor(monkeypatch):
    def played(**options):
        return playtest(RISK, THREE, budget=0.25, **options).to_dict()

    usual = played()
    with ThreadPoolExecutor(2) as executor:
        assert played(executor=executor) == usual
    monkeypatch.setenv("LUDOMETRY_THREADS", "1")
    assert played() == usual != played(seed=1)


@pytest.mark.long
@pytest.mark.parametrize("game", ["conquest", "area-control"])
def test_a_dask_cluster_plays_the_same_games(cli, game):
    distributed = pytest.importorskip("distributed")
    words = f"map playtest risk --games 100 --starts {','.join(THREE)} --game {game}"
    options = {"n_workers": 0, "threads_per_worker": 2, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(host="127.0.0.1", **options) as local:
        with gathering_notices() as notices, cluster(local.scheduler_address):
            assert "no workers" in str(notices[0])
        local.scale(1)
        local.wait_for_workers(1)
        remote = cli.json(words, "--scheduler", local.scheduler_address)
        assert local.scheduler.n_tasks > 0
    assert remote == cli.json(words)


def test_a_gap_within_luck_is_called_so():
    assert "luck" in casual(map_of(nx.cycle_graph(8)), ["0", "4"], games=100).verdict()
    assert "luck" not in playtest(RISK, THREE, games=200).verdict()
    assert Chances((5, 5)).extremes("AB") == ("A", "B")


def test_the_model_is_named_truly():
    rules = Conquest(armies=1, per_army=1, styles="opportunist")
    model = playtest(read_map(source("from,to,cost\nA,B,2")), "AB", games=10, rules=rules).model
    for words in ("with 1 army and", "for each region", "is opportunist", "whatever it costs"):
        assert words in model
    assert "at that border's cost" not in model


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("playtest risk --starts Asia,Peru", "That is a continent"),
        ("whatif risk --remove-region Peru --starts Peru,Japan", "the change removes Peru"),
        ("whatif risk --add-border Peru,Nowhere -o new.txt", "End its name with"),
        ("analyze risk --players 3", "for the --report"),
        ("front risk Australia Aisa", "Did you mean 'Asia'"),
    ],
)
def test_a_slip_of_the_user_is_named(cli, words, message):
    assert message in cli.refusal(f"map {words}")


def test_the_gaps_interval_holds_the_true_gap():
    dice = np.random.default_rng(0)
    for truth in ([0.25] * 4, [0.05, 0.45, 0.5]):
        gaps = [Chances(tuple(wins)).gap for wins in dice.multinomial(200, truth, 400)]
        assert sum(gap.low <= max(truth) - min(truth) <= gap.high for gap in gaps) >= 372


def test_a_budget_that_cuts_the_games_short_says_so():
    with gathering_notices() as notices:
        assert playtest(RISK, THREE, games=10**6, budget=0.1).games < 5000
    assert notices[-1].code == "budget_ran_out"


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        (
            {"movement": Movement(blocked=["Siam"])},
            ImpossibleError,
            "no way from Iceland to Indonesia",
        ),
        ({"movement": Movement(blocked=["Iceland"])}, InputError, "Iceland cannot be entered"),
        ({"budget": 0.001}, ImpossibleError, "too long for a budget of 0.001 seconds"),
        ({"players": 4}, InputError, "3 starts, but 4 players"),
        ({"rules": Conquest(armies=[5, 6])}, InputError, "2 numbers of armies for 3 players"),
        ({"rules": Conquest(income="value")}, InputError, "gives no region a value"),
    ],
)
def test_what_cannot_be_played_says_why(options, error, message):
    with pytest.raises(error, match=message):
        playtest(RISK, THREE, **options)


def test_a_bonus_past_the_limit_is_refused():
    with pytest.raises(InputError) as refused:
        playtest(edited(RISK, bonuses={"asia": 1e9}), THREE)
    assert refused.value.code == "past_limit"


def test_whatif_shows_the_effect_on_win_chances(cli):
    found = cli.json(
        "map whatif risk --bonus Europe=12 --skill casual --budget 1 --starts", ",".join(THREE)
    )["play"]
    assert found["after"]["intervals"][0][0] > found["before"]["intervals"][0][1]
    assert cli.json("map whatif risk --bonus Europe=12")["play"] is None
    assert "What changes most" not in cli("map whatif risk --bonus Europe=12").out
