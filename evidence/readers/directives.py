"""What headers and meta tags declare: robots rules, Content-Signal preferences, links and cache lifetimes."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from proofboard.evidence.readers.page import Attributes

EVERY_BOT = "robots"
# A colon after one of these gives a value. After any other word it names a bot.
_TAKE_A_VALUE = frozenset(
    {"max-snippet", "max-image-preview", "max-video-preview", "unavailable_after", "ai-grounding", "ai-training"}
)
_WEEKDAY = re.compile(r"(unavailable_after\s{0,9}:\s{0,9})[a-z]{3,9},", re.I)
_SIGNAL = re.compile(r"(?<![\w-])([\w-]{1,40}) ?= ?(\w{1,20})")
_SIGNAL_VALUES = {
    "search": ("yes", "no"),
    "ai-input": ("yes", "no"),
    "ai-train": ("yes", "no"),
    "use": ("immediate", "reference", "full"),
}
_LINK = re.compile(r'<([^<>]*+)>((?:[^,"<]++|"[^"]*+"?)*+)')
_PARAMETER = re.compile(r';\s*+([\w*-]++)\s*+=\s*+(?:"([^"]*+)"?|([^;\s]*+))')


@dataclass(frozen=True)
class Directive:
    """One robots rule, such as `noindex`, and the bot that it binds."""

    bot: str
    name: str
    value: str
    source: str
    """The whole header value or tag content that holds it."""
    in_header: bool

    def __str__(self) -> str:
        return f"{self.name}:{self.value}" if self.value else self.name


@dataclass(frozen=True)
class Signal:
    """The preferences of one Content-Signal line, and the path that they cover."""

    path: str
    preferences: dict[str, str]


def read_directives(headers: Iterable[str], metas: Iterable[Attributes], bots: Iterable[str]) -> list[Directive]:
    """The rules that bind every bot or one of these. Each header is read alone, so a bot's name cannot leak."""
    names = {EVERY_BOT, *(bot.lower() for bot in bots)}
    found = [rule for header in headers for rule in _rules(header, EVERY_BOT, in_header=True)]
    for meta in metas:
        bot = meta.get("name", "").strip().lower()
        if bot in names:
            found += _rules(meta.get("content", ""), bot, in_header=False)
    return [rule for rule in found if rule.bot in names]


def read_signal(value: str) -> Signal:
    """The preferences that a Content-Signal value states. Keys and values that the policy lacks are left out."""
    path = value.split()[0] if value.startswith("/") else "/"
    pairs = _SIGNAL.findall(value.removeprefix(path).lower())
    return Signal(path, {key: choice for key, choice in pairs if choice in _SIGNAL_VALUES.get(key, ())})


def cache_seconds(cache_control: str, rule: str) -> int | None:
    """The value of a Cache-Control rule such as `max-age`, if it is given."""
    match = re.search(rf"(?<![\w-]){rule}=(\d{{1,12}})", cache_control)
    return int(match[1]) if match else None


def _rules(source: str, bot: str, in_header: bool) -> Iterator[Directive]:
    for part in _WEEKDAY.sub(r"\1", source).lower().split(","):
        name, colon, value = (piece.strip() for piece in part.partition(":"))
        if colon and in_header and name not in _TAKE_A_VALUE:
            bot = EVERY_BOT if name == "*" else name
            name, _, value = (piece.strip() for piece in value.partition(":"))
        if name:
            yield Directive(bot, name, value, source, in_header)


def read_link_header(value: str) -> list[Attributes]:
    """Each link of a Link header (RFC 8288), with the attributes that a `<link>` tag would have."""
    links: list[Attributes] = []
    for href, rest in _LINK.findall(value):
        link = {"href": href}
        for key, quoted, bare in _PARAMETER.findall(rest):
            link.setdefault(key.lower(), quoted or bare)
        links.append(link)
    return links
