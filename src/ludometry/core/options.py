"""How an option is declared once, for the library, the command and the API.

It is a keyword argument, or a field of a dataclass, that is annotated with its `Help`:

    neutral: Annotated[int, Help("Armies on each neutral region.")] = 2
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Help:
    """`names` replace the option's own name in the command. `metavar` stands for the value."""

    text: str
    names: tuple[str, ...] = ()
    metavar: str | None = None
