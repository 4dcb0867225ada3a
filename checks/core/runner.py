"""Runs a rubric's checks on a brand's evidence, and tells a crawl which fetches they still lack."""

import logging
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from proofboard.checks.core.registry import FIXTURES, parameters
from proofboard.checks.core.rubric import DOCS_SAMPLE, Rubric, RubricEntry, exact
from proofboard.checks.core.stages import Flow, judge_stage
from proofboard.checks.core.subjects import attempt, combine
from proofboard.checks.core.unread import unread
from proofboard.checks.core.verdict import Status, Verdict, unmeasured
from proofboard.checks.inputs import pages
from proofboard.checks.inputs.docs_location import with_located_docs
from proofboard.checks.inputs.docs_sample import draw_sample, sampled_pages
from proofboard.checks.inputs.page_weights import STEP
from proofboard.checks.inputs.sample import STRAY
from proofboard.checks.library import CHECKS
from proofboard.checks.library.funnel import page_weights
from proofboard.evidence.answers.answer import Answer, Reason
from proofboard.evidence.answers.brand_evidence import BrandEvidence, NotFetched
from proofboard.evidence.records.errors import ProofboardError
from proofboard.evidence.records.fetch import Request

Verdicts = dict[str, Verdict]
log = logging.getLogger("proofboard")


def wanted(
    site: BrandEvidence, rubrics: Iterable[Rubric], only: Callable[[Rubric, RubricEntry], bool] | None = None
) -> Iterator[Request]:
    """Yield each fetch that the rubrics need, in their order. Add it to the evidence before taking the next.

    With `only`, just the checks that it accepts are asked.
    """
    home = Request(site.brand.home, "home")
    if home not in site.documents:
        yield home
    for rubric in rubrics:
        for entry in sorted(rubric.entries, key=partial(_turn, rubric)):
            if only and not only(rubric, entry):
                continue
            while True:
                try:
                    _verdict(site, rubric, entry)
                    break
                except NotFetched as missing:
                    request = missing.request
                yield request


def asks_shared_services(rubric: Rubric, entry: RubricEntry) -> bool:
    """Whether a check is about the brand's packages or repository."""
    return CHECKS[entry.check].surface in ("packages", "repo")


def _turn(rubric: Rubric, entry: RubricEntry) -> tuple[bool, ...]:
    """What is scored comes first, in case the budget runs out. An even sample can shrink, so it follows the rest."""
    if rubric.draws_evenly:
        is_stage = entry.check in rubric.stages
        return not entry.weight, asks_shared_services(rubric, entry), DOCS_SAMPLE in entry.pages, not is_stage
    return entry.check not in rubric.stages, not entry.weight


def judge(site: BrandEvidence, rubric: Rubric) -> Verdicts:
    """The verdict of each of a rubric's checks, from the evidence as it is."""
    verdicts = {}
    for entry in rubric.entries:
        try:
            verdicts[entry.check] = _verdict(site, rubric, entry)
        except NotFetched as missing:
            verdicts[entry.check] = unmeasured(Reason.NOT_FETCHED, "not_fetched", url=missing.request.url)
    return verdicts


def _verdict(site: BrandEvidence, rubric: Rubric, entry: RubricEntry) -> Verdict:
    def run() -> Verdict:
        try:
            return attempt(site, _run, site, rubric, entry)
        except (NotFetched, ProofboardError, OSError):
            raise
        except Exception as error:  # a bug of ours must cost the brand nothing, and stop no other check
            log.debug("The check %s raised for %s.", entry.check, site.brand.home, exc_info=True)
            return replace(unmeasured(Reason.CHECK_DEGRADED, "check_raised", error=type(error).__name__), blind=True)

    # Rubrics share a verdict where they use a check alike.
    scope = rubric.digest if entry.check in rubric.stages else rubric.samples_docs
    use = replace(entry, group="", weight=0, scaled_by=())
    return site.once(("verdict", use, rubric.sample_key, scope), run)


def _run(site: BrandEvidence, rubric: Rubric, entry: RubricEntry) -> Verdict:
    if entry.check in rubric.stages:
        return _stage(site, rubric, rubric.stages.index(entry.check))[0]
    check = CHECKS[entry.check]
    supplied = _supplied(site, rubric, entry)
    if "page" in check.needs:
        subjects: dict[str, dict[str, Any]] = {
            _name(page, entry): {"page": page} for page in supplied["pages"][: entry.first]
        }
    elif "package" in check.needs:
        subjects = {str(package): {"package": package} for package in site.brand.packages}
        if not subjects:
            return unmeasured(Reason.NO_REGISTERED_SURFACE, "no_packages")
    else:
        subjects = {"": {}}
    results = [(name, _judge_one(entry, supplied | inputs)) for name, inputs in subjects.items()]
    return combine(results, each_must_be_seen="package" in check.needs)


def _stage(site: BrandEvidence, rubric: Rubric, index: int) -> tuple[Verdict, dict[str, Flow]]:
    """A stage's verdict, and what it lets through. A page that has lost all its credit is not looked at again."""

    def run() -> tuple[Verdict, dict[str, Flow]]:
        entry = rubric.by_check[rubric.stages[index]]
        supplied = _supplied(site, rubric, entry)
        sample = {page.requested: page for page in supplied["pages"]}
        if index:
            flows = _stage(site, rubric, index - 1)[1]
        else:
            # A page that our own network or a shared service lost leaves the sample.
            counted = [page for page in sample.values() if not _is_excused(site, page)]
            weights = _weights(site, rubric, supplied)
            flows = {page.requested: Flow(weight=weights[page.requested]) for page in counted}
            if not flows:
                return unread(site, supplied["pages"][0]), {}
        return judge_stage(flows, [(url, _judge_page(rubric, entry, supplied, sample[url])) for url in flows])

    return site.once(("stage", rubric.digest, rubric.sampling, index), run)


def _weights(site: BrandEvidence, rubric: Rubric, supplied: dict[str, Any]) -> dict[str, Fraction]:
    """A broken link is no page, and weighs the least that anything does."""
    rules = rubric.sample_rules
    weights = page_weights(supplied["site"], supplied["pages"], rules)
    sources = draw_sample(site, rubric).pages
    stray = [page.requested for page in supplied["pages"] if page.is_absent and sources[page.requested] == STRAY]
    return weights | dict.fromkeys(stray, Fraction(STEP, rules.full_weight)) if rules else weights


def _is_excused(site: BrandEvidence, page: Answer) -> bool:
    return bool(page.reason) and unread(site, page).gap == "excused"


def _judge_page(rubric: Rubric, entry: RubricEntry, supplied: dict[str, Any], page: Answer) -> Verdict:
    site: BrandEvidence = supplied["site"]
    key = ("stage page", entry, rubric.sample_key, page.requested)
    return site.once(key, lambda: _judge_one(entry, supplied | {"page": page}))


def _supplied(site: BrandEvidence, rubric: Rubric, entry: RubricEntry) -> dict[str, Any]:
    view = with_located_docs(site) if rubric.samples_docs else site
    agents = tuple(agent for agent in rubric.crawlers if agent.token in entry.agents)
    supplied: dict[str, Any] = {
        "site": view,
        "agents": agents,
        "crawlers": rubric.crawlers,
        "sampling": rubric.sampling,
        "sample_rules": rubric.sample_rules,
    }
    if entry.pages:
        supplied["pages"] = view.once(
            ("pages", entry.pages, rubric.sample_key), lambda: _pages(site, view, rubric, entry)
        )
    return supplied


def _pages(site: BrandEvidence, view: BrandEvidence, rubric: Rubric, entry: RubricEntry) -> list[Answer]:
    others = [name for name in entry.pages if name != DOCS_SAMPLE]
    chosen = pages.select(view, others) if others else []
    return chosen + (sampled_pages(site, rubric) if DOCS_SAMPLE in entry.pages else [])


def _name(page: Answer, entry: RubricEntry) -> str:
    return page.requested if DOCS_SAMPLE in entry.pages else page.doc.fetch.request.url


def _judge_one(entry: RubricEntry, inputs: dict[str, Any]) -> Verdict:
    check = CHECKS[entry.check]

    def run() -> Verdict:
        arguments = {parameter: _input(name, inputs) for parameter, name in check.wiring.items()}
        return check.judge(**arguments, **check.given)

    return _count_warning(attempt(inputs["site"], run), entry)


def _input(name: str, inputs: dict[str, Any]) -> Any:
    """An input that was supplied, or else what its fixture provides."""
    if name not in inputs:
        provider = FIXTURES[name]
        inputs[name] = provider(*(_input(needed, inputs) for needed in parameters(provider)))
    return inputs[name]


def _count_warning(verdict: Verdict, entry: RubricEntry) -> Verdict:
    """A rubric that gives no half credit counts a warning as a pass or a fail."""
    if verdict.status is Status.WARN and entry.warn != "half":
        return replace(verdict, status=Status(entry.warn), warning=True)
    if verdict.status is Status.WARN and verdict.share is None and entry.warn_credit is not None:
        return replace(verdict, share=exact(entry.warn_credit))
    return verdict
