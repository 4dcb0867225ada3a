"""Which of the own brand's pages agents read, by their transcripts, and what the last crawl says of each."""

from collections import defaultdict
from dataclasses import dataclass

from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.records import urls
from proofboard.evidence.records.fetch import PLAIN, Fetch
from proofboard.evidence.records.urls import page_key
from proofboard.reports.scores.funnel import PageRow
from proofboard.reports.scores.scorecard import Scorecard
from proofboard.reports.share.attribution.brands import BrandMatcher
from proofboard.reports.share.shares import ShareTable

NOT_CRAWLED = "not_crawled"


@dataclass(frozen=True)
class OwnPage:
    """One page, with the number of runs that met it in each way."""

    url: str
    fetched: int
    failed: int
    """The agent asked for it, and it did not come."""
    in_results: int
    agents: tuple[str, ...]
    crawl: str
    """A sampled page's result on the scorecard. For another: `answered`, `shell`, `dead`, `unseen` or `not_crawled`."""
    crawl_summary: str


def own_pages(table: ShareTable, card: Scorecard | None) -> list[OwnPage]:
    """The own brand's pages that agents met, the most fetched first. `card` is its scorecard, if it has one."""
    matcher = BrandMatcher(table.cycle)
    addresses: dict[str, str] = {}
    runs: dict[tuple[str, str], set[str]] = defaultdict(set)
    agents: dict[str, set[str]] = defaultdict(set)
    for one in table.runs:
        transcript = one.run.transcript
        if not one.attribution or not transcript:
            continue
        met = [(fetch.url, "failed" if fetch.ok is False else "fetched") for fetch in transcript.fetches]
        met += [(url, "in_results") for search in transcript.searches for url in search.results or ()]
        for written, how in met:
            url = urls.normalize(written)
            if url and table.own and matcher.brand_of_url(url) == table.own:
                key = page_key(url)
                addresses.setdefault(key, url)
                runs[key, how].add(one.path)
                agents[key].add(one.run.agent)
    crawled = _crawled(card, set(addresses)) if card and addresses else {}
    missing = NOT_CRAWLED, "The crawl did not read this page." if card else "The brand has not been crawled yet."
    pages = [
        OwnPage(
            url,
            len(runs[key, "fetched"]),
            len(runs[key, "failed"]),
            len(runs[key, "in_results"]),
            tuple(sorted(agents[key])),
            *crawled.get(key, missing),
        )
        for key, url in addresses.items()
    ]
    return sorted(pages, key=lambda page: (-page.fetched - page.failed, -page.in_results, page.url))


def _crawled(card: Scorecard, wanted: set[str]) -> dict[str, tuple[str, str]]:
    evidence = BrandEvidence.stored(card.manifest, card.read)
    found: dict[str, tuple[str, str]] = {}
    fetches = [fetch for fetch in card.manifest.fetches if fetch.request.variant == PLAIN]
    sampled = {page_key(page.url): (page.result, _without_url(page)) for page in card.pages}
    for fetch in fetches:
        keys = {page_key(fetch.request.url), page_key(fetch.final_url)}
        for key in keys & wanted:
            in_sample = next((sampled[one] for one in sorted(keys) if one in sampled), None)
            found[key] = in_sample or found.get(key) or _outside_the_sample(evidence, fetch)
    return found | sampled


def _without_url(page: PageRow) -> str:
    return f"It{page.summary.removeprefix(page.url)}" if page.summary.startswith(f"{page.url} ") else page.summary


def _outside_the_sample(evidence: BrandEvidence, fetch: Fetch) -> tuple[str, str]:
    answer = evidence.raw_response(fetch.request)
    if answer.reason:
        return "unseen", f"Our crawler could not see it ({answer.outcome.replace('_', ' ')})."
    if answer.is_absent:
        return "dead", f"It does not exist ({fetch.status or answer.outcome.replace('_', ' ')})."
    if answer.doc.is_html and answer.doc.shell_sign:
        return "shell", "It has no content without JavaScript."
    return "answered", f"It answered {fetch.status}. It is not in the scored sample."
