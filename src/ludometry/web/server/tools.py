"""The maps' API, which anyone may call, answered entirely inside workers.

The server hands each request over unread and passes the reply back as bytes. So no body, however
large or deep, is parsed where it could hold a player up.
"""

import secrets
from functools import cache
from importlib import import_module

import anyio
from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ludometry.web.server.bodies import Body, replaying
from ludometry.web.server.problems import EXPECTED_ERRORS, fault_of
from ludometry.web.server.workers import LONGEST_TICKET, Workers

MAPS_API = "/api/maps/"
MAP_UPLOADS = ("/api/maps/columns", "/api/maps/pick", "/api/maps/read")
_REQUEST_PARTS = ("type", "http_version", "method", "scheme", "path", "query_string", "headers")


class InWorkers:
    """Takes the maps' requests before the app does, which has their routes only to describe.

    `module` names the module with their `router`. A worker imports only that, to spare memory.
    The routes get `state` as their request's.
    """

    def __init__(self, app: ASGIApp, workers: Workers, module: str, state: Scope) -> None:
        self._app, self._workers, self._module, self._state = app, workers, module, state

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or not scope["path"].startswith(MAPS_API):
            return await self._app(scope, receive, send)
        is_upload = scope["path"] in MAP_UPLOADS
        pool = self._workers.uploads if is_upload else self._workers.questions
        ticket = Headers(scope=scope).get("ticket", "")[:LONGEST_TICKET] or secrets.token_hex()
        request = {part: scope[part] for part in _REQUEST_PARTS} | {"state": self._state}
        messages, _ = await pool.run(ticket, _answer, self._module, request, scope["body"])
        for message in messages:
            await send(message)
        return None


@cache
def _app_of(module: str) -> FastAPI:
    def explain(_: Request, error: Exception) -> JSONResponse:
        return fault_of(error).as_json()

    app = FastAPI(openapi_url=None)
    for kind in EXPECTED_ERRORS:
        app.add_exception_handler(kind, explain)
    app.include_router(import_module(module).router)
    return app


def _answer(module: str, request: Scope, body: Body) -> list[Message]:
    messages: list[Message] = []

    async def keep(message: Message) -> None:
        messages.append(message)

    anyio.run(_app_of(module), request, replaying(body), keep)
    return messages
