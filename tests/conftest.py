import io
import json
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from ludometry.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_itemcollected(item):
    if "launch" in getattr(item, "fixturenames", ()):
        item.add_marker("browser")


def pytest_runtest_setup(item):
    if item.get_closest_marker("long") and not os.environ.get("LUDOMETRY_LONG"):
        pytest.skip("this is a long test: set LUDOMETRY_LONG=1, as CI does")


@pytest.fixture(scope="session")
def corpus():
    folder = os.environ.get("LUDOMETRY_CORPUS")
    if not folder:
        pytest.skip("LUDOMETRY_CORPUS is not set, so there are no third-party files to read")
    return Path(folder)


@pytest.fixture
def write(tmp_path):
    def write(content, name="input.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run the command in this process. The first argument is split at spaces."""
    monkeypatch.chdir(tmp_path)

    def run(words, *more, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as exited:
            main([*words.split(), *map(str, more)])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=exited.value.code, out=out, err=err)

    def as_json(*arguments, **options):
        done = run(*arguments, "--json", **options)
        assert done.status == 0, done.err
        return json.loads(done.out)

    def refusal(*arguments, **options):
        done = run(*arguments, **options)
        assert (done.status, done.out) == (2, "")
        assert done.err.count("Error:") == 1
        return done.err

    run.json, run.refusal = as_json, refusal
    return run
