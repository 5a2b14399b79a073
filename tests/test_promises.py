"""What users have stored still opens, and what their programs use is still there."""

import dataclasses
import importlib
import inspect
import json
import os
import shlex
import shutil
import sys
import typing
from datetime import UTC, datetime

import pytest
from clocks import Clock
from support import DATA, FULL_MAP, RICH_MAP, ROOT, commands
from umpiring import first_pair, history_as_saved

from ludometry import LudometryError
from ludometry.assassins import Game, verify_draw
from ludometry.assassins.game.notify.briefings import live_briefings
from ludometry.maps import Border, read_map
from ludometry.web.app import create_app

PACKAGES = [
    "ludometry",
    "ludometry.assassins",
    "ludometry.hacking",
    "ludometry.maps",
    "ludometry.maps.play",
]
# Under these keys, the next level is the user's own names or numbers.
KEYED_BY_DATA = {
    "histogram",
    "holders",
    "terrain_shares",
    "replies",
    "tried",
    "targets",
    "regions",
    "fighting",
    "styles",
    "beats",
}
# Plain names on public classes that serve our own modules and fronts, and are not promised.
NOT_PROMISED = {
    *("view", "headline", "summary", "verdict", "tally", "alerts", "table", "leaders"),
    *("distance_table", "histogram_table", "region_table", "by_closeness", "merge_rows", "seated"),
    *("place", "places", "adjacent", "pairs", "file_findings", "file_lines", "picture_size"),
    *("bulletin", "original", "members", "entry_costs", "in_words", "usable", "details"),
    *(
        "extremes",
        "of",
        "on",
        "applied_to",
        "matter",
        "judged",
        "has_own_rate",
        "uses_costs_unasked",
    ),
    *("to_dicts", "tickets_per_track", "busiest"),
    *("holder", "seeing", "desk", "lives", "letters", "from_row", "offer_site", "site", "when"),
}
RUNS = """
assassins score -n 10 --offsets 1,4,7
assassins design -n 10
assassins design -n 10 -t 2 --family regular
assassins design -n 10 --all
assassins assign examples/signup.csv
assassins simulate -n 8 --games 20
assassins simulate --preset senior -n 8 --games 20
assassins advise -n 5
assassins atlas -n 4 --games 9 --workers 1
assassins game new g examples/signup.csv --rule inherit --commit X --deadline-days 1 --seed 1
assassins game draw g 1
assassins game kill g "Irene Adler" "Mina Harker" --force
assassins game undo g
assassins game remove g "Mina Harker"
assassins game revive g "Mina Harker"
assassins game annul g 6
assassins game join g Late
assassins game reshuffle g
assassins game deadline g 2020-01-01 Late
assassins game overdue g
assassins game status g
assassins game history g
assassins game link g Late --site https://example.org
assassins game cards g
assassins game export g
assassins game mail g --dry-run
assassins game results g
assassins game reveal g --early
assassins verify proof.json
assassins game new s examples/pairs.csv --preset senior --sign-up --details "Team name"
assassins game sign-up s --close
assassins game join s Late --team Drizzle
assassins game join s Officer --police
assassins game edit s Late --email late@example.org
assassins game roster s
assassins game commit s X
assassins game draw s 1
assassins game rules s --set deadline-days=3 --set attempt-days=5
assassins game rules s
assassins game rules s -o rules.yaml
assassins game attempt s Late
assassins game announce s Hello
assassins game bounty s "Sam Brook"
assassins game wanted s "Rosa Wells"
assassins game pardon s "Rosa Wells"
assassins game kill s Late "Sam Brook"
assassins game pause s Late
assassins game resume s Late
assassins game purge s
assassins game claims s
assassins game tick s
assassins game round s
assassins game undo s
assassins game end s
hack solve HARD HERD HERO --why HARD
hack solve --image examples/terminal.jpg
hack compare HARD HERD HERO
hack plan HARD HERD HERO
hack read examples/terminal.jpg
hack site public
hack play --seed 1
hack tournament --boards 2
map list
map analyze risk
map check examples/islands.yaml
map convert risk r.csv
map compare risk petersen
map starts cthulhu-wars-3p
map paths risk Peru
map front risk Peru Asia
map whatif risk --remove-region Peru
map find petersen risk
map playtest risk --starts Peru,Siam --games 100
map starts risk --players 2 --by play --budget 0.1
map balance risk --starts Iceland,Siam --budget 0.2
map styles --budget 0.1
map whatif risk --bonus Asia=6 --starts Peru,Siam
map analyze examples/railway.csv --tickets examples/tickets.csv
map trace examples/board.svg
"""


def test_a_game_of_format_1_opens_whole_and_goes_on(tmp_path):
    saved = json.loads((DATA / "game-1.json").read_text(encoding="utf-8"))
    game = Game(
        shutil.copy(DATA / "game-1.game", tmp_path),
        clock=lambda: datetime(2026, 12, 1, 12, tzinfo=UTC),
    )
    assert game.status().to_dict().items() >= saved["status"].items()
    assert history_as_saved(game) == saved["history"]
    assert {
        each.player.name: [each.player.code, each.link] for each in live_briefings(game.path)
    } == saved["secrets"]
    game.kill(*first_pair(game))
    for _ in range(8):
        game.undo()
    first = verify_draw(
        DATA / "proof-1.json", commitment=saved["status"]["commitment"], public="4 8 15"
    )
    assert {
        player.name: sorted(player.targets) for player in game.status().players
    } == first.targets


def test_a_game_of_format_2_opens_whole_and_goes_on(tmp_path):
    saved = json.loads((DATA / "game-2.json").read_text(encoding="utf-8"))
    clock = Clock(datetime(2027, 3, 2, 12, tzinfo=UTC))
    game = Game(shutil.copy(DATA / "game-2.game", tmp_path), clock=clock)
    assert game.status().to_dict().items() >= saved["status"].items()
    assert history_as_saved(game) == saved["history"]
    [claim], [as_saved] = game.claims().to_dict()["claims"], saved["claims"]["claims"]
    assert claim.items() >= as_saved.items()
    secrets = {
        each.player.name: [each.player.code, each.link] for each in live_briefings(game.path)
    }
    assert secrets == saved["secrets"]
    assert game.approve(1).event.kind == "kill"
    clock.advance(days=7)
    assert [each.event.kind for each in game.tick()] == ["end_purge", "announce", "round"]


def test_maps_of_format_1_open_whole():
    assert read_map(DATA / "map-1.yaml") == RICH_MAP
    by_hand = read_map(DATA / "map-1-by-hand.yaml")
    assert (len(by_hand.borders), by_hand.borders[-1]) == (
        9,
        Border("Hills", "Mines", 3, "airship", True),
    )


def test_a_map_of_format_2_opens_whole():
    board = read_map(DATA / "map-2.yaml")
    assert (board, board.file_findings) == (FULL_MAP, ())


def is_offered(name):
    return name[0] != "_" and name not in NOT_PROMISED


def returned_classes(annotation, owner):
    try:
        annotation = (
            eval(annotation, vars(sys.modules[owner.__module__]))
            if isinstance(annotation, str)
            else annotation
        )
    except NameError:
        return
    if inspect.isclass(annotation) and annotation.__module__.startswith("ludometry"):
        yield annotation
    for inner in typing.get_args(annotation):
        yield from returned_classes(inner, owner) if not isinstance(inner, str) else ()


def library_surface():
    """Name what is exported, its arguments, and the attributes of whatever it returns."""
    waiting = [
        (f"{name}.{key}", getattr(module, key))
        for name in PACKAGES
        for module in [importlib.import_module(name)]
        for key in module.__all__
    ]
    yield from (f"ludometry.LudometryError.{name}" for name in vars(LudometryError()))
    seen, exported = set(), {thing for _, thing in waiting}
    while waiting:
        name, thing = waiting.pop(0)
        yield name
        thing = getattr(thing, "fget", None) or getattr(thing, "func", None) or thing
        if thing in seen:
            continue
        seen.add(thing)
        annotations = []
        if inspect.isclass(thing):
            fields = (
                [f for f in dataclasses.fields(thing) if is_offered(f.name)]
                if dataclasses.is_dataclass(thing)
                else []
            )
            yield from (f"{name}.{field.name}" for field in fields)
            annotations = [field.type for field in fields]
            own = vars(thing).keys() - {field.name for field in fields}
            waiting += [
                (f"{name}.{key}", getattr(thing, key)) for key in sorted(own) if is_offered(key)
            ]
        elif callable(thing):
            signature = inspect.signature(thing)
            for at, each in enumerate(signature.parameters.values()):
                yield f"{name}({'' if each.kind == each.KEYWORD_ONLY else f'{at}: '}{each.name})"
            annotations = [signature.return_annotation]
        for kind in (
            kind
            for each in annotations
            for kind in returned_classes(each, thing)
            if kind not in exported
        ):
            waiting.append((f"{kind.__module__.split('.')[1]} result {kind.__name__}", kind))


def json_keys(value, path, in_list=False):
    for item in value if isinstance(value, list) else ():
        yield from json_keys(item, path, True)
    if isinstance(value, dict) and (in_list or path.rpartition(".")[2] not in KEYED_BY_DATA):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from json_keys(inner, f"{path}.{key}")


def described_keys(schema, schemas, path, owner=None, above=()):
    """Yield each key below a schema: its path, and the name of the schema that it belongs to."""
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        if name not in above:
            yield from described_keys(schemas[name], schemas, path, name, (*above, name))
    for key, inner in schema.get("properties", {}).items():
        yield f"{path}.{key}", f"{owner}.{key}"
        yield from described_keys(inner, schemas, f"{path}.{key}", above=above)
    parts = [*schema.get("anyOf", ()), schema.get("items"), schema.get("additionalProperties")]
    for inner in parts:
        if isinstance(inner, dict):
            yield from described_keys(inner, schemas, path, above=above)


def api_surface(described):
    """Name the routes, the fields of requests and errors, and the keys of each route's reply."""

    def keys_of(message, path=""):
        for content in message.get("content", {}).values():
            yield from described_keys(content["schema"], described["components"]["schemas"], path)

    for path, methods in described["paths"].items():
        for method, route in methods.items():
            yield f"route {method} {path}"
            replies = route["responses"]
            for message in (route.get("requestBody", {}), replies["default"]):
                yield from (f"field {name}" for _, name in keys_of(message))
            success = replies.get("200") or replies["201"]
            yield from (key for key, _ in keys_of(success, f"reply {method} {path} "))


def surface(cli, folder):
    yield from library_surface()
    for name, command in commands():
        yield f"command {name}"
        flags = (flag for each in command.params for flag in (*each.opts, *each.secondary_opts))
        yield from (f"command {name} {flag}" for flag in flags if flag[0] == "-")
    for line in RUNS.strip().splitlines():
        name = next(name for name, _ in commands() if line.startswith(f"{name} ") or line == name)
        yield from json_keys(cli.json("", *shlex.split(line)), f"json {name} ")
    yield from api_surface(create_app(folder, "").openapi())


def test_nothing_public_disappears(cli, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    file, now = DATA / "surface.txt", set(surface(cli, tmp_path))
    promised = set(file.read_text().splitlines())
    assert sorted(promised - now) == [], "users' programs rely on these"
    if os.environ.get("LUDOMETRY_PROMISE"):
        file.write_text("".join(f"{line}\n" for line in sorted(now)))
    else:
        assert sorted(now - promised) == [], "to promise these for good, set LUDOMETRY_PROMISE=1"


@pytest.mark.parametrize("package", PACKAGES)
def test_every_exported_name_is_in_the_manual(package):
    manual = (ROOT / "docs/library.md").read_text(encoding="utf-8")
    assert [
        name for name in importlib.import_module(package).__all__ if f"`{name}`" not in manual
    ] == []
