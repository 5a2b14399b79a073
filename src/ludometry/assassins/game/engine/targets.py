"""How targets move among the live sides, as they go out, come in and are drawn afresh."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from ludometry.assassins.draw.matching import Matching, end_clashes
from ludometry.assassins.draw.mutual_pairs import undo_mutual_pairs
from ludometry.assassins.draw.redrawing import avoid_repeats
from ludometry.assassins.draw.seating import draw_seats
from ludometry.assassins.draw.splicing import splice
from ludometry.assassins.draw.target_graph import Arc, Hunts, TargetGraph
from ludometry.assassins.game.storage.store import Store
from ludometry.core.dice import Dice
from ludometry.core.notices import progress


class Regrouped(TargetGraph):
    """A `TargetGraph` that reads every hunt, since the store's lists still go by the old groups."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def targets_of(self, player: int) -> Collection[int]:
        return self._store.targets_of(player)

    def hunters_of(self, player: int) -> Collection[int]:
        return self._store.hunters_of(player)

    def group_of(self, player: int) -> str:
        return self._store.group_of(player)

    def avoided_by(self, player: int) -> Collection[int]:
        return self._store.avoided_by(player)

    def living(self, most: int | None = None, start: int = 0) -> list[int]:
        return self._store.living(most, start)

    def arcs(self) -> Iterable[Arc]:
        return self._store.arcs()


_MOST_CONSIDERED = 200  # Mending looks at a sample, so that it stays quick in a large game.
_LARGE_GROUP = 0.4  # From this share of the players, the hunts outside a group may become scarce.


class Targets:
    """One event's changes to the hunts. They reach the store only when the event is recorded."""

    def __init__(self, store: Store, dice: Dice) -> None:
        self.store, self.dice = store, dice
        self.hunts = Hunts(store)
        self._has_rematched = False

    @property
    def _is_rematch(self) -> bool:
        return self.store.rules.after_kill == "rematch"

    def settle(self, *, is_exact: bool) -> None:
        """Do what is left until the end of an event: end clashes, and then mutual pairs.

        Under inherit, a hosted game also mends whoever has lost their last target or hunter. On
        paper nobody could be told of that, and an undo `is_exact`.
        """
        if self._has_rematched:
            end_clashes(self.hunts, self.dice)
            self._undo_mutual_pairs()
        elif self.hunts.dropped and not (is_exact or self._is_rematch) and self.store.is_hosted:
            touched = {end for arc in self.hunts.dropped for end in arc}
            self.mend([side for side in sorted(touched) if self.store.player(side).alive])

    def _undo_mutual_pairs(self, restored: Collection[Arc] = ()) -> None:
        def is_known(arc: Arc) -> bool:
            is_unchanged = self.hunts.has(*arc) and arc not in self.hunts.added
            return is_unchanged or arc in self.hunts.dropped or arc in restored

        if self.store.rules.targets == 1:
            undo_mutual_pairs(self.hunts, self.dice, is_known)

    def regroup(self) -> None:
        """Take note that someone's group has changed, which may make or end a clash."""
        so_far, self.hunts = self.hunts, Hunts(Regrouped(self.store))
        self._change(so_far.dropped, so_far.added)
        self._has_rematched = self._is_rematch

    def review_restored(self) -> None:
        """Keep the hunts that an annulment has put back, unless they clash and no longer need to.

        An undo must not call this, since it has to be exact.
        """
        if not self._is_rematch:
            return
        hunts = self.hunts
        added, dropped = set(hunts.added), set(hunts.dropped)
        if not end_clashes(hunts, self.dice):
            made = (hunts.added - added) | (dropped - hunts.dropped)
            lost = (added - hunts.added) | (hunts.dropped - dropped)
            self._change(dropped=made, added=lost)
        self._undo_mutual_pairs(restored=added)

    def _change(self, dropped: Iterable[Arc], added: Iterable[Arc]) -> None:
        for arc in dropped:
            self.hunts.drop(*arc)
        for arc in added:
            self.hunts.add(*arc)

    def hand_out(self, targets: Mapping[int, Sequence[int]]) -> None:
        """Give every side its first targets."""
        sizes = Counter(map(self.store.group_of, targets))
        self.store.keep_lists(
            group for group, size in sizes.items() if group and size >= _LARGE_GROUP * len(targets)
        )
        for done, (side, own) in enumerate(targets.items()):
            progress("Handing out targets", done / len(targets))
            self.set_targets({side: own})

    def set_targets(self, targets: Mapping[int, Sequence[int]]) -> None:
        for hunter, own in targets.items():
            for target in self.hunts.targets(hunter) - set(own):
                self.hunts.drop(hunter, target)
            for target in set(own) - self.hunts.targets(hunter):
                self.hunts.add(hunter, target)

    def reseat(self, design: Sequence[Sequence[int]], used: Sequence[Collection[Arc]] = ()) -> None:
        """Draw the live players into the seats of a design, keeping apart those who can be.

        `used` holds the sets of hunts that should not be repeated, the most important first.
        """
        sides = (player for player in self.store.players() if player.alive and player.is_side)
        living = self.dice.shuffled(sides)
        places = {player.id: at for at, player in enumerate(living)}

        def by_place(arcs: Iterable[Arc]) -> list[Arc]:
            return [(places[a], places[b]) for a, b in arcs if a in places and b in places]

        pairs = by_place((player.id, other) for player in living for other in player.avoids)
        names = [player.name for player in living]
        groups = [player.group for player in living]
        drawn = draw_seats(design, names, groups, pairs, self.dice, insist=False)
        table = avoid_repeats(drawn.targets, groups, pairs, list(map(by_place, used)), self.dice)
        for at, (player, row) in enumerate(zip(living, table, strict=True)):
            progress("Handing out targets", at / len(living))
            self.set_targets({player.id: [living[target].id for target in row]})

    def _all_hunt_all(self) -> bool:
        """With t + 1 players or fewer left, rematch has only one arrangement."""
        living = self.store.living(self.store.rules.targets + 2)
        if len(living) > self.store.rules.targets + 1:
            return False
        self.set_targets(
            {hunter: [other for other in living if other != hunter] for hunter in living}
        )
        return True

    def cut_out(self, side: int, heir: int | None = None) -> None:
        """Close the gap that a side leaves, whose record already says that it is out.

        Under inherit the heir takes its targets, even those that it is to be kept from. With no
        heir, its hunters do. Nobody else sees a change, so a ring stays one ring.
        """
        hunters, targets = self.hunts.cut_out(side)
        if self._is_rematch:
            self._rematch(hunters, targets)
        elif heir is None:
            matching = Matching(self.hunts, hunters, targets, self.dice)
            while matching.match_directly(strict=False):
                pass
        else:
            for target in targets:
                if self.hunts.may_add(heir, target, strict=False):
                    self.hunts.add(heir, target)

    def _rematch(self, hunters: list[int], targets: list[int]) -> None:
        if not self._all_hunt_all():
            Matching(self.hunts, hunters, targets, self.dice).complete()
            self._has_rematched = True

    def splice_in(self, number: int) -> None:
        """Splice a player in: t hunters each hand them a target, and hunt them instead."""
        wanted = self.store.rules.targets
        if self._is_rematch and wanted > 1:
            self._rematch([number] * wanted, [number] * wanted)
        else:
            for _ in range(wanted):
                splice(self.hunts, number, self.dice)
            self._has_rematched = self._is_rematch
        self.mend([number])

    def mend(self, players: list[int]) -> None:
        """Under inherit, give targets to those who have none, and a hunter to those with none."""
        empty_handed = [player for player in players if not self.hunts.targets(player)]
        for _ in range(self.store.rules.targets):
            for player in empty_handed:
                self._find_target(player)
        for player in players:
            if not self.hunts.hunters(player):
                self._find_hunter(player)

    def _some_others(self, player: int) -> list[int]:
        sample = self.store.living(_MOST_CONSIDERED, self.dice.below(2**31))
        return [other for other in sample if other != player]

    def _find_target(self, hunter: int) -> None:
        """Prefer someone who may be hunted, and then whoever has the fewest hunters."""
        hunts = self.hunts

        def rank(target: int) -> tuple[bool, int, int]:
            crowd = len(hunts.hunters(target))
            return hunts.are_apart(hunter, target), crowd, hunts.penalty(hunter, target)

        if free := [each for each in self._some_others(hunter) if not hunts.has(hunter, each)]:
            hunts.add(hunter, min(free, key=rank))

    def _find_hunter(self, target: int) -> None:
        """Prefer someone who may hunt them, and then whoever has the fewest targets."""
        hunts = self.hunts

        def rank(hunter: int) -> tuple[bool, int, int]:
            load = len(hunts.targets(hunter))
            return hunts.are_apart(hunter, target), load, hunts.penalty(hunter, target)

        if free := self._some_others(target):
            hunts.add(min(free, key=rank), target)
