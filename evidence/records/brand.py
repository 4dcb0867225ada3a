"""A brand's declaration: the surfaces that a board registers for it."""

import re
from dataclasses import dataclass
from typing import Self

from proofboard.evidence.records import services, urls
from proofboard.evidence.records.formats import Json

# An id names a folder on every platform and a URL on the site.
SAFE_ID = re.compile(r"(?!(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))[a-z0-9](?:[a-z0-9_.-]{0,78}[a-z0-9])?")


def checked_id(text: str) -> str:
    """Refuse an id that is unsafe as a path with a ValueError. One read from a commit may be a stranger's."""
    if not SAFE_ID.fullmatch(text):
        raise ValueError(f"unsafe id {text!r}")
    return text


@dataclass(frozen=True)
class Package:
    """A package on PyPI or npm."""

    registry: str
    name: str

    def __str__(self) -> str:
        return f"{self.registry}:{self.name}"

    @property
    def url(self) -> str:
        """Where the registry's API describes it."""
        if self.registry == "pypi":
            return f"{services.PYPI}/pypi/{self.name}/json"
        return f"{services.NPM}/{self.name.replace('/', '%2f')}"


@dataclass(frozen=True)
class Scope:
    """Globs of URLs that a board declares to be a brand's docs, and not to be."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def to_json(self) -> Json:
        return {"include": list(self.include), "exclude": list(self.exclude)}

    @classmethod
    def from_json(cls, data: Json) -> Self:
        return cls(tuple(map(str, data["include"])), tuple(map(str, data["exclude"])))


@dataclass(frozen=True)
class Brand:
    """A brand as the board declares it: its home page, docs, packages and repository."""

    id: str
    name: str
    home: str
    docs: str | None = None
    packages: tuple[Package, ...] = ()
    repo: str | None = None
    scope: Scope | None = None

    @property
    def declared_docs(self) -> tuple[str, Scope | None]:
        """All that the board says of which pages are its docs."""
        return self.docs or self.home, self.scope

    def to_json(self) -> Json:
        return {
            "id": self.id,
            "name": self.name,
            "domain": self.home,
            "docs": self.docs,
            "packages": [str(package) for package in self.packages],
            "repo": self.repo,
        } | ({"scope": self.scope.to_json()} if self.scope else {})

    @classmethod
    def from_json(cls, data: Json) -> Self:
        packages = tuple(Package(*text.split(":", 1)) for text in data["packages"])
        home = urls.checked(data["domain"])
        docs = urls.checked(data["docs"]) if data["docs"] else None
        scope = Scope.from_json(data["scope"]) if "scope" in data else None
        return cls(checked_id(data["id"]), data["name"], home, docs, packages, data["repo"], scope)
