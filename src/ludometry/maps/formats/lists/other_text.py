"""Text that is no map, known by its lines: prose, code, logs and formats that are not read."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from ludometry.errors import Code, InputError
from ludometry.files.source import Source
from ludometry.files.spreadsheets import is_spreadsheet
from ludometry.files.tables import HEADER_WITHIN, Row
from ludometry.files.yaml_tree import read_yaml_tree
from ludometry.maps.formats.lists.arrows import ARROW
from ludometry.maps.formats.lists.headings import is_header
from ludometry.maps.formats.lists.rows import COMMENT

_HOW_TO = "An edge list has two regions on each line, as: Alaska,Alberta"
SIGN_UP = "a sign-up sheet or a list of addresses"
CODE = "source code or settings"
ADDRESS = re.compile(r"[^@ ]@[\w-]+\.\w")

_FORMATS = {
    "a Mermaid diagram other than a flowchart": r"(state|class|sequence|er)Diagram",
    "a PlantUML diagram": r"@startuml",
    "a Wesnoth scenario": r"map_(data|file) *=",
    "a graph in GML": r"graph *\[|(node|edge) *\[$",
    "a graph in Pajek's format": r"(?i:\*vertices) +\d",
    "a graph in the DIMACS format": r"p +(edge|col|sp|max|min|tw) +\d+ +\d+$",
    "a graph in GDF": r"nodedef>",
    "a graph in UCINET's format": r"(?i:dl[ ,]+n *=)",
    "a TSPLIB problem": r"(NODE_COORD|EDGE_WEIGHT)_SECTION",
}
_TABLE_RULE = re.compile(r"(?=.*\|)[|: ]*-{3}[-|: ]*$")
_MARKDOWN = re.compile(r"\*\*\w[^*]*\*\*|\[[^\[\]]+\]\(\S+\)|^```|`\w[^`]*`")
DATE = r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?:\d\d\b"
_LOG = re.compile(
    rf"^\W?({DATE}|\w{{3}} +\d+ \d\d:\d\d)|\b(INFO|DEBUG|WARN(ING)?|ERROR)\b|\d\d:\d\d:\d\d [+-]\d"
)
_STATEMENT = re.compile(
    r"^(def|class|import|return|function|const|let|var|package|using|public|echo|export) "
    r"|^from \S+ import |^#(include|define|!)|^(SELECT|INSERT|CREATE) |^[})\]]|[{(\[]$"
    r"|\w\([^\d)]|\w\(\)|^[\w.$\[\]-]+ ?[:+]?= ?[^>]|^\\[a-z]+|^\[[\w .-]+\]$|^</?\w+.*>$"
)
_COLLECTION = re.compile(r"[^:,]+: *[\[{]")
LOWER_CASE_RUN = re.compile(r"(\b[a-zà-ÿа-я']+ ){3}[a-zà-ÿа-я']{2}")
_SENTENCE_SIGN = re.compile(r"[a-zà-ÿа-я][.!?]( |$)|\b(the|and|of|to|is|are|with|that|you|for)\b")


def not_a_map(
    source: Source,
    seeming: str,
    line: int | None = None,
    *,
    advice: str = _HOW_TO,
    code: Code = "bad_file",
) -> InputError:
    message = f"this is not a map in a known format: it seems to be {seeming}. {advice}"
    return source.error(message, line, code=code)


def not_read(source: Source, seeming: str) -> InputError:
    """Refuse what may well be a map, in a format that has no reader."""
    return source.error(f"this seems to be {seeming}, a format that is not read. {_HOW_TO}")


def refuse_other_text(source: Source) -> None:
    if is_spreadsheet(source.data):
        return
    raw = [line[:300] for line in source.text[:100_000].split("\n")[:1000] if line.strip()]
    lines = [line.strip() for line in raw]
    for name, pattern in _FORMATS.items():
        if any(re.match(pattern, line) for line in lines):
            raise not_read(source, name)
    lines = [line for line in lines if not COMMENT.match(line)]
    rules = sum(bool(_TABLE_RULE.match(line)) for line in lines)
    if rules > 1 or (rules and not all("|" in line for line in lines[1:])):
        advice = "Save a table of its borders alone, in a file of its own."
        raise not_a_map(source, "a Markdown document", advice=advice)
    if any(map(_is_header_line, lines[:HEADER_WITHIN])):
        return

    def share(test: Callable[[str], object]) -> float:
        return sum(bool(test(line)) for line in lines) / max(len(lines), 1)

    if share(_LOG.search) > 0.5:
        addresses = share(ADDRESS.search) > 0.5
        raise not_a_map(source, SIGN_UP if addresses else "a log, or other dated lines")
    if share(lambda line: _STATEMENT.search(line) and not ARROW.search(line)) > 0.25:
        raise not_a_map(source, CODE)
    if share(_COLLECTION.match) > 0.5 or _opens_blocks(raw):
        read_yaml_tree(source)  # If it is broken YAML, that is the thing to say.
        advice = "In a dictionary of neighbours, the entries name each other, as: Peru: [Brazil]"
        raise not_a_map(source, "some other YAML", advice=advice)
    if share(_MARKDOWN.search) > 0.15:
        raise not_a_map(source, "a Markdown document")
    sentences = list(filter(_is_prose, lines))
    mostly_by_length = 2 * sum(map(len, sentences)) > sum(map(len, lines))
    if share(_is_prose) > 0.4 or (len(sentences) > 1 and mostly_by_length):
        raise not_a_map(source, "prose")


def _is_header_line(line: str) -> bool:
    if _STATEMENT.search(line):
        return False
    cells = re.split(r"[,;\t|]", line)
    words = line.split()
    return is_header(Row(0, tuple(cells))) or (len(words) < 6 and is_header(Row(0, tuple(words))))


def _opens_blocks(lines: Sequence[str]) -> bool:
    """Spot YAML's keys that have their values on the lines below."""
    below_keys = (below for line, below in pairwise(lines) if line.rstrip().endswith(":"))
    return sum(below.startswith((" ", "\t", "- ")) for below in below_keys) > 1


def _is_prose(line: str) -> bool:
    """A sentence in a row's last cell is only a note, and a list after a colon is no sentence."""
    opening = re.split(r"[,;\t|]", line)[0]
    is_row = len(opening.split()) < 3 and not line.startswith(f"{opening}, ")
    is_list = re.match(r"[^:,.]{1,30}:( [^ ,]+){1,4}(,|$)", line)
    if is_row or is_list or ARROW.search(line):
        return False
    if re.search(r"( [a-z]+){2}[.!?]$", line):
        return True
    return bool(LOWER_CASE_RUN.search(line) and _SENTENCE_SIGN.search(line))
