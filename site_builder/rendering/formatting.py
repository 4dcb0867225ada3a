"""How values are written on the site."""

import json
import re
from datetime import datetime
from urllib.parse import quote

from markupsafe import Markup, escape

from proofboard.checks.scoring.brand_score import BrandScore
from proofboard.checks.scoring.intervals import Interval
from proofboard.evidence.records import urls
from proofboard.reports.wording import count, number

# XML cannot hold controls or lone surrogates, and a direction override would reorder the words around it.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_CONTROLS = bytes([*range(9), *range(11, 32), 127])
_NAMES = {"github": "GitHub"}


def printable(text: str) -> str:
    """The text with a replacement mark for each character that is not safe to show."""
    if text.isascii() and len(text.encode().translate(None, _CONTROLS)) == len(text):
        return text
    return _UNSAFE.sub("\ufffd", text)


def latin1(html: str) -> str:
    """The HTML with entities for all but Latin-1, which halves the memory that MkDocs needs for it."""
    return html.encode("latin-1", "xmlcharrefreplace").decode("latin-1")


def for_theme(text: str) -> str:
    """A title that is safe for the theme, which does not escape it, and for plugins that run it as a template."""
    return latin1(str(escape(printable(text)))).replace("{", "&#123;")


def signed(points: float) -> str:
    """Points with their sign."""
    return f"{points:+.1f}".replace("-", "−") if points else "0.0"


def rank_range(row: BrandScore) -> str:
    """The places that a brand could have. It is empty if that is one place, or is not known."""
    best, worst = row.rank_range or (0, 0)
    return f"{best}–{worst}" if best < worst else ""


def rank(row: BrandScore, out_of: int | None = None) -> str:
    """A rank, with its range in parentheses."""
    if not row.rank:
        return "unranked"
    places = rank_range(row)
    return f"{row.rank}{f' ({places})' if places else ''}{f' of {out_of}' if out_of else ''}"


def ends(interval: Interval) -> str:
    """The two ends of an interval, or `exact` if it is one point."""
    low, high = interval
    return f"{number(low)}–{number(high)}" if low < high else "exact"


def estimate(amount: int) -> str:
    """An estimated count, to two figures."""
    return f"{round(amount, 2 - len(str(amount))):,}"


def rounded(amount: int) -> str:
    """A count of characters, to about two figures."""
    if amount < 1000:
        return str(amount)
    return f"{amount / 1000:.1f}k" if amount < 9950 else f"{amount / 1000:.0f}k"


def words(name: str) -> str:
    """A name, with spaces."""
    return name.replace("_", " ")


def label(name: str) -> str:
    """A group's or a score's id, as a heading."""
    return _NAMES.get(name) or words(name).replace("-", " ").capitalize()


def prose(text: str) -> Markup:
    """A sentence as HTML, with its backticks made into code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def compact_json(value: object) -> str:
    """For an attribute that a script reads."""
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def moment(stamp: str) -> str:
    """A time to the minute."""
    return f"{stamp[:10]} {stamp[11:16]} UTC"


def age(stamp: str, now: str) -> str:
    """How many days old something is."""
    days = (datetime.fromisoformat(now) - datetime.fromisoformat(stamp)).days
    return f"{count(days, 'day')} old" if days > 0 else "<1 day old"


def web_address(url: str | None) -> str | None:
    """The URL, if it is a web or mail address. A stranger's board may name any scheme."""
    return url if url and (url.startswith("mailto:") or urls.normalize(url)) else None


def as_target(url: str) -> str:
    """A URL that is safe between a Markdown link's parentheses."""
    return quote(url, safe="/:#?=&%@+,;~")
