"""Replies about maps. docs/maps.md defines the measures, and docs/map-files.md the format."""

from typing import Literal

from pydantic import Field

from ludometry.web.replies.common import Noticed, Number, Reply

Names = tuple[str, str]


class MapRegion(Reply):
    at: list[Number] = []
    continent: str | list[str] = Field("", description="A list only where bonuses overlap.")
    terrain: str = ""
    value: Number | None = None
    owner: str = ""
    start: str = ""
    impassable: bool = False
    coasts: dict[str, list[str]] = {}
    walls: list[str] = []
    shape: list[str] = []


class MapUnit(Reply):
    terrains: list[str] = []
    routes: list[str] = []
    entering: dict[str, Number] = {}
    keeps_to_coasts: bool = Field(False, alias="keeps-to-coasts")


class MapCanal(Reply):
    ends: list[str] = []
    banks: list[str] = []


class MapBorder(Reply):
    source: str = Field(alias="from")
    target: str = Field(alias="to")
    type: str = ""
    one_way: bool = Field(False, alias="one-way")
    parallel: bool = False
    cost: Number = 1


class MapDocument(Reply):
    """A map in our own format. Whatever is not set is left out."""

    version: int = Field(alias="ludometry-map")
    name: str = ""
    wraps: bool = False
    continents: dict[str, Number | Literal[""]] = {}
    units: dict[str, MapUnit] = {}
    canals: dict[str, MapCanal] = {}
    regions: dict[str, MapRegion]
    borders: list[Names | MapBorder] = []


class Boards(Reply):
    boards: dict[str, str] = Field(description="Each built-in board's name, with its title.")


class Board(Reply):
    map: MapDocument
    places: dict[str, tuple[float, float]] = Field(
        default={}, description="Where to draw the regions that the map does not place."
    )


class Finding(Reply):
    kind: str
    severity: Literal["error", "warning"]
    regions: list[str]
    message: str
    line: int | None


class Suggestion(Reply):
    regions: Names
    reason: str


class TracedPicture(Reply):
    file: str
    width: float
    height: float


class Namesake(Reply):
    """One of the lines of a Conquest file that share a name, and so are read as one region."""

    line: int
    name: str
    at: tuple[float, float]
    continent: str
    neighbours: list[str]
    meant: str | None = Field(description="The name that its neighbours seem to know it by.")


class GameFile(Reply):
    game: str
    content: str = Field(description="In base64. `export` takes it as `original`.")
    companions: dict[str, str] = Field({}, description="Its cards or text files, in base64.")
    namesakes: list[Namesake] = []


class OpenedMap(Board, Noticed):
    """A file gives `findings`. A picture alone is traced, and gives `suggestions` and `picture`."""

    findings: list[Finding] = []
    suggestions: list[Suggestion] = []
    picture: TracedPicture | None = None
    layers: list[str] = Field(default=[], description="Of a traced SVG, those that can be chosen.")
    backdrop: str | None = Field(default=None, description="The picture that came with a map file.")
    tickets: str = Field(default="", description="As CSV, if a table of them came with the map.")
    original: GameFile | None = None
    others: list[str] = Field(
        default=[], description="The files that were not read, as they are maps too."
    )


class Figures(Reply):
    """The errors are half-widths of 95% intervals, and appear only if the figures are sampled."""

    name: str
    degree: int
    mean_distance: float | None
    betweenness: float
    betweenness_normalised: float
    reach: int | None
    mean_distance_error: float | None = None
    betweenness_error: float | None = None


class BorderFigures(Reply):
    """The error appears only if the figures are sampled, and `tickets` only if some were given."""

    regions: Names
    betweenness: float
    tracks: int
    betweenness_error: float | None = None
    tickets: float | None = Field(None, description="How many cross here, with ties split.")


class TicketFigures(Reply):
    regions: Names
    points: Number | None
    length: Number | None
    fitting_points: Number | None
    verdict: Literal["too much", "too little", "in line", "no path"] | None


class Outlier(Reply):
    region: str
    betweenness: float
    expected: float


class Contrast(Reply):
    regions: Names
    gap: float


class Continent(Reply):
    name: str
    regions: int
    entries: list[str]
    bonus: float | None
    fitting_bonus: float | None


class Digest(Reply):
    kinds: dict[str, list[str]]
    outliers: list[Outlier]
    contrasts: list[Contrast]
    easy_to_surround: list[str]
    cut_regions: list[str]
    bridges: list[Names]
    continents: list[Continent]
    planar: bool
    planar_without: list[Names]


class Analysis(Noticed):
    name: str
    regions: list[Figures]
    borders: int
    one_way: int
    components: int
    diameter: Number
    farthest_pairs: list[Names]
    traffic: list[BorderFigures]
    tickets: list[TicketFigures]
    total_value: Number
    impassable: list[str]
    model: str = Field(description="How pieces move, in a sentence.")
    terrain_shares: dict[str, float]
    histogram: dict[str, list[str]] = Field(description="The regions, by number of neighbours.")
    exact: bool
    searched: int
    cut_short: list[str] = Field(description="What the time allowed left unfinished.")
    digest: Digest | None
    sentences: list[tuple[str, str]] = Field(description="Each a topic and what stands out.")
    findings: list[Finding]
    positions: list[tuple[float, float]] = Field(description="Where to draw each region.")
    set_aside: list[str] = Field(description="Regions whose mean distances cannot be compared.")
    is_laid_out: bool = Field(description="Whether the positions are ours, not the map's.")


class Starts(Reply):
    starts: list[str]
    shares: list[float]
    spread: float
    min_distance: Number | None
    proven_optimal: bool
    holders: dict[str, list[str]] = Field(description="For each region, the nearest starts.")
    by: Literal["regions", "value"]
    homes: list[list[str]]
    factions: list[str | None]
    neutral_shares: list[float] = Field(description="Of the value outside all homes, if any.")
    model: str
    summary: str
    html: str = Field(description="The same as paragraphs and a table, with names escaped.")


class Overview(Reply):
    name: str
    regions: int
    borders: int
    components: int
    diameter: Number
    mean_degree: float
    mean_distance: float
    water_share: float
    most_central: str = Field(description="Those that tie are listed, as 'A and B'.")
    most_in_the_way: str = Field(description="Likewise. It is empty if none is in the way.")
    exact: bool


class Comparison(Reply):
    maps: list[Overview]
    figures: list[list[Figures]] = Field(description="Each map's regions, but for those set aside.")
    html: str = Field(description="The comparison as a table, with names escaped.")
