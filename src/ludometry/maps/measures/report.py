"""One self-contained page about a map, and the same pictures and figures as files."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ludometry.core.budget import Deadline
from ludometry.core.notices import progress
from ludometry.core.view import Block, Table
from ludometry.core.words import listed
from ludometry.drawing.pages import render_page
from ludometry.drawing.picture import Picture
from ludometry.files.writing import as_csv, make_folder, write_file
from ludometry.maps.drawing.charts import bubble_picture, histogram_picture
from ludometry.maps.drawing.overlays import (
    betweenness_picture,
    contested_picture,
    measure_picture,
    verdict_picture,
)
from ludometry.maps.measures.checks import Check, check
from ludometry.maps.measures.highlights import (
    continent_table,
    digest_of,
    dividing_lines,
    kinds_of_place,
    outliers,
    sentences,
)
from ludometry.maps.measures.structure import chokepoints
from ludometry.maps.measures.tickets import Deck, contested_table, ticket_remarks, ticket_table
from ludometry.maps.measures.traffic import Traffic, busiest_table
from ludometry.maps.measures.verdict import Verdict, verdict_on
from ludometry.maps.model import Map
from ludometry.maps.network import once_per_map

if TYPE_CHECKING:
    from ludometry.maps.measures.analysis import Analysis
    from ludometry.maps.measures.comparison import Comparison

_MOST_ROWS = 5000
_BUSIEST_ROWS = 10
_TICKET_ROWS = 200


@dataclass(frozen=True)
class Panel:
    title: str
    note: str
    picture: Picture
    below: tuple[Block, ...] = ()
    picture_first: bool = False


@dataclass(frozen=True)
class Section:
    """The answer to a further question: a line among the findings, and perhaps a panel.

    The first `verdict` that rests on play, or else the first of any, opens the report.
    """

    topic: str
    remark: str
    panel: Panel | None = None
    verdict: Verdict | None = None


def _ticket_panels(analysis: Analysis) -> dict[str, Panel]:
    if not analysis.deck:
        return {}
    traffic = analysis.traffic
    tables = (
        contested_table(traffic, _TICKET_ROWS),
        ticket_table(analysis.deck.tickets, _TICKET_ROWS),
    )
    panel = Panel(
        "Contested routes",
        "Where more tickets' shortest paths meet than there are tracks.",
        contested_picture(traffic),
        tuple(table for table in tables if table.rows),
    )
    return {"contested": panel}


def _panels(analysis: Analysis) -> dict[str, Panel]:
    main = analysis.main_regions
    kinds = [
        (kind.capitalize(), str(len(names)), listed(names, most=10))
        for kind, names in kinds_of_place(analysis.regions, main).items()
    ]
    return {
        **_ticket_panels(analysis),
        "closeness": Panel(
            "What is central",
            "How far it is, on average, from each region to all the others.",
            measure_picture([analysis], "mean_distance"),
        ),
        "betweenness": Panel(
            "What is in the way",
            "How many of the shortest routes between other regions pass through each.",
            measure_picture([analysis], "betweenness"),
        ),
        "traffic": Panel(
            "Traffic",
            "How many of all the shortest routes cross each border.",
            betweenness_picture(analysis.traffic),
            (busiest_table(analysis.traffic, _BUSIEST_ROWS),),
        ),
        "bubbles": Panel(
            "Four kinds of place",
            "Larger bubbles have more neighbours. The dotted lines are the map's means.",
            bubble_picture(
                analysis, dividing_lines(main), [each.region for each in outliers(main)]
            ),
            (Table(("Kind", "Regions", "Names"), kinds),),
        ),
        "neighbours": Panel(
            "Neighbours",
            "Regions with few neighbours are easy to surround.",
            histogram_picture(analysis),
            (analysis.histogram_table(),),
        ),
    }


def region_rows(analysis: Analysis) -> list[dict[str, Any]]:
    by_kind = kinds_of_place(analysis.regions, analysis.main_regions)
    kinds = {name: kind for kind, names in by_kind.items() for name in names}
    return [
        figures.to_dict()
        | {"kind": kinds[region.name], "continent": region.continent, "terrain": region.terrain}
        for figures, region in zip(analysis.regions, analysis.map.regions, strict=True)
    ]


def regions_csv(analysis: Analysis) -> str:
    rows = region_rows(analysis)
    columns = [*max(rows, key=lambda row: len(row))]  # A row leaves out the errors that it lacks.
    return as_csv([columns, *(list(map(row.get, columns)) for row in rows)])


def _borders_csv(traffic: Traffic) -> str:
    ends = np.array(traffic.map.names, object)[traffic.pairs.T]
    columns = [column.tolist() for column in (*ends, *traffic.columns.values())]
    return as_csv(chain([("from", "to", *traffic.columns)], zip(*columns, strict=True)))


def _tickets_csv(deck: Deck) -> str:
    columns = "points", "length", "fitting_points", "verdict"
    rows = [(*each.regions, *attrgetter(*columns)(each)) for each in deck.tickets]
    return as_csv([("from", "to", *columns), *rows])


def _drawn(panels: Mapping[str, Panel]) -> Iterator[tuple[str, Panel]]:
    """Hand over the panels to be drawn, and report the progress."""
    for done, entry in enumerate(panels.items()):
        progress("Drawing", done / len(panels))
        yield entry


@once_per_map
def faults_of(board: Map) -> Check:
    return check(board)


def prepare_report(board: Map) -> None:
    """Do the parts of a report that cannot be cut short, before measuring takes the time left."""
    progress("Preparing the report", 0)
    faults_of(board)
    progress("Preparing the report", 0.5)
    chokepoints(board)


def report_page(
    analysis: Analysis,
    deadline: Deadline | None = None,
    sections: Sequence[Section] = (),
    faults: Check | None = None,
    played: Verdict | None = None,
) -> str:
    """The deadline bounds the one finding that can be slow: whether a large map is planar.

    Unless `faults` are given, the part of the map that was measured is checked. What was
    `played` elsewhere opens the report, in place of the sections' own verdicts.
    """
    listed_all = len(analysis.regions) <= _MOST_ROWS
    digest = analysis.digest if listed_all else digest_of(analysis, deadline)
    further = {f"more-{number}": each.panel for number, each in enumerate(sections) if each.panel}
    faults = faults or faults_of(analysis.map)
    known = [it for it in (played, *(each.verdict for each in sections)) if it]
    best = max(known, key=lambda it: bool(it.chances), default=Verdict())
    verdict = verdict_on(analysis, faults, digest, best)
    return render_page(
        "maps/drawing/templates/report.html",
        verdict=verdict,
        board=Panel("The board", "", verdict_picture(analysis.map, verdict)),
        analysis=analysis,
        sentences=[*sentences(analysis, digest), *((each.topic, each.remark) for each in sections)],
        tickets=ticket_remarks(analysis.deck, analysis.traffic) if analysis.deck else [],
        faults=faults,
        panels=_drawn(_panels(analysis) | further),
        continents=continent_table(digest),
        table=analysis.region_table(_MOST_ROWS, detailed=True),
        data={"regions": region_rows(analysis) if listed_all else [], "csv": regions_csv(analysis)},
    )


def comparison_page(comparison: Comparison) -> str:
    note = "All maps share one colour scale."
    panels: Mapping[str, Panel] = {
        "closeness": Panel(
            "What is central", note, measure_picture(comparison.analyses, "mean_distance")
        ),
        "betweenness": Panel(
            "What is in the way",
            note,
            measure_picture(comparison.analyses, "betweenness_normalised"),
        ),
    }
    return render_page(
        "maps/drawing/templates/comparison.html",
        comparison=comparison,
        panels=_drawn(panels),
        data={"regions": []},
    )


def export_files(analysis: Analysis, folder: Path) -> None:
    make_folder(folder)
    write_file(folder / "regions.csv", regions_csv(analysis))
    write_file(folder / "borders.csv", _borders_csv(analysis.traffic))
    if analysis.deck:
        write_file(folder / "tickets.csv", _tickets_csv(analysis.deck))
    for name, panel in _drawn(_panels(analysis)):
        panel.picture.save(folder / f"{name}.svg")
        panel.picture.save(folder / f"{name}.png")
