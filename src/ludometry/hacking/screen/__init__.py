"""Reading a terminal from a screenshot or a photo.

We find a spot with even lines of text (`seeds`), follow those lines across the glass (`surface`),
and measure their characters (`lettering`). A small `network` reads each line, and the characters
that stand in columns of junk make the `grid`. The one word length picks out the `words`. Round the
grid (`margins`) are the `log` and the attempts.

The page's reader, in web/static/hack/reader, has the same modules and the same steps.
"""

from ludometry.files.source import PathLike, Source, open_source
from ludometry.hacking.screen.result import Screen

__all__ = ["Screen", "read_screen"]


def read_screen(image: PathLike | Source) -> Screen:
    """Read a terminal of Fallout 3, New Vegas, 4 or 76, or a fan's copy. It works offline."""
    from ludometry.hacking.screen.reader import read

    return read(open_source(image))
