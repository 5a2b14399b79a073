"""HTML from templates that escape whatever they are given."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ludometry.core.view import as_html
from ludometry.core.words import counted


@cache
def _environment() -> Environment:
    """Templates are named by their path in the package."""
    made = Environment(
        loader=PackageLoader("ludometry", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    made.filters.update(
        blocks=lambda blocks: Markup(as_html(blocks)),
        svg=lambda picture: Markup(picture.svg()),
        counted=counted,
    )
    return made


def render_page(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(values)
