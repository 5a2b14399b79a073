"""How an action of the umpire's is declared: as a method of `Game` that is marked `@action`.

Its command and its request in the API both follow from the method. The docstring is the help.
Positional arguments become the command's arguments, and keyword-only ones its options.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from ludometry.assassins.game.views.history import Outcome

Topic = Literal[
    "Starting",
    "Telling players",
    "Kills and claims",
    "Players",
    "The whole game",
    "Looking and taking back",
]
Method = TypeVar("Method", bound=Callable[..., Outcome])


@dataclass(frozen=True)
class Action:
    kind: str
    method: Callable[..., Outcome]
    topic: Topic | None
    example: str
    is_slow: bool

    @property
    def parameters(self) -> list[inspect.Parameter]:
        return list(inspect.signature(self.method).parameters.values())[1:]

    def apply(self, game: object, values: dict[str, Any]) -> Outcome:
        """`values` are by parameter, with a list for one such as `*names`."""
        arguments, options = [game], dict(values)
        for each in self.parameters:
            if each.kind is each.VAR_POSITIONAL:
                arguments += options.pop(each.name) or ()
            elif each.kind is not each.KEYWORD_ONLY:
                arguments.append(options.pop(each.name))
        return self.method(*arguments, **options)


ACTIONS: dict[str, Action] = {}


def action(
    kind: str, topic: Topic | None = None, example: str = "", *, is_slow: bool = False
) -> Callable[[Method], Method]:
    """`kind` names it in the API, and in the command, whose help lists it under `topic`.

    With no topic it has no command of its own, but is an option of another. `example` has the
    arguments of the example in that help. An action that `is_slow` may search for a design.
    """

    def declare(method: Method) -> Method:
        ACTIONS[kind] = Action(kind, method, topic, example, is_slow)
        return method

    return declare
