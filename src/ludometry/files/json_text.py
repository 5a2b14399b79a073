"""JSON, with errors that name the line."""

import json
from typing import Any

from ludometry.core.limits import VALUES, check_limit
from ludometry.files.source import Source


def read_json(source: Source) -> Any:
    check_limit(source.text.count(","), VALUES, "JSON values")
    try:
        return json.loads(source.text)
    except json.JSONDecodeError as error:
        raise source.error(f"the JSON is damaged or cut off ({error.msg}).", error.lineno) from None
    except (RecursionError, ValueError):
        raise source.error("the JSON is nested too deeply, or a number is far too long.") from None
