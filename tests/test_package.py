"""What the package needs of the libraries and the machine that it runs on."""

import ast
import errno
import os
import re
import runpy
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from support import ROOT


def imported_modules():
    for file in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (each.name for each in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module


def test_every_library_that_is_imported_has_a_lower_bound():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    needed = " ".join(project["dependencies"] + extras["vision"] + extras["cluster"]).lower()
    bounded = set(re.findall(r"([\w-]+)\]?>=", needed.replace("_", "-")))
    tops = {name.partition(".")[0] for name in imported_modules()}
    sources = packages_distributions()
    libraries = {sources[top][0] for top in tops - sys.stdlib_module_names - {"ludometry"}}
    assert {name.lower().replace("_", "-") for name in libraries} - bounded == set()


def test_only_uvicorns_public_names_are_imported():
    assert {name for name in imported_modules() if name.startswith("uvicorn")} == {"uvicorn"}


@pytest.mark.parametrize("fault", ["full disk", "no folder"])
def test_a_kernel_runs_though_its_cache_cannot_be_written(write, monkeypatch, fault):
    def fill_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    file = write("from ludometry.core.compiled import Kernel\n@Kernel\ndef twice(x): return 2 * x")
    twice = runpy.run_path(file)["twice"]
    if fault == "full disk":
        monkeypatch.setattr(os, "replace", fill_disk)
    else:
        monkeypatch.setenv("XDG_CACHE_HOME", str(write("", "__pycache__")))
    assert (twice.fast(2), twice.fast(0.25)) == (4, 0.5)


def test_a_cached_kernel_is_loaded_without_the_compiler(write):
    script = write(
        """import sys
from ludometry.core.compiled import Kernel
@Kernel
def twice(x): return 2 * x
print(twice.fast(2), "numba.np.linalg" in sys.modules)""",
        "twice.py",
    )
    runs = [subprocess.run([sys.executable, script], capture_output=True) for _ in range(2)]
    assert [done.stdout.split() for done in runs] == [[b"4", b"True"], [b"4", b"False"]]


def test_the_compile_command_reaches_every_kernel():
    sources = (ROOT / "src").rglob("*.py")
    declared = sum(
        len(re.findall(r"(?:=|return) Kernel\(", it.read_text("utf-8"))) for it in sources
    )
    script = """
import gc
from ludometry.cli import compiling
from ludometry.core.compiled import Kernel
compiling.conquest(), compiling.the_others()
print(sum(len(it._fast.signatures) for it in gc.get_objects() if type(it) is Kernel))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert int(done.stdout) == declared
