"""Challenge pages and denials from bot-protection vendors, and from sites that wrote their own.

A vendor's header is trusted. A marker in the body counts only inside markup and on a page with little visible
text, because documentation quotes these markers and ordinary pages load the same vendors' scripts.
"""

import html
import re
from dataclasses import dataclass

from proofboard.evidence.readers.page import Page
from proofboard.evidence.readers.shells import shell_sign
from proofboard.evidence.records.fetch import Headers, header

_LITTLE_TEXT = 1500
_NO_TEXT = 50

_HEADERS = (
    ("Cloudflare", "cf-mitigated", ("challenge",)),
    ("AWS WAF", "x-amzn-waf-action", ("challenge", "captcha")),
    ("DataDome", "x-dd-b", ("1", "2")),
    ("Vercel", "x-vercel-mitigated", ("challenge", "deny")),
    ("SiteGround", "sg-captcha", ("challenge",)),
)


@dataclass(frozen=True)
class _Marker:
    vendor: str
    needle: str
    title: str = ""
    """What the title must match as well."""
    most_text: int = _LITTLE_TEXT


_MARKERS = (
    _Marker("Cloudflare", "_cf_chl_opt"),
    _Marker("Cloudflare", "__cf_chl_", "Just a moment|Attention Required"),
    _Marker("Cloudflare", "cf-error-details", "Attention Required|Access denied"),
    _Marker("Cloudflare", "cf-browser-verification"),
    _Marker("AWS WAF", "gokuProps"),
    _Marker("Akamai", "sec-if-cpt-container"),
    _Marker("Akamai", "/_sec/cp_challenge/"),
    _Marker("DataDome", "captcha-delivery.com", most_text=300),
    _Marker("PerimeterX", "px-captcha"),
    _Marker("PerimeterX", "captcha.px-cdn.net"),
    _Marker("PerimeterX", "_pxAction"),
    _Marker("Imperva", "Incapsula incident ID"),
    _Marker("Imperva", "_Incapsula_Resource", most_text=_NO_TEXT),
    _Marker("Anubis", "anubis_challenge"),
    _Marker("Anubis", "anubis_version"),
    _Marker("Anubis", "/.within.website/x/cmd/anubis/"),
    _Marker("Fastly", "_fs-ch-", "Client Challenge"),
    _Marker("SiteGround", "/.well-known/sgcaptcha/"),
)
# Denials that say so in their visible text: the vendor, the title, and the text.
_NOTICES = (
    ("Akamai", "Access Denied", r"Reference #\d+\.[0-9a-f]+\.\d+|errors\.edgesuite\.net"),
    ("Imperva", "", r"^Request unsuccessful\. Incapsula incident ID"),
    ("Imperva", "Pardon Our Interruption", ""),
    ("Vercel", "Vercel Security Checkpoint", ""),
)
UNKNOWN_VENDOR = "an unknown vendor"
# What challenges of any make say, and do. These count only on a small page with a few links and a script or a form.
_SMALL_SOURCE = 100_000
_FEW_LINKS = 5
_CHALLENGE_TITLE = re.compile(
    r"(?:security|browser|bot|human|ddos)[ -](?:check|verification|protection|challenge)|captcha|are you (?:a )?"
    r"(?:human|robot)|verification required|(?:checking|verifying) your (?:browser|connection)",
    re.I,
)
_CHALLENGE_TEXT = re.compile(
    r"(?:checking|verifying|verify) (?:your (?:browser|connection)|(?:that )?you(?: a|.)re (?:a )?human)"
    r"|you(?: a|.)re not a (?:ro)?bot|(?:prove|confirm) (?:that )?you(?: a|.)re (?:a )?human|request is being verified"
    r"|checking if the site connection is secure|complete the (?:security check|captcha)|人机验证|安全验证",
    re.I,
)
_RELOAD = re.compile(r"location\.reload\(")


@dataclass(frozen=True)
class Wall:
    """A challenge or a denial in place of a page: whose it is, and the text or header that shows it."""

    vendor: str
    sign: str


def wall_in_headers(headers: Headers) -> Wall | None:
    """The challenge or denial that a vendor's header announces, if any."""
    for vendor, name, values in _HEADERS:
        value = header(headers, name).strip().lower()
        if value in values:
            return Wall(vendor, f"{name}: {value}")
    if header(headers, "x-vercel-challenge-token"):
        return Wall("Vercel", "x-vercel-challenge-token")
    return None


def may_be_wall(source: str) -> bool:
    """False for most pages: those with a menu of links, and no vendor's marker."""
    hints = (*(marker.needle for marker in _MARKERS), *(title for _, title, _ in _NOTICES if title))
    return source.count("<a ") <= _FEW_LINKS or any(hint in source for hint in hints)


def wall_in_body(source: str, page: Page) -> Wall | None:
    """The challenge or denial that a page is, if any."""
    if len(page.text) - page.concealed >= _LITTLE_TEXT:
        return None
    return _vendors_wall(source, page) or _unbranded_wall(page)


def is_interstitial(page: Page) -> bool:
    """Whether a page has the make of a challenge, whatever it says: a few words, no link, and an inline script."""
    is_bare = 0 < page.text_length < 300 and not page.hrefs and not page.empty_mount
    return is_bare and bool(page.inline_scripts) and shell_sign(page) in (None, "only a loading message")


def _unbranded_wall(page: Page) -> Wall | None:
    is_active = page.scripts or page.forms or any("http-equiv" in meta for meta in page.metas)
    if page.text_length >= _LITTLE_TEXT // 2 or len(page.hrefs) > _FEW_LINKS or not is_active:
        return None
    if page.source_length >= _SMALL_SOURCE or page.has_preformatted or page.asks_for_password:
        return None
    titled = _CHALLENGE_TITLE.search(page.title)
    worded = _CHALLENGE_TEXT.search(page.text)
    is_tiny = page.text_length < 300
    if worded and (titled or is_tiny):
        return Wall(UNKNOWN_VENDOR, worded[0])
    # A product may be named for CAPTCHAs, so a title alone counts only if it says little else.
    if titled and len(page.title) <= len(titled[0]) + 15 and not page.empty_mount and not page.main:
        return Wall(UNKNOWN_VENDOR, titled[0])
    if is_tiny and any("document.cookie" in script and _RELOAD.search(script) for script in page.inline_scripts):
        return Wall(UNKNOWN_VENDOR, "document.cookie")
    return None


def _vendors_wall(source: str, page: Page) -> Wall | None:
    size = page.text_length
    for marker in _MARKERS:
        in_markup = marker.needle in source and marker.needle not in page.text + page.title
        # An app shell also has no text, and may carry the script that a vendor adds to every page.
        is_app = marker.most_text == _NO_TEXT and page.empty_mount
        # A challenge hides its puzzle in the page. So do sound pages their tabs, so only a telling title discounts it.
        shown = size - page.concealed if marker.title else size
        if in_markup and shown < marker.most_text and not is_app and re.match(marker.title, page.title):
            return Wall(marker.vendor, marker.needle)
    for vendor, title, notice in _NOTICES:
        titled = not title or page.title == title
        if size < _LITTLE_TEXT and titled and re.search(notice, html.unescape(page.text)):
            return Wall(vendor, title or "Incapsula incident ID")
    return None
