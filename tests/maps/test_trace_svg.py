import pytest
from drawn_boards import grid, links, saved, svg

from ludometry.errors import InputError
from ludometry.maps import trace_map
from ludometry.maps.geometry import area_of


def square(x, more="", y=0, side=50):
    return f'<rect x="{x}" y="{y}" width="{side}" height="{side}" {more}/>'


A = square(0, 'id="A"')
B = square(50, 'id="B"')


def test_an_svg_is_read_with_its_transforms_clones_and_names():
    traced = trace_map(
        svg(
            '<defs><path id="tile" d="M0 0h50v50h-50z"/></defs><rect width="300" height="200"/>'
            '<g transform="translate(10 10)"><use id="West" href="#tile"/>'
            '<use id="East" href="#tile" x="50"/><g transform="scale(2)">'
            '<rect x="50" y="25" width="25" height="25"><title>Far</title></rect></g></g>'
            '<circle id="Keep" cx="35" cy="35" r="9"/><path d="M0 0L99 9L9 99" fill="none"/>'
        )
    )
    assert links(traced) == {frozenset(("West", "East")), frozenset(("West", "Keep"))}
    assert area_of(traced.map.region("Far")).bounds == pytest.approx((220, 120, 320, 220), abs=1)
    assert [each.to_dict()["regions"] for each in traced.suggestions] == [["East", "Far"]]


def test_territory_shapes_are_preferred_to_artwork():
    board = trace_map(
        svg(
            '<rect id="Territory_1" label="Erg" width="50" height="50"/><circle r="30"/>'
            '<rect id="Territory_2" x="52" width="50" height="50"/>'
        )
    ).map
    assert (board.names, board.neighbours("Erg")) == (("Erg", "Territory_2"), ["Territory_2"])


def test_a_layer_of_an_svg_can_be_chosen():
    picture = svg(
        '<g id="Land"><rect id="A" width="50" height="50"/>'
        '<rect id="B" x="50" width="50" height="50"/></g><g id="Key">'
        '<rect id="C" y="90" width="40" height="40"/></g>'
    )
    assert trace_map(picture).layers == ("Land", "Key")
    assert trace_map(picture, layer="land").map.names == ("A", "B")
    with pytest.raises(InputError, match=r"no layer 'Sea'\. It has: Land and Key"):
        trace_map(picture, layer="Sea")
    with pytest.raises(InputError) as refused:
        trace_map(saved(grid()), layer="Land")
    assert refused.value.field == "layer"


@pytest.mark.parametrize(
    "b",
    [
        '<svg x="50" width="50" height="50" viewBox="0 0 5 5">'
        '<rect id="B" width="5" height="5"/></svg>',
        '<symbol id="t" viewBox="0 0 2 2"><rect width="2" height="2"/></symbol>'
        '<use id="B" href="#t" x="50" width="50" height="50"/>',
        '<rect id="B" x="16.67%" width="16.67%" height="25%"/>',
        '<path id="B" d="M50 0h40v50h-40z M60 0h40v50h-40z"/>',
        '<g id="B"><path id="path7" d="M50 0h50v50h-50z"/></g>',
        f"<a><title>B</title>{square(50)}</a>",
        square(50, 'id="_x42_"'),
        square(50, 'id="B_00000012345678901234567890_"'),
        B + square(20, 'visibility="hidden"'),
        B + square(20, 'style="opacity: 0.0"'),
        B + f'<style>/* x */ p, g.off {{display:none}}</style><g class="a off">{square(20)}</g>',
        "<style>#B{display:inline} rect.b{display:none} @media print{#B{display:none}}</style>"
        + square(50, 'id="B" class="b"'),
        B + f'<style>#g > rect {{display:none}}</style><g id="g">{square(20)}</g>',
        B + "<style>[id^=C]{opacity:0%!important}</style>" + square(20, 'id="C" style="opacity:1"'),
        B + '<style>#A{content:"}"} #B::after, #B:hover{display:none} #B:odd{opacity:0}</style>',
    ],
)
def test_a_shape_is_where_a_browser_shows_it_under_the_name_that_it_was_given(b):
    board = trace_map(svg(A + b)).map
    assert (board.names, board.neighbours("A")) == (("A", "B"), ["B"])
    assert area_of(board.region("B")).bounds == pytest.approx((100, 0, 200, 100), abs=1)
    assert area_of(board.region("B")).area == pytest.approx(10_000, rel=0.02)


@pytest.mark.parametrize(
    ("inner", "rule", "rings"),
    [("h30v30h-30z", "nonzero", 1), ("v30h30v-30z", "nonzero", 2), ("h30v30h-30z", "evenodd", 2)],
)
def test_the_fill_rule_says_what_is_a_hole(inner, rule, rings):
    path = f'<path id="B" fill-rule="{rule}" d="M50 0h50v50h-50z M60 9{inner}"/>'
    assert len(trace_map(svg(A + path)).map.region("B").shape) == rings


def test_a_named_group_is_one_region_unless_its_shapes_are_neighbours():
    isles = f'<g id="Isles">{square(0, y=99)}{square(70, y=99, side=20)}</g>'
    traced = trace_map(svg(f'<g id="Asia">{square(0)}{square(50)}</g>{isles}'))
    assert (traced.map.names, traced.layers) == (("1", "2", "Isles"), ("Asia",))


def test_dots_on_regions_are_no_regions():
    dots = "".join(f'<circle cx="{x}" cy="25" r="4"/>' for x in (25, 75, 125))
    assert trace_map(svg(A + B + square(100, 'id="C"') + dots)).map.names == ("A", "B", "C")


@pytest.mark.parametrize("selector", ["g " * 5000, ":not(" * 5000 + "g" + ")" * 5000], ids=len)
def test_a_selector_that_is_too_deep_is_refused(selector):
    with pytest.raises(InputError) as refused:
        trace_map(svg(f"<style>{selector}{{display:none}}</style>{A}{B}"))
    assert refused.value.code == "bad_file"


@pytest.mark.long
def test_the_real_diplomacy_board_has_its_provinces_and_borders(corpus):
    board = trace_map(corpus / "maps/files/diplomacy/standard.svg").map
    assert (len(board.regions), len(board.borders)) == (75, 206)
