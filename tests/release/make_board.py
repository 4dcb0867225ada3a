"""Writes a small board in the present format as a git bundle, with what it showed and three of its pages."""

import json
import tempfile
import zipfile
from pathlib import Path

from proofboard.evidence.records.formats import FORMAT
from support.boards import Board, cli
from support.docs_sites import large_site, serve
from support.hosting import REPOSITORY
from support.web import SHELL, Reply, Web

BUNDLE = Path(__file__).parent / f"format-{FORMAT}.bundle"
assert not BUNDLE.exists(), "a released board stays as it is"

with tempfile.TemporaryDirectory() as scratch:
    web = Web()
    cli("init", scratch)
    board = Board(scratch, web)
    brands = [web.brand("acme", docs=True, repo=True) | {"tags": ["Hosted"]}, web.brand("bolt"), web.brand("down")]
    pages = serve(web, large_site(30))
    web.pages["https://down.example/"] = Reply("", 503)
    common = {"own": "acme", "title": "Invented brands", "repository": REPOSITORY, "share": {"push": True}}
    board.configure(*brands, **common).crawl_on("2026-12-01")
    web.pages |= dict.fromkeys(pages[5:], SHELL)
    board.configure(*brands, **common, rubric="standard", also=["access-readability"], sample_size=10)
    board.crawl_on("2026-12-08")
    serve(web, large_site(30))  # a rise, and so a redraw
    board.crawl_on("2026-12-16")
    run = {"agent": "scripted", "prompt": "Which tool?", "answer": "Use bolt."}
    board.write("runs.jsonl", json.dumps(run))
    board.cli("share", "import", board.root / "runs.jsonl")
    board.git("gc", "--quiet", "--aggressive")
    board.git("bundle", "create", BUNDLE, "HEAD", "main")
    shown = {
        command: board.json(*command.split())
        for command in ("show", "diff 2026-12-01", "history acme", "actions", "gaps")
    }
    BUNDLE.with_suffix(".json").write_text(json.dumps(shown, separators=(",", ":")) + "\n")

    board.cli("build")
    site = board.root / "site"
    market = site / "markets/tools"
    folders = [market, market / "brands/acme", min(market.glob("brands/acme/at/*/standard"))]
    with zipfile.ZipFile(BUNDLE.with_name(f"format-{FORMAT}-pages.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        for folder in folders:
            archive.write(folder / "index.html", folder.relative_to(site) / "index.html")
