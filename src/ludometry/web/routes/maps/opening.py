"""Opening the built-in boards, and whatever files a user drops together."""

import base64
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, UploadFile

from ludometry import maps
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
from ludometry.maps.formats.games.conquest import namesakes
from ludometry.maps.formats.games.writing import companions_of, game_of
from ludometry.web.replies import maps as replies
from ludometry.web.routes.maps.requests import document_of, findings_of
from ludometry.web.server.context import source_of, with_notices
from ludometry.web.server.problems import Refusal

router = APIRouter()
_MOST_FILES = 32
_SVG = re.compile(rb".{0,2000}?<svg", re.DOTALL)
_TABLE = re.compile(r"(?i)[^.]*|.*\.(csv|tsv|txt|json|xlsx?|ods)")
_NAMES_OTHERS = (".xml", ".tmx", ".tmj")
_MOVE = 90  # In a layout, as many pixels as a game's map has between neighbours.


@dataclass(frozen=True)
class _Choices:
    wraps: bool
    sheet: str | None
    block: Sequence[str]
    layer: str | None


def _places(board: maps.Map) -> dict[str, tuple[float, float]]:
    """Say where to draw the regions that the map does not place."""
    is_placed = has_places(board)
    points = positions(board) * (1 if is_placed else _MOVE)
    return {
        region.name: (x, y)
        for region, (x, y) in zip(board.regions, points.tolist(), strict=True)
        if not (is_placed and region.position)
    }


@router.get("/boards")
def boards() -> replies.Boards:
    """List the built-in boards."""
    return replies.Boards(boards={name: maps.read_map(built_in(name)).name for name in BUILT_IN})


@router.get("/boards/{name}", response_model_exclude_unset=True)
def board(name: str) -> replies.Board:
    """Give a built-in board."""
    if name not in BUILT_IN:
        raise Refusal("there is no such board.", code="not_found")
    found = maps.read_map(built_in(name))
    return replies.Board(map=document_of(found), places=_places(found))


@router.post("/read", response_model_exclude_unset=True)
async def read(
    files: list[UploadFile],
    wraps: Annotated[bool, Form()] = False,
    sheet: Annotated[
        str | None, Form(description="Of a workbook's sheets or a zip's maps.")
    ] = None,
    block: Annotated[list[str] | None, Form(description="What is impassable.")] = None,
    layer: Annotated[str | None, Form(description="The layer of an SVG to trace.")] = None,
) -> replies.OpenedMap:
    """Read a map file with those that go with it, or trace a picture, with a table of points."""
    check_limit(len(files), _MOST_FILES, "files", "files")
    sources = [await source_of(file) for file in files]
    return with_notices(_open, sources, _Choices(wraps, sheet, block or (), layer))


def _open(files: list[Source], choices: _Choices) -> replies.OpenedMap:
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
    reading = partial(maps.read_map, sent, sheet=choices.sheet, block=choices.block)
    found = reading()
    decks = [file for file in tables if _is_read(partial(maps.read_tickets, file, found))]
    places = [file for file in tables if file not in decks]
    _pass_over([*decks[1:], *places[1:]])
    if places:
        found = reading(regions=places[0])
    opened = _opened(found, [file.name for file in others])
    if decks:
        opened.tickets = as_csv([("from", "to", "points"), *maps.read_tickets(decks[0], found)])
    if pictures:
        kept = opened.original.companions if opened.original else {}
        opened.backdrop = _backdrop(
            found, [it for it in pictures if it.name not in kept] or pictures
        )
    return opened


def _is_read(reading: Callable[[], object]) -> bool:
    with suppress(InputError), gathering_notices():
        return bool(reading())
    return False


def _is_table(file: Source) -> bool:
    """Tell a table of points or tickets from a map that is written as a table."""
    return bool(_TABLE.fullmatch(file.name)) and not _is_read(lambda: maps.read_map(file).borders)


def _opened(found: maps.Map, others: list[str]) -> replies.OpenedMap:
    opened = replies.OpenedMap(
        map=document_of(found),
        places=_places(found),
        findings=findings_of(found.file_findings),
        others=others,
    )
    if found.original and (game := game_of(found.original)):
        twins = namesakes(found.original) if game == "conquest" else []
        opened.original = replies.GameFile(
            game=game,
            content=_in_base64(found.original),
            companions={file.name: _in_base64(file) for file in companions_of(found.original)},
            namesakes=[replies.Namesake(**vars(each)) for each in twins],
        )
    return opened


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


def _traced(picture: Source, points: Source | None, choices: _Choices) -> replies.OpenedMap:
    traced = maps.trace_map(picture, points=points, wraps=choices.wraps, layer=choices.layer)
    width, height = traced.picture_size
    return replies.OpenedMap(
        map=document_of(traced.map),
        places=_places(traced.map),
        suggestions=[replies.Suggestion(**each.to_dict()) for each in traced.suggestions],
        picture=replies.TracedPicture(file=picture.name, width=width, height=height),
        layers=list(traced.layers),
    )
