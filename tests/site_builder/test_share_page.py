import json
import re

import pytest

from support.web import Reply

PROMPT = "Which <b>quiet</b> tool?"
ANSWER = "Use Northvane, the unquoted pick."
PAGE = "markets/tools/actions/"


@pytest.mark.slow
def test_actions_share_and_gaps_are_published_only_on_request(board, web, build, tmp_path):
    brands = [web.brand(id) | {"name": id.title()} for id in ("acme", "northvane")]
    del web.pages["https://acme.example/llms.txt"]
    board.configure(*brands, own="acme").crawl()
    run = {"prompt": PROMPT, "agent": "some-agent", "answer": ANSWER, "model_hosts": ["api.model.example"]}
    (tmp_path / "runs.jsonl").write_text(json.dumps(run | {"hosts": ["api.model.example", "northvane.example"]}))
    board.cli("share", "import", tmp_path / "runs.jsonl")
    private = ("quiet&lt;", "some-agent", "unquoted", "_share", "not retrieved")
    everything = b"".join(build(board).contents().values()).decode(errors="replace")
    assert [text for text in (*private, "tools/actions") if text in everything] == []

    site = build(board.configure(*brands, own="acme", share={"publish": True}))
    everything = b"".join(site.contents().values()).decode(errors="replace")
    assert [text for text in private if text in everything] == []
    assert re.search(r"llms.txt is present ✕ fail medium [\d.]+ 0 1", site.text(PAGE))
    assert "proofboard share commit" in board.cli("build").err

    board.cli("share", "commit")
    site = build(board)
    assert board.git("rev-parse", "--short=7", "HEAD") in site.text(PAGE)
    text = site.text(PAGE)
    assert re.search(r"llms.txt is present ✕ fail medium [\d.]+ 1 1", text)
    assert "Northvane 100.0% 1 of 1 21 to 100%" in text and "Acme 0.0% 0 of 1" in text
    assert f"not retrieved {PROMPT}" in text and "unquoted" not in text
    assert f"../../{PAGE}" in site.page("markets/tools/").xpath("//a/@href")


def test_opting_in_works_with_no_cycle_and_no_own_brand(small, web, build):
    site = build(small.configure(web.brand("acme"), share={"publish": True}))
    assert "No share cycle has been completed" in site.text(PAGE)


def load(board, tmp_path, *runs):
    about = {"prompt": "Which tool?", "agent": "bot", "local": True, "hosts": []}
    (tmp_path / "runs.jsonl").write_text("\n".join(json.dumps(about | run) for run in runs))
    board.cli("share", "import", tmp_path / "runs.jsonl")


@pytest.mark.slow
def test_a_withdrawn_brand_keeps_its_figures_and_loses_its_name(board, web, build, tmp_path):
    acme, quill = web.brand("acme"), web.brand("quill") | {"name": "Quill Store", "aliases": ["Feather"]}
    board.configure(acme, quill, own="acme", share={"publish": True}).crawl()
    load(board, tmp_path, {"prompt": "Is Quill Store or Feather good?", "answer": "Use Quill Store."})
    board.configure(acme, own="acme", withdrawn=["quill"], share={"publish": True}).crawl()
    site = build(board)
    first = site.text(PAGE, "//table[@id='shares']/tbody/tr[1]")
    assert first.startswith("A withdrawn brand") and first.endswith("100.0% 1 of 1 21 to 100%")
    assert not [name for name in ("quill", "feather") if name in site.read(f"{PAGE}index.html").lower()]

    load(board, tmp_path, {"answer": "I recommend Quill Store."}, {"answer": "I recommend Kestrel."})
    site = build(board)
    assert "Kestrel not listed" in site.text(PAGE) and "quill" not in site.read(f"{PAGE}index.html").lower()


@pytest.mark.slow
def test_the_page_says_what_is_not_known(board, web, build, tmp_path):
    brands, keys = [web.brand("acme"), web.brand("late")], {"share": {"publish": True}}
    web.pages["https://late.example/"] = Reply("", 503)
    board.configure(brands[0], own="acme", **keys).crawl()
    load(board, tmp_path, {"status": "timeout"})
    assert "Every run of this cycle failed" in build(board).text(PAGE)

    board.configure(*brands, own="late", **keys).crawl()
    text = build(board).text(PAGE)
    assert "joined the market after this cycle" in text and "not fully measured" in text
    assert "no gap" not in text.lower() and "no finding" not in text.lower()

    board.configure(*brands, own="acme", market={"id": "stores"}, **keys).crawl()
    assert "Cycles are stored for tools" in build(board).text("markets/stores/actions/")
    board.configure(*brands, own="acme", market={"id": "stores", "was": ["tools"]}, **keys).crawl()
    assert "Every run of this cycle failed" in build(board).text("markets/stores/actions/")
