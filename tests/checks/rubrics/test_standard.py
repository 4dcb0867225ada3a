"""The default rubric on whole invented sites. `make validity` holds it to the same bounds on real ones."""

import os
import random
from dataclasses import replace
from math import prod

import pytest

from proofboard.checks.core.rubric import Sampling
from proofboard.checks.rubrics.registry import RubricRegistry
from proofboard.checks.scoring import arithmetic
from proofboard.evidence.records.fetch import ErrorCause
from proofboard.reports.scores.scorecard import Scorecard
from support.docs_sites import LOGIN, docs_page, docs_site, menu, page_urls, scored, standard
from support.recorded import DOCS, HOME, Reply, requests_sent
from support.sample_pages import CHALLENGE, EVERY_SURFACE, PLAIN_SITE, SHELL, as_markdown, barring, meta, page

PAGES = page_urls()
ROBOTS = f"{DOCS}robots.txt"
BIG_MENU = menu(f"{DOCS}reference/a-long-name-of-a-page-{n}?from=menu" for n in range(2600))
NO_COPIES = {f"{url}.md": Reply("", 404) for url in (f"{DOCS}index", *PAGES)}
GONE = Reply("Not found", 404)
ROUNDS = int(os.environ.get("PROOFBOARD_ROUNDS", "6"))
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, ROUNDS))]


def spoiled(answer, pages=PAGES):
    return docs_site() | NO_COPIES | dict.fromkeys(pages, answer)


def test_sound_docs_score_high_with_or_without_the_optional_files():
    furnished, plain = scored(docs_site()), scored(docs_site(furnished=False))
    assert furnished.score == plain.score >= 95
    assert furnished.results == plain.results == ["read"] * 13
    assert (plain.row.reach, plain.ceiling, plain.row.coverage) == (100, plain.score, 100)


@pytest.mark.parametrize(
    ("answers", "most", "result"),
    [
        (spoiled(SHELL, PAGES[::2]), 85, "shell"),
        (docs_site() | {ROBOTS: barring("Claude-User")}, 75, "barred"),
        (docs_site() | {ROBOTS: barring("OAI-SearchBot", "Claude-SearchBot", "PerplexityBot")}, 25, "barred"),
        (docs_site(head=meta("robots", "noindex")), 50, "noindex"),
        (spoiled(SHELL), 10, "shell"),
        (spoiled(GONE), 10, "dead"),
        (spoiled(Reply(docs_site()[HOME], via=(HOME,))), 10, "dead"),
        (spoiled(page("<h1>Page not found</h1>")), 10, "dead"),
        (spoiled(LOGIN), 10, "login"),
        (spoiled(Reply("", 401)), 10, "login"),
        (spoiled(SHELL, [DOCS, *PAGES]), 0, "shell"),
        (spoiled(LOGIN, [DOCS, *PAGES]), 0, "login"),
        (docs_site() | dict.fromkeys(PAGES, SHELL), 55, "copy_only"),
        (docs_site() | {url: page(f"<h1>Coming soon</h1><p>{url}</p>") for url in (DOCS, *PAGES)}, 35, "read"),
    ],
)
def test_a_site_that_we_saw_fail_scores_low_and_keeps_its_rank(answers, most, result):
    found = scored(answers)
    assert found.score <= found.ceiling <= most and not found.row.unranked
    assert result in found.results and "unseen" not in found.results


def test_content_after_a_huge_menu_is_half_lost_unless_markdown_comes_on_request():
    answers = docs_site(furnished=False) | {DOCS: docs_page("Welcome", BIG_MENU, sentences=30)}
    only = replace(standard(), sampling=Sampling(pages=(DOCS,)))
    assert (scored(answers, only).row.reach, scored(answers, only).results) == (50, ["cut"])
    text = "# Welcome\n\n" + "".join(f"Paragraph {n} says how to store and find a vector.\n\n" for n in range(50))
    assert scored(answers | {f"tool {DOCS}": as_markdown(text)}, only).row.reach == 100


def test_markdown_files_behind_an_app_that_routes_in_the_browser_earn_half():
    found = scored(docs_site() | dict.fromkeys(PAGES, GONE) | {DOCS: SHELL, f"{HOME}sitemap.xml": GONE})
    assert 40 < found.row.reach < 50 and found.results == ["shell", *["copy_only"] * 12]


def test_a_parked_domain_scores_nothing():
    parked = page(
        f"<h1>acme.example</h1><p>This domain may be for sale.</p>{'<p>Related searches and offers</p>' * 30}"
    )
    assert scored({"*": parked}, docs=None).score == 0


def test_blocking_training_crawlers_costs_nothing():
    rules = barring("GPTBot", "ClaudeBot", "Google-Extended", "CCBot")
    assert scored(docs_site() | {ROBOTS: rules, "/robots.txt": rules}).score == scored(docs_site()).score


def test_a_withheld_page_earns_nothing_raises_the_ceiling_and_fails_no_check():
    sound = scored(docs_site())
    hidden = list(sound.sample.pages)[-2:]
    found = scored(docs_site() | dict.fromkeys(hidden, Reply("", 503)))
    assert (
        found.row.reach == round(100 * 11 * 6 / (11 * 6 + 2 * 15), 1)
        and found.score < 70
        and found.ceiling == sound.score
    )
    assert [url for url, one in found.pages.items() if one.result == "unseen"] == hidden
    assert [check for check in standard().stages if found.verdicts[check].status != "pass"] == []


def test_withholding_most_pages_takes_the_rank_away():
    found = scored(docs_site() | {ROBOTS: barring("ProofboardBot", path="/guide")})
    assert (found.row.unranked, found.score) == ("low_coverage", None)


def test_a_page_that_our_own_network_lost_leaves_the_denominator():
    sound = scored(docs_site())
    found = scored(docs_site() | {list(sound.sample.pages)[-1]: ErrorCause.NETWORK_DOWN})
    assert found.row.reach == 100 and len(found.pages) == 12


def test_checks_that_build_on_a_missing_file_stay_in_the_denominator():
    without = scored(docs_site(), packages=["pypi:acme"])
    assert without.verdicts["package-links-docs"].status == "not_measured"
    assert without.row.groups["ways-in"] == 80


@pytest.mark.parametrize("furnished", [True, False])
def test_a_small_site_takes_few_requests(furnished):
    assert requests_sent(scored(PLAIN_SITE | docs_site(furnished=furnished), **EVERY_SURFACE).site) <= 58


def test_it_reports_every_check_of_its_first_version():
    assert RubricRegistry().get("checklist").by_check.keys() <= standard().by_check.keys()


FAILURES = [SHELL, GONE, LOGIN, docs_page("hidden", head=meta("robots", "noindex"))]
WITHHELD = [
    CHALLENGE,
    Reply("No", 403),
    Reply("", 429),
    Reply("", 503),
    ErrorCause.TIMEOUT,
    ErrorCause.BUDGET_EXHAUSTED,
]


def damaged_site(rng):
    sound = PLAIN_SITE | docs_site(furnished=rng.random() < 0.7)
    urls = [url for url in sound if url.startswith(DOCS) and url != DOCS]
    broken = {url: rng.choice(FAILURES) if url in PAGES else GONE for url in rng.sample(urls, rng.randint(1, 8))}
    return sound, broken


def exact_score(found, rubric):
    """Also of a brand that is unranked."""
    return arithmetic.value(rubric.scores[0], arithmetic.terms(rubric, rubric.scores[0], found.verdicts).values()) or 0


def pinned(found):
    return replace(standard(), sampling=Sampling(pages=tuple(found.sample.pages)))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_stages_multiply_to_the_mean_credit_and_a_repair_never_lowers_the_score(seed):
    rng = random.Random(seed)
    sound, broken = damaged_site(rng)
    before = scored(sound | broken, **EVERY_SURFACE)
    pages = before.pages.values()
    shares = (before.verdicts[check].share for check in standard().stages)
    assert prod(share for share in shares if share is not None) == sum(p.credit * p.weight for p in pages) / sum(
        p.weight for p in pages
    )
    rubric = pinned(before)
    for url in broken:
        after = scored(sound | broken | {url: sound[url]}, rubric, **EVERY_SURFACE)
        assert exact_score(after, rubric) >= exact_score(before, rubric), url


@pytest.mark.parametrize("seed", SEEDS)
def test_withholding_any_url_by_any_means_never_raises_the_score(seed):
    rng = random.Random(seed)
    sound, broken = damaged_site(rng)
    before = scored(sound | broken, **EVERY_SURFACE)
    rubric = pinned(before)
    for request in [request for request in before.site.documents if ".example/" in request.url]:
        origin, path = request.url.split(".example", 1)
        by_robots = {f"{origin}.example/robots.txt": barring("ProofboardBot", path=f"{path}$")}
        hidden = rng.choice([by_robots, *({request.key: means} for means in WITHHELD)])
        after = scored(sound | broken | hidden, rubric, **EVERY_SURFACE)
        assert exact_score(after, rubric) <= exact_score(before, rubric), hidden


def test_the_points_at_stake_for_a_missing_file_include_the_checks_that_need_it():
    found = scored(docs_site(), packages=["pypi:acme"])
    card = Scorecard(found.row, standard(), None, found.verdicts, None, None)
    assert card.stake("package-published") == {"overall": round(scored(docs_site()).score - found.score, 1)}
