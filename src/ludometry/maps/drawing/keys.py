"""The foot of a map's picture, and the keys to its colours that stand there."""

from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from ludometry.drawing.labels import shortened

FOOT = 0.9  # In inches.


def map_axes(figure: Figure) -> Axes:
    """Add axes that leave the figure's foot free for a key."""
    foot = FOOT / figure.get_figheight()
    return figure.add_axes((0, foot, 1, 1 - foot))


def colour_key(figure: Figure, scale: ScalarMappable, caption: str) -> Axes:
    width, height = figure.get_size_inches()
    bar = figure.add_axes((0.5 - 2 / width, 0.45 / height, 4 / width, 0.12 / height))
    figure.colorbar(scale, cax=bar, orientation="horizontal", label=caption, ticks=MaxNLocator(4))
    return bar


def legend(axes: Axes, colours: dict[str, str]) -> None:
    keys = [Patch(color=colour) for colour in colours.values()]
    titles = [f" {shortened(title, 44)}" for title in colours]  # A leading _ would hide the entry.
    below = -0.25 / (axes.figure.get_figure(root=True) or Figure()).get_figheight()
    axes.legend(
        keys,
        titles,
        loc="upper center",
        bbox_to_anchor=(0.5, below),
        ncols=4 if len(keys) == 4 else 3,
    )
