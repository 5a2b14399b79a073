"""The vertex-transitive design that plays the longest before a target is wasted.

Every Cayley digraph is vertex-transitive. Generators are rolled at random in every group, the
best are mutated, and the leaders meet in a final of many games. Circulants have a search of their
own, with Fisher's optimum among them, and its winner meets the other in a last duel.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import comb

from ludometry.assassins.designs.circulant_search import search_offsets
from ludometry.assassins.designs.design import Design, circulant
from ludometry.assassins.designs.finite_groups import (
    Group,
    cayley_targets,
    cyclic,
    non_abelian_groups,
)
from ludometry.assassins.designs.selection import (
    MOST_PLAYERS_UNCOMPILED,
    Blueprint,
    Candidate,
    Selection,
    best_first,
)

Generators = tuple[int, ...]

# Shares of all the work, where there are groups besides the cyclic one.
_FOR_CIRCULANTS = 0.2
_FOR_OTHER_GROUPS = 0.72
_FOR_DUEL = 0.08
# Shares of the work on one list of groups.
_FOR_BREEDING = 0.6
_FOR_FINAL = 0.36
_FOR_CHALLENGE = 0.04

_GENERATIONS = 8
_RANDOM_GENERATIONS = 2
_PARENTS_PER_GENERATION_LEFT = 8
_FEWEST_ROLLS = 4
_PLACE_TO_BEAT = 5


def best_transitive(selection: Selection) -> Design:
    players, work = selection.players, selection.work
    consecutive = tuple(range(1, selection.targets + 1))
    known = [consecutive, _lowest_score(selection)]
    groups = non_abelian_groups(players)
    share = _FOR_CIRCULANTS if groups else 1
    ring = best_in(selection, [cyclic(players)], share * work, known)
    rival = best_in(selection, groups, _FOR_OTHER_GROUPS * work) if groups else None
    if ring is None:  # Time ran out at once. Consecutive offsets are always playable.
        return circulant(players, consecutive)
    if rival and _wins_duel(selection, rival, ring):
        generators = ", ".join(map(str, rival.numbers))
        described = f"generators {generators} of the group {rival.blueprint.name}"
        return Design(rival.targets(), "cayley", described)
    return circulant(players, ring.numbers)


def _lowest_score(selection: Selection) -> Generators:
    small = selection.players <= MOST_PLAYERS_UNCOMPILED
    steps = 10**9 if small else 5 * selection.work
    tied = search_offsets(selection.players, selection.targets, steps=steps).tied
    return min(tied, key=tied.__getitem__)


def _wins_duel(selection: Selection, rival: Candidate, ring: Candidate) -> bool:
    """Both start afresh, since winning a final flatters a mean."""
    both = selection.trial([replace(each, kills=0, games=0) for each in (ring, rival)])
    if len(both) < 2:
        return False
    return selection.final(both, _FOR_DUEL * selection.work).blueprint is rival.blueprint


def best_in(
    selection: Selection, groups: Sequence[Group], work: float, known: Sequence[Generators] = ()
) -> Candidate | None:
    """Search groups of one order. `known` are generators to try in the first."""
    search = _GeneticSearch(selection, groups)
    given = search.try_known(known)
    ranked = search.breed(given, _FOR_BREEDING * work)
    if not ranked:
        return None
    winner = selection.final(ranked, _FOR_FINAL * work)
    return selection.final([winner, *given[-1:]], _FOR_CHALLENGE * work)


class _GeneticSearch:
    """Makes candidates, none twice. A recipe is a group's place in the list, and generators."""

    def __init__(self, selection: Selection, groups: Sequence[Group]) -> None:
        self._selection = selection
        self._order = groups[0].order
        self._blueprints = [Blueprint(each.name, partial(cayley_targets, each)) for each in groups]
        self._places = {blueprint: place for place, blueprint in enumerate(self._blueprints)}
        self._recipes_in_all = len(groups) * comb(self._order - 1, selection.targets)
        self._tried: set[tuple[int, Generators]] = set()

    def try_known(self, known: Sequence[Generators]) -> list[Candidate]:
        candidates = self._untried({(0, generators) for generators in known})
        return self._selection.trial(candidates) if candidates else []

    def breed(self, ranked: list[Candidate], work: float) -> list[Candidate]:
        """Add generations to the candidates: random at first, then bred from ever fewer leaders."""
        selection = self._selection
        start = selection.spent
        for generation in range(1, _GENERATIONS + 1):
            to_beat = ranked[min(_PLACE_TO_BEAT, len(ranked) - 1)].mean if ranked else 0
            expected_kills = to_beat if generation > 1 else 2 * self._order**0.6
            allowed = start + work * generation / _GENERATIONS - selection.spent
            count = max(selection.affordable(allowed, expected_kills), _FEWEST_ROLLS)
            count = min(count, 2 * self._recipes_in_all)
            parents = []
            if generation > _RANDOM_GENERATIONS:
                generations_left = _GENERATIONS + 1 - generation
                parents = ranked[: _PARENTS_PER_GENERATION_LEFT * generations_left]
            newcomers = self._untried({self._roll(parents) for _ in range(count)})
            if newcomers and not selection.out_of_time:
                ranked = best_first(ranked + selection.trial(newcomers, to_beat=to_beat))
        return ranked

    def _untried(self, recipes: set[tuple[int, Generators]]) -> list[Candidate]:
        new = sorted(recipes - self._tried)
        self._tried |= recipes
        return [Candidate(self._blueprints[place], generators) for place, generators in new]

    def _roll(self, parents: Sequence[Candidate]) -> tuple[int, Generators]:
        """Mutate one of the parents, or without any, roll a whole recipe."""
        dice = self._selection.dice
        if not parents:
            generators = self._filled_up(set())
            return dice.below(len(self._blueprints)), generators
        parent = dice.choice(parents)
        kept = dice.shuffled(parent.numbers)[: dice.below(self._selection.targets)]
        return self._places[parent.blueprint], self._filled_up(set(kept))

    def _filled_up(self, generators: set[int]) -> Generators:
        while len(generators) < self._selection.targets:
            generators.add(1 + self._selection.dice.below(self._order - 1))
        return tuple(sorted(generators))
