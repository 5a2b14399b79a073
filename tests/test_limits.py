"""Input past a limit is refused with that limit, under a cap on memory and processor time."""

import base64
import os
import struct
import subprocess
import sys
import zlib

import pytest

resource = pytest.importorskip("resource")


def huge_picture(side):
    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 8, 2, 0, 0, 0))
        + chunk(b"IDAT", b"")
    )


def lines(pattern, count):
    return "".join(pattern.format(at, at % 1500, at // 1500 + 1500) for at in range(count)).encode()


def tiled(side, tiles):
    data = base64.b64encode(zlib.compress(tiles)).decode()
    return (
        f'<map width="{side}" height="{side}" tilewidth="1" tileheight="1"><layer>'
        f'<data encoding="base64" compression="zlib">{data}</data></layer></map>'
    ).encode()


CASES = {
    "players": ("assassins assign", lambda: lines("P{0}\n", 100_001), "100,000"),
    "many more players": ("assassins assign", lambda: b"ab\n" * 30_000_000, "100,000"),
    "one long row": ("assassins assign", lambda: b"a," * 40_000_000, "too long"),
    "words": ("hack solve --file", lambda: lines("{0:07}\n", 100_000) * 100, "500"),
    "letters": ("hack solve --file", lambda: b"A" * 50_000_000, "64"),
    "regions": ("map analyze", lambda: b"from,to\n" + lines("a{0},b{0}\n", 100_001), "200,000"),
    "borders": ("map analyze", lambda: b"from,to\n" + lines("a{1},a{2}\n", 2_000_001), "2,000,000"),
    "many more borders": ("map analyze", lambda: b"a,b\n" * 24_000_000, "2,000,000"),
    "a product of subgraphs": (
        "map check",
        lambda: b"graph {{" + lines("a{0} ", 2000) + b"} -- {" + lines("b{0} ", 2000) + b"}}",
        "2,000,000",
    ),
    "cells": ("map check", lambda: tiled(10**9, b""), "200,000"),
    "packed tiles": ("map check", lambda: tiled(2, bytes(10**7)), "16 bytes"),
    "hexes": ("map check", lambda: (b"Gg," * 999 + b"Gg\n") * 1000, "200,000"),
    "a product of nodes": (
        "map check",
        lambda: b"graph LR\n" + lines("a{0} & ", 2001) + b"a --- " + lines("b{0} & ", 2001) + b"b",
        "2,000,000",
    ),
    "elements": ("map check", lambda: b"<graphml>" + b"<a/>" * 24_000_000, "limit"),
    "pixels": ("map trace", lambda: huge_picture(10_001), "100 megapixels"),
    "many more pixels": ("hack read", lambda: huge_picture(200_000), "100 megapixels"),
}


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (60,) * 2)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.long
def test_a_limit_is_stated_before_memory_runs_out(write, case):
    command, make, limit = CASES[case]
    file, lean = write(make()), os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    done = subprocess.run(
        [sys.executable, "-m", "ludometry", *command.split(), file],
        capture_output=True,
        text=True,
        preexec_fn=capped,
        env=lean,
    )
    file.unlink()
    assert (done.returncode, limit in done.stderr) == (2, True), done.stderr[-500:]
