"""`ludometry map whatif`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from ludometry.cli.bundles import bundled, name_and_number
from ludometry.cli.maps.budgets import analysis_deadline, analyze_all, before_drawing
from ludometry.cli.maps.options import (
    ChangedMap,
    Factions,
    MapName,
    Moving,
    Playing,
    Reading,
    Starts,
    border_in,
    load_map,
    names_in,
    save_map,
    starts_in,
)
from ludometry.cli.options import Budget, Json, PictureFile, Seed
from ludometry.cli.output import print_blocks, save_picture, show
from ludometry.core.notices import notify
from ludometry.errors import InputError, LudometryError
from ludometry.maps.play.conquest.rules import Conquest

if TYPE_CHECKING:
    from ludometry.maps import Map
    from ludometry.maps.play import PlayOptions
    from ludometry.maps.play.search_results import Effect

app = Typer()
_SHARE_FOR_PLAY = 0.3
_NO_STARTS = "To see what it does to the win chances, name starts with --starts."


@app.command()
@bundled
def whatif(
    name: MapName,
    add_border: Annotated[list[str] | None, Option(metavar="A,B", help="Add this border.")] = None,
    remove_border: Annotated[
        list[str] | None, Option(metavar="A,B", help="Remove this border.")
    ] = None,
    add_region: Annotated[
        list[str] | None, Option(metavar="NEW,A,B...", help="Add a region and its borders.")
    ] = None,
    remove_region: Annotated[
        list[str] | None, Option(metavar="A", help="Remove this region.")
    ] = None,
    bonus: Annotated[
        list[str] | None, Option(metavar="CONTINENT=N", help="Change this continent's bonus.")
    ] = None,
    starts: Starts = None,
    factions: Factions = None,
    output: ChangedMap = None,
    picture: PictureFile = None,
    *,
    playing: Playing,
    rules: Conquest,
    movement: Moving,
    reading: Reading,
    seed: Seed = 0,
    budget: Budget = None,
    as_json: Json = False,
) -> None:
    """Change borders, regions or bonuses, and see what that does. Each change may be repeated.

    With starts, or on a map that has its own, it also shows what happens to the win chances.

    Example: ludometry map whatif risk --add-border "Madagascar,Western Australia"
    """
    from ludometry import maps
    from ludometry.maps.measures.comparison import STAGES, Difference
    from ludometry.maps.measures.structure import chokepoints

    board = load_map(name, reading, output=output)
    deadline = analysis_deadline(budget)
    new_regions = [names for text in add_region or () if (names := names_in(board, [text]))]
    if not (new_regions or add_border or remove_border or remove_region or bonus):
        raise InputError(
            "name a change: --add-border, --remove-border, --add-region, --remove-region "
            "or --bonus."
        )
    new_borders = [border_in(board, text, "add_border") for text in add_border or ()]
    for region, *neighbours in new_regions:
        new_borders += [(region, neighbour) for neighbour in neighbours]
    changed = maps.edited(
        board,
        add_regions=[region for region, *_ in new_regions],
        remove_regions=names_in(board, remove_region),
        add_borders=new_borders,
        remove_borders=(border_in(board, text, "remove_border") for text in remove_border or ()),
        bonuses=dict(name_and_number(text, "Asia=5", "bonuses") for text in bonus or ()),
    )
    boards = [board, changed]
    options = playing.options(board, reading, rules, movement, seed)
    options["budget"] = _SHARE_FOR_PLAY * budget if budget else None
    named = starts_in(board, starts), names_in(board, factions)
    effect = _effect(board, changed, *named, options)
    for each in boards:
        chokepoints(each)  # These cannot be cut short, so they go first, and are remembered.
    deadline = before_drawing(deadline, boards, pictures=1 if picture else 0)
    before, after = analyze_all(boards, movement, deadline)
    if output:
        save_map(changed, output)
    if picture:
        from ludometry.maps.drawing.overlays import measure_picture

        save_picture(measure_picture([before, after], "betweenness", STAGES), picture)
    show(Difference(before, after), as_json, play=effect and effect.to_dict())
    if not as_json:
        print_blocks(["", *effect.view()] if effect else ["", _NO_STARTS])


def _effect(
    before: "Map",
    after: "Map",
    starts: list[list[str]],
    factions: list[str],
    options: "PlayOptions",
) -> "Effect | None":
    """The map's own starts were not asked for, so it is no error if they cannot be played."""
    if not (starts or factions or len(before.factions) > 1):
        return None
    from ludometry.maps.play.playtests import effect_of

    try:
        return effect_of(before, after, starts, factions=factions, **options)
    except LudometryError as error:
        if starts or factions:
            raise
        notify(f"The map's own starts were not played: {error}", error.code)
        return None
