"""Edit any one field of a record, a manifest or the method. If a score, a rank or a date moves, someone can tell.

PROOFBOARD_FORGERIES sets how many edits are tried, and PROOFBOARD_SEED which.
"""

import json
import os
import random
import re
from collections import Counter, defaultdict
from datetime import datetime, timedelta

import pytest

from proofboard.evidence.records import formats
from support.forging import RECORD, commit, edit, forge, load, rescore, start_new_crawl
from support.web import SHELL, Reply, page

EDITS = int(os.environ.get("PROOFBOARD_FORGERIES", 60))
SEED = int(os.environ.get("PROOFBOARD_SEED", 1))
DELETE = object()
TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:]{8}Z")
ERRORS = [{"cause": cause, "detail": ""} for cause in ("timeout", "service_off", "network_down", "budget_exhausted")]
SHIFTS = (-3, -1, 0.002, 2)
# Values that would serve a forger, by key. Other values come from elsewhere in the same file.
TEMPTING = {
    "degraded": [["llms-full-present"], ["reach-readable"]],
    "error": ERRORS,
    "status": [200, 404, 410, 403, 503, "under-review"],
    "kind": ["bridge", "recheck"],
    "docs": ["https://acme.example/about"],
    "previous": [["sitemap https://docs.bolt.example/quickstart"]],
    "sample_seed": ["picked"],
}
MAJOR_ROLES = ("home", "docs", "sample", "sitemap", "pypi")
# What docs/trust.md names under "What a publisher can still fake", as far as one field can do it.
UNCATCHABLE = re.compile(r"fetches\.(held\.attempt\.)?time$")


def serve_docs(web, id, pages):
    docs = f"https://docs.{id}.example"
    urls = [f"{docs}/guide-{n}" for n in range(pages)]
    web.pages |= {url: page(url, f"<p>{f'Chapter {n} has words of its own. ' * 12}</p>") for n, url in enumerate(urls)}
    entries = "".join(f"<url><loc>{url}</loc></url>" for url in urls)
    sitemap = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</urlset>'
    web.pages[f"{docs}/sitemap.xml"] = Reply(sitemap, headers={"Content-Type": "application/xml"})
    return docs


@pytest.fixture
def eventful(board, web):
    """A board with a held answer, a kept sample, an unseen page, a rename, a status and a withdrawal."""
    acme, bolt = web.brand("acme", docs=True, packages=["pypi"]), web.brand("bolt", docs=True)
    crow, dune = web.brand("crow"), web.brand("dune")
    own_docs, rival_docs = serve_docs(web, "acme", 3), serve_docs(web, "bolt", 8)
    web.pages[f"{own_docs}/guide-0"] = SHELL
    web.pages[f"{own_docs}/guide-1"] = Reply("Forbidden", 403)
    del web.pages["https://acme.example/llms-full.txt"]
    common = {"own": "acme", "rubric": "standard", "sample_seed": "first"}
    board.configure(acme, bolt, crow, dune, **common).crawl_on("2026-03-01")
    web.pages[f"{own_docs}/guide-2"] = Reply("", 503)
    web.pages[f"{rival_docs}/sitemap.xml"] = Reply("Forbidden", 403)
    note = {"date": "2026-03-09", "by": "publisher", "text": "It has left this market."}
    corvid = crow | {"id": "corvid", "was": ["crow"], "status": "excluded", "notes": [note]}
    board.configure(acme, bolt, corvid, withdrawn=["dune"], **common).crawl_on("2026-03-09", brands=["acme", "bolt"])
    rows = board.brands()
    assert any(fetch.get("held") for fetch in board.fetches("acme").values())
    assert load(board, "evidence/bolt/manifest.json")["draw"]["previous"]
    assert rows["acme"]["ceilings"]["overall"] > rows["acme"]["scores"]["overall"]
    assert rows["corvid"]["unranked"] == "excluded" and "dune" not in rows
    return board


def fields(data, path=()):
    """The path of every value in a JSON document."""
    items = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for key, value in items:
        yield (*path, key), value
        yield from fields(value, (*path, key))


def kind_of(path):
    return ".".join(step for step in path if isinstance(step, str))


def other_values(rng, path, value, siblings):
    yield from (DELETE, None, *TEMPTING.get(path[-1], ()), rng.choice(siblings))
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int | float):
        yield from (0, value + 1, value * 10)
    elif isinstance(value, str) and TIME.fullmatch(value):
        yield from (formats.stamp(datetime.fromisoformat(value) + timedelta(days=days)) for days in SHIFTS)
    elif isinstance(value, str):
        yield f"{value}x"
    elif isinstance(value, list):
        yield from ([], value[::-1])


def draw_edits(board, rng):
    """Edits without end, taking each kind of field in turn so that rare ones are not drowned by headers."""
    names = [RECORD, "method/method.json", "method/rubrics/standard.json"]
    by_kind = defaultdict(list)
    for name in (*names, *(f"evidence/{brand}/manifest.json" for brand in load(board, RECORD)["visits"])):
        for path, value in fields(data := load(board, name)):
            # Most fetches are probes and absent files, where an edit seldom moves a score.
            is_minor = path[0] == "fetches" and path[1:] and data["fetches"][path[1]]["role"] not in MAJOR_ROLES
            if path[0] not in ("about", "format") and not (is_minor and rng.random() < 0.9):
                by_kind[name.rpartition("/")[2], kind_of(path), isinstance(path[-1], int)].append((name, path, value))
    # Only the live check can tell that a status is untrue, so these come round far more often.
    kinds = [*sorted(by_kind), *[("manifest.json", "fetches.status", False)] * (len(by_kind) // 4)]
    while True:
        for kind in rng.sample(kinds, len(kinds)):
            name, path, value = rng.choice(by_kind[kind])
            siblings = [other for _, _, other in by_kind[kind]]
            yield name, path, rng.choice([one for one in other_values(rng, path, value, siblings) if one != value])


def assign(data, path, value):
    for step in path[:-1]:
        data = data[step]
    if value is DELETE:
        del data[path[-1]]
    else:
        data[path[-1]] = value


def shown(board):
    """The scores, ranks and dates that the site takes from the files in the work tree."""
    record = load(board, RECORD)
    found = {"time": record["time"], "visits": {id: visit["crawled_at"] for id, visit in record["visits"].items()}}
    for market in record["markets"]:
        rows = load(board, f"reports/{market['id']}.json")["rubrics"][market["rubrics"][0]]["brands"]
        found["rows"] = [[row[key] for key in ("id", "rank", "scores", "ceilings")] for row in rows]
    for brand in record["visits"]:
        manifest = load(board, f"evidence/{brand}/manifest.json")
        found[brand] = manifest["crawled_at"], {fetch["time"] for fetch in manifest["fetches"]}
    return found


def who_can_tell(board, web, name, path):
    if board.cli("reproduce", code=None).code:
        return "offline"
    brand = ["--brand", name.split("/")[1]] if name.endswith("manifest.json") else []
    live = board.json("verify", "--live", "--delay", 0, "--route", f"*={web.origin}", *brand, code=None)
    if not live["ok"]:
        return "live"
    refusing = {fetch["url"] for fetch in live["fetches"] if fetch["result"] == "unreachable"}
    if brand and path[0] == "fetches" and path[1:] and load(board, name)["fetches"][path[1]]["url"] in refusing:
        return "uncatchable"  # as docs/trust.md says of a URL that refuses the reader
    if name == RECORD and "editorial" in path:
        board.cli("build")
        is_excluded = board.brands()["corvid"]["unranked"] == "excluded"
        assert ("excluded" in (board.root / "site/markets/tools/index.html").read_text().lower()) == is_excluded
        return "the publisher's own act"
    return "uncatchable" if UNCATCHABLE.search(kind_of(path)) else None


@pytest.mark.slow
def test_every_edit_that_moves_a_score_a_rank_or_a_date_can_be_told(eventful, web):
    board, rng, outcomes, missed = eventful, random.Random(SEED), Counter(), []
    honest, before = board.git("rev-parse", "HEAD"), shown(board)
    assert who_can_tell(board, web, RECORD, ()) is None, "the honest board must pass"
    for _, (name, path, value) in zip(range(EDITS), draw_edits(board, rng), strict=False):
        for amend in (True, False):
            board.git("reset", "--quiet", "--hard", honest)
            board.git("clean", "--quiet", "--force", "-d", "evidence", "reports")
            if not amend:
                start_new_crawl(board)
            try:
                edit(board, name, lambda data: assign(data, path, value))  # noqa: B023
                rescore(board)
                moved = shown(board) != before
            except Exception:  # no reports can be made from it, so there is nothing to publish
                moved = False
            if not moved:
                outcomes["moved nothing"] += 1
                break
            commit(board, amend=amend, date=None if amend else before["time"])
            outcomes[told := who_can_tell(board, web, name, path)] += 1
            if not told:
                missed.append((name, path, "deleted" if value is DELETE else json.dumps(value)[:200], amend))
    print(dict(outcomes))
    assert not missed
    assert outcomes["offline"] and (outcomes["live"] or EDITS < 300)


def fetch_of(data, ending):
    return next(fetch for fetch in data["fetches"] if fetch["url"].endswith(ending) and fetch["variant"] == "tool")


@pytest.mark.slow
def test_a_held_answer_a_sample_and_an_invented_failure_are_each_caught_for_their_own_reason(eventful, web):
    board, honest = eventful, eventful.git("rev-parse", "HEAD")
    acme, bolt = "evidence/acme/manifest.json", "evidence/bolt/manifest.json"
    for name, change, expected in (
        (acme, lambda data: fetch_of(data, "guide-2").update(headers=[]), "the one that the previous visit got"),
        (acme, lambda data: fetch_of(data, "guide-2")["held"]["attempt"].update(status=404), "no passing fault"),
        (acme, lambda data: fetch_of(data, "guide-2")["held"].update(grace_days=0), "within its grace period"),
        (acme, lambda data: fetch_of(data, "guide-2").pop("held"), "/guide-2: stored 2026-03-01T06:00:00Z"),
        (bolt, lambda data: data["draw"]["previous"].pop(), "the draw's previous"),
        ("method/rubrics/standard.json", lambda data: data.update(sample_seed="picked"), "the sample seed"),
        (RECORD, lambda data: data["markets"][0]["editorial"]["corvid"].pop("notes"), "a note that gives the reason"),
    ):
        board.git("reset", "--quiet", "--hard", honest)
        forge(board, name, change, amend=True)
        assert expected in board.cli("reproduce", code=1).out
    board.git("reset", "--quiet", "--hard", honest)
    before = board.brands()["bolt"]["scores"]
    forge(board, bolt, lambda data: fetch_of(data, "guide-0").update(status=403), amend=True)
    assert board.brands()["bolt"]["scores"] != before
    board.cli("reproduce")
    live = board.json("verify", "--live", "--brand", "bolt", "--delay", 0, "--route", f"*={web.origin}", code=1)
    assert "reach-delivered" in {one["check"] for one in live["newly_measurable"]}
