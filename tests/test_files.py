import io
import zipfile

import openpyxl
import pytest
from support import source

from ludometry import InputError
from ludometry.core.dice import Dice
from ludometry.files.tables import read_table
from ludometry.files.writing import as_csv, write_file

READERS = ["assassins assign", "hack solve --file", "map analyze"]


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (bytes(range(256)) * 4, "not a text file"),
        (b"\x89PNG\r\n\x1a\n", "not a text file"),
        (b"PK\x03\x04 cut off", "damaged"),
    ],
)
def test_unusable_files_are_refused_by_name(cli, write, command, content, message):
    error = cli.refusal(command, write(content, "bad.csv"))
    assert message in error
    assert "bad.csv" in error


@pytest.mark.parametrize("command", READERS)
def test_missing_files_folders_and_huge_files_are_refused(cli, tmp_path, command):
    assert "no file nowhere.csv" in cli.refusal(command, "nowhere.csv")
    assert "is a folder" in cli.refusal(command, tmp_path)
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(100_000_001)
    assert "100 MB" in cli.refusal(command, "huge.csv")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Zoë,José Müller,Renée O’Hara,Åsa Østby", "cp1252"),
        ("Łukasz Wałęsa,Paweł Dąbrowski", "cp1250"),
        ("Анна Петрова,Иван Сидоров,Мария Кузнецова", "cp1251"),
        ("山田太郎,さとう はなこ,スズキ イチロウ", "cp932"),
    ],
)
def test_legacy_encodings_are_recognised(text, encoding):
    assert source(text.encode(encoding)).text == text


def test_an_unclosed_quote_does_not_swallow_the_rest():
    with pytest.raises(InputError, match="line 2: a quotation mark"):
        read_table(source('Ann\n"Bob\nCid\n'))


def test_a_stray_far_cell_is_refused_before_it_fills_the_memory():
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(out)
    with pytest.raises(InputError, match="stray cells"):
        read_table(source(out.getvalue()))


def test_a_workbook_is_measured_unpacked():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(100_000_001))
    with pytest.raises(InputError, match="once unpacked"):
        read_table(source(out.getvalue()))


def test_formulas_are_written_as_text_and_read_back():
    text = as_csv([["=1+1", "@home"]])
    assert "'=1+1,'@home" in text
    assert read_table(source(text))[0].cells == ("=1+1", "@home")


def test_an_interrupted_write_leaves_the_old_file_alone(write, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    path = write("old")
    monkeypatch.setattr("os.fsync", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_file(path, "new")
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]


def test_dice_follow_their_published_recipe():
    # printf '7:0' | sha256sum
    assert f"{Dice(7).below(2**256):064x}".startswith("f5ff61d7b533cd73")
