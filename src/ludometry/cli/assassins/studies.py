"""`ludometry assassins simulate`, `advise` and `atlas`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

from ludometry.assassins.designs.design import USUAL_RULE, Rule
from ludometry.cli.assassins.options import Players, Targets
from ludometry.cli.options import Budget, Json, PictureFile, Scheduler, Seed, whole_numbers, writes
from ludometry.cli.output import print_blocks, print_json, save_picture, show
from ludometry.core.data import to_json
from ludometry.core.limits import check_limit
from ludometry.core.notices import notify
from ludometry.core.words import counted, listed
from ludometry.errors import InputError

if TYPE_CHECKING:
    from ludometry.assassins import Design
    from ludometry.assassins.game.rules.rules import Rules

app = Typer()

_FOR_DESIGNS = 0.5  # The share of the budget of `simulate` that goes to finding its designs.
_DESIGN_GAMES, _FEWEST_GAMES, _USUAL_KILLS = 10_000, 100, 1_000_000
_ONLY_FOR_DESIGNS = ("targets", "designs", "rule", "hiders", "exposure")
_ONLY_FOR_PRESETS = ("team_size", "quota", "round_days", "kill_rate", "buy_backs", "weekly_purge")

RuleName = Annotated[
    Rule, Option(help="Who gets a victim's targets. A game on paper is played under inherit.")
]
Hiders = Annotated[float, Option(help="The share of players who hide and never attack, 0 to 1.")]
Exposure = Annotated[float, Option(help="How easily a hider is caught: 0 never, 1 like anyone.")]


def _design(
    name: str, players: int, targets: int, rule: Rule, seed: int, budget: float | None
) -> "Design":
    """A family gives the design that a game under this rule would start with."""
    from ludometry.assassins import circulant
    from ludometry.assassins.designs.choice import opening_design
    from ludometry.assassins.designs.regular_designs import random_rings

    match name:
        case "any" | "circulant" | "regular":
            return opening_design(players, targets, rule, seed, name, budget=budget)
        case "rings":
            return random_rings(players, targets, seed)
    if not name[:1].isdigit():
        raise InputError(f"a design is any, circulant, regular, rings or offsets, not '{name}'.")
    return circulant(players, whole_numbers(name, "offsets"))


def _flags_given(context: Context, names: tuple[str, ...]) -> list[str]:
    sources = {name: context.get_parameter_source(name) for name in names}
    given = [name for name, source in sources.items() if source and source.name != "DEFAULT"]
    return [option.opts[0] for option in context.command.params if option.name in given]


def _check_options(context: Context, preset: str | None) -> None:
    if preset is None and (flags := _flags_given(context, _ONLY_FOR_PRESETS)):
        raise InputError(f"to use {listed(flags)}, add --preset senior or a file of rules.")
    if preset is not None and (flags := _flags_given(context, _ONLY_FOR_DESIGNS)):
        raise InputError(
            f"--preset plays one ring in rounds, and does not go with {listed(flags, last='or')}. "
            "Leave out one or the other."
        )


def _rules_of_a_ring(preset: str, team_size: int | None) -> "Rules":
    """Read rules, refuse those that the model cannot play, and say what it leaves out."""
    from ludometry.assassins.game.rules.files import read_rules

    rules = read_rules(preset)
    if rules.targets != 1:
        raise InputError(
            f"--preset plays one ring in rounds, but these rules give {rules.targets} targets "
            f"each. Use --targets {rules.targets} --rule {rules.after_kill} in its place."
        )
    if rules.teams == "together" and (team_size or 1) > 1:
        raise InputError(
            "under these rules a team falls together, as one player. Leave out --team-size, "
            "and give the number of teams as --players."
        )
    unmodelled = {
        "calendar": any(each.do != "announce" for each in rules.calendar),
        "end date": rules.ends,
        "deadlines": rules.deadline_days is not None and rules.overdue != "listed",
        "kills in self-defence": rules.hitting_hunter == "kill",
    }
    if left_out := [name for name, applies in unmodelled.items() if applies]:
        notify(f"The model leaves out these rules' {listed(left_out)}.")
    return rules


@app.command()
def simulate(
    context: Context,
    players: Players,
    targets: Targets = 3,
    designs: Annotated[
        list[str] | None,
        Option(
            "--design",
            metavar="DESIGN",
            help="any, circulant, regular, rings or offsets such as 1,4,7. Repeat it to compare. "
            "[default: any and circulant]",
        ),
    ] = None,
    rule: RuleName = USUAL_RULE,
    hiders: Hiders = 0.0,
    exposure: Exposure = 0.2,
    preset: Annotated[
        str | None,
        Option(metavar="NAME|FILE", help="senior, or a file of rules: say how long it will last."),
    ] = None,
    team_size: Annotated[
        int | None, Option(help="With --preset: the people in a team. [default: 2 for senior]")
    ] = None,
    quota: Annotated[
        int | None, Option(help="With --preset: the kills that a team needs in each round.")
    ] = None,
    round_days: Annotated[int | None, Option(help="With --preset: the days in a round.")] = None,
    kill_rate: Annotated[
        float, Option(help="With --preset: a live player's kills in a week, in the usual field.")
    ] = 0.5,
    buy_backs: Annotated[
        float, Option(help="With --preset: the share of those out in round 1 who return, 0 to 1.")
    ] = 0.0,
    weekly_purge: Annotated[
        bool, Option("--weekly-purge", help="With --preset: every seventh day is a purge.")
    ] = False,
    games: Annotated[
        int | None,
        Option(help="How many games to play. [default: up to 10000, fewer if they are large]"),
    ] = None,
    seed: Seed = 0,
    budget: Budget = None,
    picture: PictureFile = None,
    as_json: Json = False,
) -> None:
    """Play whole games at random: to compare designs, or to see how long a senior game lasts.

    Example: ludometry assassins simulate --players 60 --design any --design 1,2,3 --hiders 0.1

    Example: ludometry assassins simulate --preset senior --players 150 --quota 2
    """
    _check_options(context, preset)
    if preset is not None:
        from ludometry.assassins.play.forecast import GAMES, forecast
        from ludometry.assassins.play.rounds import Season

        rules = _rules_of_a_ring(preset, team_size)
        if (round_days := rules.round_days if round_days is None else round_days) is None:
            raise InputError("these rules do not say how long a round is. Add --round-days.")
        usual_size = 2 if rules.teams == "separately" else 1
        season = Season(
            players=players,
            team_size=usual_size if team_size is None else team_size,
            quota=rules.quota if quota is None else quota,
            round_days=round_days,
            kill_rate=kill_rate,
            buy_backs=buy_backs,
            weekly_purge=weekly_purge,
        )
        result = forecast(season, games=GAMES if games is None else games, seed=seed, budget=budget)
        if picture:
            from ludometry.assassins.drawing import forecast_picture

            save_picture(forecast_picture(result), picture)
        show(result, as_json)
        return

    from ludometry.assassins.designs.stages import SharedBudget, stage
    from ludometry.assassins.play import simulation
    from ludometry.assassins.play.simulation_result import side_by_side

    names = designs or ["any", "circulant"]
    check_limit(len(names), 10, "designs")
    seconds, count = SharedBudget(budget), len(names)
    usual = min(_DESIGN_GAMES, max(_FEWEST_GAMES, _USUAL_KILLS // max(1, players)))
    found, played = [], []
    for at, name in enumerate(names):
        with stage("Finding designs", at, count):
            share = seconds.share(_FOR_DESIGNS / count)
            found.append(_design(name, players, targets, rule, seed, share))
    for at, design in enumerate(found):
        with stage("Playing games", at, count):
            played.append(
                simulation.simulate(
                    design,
                    rule=rule,
                    hiders=hiders,
                    exposure=exposure,
                    games=usual if games is None else games,
                    seed=seed,
                    budget=seconds.rest(1 / (count - at)),
                )
            )
    if picture:
        from ludometry.assassins.drawing import simulation_picture

        save_picture(simulation_picture(played), picture)
    if as_json:
        print_json({"players": players, "designs": to_json(played)})
    else:
        print_blocks(side_by_side(played))


@app.command()
def advise(
    players: Players,
    rule: RuleName = USUAL_RULE,
    hiders: Hiders = 0.2,
    exposure: Exposure = 0.2,
    waste_weight: Annotated[
        float, Option(help="How bad a wasted target is, if having no open target counts 1.")
    ] = 0.5,
    seed: Seed = 0,
    picture: PictureFile = None,
    as_json: Json = False,
) -> None:
    """Recommend how many targets each player should have.

    Example: ludometry assassins advise --players 40
    """
    from ludometry import assassins

    found = assassins.advise(
        players, rule=rule, hiders=hiders, exposure=exposure, waste_weight=waste_weight, seed=seed
    )
    if picture:
        from ludometry.assassins.drawing import trade_picture

        save_picture(trade_picture(found), picture)
    show(found, as_json)


@app.command()
def atlas(
    players: Annotated[
        str, Option("--players", "-n", help="Sizes, as 10-100 or 10-500:10 or 30,60.")
    ],
    targets: Annotated[str, Option("--targets", "-t", help="Numbers of targets, as 2-4.")] = "3",
    output: Annotated[Path, Option("--output", "-o", help="The CSV to write or resume.")] = Path(
        "atlas.csv"
    ),
    picture: Annotated[
        Path | None,
        Option(
            "--picture",
            callback=writes("svg", "png", "pdf"),
            help="The chart. [default: the CSV's name, as .svg]",
        ),
    ] = None,
    games: Annotated[int, Option(help="How many games to play on each design.")] = 2000,
    effort: Annotated[
        float, Option(help="The search's work for each size, in nominal seconds.")
    ] = 1.0,
    seed: Seed = 0,
    workers: Annotated[int | None, Option(help="Local processes. [default: one a core]")] = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
) -> None:
    """Sweep sizes of game to a CSV and a chart. Run it again to resume.

    Example: ludometry assassins atlas --players 10-60 --targets 2-4 -o atlas.csv
    """
    from ludometry.assassins.drawing import atlas_picture
    from ludometry.assassins.play import atlas as sweeps

    sizes = whole_numbers(players, "the sizes"), whole_numbers(targets, "the numbers of targets")
    with sweeps.workers(workers, scheduler) as (executor, at_once):
        rows, added = sweeps.sweep(
            output, *sizes, executor, at_once=at_once, games=games, effort=effort, seed=seed
        )
    save_picture(atlas_picture(rows), picture or output.with_suffix(".svg"))
    if as_json:
        print_json({"rows": rows, "added": added})
    else:
        print_blocks([f"{output} has {counted(len(rows), 'row')}, {added:,} of them new."])


@app.command()
def tabulate(
    table: Annotated[Path, Argument(callback=writes("csv"), help="The CSV to write or improve.")],
    players: Annotated[str, Option("--players", "-n", help="Sizes, as 10-100 or 30,60.")] = "3-300",
    targets: Annotated[str, Option("--targets", "-t", help="Numbers of targets.")] = "2-6",
    effort: Annotated[
        float, Option(help="The search's work for each size, in nominal seconds.")
    ] = 1.0,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Fill or improve a table of the best designs. Run it again to resume.

    Example: ludometry assassins tabulate designs.csv --players 10-12 --targets 3
    """
    from ludometry.assassins.designs import table_search

    counts = whole_numbers(targets, "the numbers of targets")
    sizes = [(n, t) for n in whole_numbers(players, "the sizes") for t in counts if t < n]
    show(table_search.tabulate(table, sizes, effort=effort, seed=seed), as_json)
