"""Every version of every rubric that the board has used, with the rules of its checks at the time."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from proofboard.checks.core.rubric import Rubric
from proofboard.checks.method.catalog import CheckInfo
from proofboard.reports.commits.snapshot import Snapshot


@dataclass
class RubricVersion:
    """One version of a rubric, as the last commit that used it stores it."""

    rubric: Rubric
    first: Snapshot
    last: Snapshot
    checks: dict[str, CheckInfo] = field(default_factory=dict)
    earlier_rules: dict[str, list[tuple[str, str]]] = field(default_factory=dict)
    """By check: the date on which a rule was corrected within this version, and what it said until then."""

    def update(self, crawl: Snapshot) -> None:
        self.rubric = crawl.rubric(self.rubric.id)
        for id in self.rubric.by_check:
            now = crawl.catalog.checks[id]
            before = self.checks.get(id)
            if before and before.rule != now.rule:
                self.earlier_rules.setdefault(id, []).append((crawl.record.time[:10], before.rule))
            self.checks[id] = now


def rubric_versions(crawls: Sequence[Snapshot]) -> dict[tuple[str, int], RubricVersion]:
    """Each version that the board has used, by id and version, with the most recently used last."""
    found: dict[tuple[str, int], RubricVersion] = {}
    previous = None
    for crawl in crawls:
        for key in crawl.method.rubrics.items():
            version = found.pop(key) if key in found else RubricVersion(crawl.rubric(key[0]), crawl, crawl)
            found[key] = version
            version.last = crawl
            if crawl is crawls[-1] or not previous or crawl.method != previous.method:
                version.update(crawl)
        previous = crawl
    return found
