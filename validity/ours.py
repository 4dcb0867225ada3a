"""Proofboard's own audit of a site: the real crawler over HTTP, with the site routed to loopback."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from proofboard.auditing.audit import assess_once
from proofboard.checks.core.rubric import Sampling
from proofboard.checks.rubrics.registry import RubricRegistry
from proofboard.config import to_brand
from proofboard.config.crawl import usual_budget
from proofboard.config.model import BrandEntry
from proofboard.crawler.routes import Routes
from proofboard.crawler.settings import Settings
from validity.generators import SITE_URL
from validity.server import serving
from validity.sites import Site

ALL_PAGES = Sampling(size=5000)
DEFAULT_SAMPLE = Sampling()


@dataclass(frozen=True)
class Result:
    card: dict[str, Any]
    """As `audit --json` prints it."""
    requests: int

    @property
    def score(self) -> float | None:
        score: float | None = self.card["scores"]["overall"]
        return score

    @property
    def interval(self) -> tuple[float, float]:
        """A site with no score counts as the lowest."""
        low, high = self.card["intervals"].get("overall", (0, 0))
        return low, high

    @property
    def reach(self) -> float:
        return float(self.card["reach"] or 0)

    @property
    def pages(self) -> dict[str, str]:
        """Each sampled page's result, by its path."""
        return {page["url"].removeprefix(SITE_URL): page["result"] for page in self.card["pages"]}


def these_pages(pages: list[str]) -> Sampling:
    return Sampling(pages=tuple(dict.fromkeys(SITE_URL + page.partition("#")[0] for page in pages)))


def audit(site: Site, rubric_id: str = "standard", sampling: Sampling = DEFAULT_SAMPLE) -> Result:
    """With the budget of requests that a board has by default for a sample of that size."""
    return _audit(site, rubric_id, sampling)


@cache
def _audit(site: Site, rubric_id: str, sampling: Sampling) -> Result:
    brand = to_brand("site", BrandEntry(domain=SITE_URL, docs=SITE_URL + site.original.docs))
    rubric = replace(RubricRegistry().get(rubric_id), sampling=sampling)
    budget = usual_budget(len(sampling.pages) or rubric.sample_size)
    with serving(site) as server:
        settings = Settings(delay=0, timeout=120, routes=Routes({"*": server.origin}))
        return Result(assess_once(brand, rubric, settings, budget).to_json(), len(server.requests))
