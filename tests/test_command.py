import subprocess
import sys

import pytest


@pytest.mark.parametrize("arguments", ["--help", "map --help", "hack solve HARD HERD HERO --json"])
def test_quick_commands_load_no_heavy_library(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "ludometry", *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "numba", "matplotlib", "networkx", "scipy", "fastapi"}


def test_the_demo_runs_all_three_tools(cli, tmp_path):
    done = cli("demo")
    assert done.status == 0
    for answer in ("Irene Adler", "Guess WARNED. A win is certain", "The diameter is 3"):
        assert answer in done.out
    assert "<svg" in (tmp_path / "ludometry-demo" / "map-report.html").read_text(encoding="utf-8")


def test_a_missing_output_folder_is_named(cli):
    assert "no folder nowhere" in cli.refusal("map analyze petersen --report nowhere/r.html")
