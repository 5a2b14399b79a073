"""How a result describes itself once, for terminals, notebooks and pages alike."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

from ludometry.core.data import Data
from ludometry.core.notices import Notice

_FIGURE = re.compile(r"[-+]?[\d.,]*%?( ± [\d.]+| \([\d.-]+\))?")


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]

    @property
    def numeric(self) -> list[bool]:
        """Say which columns hold figures, and so line up on the right."""
        return [
            all(_FIGURE.fullmatch(row[column]) for row in self.rows)
            for column in range(len(self.columns))
        ]


Block = str | Notice | Heading | Table


class Result(Data, ABC):
    """Gives a result `str()` and a notebook display from its view, and JSON from its fields."""

    @abstractmethod
    def view(self) -> list[Block]:
        """Describe the result as paragraphs, headings and tables of plain text."""

    def to_svg(self) -> str:
        """Give the result's picture, or nothing if it has none."""
        return ""

    def __str__(self) -> str:
        return "\n\n".join(map(as_text, self.view()))

    def _repr_html_(self) -> str:
        return as_html(self.view()) + self.to_svg()


def as_text(block: Block) -> str:
    if not isinstance(block, Table):
        return block if isinstance(block, str) else block.text
    rows, numeric = [block.columns, *block.rows], block.numeric
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.rjust(width) if right else cell.ljust(width)
            for cell, width, right in zip(row, widths, numeric, strict=True)
        ).rstrip()
        for row in rows
    )


def as_html(blocks: Iterable[Block]) -> str:
    """Render blocks with all their text escaped."""
    return "\n".join(map(_as_html, blocks))


def _cell(tag: str, text: str, attributes: str) -> str:
    """An empty corner is no heading, or screen readers would announce it as one."""
    tag = tag if text else "td"
    return f"<{tag}{attributes}>{escape(text)}</{tag}>"


def _as_html(block: Block) -> str:
    if isinstance(block, str | Notice):
        return f"<p>{escape(str(block)).replace(chr(10), '<br>')}</p>"
    if isinstance(block, Heading):
        return f"<h3>{escape(block.text)}</h3>"
    classes = [' class="figure"' if right else "" for right in block.numeric]

    def row(tag: str, cells: Sequence[str]) -> str:
        marked = zip(cells, classes, strict=True)
        return f"<tr>{''.join(_cell(tag, cell, kind) for cell, kind in marked)}</tr>"

    body = "".join(row("td", cells) for cells in block.rows)
    return (
        f'<div class="scroll" tabindex="0"><table><thead>{row("th", block.columns)}</thead>'
        f"<tbody>{body}</tbody></table></div>"
    )
