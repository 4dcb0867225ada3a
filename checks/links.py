"""Whether a link found in the evidence leads somewhere. Dead means absent, and nothing else."""

from proofboard.checks.unread import seen
from proofboard.checks.verdict import Source, Verdict, failed, passed, unmeasured
from proofboard.evidence import services
from proofboard.evidence.answers import Reason
from proofboard.evidence.dossier import Dossier


def follow(site: Dossier, url: str, *cited: Source) -> Verdict:
    """Gives `resolves` or `dead_link`, or is not measured."""
    if not site.in_scope(url):
        return unmeasured(Reason.NO_REGISTERED_SURFACE, "out_of_scope", *cited, url=url)
    # GitHub's robots.txt bars much below a repository, so only the repository itself is asked for.
    repository = services.repository_at(url)
    answer = site.answer(f"{services.GITHUB}/{repository}" if repository else url, "link")
    if answer.exists:
        return passed("resolves", *cited, answer, **seen(answer))
    return failed("dead_link", *cited, answer, **seen(answer))
