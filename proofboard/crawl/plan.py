"""The first step of a crawl: from the config and the last commit to one task for each brand that is due."""

import logging
from collections.abc import Sequence
from functools import cached_property

from proofboard.checks.method.files import installed_engine
from proofboard.checks.scoring.assessment import rubrics_for
from proofboard.config import CONFIG, Config
from proofboard.crawl.estimate import Estimate, estimate
from proofboard.crawl.options import CrawlOptions
from proofboard.crawl.task import Task
from proofboard.crawler.settings import Settings
from proofboard.evidence.records import formats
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
        rubrics = [self.config.rubrics[name] for name in rubrics_for(id, self.config.markets)]
        return estimate(self.config.brands[id], rubrics, own=id in self._own, tokens=frozenset(self.settings.tokens))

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
            tokens={name: token for name, token in self.settings.tokens.items() if name in needs.services},
            # Each brand comes to the services about when the earlier ones are done there, so that pace never idles.
            # One that is short of requests spends them on its docs first.
            services_after=rank * needs.shared_requests if needs.services and needs.requests <= limit else None,
            also=self.options.also,
        )

    def read_previous(self, path: str) -> bytes:
        """A file of the last crawl. Only a task that has a previous manifest asks."""
        assert self.last
        return self.last.read(path)

    def fingerprint(self, id: str) -> str:
        """A hash of all that a brand's result depends on, besides its site."""
        declared = [self.config.brands[id].to_json(), id in self._own, rubrics_for(id, self.config.markets)]
        return formats.digest([self._shared_fingerprint, declared])

    def warn_of_budget(self) -> None:
        per_brand = self.config.file.crawl.per_brand
        short = [id for id in self.due if self.estimate(id).requests > per_brand]
        if short:
            most = max(self.estimate(id).requests for id in short)
            who = short[0] if len(short) == 1 else f"each of {len(short)} brands"
            log.warning(
                "The rubrics need about %d requests for %s, and crawl.per_brand is %d. What does not fit is not "
                "measured. Set crawl.per_brand to %d in %s.",
                *(most, who, per_brand, most, CONFIG),
            )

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
        rubrics = {id: [rubric.digest, rubric.sampling.seed] for id, rubric in self.config.rubrics.items()}
        settings = [dict(self.settings.routes.table), self.settings.grace_days, self.config.publication.withdrawn]
        return formats.digest([base, rubrics, settings, installed_engine()])


def _last_sample(last: Snapshot, id: str) -> tuple[str, ...]:
    """A visit that drew no sample hands on the one before it."""
    for market in last.record.markets:
        sample = last.assessment(market.id, id).sample if id in market.brands else None
        if sample:
            return tuple(sample.keys)
    return last.manifest(id).previous_sample
