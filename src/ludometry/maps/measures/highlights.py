"""What stands out in an analysis, as data and in plain sentences."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import TYPE_CHECKING

import numpy as np

from ludometry.core.budget import Deadline
from ludometry.core.data import Data
from ludometry.core.view import Table
from ludometry.core.words import counted, listed
from ludometry.maps.measures import structure
from ludometry.maps.measures.summary import off_the_main_piece
from ludometry.maps.measures.traffic import Remark, busiest_borders, leaders
from ludometry.maps.model import Map
from ludometry.maps.movement import Movement
from ludometry.maps.network import NamePair, Network, network_of

if TYPE_CHECKING:
    from ludometry.maps.measures.analysis import Analysis, Figures

HUB = "central, in the way"
QUIET_CENTRE = "central, out of the way"
GATEWAY = "remote, in the way"
BACKWATER = "remote, out of the way"
KINDS = (HUB, QUIET_CENTRE, GATEWAY, BACKWATER)
EASY_TO_SURROUND = 3
_OUTLYING = 1.5
_SHARP = 0.45  # Just takes in the article's example, Arabia and East Africa.


@dataclass(frozen=True)
class Outlier:
    region: str
    betweenness: float
    expected: float


@dataclass(frozen=True)
class Contrast:
    """Two neighbours, the more central first, and their gap on the bubble chart, from 0 to 1."""

    regions: NamePair
    gap: float


def dividing_lines(regions: Sequence["Figures"]) -> tuple[float, float]:
    """Give the regions' mean of mean distances, and their mean betweenness."""
    distances = [each.mean_distance for each in regions if each.mean_distance is not None]
    return fmean(distances or [0]), fmean(each.betweenness for each in regions)


def kinds_of_place(regions: Sequence["Figures"], main: Sequence["Figures"]) -> dict[str, list[str]]:
    """Central is a `main` region no farther than their mean; in the way is above their mean
    betweenness."""
    distance, traffic = dividing_lines(main)
    central = {
        each.name
        for each in main
        if each.mean_distance is not None and each.mean_distance <= distance + 1e-9
    }
    kinds: dict[str, list[str]] = {kind: [] for kind in KINDS}
    for each in sorted(regions, key=lambda each: -each.betweenness):
        is_in_the_way = each.betweenness > traffic + 1e-9
        if each.name in central:
            kind = HUB if is_in_the_way else QUIET_CENTRE
        else:
            kind = GATEWAY if is_in_the_way else BACKWATER
        kinds[kind].append(each.name)
    return kinds


def outliers(regions: Sequence["Figures"]) -> list[Outlier]:
    """Find regions far off the trend, the farthest first.

    The square root of betweenness is fitted as a line in 1 / mean distance, which follows the
    bend of the bubble chart. An outlier is 1.5 standard deviations off that line.
    """
    placed = [each for each in regions if each.mean_distance]
    closeness = np.array([1 / (each.mean_distance or 1) for each in placed])
    if len(placed) < 6 or np.ptp(closeness) < 1e-6 * closeness.max():
        return []
    roots = np.sqrt([each.betweenness for each in placed])
    fitted = np.maximum(0, np.polynomial.Polynomial.fit(closeness, roots, 1)(closeness))
    misses = np.abs(roots - fitted)
    least = max(_OUTLYING * math.sqrt(float(np.mean(misses**2))), 1e-6)
    return [
        Outlier(placed[at].name, placed[at].betweenness, float(fitted[at] ** 2))
        for at in np.argsort(-misses, kind="stable")
        if misses[at] > least
    ]


def contrasts(board: Map, network: Network, regions: Sequence["Figures"]) -> list[Contrast]:
    """Find neighbours among these regions that lie nearly half the bubble chart's diagonal or
    more apart."""
    points = np.full((network.size, 2), np.nan)
    points[[board.places[each.name] for each in regions]] = np.array(
        [(each.mean_distance, each.betweenness) for each in regions], float
    )
    if np.isnan(points[:, 0]).all():
        return []
    spans = np.maximum(np.nanmax(points, axis=0) - np.nanmin(points, axis=0), 1e-6)
    xs, ys = (points / (spans * math.sqrt(2))).T  # The chart's diagonal is now 1.
    ones, others = network.neighbours.nonzero()
    gaps = np.hypot(xs[ones] - xs[others], ys[ones] - ys[others])
    is_more_central = np.where(xs[ones] == xs[others], ones < others, xs[ones] < xs[others])
    sharp = np.flatnonzero(is_more_central & (gaps >= _SHARP))
    return [
        Contrast((board.names[ones[at]], board.names[others[at]]), float(gaps[at]))
        for at in sharp[np.argsort(-gaps[sharp], kind="stable")]
    ]


@dataclass(frozen=True)
class Digest(Data):
    """docs/maps/measures.md defines each part. `planar` is None if a report ran out of time."""

    kinds: dict[str, list[str]]
    outliers: list[Outlier]
    contrasts: list[Contrast]
    easy_to_surround: list[str]
    cut_regions: list[str]
    bridges: list[NamePair]
    continents: list[structure.Continent]
    planar: bool | None
    planar_without: list[NamePair]


def digest_of(analysis: "Analysis", deadline: Deadline | None = None) -> Digest:
    board = analysis.map
    regions, main = analysis.regions, analysis.main_regions
    drawn = network_of(board)
    network = network_of(board, Movement(two_way=analysis.movement.two_way, weighted=False))
    ways_in = np.diff(network.neighbours.indptr).tolist()
    by_degree = sorted(zip(ways_in, board.names, strict=True), key=lambda each: each[0])
    cut_regions, bridges = structure.chokepoints(board)
    planar = structure.is_drawn_flat(board, drawn) or structure.is_planar(drawn, deadline)
    return Digest(
        kinds=kinds_of_place(regions, main),
        outliers=outliers(main),
        contrasts=contrasts(board, network, main),
        easy_to_surround=[name for degree, name in by_degree if 0 < degree <= EASY_TO_SURROUND],
        cut_regions=list(cut_regions),
        bridges=list(bridges),
        continents=structure.continents(board, network),
        planar=planar,
        planar_without=[] if planar else structure.crossing_borders(board, drawn),
    )


def _pairs(pairs: list[NamePair], last: str = "and") -> str:
    return listed((f"{one} – {other}" for one, other in pairs), most=4, last=last)


def sentences(analysis: "Analysis", digest: Digest | None = None) -> list[Remark]:
    """Give (topic, sentence) pairs, the most useful first."""
    found = _without(digest or analysis.digest, off_the_main_piece(analysis))
    return [
        *_extremes(analysis),
        *busiest_borders(analysis.traffic),
        *_notable_places(found),
        *_chokepoints(found),
        *_bonuses(found),
        _planarity(found),
    ]


def _without(found: Digest, names: set[str]) -> Digest:
    def others(regions: list[str]) -> list[str]:
        return [name for name in regions if name not in names]

    return replace(
        found,
        kinds={kind: others(regions) for kind, regions in found.kinds.items()},
        easy_to_surround=others(found.easy_to_surround),
        cut_regions=others(found.cut_regions),
        bridges=[pair for pair in found.bridges if pair[0] not in names],
    )


def most_in_the_way(analysis: "Analysis", count: int) -> list["Figures"]:
    """Give so many regions of the main piece by betweenness, and all that tie with the last."""
    elsewhere = off_the_main_piece(analysis)
    regions = [each for each in analysis.regions if each.name not in elsewhere]
    return [regions[at] for at in leaders(np.array([each.betweenness for each in regions]), count)]


def by_mean_distance(analysis: "Analysis") -> dict[float, list[str]]:
    """Group the main regions that tie, the most central first."""
    groups: dict[float, list[str]] = {}
    for each in analysis.main_regions:
        if each.mean_distance is not None:
            groups.setdefault(round(each.mean_distance, 9), []).append(each.name)
    return dict(sorted(groups.items()))


def _extremes(analysis: "Analysis") -> Iterator[Remark]:
    groups = by_mean_distance(analysis)
    if len(groups) < 2:
        names = [name for group in groups.values() for name in group]
        if len(names) == 1 and analysis.dead_ends:
            yield "Most central", f"{names[0]}: all other regions reach far fewer."
        else:
            yield "Central", "No region is more central than another."
        return
    for topic, value in (("Most central", min(groups)), ("Most remote", max(groups))):
        tied = listed(groups[value], most=4)
        yield topic, f"{tied}, at a mean distance of {value:,.2f} from the rest."
    if busiest := most_in_the_way(analysis, 3):
        shares = listed((f"{it.name} ({it.betweenness_normalised:.0%})" for it in busiest), most=5)
        yield "Most in the way", f"Of all shortest routes, the most pass through {shares}."


def _notable_places(found: Digest) -> Iterator[Remark]:
    if quiet := found.kinds[QUIET_CENTRE]:
        names = listed(reversed(quiet), most=4)
        yield "Central yet quiet", f"{names}: near everything, but off the main routes."
    if gateways := found.kinds[GATEWAY]:
        names = listed(gateways, most=4)
        yield "Remote yet in the way", f"{names}: far out, but much traffic must pass."
    if found.outliers:
        yield "Off the trend", " ".join(map(_off_the_trend, found.outliers[:3]))
    if found.contrasts:
        pairs = _pairs([each.regions for each in found.contrasts])
        yield "Sharp contrasts", f"One step leads from the thick of it to a backwater at {pairs}."
    if found.easy_to_surround:
        names = listed(found.easy_to_surround, most=6)
        yield "Easy to surround", f"With three neighbours or fewer: {names}."


def _off_the_trend(outlier: Outlier) -> str:
    how = "more" if outlier.betweenness > outlier.expected else "less"
    return (
        f"{outlier.region} is {how} in the way than its closeness suggests "
        f"({outlier.betweenness:,.1f} against {outlier.expected:,.1f})."
    )


def _chokepoints(found: Digest) -> Iterator[Remark]:
    if found.cut_regions:
        text = f"Losing {listed(found.cut_regions, most=6, last='or')} cuts the map in pieces."
        if found.bridges:
            text += f" So does closing {_pairs(found.bridges, 'or')}."
        yield "Chokepoints", text
    elif not found.bridges:
        yield "Chokepoints", "No one region or border cuts the map."


def _bonuses(found: Digest) -> Iterator[Remark]:
    misfits = [text for continent in found.continents if (text := misfit(continent))]
    paying = [continent for continent in found.continents if continent.bonus is not None]
    if misfits:
        yield "Bonuses", " ".join(misfits[:3])
    elif len(paying) > 1:
        yield "Bonuses", "Every continent's bonus is in line with its size and its entries."


def misfit(continent: structure.Continent) -> str | None:
    """Describe a bonus that is off by at least one army and at least a fifth."""
    bonus, fitting = continent.bonus, continent.fitting_bonus
    if bonus is None or fitting is None or abs(bonus - fitting) < max(1, 0.2 * fitting):
        return None
    how = "well" if bonus > fitting else "poorly"
    regions = counted(continent.regions, "region")
    entries = counted(len(continent.entries), "entry", "entries")
    return (
        f"{continent.name} pays {how}: {bonus:g} for {regions} with {entries}, "
        f"where {fitting:.1f} would match the rest."
    )


def _planarity(found: Digest) -> Remark:
    if found.planar is None:
        return "Crossings", "The budget ran out before telling whether it can be drawn flat."
    if found.planar:
        return "Planar", "It can be drawn flat with no borders crossing."
    text = "It cannot be drawn flat with no borders crossing."
    if found.planar_without:
        text += f" It can without {_pairs(found.planar_without, 'or')}."
    return "Not planar", text


def continent_table(found: Digest) -> Table:
    rows = [
        (
            each.name,
            str(each.regions),
            "" if each.bonus is None else f"{each.bonus:g}",
            "" if each.fitting_bonus is None else f"{each.fitting_bonus:.1f}",
            str(len(each.entries)),
            listed(each.entries, most=5),
        )
        for each in found.continents
    ]
    return Table(("Continent", "Regions", "Bonus", "Fitting", "Entries", "Entry points"), rows)
