import openpyxl
import pytest

from proofboard import config
from proofboard.config.brand_lists import read_brand_list
from proofboard.evidence.records.errors import BadInput
from support.boards import cli

ROWS = [
    ["name", "domain", "docs", "packages", "repo"],
    ["Café, Inc.", "cafe.example", "https://docs.cafe.example/", "pypi:cafe npm:@cafe/client", "cafe/cafe"],
    ["No", "no.example", "", "", ""],
    ["1Password", "bücher.example", "", "", ""],
]


def table(rows=ROWS, separator=",", end="\n"):
    return "".join(separator.join(f'"{c}"' if separator in c else c for c in row) + end for row in rows)


def read(tmp_path, data, name="brands.csv"):
    (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return read_brand_list(tmp_path / name).entries


EVERYDAY = [
    ["Notes", "Company", "Website", "Docs URL", "PyPI", "npm", "GitHub"],
    [
        "x",
        "Café, Inc.",
        "https://cafe.example/?utm_source=x",
        "docs.cafe.example",
        "cafe",
        "@cafe/client",
        "github.com/cafe/cafe",
    ],
    ["", "No", "NO.example", "n/a", "-", "", ""],
    ["", "1Password", "https://xn--bcher-kva.example"],
]
SAME = {
    "semicolons": table(separator=";"),
    "tabs": table(separator="\t"),
    "pipes": table(separator="|"),
    "sep line": "sep=;\r\n" + table(separator=";", end="\r\n"),
    "old mac": table(end="\r"),
    "bom": table().encode("utf-8-sig"),
    "utf-16": table(separator="\t").encode("utf-16"),
    "windows-1252": table().encode("cp1252"),
    "title": "Our market; 2026,,,,\n,,,,\n" + table(),
    "empty rows": table(end="\n,,,,\n\n"),
    "empty first column": table([["", *row] for row in ROWS]),
    "capitals": table([[cell.upper() for cell in ROWS[0]], *ROWS[1:]]),
    "spaces": table([[f" {cell}\u00a0" for cell in row] for row in ROWS], ";"),
    "everyday words": table(EVERYDAY),
    "pasted twice": table() + table(),
}


@pytest.mark.parametrize("variant", SAME)
def test_a_list_saved_another_way_gives_the_same_brands(tmp_path, variant):
    clean = read(tmp_path, table())
    assert [(entry.name, entry.domain, entry.packages) for entry in clean] == [
        ("Café, Inc.", "https://cafe.example/", ["pypi:cafe", "npm:@cafe/client"]),
        ("No", "https://no.example/", []),
        ("1Password", "https://xn--bcher-kva.example/", []),
    ]
    assert read(tmp_path, SAME[variant]) == clean


def test_a_workbook_with_a_title_a_cover_sheet_and_links(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = "Read me first"
    sheet = book.create_sheet("Brands")
    for row in (["Our market"], [], *ROWS):
        sheet.append(row)
    sheet["C4"], sheet["C4"].hyperlink = "Docs", "https://docs.cafe.example/"
    sheet["B5"] = '=HYPERLINK("https://no.example", "Site")'
    sheet["Z900000"].number_format = "0.00"
    book.save(tmp_path / "brands.xlsx")
    assert read_brand_list(tmp_path / "brands.xlsx").entries == read(tmp_path, table())


def test_one_domain_a_line(tmp_path):
    entries = read(
        tmp_path, "Our competitors\n# a comment\na.example\n\n  https://b.example/ \nA.example\n", "list.txt"
    )
    assert [entry.domain for entry in entries] == ["https://a.example/", "https://b.example/"]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ("name,domain\nAcme,\n", "row 2: 'Acme' has no domain"),
        ("name,domain\nAcme,a.example\nBolt,not a domain\n", "row 3"),
        ("name,domain\nAcme, Inc,a.example\n", "row 2: it has more cells"),
        ("name,domain\nAcme,a.example\nBolt,a.example\n", "row 3: https://a.example/ is also in row 2"),
        ("Website,Homepage\na.example,b.example\n", "could both be the domain"),
        ("Acme,a.example\nBolt,b.example\n", "row 1: there are several columns"),
        ("domain,packages\na.example,acme\n", "row 2: packages[0]: 'acme' is not a package id"),
        ('name,domain\n"Acme,a.example\nBolt,b.example\n', "quote is never closed"),
        ("name,domain\n", "lists no brands"),
        (b"\xd0\xcf\x11\xe0old", ".xls"),
        (b"PK\x03\x04broken", "not an xlsx"),
        (b"%PDF-1.4" + bytes(range(256)), "not a text file"),
        pytest.param("a.example\n" * 200_001, "more than 200,000 rows", marks=pytest.mark.slow),
        ("x" * (32 * 2**20 + 1), "larger than 32 MiB"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_what_is_ambiguous_is_refused_with_the_row_and_cause(tmp_path, data, expected):
    with pytest.raises(BadInput) as refusal:
        read(tmp_path, data)
    assert expected in str(refusal.value)


def test_init_from_a_list_and_a_list_in_the_config_give_the_same_board(tmp_path):
    rows = ROWS + [[f"Brand {n}", f"b{n}.example"] for n in range(20)]
    (tmp_path / "brands.csv").write_text(table(rows))
    (tmp_path / "proofboard.yml").write_text("markets: [{id: tools, brands: brands.csv}]\n")
    cli("init", tmp_path / "new", "--from", tmp_path / "brands.csv")
    made = config.load(tmp_path / "new")
    assert made.brands == config.load(tmp_path).brands
    assert made.per_crawl == 23 * made.per_brand and "crawl" not in made.file.model_fields_set


def test_a_bad_list_leaves_no_half_made_board(tmp_path):
    (tmp_path / "brands.csv").write_text("domain\nftp://a.example\n")
    assert "row 2" in cli("init", tmp_path / "new", "--from", tmp_path / "brands.csv", code=2).err
    assert not (tmp_path / "new").exists()


NOTE = {"date": "2026-03-01", "by": "brand", "text": "We reply."}


def mixed(tmp_path, *items):
    (tmp_path / "brands.csv").write_text("Name,Website,Packages\nAcme,acme.example,pypi:acme\nBolt,bolt.example,\n")
    (tmp_path / "more.txt").write_text("cove.example\nbolt.example\n")
    return config.resolve({"markets": [{"id": "tools", "brands": list(items)}]}, tmp_path)


@pytest.mark.parametrize("key", [{"id": "acme-example"}, {"domain": "acme.example"}])
@pytest.mark.parametrize("order", [1, -1])
def test_an_entry_adds_to_the_lists_row(tmp_path, key, order):
    loaded = mixed(tmp_path, *["brands.csv", key | {"notes": [NOTE], "packages": ["npm:acme"]}][::order])
    assert list(loaded.brands) == ["acme-example", "bolt-example"]
    acme = loaded.brands["acme-example"]
    assert (acme.name, list(map(str, acme.packages))) == ("Acme", ["pypi:acme", "npm:acme"])
    assert [note.text for note in loaded.markets[0].about(acme.id).notes] == [NOTE["text"]]


def test_files_domains_and_entries_mix(tmp_path):
    loaded = mixed(tmp_path, "brands.csv", "more.txt", "dune.example", {"id": "elm", "domain": "elm.example"})
    assert list(loaded.brands) == ["acme-example", "bolt-example", "cove-example", "dune-example", "elm"]


@pytest.mark.parametrize(
    ("items", "said"),
    [
        (["brands.csv", {"id": "acme-exmaple", "notes": [NOTE]}], "'acme-example'"),
        (["brands.csv", {"id": "acme-example", "name": "Other"}], "'Other' here, and 'Acme' in the list"),
        (["brands.csv", {"id": "acme-example", "nots": []}], "'notes'"),
        (["brand.csv", "dune.example"], "brand.csv: No such file"),
    ],
)
def test_a_mixed_list_that_is_unclear_says_why(tmp_path, items, said):
    with pytest.raises(BadInput, match=said):
        mixed(tmp_path, *items)
