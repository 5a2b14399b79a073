"""Tables that are no maps, known by their header or by the pairs of names that they would give."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from operator import itemgetter

from ludometry.core.words import keyword, name_key
from ludometry.files.source import Source
from ludometry.files.spreadsheets import is_spreadsheet
from ludometry.files.tables import Row, parse_number
from ludometry.maps.formats.lists.other_text import (
    ADDRESS,
    CODE,
    DATE,
    LOWER_CASE_RUN,
    SIGN_UP,
    not_a_map,
    not_read,
)
from ludometry.maps.formats.lists.table import Table

_IF_BORDERS = "If each line is a border, put this header above them: from,to"
_IF_LISTS = "If these are regions, make a table of them with the header: region,neighbours"
_FEWEST_TICKETS = 8
_MOST_TICKETS_A_REGION = 1.2
_POINTS = "a table of points, with no borders"
_COLOURS = "a table of colours"
_VALUES = "a table of names with a number for each"


_HEADINGS = {
    _COLOURS: ({"red", "green", "blue"}, {"r", "g", "b"}),
    _POINTS: ({"x", "y"}, {"lat", "lon"}, {"lat", "lng"}, {"lat", "long"}, {"latitude"}),
    SIGN_UP: ({"email"}, {"e mail"}, {"email address"}, {"timestamp"}, {"phone"}),
}
_PEOPLE = re.compile(r"((first|full) )?(name|player) (partner|target|team|last name|surname)")
_NEVER_REGIONS = {
    SIGN_UP: ADDRESS,
    "a log, a timetable or a form's answers": re.compile(rf"^({DATE})"),
}
_SELDOM_REGIONS = {
    _COLOURS: re.compile(r"^(#|0x)[0-9a-fA-F]{6}|^rgba?\("),
    _POINTS: re.compile(r"^\(?-?\d+[.,]\d{2,}\)?$|^\(?-\d|^\(\d+$|^\d+\)$"),
    "a list of links or files": re.compile(r"://|^[.~]?/\w|^\w:\\"),
    CODE: re.compile(r"[={}]|\w\(|^[\[\"'$]|^\W+$"),
    "prose": re.compile(rf"{LOWER_CASE_RUN.pattern}|[a-z]{{3}}[.!?]$|[。，]"),
}


def refuse_other_table(table: Table) -> None:
    source, header, body = table.source, table.header, table.body
    if not body:
        raise not_a_map(source, "a header with no rows below it", header.line)
    if table.says_it_is_a_map:
        return
    if not any(len(row.cells) > 1 for row in body):
        raise not_a_map(source, "a list of names or words", body[0].line)
    words = set(map(keyword, header.cells[:200]))
    for seeming, signs in _HEADINGS.items():
        if any(sign <= words for sign in signs):
            raise not_a_map(source, seeming, header.line)
    if _PEOPLE.fullmatch(" ".join(map(keyword, (header.cells or body[0].cells)[:2]))):
        raise not_a_map(source, SIGN_UP)
    if header.line and sum(map(table.holds_numbers, range(min(len(header.cells), 20)))) > 4:
        raise not_a_map(source, "a table of figures", header.line, advice=_IF_BORDERS)
    if _is_metis(body):
        raise not_read(source, "a graph in the METIS format")
    if 2 * sum(any(map(ADDRESS.search, row.cells[:50])) for row in body[:99]) > len(body[:99]):
        raise not_a_map(source, SIGN_UP)
    headings = set(filter(None, header.cells)) if header.line else set()
    if len(headings) > 1 and headings <= {c for r in body[: 2 * len(headings)] for c in r.cells}:
        raise source.error(
            "this looks like a matrix. Put the regions' names in its first row and first column.",
            header.line,
        )


def _is_metis(rows: Sequence[Row]) -> bool:
    """After the counts of regions and borders, each line lists one region's neighbours."""
    if rows[0].cell(0) != str(len(rows) - 1) or len(rows[0].cells) != 2:
        return False
    return rows[0].cells[1] == f"{sum(len(row.cells) for row in rows[1:]) / 2:.10g}"


def refuse_other_pairs(
    table: Table, sources: Sequence[str], targets: Sequence[str], *, are_lists: bool = False
) -> None:
    """Judge the names at the borders' two ends, and whether they hang together as a map's do."""
    step = len(sources) // 500 + 1
    signs = _NEVER_REGIONS | ({} if table.says_it_is_a_map else _SELDOM_REGIONS)
    for seeming, sign in signs.items():
        for names in (sources[::step], targets[::step]):
            if 2 * sum(bool(sign.search(name[:200])) for name in names) > len(names):
                raise not_a_map(table.source, seeming)
    if table.says_it_is_a_map:
        if (
            are_lists
            and _numbered_names(list(zip(sources[:200], targets[:200], strict=True))) == _VALUES
        ):
            raise not_a_map(table.source, _VALUES)
        return
    pairs = list(filter(all, zip(sources, targets, strict=True)))
    if _is_two_words(table, pairs):
        raise not_a_map(table.source, "two words, such as a name or a title", advice=_IF_BORDERS)
    if other := _numbered_names(pairs) or _loose_pairs(table, pairs, are_lists=are_lists):
        raise not_a_map(table.source, other, advice=_IF_LISTS if are_lists else _IF_BORDERS)


def refuse_tickets(table: Table, sources: Sequence[str], targets: Sequence[str]) -> None:
    """Judge a list with a number on each row and no header, which looks just like borders.

    Read as borders, tickets fall into several pieces, and have hardly more lines than regions.
    """
    if table.header.line or len(sources) < _FEWEST_TICKETS:
        return
    regions = len({*sources, *targets})
    if (
        len(sources) < _MOST_TICKETS_A_REGION * regions
        and _pieces(zip(sources, targets, strict=True)) > 2
    ):
        raise not_a_map(
            table.source,
            "a list of tickets, as its lines do not link up",
            advice="If they are borders, put the header 'from,to,cost' above them.",
            code="holds_tickets",
        )


def _is_two_words(table: Table, pairs: Sequence[tuple[str, str]]) -> bool:
    if len(table.body) != 1 or len(table.body[0].cells) != 2 or table.header.cells:
        return False
    are_words = all(len(name) > 1 and not _is_number(name) for pair in pairs for name in pair)
    return are_words and _is_spaced(table.source)


def _pieces(pairs: Iterable[tuple[str, str]]) -> int:
    import networkx as nx

    graph = nx.Graph((name_key(one), name_key(other)) for one, other in pairs)
    return int(nx.number_connected_components(graph))


def _is_number(name: str) -> bool:
    return parse_number(name) is not None


def _numbered_names(pairs: Sequence[tuple[str, str]]) -> str | None:
    sorts = [(_is_number(one), _is_number(other)) for one, other in pairs[:200]]
    if len(sorts) > 1 and sorts[:3] in ([(True, False)] * 2, [(True, False)] * 3):
        return "a numbered list of names"
    if 4 * sorts.count((False, True)) > 3 * len(sorts):
        return _VALUES
    return None


def _loose_pairs(table: Table, pairs: Sequence[tuple[str, str]], *, are_lists: bool) -> str | None:
    """On a map, regions come again, at either end of a border. In other lists they seldom do."""
    key = cache(name_key)
    firsts, seconds = (set(map(key, set(map(itemgetter(end), pairs)))) for end in (0, 1))
    names, at_both_ends = firsts | seconds, firsts & seconds
    alone = sum(len(r.cells) == 1 and name_key(r.cells[0]) not in names for r in table.body)
    if not pairs or (alone > len(pairs) and alone > 1):
        return "a list of names or words"
    if 2 * sum(one == other for one, other in pairs[:999]) > max(len(pairs[:999]), 2):
        return "a grid of tiles or of figures"
    if 3 * len(at_both_ends) > len(names) or all(len(n) == 1 and n.isalpha() for n in names):
        return None
    pieces = _pieces(pairs)
    if len(pairs) >= 8 and 2 * pieces > len(pairs):
        is_loose = True
    elif at_both_ends or pieces == 1:
        is_loose = False
    elif are_lists or pieces > 2:
        is_loose = len(pairs) < len(names)
    else:
        sorts_into_groups = len(firsts) == len(pairs) > 3
        only_spaces_part_them = len(pairs) < len(names) - 1 and _is_spaced(table.source)
        is_loose = sorts_into_groups or only_spaces_part_them
    if not is_loose:
        return None
    if all(map(_is_number, names)):
        return _POINTS
    return "a list of names or of facts about them, as its lines do not link up"


def _is_spaced(source: Source) -> bool:
    return not is_spreadsheet(source.data) and not re.search(r"[,;\t|>–-]", source.text)
