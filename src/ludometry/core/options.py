"""How an option is declared once, for the library, the command and the API.

It is a keyword argument, or a field of a dataclass, that is annotated with its `Help`:

    neutral: Annotated[int, Help("Armies on each neutral region.")] = 2
"""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Help:
    """`names` replace the option's own name in the command, and `opposite` sets a flag to False.

    `metavar` stands for the value. A list is typed by repeating its option, or also with `commas`.
    """

    text: str
    names: tuple[str, ...] = ()
    metavar: str | None = None
    opposite: str | None = None
    commas: bool = False

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Any:
        return handler(schema) | {"description": self.text}
