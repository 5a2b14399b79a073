"""A route returns the library's own result, from which its reply and its schema both follow."""

import functools
import inspect
import operator
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import MISSING
from fractions import Fraction
from pathlib import PurePath
from types import SimpleNamespace, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from fastapi import Response
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute
from pydantic import BaseModel, Field, create_model

from ludometry.core.data import Data, is_record, keys_of, to_json
from ludometry.core.notices import Notice, gathering_notices
from ludometry.web.server.problems import worded_notices


def _as_json_has_it(kind: Any) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if is_record(kind):
        has_own_form = getattr(kind, "to_dict", Data.to_dict) is not Data.to_dict
        return dict[str, Any] if has_own_form else model_of(kind)
    if origin in (Union, UnionType):
        return functools.reduce(operator.or_, map(_as_json_has_it, parts))
    if origin in (dict, Mapping):
        return dict.__class_getitem__((str, _as_json_has_it(parts[1])))
    if origin in (list, Sequence) or (origin is tuple and parts[-1] is ...):
        return list.__class_getitem__(_as_json_has_it(parts[0]))
    if origin is tuple:
        return tuple.__class_getitem__(tuple(map(_as_json_has_it, parts)))
    if isinstance(kind, type) and issubclass(kind, Fraction | PurePath):
        return float if kind is Fraction else str
    return kind


def _fields_of(kind: type) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for each in keys_of(kind):
        written = SimpleNamespace(__annotations__={"it": each.annotation})
        hint = get_type_hints(written, vars(sys.modules[each.owner.__module__]))["it"]
        if each.name:
            default = ... if each.unset is MISSING else each.unset
            found[each.name] = _as_json_has_it(hint), default
        else:
            found |= _fields_of(hint)
    return found


@functools.cache
def model_of(kind: type, *, with_notices: bool = False) -> type[BaseModel]:
    keys = _fields_of(kind) | ({"notices": (list[str], ...)} if with_notices else {})
    # An alias lets a key be any text, even the name of something that a model has itself.
    aliased: dict[str, Any] = {
        f"key_{at}": (hint, Field(default, alias=name, title=name))
        for at, (name, (hint, default)) in enumerate(keys.items())
    }
    name = kind.__name__.lstrip("_") + "Reply" * with_notices
    doc = inspect.cleandoc(kind.__doc__ or "")
    doc = "" if doc.startswith(f"{kind.__name__}(") else doc
    return create_model(name, __doc__=doc, __module__=kind.__module__, **aliased)


class Route(APIRoute):
    """Replies with the JSON of the result that its function is annotated to return."""

    has_notices = False

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        returned = inspect.signature(endpoint, eval_str=True).return_annotation
        if is_record(returned):
            options["response_model"] = model_of(returned, with_notices=self.has_notices)
        if is_record(returned) or returned is Response:
            endpoint = self._replying(endpoint, options.get("status_code") or 200)
        super().__init__(path, endpoint, **options)

    def _replying(self, endpoint: Callable[..., Any], status: int) -> Callable[..., Any]:
        def reply(result: object, notices: list[Notice]) -> Response:
            if isinstance(result, Response):
                return result
            more = {"notices": worded_notices(notices)} if self.has_notices else {}
            return JSONResponse(to_json(result) | more, status)

        def answer(**values: Any) -> Response:
            with gathering_notices() as notices:
                return reply(endpoint(**values), notices)

        async def answer_later(**values: Any) -> Response:
            with gathering_notices() as notices:
                return reply(await endpoint(**values), notices)

        is_async = inspect.iscoroutinefunction(endpoint)
        return functools.wraps(endpoint)(answer_later if is_async else answer)


class RouteWithNotices(Route):
    """Adds `notices`: what was assumed or left out on the way. They may name anyone."""

    has_notices = True
