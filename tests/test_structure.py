"""The rules of the code's layout that import-linter cannot hold."""

import ast
import re

import networkx as nx
from support import ROOT

PACKAGE = ROOT / "src" / "ludometry"
PUBLIC = ("_replace", "_asdict", "_fields", "_current_frames")  # Python's own public names.
TREES = {file: ast.parse(file.read_bytes()) for file in sorted(PACKAGE.rglob("*.py"))}


def module_name(file):
    return ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


def run_time_imports(node):
    """Yield the dotted names imported anywhere below a node, but for annotations alone."""
    if isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from run_time_imports(child)


def is_private(name):
    return name.startswith("_") and not name.endswith("__") and name not in PUBLIC


def test_no_circle_runs_through_a_package_and_its_own_modules():
    """import-linter compares siblings, so it misses a module that imports its own package."""
    modules, imports = set(map(module_name, TREES)), nx.DiGraph()
    for file, tree in TREES.items():
        for name in run_time_imports(tree):
            imports.add_edge(
                module_name(file), name if name in modules else name.rpartition(".")[0]
            )
    assert list(nx.simple_cycles(imports)) == []


def test_a_name_with_an_underscore_is_used_only_in_its_own_module():
    reached = []
    for file, tree in TREES.items():
        nodes = list(ast.walk(tree))
        stored = [n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store)]
        own = {
            node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        }
        own |= {getattr(node, "attr", None) or getattr(node, "id", None) for node in stored}
        used = [node.attr for node in nodes if isinstance(node, ast.Attribute)]
        used += [node.name for node in nodes if isinstance(node, ast.alias)]
        reached += [
            f"{module_name(file)}: {name}" for name in used if is_private(name) and name not in own
        ]
    for template in PACKAGE.rglob("*.html"):
        names = re.findall(r"\w\.(_\w+)", template.read_text(encoding="utf-8"))
        reached += [f"{template.name}: {name}" for name in names]
    assert reached == []
