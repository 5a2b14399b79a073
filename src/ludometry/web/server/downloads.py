"""Replies that are files, each under its true type."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import Response
from fastapi.staticfiles import StaticFiles

from ludometry.web.server.problems import Refusal

_TYPES = {
    "csv": "text/csv",
    "game": "application/vnd.sqlite3",
    "gexf": "application/gexf+xml",
    "graphml": "application/graphml+xml",
    "html": "text/html",
    "jpeg": "image/jpeg",
    "json": "application/json",
    "map": "text/plain",
    "pdf": "application/pdf",
    "xml": "application/xml",
    "yaml": "application/yaml",
    "zip": "application/zip",
}


_STATIC_TYPES = {
    ".bin": "application/octet-stream",
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml; charset=utf-8",
    ".webmanifest": "application/manifest+json",
}


def type_of_static(name: str) -> str:
    return _STATIC_TYPES[Path(name).suffix]


class Static(StaticFiles):
    """Python would ask the system for types, and some Windows registries give wrong ones."""

    def file_response(self, full_path: Any, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *arguments, **options)
        response.headers["content-type"] = type_of_static(full_path)
        if Path(full_path).match("maps/offline.js"):
            response.headers["service-worker-allowed"] = "/maps"
        return response


def download(content: str | bytes, name: str) -> Response:
    """The name's ending gives the type."""
    return Response(
        content,
        media_type=_TYPES[name.rpartition(".")[2]],
        headers={"content-disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"},
    )


def giving_files(*endings: str) -> dict[str, Any]:
    """Give the arguments that describe a route which replies with one of these kinds of file."""
    file = {"schema": {"type": "string", "format": "binary"}}
    content = {_TYPES[ending]: file for ending in endings}
    return {"response_class": Response, "responses": {200: {"content": content}}}


GIVING_A_PHOTO = giving_files("jpeg")


def as_photo(jpeg: bytes | None) -> Response:
    """A photo that is not theirs to see is answered as one that does not exist."""
    if jpeg is None:
        raise Refusal("there is no such photo.", code="not_found")
    return Response(jpeg, media_type=_TYPES["jpeg"], headers={"content-disposition": "inline"})
