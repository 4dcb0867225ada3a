"""The sample of a brand's docs that a rubric reads, and the answers of its pages."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from proofboard.checks.core.rubric import EVEN_SAMPLE_SIZE, Rubric, Sampling
from proofboard.checks.inputs.docs_location import locate_docs, with_located_docs
from proofboard.checks.inputs.docs_root import root_by_address
from proofboard.checks.inputs.even_draw import EvenDraw
from proofboard.checks.inputs.link_walk import Walked
from proofboard.checks.inputs.listed_draw import draw_from_lists, is_in_lists
from proofboard.checks.inputs.page_content import best_form
from proofboard.checks.inputs.sample import STRAY, Origin, Sample
from proofboard.checks.inputs.site_urls import names_page
from proofboard.checks.inputs.tool_pages import links_of, open_as_tool, open_page
from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.answers.brand_evidence import BrandEvidence, NotFetched
from proofboard.evidence.records import services
from proofboard.evidence.records.draw import Draw
from proofboard.evidence.records.urls import lies_under, page_key

_EVEN_DRAW = ("even draw",)


def fixed_draw(rubric: Rubric) -> Draw | None:
    """The draw of a visit that has none before it and is the same every time, as an audit's is."""
    seed = rubric.sampling.seed
    return Draw(seed, rubric.sample_size, seed, rubric.sample_size) if rubric.draws_evenly else None


def draw_sample(site: BrandEvidence, rubric: Rubric) -> Sample:
    """Choose the pages of a brand's docs that the checks read."""
    return site.once(("sample", rubric.sample_key), partial(_draw, site, rubric))


def sampled_pages(site: BrandEvidence, rubric: Rubric) -> list[Answer]:
    """The answer for each page of the sample. Two that end at one URL, such as a login form, stay two."""
    view = with_located_docs(site)
    open_one = open_as_tool if rubric.draws_evenly and site.draw else open_page
    chosen = draw_sample(site, rubric).pages
    return [view.once(("sampled page", open_one, url), partial(open_one, view, url)) for url in chosen]


def is_listed(site: BrandEvidence, rubric: Rubric, url: str) -> bool:
    """Whether the site still names a page, or may do so in a list that was withheld."""
    if not rubric.draws_evenly or not site.draw:
        return is_in_lists(site, url)
    draw = _even_draw(with_located_docs(site))
    return draw.sample(locate_docs(site)[1]).limit == "lists" or draw.knows(url)


def walk_from_docs(site: BrandEvidence) -> Walked:
    """How far links lead from the docs page, in evidence that has one."""
    return _even_draw(site).walk()


def links_kept(site: BrandEvidence) -> int:
    """How many links the draw holds in memory so far. This computes nothing, and asks for no fetch."""
    draws = (view.computed(_EVEN_DRAW) for view in (site, *site.views))
    return sum(draw.links_kept for draw in draws if isinstance(draw, EvenDraw))


def _even_draw(view: BrandEvidence) -> EvenDraw:
    draw = view.draw or Draw("", EVEN_SAMPLE_SIZE, "", EVEN_SAMPLE_SIZE)
    return view.once(_EVEN_DRAW, lambda: EvenDraw(view, draw, view.brand.docs or view.brand.home))


def _draw(site: BrandEvidence, rubric: Rubric) -> Sample:
    docs, origin = locate_docs(site)
    view = with_located_docs(site)
    sampling = rubric.sampling
    if sampling.pages:
        pages = {url: STRAY if url in sampling.stray else "baseline" for url in sampling.pages}
        return Sample(docs, origin, pages, len(pages))
    if services.is_shared(docs):  # GitHub's robots.txt lets us read nothing below a repository's page
        return Sample(docs, origin, {docs: "docs"}, 1, provisional=rubric.draws_evenly and not site.draw)
    if not rubric.draws_evenly:
        return draw_from_lists(view, sampling, docs, origin)
    draw = site.draw
    if not draw:  # an earlier rubric's pages stand in until the next visit
        root = root_by_address(view.brand, open_page(view, docs))
        try:
            earlier = draw_from_lists(view, Sampling(sampling.seed), docs, origin)
            _require_stored(view, earlier.pages)
        except NotFetched:
            earlier = _stored_pages(view, docs, origin, root.url)
        return replace(earlier, root=root.url, why=root.why, provisional=True)
    sample = _even_draw(view).sample(origin)
    is_outdated = (draw.board_seed, draw.board_size) != (sampling.seed, rubric.sample_size)
    limit = "budget" if draw.size < draw.board_size and sample.listed > draw.size and not sample.limit else sample.limit
    return replace(sample, provisional=is_outdated, redrawn=draw.replaced_seed is not None, limit=limit)


def _stored_pages(site: BrandEvidence, docs: str, origin: Origin, root: str) -> Sample:
    """For a visit that drew no sample: the docs page, and the pages of the docs that other checks happened to read."""
    first = open_page(site, docs)
    linked = {page_key(url): url for url in links_of(first) if lies_under(url, root) and names_page(url)}
    others = [url for key, url in linked.items() if key not in map(page_key, first.urls)]
    pages = {docs: "docs"}
    for url in others:
        with suppress(NotFetched):
            _require_stored(site, [url])
            pages[url] = "links"
    return Sample(docs, origin, pages, 1 + len(others))


def _require_stored(site: BrandEvidence, pages: Iterable[str]) -> None:
    """Raise NotFetched unless the evidence holds what the stages ask about these pages."""
    for url in pages:
        page = open_page(site, url)
        if page.is_content and best_form(site, page.doc).doc is page.doc:
            site.answer(page.doc.fetch.request.url, "sample")
