"""Pages are decoded as the WHATWG Encoding Standard says, and users' files as their editors save them."""

import codecs
import random
import sys

import pytest

from proofboard.evidence import user_files
from proofboard.evidence.readers import text as texts
from proofboard.evidence.records.errors import BadInput

RUSSIAN, JAPANESE = "Установка", "導入の手順"


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("latin1", "cp1252", "“Café” – €"),
        ("us-ascii", "cp1252", "“Café”"),
        ("ansi_x3.4-1968", "cp1252", "“Café”"),
        ("iso_8859-1:1987", "cp1252", "“Café”"),
        ("iso_8859-5:1988", "iso8859-5", RUSSIAN),
        ("x-cp1251", "cp1251", RUSSIAN),
        ("x-mac-cyrillic", "mac-cyrillic", RUSSIAN),
        ("koi", "koi8-r", RUSSIAN),
        ("iso-8859-8-i", "iso8859-8", "התקנה"),
        ("iso-8859-9", "cp1254", "“Kurulum ğ”"),
        ("dos-874", "cp874", "ติดตั้ง"),
        ("windows-31j", "cp932", JAPANESE + "①"),
        ("x-sjis", "cp932", JAPANESE),
        ("x-euc-jp", "euc-jp", JAPANESE),
        ("gb2312", "gbk", "安装镕"),
        ("cn-big5", "big5", "安裝"),
        ("ks_c_5601-1987", "cp949", "설치 똠"),
        ("unicode-1-1-utf-8", "utf-8", JAPANESE),
    ],
)
def test_a_label_works_in_the_header_and_in_a_meta_tag(label, codec, text):
    assert texts.decode(text.encode(codec), f"text/html; charset={label.upper()}") == text
    source = f'<meta charset="{label}"><p>{text}'
    assert texts.decode(source.encode(codec), "text/html") == source


def test_a_byte_order_mark_beats_the_header_and_the_header_beats_the_meta_tag():
    source = f'<meta charset="shift_jis">{RUSSIAN}'
    assert texts.decode(codecs.BOM_UTF8 + source.encode(), "text/html; charset=koi8-r") == source
    assert texts.decode(source.encode("koi8-r"), "text/html; charset=koi8-r") == source


@pytest.mark.parametrize("label", ["none", "base64", "utf-7", "idna", "unicode_escape"])
def test_a_label_that_no_browser_knows_is_ignored(label):
    assert texts.decode("Café +AGE- \\n".encode(), f"text/html; charset={label}") == "Café +AGE- \\n"


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_a_short_list_of_names_is_read_as_it_was_saved(codec):
    rng = random.Random(0)
    names = ["Café", "Müller", "Zoë’s", "Škoda", "Øre", "ÉCOLE", "naïve®", "Crème™", "ÀÉÎ", "£5 – x", "µTorrent"]
    for _ in range(200):
        text = "name,domain\n" + "".join(
            f"{rng.choice(names)},b{row}.example\n" for row in range(rng.choice([1, 2, 5]))
        )
        assert user_files.decode(text.encode(codec), "brands.csv") == text


@pytest.mark.parametrize("damage", [lambda data: data + b"\n", lambda data: data[:-1], lambda data: data + b"\0\xd8"])
def test_damaged_utf_16_is_named_and_not_misread(damage):
    with pytest.raises(BadInput, match=r"runs\.jsonl is not a text file, or is damaged UTF-16"):
        user_files.decode(damage('{"answer": "Acme"}\n'.encode("utf-16")), "runs.jsonl")


def test_an_empty_file_and_a_doubled_mark_are_read_quietly(caplog):
    assert [user_files.decode(data, "a") for data in (b"", codecs.BOM_UTF8, 2 * codecs.BOM_UTF8 + b"a")] == [
        "",
        "",
        "a",
    ]
    assert not caplog.records


def test_squeezing_agrees_with_splitting():
    rng = random.Random(0)
    spaces = [chr(code) for code in range(0x3001) if chr(code).isspace()]
    for _ in range(2000):
        text = "".join(rng.choices(["a", "é", " ", "\u200b", rng.choice(spaces)], k=rng.randint(0, 6)))
        assert texts.squeezed(text) == " ".join(text.split())


@pytest.mark.parametrize("length", [20, 2000])
def test_every_kind_of_white_space_is_squeezed(length):
    rng = random.Random(0)
    for space in filter(str.isspace, map(chr, range(sys.maxunicode + 1))):
        text = "".join(rng.choices(["a", " ", space], k=length))
        assert texts.squeezed(text) == " ".join(text.split())
