"""The folder that holds a brand's docs, in one language and version."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from proofboard.checks.inputs import editions
from proofboard.checks.inputs.logins import is_login_wall
from proofboard.checks.inputs.site_urls import is_docs_page
from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.records import urls
from proofboard.evidence.records.brand import Brand
from proofboard.evidence.records.urls import lies_under, page_key

Why = Literal["host", "folder", "edition", "linked_edition"]
_DOCS_FOLDERS = ("docs", "doc", "documentation")
_PAGES_OF_A_LANDING = 9


@dataclass(frozen=True)
class Root:
    """A folder's URL, and why it was taken for the docs."""

    url: str
    why: Why


def first_page(docs: Answer) -> str:
    """Where the docs begin: where their page ended, unless that is a login or an error."""
    return docs.doc.url if docs.is_content and not is_login_wall(docs.doc) else docs.requested


def root_by_address(brand: Brand, docs: Answer) -> Root:
    """What the docs page's address says: a host of their own or a folder, and then a language or version in it."""
    start = first_page(docs)
    names = _folder_names(start)
    home = urls.folder(brand.home)
    depth = len(_folder_names(home)) if lies_under(start, home) else 0
    is_own_domain = urls.domain(start) == urls.domain(brand.home)
    is_docs_host = is_own_domain and urls.site(start) != urls.site(brand.home) and urls.path(brand.home) == "/"
    opens_here = urls.site(docs.requested) == urls.site(start) and (
        urls.path(docs.requested) == "/" or page_key(docs.requested) == page_key(brand.home)
    )
    if not is_docs_host and not opens_here:
        depth = _depth_of_docs(brand, names, depth, is_shared_host=not is_own_domain or urls.path(brand.home) != "/")
    why: Why = "folder" if depth else "host"
    # The last name may be a page's, unless a slash follows it.
    folders = names if urls.path(start).endswith("/") else urls.path(start).split("/")[1:-1]
    for place in range(depth, len(names)):
        is_next_folder = place == depth and place < len(folders)
        if editions.is_edition(names[place]) or (is_next_folder and editions.may_be_edition(names[place])):
            depth = place + 1
            why = "edition"
        elif why == "edition":
            break
    return Root(_folder_url(start, names[:depth]), why)


def root_by_pages(root: Root, brand: Brand, start: str, listed: Collection[str], linked: Collection[str]) -> Root:
    """Correct a root by the pages that the site names. It may be one page, or only a way into several editions."""
    linked_pages = _pages_under(root.url, linked)
    pages = _pages_under(root.url, listed) | linked_pages
    if not pages and root.why == "folder" and root.url == urls.folder(start):
        return _widened(root, brand, start, linked)
    sizes = Counter(map(_edition_of, pages))
    links = Counter(map(_edition_of, linked_pages))
    best = max(
        (name for name in sizes if name),
        key=lambda name: (links[name], editions.preference(name), sizes[name], name),
        default="",
    )
    leads_to_one_of_several = len(sizes.keys() - {""}) > 1 and links[best] > links[""]
    is_landing = sizes[""] < (_PAGES_OF_A_LANDING if leads_to_one_of_several else 3)
    begins_deeper = any("/" in path.strip("/") for path in _pages_under(root.url, [start]))
    if not is_landing or begins_deeper or sizes.total() <= 2 * sizes[""]:
        return root
    if not editions.is_edition(best) and not _is_repeated(best, pages, sizes):
        return root
    inner = Root(f"{root.url}{best}/", "linked_edition")
    return root_by_pages(inner, brand, start, listed, linked)


def _widened(root: Root, brand: Brand, start: str, linked: Collection[str]) -> Root:
    """The address was one page's, if that page links others beside it. A site's root may hold more than its docs."""
    parent = _folder_url(start, _folder_names(root.url)[:-1])
    is_host = urls.path(parent) == "/"
    holds_home = lies_under(brand.home, parent) and page_key(brand.home) != page_key(start)
    may_be_project = is_host and urls.path(start).endswith("/") and not urls.host(start).startswith("doc")
    if holds_home or may_be_project or len(_pages_under(parent, [start, *linked])) < 2:
        return root
    return Root(parent, "host" if is_host else "folder")


def _is_repeated(edition: str, pages: set[str], sizes: Counter[str]) -> bool:
    """Whether a folder is the only one of its kind, or has pages of the same names as another. Chapters do not."""
    others = sizes.keys() - {"", edition}
    own = (path.partition("/")[2] for path in pages if path.startswith(f"{edition}/"))
    return not others or any(f"{other}/{path}" in pages for path in own for other in others)


def _depth_of_docs(brand: Brand, names: list[str], depth: int, *, is_shared_host: bool) -> int:
    """The last folder that is named for the docs or the brand, or else the first that is no language."""
    words = set(_DOCS_FOLDERS)
    if is_shared_host:
        words |= {brand.id, urls.domain(brand.home).partition(".")[0], *_folder_names(brand.home)[-1:]}
    named = [place for place in range(depth, len(names)) if names[place].lower() in words]
    plain = [place for place in range(depth, len(names)) if not editions.is_edition(names[place])]
    return max(named or plain[:1], default=depth - 1) + 1


def _folder_names(url: str) -> list[str]:
    return urls.path(urls.folder(url)).split("/")[1:-1]


def _folder_url(url: str, names: list[str]) -> str:
    return "/".join([urls.origin(url), *names, ""])


def _pages_under(folder: str, named: Collection[str]) -> set[str]:
    """The paths below a folder. That of a file has a slash in front, since it is no edition's folder."""
    start = f"{page_key(folder)}/"
    found = set()
    for url in named:
        key = page_key(urls.without_query(url))
        if key.startswith(start) and is_docs_page(urls.without_query(url)):
            path = key.removeprefix(start)
            is_file = "/" not in path and url.endswith(f"{path}.html")
            found.add(f"/{path}" if is_file else path)
    return found


def _edition_of(path: str) -> str:
    name, slash, _ = path.partition("/")
    is_edition = editions.is_edition(name) or (slash and editions.may_be_edition(name))
    return name if is_edition and name.isascii() else ""
