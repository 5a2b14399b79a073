"""Several maps side by side, and one map before and after a change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ludometry.core.notices import Notice
from ludometry.core.view import Block, Heading, Result, Table
from ludometry.core.words import listed
from ludometry.maps.measures.analysis import Analysis, Figures
from ludometry.maps.measures.highlights import by_mean_distance, dividing_lines, most_in_the_way
from ludometry.maps.measures.structure import chokepoints
from ludometry.maps.measures.summary import FREE_BORDERS, counts_free_borders, scope

_MOST_MOVERS = 12
_MOST_TIED = 4
_NO_MOVERS = "No region's neighbours, distances or betweenness are seen to change."
_TITLES = {"components": "Pieces", "mean_degree": "Mean neighbours"}
STAGES = ("Before", "After")


def _overview(analysis: Analysis) -> dict[str, Any]:
    central = next(iter(by_mean_distance(analysis).values()), [])
    mean_distance, _ = dividing_lines(analysis.regions)
    return {
        "name": analysis.map.name,
        "regions": len(analysis.regions),
        "borders": analysis.borders,
        "components": analysis.components,
        "diameter": analysis.diameter,
        "mean_degree": 2 * analysis.borders / len(analysis.regions),
        "mean_distance": mean_distance,
        "water_share": analysis.terrain_shares.get("water", 0.0),
        "most_central": listed(central, most=_MOST_TIED),
        "most_in_the_way": listed(
            (it.name for it in most_in_the_way(analysis, 1)), most=_MOST_TIED
        ),
        "exact": analysis.is_exact,
    }


def _title(key: str) -> str:
    return _TITLES.get(key) or key.replace("_", " ").capitalize()


def _table(titles: Sequence[str], analyses: Sequence[Analysis]) -> Table:
    def cell(value: object) -> str:
        return f"{value:.2f}" if isinstance(value, float) else str(value)

    overviews = [_overview(each) for each in analyses]
    keys = [key for key in overviews[0] if key not in ("name", "exact")]
    rows = [[_title(key), *(cell(overview[key]) for overview in overviews)] for key in keys]
    return Table(["Figure", *titles], rows)


def _remarks(titles: Sequence[str], analyses: Sequence[Analysis]) -> Iterator[Block]:
    """Say what the table's figures cover."""
    for title, analysis in zip(titles, analyses, strict=True):
        if left_out := " ".join(scope(analysis)):
            yield f"{title}: {left_out}"
    if any(map(counts_free_borders, analyses)):
        yield FREE_BORDERS
    samples = [
        f"{analysis.searched:,} for {title}"
        for title, analysis in zip(titles, analyses, strict=True)
        if not analysis.is_exact
    ]
    if samples:
        yield Notice(
            "The budget ran out, so distances and betweenness are estimates from random regions: "
            f"{listed(samples, most=12)}. A diameter may be greater than shown.",
            "budget_ran_out",
        )


@dataclass(frozen=True)
class Comparison(Result):
    analyses: tuple[Analysis, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"maps": [_overview(each) for each in self.analyses]}

    def view(self) -> list[Block]:
        titles = [each.map.name for each in self.analyses]
        return [_table(titles, self.analyses), *_remarks(titles, self.analyses)]


@dataclass(frozen=True)
class Difference(Result):
    before: Analysis
    after: Analysis

    def _movers(self) -> list[tuple[Figures, Figures]]:
        """Pair up the regions whose figures changed, the largest change in betweenness first."""
        old = {region.name: region for region in self.before.regions}
        pairs = [(old[new.name], new) for new in self.after.regions if new.name in old]
        return sorted(
            (pair for pair in pairs if _has_changed(*pair)),
            key=lambda pair: -abs(pair[1].betweenness - pair[0].betweenness),
        )

    def _cuts(self) -> dict[str, list[str]]:
        old, new = (set(chokepoints(each.map)[0]) for each in (self.before, self.after))
        return {"new_cut_regions": sorted(new - old), "former_cut_regions": sorted(old - new)}

    def to_dict(self) -> dict[str, Any]:
        changes = [
            {"name": old.name, "before": old.to_dict(), "after": new.to_dict()}
            for old, new in self._movers()
        ]
        return {
            "before": _overview(self.before) | {"name": "Before"},
            "after": _overview(self.after) | {"name": "After"},
            "changes": changes,
        } | self._cuts()

    def view(self) -> list[Block]:
        rows = [_change_row(old, new) for old, new in self._movers()[:_MOST_MOVERS]]
        cuts = [f"{_title(key)}: {listed(names)}." for key, names in self._cuts().items() if names]
        movers = Table(("Region", "Neighbours", "Mean distance", "Betweenness"), rows)
        return [
            _table(STAGES, [self.before, self.after]),
            *_remarks(STAGES, [self.before, self.after]),
            *cuts,
            *([Heading("What changes most"), movers] if rows else [_NO_MOVERS]),
        ]


def _has_changed(old: Figures, new: Figures) -> bool:
    """Estimates have changed only if their intervals do not meet."""
    if old.betweenness_error is None and new.betweenness_error is None:
        return _cells(old) != _cells(new)
    if old.degree != new.degree:
        return True
    if old.mean_distance is None or new.mean_distance is None:
        return False  # A sample may just have missed its piece.
    distance_doubt = (old.mean_distance_error or 0) + (new.mean_distance_error or 0)
    betweenness_doubt = (old.betweenness_error or 0) + (new.betweenness_error or 0)
    return (
        abs(new.mean_distance - old.mean_distance) > distance_doubt
        or abs(new.betweenness - old.betweenness) > betweenness_doubt
    )


def _change_row(old: Figures, new: Figures) -> list[str]:
    cells = zip(_cells(old), _cells(new), strict=True)
    return [old.name, *(was if was == now else f"{was} to {now}" for was, now in cells)]


def _cells(region: Figures) -> tuple[str, ...]:
    return (
        str(region.degree),
        f"{region.mean_distance:.2f}" if region.mean_distance is not None else "none",
        f"{region.betweenness:.2f}",
    )
