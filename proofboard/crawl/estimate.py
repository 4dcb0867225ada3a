"""How many requests a brand needs, known before the crawl.

The rubrics are run against two imagined sites, one with every optional file and one with none, and the larger count
is taken. That way the estimate follows the checks, and no list of costs can go stale.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from proofboard.checks.core.rubric import Rubric
from proofboard.checks.core.runner import wanted
from proofboard.checks.inputs.docs_sample import fixed_draw
from proofboard.checks.scoring.redraw import LEAST_SAMPLE_SIZE, even_rubric
from proofboard.crawler.pace import operator
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.soft_404 import PROBE_PATH
from proofboard.evidence.records import formats, services, urls
from proofboard.evidence.records.brand import Brand, Package
from proofboard.evidence.records.fetch import RENDERED, Body, ErrorCause, Fetch, FetchError, Request

REDIRECTS = 2
_AFTER_THE_SAMPLE = 4  # the test of a firewall, and what the stages need of the last page
_HOME = "https://site.example/"
_PATHS: tuple[str, ...] = ("docs/quickstart", "pricing", "api/reference", "about", "blog/post", "guide", "glossary")
_PATHS += tuple(f"docs/page-{n}" for n in range(12))  # enough to fill the docs sample
_LINKS = "".join(f'<a href="/{path}">{path}</a>' for path in _PATHS)
_PAGE = f"<!doctype html><title>Page</title><h1>Page</h1><p>{'Some words. ' * 60}</p>{_LINKS}"
_ENTRIES = "".join(f"<url><loc>{_HOME}{path}</loc></url>" for path in _PATHS)
_FILES = {
    "llms.txt": "# Site\n## Pages\n" + "".join(f"- [Page]({_HOME}page-{n}.md)\n" for n in range(5)),
    "sitemap.xml": f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{_ENTRIES}</urlset>',
    ".md": "# Page\n",
    ".txt": "Text\n",
}
_REPOSITORY = f"{services.GITHUB}/site/site"
_API = json.dumps(
    {"name": "a", "version": "1", "description": "", "size": 1, "repository": _REPOSITORY, "homepage": _HOME}
    | {"info": {"name": "a", "home_page": _HOME, "project_urls": {"Source": _REPOSITORY}}}
)


@dataclass(frozen=True)
class Estimate:
    """What a brand's visit will ask for."""

    requests: int
    services: frozenset[str]
    """The names of the outside services that it calls."""
    shared_requests: int
    """The most requests that it sends to one operator of such services."""
    pages: int = 0
    """How many of the requests are for the pages of an even sample."""
    reserve: int = 0
    """How many requests may follow the last of those pages."""

    def sample_size(self, limit: int) -> int:
        """The size of an even sample that leaves room for a redraw, or at least ten pages."""
        return min(self.pages, max((limit - (self.requests - self.pages)) // 2, LEAST_SAMPLE_SIZE))

    def requests_within(self, limit: int) -> int:
        """What the visit asks for once its sample is sized to a limit."""
        return self.requests - self.pages + self.sample_size(limit)


_estimates: dict[object, Estimate] = {}


def estimate(brand: Brand, rubrics: Sequence[Rubric], *, own: bool, tokens: frozenset[str]) -> Estimate:
    docs = brand.docs and (
        "https://docs.site.example/" if urls.origin(brand.docs) != urls.origin(brand.home) else f"{_HOME}docs/"
    )
    packages = tuple(Package(package.registry, f"p{n}") for n, package in enumerate(brand.packages))
    model = Brand("site", "Site", _HOME, docs, packages, brand.repo and "site/site")
    key = (model, tuple((rubric.digest, rubric.sample_size) for rubric in rubrics), own, tokens)
    if key not in _estimates:
        visits = [_visit(model, rubrics, own, tokens, complete=complete) for complete in (True, False)]
        called = frozenset(request.role for visit in visits for request in visit if request.service)
        shared = Counter(operator(urls.host(request.url)) for request in visits[0] if request.service)
        even = even_rubric(rubrics)
        pages = even.sample_size if even else 0
        requests = max(map(_count, visits)) + REDIRECTS + pages
        reserve = _AFTER_THE_SAMPLE + _count([one for one in visits[0] if one.service or services.is_shared(one.url)])
        _estimates[key] = Estimate(requests, called, max(shared.values(), default=0), pages, reserve)
    return _estimates[key]


def _visit(
    brand: Brand, rubrics: Sequence[Rubric], own: bool, tokens: frozenset[str], *, complete: bool
) -> list[Request]:
    bodies: dict[Request, bytes] = {}
    even = even_rubric(rubrics)
    site = BrandEvidence(brand, lambda fetch: bodies[fetch.request], draw=fixed_draw(even) if even else None)
    for request in wanted(site, rubrics):
        service = request.service
        lacks_token = service and service.off_without_token and service.name not in tokens
        is_off = lacks_token or (request.is_for_owner_only and not own)
        if is_off or request.variant == RENDERED:
            site.add(Fetch(request, "", request.url, error=FetchError(ErrorCause.SERVICE_OFF)))
            continue
        text = _imagine(request.url, complete)
        data = (text or "").encode()
        bodies[request] = data
        body = Body(request.file_name, len(data), formats.sha256(data))
        site.add(Fetch(request, "2026-01-01T00:00:00Z", request.url, status=200 if text else 404, body=body))
    return [request for request in bodies if not request.widens_sample]


def _count(requests: list[Request]) -> int:
    origins = {urls.origin(request.url) for request in requests} - services.APIS
    return len({request.key for request in requests} | {f"{origin}/robots.txt" for origin in origins})


def _imagine(url: str, complete: bool) -> str | None:
    path = urls.path(url)
    if urls.origin(url) in services.APIS:
        return _API
    if PROBE_PATH in path:
        return None
    if "." in path:
        return next((text for ending, text in _FILES.items() if complete and path.endswith(ending)), None)
    return _PAGE
