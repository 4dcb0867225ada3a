"""`audit --dir`. No test here has a server or a route, so the guard would fail any use of the network."""

import pytest

from proofboard.auditing.build_folder import BuildFolder
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.fetch import Request
from support.boards import Board, cli
from support.build_folders import NAMES, docs_files, heavy_menu, write_site

BASE = "https://acme.example/docs/"


def checks(shown):
    return {check["id"]: check for check in shown["checks"]}


@pytest.mark.parametrize("base", ["https://acme.example/", BASE])
def test_a_sound_build_scores_in_full(tmp_path, base):
    shown = cli("audit", base, "--dir", write_site(tmp_path, docs_files(base)), "--json").json
    assert shown["scores"] == {"overall": 100} and [page["result"] for page in shown["pages"]] == ["read"] * 10
    assert checks(shown)["agent-ua-parity"]["reason"] == "not_applicable"


@pytest.mark.parametrize(
    ("path", "status", "answer"),
    [
        ("", 200, "index"),
        ("a", 200, "a.html"),
        ("a.html?x=1", 200, "a.html"),
        ("a/", 404, "not here"),
        ("b", 301, f"{BASE}b/"),
        ("b?x=1", 301, f"{BASE}b/?x=1"),
        ("b/", 200, "b/index.html"),
        ("caf%C3%A9", 200, "café.html"),
        (".well-known/x", 200, ".well-known/x"),
        ("missing", 404, "not here"),
        ("..%2Foutside.txt", 404, "not here"),
        ("linked.txt", 404, "not here"),
        ("a%00", 404, "not here"),
        ("x" * 300, 404, "not here"),
    ],
)
def test_it_answers_as_a_static_host(tmp_path, path, status, answer):
    files = {name: name for name in ("a.html", "b/index.html", "café.html", ".well-known/x")}
    root = write_site(tmp_path / "site", files | {"index.html": "index", "404.html": "not here"})
    (tmp_path / "outside.txt").write_text("not part of the build")
    (root / "linked.txt").symlink_to(tmp_path / "outside.txt")
    found = BuildFolder.open(root, BASE)(Request(BASE + path, "sample"), BASE + path)
    assert (found.status, dict(found.headers).get("Location") or found.body.decode()) == (status, answer)


def test_what_only_a_host_can_set_is_not_applicable(tmp_path):
    site = write_site(tmp_path, docs_files(BASE))
    found = checks(cli("audit", BASE, "--dir", site, "--rubric", "agent-readability", "--json").json)
    assert found["markdown-negotiation"]["reason"] == "not_applicable"


def test_a_link_that_leaves_the_folder_is_not_called_dead(tmp_path):
    files = docs_files(BASE)
    files["llms.txt"] += "- [Pricing](https://acme.example/pricing)\n"
    shown = cli("audit", BASE, "--dir", write_site(tmp_path, files), "--json").json
    assert checks(shown)["llms-txt-links-resolve"]["status"] == "pass"


def test_all_pages_are_read_and_every_link_of_llms_txt_is_tried(tmp_path):
    names = [*NAMES, *(f"more-{number}" for number in range(15))]
    files = docs_files(BASE, names)
    files["llms.txt"] += "".join(f"- [{name}]({name}.md)\n" for name in names)
    del files["more-7.md"]
    site = write_site(tmp_path, files)
    shown = cli("audit", BASE, "--dir", site, "--pages", "all", "--json").json
    links = checks(shown)["llms-txt-links-resolve"]
    assert (len(shown["pages"]), len(links["subjects"])) == (25, 24) and "more-7.md" in links["summary"]
    assert len(cli("audit", BASE, "--dir", site, "--pages", 12, "--json").json["pages"]) == 12


def test_pages_listed_under_http_or_www_come_from_the_folder_too(tmp_path):
    files = docs_files(BASE)
    files["llms.txt"] += (
        "- [One](http://acme.example/docs/guide-1.md)\n- [Two](https://www.acme.example/docs/gone.md)\n"
    )
    links = checks(cli("audit", BASE, "--dir", write_site(tmp_path, files), "--json").json)["llms-txt-links-resolve"]
    assert links["observed"]["failing"] == ["https://www.acme.example/docs/gone.md"]


def test_a_wrong_folder_is_named(tmp_path):
    write_site(tmp_path / "dist", docs_files(BASE))
    assert "is not a folder" in cli("audit", BASE, "--dir", tmp_path / "nothing", code=2).err
    assert f"Did you mean {tmp_path / 'dist'}?" in cli("audit", BASE, "--dir", tmp_path, code=2).err


@pytest.mark.parametrize(
    ("docs", "files", "base", "whole_origin"),
    [
        (None, [], "https://acme.example/", True),
        ("https://docs.acme.example/", [], "https://docs.acme.example/", True),
        (BASE, ["docs/index.html"], "https://acme.example/", True),
        (BASE, [], BASE, False),
        (f"{BASE}intro", ["intro.html"], BASE, False),
        ("https://docs.acme.example/guide/start", ["guide/start.html"], "https://docs.acme.example/", True),
    ],
)
def test_a_brands_folder_stands_for_its_docs_or_its_whole_site(tmp_path, docs, files, base, whole_origin):
    write_site(tmp_path, dict.fromkeys(["index.html", *files], "A page"))
    folder = BuildFolder.of_brand(tmp_path, Brand("acme", "Acme", "https://acme.example/", docs))
    assert (folder.base, folder.whole_origin) == (base, whole_origin)


@pytest.mark.slow
def test_a_saved_audit_of_a_folder_gives_actions_but_is_no_proof_of_a_live_site(tmp_path):
    files, saved = docs_files(BASE, menu=heavy_menu(8_000)), Board(tmp_path / "saved")
    cli("audit", BASE, "--dir", write_site(tmp_path / "site", files), "--save", saved.root)
    assert [action["check"] for action in saved.json("actions")["actions"]] == ["docs-lean"]
    assert "read from a folder" in saved.cli("reproduce", code=1).out
