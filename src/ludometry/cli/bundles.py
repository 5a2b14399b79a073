"""Options that several commands share, declared once and received as one value.

A bundle is a frozen dataclass. Its fields have the library's `Help`, or are written as Typer
parameters would be:

>>> from dataclasses import dataclass
>>> from typer import Option
>>> @dataclass(frozen=True)
... class Paper:
...     size: Annotated[str, Option(help="A4 or letter.")] = "A4"
...     duplex: Annotated[bool, Option("--duplex")] = False
>>> @bundled
... def poster(title: str, *, paper: Annotated[Paper, Without("duplex")]) -> None:
...     print(title, paper)
>>> list(inspect.signature(poster).parameters)
['title', 'size']
>>> poster(title="Wanted", size="letter")
Wanted Paper(size='letter', duplex=False)
"""

import functools
import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import is_dataclass
from datetime import datetime
from inspect import Parameter
from types import UnionType
from typing import Annotated, Any, get_args, get_origin

from typer import Argument, Option

from ludometry.cli.options import whole_numbers
from ludometry.core.options import Help
from ludometry.core.words import quoted, tidy
from ludometry.errors import InputError, error_field


class Without:
    """Marks fields of a bundle that one command does not offer. They keep their defaults."""

    def __init__(self, *fields: str) -> None:
        self.fields = fields


def bundled(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each bundle's fields in the bundle's place, and gather them again for the call.

    Put it below `@app.command()`. Typer reads a command's options from its signature and
    annotations, and passes every value by keyword.
    """
    shown: list[Parameter] = []
    bundles: dict[str, tuple[type, list[Parameter]]] = {}
    for parameter in inspect.signature(command, eval_str=True).parameters.values():
        if found := _as_bundle(parameter.annotation):
            bundles[parameter.name] = found
            shown += map(for_typer, found[1])
        else:
            shown.append(parameter)

    @functools.wraps(command)
    def gathering(**values: Any) -> None:
        gathered = {
            name: bundle(
                **{field.name: _from_typer(field, values.pop(field.name)) for field in fields}
            )
            for name, (bundle, fields) in bundles.items()
        }
        command(**values, **gathered)

    give_signature(gathering, shown)
    return gathering


def _as_bundle(annotation: Any) -> tuple[type, list[Parameter]] | None:
    """Give the bundle that an annotation names, if any, and the fields that are on offer."""
    bundle, *marks = get_args(annotation) if get_origin(annotation) is Annotated else [annotation]
    if not (isinstance(bundle, type) and is_dataclass(bundle)):
        return None
    fields = dict(inspect.signature(bundle, eval_str=True).parameters)
    for mark in marks:
        if isinstance(mark, Without):
            for name in mark.fields:
                del fields[name]
    return bundle, [each.replace(kind=each.KEYWORD_ONLY) for each in fields.values()]


def for_typer(parameter: Parameter) -> Parameter:
    """Turn a parameter with `Help` into Typer's: an option if it is keyword-only, or an argument.

    A time is typed as text, and `*names`, a sequence or a mapping as a list of texts.
    """
    kind, told = _declared(parameter)
    if told is None:
        return parameter
    choices = get_args(kind) if isinstance(kind, UnionType) else (kind,)
    if datetime in choices:
        kind = str if parameter.default is parameter.empty else str | None
    default = parameter.default
    is_list = parameter.kind is parameter.VAR_POSITIONAL or get_origin(kind) is Sequence
    if is_list or takes_pairs(parameter):
        kind, default = list[str] | None, None
    if parameter.kind is parameter.KEYWORD_ONLY:
        flags = [f"--{name.replace('_', '-')}" for name in told.names or [parameter.name]]
        if told.opposite:
            flags[0] += f"/--{told.opposite.replace('_', '-')}"
        mark = Option(*flags, help=told.text, metavar=told.metavar)
    else:
        mark = Argument(help=told.text, metavar=told.metavar)
    annotation: Any = Annotated[kind, mark]
    return parameter.replace(kind=parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _declared(parameter: Parameter) -> tuple[Any, Help | None]:
    kind, *marks = get_args(parameter.annotation) or [None]
    return kind, next((mark for mark in marks if isinstance(mark, Help)), None)


def _from_typer(parameter: Parameter, value: Any) -> Any:
    """Turn the texts that were typed for a sequence or a mapping into what its field holds."""
    kind, told = _declared(parameter)
    if told is None or get_origin(kind) not in (Sequence, Mapping):
        return value
    texts = value or ()
    if kind == Mapping[str, float]:
        return dict(name_and_number(text, told.metavar or "A=1", parameter.name) for text in texts)
    if kind == Sequence[int]:
        with error_field(parameter.name):
            return [each for text in texts for each in whole_numbers(text, f"the {parameter.name}")]
    if told.commas:
        return [tidy(name) for text in texts for name in text.split(",") if tidy(name)]
    return texts


def name_and_number(text: str, example: str, field: str) -> tuple[str, float]:
    from ludometry.files.tables import parse_number

    name, _, digits = text.rpartition("=")
    number = parse_number(digits)
    if number is None or not tidy(name):
        raise InputError(
            f"give a name and a number, as {example}, not {quoted(text)}.", field=field
        )
    return tidy(name), number


def takes_pairs(parameter: Parameter) -> bool:
    """Say whether a parameter is a mapping, which is typed as KEY=VALUE for each of its items."""
    kind, *_ = get_args(parameter.annotation) or [None]
    return any(get_origin(each) is Mapping for each in (kind, *get_args(kind)))


def give_signature(function: Callable[..., None], parameters: list[Parameter]) -> None:
    """A signature refuses a repeated name, so two options that clash fail on import."""
    signature = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in parameters])
    function.__signature__ = signature  # type: ignore[attr-defined]
    function.__annotations__ = {each.name: each.annotation for each in parameters}
