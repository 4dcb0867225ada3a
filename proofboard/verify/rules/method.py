"""A commit's method is what it says, and changes only in a bridge, where the change is shown and measured."""

from collections.abc import Iterator

from proofboard.checks.core.rubric import METHOD, rubric_path
from proofboard.checks.method.files import ENGINE
from proofboard.evidence.records import formats
from proofboard.evidence.records.crawl import RECORD
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.verify.differences import Difference, broken_rule
from proofboard.verify.engines.releases import Release, engine_hashes, shipped_by


def check_method(crawl: Snapshot, known: tuple[Release, ...]) -> Iterator[Difference]:
    """The rules that look at method/ alone."""
    method = crawl.method
    python = [int(part) for part in method.python.split(".")[:2]]
    engine = formats.digest([engine_hashes(crawl), python])
    if method.engine != engine:
        yield broken_rule(METHOD, "the engine's hash", method.engine, f"{engine}, that of the files in {ENGINE}/")
    # A board's own rubric may have an id that only a later release gave to a built-in one.
    own = shipped_by(crawl, known)
    built_in = {name.partition("@")[0] for release in own or known for name in release.rubrics}
    for id, version in method.rubrics.items():
        rubric = crawl.rubric(id)
        name = f"{id}@{version}"
        path = rubric_path(id)
        if (rubric.id, rubric.version) != (id, version):
            yield broken_rule(path, "the id and version", f"{rubric.id}@{rubric.version}", name)
        shipped = {release.rubrics[name] for release in known if name in release.rubrics and id in built_in}
        for digest in {method.digests.get(name), *shipped} - {rubric.digest}:
            yield broken_rule(path, f"the digest of {name}", rubric.digest, digest or f"one listed in {METHOD}")
        versions = [int(key.partition("@")[2]) for one in known for key in one.rubrics if key.startswith(f"{id}@")]
        if own and id in built_in and version not in range(1, max(versions) + 1):
            yield broken_rule(path, "the version", version, "one that a release shipped. If it is newer, upgrade")
        if rubric.sampling.seed != method.sample_seed and (rubric.samples_docs or rubric.sampling.seed):
            yield broken_rule(path, "the sample seed", rubric.sampling.seed, f"{method.sample_seed!r}, as in {METHOD}")
        if rubric.draws_evenly and rubric.sample_size != method.sample_size:
            yield broken_rule(path, "the sample size", rubric.sample_size, f"{method.sample_size}, as in {METHOD}")


def check_method_follows(crawl: Snapshot, parent: Snapshot) -> Iterator[Difference]:
    """The rules that compare the method with the previous crawl's."""
    now, then = crawl.method, parent.method
    for name, digest in then.digests.items():
        if now.digests.get(name) != digest:
            yield broken_rule(METHOD, f"the digest of {name}", now.digests.get(name), f"{digest}, as before")
    if crawl.record.kind == "bridge":
        return
    unchanged = "as before, since only a bridge changes the method"
    if now.engine != then.engine:
        yield broken_rule(METHOD, "the engine", now.engine, f"{then.engine}, {unchanged}")
    if now.sample_seed != then.sample_seed and any(crawl.rubric(id).samples_docs for id in now.rubrics):
        yield broken_rule(METHOD, "the sample seed", now.sample_seed, f"{then.sample_seed!r}, {unchanged}")
    if now.sample_size not in (None, then.sample_size):
        yield broken_rule(METHOD, "the sample size", now.sample_size, f"{then.sample_size}, {unchanged}")
    for id, version in now.rubrics.items() - then.rubrics.items():
        yield broken_rule(METHOD, f"the version of {id}", version, f"{then.rubrics.get(id)}, {unchanged}")
    for market in crawl.record.markets:
        before = parent.market(market.id)
        if before and before.rubrics != market.rubrics:
            expected = f"{', '.join(before.rubrics)}, {unchanged}"
            yield broken_rule(RECORD, f"the rubrics of {market.id}", list(market.rubrics), expected)
