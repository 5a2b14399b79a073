"""The API for the umpire's actions. Each request follows from its declaration in `Game`."""

import inspect
import operator
from functools import reduce
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args, get_origin

from fastapi import Body
from fastapi.concurrency import run_in_threadpool
from pydantic import Field, create_model

from ludometry.assassins.game.actions import ACTIONS, Action
from ludometry.assassins.game.game import Game
from ludometry.assassins.game.rules.files import Written
from ludometry.assassins.game.views.history import Outcome
from ludometry.web.routes.games import TheGame, umpires_router
from ludometry.web.server.context import AWorker, Change

router = umpires_router()


class _Request(Change):
    kind: str
    seen: int | None = Field(
        None, description="The last event that you saw. If there is a later one, nothing is done."
    )


def _field(parameter: inspect.Parameter) -> tuple[Any, Any]:
    kind, text = parameter.annotation, None
    if get_origin(kind) is Annotated:
        kind, text = get_args(kind)[0], get_args(kind)[1].text
    if parameter.kind is parameter.VAR_POSITIONAL:
        return list[str], Field([], description=text)
    default = ... if parameter.default is parameter.empty else parameter.default
    # Rules come as an object, since nobody may name a file on the server.
    return dict[str, Any] if kind == Written else kind, Field(default, description=text)


def _request_for(action: Action) -> type[_Request]:
    fields: dict[str, Any] = {each.name: _field(each) for each in action.parameters}
    fields["kind"] = Literal[action.kind], ...
    name = f"{action.kind.title().replace('_', '')}Action"
    return create_model(name, __base__=_Request, __doc__=inspect.getdoc(action.method), **fields)


if TYPE_CHECKING:
    AnyRequest = _Request
else:
    AnyRequest = reduce(operator.or_, map(_request_for, ACTIONS.values()))


def _apply(kind: str, game: Game, values: dict[str, Any]) -> Outcome:
    return ACTIONS[kind].apply(game, values)


@router.post("/events")
async def record(
    game: TheGame, asked: Annotated[AnyRequest, Body(discriminator="kind")], worker: AWorker
) -> Outcome:
    """Do one of the umpire's actions."""
    job = asked.kind, game.seeing(asked.seen), asked.model_dump(exclude={"kind", "seen"})
    run = worker.run if ACTIONS[asked.kind].is_slow else run_in_threadpool
    return await run(_apply, *job)
