"""How targets move, against brute force and network flow."""

import random
from collections import Counter
from itertools import combinations, permutations

import networkx as nx
import pytest
from arrangements import can_be_regular
from support import source
from umpiring import hunts

from ludometry.assassins import circulant, new_game, read_roster
from ludometry.assassins.draw.redrawing import avoid_repeats
from ludometry.assassins.draw.seating import draw_seats
from ludometry.core.dice import Dice

OFFICE = {"Ann": "Sales", "Bob": "Sales", "Cid": "IT", "Dee": "IT", "Eve": "HR", "Fay": "HR"}


class Party:
    """A game, and a plain record of who is to be kept apart in it."""

    def __init__(self, path, groups, pairs=(), **options):
        self.groups, self.pairs = dict(groups), {frozenset(pair) for pair in pairs}
        sheet = "Name,Dept\n" + "".join(f"{name},{group}\n" for name, group in groups.items())
        apart = "Dept" if any(groups.values()) else None
        self.game = new_game(path, read_roster(source(sheet)), apart=apart, pairs=pairs, **options)

    def are_apart(self, one, other):
        return "" != self.groups[one] == self.groups[other] or {one, other} in self.pairs

    def clashes(self, arcs):
        return sum(self.are_apart(*arc) for arc in arcs)

    def arcs(self):
        return {(hunter, target) for hunter, own in hunts(self.game).items() for target in own}

    def play(self, dice, kinds, most):
        """Make a random event that leaves from 2 to `most` alive, and give its kind."""
        game, now = self.game, hunts(self.game)
        out = sorted(self.groups.keys() - now.keys())
        possible = {"edit"}
        if len(now) > 2:
            possible |= {"kill", "defend", "force", "remove"}
        if len(now) < most:
            possible |= {"join", "revive"} if out else {"join"}
        kind = dice.choice([each for each in kinds if each in possible])
        one, other = dice.sample(sorted(now), 2)
        group = dice.choice(sorted(set(self.groups.values())))
        match kind:
            case "kill":
                game.kill(one, min(now[one]))
            case "defend":
                game.kill(min(now[one]), one)
            case "force":
                game.kill(one, other, force=True)
            case "remove":
                game.remove(one)
            case "revive":
                game.revive(dice.choice(out))
            case "join":
                game.join(name := f"Late {len(self.groups)}", group=group)
                self.groups[name] = group
            case "edit" if group != self.groups[one]:
                game.edit(one, group=group)
                self.groups[one] = group
        return kind


@pytest.fixture
def party(tmp_path, start):
    """Ask for `start`, which does away with the search for a design."""
    paths = (tmp_path / f"party{number}.game" for number in range(10_000))
    return lambda groups, pairs=(), **options: Party(next(paths), groups, pairs, **options)


def houses(players, count):
    return {f"P{at}": f"H{at % count}" if count else "" for at in range(players)}


def is_one_ring(arcs):
    graph = nx.DiGraph(list(arcs))
    return nx.is_strongly_connected(graph) and len(arcs) == len(graph)


def mutual(arcs):
    return sum((target, hunter) in arcs for hunter, target in arcs)


def single_targets(players):
    for order in permutations(players):
        if all(hunter != target for hunter, target in zip(players, order, strict=True)):
            yield set(zip(players, order, strict=True))


EVENTS = ["kill", "kill", "defend", "force", "remove", "join", "revive", "revive", "edit"]


@pytest.mark.parametrize("seed", range(4))
def test_under_inherit_a_ring_stays_one_ring_and_newcomers_take_the_best_place(party, seed):
    office, dice = (
        party(OFFICE, [["Ann", "Cid"]], targets=1, rule="inherit", seed=seed),
        random.Random(seed),
    )
    for _ in range(25):
        before = office.arcs()
        kind = office.play(dice, EVENTS, most=9)
        after = office.arcs()
        assert is_one_ring(after)
        assert len(after) == len(hunts(office.game))
        if kind in ("join", "revive"):
            [new] = dict(after).keys() - dict(before).keys()
            [taken] = before - after
            places = {
                arc: (office.clashes([(arc[0], new), (new, arc[1])]), -office.clashes([arc]))
                for arc in before
            }
            assert places[taken] == min(places.values())
        else:
            assert len(after - before) == (kind != "edit")


def test_under_inherit_the_killer_takes_even_housemates_and_nobody_else_changes(party):
    game = party(houses(18, 3), targets=2, rule="inherit", seed=1).game
    for killer in ("P0", "P0", "P0"):
        before = hunts(game)
        game.kill(killer, victim := min(before[killer]))
        expected = {name: own - {victim} for name, own in before.items() if name != victim}
        expected[killer] |= before[victim] - {killer}
        assert hunts(game) == expected


@pytest.mark.parametrize("rule", ["rematch", "inherit"])
def test_a_revival_ends_the_clash_in_the_office(party, rule):
    for seed in range(5):
        office = party(OFFICE, targets=1, rule=rule, seed=seed)
        for victim in ("Cid", "Fay", "Dee"):
            office.game.kill("Ann", victim, force=True)
        assert office.clashes(office.arcs()) == 1
        office.game.revive("Cid")
        assert office.clashes(office.arcs()) == 0
        assert is_one_ring(office.arcs())


def test_the_last_survivor_and_a_revived_player_hunt_each_other(party):
    for rule in ("rematch", "inherit"):
        game = party(houses(2, 0), targets=1, rule=rule, seed=1).game
        game.kill("P0", "P1")
        game.revive("P1")
        assert hunts(game) == {"P0": {"P1"}, "P1": {"P0"}}


@pytest.mark.parametrize(("targets", "count"), [(1, 2), (2, 2), (2, 3), (3, 4)])
def test_under_rematch_people_are_apart_whenever_a_flow_can_part_them(party, targets, count):
    players = party(houses(12, count), [["P0", "P1"]], targets=targets, seed=count)
    dice = random.Random(targets)
    for _ in range(30):
        players.play(dice, [*EVENTS, "edit", "join"], most=16)
        arcs, living = players.arcs(), list(hunts(players.game))
        each = min(targets, len(living) - 1)
        assert set(Counter(target for _, target in arcs).values()) == {each}
        if players.clashes(arcs):
            assert not can_be_regular({}, living, each, lambda *arc: not players.are_apart(*arc))


def test_an_annulment_brings_back_no_clash_that_can_now_be_avoided(party):
    for seed in range(5):
        players = party(houses(30, 2), targets=1, seed=seed)
        game = players.game
        game.remove("P1")
        [(hunter, _)] = [arc for arc in players.arcs() if players.are_apart(*arc)]
        before = players.arcs()
        removal = game.remove(hunter).event.number
        touched = {name for arc in before ^ players.arcs() for name in arc}
        others = sorted(hunts(game).keys() - touched)
        changed = next(name for name in others if players.groups[name] == "H0")
        game.edit(changed, group="H2")
        players.groups[changed] = "H2"
        game.annul(removal)
        assert not players.clashes(players.arcs())


@pytest.mark.parametrize("count", [0, 2, 3])
def test_one_target_under_rematch_is_the_best_of_all_arrangements(party, count):
    players = party(houses(6, count), [["P0", "P1"], ["P2", "P5"]], targets=1, seed=count)
    dice = random.Random(count)
    for _ in range(30):
        before = players.arcs()
        players.play(dice, EVENTS, most=6)
        after = players.arcs()

        def flaws(arcs, before=before):
            return players.clashes(arcs), mutual(arcs), len(arcs - before)

        assert flaws(after) == min(map(flaws, single_targets(sorted(dict(after)))))


@pytest.mark.parametrize("count", [2, 3])
def test_nobody_in_a_larger_game_hunts_their_hunter(party, count):
    players, dice = party(houses(60, count), targets=1, seed=1), random.Random(1)
    while len(arcs := players.arcs()) > 2:
        assert not mutual(arcs)
        smallest = min(nx.strongly_connected_components(nx.DiGraph(sorted(arcs))), key=len)
        players.game.remove(dice.choice(sorted(smallest)))


def test_a_reshuffle_leaves_nobody_their_target_and_three_reverse_their_ring(party):
    for size, targets in ((3, 1), (8, 1), (8, 3), (30, 3)):
        players = party(houses(size, 0), targets=targets, seed=1)
        for _ in range(4):
            before = players.arcs()
            players.game.next_round()
            assert not before & players.arcs()
    players = party(OFFICE, targets=1, seed=1)
    for _ in range(10):
        before = players.arcs()
        players.game.reshuffle()
        assert not before & players.arcs()
        assert is_one_ring(players.arcs())
        assert not players.clashes(players.arcs())


def fresh_arcs(size, offsets, groups, pairs, used, seed):
    design, dice = circulant(size, offsets).targets, Dice(seed)
    drawn = draw_seats(design, [""] * size, groups, pairs, dice, insist=False)
    table = avoid_repeats(drawn.targets, groups, pairs, used, dice)
    return {(hunter, target) for hunter, row in enumerate(table) for target in row}


def random_history(size, dice):
    """Give groups, pairs, the hunts used, and a count of each kind of flaw in some arcs."""
    groups = [dice.choice(["", "A", "B", "C"]) for _ in range(size)]
    pairs = dice.sample(list(combinations(range(size), 2)), dice.randrange(4))
    arcs = list(permutations(range(size), 2))
    ever = dice.sample(arcs, dice.randrange(len(arcs)))
    used = [set(ever[: len(ever) // 2]), set(ever)]
    apart = {(a, b) for a, b in arcs if "" != groups[a] == groups[b] or {(a, b), (b, a)} & {*pairs}}
    return groups, pairs, used, lambda chosen: [len(chosen & each) for each in (apart, *used)]


def test_a_fresh_ring_is_the_best_of_all_arrangements():
    for seed in range(60):
        size = 3 + seed % 4
        groups, pairs, used, count = random_history(size, random.Random(seed))

        def flaws(arcs, count=count):
            clashes, *repeats = count(arcs)
            return clashes, not is_one_ring(arcs), repeats

        found = fresh_arcs(size, [1], groups, pairs, used, seed)
        assert flaws(found) == min(map(flaws, single_targets(range(size))))


def test_fresh_pairs_of_targets_are_the_best_of_all_arrangements():
    singles = list(single_targets(range(5)))
    doubles = [one | other for one, other in combinations(singles, 2) if not one & other]
    for seed in range(25):
        groups, pairs, used, count = random_history(5, random.Random(seed))
        found = fresh_arcs(5, [1, 2], groups, pairs, used, seed)
        assert found in doubles
        assert count(found) == min(map(count, doubles))


@pytest.mark.parametrize(
    ("size", "offsets", "rounds"), [(20, [1], 7), (24, [1, 5, 8], 4), (200, [1, 5, 9], 3)]
)
def test_round_after_round_repeats_nothing_while_two_houses_stay_apart(size, offsets, rounds):
    groups, ever = ["A", "B"] * (size // 2), set()
    for seed in range(rounds):
        arcs = fresh_arcs(size, offsets, groups, (), [ever], seed)
        assert len(arcs - ever) == size * len(offsets)
        assert all(groups[hunter] != groups[target] for hunter, target in arcs)
        assert len(offsets) > 1 or is_one_ring(arcs)
        ever |= arcs
