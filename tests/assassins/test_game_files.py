"""Nothing is lost: crashes, two umpires, and files that are not what they should be."""

import multiprocessing
import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import PurePosixPath

import pytest
from umpiring import hunts, play_on, refused

from ludometry import InputError
from ludometry.assassins import Game
from ludometry.assassins.game.storage.file import sqlite_address, transaction
from ludometry.assassins.game.storage.store import Store

PROCESSES = multiprocessing.get_context(
    "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"
)


def umpire(game, events):
    """Start a process that records events; each that it confirms arrives on the pipe."""
    if hasattr(PROCESSES, "set_forkserver_preload"):
        PROCESSES.set_forkserver_preload(["pytest", "ludometry.assassins.game.game"])
    ours, theirs = PROCESSES.Pipe(duplex=False)
    process = PROCESSES.Process(target=play_on, args=(game.path, events, theirs))
    process.start()
    theirs.close()
    return process, ours


def confirmed(pipe):
    try:
        while True:
            yield pipe.recv()
    except (EOFError, OSError):
        pipe.close()


def assert_whole(game, events):
    assert set(events) <= {(event.number, event.text) for event in game.history().events}
    assert {len(targets) for targets in hunts(game).values()} == {3}
    with closing(sqlite3.connect(game.path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchone() == ("ok",)


@pytest.mark.long
def test_two_hundred_forced_kills_lose_no_confirmed_event(start):
    game, dice, events, interrupted = start(30), random.Random(1), [], 0
    for _ in range(200):
        process, pipe = umpire(game, 10**6)
        events.append(pipe.recv())
        time.sleep(dice.random() * 0.01)
        process.kill()
        process.join()
        interrupted += game.path.with_name(f"{game.path.name}-journal").exists()
        events += confirmed(pipe)
    assert interrupted > 10
    assert_whole(game, events)


def test_two_umpires_at_once_lose_nothing(start):
    game = start(30)
    running = [umpire(game, 60) for _ in range(2)]
    events = [event for _, pipe in running for event in confirmed(pipe)]
    assert len(set(events)) == 120 == len(game.history().events) - 2
    assert_whole(game, events)


def test_each_thing_is_done_once_though_several_catch_up_at_once(start, clock):
    days = [f"2027-05-{day:02}" for day in range(4, 24)]
    calendar = [{"at": day, "do": "announce", "text": day} for day in days]
    game = start(5, preset={"calendar": calendar}, clock=clock)
    clock.advance(days=30)
    with PROCESSES.Pool(2) as pool:
        ticks = pool.map(Game.tick, [game, game], chunksize=1)
    assert sum(map(len, ticks)) == len(days)
    assert [event.text for event in game.history().events[2:]] == days


def test_a_game_is_never_overwritten(cli, tmp_path):
    cli.json("assassins game new g A B C --targets 1")
    saved = (tmp_path / "g").read_bytes()
    assert "never overwritten" in cli.refusal("assassins game new g D E F --targets 1")
    assert "never overwritten" in cli.refusal("assassins game export g -o g")
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [saved]


def test_the_log_cannot_be_rewritten_and_a_newer_format_is_refused(start):
    game = start(5)
    with closing(sqlite3.connect(game.path)) as database:
        with pytest.raises(sqlite3.IntegrityError, match="append only"):
            database.execute("DELETE FROM events")
        database.rollback()
        database.execute("PRAGMA user_version = 99")
    with refused("newer_format"):
        game.status()


@pytest.mark.parametrize("content", [b"", b"Name\nAnn\n" * 50])
def test_another_file_is_no_game_and_is_left_alone(write, content):
    with pytest.raises(InputError, match="not a game file"):
        Game(path := write(content)).join("Bob")
    assert path.read_bytes() == content


@pytest.mark.parametrize(
    ("slip", "error"),
    [(lambda game: game.remove(["P0"]), AttributeError), (lambda game: game.annul("3"), TypeError)],
)
def test_a_callers_slip_is_not_taken_for_damage(start, slip, error):
    game = start(5)
    with pytest.raises(error):
        slip(game)
    assert len(game.history().events) == 2


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE players SET json = replace(json, 'pseudonym', 'pseudonyx')",
        "UPDATE settings SET json = '{'",
        "UPDATE phase SET json = replace(json, 'rematch', 'rematcx')",
        "UPDATE hunts SET target = 77 WHERE hunter = 0 AND target = 3",
    ],
)
def test_a_record_that_cannot_be_decoded_is_damage(start, damage):
    game = start(4)
    with closing(sqlite3.connect(game.path)) as database, database:
        database.execute(damage)
    with pytest.raises(InputError, match="Restore a copy") as raised:
        game.status()
    assert raised.value.code == "damaged_game"


def test_an_index_that_disagrees_with_its_table_is_damage(start):
    game = start(5, targets=1)
    redefine = (
        "PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = {} WHERE name = 'hunted'"
    )
    for script in (
        redefine.format("sql || ' WHERE 0'"),
        "DELETE FROM hunts WHERE target + 0 = 0",  # The index keeps this hunt.
        redefine.format("replace(sql, ' WHERE 0', '')"),
    ):
        with closing(sqlite3.connect(game.path)) as database:
            database.executescript(script)
    with refused("damaged_game"):
        game.remove("P0")


def test_a_table_that_has_lost_its_key_is_damage(start):
    game = start(5)
    game.path.write_bytes(game.path.read_bytes().replace(b"number INTEGER", b"number INTEGEx"))
    with refused("damaged_game"):
        game.results()


def test_backups_taken_during_play_are_whole_and_hold_every_confirmed_event(start, tmp_path):
    game, events, lengths = start(30), [], set()
    process, pipe = umpire(game, 10**6)
    for number in range(40):
        events.append(pipe.recv())
        game.backup(copy := tmp_path / f"copy {number}")
        assert_whole(Game(copy), events)
        lengths.add(len(Game(copy).history().events))
    process.kill()
    assert len(lengths) > 5


def test_a_backup_is_private_and_overwrites_nothing(cli, start, tmp_path, write):
    game = start(5)
    copy = tmp_path / cli.json("assassins game backup", game.path)["output"]
    assert Game(copy).status() == game.status()
    assert copy.stat().st_mode & 0o077 == 0
    for taken in (copy, game.path):
        assert "never overwritten" in cli.refusal("assassins game backup", game.path, "-o", taken)
    assert "not a game file" in cli.refusal("assassins game backup", write("Name\nAnn\n" * 50))


def test_a_write_syncs_the_removal_of_its_journal(start):
    with transaction(start(5).path, writing=True) as store:
        extra = 3
        assert store.database.execute("PRAGMA synchronous").fetchone() == (extra,)


def test_a_path_that_starts_like_a_network_share_opens(start):
    address = sqlite_address(PurePosixPath(f"/{start(5).path}"))
    assert address.startswith("file:////")
    with closing(sqlite3.connect(address, uri=True)) as database:
        assert database.execute("SELECT count(*) FROM players").fetchone() == (5,)


def test_a_reader_who_waits_for_the_file_does_not_hold_up_its_writer(start):
    path = start(4).path
    reader, writer = (sqlite3.connect(path, check_same_thread=False) for _ in range(2))
    with closing(reader), closing(writer), ThreadPoolExecutor(1) as pool:
        writer.execute("BEGIN EXCLUSIVE")
        waiting = pool.submit(lambda: Store(reader, path).phase)
        time.sleep(0.2)
        phase = Store(writer, path).phase
        writer.commit()
        assert waiting.result() == phase
