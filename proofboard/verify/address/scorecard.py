"""The figures that a scorecard shows. Every release has kept this markup, and later ones must."""

from collections.abc import Iterator
from itertools import takewhile, zip_longest

from turbohtml import Element

from proofboard.evidence.records import urls
from proofboard.reports.changes.causes import BrandAtCommit
from proofboard.reports.wording import number
from proofboard.site_builder.rendering import formatting
from proofboard.verify.address import figures
from proofboard.verify.address.crawls import ShownCrawls
from proofboard.verify.address.figures import INTERVAL, Figure, compared, found_in, text_of
from proofboard.verify.address.page import PublishedPage, parse_address

SCORES = ".pb-big"


def scorecard_figures(page: PublishedPage, at: BrandAtCommit, crawls: ShownCrawls) -> Iterator[Figure]:
    """Its summary, and the scores and ranks that it gives for other crawls."""
    content = page.content
    row = at.brand_score
    day = f" on {at.snapshot.record.time[:10]}" if page.address.commit else ""
    yield from compared("the brand", text_of(content.select_one("h1#top")), row.name + day)
    yield from _scores(content, at)
    yield from _facts(content, at)
    groups = {formatting.label(group): value for group, value in row.groups.items()}
    for line in content.select(".pb-groups:not(#funnel) div"):
        name = text_of(line.select_one("dt")) or ""
        yield from compared(name.lower(), text_of(line.select_one("dd")), figures.part(groups.get(name)))
    if shown := [text_of(stage) or "" for stage in content.select("#funnel dd")]:
        stages = ", ".join(number(stage.remaining) for stage in at.scorecard().funnel)
        yield from compared("the reach after each stage", ", ".join(shown), stages)
    yield from _past_scores(page, crawls)
    yield from _later_ranks(page, at, crawls)


def _scores(content: Element, at: BrandAtCommit) -> Iterator[Figure]:
    row = at.brand_score
    shown = content.select(SCORES)
    if not row.scores:
        for element in shown:
            counts = found_in([text_of(element)], r"\d+ of [1-9]\d*")
            yield from compared(
                "the checks passed", counts, f"{row.passed} of {row.measured}" if row.measured else None
            )
        return
    for element, name in zip_longest(shown, row.scores):
        if name is None:
            yield from compared("a further score", text_of(element), None)
            continue
        what = "the score" if name == "overall" else f"the {name} score"
        yield from compared(what, text_of(element), f"{figures.score_name(name)} {figures.score(row, name)}")
        notes = _notes_under(element) if element is not None else []
        exact = "exact" if found_in(notes, "^Exact") else None
        yield from compared(f"the interval of {what}", found_in(notes, INTERVAL) or exact, figures.interval(row, name))
        yield from compared(f"the ceiling of {what}", found_in(notes, r"Up to (\S+)"), figures.ceiling(row, name))
    if row.reach is not None:
        notes = [text_of(note) for note in content.select(".pb-summary p.pb-quiet")]
        yield from compared("the reach", found_in(notes, r"Reach (\S+)%"), figures.part(row.reach))
        yield from compared("the ease", found_in(notes, r"ease ([^%)]+)"), figures.part(row.ease))


def _notes_under(score: Element) -> list[str | None]:
    following = (one for one in score.next_siblings if isinstance(one, Element))
    return [text_of(one) for one in takewhile(lambda one: not one.matches(SCORES), following)]


def _facts(content: Element, at: BrandAtCommit) -> Iterator[Figure]:
    row = at.brand_score
    facts = [(text_of(one.select_one("dt")) or "", one.select_one("dd")) for one in content.select(".pb-facts > div")]
    ranks = [value for name, value in facts if name.startswith("Rank")]
    rank = figures.rank_among(row, at.snapshot.table(at.market, at.rubric_id).values())
    if row.scores and not ranks:
        yield from compared("the rank", None, rank)
    for value in ranks:
        yield from compared("the rank", text_of(value, without=".pb-tag, small"), rank)
        places = formatting.rank_range(row).replace("–", " to ") or None
        yield from compared("the range of the rank", found_in([text_of(value)], r"from (\d+ to \d+)"), places)
    for name, value in facts:
        shown = [text_of(value)]
        if name == "Rubric":
            yield from compared(
                "the rubric", figures.method([] if value is None else [value]), f"{at.rubric_id} v{at.method[1]}"
            )
        elif name == "Crawled":
            day = at.snapshot.record.visits[row.id].crawled_at[:10]
            yield from compared("the day of the crawl", found_in(shown, r"^\S+"), day)
        elif name == "Coverage":
            yield from compared("the coverage", shown[0], f"{row.coverage:g}%")
        elif name == "Cost of a page":
            tokens = formatting.estimate(row.cost["tokens"]) if row.cost else None
            yield from compared("the tokens of a page", found_in(shown, r"about (\S+) tokens"), tokens)
        elif name == "Passed":
            counts = at.counts if found_in(shown, "scored") else row
            expected = f"{counts.passed} of {counts.measured}"
            yield from compared("the checks passed", found_in(shown, r"\d+ of \d+"), expected)


def _past_scores(page: PublishedPage, crawls: ShownCrawls) -> Iterator[Figure]:
    """Each entry of the history links the permanent scorecard of its commit."""
    folder = urls.without_query(page.url).removesuffix("index.html").rstrip("/") + "/"
    entries = []
    for line in page.content.select(".pb-history > section > p:first-child"):
        links = (urls.normalize(link.attr("href") or "", folder) for link in line.select("a"))
        entries.append((line, parse_address(next(links, None) or "")))
    crawls.prefetch(address.commit for _, address in entries if address and address.commit)
    for line, address in entries:
        crawl = crawls.at(address.commit or "") if address else None
        brand = page.address.brand or ""
        then = crawls.brand(crawl, address.market, address.rubric, brand) if crawl and address else None
        day = text_of(line.select_one("a"))
        shown = " ".join(text_of(score) or "" for score in line.select(":scope > b"))
        if not then:
            yield Figure(f"the history's entry of {day}", shown, None)
            continue
        row = then.brand_score
        yield from compared("the day of a past score", day, then.snapshot.record.time[:10])
        yield from compared(f"the score of {day}", shown, " ".join(map(number, row.scores.values())))
        yield from figures.basis(f"the score of {day}", text_of(line), row)


def _later_ranks(page: PublishedPage, at: BrandAtCommit, crawls: ShownCrawls) -> Iterator[Figure]:
    """A permanent scorecard lists the ranks that the brand had while its verdicts held."""
    lines = [(line, (line.attr("id") or "").removeprefix("at-")) for line in page.content.select(".pb-ranks > li")]
    crawls.prefetch(commit for _, commit in lines)
    for line, commit in lines:
        crawl = crawls.at(commit)
        then = crawls.brand(crawl, at.market, at.rubric_id, at.brand_score.id) if crawl else None
        rank = (
            figures.rank_among(then.brand_score, then.snapshot.table(at.market, at.rubric_id).values())
            if then
            else None
        )
        yield from compared(f"the rank at commit {commit}", text_of(line.select_one("b")), rank)
