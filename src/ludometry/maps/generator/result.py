"""A new board, and how even it is."""

from dataclasses import dataclass, field

from ludometry.core.data import INLINE, NOT_IN_JSON
from ludometry.core.view import Block, Result, as_html
from ludometry.core.words import counted, listed
from ludometry.maps.model import Map
from ludometry.maps.play.chances import chances_table
from ludometry.maps.play.search_results import Edit, EvenStarts


@dataclass(frozen=True, repr=False)
class Generated(Result):
    """The `map` has its starts, and the `edits` that play called for. `evenness` is measured in
    fresh games on that map. The same options and `seed` give it again.
    """

    map: Map = field(metadata=NOT_IN_JSON)
    seed: int
    edits: tuple[Edit, ...]
    evenness: EvenStarts = field(metadata=INLINE)

    @property
    def starts(self) -> tuple[str, ...]:
        return self.evenness.starts

    def __repr__(self) -> str:
        return f"<Generated {self.map!r}>"

    def verdict(self) -> str:
        board, found = self.map, self.evenness
        text = (
            f"Seed {self.seed} gives a board of {len(board.regions)} regions in "
            f"{counted(len(board.continents), 'continent')}. "
            f"Start in {listed(self.starts, most=len(self.starts))}.\n{found.figures()}"
        )
        if found.may_be_good:
            return text
        if found.has_early_outs:
            return f"{text} More regions for each player would make early knock-outs rarer."
        return f"{text} That falls short of an even game. Another seed or a larger budget may help."

    def view(self) -> list[Block]:
        played = self.evenness.playtest
        return [
            self.verdict(),
            chances_table(played.labels, played.levels),
            f"{played.model} Intervals are 95%.",
        ]

    def to_svg(self) -> str:
        return self.map.to_svg()

    def _repr_html_(self) -> str:
        return self.to_svg() + as_html(self.view())
