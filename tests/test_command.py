import json
import os
import subprocess
import sys

import pytest

from ludometry.cli import demo


@pytest.mark.parametrize(
    "arguments",
    [
        "--help",
        "map --help",
        "hack solve HARD HERD HERO --json",
        "assassins assign names.txt",
        "assassins game new new.game names.txt --preset guild",
    ],
)
def test_quick_commands_load_no_heavy_library(arguments, tmp_path):
    (tmp_path / "names.txt").write_text("\n".join(f"Player {at}" for at in range(174)))
    command = [sys.executable, "-X", "importtime", "-m", "ludometry", *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True, cwd=tmp_path)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "numba", "matplotlib", "networkx", "scipy", "fastapi"}


def test_the_demo_runs_all_three_tools(cli, tmp_path):
    done = cli("demo")
    assert done.status == 0
    for answer in ("Irene Adler", "Guess WARNED. A win is certain", "The diameter is 3", "Seed 1"):
        assert answer in done.out
    folder = tmp_path / "ludometry-demo"
    assert {file.name for file in folder.iterdir()} == set(demo._FILES)
    assert "<svg" in (folder / "map-report.html").read_text(encoding="utf-8")


def test_an_input_is_never_overwritten_by_its_output(cli, write):
    sheet = write("from,to\nA,B\nB,C\n", "in.csv")
    for command in ("assassins assign in.csv -o", "map convert in.csv"):
        assert "not overwritten" in cli.refusal(command, sheet)


def test_a_console_that_is_not_utf_8_gets_text_and_exact_json():
    plain = os.environ | {"PYTHONIOENCODING": "cp437"}
    command = [sys.executable, "-m", "ludometry", "hack", "solve", "ВОДА", "МОДА"]
    text, data = (
        subprocess.run(command + more, capture_output=True, check=True, env=plain).stdout
        for more in ([], ["--json"])
    )
    assert b"A win is certain" in text
    assert json.loads(data)["best"] == "ВОДА"


def test_a_missing_output_folder_is_named(cli):
    assert "no folder nowhere" in cli.refusal("map analyze petersen --report nowhere/r.html")
