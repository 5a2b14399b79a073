"""The figures of real files, in every format beyond the first few."""

import json

import pytest


def figures(cli, file, expected, *options):
    """Give as many of a file's figures as are expected, with all borders two-way."""
    report = json.loads(cli("map analyze --two-way --json", *options, file).out)
    found = report | {name: len(report[name]) for name in ("regions", "impassable")}
    if "army" in expected:
        found["army"] = figures(cli, file, expected["army"], "--unit", "army")
    return {name: found[name] for name in expected}


@pytest.mark.long
def test_every_file_gives_its_known_figures(cli, corpus):
    files = corpus / "maps/files"
    known = json.loads((files / "more.json").read_bytes())
    assert {name: figures(cli, files / name, known[name]) for name in known} == known
