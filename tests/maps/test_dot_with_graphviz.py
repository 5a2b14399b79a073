"""DOT is read as Graphviz reads it. LUDOMETRY_FUZZ=50 tries fifty times as many graphs."""

import json
import os
import random
import shutil
import subprocess
from itertools import product

import pytest
from graph_reading import continents, heard
from support import source

from ludometry.maps.formats.graphs import dot
from ludometry.maps.formats.graphs.dot.parser import parse

pytestmark = pytest.mark.skipif(
    not (shutil.which("dot") and shutil.which("gvpr")), reason="Graphviz is not installed"
)
ROUNDS = int(os.environ.get("LUDOMETRY_FUZZ", "1"))
LISTING = r"""
BEG_G { printf("graph\n"); }
N { printf("%s|%s|%s\n", $.name, aget($, "p"), aget($, "q")); }
E { printf("%s|%s|%s|%s\n", $.tail.name, $.head.name, aget($, "p"), aget($, "q")); }
"""
NAMES = [
    *("a", "b", "c", '"a"', "<b>", "A", "_x1", "Zoë", "7", "-.5", "1.", '"node"', "nodes"),
    *('"a b"', '"a" + " b"', '"q\\"r"', '"s\\\\"', '"t\\\nu"', '"//"', "<<i>v</i>>", '"--"'),
]
GAPS = [" "] * 8 + ["\n", "\t", " /* } */ ", " // ]\n", "\n# {\n"]


def graphviz(*command, text):
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True)
    assert "syntax" not in done.stderr
    return done.stdout


class Writer:
    """Writes random graphs that use every rule of the grammar."""

    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.directed = self.dice.random() < 0.5
        self.strict = self.dice.random() < 0.3

    def some(self, part, least, most, *between):
        tokens = []
        for number in range(self.dice.randint(least, most)):
            tokens += [*(between if number else ()), *part()]
        return tokens

    def any_of(self, *choices):
        return self.dice.choice(choices).split()

    def text(self):
        head = ["strict"] if self.strict else []
        head += (
            self.any_of("digraph", "DiGraph") if self.directed else self.any_of("graph", "GRAPH")
        )
        tokens = [*head, *self.any_of("", "G", "12", '"x" + "y"', "<h>"), *self.body(0)]
        return "".join(token + self.dice.choice(GAPS) for token in tokens)

    def body(self, depth):
        return ["{", *self.some(lambda: self.statement(depth), 0, 8 - 2 * depth), "}"]

    def statement(self, depth):
        roll = self.dice.random()
        if roll < 0.25:
            tokens = self.any_of("node", "edge", "Edge", "graph") + self.attributes(1)
        elif roll < 0.3:
            tokens = ["p", "=", "9"]
        else:
            mark = "->" if self.directed else "--"
            tokens = self.some(lambda: self.operand(depth), 1, 3, mark) + self.attributes(0)
        return tokens + self.any_of("", ";")

    def operand(self, depth):
        if depth < 3 and self.dice.random() < 0.3:
            return self.any_of("", "subgraph", "subgraph s", "subgraph t") + self.body(depth + 1)
        return self.some(self.node, 1, 2, ",")

    def node(self):
        return [self.dice.choice(NAMES), *self.any_of("", "", "", ": n", ": p : sw")]

    def attributes(self, least):
        # In a strict graph, what Graphviz does with keys depends on its version.
        names = ["p", "q", '"p"'] if self.strict else ["p", "q", '"p"', "key"]

        def one():
            return [self.dice.choice(names), "=", *self.any_of("1", "2 ,", "x ;", '"y"', "<z>")]

        return self.some(lambda: ["[", *self.some(one, 0, 2), "]"], least, 2)


def listing(graph):
    rows = [(name, node.values) for name, node in graph.nodes.items()]
    rows += [(f"{edge.tail}|{edge.head}", edge.values) for edge in graph.edges]
    return sorted(f"{name}|{values.get('p', '')}|{values.get('q', '')}" for name, values in rows)


def test_random_graphs_have_the_nodes_edges_and_attributes_that_graphviz_finds():
    texts = [Writer(seed).text() for seed in range(200 * ROUNDS)]
    found = graphviz("gvpr", "-q", LISTING, text="\n".join(texts)).split("graph\n")[1:]
    for text, theirs in zip(texts, found, strict=True):
        (ours,) = parse(source(text))
        assert dot.matches(text), text
        assert listing(ours) == sorted(theirs.splitlines()), text


def drawing(text):
    return json.loads(graphviz("dot", "-Tjson", text=text))


def words(thing):
    drawn = " ".join(step["text"] for step in thing.get("_ldraw_", ()) if step["op"] == "T")
    return " ".join(drawn.split())


@pytest.mark.parametrize(("kind", "mark"), [("graph", "--"), ("digraph", "->")])
def test_a_border_is_one_way_where_graphviz_draws_one_arrow(kind, mark):
    settings = product(
        ["", "dir=forward", "dir=back", "dir=both", "dir=none", "dir=sideways"],
        ["", "arrowhead=none", "arrowhead=vee"],
        ["", "arrowtail=none", "arrowtail=odot"],
    )
    edges = [f"t{at} {mark} h{at} [{' '.join(each)}]" for at, each in enumerate(settings)]
    text = f"{kind} {{ {' '.join(edges)} }}"
    theirs = drawing(text)
    expected = set()
    for edge in theirs["edges"]:
        tail, head = (theirs["objects"][edge[end]]["name"] for end in ("tail", "head"))
        at_tail, at_head = "_tdraw_" in edge, "_hdraw_" in edge
        ends = (head, tail) if at_tail and not at_head else (tail, head)
        expected.add((*ends, at_tail != at_head))
    assert {(b.source, b.target, b.one_way) for b in heard(text)[0].borders} == expected


def test_names_are_the_words_that_graphviz_draws():
    dice = random.Random(1)
    parts = [r"\n", r"\l", r"\r", r"\N", r"\G", r"\\", r"\q", r"\"", "&amp;", "&eacute;", "&#65;"]
    parts += ["&#x42;", "& ", " ", "n", "Zoë", "<b>", "|"]
    labels = [f'"{at}.{"".join(dice.choices(parts, k=5))}"' for at in range(60 * ROUNDS)]
    labels += [
        r'"<f0> left|{mid\|dle|<p> right\n\N}", shape=record',
        r"<<table><tr><td>A<br/>B</td><td>\N &lt;</td></tr></table>>",
        '<<font color="red">Cura&ccedil;ao</font>>',
    ]
    nodes = [f"n{at} [label={label}]" for at, label in enumerate(labels)]
    text = f'graph World {{ {" ".join(nodes)} "two\\nlines &amp; more" }}'
    assert list(heard(text)[0].names) == [words(node) for node in drawing(text)["objects"]]


def test_continents_are_the_boxes_that_graphviz_draws():
    text = """graph {
        subgraph cluster_a { label="One"; a; subgraph inner { b } }
        subgraph CLUSTERb { graph [label=<Two>]; c } subgraph no_cluster { d }
        subgraph x { cluster=yes; label=Three; e } subgraph y { cluster=false; f }
        subgraph cluster_a { g } { cluster=true; label="Four\\n4"; h }
    }"""
    things = drawing(text)["objects"]
    expected = {thing["name"]: None for thing in things if "pos" in thing}
    for box in things:
        if "bb" in box and words(box):
            expected |= {things[member]["name"]: words(box) for member in box["nodes"]}
    assert continents(heard(text)[0]) == expected


def test_a_map_is_the_same_after_graphviz_has_laid_it_out():
    text = """digraph { subgraph cluster_n { label=North; a [label="Ayr"]; b }
        a -> b [len=2, dir=none]; b -> c [route=ferry]; c -> a [penwidth=2] }"""
    before, (after, said) = heard(text)[0], heard(graphviz("dot", "-Txdot", text=text))
    assert (set(after.borders), continents(after)) == (set(before.borders), continents(before))
    assert all(region.position for region in after.regions)
    assert not said
