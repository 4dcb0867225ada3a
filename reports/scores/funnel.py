"""The reach funnel as a scorecard shows it: a row for each stage, and one for each sampled page."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from proofboard.checks.core import stages
from proofboard.checks.core.rubric import Rubric
from proofboard.checks.core.verdict import Status, Verdict
from proofboard.checks.inputs.sample import MOST_LINKED, STRAY, Sample
from proofboard.checks.method.catalog import Catalog
from proofboard.checks.scoring.arithmetic import shown
from proofboard.checks.scoring.pages import PageResult, Result
from proofboard.evidence.records.brand import Scope
from proofboard.evidence.records.formats import Json
from proofboard.reports.wording import count

RESULT_LABELS: dict[Result, str] = {
    "read": "Read",
    "cut": "Cut off",
    "copy_only": "Only as a Markdown copy",
    "shell": "No content without JavaScript",
    "login": "Behind a login",
    "dead": "Gone",
    "barred": "Blocked for some agents",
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
    "site": "No docs are listed or linked apart from the site, so the site itself is taken for the docs.",
}
_ROOTS = {
    "host": "They are taken to be all of {root}, since they begin at its root or have that host to themselves.",
    "folder": "They are taken to be what lies under {root}, the folder that they begin in.",
    "edition": "They are taken to be what lies under {root}, the language and version that they begin in.",
    "linked_edition": "They are taken to be what lies under {root}, the language and version that they lead to.",
}
_LIMITS = {
    "lists": "We could not read all of the sitemap or llms.txt, so there may be more.",
    "pages": f"We stopped counting at {MOST_LINKED:,} pages that only links name, so the sample is not complete.",
    "scope": "That scope matches no page that we know of, so it needs correcting.",
    "budget": "This board's limit on requests kept the sample small.",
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
    weight: float = 1.0
    """How much the page counts in reach, from 0 to 1."""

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
        if check == stages.ADMITTED and rubric.draws_evenly:
            label = "Admitted"  # by the firewall too
        rows.append(StageRow(check, label, share, shown(remaining) or 0.0, shown(ceiling) or 0.0))
    return rows


def describe_sample(sample: Sample, pages: list[PageRow], scope: Scope | None, is_home_read: bool) -> str:
    """What was taken for the docs and why, and how many pages of how many were read. It holds crawled URLs."""
    if sample.origin == "site" and not is_home_read:
        return "The board lists no working docs URL, and we could not read the home page to find one."
    sentences = [_ORIGINS[sample.origin].format(docs=sample.docs)]
    if sample.why:
        sentences.append(_ROOTS[sample.why].format(root=sample.root))
    if scope and sample.why:
        declared = (("includes", scope.include), ("leaves out", scope.exclude))
        said = " and ".join(f"{verb} {', '.join(globs)}" for verb, globs in declared if globs)
        sentences.append(f"The board {said}.")
    unseen = sum(page.result == "unseen" for page in pages)
    hidden = f", and our crawler could not see {unseen:,} of them" if unseen else ""
    if sample.complete:
        sentences.append(f"We read all {sample.listed:,} pages." if sample.listed > 1 else "They are one page.")
    else:
        sentences.append(f"The sample is {len(sample.pages):,} of {count(sample.listed, 'known page')}{hidden}.")
    if sample.limit:
        sentences.append(_LIMITS[sample.limit])
    if stray := sum(source == STRAY for source in sample.pages.values()):
        sentences.append(f"That includes {count(stray, 'broken link')} in the text of other pages, at little weight.")
    if sample.redrawn:
        sentences.append("The pages of the last sample had improved, so these were drawn afresh.")
    if sample.provisional:
        sentences.append("These pages were drawn under the earlier method, and stand in until the next visit.")
    return " ".join(sentences)


def page_row(page: PageResult, catalog: Catalog) -> PageRow:
    """The row of one sampled page."""
    stage = page.deciding_stage
    lost = [
        (check, one) for check, one in page.stages.items() if one.status is not Status.PASS or "agent" in one.observed
    ]
    lost.sort(key=lambda pair: pair[0] != stage)
    sentences = (
        catalog.describe(check, Verdict(one.status, one.outcome, observed=one.observed)) for check, one in lost
    )
    summary = " ".join(dict.fromkeys(sentences)) or "All of its content arrives."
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
        weight=round(float(page.weight), 4),
    )
