"""A brand's GitHub repository."""

from proofboard.checks.core.registry import Level, check, fixture
from proofboard.checks.core.unread import not_understood, prerequisite, seen
from proofboard.checks.core.verdict import Status, Unmeasured, Verdict, at_text, failed, passed, unmeasured
from proofboard.checks.inputs.links import follow_own
from proofboard.evidence.answers.answer import Answer, Reason
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers.registries import read_members
from proofboard.evidence.records import services

_NOT_PUBLIC = {"no_public_repo": "The repository is not public, so there is nothing to judge."}


@fixture
def repo_page(site: BrandEvidence) -> Answer:
    """The answer for the repository's public page."""
    if not site.brand.repo:
        raise Unmeasured(unmeasured(Reason.NO_REGISTERED_SURFACE, "no_repo"))
    return site.answer(f"{services.GITHUB}/{site.brand.repo}", "github")


@fixture
def repo(site: BrandEvidence, repo_page: Answer) -> Document:
    """The API's description of the repository. A token could see a private one, so that is never asked for."""
    if repo_page.is_absent:
        raise prerequisite("no_public_repo", repo_page)
    answer = site.answer(f"{services.GITHUB_API}/repos/{site.brand.repo}", "github-api")
    if not answer.exists:
        raise prerequisite("no_public_repo", answer)
    if "description" not in answer.doc.read(read_members):
        raise not_understood(answer.doc)
    return answer.doc


@check(
    title="The repository is public",
    rule="The repository's public page answers with HTTP 200.",
    reason="Agents read a repository's README, examples and issues when the docs fall short.",
    severity="medium",
    level=Level.UNPROVEN,
    surface="repo",
    outcomes={"absent": "{url} does not exist, or is not public."},
)
def github_repo_resolves(repo_page: Answer) -> Verdict:
    """Make the repository public, or ask the board's publisher to correct its name."""
    if not repo_page.exists:
        return failed("absent", repo_page, **seen(repo_page))
    return passed("resolves", repo_page, **seen(repo_page))


@check(
    title="The repository has a README",
    rule="The repository has a README that is not empty.",
    reason="The README is the page that an agent gets when it opens the repository.",
    severity="low",
    level=Level.UNPROVEN,
    surface="repo",
    outcomes=_NOT_PUBLIC
    | {
        "present": "The README is {bytes} bytes long.",
        "absent": "The repository has no README.",
        "empty": "The README is empty.",
    },
)
def github_readme_present(site: BrandEvidence, repo: Document) -> Verdict:
    """Add a README.md that says what the project is, how to install it and how to start."""
    answer = site.answer(f"{repo.fetch.request.url}/readme", "github-api")
    if not answer.exists:
        return failed("absent", answer, **seen(answer))
    size = answer.doc.read(read_members).get("size")
    if not isinstance(size, int):
        raise not_understood(answer.doc)
    line = at_text(answer.doc, '"size"')
    return passed("present", line, bytes=size) if size else failed("empty", line)


@check(
    title="The repository has a description",
    rule="The repository's description is not empty.",
    reason="The description is what GitHub's search and link previews show.",
    severity="info",
    level=Level.UNPROVEN,
    surface="repo",
    outcomes=_NOT_PUBLIC
    | {"described": "It is described as: {description}", "empty": "The repository has no description."},
)
def github_description_present(repo: Document) -> Verdict:
    """Fill in the description under About on the repository's page."""
    description = str(repo.read(read_members)["description"] or "").strip()
    line = at_text(repo, '"description"')
    return passed("described", line, description=description[:200]) if description else failed("empty", line)


@check(
    title="The repository leads to the docs",
    rule="The repository's website, or a link on its page, is a page that exists on the brand's site or docs.",
    reason="An agent that meets the repository first needs a way from there to the documentation.",
    severity="low",
    level=Level.UNPROVEN,
    surface="repo",
    outcomes=_NOT_PUBLIC
    | {
        "no_link": "Neither the repository's website nor its README links the brand's site or docs.",
        "resolves": "It links {url}, which answers with HTTP {status}.",
        "dead_link": "It links {url}, which does not exist.",
    },
)
def github_links_docs(site: BrandEvidence, repo_page: Answer, repo: Document) -> Verdict:
    """Fill in the website under About on the repository's page, or link the docs from the README."""
    website = str(repo.read(read_members).get("homepage") or "").strip()
    by_website = follow_own(site, [website if "://" in website else f"https://{website}"], repo)
    if by_website and by_website.status is Status.PASS:
        return by_website
    links = [url for url, _ in repo_page.doc.links] if repo_page.exists else []
    return follow_own(site, links, repo_page.doc) or by_website or failed("no_link", repo, repo_page)
