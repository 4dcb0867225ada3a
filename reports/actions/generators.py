"""Recognising a site's docs generator, and the settings or plugins of that generator which fix a check.

The signs and the recipes are data, in data/generators/. They score nothing, so they are no part of the engine.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path

import yaml

from proofboard.checks.inputs.docs_location import with_located_docs
from proofboard.evidence.answers.brand_evidence import BrandEvidence, NotFetched
from proofboard.evidence.answers.document import Document
from proofboard.evidence.records import urls
from proofboard.evidence.records.formats import Json
from proofboard.reports.scores.scorecard import Result, Scorecard

_DATA = Path(__file__).parent / "data" / "generators"
_UNKNOWN_ADDRESS = "https://your-docs.example/"


@dataclass(frozen=True)
class Edit:
    """Lines to put in one file of the project."""

    file: str
    how: str
    """`create`, `prepend`, `append`, `merge` (into YAML), or `set` (a key of a JavaScript config object)."""
    text: str
    inside: str | None = None
    """For `set`: the text that opens the object, if that is not the file's own config."""

    @property
    def instruction(self) -> str:
        return {
            "create": f"Create {self.file}:",
            "prepend": f"At the top of {self.file}, add:",
            "append": f"At the end of {self.file}, add:",
            "merge": f"In {self.file}, merge in:",
            "set": f"In {self.file}, {f'inside `{self.inside}`' if self.inside else 'in the config'}, set or merge in:",
        }[self.how]


@dataclass(frozen=True)
class Recipe:
    """One change to a generator's project, and the checks that it fixes."""

    generator: str
    summary: str
    checks: dict[str, list[str]]
    """For each check, the outcomes or causes that it fixes. An empty list stands for all of them."""
    source: str
    """Where the setting or plugin is documented."""
    install: str | None = None
    edits: tuple[Edit, ...] = ()
    then: str | None = None
    """A shell command to run after the edits."""

    def fixes(self, result: Result) -> bool:
        wanted = self.checks.get(result.id)
        return wanted is not None and (not wanted or not set(result.causes).isdisjoint(wanted))

    def for_site(self, url: str) -> "Recipe":
        """With the site's address in place of <URL>, <ORIGIN> and <PATH>."""

        def filled(text: str) -> str:
            return text.replace("<URL>", url).replace("<ORIGIN>", urls.origin(url)).replace("<PATH>", urls.path(url))

        return replace(self, edits=tuple(replace(edit, text=filled(edit.text)) for edit in self.edits))

    def to_json(self) -> Json:
        return asdict(self) | {"checks": list(self.checks), "edits": list(map(asdict, self.edits))}


@dataclass(frozen=True)
class Generator:
    """A docs generator: how its pages give it away, and its recipes."""

    id: str
    name: str
    meta: str | None
    """Text in its `<meta name="generator">`."""
    scripts: tuple[str, ...]
    """Text in the URL of a script that its pages load, or in an inline script."""
    assets: str
    """The folder of its own files, which lies in the site's root."""
    recipes: tuple[Recipe, ...]

    def made(self, doc: Document) -> bool:
        page = doc.page
        named = (meta.get("content", "") for meta in page.metas if meta.get("name", "").lower() == "generator")
        scripts = [*(script.get("src", "") for script in page.scripts), *page.inline_scripts]
        is_named = any(self.meta and self.meta in text for text in named)
        return is_named or any(sign in script for sign in self.scripts for script in scripts)

    def root(self, doc: Document) -> str:
        """The URL of the generated site that a page belongs to."""
        loaded = [*(one.get("src") for one in doc.page.scripts), *(one.get("href") for one in doc.page.link_tags)]
        for url in filter(None, (doc.resolve(href) for href in loaded if href and self.assets in href)):
            root = url.rpartition(self.assets)[0]
            if doc.url.startswith(root) and root.endswith("/"):
                return root
        return urls.folder(doc.url)


@cache
def generators() -> list[Generator]:
    """The known docs generators, read from their data files."""
    found = []
    for path in sorted(_DATA.glob("*.yml")):
        data = yaml.load(path.read_text(encoding="utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        recipes = tuple(
            Recipe(data["name"], **one | {"edits": tuple(Edit(**edit) for edit in one.get("edits", ()))})
            for one in data["recipes"]
        )
        scripts = tuple(data.get("scripts", ()))
        found.append(Generator(path.stem, data["name"], data.get("meta"), scripts, data["assets"], recipes))
    return found


def recognise(doc: Document) -> Generator | None:
    """The generator that made a page, if it is a known one."""
    return next((generator for generator in generators() if doc.is_html and generator.made(doc)), None)


def recipes_by_check(card: Scorecard) -> dict[str, list[Recipe]]:
    """The recipes for each check that fails or warns. They hold no crawled text."""
    if not card.problems:
        return {}
    brand = card.manifest.brand
    found = {}
    sites = dict(_generated_sites(card))
    declared = [urls.folder(url) for url in (brand.home, brand.docs) if url]
    for result in card.problems:
        cited = [one.fetch.final_url for one in result.cited_fetches]
        # The home page and the docs may come from two generators, or only one of them from any.
        for root in sorted(sites, key=len, reverse=True):
            if any(url.startswith(root) or _is_root_file(url, root) for url in cited):
                address = root if any(url.startswith(root) for url in declared) else _UNKNOWN_ADDRESS
                found[result.id] = [one.for_site(address) for one in sites[root].recipes if one.fixes(result)]
                break
    return {check: recipes for check, recipes in found.items() if recipes}


def _generated_sites(card: Scorecard) -> Iterator[tuple[str, Generator]]:
    site = BrandEvidence.stored(card.manifest, card.read)
    try:
        site = with_located_docs(site) if card.rubric.samples_docs else site
        pages = [page.doc for page in (site.home, site.docs) if page and page.is_content]
    except NotFetched:
        return
    for doc in pages:
        if generator := recognise(doc):
            yield generator.root(doc), generator


def _is_root_file(url: str, root: str) -> bool:
    """A check that looked for llms.txt or a sitemap in several places may cite only the one at the origin's root."""
    return urls.origin(url) == urls.origin(root) and url.count("/") == 3 and url.endswith((".txt", ".xml"))
