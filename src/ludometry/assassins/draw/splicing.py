"""Splicing a newcomer into a hunt: its hunter hands them the target, and hunts them instead.

Nobody else sees a change, and a ring stays one ring. The best hunt makes the fewest new clashes,
then ends one, and then closes no mutual pair or triangle.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ludometry.assassins.draw.target_graph import Arc, Hunts
from ludometry.core.dice import Dice

_SAMPLED = 40


class _Place(NamedTuple):
    """The least is the best."""

    new_clashes: int
    ends_no_clash: bool
    penalty: int
    arc: Arc


def splice(hunts: Hunts, newcomer: int, dice: Dice) -> None:
    """Take the best hunt, if any will do. Look further only if a sample has no room."""
    start = dice.below(2**31)
    sample = _arcs_of(hunts, hunts.graph.living(_SAMPLED, start))
    places = _until_no_clash(_places(hunts, newcomer, hunts.clashes()))
    places += _places(hunts, newcomer, sample)
    if all(place.new_clashes for place in places):
        places += _until_no_clash(_places(hunts, newcomer, _further(hunts, newcomer, start)))
    if places:
        hunter, target = min(places, key=_merit).arc
        hunts.drop(hunter, target)
        hunts.add(hunter, newcomer)
        hunts.add(newcomer, target)


def _further(hunts: Hunts, newcomer: int, start: int) -> Iterable[Arc]:
    """One who is kept from a group alone needs a hunt outside it, and those may be on a list."""
    group = hunts.graph.group_of(newcomer)
    if group and not hunts.graph.avoided_by(newcomer):
        return hunts.some_arcs_outside(group, _SAMPLED)
    return _arcs_of(hunts, hunts.graph.living(None, start))


def _merit(place: _Place) -> tuple[int, bool, int]:
    """Leave the arc out, so that a tie goes by the dice and not by the sign-up sheet."""
    return place.new_clashes, place.ends_no_clash, place.penalty


def _arcs_of(hunts: Hunts, hunters: Iterable[int]) -> Iterator[Arc]:
    return ((hunter, target) for hunter in hunters for target in sorted(hunts.targets(hunter)))


def _places(hunts: Hunts, newcomer: int, arcs: Iterable[Arc]) -> Iterator[_Place]:
    for hunter, target in arcs:
        new = (hunter, newcomer), (newcomer, target)
        if all(hunts.may_add(*arc, strict=False) for arc in new):
            yield _Place(
                new_clashes=sum(hunts.are_apart(*arc) for arc in new),
                ends_no_clash=not hunts.are_apart(hunter, target),
                penalty=sum(hunts.penalty(*arc) for arc in new),
                arc=(hunter, target),
            )


def _until_no_clash(places: Iterable[_Place]) -> list[_Place]:
    seen = []
    for place in places:
        seen.append(place)
        if not place.new_clashes:
            break
    return seen
