"""A real site, or a copy of it that was improved or spoiled in one way, and what it answers."""

import mimetypes
import re
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import lxml.etree
import lxml.html
from markdownify import markdownify

from validity.cache import digest
from validity.generators import SITE_URL
from validity.originals import ORIGINALS, Original, compressed, read
from validity.rendering import render


@dataclass(frozen=True)
class Variant:
    """How a copy differs from the site as it was built."""

    listings: bool | None = None
    """Whether it has a sitemap and llms.txt. None leaves what the build made."""
    markdown: bool = False
    damage: str = ""
    """What happens to a damaged page: one of the branches of `Site._damaged`."""
    damaged_share: float = 1.0
    spares_first: bool = False
    barred: tuple[str, ...] = ()


_LISTED, _COMPLETE = Variant(listings=True), Variant(listings=True, markdown=True)
_OPENAI = ("OAI-SearchBot", "ChatGPT-User")
_THREE_VENDORS = (*_OPENAI, "Claude-SearchBot", "Claude-User", "PerplexityBot", "Perplexity-User")
AS_BUILT = "as-built"
VARIANTS = {
    AS_BUILT: Variant(),
    "bare": Variant(listings=False),
    "listed": _LISTED,
    "complete": _COMPLETE,
    "training-barred": replace(_COMPLETE, barred=("GPTBot", "ClaudeBot", "CCBot", "Google-Extended")),
    "one-vendor-barred": replace(_COMPLETE, barred=_OPENAI),
    "three-vendors-barred": replace(_COMPLETE, barred=_THREE_VENDORS),
    "noindex": replace(_COMPLETE, damage="noindex"),
    "coming-soon": replace(_COMPLETE, damage="coming-soon"),
    "parked": Variant(listings=False, damage="parked"),
    "long-menu": replace(_LISTED, damage="long-menu"),
    "huge-menu": replace(_LISTED, damage="huge-menu"),
    "huge-unmarked-menu": replace(_LISTED, damage="unmarked-menu"),
    "half-shells": replace(_LISTED, damage="shell", damaged_share=0.5, spares_first=True),
    "half-menus-only": replace(_LISTED, damage="menu-only", damaged_share=0.5, spares_first=True),
    "quarter-soft-404": replace(_LISTED, damage="soft-404", damaged_share=0.25, spares_first=True),
    "quarter-refused": replace(_LISTED, damage="refused", damaged_share=0.25, spares_first=True),
    "long-menu-last": replace(_LISTED, damage="long-menu-last"),
    "rest-shells": replace(_LISTED, damage="shell", spares_first=True),
    "rest-dead": replace(_LISTED, damage="dead", spares_first=True),
    "rest-login": replace(_LISTED, damage="login", spares_first=True),
    "all-shells": replace(_LISTED, damage="shell"),
    "all-menus-only": replace(_LISTED, damage="menu-only"),
    "all-login": replace(_LISTED, damage="login"),
    "shells-with-markdown": replace(_COMPLETE, damage="shell"),
}
_MENU_BYTES = {"long-menu": 75_000, "huge-menu": 300_000}
_LISTINGS = re.compile(r"/(sitemap[\w-]*\.xml(\.gz)?|llms(-full)?\.txt|robots\.txt)")
# Two manuals name their real hosts in their sitemaps and canonical links.
_OWN_URLS = re.compile(f"{re.escape(SITE_URL)}|https://www\\.(mkdocs|django-rest-framework)\\.org".encode())
# Debian points links to other projects' docs at their packages' files. On the web they lead to other hosts.
_OTHER_PACKAGES = "/usr/share/"


@dataclass(frozen=True)
class Answer:
    body: bytes
    media_type: str = "text/html"
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Site:
    original: Original
    variant_name: str = AS_BUILT

    @classmethod
    def named(cls, name: str) -> "Site":
        """From `starlight`, or `starlight/half-shells`."""
        original, _, variant = name.partition("/")
        if original not in ORIGINALS or (variant or AS_BUILT) not in VARIANTS:
            choices = f"Sites: {', '.join(ORIGINALS)}.\nVariants: {', '.join(VARIANTS)}."
            raise SystemExit(f"There is no site {name!r}. Name SITE or SITE/VARIANT.\n{choices}")
        return cls(ORIGINALS[original], variant or AS_BUILT)

    @property
    def name(self) -> str:
        return f"{self.original.name}/{self.variant_name}".removesuffix(f"/{AS_BUILT}")

    @property
    def variant(self) -> Variant:
        return VARIANTS[self.variant_name]

    @cached_property
    def fingerprint(self) -> str:
        """Changes when the site does, as far as its listings and a few of its pages show."""
        paths = ["/llms.txt", "/sitemap.xml", "/robots.txt", *self.original.pages[:5], *sorted(self.damaged_pages)[:5]]
        return digest(self.name, [self.answer(path) for path in paths])

    @cached_property
    def damaged_pages(self) -> frozenset[str]:
        pages = self.original.pages if self.variant.damage else []
        candidates = sorted(pages[self.variant.spares_first :], key=lambda page: digest("damage", page))
        return frozenset(candidates[: round(len(pages) * self.variant.damaged_share)])

    def answer(self, target: str, accept: str = "*/*", origin: str = SITE_URL) -> Answer:
        """What a static host would answer for that path, with the site's own absolute URLs moved to `origin`."""
        found = self._answer(unquote(urlsplit(target).path), "text/markdown" in accept)
        return replace(found, body=found.body.replace(SITE_URL.encode(), origin.encode()))

    def _answer(self, path: str, wants_markdown: bool) -> Answer:
        variant, layout = self.variant, self.original.layout
        if variant.damage == "parked":
            return _html("parked")
        if variant.damage == "login" and path == "/login":
            return _html("login")
        if variant.listings is not None and _LISTINGS.fullmatch(path):
            return self._listing(path[1:])
        if layout.sitemap and path in ("/sitemap.xml", "/robots.txt"):
            return self._platform_listing(path[1:])
        if variant.markdown and path in self._copies:
            return self._markdown(self._copies[path])
        if layout.leads_to_first_page(path):
            return _redirect(302, self.original.first_page)
        folder = layout.folder_of(path)
        return self._answer_from(folder, path, wants_markdown) if folder else _html("not-found", status=404)

    def _answer_from(self, folder: str, path: str, wants_markdown: bool) -> Answer:
        layout = self.original.layout
        file = self._file(path[len(folder) - 1 :])
        if file is None:
            return _html("not-found", status=404)
        if file.is_dir():
            return _redirect(301, f"{path}/")
        page = layout.address(f"/{file.relative_to(self.original.root)}", folder)
        if layout.clean_urls and path != page:
            return _redirect(308, page)
        if self.variant.markdown and wants_markdown and page in self.original.pages:
            return self._markdown(page)
        body = _OWN_URLS.sub((SITE_URL + folder.rstrip("/")).encode(), read(file))
        body = _without_unpackaged_links(body, self.original.unpackaged)
        if page in self.damaged_pages:
            return self._damaged(page, body)
        return Answer(body, mimetypes.guess_type(file)[0] or "application/octet-stream")

    def _file(self, path: str) -> Path | None:
        if ".." in path.split("/") or "\0" in path:
            return None
        if path == "/" and not (self.original.root / "index.html").exists():
            path = self.original.start
        names = [f"{path}index.html"] if path.endswith("/") else [path, f"{path}.html"]
        files = (self.original.root / name.lstrip("/") for name in names)
        return next((file for file in files if file.exists() or compressed(file).exists()), None)

    def _platform_listing(self, name: str) -> Answer:
        layout = self.original.layout
        files = self.original.page_files if layout.sitemap == "pages" else ["/"]
        links = [quote(layout.address(file, folder)) for folder in layout.folders for file in files]
        text = render(f"copies/{name}", url=SITE_URL, links=links, barred=())
        return Answer(text.encode(), "application/xml" if name == "sitemap.xml" else "text/plain")

    def _listing(self, name: str) -> Answer:
        media_type = {"sitemap.xml": "application/xml", "llms.txt": "text/plain", "robots.txt": "text/plain"}.get(name)
        if not (self.variant.listings and media_type):
            return _html("not-found", status=404)
        links = {page: _copy_of(page) if self.variant.markdown else page for page in self.original.pages}
        text = render(f"copies/{name}", url=SITE_URL, name=self.original.name, links=links, barred=self.variant.barred)
        return Answer(text.encode(), media_type)

    @cached_property
    def _copies(self) -> dict[str, str]:
        names = {name: page for page in self.original.pages for name in (f"{page.rstrip('/')}.md", _copy_of(page))}
        return names | {f"{page}.md": page for page in self.original.pages if page.endswith(".html")}

    def _markdown(self, page: str) -> Answer:
        html = _html("coming-soon") if self.variant.damage == "coming-soon" else Site(self.original).answer(page)
        content = "//main" if self.variant.damage == "coming-soon" else self.original.content
        headers = {"Vary": "Accept"} | ({"X-Robots-Tag": "noindex"} if self.variant.damage == "noindex" else {})
        return Answer(_as_markdown(html.body, content).encode(), "text/markdown", headers=headers)

    def _damaged(self, page: str, html: bytes) -> Answer:
        match self.variant.damage:
            case "dead":
                return _html("not-found", status=404)
            case "refused":
                return Answer(b"Forbidden", "text/plain", 403)
            case "long-menu-last":
                start, end_tag, rest = html.rpartition(b"</body>") if b"</body>" in html else (html, b"", b"")
                return Answer(start + _menu(_MENU_BYTES["long-menu"]).encode() + end_tag + rest)
            case "soft-404":
                return Answer(_with_content(html, self.original.content, render("copies/not-found-message.html")))
            case "login":
                return Answer(b"", status=302, headers={"Location": f"/login?next={page}"})
            case "coming-soon":
                return _html("coming-soon")
            case "noindex":
                return Answer(_after_tag(b"head", render("copies/noindex.html"), html))
            case "shell":
                return Answer(_with_content(html, "/html/body", render("copies/shell.html")))
            case "menu-only":
                return Answer(_with_content(html, self.original.content, render("copies/loading.html")))
            case "unmarked-menu":
                return Answer(_as_plain_divs(_after_tag(b"body", _menu(_MENU_BYTES["huge-menu"]), html)))
            case menu:
                return Answer(_after_tag(b"body", _menu(_MENU_BYTES[menu]), html))


def _html(name: str, status: int = 200) -> Answer:
    return Answer(render(f"copies/{name}.html").encode(), status=status)


def _redirect(status: int, path: str) -> Answer:
    return Answer(b"", status=status, headers={"Location": quote(path)})


def _without_unpackaged_links(html: bytes, unpackaged: str | None) -> bytes:
    targets = "|".join(filter(None, (_OTHER_PACKAGES, unpackaged)))
    return re.sub(f"""(href=["'])(?={targets})/?""".encode(), rb"\1https://elsewhere.invalid/", html)


def _copy_of(page: str) -> str:
    return f"{page}index.md" if page.endswith("/") else f"{page.removesuffix('.html')}.md"


def parse(html: bytes) -> lxml.html.HtmlElement:
    return lxml.html.document_fromstring(html, lxml.html.HTMLParser(encoding="utf-8"))


def serialized(tree: lxml.html.HtmlElement) -> bytes:
    return lxml.html.tostring(tree, encoding="utf-8", doctype="<!doctype html>")


@lru_cache(maxsize=2000)
def _as_markdown(html: bytes, content: str) -> str:
    parts = [lxml.html.tostring(part, encoding="unicode", with_tail=False) for part in parse(html).xpath(content)]
    return markdownify("".join(parts), heading_style="atx").strip() + "\n"


def _with_content(html: bytes, content: str, replacement: str) -> bytes:
    tree = parse(html)
    parts = tree.xpath(content) or [tree.body]
    for part in parts:
        part.text = None
        part[:] = []
    parts[-1].extend(lxml.html.fragments_fromstring(replacement))
    return serialized(tree)


def _as_plain_divs(html: bytes) -> bytes:
    """The same page with no tag, role or class that says which part is a menu, and a line of text at its top."""
    tree = parse(_after_tag(b"body", render("copies/site-name.html"), html))
    for element in tree.iter(lxml.etree.Element):
        for name in ("class", "role"):
            element.attrib.pop(name, None)
        if element.tag in ("main", "nav", "aside", "header", "footer", "article"):
            element.tag = "div"
    return serialized(tree)


def _after_tag(tag: bytes, addition: str, html: bytes) -> bytes:
    return re.sub(rb"(?i)<%s\b[^>]*>" % tag, lambda found: found[0] + addition.encode(), html, count=1)


@lru_cache
def _menu(size: int) -> str:
    """Its links leave the site, so that they do not join its pages."""
    return render("copies/menu.html", count=size // len(render("copies/menu.html", count=100)) * 100)
