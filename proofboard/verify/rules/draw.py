"""A visit's sample follows from the one before, so that a publisher cannot pick its pages or skip a redraw."""

from collections.abc import Iterator

from proofboard.checks.scoring.assessment import rubrics_for
from proofboard.checks.scoring.redraw import LEAST_SAMPLE_SIZE, even_rubric, has_risen, next_draw, replaced_draw
from proofboard.evidence.records.fetch import ErrorCause
from proofboard.reports.commits.snapshot import Snapshot


def check_draw(crawl: Snapshot, brand: str, parent: Snapshot | None) -> Iterator[tuple[str, object, object]]:
    """What is wrong with a fetched brand's draw, its stored value, and what was expected."""
    rubric = even_rubric([crawl.rubric(id) for id in rubrics_for(brand, crawl.record.markets)])
    manifest = crawl.manifest(brand)
    draw = manifest.draw
    if not rubric:
        return
    if not draw:
        yield "the draw", None, "one, since a rubric draws its sample evenly"
        return
    first = replaced_draw(draw)
    last, sample = (parent.manifest(brand).draw, parent.report(brand).even_sample) if parent else (None, None)
    size = min(max(draw.size, LEAST_SAMPLE_SIZE), rubric.sample_size)
    expected = next_draw(rubric, size, first.seed, last, sample)
    for name, value in vars(first).items():
        if value != getattr(expected, name):
            yield f"the draw's {name}", value, getattr(expected, name)

    report = crawl.report(brand)
    began_with = (report.replaced or report).even_sample
    is_due = bool(began_with and has_risen(first, began_with))
    ran_out = any(fetch.error and fetch.error.cause is ErrorCause.BUDGET_EXHAUSTED for fetch in manifest.fetches)
    if draw != first and not is_due:
        yield "the sample", "drawn anew", "the last one, since its pages had not risen"
    elif draw == first and is_due and not ran_out:
        yield "the sample", "the last one", "one that is drawn anew, since its pages had risen"
