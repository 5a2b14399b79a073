"""Groups of commands that are loaded only when they are used, so that each command starts fast."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup


def command_group(summary: str = "", **later: tuple[str, str]) -> typer.Typer:
    """`later` gives each group below this one: the module that has its `app`, and its summary."""
    return typer.Typer(
        cls=_loading(later) if later else None,
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )


def _loading(later: Mapping[str, tuple[str, str]]) -> type[TyperGroup]:
    class Group(TyperGroup):
        """Until a group is run, an empty one with its summary stands in its place."""

        def __init__(self, **settings: Any) -> None:
            super().__init__(**settings)
            for name, (_, summary) in later.items():
                self.add_command(TyperGroup(name=name, help=summary))

        def resolve_command(self, ctx: Any, args: list[str]) -> Any:
            if args[0] in later:
                module, summary = later[args[0]]
                group = typer.main.get_group(import_module(module).app)
                group.name, group.help = args[0], summary
                self.add_command(group)
            return super().resolve_command(ctx, args)

    return Group
