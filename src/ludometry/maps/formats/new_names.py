"""A copy of a map with other names, which remembers those that its file has."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ludometry.maps.model import Canal, Coast, FileLines, FormerNames, Map, Region


def with_names(board: Map, regions: Mapping[str, str], continents: Mapping[str, str]) -> Map:
    mentions = dict(regions) | {
        coast.of(old): coast.of(new)
        for old, new in regions.items()
        for coast in board.region(old).coasts
    }

    def each_of(some: Iterable[str]) -> tuple[str, ...]:
        return tuple(mentions.get(name, name) for name in some)

    def changed(region: Region) -> Region:
        return replace(
            region,
            name=regions.get(region.name, region.name),
            continent=continents.get(region.continent or "", region.continent),
            also_in=tuple(continents.get(name, name) for name in region.also_in),
            coasts=tuple(Coast(coast.name, each_of(coast.neighbours)) for coast in region.coasts),
            walls=each_of(region.walls),
        )

    former = board.former_names
    return replace(
        board,
        regions=tuple(map(changed, board.regions)),
        borders=tuple(
            replace(
                it,
                source=regions.get(it.source, it.source),
                target=regions.get(it.target, it.target),
            )
            for it in board.borders
        ),
        continents={continents.get(name, name): bonus for name, bonus in board.continents.items()},
        canals={
            name: Canal(each_of(it.ends), each_of(it.banks)) for name, it in board.canals.items()
        },
        former_names=FormerNames(
            _after(former.regions, regions), _after(former.continents, continents)
        ),
        file_findings=(),
        file_lines=FileLines(),
    )


def _after(former: Mapping[str, str], renames: Mapping[str, str]) -> dict[str, str]:
    others = {name: old for name, old in former.items() if name not in renames}
    return others | {new: former.get(old, old) for old, new in renames.items()}
