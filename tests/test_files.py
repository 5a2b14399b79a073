import io
import zipfile

import openpyxl
import pytest
from hearing import heard
from PIL import ExifTags, Image
from support import DATA, source
from umpiring import refused

from ludometry import InputError
from ludometry.core.dice import Dice
from ludometry.core.notices import gathering_notices
from ludometry.files.archives import zipped
from ludometry.files.images import is_picture, read_image
from ludometry.files.tables import read_table
from ludometry.files.text import decode
from ludometry.files.writing import as_csv, write_file
from ludometry.hacking import read_words

READERS = ["assassins assign", "hack solve --file", "map analyze"]
NORDIC = "Zoë,José Müller,Renée O’Hara,Åsa Østby"


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (bytes(range(256)) * 4, "not a text file"),
        (b"%PDF-1.7\n\x00\x01\x02", "not a text file"),
        (b"PK\x03\x04 cut off", "damaged"),
    ],
)
def test_unusable_files_are_refused_by_name(cli, write, command, content, message):
    error = cli.refusal(command, write(content, "bad.csv"))
    assert message in error
    assert "bad.csv" in error


def test_a_picture_is_no_roster(cli, write):
    assert "not a text file" in cli.refusal(
        "assassins assign", write(b"\x89PNG\r\n\x1a\n", "a.csv")
    )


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
        pytest.param(
            NORDIC, "cp1252", marks=pytest.mark.xfail(reason="chardet takes it for cp1250")
        ),
        ("Zoë,José Müller,Renée O’Hara", "cp1252"),
        ("Ad Soyad\nAyşe Yılmaz\nİbrahim Çelik\nGül Şahin\nOğuz Doğan\n", "cp1254"),
        ("Łukasz Wałęsa,Paweł Dąbrowski", "cp1250"),
        ("Анна Петрова,Иван Сидоров,Мария Кузнецова", "cp1251"),
        ("山田太郎,さとう はなこ,スズキ イチロウ", "cp932"),
    ],
)
def test_legacy_encodings_are_recognised(text, encoding):
    with gathering_notices() as notices:
        assert source(text.encode(encoding)).text == text
    assert [notice.code for notice in notices] == ["unsure_encoding"]


def test_a_named_encoding_settles_it():
    with gathering_notices() as notices:
        assert decode(NORDIC.encode("cp1252"), "names.csv", "cp1252") == NORDIC
    assert not notices


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Ann Lee\n" * 40_000 + "Zoë\n", "utf-8"),
        ("<!~{ABCD~}+AGE-\n", "ascii"),
        ('<?xml version="1.0" encoding="ISO-8859-1"?><a>Åsa Østby</a>', "latin-1"),
    ],
    ids=["a late accent", "junk like an escape", "declared"],
)
def test_what_needs_no_guess_is_read_without_a_notice(text, encoding):
    with gathering_notices() as notices:
        assert source(text.encode(encoding)).text == text
    assert not notices


def test_the_end_mark_of_dos_is_left_out():
    assert source(b"Ann\r\nBob\r\n\x1a").text == "Ann\nBob\n"


def test_an_unclosed_quote_does_not_swallow_the_rest():
    with pytest.raises(InputError, match="line 2: a quotation mark"):
        read_table(source('Ann\n"Bob\nCid\n'))


def test_a_stray_far_cell_is_refused_before_it_fills_the_memory():
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(out)
    with refused("past_limit"):
        read_table(source(out.getvalue()))


def test_a_workbook_is_measured_unpacked():
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(100_000_001))
    with refused("past_limit"):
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


def turned_avif():
    picture, exif, out = Image.new("RGB", (64, 32), "red"), Image.Exif(), io.BytesIO()
    picture.paste("blue", (32, 0, 64, 32))
    exif[ExifTags.Base.Orientation] = 6
    picture.save(out, "AVIF", exif=exif)
    return out.getvalue()


@pytest.mark.parametrize("make", [(DATA / "turned.heic").read_bytes, turned_avif])
def test_a_phones_picture_is_read_upright(make):
    data = make()
    pixels, _ = read_image(source(data), longest=100)
    assert is_picture(data)
    assert pixels.shape == (64, 32, 3)
    assert (pixels[0, 0].argmax(), pixels[-1, 0].argmax()) == (0, 2)
    with refused("bad_file"):
        read_image(source(data[:-30]), longest=100)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "GIF", "BMP", "WEBP", "TIFF"])
def test_a_picture_is_told_from_text_that_starts_like_it(kind):
    Image.new("RGB", (2, 2)).save(out := io.BytesIO(), kind)
    assert is_picture(out.getvalue())
    assert not is_picture(out.getvalue()[:2] + b"W,Audi\nAudi,Fiat\n")


@pytest.mark.parametrize(
    ("heading", "words", "said"),
    [("Word", ["HARD", "HERD"], "a heading"), ("WORD", ["WORD", "HARD", "HERD"], "a word")],
)
def test_a_heading_as_long_as_the_words_is_never_a_silent_password(heading, words, said):
    with heard() as notices:
        assert read_words(source(f"{heading}\nHARD\nHERD\n")) == words
    assert f"is read as {said}" in notices[0]


def test_a_file_in_a_zip_from_windows_is_chosen_by_its_own_name():
    packed = source(zipped({"term\\a.csv": b"HARD HERD", "term\\b.csv": b"JUMP ZERO"}))
    assert read_words(packed, sheet="b.csv") == ["JUMP", "ZERO"]
