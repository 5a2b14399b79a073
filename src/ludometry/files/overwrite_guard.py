"""The one guard that keeps a command from overwriting a file that it reads.

Every read and every write passes through here. Files are known by device and inode, so that no
link, other spelling or other letter case gets past. Outside `guarding_inputs` nothing is checked,
since a program may well mean to read a map and save it under the same name.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from ludometry.errors import InputError

_Identity = tuple[int, int]


@dataclass
class _Files:
    inputs: set[_Identity] = field(default_factory=set)
    outputs: dict[_Identity, Path] = field(default_factory=dict)


_files: ContextVar[_Files | None] = ContextVar("files", default=None)


@contextmanager
def guarding_inputs() -> Iterator[None]:
    token = _files.set(_Files())
    try:
        yield
    finally:
        _files.reset(token)


def note_input(file: Path | int) -> None:
    """Say that a file, or an open descriptor, is being read."""
    if (files := _files.get()) and (identity := _identity(file)):
        if identity in files.outputs:
            raise _refusal(files.outputs[identity])
        files.inputs.add(identity)


def note_output(path: Path) -> None:
    """Say that a file will be written. Saying so early refuses a slip before any long work."""
    if (files := _files.get()) and (identity := _identity(path)):
        if identity in files.inputs:
            raise _refusal(path)
        files.outputs[identity] = path


def _identity(file: Path | int) -> _Identity | None:
    """Only ordinary files have one: a terminal or a pipe can be read and written at once."""
    try:
        found = os.stat(file)  # noqa: PTH116 (it may be a descriptor)
    except (OSError, ValueError):
        return None
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) and found.st_ino else None


def _refusal(path: Path) -> InputError:
    return InputError(
        f"{path} is being read, so it is not overwritten. Choose another name.",
        code="would_overwrite",
    )
