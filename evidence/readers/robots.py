"""robots.txt by RFC 9309, with the line that decides.

Groups are formed here, because Protego matches agents by substring and cannot name a line. Protego is asked only
whether one pattern matches one URL.
"""

import codecs
import math
import re
import string
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote, unquote, unquote_to_bytes

from protego import Protego

from proofboard.evidence.readers import text

OUR_TOKEN = "ProofboardBot"
MAX_BYTES = 500 * 1024
_TOKEN = re.compile(r"\*(?!\S)|[A-Za-z0-9_-]+")
_AGENT_KEYS = {"user-agent", "useragent", "user agent"}
# Some crawlers end a group's list of agents at these lines. The RFC does not.
_DISPUTED_KEYS = {"crawl-delay", "content-signal", "content-signals"}


@dataclass(frozen=True)
class Line:
    """One `key: value` line of a robots.txt."""

    number: int
    key: str
    value: str
    text: str


@dataclass
class Group:
    """The agents that a run of User-agent lines names, and the lines that follow it."""

    agents: dict[str, Line] = field(default_factory=dict)
    rules: list[Line] = field(default_factory=list)
    extras: list[Line] = field(default_factory=list)
    _hits: dict[str, "_Rule | None"] = field(default_factory=dict, compare=False, repr=False)

    def strongest_rule(self, path: str) -> "_Rule | None":
        """The rule that decides for a path. Many agents may share the group, so the answer is kept."""
        if path not in self._hits:
            decoded = unquote(path)
            likely = (rule for rule in self._by_priority if rule.longest_part in decoded)
            self._hits[path] = next((rule for rule in likely if rule.matches(path, decoded)), None)
        return self._hits[path]

    @cached_property
    def _by_priority(self) -> "list[_Rule]":
        rules = (_Rule(line, self) for line in self.rules if line.value)
        return sorted(rules, key=lambda rule: rule.priority, reverse=True)


@dataclass(frozen=True)
class Decision:
    """Whether a URL is allowed, and the line that says so."""

    allowed: bool
    rule: Line | None = None
    agent: Line | None = None
    """The User-agent line whose group holds the rule."""


class _Rule:
    """An Allow or Disallow line, prepared for matching. A file may hold 19,000, so most must be ruled out cheaply."""

    def __init__(self, line: Line, group: Group) -> None:
        self.line = line
        self.group = group
        self.priority = (_octets(line.value), line.key == "allow")
        self._parts = [unquote(part) for part in line.value.removesuffix("$").split("*") if part]
        self.longest_part = max(self._parts, key=len, default="")

    def matches(self, path: str, decoded: str) -> bool:
        if self.line.value.startswith("/") and not decoded.startswith(self._parts[0]):
            return False
        position = 0
        for part in self._parts:
            position = decoded.find(part, position)
            if position < 0:
                return False
            position += len(part)
        return not self._alone.can_fetch(f"http://host{path}", "any")

    @cached_property
    def _alone(self) -> Protego:
        # Protego would split the pattern at a form feed or a Unicode line separator.
        return Protego.parse(f"User-agent: *\nDisallow: {quote(self.line.value, string.punctuation)}")


class Robots:
    """A parsed robots.txt."""

    def __init__(self, body: bytes = b"") -> None:
        source = text.lines(_decode(body))
        parsed = (_parse_line(number, raw) for number, raw in enumerate(source, 1))
        self.lines = [line for line in parsed if line]
        self._managed = _managed_block(source)
        self._rfc = _group(self.lines, split=False)
        has_extras = any(line.key in _DISPUTED_KEYS for line in self.lines)
        self._split = _group(self.lines, split=True) if has_extras else self._rfc
        self._decided: dict[tuple[bool, str, str], Decision] = {}

    def is_managed(self, line: Line) -> bool:
        """Whether a line is in the block that Cloudflare prepends."""
        return line.number in self._managed

    def names(self, token: str) -> bool:
        return token.lower() in self._rfc

    def values(self, *keys: str) -> list[Line]:
        return [line for line in self.lines if line.key in keys]

    def rules_for(self, token: str) -> list[Line]:
        """The Allow and Disallow lines that an agent follows by the RFC: its own groups', or else those of `*`."""
        return [rule for group in self._rfc.get(token.lower()) or self._rfc.get("*", []) for rule in group.rules]

    def extras(self, token: str) -> list[Line]:
        """The Crawl-delay and Content-Signal lines that stand directly under an agent's name."""
        groups = self._split.get(token.lower()) or self._split.get("*", [])
        return [line for group in groups for line in group.extras]

    def decide(self, token: str, url: str) -> Decision:
        """The RFC's verdict."""
        return self._decide(False, token, url)

    def readings(self, token: str, url: str) -> tuple[Decision, Decision]:
        """The RFC's verdict, and that of a crawler for which Crawl-delay and Content-Signal close a group."""
        return self._decide(False, token, url), self._decide(True, token, url)

    def crawl_delay(self, token: str) -> float:
        return max((_seconds(line.value) for line in self.extras(token) if line.key == "crawl-delay"), default=0)

    def _decide(self, split: bool, token: str, url: str) -> Decision:
        name = token.lower() if self.names(token) else "*"
        if (split, name, url) not in self._decided:
            groups = (self._split if split else self._rfc).get(name, [])
            path = "/" + "".join(url.split("/", 3)[3:])
            hits = list(filter(None, (group.strongest_rule(path) for group in groups)))
            decision = Decision(allowed=True)
            if hits:
                hit = max(hits, key=lambda rule: rule.priority)
                decision = Decision(hit.line.key == "allow", hit.line, hit.group.agents[name])
            self._decided[split, name, url] = decision
        return self._decided[split, name, url]


def _decode(body: bytes) -> str:
    if len(body) > MAX_BYTES:
        # Half a rule would bar more than the whole one.
        body = body[: max(body.rfind(b"\n", 0, MAX_BYTES), body.rfind(b"\r", 0, MAX_BYTES), 0)]
    if body.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return body.decode("utf-16", errors="replace")
    for size in (3, 2, 1):  # a cut-off byte-order mark is skipped too
        if body.startswith(codecs.BOM_UTF8[:size]):
            return body[size:].decode(errors="replace")
    return body.decode(errors="replace")


def _parse_line(number: int, raw: str) -> Line | None:
    key, colon, value = raw.partition("#")[0].partition(":")
    return Line(number, key.strip(" \t").lower(), value.strip(), raw.strip()) if colon else None


def _group(lines: list[Line], split: bool) -> dict[str, list[Group]]:
    groups: dict[str, list[Group]] = {}
    group = Group()
    for line in lines:
        if line.key in _AGENT_KEYS:
            if group.rules or not group.agents or (split and group.extras):
                group = Group()
            match = _TOKEN.match(line.value)
            token = match[0].lower() if match else ""
            if token not in group.agents:
                group.agents[token] = line
                groups.setdefault(token, []).append(group)
        elif line.key in ("allow", "disallow"):
            group.rules.append(line)
        elif line.key in _DISPUTED_KEYS:
            group.extras.append(line)
    return groups


def _managed_block(source: list[str]) -> range:
    marks = {raw.strip().lower(): number for number, raw in enumerate(source, 1) if raw.startswith("#")}
    start, end = marks.get("# begin cloudflare managed content"), marks.get("# end cloudflare managed content")
    return range(start, end) if start and end else range(0)


def _octets(pattern: str) -> int:
    return len(quote(unquote_to_bytes(pattern), string.punctuation))


def _seconds(value: str) -> float:
    try:
        seconds = float(value)
    except ValueError:
        return 0
    return max(seconds, 0) if math.isfinite(seconds) else 0
