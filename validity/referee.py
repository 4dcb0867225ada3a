"""What a page really holds, by Chromium, and how much of it arrives through real converters.

Nothing here imports Proofboard.
"""

import json
import re
import shutil
import subprocess
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean

import lxml.html
from playwright.sync_api import Browser, Page, sync_playwright

from validity import offline, tools
from validity.cache import cached_value, digest
from validity.originals import Original
from validity.server import Server, serving
from validity.sites import Answer, Site, parse

PAGES_PER_SITE = 30
_CONVERTERS = Path(__file__).parent / "converters"
_PIECE = re.compile(r".{1,47}$|.{24}")
"""The end of a line joins the piece before it, since a few letters would be found anywhere."""
_LINK_TARGET = re.compile(r"""!\[[^\]\n]*\]|(?<=\])\((?:<[^>\n]*>|(?:\\.|[^()\s])*)(?: "(?:\\.|[^"])*")?\)""")
_NOT_NEEDED = re.compile(r"\.(png|jpe?g|gif|svg|ico|woff2?|ttf)(\?|$)|search[^/]*\.js(on)?$|/pagefind/")
_TEXT_OF = """path => {
  // A theme may put off drawing what is out of view, which would leave it out of innerText.
  document.head.insertAdjacentHTML("beforeend", "<style>* { content-visibility: visible !important }</style>");
  const found = document.evaluate(path, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const parts = Array.from({length: found.snapshotLength}, (_, index) => found.snapshotItem(index));
  return (parts.length ? parts : [document.body]).map(part => part.innerText ?? "").join("\\n");
}"""
_NO_ASSETS = """<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
_STATIC_TEXT_OF = """([html, path]) => {
  // Only the content is laid out, which is most of the saving over loading the page.
  const page = new DOMParser().parseFromString(html, "text/html");
  const found = page.evaluate(path, page, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  const parts = Array.from({length: found.snapshotLength}, (_, index) => found.snapshotItem(index));
  document.body.replaceChildren(...(parts.length ? parts : [page.body]));
  return Array.from(document.body.children, part => part.innerText ?? "").join("\\n");
}"""
_BARS_SEARCH = {"noindex", "none", "nosnippet", "max-snippet:0"}
DRAWN_BY_SCRIPT = {"docsify": "article :is(h1, h2)", "swagger-ui": ".opblock"}


@dataclass(frozen=True)
class Ruling:
    """The referee's findings on one page."""

    content_length: int
    turndown_length: int | None
    """None when the answer was not a page of HTML."""
    present: float
    """The share of the content that is anywhere in what the better converter gives."""
    arrives: float
    """The mean share of the content that the tools hand on."""
    tools: int
    """Three, or two if mcp-server-fetch crashed on the page."""

    @property
    def readable(self) -> bool:
        return self.present >= 0.5


@dataclass(frozen=True)
class Measurement:
    """What a census needs to know of one page, from Chromium and Turndown alone."""

    content_length: int
    """In characters, with each run of white space counted as one."""
    present: float
    """The share of the content that is anywhere in Turndown's output."""
    arrives: float
    """The share that is within a tool's window, as the mean over Claude Code and OpenCode."""
    is_barred_from_search: bool
    """By noindex or nosnippet."""


def refereed_pages(original: Original) -> list[str]:
    """A fixed draw, which has nothing to do with Proofboard's sample."""
    return sorted(original.pages, key=lambda page: digest("referee", page))[:PAGES_PER_SITE]


def share_found(content: str, received: str) -> float:
    """The share of the content's letters and digits that are in `received`, matched in short runs within each line."""
    return shares_within(content, received, [received])[0]


def shares_within(content: str, received: str, beginnings: Sequence[str]) -> list[float]:
    """For each beginning of `received`, the share of the content that lies in it.

    Each run is placed once, in reading order, so words that a long page repeats do not count as having come early.
    """
    pieces = [piece for line in content.splitlines() for piece in _PIECE.findall(_letters(line))]
    text = _letters(received)
    position = 0
    placed = []
    for piece in pieces:
        # The next piece is nearly always close to the last one, which saves searching a long page from its start.
        at = text.find(piece, position, position + 2000)
        at = text.find(piece) if at < 0 else at
        if at >= 0:
            position = at + len(piece)
            placed.append((position, len(piece)))
    total = sum(map(len, pieces)) or 1
    limits = [len(_letters(beginning)) for beginning in beginnings]
    return [sum(length for end, length in placed if end <= limit) / total for limit in limits]


def windows(text: str) -> list[str]:
    """What Claude Code and OpenCode hand on of a converted page."""
    return [text[:100_000], "\n".join(text.encode()[:51_200].decode(errors="ignore").split("\n")[:2000])]


def _is_barred_from_search(answer: Answer) -> bool:
    values = [answer.headers.get("X-Robots-Tag", "")]
    if answer.media_type == "text/html" and re.search(rb"(?i)name=.?robots", answer.body):
        metas = parse(answer.body).iter("meta")
        values += [meta.get("content", "") for meta in metas if meta.get("name", "").lower() == "robots"]
    return not _BARS_SEARCH.isdisjoint(",".join(values).lower().replace(" ", "").split(","))


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", _LINK_TARGET.sub("", text)).casefold()


class Referee(ExitStack):
    """Starts each tool when a result is missing from the cache, and stops them all at the end of a `with` block."""

    def rule(self, site: Site, page: str) -> Ruling:
        """A spoiled copy is held to the content of the real page."""
        content = self.content(site.original, page)
        asked, plain = fetch(site, page, "text/markdown, text/html"), fetch(site, page, "*/*")
        turndown = self._convert("turndown", asked) or ""
        paged = self._convert("mcp-server-fetch", plain)

        def shares() -> list[float]:
            return [share_found(content, text) for text in (turndown, *windows(turndown), paged) if text is not None]

        uncut, *handed_on = cached_value(
            "shares", (content, turndown, paged, _PIECE.pattern, _LINK_TARGET.pattern), shares
        )
        converted = asked.status == 200 and asked.media_type == "text/html"
        length = len(turndown) if converted else None
        return Ruling(len(content), length, max(uncut, *handed_on), fmean(handed_on), len(handed_on))

    def measure(self, site: Site, page: str) -> Measurement:
        """Much cheaper than a ruling. A spoiled copy is held to the content of the real page here too."""
        original = site.original
        content = self.content(original, page) if original.name in DRAWN_BY_SCRIPT else self._static(original, page)
        answer = fetch(site, page, "text/markdown, text/html, */*")
        text = self._convert("turndown", answer) or ""
        present, *within = shares_within(content, text, [text, *windows(text)])
        return Measurement(len(" ".join(content.split())), present, fmean(within), _is_barred_from_search(answer))

    def handed_on(self, site: Site, page: str) -> str:
        """Turndown's whole output for the page's HTML."""
        return self._convert("turndown", fetch(site, page, "text/html")) or ""

    def beside_content(self, site: Site, page: str) -> int:
        """How much longer that is than its output for the elements in which the theme keeps the content."""
        tree = lxml.html.document_fromstring(
            fetch(site, page, "text/html").body, lxml.html.HTMLParser(encoding="utf-8")
        )
        parts = (
            lxml.html.tostring(part, with_tail=False, encoding="utf-8") for part in tree.xpath(site.original.content)
        )
        alone = self._convert("turndown", Answer(b"".join(parts))) or ""
        return max(len(self.handed_on(site, page)) - len(alone), 0)

    def _static(self, original: Original, page: str) -> str:
        """The content as Chromium shows it with none of the page's scripts, style sheets or images."""
        answer = fetch(Site(original), page, "text/html")
        inputs = [answer.body.decode(errors="replace"), original.content]
        return cached_value("chromium-static", inputs, lambda: str(self._blank_tab.evaluate(_STATIC_TEXT_OF, inputs)))

    def content(self, original: Original, page: str) -> str:
        inputs = original.name, page, original.content, Site(original).answer(page).body
        return cached_value("chromium", inputs, lambda: self._render(original, page))

    def rendered(self, original: Original, page: str) -> bytes:
        """The page's HTML after its scripts have run, with each of Swagger UI's operations unfolded."""
        self._open(original, page)
        for operation in self._tab.locator(".opblock").all():
            operation.locator(".opblock-summary-control").click()
            operation.locator(".responses-wrapper").wait_for()
        return self._tab.content().encode()

    def _render(self, original: Original, page: str) -> str:
        self._open(original, page)
        return str(self._tab.evaluate(_TEXT_OF, original.content))

    def _open(self, original: Original, page: str) -> None:
        self._server.site = Site(original)
        if original.name in DRAWN_BY_SCRIPT:
            self._tab.goto("about:blank")
        self._tab.goto(self._server.origin + page)
        if original.name in DRAWN_BY_SCRIPT:
            self._tab.wait_for_selector(DRAWN_BY_SCRIPT[original.name])

    def _convert(self, tool: str, answer: Answer) -> str | None:
        """None if the converter crashed, which is not the site's doing."""
        text = answer.body.decode(errors="replace") if answer.status == 200 else ""
        if not text or answer.media_type != "text/html":
            return text

        def convert() -> str | None:
            process = self._turndown if tool == "turndown" else self._mcp_fetch
            assert process.stdin and process.stdout
            print(json.dumps(text), file=process.stdin, flush=True)
            converted: str | None = json.loads(process.stdout.readline())
            return converted

        return cached_value(tool, (tools.NPM.get(tool), tools.PYPI.get(tool), text), convert)

    @cached_property
    def _server(self) -> Server:
        return self.enter_context(serving(Site.named("git")))

    @cached_property
    def _browser(self) -> Browser:
        offline.require()
        chromium = self.enter_context(sync_playwright()).chromium
        return self.enter_context(chromium.launch(executable_path=shutil.which("chromium")))

    @cached_property
    def _blank_tab(self) -> Page:
        tab = self._browser.new_page()
        tab.set_content(_NO_ASSETS)
        return tab

    @cached_property
    def _tab(self) -> Page:
        tab = self._browser.new_page()
        tab.set_default_timeout(180_000)
        tab.route(_NOT_NEEDED, lambda route: route.abort())
        return tab

    @cached_property
    def _turndown(self) -> subprocess.Popen[str]:
        return self._start(tools.node(), "turndown.cjs", NODE_PATH=str(tools.node_modules("turndown")))

    @cached_property
    def _mcp_fetch(self) -> subprocess.Popen[str]:
        """With no Node.js on PATH, it uses the extractor that it is installed with."""
        programs = tools.python_bin("mcp-server-fetch")
        return self._start(programs / "python", "mcp_fetch.py", PATH=str(programs))

    def _start(self, program: Path, script: str, **environment: str) -> subprocess.Popen[str]:
        pipe = subprocess.PIPE
        command = [program, _CONVERTERS / script]
        return self.enter_context(
            subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment, text=True)
        )


def fetch(site: Site, page: str, accept: str) -> Answer:
    answer = site.answer(page, accept)
    return fetch(site, answer.headers["Location"], accept) if "Location" in answer.headers else answer
