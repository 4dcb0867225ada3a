"""Suggesting a brand's docs, packages and repository from the links and install commands in its stored pages."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Literal

import yaml
from lxml import etree

from proofboard import config as configs
from proofboard.config.surfaces import parse_package
from proofboard.evidence.answers.brand_evidence import BrandEvidence
from proofboard.evidence.answers.document import Document
from proofboard.evidence.readers import registries
from proofboard.evidence.records import services, urls
from proofboard.evidence.records.brand import Brand, Package
from proofboard.evidence.records.formats import Json
from proofboard.reports.commits.snapshot import Snapshot
from proofboard.reports.commits.timeline import Timeline
from proofboard.reports.scores.leaderboard import ids_at
from proofboard.share.capture.installs import parse_install

Key = Literal["docs", "packages", "repo"]
_DOCS_LABEL = re.compile(r"\W*(?:read the |view |api |developer )?(?:docs|documentation)\W*", re.I)
_DOCS_ADDRESS = re.compile(r"https?://(?:(?:docs|developers?)\.[^/]+/|[^/]+/(?:docs|documentation)/?)")
_REPO_LABEL = re.compile(r"git ?hub|source|repo|star|fork|^$", re.I)
_INSTALL = re.compile(r"\b(?:pip[3x]?|uv|poetry|npm|pnpm|yarn|bun) [^\n`;&|#]{1,300}")
_SAME_AS = {"pipx": "pip", "poetry": "uv", "bun": "pnpm"}
_TEXT_LINK = re.compile(r"(?:\[([^\[\]\n]{0,100})\]\()?(https?://[^\s<>()\[\]\"'`]{1,500})")
_MOST_PACKAGES = 6
_MOST_OTHERS = 5


@dataclass(frozen=True)
class Suggestion:
    """A value for one key of a brand's entry, and the stored page that it was found on."""

    key: Key
    value: str
    url: str
    text: str
    """The link or the command."""
    path: str | None
    sha256: str | None
    likely: bool
    """Whether it looks like the brand's own. A site also names the packages and repositories that it depends on."""


@dataclass(frozen=True)
class Suggestions:
    """What was found for one brand, leaving out what its entry already has."""

    brand: Brand
    likely: list[Suggestion]
    others: list[Suggestion]

    def values(self, key: Key) -> list[str]:
        return [one.value for one in self.likely if one.key == key]

    def entry(self) -> Json:
        """The keys to set. The packages include those already listed, since the key is replaced whole."""
        found: Json = {key: self.values(key)[0] for key in ("docs", "repo") if self.values(key)}
        if packages := self.values("packages"):
            found["packages"] = [*map(str, self.brand.packages), *packages]
        return found

    def yaml_lines(self) -> Iterator[str]:
        """An entry for `brands:`, with the evidence in comments."""
        yield f"- {_line('id', self.brand.id)}"
        yield f"  {_line('domain', self.brand.home)}"
        for key, value in self.entry().items():
            yield from (f"  # {one.text}, on {one.url}" for one in self.likely if one.key == key)
            yield f"  {_line(key, value)}"
        for one in self.others:
            yield f"  # perhaps not its own: {one.value} ({one.text}, on {one.url})"

    def to_json(self) -> Json:
        found = list(map(asdict, (*self.likely, *self.others)))
        return {"id": self.brand.id, "name": self.brand.name, "entry": self.entry(), "suggestions": found}


def discover(timeline: Timeline, market: str | None, brand: str | None) -> Iterator[Suggestions]:
    """The suggestions for each brand that has any, from the latest crawl. An unknown name raises at once."""
    crawl = timeline.latest
    root = timeline.repository.root
    market, brand = ids_at(timeline, crawl, market, brand)
    listed = dict.fromkeys(id for one, _ in crawl.select(market, None, brand) for id in one.brands)
    declared = configs.load(root).brands if (root / configs.CONFIG).exists() else None
    chosen = (id for id in listed if brand in (None, id) and id in crawl.record.visits)
    found = (_suggest(crawl, id, (declared or {}).get(id)) for id in chosen if declared is None or id in declared)
    return (one for one in found if one.likely or one.others)


def as_yaml(found: Iterable[Suggestions]) -> Iterator[str]:
    """The lines that `discover` prints. All of them are YAML, so that they can be piped to a file."""
    is_first = True
    for one in found:
        if is_first:
            yield "# Found in the stored pages. Check each, then copy its keys to the brand's entry in proofboard.yml."
        is_first = False
        yield from one.yaml_lines()
    if is_first:
        yield "# The stored pages name no docs, packages or repositories that the board does not list already."


def _suggest(crawl: Snapshot, id: str, declared: Brand | None) -> Suggestions:
    site = crawl.brand_evidence(id)
    manifest = crawl.manifest(id)
    brand = declared or site.brand
    known = {"docs": bool(brand.docs), "repo": bool(brand.repo), "packages": False}
    found: dict[tuple[Key, str], Suggestion] = {}
    strength: dict[tuple[Key, str], int] = {}
    for doc in sorted(site.documents.values(), key=lambda doc: doc.fetch.request.url != site.brand.home):
        body = doc.fetch.body
        if not body or doc.fetch.status != 200:
            continue
        for key, value, text, weight in _candidates(site, doc):
            if known[key] or value in map(str, brand.packages) or weight <= strength.get((key, value), -1):
                continue
            strength[key, value] = weight
            shown = " ".join(text.split())[:200]
            path = manifest.body_path(doc.fetch)
            found[key, value] = Suggestion(key, value, doc.url, shown, path, body.sha256, likely=weight > 0)
    ranked = [found[key] for key in sorted(found, key=lambda key: -strength[key])]
    likely: list[Suggestion] = []
    for key, most in (("docs", 1), ("packages", _MOST_PACKAGES), ("repo", 1)):
        likely += [one for one in ranked if one.key == key and one.likely][:most]
    return Suggestions(brand, likely, [one for one in ranked if not one.likely][:_MOST_OTHERS])


def _candidates(site: BrandEvidence, doc: Document) -> Iterator[tuple[Key, str, str, int]]:
    """A key, a value, the text that shows it, and a weight. A weight of 0 is a value that may be someone else's."""
    request = doc.fetch.request
    if package := next((one for one in site.brand.packages if one.url == request.url), None):
        yield from _from_registry(package, doc)
    if not (site.is_own(doc.url) or request.url == site.brand.home) or doc.wall or "xml" in doc.media_type:
        return
    links = doc.links if doc.is_html else [(url, text) for text, url in _TEXT_LINK.findall(doc.text)]
    for link, label in links:
        if url := urls.normalize(link.rstrip(".,")):
            yield from _from_link(site, url, label, is_home=request.url == site.brand.home)
    for command in _INSTALL.findall(_code(doc)):
        tool, *words = (word.strip("'\"") for word in command.split())
        install = parse_install([_SAME_AS.get(tool, tool), *words], None)
        for name in install.packages if install else ():
            if not name.startswith("github:"):
                yield "packages", name, f"the command `{command.strip()}`", 2 * _is_named_like(site.brand, name)


def _from_link(site: BrandEvidence, url: str, label: str, *, is_home: bool) -> Iterator[tuple[Key, str, str, int]]:
    text = f'a link "{label.strip()}" to {url}' if label.strip() else f"a link to {url}"
    if repo := services.repository_at(url):
        owner, _, name = repo.partition("/")
        named = 2 * _is_named_like(site.brand, owner) + 2 * _is_named_like(site.brand, name)
        yield "repo", repo, text, named + bool(is_home and _REPO_LABEL.search(label.strip()))
    elif services.is_shared(url) or urls.domain(url) == urls.domain(services.NPM_WEB):
        with suppress(ValueError):
            package = str(parse_package(url))
            yield "packages", package, text, _is_named_like(site.brand, package)
    elif is_home and url != site.brand.home:
        is_named = bool(_DOCS_LABEL.fullmatch(label))
        is_own = site.is_own(url)
        looks_like_docs = is_own and bool(_DOCS_ADDRESS.fullmatch(url))
        if is_named or looks_like_docs:
            yield "docs", url, text, 2 * is_named + looks_like_docs + is_own


def _from_registry(package: Package, doc: Document) -> Iterator[tuple[Key, str, str, int]]:
    facts = doc.read(registries.read_pypi if package.registry == "pypi" else registries.read_npm)
    url = facts and facts.repository and urls.normalize(facts.repository)
    repo = url and services.repository_at(url)
    if repo:
        yield "repo", repo, f"the source link of {package}", 6


def _code(doc: Document) -> str:
    """The text that commands are looked for in. Of a page it is only the code, where prose cannot run on."""
    if not doc.is_html:
        fenced = re.findall(r"`([^`]{1,5000})`", doc.text)
        return "\n".join([*fenced, *(line for line in doc.text.splitlines() if _INSTALL.match(line.lstrip("$> \t")))])
    root = etree.fromstring(doc.text.encode(errors="replace"), etree.HTMLParser(encoding="utf-8"))
    if root is None:
        return ""
    for node in root.iter("br", "div"):
        node.tail = f"\n{node.tail or ''}"
    blocks = (node for node in root.iter("pre", "code", "kbd") if next(node.iterancestors("pre", "code"), None) is None)
    return "\n".join(etree.tostring(node, method="text", encoding="unicode", with_tail=False) for node in blocks)


def _is_named_like(brand: Brand, name: str) -> bool:
    def letters(text: str) -> str:
        return re.sub(r"[\W_]", "", text.lower())

    theirs = letters(name.rpartition(":")[2])
    ours = {letters(text) for text in (brand.id, brand.name, urls.domain(brand.home).partition(".")[0])}
    return any(
        one == theirs or (min(len(one), len(theirs)) > 3 and (one in theirs or one.startswith(theirs))) for one in ours
    )


def _line(key: str, value: object) -> str:
    flow = yaml.safe_dump([value], default_flow_style=True, width=10**6).strip()[1:-1]
    return f"{key}: {flow}"
