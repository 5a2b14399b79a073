"""Tables as the search for a map sees them, whether they came from text, a workbook, JSON or YAML.

A heading is only a hint at a column's role. The cells have the last word.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from ludometry.core.words import keyword, quoted
from ludometry.files.tables import Row, is_number
from ludometry.files.yaml_tree import Node

_PLACE = (
    "(?:region|territory|city|town|node|country|state|station|stop|place|location|area|vertex|zone"
    "|province|room|space|system|name|id)"
)
_AROUND = rf"({_PLACE} )?(%s)( {_PLACE}| label){{0,2}}"
_POINT = r"(\w+ )?(pos|position|at|coords?|coordinates|cent(er|re)|location|point|xy)"
_HINTS = {
    "from": _AROUND % "from|source|src|origin|start|von|de|t1" + rf"|{_PLACE} ?[a1]",
    "to": _AROUND % "to|target|dst|dest(ination)?|end|nach|vers|t2" + rf"|{_PLACE} ?[b2]",
    "region": rf"(?!id$){_PLACE}( name)?|(data |display |full )?(name|label|title)|nom|nombre|nome",
    "id": rf"(({_PLACE}|route|border|edge|link|data) )?(id|no|nr|number|index|key|code)|slug"
    r"|abbr\w*|identifier|row|unnamed \d+",
    "neighbours": r"(?!.*\b(count|num|number|width|colou?r|type|cost|id$(?<!\w{5} id))\b)"
    r".*\b(neighbo|adj|border|connect|link|exit|abut|leads to|edges|routes|roads|paths).*",
    "cost": r"((travel|move(ment)?|route) )?(cost|weight|distance|dist|length|len)s?\b.*",
    "measure": r"(travel )?(time|duration|moves|turns|steps|days|hours|min(ute)?s?|seconds|km|miles"
    r"|price|fare|toll|trains|wagons?|cars|size)\b.*",
    "type": r"((route|border|edge|link|connection|transport|track) )?(type|kind|mode|colou?r)s?"
    r"( ?\w)?|route|transport|line|ticket",
    "one-way": r"(is )?(one ?way|directed)",
    "two-way": r"(is )?(two ?way|both ways|bidirectional|undirected)",
    "tracks": r"(num )?(tracks|lanes)|count|parallel|(is )?double( route| track)?",
    "points": r"(ticket |victory )?(points?|pts|score|vps?|reward)",
    "continent": r"((home )?continent|super region|group|sector|region|area|zone)( id| name)?",
    "bonus": r"(\w+ )?bonus( \w+)?|(control )?value|armies|troops|reward|reinforcements",
    "x": rf"({_POINT} |data )?x( {_POINT})?|{_POINT} 1",
    "y": rf"({_POINT} |data )?y( {_POINT})?|{_POINT} 2",
    "lon": r"(\w+ )?(lon|lng|long|longitude)",
    "lat": r"(\w+ )?(lat|latitude)",
    "point": _POINT,
    "terrain": r"terrain( type)?|type",
    "value": r"value|production",
    "faction": r"faction( start)?",
    "also-in": r"also in",
    **{word: word for word in ("water", "owner", "impassable", "outline")},
    "other": r".*\b(notes?|comments?|description|year|date|population|capacity|troops|locomotives?"
    r"|angle|rotation|width|height|image|flag|[xy] ?\d)\b.*",
    # What a list in a document may be called.
    "regions": r"(territor|countr|provinc|cit|town|room|location|place|station|state|space|area"
    r"|zone|system|tile|hex|cell|node|vert|region)\w*s",
    "continents": r".*\b(continents|bonuses|super regions|groups|sectors|regions|areas|zones)",
    "pieces": r".*\b(tickets|destinations|missions|objectives|goals|cards|deck|players|starts)\b.*",
}
SAMPLE = 300  # Rows, which are enough to judge a column by.
LONG = 5000  # Rows. In a longer table, the first reading that fits is taken.
MOST_COLUMNS = 60
FLAGS = frozenset({"true", "false", "yes", "no"})


@lru_cache(4096)
def hints_of(heading: str) -> frozenset[str]:
    """Give what a column under this heading may hold.

    >>> sorted(hints_of("From_Station")), sorted(hints_of("Length (km)"))
    (['from'], ['cost'])
    """
    words = keyword(heading[:80])
    return frozenset(hint for hint, pattern in _HINTS.items() if re.fullmatch(pattern, words))


def headed(header: Row, hint: str) -> list[int]:
    return [at for at, cell in enumerate(header.cells[:200]) if hint in hints_of(cell)]


def is_header(row: Row) -> bool:
    """Say whether a row has the usual headings of a table of borders or of neighbours."""
    if headed(row, "from") and headed(row, "to"):
        return True
    return bool((headed(row, "region") or headed(row, "id")) and headed(row, "neighbours"))


@dataclass(eq=False)
class Column:
    """`title` is what the user calls it by: its heading, its `number` or its path in a document.

    A document's column also has `nodes`, and its cell is empty where a node is no plain text.
    """

    title: str
    cells: Sequence[str]
    heading: str = ""
    nodes: Sequence[Node | None] | None = None
    number: int = 0
    role: str = ""
    is_chosen: bool = False  # The role is the user's choice.
    is_list: bool = False  # The file's punctuation says that its cells are lists.
    is_key: bool = False  # Its cells are the keys of a mapping.
    is_implied: bool = False  # The file does not have it.

    @cached_property
    def hints(self) -> frozenset[str]:
        return hints_of(self.heading)

    @cached_property
    def rows(self) -> list[int]:
        """Filled rows from all over the column, enough to judge it by."""
        every = range(len(self.cells))
        some = list(filter(self.has, every[:: len(every) // SAMPLE + 1]))
        return some or list(filter(self.has, every))[:SAMPLE]

    def has(self, row: int) -> bool:
        node = self.nodes[row] if self.nodes else None
        return bool(node.value if node else self.cells[row])

    @cached_property
    def sample(self) -> list[str]:
        return [self.cells[row] for row in self.rows if self.cells[row]]

    @property
    def is_nested(self) -> bool:
        return len(self.sample) < len(self.rows)

    @cached_property
    def is_numeric(self) -> bool:
        return 10 * sum(map(is_number, self.sample)) > 6 * len(self.rows)

    @property
    def is_text(self) -> bool:
        return not (self.is_numeric or self.is_nested)

    @cached_property
    def is_full(self) -> bool:
        return all(map(self.has, range(0, len(self.cells), len(self.cells) // SAMPLE + 1)))

    @property
    def is_unique(self) -> bool:
        """A name that is used twice by mistake does not count."""
        repeats = len(self.sample) - len(set(self.sample))
        return self.is_key or (not self.is_nested and 10 * repeats <= len(self.sample))

    @property
    def has_few_values(self) -> bool:
        return bool(self.sample) and 5 * len(set(self.sample)) <= 3 * len(self.sample)

    @property
    def is_flag(self) -> bool:
        return FLAGS.issuperset(map(str.lower, self.sample)) and not self.is_nested

    @property
    def first_cells(self) -> tuple[str, ...]:
        briefs = [it.brief() if it else "" for it in (self.nodes or ())[:5]]
        return tuple(cell[:80] for cell in briefs or self.cells[:5])

    @property
    def counts_rows(self) -> bool:
        cells = list(self.cells[:50])
        return any(cells == [str(first + at) for at in range(len(cells))] for first in (0, 1))

    def __str__(self) -> str:
        last = self.title.rpartition(".")[2]
        if self.heading:
            return quoted(self.title)
        return (f"column {last}" if last.isdecimal() else f"the {last}") + self.within

    @property
    def within(self) -> str:
        path = self.title.rpartition(".")[0]
        return f" of {quoted(path)}" if path else ""


@dataclass(eq=False)
class Table:
    """Records, with the line on which each begins. `path` is where they stand in a document."""

    lines: Sequence[int]
    columns: list[Column]
    path: tuple[str, ...] = ()
    section: Column | None = None  # The title or key above each row, if there are several.
    settings: Mapping[str, str] = field(default_factory=dict)  # The plain values beside it.
    remarks: list[str] = field(default_factory=list)  # What was assumed of its lines.
    header_line: int = 0
    is_document: bool = False
    is_spaced: bool = False  # Only spaces part its cells, as they do the words of any text.

    @cached_property
    def hints(self) -> frozenset[str]:
        return frozenset().union(*map(hints_of, [it for it in self.path if it != "*"][-1:]))

    @property
    def all_columns(self) -> list[Column]:
        return [*self.columns, *filter(None, [self.section])]

    @property
    def free(self) -> list[Column]:
        return [column for column in self.columns if not column.role and column.rows]

    def places(self, first: int) -> Column:
        """Give the rows' places in the table, as a column that the file does not have."""
        places = range(first, first + len(self.lines))
        return Column(f"places from {first}", list(map(str, places)), role="id", is_implied=True)

    def is_within(self, other: "Table") -> bool:
        return self.is_document and self.path[: len(other.path)] == other.path

    def having(self, *roles: str) -> list[Column]:
        return [column for column in self.all_columns if column.role in roles]

    def hinted(self, hint: str) -> list[Column]:
        return [column for column in self.free if hint in column.hints]
