"""Opening the built-in boards, and whatever files a user drops together."""

import base64
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile

from ludometry import maps
from ludometry.core.data import IF_SET
from ludometry.core.limits import check_limit
from ludometry.core.notices import gathering_notices, notify
from ludometry.core.words import listed
from ludometry.errors import InputError
from ludometry.files.downloads import is_companion
from ludometry.files.images import is_picture
from ludometry.files.source import Source
from ludometry.files.writing import as_csv
from ludometry.maps.drawing.layout import has_places, positions
from ludometry.maps.formats.boards import BUILT_IN, built_in
from ludometry.maps.formats.games.conquest import Territory, namesakes
from ludometry.maps.formats.games.writing import companions_of, game_of
from ludometry.maps.formats.structure import ROLES, UnclearColumns
from ludometry.maps.model import Finding, Reading
from ludometry.maps.trace import Suggestion
from ludometry.web.routes.maps.requests import MOST_FINDINGS, Board, check_size
from ludometry.web.server.context import source_of
from ludometry.web.server.problems import Refusal
from ludometry.web.server.replies import RouteWithNotices

router = APIRouter(route_class=RouteWithNotices)
_MOST_FILES = 32
_SVG = re.compile(rb".{0,2000}?<svg", re.DOTALL)
_TABLE = re.compile(r"(?i)[^.]*|.*\.(csv|tsv|txt|json|xlsx?|ods)")
_NAMES_OTHERS = (".xml", ".tmx", ".tmj")
_Header = Annotated[bool | None, Form(description="Whether the first row holds headings.")]
_MOVE = 90  # In a layout, as many pixels as a game's map has between neighbours.


@dataclass(frozen=True)
class _Choices:
    wraps: bool
    sheet: str | None
    block: Sequence[str]
    layer: str | None
    roles: Mapping[str, str]
    header: bool | None


@dataclass(frozen=True)
class Columns:
    """How a file is read, or else the best guess at it, with the `roles` that a column may have."""

    reading: Reading | None
    roles: Sequence[str] = tuple(ROLES)


@dataclass(frozen=True)
class Boards:
    """Each built-in board's name, with its title."""

    boards: dict[str, str]


@dataclass(frozen=True)
class TracedPicture:
    file: str
    width: float
    height: float


@dataclass(frozen=True)
class GameFile:
    """A game's own file, and its cards or text files, in base64, as `export` takes them."""

    game: str
    content: str
    companions: dict[str, str]
    namesakes: Sequence[Territory]


@dataclass(frozen=True)
class OpenedMap(Board):
    """A `file` gives `findings`, and `read` says how it was understood. With it may come a picture
    as its `backdrop`, `tickets` as CSV, and `others`: files that were not read, being maps too.

    A `picture` alone is traced, and gives `suggestions`, and an SVG's `layers` to choose from.
    """

    findings: Sequence[Finding] = ()
    read: str = field(default="", metadata=IF_SET)
    file: str = field(default="", metadata=IF_SET)
    original: GameFile | None = field(default=None, metadata=IF_SET)
    backdrop: str | None = field(default=None, metadata=IF_SET)
    tickets: str = field(default="", metadata=IF_SET)
    others: Sequence[str] = ()
    picture: TracedPicture | None = field(default=None, metadata=IF_SET)
    suggestions: Sequence[Suggestion] = ()
    layers: Sequence[str] = ()


def _places(board: maps.Map) -> dict[str, tuple[float, float]]:
    """Say where to draw the regions that the map does not place."""
    check_size(len(board.regions))
    is_placed = has_places(board)
    points = positions(board) * (1 if is_placed else _MOVE)
    return {
        region.name: (x, y)
        for region, (x, y) in zip(board.regions, points.tolist(), strict=True)
        if not (is_placed and region.position)
    }


@router.get("/boards")
def boards() -> Boards:
    """List the built-in boards."""
    return Boards(boards={name: maps.read_map(built_in(name)).name for name in BUILT_IN})


@router.get("/boards/{name}")
def board(name: str) -> Board:
    """Give a built-in board."""
    if name not in BUILT_IN:
        raise Refusal("there is no such board.", code="not_found")
    found = maps.read_map(built_in(name))
    return Board(map=found, places=_places(found))


@router.post("/read")
async def read(
    files: list[UploadFile],
    wraps: Annotated[bool, Form()] = False,
    sheet: Annotated[
        str | None, Form(description="Of a workbook's sheets or a zip's maps.")
    ] = None,
    block: Annotated[list[str] | None, Form(description="What is impassable.")] = None,
    layer: Annotated[str | None, Form(description="The layer of an SVG to trace.")] = None,
    column: Annotated[list[str] | None, Form(description="A column's NAME=ROLE.")] = None,
    header: _Header = None,
) -> OpenedMap:
    """Read a map file with those that go with it, or trace a picture, with a table of points."""
    check_limit(len(files), _MOST_FILES, "files", "files")
    sources = [await source_of(file) for file in files]
    roles = dict(text.rpartition("=")[::2] for text in column or ())
    return _open(sources, _Choices(wraps, sheet, block or (), layer, roles, header))


@router.post("/columns")
async def columns(
    file: UploadFile, sheet: Annotated[str | None, Form()] = None, header: _Header = None
) -> Columns:
    """Give a table's columns, each with its first cells and the role that it seems to have."""
    try:
        return Columns(maps.read_map(await source_of(file), sheet=sheet, header=header).reading)
    except UnclearColumns as error:
        return Columns(error.reading)


def _open(files: list[Source], choices: _Choices) -> OpenedMap:
    """A picture is traced only if no map comes with it."""
    pictures = [file for file in files if is_picture(file.data) or _SVG.match(file.data)]
    texts = [file for file in files if file not in pictures]
    own = [file for file in texts if not is_companion(file.name)]
    tables = [file for file in own if len(files) > 1 and _is_table(file)]
    map_files = [file for file in own if file not in tables]
    if pictures and not map_files:
        _pass_over([*pictures[1:], *tables[1:]])
        return _traced(pictures[0], next(iter(tables), None), choices)
    map_files.sort(key=lambda file: Path(file.name).suffix.lower() not in _NAMES_OTHERS)
    main, *others = map_files or tables[:1] or texts[:1]
    sent = replace(main, sent_with=tuple(file for file in files if file is not main))
    reading = partial(
        maps.read_map,
        sent,
        sheet=choices.sheet,
        block=choices.block,
        columns=choices.roles,
        header=choices.header,
    )
    found = reading()
    decks = [file for file in tables if _is_read(partial(maps.read_tickets, file, found))]
    places = [file for file in tables if file not in decks]
    _pass_over([*decks[1:], *places[1:]])
    if places:
        found = reading(regions=places[0])
    original = _game_file(found.original) if found.original else None
    kept = original.companions if original else {}
    backdrops = [file for file in pictures if file.name not in kept] or pictures
    deck = maps.read_tickets(decks[0], found) if decks else None
    return OpenedMap(
        map=found,
        places=_places(found),
        findings=found.file_findings[:MOST_FINDINGS],
        read=found.reading.summary if found.reading else "",
        file=main.name if found.reading and found.reading.columns else "",
        original=original,
        backdrop=_backdrop(found, backdrops) if backdrops else None,
        tickets=as_csv([("from", "to", "points"), *deck]) if deck else "",
        others=[file.name for file in others],
    )


def _is_read(reading: Callable[[], object]) -> bool:
    with suppress(InputError), gathering_notices():
        return bool(reading())
    return False


def _is_table(file: Source) -> bool:
    """Tell a table of points or tickets from a map that is written as a table."""
    return bool(_TABLE.fullmatch(file.name)) and not _is_read(lambda: maps.read_map(file).borders)


def _game_file(original: Source) -> GameFile | None:
    if not (game := game_of(original)):
        return None
    return GameFile(
        game=game,
        content=_in_base64(original),
        companions={file.name: _in_base64(file) for file in companions_of(original)},
        namesakes=namesakes(original) if game == "conquest" else [],
    )


def _in_base64(file: Source) -> str:
    return base64.b64encode(file.data).decode()


def _backdrop(found: maps.Map, pictures: Sequence[Source]) -> str | None:
    if not has_places(found):
        notify(f"The map does not say where its regions are, so {pictures[0].name} is not shown.")
        return None
    _pass_over(pictures[1:])
    return pictures[0].name


def _pass_over(files: Sequence[Source]) -> None:
    if files:
        notify(f"Not used: {listed(file.name for file in files)}. Open one of each kind at a time.")


def _traced(picture: Source, points: Source | None, choices: _Choices) -> OpenedMap:
    traced = maps.trace_map(picture, points=points, wraps=choices.wraps, layer=choices.layer)
    width, height = traced.picture_size
    return OpenedMap(
        map=traced.map,
        places=_places(traced.map),
        suggestions=traced.suggestions,
        picture=TracedPicture(file=picture.name, width=width, height=height),
        layers=traced.layers,
    )
