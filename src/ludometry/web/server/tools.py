"""The open tools' API, which anyone may call, answered entirely inside workers.

The server hands each request over unread and passes the reply back as bytes. So no body, however
large or deep, is parsed where it could hold a player up.
"""

import secrets
from collections.abc import Callable
from functools import cache

import anyio
from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import JSONResponse
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ludometry.web.server.bodies import Body, replaying
from ludometry.web.server.problems import EXPECTED_ERRORS, fault_of
from ludometry.web.server.workers import LONGEST_TICKET, Workers

RouterOf = Callable[[str], APIRouter]
_TOOLS = ("hack", "maps")
TOOL_UPLOADS = ("/api/hack/read", "/api/maps/pick", "/api/maps/read")
_REQUEST_PARTS = ("type", "http_version", "method", "scheme", "path", "query_string", "headers")


def tool_of(path: str) -> str | None:
    return next((tool for tool in _TOOLS if path.startswith(f"/api/{tool}/")), None)


class InWorkers:
    """Takes the tools' requests before the app does, which has their routes only to describe.

    `router_of` is a module-level function that gives a tool's router, and is called in the worker.
    """

    def __init__(self, app: ASGIApp, workers: Workers, router_of: RouterOf) -> None:
        self._app, self._workers, self._router_of = app, workers, router_of

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        tool = tool_of(scope["path"]) if scope["type"] == "http" else None
        if tool is None:
            return await self._app(scope, receive, send)
        is_upload = scope["path"] in TOOL_UPLOADS
        pool = self._workers.uploads if is_upload else self._workers.questions
        ticket = Headers(scope=scope).get("ticket", "")[:LONGEST_TICKET] or secrets.token_hex()
        request = {part: scope[part] for part in _REQUEST_PARTS}
        messages, _ = await pool.run(ticket, _answer, self._router_of, tool, request, scope["body"])
        for message in messages:
            await send(message)
        return None


@cache
def _app_of(router_of: RouterOf, tool: str) -> FastAPI:
    def explain(_: Request, error: Exception) -> JSONResponse:
        return fault_of(error).as_json()

    app = FastAPI(openapi_url=None)
    for kind in EXPECTED_ERRORS:
        app.add_exception_handler(kind, explain)
    app.include_router(router_of(tool))
    return app


def _answer(router_of: RouterOf, tool: str, request: Scope, body: Body) -> list[Message]:
    messages: list[Message] = []

    async def keep(message: Message) -> None:
        messages.append(message)

    anyio.run(_app_of(router_of, tool), request, replaying(body), keep)
    return messages
