"""The real sites: where each one's files are, how they are served, and which part of them is the docs."""

import gzip
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from validity import generators, layouts, prose, tools
from validity.layouts import Layout

_NOT_DOCS = re.compile(
    r"/(_\w+|vendor|class-use|src-html|legal)/|/(404|search|oauth2-redirect)\.html$|(_source|-members)\.html$"
)
_GENERATED_INDEXES = re.compile(r"/(genindex|py-modindex|bookindex|api-index-full|index-all)\.html$")


@dataclass(frozen=True)
class Original:
    """A real site. Its fields hold paths among its files, and its properties give them as they are served."""

    name: str
    files: Callable[[], Path]
    content: str
    """An XPath for the elements that hold a page's content. Only the referee and the spoiled copies use it."""
    start: str = "/"
    """The docs page."""
    scope: str | None = None
    """The folder that a person would call the docs, if it is not the one that holds the docs page."""
    indexes: str | None = None
    """A pattern for this site's generated indexes, which lead to pages and are not pages."""
    excluded: str | None = None
    """A pattern for what else in the scope is not docs: source listings and examples' files."""
    unpackaged: str | None = None
    """A pattern for the links that only Debian's packaging broke. They are served as links to another host."""
    layout: Layout = layouts.PLAIN
    routes: Callable[[], list[str]] | None = None
    """The pages of a site that has no file for each."""
    set_aside: bool = False
    """Whether the site is kept for the final measurement. No rule may be tuned on it."""

    @cached_property
    def root(self) -> Path:
        return self.files()

    @property
    def docs(self) -> str:
        """The path that a person would give as the docs' address."""
        return "/" if self.layout.bare_address else self.first_page

    @property
    def first_page(self) -> str:
        return self.layout.address(self.start)

    @property
    def docs_folder(self) -> str:
        return self.layout.address(self.scope or self.start.rpartition("/")[0] + "/")

    @cached_property
    def page_files(self) -> list[str]:
        """Every page of HTML, in the scope or not."""
        found = [*self.root.rglob("*.html"), *self.root.rglob("*.html.gz")]
        return [f"/{file.relative_to(self.root)}".removesuffix(".gz") for file in sorted(found) if _is_page(file)]

    @cached_property
    def pages(self) -> list[str]:
        """The path of every page of documentation, with the docs page first."""
        if self.routes:
            return self.routes()
        paths = (self.layout.address(file) for file in self.page_files)
        found = (path for path in paths if self.is_in_scope(path) and not self.is_generated_index(path))
        return list(dict.fromkeys([self.first_page, *found]))

    def is_in_scope(self, path: str) -> bool:
        if not path.startswith(self.docs_folder) or self.layout.leads_to_first_page(path):
            return False
        return not self._matches(path, _NOT_DOCS, self.excluded)

    def is_generated_index(self, path: str) -> bool:
        return self._matches(path, _GENERATED_INDEXES, self.indexes)

    def under(self, folder: str) -> "Original":
        """The same docs in another folder, such as `/docs/v2.1/`. Links that start at the host's root will break."""
        return replace(self, layout=replace(self.layout, folder=folder))

    def _matches(self, path: str, *patterns: re.Pattern[str] | str | None) -> bool:
        file = "/" + path.removeprefix(self.layout.folder)
        if self.layout.clean_urls and not file.endswith(("/", ".html")):
            file += ".html"
        return any(re.search(pattern, file) for pattern in patterns if pattern)


def read(file: Path) -> bytes:
    """Debian compresses changelogs and other large files, which their own sites serve whole."""
    return file.read_bytes() if file.exists() else gzip.decompress(compressed(file).read_bytes())


def compressed(file: Path) -> Path:
    return file.with_name(f"{file.name}.gz")


def _is_page(file: Path) -> bool:
    """A file that only forwards to a page's new address is not one."""
    return file.is_file() and not (file.stat().st_size < 3500 and b'http-equiv="refresh"' in file.read_bytes().lower())


def _generated(name: str) -> Callable[[], Path]:
    return partial(generators.built, name)


def _installed(folder: str) -> Callable[[], Path]:
    return lambda: Path("/usr/share/doc") / folder


def _unpacked(package: str, folder: str) -> Callable[[], Path]:
    return lambda: tools.debian_package(package) / "usr/share" / folder


def _docsify_routes() -> list[str]:
    return ["/", *(f"/#/{source.path}" for source in prose.pino()[1:])]


def _with_class(name: str) -> str:
    return f"//*[contains(concat(' ', @class, ' '), ' {name} ')]"


_MAIN_ROLE = "//*[@role='main']"
_DOCBOOK = "/html/body/*[not(contains(@class, 'nav'))]"
_DOXYGEN = "//*[@class='header' or @class='contents']"
_DOXYGEN_INDEXES = (
    r"/(annotated|classes|files|hierarchy|inherits|modules|pages|namespaces|dir_\w+)\.html$"
    r"|/(functions|globals|namespacemembers)[\w~]*\.html$"
)
_JAVADOC_INDEXES = r"/(all[\w-]+|\w+-tree|package-use|deprecated-list|constant-values|serialized-form)\.html$"
_ASCIIDOC = "//*[@id='header' or @id='content']"

_TUNED = (
    Original("mkdocs-material", _generated("mkdocs-material"), "//article"),
    Original("sphinx", _generated("sphinx"), "//article"),
    Original("vitepress", _generated("vitepress"), "//main"),
    Original("starlight", _generated("starlight"), f"//main//h1[@id='_top'] | {_with_class('sl-markdown-content')}"),
    Original("docusaurus", _generated("docusaurus"), _with_class("theme-doc-markdown"), "/docs/"),
    Original("docsify", _generated("docsify"), "//article", routes=_docsify_routes),
    Original("swagger-ui", _generated("swagger-ui"), "//*[@id='swagger-ui']"),
    Original("flask", _installed("python-flask-doc/html"), _MAIN_ROLE, unpackaged=r"license\.html"),
    Original("requests", _installed("python-requests-doc/html"), _MAIN_ROLE),
    Original(
        "mkdocs",
        _installed("mkdocs/html"),
        _MAIN_ROLE,
        # Debian builds it without directory URLs, which links written by hand still use.
        unpackaged=rf"({generators.SITE_URL})?/?((about|user-guide|dev-guide)/[\w-]+|getting-started)/",
    ),
    Original(
        "sqlite", _installed("sqlite3"), "/html/body", "/docs.html", indexes=r"_crossref\.html$", unpackaged="matrix/"
    ),
    Original("git", _installed("git-doc"), _ASCIIDOC, unpackaged=r"git-p4\.html"),
    Original("postgresql", _installed("postgresql-doc-15/html"), _DOCBOOK),
    Original("apache", _unpacked("apache2-doc", "doc/apache2-doc/manual"), "//*[@id='page-content']", "/en/"),
    Original("django", _unpacked("python-django-doc", "doc/python-django-doc/html"), "//*[@id='yui-main']"),
    Original("attrs", _unpacked("python-attr-doc", "doc/python-attr-doc/html"), _MAIN_ROLE),
    Original("nodejs", _unpacked("nodejs-doc", "doc/nodejs/api"), "//*[@id='apicontent']"),
    Original(
        "glib",
        _unpacked("libglib2.0-doc", "gtk-doc/html/glib"),
        f"{_DOCBOOK}[not(@class='footer')]",
        unpackaged="api-index-(?!full)",
    ),
    Original("jsoncpp", _unpacked("libjsoncpp-doc", "doc/libjsoncpp-doc"), _DOXYGEN, indexes=_DOXYGEN_INDEXES),
    Original(
        "commons-io",
        _unpacked("libcommons-io-java-doc", "doc/libcommons-io-java/api"),
        "//main",
        indexes=_JAVADOC_INDEXES,
    ),
    Original("debian-zh", _unpacked("debian-reference-zh-cn", "debian-reference"), _DOCBOOK, "/index.zh-cn.html"),
    Original("debian-ja", _unpacked("maint-guide-ja", "doc/maint-guide-ja/html"), _DOCBOOK, "/index.ja.html"),
    Original(
        "cargo",
        _unpacked("cargo-web-doc", "doc/cargo-web/book"),
        "//main",
        indexes=r"^/toc\.html$",
        layout=Layout("/cargo/"),
    ),
    Original("cmake", _unpacked("cmake-doc", "doc/cmake-data/html"), _MAIN_ROLE),
    Original(
        "tornado",
        _unpacked("python-tornado-doc", "doc/python-tornado-doc/html"),
        _MAIN_ROLE,
        layout=layouts.read_the_docs("v6.1.0"),
    ),
    Original(
        "rest-framework",
        _unpacked("python-djangorestframework-doc", "doc/python3-djangorestframework/html"),
        "//*[@id='main-content']",
        "/tutorial/quickstart/",
        scope="/",
        layout=layouts.FIRST_PAGE,
    ),
    Original(
        "aspell",
        _unpacked("aspell-doc", "doc/aspell-doc/aspell.html"),
        "/html/body/*[not(@class='header')]",
        layout=layouts.versions("0.60", "0.50", "0.33"),
    ),
    Original(
        "debian-install",
        _unpacked("installation-guide-amd64", "doc/installation-guide-amd64"),
        _DOCBOOK,
        "/en/",
        unpackaged=r"install\.\w+\.html",
        layout=replace(layouts.LANGUAGES, clean_urls=True),
    ),
)

# Whoever tunes a rule should read no further.
_SET_ASIDE = (
    Original(
        "pytest",
        _unpacked("python-pytest-doc", "doc/python-pytest-doc/html"),
        _MAIN_ROLE,
        layout=layouts.read_the_docs("7.1.x"),
    ),
    Original(
        "sqlalchemy",
        _unpacked("python-sqlalchemy-doc", "doc/python-sqlalchemy-doc/html"),
        _MAIN_ROLE,
        layout=layouts.versions("1.4", "1.3", "1.2"),
    ),
    Original(
        "awesome",
        _unpacked("awesome-doc", "doc/awesome/doc"),
        "//*[@id='content']",
        "/documentation/07-my-first-awesome.md.html",
        scope="/",
        excluded="^/sample files/",
        layout=layouts.FIRST_PAGE,
    ),
    Original("postfix", _unpacked("postfix-doc", "doc/postfix/html"), "/html/body", layout=layouts.CLEAN_URLS),
    Original(
        "debian-handbook",
        _unpacked("debian-handbook", "doc/debian-handbook/html"),
        "/html/body/div[not(@id='banner')]",
        "/en-US/",
        layout=layouts.LANGUAGES,
    ),
    Original("zsh", _unpacked("zsh-doc", "doc/zsh-common/html"), "/html/body/*[not(@class='header')]"),
    Original("libusb", _unpacked("libusb-1.0-doc", "doc/libusb-1.0-doc/api-1.0"), _DOXYGEN, indexes=_DOXYGEN_INDEXES),
    Original("ntpsec", _unpacked("ntpsec-doc", "doc/ntpsec-doc/html"), _ASCIIDOC),
    Original("rrdtool", _unpacked("rrdtool", "doc/rrdtool/html"), "/html/body/*[not(@id='index')]"),
    Original(
        "lens",
        _unpacked("libghc-lens-doc", "doc/libghc-lens-doc/html"),
        "//*[@id='content']",
        indexes="/doc-index",
        excluded="^/src/",
    ),
    Original(
        "json-glib", _unpacked("libjson-glib-doc", "doc/json-glib-1.0"), "//*[@id='main']", indexes="/classes_hierarchy"
    ),
    Original(
        "cargo-test-support",
        _unpacked("cargo-web-doc", "doc/cargo-web/reference"),
        "//*[@id='main-content']",
        "/cargo_test_support/",
        indexes=r"/all\.html$",
    ),
    Original("valgrind", _unpacked("valgrind", "doc/valgrind/html"), "/html/body/div[@class]"),
    Original(
        "qcheck",
        _unpacked("libqcheck-ocaml-doc", "doc/libqcheck-ocaml-doc/html/api"),
        "/html/body/*[not(@class='navbar')]",
        indexes="/index_",
        excluded="/(type|code)_",
    ),
)
ORIGINALS = {one.name: one for one in (*_TUNED, *(replace(one, set_aside=True) for one in _SET_ASIDE))}
