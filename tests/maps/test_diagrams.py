"""Mermaid and draw.io."""

import base64
import html
import zlib
from urllib.parse import quote

import pytest
from graph_reading import continents, heard, quietly, routes
from support import source

from ludometry import InputError
from ludometry.maps import read_map


@pytest.mark.parametrize(
    ("links", "expected"),
    [
        *[
            (f"A {link} B", "A-B")
            for link in ("---", "-----", "===", "-.-", "<-->", "o--o", "<==>")
        ],
        *[(f"A {link} B", "A>B") for link in ("-->", "--->", "==>", "-..->", "--x", "--o")],
        *[(f"A{link}B", "A>B") for link in ("-->", "-- by a-b -->", "-.go.->", "== go ==>")],
        ("A -->|north| B\nB -->|south| A", "A-B"),
        ("A ---|3| B -- 4 --- C", "A-B 3, B-C 4"),
        ("A & B --- C & D", "A-C, A-D, B-C, B-D"),
        ("A --- B; B --- C;", "A-B, B-C"),
        ("A ~~~ B --- C", "B-C"),
        ("sea-1 --- sea_2.b --- Zoë", "Zoë-sea_2.b, sea-1-sea_2.b"),
        ("A e1@--> B\ne1@{ animate: true }", "A>B"),
        ("ox --- box --- endless --- style", "box-endless, box-ox, endless-style"),
        (
            "%% C --- D\nA:::big --- B\nclassDef big fill:#f9f,stroke:#333;\nclick A call go()",
            "A-B",
        ),
    ],
)
def test_mermaids_links(links, expected):
    board = heard(f"flowchart LR\n{links}")[0]
    assert routes(board) == expected
    assert "e1" not in board.names


@pytest.mark.parametrize(
    "shape",
    [
        *("[a b]", "(a b)", "([a b])", "[[a b]]", "[(a b)]", "((a b))", "(((a b)))", ">a b]"),
        *("{a b}", "{{a b}}", "[/a b/]", "[\\a b/]", '["a<br/>b"]', '("`**a** b`")', '[("a b")]'),
        *('@{ shape: rect, label: "a b" }', "[fa:fa-car a#32;b]"),
    ],
)
def test_mermaids_shapes_hold_the_name(shape):
    assert quietly(f"graph TD;A{shape}---B").names == ("a b", "B")


def test_a_flowchart_in_markdown_with_a_title_and_subgraphs():
    board, said = heard("""<!-- notes -->\n# My game\n\n```mermaid\npie\n```\n\n```mermaid
---\ntitle: Isles\n---\n%%{init: {"theme":\n"dark"}}%%\ngraph TB
  A["Port [old] (north)"] --- C
  subgraph w [The West]
    direction LR
    A --- B
    subgraph Inner Sea
      B
    end
  end\n```\nThat is --> all.\n```mermaid\ngraph LR\nX --- Y\n```""")
    assert continents(board) == {"Port [old] (north)": "The West", "C": None, "B": "Inner Sea"}
    assert (board.name, board.file_lines.regions["C"]) == ("Isles", 15)
    assert "there are 2 graphs" in said


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("graph LR\nA --- B\nNew York --- B", "line 3: expected a link .* not 'York --- B'"),
        ("graph LR\nA -->", "line 2: expected a node"),
        ("graph LR\n\nsubgraph S\nA --- B", "line 3: this subgraph has no 'end'"),
        ("<mxfile>\n<diagram>AAAA</diagram></mxfile>", "line 2: the packed data is damaged"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        read_map(source(text))


def shape(key, label, style="html=1", parent="1", x=0):
    return (
        f'<mxCell id="{key}" value="{html.escape(label)}" style="{style}" vertex="1" '
        f'parent="{parent}"><mxGeometry x="{x}" width="10" height="20"/></mxCell>\n'
    )


def line(source, target, style="endArrow=none", key=""):
    ends = f'source="{source}" target="{target}"'
    return f'<mxCell id="{key or source + target}" style="{style}" edge="1" parent="1" {ends}/>\n'


def model(*cells):
    layers = '<mxCell id="0"/><mxCell id="1" parent="0"/>'
    return f"<mxGraphModel><root>{layers}\n{''.join(cells)}</root></mxGraphModel>"


PAIR = (shape("a", "A"), shape("b", "<b>B</b>&nbsp;"))


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("", "A>B"),
        ("endArrow=none;", "A-B"),
        ("startArrow=classic", "A-B"),
        ("startArrow=block;endArrow=none", "B>A"),
        ("shape=link", "A-B"),
    ],
)
def test_drawio_arrows_count_as_drawn(style, expected):
    assert routes(quietly(model(*PAIR, line("a", "b", style)))) == expected


def test_drawio_pages_may_be_packed_or_within_a_picture():
    plain = model(*PAIR, shape("c", "Zoë 5%"), line("a", "b"))
    packed = base64.b64encode(zlib.compress(quote(plain).encode(), wbits=-15)).decode()
    file = f'<mxfile><diagram name="One">{packed}</diagram><diagram name="Two"/></mxfile>'
    for text in (file, f'<svg content="{html.escape(file)}"/>'):
        board, said = heard(text)
        assert board == quietly(plain)
        assert "2 pages, and only the first is read, 'One'" in said


def test_drawio_containers_labels_data_and_loose_lines():
    board, said = heard(
        model(
            shape("w", "West", "swimlane", x=100),
            shape("g", "", "group", "w", x=10),
            shape("a", "", parent="g", x=1),
            shape("t", "A", "text", "g"),
            '<UserObject id="b" label="%n%" n="B" placeholders="1" value="4">'
            '<mxCell vertex="1" parent="1"/></UserObject>\n',
            shape("title", "My map", "text"),
            shape("frame", ""),
            line("a", "b"),
            shape("cost", "3", "edgeLabel", "ab"),
            line("b", "", key="loose"),
        )
    )
    assert (continents(board), routes(board)) == ({"A": "West", "B": None}, "A-B 3")
    assert (board.region("A").position, board.region("B").value) == ((116, 10), 4)
    (loose,) = board.file_findings
    assert (loose.kind, loose.regions, loose.line) == ("missing_end", ("B",), 11)
    assert "no region: 'My map'" in said
