"""Fetching a published page, and finding what it is of: its market, brand, commit and repository."""

import re
import shlex
from contextlib import suppress
from dataclasses import dataclass

from turbohtml import Element

from proofboard.evidence.readers import text, tree
from proofboard.evidence.records import urls
from proofboard.evidence.records.errors import BadInput, CannotRun
from proofboard.evidence.records.fetch import header
from proofboard.verify.address.web import Web

_ID = r"[\w.-]+"
_ADDRESS = re.compile(
    rf"(?P<root>.*?/)markets/(?P<market>{_ID})/(?:brands/(?P<brand>{_ID})/)?"
    rf"(?:(?:rubrics|at/(?P<commit>[0-9a-f]{{12}}))/(?P<rubric>{_ID})/)?(?:page/(?P<page>[1-9]\d{{0,5}})/)?",
    re.ASCII,
)
_BUILT_FROM = re.compile(r"Built by Proofboard from commit ([0-9a-f]{12})\b")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?![.\d])", re.I)
_NOT_SEEN = "script, style, template, noscript, [hidden], .pb-offscreen, .pb-unseen"
_AT_ONCE = re.compile(r"\s*0\s*[;,]\s*url\s*=(.*)", re.I)
_MOST_FORWARDS = 5


@dataclass(frozen=True)
class Address:
    """What the address of a scorecard or a leaderboard says."""

    root: str
    """The site's own address."""
    market: str
    brand: str | None
    rubric: str | None
    """None for the one that ranks."""
    commit: str | None
    """That of a permanent scorecard."""
    page: int


@dataclass(frozen=True)
class PublishedPage:
    """A scorecard or a leaderboard, as it was served."""

    url: str
    address: Address
    content: Element
    """Without what the HTML itself hides from a reader."""
    commit: str
    """The start of the id of the commit from which the site was built."""
    repository: str | None
    sends_on: bool
    """Whether a browser would leave it for another page, though it shows figures."""


def parse_address(url: str) -> Address | None:
    """None for any other page of a site."""
    folder = urls.without_query(url).removesuffix("index.html").removesuffix("/")
    found = _ADDRESS.fullmatch(f"{folder}/")
    if not found or (found["commit"] and not found["brand"]):
        return None
    number = int(found["page"] or 1)
    return Address(found["root"], found["market"], found["brand"], found["rubric"], found["commit"], number)


def typed_url(typed: str) -> str:
    """An address as people paste it: perhaps with no scheme, or between angle brackets."""
    bare = typed.strip().strip("<>")
    url = urls.normalize(bare if "://" in bare else f"https://{bare}")
    if not url:
        raise BadInput(f"{typed!r} is not a web address. Give that of a scorecard or a leaderboard.")
    return url


def fetch_page(url: str, web: Web) -> PublishedPage:
    """The page at which a browser would end."""
    url, content = _follow_forwards(url, web)
    address = parse_address(url)
    if not address:
        raise BadInput(
            f"{url} is no scorecard or leaderboard. Give an address that ends with markets/MARKET/brands/BRAND/ "
            "or markets/MARKET/."
        )
    built = _BUILT_FROM.search(" ".join(text.squeezed(foot.text) for foot in content.select(".pb-foot")))
    if not built:
        raise CannotRun(f"{url} does not say from which commit Proofboard built it, so there is nothing to compare.")
    return PublishedPage(url, address, content, built[1], _named_repository(content), bool(_refreshes(content)))


def _follow_forwards(url: str, web: Web) -> tuple[str, Element]:
    """A static site forwards an old address with a page that holds a meta refresh, and no figures."""
    for _ in range(_MOST_FORWARDS + 1):
        url, answer = web.get(url)
        if answer.status != 200:
            raise CannotRun(f"{url} answered with status {answer.status}.")
        if answer.cut:
            raise CannotRun(f"{url} is too large to be read whole.")
        content = tree.parse(text.decode(answer.body, header(answer.headers, "content-type")))
        for element in content.select(f"{_NOT_SEEN}, [style]"):
            if element.matches(_NOT_SEEN) or _HIDING_STYLE.search(element.attr("style") or ""):
                element.extract()
        forward = next(filter(None, map(_AT_ONCE.match, _refreshes(content))), None)
        if not forward or content.select_one(".pb") is not None:
            return url, content
        url = urls.normalize(forward[1].strip(" '\""), url) or url
    raise CannotRun(f"{url} forwards more than {_MOST_FORWARDS} times.")


def _refreshes(content: Element) -> list[str]:
    return [meta.attr("content") or "" for meta in content.select("meta[http-equiv=refresh i][content*='=']")]


def _named_repository(content: Element) -> str | None:
    """Every release has printed a command that clones it."""
    for block in content.select("#reproduce ~ pre"):
        for line in block.text.splitlines():
            if line.startswith("git clone "):
                with suppress(ValueError, IndexError):
                    return shlex.split(line)[2]
    return None
