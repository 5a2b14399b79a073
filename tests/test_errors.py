"""Errors are data, and each front words its own remedy."""

import ast
import pickle
import re
from typing import get_args

import pytest
from support import ROOT, source

from ludometry import ImpossibleError, InputError, assassins, hacking, maps
from ludometry.errors import Code

PACKAGE = ROOT / "src" / "ludometry"
COMMAND_TALK = re.compile(r"(?<![\w-])--[a-z]|`(game|map|hack|assassins) |\./run|pip install")


def texts_in(file):
    """Yield a module's strings, but for its docstrings."""
    nodes = list(ast.walk(ast.parse(file.read_bytes())))
    docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
    for node in nodes:
        if isinstance(node, ast.Constant) and id(node) not in docstrings:
            yield str(node.value)


def test_only_the_command_speaks_of_flags_and_commands():
    modules = set(PACKAGE.rglob("*.py")) - set(PACKAGE.glob("cli/**/*.py"))
    texts = [text for file in modules for text in texts_in(file)]
    for page in [*PACKAGE.glob("web/**/*.html"), *PACKAGE.glob("web/**/*.js")]:
        texts += (
            page.read_text(encoding="utf-8").replace("(--", "").replace('("--', "").splitlines()
        )
    assert [text for text in texts if COMMAND_TALK.search(text)] == []


def test_every_code_is_used():
    tables = ("remedies.py", "errors.py")
    files = [file for file in PACKAGE.rglob("*.py") if file.name not in tables]
    used = {text for file in files for text in texts_in(file)} | {"invalid", "impossible"}
    assert set(get_args(Code)) - used == set()


@pytest.mark.parametrize(
    ("slip", "code", "field"),
    [
        (lambda: assassins.read_roster(source("A,B,C\nd,e,f")), "name_column_unknown", "name"),
        (lambda: assassins.assign("ABC", targets=3), "impossible", "targets"),
        (lambda: assassins.assign("ABC", targets=1, apart="House"), "invalid", "apart"),
        (lambda: assassins.new_game("g", "ABC", timezone="Mars"), "unknown_name", "timezone"),
        (lambda: hacking.solve("HARD HERDS HERO"), "invalid", "words"),
        (lambda: hacking.solve("HARD HERO", tried={"HERD": 1}), "unknown_name", "tried"),
        (lambda: hacking.solve("HARD HERO", attempts=0), "out_of_range", "attempts"),
        (lambda: maps.read_map("rsik"), "no_such_map", None),
        (lambda: maps.fairest_starts(maps.read_map("petersen"), 5), "starts_too_close", "players"),
    ],
)
def test_an_error_has_a_code_and_a_field(slip, code, field):
    with pytest.raises(InputError) as refused:
        slip()
    assert (refused.value.code, refused.value.field) == (code, field)


def test_an_error_crosses_to_another_process_whole():
    error = pickle.loads(pickle.dumps(ImpossibleError("no.", code="not_over", field="early")))
    assert (type(error), str(error)) == (ImpossibleError, "no.")
    assert (error.code, error.field) == ("not_over", "early")


def test_the_command_adds_its_own_remedy_to_errors_and_warnings(cli, write):
    assert "--name-column" in cli.refusal("assassins assign", write("A,B,C\nd,e,f"))
    legacy = write("Zoë\nAnn\nRenée".encode("cp1252"))
    assert "--encoding" in cli("assassins assign --targets 1", legacy).err
