"""Errors as JSON: a message, a code, and the field that it belongs beside."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from ludometry.core.notices import Notice
from ludometry.errors import Code, LudometryError

# What to do about an error or a notice, for someone who has only a page in front of them.
_REMEDIES: dict[Code, str] = {
    "no_vision_extra": "Whoever runs this server can install it.",
    "missing_font": "It must be installed on the server.",
    "name_column_unknown": "Choose it in the list of columns.",
    "first_line_unclear": "You can choose the first player below.",
    "not_drawn": "The umpire draws them, under Today.",
    "own_victim": "Remove them instead.",
    "signed_up_and_out": "Revive them instead.",
    "needs_tickets": "Add them under Moves.",
    "no_sender": "Fill in From.",
    "foreign_site": (
        "If this page is behind a proxy, whoever runs the server must set its public URL."
    ),
    "wrong_host": "Whoever runs it must set that name as its public URL.",
    "local_links": (
        "Host the game where players can reach it. Then enter that address on the umpire's page, "
        "under Tell."
    ),
    "plays_as_teams": "For everyone to play alone, set Play as teams by to No.",
    "names_partners": "If they play together, choose that column for teams.",
    "stale": "The page has been renewed; look again.",
    "killer_is_out": "If the kill came first, give its time.",
    "address_differs": "Move the game under Today.",
    "later_kills": "Annul them in the history if so.",
}
_STATUSES: dict[Code, int] = {
    "wrong_host": 400,
    "needs_secret": 401,
    "foreign_site": 403,
    "not_found": 404,
    "too_many_tries": 429,
    "failed": 500,
    "busy": 503,
    "took_too_long": 503,
}


EXPECTED_ERRORS = (LudometryError, HTTPException, RequestValidationError)
_SHOWN_ELSEWHERE = ("compiling", "faulty_map")
_MOST_NOTICES = 30


class Problem(BaseModel):
    """What went wrong."""

    error: str = Field(description="A sentence for people. Its wording may change.")
    code: str = Field(description="The kind of error, for programs.")
    field: str | None = Field(None, description="The part of the request to blame, if known.")


class Refusal(LudometryError):
    """An error of the web app's own. Its status follows from its code, unless one is given."""

    def __init__(
        self,
        *message: object,
        code: Code = "failed",
        field: str | None = None,
        status: int | None = None,
    ) -> None:
        super().__init__(*message, code=code, field=field)
        self.status = status or _STATUSES.get(code, 422)


def worded(message: object, code: Code | None) -> str:
    return f"{message} {_REMEDIES[code]}" if code in _REMEDIES else str(message)


def worded_notices(notices: Iterable[Notice]) -> list[str]:
    """Give each notice once, and not without end."""
    distinct = [notice for notice in dict.fromkeys(notices) if notice.code not in _SHOWN_ELSEWHERE]
    texts = [worded(notice, notice.code) for notice in distinct[:_MOST_NOTICES]]
    if len(distinct) > _MOST_NOTICES:
        texts.append(f"{len(distinct) - _MOST_NOTICES:,} more notices are not shown.")
    return texts


@dataclass(frozen=True)
class Fault:
    """Any error, as the server reports it."""

    message: str
    code: Code
    field: str | None
    status: int

    @property
    def sentence(self) -> str:
        """The message with a capital letter, unless it starts with a file's name."""
        text = _encodable(self.message)
        return text if re.match(r"\S+\.\w", text) else text[:1].upper() + text[1:]

    def as_json(self) -> JSONResponse:
        field = self.field and _encodable(self.field)
        problem = Problem(error=self.sentence, code=self.code, field=field)
        return JSONResponse(problem.model_dump(), self.status)


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def fault_of(error: Exception) -> Fault:
    """Never repeat the request, which may hold a secret."""
    match error:
        case LudometryError():
            status = error.status if isinstance(error, Refusal) else 422
            return Fault(worded(error, error.code), error.code, error.field, status)
        case RequestValidationError():
            first = error.errors()[0]
            if isinstance(cause := first.get("ctx", {}).get("error"), LudometryError):
                return fault_of(cause)  # A class of the library checked its own fields.
            body = error.body if isinstance(error.body, dict) else {}
            place = list(first["loc"][1:])
            if place[1:] and place[0] == body.get("kind"):  # This names the request, and no field.
                del place[0]
            field = "kind" if first["type"].startswith("union_tag") else next(map(str, place), None)
            if first["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
                unknown = str(first["loc"][-1])[:60]
                return Fault(f"this request takes no '{unknown}'.", "bad_request", field, 422)
            if first["type"] == "union_tag_invalid":
                return Fault("there is no such kind of action.", "bad_request", field, 422)
            return Fault(f"{first['msg']}.", "bad_request", field, 422)
        case HTTPException():
            codes: dict[int, Code] = {404: "not_found", 413: "past_limit"}
            code = codes.get(error.status_code, "bad_request")
            return Fault(str(error.detail), code, None, error.status_code)
    raise error
