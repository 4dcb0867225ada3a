"""Small sites that were reduced from public bug reports, audited over HTTP. They lie beside the corpus."""

import json
import re

import pytest

from support.boards import cli
from support.web import Reply

pytestmark = pytest.mark.corpus


def serving(file):
    def reply(request):
        accept = request.headers.get("Accept", "")
        chosen = next((other for kind, other in file.get("when_accept", {}).items() if kind in accept), file)
        return Reply(chosen["body"], chosen["status"], chosen["headers"])

    return reply


def sample_faults(report, right):
    pages = {page["url"]: page["result"] for page in report["pages"]}
    for pattern, results in right.get("results", {}).items():
        found = {result for url, result in pages.items() if re.search(pattern, url)}
        if not found or not found <= set(results):
            yield pattern, found
    for pattern, least in right.get("has", {}).items():
        if sum(bool(re.search(pattern, url)) for url in pages) < least:
            yield "too few", pattern
    yield from (("has", url) for pattern in right.get("lacks", ()) for url in pages if re.search(pattern, url))
    low, high = right.get("reach", (0, 100))
    if "reach" in right and not low <= (-1 if report["reach"] is None else report["reach"]) <= high:
        yield "reach", report["reach"]
    if "origin" in right and right["origin"] != report["sample"]["origin"]:
        yield "origin", report["sample"]["origin"]


@pytest.mark.parametrize("name", ["verdicts.json", "samples.json"])
def test_each_reported_site_gets_the_right_verdicts_and_sample(name, corpus, web):
    path = corpus.parent / "cases" / name
    if not path.exists():
        pytest.skip(f"no cases at {path}")
    sites, wrong = json.loads(path.read_text()), {}
    for site in sites:
        web.pages = {url: serving(file) for url, file in site["files"].items()}
        done = cli("audit", *site["audit_args"], "--route", f"*={web.origin}", "--delay", 0, "--json", code=None)
        report = json.loads(done.out)
        found = {check["id"]: check["status"] for check in report["checks"]}
        wrong |= {(site["name"], id): found[id] for id, right in site["expect"].items() if found[id] not in right}
        if faults := list(sample_faults(report, site.get("expect_sample", {}))):
            wrong[site["name"], "sample"] = faults
    assert sites and wrong == {}
    assert web.asked("http://localhost") == []
