"""`ludometry assassins game`: a running game, with its commands by topic."""

from typing import Any, get_args

from typer.core import TyperGroup

from ludometry.assassins.game.actions import Topic
from ludometry.cli.assassins.game import actions, notify, records, rules, starting
from ludometry.cli.groups import command_group


class _ByTopic(TyperGroup):
    """Typer groups commands only in its Rich help, and ours is plain text."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for topic in get_args(Topic):
            rows = [
                (name.ljust(width), command.get_short_help_str(formatter.width - width - 6))
                for name, command in self.commands.items()
                if vars(command)["rich_help_panel"] == topic
            ]
            with formatter.section(topic):
                formatter.write_dl(rows)


app = command_group()
app.info.cls = _ByTopic
for _module in (starting, notify, rules, actions, records):
    app.add_typer(_module.app)
