"""Results to standard output; errors, notices and progress to standard error."""

import json
import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ludometry.cli.remedies import with_remedy, worded
from ludometry.core.notices import Listener, Notice, listening
from ludometry.core.view import Block, Heading, Result, Table, as_text
from ludometry.errors import InputError, LudometryError

if TYPE_CHECKING:
    from ludometry.drawing.picture import Picture

_MOST_NOTICES = 20
_MOST_STYLED_ROWS = 500
_saved: list[str] = []
_read: list[str] = []


def show(result: Result, as_json: bool, **more: Any) -> None:
    """Print a result, as one JSON object with any further keys, or for people."""
    if as_json:
        print_json(result.to_dict() | more)
    else:
        print_blocks(result.view())


def print_json(data: dict[str, Any]) -> None:
    _status.clear()
    read = {"read": "\n".join(_read)} if _read else {}
    print(json.dumps(data | read, allow_nan=False, check_circular=False))


def print_blocks(blocks: Iterable[Block]) -> None:
    """Print with style and wrapping at a terminal, and as plain whole lines elsewhere."""
    _status.clear()
    for at, block in enumerate(map(with_remedy, blocks)):
        if at:
            print()
        if sys.stdout.isatty() and not (
            isinstance(block, Table) and len(block.rows) > _MOST_STYLED_ROWS
        ):
            _print_styled(block)
        else:
            print(as_text(block))


def _print_styled(block: Block) -> None:
    from rich import box, table
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    if isinstance(block, Table):
        grid = table.Table(
            box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
        )
        for title, numeric in zip(block.columns, block.numeric, strict=True):
            grid.add_column(title, justify="right" if numeric else "left", overflow="fold")
        for row in block.rows:
            grid.add_row(*row)
        console.print(grid)
    elif isinstance(block, Heading):
        console.print(block.text, style="bold cyan")
    else:
        text = as_text(block)
        console.print(text, soft_wrap="  " in text)  # Text that is laid out keeps its lines.


def remark(message: str) -> None:
    _status.clear()
    print(message, file=sys.stderr)


def save_picture(picture: "Picture", path: Path) -> None:
    picture.save(path)
    remark(f"Wrote {path}.")


def write_out(path: Path, content: str | bytes, *, private: bool = False) -> None:
    from ludometry.files.writing import write_file

    write_file(path, content, private=private)
    remark(f"Wrote {path}.")


def report_written(path: Path, as_json: bool, **more: Any) -> None:
    """Report for a command whose result is the file that it wrote."""
    note_saved(f"{path} was written.")
    if as_json:
        print_json({"output": str(path), **more})
    else:
        print_blocks([f"Wrote {path}."])


def note_read(summary: str) -> None:
    """Say how an input was understood, here and under the key "read" of any JSON."""
    _read.append(summary)
    remark(summary)


def note_saved(what: str) -> None:
    """Say what the command has changed for good, in case it then fails to report it."""
    _saved.append(what)


def complain(error: LudometryError, aside: str = "") -> None:
    remark(" ".join(["Error:", worded(error, error.code), *_saved, aside]).rstrip())


@contextmanager
def delivering_output() -> Iterator[None]:
    """Turn a failure of the system, such as a full disk behind the output, into one error."""
    _saved.clear()
    _read.clear()
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except OSError as error:
        _drop_unwritten_output()
        if error.filename:
            raise InputError(f"cannot use {error.filename}: {error.strerror}.") from error
        message = f"the result cannot be written out: {error.strerror or error}."
        raise InputError(message, code="cannot_write") from error


def _drop_unwritten_output() -> None:
    """Python would try to write it once more as it exits, and print a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _Status:
    """One line of progress that appears only once work has taken a while."""

    def __init__(self) -> None:
        self._task = self._line = ""
        self._due = 0.0
        self._width = 0

    def update(self, task: str, share: float) -> None:
        now, live = time.monotonic(), sys.stderr.isatty()
        if task != self._task:
            self._task, self._due = task, now + (0.7 if live else 3)
        elif now >= self._due:
            self._due = now + (0.1 if live else 5)
            line = f"{task}: {share:.0%}"
            if live:
                line = f"{line} [{'#' * round(20 * share):<20}]".ljust(self._width)
                self._width = len(line)
            if live or line != self._line:
                print(line, end="\r" if live else "\n", file=sys.stderr, flush=True)
            self._line = line

    def clear(self) -> None:
        if self._width:
            print(" " * self._width, end="\r", file=sys.stderr, flush=True)
        self._width = 0


_status = _Status()


@contextmanager
def telling_the_user() -> Iterator[None]:
    """Show the library's progress and its notices, each once and not without end."""
    said: set[Notice] = set()

    def on_notice(notice: Notice) -> None:
        if notice not in said and len(said) < _MOST_NOTICES:
            message = worded(notice, notice.code)
            remark(message if notice.code == "compiling" else f"Warning: {message}")
        said.add(notice)

    try:
        with listening(Listener(on_notice, _status.update)):
            yield
    finally:
        _status.clear()
        if len(said) > _MOST_NOTICES:
            remark(f"Warning: {len(said) - _MOST_NOTICES:,} more warnings are not shown.")
