"""What answers mean for a whole site: soft 404s, challenges, and pages past the size limit."""

import pytest

from proofboard.auditing.audit import Audit
from proofboard.checks.core.rubric import Sampling
from proofboard.checks.core.runner import judge
from proofboard.checks.method.catalog import Catalog
from proofboard.checks.rubrics.registry import RubricRegistry
from proofboard.checks.scoring.brand_score import score_brand
from proofboard.evidence.answers.soft_404 import PROBE_PATH, neighbours
from support.recorded import DOCS, HOME, Reply, record, verdict
from support.sample_pages import CHALLENGE, PROSE, SHELL, barring, page, sound_page

CHECKLIST = RubricRegistry().get("checklist")
LIMIT = 2 * 1024 * 1024


def scored(answers, **brand):
    site = record(answers, [CHECKLIST], **brand)
    verdicts = judge(site, CHECKLIST)
    return score_brand("acme", "Acme", site.home.outcome, CHECKLIST, verdicts), verdicts


def llms_txt(*paths):
    return {"/": page(), "/llms.txt": "# Acme\n## Docs\n" + "".join(f"- [A](/{path})\n" for path in paths)}


@pytest.mark.parametrize(
    ("path", "folders", "ending"),
    [
        ("a", ["", "", ""], ""),
        ("docs/a/b/", ["/docs", "/docs/a", ""], ""),
        ("en/v2/a/b.html.md?c=d.txt", ["/en/v2", "/en/v2/a", ""], ".md"),
    ],
)
def test_a_made_up_url_is_of_the_same_sort(path, folders, ending):
    assert neighbours(HOME + path) == tuple(HOME[:-1] + folder + PROBE_PATH + ending for folder in folders)


@pytest.mark.parametrize(("make", "probes"), [(lambda url: page(f"{PROSE}{url[-1]}"), 1), (sound_page, 0)])
def test_pages_that_look_real_share_one_made_up_url_or_need_none(make, probes):
    paths = [f"docs/{name}/{name}" for name in "abcde"]
    answers = llms_txt(*paths) | {
        f"/{path}": make(HOME + path).replace("Acme", f"Part {path[-1] * 3}") for path in paths
    }
    asked = [request.url for request in record(answers, [CHECKLIST]).documents]
    assert sum(PROBE_PATH in url and "/docs/" in url for url in asked) == probes


def test_a_long_page_that_a_section_gives_for_every_url_is_absent():
    index = page(f"<h1>All guides</h1>{PROSE}")
    found = verdict(
        "llms-txt-links-resolve", llms_txt("guides/a") | {"/guides/a": index, f"/guides{PROBE_PATH}": index}
    )
    assert (found.outcome, found.observed["catch_all"]) == ("dead_link", True)


def test_a_page_about_404s_exists():
    answers = llms_txt("errors/404") | {"/errors/404": page("<h1>404 Not Found</h1>The key is unknown.")}
    assert verdict("llms-txt-links-resolve", answers).outcome == "resolves"


def test_the_verdict_on_links_says_how_many_of_how_many():
    found = verdict("llms-txt-links-resolve", llms_txt(*(f"{n}.md" for n in range(1200))))
    assert (
        Catalog.installed()
        .describe("llms-txt-links-resolve", found)
        .startswith("We tried 5 of the 1,200 links in llms.txt, and found 5 broken.")
    )


def test_vercels_and_cloudflares_challenges_get_the_same_verdicts():
    cloudflare = Reply(CHALLENGE.body, 403, {"cf-mitigated": "challenge"})
    vercel = Reply(
        page("Checking", "<title>Vercel Security Checkpoint</title>"), 429, {"x-vercel-mitigated": "challenge"}
    )
    one, other = (scored({"*": reply}, docs=DOCS) for reply in (cloudflare, vercel))
    assert one[0] == other[0]
    assert one[1]["site-reachable"].status == "fail"


def test_a_challenge_of_no_vendor_leaves_the_brand_unranked():
    brand_score, verdicts = scored({"*": page("Un momento.<script>resolver()</script>")})
    assert (brand_score.unranked, verdicts["page-title"].outcome) == ("home_unread", "challenge")


POOR = "<!doctype html><html><head></head><body><p>Welcome.</p>"


@pytest.mark.parametrize(
    ("start", "end", "padding"),
    [
        (POOR, "</body></html>", "<!--"),
        (POOR + "</body></html>", "", "<!--"),
        (POOR, "</body></html>", "<script>"),
        (POOR, "</body></html>", '<div style="display:none"><!--'),
        (SHELL, "", "<!--"),
    ],
    ids=["comment", "after the end", "script", "hidden", "shell"],
)
def test_padding_past_the_size_limit_raises_no_score(start, end, padding):
    plain = scored({HOME: start + end, DOCS: start + end}, docs=DOCS)[0]
    cut = Reply((start + padding).ljust(LIMIT, "x"), cut=True)
    assert scored({HOME: cut, DOCS: cut}, docs=DOCS)[0].score == plain.score


def test_a_page_whose_content_may_follow_the_size_limit_is_not_failed():
    cut = Reply("<html><head></head><body><nav>Menu</nav><script>".ljust(LIMIT, "x"), cut=True)
    assert {verdict(check, {HOME: cut}).outcome for check in ("page-single-h1", "page-static-text")} == {"partly_read"}


@pytest.mark.parametrize(("text", "outcome"), [("Rien ici.", "unconfirmed"), ("# Acme\n[a](/a) [b](/b)", "present")])
def test_keeping_the_made_up_url_from_us_passes_no_error_page(text, outcome):
    answers = {"/": page(), "/robots.txt": barring("*", path="/proofboard-"), "/llms.txt": text}
    assert verdict("llms-txt-present", answers).outcome == outcome


@pytest.mark.parametrize(("size", "tried"), [(10, 5), (12, 12), (10**6, 30)])
def test_a_wider_sample_tries_more_links(size, tried):
    rubric = Audit("acme.example", rubric_id="checklist", sampling=Sampling(size=size)).rubric
    site = record(llms_txt(*(f"{n}.md" for n in range(30))), [rubric])
    assert judge(site, rubric)["llms-txt-links-resolve"].observed["tried"] == tried
