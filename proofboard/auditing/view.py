"""One page, as an agent's fetch tool would hand it on."""

from dataclasses import dataclass

from proofboard.auditing.audit import Audit, fetching, with_fetches
from proofboard.checks.core.unread import seen
from proofboard.checks.core.verdict import Status, Verdict
from proofboard.checks.inputs.logins import is_login_wall
from proofboard.checks.inputs.markdown_copies import is_markdown
from proofboard.checks.inputs.page_content import has_content, window_share
from proofboard.checks.method.catalog import Catalog
from proofboard.crawler.routes import Routes
from proofboard.crawler.state import CrawlState
from proofboard.evidence.answers.answer import Answer
from proofboard.evidence.readers.fetch_view import FetchView
from proofboard.evidence.records.errors import CannotRun
from proofboard.evidence.records.fetch import FETCH_TOOL, PLAIN, Request
from proofboard.evidence.records.formats import Json

_REQUESTS = 30


@dataclass(frozen=True)
class PageView:
    """The converted text of a page, and how much of its content an agent gets."""

    url: str
    status: int | None
    is_markdown: bool
    """Whether the server sent Markdown, which tools pass on as it is."""
    view: FetchView
    problem: str | None
    """Why this is not the page's content, if it is not."""
    percent_within: int
    """The share of the content that lies within the windows."""

    @property
    def marks(self) -> list[tuple[int, str]]:
        """Offsets into the text, in order, each with what lies there."""
        view = self.view
        windows = zip(view.windows, ("OpenCode", "Claude Code"), strict=True)
        found = [(size, f"{tool} stops here") for size, tool in windows if size < len(view.text)]
        if not self.problem:
            found += [(view.content_start, "the content starts here"), (view.content_end, "the content ends here")]
        return sorted(found)

    def to_json(self) -> Json:
        view = self.view
        has_any = not self.problem
        return {
            "url": self.url,
            "status": self.status,
            "markdown": self.is_markdown,
            "problem": self.problem,
            "characters": len(view.text),
            "content_start": view.content_start if has_any else None,
            "content_end": view.content_end if has_any else None,
            "windows": list(view.windows),
            "percent_within": self.percent_within,
            "text": view.text,
        }


def view_page(url: str, routes: Routes, delay: float, *, html: bool = False) -> PageView:
    """Fetch a page under the crawler's rules. It asks as Claude Code does, for Markdown too, unless `html`."""
    audit = Audit(url, routes=routes, delay=delay)
    state = CrawlState(audit.settings)
    with fetching(state, audit.brand, _REQUESTS) as fetcher:
        request = Request(audit.brand.home, "sample", PLAIN if html else FETCH_TOOL)
        answer = with_fetches(fetcher, lambda: fetcher.site.raw_response(request))
        doc = answer.doc
        if doc.fetch.error:
            raise CannotRun(f"There is nothing to show. {_describe(answer)}")
        problem = _problem(answer)
        percent = 0 if problem else int(100 * window_share(doc))
        return PageView(doc.url, doc.fetch.status, is_markdown(doc), doc.view, problem, percent)


def _problem(answer: Answer) -> str | None:
    if not answer.is_content:
        return _describe(answer)
    if is_login_wall(answer.doc):
        return "The page asks for a login in place of its content."
    if not has_content(answer.doc):
        return "The page arrives without its content. An agent gets only menus, a loading message or nothing."
    return None


def _describe(answer: Answer) -> str:
    return Catalog.installed(()).describe("", Verdict(Status.NOT_MEASURED, answer.outcome, observed=seen(answer)))
