"""Printing a board from the editor."""

import pypdfium2
import pytest
from browsing import downloaded
from designing import Editor, upload

pytestmark = pytest.mark.long


def test_the_paper_the_sheets_and_the_cards_reach_the_pdf(page):
    editor = Editor(page).open(upload("wood.csv", "from,to\nAsh,Birch\nBirch,Cedar\n"))
    editor.tab("save")
    editor["[name=paper]"].select_option("Letter")
    editor["[name=sheets]"].select_option("2x1")
    editor["#print [name=cards]"].check()
    pdf = pypdfium2.PdfDocument(downloaded(page, "Make the PDF").read_bytes())
    assert [sorted(each.get_size()) for each in pdf] == [[612, 792]] * 4
    assert "Borders Ash, Cedar" in pdf[3].get_textpage().get_text_range()
