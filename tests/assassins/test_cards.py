"""What printed cards and the file for a mail merge hold, and where."""

import csv
import io
import re

import numpy as np
import pypdfium2
import pytest
from support import AWKWARD_NAMES, source
from zxingcpp import read_barcodes

from ludometry.assassins import new_game, read_roster
from ludometry.assassins.game.notify.briefings import live_briefings
from ludometry.drawing import qr
from ludometry.drawing.fonts import clusters, in_visual_order
from ludometry.errors import InputError

MARGIN = 28
LONG_TEAM = "The Absolutely Unstoppable Super Soakers"


def squeezed(text):
    return "".join(text.split())


def panels(data):
    """The text in each quarter of the cards' width, over all pages, without its spaces."""
    found = [""] * 4
    with pypdfium2.PdfDocument(data) as document:
        for page in document:
            (width, height), text = page.get_size(), page.get_textpage()
            quarter = (width - 2 * MARGIN) / 4
            for at in range(4):
                left = MARGIN + at * quarter
                found[at] += text.get_text_bounded(left, MARGIN, left + quarter, height - MARGIN)
    return [squeezed(each) for each in found]


def smallest_print(data):
    with pypdfium2.PdfDocument(data) as document:
        return min(
            pypdfium2.raw.FPDFText_GetFontSize(text, at)
            for text in (page.get_textpage() for page in document)
            for at in range(text.count_chars())
            if text.get_text_range(at, 1).strip()
        )


def picture(data):
    with pypdfium2.PdfDocument(data) as document:
        return np.array(document[0].render(3, grayscale=True).to_pil())


@pytest.fixture
def senior(tmp_path):
    rows = [f"Person {at},{LONG_TEAM} {at // 2},{at} Elm Street,=note {at}" for at in range(6)]
    roster = read_roster(source("\n".join(["Name,Team,Address,Notes", *rows])))
    game = new_game(
        tmp_path / "s.game", roster, preset="senior", teams="Team", details=["Address", "Notes"]
    )
    game.set_site("https://games.example.org")
    game.join("Constable", police=True)
    return game


def test_the_code_can_be_shown_without_any_other_secret(start):
    game = start(AWKWARD_NAMES[:5], targets=2, preset={"pseudonyms": True})
    game.set_site("https://games.example.org")
    own = live_briefings(game.path)[0]
    data = game.cards(own.player.name).data
    cover, code, *inside = panels(data)
    assert squeezed(own.player.name) in cover
    assert own.player.code in code
    assert own.player.code not in cover
    for secret in map(squeezed, (*own.targets, own.player.pseudonym)):
        assert secret in "".join(inside)
        assert secret not in cover + code
    printed = picture(data)[:700]
    shown, hidden = np.array_split(printed, 2, axis=1)
    assert [code.text for code in read_barcodes(hidden)] == [own.link]
    assert not read_barcodes(shown)


@pytest.mark.parametrize(
    "name", ["Team {} (Alexandra Montgomery, Christopher Nakamura)", "W" * 190 + "{}"]
)
def test_ten_long_targets_are_printed_whole_and_large_enough(start, name):
    game = start([name.format(at) for at in range(11)], targets=10)
    own = live_briefings(game.path)[0]
    data = game.cards(own.player.name).data
    cover, _, left, right = panels(data)
    assert squeezed(own.player.name) in cover
    assert all(squeezed(target) in left + "|" + right for target in own.targets)
    assert smallest_print(data) >= 7


def test_other_scripts_wrap_inside_their_panel(start):
    names = ["Ann", "ليلى حسن عبد الرحمن الهاشمي " * 4, "שרה" * 40]
    printed = picture(start(names, targets=2).cards("Ann").data)
    fold = round(printed.shape[1] - 3 * MARGIN - (printed.shape[1] - 6 * MARGIN) / 4)
    rows = slice(3 * MARGIN + 9, 3 * MARGIN + 400)
    assert printed[rows, fold - 24 : fold - 4].min() == 255
    is_inked = printed[rows, fold - 380 : fold - 24].min(axis=1) < 128
    assert is_inked.sum() > 80  # The heading and one line would ink about 40 rows.


def test_details_too_long_for_a_page_go_on_to_more_cards(tmp_path):
    notes = [" ".join(f"w{at}x{word}" for word in range(120)) for at in range(11)]
    rows = [f"Person {at},{note}" for at, note in enumerate(notes)]
    roster = read_roster(source("\n".join(["Name,Notes", *rows])))
    game = new_game(tmp_path / "n.game", roster, targets=10, family="circulant", details=["Notes"])
    cover, _, *inside = panels(game.cards("Person 0").data)
    assert "Card2of" in cover
    words = re.findall(r"w\d+x\d+", "".join(inside))
    assert sorted(words) == sorted(" ".join(notes[1:]).split())


def test_a_teammates_card_has_their_own_secrets_and_their_targets_details(senior):
    everyone = live_briefings(senior.path)
    own = next(each for each in everyone if each.player.name == "Person 0")
    cover, code, *inside = panels(senior.cards("Person 0").data)
    assert squeezed(f"{LONG_TEAM} 0") in cover
    for each in everyone:
        assert (each.player.code in cover + code + "".join(inside)) == (each is own)
    hunted = [quarry.name[-1] for quarry in own.quarries]
    assert re.findall(r"Address:(\d)ElmStreet", "".join(inside)) == hunted


def test_the_police_are_told_whom_they_hunt(senior):
    assert "Huntonlytheoutlaws" in panels(senior.cards("Constable").data)[2]


def table(game):
    return list(csv.DictReader(io.StringIO(game.mail_merge().data.decode("utf-8-sig"))))


def test_the_merge_file_adds_columns_only_where_a_game_needs_them(start, senior):
    plain = list(table(start(5, targets=2))[0])
    assert plain[-4:] == ["Link", "Targets", "Target 1", "Target 2"]
    *people, constable = table(senior)
    assert list(constable)[: len(plain)] == plain
    assert (constable["Role"], constable["Target 1 Address"]) == ("Police", "")
    assert len({row["Kill code"] for row in people}) == len({row["Link"] for row in people}) == 6
    for at, row in enumerate(people):
        assert row["Team"] == f"{LONG_TEAM} {at // 2}"
        for target in ("Target 1", "Target 2"):
            number = row[target].split()[1]
            assert row[f"{target} Address"] == f"{number} Elm Street"
            assert row[f"{target} Notes"] == f"'=note {number}"


@pytest.mark.parametrize(
    ("text", "backwards", "from_the_left"),
    [
        ("To: אב גד.", False, "To: דג בא."),
        ("אב Jo Li גד", True, "דג Jo Li בא"),
        ("אב 10:30 גד", True, "דג 10:30 בא"),
        ("Jo 12 אב", False, "Jo 12 בא"),
    ],
)
def test_mixed_directions_are_printed_in_reading_order(text, backwards, from_the_left):
    runs = in_visual_order(text, backwards=backwards)
    assert "".join(run[::-1] if is_turned else run for run, is_turned in runs) == from_the_left


def test_a_word_is_never_broken_inside_a_letter():
    assert clusters("e\u0301क्षिa") == ["e\u0301", "क्षि", "a"]


@pytest.mark.parametrize("link", ["", "😀" * 600], ids=["empty", "too long"])
def test_a_link_that_no_qr_code_holds_is_refused(link):
    with pytest.raises(InputError) as refused:
        qr.as_svg(link)
    assert refused.value.field == "link"
