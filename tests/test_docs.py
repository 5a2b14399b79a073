"""The examples in the manual are run. In their output, ... stands for anything."""

import doctest
import re
import shlex
import shutil

import pytest
from support import ROOT, commands

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
WITH_MANY_GAMES = {"docs/maps/analyze.md", "docs/maps/playtest.md"}
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def path_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def links(page):
    """Give the file and the anchor of each link that stays within the project."""
    for target in re.findall(r"\]\((?!http)([^)]+)\)", prose(page)):
        file, _, anchor = target.partition("#")
        yield (page.parent / file).resolve() if file else page, anchor


def anchors(page):
    """Give each heading's anchor, as GitHub spells it."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.fixture
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("beside_the_examples")
@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.long] * (path_of(page) in WITH_MANY_GAMES))
        for page in PAGES
        if blocks(page, "console")
    ],
    ids=path_of,
)
def test_command_examples_print_what_the_page_shows(cli, page):
    for example in re.split(r"(?m)^\$ \./run ", "".join(blocks(page, "console")))[1:]:
        line, _, shown = example.partition("\n")
        done = cli("", *shlex.split(line, comments=True))
        printed = done.err if done.status == 2 else done.out
        assert done.status != 2 or shown.startswith("Error"), done.err
        assert doctest.OutputChecker().check_output(shown or "...", printed, FLAGS), printed


@pytest.mark.usefixtures("beside_the_examples")
@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "pycon")], ids=path_of)
def test_library_examples_give_what_the_page_shows(page):
    test = doctest.DocTestParser().get_doctest(
        "\n".join(blocks(page, "pycon")), {}, page.name, None, 0
    )
    assert doctest.DocTestRunner(optionflags=FLAGS).run(test).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=path_of)
def test_links_lead_somewhere(page):
    for file, anchor in links(page):
        assert file.exists()
        assert not anchor or anchor in anchors(file)


def test_the_readme_lists_every_page():
    readme, *manual = PAGES
    assert set(manual) - {file for file, _ in links(readme)} == set()


def test_every_command_is_in_the_manual_and_has_an_example():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    for name, command in commands():
        assert f"./run {name}" in manual
        assert f"Example: ludometry {name}" in command.help
