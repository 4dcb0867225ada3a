"""What PyPI, npm and GitHub's API say, also when the size cap cut their answer."""

import json
import re
from dataclasses import dataclass

from proofboard.evidence.readers.json_text import items, mapping
from proofboard.evidence.records import services, urls
from proofboard.evidence.records.formats import Json

_NPM_NO_README = "ERROR: No README data found!"
_FORGES = {
    "github": urls.host(services.GITHUB),
    "gitlab": "gitlab.com",
    "bitbucket": "bitbucket.org",
    "codeberg": "codeberg.org",
}
_REPOSITORY_LABELS = {"source", "sourcecode", "sources", "repository", "repo", "github", "gitlab", "code"}
_PAGE_LABELS = ("homepage", "home", "website", "documentation", "docs")
_MEMBER = re.compile(r'\s*[{,]\s*("(?:[^"\\]|\\.)*+")\s*:\s*')


@dataclass(frozen=True)
class PackageFacts:
    """What a registry says of a package's latest release."""

    description: str
    readme: str | None
    """None when the answer cannot show whether there is one."""
    repository: str | None
    pages: tuple[str, ...]
    command: bool
    """Whether the metadata shows that it installs a command."""


def read_members(text: str) -> Json:
    """The top-level members of a JSON object, as far as they are whole. Empty if it is no object."""
    decoder = json.JSONDecoder()
    members: Json = {}
    position = 0
    if not text.lstrip().startswith("{"):
        return members
    try:
        while member := _MEMBER.match(text, position):
            value, position = decoder.raw_decode(text, member.end())
            members[json.loads(member[1])] = value
    except (ValueError, RecursionError):
        pass
    return members


def read_pypi(text: str) -> PackageFacts | None:
    """The facts in an answer of PyPI's JSON API, or None if it names no package."""
    info = mapping(read_members(text).get("info"))
    if not _text(info.get("name")):
        return None
    labelled = {re.sub(r"[\W_]", "", key).lower(): _text(url) for key, url in mapping(info.get("project_urls")).items()}
    pages = [_text(info.get("home_page")), *(labelled.get(label, "") for label in _PAGE_LABELS)]
    pages.append(_text(info.get("docs_url")))
    named = [url for label, url in labelled.items() if label in _REPOSITORY_LABELS]
    forged = [url for url in (*pages, *labelled.values()) if _on_forge(url)]
    repository = next(filter(None, map(repository_url, named + forged)), None)
    command = "Environment :: Console" in items(info.get("classifiers"))
    return PackageFacts(_text(info.get("summary")), _text(info.get("description")), repository, _links(pages), command)


def read_npm(text: str) -> PackageFacts | None:
    """From a package's full document, or from the document of one version. None if it shows too little."""
    document = read_members(text)
    latest = mapping(mapping(document.get("versions")).get(_text(mapping(document.get("dist-tags")).get("latest"))))
    # The abbreviated form that installers ask for has versions, but none of the descriptive fields.
    is_abbreviated = "modified" in document and "time" not in document
    is_whole = text.rstrip().endswith("}") and ("versions" in document or "version" in document)
    if not _text(document.get("name")) or is_abbreviated or not (latest or is_whole):
        return None
    fields = {**document, **latest}
    source = fields.get("repository")
    repository = repository_url(_text(mapping(source).get("url") or source))
    pages = _links([fields.get("homepage")])
    return PackageFacts(_text(fields.get("description")), npm_readme(text), repository, pages, bool(fields.get("bin")))


def npm_readme(text: str) -> str | None:
    """npm leaves the readme empty for many packages that have one, so only its placeholder means none."""
    readme = _text(read_members(text).get("readme"))
    return "" if readme == _NPM_NO_README else readme or None


def npm_unpublished(text: str) -> bool:
    """Whether npm's answer is the stub that remains of a package that was removed."""
    document = read_members(text)
    return "unpublished" in mapping(document.get("time")) and not document.get("versions")


def repository_url(text: str) -> str | None:
    """The web address of a repository, from a URL, a git remote or npm's shorthands."""
    forge, colon, name = text.partition(":")
    if not colon and services.repository_name(text):
        text = f"{services.GITHUB}/{text}"
    elif forge in _FORGES:
        text = f"https://{_FORGES[forge]}/{name}"
    else:
        text = re.sub(r"^(?:git\+)?(?:(?:ssh|git)://(?:git@)?|git@)([^/:]+)[:/]", r"https://\1/", text)
    url = urls.normalize(text.removeprefix("git+"))
    if not url:
        return None
    repository = services.repository_at(url)
    return f"{services.GITHUB}/{repository}" if repository else url.removesuffix(".git")


def _on_forge(text: str) -> bool:
    url = urls.normalize(text)
    if not url or urls.domain(url) not in _FORGES.values():
        return False
    return bool(services.repository_at(url)) if services.is_shared(url) else urls.path(url).strip("/").count("/") > 0


def _links(values: list[str] | list[object]) -> tuple[str, ...]:
    texts = [text if "://" in text or "." not in text else f"https://{text}" for text in map(_text, values)]
    return tuple(dict.fromkeys(filter(None, map(urls.normalize, texts))))


def _text(value: object) -> str:
    # Old PyPI uploads say UNKNOWN for every field that was left out.
    return value.strip() if isinstance(value, str) and value.strip() != "UNKNOWN" else ""
