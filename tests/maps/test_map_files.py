import gc
from dataclasses import replace

import pytest
from support import RICH_MAP, source

from ludometry import InputError
from ludometry.core.notices import Listener, listening
from ludometry.maps import Border, check, read_map, write_map
from ludometry.maps.formats import BUILT_IN, WRITERS, native
from ludometry.maps.formats.native import split_off


@pytest.mark.parametrize(
    "board", [RICH_MAP, *map(read_map, BUILT_IN)], ids=lambda board: board.name
)
def test_reading_undoes_writing(board):
    assert read_map(source(native.write(board))) == board


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ludometry-map: 4\n", "format 4.*Upgrade"),
        ("regions:\n  A: [B]\n", "add the line 'ludometry-map: 3'"),
        ("ludometry-map: 1\nregions:\n  A: {nieghbours: [B]}", "line 3.*Did you mean 'neighbours'"),
        ("ludometry-map: 1\nregions:\n  A: {at: [1,5, 2]}", "line 3: 'at' takes two numbers"),
        ("ludometry-map: 1\nregions:\n  A: [B\n  B: [A]", "begins on line 3"),
        ("ludometry-map: 1\nregions: [A]\nborders: &a [*a]", "line 3: no &a"),
        ("ludometry-map: 1\nregions: " + "[" * 99, "nested too deeply"),
        ("ludometry-map: 1\n", "no regions"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        read_map(source(text))


def faults(text):
    return [
        (each.kind, each.line, *each.regions) for each in check(read_map(source(text))).findings
    ]


@pytest.mark.parametrize("ending", ["yaml", "json", "csv", "graphml", "gexf"])
def test_all_tracks_of_ticket_to_ride_are_converted(corpus, ending, tmp_path):
    board = read_map(corpus / "maps/files/edgelist/ttr_usa_routes.csv")
    write_map(board, path := tmp_path / f"usa.{ending}")
    back = read_map(path)
    assert (len(board.borders), len(back.borders)) == (100, 100)
    assert check(board).findings == check(back).findings == ()


def test_a_repeat_is_no_double_route():
    tracks = "from,to,length,colour\nA,B,2,grey\nA,B,2,grey\nB,C,1,red\nB,C,1,blue\nB,C,1,red"
    assert len(read_map(source(tracks)).borders) == 4
    assert faults(tracks) == [("repeated_border", 6, "B", "C")]


def test_our_own_format_has_a_double_route_only_where_it_says_so():
    text = "ludometry-map: 1\nregions: [A, B]\nborders:\n" + "- {from: A, to: B, type: grey}\n" * 2
    assert read_map(source(text)).borders == (Border("A", "B", kind="grey"),)
    assert faults(text) == [("repeated_border", 5, "A", "B")]
    meant = text.removesuffix("}\n") + ", parallel: yes}"
    assert (len(read_map(source(meant)).borders), faults(meant)) == (2, [])


def test_a_table_may_give_each_way_its_own_cost():
    text = "From,To,Cost\nA,B,3\nB,A,9\nB,C,1"
    assert read_map(source(text)).borders == (
        Border("A", "B", 3, one_way=True),
        Border("B", "A", 9, one_way=True),
        Border("B", "C"),
    )
    assert faults(text) == [("unequal_costs", 3, "B", "A")]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("A: B, C\nB: C\nC: A, B", [("one_sided_border", 1, "A", "B")]),
        ("A,C\nC,A\nA,B\nB,C\nC,B", [("one_sided_border", 3, "A", "B")]),
        ("A: B, C\nB: C\nC: D", []),
        ("A: B, C\nB: A, C\nC: A, B", []),
    ],
)
def test_a_side_that_omits_a_border_is_found_where_the_rest_list_both(text, found):
    assert faults(text) == found


DOUBLES = (
    (Border("A", "B", 2, "red"),) * 2
    + (Border("B", "C"),) * 3
    + (Border("C", "A", 1, "a|b", True),)
)
DOUBLED = replace(read_map(source("A,B\nB,C")), borders=DOUBLES)


@pytest.mark.parametrize("ending", WRITERS)
def test_double_routes_of_any_type_survive_every_format(ending):
    back = read_map(source(WRITERS[ending](DOUBLED)))
    assert sorted(map(repr, back.borders)) == sorted(
        map(repr, read_map(source(native.write(DOUBLED))).borders)
    )
    assert (len(back.borders), back.file_findings) == (6, ())


@pytest.mark.parametrize("write", [native.write, native.write_json])
def test_the_short_cut_through_borders_agrees_with_the_parser(write, monkeypatch):
    board = replace(
        RICH_MAP, borders=(Border("No", "007", 2.5, "a b", True), Border("null", "a: b, c"))
    )
    texts = [write(board), write(DOUBLED), write(read_map("risk")).replace("Peru", "Pery", 1)]
    assert all(map(split_off, texts))
    quick = [read_map(source(text)) for text in texts]
    monkeypatch.setattr(native, "split_off", lambda text: None)
    for text, ours in zip(texts, quick, strict=True):
        plain = read_map(source(text))
        assert (ours, ours.file_lines, ours.file_findings) == (
            plain,
            plain.file_lines,
            plain.file_findings,
        )


@pytest.mark.parametrize("ending", ["csv", "yaml", "json"])
def test_a_long_read_shows_progress_and_leaves_the_collector_on(ending):
    chain = read_map(source("".join(f"R{at},R{at + 1}\n" for at in range(5100))))
    shares = []
    with listening(Listener(on_progress=lambda task, share: shares.append(share))):
        read_map(source(WRITERS[ending](chain)))
    assert any(0 < share < 1 for share in shares)
    assert gc.isenabled()
