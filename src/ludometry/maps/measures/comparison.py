"""Several maps side by side, and one map before and after a change."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ludometry.core.data import NOT_IN_JSON, in_json
from ludometry.core.notices import Notice
from ludometry.core.view import Block, Heading, Result, Table
from ludometry.core.words import listed
from ludometry.maps.measures.analysis import Analysis, Figures
from ludometry.maps.measures.highlights import by_mean_distance, dividing_lines, most_in_the_way
from ludometry.maps.measures.structure import chokepoints
from ludometry.maps.measures.summary import FREE_BORDERS, counts_free_borders, scope

_MOST_CHANGES = 12
_MOST_TIED = 4
_NO_CHANGES = "No region's neighbours, distances or betweenness are seen to change."
_TITLES = {"components": "Pieces", "mean_degree": "Mean neighbours"}
STAGES = ("Before", "After")


@dataclass(frozen=True)
class Overview:
    """A map's chief figures. Regions that tie are all named, as "A and B"."""

    name: str
    regions: int
    borders: int
    components: int
    diameter: float
    mean_degree: float
    mean_distance: float
    water_share: float
    most_central: str
    most_in_the_way: str
    exact: bool


class Change(NamedTuple):
    name: str
    before: Figures
    after: Figures


def _overview(analysis: Analysis) -> Overview:
    central = next(iter(by_mean_distance(analysis).values()), [])
    mean_distance, _ = dividing_lines(analysis.regions)
    return Overview(
        name=analysis.map.name,
        regions=len(analysis.regions),
        borders=analysis.borders,
        components=analysis.components,
        diameter=analysis.diameter,
        mean_degree=2 * analysis.borders / len(analysis.regions),
        mean_distance=mean_distance,
        water_share=analysis.terrain_shares.get("water", 0.0),
        most_central=listed(central, most=_MOST_TIED),
        most_in_the_way=listed((it.name for it in most_in_the_way(analysis, 1)), most=_MOST_TIED),
        exact=analysis.is_exact,
    )


def _title(key: str) -> str:
    return _TITLES.get(key) or key.replace("_", " ").capitalize()


def _table(titles: Sequence[str], analyses: Sequence[Analysis]) -> Table:
    def cell(value: object) -> str:
        return f"{value:.2f}" if isinstance(value, float) else str(value)

    overviews = [vars(_overview(each)) for each in analyses]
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
    analyses: tuple[Analysis, ...] = field(metadata=NOT_IN_JSON)

    @property
    @in_json()
    def maps(self) -> list[Overview]:
        return [_overview(each) for each in self.analyses]

    def view(self) -> list[Block]:
        titles = [each.map.name for each in self.analyses]
        return [_table(titles, self.analyses), *_remarks(titles, self.analyses)]


@dataclass(frozen=True)
class Difference(Result):
    before: Analysis = field(metadata=NOT_IN_JSON)
    after: Analysis = field(metadata=NOT_IN_JSON)

    @property
    @in_json("before")
    def _overview_before(self) -> Overview:
        return replace(_overview(self.before), name=STAGES[0])

    @property
    @in_json("after")
    def _overview_after(self) -> Overview:
        return replace(_overview(self.after), name=STAGES[1])

    @property
    @in_json()
    def changes(self) -> list[Change]:
        """The regions whose figures changed, the largest change in betweenness first."""
        old = {region.name: region for region in self.before.regions}
        kept = [
            Change(new.name, old[new.name], new) for new in self.after.regions if new.name in old
        ]
        return sorted(
            (each for each in kept if _has_changed(each.before, each.after)),
            key=lambda each: -abs(each.after.betweenness - each.before.betweenness),
        )

    @property
    @in_json()
    def new_cut_regions(self) -> list[str]:
        return sorted(_cut_regions(self.after) - _cut_regions(self.before))

    @property
    @in_json()
    def former_cut_regions(self) -> list[str]:
        return sorted(_cut_regions(self.before) - _cut_regions(self.after))

    def view(self) -> list[Block]:
        rows = [_change_row(old, new) for _, old, new in self.changes[:_MOST_CHANGES]]
        by_kind = {"New": self.new_cut_regions, "Former": self.former_cut_regions}
        cuts = [f"{kind} cut regions: {listed(names)}." for kind, names in by_kind.items() if names]
        changes = Table(("Region", "Neighbours", "Mean distance", "Betweenness"), rows)
        return [
            _table(STAGES, [self.before, self.after]),
            *_remarks(STAGES, [self.before, self.after]),
            *cuts,
            *([Heading("What changes most"), changes] if rows else [_NO_CHANGES]),
        ]


def _cut_regions(analysis: Analysis) -> set[str]:
    return set(chokepoints(analysis.map)[0])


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
