"""What PyPI and npm say about a brand's packages."""

import re
from dataclasses import dataclass

from proofboard.checks.core.registry import Level, check, fixture
from proofboard.checks.core.unread import not_understood, prerequisite
from proofboard.checks.core.verdict import Citation, Verdict, at_text, failed, not_applicable, passed
from proofboard.checks.inputs.links import follow, follow_any, follow_own
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import text as texts
from proofboard.evidence.readers.registries import PackageFacts, npm_readme, npm_unpublished, read_npm, read_pypi
from proofboard.evidence.records.brand import Package

_README_LENGTH = 200
# Badges, link targets and tags are no text.
_MARKUP = re.compile(r"!\[[^\[\]]*+\]|\]?\([a-z]{1,9}://[^()\s]*+\)|</?[a-zA-Z][^<>]*+>|https?://\S++")
_URL = re.compile(r"""https?://[^\s<>()\[\]"']+(?<![.,;])""")
_UNPUBLISHED = {"no_package": "{package} is not published, so there is nothing to judge."}


@dataclass(frozen=True)
class Release:
    """A package's latest release, with the registry's answer that describes it."""

    package: str
    doc: Document
    facts: PackageFacts

    def cite(self, key: str) -> Citation:
        return at_text(self.doc, f'"{key}"')


def look_up(site: BrandEvidence, package: Package) -> Release | Document:
    """The package's metadata, or the answer that shows there is none."""
    answer = site.answer(package.url, package.registry)
    doc = answer.doc
    if not answer.exists or (package.registry == "npm" and doc.read(npm_unpublished)):
        return doc
    facts = doc.read(read_pypi if package.registry == "pypi" else read_npm)
    if not facts and package.registry == "npm":
        # The full document of a big package is cut before its latest version.
        latest = site.answer(f"{package.url}/latest", "npm")
        if latest.exists:
            doc = latest.doc
            facts = doc.read(read_npm)
    if not facts:
        raise not_understood(doc)
    return Release(str(package), doc, facts)


@fixture
def release(site: BrandEvidence, package: Package) -> Release:
    """The latest release of the package, if it is published."""
    found = look_up(site, package)
    if isinstance(found, Document):
        raise prerequisite("no_package", found, package=str(package))
    return found


@check(
    title="The packages are published",
    rule="The registry has metadata for each package that the board lists.",
    reason="A coding agent that has chosen a product installs it by name, and gives up on a name that is not there.",
    severity="high",
    level=Level.UNPROVEN,
    surface="packages",
    outcomes={"published": "The registry has {package}.", "absent": "The registry has no {package}."},
)
def package_published(site: BrandEvidence, package: Package) -> Verdict:
    """Publish the package under the listed name, or ask the board's publisher to correct the name."""
    found = look_up(site, package)
    if isinstance(found, Document):
        return failed("absent", found, package=str(package))
    return passed("published", found.doc, package=str(package))


@check(
    title="The packages have a description",
    rule="Each package's one-line description is not empty.",
    reason="The description is what a registry search shows, and often all that an agent reads before it chooses.",
    severity="low",
    level=Level.UNPROVEN,
    surface="packages",
    outcomes=_UNPUBLISHED
    | {"described": "{package} is described as: {description}", "empty": "{package} has no description."},
)
def package_description(release: Release) -> Verdict:
    """Set `description` in pyproject.toml or package.json, and publish a release."""
    line = release.cite("summary" if release.package.startswith("pypi:") else "description")
    if not release.facts.description:
        return failed("empty", line, package=release.package)
    return passed("described", line, package=release.package, description=release.facts.description[:200])


@check(
    title="The packages link their repository",
    rule="Each package's metadata names a repository that exists.",
    reason="The link is how an agent gets from a package to its source, examples and issues.",
    severity="medium",
    level=Level.UNPROVEN,
    surface="packages",
    outcomes=_UNPUBLISHED
    | {
        "no_link": "{package} names no repository.",
        "resolves": "The repository {url} answers with HTTP {status}.",
        "dead_link": "The metadata names the repository {url}, which does not exist.",
    },
)
def package_repository_linked(site: BrandEvidence, release: Release) -> Verdict:
    """Add `Source` under `[project.urls]` in pyproject.toml, or `repository` in package.json, and publish a release."""
    url = release.facts.repository
    if not url:
        return failed("no_link", release.doc, package=release.package)
    return follow(site, url, at_text(release.doc, url.partition("://")[2]))


@check(
    title="The packages link a home page",
    rule="Each package's metadata names a home page or docs page that exists.",
    reason="The link is how an agent gets from a package to its documentation.",
    severity="low",
    level=Level.UNPROVEN,
    surface="packages",
    outcomes=_UNPUBLISHED
    | {
        "no_link": "{package} names no home page and no docs page.",
        "resolves": "The page {url} answers with HTTP {status}.",
        "dead_link": "The metadata names the page {url}, which does not exist.",
    },
)
def package_homepage_linked(site: BrandEvidence, release: Release) -> Verdict:
    """Add `Homepage` under `[project.urls]` in pyproject.toml, or `homepage` in package.json, and publish a release."""
    links = ((url, at_text(release.doc, url.rstrip("/"))) for url in release.facts.pages)
    return follow_any(site, links) or failed("no_link", release.doc, package=release.package)


@check(
    title="The packages lead to the docs",
    rule="Each package's metadata or readme links a page that exists on the brand's site or docs.",
    reason="An agent that meets a package first needs a way from there to its documentation.",
    severity="low",
    level=Level.UNPROVEN,
    surface="packages",
    outcomes=_UNPUBLISHED
    | {
        "no_link": "Neither the metadata nor the readme of {package} links the brand's site or docs.",
        "resolves": "It links {url}, which answers with HTTP {status}.",
        "dead_link": "It links {url}, which does not exist.",
    },
)
def package_links_docs(site: BrandEvidence, release: Release) -> Verdict:
    """Add `Documentation` under `[project.urls]` in pyproject.toml, or `homepage` in package.json, and publish."""
    named = [*release.facts.pages, *_URL.findall(release.facts.readme or "")]
    return follow_own(site, named, release.doc) or failed("no_link", release.doc, package=release.package)


@check(
    title="The packages have a readme",
    rule=f"Each package's readme has {_README_LENGTH} characters of text or more.",
    reason="The readme on the registry is the first usage text that an agent meets.",
    severity="low",
    level=Level.UNPROVEN,
    surface="packages",
    outcomes=_UNPUBLISHED
    | {
        "present": "The readme of {package} has {characters} characters.",
        "too_short": "The readme of {package} has {characters} characters.",
        "not_shown": "npm's answer does not show whether {package} has a readme.",
    },
)
def package_readme(site: BrandEvidence, package: Package, release: Release) -> Verdict:
    """Ship a README with an install line and a first example: set `readme` in pyproject.toml, or add README.md."""
    doc = site.answer(package.url, package.registry).doc
    readme = release.facts.readme if doc is release.doc else doc.read(npm_readme)
    if readme is None:
        return not_applicable("not_shown", doc, package=release.package)
    size = texts.length(" ".join(_MARKUP.sub("", readme).split()))
    if size < _README_LENGTH:
        return failed("too_short", doc, package=release.package, characters=size)
    return passed("present", doc, package=release.package, characters=size)
