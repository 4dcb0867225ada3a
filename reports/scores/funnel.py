"""The reach funnel as a scorecard shows it: a row for each stage, and one for each sampled page."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from proofboard.checks.core import stages
from proofboard.checks.core.rubric import Rubric
from proofboard.checks.core.verdict import Status, Verdict
from proofboard.checks.inputs.docs_sample import Sample
from proofboard.checks.method.catalog import Catalog
from proofboard.checks.scoring.arithmetic import shown
from proofboard.checks.scoring.pages import PageResult, Result, page_results
from proofboard.evidence.records.formats import Json
from proofboard.reports.wording import count

RESULT_LABELS: dict[Result, str] = {
    "read": "Read",
    "cut": "Cut off",
    "copy_only": "Only as a Markdown copy",
    "shell": "No content without JavaScript",
    "login": "Behind a login",
    "dead": "Gone",
    "barred": "Blocked by robots.txt",
    "noindex": "Not indexable",
    "unseen": "Not seen by our crawler",
}
_STAGE_LABELS = {
    stages.ADMITTED: "Admitted by robots.txt",
    stages.DELIVERED: "Delivered",
    stages.READABLE: "Readable",
    stages.WINDOW: "Not cut off",
    stages.INDEXABLE: "Indexable",
}
_ORIGINS = {
    "declared": "The docs are listed as {docs}.",
    "found": "No working docs URL is listed, so the docs were found from the home page: {docs}.",
    "site": "No docs are listed or linked from the home page, so the sample is of the site's own pages.",
}


@dataclass(frozen=True)
class StageRow:
    """One stage. Its figures are percentages, and None when no page came to it."""

    check: str
    label: str
    share: float | None
    """How much it lets through of what came to it."""
    remaining: float
    """How much of the whole sample is left after it."""
    ceiling: float
    """The same, if all that we could not see had passed."""


@dataclass(frozen=True)
class PageRow:
    """One sampled page. The sizes are characters of what a fetch tool hands on, and None if no content arrived."""

    url: str
    result: Result
    credit: float
    ceiling: float
    """Both from 0 to 1."""
    stage: str | None
    """The check that cost it most."""
    summary: str
    """A sentence for each stage at which it lost credit."""
    menu: int | None
    """What comes before the content."""
    content: int | None
    past_window: int | None
    """The part of `content` that the fetch tool with the smaller window cuts off."""

    @property
    def label(self) -> str:
        return "Read, but short" if self.result == "read" and self.stage else RESULT_LABELS[self.result]

    @property
    def summary_without_url(self) -> str:
        """For a row that names the page already."""
        padded = f". {self.summary} ".replace(f". {self.url} ", ". This page ")
        return padded.replace(f" {self.url}. ", " this page. ")[2:-1]

    def to_json(self) -> Json:
        return dict(vars(self))


def stage_rows(rubric: Rubric, verdicts: Mapping[str, Verdict], catalog: Catalog) -> list[StageRow]:
    """A row for each stage. There are none if the rubric has no stages, or no page was judged."""
    if not rubric.stages or not verdicts[rubric.stages[0]].subjects:
        return []
    rows = []
    remaining = ceiling = Fraction(100)
    for check in rubric.stages:
        verdict = verdicts[check]
        remaining *= 1 if verdict.share is None else verdict.share
        ceiling *= 1 if verdict.ceiling is None else verdict.ceiling
        share = None if verdict.share is None else shown(100 * verdict.share)
        label = _STAGE_LABELS.get(check) or catalog.checks[check].title
        rows.append(StageRow(check, label, share, shown(remaining) or 0.0, shown(ceiling) or 0.0))
    return rows


def page_rows(rubric: Rubric, verdicts: Mapping[str, Verdict], catalog: Catalog) -> list[PageRow]:
    """A row for each sampled page."""
    return [_page_row(page, catalog) for page in page_results(rubric, verdicts)]


def describe_sample(sample: Sample, pages: list[PageRow]) -> str:
    """Where the docs came from, and how many pages of how many were read. It holds a crawled URL."""
    unseen = sum(page.result == "unseen" for page in pages)
    counts = f"The sample is {len(sample.pages):,} of {count(sample.listed, 'known page')}"
    hidden = f", and our crawler could not see {unseen:,} of them" if unseen else ""
    return f"{_ORIGINS[sample.origin].format(docs=sample.docs)} {counts}{hidden}."


def _page_row(page: PageResult, catalog: Catalog) -> PageRow:
    stage = page.deciding_stage
    lost = [(check, one) for check, one in page.stages.items() if one.status is not Status.PASS]
    lost.sort(key=lambda pair: pair[0] != stage)
    sentences = (
        catalog.describe(check, Verdict(one.status, one.outcome, observed=one.observed)) for check, one in lost
    )
    summary = " ".join(sentences) or "All of its content arrives."
    sizes = next((one.observed for one in page.stages.values() if "past_window" in one.observed), {})
    return PageRow(
        url=page.url,
        result=page.result,
        credit=round(float(page.credit), 4),
        ceiling=round(float(page.ceiling), 4),
        stage=stage,
        summary=summary,
        menu=sizes.get("menu"),
        content=sizes.get("content"),
        past_window=sizes.get("past_window"),
    )
