"""Every address on the site, relative to its root. These are stable: people cite them.

A folder holds either ids or fixed names, never both, so no id can take the place of a fixed page.
"""

import posixpath
from functools import lru_cache

from proofboard.evidence.records.crawl import Market
from proofboard.evidence.records.fetch import Fetch
from proofboard.evidence.records.formats import sha256

HOME = ""
CHANGES = "changes/"
METHOD = "method/"
QUICKSTART = "quickstart/"
DATA = "data/"
BOT = "bot/"
FEED = "feed.xml"
BADGE = "badge.svg"
MARKDOWN = "index.md"
MARKETS = "markets/"
LEADERBOARDS = "leaderboards/"
BRANDS = "brands/"
BRAND_INDEX = "brands/index.json"
MATRIX = "matrix/"
COMPARE = "compare/"
SITEMAP = "sitemap.xml"
STYLESHEET = "assets/proofboard.css"
SCRIPT = "assets/proofboard.js"


def short(commit: str) -> str:
    """A commit's id as addresses give it."""
    return commit[:12]


def market(id: str) -> str:
    """A market's folder."""
    return f"{MARKETS}{id}/"


def leaderboard(of: Market, rubric: str) -> str:
    """A market's leaderboard under a rubric."""
    return _by_rubric(market(of.id), of, rubric)


def leaderboard_addresses(of: Market, rubric: str) -> list[str]:
    """All addresses of a leaderboard. The rubric that ranks has the market's, and its own as well."""
    return list(dict.fromkeys([leaderboard(of, rubric), under_rubric(market(of.id), rubric)]))


def under_rubric(folder: str, rubric: str) -> str:
    """A rubric's own address under a market's or a brand's."""
    return f"{folder}rubrics/{rubric}/"


def matrix(of: Market, rubric: str) -> str:
    """The table of every brand by every check."""
    return f"{leaderboard(of, rubric)}{MATRIX}"


def actions(market_id: str) -> str:
    """The page of the own brand's actions and share."""
    return f"{market(market_id)}actions/"


def brand(market_id: str, id: str) -> str:
    """A brand's folder."""
    return f"{market(market_id)}brands/{id}/"


def scorecard(of: Market, brand_id: str, rubric: str) -> str:
    """A brand's current scorecard under a rubric."""
    return _by_rubric(brand(of.id, brand_id), of, rubric)


def scorecard_addresses(of: Market, brand_id: str, rubric: str) -> list[str]:
    """All addresses of a scorecard. The rubric that ranks has the brand's, and its own as well."""
    return list(dict.fromkeys([scorecard(of, brand_id, rubric), under_rubric(brand(of.id, brand_id), rubric)]))


def page(address: str, number: int) -> str:
    """One page of a long table. The first has the table's own address."""
    return f"{address}page/{number}/" if number > 1 else address


def row(brand_id: str) -> str:
    """The anchor of a brand's row in a leaderboard."""
    return f"brand-{brand_id}"


def rank_anchor(commit: str) -> str:
    """The anchor of the rank that a commit gave, on a permanent scorecard."""
    return f"at-{short(commit)}"


def permalink(market_id: str, brand_id: str, commit: str, rubric: str) -> str:
    """A brand's permanent scorecard at a commit."""
    return f"{brand(market_id, brand_id)}at/{short(commit)}/{rubric}/"


def evidence(market_id: str, brand_id: str) -> str:
    """A brand's evidence page."""
    return f"{brand(market_id, brand_id)}evidence/"


def anchor(fetch: Fetch) -> str:
    """The anchor of a fetch on an evidence page."""
    return _anchor(fetch.request.key)


@lru_cache(maxsize=256)
def _anchor(key: str) -> str:
    return f"f-{sha256(key.encode())[:12]}"


def crawl(commit: str) -> str:
    """A crawl's page."""
    return f"{CHANGES}{short(commit)}/"


def rubric(id: str) -> str:
    """The page of a rubric's latest version."""
    return f"{METHOD}rubrics/{id}/"


def rubric_version(id: str, version: int) -> str:
    """The page of one version of a rubric."""
    return f"{rubric(id)}v{version}/"


def check(id: str) -> str:
    """A check's page."""
    return f"{METHOD}checks/{id}/"


def is_detail(path: str) -> bool:
    """Whether the page is of a kind that a board has hundreds of: a brand's, a check's or a crawl's."""
    parts = ("/brands/", f"{METHOD}checks/", f"/{MATRIX}", "/page/")
    return any(part in path for part in parts) or (path.startswith(CHANGES) and path != CHANGES)


def way_up(path: str) -> str:
    """The relative link from an address to the site's root."""
    return "../" * path.count("/") or "./"


def relative(address: str, start: str) -> str:
    """The shortest link from one page to another."""
    there, here = posixpath.dirname(f"/{address}"), posixpath.dirname(f"/{start}")
    return f"{posixpath.relpath(there, here)}/"


def _by_rubric(folder: str, of: Market, rubric: str) -> str:
    return folder if rubric == of.rubrics[0] else under_rubric(folder, rubric)
