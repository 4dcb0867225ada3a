"""The first step of a crawl: from the config and the last commit to one task for each brand that is due."""

import logging
import secrets
from collections.abc import Sequence
from functools import cached_property

from proofboard.checks.core.rubric import Rubric
from proofboard.checks.method.files import installed_engine
from proofboard.checks.scoring.assessment import rubrics_for
from proofboard.checks.scoring.redraw import even_rubric, next_draw
from proofboard.config import CONFIG, Config
from proofboard.config.crawl import usual_budget
from proofboard.crawl.estimate import Estimate, estimate
from proofboard.crawl.options import CrawlOptions
from proofboard.crawl.task import Task
from proofboard.crawler.settings import Settings
from proofboard.evidence.records import formats
from proofboard.evidence.records.draw import Draw
from proofboard.evidence.records.manifest import MANIFEST, brand_folder
from proofboard.evidence.records.services import SERVICES
from proofboard.reports.commits.snapshot import Snapshot

log = logging.getLogger("proofboard")


class Plan:
    """The brands to fetch, in order. A task is made only when it starts, so that a plan of any size is small."""

    def __init__(
        self, config: Config, options: CrawlOptions, settings: Settings, last: Snapshot | None, due: Sequence[str]
    ) -> None:
        self.config = config
        self.options = options
        self.settings = settings
        self.last = last
        self.due = due
        self._own = config.own

    def estimate(self, id: str) -> Estimate:
        tokens = frozenset(self.settings.tokens)
        return estimate(self.config.brands[id], self._rubrics(id), own=id in self._own, tokens=tokens)

    def requests(self, id: str) -> int:
        """About how many requests a brand will make."""
        return self.estimate(id).requests_within(self.config.per_brand)

    def task(self, rank: int, id: str, limit: int) -> Task:
        last = self.last if self.last and id in self.last.record.visits else None
        in_full = self.options.force or self.options.kind == "recheck"
        needs = self.estimate(id)
        return Task(
            rank=rank,
            brand=self.config.brands[id],
            rubrics=tuple(rubrics_for(id, self.config.markets)),
            own=id in self._own,
            limit=limit,
            fingerprint=self.fingerprint(id),
            previous=last.read(f"{brand_folder(id)}/{MANIFEST}") if last and not in_full else None,
            previous_sample=_last_sample(last, id) if last else (),
            draw=self._draw(id, last),
            spare_seed=_random_seed(),
            reserve=needs.reserve + self.options.more_requests,
            tokens={name: token for name, token in self.settings.tokens.items() if name in needs.services},
            # Each brand comes to the services about when the earlier ones are done there, so that pace never idles.
            # One that is short of requests spends them on its docs first.
            services_after=rank * needs.shared_requests if needs.services and self.requests(id) <= limit else None,
            also=self.options.also,
        )

    def _rubrics(self, id: str) -> list[Rubric]:
        return [self.config.rubrics[name] for name in rubrics_for(id, self.config.markets)]

    def _draw(self, id: str, last: Snapshot | None) -> Draw | None:
        rubric = even_rubric(self._rubrics(id))
        if not rubric:
            return None
        size = self.estimate(id).sample_size(self.config.per_brand)
        draw, sample = (last.manifest(id).draw, last.report(id).even_sample) if last else (None, None)
        return next_draw(rubric, size, _random_seed(), draw, sample)

    def read_previous(self, path: str) -> bytes:
        """A file of the last crawl. Only a task that has a previous manifest asks."""
        assert self.last
        return self.last.read(path)

    def fingerprint(self, id: str) -> str:
        """A hash of all that a brand's result depends on, besides its site."""
        declared = [self.config.brands[id].to_json(), id in self._own, rubrics_for(id, self.config.markets)]
        return formats.digest([self._shared_fingerprint, declared])

    def warn_of_budget(self) -> None:
        """One line that says what a small crawl.per_brand costs, and what to set."""
        per_brand = self.config.per_brand
        short = [id for id in self.due if self.requests(id) > per_brand]
        estimates = set(map(self.estimate, self.due))
        sizes = [one.sample_size(per_brand) for one in estimates if one.sample_size(per_brand) < one.pages]
        if short:
            most = max(map(self.requests, short))
            who = short[0] if len(short) == 1 else f"each of {len(short)} brands"
            cost = f"The rubrics need about {most} requests for {who}, and crawl.per_brand is {per_brand}."
            cost += " The sample of the docs shrinks, and what" if sizes else " What"
            cost += " does not fit is not measured."
        elif sizes:
            wanted = self.config.file.sample_size
            cost = f"crawl.per_brand is {per_brand}, so a sample may have only {min(sizes)} pages and not {wanted}."
        else:
            return
        enough = max(one.requests + one.pages for one in estimates)
        if any(one.pages for one in estimates):
            enough = max(enough, usual_budget(self.config.file.sample_size))
        per_crawl = enough * len(self.config.brands)
        also = (
            f", and crawl.per_crawl to {per_crawl},"
            if (self.config.file.crawl.per_crawl or per_crawl) < per_crawl
            else ""
        )
        log.warning("%s Set crawl.per_brand to %d%s in %s.", cost, enough, also, CONFIG)

    def warn_of_withheld_tokens(self) -> None:
        routes = self.settings.routes
        for name in sorted(self.settings.tokens):
            service = SERVICES[name]
            is_needed = any(name in self.estimate(id).services for id in self.due)
            if routes.is_untrusted(service.origin) and is_needed:
                log.warning(
                    "%s is not sent: the board routes %s elsewhere, and this clone is not trusted. "
                    "If the board is yours, add --trust.",
                    service.token_variable,
                    name,
                )

    @cached_property
    def _shared_fingerprint(self) -> str:
        # Once the last crawl has moved on, what is spooled was either committed or outdated.
        base = self.last.commit if self.last else None
        rubrics = {
            id: [rubric.digest, rubric.sampling.seed, rubric.sample_size] for id, rubric in self.config.rubrics.items()
        }
        settings = [dict(self.settings.routes.table), self.settings.grace_days, self.config.publication.withdrawn]
        return formats.digest([base, rubrics, settings, installed_engine()])


def _last_sample(last: Snapshot, id: str) -> tuple[str, ...]:
    """A visit that drew no sample hands on the one before it."""
    sample = last.report(id).sample
    return sample.keys if sample else last.manifest(id).previous_sample


def _random_seed() -> str:
    return secrets.token_hex(8)
